"""Reads a text file as lines, and keeps how they were encoded and ended."""

import codecs
import re
from dataclasses import dataclass

_MARKED_ENCODINGS = {  # UTF-32 LE comes first, as its mark starts with that of UTF-16 LE.
    codecs.BOM_UTF32_LE: "UTF-32 LE",
    codecs.BOM_UTF32_BE: "UTF-32 BE",
    codecs.BOM_UTF16_LE: "UTF-16 LE",
    codecs.BOM_UTF16_BE: "UTF-16 BE",
    codecs.BOM_UTF8: "UTF-8",
}
LEGACY_ENCODING = "Windows-1252"
"""What a file is read as if it is not Unicode. Nothing in such a file names its encoding."""

_LINE_ENDING = re.compile(r"(\r\n|\n|\r)")
_CONTROL_CODES = bytes(set(range(32)) - set(b"\t\n\f\r\x1a\x1b"))
_LARGEST_CONTROL_SHARE = 0.02


@dataclass(frozen=True)
class TextFile:
    """The content of a text file."""

    encoding: str
    """A phrase such as "UTF-8 with a byte order mark"."""
    text: str
    lines: list[str]
    """The lines, without their endings."""
    endings: list[str]
    """The ending of each line, apart from a last line that has none."""

    @classmethod
    def of(cls, text: str, encoding: str) -> "TextFile":
        pieces = _LINE_ENDING.split(text)
        lines, endings = pieces[::2], pieces[1::2]
        if not lines[-1]:
            lines.pop()
        return cls(encoding, text, lines, endings)

    @property
    def has_final_newline(self) -> bool:
        return len(self.endings) == len(self.lines)


def read_text(data: bytes) -> TextFile | None:
    """Return the file as text, or None if it is binary."""
    decoded = _decoded(data)
    if decoded is None:
        return None
    encoding, text = decoded
    return TextFile.of(text, encoding)


def _decoded(data: bytes) -> tuple[str, str] | None:
    """Return the name of the file's encoding and its text, or None if it is binary."""
    for mark, encoding in _MARKED_ENCODINGS.items():
        if data.startswith(mark):
            try:
                return f"{encoding} with a byte order mark", data[len(mark) :].decode(encoding)
            except UnicodeDecodeError:
                break
    if _is_binary(data):
        return None
    try:
        return "UTF-8", data.decode()
    except UnicodeDecodeError:
        return LEGACY_ENCODING, data.decode(LEGACY_ENCODING, "backslashreplace")


def _is_binary(data: bytes) -> bool:
    """Return whether the bytes hold a NUL, or more control codes than stray ones would explain."""
    controls = len(data) - len(data.translate(None, _CONTROL_CODES))
    return b"\0" in data or controls > len(data) * _LARGEST_CONTROL_SHARE
