"""Edits to a workbook's tables, and `append_rows`."""

import re

import pytest

import validator
from functions import documents
from functions.documents import CannotEdit, Formula
from office_files import rewritten
from ontology.errors import InvalidValue
from workbooks import SHEET, first_sheet, holding, written, xml_of

TABLE = "xl/tables/table1.xml"


def priced(more=None, *, formula="=T[@[Qty]]*2", totals=False):
    """Return a workbook with the table T in A1:C3, and perhaps its totals in row 4."""

    def build(book, sheet):
        columns = [{"header": "Item"}, {"header": "Qty"}, {"header": "Twice", "formula": formula}]
        if totals:
            columns[0]["total_string"], columns[1]["total_function"] = "Total", "sum"
        options = {"name": "T", "data": [["a", 1], ["b", 2]], "columns": columns}
        sheet.add_table("A1:C4" if totals else "A1:C3", {**options, "total_row": totals})
        if more:
            more(book, sheet)

    return written(build)


def columns_of(file):
    return first_sheet(file).tables["T"].tableColumns


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("=[@Qty]*3", "=T[[#This Row],[Qty]]*3"),
        ("=SUM(T[@[Item]:[Qty]])", "=SUM(T[[#This Row],[Item]:[Qty]])"),
        ('=SUM([Qty])&"[@Qty]"', '=SUM(T[Qty])&"[@Qty]"'),
    ],
)
def test_a_structured_reference_is_stored_in_full(typed, stored):
    assert first_sheet(documents.set_cells(priced(), {"C2": Formula(typed)}))["C2"].value == stored


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ({"F9": Formula("=[@Qty]")}, "is in no table"),
        ({"F9": Formula("=SUM(T[Qtty])")}, "Did you mean 'Qty'"),
        ({"F9": Formula("=SUM(U[Qty])")}, "has no table 'U'"),
    ],
)
def test_a_reference_to_no_column_is_refused(cells, said):
    with pytest.raises(InvalidValue, match=said):
        documents.set_cells(priced(), cells)


def test_a_new_header_renames_its_column():
    edited = documents.set_cells(priced(), {"A1": "Two\nlines"})
    assert 'name="Two_x000a_lines"' in xml_of(edited, TABLE)
    assert first_sheet(documents.append_rows(edited.data, "T", [{"Two\nlines": "c"}]))["A4"].value


@pytest.mark.parametrize("header", [None, 5, "qty", "x" * 256, Formula("=1")], ids=range(5))
def test_a_header_must_be_a_text_of_its_own(header):
    with pytest.raises(CannotEdit, match="S!A1 is a header of T"):
        documents.set_cells(priced(), {"A1": header})


def test_a_column_that_formulas_use_is_renamed_together_with_them():
    renamed = documents.set_cells(priced(), {"B1": "Count"})
    assert columns_of(renamed)[2].calculatedColumnFormula.attr_text == "T[[#This Row],[Count]]*2"
    twice = Formula("=[@Count]*2")
    edited = documents.set_cells(priced(), {"B1": "Count", "C2": twice, "C3": twice})
    assert columns_of(edited)[2].calculatedColumnFormula.attr_text == "T[[#This Row],[Count]]*2"


def test_the_totals_row_and_its_definition_stay_in_step():
    file = priced(totals=True)
    cells = {"A4": Formula("=SUBTOTAL(103,[Item])"), "B4": "Sum", "C4": Formula("=MAX(C2:C3)")}
    edited = documents.set_cells(file, cells)
    item, quantity, twice = columns_of(edited)
    assert (item.totalsRowFunction, item.totalsRowLabel) == ("count", None)
    assert (quantity.totalsRowFunction, quantity.totalsRowLabel) == (None, "Sum")
    assert (twice.totalsRowFunction, twice.totalsRowFormula.attr_text) == ("custom", "MAX(C2:C3)")
    assert validator.new_errors(file, edited) == []


