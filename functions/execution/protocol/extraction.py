"""What the host asks of a worker that extracts a file's text, and what the worker answers."""

from dataclasses import dataclass

from pydantic import TypeAdapter

EXTRACTOR_VERSION = 1
"""Raise this when a file would give another text, or a text other terms. Files are read anew."""


@dataclass(frozen=True)
class Extracted:
    """The result of a job whose body is the file's rid."""

    passages: str | None = None
    """Its passages with a NUL between them, or None if nothing could be read."""
    problem: str | None = None
    """Why some or all of the file could not be read."""
    is_plain: bool = False
    """Whether it is a plain text file."""


extracted_texts = TypeAdapter(Extracted)
