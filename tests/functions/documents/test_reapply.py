"""`reapply` carries cells, styles and sizes, and does no damage of its own."""

from datetime import date
from io import BytesIO

import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.styles import Alignment, Font, NamedStyle, PatternFill, Protection
from openpyxl.worksheet.formula import ArrayFormula, DataTableFormula
from openpyxl.worksheet.table import Table
from PIL import Image

import validator
from benchmarks.workbook_edits.pairs import pairs_in
from benchmarks.workbook_edits.trials import reapply_whole
from functions import documents
from functions.documents import CannotEdit
from office_files import ledger, parts, rewritten, saved
from workbooks import changes, first_sheet, holding, loaded, table_of, written, xml_of


@pytest.mark.filterwarnings("ignore:Sparkline")
def test_new_styles_and_sheets_are_valid():
    workbook = loaded(ledger())
    cell = workbook["Data"]["A2"]
    cell.font = Font(name="Arial", bold=True, size=9, color="FF0000", underline="single")
    cell.fill, cell.number_format = PatternFill("solid", fgColor="FFFF00"), "0.000"
    cell.protection, cell.alignment = Protection(locked=False), Alignment(wrap_text=True)
    workbook.create_sheet("New").append([date(2026, 1, 2), "#N/A"])
    edited = documents.reapply(ledger(), workbook)
    assert validator.new_errors(ledger(), edited) == []
    assert first_sheet(edited)["A2"].number_format == "0.000"
    assert loaded(edited)["New"]["B1"].data_type == "e"


def test_a_new_font_keeps_a_number_format_that_openpyxl_does_not_know():
    file = written(lambda book, sheet: sheet.write("A1", 46000, book.add_format({"num_format": 9})))
    file = rewritten(file, "xl/styles.xml", {'numFmtId="9"': 'numFmtId="31"'})
    workbook = loaded(file)
    workbook.active["A1"].font = Font(bold=True)
    assert documents.text(documents.reapply(file, workbook)) == "2025-12-09"


def test_a_picture_that_openpyxl_cannot_save_is_kept_and_the_workbook_stays_usable():
    Image.new("RGB", (4, 4)).save(png := BytesIO(), "png")
    Image.new("RGB", (4, 4)).save(webp := BytesIO(), "webp")
    file = written(lambda _, sheet: sheet.insert_image("B2", "a.png", {"image_data": png}))
    workbook = loaded(file)
    workbook.active._images[0].ref, workbook.active._images[0].format = webp, "webp"
    for value in (1, 2):
        workbook.active["A1"] = value
        edited = documents.reapply(file, workbook)
        assert documents.text(edited) == str(value)
    assert parts(edited.data)["xl/media/image1.png"] == png.getvalue()


@pytest.mark.filterwarnings("ignore:Title is more than 31")
@pytest.mark.parametrize("title", ["x" * 32, "😀" * 16, "'Quoted'"])
def test_a_sheets_name_that_excel_rejects_is_refused(title):
    workbook = loaded(file := holding(A1=1))
    workbook.create_sheet(title)
    with pytest.raises(CannotEdit, match="The name of the new sheet"):
        documents.reapply(file, workbook)


def test_a_file_that_openpyxl_cannot_load_is_refused():
    forbidden = rewritten(holding(A1=1), "xl/workbook.xml", {'name="S"': 'name="a/b"'})
    with pytest.raises(CannotEdit, match="Invalid character /"):
        documents.reapply(holding(A1=1), forbidden)


def test_the_same_sheet_stays_active_when_one_is_added_before_it():
    workbook = loaded(file := holding(A1=1))
    workbook.create_sheet("First", 0)
    assert loaded(documents.reapply(file, workbook)).active.title == "S"


def test_an_escape_that_openpyxl_left_in_a_text_is_not_escaped_again():
    workbook = loaded(file := holding(A1="a\r\nb"))
    workbook.active["A1"].value += "c"
    assert "a_x000D_\nbc" in xml_of(documents.reapply(file, workbook))


def test_a_long_whole_number_is_not_rounded():
    workbook = loaded(file := holding(A1=1))
    workbook.active["A1"] = 2047948614742839297
    assert documents.text(documents.reapply(file, workbook)) == "2047948614742839297"


