"""The kernel's resource limits. For Unix only."""

import resource
from contextlib import suppress

from functions.execution.sandbox.backend import MB

_MOST_DESCRIPTORS = 1024


def limit_resources(file_mb: float, address_space: int | None) -> None:
    """Limit this process's file size, open files and address space, and turn off core dumps."""
    lower_limit(resource.RLIMIT_FSIZE, int(file_mb * MB))
    lower_limit(resource.RLIMIT_NOFILE, _MOST_DESCRIPTORS)
    lower_limit(resource.RLIMIT_CORE, 0)
    if address_space:
        with suppress(ValueError):  # macOS may refuse.
            lower_limit(resource.RLIMIT_AS, address_space)


def lower_limit(kind: int, value: int) -> None:
    """Set both the soft and the hard limit to `value`, or to the hard limit if that is lower."""
    _, hard = resource.getrlimit(kind)
    value = value if hard == resource.RLIM_INFINITY else min(value, hard)
    resource.setrlimit(kind, (value, value))
