"""A comment of any format, as `comments` returns it."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from functions.documents.opc.xml import Element
from functions.documents.paragraphs.locating import PARAGRAPH_TAGS, is_fallback
from functions.documents.paragraphs.paragraph import text_of


@dataclass(frozen=True)
class Comment:
    """A comment with its replies, or one of those replies."""

    id: str
    """What `outline` shows it by, and `add_comment` takes to reply to it."""
    author: str
    """The name that the file gives its writer, which may be empty."""
    date: datetime | None
    """When it was written, if the file says."""
    address: str
    """The paragraph, slide, shape or cell that it is attached to."""
    text: str
    """What it says, with a line for each paragraph."""
    text_address: str
    """Where its own text is, such as "comments, comment 2". Use this to edit or delete it."""
    on: str = ""
    """The words that it is anchored to, if any."""
    is_resolved: bool = False
    """Whether its thread is marked as resolved."""
    replies: list["Comment"] = field(default_factory=list, hash=False)
    """The answers to it. An answer has none of its own."""

    def __str__(self) -> str:
        about = f" on {self.on!r}" if self.on else ""
        state = " (resolved)" if self.is_resolved else ""
        replies = "".join(f"\n  #{each.id} {each.author}: {each.text}" for each in self.replies)
        return f"#{self.id} at {self.address}{about}{state}, {self.author}: {self.text}{replies}"


class StoredComment(NamedTuple):
    """A comment or a reply as the file stores it, which is without replies of its own."""

    comment: Comment
    element: Element
    answers: str | None
    """For a reply, the id of its thread's first comment."""


def text_in(element: Element) -> str:
    """Return the text of an element's paragraphs, with a newline between them."""
    return "\n".join(
        text_of(each) for each in element.iter(PARAGRAPH_TAGS) if not is_fallback(each)
    )


def moment_in(stored: str | None) -> datetime | None:
    """Return a date and time as Office stores it, or None. One with no zone is taken as UTC."""
    try:
        moment = datetime.fromisoformat(stored or "")
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
