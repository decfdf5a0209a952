"""`cells`."""

from datetime import date, datetime

import pytest

from functions import documents
from office_files import contract, ledger
from ontology.errors import InvalidValue, LimitExceeded
from workbooks import with_results, written

STOCK = [["Item", "Count", "Twice"], ["Tea", 10, 20], ["Malt", 20, 40]]


@pytest.mark.parametrize(
    ("where", "rows"),
    [
        ("Data!B2", [[10]]),
        ("Data!C3:D4", [[40, None], [None, None]]),
        ("Stock", STOCK),
        ("Twice", [[20], [40]]),
        ("Sums", [[60], [61], [7]]),
        ("Data!B:C", [row[1:] for row in STOCK]),
        ("Data!A1:C1000000", STOCK),
        ("Data!Z:Z", []),
    ],
)
def test_rows_of_values_are_read(where, rows):
    assert documents.cells(ledger(), where) == rows


def test_formulas_are_given_in_place_of_their_results():
    assert documents.cells(ledger(), "Data!A2:C2", formulas=True) == [["Tea", 10, "=B2*2"]]


def test_results_that_were_never_stored_are_calculated_with_their_types_and_spills():
    def build(book, sheet):
        day = book.add_format({"num_format": 14})
        sheet.write("A1", date(2026, 1, 31), day)
        sheet.write("B1", "=A1+1", day)
        sheet.write_dynamic_array_formula("C1", "=_xlfn.SEQUENCE(2)")
        sheet.write_row("A2", ["=1/0", "=C2>1"])

    assert documents.cells(written(build), "S") == [
        [datetime(2026, 1, 31), datetime(2026, 2, 1), 1],
        ["#DIV/0!", True, 2],
    ]
    assert documents.cells(written(build), "C2") == [[2]]


def test_a_stored_result_is_read_as_it_is():
    assert documents.cells(with_results(A1=("=[1]S!A1", 5), B1=("=1+1", 3)), "S") == [[5, 3]]


def test_a_name_may_be_a_constant_or_a_calculation():
    def build(book, sheet):
        sheet.write_column("A1", [3, "=A1*2", "=Macro()"])
        book.define_name("Rate", "=0.05")
        book.define_name("Filled", "=S!$A$1:$A$2+1")
        book.define_name("Total", "=SUM(S!$A$1:$A$3)")

    assert documents.cells(written(build), "Rate") == [[0.05]]
    assert documents.cells(written(build), "Filled") == [[4], [7]]
    assert documents.cells(written(build), "Total", formulas=True) == [["=SUM(S!$A$1:$A$3)"]]
    with pytest.raises(InvalidValue, match="it depends on S!A3, which needs MACRO"):
        documents.cells(written(build), "Total")


def test_a_range_that_is_too_large_is_refused():
    with pytest.raises(LimitExceeded, match="S!A1:XFD1048576 has 17,179,869,184 cells"):
        documents.cells(with_results(XFD1048576=1), "S")


def test_a_document_has_cells_only_in_its_tables():
    with pytest.raises(InvalidValue, match="Give one of: table 1"):
        documents.cells(contract(), "A1")
