"""Fits the formulas that one side wrote to the rows that the other side added to a list.

A new range takes in those rows if the other side stretched a range over the same rows, such as
that of the list's total. Where that is not certain, a note says that the rows are left out.
"""

from collections.abc import Iterator
from functools import cached_property, partial

from functions.documents.workbook.aligning.contents import Entry, SheetContent
from functions.documents.workbook.areas import Area, Place
from functions.documents.workbook.book import Book
from functions.documents.workbook.formulas.blocks import Block, all_blocks
from functions.documents.workbook.formulas.references import (
    Reference,
    references_in,
    rewrite_references,
    sheet_of,
)
from functions.documents.workbook.merging.arranging.lines import row_of, values_of
from functions.documents.workbook.merging.combining.merge import Merge
from functions.documents.workbook.merging.entries import write_entry
from functions.documents.workbook.places import listed

_STRETCHED = "The new formulas at {} now take in the rows that the other version added."
_LEFT_OUT = (
    "The new formulas at {} read a range that ends just above rows which the other version added, "
    "and leave those out. Check whether they should."
)
_UNFILLED = (
    "The formulas that one version filled down are missing at {}, in rows that the other added. "
    "Fill them in, or totals of those columns will leave the rows out."
)


class NewRows:
    """Reads both sides' new formulas. Make it before the cells are merged, and then call `fit`."""

    def __init__(self, merge: Merge) -> None:
        self._merge = merge
        base = _Version(merge.base)
        source, target = _Version(merge.source, base), _Version(merge.target, base)
        self._stretched: dict[Place, tuple[Entry, str]] = {}
        self._left_out: list[Place] = []
        self._unfilled: list[Place] = []
        for writer, adder in ((source, target), (target, source)):
            self._read(_Pair(base, writer, adder))

    def fit(self) -> None:
        """Stretch the ranges in the merged cells, and add the notes."""
        merge, merged, stretched = self._merge, _Version(self._merge.target), []
        for place, (entry, formula) in self._stretched.items():
            if merged.at(place).formula == entry.formula:
                write_entry(merge.editor, place, entry._replace(formula=formula))
                stretched.append(place)
        unfilled = [each for each in self._unfilled if merged.at(each).is_blank]
        merge.editor.save()
        notes = {_STRETCHED: stretched, _LEFT_OUT: self._left_out, _UNFILLED: unfilled}
        for note, places in notes.items():
            if places:
                merge.three_way.note(note.format(listed(places)))

    def _read(self, pair: "_Pair") -> None:
        for block in pair.writer.new_blocks:
            below = block.sheet, block.bottom + 1, block.column
            if block.top < block.bottom and pair.is_added(*below[:2]):
                self._unfilled.append(below)
            if any(pair.ends_above_added_rows(block, x) for x in references_in(block.formula)):
                for place in block.places:
                    self._read_cell(pair, block, place)

    def _read_cell(self, pair: "_Pair", block: Block, place: Place) -> None:
        old, entry = pair.base.at(place), pair.writer.at(place)
        if entry.formula in (None, old.formula) or pair.adder.at(place).formula != old.formula:
            return
        formula = rewrite_references(entry.formula or "", partial(pair.stretched, block))
        if formula == entry.formula:
            self._left_out.append(place)
        else:
            self._stretched[place] = entry, formula


class _Version:
    """Reads the cells of one version as they are asked for."""

    def __init__(self, book: Book, base: "_Version | None" = None) -> None:
        self.book, self._base = book, base
        self._sheets = {name: SheetContent(book, name, str) for name in book.sheets}

    def sheet(self, name: str) -> SheetContent:
        return self._sheets[name]

    def at(self, place: Place) -> Entry:
        sheet, row, column = place
        if row not in self._sheets[sheet].cells:
            self._sheets[sheet].read([row])
        return self._sheets[sheet].at(row, column)

    @cached_property
    def blocks(self) -> dict[Place, Block]:
        return {(each.sheet, each.top, each.column): each for each in all_blocks(self.book)}

    @cached_property
    def new_blocks(self) -> list[Block]:
        """The runs of formulas that start with one which the base does not have there."""
        had = self._base.blocks if self._base else {}
        return [x for at, x in self.blocks.items() if at not in had or had[at].formula != x.formula]


class _Pair:
    """The side that wrote formulas, and the side that may have added rows."""

    def __init__(self, base: _Version, writer: _Version, adder: _Version) -> None:
        self.base, self.writer, self.adder = base, writer, adder

    def is_added(self, sheet: str, row: int) -> bool:
        """Return whether a row has values that only the adding side has, and nothing else."""
        others = (row_of(each.sheet(sheet), row) for each in (self.base, self.writer))
        return not any(others) and bool(values_of(self.adder.sheet(sheet), row))

    def ends_above_added_rows(self, block: Block, reference: Reference) -> bool:
        """Return whether a range of a block's formulas ends where added rows begin."""
        sheet, area = self._sheet_of(block, reference), reference.area
        is_fixed = block.top == block.bottom or reference.corners[-1].is_row_absolute
        is_a_list = sheet is not None and is_fixed and area.top < area.bottom
        return is_a_list and self.is_added(sheet or "", area.bottom + 1)

    def stretched(self, block: Block, reference: Reference) -> Reference:
        """Return a range that ends where the adding side made one over the same rows end."""
        key = self._sheet_of(block, reference), reference.area.rows
        if key not in self._new_ends or not self.ends_above_added_rows(block, reference):
            return reference
        return reference.with_area(reference.area._replace(bottom=self._new_ends[key]))

    @cached_property
    def _new_ends(self) -> dict[tuple[str | None, range], int]:
        """The last row that the adding side gave to a range, by its sheet and its old rows."""
        return {
            (sheet, old.rows): new.bottom
            for sheet, old, new in self._changed_ranges()
            if new.top == old.top and new.bottom > old.bottom
            if all(self.is_added(sheet, row) for row in range(old.bottom + 1, new.bottom + 1))
        }

    def _changed_ranges(self) -> Iterator[tuple[str, Area, Area]]:
        """Yield the sheet, and the old and new cells, of the adding side's tables and ranges."""
        for table in self.base.book.tables:
            if now := self.adder.book.find_table(table.name):
                yield table.sheet, table.body, now.body
        for block in self.adder.new_blocks:
            if was := self.base.blocks.get((block.sheet, block.top, block.column)):
                pairs = zip(references_in(was.formula), references_in(block.formula), strict=False)
                for old, new in pairs:
                    if old.scope == new.scope and (sheet := self._sheet_of(block, old)):
                        yield sheet, old.area, new.area

    def _sheet_of(self, block: Block, reference: Reference) -> str | None:
        return self.base.book.find_sheet(sheet_of(reference, block.sheet) or "")
