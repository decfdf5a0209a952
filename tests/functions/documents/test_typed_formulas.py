"""Formulas as people type them, as Excel stores them, and as they are shown again."""

import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from openpyxl.worksheet.formula import ArrayFormula
from xlsxwriter.worksheet import FUTURE_FUNCTIONS

import validator
from functions import documents
from functions.documents import Formula
from functions.documents.opening import open_package
from functions.documents.workbook.book import Book
from functions.documents.workbook.editing.formula_entry import as_typed
from functions.documents.workbook.formulas.signatures import SIGNATURES
from functions.documents.workbook.reading.typed_formulas import typed_formula
from office_files import rewritten
from ontology.errors import InvalidValue
from workbooks import SHEET, loaded, stored, table_of, written, xml_of

PLAIN, DYNAMIC, FIXED = "plain", "dynamic", "fixed"


def build(book, sheet):
    columns = [{"header": each} for each in ("Qty", "Unit price", "Total")]
    data = [[3, 10], [1, 20], [2, 30]]
    sheet.add_table("A1:C4", {"name": "Sales", "columns": columns, "data": data})
    book.add_worksheet("My data")
    book.add_worksheet("2024")
    book.define_name("Rate", "=S!$A$2")
    book.define_name("Counts", "=S!$A$2:$A$4")
    book.define_name("Twice", "=_xlfn.LAMBDA(_xlpm.x,_xlpm.x*2)")


SALES = written(build)


def formula_in(file, name):
    """Return the text of a cell's stored formula, and its kind."""
    cell = etree.fromstring(xml_of(file).encode()).find(f".//{{*}}c[@r='{name}']")
    formula = cell.find("{*}f")
    if formula.get("t") != "array":
        return formula.text, PLAIN
    return formula.text, DYNAMIC if cell.get("cm") else FIXED


def typed_into(name, text, file=SALES):
    return documents.set_cells(file, {f"S!{name}": Formula(text)})


AS_SHOWN = [
    ("=XLOOKUP(2,A2:A4,B2:B4)", "_xlfn.XLOOKUP(2,A2:A4,B2:B4)", PLAIN),
    ("=XLOOKUP(2,A2:A4,A2:B4)", "_xlfn.XLOOKUP(2,A2:A4,A2:B4)", DYNAMIC),
    ("=FILTER(A2:A4,B2:B4>10)", "_xlfn._xlws.FILTER(A2:A4,B2:B4>10)", DYNAMIC),
    ('=IFS(A2>1,"SORT(")', '_xlfn.IFS(A2>1,"SORT(")', PLAIN),
    ("=A2:A4*2", "A2:A4*2", DYNAMIC),
    ("=SUM(A2:A3*B2:B3)", "SUM(A2:A3*B2:B3)", DYNAMIC),
    ("=SUMPRODUCT(A2:A3*B2:B3)", "SUMPRODUCT(A2:A3*B2:B3)", PLAIN),
    ("=SUMPRODUCT(IF(A2:A3>1,1,0))", "SUMPRODUCT(IF(A2:A3>1,1,0))", DYNAMIC),
    ("=SUM(COUNTIF(A:A,{1,2}))", "SUM(COUNTIF(A:A,{1,2}))", PLAIN),
    ("=COUNTIF(A:A,{1,2})", "COUNTIF(A:A,{1,2})", DYNAMIC),
    ("=INDEX(B:B,MATCH(2,A:A,0))", "INDEX(B:B,MATCH(2,A:A,0))", PLAIN),
    ("=INDEX(A2:B4,1,0)", "INDEX(A2:B4,1,0)", DYNAMIC),
    ("=SUM(OFFSET(A2,0,0,3))", "SUM(OFFSET(A2,0,0,3))", PLAIN),
    ("=SUM(ROW(1:3))", "SUM(ROW(1:3))", DYNAMIC),
    ("=Rate*2", "Rate*2", PLAIN),
    ("=Counts*2", "Counts*2", DYNAMIC),
    ("=Twice(2)", "Twice(2)", DYNAMIC),
    ("=@A2:A4*2", "A2:A4*2", PLAIN),
    ("=SUM(@A2:A4)", "SUM(_xlfn.SINGLE(A2:A4))", PLAIN),
    ("=@A2:A4*B2:B4", "_xlfn.SINGLE(A2:A4)*B2:B4", DYNAMIC),
    ("=@(A2:A4*2)", "_xlfn.SINGLE(A2:A4*2)", DYNAMIC),
    ("=H2#", "_xlfn.ANCHORARRAY(H2)", DYNAMIC),
    ("=SUM(A:.A,A2.:.B9)", "SUM(_xlfn._TRO_TRAILING(A:A),_xlfn._TRO_ALL(A2:B9))", PLAIN),
    ("=Sales[@[Unit price]]", "Sales[[#This Row],[Unit price]]", PLAIN),
    ("=SUM(Sales)", "SUM(Sales[])", PLAIN),
    ("=LET(Rate,Rate*2,Rate)+Rate", "_xlfn.LET(_xlpm.Rate,Rate*2,_xlpm.Rate)+Rate", PLAIN),
    ("=LET(x,A2:A4,x+1)", "_xlfn.LET(_xlpm.x,A2:A4,_xlpm.x+1)", DYNAMIC),
    (
        "=LET(f,LAMBDA(x,[y],x+y),f(1))",
        "_xlfn.LET(_xlpm.f,_xlfn.LAMBDA(_xlpm.x,_xlop.y,_xlpm.x+_xlpm.y),_xlpm.f(1))",
        DYNAMIC,
    ),
    ("=GROUPBY(A2:A4,B2:B4,SUM)", "_xlfn.GROUPBY(A2:A4,B2:B4,_xleta.SUM)", DYNAMIC),
    ("=BYROW(Counts,Twice)", "_xlfn.BYROW(Counts,Twice)", DYNAMIC),
    ("{=SUM(A2:A3*2)}", "SUM(A2:A3*2)", FIXED),
]


