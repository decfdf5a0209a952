"""What the host tells the fork server. No job passes here, as later workers would inherit it."""

import struct

# The `Setup` comes once, on standard input, after a line with the control socket's descriptor.
# A command is one of these verbs and its text: a worker's folder, or its process id. FORK comes
# with the worker's two descriptors. The reply is a process id, or an exit code.
FORK, END = b"F", b"E"
COMMAND = struct.Struct("!c63p")
REPLY = struct.Struct("!q")
