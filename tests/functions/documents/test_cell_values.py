"""What a cell is read as, and what is written for each kind of value."""

from datetime import date, datetime, timedelta, timezone
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from functions import documents
from functions.documents import CannotEdit, Formula, UnreadableFile
from functions.documents.editing.notes import noteworthy
from office_files import rewritten
from ontology.errors import InvalidValue
from workbooks import SHEET, first_sheet, holding, written, xml_of

BLANK = holding(B2=1)


def formatted(number, code):
    return written(
        lambda book, sheet: sheet.write("A1", number, book.add_format({"num_format": code}))
    )


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        *(('<c r="B2"', f'<c r="{name}"') for name in ("2B", "", "B", "B3", "XFE2", "$B$2", "É2")),
        *(('<row r="2"', f'<row r="{number}"') for number in ("x", "0", "-2", "2B", "9" * 5000)),
        *(('<c r="B2"', f'<c s="{style}" r="B2"') for style in ("x", "-1")),
        *(('"B2"><v>1', f'"B2" t="s"><v>{index}') for index in ("x", "-1", "7")),
        ("<v>1</v>", "<v>one</v>"),
        ("</sheetData>", ""),
    ],
    ids=lambda text: text[:20],
)
def test_a_malformed_cell_makes_the_file_unreadable(good, bad):
    broken = rewritten(holding(A1="text", B2=1), SHEET, {good: bad})
    with pytest.raises(UnreadableFile, match="is damaged"):
        documents.text(broken)
    with pytest.raises(UnreadableFile, match="is damaged"):
        documents.set_cells(broken, {"B2": 2})


def test_a_row_without_a_number_takes_that_of_its_cells():
    [match] = documents.find(rewritten(holding(B7="here"), SHEET, {'<row r="7"': "<row"}), "here")
    assert match.address == "S!B7"


@pytest.mark.parametrize("id", [27, 31, 36, 50, 58])
def test_the_east_asian_built_in_formats_are_dates(id):
    ids = {'numFmtId="14"': f'numFmtId="{id}"'}
    assert documents.text(rewritten(formatted(46000, 14), "xl/styles.xml", ids)) == "2025-12-09"


@pytest.mark.parametrize(
    ("code", "text"),
    [("[h]:mm", "30:00:00"), ('0.00 "days"', "1.25"), ("[Red]0.0E+00", "1.25"), (r"0.0\h", "1.25")],
)
def test_a_duration_or_a_unit_is_no_date(code, text):
    assert documents.text(formatted(1.25, code)) == text


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["_x000D", "_x005F", "_", "\r", "\x01", "\n", "😀", "a"])))
def test_any_text_is_read_back_as_it_was_written(pieces):
    text = "".join(["<", *pieces, ">"])
    edited = documents.set_cells(BLANK, {"A1": text})
    assert documents.find(edited.data, "<")[0].text == text
    assert documents.find(documents.replace(edited, {"<": "["}).data, "[")[0].text[1:] == text[1:]


def test_the_escapes_of_a_formulas_text_result_are_read():
    result = {'"A1"><f>B1</f><v>1': '"A1" t="str"><f>B1</f><v>a_x000D_b_xD83D__xDE00_'}
    assert documents.text(rewritten(holding(A1="=B1"), SHEET, result)) == "a\rb😀"


@pytest.mark.parametrize("number", [1234567890123456, Decimal(-2047948614742839297)])
def test_a_whole_number_that_excel_would_round_is_written_as_text(number):
    edited = documents.set_cells(BLANK, {"A1": number})
    assert first_sheet(edited)["A1"].value == str(number)
    assert "S!A1 was written as text" in edited.notes[0]


@pytest.mark.parametrize("value", [123456789012345, 10**20, 0.1, True, timedelta(hours=30)])
def test_a_value_that_a_cell_can_hold_keeps_its_kind(value):
    edited = documents.set_cells(BLANK, {"A1": value})
    assert first_sheet(edited)["A1"].value == value
    assert edited.notes == []


def test_a_numpy_duration_in_nanoseconds_stays_a_duration():
    edited = documents.set_cells(BLANK, {"A1": np.timedelta64(3600 * 10**9, "ns")})
    assert first_sheet(edited)["A1"].value == timedelta(hours=1)


