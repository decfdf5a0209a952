"""`outline` shows a workbook as Excel displays it, and marks what cannot be seen."""

import csv
import re
import shutil
import subprocess
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.styles import Font
from openpyxl.utils.datetime import MAC_EPOCH
from openpyxl.workbook.defined_name import DefinedName

import office_files as office
from functions import documents
from functions.documents.workbook.reading.display import displayed
from ontology.errors import InvalidValue
from workbooks import written
from workbooks_by_hand import with_cell, with_column, with_row, with_sheet, workbook

SHEET = "xl/worksheets/sheet1.xml"
DISPLAYS = [
    (0.075, "0.0%", "7.5%"),
    (1.25, "[h]:mm", "30:00"),
    (1204000, "#,##0", "1,204,000"),
    (1204000, '0.0,,"M"', "1.2M"),
    (2.675, "0.00", "2.68"),
    (-1200, "#,##0_);[Red](#,##0)", "(1,200)"),
    (-5, "[$€-407]0.00", "-€5.00"),
    (0, '0;-0;"none"', "none"),
    (42, "00000", "00042"),
    (5551234, "[<=9999999]###-####;(###) ###-####", "555-1234"),
    (2125551234, "[<=9999999]###-####;(###) ###-####", "(212) 555-1234"),
    (1.75, "# ?/?", "1 3/4"),
    (0.5, "?/8", "4/8"),
    (99999, "0.00E+00", "1.00E+05"),
    (0.00012345, "##0.0E+0", "123.5E-6"),
    (45356.5625, "dddd d mmm yy h:mm AM/PM", "Tuesday 5 Mar 24 1:30 PM"),
    (0.000_71, "mm:ss.0", "01:01.3"),
    ("Tea", '@" leaves"', "Tea leaves"),
]


def formatted(value, code):
    return workbook(with_cell("A1", number_format=code), rows=[[value]])


@pytest.mark.parametrize(("value", "code", "shown"), DISPLAYS)
def test_a_cell_is_shown_as_it_is_displayed(value, code, shown):
    assert f" (shows {shown})" in documents.outline(formatted(value, code))


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_libreoffice_displays_the_same(tmp_path):
    formats = [with_cell(f"A{n}", number_format=x[1]) for n, x in enumerate(DISPLAYS, 1)]
    (tmp_path / "a.xlsx").write_bytes(workbook(*formats, rows=[x[:1] for x in DISPLAYS]))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    as_csv = "csv:Text - txt - csv (StarCalc):44,34,76,1,,1033"
    command = ["soffice", profile, "--headless", "--convert-to", as_csv, "a.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    rows = csv.reader((tmp_path / "a.csv").read_text(encoding="utf-8").splitlines())
    assert [row[0].strip() for row in rows] == [shown for *_, shown in DISPLAYS]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.floats() | st.text(max_size=3),
    st.text('0#?.,%/E+-@;[]<>=1"\\_* ymdhsgeb$', max_size=12),
    st.booleans(),
)
def test_any_value_can_be_displayed_in_any_format(value, code, is_1904):
    assert isinstance(displayed(value, code, is_1904=is_1904), str)


def test_the_value_comes_first_and_a_display_that_is_the_same_is_left_out():
    data = workbook(with_cell("B2", number_format="0"), with_cell("B3", number_format="0%"))
    assert "A2 'Tea' | B2 10\nA3 'Malt' | B3 6000 (shows 600000%)" in documents.outline(data)


def test_a_formula_without_a_result_shows_its_format():
    assert "A1 =1/8 (format 0.0%)" in documents.outline(formatted("=1/8", "0.0%"))


def test_dates_may_count_from_1904():
    def from_1904(sheet):
        sheet.parent.epoch = MAC_EPOCH

    style = with_cell("A1", number_format="d mmmm yyyy")
    data = workbook(from_1904, style, rows=[[datetime(2024, 3, 5)]])
    assert "A1 2024-03-05 (shows 5 March 2024)" in documents.outline(data)


