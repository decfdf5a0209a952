"""Clears the stored results that an edit may have made wrong, and asks Excel to compute them."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from functions.documents.editing.notes import Routine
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
    rb'(<c r="\w+"(?: s="[0-9]+")?)( t="\w+")?(><f[^>]*?(?:/>|>[^<]*</f>))'
    rb"(?:<v>([^<]*)</v>|<v ?/>)?(?=</c>)"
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

    def clear_affected(
        self, written: Collection[Place], grown_tables: Collection[str], affected: Collection[Place]
    ) -> Stale:
        """Clear the results that depend on these cells and tables, whose edits are committed.

        The caller saves the sheets in which results were cleared.
        """
        self._written.update(written)
        stale, unusual = Stale([], []), []
        found = self._propagation.follow([*written, *affected], grown_tables)
        for place in dict.fromkeys([*affected, *found]):
            if place not in self._written:
                sheet, row, column = place
                had_result = _clear_as_bytes(self._book.grid(sheet), row, column)
                if had_result is None:
                    unusual.append(place)
                else:
                    (stale.cleared if had_result else stale.uncalculated).append(place)
        for place in unusual:
            sheet, row, column = place
            cell = self._book.grid(sheet).find(row, column)
            if place in affected and (cell is None or cell.find("{*}f") is None):
                continue
            had_result = _clear_as_xml(self._book.grid(sheet), row, column)
            (stale.cleared if had_result else stale.uncalculated).append(place)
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


def _clear_as_bytes(grid: Grid, row: int, column: int) -> bool | None:
    """Clear a result, and return whether there was one, or None if the cell's XML is unusual.

    This is several times faster than parsing the row.
    """
    xml = grid.rows.get(row, b"")
    start = xml.find(f'<c r="{column_letters(column)}{row}"'.encode())
    if start < 0 or (cell := _USUAL_FORMULA_CELL.match(xml, start)) is None:
        return None
    opening, kind, formula, result = cell.groups()
    if not (result or kind):
        return False
    grid.replace_row(row, b"".join((xml[:start], opening, formula, xml[cell.end() :])))
    return True


def _clear_as_xml(grid: Grid, row: int, column: int) -> bool:
    """Clear a result, and return whether there was one."""
    cell = grid.find(row, column)
    if cell is None or not (cell.get("t") or cell.findtext("{*}v")):
        return False
    clear_result(grid.edit(row, column))
    return True
