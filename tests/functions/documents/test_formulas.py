"""The tokenizer, the references, the shifting and the syntax of formulas."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from functions import documents
from functions.documents import Formula
from functions.documents.opening import open_package
from functions.documents.workbook.book import Book
from functions.documents.workbook.formulas.references import (
    Scope,
    rewrite_references,
    rewrite_scopes,
)
from functions.documents.workbook.formulas.shifting import shifted
from functions.documents.workbook.formulas.syntax import syntax_error
from functions.documents.workbook.formulas.tokens import Kind, tokenize
from ontology.errors import InvalidValue
from workbooks import first_sheet, holding

FRAGMENTS = ["A1", "$B$2", ":", "!", "'", '"', "[", "]", "(", ")", "{", "}", "SUM(", " ", "\n"]
FRAGMENTS += [",", ";", "#REF!", "#", "@", "1", "E", "+", "=", "é", "T[", "x", "$", "."]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join))
def test_any_text_is_split_without_loss_and_parsed_without_a_crash(text):
    assert "".join(each.text for each in tokenize(text)) == text
    assert rewrite_references(text, lambda each: each) == text
    assert (syntax_error(text) or ".").endswith(".")


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("'It''s A1'!$A$1:B2", Kind.REFERENCE),
        ("Jan:Dec!A:A", Kind.REFERENCE),
        ("'[1]My data'!2:5", Kind.REFERENCE),
        ("XFD1048576", Kind.REFERENCE),
        ("XFE1", Kind.NAME),
        ("A1048577", Kind.NAME),
        ("Q1_total", Kind.NAME),
        ("[1]!Rate", Kind.NAME),
        ("売上!税率", Kind.NAME),
        ("LOG10(", Kind.FUNCTION),
        ("_xlfn._xlws.FILTER(", Kind.FUNCTION),
        ("T[[#This Row],[Qty '[kg']]]", Kind.TABLE),
        ('"say ""A1"""', Kind.TEXT),
        ("1.5E+10", Kind.NUMBER),
        ("Data!#REF!", Kind.ERROR),
        ("#REF!$A$1", Kind.ERROR),
    ],
)
def test_what_is_one_token(text, kind):
    assert [each.kind for each in tokenize(text)] == [kind]


def test_a_reference_knows_its_workbook_and_its_sheets():
    found = []
    rewrite_references("'[2]It''s'!A1+Jan:Dec!A1+A1:Data!B2", found.append)
    scopes = [Scope("It's", book="2"), Scope("Jan", "Dec"), Scope(), Scope("Data")]
    assert [each.scope for each in found] == scopes


@pytest.mark.parametrize(
    ("formula", "copied"),
    [
        ("SUM(A1:INDEX(A1:D1,2))", "SUM(B3:INDEX(B3:E3,2))"),
        ("$A1+A$1+$A$1", "$A3+B$1+$A$1"),
        ("SUM(A:A,1:1,$A:B)", "SUM(B:B,3:3,$A:C)"),
        ("'A1'!A1&\"A1\"&T[A1]\n+LOG10(A1)", "'A1'!B3&\"A1\"&T[A1]\n+LOG10(B3)"),
        ("Data!XFD1+1", "Data!#REF!+1"),
    ],
)
def test_a_copy_moves_only_its_relative_references(formula, copied):
    assert shifted(formula, 2, 1) == copied


def test_a_renamed_sheet_is_quoted_if_it_must_be():
    renamed = rewrite_scopes('Data!A1+Data!Rate+[1]Data!A1&"Data!A1"', lambda _: Scope("Q1"))
    assert renamed == "'Q1'!A1+'Q1'!Rate+[1]Data!A1&\"Data!A1\""


@pytest.mark.parametrize(
    "formula",
    [
        "=-+-1%^2",
        "=IF(A1,,)",
        "=SUM(A1:B2 B1:C3,(A1,B2))",
        "=SUM(A1:INDEX(A:A,3))",
        '=SUM({1,-2;"a",#N/A})',
        "=IF(A1>1,\n  1,\n  0)",
        "=_xlfn.LET(_xlpm.x,2,_xlpm.x+1)",
        "=SUM(_xlfn.ANCHORARRAY(A1))",
        "=SUMIF(A1:INDEX(A:A,2+1),A1+1,OFFSET(B1,0,0,3))",
    ],
)
def test_a_formula_that_parses_is_stored_as_given(formula):
    edited = documents.set_cells(holding(A1=1), {"F9": Formula(formula)})
    assert first_sheet(edited)["F9"].value == formula