def build_rich(book, sheet):
    bold = book.add_format({"bold": True})
    sheet.write_rich_string("A1", "Plain ", bold, "bold")
    sheet.write("A2", "Secret")
    sheet.write_column("B1", [3, 1, 2])
    sheet.write_dynamic_array_formula("C1:C3", "=_xlfn._xlws.SORT(B1:B3)", None, 1)
    sheet.write_array_formula("D1:D3", "{=B1:B3*2}", None, 6)
    sheet.set_column("F:H", 30)
    sheet.set_column("I:I", 5)
    sheet.insert_textbox("K1", "A shape")


RICH = documents.recalculate(written(build_rich)).data


def reapplied(change, file=RICH, **options):
    change((workbook := loaded(file, **options)).active)
    return documents.reapply(file, workbook)


def entering(name, value):
    return lambda sheet: setattr(sheet[name], "value", value)


def column(file, where):
    return [row[0] for row in documents.cells(file, f"S!{where}")]


@pytest.mark.parametrize("option", ["rich_text", "keep_vba", "keep_links"])
@pytest.mark.parametrize("is_on", [True, False])
def test_an_unchanged_workbook_gives_the_original_bytes(option, is_on):
    workbook = loaded(RICH, **{option: is_on})
    assert documents.reapply(RICH, workbook).data == RICH
    assert documents.reapply(RICH, saved(workbook)).data == RICH


def test_the_workbook_that_was_passed_is_left_as_it_was():
    workbooks = [loaded(RICH), loaded(RICH)]
    for each in workbooks:
        each.active.add_table(Table(displayName="Notes", ref="A1:A2"))
        each.active["A2"].comment = Comment("Check", "Ann")
    first = documents.reapply(RICH, workbooks[0])
    assert parts(documents.reapply(RICH, workbooks[0]).data) == parts(first.data)
    assert changes(*map(saved, workbooks)) == []


@pytest.mark.parametrize("mode", ["new", "overlay", "replace"])
def test_what_pandas_appends_is_carried(mode):
    pandas = pytest.importorskip("pandas")
    with pandas.ExcelWriter(file := BytesIO(RICH), "openpyxl", mode="a", if_sheet_exists=mode) as x:
        pandas.DataFrame({"Count": [7]}).to_excel(x, sheet_name="S", startrow=9, index=False)
    edited = documents.reapply(RICH, file)
    assert documents.cells(edited, "S1!A11" if mode == "new" else "S!A11") == [[7]]
    assert documents.find(edited, "A shape")


def test_a_file_that_openpyxl_did_not_save_is_read_through_it():
    edited = documents.reapply(RICH, documents.set_cells(RICH, {"E1": 5}))
    assert changes(RICH, edited) == ["S!E1: nothing -> '5'"]


def test_a_workbook_that_was_saved_before_keeps_its_pictures():
    Image.new("RGB", (4, 4)).save(png := BytesIO(), "png")
    file = written(lambda _, sheet: sheet.insert_image("B2", "a.png", {"image_data": png}))
    saved(workbook := loaded(file))
    assert documents.reapply(file, workbook).data == file


@pytest.mark.parametrize("as_bytes", [True, False])
def test_results_loaded_in_place_of_formulas_are_refused(as_bytes):
    (workbook := loaded(RICH, data_only=True)).active["E1"] = "=1+1"
    with pytest.raises(CannotEdit, match="data_only"):
        documents.reapply(RICH, saved(workbook) if as_bytes else workbook)


def test_a_read_only_workbook_is_refused():
    with pytest.raises(CannotEdit, match="read_only"):
        documents.reapply(RICH, loaded(RICH, read_only=True))


def test_a_fresh_workbook_takes_on_nothing_of_the_original():
    with pytest.raises(CannotEdit, match="not loaded from the original"):
        documents.reapply(RICH, table_of([["Plain bold", 3]]))


def test_a_cleared_text_does_not_live_on():
    edited = reapplied(entering("A2", None))
    assert not any(b"Secret" in each for each in parts(edited.data).values())
    assert column(edited, "A1") == ["Plain bold"]


def test_rich_text_is_carried():
    text = CellRichText("a ", TextBlock(InlineFont(rFont="Arial", sz=9, b=True), "b"))
    edited = reapplied(entering("A2", text))
    assert first_sheet(edited, rich_text=True)["A2"].value == text
    assert first_sheet(edited, rich_text=True)["A1"].value[1].font.b


