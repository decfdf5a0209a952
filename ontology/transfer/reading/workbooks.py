"""Reads the sheets of an Excel workbook."""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from itertools import takewhile
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import openpyxl
from openpyxl.cell.read_only import EMPTY_CELL
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.table import Table
from openpyxl.xml.functions import fromstring

from ontology.errors import BadInput, LimitExceeded, OntologyError, no_such
from ontology.transfer.naming import folded
from ontology.transfer.reading.table import BrokenCell, ReadingOptions, Sheet

_LARGEST_MB = 2048
_ZERO_PADDED = re.compile("00+")
_NEVER_CALCULATED = BrokenCell(
    "a formula with no result", "Open the workbook in Excel or LibreOffice, and save it"
)


def read_workbook(path: Path, options: ReadingOptions) -> list[Sheet]:
    """Return a workbook's sheets, or only the one that `--sheet` names.

    If a worksheet has ranges formatted as tables, each of those is returned in its place.
    """
    try:
        # openpyxl warns about what saving the workbook would lose, but it is only read here.
        with warnings.catch_warnings(action="ignore"):
            _check_size(path)
            return list(_sheets(path, options))
    except (OntologyError, OSError):
        raise
    except Exception:  # openpyxl passes on whatever its zip and XML parsers raise.
        raise BadInput(
            f"{path} is not a workbook that can be read: it is damaged, encrypted, or in an older "
            "or Strict format. Save it again from Excel as .xlsx, with no password."
        ) from None


def _check_size(path: Path) -> None:
    with ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > _LARGEST_MB * 2**20:
            raise LimitExceeded(f"{path} unpacks to over {_LARGEST_MB} MB. Save it as CSV.")


def _sheets(path: Path, options: ReadingOptions) -> Iterator[Sheet]:
    with (
        path.open("rb") as file,  # Given a name, openpyxl insists on a suffix in lower case.
        closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as results,
        closing(openpyxl.load_workbook(file, read_only=True)) as formulas,
    ):
        titles = [sheet.title for sheet in results.worksheets]
        if not titles:
            raise ValueError  # `read_workbook` reports this as a damaged workbook.
        wanted = titles
        if options.sheet:
            wanted = [each for each in titles if folded(each) == folded(options.sheet)]
        if not wanted:
            raise BadInput(no_such(str(path), "sheet", options.sheet, titles))
        for title in wanted:
            rows = _rows(results[title], formulas[title])
            defined = {} if options.header_row else _defined_tables(results, results[title])
            for name, table in defined.items():
                label = f"{path} (sheet {title!r}, table {name})"
                yield Sheet(
                    title if len(defined) == 1 else name, label, _rows_of_table(table, rows)
                )
            if not defined:
                yield Sheet(title, f"{path} (sheet {title!r})", rows)


def _defined_tables(workbook: Any, sheet: Any) -> dict[str, Table]:
    """Return a sheet's Excel tables that have a header row, by name.

    They are read from the archive directly, because openpyxl's read-only mode skips them.
    """
    archive = workbook._archive
    rels_path = get_rels_path(sheet._worksheet_path)
    related = get_dependents(archive, rels_path) if rels_path in archive.namelist() else []
    parts = (archive.read(each.target) for each in related if each.Type.endswith("/table"))
    tables = (Table.from_tree(fromstring(part)) for part in parts)
    return {each.displayName: each for each in tables if each.headerRowCount != 0}


def _rows_of_table(table: Table, rows: list[list[Any]]) -> list[list[Any]]:
    """Return the cells of an Excel table, without its row of totals.

    Rows directly below it are included, since programs often append rows without extending the
    table. Rows above it are returned empty, which keeps the row numbers right.
    """
    area = CellRange(table.ref)
    cut = [row[area.min_col - 1 : area.max_col] for row in rows[area.min_row - 1 :]]
    height = area.size["rows"] - (table.totalsRowCount or 0)
    below = [] if table.totalsRowCount else cut[height:]
    added = takewhile(lambda row: any(cell is not None for cell in row), below)
    above: list[list[Any]] = [[] for _ in range(area.min_row - 1)]
    return [*above, *cut[:height], *added]


def _rows(results: Any, formulas: Any) -> list[list[Any]]:
    """Return a sheet's values, given the sheet as opened for results and as opened for formulas.

    A formula that has never been calculated has no result, and becomes a `BrokenCell`.
    """
    for sheet in (results, formulas):
        sheet.reset_dimensions()  # Some writers state a size that is too small.
    rows = []
    blanks = set()
    for row in results.rows:
        rows.append([_value(cell) for cell in row])
        blanks |= {(cell.row, cell.column) for cell in row if _may_hide_formula(cell)}
    if blanks:  # Otherwise the sheet need not be parsed a second time.
        for row in formulas.rows:
            for cell in row:
                if cell.data_type == "f" and (cell.row, cell.column) in blanks:
                    rows[cell.row - 1][cell.column - 1] = _NEVER_CALCULATED
    return rows


def _may_hide_formula(cell: Any) -> bool:
    """Return whether a cell is in the file but has no value, as an uncalculated formula is."""
    return cell.value is None and cell is not EMPTY_CELL and cell.data_type == "n"


def _value(cell: Any) -> Any:
    value = cell.value
    if cell.data_type == "e":
        return BrokenCell(value, f"Correct its formula, or pass --null '{value}'")
    if isinstance(value, str):
        return unescape(value) or None
    if type(value) is int and _ZERO_PADDED.fullmatch(cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))  # Excel shows 007, so keep the zeros.
    return value
