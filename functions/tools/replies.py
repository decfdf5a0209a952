"""A tool's reply, sized for a model's context."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from functions.actions.outcome import Outcome
from functions.actions.submission import Unconfirmed
from functions.present.approvers import describe_approvers
from functions.present.text import plan_text
from functions.present.titles import attributed
from functions.present.values import result_text
from ontology.errors import OntologyError, counted, listing
from ontology.history.entries import Entry
from ontology.plan import Plan, Receipt

_REPLY_BYTES = 19_500
_PAGE_BYTES = 18_500
_PLAN_BYTES = 9_500  # Half of a reply, which a plan gets however much its code printed.
_MOST_LISTED = 100
MOST_PICTURES = 4
PICTURE_BYTES = 180_000  # In base64, all of them and the text stay under the 1 MB of some clients.


@dataclass(frozen=True)
class Reply:
    """What a tool answers."""

    messages: Sequence[str]
    """The texts for the model, such as the result and what was printed."""
    failed: bool = False
    """Whether the call failed."""
    pictures: Sequence[bytes] = field(default=(), repr=False)
    """Any pictures, each the bytes of a PNG file."""

    @property
    def text(self) -> str:
        """All the messages as one text, which starts with "Failed. " if the call failed."""
        text = "\n\n".join(self.messages)
        return f"Failed. {text}" if self.failed else text


def for_outcome(outcome: Outcome) -> Reply:
    notices = "\n".join(outcome.notices)
    texts = result_text(outcome.value) or "(empty text)", notices, _printed(outcome.other_output)
    return _reply(*texts, failed=outcome.failed)


def for_action(
    result: Plan | Receipt, notes: Sequence[str], console_url: str | None = None
) -> Reply:
    """Return the reply for a plan or a receipt, with the console's link if it is a proposal."""
    text = plan_text(result, _MOST_LISTED, _PLAN_BYTES)
    if isinstance(result, Plan):
        return _reply(text.joined(*notes), _printed(result.output))
    failed = result.status in ("rejected", "incomplete")
    joined = text.joined(*_link(result, console_url), *notes)
    return _reply(joined, _printed(result.output), failed=failed)


def for_drawn_plan(plan: Plan, captions: str, pictures: list[bytes]) -> Reply:
    """Return the reply for a plan with pictures, and the text that says what they show."""
    text = plan_text(plan, _MOST_LISTED, _PLAN_BYTES).joined()
    return replace(_reply(text, _printed(plan.output), captions), pictures=pictures)


def for_entry(entry: Entry, notes: Sequence[str], console_url: str | None) -> Reply:
    text = plan_text(entry, _MOST_LISTED, _PLAN_BYTES)
    return _reply(text.joined(*_link(entry, console_url), *notes))


def for_page(title: str, items: Iterable[Iterable[str]], offset: int, most: int) -> Reply:
    """Return a reply with as many whole items as fit, and the offset of the next page.

    Each item is a list of lines.
    """
    page: list[str] = []
    room = _PAGE_BYTES
    for item in map("\n".join, items):
        room -= len(_encoded(item)) + 1
        if page and (room < 0 or len(page) == most):
            ending = f"There are more. Call again with offset={offset + len(page)}."
            return _reply("\n".join([title, *page, ending]))
        page.append(item)
    return _reply("\n".join([title, *(page or ["No more." if offset else "None."])]))


def for_pictures(pictures: list[bytes], first: int, page_count: int) -> Reply:
    """Return pictures of a few pages in a row, of which the first has the number `first`."""
    caption = f"{len(pictures)} of {counted(page_count, 'page')}, from page {first}."
    return Reply([caption], pictures=pictures)


def for_files(folder: Path) -> Reply:
    """Return the list of the files that were written to this folder."""
    names = sorted(str(each.relative_to(folder)) for each in folder.rglob("*") if each.is_file())
    title = f"Wrote {counted(len(names), 'file')} to {folder}:"
    return _reply("\n".join([title, listing(names, _MOST_LISTED, "\n")]))


def for_error(error: OntologyError) -> Reply:
    return _reply(error.message, _printed(error.output), failed=True)


def question(asked: Unconfirmed) -> str:
    """Return the text that asks a person to confirm a plan.

    What the code printed is left out, since it could say anything.
    """
    effect = "applies it"
    if asked.approvers:
        effect = f"proposes it to {describe_approvers(asked.approvers)}"
    text = plan_text(asked.plan, _MOST_LISTED, _PLAN_BYTES)
    purpose = [attributed(asked.summary)] if asked.summary else []
    return _reply(text.joined(*purpose, f"A yes {effect}, exactly as planned.")).text


def _link(result: Receipt | Entry, console_url: str | None) -> list[str]:
    if console_url is None or result.status != "proposed":
        return []
    return [f"Give whoever approves it this link: {console_url.rstrip('/')}/proposals/{result.id}"]


def _printed(output: str) -> str:
    return f"Printed:\n{output}" if output.strip() else ""


def _reply(*texts: str, failed: bool = False) -> Reply:
    """Return a reply with a message for each text. Long texts are cut to share the space left."""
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
    """Return the text, with its middle cut out if it is longer than `size` bytes."""
    if len(block) <= size:
        return block
    note = (
        b"\n[... the middle is cut, to keep this reply under 20 KB. Ask for less at a time ...]\n"
    )
    half = (size - len(note)) // 2
    return block[:half] + note + block[-half:]
