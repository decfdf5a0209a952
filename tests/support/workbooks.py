"""Builds small workbooks, and reads them back with openpyxl."""

from dataclasses import replace
from io import BytesIO

import openpyxl
import xlsxwriter

from functions import documents
from office_files import parts, rewritten, saved

SHEET = "xl/worksheets/sheet1.xml"


def written(build, **options):
    """Return the workbook that `build(book, sheet)` writes with XlsxWriter. Its sheet is "S"."""
    with xlsxwriter.Workbook(buffer := BytesIO(), {"in_memory": True, **options}) as book:
        build(book, book.add_worksheet("S"))
    return buffer.getvalue()


def holding(**cells):
    """Return a workbook with these cells, as in `A1=5`. Each formula has the result 1."""

    def build(_, sheet):
        for name, value in cells.items():
            if str(value).startswith("="):
                sheet.write_formula(name, value, None, 1)
            else:
                sheet.write(name, value)

    return written(build)


def with_results(**cells):
    """Return a workbook as Excel might save it. A formula with a result is `("=A1*2", 4)`."""

    def build(_, sheet):
        for name, content in cells.items():
            if isinstance(content, tuple):
                sheet.write_formula(name, content[0], None, content[1])
            elif str(content).startswith("="):
                sheet.write_formula(name, content, None, "")
            else:
                sheet.write(name, content)

    settings = {'calcId="124519" fullCalcOnLoad="1"': 'calcId="191029"'}
    return rewritten(written(build), "xl/workbook.xml", settings)


def loaded(file, **options):
    """Return bytes or an `Edited` as an openpyxl workbook."""
    return openpyxl.load_workbook(BytesIO(getattr(file, "data", file)), **options)


def first_sheet(file, **options):
    return loaded(file, **options).worksheets[0]


def stored(file, area):
    """Return the values that are stored in a range of the first sheet, row by row, as one list."""
    rows = first_sheet(file, data_only=True)[area if ":" in area else f"{area}:{area}"]
    return [cell.value for row in rows for cell in row]


def xml_of(file, part=SHEET):
    return parts(getattr(file, "data", file))[part].decode()


def table_of(rows):
    """Return the workbook that openpyxl makes of these rows. Its sheet is "S"."""
    book = openpyxl.Workbook()
    book.active.title = "S"
    for row in rows:
        book.active.append(row)
    return saved(book)


def edited(file, edit=lambda book: None):
    """Return a workbook after openpyxl has loaded it, applied `edit(book)` and saved it."""
    edit(book := loaded(file))
    return saved(book)


def changes(before, after):
    """Return the lines of a diff, without their labels."""
    return [str(replace(each, label=None)) for each in documents.diff(before, after).changes]


def noted(file, words):
    """Return whether one of an edited file's notes has these words."""
    return any(words in each for each in file.notes)
