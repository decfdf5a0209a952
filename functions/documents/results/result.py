"""What a run remembers of one result of a helper."""

from dataclasses import dataclass

from functions.documents.results.origins import Origin


@dataclass(eq=False)
class Result:
    """A file that a helper returned."""

    filename: str
    notes: list[str]
    """The noteworthy notes of this edit and of those that led to it."""
    is_changed: bool
    """Whether those edits changed anything."""
    digest: str | None = None
    """The SHA-256 of its bytes, once they have been made."""
    origin: Origin | None = None
    """The file that it was made from, if the run follows origins."""
    is_used: bool = False
    """Whether it was uploaded or edited further."""
    is_read: bool = False
    """Whether a helper has read it."""
    converted_from: "list[Result] | None" = None
    """For a PDF, the results that it shows. They count as used once it is. None for other files."""
