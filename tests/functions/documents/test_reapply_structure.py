"""`reapply` turns the rows, columns and sheets that openpyxl moved into real changes."""

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font
from openpyxl.workbook.defined_name import DefinedName

import validator
from functions import documents
from functions.documents import CannotEdit
from office_files import ledger, parts, saved
from workbooks import changes, loaded, table_of, written

pytestmark = pytest.mark.filterwarnings("ignore:Sparkline")

COSTS = [("Sales", 1_000_000), ("Materials", 400_000), ("Wages", 290_000), ("Rent", 60_000)]


def build_model(book, sheet):
    money, bold = book.add_format({"num_format": "#,##0"}), book.add_format({"bold": True})
    sheet.merge_range("A1:C1", "Plan", bold)
    for row, (label, amount) in enumerate(COSTS, 2):
        sheet.write(f"A{row}", label)
        sheet.write(f"B{row}", amount, money)
        sheet.write_formula(f"C{row}", f"=B{row}/$B$2", None, amount / 1_000_000)
    sheet.write("A6", "EBIT", bold)
    sheet.write_formula("B6", "=B2-SUM(B3:B5)", money, 250_000)
    sheet.merge_range("A8:B8", "Unaudited")
    sheet.set_row(5, 30)
    sheet.set_column("B:B", 20)
    sheet.freeze_panes(1, 0)
    sheet.print_area("A1:C8")
    sheet.write_comment("B5", "Fixed")
    sheet.write_url("A9", "https://example.com/")
    sheet.conditional_format("B3:B5", {"type": "formula", "criteria": "=B3>$B$2", "format": bold})
    sheet.data_validation("B5", {"validate": "decimal", "criteria": "<", "value": "=$B$2"})
    sheet.add_sparkline("D6", {"range": "S!B3:B5"})
    sheet.insert_textbox("F12", "A shape")
    (chart := book.add_chart({"type": "bar"})).add_series({"values": "=S!$B$3:$B$5"})
    sheet.insert_chart("F14", chart)
    book.define_name("Rent", "=S!$B$5")
    summary = book.add_worksheet("Summary")
    summary.write_column("A1", ["Profit", "Rent"])
    summary.write_formula("B1", "=S!B6", None, 250_000)
    summary.write_formula("B2", "=Rent", None, 60_000)


MODEL = written(build_model)


def reapplied(change, file=MODEL):
    change(workbook := loaded(file))
    return documents.reapply(file, workbook)


def value(file, where):
    return documents.cells(file, where)[0][0]


def formula(file, where):
    sheet, cell = where.split("!")
    return loaded(file)[sheet][cell].value


@pytest.mark.parametrize(
    ("method", "helper", "at", "count"),
    [
        ("insert_rows", documents.insert_rows, 1, 2),
        ("insert_rows", documents.insert_rows, 4, 1),
        ("insert_rows", documents.insert_rows, 6, 1),
        ("delete_rows", documents.delete_rows, 4, 2),
        ("insert_cols", documents.insert_columns, 1, 1),
        ("insert_cols", documents.insert_columns, 3, 2),
    ],
)
def test_moved_cells_become_what_the_helper_makes(method, helper, at, count):
    edited = reapplied(lambda book: getattr(book["S"], method)(at, count))
    assert changes(helper(MODEL, "S", at, count), edited) == []


def test_an_inserted_row_counts_in_the_total_and_the_file_is_valid():
    sheet = (workbook := loaded(MODEL))["S"]
    sheet.insert_rows(4)
    sheet["A4"], sheet["B4"], sheet["C4"] = "Freight", 50_000, "=B4/$B$2"
    edited = documents.reapply(MODEL, saved(workbook))
    assert value(edited, "Summary!B1") == 200_000
    assert documents.cells(edited, "S!C4:C5") == [[0.05], [0.29]]
    assert loaded(edited)["S"]["B4"].number_format == "#,##0"
    assert edited.notes[0].startswith("On S, 1 row was inserted at 4")
    assert validator.new_errors(MODEL, edited) == []


