"""Laying out the changed cells of workbooks and CSV files."""

from datetime import date

import openpyxl
import pytest

from functions import documents
from functions.documents.comparing import cells_of_new, compare_cells
from functions.documents.grids.delimited import DelimitedSheet
from functions.documents.grids.layout import lay_out
from functions.documents.grids.workbooks import WorkbookSheet
from functions.documents.opc.package import Package
from functions.documents.other_files.comparing import compare_other_files
from functions.documents.other_files.text_file import read_text
from office_files import saved


def orders(count=30, change=lambda sheet: None):
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    sheet.title = "Orders"
    sheet.append(["Item", "Due", "Qty", "Price", "Total"])
    for row in range(2, count + 2):
        sheet.append([f"Part {row}", date(2027, 1, 1), row, 10, f"=C{row}*D{row}"])
        for column, code in zip("BDE", ["d mmm yyyy", "$0.00", "$0.00"], strict=True):
            sheet[f"{column}{row}"].number_format = code
    change(sheet)
    return saved(workbook)


@pytest.fixture(scope="module")
def calculated():
    return documents.recalculate(orders()).data


def laid_out(before, after, page=1):
    changes, sheets = compare_cells(Package(before), Package(after))
    return lay_out([WorkbookSheet(*each) for each in sheets], changes, page)


def edited(change, count=30, page=1):
    return laid_out(orders(count), orders(count, change), page)


def typing(**cells):
    return lambda sheet: [sheet.__setitem__(*each) for each in cells.items()]


def cell(grid, name):
    column = [each.name for each in grid.columns].index(name[0])
    return grid.cells[[each.name for each in grid.rows].index(name[1:])][column]


def heads(lines):
    return [(each.name, each.state) for each in lines]


def test_a_changed_cell_has_its_headings_neighbours_formats_and_result(calculated):
    page, others = laid_out(
        calculated, documents.set_cells(calculated, {"D5": 12.5, "D20": 9}).data
    )
    [grid] = page.grids
    assert [each.heading for each in grid.columns] == ["Item", "Due", "Qty", "Price", "Total"]
    assert [each.name for each in grid.rows] == ["4", "5", "6", "19", "20", "21"]
    assert [each.skipped for each in grid.rows] == [0, 0, 0, 12, 0, 0]
    assert [(each.state, each.before, each.after) for each in grid.cells[1]] == [
        ("same", None, "Part 5"),
        ("same", None, "1 Jan 2027"),
        ("same", None, "5"),
        ("edited", "$10.00", "$12.50"),
        ("result", "$50.00", "$62.50"),
    ]
    assert [each.kind for each in others] == ["result", "result"]


@pytest.mark.parametrize(
    ("value", "before", "after", "notes"),
    [
        (19.999, "$10.00", "$20.00", ["exactly 19.999"]),
        (10.001, "10", "10.001", []),
        ("10", "10", "10 (as text)", []),
        (None, "$10.00", None, []),
    ],
)
def test_a_number_format_hides_nothing_of_what_was_typed(value, before, after, notes):
    found = cell(edited(typing(D5=value))[0].grids[0], "D5")
    assert (found.before, found.after, found.notes) == (before, after, notes)


def test_a_changed_formula_is_given_as_it_is_typed():
    [grid] = edited(typing(E5="=_xlfn.IFS(C5>0,C5)", E6=7))[0].grids
    assert cell(grid, "E5").formulas == ("=C5*D5", "=IFS(C5>0,C5)")
    assert cell(grid, "E6").formulas == ("=C6*D6", "")
    assert cell(grid, "E6").notes == ["now a fixed value"]


def test_a_filled_formula_is_given_once_and_one_that_is_no_copy_stands_out():
    [grid] = edited(typing(E5="=C5*2", E6="=C6*2", E7="=C6*2", E8="=C8*2"))[0].grids
    cells = [cell(grid, f"E{row}") for row in range(5, 9)]
    assert [each.filled_from for each in cells] == [None, "E5", None, "E5"]
    assert cells[2].formulas == ("=C7*D7", "=C6*2")


