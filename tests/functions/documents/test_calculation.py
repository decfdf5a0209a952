"""The results that helpers store, read back with openpyxl."""

import re
from datetime import date, datetime

import pytest
from openpyxl.worksheet.formula import DataTableFormula

from benchmarks.workbook_edits.pairs import are_equal, is_repeatable, results_in, values_at
from functions import documents
from functions.documents import Formula
from functions.documents.editing.notes import noteworthy
from functions.documents.workbook.calculation import model as model_module
from office_files import rewritten
from validator import new_errors
from workbooks import SHEET, edited, first_sheet, stored, table_of, with_results, written, xml_of

RESULTS = {
    "=A1/4": 1.25,
    "=A1*1E+25": 5e25,
    "=A1/1E+9": 5e-9,
    '=" <a> & "&A1': " <a> & 5",
    '="a"&CHAR(10)&A1': "a\n5",
    "=A1>3": True,
    "=1/(A1-5)": "#DIV/0!",
    '=IF(A1>3,"",1)': None,
}


def every_type():
    return with_results(A1=5, **{f"B{row}": formula for row, formula in enumerate(RESULTS, 1)})


@pytest.mark.parametrize("prefix", ["", "x:"])
def test_results_of_every_type_are_stored(prefix):
    file = documents.set_cells(every_type(), {"A1": 1}).data
    xml = re.sub(r"<(/?)(?=\w)", rf"<\1{prefix}", xml_of(file))
    xml = xml.replace("xmlns=", "xmlns:x=") if prefix else xml
    result = documents.set_cells(rewritten(file, SHEET, {xml_of(file): xml}), {"A1": 5})
    assert stored(result, "B1:B8") == list(RESULTS.values())
    assert documents.cells(result, "B8") == [[""]]
    assert noteworthy(result.notes) == []
    assert "our calculation, not Excel's" in result.notes[0]


def test_stored_results_and_spills_are_valid():
    changes = {"D1": Formula("=SEQUENCE(A1)"), "E1": Formula("=D1#"), "E3": 1, "F1": Formula("=F1")}
    file = rewritten(documents.recalculate(every_type()).data, SHEET, {"1.25": "9"})
    assert new_errors(file, documents.set_cells(file, {"A1": 4, **changes}).data) == []


def test_results_that_the_edit_cannot_affect_keep_their_bytes():
    file = with_results(A1=1, A2=2, B1=("=A1/3", 1 / 3), B2=("=A2/3", "0.66666666666666663"))
    before, after = xml_of(file), xml_of(documents.set_cells(file, {"A1": 6}))
    assert re.findall('<row r="2".*', after) == re.findall('<row r="2".*', before)
    assert '<c r="B1"><f>A1/3</f><v>2</v></c>' in after


def test_an_edit_that_affects_no_formula_does_not_load_the_engine(monkeypatch):
    monkeypatch.delattr(model_module, "Engine")
    result = documents.set_cells(with_results(A1=1, B1=("=A1", 1)), {"C1": 2})
    assert documents.cells(result, "S") == [[1, 1, 2]]


def test_a_chain_loads_the_engine_once_and_follows_the_formulas_that_it_adds(monkeypatch):
    loads, engine = [], model_module.Engine
    monkeypatch.setattr(model_module, "Engine", lambda *given: loads.append(1) or engine(*given))
    file = with_results(A1=1, B1=("=A1*2", 2))
    steps = [{"A1": 2}, {"C1": Formula("=B1+1")}, {"A1": 3}, {"B1": Formula("=A2")}, {"A2": 9}]
    files = [file := documents.set_cells(file, step) for step in steps]
    seen = [stored(each, "B1:C1") for each in files]
    assert seen == [[4, None], [4, 5], [6, 7], [0, 1], [9, 10]]
    assert len(loads) == 1


def test_replace_append_rows_and_fill_store_results():
    file = with_results(A1="tea", A2="{{ count }}", B1=("=UPPER(A1)", "TEA"), C1=("=SUM(A:A)", 0))
    file = documents.replace(documents.fill(file, {"count": 4}), {"tea": "malt"})
    assert stored(documents.append_rows(file, "S", [[3]]), "B1:C1") == ["MALT", 7]


def test_a_later_replace_knows_the_text_of_a_new_result():
    file = documents.replace(
        with_results(A1="tea", B1=('=A1&"pot"', "teapot")),
        {"tea": "ink"},
    )
    with pytest.raises(documents.CannotEdit, match="S!B1"):
        documents.replace(file, {"inkpot": "x"})


def test_a_date_result_in_text_form_is_checked_and_replaced():
    def build(book, sheet):
        style = book.add_format({"num_format": 14})
        sheet.write("A1", date(2026, 1, 31), style)
        sheet.write_formula("B1", "=A1+1", style, 46054)

    file = rewritten(
        written(build), SHEET, {"><f>A1+1</f><v>46054": ' t="d"><f>A1+1</f><v>2026-02-01'}
    )
    result = documents.set_cells(file, {"A1": date(2026, 3, 1)})
    assert stored(result, "B1") == [datetime(2026, 3, 2)]


def spilling(size=3):
    cells = {"A1": size, "C1": Formula("=SEQUENCE(A1)*10"), "E1": Formula("=C4+1")}
    return documents.set_cells(with_results(), {**cells, "E2": Formula("=SUM(C1#)")}).data