def test_a_spill_follows_its_inputs_and_its_new_formula():
    def change(sheet):
        sheet["B4"], sheet["C1"].value.text = 0, "=_xlfn._xlws.SORT(B1:B4)"

    edited = reapplied(change)
    assert column(edited, "C1:C4") == [0, 1, 2, 3]
    assert 'cm="1"' in xml_of(edited)


@pytest.mark.parametrize(
    ("first", "expected"),
    [(None, [None, None, None]), ("=B1", [3, None, None]), (6, [6, 2, 4])],
)
def test_the_results_of_an_array_go_with_it_unless_it_became_a_value(first, expected):
    assert column(reapplied(entering("D1", first)), "D1:D3") == expected


def test_a_new_array_formula_fills_its_range():
    edited = reapplied(entering("A1", ArrayFormula("A1:A3", "=B1:B3+1")))
    assert column(edited, "A1:A3") == [4, 2, 3]


def test_an_array_formula_outside_its_range_is_refused():
    with pytest.raises(CannotEdit, match="S!E5"):
        reapplied(entering("E5", ArrayFormula("E1:E3", "=B1:B3")))


def test_a_value_written_among_the_results_of_an_array_is_reported():
    edited = reapplied(entering("D2", 99))
    assert any("S!D1:D3" in each and "left out" in each for each in edited.notes)


def test_a_data_table_is_carried():
    table = DataTableFormula("J2:J3", r1="B1")
    formula = first_sheet(reapplied(entering("J2", table)))["J2"].value
    assert (formula.t, formula.ref, formula.r1) == ("dataTable", "J2:J3", "B1")


def widths(file):
    found = first_sheet(file).column_dimensions.values()
    return {n: round(each.width) for each in found for n in range(each.min, each.max + 1)}


def test_a_width_is_carried_even_inside_a_range_of_columns():
    def change(sheet):
        sheet.column_dimensions["A"].width = 13
        sheet.column_dimensions["G"].width = 20

    assert widths(reapplied(change)) == {1: 13, 6: 31, 7: 20, 8: 31, 9: 6}


def test_hiding_and_grouping_columns_leaves_their_widths():
    def change(sheet):
        sheet.column_dimensions["B"].hidden = True
        sheet.column_dimensions.group("F", "J")

    edited = reapplied(change)
    assert widths(edited) == {2: 9, 6: 31, 7: 31, 8: 31, 9: 6, 10: 9}
    assert first_sheet(edited).column_dimensions["I"].outlineLevel == 1
    assert first_sheet(edited).column_dimensions["B"].hidden


def test_rows_sizes_and_named_styles_are_carried_and_valid():
    def change(sheet):
        sheet.row_dimensions[1].height, sheet.row_dimensions[9].font = 40, Font(bold=True)
        sheet.row_dimensions.group(5, 6, hidden=True)
        sheet.column_dimensions["L"].number_format = "0.000"
        sheet.sheet_format.defaultColWidth = 12
        sheet["B1"].style = NamedStyle("Input", font=Font(color="0000FF"), number_format="0.0")
        sheet["B2"].style = "Good"

    sheet = first_sheet(edited := reapplied(change))
    assert sheet.row_dimensions[1].height == 40
    assert sheet.row_dimensions[9].font.b
    assert sheet.row_dimensions[6].hidden
    assert sheet.sheet_format.outlineLevelRow == 1
    assert sheet.sheet_format.defaultColWidth == 12
    assert sheet.column_dimensions["L"].number_format == "0.000"
    assert [sheet[name].style for name in ("B1", "B2", "B3")] == ["Input", "Good", "Normal"]
    assert validator.new_errors(RICH, edited) == []


def test_hiding_a_row_changes_a_subtotal():
    file = documents.recalculate(table_of([[1], [2], ["=SUBTOTAL(109,A1:A2)"]])).data
    edited = reapplied(lambda sheet: setattr(sheet.row_dimensions[1], "hidden", True), file)
    assert column(edited, "A3") == [2]


def test_a_persons_whole_edit_reads_as_they_saved_it(workbook_edits):
    for pair in pairs_in(workbook_edits)[::25]:
        assert reapply_whole(pair).fault is None, pair.name
