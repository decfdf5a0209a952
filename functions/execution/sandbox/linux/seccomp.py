"""Assembles rules about system calls into a seccomp filter, and installs it."""

import ctypes
import errno
import struct
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from functions.execution.sandbox.linux.libc import PR_SET_SECCOMP, prctl
from functions.execution.sandbox.linux.syscalls import audit_architecture, exists, number_of

ALLOW = 0x7FFF0000
_KILL = 0x80000000
# BPF's operation codes.
_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
# Offsets in the kernel's `struct seccomp_data`.
_NUMBER, _ARCHITECTURE, _ARGUMENTS = 0, 4, 16
_MODE_FILTER = 2
# From this number on, "no such call" makes the C library fall back to an older one.
_FIRST_RECENT_CALL = 424


def fail_with(code: int) -> int:
    """Return the verdict that skips a call and reports this error, or success if it is 0."""
    return 0x00050000 | code


@dataclass(frozen=True)
class When:
    """The verdict for a call whose argument, masked, has this value."""

    argument: int
    value: int
    verdict: int = ALLOW
    mask: int = 0xFFFFFFFF


Rule = Sequence[When | int]
"""The cases for one call, tried in order. A bare verdict always matches. No match gives EPERM."""


def assemble(rules: Mapping[str, Rule], otherwise: int | None = None) -> bytes:
    """Return the BPF filter for these rules. A call with no rule gets `otherwise`, or fails."""
    program = [
        _instruction(_LOAD, _ARCHITECTURE),
        _instruction(_IF_EQUAL, audit_architecture(), then_skip=1),
        _instruction(_RETURN, _KILL),
        _instruction(_LOAD, _NUMBER),
    ]
    for name in filter(exists, rules):
        body = list(_decide(rules[name]))
        program += [_instruction(_IF_EQUAL, number_of(name), else_skip=len(body)), *body]
    program += [
        _instruction(_IF_AT_LEAST, _FIRST_RECENT_CALL, else_skip=1),
        _instruction(_RETURN, otherwise or fail_with(errno.ENOSYS)),
        _instruction(_RETURN, otherwise or fail_with(errno.EPERM)),
    ]
    return b"".join(program)


def install(program: bytes) -> None:
    """Install a filter in this thread. A call must pass every filter that is installed."""
    instructions = ctypes.create_string_buffer(program)
    description = struct.pack("HP", len(program) // 8, ctypes.addressof(instructions))
    prctl(PR_SET_SECCOMP, _MODE_FILTER, description)


def _decide(rule: Rule) -> Iterator[bytes]:
    """Yield the instructions that return one rule's verdict."""
    for case in rule:
        if isinstance(case, int):
            yield _instruction(_RETURN, case)
            return
        # Only the low 32 bits are compared, since the kernel ignores the rest of these arguments.
        yield _instruction(_LOAD, _ARGUMENTS + 8 * case.argument)
        yield _instruction(_AND, case.mask)
        yield _instruction(_IF_EQUAL, case.value, else_skip=1)
        yield _instruction(_RETURN, case.verdict)
    yield _instruction(_RETURN, fail_with(errno.EPERM))


def _instruction(code: int, operand: int, then_skip: int = 0, else_skip: int = 0) -> bytes:
    return struct.pack("HBBI", code, then_skip, else_skip, operand)