def test_references_between_sheets_follow_when_cells_move_on_both():
    def change(book):
        for sheet in book:
            sheet.insert_rows(1, 2)

    expected = documents.insert_rows(documents.insert_rows(MODEL, "S", 1, 2), "Summary", 1, 2)
    assert changes(expected, reapplied(change)) == []


def test_a_row_above_the_total_of_a_long_list_is_found():
    def build(book, sheet):
        sheet.write_column("B1", [1] * 2100)
        sheet.write_row("A2101", ["Total", "=SUM(B1:B2100)"])
        book.define_name("Total", "=S!$B$2101")

    def change(book):
        book["S"].insert_rows(2101)
        book["S"]["B2101"], book["S"]["B2102"] = 5, "=SUM(B1:B2101)"

    assert value(reapplied(change, written(build)), "Total") == 2105


def test_what_was_mended_by_hand_does_not_move_twice():
    expected = documents.insert_rows(MODEL, "S", 3)
    assert changes(expected, documents.reapply(MODEL, loaded(expected))) == []


def test_some_references_may_be_mended_and_others_left():
    def change(book):
        book["S"].insert_rows(6)
        book["S"]["A6"], book["S"]["B6"] = "Freight", 50_000
        book["S"]["B7"] = "=B2-SUM(B3:B6)"
        book["S"].row_dimensions[2].height = 40

    edited = reapplied(change)
    assert value(edited, "Summary!B1") == 200_000
    heights = {n: each.height for n, each in loaded(edited)["S"].row_dimensions.items()}
    assert {n: height for n, height in heights.items() if height} == {2: 40, 7: 30}


def test_a_chart_added_after_a_move_means_the_new_places():
    def change(book):
        book["S"].insert_cols(1)
        (chart := BarChart()).add_data(Reference(book["S"], 2, 3, 2, 5))
        book["S"].add_chart(chart, "F14")

    charts = loaded(reapplied(change))["S"]._charts
    ranges = {each.type: each.series[0].val.numRef.f.partition("!")[2] for each in charts}
    assert ranges == {"bar": "$C$3:$C$5", "col": "$B$3:$B$5"}


def test_a_table_takes_in_a_new_row_and_a_new_column():
    def change(book):
        book["Data"].insert_rows(3)
        book["Data"].insert_cols(2)
        for name, content in {"B1": "Unit", "A3": "Rye", "C3": 5}.items():
            book["Data"][name] = content

    edited = reapplied(change, ledger())
    table = loaded(edited)["Data"].tables["Stock"]
    assert table.ref == "A1:D4"
    assert table.column_names == ["Item", "Unit", "Count", "Twice"]
    assert documents.check(edited) == []


def test_a_range_over_a_tables_rows_takes_in_a_new_first_row():
    def change(book):
        book["Data"].insert_rows(2)
        book["Data"]["A2"], book["Data"]["C2"] = "Rye", 5

    assert value(reapplied(change, ledger()), "Sums!A1") == 65


@pytest.mark.parametrize(
    ("appended", "expected"), [(["d", 4, "=B4*2"], "A1:C4"), (["All", "=SUM(B2:B3)"], "A1:C3")]
)
def test_a_table_that_lost_a_row_keeps_its_range_for_a_new_record(appended, expected):
    def build(_, sheet):
        rows = [[name, row, f"=B{row}*2"] for row, name in enumerate("abc", 2)]
        sheet.add_table("A1:C4", {"name": "Stock", "data": rows})

    def change(book):
        book["S"].delete_rows(2)
        book["S"].append(appended)

    edited = reapplied(change, written(build))
    assert loaded(edited)["S"].tables["Stock"].ref == expected
    assert formula(edited, "S!C2") == "=B2*2"


def test_a_new_column_of_a_table_that_was_given_no_header_gets_one():
    edited = reapplied(lambda book: book["Data"].insert_cols(2), ledger())
    assert changes(documents.insert_columns(ledger(), "Data", 2), edited) == []


