"""What `set_cells` takes as an address, and how it fills a range."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

from functions import documents
from functions.documents import CannotEdit, Formula
from ontology.errors import InvalidValue, LimitExceeded
from workbooks import first_sheet, loaded, stored, written


def build(book, sheet):
    columns = [{"header": "Qty"}, {"header": "Price"}]
    sheet.add_table("A1:B3", {"name": "Sales", "columns": columns, "data": [[1, 10], [2, 20]]})
    sheet.merge_range("D6:E6", "Title")
    sheet.write_formula("H1", "=SUM(Sales[Qty])*Growth", None, "")
    other = book.add_worksheet("Q1, east")
    other.write_comment("B2", "Check this")
    book.define_name("Rate", "=S!$D$1")
    book.define_name("Alias", "=Rate")
    book.define_name("Heading", "=S!$D$6:$E$6")
    book.define_name("Ends", "=S!$D$1,S!$D$3")
    book.define_name("'Q1, east'!Local", "='Q1, east'!$B$2")
    book.define_name("Growth", "=0.5")
    book.define_name("Moving", "=OFFSET(S!$A$1,1,1)")
    book.define_name("Counts", "=Sales[Qty]")


BOOK = written(build)


def formulas(file, area):
    return [cell.value for row in first_sheet(file)[area] for cell in row]


@pytest.mark.parametrize(
    ("where", "sheet", "cells"),
    [
        ("rate", "S", "D1"),
        ("Alias", "S", "D1"),
        ("name 'Rate'", "S", "D1"),
        ("Heading", "S", "D6"),
        ("Ends", "S", "D1 D3"),
        ("Local", "Q1, east", "B2"),
        ("Q1, east, name 'Local'", "Q1, east", "B2"),
        ("Q1, east, comments, B2", "Q1, east", "B2"),
        ("'Q1, east'!$B$2", "Q1, east", "B2"),
        ("Sales[price]", "S", "B2 B3"),
        ("S, table 'Sales', column 'Qty'", "S", "A2 A3"),
        ("Sales", "S", "A2 B2 A3 B3"),
        ("S!D5:E6", "S", "D5 E5 D6"),
    ],
)
def test_one_value_goes_to_every_cell_of_an_address(where, sheet, cells):
    rows = loaded(documents.set_cells(BOOK, {where: 77}))[sheet].iter_rows()
    assert [x.coordinate for row in rows for x in row if x.value == 77] == cells.split()


@pytest.mark.parametrize(
    ("where", "given"),
    [
        ("D1:E2", [[1, 2], (3, 4)]),
        ("D1:E2", np.array([[1, 2], [3, 4]])),
        ("D1:E2", pd.DataFrame({"a": [1, 3], "b": [2.0, 4.0]})),
        ("D1:G1", range(1, 5)),
        ("D1:D4", pd.Series([1, 2, 3, 4])),
        ("D1:D4", pd.Series([1, 2, 3, 4], index=["columns", "rows", "c", "d"])),
        ("D1:D4", [[1], [2], [3], [4]]),
    ],
)
def test_a_range_takes_rows_of_values(where, given):
    assert stored(documents.set_cells(BOOK, {f"S!{where}": given}), where) == [1, 2, 3, 4]


def test_a_data_frame_brings_its_column_names_if_there_is_a_row_for_them():
    frame = pd.DataFrame({"a": [1.5, None], "b": ["=text", "y"]})
    edited = documents.set_cells(BOOK, {"S!D1:E3": frame})
    assert stored(edited, "D1:E3") == ["a", "b", 1.5, "=text", None, "y"]


@pytest.mark.parametrize("where", ["Sales", "S!A2:B3"])
def test_a_data_frame_goes_to_the_columns_of_a_table_by_their_names(where):
    frame = pd.DataFrame({"Price": [50, 60], "Qty": [5, 6]})
    assert stored(documents.set_cells(BOOK, {where: frame}), "A2:B3") == [5, 50, 6, 60]


def test_a_string_that_starts_like_a_formula_is_text_with_a_note():
    edited = documents.set_cells(BOOK, {"S!D1": "=A2*2", "S!D2": "====="})
    assert stored(edited, "D1") == ["=A2*2"]
    assert any("at S!D1 starts like a formula" in each for each in edited.notes)


def test_what_cells_reads_from_a_table_can_be_written_back():
    rows = documents.cells(BOOK, "Sales")
    rows[-1][0] = 5
    assert stored(documents.set_cells(BOOK, {"Sales": rows}), "A1:A3") == ["Qty", 1, 5]


def test_one_formula_is_filled_across_a_range():
    edited = documents.set_cells(BOOK, {"S!D2:E3": Formula("=A2*$B2+A$2")})
    assert formulas(edited, "D2:E3") == ["=A2*$B2+A$2", "=B2*$B2+B$2", "=A3*$B3+A$2", "=B3*$B3+B$2"]
    assert stored(edited, "D2:E3") == [11, 110, 41, 410]


def test_filling_a_range_with_a_formula_that_spills_gets_a_note():
    edited = documents.set_cells(BOOK, {"S!F2:F3": Formula("=A2:A3*2")})
    assert any("write the formula to the first cell alone" in each for each in edited.notes)


def test_a_formula_in_braces_is_one_array_over_its_range():
    edited = documents.set_cells(BOOK, {"S!E2": "old", "S!D2:E3": Formula("{=A2:B3*2}")})
    assert first_sheet(edited)["D2"].value.ref == "D2:E3"
    assert stored(edited, "D2:E3") == [2, 20, 4, 40]


def test_a_spill_is_replaced_or_emptied_whole_through_its_first_cell():
    spilling = documents.set_cells(BOOK, {"S!F1": Formula("=SEQUENCE(3)")})
    assert documents.cells(spilling, "S!F1#") == [[1], [2], [3]]
    assert stored(documents.set_cells(spilling, {"S!F1": 9}), "F1:F3") == [9, None, None]
    assert stored(documents.set_cells(spilling, {"S!F1": None}), "F1:F3") == [None] * 3
    shorter = documents.set_cells(spilling, {"S!F1#": Formula("=SEQUENCE(2)*2")})
    assert stored(shorter, "F1:F3") == [2, 4, None]


def test_whole_columns_can_be_emptied():
    edited = documents.set_cells(BOOK, {"S!D:H": None})
    assert formulas(edited, "H1:H1") == [None]
    assert stored(edited, "B2:B3") == [10, 20]


def test_a_name_that_holds_a_constant_is_given_the_new_one():
    edited = documents.set_cells(BOOK, {"Growth": 2})
    assert loaded(edited).defined_names["Growth"].value == "2"
    assert stored(edited, "H1") == [6]


def test_a_name_may_hold_a_date_and_then_another_value():
    dated = documents.set_cells(BOOK, {"Growth": date(1900, 4, 9)})
    assert stored(dated, "H1") == [300]
    assert stored(documents.set_cells(dated, {"Growth": 1}), "H1") == [3]


def test_a_renamed_header_renames_its_column_in_formulas_and_names():
    edited = documents.set_cells(
        BOOK, {"S!A1": "Units sold", "S!H2": Formula("=Sales[@[Units sold]]")}
    )
    assert formulas(edited, "H1:H1") == ["=SUM(Sales[Units sold])*Growth"]
    assert loaded(edited).defined_names["Counts"].value == "Sales[Units sold]"
    assert stored(edited, "H2") == [1]
    assert documents.check(edited) == []


GROUPED = pd.DataFrame({"Qty": [3, 4], "Price": [5, None]}).groupby("Qty").mean()


@pytest.mark.parametrize("where", ["S!D1", "S!D1:E3"])
@pytest.mark.parametrize(
    "given", [[["Qty", "Price"], [3, 5], [4, None]], GROUPED, GROUPED.reset_index()]
)
def test_rows_start_at_one_cell_and_a_named_index_is_a_column(where, given):
    edited = documents.set_cells(BOOK, {where: given})
    assert formulas(edited, "D1:E3") == ["Qty", "Price", 3, 5, 4, None]


@pytest.mark.parametrize("frame", [GROUPED, GROUPED.reset_index()[["Price", "Qty"]]])
def test_a_data_frame_is_appended_to_a_table_by_its_column_names(frame):
    assert formulas(documents.append_rows(BOOK, "Sales", frame), "A4:B5") == [3, 5, 4, None]


def test_columns_that_change_places_with_their_headers_keep_their_readers():
    edited = documents.set_cells(BOOK, {"Sales": [["Price", "Qty"], [10, 1], [20, 2]]})
    assert stored(edited, "H1") == [1.5]


@pytest.mark.parametrize(
    ("where", "value", "error", "said"),
    [
        ("S!D1:E2", [1, 2, 3], InvalidValue, "has 2 rows and 2 columns, and was given 1 row and 3"),
        ("S!G1", [[1, 2], [3, 4]], CannotEdit, "overwrite S!H1. If that is meant, write them to"),
        ("S!D1", [1, 2], InvalidValue, "or write them to S!D1:D2"),
        ("S!XFD1", [[1, 2]], InvalidValue, "was given 1 row and 2 columns"),
        ("S!A3", [[1], [2]], InvalidValue, "To make Sales larger, use append_rows"),
        ("S!D1:E2", [[1, 2], [3]], InvalidValue, "the first has 2 values, and row 2 has 1"),
        ("S!D1:D2", [], InvalidValue, "was given no values"),
        ("S!D1:D2", {1, 2}, InvalidValue, "cannot hold"),
        ("Sales", [["a", "b"]] * 3, InvalidValue, "To make Sales larger, use append_rows"),
        ("Sales", [{"Qty": 1}] * 2, InvalidValue, "not as dicts"),
        ("Growth", Formula("=A1"), InvalidValue, "does not say which sheet A1 is on"),
        ("Ends", [1, 2], InvalidValue, "stands for 2 ranges"),
        ("Rat", 1, InvalidValue, "Did you mean 'Rate'?"),
        ("Sales[Qt]", 1, InvalidValue, "Did you mean 'Qty'?"),
        ("Sales[#Totals]", 1, InvalidValue, "stands for no cells"),
        ("Moving", 1, InvalidValue, "not a fixed range"),
        ("Growth", None, InvalidValue, "holds its value itself"),
        ("B2", 1, InvalidValue, "Say which sheet"),
        ("S!D", 1, InvalidValue, "is no cell or range"),
        ("S!D:D", Formula("=A1"), LimitExceeded, "1,048,576 cells"),
        ("S", 0, LimitExceeded, "set_cells writes up to 1,000,000"),
        ("S!B2:B3", Formula("{=A2:A3}"), CannotEdit, "overlaps the table Sales"),
        ("S!E6", 1, CannotEdit, "inside the merged range"),
    ],
)
def test_what_cannot_be_written_is_refused_with_the_reason(where, value, error, said):
    with pytest.raises(error) as refusal:
        documents.set_cells(BOOK, {where: value})
    assert said in str(refusal.value)
