"""Reads the tables in a file, choosing the reader by the file's suffix."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from ontology.errors import BadInput, no_such
from ontology.transfer.naming import folded
from ontology.transfer.reading.delimited import read_csv
from ontology.transfer.reading.layout import table_in
from ontology.transfer.reading.records import read_json, read_json_lines
from ontology.transfer.reading.table import BrokenCell, ReadingOptions, Sheet, Table

_DEFAULT_SHEET_NAME = re.compile(r"(?i)(sheet|tabelle|feuil(le)?|hoja|blad|foglio) ?\d*")


def read_sheets(path: Path, options: ReadingOptions) -> list[Sheet | Table]:
    """Return the sheets of a workbook or a CSV file, or the one table of a JSON file."""
    suffix = path.suffix.lower()
    name = path.stem
    label = str(path)
    with explaining_failure(path):
        if suffix in (".xlsx", ".xlsm"):
            from ontology.transfer.reading.workbooks import read_workbook

            return [*read_workbook(path, options)]
        with path.open(encoding=options.encoding or "utf-8-sig", newline="") as file:
            if suffix in (".csv", ".tsv", ".txt"):
                return [read_csv(file, name, label, options)]
            if suffix == ".json":
                return [read_json(file, name, label)]
            if suffix in (".jsonl", ".ndjson"):
                return [read_json_lines(file, name, label)]
    raise BadInput(
        f"{path} is not a .csv, .tsv, .xlsx, .json or .jsonl file. Save it as one of those; to "
        "store documents as they are, name their folder."
    )


def as_table(
    sheet: Sheet | Table, options: ReadingOptions, expected: Collection[str] = ()
) -> Table:
    """Return the table in a sheet, with the `--skip` and `--null` options applied.

    `expected` holds folded property names, which help to find the header row.
    """
    table = sheet if isinstance(sheet, Table) else table_in(sheet, options, expected)
    skipped = {folded(header) for header in options.skip}
    table.columns[:] = [each for each in table.columns if folded(each.header) not in skipped]
    if options.null:
        for column in table.columns:
            column.cells = [None if _is_null(cell, options) else cell for cell in column.cells]
    return table


def name_for(table: Table, path: Path, alone: bool) -> str:
    """Return the name for a table's type: its sheet's name, or else the file's.

    The file's name is used if the table is `alone` in the file and has a default name like
    "Sheet1".
    """
    return path.stem if alone and _DEFAULT_SHEET_NAME.fullmatch(table.name) else table.name


def _is_null(cell: object, options: ReadingOptions) -> bool:
    return isinstance(cell, str | BrokenCell) and str(cell).strip() in options.null


@contextmanager
def explaining_failure(path: Path) -> Iterator[None]:
    """Turn a failure to find, read or decode the file at `path` into a `BadInput`."""
    try:
        yield
    except FileNotFoundError:
        beside = [each.name for each in path.parent.glob("[!.]*")]
        raise BadInput(no_such(f"The folder {path.parent}", "file", path.name, beside)) from None
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror or error}.") from None
    except UnicodeError as error:
        raise BadInput(
            f"{path} is not {getattr(error, 'encoding', 'such')} text. Save it as UTF-8 (in Excel, "
            '"CSV UTF-8"), or name its encoding, as in --encoding cp1252 or --encoding utf-16.'
        ) from None
