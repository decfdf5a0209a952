"""The commands that the host sends to the fork server.

Jobs never pass through the server, because the workers that it forks later would inherit them.
"""

import struct

# The `Setup` comes once, on standard input, after a line with the control socket's descriptor.
# A command is one of these verbs and its text: a worker's folder, or its process id. FORK comes
# with the worker's two descriptors. The reply is a process id, or an exit code.
FORK = b"F"
END = b"E"
COMMAND = struct.Struct("!c63p")
REPLY = struct.Struct("!q")
