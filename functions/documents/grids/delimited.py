"""A CSV or TSV file as a changed sheet. Its first row has the headings, unless it has figures."""

import csv
import re
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from typing import NamedTuple, Self

from functions.documents.addresses import Numbered
from functions.documents.compare.alignment import Aligned, align, text_similarity
from functions.documents.compare.changes import Difference
from functions.documents.grids.grid import GridCell, GridLine
from functions.documents.grids.sheets import Line
from functions.documents.other_files.text_file import TextFile
from functions.documents.workbook.areas import column_letters

_DELIMITERS = ",;\t|"
_NUMBER = re.compile(r"-?[\d.,]*\d%?")
_YEAR = re.compile(r"(19|20)\d\d")


class _Item(NamedTuple):
    """A line of the file, or the heading of a column."""

    number: int
    text: str


class DelimitedSheet:
    """The `ChangedSheet` for two versions of a file in which each line is a row."""

    name = note = None

    def __init__(self, old: Sequence[list[str]], new: Sequence[list[str]]) -> None:
        self._old, self._new = old, new
        self.is_new = not old
        self._columns = _lines(_headings(old), _headings(new))
        kept = [(x.old.number, x.new.number) for x in self._columns.values() if x.old and x.new]
        # Rows are matched by the columns that both versions have, so a new one disturbs nothing.
        self._rows = _lines(_texts(old, [x for x, _ in kept]), _texts(new, [x for _, x in kept]))
        changed = ((row, self._edited_columns(row)) for row in self._rows)
        self.edited = {row: columns for row, columns in changed if columns}

    @classmethod
    def of(cls, old: TextFile | None, new: TextFile) -> Self | None:
        """Return the sheet, or None if the files are not simple tables with one delimiter."""
        versions = old.lines if old else [], new.lines
        delimiters = {max(_DELIMITERS, key=lines[0].count) for lines in versions if lines}
        if len(delimiters) != 1:
            return None
        [delimiter] = delimiters
        try:
            had, has = (list(csv.reader(x, delimiter=delimiter, strict=True)) for x in versions)
        except csv.Error:
            return None
        has_a_row_a_line = (len(had), len(has)) == tuple(map(len, versions))
        return cls(had, has) if has_a_row_a_line else None

    def filled_columns(self, row: Line) -> list[Line]:
        return [column for column in self._columns if any(self._values(row, column))]

    def explaining_columns(self, row: Line, column: Line) -> list[Line]:
        return self.filled_columns(row)[:2]

    def heading(self, row: Line, column: Line) -> str | None:
        old, new, _ = self._columns[column]
        text = next(each.text for each in (new, old) if each)
        return (text[:60] or None) if self._has_headings else None

    def row_head(self, row: Line) -> GridLine:
        return self._head(self._rows[row], str)

    def column_head(self, column: Line) -> GridLine:
        return self._head(self._columns[column], column_letters)

    def cell(self, row: Line, column: Line) -> GridCell:
        before, after = self._values(row, column)
        is_number = bool(_NUMBER.fullmatch(after or before or ""))
        if before == after:
            return GridCell("same", None, after, is_number=is_number)
        return GridCell("edited", before, after, is_number=is_number)

    def place_of(self, change: Difference) -> tuple[Line, Line] | None:
        match change.location.steps:
            case [Numbered("line", number, None)] if change.kind == "text":
                row = self._deleted_rows.get(number) if change.after is None else Line(number)
                return (row, self.edited[row][0]) if row in self.edited else None
        return None

    def shows(self, change: Difference, shown: Collection[tuple[Line, Line]]) -> bool:
        if (place := self.place_of(change)) is None:
            return False
        row, _ = place
        return all((row, column) in shown for column in self.edited[row])

    @cached_property
    def _deleted_rows(self) -> dict[int, Line]:
        return {row.deleted: row for row in self._rows if row.deleted}

    @cached_property
    def _has_headings(self) -> bool:
        first_row = (self._new or self._old)[0]
        return not any(_NUMBER.fullmatch(x) and not _YEAR.fullmatch(x) for x in first_row)

    def _head(self, pair: Aligned[_Item], name_of: Callable[[int], str]) -> GridLine:
        old, new = (name_of(each.number) if each else "" for each in (pair.old, pair.new))
        if not new:
            return GridLine(old, "deleted")
        if not (old or self.is_new):
            return GridLine(new, "inserted")
        return GridLine(new, note=f"was {old}" if pair.is_moved else None)

    def _edited_columns(self, row: Line) -> list[Line]:
        return [column for column in self._columns if len({*self._values(row, column)}) > 1]

    def _values(self, row: Line, column: Line) -> tuple[str | None, str | None]:
        rows, columns = self._rows.get(row, Aligned(None, None)), self._columns[column]
        return _value(self._old, rows.old, columns.old), _value(self._new, rows.new, columns.new)


def _value(rows: Sequence[list[str]], row: _Item | None, column: _Item | None) -> str | None:
    if not (row and column) or column.number > len(rows[row.number - 1]):
        return None
    return rows[row.number - 1][column.number - 1] or None


def _headings(rows: Sequence[list[str]]) -> list[_Item]:
    if not rows:
        return []
    missing = max(map(len, rows)) - len(rows[0])
    return [_Item(*each) for each in enumerate([*rows[0], *[""] * missing], 1)]


def _texts(rows: Sequence[list[str]], columns: list[int]) -> list[_Item]:
    texts = ("\t".join(row[x - 1] for x in columns if x <= len(row)) for row in rows)
    return [_Item(*each) for each in enumerate(texts, 1)]


def _lines(old: list[_Item], new: list[_Item]) -> dict[Line, Aligned[_Item]]:
    """Align two versions' rows or columns, and return each pair by where it is shown."""
    lines, last = {}, 0
    for pair in align(old, new, [lambda x: x.text], lambda a, b: text_similarity(a.text, b.text)):
        if pair.new:
            last = pair.new.number
            lines[Line(last)] = pair
        elif pair.old:
            lines[Line(last, pair.old.number)] = pair
    return lines
