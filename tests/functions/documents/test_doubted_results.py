"""The results that are cleared rather than stored, and what stays known about them."""

from datetime import date

import pytest

from functions import documents
from functions.documents import Formula
from functions.documents.editing.notes import noteworthy
from office_files import rewritten
from ontology.errors import InvalidValue
from workbooks import stored, with_results, written

ENDLESS = "=_xlfn.LAMBDA(_xlpm.n,IF(_xlpm.n=0,0,1+Depth(_xlpm.n-1)))"


def disagreeing():
    return with_results(A1=1, B1=("=A1*2", 3), C1=("=B1+A2", 3), D1=("=A1+1", 2))


def saved_in(language, file):
    return rewritten(file, "docProps/app.xml", {"Worksheets": language})


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ("=A1*2", "had a stored result that our calculation does not reproduce"),
        ("=A1*[1]Rates!A1", "needs an external link"),
        ("=A1*Rates.xlsx!Rate", "needs an external link"),
        ("=IFERROR(MyMacro(A1),3)", "needs MYMACRO, a macro"),
        ("=_xll.SUM(A1,2)", "needs _XLL.SUM"),
        ('=A1&CELL("filename",A1)', "needs facts about the computer"),
        ("=A1+SUM(#REF!:A3)", "has a formula that our calculation cannot read"),
        ("=A1+C1", "is part of a circular reference"),
        ("=SUM(A1:C1)", "is part of a circular reference"),
        ('=A1+INDIRECT("C1")', "is part of a circular reference"),
    ],
)
def test_a_doubted_result_is_cleared_with_what_depends_on_it(formula, reason):
    file = with_results(A1=1, B1=(formula, 3), C1=("=B1+1", 4), D1=("=A1+1", 2))
    result = documents.set_cells(file, {"A1": 5})
    assert stored(result, "B1:D1") == [None, None, 6]
    [note] = noteworthy(result.notes)
    assert note.startswith("Cleared 2 formula results that this may change, at S!B1, S!C1")
    assert reason in note
    with pytest.raises(InvalidValue, match=f"S!C1 has no result, because it .*{reason}"):
        documents.cells(result.data, "C1:D1")


@pytest.mark.parametrize(
    "later",
    [
        documents.recalculate,
        lambda file: documents.set_cells(file, {"A1": 6}),
        lambda file: documents.set_cells(file, {"B1": Formula("=A1*2")}),
    ],
)
def test_a_doubt_outlasts_saving(later):
    result = later(documents.set_cells(disagreeing(), {"A1": 5}).data)
    assert stored(result, "B1:C1") == [None, None]


@pytest.mark.parametrize(("content", "expected"), [(7, 7), (Formula("=A1*3"), 15)])
def test_replacing_a_doubted_formula_brings_the_other_results_back(content, expected):
    cleared = documents.set_cells(disagreeing(), {"A1": 5})
    for file in (cleared, cleared.data):
        assert stored(documents.set_cells(file, {"B1": content}), "C1") == [expected]


def test_a_result_that_disagrees_is_kept_if_unaffected_but_nothing_is_built_on_it():
    result = documents.set_cells(disagreeing(), {"A2": 5, "E1": Formula("=B1")})
    assert stored(result, "B1:E1") == [3, None, 2, None]


def test_a_copy_of_a_doubted_formula_is_doubted():
    result = documents.set_cells(disagreeing(), {"B2": Formula("=A2*2"), "B3": Formula("=A2+4")})
    assert stored(result, "B2:B3") == [None, 4]


def test_excels_result_for_a_link_is_used_while_no_edit_affects_it():
    file = with_results(A1=("=[1]Rates!A1", 5), B1=2, C1=("=A1*B1", 10))
    result = documents.set_cells(documents.set_cells(file, {"B1": 3}), {"D1": Formula("=C1+A1")})
    assert stored(result, "A1:D1") == [5, 3, 15, 20]


def test_ending_a_circular_reference_brings_its_results_back():
    circular = documents.set_cells(with_results(A1=1, B1=("=A1+1", 2)), {"A1": Formula("=B1")})
    assert stored(circular, "A1:B1") == [None, None]
    for file in (circular, circular.data):
        assert stored(documents.set_cells(file, {"A1": 4}), "B1") == [5]


@pytest.mark.parametrize(
    "formulas", [{"B1": "=SEQUENCE(1,3)+C1"}, {"B1": "=SEQUENCE(1,2)+D1", "D1": "=C1+1"}]
)
def test_a_circular_reference_through_a_spill_gives_no_figure(formulas):
    spilling = documents.set_cells(with_results(), {"B1": Formula("=SEQUENCE(1,2)+D1")}).data
    for file in (with_results(), spilling):
        result = documents.set_cells(file, {at: Formula(x) for at, x in formulas.items()})
        assert stored(result, "B1:D1") == [None, None, None]
        assert "circular reference" in noteworthy(result.notes)[0]
        mended = documents.set_cells(result, {"B1": 1, "D1": Formula("=C1+5")})
        assert stored(mended, "B1:D1") == [1, None, 5]