@pytest.mark.parametrize(
    "value",
    [10**400, -(10**5000), float("inf"), Decimal("1e400"), date(1899, 12, 31), "😀" * 16_384],
    ids=lambda value: type(value).__name__,
)
def test_a_value_that_no_cell_can_hold_is_refused(value):
    with pytest.raises(InvalidValue, match="S!A1"):
        documents.set_cells(BLANK, {"A1": value})


def test_dates_in_a_chain_of_edits_share_one_new_style():
    edited = BLANK
    for day in range(1, 4):
        edited = documents.set_cells(edited, {f"A{day}": date(2026, 1, day)})
    assert '<cellXfs count="2"' in xml_of(edited, "xl/styles.xml")


@pytest.mark.parametrize(("area", "last"), [("C1:C3", "C3"), ("C1:D3", "D3")])
def test_overwriting_the_first_cell_of_a_shared_formula_keeps_the_others(area, last):
    names = ["C2", "C3"] if last == "C3" else ["D1", "C2", "D2", "C3", "D3"]
    spelled = {
        "<f>1</f>": f'<f t="shared" ref="{area}" si="0">SUM(A1:INDEX(A1:B1,2))</f>',
        "<f>2</f>": '<f t="shared" si="0"/>',
    }
    shared = rewritten(holding(C1="=1", **dict.fromkeys(names, "=2")), SHEET, spelled)
    edited = documents.set_cells(documents.set_cells(shared, {"C1": 0}), {"C2": 0})
    assert first_sheet(edited)["C3"].value == "=SUM(A3:INDEX(A3:B3,2))"


def test_an_array_formula_is_replaced_whole_or_not_at_all():
    file = written(lambda _, sheet: sheet.write_array_formula("B1:B2", "{=A1:A2}"))
    with pytest.raises(CannotEdit, match="give every cell of the range a value"):
        documents.set_cells(file, {"B1": Formula("=A1")})
    edited = documents.set_cells(file, {"B1": Formula("=A1"), "B2": None})
    assert first_sheet(documents.set_cells(edited, {"B2": 3}))["B1"].value == "=A1"


def test_an_edit_to_locked_cells_gets_a_note():
    def build(book, sheet):
        sheet.write("A1", 1, book.add_format({"locked": False}))
        sheet.protect()

    assert noteworthy(documents.set_cells(written(build), {"A1": 2}).notes) == []
    assert "S is protected" in noteworthy(documents.set_cells(written(build), {"A2": 2}).notes)[0]


def test_an_edit_to_a_protected_workbook_gets_a_note():
    lock = {"<bookViews>": '<workbookProtection lockStructure="1"/><bookViews>'}
    edited = documents.set_cells(rewritten(BLANK, "xl/workbook.xml", lock), {"A1": 2})
    assert "workbook is protected" in edited.notes[0]


def test_an_earlier_result_is_unchanged_by_a_later_edit_even_one_that_fails():
    file = holding(A1=1, B1="=A1", A2="old")
    first = documents.set_cells(file, {"C1": 2})
    second = documents.append_rows(documents.replace(first, {"old": "new"}), "S", [[date.max]])
    with pytest.raises(InvalidValue):
        documents.set_cells(second, {"A1": 5, "A2": object()})
    assert documents.text(documents.set_cells(second, {"C1": 3})) == "1\t1\t3\nnew\n9999-12-31"
    assert first.data == documents.set_cells(file, {"C1": 2}).data


def test_a_file_that_gets_a_date_every_day_does_not_get_a_style_every_day():
    first = documents.set_cells(BLANK, {"A1": date(2025, 1, 1)}).data
    second = documents.set_cells(first, {"A2": date(2025, 1, 2)})
    assert xml_of(second, "xl/styles.xml") == xml_of(first, "xl/styles.xml")


def test_the_earliest_time_in_another_zone_is_refused():
    earliest = datetime.min.replace(tzinfo=timezone(timedelta(hours=1)))
    with pytest.raises(InvalidValue, match="dates start in 1900"):
        documents.set_cells(BLANK, {"A1": earliest})