def test_replace_changes_the_label_of_the_totals():
    edited = documents.replace(priced(totals=True), {"Total": "All"})
    assert columns_of(edited)[0].totalsRowLabel == "All"


def test_a_number_in_the_totals_row_is_refused():
    with pytest.raises(CannotEdit, match="totals row of T"):
        documents.set_cells(priced(totals=True), {"B4": 3})


def test_new_rows_get_the_validations_and_conditional_formats_above_them():
    def more(_, sheet):
        sheet.data_validation("B2:B3", {"validate": "list", "source": [1, 2, 3]})
        sheet.data_validation("A1", {"validate": "list", "source": ["Item"]})
        sheet.conditional_format("B2:B3", {"type": "data_bar", "data_bar_2010": True})
        sheet.conditional_format("C2:E3", {"type": "blanks"})

    edited = documents.append_rows(documents.append_rows(priced(more), "T", [["c"]]), "T", [["d"]])
    ranges = re.findall(r'sqref(?:="|>)([A-Z][^"<]*)', xml_of(edited))
    assert ranges == ["B2:B5", "C2:E3 C4:C5", "B2:B5", "A1", "B2:B5"]
    assert validator.new_errors(priced(more), edited) == []


def test_a_validation_does_not_grow_over_another():
    def build(_, sheet):
        sheet.write_column("A1", ["Head", 1])
        sheet.data_validation("A2", {"validate": "list", "source": [1]})
        sheet.data_validation("A3:A9", {"validate": "list", "source": [2]})

    rules = first_sheet(documents.append_rows(written(build), "S", [[2]])).data_validations
    assert [str(each.sqref) for each in rules.dataValidation] == ["A2", "A3:A9"]


def test_a_calculated_column_with_a_line_break_is_filled_down():
    edited = documents.append_rows(
        priced(formula="=IF(T[[#This Row],[Qty]]>1,\n1,0)"), "T", [["c", 3]]
    )
    assert first_sheet(edited)["C4"].value == "=IF(T[[#This Row],[Qty]]>1,\n1,0)"


def test_a_calculated_column_carries_on_below_a_constant():
    edited = documents.append_rows(documents.set_cells(priced(), {"C3": 9}), "T", [["c", 3]])
    assert first_sheet(edited)["C4"].value == "=T[[#This Row],[Qty]]*2"


def test_what_reads_a_table_is_calculated_when_it_grows_later_in_a_chain():
    file = priced(lambda _, sheet: sheet.write_formula("F1", "=ROWS(T[Qty])", None, 2))
    edited = documents.append_rows(documents.set_cells(file, {"H1": 1}), "T", [["c"]])
    assert first_sheet(edited, data_only=True)["F1"].value == 3


def test_a_table_grows_by_whole_rows_rather_than_move_a_part_of_merged_cells():
    file = priced(lambda _, sheet: sheet.merge_range("C5:D5", ""))
    sheet = first_sheet(documents.append_rows(file, "T", [["c"], ["d"]]))
    assert sheet.tables["T"].ref == "A1:C5"
    assert str(sheet.merged_cells) == "C7:D7"


def test_the_blank_row_of_an_empty_table_is_filled_first():
    empty = written(lambda _, sheet: sheet.add_table("A1:A2", {"name": "T"}))
    empty = rewritten(empty, TABLE, {" totalsRowShown": ' insertRow="1" totalsRowShown'})
    edited = documents.append_rows(empty, "T", [["a"], ["b"]])
    assert [each.value for each in first_sheet(edited)["A"]] == ["Column1", "a", "b"]
    assert first_sheet(edited).tables["T"].ref == "A1:A3"


def test_a_sheet_says_how_far_its_new_rows_reach():
    assert '<dimension ref="A1:B2"' in xml_of(
        documents.append_rows(holding(A1=1), "S", [[1, 2]]), SHEET
    )


def test_an_unknown_target_lists_the_tables_too():
    with pytest.raises(InvalidValue, match="no sheet or table 'U'. It has: S, T"):
        documents.append_rows(priced(), "U", [[1]])
