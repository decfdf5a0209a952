"""The three-way merge of workbooks. openpyxl reads the results."""

from contextlib import suppress
from copy import copy
from functools import cache
from io import BytesIO

import pytest
from lxml import etree
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.drawing.image import Image
from openpyxl.formatting.rule import CellIsRule, ColorScaleRule
from openpyxl.styles import Alignment, Color, Font, PatternFill
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.table import Table

from functions import documents
from functions.documents import Formula, MergeConflict
from office_files import parts, rewritten
from reapplied import reapplied
from rich_files import picture
from rich_workbook import accounts
from validator import new_errors
from workbooks import SHEET, edited, first_sheet, loaded, noted, stored, table_of, written

GOODS = [["Tea", 1, 10], ["Rice", 2, 20], ["Oil", 3, 30], ["Salt", 4, 40]]
YELLOW = PatternFill("solid", fgColor="FFFF00")


@cache
def stock(total=True):
    """Return a list in A1:D5, whose formulas in D are shared as Excel shares them."""

    def build(_, sheet):
        sheet.write_row("A1", ["Item", "Count", "Price", "Worth"])
        for row, (item, count, price) in enumerate(GOODS, 2):
            sheet.write_row(f"A{row}", [item, count, price])
            sheet.write_formula(f"D{row}", f"=B{row}*C{row}", None, count * price)
        if total:
            sheet.write("A6", "Total")
            sheet.write_formula("D6", "=SUM(D2:D5)", None, 300)

    shared = {"<f>B2*C2</f>": '<f t="shared" ref="D2:D5" si="0">B2*C2</f>'}
    shared |= {f"<f>B{n}*C{n}</f>": '<f t="shared" si="0"/>' for n in (3, 4, 5)}
    return rewritten(written(build), SHEET, shared)


@cache
def orders():
    """Return the same goods as a table."""

    def build(_, sheet):
        columns = [{"header": each} for each in ("Item", "Count", "Price")]
        sheet.add_table("A1:C5", {"name": "Goods", "columns": columns, "data": GOODS})

    return written(build)


def put(**cells):
    """Return the edit that writes these cells of the sheet "S"."""
    values = {f"S!{at}": Formula(x) if str(x)[0] == "=" else x for at, x in cells.items()}
    return lambda file: documents.set_cells(file, values)


def call(helper, *arguments):
    return lambda file: helper(file, *arguments)


def change(edit):
    """Return the edit that `edit(first_sheet)` makes through openpyxl."""
    return lambda file: reapplied(getattr(file, "data", file), lambda _, sheet: edit(sheet))


def style(cell, **aspects):
    return change(lambda sheet: [setattr(sheet[cell], *each) for each in aspects.items()])


def insert(row, *values):
    return call(documents.insert_rows, "S", row, [list(values)])


def append(*rows):
    return call(documents.append_rows, "S", list(rows))


def delete(row, count=1):
    return call(documents.delete_rows, "S", row, count)


def sort(area="S!A2:D5"):
    return call(documents.sort_rows, area, "A")


def both_ways(base, one, other):
    """Return the merges in which either edit is ours, and so is the one that is carried."""
    sides = one(base), other(base)
    return documents.merge(base, *sides), documents.merge(base, *reversed(sides))


def rows_of(file, **options):
    return [list(row) for row in first_sheet(file, **options).iter_rows(values_only=True)]


def contents(file):
    """Return each sheet's name, formulas and results."""
    books = loaded(file), loaded(file, data_only=True)
    cells = ((x.title, cell) for book in books for x in book for row in x.rows for cell in row)
    return [(name, x.coordinate, getattr(x.value, "text", x.value)) for name, x in cells]


def conflicts(base, one, other):
    """Return the conflicts of two edits, which must be at the same places either way round."""
    sides, found = (one(base), other(base)), []
    for ours, theirs in (sides, sides[::-1]):
        with pytest.raises(MergeConflict) as raised:
            documents.merge(base, ours, theirs)
        found.append(raised.value.conflicts)
    assert {each.address for each in found[0]} == {each.address for each in found[1]}
    return found[0]


