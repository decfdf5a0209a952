"""Formulas that the engine, by itself, calculates otherwise than Excel does."""

import pytest

from functions import documents
from functions.documents import Formula
from functions.documents.editing.notes import noteworthy
from workbooks import stored, written

EXCELS_RESULTS = {
    'SUM(SUMIFS(B1:B5,A1:A5,{"a","b"}))': 60,
    'OR(A1={"b","a"})': True,
    'MIN(FIND({0,1,2},"xy2"&"012"))': 3,
    "SUM(10^Powers)": 110,
    "_xlfn.LET(_xlpm.x,{1,2},SUM(_xlpm.x*2))": 6,
    'SUMPRODUCT(--MID("1234",ROW(INDIRECT("1:4")),1))': 10,
    "SUMPRODUCT(ROW(Fixed)*2)": 10,
    "COUNTBLANK(OFFSET(Fixed,1,-1))": 1,
    "SUMPRODUCT(ROW(Moving)*2)": 6,
    "SUMPRODUCT(Counting*2)": 12,
    "SUM(OFFSET(Moving,1,0))": 50,
    "SUM(OFFSET(B1:INDEX(B1:B5,2),1,0))": 50,
    "VLOOKUP(C1,A1:B5,2,FALSE)": "#N/A",
    "VLOOKUP(0,A1:B5,2,)": "#N/A",
    "HLOOKUP(C1,A1:C2,2,0)": "#N/A",
    'VLOOKUP("B*",A:B,2,0)': 20,
    'VLOOKUP("c",A1:C5,3,0)&"!"': "!",
    'VLOOKUP("a",A1:B5,0,0)': "#VALUE!",
    'VLOOKUP("a",A1:B5,3,0)': "#REF!",
    "VLOOKUP(25,B1:B5,1)": 20,
    "HLOOKUP(10,B1:B5,3,0)": 30,
    "SUM(VLOOKUP(1,{1,2,4},{2,3},0))": 6,
    'LOOKUP(2,1/(A1:A5="a"),B1:B5)': 30,
    '_xlfn.AGGREGATE(14,6,B1:B5/(A1:A5="a"),1)': 30,
    '_xlfn.TEXTJOIN("",,"x",A4,"y")': "xy",
    "SUM(B1:B5)+SUM({1,2}*2)": 156,
    'SUMIFS(INDEX(A:B,0,2),A:A,"a")': 40,
    'SUMPRODUCT(_xlfn.XLOOKUP(1,(A:A="a")*(B:B>10),B:B))': 30,
    'SUMPRODUCT(_xlfn.XLOOKUP("zz",A:A&B:B,B:B,-1))': -1,
    "VLOOKUP(7,E:F,2,0)": 8,
    "VLOOKUP(A2,A2:Z1000000,2,0)": 20,
    "N(OFFSET(B1,INDEX({1,2},B1/10),0))": 20,
}


def with_formulas(formulas):
    """Return a workbook with some data, and these plain formulas from AA1 down."""

    def build(book, sheet):
        sheet.write_column("A1", ["a", "b", "a", None, "c"])
        sheet.write_column("B1", [10, 20, 30, 40, 50])
        sheet.write_row("E4", [7, 8])
        book.define_name("Powers", "={1,2}")
        book.define_name("Fixed", "=S!$B$2:$B$3")
        book.define_name("Moving", "=OFFSET(S!$B$1,0,0,2)")
        book.define_name("Counting", '=ROW(INDIRECT("1:3"))')
        book.define_name("Visible", "=SUBTOTAL(3,OFFSET(S!$B$1,{0;1},0))")
        for row, formula in enumerate(formulas, 1):
            sheet.write_formula(f"AA{row}", formula, None, "")

    return written(build)


def test_plain_formulas_give_excels_results():
    result = documents.recalculate(with_formulas(EXCELS_RESULTS))
    values = stored(result, f"AA1:AA{len(EXCELS_RESULTS)}")
    assert dict(zip(EXCELS_RESULTS, values, strict=True)) == EXCELS_RESULTS


def test_a_formula_that_is_written_to_a_loaded_engine_gives_the_same_result():
    file = documents.recalculate(with_formulas(["B1"]))
    for formula, expected in EXCELS_RESULTS.items():
        file = documents.set_cells(file, {"AA1": Formula(formula)})
        assert documents.cells(file, "AA1") == [[expected]], formula


def test_a_plain_formula_takes_the_cell_of_a_range_that_is_in_its_row():
    formulas = ["B1:B5*2", "SUM(B1:B5*{1,2})", "SUMPRODUCT(IF(B1:B5>20,1,0))", "Fixed"]
    result = documents.recalculate(with_formulas(formulas))
    assert stored(result, "AA1:AA4") == [20, 60, 1, "#VALUE!"]


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ("IFERROR(SUMPRODUCT(SUBTOTAL(9,OFFSET(B1,ROW(B1:B3)-1,0))),0)", "gives OFFSET several"),
        ("SUM(Visible)", "gives OFFSET several"),
        ('SUMPRODUCT(COUNTIF(INDIRECT({"A","B"}&1),"a"))', "gives INDIRECT several"),
        ("SUMPRODUCT(LOOKUP(B1:B2,B1:B5))", "gives LOOKUP several"),
        ("LET(x,B1:B5,SUM(RANK(x,x)))", "gives RANK several"),
        ("RANK(20,(B1,B2,B4))", "gives RANK several ranges"),
        ('IFERROR(SUMIFS(OFFSET(A:A,0,1),A:A,"a"),0)', "gives SUMIFS a whole column"),
        ('LET(r,B:B,SUMIFS(r,A:A,"a"))', "gives SUMIFS a whole column"),
        ('XLOOKUP("a30",A:A&B:B,B:B,,0,-1)', "gives XLOOKUP a whole column"),
        ("COUNTBLANK(#REF!)", "gives COUNTBLANK an error"),
        ('COUNTIF(A1:A5,"<>#N/A")', "the name of an error"),
        ("COUNTA(A2:Z1000000)", "over 10,000,000 cells"),
        ("SUM(INDEX(A2:Z1000000,0,0))", "over 10,000,000 cells"),
        ("A:A", "spills into 1,048,576 cells"),
    ],
)
def test_a_formula_that_is_beyond_the_engine_gets_no_result(formula, reason):
    result = documents.set_cells(with_formulas([]), {"AA1": Formula(formula)})
    assert stored(result, "AA1") == [None]
    assert reason in noteworthy(result.notes)[0]
