"""Finds the pairs of workbooks in a folder, and reads them without ontofn's help."""

import re
import warnings
from dataclasses import dataclass
from datetime import date, time, timedelta
from io import BytesIO
from math import isclose
from pathlib import Path
from zipfile import ZipFile

import openpyxl
from openpyxl.utils.datetime import to_excel
from openpyxl.worksheet.cell_range import CellRange

_UNREPEATABLE = re.compile(r"\b(TODAY|NOW|RAND\w*|CELL|INFO)\(|\[[0-9]+\]", re.IGNORECASE)


@dataclass(frozen=True)
class Pair:
    """A workbook before and after a person's edit."""

    folder: Path
    name: str

    @property
    def before(self):
        return (self.folder / f"{self.name}-before.xlsx").read_bytes()

    @property
    def after(self):
        return (self.folder / f"{self.name}-after.xlsx").read_bytes()


def pairs_in(folder):
    """Return a pair for each NAME-before.xlsx that has a NAME-after.xlsx."""
    names = (path.name.removesuffix("-before.xlsx") for path in folder.glob("*-before.xlsx"))
    return [Pair(folder, x) for x in sorted(names) if (folder / f"{x}-after.xlsx").exists()]


def loaded(data, **options):
    with warnings.catch_warnings(action="ignore"):  # It warns of each extension that it drops.
        return openpyxl.load_workbook(BytesIO(data), **options)


def cells_of(workbook):
    """Return the cells that a loaded workbook has, by sheet, row and column."""
    # `iter_rows` would make every empty cell up to the last one that is formatted.
    return {(x.title, *at): cell for x in workbook.worksheets for at, cell in x._cells.items()}


def results_in(data):
    """Return the results that are stored for formulas, and for the other cells of arrays."""
    values = values_at(data, _calculated_places(data))
    return {place: value for place, value in values.items() if value is not None}


def values_at(data, places):
    """Return the stored values at these places. A date is its serial number."""
    values = cells_of(loaded(data, data_only=True))
    return {place: _stored(values.get(place)) for place in places}


def are_equal(first, second):
    """Return whether two stored values are the same, but for rounding in the last digits."""
    if {type(first), type(second)} <= {int, float}:
        return isclose(first, second, rel_tol=1e-9, abs_tol=1e-9)
    return type(first) is type(second) and first == second


def formulas_in(data):
    """Return the text of all the formulas in a workbook's cells and defined names."""
    found = re.findall(r"<(?:\w+:)?(?:f|definedName)(?: [^>]*)?>([^<]+)", xml_of(data))
    return "\n".join(found)


def is_repeatable(data):
    """Return whether a workbook's results are free of the date, chance and other files."""
    return not _UNREPEATABLE.search(formulas_in(data))


def xml_of(data):
    """Return all of a workbook's XML as one text."""
    with ZipFile(BytesIO(data)) as archive:
        parts = [archive.read(x) for x in archive.namelist() if x.endswith((".xml", ".vml"))]
    return b"".join(parts).decode(errors="replace")


def _calculated_places(data):
    for place, cell in cells_of(loaded(data)).items():
        if cell.data_type == "f":
            area = getattr(cell.value, "ref", None)
            yield from [(place[0], *at) for at in CellRange(area).cells] if area else [place]


def _stored(cell):
    if cell is None:
        return None
    if isinstance(cell.value, date | time | timedelta):
        return to_excel(cell.value, cell.parent.parent.epoch)
    is_empty_text = cell.value is None and cell.data_type == "str"
    return "" if is_empty_text else cell.value