@pytest.mark.parametrize("format_id", [14, 31, 57])
def test_a_date_in_the_readers_own_format_is_only_a_date(format_id):
    swap = {'numFmtId="3"': f'numFmtId="{format_id}"'}
    data = office.rewritten(formatted(45356, "#,##0"), "xl/styles.xml", swap)
    assert "A1 2024-03-05\n" in documents.outline(data)


@pytest.mark.parametrize(
    ("flag", "note"), [("", ""), (' ph="1"', " (phonetic guide 'とうきょう')")]
)
def test_a_phonetic_guide_is_no_part_of_the_text(flag, note):
    string = '<is><t>東京</t><rPh sb="0" eb="2"><t>とうきょう</t></rPh></is>'
    cell = {'t="n"><v>7</v>': f't="inlineStr"{flag}>{string}'}
    data = office.rewritten(workbook(rows=[[7]]), SHEET, cell)
    assert f"A1 '東京'{note}\n" in documents.outline(data)


@pytest.mark.parametrize(
    ("change", "line"),
    [
        (with_sheet(sheet_state="hidden"), "## Data\nThis sheet is hidden."),
        (with_sheet(sheet_state="veryHidden"), "This sheet is very hidden."),
        (with_row(2, hidden=True), "Hidden rows: 2:2"),
        (with_row(2, hidden=True), "(in a hidden row) A2 'Tea' | B2 10\n"),
        (with_row(2, height=0.5), "(hidden by a row height of 0.5 pt) A2"),
        (with_column("B", hidden=True), "Hidden columns: B:B"),
        (with_column("B", hidden=True), "A2 'Tea' | B2 10 (in a hidden column)"),
        (with_cell("B2", font=Font(color="FFFFFF")), "B2 10 (invisible, in white on white)"),
        (with_cell("B2", number_format=";;;"), "B2 10 (shows nothing; hidden by the number"),
    ],
)
def test_what_is_hidden_is_marked(change, line):
    assert line in documents.outline(workbook(change))


def test_nothing_is_marked_in_a_plain_workbook():
    assert "hidden" not in documents.outline(office.ledger()).lower()


def with_names(sheet):
    sheet.title = "Q1, it's"
    sheet.parent.defined_names["Rate"] = DefinedName("Rate", attr_text="'Q1, it''s'!$B$2")
    sheet.defined_names["Cap"] = DefinedName("Cap", attr_text="5", hidden=True)
    sheet.auto_filter.ref = "A1:B3"


def test_defined_names_are_listed_without_those_that_excel_keeps_to_itself():
    listed = documents.outline(workbook(with_names), "defined names").splitlines()[2:]
    assert sorted(listed) == [
        "[Q1, it's, name 'Cap'] =5 (hidden)",
        "[name 'Rate'] ='Q1, it''s'!$B$2",
    ]


@pytest.mark.parametrize(
    ("part", "last_line"),
    [
        ("'Q1, it''s'!B2", "B2 10"),
        ("'Q1, it''s'!$A$1:$A$2", "A2 'Tea'"),
        ("'Q1, it''s'!1:2", "A2 'Tea' | B2 10"),
        ("'Q1, it''s'!B:C", "B3 6000"),
        ("'Q1, it''s'!B2, comment", "B2 10"),
        ("'Q1, it''s'!Z9", "(empty)"),
        ("Q1, it's", "A3 'Malt' | B3 6000"),
        ("'Q1, it''s'", "A3 'Malt' | B3 6000"),
        ("name 'Rate'", "B2 10"),
        ("workbook", "Sheet 'Notes'"),
        ("Q1, it's, name 'Cap'", "[Q1, it's, name 'Cap'] =5 (hidden)"),
    ],
)
def test_each_kind_of_address_is_a_part(part, last_line):
    assert documents.outline(workbook(with_names), part).splitlines()[-1] == last_line