INSERT_COLUMN = call(documents.insert_columns, "S", "B", 1)
RENAME = call(documents.rename_sheet, "S", "Stock")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (put(B4=9), insert(3, "Figs", 5, 50)),
        (put(C3=9), INSERT_COLUMN),
        (put(B2=9), sort()),
        (put(F1="=B4+C5"), insert(3, "Figs", 5, 50)),
        (put(F1="=S!B4+C5"), RENAME),
        (put(F1="=B2:B3*2"), put(B3=8)),
        (insert(5, "Figs", 5, 50), insert(3, "Nuts", 6, 60)),
        (insert(3, "Figs"), INSERT_COLUMN),
        (delete(4), delete(2)),
    ],
)
def test_a_merge_is_what_one_edit_after_the_other_gives(first, second):
    expected = contents(second(first(stock())))
    for merged in both_ways(stock(), first, second):
        assert contents(merged) == expected


def test_a_row_that_one_side_deleted_goes_from_the_others_sorted_list():
    for merged in both_ways(stock(), delete(3), sort()):
        assert stored(merged, "A2:A5") == ["Oil", "Salt", "Tea", "Total"]
        assert stored(merged, "D5") == [260]


def test_a_value_and_two_formats_in_one_cell_all_survive():
    bold = style("B2", font=Font(name="Calibri", sz=11, b=True, color=Color(theme=1)))
    red = style("B2", font=Font(name="Calibri", sz=11, color="FF0000"), fill=YELLOW)
    for merged in both_ways(stock(), lambda file: bold(put(B2=5)(file)), red):
        cell = first_sheet(merged)["B2"]
        assert cell.value == 5
        assert cell.font.b
        assert cell.font.color.rgb == "00FF0000"
        assert cell.fill.fgColor.rgb == "00FFFF00"


@pytest.mark.parametrize(
    "edit", [put(B2=5), insert(3, "Figs", 5, 50), delete(3), append(["Figs", 5, 50]), sort()]
)
def test_what_both_sides_did_is_done_once(edit):
    merged = documents.merge(stock(), put(F1="a")(edit(stock())), put(G1="b")(edit(stock())))
    assert contents(merged) == contents(put(F1="a", G1="b")(edit(stock())))


def test_rows_that_both_added_above_a_total_are_all_in_it():
    worth = Formula("=B6*C6")
    figs, nuts = append(["Figs", 5, 10, worth]), append(["Nuts", 6, 10, worth])
    for merged in both_ways(stock(), figs, nuts):
        assert sorted(stored(merged, "A6:A7")) == ["Figs", "Nuts"]
        assert rows_of(merged)[7] == ["Total", None, None, "=SUM(D2:D7)"]
        assert stored(merged, "D8") == [410]


def test_rows_that_both_appended_to_a_list_continue_its_running_balance():
    base = table_of([["Item", "Paid", "Balance"], ["Tea", 1, "=B2"], ["Oil", 2, "=C2+B3"]])
    ours = append(["Figs", 4, Formula("=C3+B4")], ["Nuts", 8, Formula("=C4+B5")])(base)
    merged = documents.merge(base, ours, append(["Rice", 16, Formula("=C3+B4")])(base))
    assert rows_of(merged)[3:] == [
        ["Rice", 16, "=C3+B4"],
        ["Figs", 4, "=C4+B5"],
        ["Nuts", 8, "=C5+B6"],
    ]
    assert stored(merged, "C6") == [31]


def test_a_row_is_never_appended_below_a_total_that_the_other_added():
    close = put(A6="Jam", B6=7, C6=1, A7="Total", D7="=SUM(D2:D6)")
    found = conflicts(stock(total=False), append(["Figs", 5, 2]), close)
    assert found[0].address == "S!A6"


VAT = put(E1="VAT", **{"E2:E5": "=D2*0.2"}, E6="=SUM(E2:E5)", G1="=SUM(B2:B5)")