def test_in_a_list_of_text_the_first_row_has_the_headings():
    def people(remark):
        rows = ["Al", "Ely"], ["Bo", "Rye", "Late"], ["Cy", "Ayr", remark]
        return sheet_of(["Name", "Town", "Remark"], *rows)

    [grid] = laid_out(people("New"), people("Gone"))[0].grids
    assert [each.heading for each in grid.columns] == ["Name", "Town", "Remark"]


def sheet_of(*rows, merged=()):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    for each in merged:
        workbook.active.merge_cells(each)
    return saved(workbook)


def headings(page):
    return [[each.heading for each in grid.columns] for grid in page.grids]


@pytest.mark.parametrize("gap", [[], [[]]], ids=["touching", "apart"])
def test_each_table_of_a_sheet_has_its_own_headings(gap):
    def tables(figure):
        sales, rents = ["Item", "Qty", "Price"], ["Item", "Qty", "Rent"]
        rows = [["Tea", 1, figure]] * 2
        return sheet_of(sales, *rows, *gap, rents, *rows)

    page, _ = laid_out(tables(1), tables(2))
    assert [each[-1] for each in headings(page)] == ["Price", "Rent"]


def test_a_title_heads_no_column_and_a_merged_label_is_in_each_of_its_rows():
    def plan(author, figure):
        rows = ["Plan"], [author], [], ["Region", "H1", "H2"], ["North", 1, 2], [None, 3, figure]
        return sheet_of(*rows, merged=["A1:C1", "A5:A6"])

    page, _ = laid_out(plan("By Al", 4), plan("By Bo", 5))
    assert headings(page) == [[None], ["Region", "H1", "H2"]]
    assert cell(page.grids[1], "A6").after == "North"


def test_a_new_row_shows_the_cells_that_it_lacks():
    [grid] = edited(lambda sheet: sheet.append(["Fee"]), count=3)[0].grids
    assert cell(grid, "E5").after is None


def test_a_change_of_spaces_is_said():
    [grid] = edited(typing(A2="Part 2 ", A3="Part 9"), count=3)[0].grids
    assert [cell(grid, x).differs_only_in_spaces for x in ("A2", "A3")] == [True, False]


def test_a_new_workbook_is_one_grid_for_each_sheet(calculated):
    sheets = [WorkbookSheet(*each) for each in cells_of_new(Package(calculated))]
    [grid] = lay_out(sheets, [], 1)[0].grids
    assert [each.after for each in grid.cells[0]] == ["Item", "Due", "Qty", "Price", "Total"]
    assert (cell(grid, "E2").after, cell(grid, "E2").formulas) == ("$20.00", ("", "=C2*D2"))


def test_inserted_and_deleted_rows_are_in_their_places_and_move_nothing_else(calculated):
    after = documents.insert_rows(
        documents.delete_rows(calculated, "Orders", 7), "Orders", 4, [["Fee"]]
    )
    [grid] = laid_out(calculated, after.data)[0].grids
    assert heads(grid.rows) == [
        ("3", "kept"),
        ("4", "inserted"),
        *((name, "kept") for name in "567"),
        ("7", "deleted"),
        ("8", "kept"),
    ]
    assert [row[0].before for row in grid.cells if row[0].before] == ["Part 7"]


def test_a_deleted_column_keeps_its_heading_and_values(calculated):
    [grid] = laid_out(calculated, documents.delete_columns(calculated, "Orders", "B").data)[0].grids
    assert heads(grid.columns)[:3] == [("A", "kept"), ("B", "deleted"), ("B", "kept")]
    assert [each.heading for each in grid.columns][:3] == ["Item", "Due", "Qty"]
    assert grid.cells[1][1].before == "1 Jan 2027"


