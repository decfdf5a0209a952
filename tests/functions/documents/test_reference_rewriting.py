"""References follow an insertion or a deletion, wherever a workbook keeps them."""

import random
import re

import pytest

from functions import documents
from functions.documents.workbook.calculation.wasm.instance import Instance
from functions.documents.workbook.calculation.wasm.workbook import Workbook
from functions.documents.workbook.formulas.shifting import shifted
from office_files import rewritten
from workbooks import SHEET, changes, first_sheet, holding, loaded, written, xml_of

DRAWING = "xl/drawings/drawing1.xml"


def random_formula(chance):
    def corner():
        column, row = chance.choice("ABCDEFG"), chance.randint(1, 12)
        return chance.choice([f"{column}{row}", f"${column}{row}", f"{column}${row}"])

    def reference():
        ends = f"B{chance.randint(1, 3)}:{chance.choice(['E', '$F$'])}{chance.randint(12, 14)}"
        return chance.choice(["", "S!", "T!"]) + chance.choice([corner(), ends, "$C:$E", "$4:$6"])

    return f'SUM({reference()},{reference()})&"A5"'


def random_workbook(chance):
    """Return two sheets, each with a block of one shared formula and a column filled down."""

    def build(book, first):
        for sheet in (first, book.add_worksheet("T")):
            formula = random_formula(chance)
            for row in range(6):
                sheet.write_formula(row + 1, 4, shifted(formula, row))
                for column in (1, 2):
                    sheet.write_formula(row + 1, column, "=0" if row or column > 1 else "=1")

    file = written(build)
    for part in (SHEET, SHEET.replace("1", "2")):
        text = random_formula(chance).replace("&", "&amp;")
        first = f'<f t="shared" si="0" ref="B2:C7">{text}</f>'
        file = rewritten(file, part, {"<f>1</f>": first, "<f>0</f>": '<f t="shared" si="0"/>'})
    return file


def spelled(formula):
    """Leave out the sheet of a #REF!, which Excel keeps and formulon does not."""
    return re.sub(r"\b[ST]!#", "#", (formula or "").removeprefix("="))


@pytest.mark.parametrize("seed", range(16))
def test_formulas_are_rewritten_as_formulon_rewrites_them(seed):
    chance = random.Random(seed)
    file = random_workbook(chance)
    call = ["insert_rows", "delete_rows", "insert_columns", "delete_columns"][seed % 4]
    at, count = chance.randint(1, 7), chance.randint(1, 3)
    edited = getattr(documents, call)(file, "S", at, count)
    oracle = Workbook(Instance(), file)
    oracle._run(call.replace("columns", "cols"), 0, at - 1, count)
    for index, sheet in enumerate("ST"):
        ours = documents.cells(edited, f"{sheet}!A1:H10", formulas=True)
        theirs = [oracle.formula((index, row, column)) for row in range(10) for column in range(8)]
        assert [spelled(each) for row in ours for each in row] == list(map(spelled, theirs))


def test_a_shared_formula_stays_shared_while_its_cells_agree():
    shared = {"<f>A1</f>": '<f t="shared" si="0" ref="B1:B2">A1</f>'}
    shared["<f>A2</f>"] = '<f t="shared" si="0"/>'
    file = rewritten(holding(B1="=A1", B2="=A2"), SHEET, shared)
    assert 'ref="B2:B3">A2</f>' in xml_of(documents.insert_rows(file, "S", 1))


def test_only_the_absolute_parts_of_a_name_move():
    file = written(lambda book, _: book.define_name("Left", "=S!$B1"))
    edited = documents.insert_columns(documents.insert_rows(file, "S", 1), "S", 1)
    assert loaded(edited).defined_names["Left"].attr_text == "S!$C1"


def ruled(cells, formula):
    rule = {"type": "formula", "criteria": formula}
    return written(lambda _, sheet: [sheet.write("A9", 1), sheet.conditional_format(cells, rule)])


def rules_of(file):
    return re.findall(r'Formatting sqref="([^"]*)".*?<formula>([^<]*)', xml_of(file))


@pytest.mark.parametrize(
    ("cells", "formula", "call", "expected"),
    [
        ("B2:B6", "=A2=$D$9", ("delete_rows", 2), [("B2:B5", "A2=$D$8")]),
        ("B1:B1048576", "=A1", ("insert_rows", 1), [("B1:B1048576", "A1")]),
        ("B2:C3", "=E2", ("delete_columns", "D"), [("B2:C3", "D2")]),
        ("B2:C3", "=D2", ("insert_columns", "E"), [("B2:B3", "D2"), ("C2:C3", "F2")]),
    ],
)
def test_each_cell_of_a_rule_reads_the_cells_that_it_read(cells, formula, call, expected):
    assert rules_of(getattr(documents, call[0])(ruled(cells, formula), "S", call[1])) == expected


