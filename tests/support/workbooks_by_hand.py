"""Small workbooks made with openpyxl, and edits of them."""

from io import BytesIO

import openpyxl

from office_files import saved


def workbook(*changes, rows=(("Item", "Price"), ("Tea", 10), ("Malt", 6000))):
    """Return a workbook whose sheet Data has these rows. Each change is called with that sheet."""
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Data"
    for row in rows:
        sheet.append(row)
    book.create_sheet("Notes")["A1"] = "Draft"
    for change in changes:
        change(sheet)
    return saved(book)


def resaved(data):
    return saved(openpyxl.load_workbook(BytesIO(data), rich_text=True))


def with_cell(name, **attributes):
    return lambda sheet: _assign(sheet[name], attributes)


def with_row(number, **attributes):
    return lambda sheet: _assign(sheet.row_dimensions[number], attributes)


def with_column(letter, **attributes):
    return lambda sheet: _assign(sheet.column_dimensions[letter], attributes)


def with_sheet(**attributes):
    return lambda sheet: _assign(sheet, attributes)


def _assign(target, attributes):
    for name, value in attributes.items():
        setattr(target, name, value)
