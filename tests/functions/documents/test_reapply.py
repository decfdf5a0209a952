"""`reapply` does no damage of its own."""

from datetime import date
from io import BytesIO

import pytest
from openpyxl.styles import Alignment, Font, PatternFill, Protection
from PIL import Image

import validator
from functions import documents
from functions.documents import CannotEdit
from office_files import ledger, parts, rewritten
from workbooks import first_sheet, holding, loaded, written, xml_of


@pytest.mark.filterwarnings("ignore:Sparkline")
def test_new_styles_and_sheets_are_valid():
    workbook = loaded(ledger())
    cell = workbook["Data"]["A2"]
    cell.font = Font(name="Arial", bold=True, size=9, color="FF0000", underline="single")
    cell.fill, cell.number_format = PatternFill("solid", fgColor="FFFF00"), "0.000"
    cell.protection, cell.alignment = Protection(locked=False), Alignment(wrap_text=True)
    workbook.create_sheet("New").append([date(2026, 1, 2), "#N/A"])
    edited = documents.reapply(ledger(), workbook)
    assert validator.new_errors(ledger(), edited) == []
    assert first_sheet(edited)["A2"].number_format == "0.000"
    assert loaded(edited)["New"]["B1"].data_type == "e"


def test_a_new_font_keeps_a_number_format_that_openpyxl_does_not_know():
    file = written(lambda book, sheet: sheet.write("A1", 46000, book.add_format({"num_format": 9})))
    file = rewritten(file, "xl/styles.xml", {'numFmtId="9"': 'numFmtId="31"'})
    workbook = loaded(file)
    workbook.active["A1"].font = Font(bold=True)
    assert documents.text(documents.reapply(file, workbook)) == "2025-12-09"


def test_a_picture_that_openpyxl_cannot_save_is_kept_and_the_workbook_stays_usable():
    Image.new("RGB", (4, 4)).save(png := BytesIO(), "png")
    Image.new("RGB", (4, 4)).save(webp := BytesIO(), "webp")
    file = written(lambda _, sheet: sheet.insert_image("B2", "a.png", {"image_data": png}))
    workbook = loaded(file)
    workbook.active._images[0].ref, workbook.active._images[0].format = webp, "webp"
    for value in (1, 2):
        workbook.active["A1"] = value
        edited = documents.reapply(file, workbook)
        assert documents.text(edited) == str(value)
    assert parts(edited.data)["xl/media/image1.png"] == png.getvalue()


@pytest.mark.filterwarnings("ignore:Title is more than 31")
@pytest.mark.parametrize("title", ["x" * 32, "😀" * 16, "'Quoted'"])
def test_a_sheets_name_that_excel_rejects_is_refused(title):
    workbook = loaded(file := holding(A1=1))
    workbook.create_sheet(title)
    with pytest.raises(CannotEdit, match="The name of the new sheet"):
        documents.reapply(file, workbook)


def test_a_file_that_openpyxl_cannot_load_is_refused():
    forbidden = rewritten(holding(A1=1), "xl/workbook.xml", {'name="S"': 'name="a/b"'})
    with pytest.raises(CannotEdit, match="Invalid character /"):
        documents.reapply(holding(A1=1), forbidden)


def test_the_same_sheet_stays_active_when_one_is_added_before_it():
    workbook = loaded(file := holding(A1=1))
    workbook.create_sheet("First", 0)
    assert loaded(documents.reapply(file, workbook)).active.title == "S"


def test_an_escape_that_openpyxl_left_in_a_text_is_not_escaped_again():
    workbook = loaded(file := holding(A1="a\r\nb"))
    workbook.active["A1"].value += "c"
    assert "a_x000D_\nbc" in xml_of(documents.reapply(file, workbook))


def test_a_long_whole_number_is_not_rounded():
    workbook = loaded(file := holding(A1=1))
    workbook.active["A1"] = 2047948614742839297
    assert documents.text(documents.reapply(file, workbook)) == "2047948614742839297"
