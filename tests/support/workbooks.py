"""Builds small workbooks, and reads them back with openpyxl."""

from dataclasses import replace
from io import BytesIO

import openpyxl
import xlsxwriter

from functions import documents
from office_files import parts, saved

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


def loaded(file, **options):
    """Return bytes or an `Edited` as an openpyxl workbook."""
    return openpyxl.load_workbook(BytesIO(getattr(file, "data", file)), **options)


def first_sheet(file, **options):
    return loaded(file, **options).worksheets[0]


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
