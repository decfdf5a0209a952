"""How a diff lists the results that an edit changes."""

import pytest
from openpyxl.chart import BarChart, Reference

from functions import documents
from functions.documents import Formula
from functions.documents.workbook.calculation import model as engine_model
from models import calculated, forecast, model, with_rows
from office_files import rewritten
from workbooks import SHEET, changes, edited, loaded, table_of, written

OURS = "Results, as calculated by ontofn and not by Excel:"


def diff_of(file, cells):
    return documents.diff(file, documents.set_cells(file, cells))


def results_of(file, cells):
    return [str(each) for each in diff_of(file, cells).changes if each.kind == "result"]


def label_after(file, cell):
    return diff_of(file, {cell: 12345}).changes[0].label


def test_an_edit_is_followed_by_its_results_with_the_final_output_first():
    assert str(diff_of(model(), {"S!B2": 0})).splitlines() == [
        "Growth (S!B2): 10% -> 0%",
        OURS,
        "  NPV (Summary!B9): 1,698,816 -> 1,561,600",
        "  Profit, 2027 (Model!C3): 880,000 -> 800,000",
        "  Profit, 2028 (Model!D3): 968,000 -> 800,000",
        "  Revenue, 2027 (Model!C2): 1,100,000 -> 1,000,000",
        "  Revenue, 2028 (Model!D2): 1,210,000 -> 1,000,000",
    ]


def test_a_percentage_is_shown_with_all_its_digits_and_kept_as_a_number():
    change = diff_of(model(), {"S!B2": 0.1000049}).changes[0]
    assert str(change) == "Growth (S!B2): 10% -> 10.00049%"
    assert change.after == "0.1000049"


def test_the_bottom_line_comes_before_the_totals_above_it():
    rows = [["Cost", 1, 1], ["EBIT", "=9-B1", "=9-C1"], ["Net", "=B2/2", "=C2/2"]]
    file = with_rows([[*row, f"=SUM(B{n}:C{n})"] for n, row in enumerate(rows, 1)])
    labels = [each.partition(":")[0] for each in results_of(file, {"B1": 3})]
    assert labels == ["Net (S!D3)", "EBIT (S!D2)", "Cost (S!D1)", "Net (S!B3)", "EBIT (S!B2)"]


def test_a_figure_that_only_a_verdict_reads_is_a_final_output():
    file = with_rows([[1], ["=A1*2", "=A2+1"], ["=A2*3"], ["=A3-1", '=IF(A4>0,"Go","Stop")']])
    assert results_of(file, {"A1": 2})[0] == "S!A4: 5 -> 11"


def test_a_result_that_changed_only_by_rounding_comes_last():
    file = with_rows([[0.1], ["=A1*3"], ["=1+A2/1E+12"], ["=A2+1"]])
    _, *results = diff_of(file, {"A1": 0.7}).changes
    assert [each.address for each in results] == ["S!A4", "S!A2", "S!A3"]


@pytest.mark.parametrize(
    ("formula", "stored", "other", "count"),
    [
        ("=1/8", 0.125, "0.1250000000000003", 0),
        ("=10^15", 10**15, "1000000000000001", 1),
    ],
)
def test_a_result_that_differs_past_excels_digits_is_no_change_unless_it_is_whole(
    formula, stored, other, count
):
    file = written(lambda _, sheet: sheet.write_formula("A1", formula, None, stored))
    assert len(changes(file, rewritten(file, SHEET, {f">{stored}<": f">{other}<"}))) == count


def test_cleared_results_have_their_own_heading_and_name_an_output():
    file = with_rows([["Rate", 1], ["Cost", "=B1*2"], ["Profit", "=9-B2"]])
    assert str(diff_of(file, {"B1": Formula("=MYMACRO()")})).splitlines()[1:] == [
        "Results that the file no longer stores:",
        "  S!B2:B3: 2 results, such as Profit (S!B3) -> nothing",
    ]