def test_a_circular_reference_is_not_iterated():
    file = with_results(A1=90, B1=("=A1+C1", 100), C1=("=B1/10", 10), D1=("=A2+1", 1))
    file = rewritten(file, "xl/workbook.xml", {"<calcPr ": '<calcPr iterate="1" '})
    assert stored(documents.set_cells(file, {"A2": 1}), "B1:D1") == [100, 10, 2]
    assert stored(documents.set_cells(file, {"A1": 9}), "B1:D1") == [None, None, 1]


def test_a_formula_may_measure_or_index_a_range_that_holds_it():
    formulas = {"A2": Formula("=ROWS(A$1:A2)-2"), "A3": Formula("=INDEX(A1:A3,1)")}
    assert stored(documents.set_cells(with_results(A1=7), formulas), "A2:A3") == [0, 7]


@pytest.mark.parametrize(
    ("language", "expected"), [("Worksheets", None), ("Hojas de cálculo", "febrero")]
)
def test_another_locale_is_used_if_the_files_language_and_results_both_show_it(language, expected):
    file = saved_in(language, with_results(A1=46023, B1=('=TEXT(A1,"mmmm")', "enero")))
    changes = {"A1": date(2026, 2, 1), "C1": Formula('=LOWER(TEXT(A1,"mmmm"))')}
    assert stored(documents.set_cells(file, changes), "B1:C1") == [expected, expected]


@pytest.mark.parametrize(
    ("language", "expected"),
    [("Worksheets", "January"), ("Feuilles de calcul", None), ("Arkusze", None)],
)
def test_without_evidence_only_an_english_file_gets_english_months(language, expected):
    changes = {"B1": Formula('=TEXT(A1+4,"mmmm")'), "B2": Formula('="n"&A1')}
    result = documents.set_cells(saved_in(language, with_results(A1=46023)), changes)
    assert stored(result, "B1:B2") == [expected, "n46023"]


def test_placeholders_are_neither_evidence_nor_values():
    def build(_, sheet):
        sheet.write_row("A1", [1, "=A1*2", "=A2+7", "=B1+C1"])

    result = documents.set_cells(written(build), {"A1": 5})
    assert stored(result, "B1:D1") == [10, 0, 17]
    assert noteworthy(result.notes) == []
    assert documents.cells(result.data, "B1:D1") == [[10, 7, 17]]


def test_once_no_placeholder_is_left_a_zero_is_a_result():
    file = written(lambda _, sheet: sheet.write_row("A1", [1, "=A1*0", "=A2*0"]))
    assert "B1 =A1*0 -> 0" not in documents.outline(documents.set_cells(file, {"A1": 2}).data)
    assert "B1 =A1*0 -> 0" in documents.outline(documents.recalculate(file).data)


def test_a_zero_that_excel_2007_stored_stays_a_result_after_an_edit():
    file = with_results(A1=1, B1=("=A1*2", 2), C1=("=A2+7", 0))
    file = rewritten(file, "xl/workbook.xml", {"191029": "124519"})
    first = documents.set_cells(file, {"A1": 5}).data
    assert documents.cells(first, "C1") == [[0]]
    assert stored(documents.set_cells(first, {"A2": 1}), "C1") == [None]


@pytest.mark.parametrize("formula", ["=SUM(SEQUENCE(1000000,10000))", "=SUM(SEQUENCE(1024,1025))"])
def test_an_array_that_is_too_large_gives_no_figure(formula):
    result = documents.set_cells(with_results(), {"A1": Formula(formula)})
    assert stored(result, "A1") == [None]
    assert "larger array than we can calculate" in result.notes[0]


def test_the_edit_is_made_even_if_the_engine_fails():
    def build(book, sheet):
        book.define_name("Depth", ENDLESS)
        sheet.write("A1", 2)
        sheet.write_formula("B1", "=Depth(A1)", None, 2)
        sheet.write_formula("C1", "=2+2", None, 4)

    failed = documents.set_cells(written(build), {"A1": 5000})
    assert stored(failed, "A1:C1") == [5000, None, 4]
    assert "our calculation failed" in noteworthy(failed.notes)[0]
    with pytest.raises(InvalidValue, match="S!B1 has no result, because our calculation failed"):
        documents.cells(failed.data, "B1")
    assert stored(documents.set_cells(failed.data, {"A1": 3}), "B1") == [3]
