"""Keeps the target's table of contents if both sides changed it, since it is worked out anew."""

import re
from copy import deepcopy

from functions.documents.opc.xml import Element, ancestor_of, remove, tag_of
from functions.documents.word.fields.field import Fields
from functions.documents.word.merging.annotations import Versions, characters_in

_BOTH_CHANGED = (
    "Both versions changed a table of contents. One version's is kept, and follows the merged "
    "headings."
)


def contents_in(fields: Fields) -> list[list[Element]]:
    """Return the paragraphs that hold the entries of each table of contents or of figures."""
    tables = (each.result for each in fields.all if each.kind == "TOC")
    found = ([ancestor_of(x[0].node, "p") for x in result] for result in tables)
    return [[x for x in paragraphs if x is not None] for paragraphs in found]


def withdraw_contents(versions: Versions) -> list[str]:
    """Give the source the base's entries in each table that both changed. Return notes."""
    base, source, target = (contents_in(Fields(each.xml(each.main))) for each in versions)
    if not len(base) == len(source) == len(target):
        return []
    notes = []
    for were, wanted, are in zip(base, source, target, strict=True):
        have_both_changed = _entries(were) not in (_entries(wanted), _entries(are))
        if were and wanted and have_both_changed and not _is_reworded_by_hand(were, wanted):
            for each in were:
                wanted[0].addprevious(deepcopy(each))
            for each in wanted:
                remove(each)
            notes.append(_BOTH_CHANGED)
    return notes


def _is_reworded_by_hand(old: list[Element], new: list[Element]) -> bool:
    """Return whether a new entry has words that no heading has, and so would not come back."""
    entries = set(new)
    paragraphs = new[0].getroottree().iter("{*}p")
    known = {_words(each) for each in (*old, *paragraphs) if each not in entries}
    # A heading's automatic number, such as "Annex B", is only in its entry.
    return any(
        known.isdisjoint(words[at:] for at in range(len(words)))
        for words in filter(None, map(_words, new))
    )


def _words(paragraph: Element) -> tuple[str, ...]:
    """Return a paragraph's words, without its numbers and without a page number after a tab."""
    nodes = paragraph.iter("{*}t", "{*}tab")
    text = "".join("\t" if tag_of(each) == "tab" else each.text or "" for each in nodes)
    return tuple(re.findall(r"[^\W\d]+", re.sub(r"\t[ivxlc]+$", "", text)))


def _entries(paragraphs: list[Element]) -> list[tuple[str, str]]:
    """Return each entry's text and field codes, which name its bookmark."""
    return [
        (characters_in(each), "".join(x.text or "" for x in each.iter("{*}instrText")))
        for each in paragraphs
    ]