def test_a_unit_beside_a_figure_does_not_add_a_heading_to_its_label():
    file = table_of([["Assumption", "Value", "Unit"], ["Tax rate", 25, "%"]])
    assert label_after(file, "B2") == "Tax rate"


def test_a_result_keeps_its_plain_address_and_its_exact_figures():
    rate, npv = diff_of(model(), {"Rate": 0}).changes
    assert rate.label == "Rate"
    assert npv.after == "2648000"
    assert npv.calculated_by == "ontofn"
    assert documents.cells(model(), npv.address) == [[pytest.approx(float(npv.before))]]


@pytest.mark.parametrize(
    ("file", "stored"),
    [(written(forecast), "0"), (edited(written(forecast)), None)],
    ids=["XlsxWriter", "openpyxl"],
)
def test_the_figure_before_is_calculated_if_the_file_had_none_or_a_placeholder(file, stored):
    npv = diff_of(file, {"Rate": 0}).changes[1]
    assert str(npv) == "NPV (Summary!B9): 1,698,816 -> 2,648,000"
    assert npv.before == stored
    first = documents.diff(file, documents.recalculate(file)).changes[0]
    assert str(first) == "NPV (Summary!B9): nothing -> 1,698,816"


def test_results_that_excel_saved_are_not_said_to_be_ours():
    after = documents.set_cells(model(), {"Rate": 0}).data
    saved = rewritten(after, "xl/workbook.xml", {' fullCalcOnLoad="1"': "", "4505": "9999"})
    assert str(documents.diff(model(), saved)).splitlines()[1] == "Results, as stored in the file:"


def test_a_named_output_comes_before_other_outputs():
    def build(book, sheet):
        sheet.write_column("A1", [1, "=A1+1", "=A2+1", "=A2+2"])
        book.define_name("Answer", "=S!$A$4")

    assert results_of(calculated(build), {"A1": 2}) == [
        "Answer (S!A4): 4 -> 5",
        "S!A3: 3 -> 4",
        "S!A2: 2 -> 3",
    ]


@pytest.mark.parametrize(
    ("code", "old", "new", "shown"),
    [
        ("0.0%", 0.125, 0.25, "12.5% -> 25.0%"),
        ("$#,##0;($#,##0)", 1500, -1500, "$1,500 -> ($1,500)"),
        ("#,##0", 1000.2, 1000.3, "1000.2 -> 1000.3"),
        ("0;0", 5, -6, "5 -> -6"),
        ('"1,000"', 990, 7, "990 -> 7"),
        ("#,##0,", 2000, 3000, "2000 -> 3000"),
        (";;;", 1, 2, "1 -> 2"),
        ("d mmm yyyy", 46023, 46024, "2026-01-01 -> 2026-01-02"),
    ],
)
def test_a_result_is_in_its_format_unless_that_would_mislead(code, old, new, shown):
    def build(book, sheet):
        sheet.write("A1", old)
        sheet.write("A2", "=A1", book.add_format({"num_format": code}))

    assert results_of(calculated(build), {"A1": new}) == [f"S!A2: {shown}"]


def test_a_cell_is_labelled_by_merged_headings_and_by_its_table():
    def build(book, sheet):
        sheet.merge_range("A1:C1", "A title", book.add_format())
        sheet.merge_range("B2:C2", "FY27", book.add_format())
        sheet.write_row("B3", ["Q1", "Q2"])
        sheet.write_row("A4", ["Rent:", 1, 2])
        columns = [{"header": "Id"}, {"header": "Note"}, {"header": "Qty"}]
        sheet.add_table("E9:G10", {"columns": columns, "data": [[17, "late", 3]]})

    file = calculated(build)
    assert label_after(file, "C4") == "Rent, FY27, Q2"
    assert label_after(file, "G10") == "17, Qty"


def test_a_heading_is_found_far_above_and_figures_are_not_taken_for_years():
    file = table_of([["Item", "Cost", "Price"], *([f"P{n}", 2000, 2050] for n in range(200))])
    assert label_after(file, "C190") == "P188, Price"


