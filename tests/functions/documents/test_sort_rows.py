"""`sort_rows`."""

import random
import re
from datetime import datetime

import pytest

import validator
from checked import introduced
from functions import documents
from functions.documents import CannotEdit
from office_files import rewritten
from ontology.errors import InvalidValue
from rich_workbook import accounts
from workbooks import (
    SHEET,
    changes,
    edited,
    first_sheet,
    holding,
    loaded,
    noted,
    table_of,
    written,
    xml_of,
)


def column(file, letter, **options):
    return [each.value for each in first_sheet(file, **options)[letter]]


def numbers(more):
    """Return a workbook with 3, 1 and 2 in A2:A4 below a header, and whatever `more` adds."""

    def build(book, sheet):
        sheet.write_column("A1", ["N", 3, 1, 2])
        more(book, sheet)

    return written(build)


def orders():
    def build(_, sheet):
        columns = [
            {"header": "Item", "total_string": "Total"},
            {"header": "Qty", "total_function": "sum"},
            {"header": "Owed", "formula": "=-Orders[@[Qty]]"},
        ]
        data = [["b", 1], ["a", 2], ["b", 3]]
        sheet.add_table(
            "A1:C5", {"name": "Orders", "data": data, "columns": columns, "total_row": 1}
        )

    return written(build)


@pytest.mark.parametrize("descending", [False, True])
def test_values_are_in_excels_order_with_blanks_last(descending):
    order = [-1, 2.5, datetime(2026, 1, 5), 50_000, "10", "9", "a", False, True, "#N/A"]
    shuffled = random.Random(1).sample([*order, None], len(order) + 1)
    file = table_of([value, "x"] for value in shuffled)
    result = documents.sort_rows(file, "A1:B11", "A", descending)
    assert column(result, "A") == [*(order[::-1] if descending else order), None]


def test_texts_are_in_excels_order():
    order = [" a", "#1", "_x", "+", "€", "1", "a b", "AB", "coat", "coop", "Co-op", "cop", "e"]
    order += ["É", "éa", "eb", "Oakes", "O'Neil", "Onyx", "Øst", "ßa", "st", "z", "Ω", "я"]
    file = table_of([each] for each in random.Random(2).sample(order, len(order)))
    assert column(documents.sort_rows(file, "A:A", "A"), "A") == order


@pytest.mark.parametrize(("descending", "order"), [(False, [2, 4, 1, 3]), (True, [1, 3, 2, 4])])
def test_ties_keep_their_order(descending, order):
    file = table_of([["b", 1], ["A", 2], ["B", 3], ["a", 4]])
    assert column(documents.sort_rows(file, "A1:B4", "a", descending), "B") == order


@pytest.mark.parametrize("where", ["Orders", "S", "S!A1:C5", "S!A2:C4"])
def test_a_table_keeps_its_header_and_totals(where):
    result = documents.sort_rows(orders(), where, ["item", "Qty"], [False, True])
    assert column(result, "B", data_only=True)[:4] == ["Qty", 2, 3, 1]
    assert column(result, "A") == ["Item", "a", "b", "b", "Total"]
    conditions = first_sheet(result).tables["Orders"].sortState.sortCondition
    assert [(x.ref, x.descending) for x in conditions] == [("A2:A4", None), ("B2:B4", True)]


def test_a_key_that_was_never_calculated_is_calculated():
    assert column(documents.sort_rows(orders(), "Orders", "Owed"), "B")[1:4] == [3, 2, 1]


def test_a_key_that_cannot_be_calculated_is_refused():
    with pytest.raises(CannotEdit, match="S!A1"):
        documents.sort_rows(table_of([["=MyMacro(1)"], [2]]), "A1:A2", "A")


