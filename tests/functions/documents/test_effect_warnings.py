"""The warnings about an edit's effect on a workbook."""

import re

import pytest

from functions import documents
from functions.documents import Formula
from models import calculated, model, with_rows
from office_files import rewritten
from workbooks import SHEET, edited, holding, xml_of

SUMMARY = "xl/worksheets/sheet3.xml"
COSTS = [["Item", "Cost"], ["Tea", 1], ["Rye", 2], ["Malt", 3]]


def warnings(before, after):
    return documents.diff(before, after).warnings


def after_setting(file, **cells):
    return warnings(file, documents.set_cells(file, {f"S!{at}": x for at, x in cells.items()}))


def with_result(file, part, cell, value):
    """Return a workbook with a result patched into its XML."""
    old = re.search(f'<c r="{cell}".*?<v>([^<]*)</v>', xml_of(file, part))
    return rewritten(file, part, {old[0]: f"{old[0].rpartition('<v>')[0]}<v>{value}</v>"})


def test_new_errors_are_warned_of_and_old_ones_are_not():
    file = with_rows([["Units", 4], ["Each", "=8/B1"], ["Old", "=B1/0"]])
    assert after_setting(file, B1=2) == []
    assert after_setting(file, B1=0) == ["Each (S!B2): It now gives the error #DIV/0!."]


def test_an_error_is_found_though_no_result_is_stored():
    file = edited(with_rows([["Units", 4], ["Each", "=8/B1"], ["Old", "=B1/0"]]))
    after = edited(file, lambda book: book["S"].cell(1, 2, 0))
    assert warnings(file, after) == ["Each (S!B2): It now gives the error #DIV/0!."]
    assert warnings(file, documents.recalculate(file)) == []


def test_a_new_circular_reference_is_warned_of_and_an_old_one_is_not():
    file = with_rows([["Bonus", 1], ["Profit", "=9-B1"]])
    circular = documents.set_cells(file, {"B1": Formula("=B2/10")})
    [warning] = warnings(file, circular)
    assert warning.startswith("Bonus (S!B1): The formula has no result, since it")
    assert warning.endswith("is part of a circular reference.")
    assert after_setting(circular, B3=Formula("=B2*2")) == []


def test_an_error_that_is_typed_in_is_warned_of():
    file = with_rows(COSTS)
    after = edited(file, lambda book: book["S"].cell(2, 2, "#N/A"))
    assert warnings(file, after) == ["Tea (S!B2): It now gives the error #N/A."]


def test_references_that_a_deletion_breaks_are_warned_of():
    formula, chart = warnings(model(), documents.delete_sheet(model(), "Model"))
    assert formula.startswith("NPV (Summary!B9): The formula '=NPV(Rate,#REF!)' refers to cells")
    assert chart.startswith("Summary: The chart 'Chart 1' refers to cells that do not exist")
    found = warnings(model(), documents.delete_rows(model(), "S", 3))
    assert "name 'Rate': The name refers to cells that do not exist" in found[-1]


@pytest.mark.parametrize(("value", "said"), [(6, "6"), (Formula("=7"), "=7")])
def test_a_formula_replaced_by_a_constant_is_warned_of(value, said):
    assert after_setting(with_rows(COSTS, A5="Total", B5="=SUM(B2:B4)"), B5=value) == [
        f"Total (S!B5): The formula '=SUM(B2:B4)' was replaced by the constant {said}, which will "
        "not follow its inputs."
    ]


@pytest.mark.parametrize(
    "formula",
    [
        "=SUM(B2:B4)",
        "=AVERAGE($B$2:$B$4)",
        '=SUMIF(A2:A4,"Tea",B2:B4)',
        '=VLOOKUP("Tea",A2:B4,2,0)',
    ],
)
def test_a_range_that_leaves_out_a_new_row_is_warned_of(formula):
    [warning] = after_setting(with_rows(COSTS, E1=formula), A5="Oats", B5=4)
    assert "which leaves out the new row 5." in warning


def test_a_row_inserted_at_either_edge_of_a_total_is_warned_of():
    before = with_rows([*COSTS, ["Total", "=SUM(B2:B4)"]])
    below = with_rows([*COSTS, ["Oats", 4], ["Total", "=SUM(B2:B4)"]])
    above = with_rows([COSTS[0], ["Oats", 4], *COSTS[1:], ["Total", "=SUM(B3:B5)"]])
    assert warnings(before, below) == [
        "Total (S!B6): The formula reads S!B2:B4, which leaves out the new row 5. If that is not "
        "meant, make the range S!B2:B5."
    ]
    assert "leaves out the new row 2" in warnings(before, above)[0]
    assert warnings(before, documents.insert_rows(before, "S", 3, [["Oats", 4]])) == []


def test_a_row_of_totals_that_leave_out_a_new_row_is_one_warning():
    totals = ["=SUM(A1:A2)", "=SUM(B1:B2)", "=SUM(C1:C2)"]
    file = with_rows([[1, 2, 3], [4, 5, 6], [], totals])
    [warning] = after_setting(file, A3=7, B3=8, C3=9)
    assert warning.endswith("make the range S!A1:A3. The same goes for the rest of A4:C4.")


def test_a_row_that_is_appended_under_a_total_is_warned_of():
    rows = [["Tea", "Food", 1], ["Ink", "Office", 2], ["Total", None, "=SUM(C1:C2)"]]
    assert after_setting(with_rows(rows), A4="Rye", B4="Food", C4=3) == [
        "Total (S!C3): The total leaves out the new row 4, which is below it. To add rows above a "
        "total, use documents.append_rows."
    ]
    assert after_setting(with_rows(rows), A4="Tax rate", C4=0.2) == []
    mended = documents.append_rows(with_rows(rows), "S", [["Rye", "Food", 3]])
    assert warnings(with_rows(rows), mended) == []


