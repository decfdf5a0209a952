"""What the diff says of a workbook's cells, formats and settings."""

from datetime import date

import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import Alignment, Border, Font, PatternFill, Protection, Side
from openpyxl.utils.datetime import MAC_EPOCH
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.workbook.protection import WorkbookProtection
from openpyxl.worksheet.formula import ArrayFormula

from functions import documents
from office_files import ledger, rewritten
from rich_workbook import accounts
from workbooks import SHEET, changes, edited, holding, table_of, written

pytestmark = pytest.mark.filterwarnings("ignore:.*extension is not supported")

STYLES, BOOK, STRINGS = "xl/styles.xml", "xl/workbook.xml", "xl/sharedStrings.xml"


def prices():
    return table_of([["Item", "Count"], ["Tea", 10], ["Malt", 20], ["Rye", 30]])


def put(**cells):
    def edit(book):
        for name, value in cells.items():
            book["S"][name] = value

    return edit


def style(cells, **settings):
    def edit(book):
        for cell in (cell for row in book["S"][cells] for cell in row):
            for name, value in settings.items():
                setattr(cell, name, value)

    return edit


def assign(target, **settings):
    def edit(book):
        for name, value in settings.items():
            setattr(target(book), name, value)

    return edit


def sheet(book):
    return book["S"]


RED_IF_HIGH = CellIsRule(operator="greaterThan", formula=["15"], font=Font(color="FF0000"))

EDITS = [
    (put(B2=11), "value", "Tea (S!B2): '10' -> '11'"),
    (put(B2="10"), "value", "(S!B2): '10' -> '10 (as text)'"),
    (put(B2=True), "value", "(S!B2): '10' -> 'True'"),
    (put(C2="=B2*2", C3="=B3*2", C4="=B4*2"), "formula", "S!C2:C4: nothing -> '=B2*2'"),
    (put(B2="=1", B3="=1"), "formula", "Count (S!B2:B3): '10, 20' -> '=1'"),
    (put(C2=ArrayFormula("C2:C3", "=B2:B3")), "formula", "(S!C2): nothing -> '{=B2:B3} in C2:C3'"),
    (
        style("A1:B4", font=Font(name="Calibri", size=11, bold=True, color=None)),
        "format",
        "bold on",
    ),
    (style("B2:B4", number_format="0%"), "format", "'General' -> number format '0%'"),
    (
        style("A1:B1", fill=PatternFill("solid", fgColor="FFFF00")),
        "format",
        "no fill -> fill colour FFFF00",
    ),
    (style("A4:B4", border=Border(bottom=Side("thin"))), "format", "-> border bottom thin"),
    (style("A2:A4", alignment=Alignment(horizontal="right")), "format", "-> aligned right"),
    (style("B2:B3", protection=Protection(locked=False)), "setting", "S!B2:B3: locked -> unlocked"),
    (assign(lambda x: x["S"].column_dimensions["B"], width=30), "format", "-> column width 30"),
    (assign(lambda x: x["S"].row_dimensions[2], height=40), "format", "-> row height 40 pt"),
    (
        assign(lambda x: x["S"].row_dimensions[3], hidden=True),
        "visibility",
        "S!3:3: visible -> hidden",
    ),
    (lambda x: x["S"].conditional_formatting.add("B2:B4", RED_IF_HIGH), "format", "colour FF0000"),
    (lambda x: x["S"].merge_cells("D1:E1"), "structure", "S!D1:E1: cells merged"),
    (
        assign(lambda x: x["S"]["A2"], comment=Comment("Ask", "Ann")),
        "text",
        "S!A2, comment: nothing -> 'Ask'",
    ),
    (assign(lambda x: x["S"]["A2"], hyperlink="https://example.com/"), "setting", "S!A2: link to"),
    (assign(sheet, freeze_panes="A2"), "setting", "after row 1"),
    (assign(sheet, print_area="A1:B2"), "setting", "print area ='S'!$A$1:$B$2"),
    (assign(lambda x: x["S"].auto_filter, ref="A1:B4"), "setting", "S: filter range A1:B4"),
    (assign(lambda x: x["S"].page_setup, orientation="landscape"), "setting", "landscape"),
    (
        lambda x: x.defined_names.add(DefinedName("Top", attr_text="S!$B$4")),
        "formula",
        "name 'Top'",
    ),
]


@pytest.mark.parametrize(("edit", "kind", "said"), EDITS, ids=[each[2] for each in EDITS])
def test_one_act_is_one_line_of_its_kind(edit, kind, said):
    [change] = documents.diff(prices(), edited(prices(), edit)).changes
    assert said in str(change)
    assert change.kind == kind
    assert documents.outline(edited(prices(), edit), change.address)


