"""The sheets of an Excel workbook."""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import openpyxl
from openpyxl.cell.read_only import EMPTY_CELL
from openpyxl.utils.escape import unescape

from ontology.errors import BadInput, LimitExceeded, OntologyError, no_such
from ontology.transfer.naming import folded
from ontology.transfer.reading.table import BrokenCell, Hints, Sheet

_LARGEST_MB = 2048
_ZERO_PADDED = re.compile("00+")
_NEVER_CALCULATED = BrokenCell(
    "a formula with no result", "Open the workbook in Excel or LibreOffice, and save it"
)


def read_workbook(path: Path, hints: Hints) -> list[Sheet]:
    try:
        with warnings.catch_warnings(action="ignore"):  # About what saving it would lose.
            _check_size(path)
            return list(_sheets(path, hints))
    except (OntologyError, OSError):
        raise
    except Exception:  # openpyxl passes on whatever its zip and XML parsers raise.
        raise BadInput(
            f"{path} is not a workbook that can be read: it is damaged, encrypted, or in an older "
            "or the Strict format. Save it again from Excel as .xlsx, with no password."
        ) from None


def _check_size(path: Path) -> None:
    with ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > _LARGEST_MB * 2**20:
            raise LimitExceeded(f"{path} unpacks to over {_LARGEST_MB} MB. Save it as CSV.")


def _sheets(path: Path, hints: Hints) -> Iterator[Sheet]:
    with (
        path.open("rb") as file,  # Given a name, openpyxl insists on a suffix in lower case.
        closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as results,
        closing(openpyxl.load_workbook(file, read_only=True)) as formulas,
    ):
        titles = [sheet.title for sheet in results.worksheets]
        if not titles:
            raise ValueError
        wanted = [each for each in titles if folded(hints.sheet or each) == folded(each)]
        if not wanted:
            raise BadInput(no_such(str(path), "sheet", hints.sheet, titles))
        for title in wanted:
            rows = _rows(results[title], formulas[title])
            yield Sheet(title, f"{path} (sheet {title!r})", rows)


def _rows(results: Any, formulas: Any) -> list[list[Any]]:
    for sheet in (results, formulas):
        sheet.reset_dimensions()  # Some writers state a size that is too small.
    rows, blanks = [], set()
    for row in results.rows:
        rows.append([_value(cell) for cell in row])
        blanks |= {(cell.row, cell.column) for cell in row if _may_hide_formula(cell)}
    for cell in (cell for row in formulas.rows for cell in row) if blanks else ():
        if cell.data_type == "f" and (cell.row, cell.column) in blanks:
            rows[cell.row - 1][cell.column - 1] = _NEVER_CALCULATED
    return rows


def _may_hide_formula(cell: Any) -> bool:
    return cell.value is None and cell is not EMPTY_CELL and cell.data_type == "n"


def _value(cell: Any) -> Any:
    value = cell.value
    if cell.data_type == "e":
        return BrokenCell(value, f"Correct its formula, or pass --null '{value}'")
    if isinstance(value, str):
        return unescape(value) or None
    if type(value) is int and _ZERO_PADDED.fullmatch(cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))  # Shown as 007, so meant as that.
    return value
