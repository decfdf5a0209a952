"""What the host asks of the program that converts and draws files, and what it answers."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pydantic import TypeAdapter


@dataclass(frozen=True)
class ConversionRequest:
    """Asks for the file in the body as a PDF, or for pictures or digests of its pages."""

    op: Literal["pdf", "pictures", "digests"]
    filename: str
    """Its suffix tells the file's format."""
    numbers: list[int] | None = None
    """The pages to draw, or None for all."""
    most_bytes: int | None = None
    """The size that each picture must be made to fit."""


class PageDigests(NamedTuple):
    """Digests that two pages share if they look the same."""

    exact: str
    unnumbered: str
    """This one ignores the page's printed number, and the number of pages beside it."""


@dataclass(frozen=True)
class ConversionReply:
    """The answer to a request. The body is its files, end to end."""

    sizes: list[int]
    """The size of each file in the body."""
    page_count: int = 0
    digests: list[PageDigests] = field(default_factory=list)
    refusal: str | None = None
    """Why the file cannot be converted, as a clause."""


conversion_replies = TypeAdapter(ConversionReply)
