"""Sends and receives frames. A frame is two lengths, a JSON message, and a body of raw bytes."""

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
    """One end of the connection between the host and a worker.

    The host passes `largest_file`, in bytes, which turns on the size limits on what it receives. A
    worker trusts the host, and passes none.
    """

    def __init__(
        self,
        reader: BufferedIOBase,
        write: Callable[[bytes], object],
        largest_file: float | None = None,
    ) -> None:

        self._reader = reader
        self._write = write
        self._largest_body = max(largest_file, LARGEST_BODY) if largest_file else None

    def send(self, message: object, body: bytes = b"") -> None:
        header = to_wire(message)
        self._write(_LENGTHS.pack(len(header), len(body)) + header + body)

    def receive(self, expected: TypeAdapter[T]) -> tuple[T, bytes]:
        """Return the next message and its body.

        Raise `EOFError` if the other side is gone, `LimitExceeded` if the frame is too large, and
        `ValidationError` if the message is not of the expected type.
        """
        header_size, body_size = _LENGTHS.unpack(self._read(_LENGTHS.size))
        if self._largest_body is not None:
            _check_size(header_size, _LARGEST_HEADER)
            _check_size(body_size, self._largest_body)
        header = self._read(header_size)
        body = self._read(body_size) if body_size else b""
        return expected.validator.validate_json(header), body

    def _read(self, size: int) -> bytes:
        data = self._reader.read(size)
        if len(data) < size:
            raise EOFError
        return data


def _check_size(size: int, most: float) -> None:
    if size > most:
        raise LimitExceeded(
            f"The code sent a message of {size / 2**20:,.0f} MB, and the most is "
            f"{most / 2**20:,.0f} MB. Return less, or split the work."
        )
