"""A workbook's diff warns of what a reader would not see, and of nothing else."""

from io import BytesIO

import pytest
import xlsxwriter
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.drawing.image import Image
from openpyxl.formatting.rule import CellIsRule, FormulaRule
from openpyxl.styles import Color, Font, PatternFill
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.table import Table, TableStyleInfo

import office_files as office
from functions import documents
from functions.documents.opening import open_package
from functions.documents.reading.concealment import newly_concealed
from ontofn_demo.office import image
from workbooks_by_hand import resaved, with_cell, with_column, with_row, with_sheet, workbook

SHEET = "xl/worksheets/sheet1.xml"
WHITE = Font(color="FFFFFF")
NAVY = PatternFill("solid", fgColor="000080", bgColor="000080")


def warnings(before, after):
    return documents.diff(before, after).warnings


def with_rule(cells, rule):
    return lambda sheet: sheet.conditional_formatting.add(cells, rule)


def with_picture(cell):
    def add(sheet):
        picture = Image(BytesIO(image()))
        picture.width, picture.height = 70, 22
        sheet.add_image(picture, cell)

    return add


def with_window(**attributes):
    def change(sheet):
        for name, value in attributes.items():
            setattr(sheet.parent.views[0], name, value)

    return change


def filtered(sheet):
    sheet.auto_filter.ref = "A1:B3"
    sheet.auto_filter.add_filter_column(0, ["Tea"])
    sheet.row_dimensions[3].hidden = True


def grouped(sheet):
    sheet.row_dimensions.group(2, 3, hidden=True)


def without_height(sheet):
    sheet.sheet_format.zeroHeight, sheet.sheet_format.defaultRowHeight = True, 0


def with_hidden_name(sheet):
    sheet.parent.defined_names["Cap"] = DefinedName("Cap", attr_text="5", hidden=True)


def in_table(sheet):
    style = TableStyleInfo(name="TableStyleMedium2")
    sheet.add_table(Table(displayName="Stock", ref="A1:B3", tableStyleInfo=style))


SMALL_PRINT = CellRichText("Malt", TextBlock(InlineFont(color="FFFFFF"), " is not included"))
CONCEALMENTS = [
    (with_sheet(sheet_state="hidden"), "Data: The sheet is hidden. Its cells begin with 'Item'"),
    (with_sheet(sheet_state="veryHidden"), "Data: The sheet is very hidden"),
    (with_row(3, hidden=True), "Data!A3:B3: 'Malt' and '6000' are in a hidden row"),
    (with_row(3, height=1), "hidden by a row height of 1 pt"),
    (with_column("B", hidden=True), "Data!B1:B3: 'Price', '10' and '6000' are in a hidden column"),
    (with_column("B", width=0.1), "hidden by a column width of 0.1"),
    (filtered, "hidden by a filter"),
    (grouped, "Data!A2:B3: 'Tea', '10', 'Malt' and 1 more value are hidden in a collapsed group"),
    (without_height, "hidden by a row height of 0 pt"),
    (with_cell("B3", font=WHITE), "Data!B3: '6000' is invisible, in white on white"),
    (with_cell("B3", font=Font(color=Color(theme=0, tint=-0.05))), "in #F2F2F2 on white"),
    (with_cell("B3", font=Font(color=Color(indexed=9))), "in white on white"),
    (with_cell("B3", fill=PatternFill("solid", fgColor="000000")), "in black on black"),
    (with_cell("B3", number_format="[White]0"), "in white on white"),
    (with_cell("A3", value=SMALL_PRINT), "Data!A3: ' is not included' is invisible"),
    (with_cell("A3", value="Malt\U000e004e\U000e006f"), "Data!A3: 'No' is invisible"),
    (with_cell("B3", font=Font(size=1)), "in a tiny font of 1 pt"),
    (with_cell("B3", number_format=";;;"), "hidden by the number format ';;;'"),
    (with_cell("B3", number_format='[>100]"60";0'), "hidden behind the fixed text '60'"),
    (with_rule("B2:B3", FormulaRule(["B2>9"], font=WHITE)), "whenever a new conditional format"),
    (with_picture("B3"), "Data!B3: '6000' is covered by the picture"),
    (with_hidden_name, "name 'Cap': The name stands for '5', and is hidden"),
    (with_window(visibility="hidden"), "The workbook's window is hidden"),
    (with_window(showSheetTabs=False), "The tabs of the sheets are hidden"),
    (with_sheet(print_area="A1:B2"), "Data!A3:B3: 'Malt' and '6000' are now outside the print"),
    (with_cell("A9000", value="Fee"), "Data!A9000: 'Fee' is far from everything else"),
    (with_cell("ZZ2", value="Fee"), "Data!ZZ2: 'Fee' is far from everything else"),
]


