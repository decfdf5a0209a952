"""Which stored results an edit affects, against a plain search of every formula.

The stored results here are made up, so those that an edit affects are in doubt, and are cleared.
"""

import random

import pytest

from functions import documents
from office_files import rewritten
from workbooks import SHEET, first_sheet, holding, loaded, written, xml_of

ROWS, COLUMNS = 24, "ABCDEF"


def cleared(file):
    """Return the names of the first sheet's formulas that have no result."""
    results = first_sheet(file, data_only=True)
    cells = (cell for row in first_sheet(file) for cell in row if cell.data_type == "f")
    return {cell.coordinate for cell in cells if results[cell.coordinate].value is None}


def random_model(chance):
    """Return formulas that were filled down in stretches, and the cells that each reads."""
    formulas, reads = {}, {}
    for letter in COLUMNS[2:]:
        row = 4
        while row <= ROWS:
            left, right = sorted(chance.choice(COLUMNS) for _ in range(2))
            right = left if chance.random() < 0.8 else right
            ends = [(chance.random() < 0.3, chance.randint(-3, 3)) for _ in range(2)]
            first = row
            for each in range(first, first + chance.randint(1, 9)):
                rows = [(first if is_fixed else each) + offset for is_fixed, offset in ends]
                signs = ["$" if is_fixed else "" for is_fixed, _ in ends]
                name = f"{letter}{each}"
                formulas[name] = f"=SUM({left}{signs[0]}{rows[0]}:{right}{signs[1]}{rows[1]})"
                span = range(min(rows), max(rows) + 1)
                reads[name] = {f"{c}{r}" for c in COLUMNS if left <= c <= right for r in span}
                row = each + 1
    return formulas, reads


@pytest.mark.parametrize("seed", range(25))
def test_a_chain_of_edits_changes_exactly_what_depends_on_them(seed):
    chance = random.Random(seed)
    formulas, reads = random_model(chance)

    def build(_, sheet):
        for name, formula in formulas.items():
            sheet.write_formula(name, formula, None, chance.random())

    file = original = written(build)
    stale = set()
    for _ in range(3):
        name = f"{chance.choice('ABC')}{chance.randint(1, ROWS)}"
        file = documents.set_cells(file, {name: 7})
        reads.pop(name, None)
        stale.add(name)
        while new := {each for each in reads.keys() - stale if reads[each] & stale}:
            stale |= new
    before, after = (first_sheet(each, data_only=True) for each in (original, file))
    assert {x for x in reads if before[x].value != after[x].value} == stale & reads.keys()


@pytest.mark.parametrize("formula", ["=SUM(A$1:A{row})", "=B{above}+A{row}"])
def test_running_totals_above_the_edit_keep_their_results(formula):
    cells = {f"B{row}": formula.format(row=row, above=row - 1) for row in range(2, 1301)}
    edited = documents.set_cells(holding(**cells), {"A1001": 5})
    assert edited.notes[0].startswith(
        "Cleared 300 formula results that this may change, at S!B1001"
    )


@pytest.mark.parametrize(
    ("formula", "is_cleared"),
    [
        ("=SUM(S:Last!A1)", True),
        ("=SUM(S:Last!A2)", False),
        ("=Outer", True),
        ("=Local", False),
        ("=Last!Local", True),
        ("=Endless", False),
        ("=[1]S!A1", False),
        ('=SUMIF(B1:B9,"x",C1:C9)', False),
        ("=SUM(A3:INDEX(A:A,B1))", True),
        ("=SUM(OFFSET(Last!A2,1,1))", False),
        ('=INDIRECT("Last!A2")', True),
        ("=ROWS(A1:A9)", False),
        ('=CELL("filename",B1)', False),
    ],
)
def test_names_and_other_sheets_are_followed(formula, is_cleared):
    def build(book, sheet):
        book.add_worksheet("Last")
        names = {"Inner": "S!$A$1", "Outer": "Inner*2", "Endless": "Endless+1"}
        names |= {"S!Local": "S!$A$2", "Last!Local": "S!$A$1"}
        for name, meaning in names.items():
            book.define_name(name, f"={meaning}")
        sheet.write_formula("F9", formula, None, 1)

    assert bool(cleared(documents.set_cells(written(build), {"S!A1": 5}))) is is_cleared


def test_all_that_an_array_fills_is_cleared_with_its_readers():
    def build(_, sheet):
        sheet.write_array_formula("B1:B3", "{=A1:A3*2}", None, 1)
        sheet.write_formula("C1", "=B3", None, 1)

    results = first_sheet(documents.set_cells(written(build), {"A1": 5}), data_only=True)
    assert [results[name].value for name in ("B1", "B2", "B3", "C1")] == [None] * 4


def test_a_formula_that_is_shared_is_followed_as_it_applies_to_each_cell():
    shared = rewritten(
        holding(B1="=A1*2", B2="=A2*2", B3="=A3*2"),
        SHEET,
        {
            "<f>A1*2</f>": '<f t="shared" ref="B1:B3" si="0">A1*2</f>',
            "<f>A2*2</f>": '<f t="shared" si="0"/>',
            "<f>A3*2</f>": "<f si='0' t='shared'></f>",
        },
    )
    assert cleared(documents.set_cells(shared, {"A3": 5})) == {"B3"}


def test_a_constant_that_replaced_a_formula_is_not_cleared_by_a_later_edit():
    first = documents.set_cells(holding(A1=1, B1="=A1", A2=1), {"A2": 2})
    second = documents.set_cells(documents.set_cells(first, {"B1": 9}), {"A1": 5})
    assert first_sheet(second)["B1"].value == 9


def test_excel_is_asked_to_calculate_on_opening():
    calm = rewritten(holding(A1=1, B1="=A1"), "xl/workbook.xml", {' fullCalcOnLoad="1"': ""})
    edited = documents.set_cells(calm, {"A1": 2})
    assert 'fullCalcOnLoad="1"' in xml_of(edited, "xl/workbook.xml")
    assert loaded(edited).active["B1"].value == "=A1"
