"""Frames on a stream: two lengths, a JSON message, and a body of raw bytes."""

import struct
from collections.abc import Callable
from io import BufferedIOBase
from typing import TypeVar

from pydantic import TypeAdapter

from ontology.errors import LimitExceeded
from ontology.values import to_wire

T = TypeVar("T")
LARGEST_BODY = 256 * 2**20
_LARGEST_HEADER = 64 * 2**20
_LENGTHS = struct.Struct("!QQ")


class Channel:
    def __init__(
        self,
        reader: BufferedIOBase,
        write: Callable[[bytes], object],
        largest_file: float | None = None,
    ) -> None:
        """Given `largest_file`, the other side is not trusted, and its messages are bounded."""
        self._reader = reader
        self._write = write
        self._largest = largest_file and (_LARGEST_HEADER, max(largest_file, LARGEST_BODY))

    def send(self, message: object, body: bytes = b"") -> None:
        header = to_wire(message)
        self._write(_LENGTHS.pack(len(header), len(body)) + header + body)

    def receive(self, expected: TypeAdapter[T]) -> tuple[T, bytes]:
        """Raises EOFError if the other side is gone, and ValidationError if it talks nonsense."""
        header_size, body_size = _LENGTHS.unpack(self._read(_LENGTHS.size))
        for size, most in zip((header_size, body_size), self._largest or (), strict=False):
            if size > most:
                raise LimitExceeded(
                    f"The code sent a message of {size / 2**20:,.0f} MB, and the most is "
                    f"{most / 2**20:,.0f} MB. Return less, or split the work."
                )
        header, body = self._read(header_size), self._read(body_size) if body_size else b""
        return expected.validator.validate_json(header), body

    def _read(self, size: int) -> bytes:
        data = self._reader.read(size)
        if len(data) < size:
            raise EOFError
        return data
