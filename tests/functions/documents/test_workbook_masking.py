"""A change to a workbook shows, though it is small, or comes with another that could hide it."""

from io import BytesIO

import pytest
import xlsxwriter
from openpyxl.styles import Font

from functions import documents
from office_files import rewritten
from rich_workbook import accounts
from workbooks import SHEET, changes, edited, holding, table_of, written

STYLES, BOOK, STRINGS = "xl/styles.xml", "xl/workbook.xml", "xl/sharedStrings.xml"
ASKING = ' fullCalcOnLoad="1"'


@pytest.mark.parametrize(
    ("part", "replacements", "said"),
    [
        (SHEET, {"<v>2.5</v>": "<v>2.5000000000000004</v>"}, "'2.5' -> '2.5000000000000004'"),
        (SHEET, {'<row r="3"': '<row r="3" ht="300"'}, "-> row height 300 pt"),
        (SHEET, {' tabSelected="1"': ' topLeftCell="A5"'}, "-> frozen panes begin at A5"),
        (BOOK, {"<workbookView ": '<workbookView tabRatio="0" '}, "no room for the sheet tabs"),
        (BOOK, {ASKING: ""}, "recalculated on opening -> not recalculated"),
        (STYLES, {'applyNumberFormat="1"': 'applyNumberFormat="0"'}, "marked as not applied"),
    ],
)
def test_what_usually_means_nothing_shows_where_it_matters(part, replacements, said):
    assert said in changes(accounts(), rewritten(accounts(), part, replacements))[0]


def test_a_fraction_is_not_a_number_with_a_slash_in_it():
    def shown_as(code):
        return written(lambda book, x: x.write("A1", 0.5, book.add_format({"num_format": code})))

    assert changes(shown_as("# ?/?"), shown_as(r"# ?\/?"))
    assert not changes(shown_as("d/m"), shown_as(r"d\/m"))


def test_a_label_that_is_dropped_from_a_chart_shows():
    def build(book, sheet):
        sheet.write_column("A1", ["Tea", "Rye"])
        sheet.write_column("B1", [1, 2])
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"categories": "=S!$A$1:$A$2", "values": "=S!$B$1:$B$2"})
        sheet.insert_chart("D1", chart)

    before = written(build)
    label = '<c:pt idx="1"><c:v>Rye</c:v></c:pt>'
    assert changes(before, rewritten(before, "xl/charts/chart1.xml", {label: ""}))


def struck(first, second, third):
    def build(book, sheet):
        sheet.write_rich_string("A1", first, book.add_format({"font_strikeout": 1}), second, third)

    return written(build)


def test_a_font_that_spreads_to_other_words_shows_though_the_text_was_edited_too():
    before = struck("Pay ", "5 days", " late or never")
    assert len(changes(before, struck("Pay ", "6 days", " late or never"))) == 1
    [_, spread] = changes(before, struck("Pay ", "6 days late", " or never"))
    assert "-> '6 days late' in" in spread


def test_a_font_that_spreads_in_a_note_shows():
    def noted(plain, bold):
        runs = f"{plain}</t></r><r><rPr><b/></rPr><t>{bold}"
        return rewritten(accounts(), "xl/comments1.xml", {"Counted twice": runs})

    [line] = changes(noted("Counted ", "twice"), noted("Count", "ed twice"))
    assert "'ed twice' in bold on" in line


def listing(names, bold_row=0, **row_settings):
    """Return a list in which one row is bold, and its second row has these settings."""

    def edit(book):
        if bold_row:
            book["S"].cell(bold_row, 1).font = Font(bold=True)
        for name, value in row_settings.items():
            setattr(book["S"].row_dimensions[2], name, value)

    return edited(table_of([each, each * 2] for each in names), edit)


def test_a_sort_says_whether_the_formats_went_with_their_rows():
    before = listing("ecabd", bold_row=1)
    [sort] = changes(before, listing("abcde", bold_row=5))
    assert changes(before, listing("abcde", bold_row=1)) == [
        sort,
        "S!A1: formats stayed in place while the content moved",
        "S!A5: formats stayed in place while the content moved",
    ]