def test_a_spill_spills_again_after_a_row_is_inserted_through_it():
    def build(_, sheet):
        sheet.write_column("A1", ["c", "a", "b"])
        sheet.write_dynamic_array_formula("B1:B3", "=_xlfn._xlws.SORT(A1:A3)")

    def change(book):
        book["S"].insert_rows(2)
        book["S"]["A2"] = "d"

    edited = reapplied(change, documents.recalculate(written(build)).data)
    assert documents.cells(edited, "S!B1:B4") == [["a"], ["b"], ["c"], ["d"]]


def test_one_of_many_like_rows_is_told_by_its_formula():
    file = table_of([[1], *([f"=A{n}+1"] for n in range(1, 9)), ["end"]])
    edited = reapplied(lambda book: book["S"].delete_rows(5), file)
    assert changes(documents.delete_rows(file, "S", 5), edited) == []
    assert any("#REF!" in each for each in edited.notes)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.booleans(), st.integers(2, 8)), min_size=1, max_size=3))
def test_any_insertions_and_deletions_leave_each_formula_with_its_row(steps):
    rows = [[f"Item {n}", n * 7, f"=B{n}*2"] for n in range(1, 13)]
    sheet = (workbook := loaded(file := table_of([*rows, ["Total", "=SUM(B1:B12)"]])))["S"]
    for is_insertion, at in steps:
        (sheet.insert_rows if is_insertion else sheet.delete_rows)(at)
    edited = documents.recalculate(documents.reapply(file, workbook))
    *items, total = [row for row in documents.cells(edited, "S") if row[0]]
    assert [row[2] for row in items] == [row[1] * 2 for row in items]
    assert total[1] == sum(row[1] for row in items)


def test_a_list_that_is_written_over_with_newer_records_keeps_its_references():
    rows = [[f"Week {n}", n * 10, f"=B{n}*2"] for n in range(1, 6)]
    sheet = (workbook := loaded(file := table_of([*rows, ["Total", "=SUM(B1:B5)"]])))["S"]
    for row in range(1, 6):
        sheet[f"A{row}"], sheet[f"B{row}"] = f"Week {row + 1}", row * 10 + 10
    assert value(documents.reapply(file, workbook), "S!B6") == 200


def orders():
    rows = [[f"Item {n}", n * 7, f"=B{n}*2"] for n in range(1, 6)]
    return table_of([*rows, ["Total", "=SUM(B1:B5)"]])


def test_a_total_keeps_covering_a_list_that_lost_a_row_and_gained_a_last_one():
    def change(book):
        book["S"].delete_rows(2)
        book["S"].insert_rows(5)
        book["S"]["A5"], book["S"]["B5"] = "New", 100

    edited = reapplied(change, orders())
    assert formula(edited, "S!B6") == "=SUM(B1:B5)"
    assert formula(edited, "S!C4") == "=B4*2"


def test_a_formula_that_was_built_from_one_left_behind_is_refused():
    def change(book):
        book["S"].insert_rows(1)
        book["S"]["B7"] = f"=ROUND({book['S']['B7'].value[1:]},0)"

    with pytest.raises(CannotEdit, match=r"S!B1:B5 are now B2:B6.*documents\.insert_rows"):
        reapplied(change, orders())


def test_a_changed_formula_may_keep_a_range_that_reaches_past_the_list():
    def change(book):
        book["S"].insert_rows(3)
        book["S"]["D1"] = "=MAX(B2:B99)"

    file = table_of([["Item", "Count", None, "=SUM(B2:B99)"], ["a", 1], ["b", 2], ["c", 3]])
    assert value(reapplied(change, file), "S!D1") == 3


@pytest.mark.parametrize("method", ["insert_rows", "delete_rows", "insert_cols"])
def test_cells_that_moved_on_a_copy_of_a_sheet_are_refused(method):
    with pytest.raises(CannotEdit, match=r"copied from S.*documents\.copy_sheet"):
        reapplied(lambda book: getattr(book.copy_worksheet(book["S"]), method)(1), orders())