def test_a_rule_that_an_insertion_split_is_whole_again_after_the_deletion():
    inserted = documents.insert_rows(file := ruled("B2:B8", "=B2=B1"), "S", 5)
    assert rules_of(inserted) == [("B2:B5 B7:B9", "B2=B1"), ("B6", "B6=B4")]
    assert changes(file, documents.delete_rows(inserted, "S", 5)) == []


def charted(position):
    def build(book, sheet):
        chart = book.add_chart({"type": "line"})
        chart.add_series({"values": "=S!$A$1:$A$2"})
        sheet.insert_chart("C3", chart, {"object_position": position})

    return written(build)


@pytest.mark.parametrize(("position", "rows"), [(1, [3, 18]), (2, [3, 17]), (3, [2, 16])])
def test_a_drawing_moves_and_stretches_as_it_is_set_to(position, rows):
    edited = documents.insert_rows(documents.insert_rows(charted(position), "S", 5), "S", 1)
    assert list(map(int, re.findall(r"<xdr:row>(\d+)", xml_of(edited, DRAWING)))) == rows


def test_a_drawing_that_takes_its_size_from_deleted_rows_goes_with_them():
    edited = documents.delete_rows(charted(1), "S", 3, 20)
    assert not first_sheet(edited)._charts
    assert documents.check(edited) == []


def test_what_belongs_to_deleted_cells_goes_with_them():
    def build(_, sheet):
        sheet.write_comment("A2", "Gone")
        sheet.write_comment("A4", "Kept")
        sheet.write_url("B2", "https://example.com")
        sheet.merge_range("C2:C3", "")
        sheet.data_validation("D2", {"validate": "list", "source": [1]})
        sheet.add_sparkline("E2", {"range": "S!A9:C9"})
        sheet.set_h_pagebreaks([1])
        sheet.print_area("A2:E2")

    edited = documents.delete_rows(written(build), "S", 2)
    assert not re.search("hyperlink|merge|Validation|sparkline|Breaks", xml_of(edited))
    assert first_sheet(edited)["A3"].comment.text == "Kept"
    assert re.findall(r"<x:Row>(\d+)", xml_of(edited, "xl/drawings/vmlDrawing1.vml")) == ["2"]
    assert not first_sheet(edited).print_area
    assert documents.check(edited) == []


def test_panes_breaks_filters_and_titles_follow():
    def build(_, sheet):
        sheet.write_row("A1", "abc")
        sheet.freeze_panes(1, 1)
        sheet.set_v_pagebreaks([2])
        sheet.autofilter("A1:C5")
        sheet.filter_column("C", "x > 1")
        sheet.repeat_rows(0)
        sheet.write_url("E1", "internal:S!C5")
        sheet.write_url("E2", "external:other.xlsx#S!C5")

    sheet = first_sheet(
        documents.insert_columns(documents.insert_rows(written(build), "S", 1), "S", "B")
    )
    assert sheet.freeze_panes == "B3"
    assert [each.id for each in sheet.col_breaks.brk] == [3]
    assert sheet.auto_filter.ref == "A2:D6"
    assert sheet.auto_filter.filterColumn[0].colId == 3
    assert sheet.print_title_rows == "$2:$2"
    assert sheet["F2"].hyperlink.location == "S!D6"
    assert sheet["F3"].hyperlink.location == "S!C5"


def test_a_filter_goes_with_its_header():
    file = written(lambda _, sheet: [sheet.write_column("A1", "abc"), sheet.autofilter("A1:A3")])
    assert first_sheet(documents.delete_rows(file, "S", 2)).auto_filter.ref == "A1:A2"
    assert "autoFilter" not in xml_of(documents.delete_rows(file, "S", 1))


def test_the_filter_of_a_pivot_table_is_not_taken_for_one_of_cells(corpus):
    part, end = "xl/pivotTables/pivotTable1.xml", "</pivotTableDefinition>"
    top_two = (
        '<autoFilter ref="A1"><filterColumn colId="0"><top10 val="2"/></filterColumn></autoFilter>'
    )
    filters = f'<filters><filter fld="0" type="count" id="1">{top_two}</filter></filters>'
    file = rewritten((corpus / "chartsheet-pivot.xlsx").read_bytes(), part, {end: filters + end})
    edited = documents.delete_columns(documents.insert_columns(file, "Pivot", "A"), "Pivot", "A")
    assert top_two in xml_of(edited, part)


def test_the_inputs_of_a_data_table_and_a_scenario_follow():
    scenario = '<scenarios><scenario name="x"><inputCells r="A1" val="2"/></scenario></scenarios>'
    table = '<f t="dataTable" ref="C3" dt2D="0" dtr="0" r1="A1"/>'
    additions = {"<f>A1</f>": table, "</sheetData>": f"</sheetData>{scenario}"}
    xml = xml_of(
        documents.insert_rows(rewritten(holding(A1=1, C3="=A1"), SHEET, additions), "S", 1)
    )
    assert 'ref="C4" dt2D="0" dtr="0" r1="A2"' in xml
    assert '<inputCells r="A2"' in xml
