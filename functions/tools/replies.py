"""A tool's reply, sized for a model's context."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from functions.actions.runner import Outcome
from functions.actions.submission import Unconfirmed
from functions.present.approvers import describe_approvers
from functions.present.text import (
    change_lines,
    diff_lines,
    entry_lines,
    headline,
    rarest_first,
    value_text,
)
from ontology.errors import OntologyError, counted, listing
from ontology.history.entries import Entry
from ontology.plan import Plan, Receipt

_REPLY_BYTES = 19_500
_PAGE_BYTES = 18_500
_MOST_LISTED = 100
_MOST_PICTURES = 4


@dataclass(frozen=True)
class Reply:
    messages: Sequence[str]
    failed: bool = False
    pictures: Sequence[bytes] = field(default=(), repr=False)
    """PNG files."""

    @property
    def text(self) -> str:
        """All that a model must know, where there is no flag for a failure."""
        return "Failed. " * self.failed + "\n\n".join(self.messages)


def for_outcome(outcome: Outcome) -> Reply:
    notices = "\n".join(outcome.notices)
    texts = value_text(outcome.value) or "(empty text)", notices, _printed(outcome.other_output)
    return _reply(*texts, failed=outcome.failed)


def for_action(result: Plan | Receipt, console_url: str | None = None) -> Reply:
    receipt = result if isinstance(result, Receipt) else None
    link = _link(receipt, console_url) if receipt else []
    text = "\n".join([headline(result), *link, *_details(result)])
    return _reply(
        text,
        _printed(result.output),
        failed=bool(receipt and receipt.status in ("rejected", "incomplete")),
    )


def for_entry(entry: Entry, console_url: str | None) -> Reply:
    title, *details = entry_lines(entry, _MOST_LISTED)
    return _reply("\n".join([title, *_link(entry, console_url), *details]))


def for_page(title: str, items: Iterable[Iterable[str]], offset: int, most: int) -> Reply:
    """As many items as fit whole, each given as its lines, and where the next page starts."""
    page: list[str] = []
    room = _PAGE_BYTES
    for item in map("\n".join, items):
        room -= len(_encoded(item)) + 1
        if page and (room < 0 or len(page) == most):
            ending = f"There are more. Call again with offset={offset + len(page)}."
            return _reply("\n".join([title, *page, ending]))
        page.append(item)
    return _reply("\n".join([title, *(page or ["No more." if offset else "None."])]))


def for_pictures(pages: list[bytes], first: int) -> Reply:
    shown = pages[first - 1 : first - 1 + _MOST_PICTURES]
    caption = f"{len(shown)} of {counted(len(pages), 'page')}, from page {first}."
    return Reply([caption], pictures=shown)


def for_files(folder: Path) -> Reply:
    names = sorted(str(each.relative_to(folder)) for each in folder.rglob("*") if each.is_file())
    title = f"Wrote {counted(len(names), 'file')} to {folder}:"
    return _reply("\n".join([title, listing(names, _MOST_LISTED, "\n")]))


def for_error(error: OntologyError) -> Reply:
    return _reply(error.message, _printed(error.output), failed=True)


def question(asked: Unconfirmed) -> str:
    """For the person. What the code printed is left out, since it could say anything."""
    yes = (
        f"proposes it to {describe_approvers(asked.approvers)}" if asked.approvers else "applies it"
    )
    lines = [headline(asked.plan), f"A yes {yes}, exactly as planned.", *_details(asked.plan)]
    return _reply("\n".join(lines)).text


def _details(result: Plan | Receipt) -> Iterator[str]:
    for warning in result.warnings:  # Code can warn, and must not pass its text off as a change.
        yield "Warning: " + "\n    ".join(warning.splitlines())
    yield from (line for change in result.changes[:_MOST_LISTED] for line in change_lines(change))
    if (others := len(result.changes) - _MOST_LISTED) > 0:
        yield f"... and {others:,} more."
    yield from diff_lines(rarest_first(result.diffs)[:20], 10)


def _link(result: Receipt | Entry, console_url: str | None) -> list[str]:
    if console_url is None or result.status != "proposed":
        return []
    return [f"Give whoever approves it this link: {console_url.rstrip('/')}/proposals/{result.id}"]


def _printed(output: str) -> str:
    return f"Printed:\n{output}" if output.strip() else ""


def _reply(*texts: str, failed: bool = False) -> Reply:
    """One message for each text. The short ones stay whole, and the long ones share the rest."""
    blocks = [_encoded(text) for text in texts if text]
    room = _REPLY_BYTES
    by_size = sorted(range(len(blocks)), key=lambda index: len(blocks[index]))
    for placed, index in enumerate(by_size):
        blocks[index] = _cut(blocks[index], room // (len(blocks) - placed))
        room -= len(blocks[index])
    return Reply([block.decode(errors="ignore") for block in blocks], failed)


def _encoded(text: str) -> bytes:
    return text.encode(errors="backslashreplace")


def _cut(block: bytes, size: int) -> bytes:
    if len(block) <= size:
        return block
    note = (
        b"\n[... the middle is cut, to keep this reply under 20 KB. Ask for less at a time ...]\n"
    )
    half = (size - len(note)) // 2
    return block[:half] + note + block[-half:]