@pytest.mark.parametrize(
    ("size", "ref", "column", "readers"),
    [
        (4, "C1:C4", [10, 20, 30, 40], [41, 100]),
        (2, "C1:C2", [10, 20, None, None], [1, 30]),
        (1, "C1", [10, None, None, None], [1, 10]),
    ],
)
def test_a_spill_grows_and_shrinks(size, ref, column, readers):
    result = documents.set_cells(spilling(), {"A1": size})
    assert first_sheet(result)["C1"].value.ref == ref
    assert stored(result, "C1:C4") == column
    assert stored(result, "E1:E2") == readers


@pytest.mark.parametrize("changes", [{"C2": "x"}, {"A1": 5, "C4": "x"}])
def test_a_blocked_spill_is_an_error_until_there_is_room(changes):
    blocked = documents.set_cells(spilling(), changes)
    assert "S!C1 is #SPILL!" in noteworthy(blocked.notes)[0]
    assert first_sheet(blocked)["C1"].value.ref == "C1"
    assert stored(blocked, "C1") == ["#VALUE!"]
    assert stored(blocked, "C3") == [None]
    assert documents.cells(blocked.data, "C1") == [["#SPILL!"]]
    freed = documents.set_cells(blocked.data, {"C2": None, "C4": None})
    assert stored(freed, "C1:C3") == [10, 20, 30]


@pytest.mark.parametrize(
    "obstacle", [lambda x: x.merge_range("A3:B3", ""), lambda x: x.add_table("A3:B4")]
)
def test_a_merged_range_or_a_table_blocks_a_spill(obstacle):
    file = written(lambda _, sheet: obstacle(sheet))
    result = documents.set_cells(file, {"A1": Formula("=SEQUENCE(4)")})
    assert documents.cells(result, "A1:A2") == [["#SPILL!"], [None]]


def test_overwriting_the_formula_of_a_spill_empties_its_cells():
    result = documents.set_cells(spilling(4), {"C1": 7})
    assert stored(result, "C1:C4") == [7, None, None, None]
    assert stored(result, "E1") == [1]


def test_a_spill_that_shrinks_makes_room_for_another():
    file = documents.set_cells(spilling(), {"B3": Formula("={1,2}")}).data
    assert stored(documents.set_cells(file, {"A1": 2}), "B3:C3") == [1, 2]


def test_a_legacy_array_fills_its_whole_range():
    def build(_, sheet):
        sheet.write_column("A1", [1, 2])
        sheet.write_array_formula("B1:B3", "{=A1:A2*2}")

    assert stored(documents.set_cells(written(build), {"A1": 5}), "B1:B3") == [10, 4, "#N/A"]


def test_a_data_table_follows_its_model():
    def add_table(book):
        book.active["B3"] = DataTableFormula("B3:B4", r1="A1")

    file = edited(table_of([[2, 100], [None, "=A1*B1"], [5], [6]]), add_table)
    assert stored(documents.set_cells(file, {"B1": 10}), "B2:B4") == [20, 50, 60]


def test_a_result_is_not_worked_out_from_the_day_when_the_file_was_saved():
    file = with_results(A1=("=TODAY()", 40000), B1=1, C1=("=A1+B1", 40001), D1=("=B2+1", 1))
    assert stored(documents.set_cells(file, {"B2": 1}), "A1") == [40000]
    result = documents.set_cells(file, {"B1": 2})
    today, _, later = stored(result, "A1:C1")
    assert abs(today - (date.today() - date(1899, 12, 30)).days) <= 1
    assert later == today + 2
    assert "S!A1 use today's date" in result.notes[1]


def test_a_random_number_is_drawn_again_only_if_its_formula_is_affected():
    file = with_results(A1=("=RAND()", 0.5), B1=1, C1=("=A1+B1", 1.5), D1=("=RAND()+B2", 0.25))
    file = documents.set_cells(file, {"B1": 2})
    assert stored(file, "A1:D1") == [0.5, 2, 2.5, 0.25]
    file = documents.set_cells(file, {"B2": 10})
    [drawn] = stored(file, "D1")
    assert 10 <= drawn < 11
    assert stored(documents.set_cells(file, {"E1": Formula("=D1")}), "D1:E1") == [drawn, drawn]


def test_a_result_that_did_not_change_keeps_excels_last_digits():
    file = with_results(A1=1, A2=0, B1=("=A1/3+MIN(A2,0)", 0.333333333333), C1=("=1E+14+A2", 1e14))
    assert stored(documents.set_cells(file, {"A2": 1}), "B1:C1") == [0.333333333333, 1e14 + 1]


def test_results_are_stored_in_manual_calculation_mode():
    manual = {"<calcPr ": '<calcPr calcMode="manual" '}
    file = rewritten(with_results(A1=1, B1=("=A1*2", 2)), "xl/workbook.xml", manual)
    result = documents.set_cells(file, {"A1": 2})
    assert stored(result, "B1") == [4]
    assert re.search('calcMode="manual".*fullCalcOnLoad="1"', xml_of(result, "xl/workbook.xml"))


def test_recalculate_stores_every_result_and_then_changes_nothing():
    once = documents.recalculate(table_of([[2, "=A1*2", "=B1&B1"]])).data
    assert stored(once, "B1:C1") == [4, "44"]
    assert documents.recalculate(once).data == once


def test_recalculate_keeps_or_clears_excels_results_and_never_stores_others(workbook_edits):
    paths = sorted(workbook_edits.glob("5[0-2]*-after.xlsx"))
    assert paths
    for data in filter(is_repeatable, (path.read_bytes() for path in paths)):
        excels = results_in(data)
        ours = values_at(documents.recalculate(data).data, excels)
        assert [
            x for x in excels if ours[x] is not None and not are_equal(ours[x], excels[x])
        ] == []