def test_formats_notes_and_links_go_with_their_rows():
    result = documents.sort_rows(accounts(), "Sales", "Count", descending=True)
    sheet = first_sheet(result)
    assert column(result, "A")[:7] == ["Item", "Salt", "Hops", "Oats", "Rye", "Malt", "Tea"]
    assert sheet["A2"].hyperlink.target == "https://example.com/salt"
    assert sheet["A2"].font.u == "single"
    assert sheet["A7"].font.u is None
    assert sheet["B3"].comment.text == "Counted twice"
    assert "<x:Row>2</x:Row>" in xml_of(result, "xl/drawings/vmlDrawing1.vml")
    assert sheet["D2"].value == "=B2*C2"
    assert sheet.auto_filter.sortState.ref == "A2:D7"
    assert loaded(result, data_only=True)["Summary"]["B1"].value == 40
    assert noted(result, "Summary!B1")
    assert introduced(accounts(), result) == []
    assert validator.new_errors(accounts(), result) == []


def test_a_link_over_several_rows_is_split():
    file = numbers(lambda _, sheet: sheet.write_url("B2", "internal:S!A1"))
    result = documents.sort_rows(rewritten(file, SHEET, {'ref="B2"': 'ref="B2:B3"'}), "A2:B4", "A")
    assert sorted(re.findall(r'<hyperlink ref="(\w+)', xml_of(result))) == ["B2", "B4"]


def test_formulas_change_as_if_copied_but_for_other_sheets():
    def add(book, sheet):
        book.add_worksheet("T").write_column("A1", [10, 20, 30, 40])
        for row in (2, 3, 4):
            sheet.write(f"B{row}", f'=A{row}+S!A{row}+T!A{row}+$F$1&"<"')
            sheet.write_array_formula(f"C{row}", f"{{=SUM(A{row}*{{1,2}})}}")

    result = documents.sort_rows(documents.recalculate(numbers(add)), "S!A2:C4", "A")
    assert first_sheet(result)["B2"].value == '=A2+S!A2+T!A3+$F$1&"<"'
    assert first_sheet(result)["C2"].value.ref == "C2"
    assert column(result, "B", data_only=True)[1:] == ["32<", "44<", "26<"]
    assert not noted(result, "The formulas")


def test_a_reference_that_would_leave_the_sheet_becomes_an_error():
    result = documents.sort_rows(table_of([[2, 5], [1, "=B1*2"]]), "A1:B2", "A")
    assert column(result, "B") == ["=#REF!*2", 5]


def test_a_shared_formula_stays_right_inside_and_outside_the_range():
    file = holding(A1=2, A2=1, A3=5, B1="=A1*2", B2="=A2*2", B3="=A3*2")
    shared = {f"<f>A{row}*2</f>": '<f t="shared" si="0"/>' for row in (2, 3)}
    shared["<f>A1*2"] = '<f t="shared" ref="B1:B3" si="0">A1*2'
    result = documents.sort_rows(rewritten(file, SHEET, shared), "A1:B2", "A")
    assert column(result, "B") == ["=A1*2", "=A2*2", "=A3*2"]


def test_only_the_range_moves_whatever_the_rows_look_like():
    file = holding(A1="a", B1=2, C1="c", A2="d", B4=1, C4="e")
    spelled = {'<c r="A1"': "<c", '<c r="B4"': "<c s='0' r='B4'", '<row r="2"': "<row"}
    result = documents.sort_rows(rewritten(file, SHEET, spelled), "B1:B4", "B")
    rows = [("a", 1, "c"), ("d", 2, None), (None, None, None), (None, None, "e")]
    assert list(first_sheet(result).values) == rows
    assert noted(result, "sort S!A1:C4")


def test_hidden_rows_stay_in_place():
    result = documents.sort_rows(
        numbers(lambda _, x: x.set_row(2, options={"hidden": 1})), "A2:A4", "N"
    )
    assert column(result, "A") == ["N", 2, 1, 3]
    assert noted(result, "1 hidden row")


def test_an_empty_cell_keeps_the_format_of_its_old_row():
    file = numbers(lambda book, sheet: sheet.set_row(1, None, book.add_format({"bold": True})))
    sheet = first_sheet(documents.sort_rows(file, "A2:B4", "A"))
    assert [sheet[f"B{row}"].font.b for row in (2, 3, 4)] == [False, False, True]


def test_a_filter_takes_in_the_rows_below_it_but_not_a_total():
    def add(_, sheet):
        sheet.autofilter("A1:A3")
        sheet.write_formula("A5", "=SUM(A2:A4)", None, 6)

    result = documents.sort_rows(numbers(add), "S", "N", descending=True)
    assert column(result, "A") == ["N", 3, 2, 1, "=SUM(A2:A4)"]


