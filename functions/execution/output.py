"""Keeps what code prints, up to a limit."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO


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
        note = f"\n[... {cut:,} bytes cut: [limits] output_kb = {self._limit_kb} ...]\n"
        return (self._head + (note.encode() if cut else b"") + self._tail).decode(errors="replace")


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
