"""Writes rows to CSV, JSON and Excel files, so that importing a file gives the same values.

Rows are written one at a time, so an export does not hold them all in memory.
"""

import csv
import errno
import io
import os
import re
import tempfile
from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import IO, Any

from ontology.disk import is_full, temporary_folder_failure
from ontology.errors import LimitExceeded, Unavailable, brief
from ontology.transfer.formula_escaping import escape_formula
from ontology.values import as_text, to_wire

Rows = Iterable[Iterable[Any]]
Write = Callable[[IO[bytes], Sequence[str], Rows], None]

EXCEL_ROWS = 1_048_575
_EXCEL_CELL_LENGTH = 32_767
_EXCEL_DIGITS = 15
_EXCEL_FIRST_DAY = date(1900, 3, 1)
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def _write_csv(file: IO[bytes], names: Sequence[str], rows: Rows, separator: str = ",") -> None:
    # Without a byte order mark, Excel assumes that the file is in a legacy encoding.
    text = io.TextIOWrapper(file, "utf-8-sig" if file.seekable() else "utf-8", newline="")
    writer = csv.writer(text, delimiter=separator)
    writer.writerow(names)
    writer.writerows(map(_csv_cell, row) for row in rows)
    text.detach()


def _csv_cell(value: Any) -> object:
    if value is None or type(value) in (int, float):
        return value
    return format(value, "f") if isinstance(value, Decimal) else escape_formula(as_text(value))


def _write_json_lines(file: IO[bytes], names: Sequence[str], rows: Rows) -> None:
    file.writelines(to_wire(dict(zip(names, row, strict=True))) + b"\n" for row in rows)


def _write_json(file: IO[bytes], names: Sequence[str], rows: Rows) -> None:
    file.write(b"[")
    for index, row in enumerate(rows):
        separator = b",\n" if index else b"\n"
        file.write(separator + to_wire(dict(zip(names, row, strict=True))))
    file.write(b"\n]\n")


def _write_workbook(file: IO[bytes], names: Sequence[str], rows: Rows) -> None:
    import openpyxl
    from lxml.etree import LxmlError
    from openpyxl.cell import WriteOnlyCell

    def cell(value: Any) -> object:
        data_type, content = _excel_cell(value)
        made = WriteOnlyCell(sheet, content)
        made.data_type = data_type or made.data_type
        return made

    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet("Sheet1")
    sheet.freeze_panes = "A2"
    # openpyxl cannot clean up after a failed write to a file, so it saves to memory.
    saved = io.BytesIO()
    try:
        sheet.append(names)
        try:
            for row in rows:
                sheet.append(list(map(cell, row)))
        finally:  # Save even after an error: only saving removes openpyxl's temporary file.
            sheet.close()
            workbook.save(saved)
    except LxmlError as error:
        if not is_full(Path(tempfile.gettempdir())):
            raise
        no_space = OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        raise Unavailable(temporary_folder_failure(no_space)) from error
    file.write(saved.getbuffer())


def _excel_cell(value: Any) -> tuple[str | None, object]:
    """Return the openpyxl data type (None to let it choose) and the content for a value.

    A number or date that Excel cannot hold exactly is written as text. Text is always marked as
    text, so that it is not run as a formula if it starts with `=`.
    """
    if value is None or isinstance(value, bool):
        return None, value
    if isinstance(value, float):
        return "n", repr(value)  # Given a float, openpyxl would drop its last digit.
    if type(value) in (int, Decimal) and len(Decimal(value).as_tuple().digits) <= _EXCEL_DIGITS:
        return "n", format(Decimal(value), "f")
    if isinstance(value, datetime):
        if value.date() >= _EXCEL_FIRST_DAY and value.microsecond % 1000 == 0:
            return None, value.replace(tzinfo=None)
    elif isinstance(value, date) and value >= _EXCEL_FIRST_DAY:
        return None, value
    text = _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", as_text(value))
    if len(text) > _EXCEL_CELL_LENGTH:
        raise LimitExceeded(f"{brief(text)} is too long for an Excel cell. Export to .csv.")
    return "s", text


BY_SUFFIX: dict[str, Write] = {
    ".csv": _write_csv,
    ".tsv": partial(_write_csv, separator="\t"),
    ".xlsx": _write_workbook,
    ".json": _write_json,
    ".jsonl": _write_json_lines,
    ".ndjson": _write_json_lines,
}