def test_hidden_sheets_rows_and_columns_are_said():
    def hide(sheet):
        sheet.parent.create_sheet("Cover")
        sheet.sheet_state, sheet["D5"] = "hidden", 0
        sheet.row_dimensions[5].hidden = sheet.column_dimensions["C"].hidden = True

    page, others = edited(hide)
    [grid] = page.grids
    assert grid.note == "hidden sheet"
    assert [each.name for each in (*grid.rows, *grid.columns) if each.note] == ["5", "C"]
    assert cell(grid, "D5").notes == ["in a hidden row"]
    assert [each.kind for each in others].count("visibility") == 3


def test_rows_come_a_page_at_a_time_and_those_of_later_pages_stay_listed():
    change = typing(**{f"D{row}": 11 for row in range(2, 62)})
    page, others = edited(change, count=60)
    assert (page.count, page.total) == (50, 60)
    assert [each.address for each in others] == [f"Orders!D{row}" for row in range(52, 62)]
    assert edited(change, count=60, page=2)[0].grids[0].rows[0].name == "52"


def test_scattered_cells_get_narrow_grids():
    def scatter(sheet):
        for number in range(1, 31):
            sheet.cell(number * 1000, number * 100, "x")

    page, others = edited(scatter)
    assert max(len(each.columns) for each in page.grids) <= 7
    assert others == []


def test_what_does_not_fit_in_the_grid_stays_listed():
    def widen(sheet):
        sheet["A3"] = "long " * 200
        for column in range(6, 51):
            sheet.cell(2, column, 1)

    page, others = edited(widen)
    assert "do not fit: 4" in page.grids[0].note
    assert [x.address[7:] for x in others] == ["AU2", "AV2", "AW2", "AX2", "A3"]


def test_a_formula_that_did_not_follow_its_cells_stays_listed_with_the_reason():
    _, others = edited(lambda sheet: sheet.insert_rows(2))
    assert any("which would now be" in (each.before or "") for each in others)


def laid_out_csv(before, after):
    sheet = DelimitedSheet.of(read_text(before), read_text(after))
    return lay_out([sheet], compare_other_files(before, after, "a.csv", "a.csv").changes, 1)


def test_a_csv_file_shares_the_grid_and_a_change_of_quotes_stays_listed():
    page, others = laid_out_csv(
        b"item;price\ntea;4\nmilk;2\nrice;3\noil;7\n", b'item;price\ntea;5\nmilk;2\n"oil";7\n'
    )
    [grid] = page.grids
    assert [each.heading for each in grid.columns] == ["item", "price"]
    assert (cell(grid, "B2").before, cell(grid, "B2").after) == ("4", "5")
    assert ("4", "deleted") in heads(grid.rows)
    assert [each.after for each in others] == ['"oil";7']


def test_a_new_column_of_a_csv_file_leaves_the_others_unchanged():
    [grid] = laid_out_csv(b"item,price\ntea,4\n", b"item,qty,price\ntea,9,4\n")[0].grids
    assert heads(grid.columns) == [("A", "kept"), ("B", "inserted"), ("C", "kept")]
    assert [each.state for each in grid.cells[1]] == ["same", "edited", "same"]


def test_a_csv_file_that_begins_with_figures_has_no_headings_unless_they_are_years():
    assert headings(laid_out_csv(b"tea,4\noil,7\n", b"tea,4\noil,8\n")[0]) == [[None, None]]
    page, _ = laid_out_csv(b"item,2027\noil,7\n", b"item,2027\noil,8\n")
    assert headings(page) == [["item", "2027"]]


def test_a_moved_column_of_a_csv_file_says_where_it_was():
    [grid] = laid_out_csv(b"item,qty,price\ntea,9,4\n", b"item,price,qty\ntea,9,4\n")[0].grids
    assert [each.note for each in grid.columns if each.note] in (["was B"], ["was C"])


def test_a_csv_file_with_a_line_break_in_a_value_has_no_grid():
    assert DelimitedSheet.of(read_text(b'a,b\n"x\ny",1\n'), read_text(b"a,b\nx,1\n")) is None