def test_a_table_is_a_part():
    assert "A3 'Malt'" in documents.outline(office.ledger(), "Data, table 'Stock'")


@pytest.mark.parametrize(
    ("part", "message"), [("Data!2B", "Write it as Data!A1:F50"), ("Dta!A1", "Did you mean 'Data'")]
)
def test_a_wrong_address_says_what_to_write(part, message):
    with pytest.raises(InvalidValue, match=message):
        documents.outline(workbook(), part)


def test_following_the_hints_reads_every_cell_of_a_long_and_wide_range():
    data = workbook(rows=[[row * 1000 + column for column in range(150)] for row in range(12)])
    part, read = "Data!1:12", []
    while part:
        outline = documents.outline(data, part)
        read += re.findall(r"[A-Z]+\d+ (\d+)", outline)
        part = "".join(re.findall(r"part='(.*)'", outline))
    assert len(set(read)) == len(read) == 12 * 150


def test_a_formula_is_shown_as_it_is_typed():
    typed = {"Data!D1": documents.Formula('=XLOOKUP("Tea",A2:A3,B2:B3)')}
    outline = documents.outline(documents.set_cells(workbook(), typed))
    assert 'D1 =XLOOKUP("Tea",A2:A3,B2:B3) -> 10' in outline


def test_a_placeholder_is_not_shown_as_a_result():
    data = written(lambda _, sheet: sheet.write_row("A1", [2, "=A1*3"]))
    assert documents.outline(data).endswith("A1 2 | B1 =A1*3")
    assert documents.outline(documents.recalculate(data)).endswith("A1 2 | B1 =A1*3 -> 6")


@pytest.fixture(scope="module")
def large_model():
    def build(book, orders):
        orders.write("A1", "Orders of the year")
        for row in range(4, 1004):
            orders.write_row(row - 1, 0, [f"Order {row}", row, 2, f"=B{row}*C{row}"])
        headers = [{"header": each} for each in ("Order", "Qty", "Price", "Amount")]
        orders.add_table("A3:D1003", {"name": "Orders", "columns": headers})
        orders.write("D500", "=B500*C500+1")
        plan = book.add_worksheet("Plan")
        plan.write_row("A1", ["Year", *range(2026, 2031)])
        for row in range(2, 602):
            grown = [f"={column}{row}*(1+Growth)" for column in "BCDE"]
            plan.write_row(row - 1, 0, [f"Shop {row}", 100, *grown])
        book.add_worksheet("Inputs").write_row("A1", ["Growth", 0.5])
        book.define_name("Growth", "=Inputs!$B$1")

    return documents.recalculate(written(build)).data


@pytest.mark.parametrize(
    "line",
    [
        "Table Orders: A3:D1003. Columns: 'Order', 'Qty', 'Price', 'Amount'",
        "A1 'Orders of the year'",
        "- Amount (D4:D499): D4 =B4*C4 -> 8",
        "- Order 500, Amount (D500): D500 =B500*C500+1 -> 1001",
        "A1 'Year' | B1 2026 | C1 2027 | D1 2028 | E1 2029 | F1 2030",
        "- C2:F601: C2 =B2*(1+Growth) -> 150",
        "A601 'Shop 601' | B601 100",
        "A1 'Growth' | B1 0.5",
        "[name 'Growth'] =Inputs!$B$1",
    ],
)
def test_a_large_workbook_is_summarised(large_model, line):
    outline = documents.outline(large_model)
    assert line in outline.splitlines()
    assert len(outline) < 2000


def test_a_summary_says_how_to_get_the_cells(large_model):
    part = re.search(r"part='(.*)'", documents.outline(large_model, "Plan, summary"))[1]
    assert "A50 'Shop 50' | B50 100 | C50 =B50*(1+Growth) -> 150" in documents.outline(
        large_model, part
    )
