"""Compares the formulas' stored results, and tells those that nothing explains."""

import re
from collections.abc import Iterator
from functools import cached_property

from functions.documents.compare.comparison import Comparison
from functions.documents.compare.report import Feature
from functions.documents.workbook.aligning.axes import Axis
from functions.documents.workbook.aligning.books import BookAlignment
from functions.documents.workbook.aligning.contents import SheetContent
from functions.documents.workbook.areas import Area, Place
from functions.documents.workbook.comparing.cells.arrays import ArrayCells
from functions.documents.workbook.comparing.cells.contents import ContentChanges
from functions.documents.workbook.comparing.cells.ranges import areas_of, places_in
from functions.documents.workbook.comparing.cells.wording import (
    are_close,
    texts_of_change,
    value_in_a_list,
    value_text,
    values_text,
)
from functions.documents.workbook.comparing.settings import asks_for_calculation, was_saved_again
from functions.documents.workbook.comparing.sheet_pair import CellPair, SheetPair
from functions.documents.workbook.formulas.dependencies import Dependencies, Propagation
from ontology.errors import counted

_RESULT = Feature.named("formula result")
_VALIDITY = Feature(
    "the validity of {} stored formula result", "the validity of {} stored formula results"
)
_VOLATILE = r"\b(?:NOW|TODAY|RAND\w*|CELL|INFO|RTD|WEBSERVICE|STOCKHISTORY|CUBE\w+)\(|\[[0-9]+\]"
_OF_POSITION = r"\b(?:ROWS?|COLUMNS?|SHEETS?|INDIRECT|OFFSET|FORMULATEXT)\("
_OF_VISIBLE_CELLS = r"\b(?:SUBTOTAL|AGGREGATE)\("
_WORD = re.compile(r"[\w.\\]+")
_MOST_ONE_BY_ONE = 10
_MOST_WARNINGS = 5


def report_results(sheet: SheetPair, changes: ContentChanges) -> None:
    """Report the stored results that differ. All that a sheet had cleared are one line."""
    edited = {(each.row, each.column) for each in changes.edited}
    stored = {(x.row, x.column): x for x in changes.results if x.new.value is not None}
    for area in areas_of(stored):
        cells = [stored[each] for each in places_in(area)]
        if len(cells) > _MOST_ONE_BY_ONE or (len(cells) > 1 and edited.issuperset(places_in(area))):
            before = values_text(each.before for each in cells)
            after = values_text(each.after for each in cells)
            sheet.report(area, "result", before, after)
            continue
        for row, column, old, new, _ in cells:
            sheet.report(Area.of_cell(row, column), "result", *texts_of_change(old, new))
    cleared = [x for x in changes.results if x.new.value is None and x[:2] not in edited]
    if places := [*(each[:2] for each in cleared), *sheet.cleared_unread]:
        rows, columns = [row for row, _ in places], {column for _, column in places}
        is_single = cleared and len(places) == 1
        before = value_text(cleared[0].old) if is_single else counted(len(places), "stored result")
        sheet.report(Area(min(rows), min(columns), max(rows), max(columns)), "result", before, None)