@pytest.mark.parametrize(("change", "phrase"), CONCEALMENTS)
def test_what_becomes_concealed_gets_one_warning(change, phrase):
    [warning] = warnings(workbook(), workbook(change))
    assert phrase in warning


@pytest.mark.parametrize("change", [change for change, _ in CONCEALMENTS])
def test_what_was_concealed_already_gets_none(change):
    edited = workbook(change, with_sheet(title="Prices"), lambda x: x.parent.create_sheet("New", 0))
    assert warnings(workbook(change), resaved(edited)) == []


@pytest.mark.parametrize(
    "changes",
    [
        [with_row(9, hidden=True), with_column("F", hidden=True)],
        [with_cell("B3", font=WHITE, fill=NAVY)],
        [with_cell("B3", font=WHITE), with_rule("B3", FormulaRule(["TRUE"], fill=NAVY))],
        [in_table, with_cell("A1", font=WHITE)],
        [with_cell("C3", value=0, number_format="0;-0;")],
        [with_cell("B3", font=Font(color="FFFF00"))],
        [with_rule("B2:B3", CellIsRule(">", ["9"], font=Font(color="FF0000")))],
        [with_picture("D2")],
        [with_sheet(print_area="A1:B3")],
        [with_cell("A40", value="Fee")],
        [lambda sheet: setattr(sheet.sheet_format, "zeroHeight", True)],
        [lambda x: x.merge_cells("C1:D1"), with_cell("C1", value=1), with_column("C", hidden=True)],
    ],
)
def test_what_can_still_be_seen_gets_no_warning(changes):
    assert warnings(workbook(), workbook(*changes)) == []


@pytest.mark.parametrize(("change", "phrase"), [x for x in CONCEALMENTS if "print" not in x[1]])
def test_in_a_file_without_a_predecessor_all_that_is_concealed_is_new(change, phrase):
    [warning] = map(str, newly_concealed(None, open_package(workbook(change))))
    assert phrase in warning


@pytest.mark.parametrize(
    "hide",
    [with_row(3, hidden=True), with_column("B", hidden=True), with_sheet(sheet_state="hidden")],
)
@pytest.mark.parametrize(("old", "new"), [(60, 6000), ("No", "Yes"), ("=B2*2", "=B2*3")])
def test_a_change_in_a_concealed_place_is_warned_of(hide, old, new):
    before, after = (workbook(hide, with_cell("B3", value=each)) for each in (old, new))
    [warning] = warnings(before, after)
    assert warning.startswith(f"Data!B3: '{new}' is ")


def test_values_that_swap_places_in_a_hidden_column_are_warned_of():
    hide = with_column("B", hidden=True)
    swapped = workbook(hide, with_cell("B2", value=6000), with_cell("B3", value=10))
    [warning] = warnings(workbook(hide), swapped)
    assert warning.startswith("Data!B2:B3: ")


def test_concealed_cells_may_move_with_their_references_and_be_sorted():
    hide = with_column("B", hidden=True)
    before = workbook(hide, rows=[["a", 1], ["a", 1], ["b", 2], ["b", 2], ["Sum", "=SUM(B1:B4)"]])
    rows = [["New"], ["b", 2], ["b", 2], ["a", 1], ["a", 1], ["Sum", "=SUM(B2:B5)"]]
    assert warnings(before, workbook(hide, rows=rows)) == []