def test_new_ranges_take_in_a_row_over_which_the_other_stretched_its_total():
    for merged in both_ways(stock(), VAT, append(["Figs", 5, 10, Formula("=B6*C6")])):
        assert first_sheet(merged)["E7"].value == "=SUM(E2:E6)"
        assert stored(merged, "G1") == [15]
        assert noted(merged, "missing at S!E6")


def test_a_note_says_which_new_ranges_leave_out_the_others_rows():
    for merged in both_ways(stock(total=False), put(G1="=SUM(B2:B5)"), append(["Figs", 5, 10])):
        assert first_sheet(merged)["G1"].value == "=SUM(B2:B5)"
        assert noted(merged, "at S!G1 read a range that ends just above")


def test_a_table_takes_in_the_rows_that_both_appended():
    base = put(F1="=SUM(Goods[Count])", G1="=SUM(C2:C5)")(orders()).data
    for merged in both_ways(base, append(["Figs", 5, 1]), append(["Nuts", 6, 2], ["Jam", 7, 3])):
        assert first_sheet(merged).tables["Goods"].ref == "A1:C8"
        assert sorted(stored(merged, "A6:A8")) == ["Figs", "Jam", "Nuts"]
        assert stored(merged, "F1:G1") == [28, 106]


def test_both_may_append_to_a_table_whose_formulas_do_not_name_it():
    def build(_, sheet):
        columns = [{"header": "Item"}, {"header": "Count"}, {"formula": "=2*[@Count]"}]
        sheet.add_table("A1:C3", {"columns": columns, "data": [["Tea", 1], ["Oil", 2]]})

    base = written(build)
    merged = documents.merge(base, append(["Figs", 5])(base), append(["Nuts", 6])(base))
    assert stored(merged, "C4:C5") == [12, 10]


def test_an_appended_row_is_undone_though_the_table_was_sorted_since():
    after = append(["Figs", 5, 50])(orders()).data
    undone = documents.merge(after, orders(), sort("Goods")(after))
    assert stored(undone, "A2:A5") == ["Oil", "Rice", "Salt", "Tea"]
    assert first_sheet(undone).tables["Goods"].ref == "A1:C5"


def test_a_new_formula_follows_a_column_that_the_other_renamed():
    for merged in both_ways(orders(), put(F1="=SUM(Goods[Count])"), put(B1="Number")):
        assert first_sheet(merged)["F1"].value == "=SUM(Goods[Number])"
        assert stored(merged, "F1") == [10]


def test_both_may_insert_columns_into_a_table():
    def column(at, header):
        return lambda file: put(**{f"{at}1": header})(documents.insert_columns(file, "S", at, 1))

    for merged in both_ways(orders(), column("B", "Origin"), column("C", "Unit")):
        table = first_sheet(merged).tables["Goods"]
        assert table.column_names == ["Item", "Origin", "Count", "Unit", "Price"]
        assert rows_of(merged)[0] == table.column_names


def new_sheet(name, formula="=S!B4"):
    return change(lambda sheet: sheet.parent.create_sheet(name).append([name, formula]))


def test_sheets_that_both_added_follow_the_others_changes():
    theirs = lambda file: RENAME(delete(2)(new_sheet("Theirs")(file)))  # noqa: E731
    for merged in both_ways(stock(), new_sheet("Ours"), theirs):
        book = loaded(merged)
        assert sorted(book.sheetnames) == ["Ours", "Stock", "Theirs"]
        assert book["Ours"]["B1"].value == "=Stock!B3"
        assert loaded(merged, data_only=True)["Ours"]["B1"].value == 3


def test_a_file_that_openpyxl_saved_gets_its_results_back():
    theirs = edited(stock(), lambda book: book["S"].cell(3, 3, 100))
    for sides in ((put(B2=5)(stock()), theirs), (theirs, put(B2=5)(stock()))):
        assert stored(documents.merge(stock(), *sides), "D2:D6") == [50, 200, 90, 160, 500]


def test_results_that_the_kept_file_lacks_are_calculated():
    base = edited(stock(), lambda book: None)
    assert stored(documents.merge(base, put(F1=1)(base), put(B2=5)(base)), "D2:D3") == [50, 40]