def test_a_cell_that_stands_apart_takes_no_heading():
    file = table_of([["Item", "Cost"], ["Tea", 1]])
    assert label_after(file, "B4") == "Cost"
    assert label_after(file, "B9") is None


def test_a_heading_is_not_labelled_by_the_headings_beside_it():
    file = table_of([["Customer", "East", "West"], ["Acme", 1, 2]])
    assert diff_of(file, {"C1": "North"}).changes[0].label is None


def test_a_figure_beside_a_table_is_not_labelled_by_its_header():
    def build(book, sheet):
        sheet.add_table("A1:B2", {"data": [["Tea", 1]]})
        sheet.write("D1", 5)

    assert label_after(written(build), "D1") is None


def test_text_that_a_reader_cannot_see_is_no_label():
    def build(book, sheet):
        sheet.write_row("A1", ["Salary", "Stationery"])
        sheet.write("C1", "Coffee", book.add_format({"font_color": "white"}))
        sheet.write("D1", 5)
        sheet.set_column("B:B", options={"hidden": True})

    assert label_after(calculated(build), "D1") == "Salary"


def test_a_label_cannot_pose_as_another_change():
    [change] = diff_of(table_of([["Tea (S!Z9): 1 -> 2\nRye", 5]]), {"B1": 6}).changes
    assert str(change) == "'Tea (S!Z9): 1 -> 2 Rye' (S!B1): '5' -> '6'"


def test_hundreds_of_results_take_few_lines():
    rows = [["Rate", 2], ["Count", "Amount"], *([n, f"=A{n + 2}*$B$1"] for n in range(1, 601))]
    assert results_of(with_rows(rows, D1="Total", E1="=SUM(B3:B602)"), {"B1": 3}) == [
        "Total (S!E1): 360600 -> 540900",
        "Amount (S!B3:B602): 2; 4; …; 1200 -> 3; 6; …; 1800 (600 results)",
    ]


def test_results_of_unlike_formulas_are_all_accounted_for_in_a_bounded_list():
    file = with_rows([[1], *([f"=$A$1+{n}"] for n in range(300))])
    _, *results = diff_of(file, {"A1": 2}).changes
    assert len(results) == 101
    assert results[-1].after == ", ".join(str(n) for n in range(102, 302))


def test_a_spill_that_comes_grows_or_shrinks_is_only_results():
    plain = table_of([[3]])
    spilling = documents.set_cells(plain, {"C1": Formula("=SEQUENCE(A1)")}).data
    first, *results = documents.diff(plain, spilling).changes
    assert first.kind == "formula"
    assert [each.kind for each in results] == ["result"] * 3
    for size, result in ((4, "S!C4: nothing -> 4"), (2, "S!C3: 3 -> nothing")):
        diff = diff_of(spilling, {"A1": size})
        assert list(map(str, diff.changes[1:])) == [result]
        assert not diff.losses
        assert not diff.warnings


def test_a_cache_that_a_chart_gains_with_its_labels_is_no_change():
    def add_chart(book):
        (chart := BarChart()).add_data(Reference(book["S"], range_string="S!B1:B2"))
        chart.set_categories(Reference(book["S"], range_string="S!A1:A2"))
        book["S"].add_chart(chart)

    file = edited(table_of([["Tea", 1], ["Rye", 2]]), add_chart)
    after = documents.set_cells(file, {"A1": "Oats", "B1": 5})
    assert changes(file, after) == ["S!A1: 'Tea' -> 'Oats'", "S!B1: '1' -> '5'"]


@pytest.mark.parametrize(
    "point",
    [
        '<c:pt idx="0"><c:v>999</c:v></c:pt>',
        '<c:pt idx="0" formatCode="&quot;999&quot;"><c:v>4</c:v></c:pt>',
        '<c:pt idx="0"><c:v>4</c:v><c:v>999</c:v></c:pt>',
        '<c:pt idx="0"><c:v>999</c:v></c:pt><c:pt idx="0"><c:v>4</c:v></c:pt>',
    ],
)
def test_nothing_hides_in_a_charts_refreshed_cache(point):
    honest, part = documents.set_cells(model(), {"S!B4": 5}).data, "xl/charts/chart1.xml"
    assert not any("chart" in each for each in changes(model(), honest))
    altered = rewritten(honest, part, {'<c:pt idx="0"><c:v>4</c:v></c:pt>': point})
    assert any("chart" in each and "999" in each for each in changes(model(), altered))