class ResultAudit:
    """Checks the results that differ, and those that do not, against what was edited."""

    def __init__(
        self,
        comparison: Comparison,
        alignment: BookAlignment,
        sheets: list[tuple[SheetPair, ContentChanges]],
        changed_names: set[str],
    ) -> None:
        self._comparison, self._alignment, self._sheets = comparison, alignment, sheets
        self._changed_names = {name.casefold() for name in changed_names}

    def run(self) -> None:
        """Count the results that were lost or left stale, and warn of those changed by hand."""
        losses = self._comparison.report.losses
        for sheet, changes in self._sheets:
            stored = [each for each in changes.results if each.old.value is not None]
            changed = [
                each
                for each in stored
                if each.new.value is not None
                and not are_close(each.old.value, each.new.value)
                and not self._is_explained(sheet, each.row, each.column)
            ]
            _warn_of_changed_results(sheet, changed)
            cleared = [x[:2] for x in stored if x.new.value is None] + sheet.cleared_unread
            losses[_RESULT] += sum(not self._is_explained(sheet, *each) for each in cleared)
        losses[_VALIDITY] += self._count_stale()

    def _is_explained(self, sheet: SheetPair, row: int, column: int) -> bool:
        return (sheet.name, row, column) in self._explained

    @cached_property
    def _dependencies(self) -> Dependencies:
        return Dependencies(self._alignment.new)

    @cached_property
    def _edited(self) -> set[Place]:
        return {(x.name, *cell[:2]) for x, changes in self._sheets for cell in changes.edited}

    @cached_property
    def _explained(self) -> set[Place]:
        """The cells whose results may rightly differ."""
        causes = {*self._edited, *self._moved(), *self._volatile()}
        sizes = {each.name: len(each.area.rows) for each in self._alignment.old.tables}
        resized = [
            x.name for x in self._alignment.new.tables if sizes.get(x.name) != len(x.area.rows)
        ]
        if not (causes or resized):
            return causes
        return causes.union(Propagation(self._dependencies).follow(causes, resized))

    def _moved(self) -> Iterator[Place]:
        """Yield the cells that changed places, and those next to an insertion or a deletion."""
        for sheet, _ in self._sheets:
            if not sheet.layout.is_unchanged:
                rows, columns = _disturbed(sheet.layout.rows), _disturbed(sheet.layout.columns)
                cells = sheet.new.content.cells
                used = {column for row in cells.values() for column in row}
                yield from ((sheet.name, row, column) for row in rows for column in used)
                yield from ((sheet.name, row, column) for row in cells for column in columns)

    def _volatile(self) -> Iterator[Place]:
        """Yield the cells whose results differ, and can do so without a change to any cell."""
        patterns = [_VOLATILE]
        alignment = self._alignment
        if alignment.moves_references or any(not (x.old and x.new) for x in alignment.sheets):
            patterns.append(_OF_POSITION)
        if any(each.change.kind == "visibility" for each in self._comparison.report.lines):
            patterns.append(_OF_VISIBLE_CELLS)
        pattern = re.compile("|".join(patterns), re.IGNORECASE)
        for sheet, changes in self._sheets:
            spills = ArrayCells(sheet.new.content if changes.results else None)
            for row, column, _, new, _ in changes.results:
                formula = new.formula or spills.formula_at(row, column) or ""
                is_volatile = new.value is not None and pattern.search(formula)
                if is_volatile or self._uses_a_changed_name(formula):
                    yield sheet.name, row, column

    def _uses_a_changed_name(self, formula: str) -> bool:
        names = self._changed_names
        return bool(names) and not names.isdisjoint(_WORD.findall(formula.casefold()))

    def _count_stale(self) -> int:
        """Count the results that an edit affects, and that something which patched the XML kept."""
        new = self._alignment.new
        if not self._edited or asks_for_calculation(new) or self._was_calculated():
            return 0
        kept = self._dependencies.affected_by(self._edited) - self._edited
        count = 0
        for sheet, changes in self._sheets:
            places = {place[1:] for place in kept if place[0] == sheet.name}
            places |= {x[:2] for x in changes.edited if x.old.formula and x.new.formula}
            places -= {each[:2] for each in changes.results}
            places.difference_update(sheet.cleared_unread)
            content = SheetContent(new, sheet.name, sheet.new.formats.key)
            if places:
                content.read(row for row, _ in places)
            entries = (content.cells.get(row, {}).get(column) for row, column in places)
            count += sum(each is not None and each.value is not None for each in entries)
        return count

    def _was_calculated(self) -> bool:
        """Return whether a program may have worked out the same results again."""
        results = (each for _, changes in self._sheets for each in changes.results)
        has_new_results = any(each.new.value is not None for each in results)
        return has_new_results or was_saved_again(self._alignment)


def _disturbed(axis: Axis) -> set[int]:
    """Return the new numbers of those that changed places, or are next to what came or went."""
    inserted = [number for gap in axis.inserted for number in (gap.start - 1, gap.stop)]
    deleted = [axis.new_number(n) for gap in axis.deleted for n in (gap.start - 1, gap.stop)]
    return {number for number in (*axis.reordered, *inserted, *deleted) if number}


def _warn_of_changed_results(sheet: SheetPair, cells: list[CellPair]) -> None:
    for row, column, old, new, _ in cells[:_MOST_WARNINGS]:
        sheet.warn(
            sheet.at(Area.of_cell(row, column)),
            f"The stored result changed from {value_in_a_list(old)} to {value_in_a_list(new)}, "
            "though the formula and the cells that it reads did not.",
        )
    if rest := len(cells[_MOST_WARNINGS:]):
        message = f"{rest:,} more of its stored results changed, though their inputs did not."
        sheet.warn(sheet.address, message)
