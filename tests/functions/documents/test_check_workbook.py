"""What `check` finds in a workbook."""

from functools import cache
from io import BytesIO

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from checked import assert_one_problem, introduced, with_parts
from functions import documents
from functions.documents.workbook.areas import Area
from functions.documents.workbook.checking.frame import overlaps
from office_files import parts, rewritten, saved

SHEET, BOOK = "xl/worksheets/sheet1.xml", "xl/workbook.xml"
STRINGS, TABLE = "xl/sharedStrings.xml", "xl/tables/table1.xml"
STOCK = "Data, table 'Stock'"
NUMBER, FORMULA, MALT = '<c r="B2"><v>10</v></c>', "<f>B2*Rate</f>", "<t>Malt</t>"
MERGE = '<mergeCell ref="H1:I1"/>'


@cache
def workbook():
    with xlsxwriter.Workbook(buffer := BytesIO(), {"in_memory": True}) as book:
        data, other = book.add_worksheet("Data"), book.add_worksheet("Rates")
        columns = [
            {"header": "Item", "total_string": "Total"},
            {"header": "Count", "total_function": "sum"},
        ]
        rows = [["Tea", 10], ["Malt", 20]]
        data.add_table("A1:B4", {"name": "Stock", "columns": columns, "data": rows, "total_row": 1})
        data.add_table("K1:K3", {"name": "Spare"})
        data.write_formula("D2", "=B2*Rate")
        data.write_formula("D3", "=Rates!B1")
        data.merge_range("H1:I1", "Merged")
        data.set_column("A:B", 20)
        data.data_validation("E2", {"validate": "list", "source": "=$A$2:$A$3"})
        rule = {"type": "formula", "criteria": "=$B2>5", "format": book.add_format({"bold": 1})}
        data.conditional_format("B2:B3", rule)
        (chart := book.add_chart({"type": "bar"})).add_series({"values": "=Data!$B$2:$B$3"})
        data.insert_chart("M2", chart)
        other.write("A1", 2)
        book.define_name("Rate", "=Rates!$A$1")
    return buffer.getvalue()


def formula(text):
    return SHEET, FORMULA, f"<f>{text}</f>", "Data!D2"


def cell(xml, address="Data!B2"):
    return SHEET, NUMBER, xml, address


