"""Accepts and rejects tracked changes of format, numbering and merging."""

from functions.documents.opc.xml import (
    Element,
    ensure_in_order,
    parent_of,
    qualified,
    remove,
    tag_of,
    word_attribute,
)
from functions.documents.paragraphs.table_grid import CELL_PROPERTIES
from functions.documents.word.revisions.marks import MARKS

"""The first children of a `tcPr`, in the schema's order."""

# A record of former properties leaves these out, so they stay: before the others, or after them.
_KEPT_FIRST = {"rPr": (*MARKS,), "sectPr": ("headerReference", "footerReference")}
_KEPT_LAST = {"pPr": ("rPr", "sectPr"), "trPr": (*MARKS,), "tcPr": (*MARKS,)}
_MERGES = {"rest": "restart", "cont": "continue"}


def tracked_properties(properties: Element) -> list[Element]:
    """Return those children of an element such as `pPr` that a record of its former state holds."""
    name = tag_of(properties)
    kept = (*_KEPT_FIRST.get(name, ()), *_KEPT_LAST.get(name, ()))
    return [x for x in properties if tag_of(x) not in MARKS and tag_of(x) not in kept]


def current_and_former(record: Element) -> tuple[list[Element], list[Element]]:
    """Return the properties that accepting a record such as `pPrChange` gives, and rejecting."""
    current = tracked_properties(parent_of(record))
    former = [x for each in record for x in tracked_properties(each)]
    return current, current if tag_of(record) == "tblGridChange" and not former else former


def restore_properties(record: Element) -> None:
    """Give the parent of a record such as `pPrChange` the properties that the record holds."""
    properties, (_, former) = parent_of(record), current_and_former(record)
    remove(record)
    name = tag_of(properties)
    first = [each for each in properties if tag_of(each) in _KEPT_FIRST.get(name, ())]
    last = [each for each in properties if tag_of(each) in _KEPT_LAST.get(name, ())]
    properties[:] = [*first, *former, *last]
    _remove_if_empty(properties)


def settle_merge(mark: Element, *, accept: bool) -> None:
    """Merge a cell with the one above it, or part them, as a `cellMerge` says."""
    properties = parent_of(mark)
    for each in properties.findall("{*}vMerge"):
        remove(each)
    if state := _MERGES.get(word_attribute(mark, "vMerge" if accept else "vMergeOrig") or ""):
        ensure_in_order(properties, "vMerge", CELL_PROPERTIES).set(qualified(mark, "val"), state)
    remove_mark(mark)


def remove_mark(mark: Element) -> None:
    """Take a mark out of some properties, and out of the record of their former state."""
    properties = parent_of(mark)
    for each in (mark, *properties.findall(f"{{*}}{tag_of(properties)}Change/*/{mark.tag!s}")):
        remove(each)
    _remove_if_empty(properties)


def _remove_if_empty(properties: Element) -> None:
    while len(properties) == 0 and tag_of(properties) in ("rPr", "pPr", "trPr", "tcPr", "tblPrEx"):
        holder = parent_of(properties)
        remove(properties)
        properties = holder