def test_a_column_is_inserted_in_a_table_whose_columns_have_widths():
    def build(_, sheet):
        sheet.add_table("A1:C3", {"data": [["a", 1], ["b", 2]]})
        sheet.write_column("C2", ["=B2*2", "=B3*2"])
        for column, width in enumerate((10, 20, 30)):
            sheet.set_column(column, column, width)

    edited = reapplied(lambda book: book["S"].insert_cols(2), file := written(build))
    assert changes(documents.insert_columns(file, "S", 2), edited) == []


def test_a_table_whose_last_column_was_deleted_is_refused():
    file = written(lambda _, sheet: sheet.add_table("A1:B2", {"data": [["a", 1]]}))
    with pytest.raises(CannotEdit, match=r"Column2.*documents\.delete_columns"):
        reapplied(lambda book: book["S"].delete_cols(2), file)


@pytest.mark.parametrize(
    "records",
    [
        pytest.param([("c", 3), ("b", None), ("a", 1)], id="sorted"),
        pytest.param([("c", 3), ("a", 1), ("b", None)], id="rotated"),
    ],
)
def test_values_that_were_sorted_in_place_leave_references_alone(records):
    def change(book):
        for row, (label, count) in enumerate(records, 2):
            book["S"][f"A{row}"], book["S"][f"B{row}"] = label, count

    file = table_of([["First", "=B2", "=B4"], ["a", 1], ["b", None], ["c", 3]])
    assert documents.cells(reapplied(change, file), "S!B1:C1", formulas=True) == [["=B2", "=B4"]]


def test_values_that_were_closed_up_under_their_styles_are_no_deletion():
    def build(book, sheet):
        sheet.write("C1", "=COUNTA(A1:A4)")
        sheet.write_column("A1", ["a", "b", "c", "d"], book.add_format({"italic": True}))

    def change(book):
        book["S"]["A2"], book["S"]["A3"], book["S"]["A4"] = "c", "d", None

    assert formula(reapplied(change, written(build)), "S!C1") == "=COUNTA(A1:A4)"


def test_an_old_value_may_be_copied_aside_and_replaced():
    def change(book):
        book["S"]["E5"], book["S"]["B5"] = book["S"]["B5"].value, 70_000

    assert value(reapplied(change), "S!B6") == 240_000


def swap_rows(book):
    for first, second in zip(book["S"][3], book["S"][5], strict=True):
        first.value, second.value = second.value, first.value


def write_and_then_insert(book):
    book["S"]["E3"] = "=B3*2"
    book["S"].insert_rows(2)


@pytest.mark.parametrize(
    "change",
    [
        lambda book: book["S"].move_range("A2:B2", cols=5),
        lambda book: book["S"].move_range("A6:B6", rows=14, translate=True),
        lambda book: book["S"].move_range("B3:B6", rows=1),
        lambda book: book["S"].move_range("A4:C9", rows=1, translate=True),
        swap_rows,
        write_and_then_insert,
    ],
)
def test_another_move_that_leaves_references_behind_is_refused(change):
    with pytest.raises(CannotEdit, match=r"moves no references.*documents\.insert_rows"):
        reapplied(change)


def test_a_move_that_no_reference_cares_about_is_carried():
    edited = reapplied(lambda book: book["S"].move_range("A2:A5", cols=7))
    assert documents.cells(edited, "S!H2:H3") == [["Sales"], ["Materials"]]


def test_references_follow_a_renamed_sheet():
    edited = reapplied(lambda book: setattr(book["S"], "title", "Plan 2027"))
    assert changes(documents.rename_sheet(MODEL, "S", "Plan 2027"), edited) == []


def test_a_sheet_is_renamed_and_given_a_row_with_references_written_before_and_after():
    def change(book):
        book["Summary"]["B3"] = "=S!B2"
        book["S"].title = "Plan"
        book["Summary"]["B1"] = "='Plan'!B6"
        book["Plan"].insert_rows(4)
        book.defined_names["Sales"] = DefinedName("Sales", attr_text="Plan!$B$2")
        book["Summary"]["B4"] = "=Sales"

    values = documents.cells(reapplied(change), "Summary!B1:B4")
    assert values == [[250_000], [60_000], [1_000_000], [1_000_000]]