@pytest.mark.parametrize(
    ("formula", "said"),
    [
        ("=A2==2", "'==' at character 4 is no operator. Compare with a single ="),
        ("=A2**2", "Raise to a power with ^"),
        ("=A2!=2", "Write <>"),
        ("=SUM(My Big Sheet!A1)", "Write 'My Big Sheet'!"),
        ("=IF(A1>1 and B1>1,1)", "'and' at character 10 is unexpected. Use AND(a,b)"),
        ("=IF(A1 OR B1,1)", "Use OR(a,b)"),
        ("=IF(!A1,1)", "use NOT(a)"),
        ("=A1 % 2", "use MOD(a,b)"),
        ("=A{row}*2", "put an f before the string"),
        (r"=IF(A1=\"x\",1)", "Leave out the backslash"),
        ("=COUNTIF(A:A,>5)", "Write a criterion as text"),
        ("=(A1+1)(B1+1)", "Multiply with *"),
        ("=RC[-1]*2", "is in the R1C1 style"),
        ("=T[[Qty],[Price]]", "lists several columns"),
        ("=T[[#Headers],[#Totals]]", "parts of a table that do not adjoin"),
        ("=SUMIFS(B:B,MONTH(A:A),1)", "takes only cells as its argument 2"),
        ("=1+COUNTIF((A1:A9*2),2)", "'COUNTIF(' at character 4 takes only cells"),
        ("=RANK(A1,{1,2})", "takes only cells as its argument 2"),
        ("=LET(x1,1,x1)", "is a cell, and cannot name a variable"),
        ("=SUM(1;2)", "Separate arguments with commas"),
        ("=IF(A1='x',1)", "Put text in double quotes"),
        ("=IF(A1=\u201cx\u201d,1)", "Use straight quotes"),
        ("=SUM(A1", "'SUM(' at character 2 is never closed"),
        ("=A1)", "')' at character 4 is unexpected"),
        ("=A1+", "has nothing after it"),
        ("=2 A1", "Put an operator or a comma before it"),
        ("=1,5", "outside any function's brackets"),
        ("=1#", "does not follow a cell"),
        ("=SUM (A1)", "has a space before its bracket. Write SUM("),
        ("=XLOOKUP(A1,B:B)", "'XLOOKUP(' at character 2 has 2 arguments, and takes 3 to 6"),
        ("=1+vlokup(A1,B:C,2)", "'vlokup(' at character 4 is no function of Excel's"),
        ("=SMU(A1)", "Did you mean SUM?"),
        ("=AVG(A1:A9)", "Did you mean AVERAGE?"),
        ("=SVERWEIS(A1,B:C,2)", "Did you mean VLOOKUP?"),
        ("=Sheet1!A1", "The workbook has no sheet 'Sheet1'. It has: S."),
        ("=SUM(S:'My data'!A1)", "Write 'S:My data'!"),
        ("=LET(2,1,3)", "'2' at character 6 stands where a variable's name must"),
        ("=[@Qty]", "needs a table's name before it"),
        ("{=TABLE(A1,)}", "is how Excel shows a data table"),
        ("={1,2;3}", "rows of different lengths"),
        ("={A1}", "only constants"),
        ("=", "is empty"),
        pytest.param(f'="{"x" * 256}"', "over 255 characters", id="long text"),
        pytest.param("=" + "1+" * 4096 + "1", "the limit is 8,192", id="long formula"),
        pytest.param("=" + "ABS(" * 70 + "1" + ")" * 70, "over 64 other calls", id="deep"),
    ],
)
def test_a_formula_that_does_not_parse_is_refused_with_its_mend(formula, said):
    with pytest.raises(InvalidValue) as refusal:
        documents.set_cells(holding(A1=1), {"F9": Formula(formula)})
    assert said in str(refusal.value)


@pytest.mark.parametrize("typed", ["P&L!B2", '"P&L"!B2', "'P&L!B2'", "\u2018P&L\u2019!B2"])
def test_a_sheet_without_its_proper_quotes_is_named_with_them(typed):
    file = documents.rename_sheet(holding(A1=1), "S", "P&L")
    with pytest.raises(InvalidValue, match=r"character 1[12] needs quotes. Write 'P&L'!A1"):
        documents.set_cells(file, {"F9": Formula(f"='P&L'!A1+{typed}")})


def test_the_short_form_of_this_row_is_no_stored_formula():
    assert "Write T[[#This Row],[Qty]]" in syntax_error("T[@Qty]*2")
    assert "Write _xlfn.ANCHORARRAY(A2)" in syntax_error("A2#")


def test_only_a_name_may_list_ranges_without_brackets():
    assert syntax_error("S!$A:$A,S!$1:$1", is_name=True) is None
    assert syntax_error("S!$A:$A,S!$1:$1") is not None


def test_every_formula_that_excel_saved_parses(corpus, workbook_edits):
    for path in [*corpus.glob("*.xls[xm]"), *workbook_edits.glob("*.xlsx")]:
        book = Book(open_package(path.read_bytes()))
        elements = [
            each
            for grid in map(book.grid, book.sheets)
            for _, root in [(0, grid.frame), *grid.row_elements(grid.rows)]
            for each in root.iter("{*}f", "{*}formula", "{*}formula1", "{*}formula2")
        ]
        errors = {syntax_error(text) for text in {each.text for each in elements} if text}
        errors |= {syntax_error(each.formula, is_name=True) for each in book.names}
        assert errors <= {None}, path.name


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("=IFERROR(A1/B1)", "has 1 argument, and takes 2 arguments"),
        ("=if(A1,1,2,3)", "has 4 arguments, and takes 2 or 3"),
        ("=1+SUM( )", "has 0 arguments, and takes 1, 2, 3 and so on"),
        ('=SUMIFS(A:A,B:B,"x",C:C)', "takes 3, 5, 7 and so on"),
    ],
)
def test_a_call_with_the_wrong_number_of_arguments_is_damage(formula, words):
    [problem] = documents.check(holding(D1=formula))
    assert problem.severity == "damage"
    assert words in problem.message


def test_cells_stay_cells_after_a_plus():
    assert syntax_error("SUMIF(+A1:A9,1)") is None


def test_values_in_place_of_cells_are_damage():
    [problem] = documents.check(holding(D1="=COUNTIF(YEAR(A:A),2024)"))
    assert problem.severity == "damage"
    assert "SUMPRODUCT" in problem.message


@pytest.mark.parametrize(
    "formula", ["=ROUND(A1,)", "=TODAY( )", "=ROWS({1,2;3,4})", "=LARGE((A1,B1),1)", "=[1]!IF(1)"]
)
def test_only_a_calls_own_commas_count_its_arguments(formula):
    assert syntax_error(formula) is None
