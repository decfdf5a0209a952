"""Combines what two sides did to the list of sheets: additions, deletions, names, order, hiding."""

from collections import Counter

from functions.documents.addresses import Address
from functions.documents.compare.alignment import Aligned
from functions.documents.merging.sequences import Doubt, Slot, merge_sequences
from functions.documents.merging.three_way import BOTH_CHANGED, BOTH_MOVED
from functions.documents.workbook.areas import Sheet
from functions.documents.workbook.book import Book
from functions.documents.workbook.merging.arranging.sides import Side
from functions.documents.workbook.merging.sheets import SheetChanges, states_of
from functions.documents.workbook.merging.versions import Trio

_SAME_NAME = "each has a different sheet with this name"


def plan_sheets(source: Side, target: Side) -> Trio[SheetChanges]:
    """Return the changes that give each version the sheets of the merge."""
    books = Trio(source.base, source.book, target.book)
    slots = merge_sequences(_names(source), _names(target), str.casefold)
    kept = [Trio(x.base, x.source, x.target) for x in slots if x.is_kept]
    names = [_merged(source, each, each) for each in kept]
    _check(source, target, slots, names)
    states = [states_of(each) for each in books]
    merged_states = [
        _merged(source, each, Trio(*(x.get(n or "") for x, n in zip(states, each, strict=True))))
        for each in kept
    ]
    charts = {
        name
        for name, each in zip(names, kept, strict=True)
        if any(own and own not in book.sheets for book, own in zip(books, each, strict=True))
    }

    def changes(version: int) -> SheetChanges:
        own = {old: new for x, new in zip(kept, names, strict=True) if (old := x[version])}
        had = {new: states[version][old] for old, new in own.items()}
        wanted = zip(names, merged_states, strict=True)
        other_states = {name: x for name, x in wanted if x != had.get(name, "visible")}
        removed = [each for each in books[version].parts if each not in own]
        return SheetChanges(own, removed, names, charts, other_states)

    return Trio(*map(changes, range(3)))


def _names(side: Side) -> list[Aligned[str]]:
    return [
        Aligned(x.old.name if x.old else None, x.new.name if x.new else None, x.is_moved)
        for x in side.alignment.sheets
    ]


def _merged(source: Side, names: Trio[str | None], values: Trio[str | None]) -> str:
    """Return the name or the state that a sheet is to have, given each version's."""
    changed = [each for each in (values.target, values.source) if each not in (None, values.base)]
    if len(set(changed)) > 1:
        address = Address.of(Sheet(names.base or names.target or ""))
        source.conflict(address, values.source, values.target, BOTH_CHANGED)
    return (changed[0] if changed else values.base) or ""


def _check(source: Side, target: Side, slots: list[Slot[str]], names: list[str]) -> None:
    counts = Counter(name.casefold() for name in names)
    clashes = {name.casefold(): name for name in names if counts[name.casefold()] > 1}
    for slot in slots:
        if slot.doubt is Doubt.BOTH_MOVED:
            source.conflict(Address.of(Sheet(slot.base or "")), "moved", "moved", BOTH_MOVED)
        own, other = (None, None) if slot.base else (slot.source, slot.target)
        if own and other and _contents(source.book, own) != _contents(target.book, other):
            clashes[other.casefold()] = other
    for name in clashes.values():
        source.conflict(Address.of(Sheet(name)), name, name, _SAME_NAME)


def _contents(book: Book, sheet: str) -> list[object]:
    cells = book.cells(sheet) if sheet in book.sheets else ()
    return [(each.row, each.column, book.formula_of(each) or each.value) for each in cells]