DAMAGE = [
    (*formula("A2==2"), "Compare with a single ="),
    (*formula("A2**2"), "Raise to a power"),
    (*formula("My Sheet!A1"), "needs quotes"),
    (*formula("Stock[@Count]"), "#This Row"),
    (SHEET, FORMULA, '<f t="shared" si="3"/>', "Data!D2", "shares the formula"),
    (*cell('<c r="B2"><v>ten</v></c>'), "a number, but it holds 'ten'"),
    (*cell('<c r="B2" t="s"><v>99</v></c>'), "shared string 99"),
    (*cell('<c r="B2" s="99"/>'), "style 99"),
    (*cell(NUMBER * 2), "cell is in the XML twice"),
    (*cell('<c r="C2"/>' + NUMBER), "after one to its right"),
    (*cell('<c r="2B"/>', "Data!A2:XFD2"), "named '2B'"),
    (*cell('<c r="B7"/>', "Data!A2:XFD2"), "named 'B7'"),
    (*cell("<c r='B2'>", "Data"), "not valid XML"),
    (SHEET, "</sheetData>", '<row r="5"/><row r="5"/></sheetData>', "Data!A5:XFD5", "XML twice"),
    (SHEET, "</sheetData>", '<row r="9"/><row r="8"/></sheetData>', "Data!A8:XFD8", "after row 9"),
    (SHEET, "</sheetData>", '<row r="0"/></sheetData>', "Data", "numbered '0'"),
    (SHEET, MERGE, MERGE + '<mergeCell ref="I1:J2"/>', "Data!I1:J2", "overlaps the merged range"),
    (SHEET, MERGE, '<mergeCell ref="A2:A3"/>', STOCK, "overlaps a merged range"),
    (SHEET, MERGE, '<mergeCell ref="H:1"/>', "Data", "no range"),
    (SHEET, MERGE, "", "Data", "<mergeCells> is empty"),
    (SHEET, "</cols>", '<col min="2" max="3"/></cols>', "Data!B1:C1048576", "Two <col>"),
    (SHEET, "</worksheet>", "<sheetProtection/></worksheet>", "Data", "comes after <tableParts>"),
    (SHEET, '<drawing r:id="rId1"', '<drawing r:id="rId9"', "Data", "'rId9'"),
    (SHEET, 'dxfId="0"', 'dxfId="7"', "Data!B2:B3", "dxfId 7"),
    (SHEET, ">$A$2:$A$3<", f'>"{"a," * 130}"<', "Data!E2", "over 255 characters"),
    (SHEET, 'sqref="E2"', f'sqref="E2" promptTitle="{"a" * 33}"', "Data!E2", "allows 32"),
    (STRINGS, MALT, f"<t>{'😀' * 16_384}</t>", "Data!A3", "32,768 characters"),
    (STRINGS, MALT, MALT + '<rPh sb="0" eb="5"><t>x</t></rPh>', "Data!A3", "phonetic guide"),
    (STRINGS, "<t>Item</t>", "<t>Thing</t>", "Data!A1", "calls this column 'Item'"),
    (TABLE, 'name="Item"', 'name="Item "', "Data!A1", "calls this column 'Item '"),
    (STRINGS, "<t>Total</t>", "<t>Sum</t>", "Data!A4", "totalsRowLabel 'Total'"),
    (SHEET, "<f>SUBTOTAL(109,[Count])</f>", "", "Data!B4", "totalsRowFunction 'sum'"),
    (TABLE, 'ref="A1:B4"', 'ref="A1:C4"', STOCK, "3 columns wide"),
    (TABLE, '"Stock"', '"My stock"', "Data, table 'My stock'", "cannot be a name"),
    (TABLE, '"Stock"', '"Rate"', "Data, table 'Rate'", "already in use"),
    (TABLE, ' id="1" name="Stock"', ' id="2" name="Stock"', "Data, table 'Spare'", "id '2'"),
    (
        "xl/styles.xml",
        '<cellXfs count="1">',
        '<cellXfs><xf fontId="9"/>',
        "part 'xl/styles.xml'",
        "fontId",
    ),
    (BOOK, 'sheetId="2"', 'sheetId="1"', "Rates", "same sheetId"),
    (BOOK, "<sheet ", '<sheet state="hidden" ', "file", "no visible sheet"),
    (
        BOOK,
        "</definedNames>",
        '<definedName name="Q1">1</definedName></definedNames>',
        "name 'Q1'",
        "cannot be a name",
    ),
    (
        BOOK,
        "</definedNames>",
        '<definedName name="RATE">1</definedName></definedNames>',
        "name 'RATE'",
        "defined twice",
    ),
    (BOOK, 'name="Rate"', 'name="Rate" localSheetId="5"', "name 'Rate'", "sheet number 5"),
]
WARNINGS = [
    (*formula("Gone!A1"), "sheet 'Gone'"),
    (*formula("SUM(Data:Gone!A1)"), "sheet 'Gone'"),
    (*formula("B2*Tax"), "name 'Tax'"),
    (*formula("SUM(Sales[Count])"), "table 'Sales'"),
    (*formula("SUM(Stock[Price])"), "column 'Price'"),
    (*formula("[1]Other!A1"), "external link [1]"),
    (*formula("#REF!+1"), "#REF!"),
    (SHEET, ">$A$2:$A$3<", ">Choices<", "Data!E2", "validation's formula"),
    (SHEET, "$B2&gt;5", "$B2&gt;Limit", "Data!B2:B3", "conditional format's formula"),
    (SHEET, "SUBTOTAL(109,", "SUBTOTAL(101,", "Data!B4", "totalsRowFunction 'sum'"),
    (BOOK, ">Rates!$A$1", ">Gone!$A$1", "name 'Rate'", "sheet 'Gone'"),
    ("xl/charts/chart1.xml", "Data!", "Gone!", "Data, drawing, chart", "chart's source"),
    (STRINGS, MALT, "<t>{{ item }}</t>", "Data!A3", "{{ item }}"),
    (STRINGS, MALT, "<t>a_x005F_x000D_b</t>", "Data!A3", "escaped twice"),
]
FAULTS = [("damage", *each) for each in DAMAGE] + [("warning", *each) for each in WARNINGS]
every_fault = pytest.mark.parametrize(
    ("severity", "part", "old", "new", "address", "words"), FAULTS, ids=[x[-1] for x in FAULTS]
)


@every_fault
def test_check_finds(severity, part, old, new, address, words):
    assert_one_problem(rewritten(workbook(), part, {old: new}), severity, address, words)


@every_fault
def test_a_plan_finds_the_same_and_only_once(severity, part, old, new, address, words):
    faulty = rewritten(workbook(), part, {old: new})
    assert introduced(workbook(), faulty) == documents.check(faulty)
    assert introduced(faulty, rewritten(faulty, SHEET, {"<v>20</v>": "<v>21</v>"})) == []


