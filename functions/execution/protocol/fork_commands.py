"""The commands that the host sends to the fork server.

Jobs never pass through the server, because the workers that it forks later would inherit them.
"""

import struct

# The `Setup` comes once, on standard input, after a line with the control socket's descriptor.
# A command is one of these verbs and its text: a worker's folder, its process id, or the file in
# the server's folder that holds the engine's machine code. FORK comes with the worker's two
# descriptors. The reply is a process id, an exit code, or 0.
FORK = b"F"
END = b"E"
LOAD_ENGINE = b"L"
COMMAND = struct.Struct("!c63p")
REPLY = struct.Struct("!q")
