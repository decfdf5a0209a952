"""Finds the formulas whose results may change when cells move, though their references follow."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

from functions.documents.opc.package import Package
from functions.documents.workbook.areas import Area, Place
from functions.documents.workbook.book import Book
from functions.documents.workbook.formulas.blocks import Block, all_blocks
from functions.documents.workbook.formulas.inputs import Input, Inputs
from functions.documents.workbook.formulas.intersections import intersections_in
from functions.documents.workbook.formulas.references import references_in, sheet_of
from functions.documents.workbook.formulas.shifting import shifted
from functions.documents.workbook.formulas.vocabulary import Vocabulary
from functions.documents.workbook.pivots import PivotSources
from functions.documents.workbook.rewriting.mapping import ReferenceMap
from functions.documents.workbook.rewriting.rewriter import parts_with_references
from functions.documents.workbook.rewriting.splitting import is_moved_whole, like_parts
from functions.documents.workbook.rewriting.stored_references import stored_references

_RANGE_END = re.compile(r":\$?[A-Za-z]{1,3}(\$?)([0-9]{1,7})")


class Dependents:
    """The formulas that a new layout of one sheet affects. Find them before the cells move."""

    def __init__(self, book: Book, sheet: str, mapping: ReferenceMap) -> None:
        self._sheet, self._mapping = sheet, mapping
        self._vocabulary = book.package.view(Vocabulary)
        self._layout, self._inputs = mapping.layout_of(sheet), Inputs(book)
        self._is_disturbed = cache(self._gets_other_cells)
        self._unfollowed = {
            each.name.casefold() for each in book.names if self._stays_behind(each.formula)
        }
        self.left_behind: list[Place] = []
        """The new places of formulas with a range across sheets, which cannot follow one sheet."""
        self.affected: list[Place] = []
        """The new places of the formulas that read a range which has gained or lost cells."""
        for block in all_blocks(book):
            self._add(block)
        self._add_pivot_sources(book)

    def _add(self, block: Block) -> None:
        whole = block.area
        is_single = block.top == block.bottom
        parts = like_parts(self._mapping, block.sheet, whole, [block.formula])
        for part in [whole] if is_single else parts:
            formula = shifted(block.formula, part.top - block.top)
            reading = self._inputs.reading_of(formula, block.sheet, part.top)
            inputs = [each for each in reading.inputs if each.sheet == self._sheet]
            areas = {x.filled_down(n) for x in inputs for n in (0, part.bottom - part.top)}
            is_unfollowed = self._stays_behind(formula) or self._unfollowed & reading.names
            if is_unfollowed and any(self._layout.new_area(each) != each for each in areas):
                self.left_behind += self._new_places(block.sheet, part)
                self.affected += self._new_places(block.sheet, part)
            elif (
                self._sheet in reading.whole_sheets | reading.measured_sheets
                or any(map(self._is_disturbed, areas))
                or self._meets_other_cells(formula, block, part, reading.ranges)
            ):
                self.affected += self._new_places(block.sheet, part)

    def _add_pivot_sources(self, book: Book) -> None:
        """Count the first cell of a pivot table's data as changed if that data changes."""
        for each in PivotSources(book).ranges:
            if each.sheet == self._sheet and self._is_disturbed(each.area):
                self.affected += islice(self._new_places(each.sheet, each.area), 1)

    def _meets_other_cells(self, formula: str, block: Block, part: Area, read: list[Input]) -> bool:
        """Return whether a formula takes the cell in its own line of a range that moves apart."""
        own = self._offset(block.sheet, part)
        if not block.is_plain or all(
            each.area.size == 1 or self._offset(each.sheet, each.area) == own for each in read
        ):
            return False
        return bool(intersections_in(formula, self._vocabulary, block.sheet).implicit)

    def _offset(self, sheet: str, area: Area) -> tuple[int, int] | None:
        new = self._mapping.layout_of(sheet).new_area(area)
        return new and (new.top - area.top, new.left - area.left)

    def _new_places(self, sheet: str, part: Area) -> Iterator[Place]:
        if new := self._mapping.layout_of(sheet).new_area(part):
            yield from ((sheet, row, new.left) for row in new.rows)

    def _stays_behind(self, formula: str) -> bool:
        references = references_in(formula) if "!" in formula else ()
        return any(x.scope.last_sheet and sheet_of(x, None) is None for x in references)

    def _gets_other_cells(self, area: Area) -> bool:
        for old in (each.old for each in self._mapping.growths if each.old.overlaps(area)):
            spans_the_list = area.top <= old.top and old.bottom <= area.bottom
            if spans_the_list or area.bottom == old.bottom > area.top:
                return True
        return not is_moved_whole(self._layout, area)


def last_rows_of_ranges(package: Package) -> set[int]:
    """Return each row at which a range in some formula ends, on whichever sheet.

    A list that ends at any other row can grow without any reference being rewritten.
    """
    book, rows = package.view(Book), set[int]()
    roots = [book.grid(sheet).frame for sheet in book.sheets]
    for owner in (package.main, *book.parts.values()):
        roots += [root for _, root in parts_with_references(package, owner)]
    stored = (each for root in roots for each in stored_references(root) if each.can_grow)
    for text in (*(each.text for each in stored), *(each.formula for each in book.names)):
        rows.update(each.area.bottom for each in references_in(text))
    for each in (each for sheet in book.sheets for each in book.grid(sheet).formulas()):
        ends = _RANGE_END.findall(each.text)
        rows.update(int(row) for sign, row in ends if sign or int(row) != each.row)
    return rows
