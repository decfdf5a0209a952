"""What the host asks of the program that converts and draws files, and what it answers."""

from dataclasses import dataclass, field
from typing import Annotated, Literal, NamedTuple

from pydantic import Field, NonNegativeInt, TypeAdapter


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
    """The answer to a request. The body is its files, end to end.

    A file may have taken the program over, so all that costs the host memory is bounded.
    """

    sizes: Annotated[list[NonNegativeInt], Field(max_length=1_000)]
    """The size of each file in the body."""
    page_count: Annotated[int, Field(ge=0, le=2**20)] = 0
    digests: Annotated[list[PageDigests], Field(max_length=20_000)] = field(default_factory=list)
    refusal: str | None = None
    """Why the file cannot be converted, as a clause."""


conversion_replies = TypeAdapter(ConversionReply)