def test_a_sort_leaves_heights_in_place_but_cannot_hide_another_record_unseen():
    assert len(changes(listing("ecabd", height=40), listing("abcde", height=40))) == 1
    lines = changes(listing("ecabd", hidden=True), listing("abcde", hidden=True))
    assert "S!2:2: visible -> hidden" in lines


def totals():
    """Return 600 rows with a running total, and a formula that does not depend on it.

    The stored results are made up, so an edit clears those that it affects.
    """
    running = {f"B{n}": f"=SUM(9,A$1:A{n})" for n in range(1, 601)}
    return holding(A1=1, **running, **{f"C{n}": f"={n}*2" for n in range(1, 601)})


@pytest.mark.parametrize(
    ("replacements", "said"),
    [
        ({"<f>400*2</f><v>1</v>": "<f>400*2</f><v>9</v>"}, "S!C400: 1 -> 9"),
        ({'"C400"><f>': '"C400" t="b"><f>'}, "S!C400: 1 -> TRUE"),
        ({"A400)</f>": "A400)</f><v>9</v>"}, "S!B400: 1 -> 9"),
        ({"A400)</f>": "A399)</f>"}, "S!B400: '=SUM(9,A$1:A400)' -> '=SUM(9,A$1:A399)'"),
        ({'<row r="400"': '<row r="400" hidden="1"'}, "S!400:400: visible -> hidden"),
        (
            {"<f>400*2</f><v>1</v>": "<f>400*2</f>"},
            "S!B1:C600: 601 results, such as S!B600 -> nothing",
        ),
    ],
)
def test_a_change_shows_among_hundreds_of_cleared_results(replacements, said):
    innocent = documents.set_cells(totals(), {"S!A1": 5}).data
    assert said in changes(totals(), rewritten(innocent, SHEET, replacements))


def test_hundreds_of_results_that_were_cleared_with_no_edit_are_a_loss():
    cleared = rewritten(totals(), SHEET, {"*2</f><v>1</v>": "*2</f>"})
    assert documents.diff(totals(), cleared).losses == ["600 formula results"]


def test_results_are_stale_unless_something_has_calculated():
    before = rewritten(holding(A1=5, B1="=MAX(A1,9)", C1="=A1*2"), BOOK, {ASKING: ""})
    patched = rewritten(before, SHEET, {"<v>5</v>": "<v>6</v>"})
    renamed = rewritten(patched, BOOK, {'name="S"': 'name="T"'})
    calculated = rewritten(patched, SHEET, {"2</f><v>1</v>": "2</f><v>12</v>"})
    assert documents.diff(before, renamed).losses == ["the validity of 2 stored formula results"]
    assert documents.diff(before, calculated).losses == []


def test_the_old_result_under_a_new_formula_is_stale():
    before = rewritten(holding(A1=5, B1="=A1*2"), BOOK, {ASKING: ""})
    after = rewritten(before, SHEET, {"A1*2": "A1*3"})
    assert documents.diff(before, after).losses == ["the validity of 1 stored formula result"]


def test_results_that_read_a_whole_table_are_no_loss_when_it_grows():
    def build(_, sheet):
        sheet.add_table("A1:B2", {"name": "Stock", "data": [["Tea", 1]]})
        sheet.write_formula("D1", "=SUM(Stock[Column2])", None, 1)

    before = written(build)
    assert documents.diff(before, documents.append_rows(before, "Stock", [["Rye"]])).losses == []


def test_a_cleared_result_that_no_edit_affects_is_a_loss_in_a_large_sheet_too():
    with xlsxwriter.Workbook(buffer := BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet("Data")
        for row in range(1, 6001):
            sheet.write(f"A{row}", 1)
            sheet.write_formula(f"B{row}", f"=SUM(A$1:A$2,A{row})", None, 3)
        sheet.write_formula("C9", "=3+4", None, 7)
    edited = documents.set_cells(buffer, {"Data!A2": 5}).data
    assert documents.diff(buffer, edited).losses == []
    emptied = rewritten(edited, SHEET, {"<f>3+4</f><v>7</v>": "<f>3+4</f>"})
    assert documents.diff(buffer, emptied).losses == ["1 formula result"]
