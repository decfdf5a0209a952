"""A page of all the changes inside one file, as text and as JSON. No text is cut."""

from typing import Any

from functions.documents.compare.lines import labelled, placement
from functions.present.json_data import to_json_data
from ontology.errors import counted
from ontology.plan import FileChanges, FileDiff, Passage


def how_to_list(diff: FileDiff) -> str:
    """Return the sentence that tells a person, or an agent, how to get all of a file's changes."""
    return (
        f"To list them all, pass {diff.reference()!r} as --changes-in to `ontofn log ID` or a "
        "--preview, or as changes_in to list_actions or preview_action."
    )


def page_title(page: FileChanges) -> str:
    """Return the line above a page's changes."""
    skipped = f", after the first {page.offset:,}" if page.offset else ""
    return f"{page.file} has {counted(page.total, 'change')}{skipped}:"


def whole_line(change: Passage) -> str:
    """Return a change as one line. It is all escaped, so a file's text cannot pose as another."""
    before, after = ("nothing" if x is None else repr(x) for x in (change.before, change.after))
    address = change.address if change.address.isprintable() else repr(change.address)
    kind = f"{change.kind}, calculated by ontofn" if change.calculated_by else change.kind
    return f"{labelled(address, change.label)} [{kind}]: {before} -> {after}{placement(change)}"


def changes_as_json(page: FileChanges) -> dict[str, Any]:
    """Return the page as JSON data, with the offset of the next."""
    return {**to_json_data(page), "next_offset": page.next_offset}
