"""Confinement through nono, which uses Seatbelt on macOS and Landlock on Linux."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from functions.execution.sandbox.backend import unavailable
from ontology.errors import how_to_install


def confine(readable: Sequence[Path], folder: Path, *, may_execute: bool, may_spawn: bool) -> None:
    """Confine this process to reading `readable` and writing in `folder`, with no network."""
    try:
        from nono_py import AccessMode, CapabilitySet, apply
    except ImportError:
        raise unavailable(f"it needs nono. {how_to_install('nono')}") from None
    capabilities = CapabilitySet()
    access = dict.fromkeys(readable, AccessMode.READ)
    access |= dict.fromkeys([folder.resolve(), Path(os.devnull)], AccessMode.READ_WRITE)
    try:
        for path, mode in access.items():
            if path.is_dir():
                capabilities.allow_path(str(path), mode)
            else:
                capabilities.allow_file(str(path), mode)
        capabilities.block_network()
        if sys.platform == "darwin":
            if not may_execute:
                capabilities.platform_rule("(deny process-exec*)")
            if not may_spawn:
                capabilities.platform_rule("(deny process-fork)")
        # On Linux, nono allows chmod, forks and some sockets, so our seccomp filter is added.
        if sys.platform == "linux":
            from functions.execution.sandbox.linux.confinement import filter_system_calls

            apply(capabilities)
            filter_system_calls(may_execute=may_execute, may_spawn=may_spawn)
        else:
            apply(capabilities)
    except (RuntimeError, ValueError) as error:
        raise unavailable(f"nono refused a step ({error})") from None