def test_rows_that_are_merged_alike_are_sorted():
    def merge(_, sheet):
        for row in (2, 3, 4):
            sheet.merge_range(f"B{row}:C{row}", row)

    assert column(documents.sort_rows(numbers(merge), "A2:C4", "A"), "B") == [None, 3, 4, 2]


@pytest.mark.parametrize(
    ("more", "where", "words"),
    [
        (lambda _, x: x.write("B3", "=B2+A3"), "A2:B4", "were at S!B3 read other rows"),
        (lambda _, x: x.write("D9", "=A2"), "A2:A4", "at S!D9 read particular rows"),
        (lambda _, x: None, "A1:A4", "Row 1 looks like a header"),
    ],
)
def test_a_likely_mistake_gets_a_note(more, where, words):
    assert noted(documents.sort_rows(numbers(more), where, "A"), words)


def test_a_total_of_the_whole_range_gets_no_note():
    file = numbers(lambda _, sheet: sheet.write_formula("A5", "=SUM(A2:A4)", None, 6))
    result = documents.sort_rows(file, "A2:A4", "A")
    assert not noted(result, "The formulas")
    assert column(result, "A", data_only=True) == ["N", 1, 2, 3, 6]


@pytest.mark.parametrize(
    "formula",
    [
        "=A{0}*2",
        "=A{0}+D{0}",
        "=A{0}*$A$2",
        "=SUM(A$2:A{0})",
        "=ROW()",
        "=ABS(D:D)",
        "=OFFSET(A{0},1,0)",
    ],
)
def test_the_results_after_a_sort_are_those_of_a_full_calculation(formula):
    rows = [[key, formula.format(row), None, 10**row] for row, key in enumerate([3, 1, 2], 2)]
    file = table_of([["N"], *rows, ["=SUM(A2:A4)", "=SUM(B2:B4)", "=INDEX(B2:B4,1)", "=A3"]])
    result = documents.sort_rows(documents.recalculate(file), "A2:B4", "A")
    fresh = documents.recalculate(edited(result))
    assert documents.cells(result, "S") == documents.cells(fresh, "S")


def test_a_chart_shows_the_sorted_values():
    def add_chart(book, sheet):
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=S!$A$2:$A$4"})
        sheet.insert_chart("C2", chart)

    chart = xml_of(documents.sort_rows(numbers(add_chart), "A2:A4", "A"), "xl/charts/chart1.xml")
    assert re.findall("<c:v>(.)", chart) == ["1", "2", "3"]


def test_rows_that_are_in_order_are_left_alone():
    result = documents.sort_rows(file := table_of([[1], [2]]), "A1:A2", "A")
    assert changes(file, result) == []
    assert noted(result, "in that order already")


@pytest.mark.parametrize(
    ("more", "words"),
    [
        (lambda _, x: x.merge_range("B2:C2", "x"), "B2:C2 is merged"),
        (lambda _, x: x.merge_range("B2:B4", "x"), "B2:B4 is merged"),
        (lambda _, x: x.write_array_formula("B2:B3", "{=A2:A3}"), "one formula fills B2:B3"),
        (lambda _, x: x.add_table("C3:D6"), "part of the table Table1"),
    ],
)
def test_what_excel_would_not_sort_is_refused(more, words):
    with pytest.raises(CannotEdit, match=words):
        documents.sort_rows(numbers(more), "A2:C4", "A")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("S", "A"), "such as S!A2:A4"),
        (("A2:A4", "B"), "no column 'B'"),
        (("A2:A4", 1), "no column 1"),
        (("A2:A4", []), "at least one column"),
        (("A2:A4", "A", [True, False]), "descending must be"),
        (("A2:A4", "A", "no"), "descending must be"),
        (("F:G", "F"), "nothing to sort"),
    ],
)
def test_bad_arguments_are_refused(arguments, words):
    with pytest.raises(InvalidValue, match=words):
        documents.sort_rows(numbers(lambda *_: None), *arguments)