def test_what_openpyxl_drops_is_no_conflict():
    def build(book, sheet):
        sheet.write_column("A1", [1, 2, 3])
        chart = book.add_chart({"type": "column"})
        chart.add_series({"values": "=S!$A$1:$A$3"})
        sheet.insert_chart("D2", chart)
        sheet.insert_textbox("D20", "Draft")

    base = written(build)
    ours = edited(base, lambda book: book["S"].cell(1, 1, 7))
    theirs = documents.replace(base, {"Draft": "Final"})
    merged = documents.merge(base, ours, theirs)
    assert stored(merged, "A1") == [7]
    assert b"Final" in parts(merged.data)["xl/drawings/drawing1.xml"]
    assert any("saved by openpyxl" in each for each in merged.notes)

    older = edited(base, lambda book: None)
    older = rewritten(older, "docProps/core.xml", {'W3CDTF">2': 'W3CDTF">1'})
    with pytest.raises(MergeConflict):  # As in an undo, which is to remove the text box.
        documents.merge(base, older, theirs)


def test_a_deleted_last_row_leaves_no_blank_one_and_conflicts_once_with_an_edit():
    head = ["Item", "Count", "Price"]
    base, ours = table_of([head, *GOODS]), table_of([head, *GOODS[:3]])
    assert len(rows_of(documents.merge(base, ours, put(B2=5)(base)))) == 4
    [conflict] = conflicts(base, lambda _: ours, put(B5=9))
    assert "deleted" in conflict.reason


TEA, RICE, OIL, SALT = ["Tea", 2, 5], ["Rice", 3, 4], ["Oil", 5, 4], ["Salt", 5, 5]


def listed(*rows):
    """Return the edit that writes a list anew, so that only its values tell what moved."""
    return lambda _: table_of([["Item", "Count", "Price"], *rows])


FOUR = listed(TEA, RICE, OIL, SALT)(None)


def test_an_edit_follows_a_row_that_moved_up_between_a_deletion_and_a_new_row():
    for merged in both_ways(FOUR, put(B5=3), listed(TEA, RICE, SALT, ["Figs", 3, 4])):
        assert rows_of(merged)[3:] == [["Salt", 3, 5], ["Figs", 3, 4]]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (put(C4=9), listed(TEA, RICE, SALT, ["Figs", 3, 4])),
        (put(D5="Late"), listed(TEA, RICE, OIL, ["Figs", 3, 4])),
        (listed(TEA, RICE, OIL), listed(["Salt", 5, 6], RICE, OIL)),
        (listed(TEA, RICE, SALT), listed(["Figs", 1, 1], OIL, TEA, RICE, SALT)),
    ],
)
def test_an_edit_never_goes_to_the_record_that_took_its_rows_place(one, other):
    assert conflicts(FOUR, one, other)


def test_an_edit_never_goes_to_a_record_that_moved_up_and_was_edited():
    base = listed(TEA, ["Oil", 5, 4, "a", "x"], ["Salt", 6, 4, "b", "y"])(None)
    theirs = listed(TEA, ["Salt", 6, 4, "b", "z"], ["Figs", 1, 4, "c", "w"])
    assert conflicts(base, put(C3=9), theirs)[0].address == "S!C3"


def test_similar_rows_that_were_edited_in_place_have_not_moved():
    base = listed([1, 2, 3, 4, 10], [1, 2, 3, 4, 20])(None)
    merged = documents.merge(base, put(B2=9)(base), put(D2=7, E2=0, E3=0)(base))
    assert rows_of(merged)[1] == [1, 9, 3, 7, 0]


def test_a_sort_and_a_deletion_that_both_made_are_made_once():
    same = listed(OIL, SALT, TEA)(None)
    merged = documents.merge(FOUR, put(F9="a")(same), put(G9="b")(same))
    assert contents(merged) == contents(put(F9="a", G9="b")(same))


def validation(cells, choices):
    return change(
        lambda x: x.add_data_validation(DataValidation("list", f'"{choices}"', sqref=cells))
    )