def test_a_repointed_or_hidden_name_is_shown():
    old = "<definedName name=\"Counts\">'Sales'!$B$2:$B$7"
    after = rewritten(accounts(), BOOK, {old: '<definedName name="Counts" hidden="1">Sales!$B$2'})
    assert changes(accounts(), after) == [
        "name 'Counts': \"='Sales'!$B$2:$B$7\" -> '=Sales!$B$2'",
        "name 'Counts': visible -> hidden",
    ]


def test_setting_a_cell_that_nothing_reads_is_exactly_one_change():
    assert changes(accounts(), documents.set_cells(accounts(), {"Sales!A3": "Barley"})) == [
        "Sales!A3: 'Malt' -> 'Barley'"
    ]


def test_saving_with_openpyxl_shows_only_the_edit_and_the_results_that_it_dropped():
    def build(book, sheet):
        sheet.write_row("A1", ["Item", "Count"], book.add_format({"bold": True, "bottom": 1}))
        sheet.merge_range("D1:E2", "Stock", book.add_format({"border": 1, "align": "center"}))
        sheet.write_row("A2", ["Tea", 0.1 + 0.2])
        sheet.write_formula("C2", "=1+1", None, 2)
        sheet.set_column("A:C", 20)
        sheet.freeze_panes(1, 0)
        sheet.data_validation("B2:B9", {"validate": "integer", "criteria": ">", "value": 0})

    before = written(build)
    diff = documents.diff(before, edited(before, put(A2="Rye")))
    assert list(map(str, diff.changes)) == [
        "Item (S!A2): 'Tea' -> 'Rye'",
        "Rye (S!C2): 2 -> nothing",
    ]
    assert diff.losses == ["1 formula result"]


@pytest.mark.parametrize(
    ("part", "replacements"),
    [
        (SHEET, {"<v>2.5</v>": "<v>25E-1</v>"}),
        (
            SHEET,
            {'<c r="A2" t="s"><v>4</v></c>': '<c r="A2" t="inlineStr"><is><t>Tea</t></is></c>'},
        ),
        (STRINGS, {"<t>Malt</t>": "<r><t>Ma</t></r><r><t>lt</t></r>"}),
        (SHEET, {' tabSelected="1"': ' topLeftCell="C1" showGridLines="true"'}),
        (
            SHEET,
            {
                "<f>B2*C2</f>": '<f t="shared" ref="D2:D3" si="4">B2*C2</f>',
                "<f>B3*C3</f>": '<f t="shared" si="4"/>',
            },
        ),
        ("xl/worksheets/sheet2.xml", {"<f>'Sales'!D8</f>": "<f>Sales!D8</f>"}),
        (BOOK, {"<calcPr ": '<calcPr calcMode="auto" '}),
    ],
)
def test_another_spelling_is_no_change(part, replacements):
    assert changes(accounts(), rewritten(accounts(), part, replacements)) == []


def test_the_order_of_strings_and_styles_means_nothing():
    def build(order):
        def write(book, sheet):
            for name in order:
                look = book.add_format({"font_name": name, "num_format": f'0 "{name}"'})
                sheet.write(f"{name}1", name, look)
                look._get_xf_index()

        return written(write)

    assert changes(build("ABC"), build("CBA")) == []


def test_a_cell_changes_though_its_row_has_the_same_bytes():
    assert changes(accounts(), rewritten(accounts(), STRINGS, {"Malt": "Salt"})) == [
        "Sales!A3: 'Malt' -> 'Salt'"
    ]
    assert changes(accounts(), rewritten(accounts(), STYLES, {"FFC00000": "FFFFFFFF"}))[
        0
    ].startswith("Sales!B2:B7: conditional format")


def test_a_changed_shared_formula_changes_the_cells_that_borrow_it():
    def sharing(formula):
        first = f'<f t="shared" ref="B1:B2" si="0">{formula}</f>'
        forms = {"<f>A1</f>": first, "<f>A2</f>": '<f t="shared" si="0"/>'}
        return rewritten(holding(B1="=A1", B2="=A2"), SHEET, forms)

    assert changes(sharing("A1"), sharing("A1*9")) == ["S!B1:B2: '=A1' -> '=A1*9'"]


def test_a_result_changed_by_hand_is_a_change_with_a_warning():
    forged = rewritten(ledger(), "xl/worksheets/sheet2.xml", {"<v>60</v>": "<v>6000</v>"})
    diff = documents.diff(ledger(), forged)
    assert [(each.kind, str(each)) for each in diff.changes] == [("result", "Sums!A1: 60 -> 6000")]
    assert diff.warnings[0].startswith("Sums!A1: The stored result 6000 disagrees")