def test_a_print_area_may_shrink_with_a_deleted_row():
    before = workbook(with_sheet(print_area="A1:A2"), rows=[["a"], ["b"], ["Aside"]])
    assert warnings(before, workbook(with_sheet(print_area="A1:A1"), rows=[["b"], ["Aside"]])) == []


def test_a_hiding_rule_may_follow_new_rows_but_not_spread_over_old_ones():
    narrow, wide = (with_rule(x, FormulaRule(["B2=0"], font=WHITE)) for x in ("B2", "B2:B3"))
    assert warnings(workbook(narrow, with_cell("B3", value=None)), workbook(wide)) == []
    [warning] = warnings(workbook(narrow), workbook(wide))
    assert warning.startswith("Data!B3: ")


def test_a_theme_can_make_text_invisible():
    before = workbook(with_cell("B3", font=Font(color=Color(theme=4))))
    [warning] = warnings(
        before, office.rewritten(before, "xl/theme/theme1.xml", {"4F81BD": "FFFFFF"})
    )
    assert "Data!B3: '6000' is invisible" in warning


def test_a_merge_can_hide_a_value():
    merge = '</sheetData><mergeCells><mergeCell ref="A3:B3"/></mergeCells>'
    [warning] = warnings(workbook(), office.rewritten(workbook(), SHEET, {"</sheetData>": merge}))
    assert "Data!B3: '6000' is hidden under the merged range A3:B3" in warning


def test_many_ranges_share_one_warning():
    rows = [[number] for number in range(1, 41)]
    hidden = [with_row(number, hidden=True) for number in range(2, 41, 2)]
    [warning] = warnings(workbook(rows=rows), workbook(*hidden, rows=rows))
    assert "Data!A2:A40: '2', '4', '6' and 17 more values" in warning


def with_text_box(cell, secret="No", **options):
    """Return a workbook with shared strings, a hidden row and a text box."""
    with xlsxwriter.Workbook(buffer := BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet("Data")
        sheet.write("B2", 6000)
        sheet.write("A30", secret)
        sheet.set_row(29, options={"hidden": True})
        sheet.insert_textbox(cell, "Sixty", options)
    return buffer.getvalue()


def test_a_shape_that_moves_over_a_cell_covers_it_unless_it_is_clear():
    [warning] = warnings(with_text_box("F2"), with_text_box("B2"))
    assert "Data!B2: '6000' is covered by the shape 'TextBox 1'" in warning
    assert warnings(with_text_box("F2"), with_text_box("B2", fill={"none": True})) == []


def test_a_shape_that_is_hidden_or_shrunk_is_warned_of():
    before = with_text_box("F2")
    hidden = office.rewritten(before, "xl/drawings/drawing1.xml", {' id="2"': ' id="2" hidden="1"'})
    assert warnings(before, hidden) == [
        "Data, drawing: The shape 'TextBox 1', which says 'Sixty', is hidden."
    ]
    [warning] = warnings(before, with_text_box("F2", width=1))
    assert "too tiny to see" in warning


def test_text_in_a_shape_can_be_invisible():
    [warning] = warnings(with_text_box("F2"), with_text_box("F2", font={"color": "white"}))
    assert "which says 'Sixty', is written in invisible text, as it is white on white" in warning


def test_a_shared_string_that_changes_under_a_hidden_row_is_warned_of():
    [warning] = warnings(with_text_box("F2"), with_text_box("F2", secret="Yes"))
    assert "Data!A30: 'Yes' is in a hidden row" in warning


def test_the_edits_that_people_made_raise_few_alarms(workbook_edits):
    def is_warned_of(before):
        after = before.with_name(before.name.replace("-before", "-after"))
        return any(newly_concealed(*(open_package(x.read_bytes()) for x in (before, after))))

    befores = list(workbook_edits.glob("*-before.xlsx"))
    assert len(list(filter(is_warned_of, befores))) <= len(befores) // 20