@pytest.fixture(scope="module")
def with_each_formula():
    cells = {f"S!F{10 + 5 * n}": Formula(case[0]) for n, case in enumerate(AS_SHOWN)}
    return documents.set_cells(SALES, cells)


def test_a_formula_is_stored_as_excel_stores_it_and_shown_as_typed(with_each_formula):
    for n, (typed, text, kind) in enumerate(AS_SHOWN):
        assert formula_in(with_each_formula, f"F{10 + 5 * n}") == (text, kind)
        assert documents.cells(with_each_formula, f"S!F{10 + 5 * n}", formulas=True) == [[typed]]


def test_all_those_formulas_make_a_valid_file(with_each_formula):
    assert validator.new_errors(SALES, with_each_formula) == []
    assert documents.check(with_each_formula) == []


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("sum(a2:a4,rate,'my DATA'!b:b,true)", "SUM(A2:A4,Rate,'My data'!B:B,TRUE)"),
        ("=2024!a1+s!$a$2", "'2024'!A1+S!$A$2"),
        ("=sum(sales[qty],Sales[#all])", "SUM(Sales[Qty],Sales[#All])"),
        ("=SUM(S!Sales[ Qty ])", "SUM(Sales[Qty])"),
        ("=_xlfn.SORT(A2:A4)", "_xlfn._xlws.SORT(A2:A4)"),
        ("=_xlfn.LET(x,1,_xlpm.X)", "_xlfn.LET(_xlpm.x,1,_xlpm.x)"),
        ("=[1]Other!a1+_xll.Price(1)", "[1]Other!A1+_xll.Price(1)"),
    ],
)
def test_a_formula_takes_the_spelling_of_excel_and_of_the_workbook(typed, text):
    assert formula_in(typed_into("F2", typed), "F2")[0] == text


@pytest.mark.parametrize(
    ("header", "typed", "text"),
    [("Item #", "Sales[Item #]", "Sales[Item '#]"), (" Net ", "Sales[ Net ]", "Sales[[ Net ]]")],
)
def test_an_awkward_column_is_stored_so_that_excel_finds_it(header, typed, text):
    edited = typed_into("F2", f"=SUM({typed})", documents.set_cells(SALES, {"S!A1": header}))
    assert formula_in(edited, "F2")[0] == f"SUM({text})"
    assert stored(edited, "F2") == [6]


def test_the_prefixes_agree_with_those_of_xlsxwriter():
    prefixes = {name: each.prefix for name, each in SIGNATURES.items()}
    for name, kind in FUTURE_FUNCTIONS.items():
        wanted = "_xlfn._xlws." if kind == 2 else "_xlfn."
        assert prefixes.get(name, wanted) == wanted, name
    assert FUTURE_FUNCTIONS.keys() - prefixes.keys() == {"QUERYSTRING"}