@pytest.mark.parametrize(
    "replacements",
    [
        {},
        {FORMULA: '<f>SUM(stock[COUNT],rates!A1,Stock)&amp;"Gone!A1 #REF!"</f>'},
        {FORMULA: "<f>_xlfn.LET(_xlpm.x,2,_xlpm.x)</f>"},
        {'<row r="2" ': '<!-- <row r="1"> --><row '},
        {'<row r="2" spans="1:11"': "<row spans='1:11' r='2'"},
        {'<c r="B2">': "<c>"},
    ],
)
def test_sound_sheets_have_no_problem(replacements):
    assert documents.check(rewritten(workbook(), SHEET, replacements)) == []


@pytest.mark.parametrize(
    ("name", "words"), [("x" * 32, "allows 31"), ("a/b", "may not"), ("SHEET", "same name")]
)
def test_sheet_names(name, words):
    book = openpyxl.Workbook()
    book.create_sheet("Other")
    assert_one_problem(rewritten(saved(book), BOOK, {"Other": name}), "damage", name, words)


def test_tables_that_overlap():
    file = rewritten(workbook(), "xl/tables/table2.xml", {"K1:K3": "B1:B3", "Column1": "Count"})
    assert_one_problem(file, "damage", "Data, table 'Spare'", "overlaps another table")


def test_deleting_a_sheet_breaks_formulas_in_a_sheet_that_did_not_change():
    edited = rewritten(workbook(), BOOK, {"Rates": "Prices"})
    assert [each.address for each in introduced(workbook(), edited)] == ["Data!D3"]


def test_overwriting_a_shared_formula_breaks_rows_that_did_not_change():
    first = '<f t="shared" ref="D2:D9" si="0">B2</f>'
    far = "".join(f'<row r="{n}"/>' for n in range(5, 9))
    far += '<row r="9"><c r="D9"><f t="shared" si="0"/></c></row><row r="10"/></sheetData>'
    original = rewritten(workbook(), SHEET, {FORMULA: first, "</sheetData>": far})
    problems = introduced(original, rewritten(original, SHEET, {first: ""}))
    assert [each.address for each in problems] == ["Data!D9"]


def test_removing_a_formula_that_the_calculation_chain_lists():
    namespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    chain = f'<calcChain xmlns="{namespace}"><c r="D3" i="1"/><c r="D2"/></calcChain>'
    type = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/calcChain"
    link = f'<Relationship Id="c" Type="{type}" Target="calcChain.xml"/></Relationships>'
    original = with_parts(workbook(), {"xl/calcChain.xml": chain})
    original = rewritten(original, "xl/_rels/workbook.xml.rels", {"</Relationships>": link})
    edited = rewritten(original, SHEET, {FORMULA: ""})
    assert_one_problem(edited, "damage", "Data!D2", "calculation chain")
    assert introduced(original, edited) == documents.check(edited)


def test_a_problem_is_not_new_in_a_renamed_sheet_below_an_inserted_row():
    book = openpyxl.Workbook()
    book.active["A2"], book.active["A3"] = "=Gone!B2", "=B3==1"
    before = saved(book)
    book.active.title = "Renamed"
    book.active.move_range("A2:A3", rows=1, translate=True)
    assert introduced(before, saved(book)) == []
    book.active["A9"] = "=Gone!C7"
    assert [each.address for each in introduced(before, saved(book))] == ["Renamed!A9"]


def test_a_problem_in_an_unchanged_row_does_not_excuse_its_copy():
    book = openpyxl.Workbook()
    for number in range(20):
        book.active.append(["=Gone!A1" if number == 3 else number])
    before = saved(book)
    book.active["A15"] = "=Gone!A1"
    assert [each.address for each in introduced(before, saved(book))] == ["Sheet!A15"]


def test_a_tag_that_no_cell_shows_any_more_is_no_problem():
    template = rewritten(workbook(), STRINGS, {MALT: "<t>{{ item }}</t>"})
    filled = rewritten(template, STRINGS, {"</sst>": "<si><t>{{ unused }}</t></si></sst>"})
    assert b"unused" in parts(filled)[STRINGS]
    assert len(documents.check(filled)) == 1


corners = st.lists(st.integers(1, 9), min_size=2, max_size=2).map(sorted)


@given(st.lists(st.builds(lambda r, c: Area(r[0], c[0], r[1], c[1]), corners, corners), max_size=5))
def test_overlaps_are_found_whenever_two_areas_share_a_cell(areas):
    cells = [(row, column) for each in areas for row in each.rows for column in each.columns]
    assert any(overlaps(areas)) == (len(set(cells)) < len(cells))
