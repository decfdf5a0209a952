"""Keeps the target's table of contents if both sides changed it, since it is worked out anew."""

from copy import deepcopy

from functions.documents.opc.xml import Element, ancestor_of, remove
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
        if were and wanted and _entries(were) not in (_entries(wanted), _entries(are)):
            for each in were:
                wanted[0].addprevious(deepcopy(each))
            for each in wanted:
                remove(each)
            notes.append(_BOTH_CHANGED)
    return notes


def _entries(paragraphs: list[Element]) -> list[tuple[str, str]]:
    """Return each entry's text and field codes, which name its bookmark."""
    return [
        (characters_in(each), "".join(x.text or "" for x in each.iter("{*}instrText")))
        for each in paragraphs
    ]