def test_typed_formulas_give_the_results_that_their_author_expects():
    cells = {"S!F2": "=SORT(Counts)", "S!G2": "=SUM(F2#*B2:B4)", "S!H3": "=@B2:B4"}
    edited = documents.set_cells(SALES, {at: Formula(text) for at, text in cells.items()})
    assert stored(edited, "F2:F4") == [1, 2, 3]
    assert stored(edited, "G2") == [140]
    assert stored(edited, "H3") == [20]


def test_in_a_table_a_range_that_would_spill_gives_the_cell_in_the_same_row():
    edited = typed_into("C2:C4", "=[Qty]*[@[unit price]]")
    assert formula_in(edited, "C3") == ("Sales[Qty]*Sales[[#This Row],[Unit price]]", PLAIN)
    assert stored(edited, "C2:C4") == [30, 20, 60]
    assert any("cannot spill" in each for each in edited.notes)


def test_in_a_table_an_array_that_gives_one_value_is_calculated_whole():
    edited = typed_into("C2", "=[@Qty]+SUM([Qty]*[Unit price])")
    assert stored(edited, "C2") == [113]
    [[shown]] = documents.cells(edited, "S!C2", formulas=True)
    assert shown == "=[@Qty]+SUM(Sales[Qty]*Sales[Unit price])"


def test_a_formula_for_a_whole_column_of_a_table_goes_to_its_new_rows():
    edited = documents.set_cells(SALES, {"Sales[Total]": Formula("=SUM([@Qty]*{1,2}*A$2:B$2)")})
    assert '<calculatedColumnFormula array="1">' in xml_of(edited, "xl/tables/table1.xml")
    assert stored(documents.append_rows(edited, "Sales", [[5, 1]]), "C4:C5") == [46, 115]


def test_rows_that_are_appended_take_typed_formulas_too():
    rows = [[n, 1, Formula(f"=ifs(a{n}>5,[@Qty],TRUE,SUM(A$2:A{n}*2))")] for n in (5, 6)]
    edited = documents.append_rows(SALES, "Sales", rows)
    text = "_xlfn.IFS(A6>5,Sales[[#This Row],[Qty]],TRUE,SUM(A$2:A6*2))"
    assert formula_in(edited, "C6") == (text, DYNAMIC)
    assert stored(edited, "C5:C6") == [22, 6]


def test_only_the_end_of_a_trimmed_range_may_move_from_row_to_row():
    rows = [[Formula(f"=SUM(A1.:A{n})")] for n in (4, 5)]
    assert formula_in(documents.set_cells(SALES, {"S!F1:F2": rows}), "F2")[0].endswith("(A1:A5))")


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("=BDP(A2)", "calls BDP, which Excel does not have"),
        ("=Rat3e*2", "Did you mean Rate?"),
        ("=SUM(A2:A)", "Write a column as A:A"),
        ("=TODAY+1", "write TODAY()"),
        ("=A2(1+B2)", "To multiply, write A2*(...)"),
    ],
)
def test_what_may_be_defined_elsewhere_or_later_is_stored_with_a_note(typed, said):
    edited = typed_into("F2", typed)
    assert formula_in(edited, "F2") == (typed[1:], PLAIN)
    assert any(said in each for each in edited.notes)


def test_a_function_that_the_workbook_calls_already_is_no_misspelling():
    edited = documents.set_cells(table_of([["=SUMM(1)"]]), {"B1": Formula("=SUMM(2)")})
    assert formula_in(edited, "B1") == ("SUMM(2)", PLAIN)


def test_metadata_of_another_type_keeps_its_number():
    spilling = written(lambda _, sheet: sheet.write_dynamic_array_formula("A1", "=1"))
    other = rewritten(spilling, "xl/metadata.xml", {"XLDAPR": "XLOTHER"})
    edited = documents.set_cells(other, {"B1": Formula("=SEQUENCE(2)")})
    metadata = xml_of(edited, "xl/metadata.xml")
    assert re.findall(r'<rc t="(\d)" v="(\d)"/>', metadata) == [("1", "0"), ("2", "0")]
    assert re.findall(r'cm="(\d)"', xml_of(edited, SHEET)) == ["1", "2"]


