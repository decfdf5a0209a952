"""Finds the cells of a sheet that cannot be seen, and that were not so in its earlier version."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby
from operator import attrgetter

from lxml import etree

from functions.documents.compare.alignment import LAST_RESORT, align
from functions.documents.workbook.aligning.rewritten_rows import rewritten_rows
from functions.documents.workbook.book import Book, Cell
from functions.documents.workbook.reading.concealment.unseen_cells import Unseen, content_of
from functions.documents.workbook.reading.legibility import Concealment
from functions.documents.workbook.reading.visibility import SheetVisibility, strings_in

_Judge = Callable[[Cell], Concealment | None]


@dataclass(frozen=True)
class SheetVersions:
    old: SheetVisibility | None
    new: SheetVisibility
    have_references_moved: Callable[[], bool]
    """Tells whether the workbook has had the kind of change that references follow."""

    @cached_property
    def rewritten_rows(self) -> list[int]:
        """The new rows that may have content which the old version does not have there."""
        new = self.new
        if self.old is None:
            return sorted(new.grid.rows)
        changed = rewritten_rows(new.workbook.package, self.old.grid, new.grid).changed
        return sorted(each for each in changed if each in new.grid.rows)


@dataclass(frozen=True)
class _Row:
    """A row that conceals something."""

    number: int
    unseen: list[Unseen]
    concealed: tuple[Hashable, ...]
    """The content of each of `unseen`."""
    visible: tuple[Hashable, ...]
    """Its other constants, by which it can be recognised."""

    @property
    def content(self) -> Hashable:
        return self.concealed, self.visible


def newly_concealed_cells(sheet: SheetVersions) -> Iterator[Unseen]:
    """Yield the cells that became concealed, and the concealed ones whose content is new."""
    old, new = sheet.old, sheet.new
    is_judged_alike = old is not None and _is_judged_alike(old, new)
    if old and is_judged_alike and _have_same_strings(old, new):
        numbers = new.rows_that_may_conceal(sheet.rewritten_rows)
    else:
        numbers = new.rows_that_may_conceal(sorted(new.grid.rows))
        if old and is_judged_alike:
            numbers = _differing(numbers, new, old)
    if not (rows := _rows(new, numbers, new.concealment)):
        return
    earlier: list[_Row] = []
    if old:
        numbers = sorted(old.grid.rows)
        if is_judged_alike:
            numbers = _differing(numbers, old, new)
        earlier = _rows(old, old.rows_that_may_conceal(numbers), old.concealment)
    yield from _without_counterpart(sheet, earlier, rows)


def changed_cells(sheet: SheetVersions, concealment: Concealment) -> Iterator[Unseen]:
    """Yield the cells whose content is new, in a sheet that is concealed as a whole."""
    old, new = sheet.old, sheet.new
    assert old

    def judge(cell: Cell) -> Concealment | None:
        return concealment if cell.formula is not None or cell.text.strip() else None

    rows = _rows(new, _differing(sorted(new.grid.rows), new, old), judge)
    earlier = _rows(old, _differing(sorted(old.grid.rows), old, new), judge)
    return _without_counterpart(sheet, earlier, rows)


def _is_judged_alike(old: SheetVisibility, new: SheetVisibility) -> bool:
    """Return whether a row with the same content conceals the same in both versions."""
    if old.settings != new.settings:
        return False
    parts = new.grid.part, old.grid.part
    if new.drawings and not new.workbook.has_same_attachments(old.workbook, *parts):
        return False
    if old.workbook.has_same_parts(new.workbook, "styles", "theme"):
        return True
    styles = old.workbook.cell_styles
    return styles == new.workbook.cell_styles[: len(styles)]


def _have_same_strings(old: SheetVisibility, new: SheetVisibility) -> bool:
    return old.workbook.has_same_parts(new.workbook, "sharedStrings")


def _differing(numbers: list[int], sheet: SheetVisibility, other: SheetVisibility) -> list[int]:
    """Return those of these rows that the other version does not have with the same content."""
    rows, other_rows = sheet.grid.rows, other.grid.rows
    if _have_same_strings(sheet, other):
        return [each for each in numbers if rows[each] != other_rows.get(each)]

    @cache
    def is_same_string(index: int) -> bool:
        tables = sheet.workbook.book.strings, other.workbook.book.strings
        found = [etree.tostring(each[index]) for each in tables if 0 <= index < len(each)]
        return len(found) == 2 and found[0] == found[1]

    def is_same(number: int) -> bool:
        xml = rows[number]
        return xml == other_rows.get(number) and all(map(is_same_string, strings_in(xml)))

    return [each for each in numbers if not is_same(each)]


def _rows(sheet: SheetVisibility, numbers: list[int], judge: _Judge) -> list[_Row]:
    book, rows = sheet.workbook.book, []
    for number, cells in groupby(sheet.cells(numbers), attrgetter("row")):
        judged = [(cell, judge(cell)) for cell in cells]
        if unseen := [Unseen(cell, found) for cell, found in judged if found]:
            concealed = tuple(_concealed_content(book, each) for each in unseen)
            visible = tuple(x.value for x, found in judged if not found and x.formula is None)
            rows.append(_Row(number, unseen, concealed, visible))
    return rows


def _concealed_content(book: Book, unseen: Unseen) -> Hashable:
    words = unseen.concealment.words
    return ("text", words) if words else content_of(book, unseen.cell)


def _without_counterpart(
    sheet: SheetVersions, earlier: list[_Row], rows: list[_Row]
) -> Iterator[Unseen]:
    """Yield the cells in `rows` whose content the same row did not conceal before."""
    if not earlier:
        yield from (each for row in rows for each in row.unseen)
        return
    keys: list[Callable[[_Row], Hashable | None]] = [
        lambda row: row.content,
        lambda row: row.visible or None,
        lambda row: row.concealed,
    ]
    earlier, rows = _unmoved(earlier, rows), _unmoved(rows, earlier)
    for old, new, _ in align(earlier, rows, keys, _similarity):
        if new is None:
            continue
        counterparts: dict[Hashable, list[Cell]] = {}
        if old is not None:
            for unseen, content in zip(old.unseen[::-1], old.concealed[::-1], strict=True):
                counterparts.setdefault(content, []).append(unseen.cell)
        for unseen, content in zip(new.unseen, new.concealed, strict=True):
            found = counterparts.get(content)
            if not found or _is_repointed(sheet, found.pop(), unseen.cell):
                yield unseen


def _unmoved(rows: list[_Row], others: list[_Row]) -> list[_Row]:
    """Leave out the rows that only changed places. Aligning cannot follow those that repeat."""
    taken = {(row.number, row.content) for row in rows}
    kept = {(row.number, row.content) for row in others}
    vacated = Counter(content for _, content in kept - taken)
    unmoved = []
    for row in rows:
        if vacated[row.content] and (row.number, row.content) not in kept:
            vacated[row.content] -= 1
        else:
            unmoved.append(row)
    return unmoved


def _similarity(old: _Row, new: _Row) -> float:
    one, other = {*old.concealed, *old.visible}, {*new.concealed, *new.visible}
    return max(len(one & other) / len(one | other), LAST_RESORT)


def _is_repointed(sheet: SheetVersions, old: Cell, new: Cell) -> bool:
    """Return whether a formula refers to other cells, rather than having followed the same ones."""
    if sheet.old is None or new.formula is None or (old.row, old.column) != (new.row, new.column):
        return False
    if sheet.old.workbook.book.formula_of(old) == sheet.new.workbook.book.formula_of(new):
        return False
    has_same_result = old.value is not None and old.value == new.value
    return not has_same_result and not sheet.have_references_moved()
