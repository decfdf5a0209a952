"""The text of a tool's reply, sized for a model's context."""

from base64 import b64encode

from mcp.types import CallToolResult, ImageContent, TextContent

from functions.actions.reporting import change_lines, diff_lines, entry_lines, headline, value_text
from functions.actions.runner import Outcome
from ontology.errors import OntologyError, counted
from ontology.history.log import Entry
from ontology.store.plan import Plan, Receipt

_REPLY_BYTES = 19_500
_MOST_CHANGES = 100
_MOST_PAGES = 4


def for_outcome(outcome: Outcome) -> CallToolResult:
    notices = "\n".join(outcome.notices)
    texts = value_text(outcome.value) or "(empty text)", notices, _printed(outcome.other_output)
    return _reply(*texts, is_error=outcome.failed)


def for_action(result: Plan | Receipt) -> CallToolResult:
    lines = [headline(result), *(f"Warning: {warning}" for warning in result.warnings)]
    lines += [line for change in result.changes[:_MOST_CHANGES] for line in change_lines(change)]
    if (others := len(result.changes) - _MOST_CHANGES) > 0:
        lines.append(f"... and {others:,} more.")
    return _reply("\n".join([*lines, *diff_lines(result.diffs[:20], 10)]), _printed(result.output))


def for_entry(entry: Entry) -> CallToolResult:
    return _reply("\n".join(entry_lines(entry, _MOST_CHANGES)))


def for_pages(pages: list[bytes], first: int) -> CallToolResult:
    shown = pages[first - 1 : first - 1 + _MOST_PAGES]
    caption = f"{len(shown)} of {counted(len(pages), 'page')}, from page {first}."
    images = (ImageContent(data=b64encode(page).decode(), mime_type="image/png") for page in shown)
    return CallToolResult(content=[TextContent(text=caption), *images])


def for_error(error: OntologyError) -> CallToolResult:
    return _reply(error.message, _printed(error.output), is_error=True)


def _printed(output: str) -> str:
    return f"Printed:\n{output}" if output.strip() else ""


def _reply(*texts: str, is_error: bool = False) -> CallToolResult:
    """One message for each text. The short ones stay whole, and the long ones share the rest."""
    blocks = [text.encode(errors="backslashreplace") for text in texts if text]
    room = _REPLY_BYTES
    by_size = sorted(range(len(blocks)), key=lambda index: len(blocks[index]))
    for placed, index in enumerate(by_size):
        blocks[index] = _cut(blocks[index], room // (len(blocks) - placed))
        room -= len(blocks[index])
    content = [TextContent(text=block.decode(errors="ignore")) for block in blocks]
    return CallToolResult(content=[*content], is_error=is_error)


def _cut(block: bytes, size: int) -> bytes:
    if len(block) <= size:
        return block
    note = (
        b"\n[... the middle is cut, to keep this reply under 20 KB. Ask for less at a time ...]\n"
    )
    half = (size - len(note)) // 2
    return block[:half] + note + block[-half:]