@pytest.mark.parametrize(
    ("given", "text", "kind"),
    [
        ("=FILTER(A2:A4,B2:B4>10)", "_xlfn._xlws.FILTER(A2:A4,B2:B4>10)", DYNAMIC),
        ("=_xlfn.UNIQUE(A2:A4)", "_xlfn.UNIQUE(A2:A4)", DYNAMIC),
        ("=XLOOKUP(1,A:A*1,B:B)", "_xlfn.XLOOKUP(1,A:A*1,B:B)", DYNAMIC),
        ("=SUM(A3:A4*B3:B4)", "SUM(A3:A4*B3:B4)", DYNAMIC),
        ("=MAX(IF(A:A=1,B:B))", "MAX(IF(A:A=1,B:B))", DYNAMIC),
        ("=A2:A4*2", "A2:A4*2", PLAIN),
        ("=INDEX(A:A,A2)", "INDEX(A:A,A2)", PLAIN),
        (ArrayFormula("F2:F4", "=A2:A4*2"), "A2:A4*2", FIXED),
        (ArrayFormula("F2", "=SORT(A2:A4)"), "_xlfn._xlws.SORT(A2:A4)", DYNAMIC),
    ],
)
def test_a_formula_from_openpyxl_stays_plain_if_excel_could_have_stored_it_so(given, text, kind):
    (workbook := loaded(SALES))["S"]["F2"] = given
    assert formula_in(documents.reapply(SALES, workbook), "F2") == (text, kind)


def test_a_copy_of_a_plain_formula_from_openpyxl_keeps_its_meaning():
    original = typed_into("F2", "=MAX(0,@A$2:A$4-B2)")
    (workbook := loaded(original))["S"]["F3"] = "=MAX(0,A$2:A$4-B3)"
    assert formula_in(documents.reapply(original, workbook), "F3")[1] == PLAIN


def test_a_formula_means_the_same_through_every_helper():
    row = [4, 40, Formula(text := "=SUM(A$2:A$9*B$2:B$9)+[@Qty]")]
    longer = documents.append_rows(SALES, "Sales", [row[:2]])
    (workbook := loaded(longer))["S"]["C5"] = "=SUM(A$2:A$9*B$2:B$9)+Sales[[#This Row],[Qty]]"
    for edited in (
        typed_into("C5", text, longer),
        documents.append_rows(SALES, "Sales", [row]),
        documents.insert_rows(SALES, "Sales", 5, [row]),
        documents.reapply(longer, workbook),
    ):
        assert stored(edited, "C5") == [274]


@pytest.mark.parametrize(
    ("formula", "said"),
    [
        ("=XLOOKUP(1,B:B,C:C)", "has XLOOKUP where a file must have _xlfn.XLOOKUP"),
        ("=_xlfn.LET(x,1,x)", "has x where a file must have _xlpm.x"),
    ],
)
def test_check_finds_a_missing_prefix(formula, said):
    [problem] = documents.check(table_of([[formula]]))
    assert problem.severity == "warning"
    assert said in problem.message


def shown(book, formula):
    """Return how a stored formula would be shown in S!F2."""
    cell = book.grid("S").edit(2, 6)
    cell[:] = [cell.makeelement("f", {"t": "array"} if formula.array else {})]
    cell[0].text = formula.text
    text = typed_formula(book, book.cell_from("S", 2, 6, cell))
    return text[1:-1] if formula.array else text


PIECES = ["A2", "A2:A4", "Counts", "Sales[@Qty]", "x", "1", "A:.A", "H2#", "SUM"]
FORMS = ["{}+{}", "@{}*{}", "({})&{}", "SUM({},{})", "IF({},{})", "INDEX({},{})", "LET(x,{},{})"]
FORMS += ["SORT({},{})", "SUMPRODUCT({}*{})", "BYROW({},{})", "@({}-{})", "{} {}", "{}:{}"]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.recursive(
        st.sampled_from(PIECES),
        lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner),
        max_leaves=5,
    )
)
def test_what_is_shown_is_stored_the_same_when_it_is_typed_again(typed):
    book, first = Book(open_package(SALES)), None
    with suppress(InvalidValue):
        first = as_typed(book, ("S", 2, 6), typed)
    if first:
        again = as_typed(book, ("S", 2, 6), shown(book, first))
        assert (again.text, again.array) == (first.text, first.array)


def test_the_formulas_that_excel_stored_survive_being_shown_and_typed(workbook_edits):
    for path in workbook_edits.glob("5*-after.xlsx"):
        book = Book(open_package(path.read_bytes()))
        for sheet in book.sheets:
            rows = [number for number, xml in book.grid(sheet).rows.items() if b"</f>" in xml]
            for cell in (each for each in book.cells(sheet, rows[:2]) if each.formula is not None):
                again = as_typed(book, cell.place, typed_formula(book, cell))
                assert f"={again.text}" == book.formula_of(cell), path.name
                if "cm" not in cell.element.attrib:  # Excel also marks some that need no array.
                    assert bool(again.array) == (cell.formula.get("t") == "array"), path.name