def name(text, meaning):
    return change(lambda x: x.parent.defined_names.add(DefinedName(text, attr_text=meaning)))


def note(cell, text):
    return style(cell, comment=Comment(text, "Ann"))


def width(size):
    return change(lambda sheet: setattr(sheet.column_dimensions["B"], "width", size))


def decorate(row, label):
    """Return an edit that gives a sheet one of each feature, at a row or named by a label."""

    def edit(sheet):
        sheet.merge_cells(f"F{row}:G{row}")
        sheet[f"A{row}"].comment = Comment(label, "Ann")
        sheet[f"A{row}"].hyperlink = f"https://example.com/{label}"
        sheet.add_data_validation(DataValidation("list", f'"{label}"', sqref=f"B{row}"))
        rule = CellIsRule("greaterThan", [f"$B${row}"], font=Font(sz=10 + row))
        sheet.conditional_formatting.add(f"C{row}", rule)
        sheet.parent.defined_names.add(DefinedName(label, attr_text=f"S!$B${row}"))
        sheet.row_dimensions[row].height = 10 * row
        chart = BarChart()
        chart.add_data(Reference(sheet, 2, row, 2, row + 1))
        sheet.add_chart(chart, f"J{row}")
        sheet.add_image(Image(BytesIO(picture())), f"T{row}")

    return change(edit)


def test_the_features_that_both_added_follow_an_inserted_row():
    theirs = lambda file: insert(2, "Figs", 5, 50)(put(B4=77)(decorate(2, "Theirs")(file)))  # noqa: E731
    for merged in both_ways(stock(), decorate(4, "Ours"), theirs):
        sheet = first_sheet(merged)
        for row, label in ((3, "Theirs"), (5, "Ours")):
            assert f"F{row}:G{row}" in sheet.merged_cells
            assert sheet[f"A{row}"].comment.text == label
            assert sheet[f"A{row}"].hyperlink.target.endswith(label)
            assert sheet.parent.defined_names[label].value == f"S!$B${row}"
            assert sheet.row_dimensions[row].height == 10 * (row - 1)
            [[rule]] = [x.rules for x in sheet.conditional_formatting if f"C{row}" in x]
            assert rule.formula == [f"$B${row}"]
            assert rule.dxf.font.sz == 9 + row
        rules = {str(x.sqref): x.formula1 for x in sheet.data_validations.dataValidation}
        assert rules == {"B2:B3": '"Theirs"', "B5": '"Ours"'}
        assert len(sheet._images) == 2
        series = {x.series[0].val.numRef.f: x.series[0].val.numRef for x in sheet._charts}
        assert [each.v for each in series["'S'!$B$5:$B$6"].numCache.pt] == [77, 4]
    assert not new_errors(stock(), merged)


def test_the_same_colour_scale_over_another_range_stays_a_rule_of_its_own():
    scale = ColorScaleRule("min", None, "FFFFFF", end_type="max", end_color="FF0000")
    base = change(lambda x: x.conditional_formatting.add("B2:B5", scale))(stock()).data
    ours = change(lambda x: x.conditional_formatting.add("C2:C5", copy(scale)))(base)
    merged = documents.merge(base, ours, put(B2=5)(base))
    assert sorted(str(x.sqref) for x in first_sheet(merged).conditional_formatting) == [
        "B2:B5",
        "C2:C5",
    ]


def test_an_edit_follows_a_sheet_that_the_other_moved_and_hid():
    def move_and_hide(sheet):
        sheet.parent.move_sheet("S", 1)
        sheet.sheet_state = "hidden"

    base = new_sheet("Other")(stock()).data
    for merged in both_ways(base, put(B4=9), change(move_and_hide)):
        book = loaded(merged, data_only=True)
        assert book.sheetnames == ["Other", "S"]
        assert book["S"].sheet_state == "hidden"
        assert book["Other"]["B1"].value == 9