@pytest.mark.parametrize("rows", [20, 700, 5100])
def test_results_cleared_by_an_edit_are_one_line_and_no_loss(rows):
    totals = {f"B{n}": f"=SUM(A$1:A{n},9)" for n in range(1, rows + 1)}
    before = holding(A2=1, **totals)
    diff = documents.diff(before, documents.set_cells(before, {"S!A2": 5}))
    assert diff.changes[1].in_full() == f"S!B2:B{rows}: '{rows - 1:,} stored results' -> nothing"
    assert len(diff.changes) == 2
    assert diff.losses == []


def test_a_formula_replaced_by_its_result_and_flattened_rich_text_are_losses():
    pasted = rewritten(accounts(), SHEET, {"<f>B2*C2</f>": ""})
    assert documents.diff(accounts(), pasted).losses == ["1 formula"]
    assert "the rich text of 1 cell" in documents.diff(accounts(), edited(accounts())).losses


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (assign(lambda x: x.calculation, calcMode="manual"), "workbook: Calculation is now manual"),
        (
            assign(lambda x: x.calculation, iterate=True),
            "workbook: Iterative calculation is now on",
        ),
        (assign(lambda x: x.calculation, fullPrecision=False), "precision as displayed"),
        (
            assign(lambda x: x, security=WorkbookProtection(lockStructure=True)),
            "workbook's protection was turned on",
        ),
        (
            assign(lambda x: x["Sales"].protection, sheet=True),
            "Sales: The sheet's protection was turned on",
        ),
        (
            assign(lambda x: x["Summary"].protection, sheet=False),
            "The sheet's protection was removed",
        ),
        (assign(lambda x: x["Summary"]["A1"], protection=Protection(locked=False)), "unlocked"),
    ],
)
def test_protection_and_calculation_are_settings_with_a_warning(edit, said):
    before = edited(accounts())
    diff = documents.diff(before, edited(before, edit))
    assert [each.kind for each in diff.changes] == ["setting"]
    assert said in diff.warnings[0]


@pytest.mark.parametrize(
    ("part", "replacements"),
    [
        (STRINGS, {"</sst>": "<si><t>smuggled</t></si></sst>"}),
        (STYLES, {"</numFmts>": '<numFmt numFmtId="200" formatCode="smuggled"/></numFmts>'}),
        (STYLES, {"</fonts>": '<font><name val="smuggled"/></font></fonts>'}),
        (STYLES, {"</dxfs>": '<dxf><font><name val="smuggled"/></font></dxf></dxfs>'}),
        (SHEET, {"<sheetData>": "<sheetData><smuggled/>"}),
        (SHEET, {"</sheetData>": "<!-- smuggled --></sheetData>"}),
        (SHEET, {"</sheetData>": "<?smuggled it?></sheetData>"}),
        (SHEET, {"<v>60</v>": "<v>60</v><v>smuggled</v>"}),
        (SHEET, {"<v>60</v>": "<v>smuggled</v>"}),
    ],
)
def test_content_that_no_cell_shows_is_shown(part, replacements):
    [change] = documents.diff(accounts(), rewritten(accounts(), part, replacements)).changes[-1:]
    assert "smuggled" in change.after


def test_a_chart_that_copies_a_changed_cell_is_no_change_but_one_that_does_not_is():
    chart = rewritten(accounts(), "xl/charts/chart1.xml", {"<c:v>60</c:v>": "<c:v>66</c:v>"})
    assert [each.after for each in documents.diff(accounts(), chart).changes] == ["66"]
    both = rewritten(chart, SHEET, {'<c r="B7"><v>60</v>': '<c r="B7"><v>66</v>'})
    assert changes(accounts(), both) == ["Sales!B7: '60' -> '66'"]


@pytest.mark.parametrize("host", [sheet, lambda book: book.create_chartsheet("Plot")])
def test_a_new_chart_says_which_cells_it_shows(host):
    def add_chart(book):
        (chart := BarChart()).add_data(Reference(book["S"], range_string="S!B2:B4"))
        host(book).add_chart(chart)

    assert "from 'S'!$B$2:$B$4" in changes(prices(), edited(prices(), add_chart))[-1]


def test_a_date_that_is_stored_as_another_number_says_so():
    before = table_of([[date(2026, 1, 31)]])
    assert changes(before, edited(before, assign(lambda book: book, epoch=MAC_EPOCH))) == [
        "S!A1: '2026-01-31 (stored as 46053)' -> '2026-01-31 (stored as 44591)'",
        "workbook: dates counted from 1900 -> dates counted from 1904",
    ]
