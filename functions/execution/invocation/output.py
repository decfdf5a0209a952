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
    """The start and the end of a stream, since those say what was begun and how it ended."""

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
        cut = self._size - len(self._head) - len(self._tail)
        note = (
            f"\n[... {cut:,} bytes cut: [limits] output_kb = {self._limit_kb} ...]\n" if cut else ""
        )
        kept = self._head + note.encode() + self._tail
        return with_relative_locations(kept.decode(errors="replace"))


@contextmanager
def copying_prints(output: Output) -> Iterator[None]:
    """Add what is printed to `output`, and still pass it on, in case the process is killed."""
    copier = io.TextIOWrapper(
        _Copier(output, sys.stdout), "utf-8", "backslashreplace", write_through=True
    )
    with redirect_stdout(copier), redirect_stderr(copier):
        yield


class _Copier(io.RawIOBase):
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
    """Take what this thread prints, and leave what other threads do."""
    token = _destination.set(output)
    try:
        with _lock:
            _captures.add(ticket := id(token))
            for name in ("stdout", "stderr"):
                if not isinstance(stream := getattr(sys, name), _Router):
                    setattr(sys, name, _Router(stream))
        yield
    finally:
        with _lock:
            _captures.discard(ticket)
            for name in () if _captures else ("stdout", "stderr"):
                if isinstance(stream := getattr(sys, name), _Router):
                    setattr(sys, name, stream.original)
        _destination.reset(token)


class _Router:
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