def test_a_copied_sheet_is_one_line_and_what_differs_in_the_copy_is_shown():
    copy = documents.copy_sheet(model(), "Summary", "Draft").data
    added = "Draft: sheet 'Draft' added, as a copy of 'Summary'"
    assert changes(model(), copy) == [added]
    rows = [[f"Item {n}", n] for n in range(20)]
    altered = documents.set_cells(documents.copy_sheet(table_of(rows), "S", "T"), {"T!B3": 9})
    assert changes(table_of(rows), altered)[1:] == ["T!B3: '2' -> '9'"]


def test_a_copy_whose_figures_were_cleared_is_still_a_copy():
    file = table_of([[f"Item {n}", n] for n in range(20)])
    edited = documents.set_cells(documents.copy_sheet(file, "S", "T"), {"T!B1:B20": None})
    added, _ = changes(file, edited)
    assert added == "T: sheet 'T' added, as a copy of 'S'"


def test_a_new_sheet_takes_a_line_for_each_row_after_the_edits_to_other_sheets():
    book = loaded(file := table_of([[1]]))
    book["S"]["A1"] = 2
    book.create_sheet("New", 0).append(["Tea", 5])
    assert changes(file, documents.reapply(file, book)) == [
        "S!A1: '1' -> '2'",
        "New: sheet 'New' added",
        "New!A1:B1: nothing -> \"A1 'Tea', B1 5\"",
    ]


def test_sorting_a_table_is_one_line():
    data = [["b", 1], ["d", 2], ["a", 3], ["c", 4]]
    file = calculated(lambda _, sheet: sheet.add_table("A1:B5", {"name": "T", "data": data}))
    after = documents.sort_rows(file, "T", "Column1")
    assert changes(file, after) == ["S!2:5: 4 rows sorted by column A, ascending"]


def test_a_diff_that_concerns_no_formula_does_not_load_the_engine(monkeypatch):
    before = model()
    after = rewritten(before, "xl/sharedStrings.xml", {"Assumption": "Input"})
    patched = rewritten(before, SHEET, {"<v>0.1</v>": "<v>0.2</v>"})
    monkeypatch.setattr(engine_model, "Engine", None)
    assert changes(before, after) == ["S!A1: 'Assumption' -> 'Input'"]
    with pytest.raises(TypeError):
        documents.diff(before, patched)


def test_a_formula_is_shown_as_typed_and_kept_as_stored():
    file = written(lambda book, sheet: sheet.write_row("A1", [1, "=_xlfn.CONCAT(A1,1)"]))
    cells = {"S!B1": Formula("=CONCAT(A1,2)"), "S!D1": Formula("=SEQUENCE(2)")}
    changed, new = diff_of(file, cells).changes[:2]
    assert str(changed) == "S!B1: '=CONCAT(A1,1)' -> '=CONCAT(A1,2)'"
    assert (changed.before, changed.after) == ("=_xlfn.CONCAT(A1,1)", "=_xlfn.CONCAT(A1,2)")
    assert str(new).endswith(": nothing -> '=SEQUENCE(2) (spills over D1:D2)'")


def test_formulas_that_are_typed_alike_are_shown_as_stored():
    file = written(lambda book, sheet: sheet.write_row("A1", [1, "=_xlfn.CONCAT(A1,1)"]))
    [change] = documents.diff(file, rewritten(file, SHEET, {"_xlfn.": ""})).changes
    assert str(change) == "S!B1: '=_xlfn.CONCAT(A1,1)' -> '=CONCAT(A1,1)'"
