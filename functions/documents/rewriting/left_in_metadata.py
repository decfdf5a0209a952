"""The notes of `replace` on the properties and sheets' names that still have an old text."""

from collections.abc import Iterator
from functools import partial

from functions.documents.editing.notes import Provisional
from functions.documents.opc.package import Package
from functions.documents.paragraphs.markup import PARAGRAPH_END
from functions.documents.reading.metadata import Metadata, metadata_of
from functions.documents.rewriting.replacements import Found, Replacements


def notes_on_old_text(package: Package, replacements: Replacements) -> Iterator[Provisional]:
    """Yield a note, with its mend, for each that has a match. It lasts until that is mended."""
    for each in metadata_of(package):
        found = [x for x in replacements.found_in(each.text) if _is_worth_a_note(x)]
        if found:
            mend = each.call_to_set(_replaced(each.text, found))
            note = f"{found[0].match[0]!r} is still in {each}. To change that too, call {mend}."
            yield Provisional(note, partial(_has_old_text, each, found))


def _replaced(text: str, found: list[Found]) -> str:
    for each in reversed(found):
        text = text[: each.match.start()] + each.new + text[each.match.end() :]
    return text.replace(PARAGRAPH_END, " ")


def _has_old_text(old: Metadata, found: list[Found], package: Package) -> bool:
    now = next((x.text for x in metadata_of(package) if x.address == old.address), "")
    # A new text may contain the old one, as "Acme Global" does "Acme".
    return now == old.text or any(
        x.match[0] in (now.replace(x.new, "") if x.match[0] in x.new else now) for x in found
    )


def _is_worth_a_note(found: Found) -> bool:
    """Return whether words would change. Spaces and punctuation give nothing away."""
    return found.match[0] != found.new and any(map(str.isalnum, found.match[0]))
