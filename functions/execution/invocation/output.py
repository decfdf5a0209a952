"""Keeps what code prints, up to a limit."""

import io
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from contextvars import ContextVar
from typing import Any, TextIO

from functions.loading.server_paths import with_relative_locations


class Output:
    """Collects printed bytes.

    Past the limit, it keeps the start and the end and drops the middle.
    """

    def __init__(self, limit_kb: int) -> None:
        self._limit_kb = limit_kb
        self._half = limit_kb * 512
        self._head = bytearray()
        self._tail = bytearray()
        self._size = 0

    def add(self, data: bytes) -> None:
        self._size += len(data)
        room = self._half - len(self._head)
        self._head += data[:room]
        self._tail += data[room:]
        del self._tail[: -self._half]

    def text(self) -> str:
        """Return what was kept, with a note where bytes were dropped.

        The paths in printed tracebacks and warnings are made relative.
        """
        cut = self._size - len(self._head) - len(self._tail)
        note = (
            f"\n[... {cut:,} bytes cut: [limits] output_kb = {self._limit_kb} ...]\n" if cut else ""
        )
        kept = self._head + note.encode() + self._tail
        return with_relative_locations(kept.decode(errors="replace"))


@contextmanager
def copying_prints(output: Output) -> Iterator[None]:
    """Copy what is printed into `output`.

    It still goes to standard output too, so that the host has it even if this process is killed.
    """
    copier = io.TextIOWrapper(
        _Copier(output, sys.stdout), "utf-8", "backslashreplace", write_through=True
    )
    with redirect_stdout(copier), redirect_stderr(copier):
        yield


class _Copier(io.RawIOBase):
    """A stream that writes both to an `Output` and to the original stream."""

    name = "<stdout>"

    def __init__(self, output: Output, original: TextIO) -> None:
        self._output = output
        self._original = original

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._output.add(bytes(data))
        self._original.write(bytes(data).decode(errors="replace"))
        return len(data)


_destination: ContextVar[Output | None] = ContextVar("output", default=None)
_lock = threading.Lock()
_captures: set[object] = set()


@contextmanager
def capturing(output: Output) -> Iterator[None]:
    """Send what this thread prints to `output`. What other threads print is not affected."""
    token = _destination.set(output)
    try:
        with _lock:
            _captures.add(id(token))
            _install_routers()
        yield
    finally:
        with _lock:
            _captures.discard(id(token))
            if not _captures:
                _remove_routers()
        _destination.reset(token)


def _install_routers() -> None:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if not isinstance(stream, _Router):
            setattr(sys, name, _Router(stream))


def _remove_routers() -> None:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if isinstance(stream, _Router):
            setattr(sys, name, stream.original)


class _Router:
    """Replaces a standard stream, and sends each write to the current thread's `Output`, if any."""

    def __init__(self, original: TextIO) -> None:
        self.original = original

    def write(self, text: str) -> int:
        if (output := _destination.get()) is None:
            return self.original.write(text)
        output.add(text.encode(errors="backslashreplace"))
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        self.write("".join(lines))

    def __getattr__(self, name: str) -> Any:
        return getattr(self.original, name)