def test_one_side_may_move_a_chart_while_the_other_gives_it_a_title():
    title = change(lambda sheet: setattr(sheet._charts[0], "title", "Counts"))
    move = change(lambda sheet: setattr(sheet._charts[0], "anchor", "H20"))
    for merged in both_ways(accounts(), title, move):
        [chart] = first_sheet(merged)._charts
        assert chart.title.tx.rich.p[0].r[0].t == "Counts"
        assert chart.anchor._from.row == 19


def test_replies_that_both_added_to_one_thread_are_kept(corpus):
    files = (each.read_bytes() for each in sorted(corpus.glob("*.xlsx")))
    threads = ((x, part) for x in files for part in parts(x) if "threadedComments/" in part)
    base, part = next(threads, None) or pytest.skip("No workbook here has a comment thread.")
    first = etree.fromstring(parts(base)[part])[0]

    def reply(text, digit):
        id = f"{{{digit * 8}-0000-4000-8000-000000000000}}"
        attributes = {**first.attrib, "id": id, "parentId": first.get("id")}
        spelled = " ".join(f'{name}="{value}"' for name, value in attributes.items())
        message = f"<threadedComment {spelled}><text>{text}</text></threadedComment>"
        return lambda file: rewritten(
            file, part, {"</ThreadedComments>": f"{message}</ThreadedComments>"}
        )

    for merged in both_ways(base, reply("Agreed", "1"), reply("Not so", "2")):
        assert {"Agreed", "Not so"} <= set(etree.fromstring(parts(merged.data)[part]).itertext())


def test_a_new_table_and_a_hidden_column_survive():
    table = change(lambda sheet: sheet.add_table(Table(displayName="Goods", ref="A1:C5")))
    hide = change(lambda sheet: setattr(sheet.column_dimensions["C"], "hidden", True))
    for merged in both_ways(stock(), lambda file: hide(table(file)), insert(3, "Figs", 5, 50)):
        assert first_sheet(merged).tables["Goods"].ref == "A1:C6"
        assert first_sheet(merged).column_dimensions["C"].hidden


@pytest.mark.parametrize(
    ("one", "other", "address", "reason"),
    [
        (put(D6="=SUM(D2:D4)"), put(D6="=SUM(D3:D5)"), "S!D6", "both changed"),
        (put(B3=5), delete(3), "S!B3", "deleted"),
        (put(F3="Late"), delete(3), "S!F3", "deleted"),
        (put(C3=5), call(documents.delete_columns, "S", "C", 1), "S!C3", "deleted"),
        (put(F1="=B3"), delete(3), "S!F1", "refers to something that the other deleted"),
        (put(F1="=B3"), sort(), "S!F1", "another order"),
        (name("Rice", "S!$B$3"), delete(3), "name 'Rice'", "the other deleted"),
        (note("B3", "Why?"), delete(3), "S", "the other deleted"),
        (insert(4, "Figs", 5, 50), delete(3, 2), "S, row 4", "deleted what lies round it"),
        (insert(4, "Figs", 5, 50), insert(4, "Figs", 6, 50), "S, row 4", "the same thing"),
        (insert(4, "Figs", 5, 50), sort(), "S, row 4", "changed the order"),
        (RENAME, call(documents.rename_sheet, "S", "Goods"), "S", "both changed"),
        (new_sheet("New"), new_sheet("New", 5), "New", "different sheet with this name"),
        (name("Rate", "1"), name("Rate", "2"), "name 'Rate'", "both changed"),
        (note("B3", "Why?"), note("B3", "How?"), "S!B3, comment", "both changed"),
        (validation("B2:B3", "a"), validation("B3:B4", "b"), "S!B3", "both changed"),
        (width(20), width(30), "S, column B", "both changed"),
        (change(lambda x: x.merge_cells("F1:G1")), put(G1=5), "S!G1", "merged it"),
        (put(F1="=B2:B4"), put(F2=5), "S!F2", "array formula"),
        (
            style("B2", alignment=Alignment("left")),
            style("B2", alignment=Alignment("right")),
            "S!B2",
            "both changed",
        ),
    ],
)
def test_conflicts(one, other, address, reason):
    [conflict] = conflicts(stock(), one, other)
    assert conflict.address == address
    assert reason in conflict.reason