def test_a_sheet_that_was_renamed_moved_and_written_over_is_known_by_its_settings():
    def change(book):
        sheet = book["S"]
        sheet.title = "Plan"
        book.create_sheet("Cover", 0)
        for row in range(2, 7):
            sheet[f"A{row}"], sheet[f"B{row}"], sheet[f"C{row}"] = f"Line {row}", row, None

    assert formula(reapplied(change), "Summary!B1") == "=Plan!B6"


def test_two_sheets_swap_their_names():
    def change(book):
        first, second = book.worksheets
        first.title, second.title, first.title = "Spare", "S", "Summary"

    edited = reapplied(change)
    assert formula(edited, "S!B1") == "=Summary!B6"
    assert str(documents.find(edited, "A shape")[0].address).startswith("Summary")


def test_a_formula_that_moved_follows_a_sheet_whose_name_went_to_another():
    def change(book):
        book["Summary"].insert_rows(1)
        book["S"].title = "Old"
        book.create_sheet("S")

    assert formula(reapplied(change), "Summary!B2") == "=Old!B6"


def test_a_backup_of_a_sheet_does_not_take_its_references():
    def change(book):
        book.copy_worksheet(book["S"]).title = "Backup"
        book["S"]["B2"] = 2_000_000

    edited = reapplied(change)
    assert value(edited, "Summary!B1") == 1_250_000
    assert value(edited, "Backup!B6") == 250_000


def test_sheets_are_added_moved_and_hidden():
    def change(book):
        book.create_sheet("Notes", 0)["A1"] = "=S!B6"
        (chart := BarChart()).add_data(Reference(book["S"], 2, 3, 2, 5))
        book.create_chartsheet("Chart", 0).add_chart(chart)
        book.move_sheet("Summary", -2)
        book["S"].sheet_state = "hidden"

    workbook = loaded(edited := reapplied(change))
    assert workbook.sheetnames == ["Chart", "Summary", "Notes", "S"]
    assert workbook["S"].sheet_state == "hidden"
    assert workbook["S"].print_area == "'S'!$A$1:$C$8"
    assert workbook.active.title != "S"
    assert value(edited, "Notes!A1") == 250_000
    assert validator.new_errors(MODEL, edited) == []


def test_a_deleted_sheet_leaves_nothing_of_itself_and_says_what_it_broke():
    edited = reapplied(lambda book: book.remove(book["S"]))
    assert not any(
        b"Materials" in each or b"A shape" in each for each in parts(edited.data).values()
    )
    assert any("#REF! in Summary!B1" in each for each in edited.notes)


def test_a_deletion_whose_references_were_replaced_reports_no_broken_ones():
    def change(book):
        book["Summary"]["B1"], book["Summary"]["B2"] = 1, 2
        del book.defined_names["Rent"], book["S"]

    assert not any("#REF!" in each for each in reapplied(change).notes)


def test_a_new_sheet_in_the_place_of_a_deleted_one_inherits_nothing():
    def change(book):
        rows = list(book["S"].values)
        del book["S"]
        sheet = book.create_sheet("Public", 0)
        for row in rows:
            sheet.append(row)

    assert b"A shape" not in b"".join(parts(reapplied(change).data).values())


def test_a_sheet_that_may_have_been_renamed_or_replaced_is_refused():
    (workbook := openpyxl.Workbook()).active["A1"] = 5
    workbook.create_sheet("Sums")["A1"] = "=Sheet!A1"

    def change(book):
        book["Sheet"]["A1"], book["Sheet"].title = 6, "Inputs"

    with pytest.raises(CannotEdit, match="rename_sheet"):
        reapplied(change, saved(workbook))


def test_a_new_row_that_was_styled_keeps_its_own_style():
    def change(book):
        book["S"].insert_rows(4)
        for cell in book["S"][4][:3]:
            cell.font = Font(italic=True)

    assert loaded(reapplied(change))["S"]["B4"].font.i
