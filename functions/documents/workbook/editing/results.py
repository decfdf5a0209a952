"""Clears the stored results that an edit may have made wrong, and asks Excel to compute them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from functions.documents.notes import Routine
from functions.documents.opc.xml import qualified, tag_of
from functions.documents.workbook.areas import Place, column_letters
from functions.documents.workbook.book import Book
from functions.documents.workbook.editing.notes import listed
from functions.documents.workbook.editing.values import clear_result
from functions.documents.workbook.formulas.dependencies import Dependencies, Propagation
from functions.documents.workbook.grid import Grid
from ontology.errors import counted

_BEFORE_CALCULATION = ("sheets", "functionGroups", "externalReferences", "definedNames")
_USUAL_FORMULA_CELL = re.compile(
    rb'(<c r="([A-Z]+)[0-9]+"(?: s="[0-9]+")?)( t="\w+")?(><f[^>]*?(?:/>|>[^<]*</f>))'
    rb"(?:<v>([^<]*)</v>|<v ?/>)?</c>"
)


class Stale(NamedTuple):
    """The formulas that an edit affects."""

    cleared: list[Place]
    uncalculated: list[Place]
    """Those that had no result."""

    def notes(self) -> Iterator[str]:
        if self.cleared:
            yield (
                f"Cleared {counted(len(self.cleared), 'formula result')} that this may change, at "
                f"{listed(self.cleared)}. Excel computes them when it opens the file; until then "
                "they read as empty."
            )
        if self.uncalculated:
            yield Routine(
                f"This may change {counted(len(self.uncalculated), 'formula')} with no stored "
                f"result, at {listed(self.uncalculated)}. Excel computes them on opening the file."
            )


class Results:
    """The stored results of a workbook's formulas, through a chain of edits.

    One index serves the whole chain. A formula that is written later need not be in it, since it
    has no result, and all that depends on its cell was cleared when it was written.
    """

    def __init__(self, book: Book) -> None:
        self._book = book
        self._written: set[Place] = set()
        self._has_asked = False

    def clear_affected(self, written: Collection[Place], grown_tables: Collection[str]) -> Stale:
        """Clear the results that depend on these cells and tables, whose edits are committed."""
        self._written.update(written)
        columns: dict[tuple[str, int], set[int]] = defaultdict(set)
        for place in self._propagation.follow(written, grown_tables):
            if place not in self._written:
                columns[place[:2]].add(place[2])
        stale = Stale([], [])
        for (sheet, row), wanted in columns.items():
            cleared = _clear_in_row(self._book.grid(sheet), row, wanted)
            for column in wanted:
                places = stale.cleared if column in cleared else stale.uncalculated
                places.append((sheet, row, column))
        return stale

    def ask_for_calculation(self) -> None:
        """Have Excel compute every formula when it opens the file."""
        if self._has_asked:
            return
        root = self._book.package.changed(self._book.package.main)
        if (settings := root.find("{*}calcPr")) is None:
            settings = root.makeelement(qualified(root, "calcPr"))
            [each for each in root if tag_of(each) in _BEFORE_CALCULATION][-1].addnext(settings)
        settings.set("fullCalcOnLoad", "1")
        self._has_asked = True

    def drop_calculation_chain(self) -> None:
        """Remove the list of formula cells. Excel makes it anew, and repairs one that is wrong."""
        package = self._book.package
        if ids := {x.id for x in package.relationships(package.main) if x.type == "calcChain"}:
            package.unrelate(package.main, ids)

    @cached_property
    def _propagation(self) -> Propagation:
        return Propagation(Dependencies(self._book))


def _clear_in_row(grid: Grid, row: int, columns: set[int]) -> set[int]:
    """Clear the results in some columns of a row, and return the columns that had one.

    Cells that are spelled as usual are patched as bytes, several times faster than parsing them.
    """
    pending = {column_letters(each).encode(): each for each in columns}
    cleared = set()

    def without_result(cell: re.Match[bytes]) -> bytes:
        opening, letters, kind, formula, result = cell.groups()
        column = pending.pop(letters, None)
        if column is None or not (result or kind):
            return cell[0]
        cleared.add(column)
        return b"%s%s</c>" % (opening, formula)

    grid.replace_row(row, _USUAL_FORMULA_CELL.sub(without_result, grid.rows[row]))
    for column in pending.values():
        cell = grid.edit(row, column)
        if cell.get("t") or cell.findtext("{*}v"):
            clear_result(cell)
            cleared.add(column)
    grid.commit()
    return cleared