def test_a_conflict_is_at_its_place_in_the_base_and_has_both_values():
    [conflict] = conflicts(stock(), put(B4=5), lambda x: insert(2, "Figs", 5, 50)(put(B4=6)(x)))
    assert conflict.address == "S!B4"
    assert conflict.ours == "5"
    assert conflict.theirs == "6"


@pytest.mark.parametrize("edit", [put(B2=5), new_sheet("New")])
def test_an_edit_that_needs_a_deleted_sheet_conflicts(edit):
    base = new_sheet("Other", 1)(stock()).data
    [conflict] = conflicts(base, edit, call(documents.delete_sheet, "S"))
    assert "deleted" in conflict.reason


@pytest.mark.parametrize("row", [2, 3, 4])
def test_an_edit_among_identical_rows_conflicts_with_deleting_one_of_them(row):
    base = table_of([["Item", "Count"], *[["Tea", 1]] * 3, ["Oil", 2], ["Salt", 3]])
    [conflict] = conflicts(base, put(**{f"B{row}": 5}), delete(3))
    assert conflict.address == f"S!B{row}"


def test_a_new_value_never_lands_in_a_column_that_replaced_its_own():
    def replace_price(file):
        file = documents.insert_columns(documents.delete_columns(file, "S", "C"), "S", "C")
        return put(C1="Origin")(file)

    [conflict] = conflicts(table_of([["Item", "Count", "Price"], *GOODS]), put(C6=5), replace_price)
    assert conflict.address == "S!C6"


def test_an_edit_never_lands_on_another_record_after_a_sort_and_a_deletion():
    base = table_of([["Item", "Count", "Note"], *[[each, n] for n, each in enumerate("fbdaec")]])
    theirs = sort("S!A2:C6")(delete(3)(base))
    for row, item in enumerate("fbdaec", 2):
        with suppress(MergeConflict):
            merged = documents.merge(base, put(**{f"C{row}": "Late"})(base), theirs)
            assert [each[0] for each in rows_of(merged) if each[2] == "Late"] == [item]


@pytest.mark.parametrize(
    "action",
    [
        call(documents.delete_rows, "Sales", 3, 1),
        call(documents.insert_columns, "Sales", "B", 1),
        call(documents.append_rows, "Shares", [["W", 0.1]]),
        call(documents.sort_rows, "Sales!A2:D7", "A"),
        call(documents.rename_sheet, "Sales", "Goods"),
        call(documents.delete_sheet, "Sales"),
        change(lambda sheet: setattr(sheet["A2"], "comment", Comment("Why?", "Ann"))),
    ],
)
def test_an_action_is_undone_through_a_later_edit(action):
    later = call(documents.set_cells, {"Summary!A9": "Later"})
    before, after = accounts(), action(accounts()).data
    undone = documents.merge(after, before, later(after))
    left = documents.diff(later(before), undone).changes
    assert not [each for each in left if each.kind != "result" and each.address != "styles"]


def test_an_appended_row_is_undone_though_another_was_appended_below_it():
    after = append(["Figs", 5, 50])(orders()).data
    undone = documents.merge(after, orders(), append(["Nuts", 6, 60])(after))
    assert rows_of(undone)[4:] == [["Salt", 4, 40], ["Nuts", 6, 60]]
    assert first_sheet(undone).tables["Goods"].ref == "A1:C6"


def test_an_edit_of_ours_survives_beside_what_people_did_in_excel(workbook_edits):
    smallest = sorted(workbook_edits.glob("*-after.xlsx"), key=lambda each: each.stat().st_size)[:4]
    for path in smallest:
        before = path.with_name(path.name.replace("-after", "-before")).read_bytes()
        after, edit = path.read_bytes(), new_sheet("Ours", 5)
        merged = documents.merge(before, edit(before), after)
        assert set(contents(merged)) == {
            *contents(after),
            ("Ours", "A1", "Ours"),
            ("Ours", "B1", 5),
        }