def test_a_new_column_that_a_formula_and_a_chart_on_another_sheet_leave_out():
    formula, chart = warnings(model(), documents.set_cells(model(), {"Model!E3": 5}))
    assert formula.startswith("NPV (Summary!B9): The formula reads Model!B3:D3, which leaves out")
    assert "The chart 'Chart 1' reads Model!B3:D3, which leaves out the new column E" in chart


def test_a_reader_of_a_tables_totals_or_headers_leaves_out_no_new_row():
    def build(book, sheet):
        columns = [{"header": "Qty", "total_function": "sum"}]
        table = {"name": "Orders", "columns": columns, "data": [[1], [2]], "total_row": True}
        sheet.add_table("A1:A4", table)
        sheet.write_row("C9", ["=Orders[[#Totals],[Qty]]", "=Orders[[#Headers],[Qty]]"])

    file = calculated(build)
    assert warnings(file, documents.append_rows(file, "Orders", [[3]])) == []
    assert warnings(file, documents.insert_rows(file, "Orders", 2, [[3]])) == []


def test_a_name_that_leaves_out_a_new_row_is_warned_of():
    def build(book, sheet):
        sheet.write_column("A1", [1, 2])
        book.define_name("Costs", "=S!$A$1:$A$2")

    [warning] = after_setting(calculated(build), A3=3)
    assert warning.startswith("name 'Costs': The name reads S!A1:A2, which leaves out the new row")


@pytest.mark.parametrize(
    ("formulas", "cells"),
    [
        ({"E1": "=SUM(B2:B4)"}, {"B5": "a remark"}),
        ({"E1": "=SUM(B2:B4)"}, {"C5": 4}),
        ({"E1": "=SUM(B2:B4)+B5"}, {"B5": 4}),
        ({"E1": "=SUM(B:B)"}, {"B5": 4}),
        ({"E1": "=SUM(B2:B4)"}, {"B5": 4, "E1": Formula("=SUM(B2:B5)")}),
        ({"E1": "=COUNTA(A2:B4)"}, {"A5": "Total", "B5": Formula("=SUM(B2:B4)")}),
        ({"E1": '=VLOOKUP("Tea",A2:B4,2,0)'}, {"C2": 4}),
        ({f"C{n}": f"=SUM(B$2:B{n})" for n in (2, 3, 4)}, {"B5": 4}),
    ],
)
def test_what_a_range_has_no_reason_to_take_in_gets_no_warning(formulas, cells):
    assert after_setting(with_rows(COSTS, **formulas), **cells) == []


def test_a_forged_result_is_found_beside_an_edit_that_would_explain_it():
    honest = documents.set_cells(model(), {"Rate": 0}).data
    diff = documents.diff(model(), with_result(honest, SUMMARY, "B9", 9_000_000))
    [warning] = diff.warnings
    assert warning.startswith(
        "NPV (Summary!B9): The stored result 9000000 disagrees with its formula, which gives "
        "2648000 by our calculation."
    )
    assert diff.changes[-1].calculated_by is None


def test_a_result_that_was_altered_by_a_penny_is_found():
    [warning] = warnings(model(), with_result(model(), SUMMARY, "B9", 1_698_816.01))
    assert (
        "The stored result 1698816.01 disagrees with its formula, which gives 1698816 " in warning
    )


@pytest.mark.parametrize(
    ("part", "replacements"),
    [(SHEET, {"<v>0.25</v>": "<v>0</v>"}), ("xl/workbook.xml", {"S!$B$3": "S!$B$2"})],
)
def test_a_result_that_an_edit_left_stale_is_warned_of(part, replacements):
    [warning] = warnings(model(), rewritten(model(), part, replacements))
    assert warning.startswith("NPV (Summary!B9): The stored result 1698816 disagrees")


def test_a_placeholder_in_place_of_a_result_is_warned_of():
    [warning] = warnings(
        holding(A1=1, B1="=A1"), with_result(holding(A1=5, B1="=A1"), SHEET, "B1", 0)
    )
    assert warning.startswith("S!B1: The stored result 0 disagrees with its formula, which gives 5")


def test_a_disagreement_that_the_earlier_version_had_is_no_news():
    before = holding(A1=1, B1="=A1", C1="=A1+98")
    after = with_result(holding(A1=2, B1="=A1", C1="=A1+98"), SHEET, "B1", 2)
    assert warnings(before, after) == []
    [warning] = warnings(before, with_result(after, SHEET, "C1", 7))
    assert warning.startswith("S!C1: The stored result is unverified, since our calculation did")


@pytest.mark.parametrize(
    ("formula", "reason"),
    [("=[1]Rates!A1", "external link"), ("=MYMACRO(2)", "MYMACRO"), ("=RAND()", "chance")],
)
def test_what_we_cannot_calculate_is_unverified_unless_excel_stored_it(formula, reason):
    before = holding(B1=formula)
    patched = with_result(before, SHEET, "B1", 12)
    [warning] = warnings(before, patched)
    assert "is unverified" in warning
    assert reason in warning
    saved = rewritten(patched, "xl/workbook.xml", {' fullCalcOnLoad="1"': "", "4505": "9999"})
    assert warnings(before, saved) == []


def test_a_result_that_a_helper_cleared_for_a_reason_is_no_loss():
    before = holding(A1=1, B1="=A1+98")
    assert documents.diff(before, documents.recalculate(before)).losses == []
