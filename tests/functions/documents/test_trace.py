"""`trace`."""

import pytest

from functions import documents
from functions.documents import Formula
from models import calculated, forecast, model, with_rows
from office_files import contract
from ontology.errors import InvalidValue
from workbooks import edited, holding, table_of, written


def section(file, cell, title):
    """Return the lines under one heading of a trace."""
    text = documents.trace(file, cell).partition(f"## {title}\n\n")[2]
    return text.partition("\n\n")[0].splitlines()


def test_an_output_is_traced_to_its_inputs():
    assert documents.trace(model(), "Summary!B9") == (
        "# NPV (Summary!B9)\n\n"
        "Value: 1,698,816\n\n"
        "Formula: `=NPV(Rate,Model!B3:D3)`\n\n"
        "## Formulas that feed it\n\n"
        "- Profit (Model!B3:D3): 3 formulas like `=B2*(1-Tax)` → 800,000; 880,000; 968,000\n"
        "  - Revenue, 2026 (Model!B2): `=S!B4` → 1,000,000\n"
        "  - Revenue (Model!C2:D2): 2 formulas like `=B2*(1+S!$B$2)` → 1,100,000; 1,210,000\n\n"
        "## Inputs that feed it\n\n"
        "- Rate (S!B3): 25.0%\n"
        "- Sales (S!B4): 1,000,000\n"
        "- Growth (S!B2): 10.0%\n"
        "- The name Tax: `=0.2`\n\n"
        "## Formulas that it feeds\n\n"
        "No formula names it.\n"
    )


@pytest.mark.parametrize("cell", ["S!B2", "Tax"])
def test_an_input_is_traced_to_the_final_outputs_and_charts(cell):
    assert section(model(), cell, "Final outputs that it feeds") == [
        "- NPV (Summary!B9): 1,698,816"
    ]
    assert section(model(), cell, "Also read by") == [
        "- The chart 'Chart 1' on Summary: Model!B3:D3"
    ]


def test_outputs_that_were_filled_down_keep_their_own_labels():
    file = with_rows([[2], ["Tea", 1, "=B2*A$1"], ["Rye", 3, "=B3*A$1"]])
    assert section(file, "A1", "Final outputs that it feeds") == [
        "- Tea (S!C2): 2",
        "- Rye (S!C3): 6",
    ]


def test_a_reference_across_sheets_reads_each_of_them():
    def build(book, sheet):
        sheet.write("A1", "=SUM(Jan:Feb!B1)")
        for name in ("Jan", "Feb"):
            book.add_worksheet(name).write_row("A1", ["Sales", 5])

    file = calculated(build)
    assert section(file, "S!A1", "Inputs that feed it") == [
        "- Sales (Jan!B1): 5",
        "- Sales (Feb!B1): 5",
    ]
    assert section(file, "Feb!B1", "Final outputs that it feeds") == ["- S!A1: 10"]


def test_a_defined_name_stands_for_its_cell():
    assert documents.trace(model(), "Rate") == documents.trace(model(), "S!B3")


def test_a_trace_goes_through_tables_and_spills():
    def build(_, sheet):
        columns = [
            {"header": "Item"},
            {"header": "Qty"},
            {"header": "Twice", "formula": "=T[@[Qty]]*2"},
        ]
        sheet.add_table(
            "A1:C3", {"name": "T", "columns": columns, "data": [["Tea", 2], ["Rye", 1]]}
        )
        sheet.conditional_format("G9", {"type": "formula", "criteria": "=$F$6>1"})

    formulas = {"E5": Formula("=SORT(T[Twice])"), "F6": Formula("=E6+1")}
    file = documents.set_cells(calculated(build), formulas)
    assert section(file, "B2", "Formulas that it feeds") == [
        "- Tea, Twice (S!C2): `=[@Qty]*2` → 4",
        "  - S!E5:E6: `=SORT(T[Twice])` → 2; 4",
        "    - S!F6: `=E6+1` → 5",
    ]
    assert section(file, "B2", "Also read by") == ["- The conditional format of G9 on S: S!F6"]
    assert "Formula: `=SORT(T[Twice])`, which fills S!E5:E6" in documents.trace(file, "E6")


def test_a_long_schedule_is_a_few_lines_and_stops_at_the_cell():
    rows = [["Opening", "Paid", "Closing"], [0, 1, "=A2+B2"]]
    rows += [[f"=C{n - 1}", 1, f"=A{n}+B{n}"] for n in range(3, 602)]
    file = with_rows(rows)
    assert section(file, "C500", "Formulas that feed it") == [
        "- Opening (S!A3:A500): 498 formulas like `=C2` → 1; 2; 3; …; 498",
        "  - Closing (S!C2:C499): 498 formulas like `=A2+B2` → 1; 2; 3; …; 498",
    ]
    assert section(file, "C500", "Final outputs that it feeds") == ["- Closing (S!C601): 600"]


def test_a_trace_of_many_unlike_formulas_is_bounded():
    file = with_rows([[1], *([f"=A{n}+{n}"] for n in range(1, 200))])
    lines = section(file, "A1", "Formulas that it feeds")
    assert len(lines) == 41
    assert lines[-1].startswith("- … and 159 more")
    assert section(file, "A1", "Final outputs that it feeds") == ["- S!A200: 19901"]


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ({"A1": "=B1", "B1": "=C1", "C1": "=B1+1"}, "There is a circular reference through S!"),
        (
            {"A1": '=INDIRECT("B"&2)'},
            "More cells may feed it, since references are worked out in S!A1",
        ),
        (
            {"A1": 5, "C1": "=OFFSET(B1,0,-1)"},
            "It may feed more, since references are worked out in S!C1 (by OFFSET)",
        ),
        ({"A1": "=B1", "B1": "=[1]Rates!A1"}, "An external link to another workbook feeds S!B1"),
    ],
)
def test_what_cannot_be_followed_is_said(cells, said):
    [caveat] = section(holding(**cells), "A1", "Caveats")
    assert said in caveat


def test_a_result_that_is_not_stored_is_calculated_and_said_to_be():
    for file in (written(forecast), edited(model())):
        value = "Value: 1,698,816 (by our calculation; the file stores no result)"
        assert value in documents.trace(file, "Summary!B9")


def test_a_result_that_was_cleared_is_given_with_its_reason():
    file = documents.set_cells(holding(A1=1, B1="=MYMACRO(A1)", C1="=B1*1"), {"A1": 2})
    assert "Value: no result (it depends on S!B1, which needs MYMACRO" in documents.trace(
        file, "C1"
    )


def test_a_files_text_cannot_add_lines_to_a_trace():
    file = with_rows([["Tea\n## Caveats", '="`"&"\n# x"']])
    assert [x for x in documents.trace(file, "B1").splitlines() if x.startswith("#")] == [
        "# Tea ## Caveats (S!B1)",
        "## Inputs that feed it",
        "## Formulas that it feeds",
    ]


def test_what_is_no_cell_is_refused():
    with pytest.raises(InvalidValue, match="is a whole sheet"):
        documents.trace(table_of([[1]]), "S")
    with pytest.raises(InvalidValue, match="Did you mean 'Rate'"):
        documents.trace(model(), "Rat")
    with pytest.raises(InvalidValue, match="has no cells to trace"):
        documents.trace(contract(), "A1")
