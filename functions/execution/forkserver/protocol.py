"""What the host tells the fork server. No job passes here, as later workers would inherit it."""

import struct
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from functions.loading.code import Source
from functions.loading.config import CodeSettings, Limits


@dataclass(frozen=True)
class Setup:
    """Sent once, on standard input."""

    code: CodeSettings
    sources: list[Source]
    offered: list[str]
    """The names of the functions that the project offers."""
    libraries: list[str]
    limits: Limits
    confined: bool
    private: list[Path]
    """Paths that must be out of the sandbox's reach."""


setups = TypeAdapter(Setup)

# A command is one of these verbs and its text: a worker's folder, or its process id. FORK comes
# with the worker's two descriptors. The reply is a process id, or an exit code.
FORK, END = b"F", b"E"
COMMAND = struct.Struct("!c63p")
REPLY = struct.Struct("!q")
