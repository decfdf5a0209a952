"""Whatever helpers follow one another, the stored results are those of a fresh calculation."""

import re
from contextlib import suppress
from functools import cache
from io import BytesIO
from random import Random
from zipfile import ZipFile

import pytest

from functions import documents
from functions.documents import CannotEdit, Formula
from office_files import parts, rewritten
from ontology.errors import InvalidValue
from workbooks import SHEET, loaded, written

SHEETS = ["S", "Order book", "Summary"]
OUTPUTS = [
    "=SUM(Orders[Amount])",
    "=SUM('Order book'!C:C)",
    '=VLOOKUP("c",S!A1:C4,3,FALSE)',
    "=ROW()+COLUMN(S!C2)",
    "=SUM(S!B1:INDEX(S!B1:B4,3))",
    "=OFFSET(S!A1,2,1)",
    "=SUM(C1:C9)",
]


def build(book, inputs):
    for row, name in enumerate("abcd", 1):
        inputs.write_row(f"A{row}", [name, 7 - row, f"=SUM(B$1:B{row})"])
    book.define_name("Rate", "=S!$B$2")
    orders, summary = map(book.add_worksheet, SHEETS[1:])
    columns = [
        {"header": "Item", "total_string": "Total"},
        {"header": "Qty", "total_function": "sum"},
        {"header": "Amount", "formula": "=[@Qty]*Rate", "total_function": "sum"},
    ]
    data = [["Tea", 3], ["Rye", 1], ["Malt", 2]]
    orders.add_table("B2:D6", {"name": "Orders", "columns": columns, "data": data, "total_row": 1})
    summary.write_column("A1", OUTPUTS)
    summary.write_dynamic_array_formula("C1", "=SORT(Orders[Amount])")


@cache
def model():
    return documents.recalculate(written(build)).data


def typed_with_openpyxl(file, sheet, cell, value):
    book = loaded(file)
    book[sheet][cell] = value
    return documents.reapply(file, book)


def some_edit(random):
    """Return a helper and its arguments."""
    sheet, at = random.choice(SHEETS), random.randint(1, 5)
    cell = f"{random.choice('ABC')}{at}"
    return random.choice(
        [
            (documents.set_cells, {"Rate": at}),
            (documents.set_cells, {f"'{sheet}'!{cell}": at}),
            (documents.set_cells, {f"'{sheet}'!H1:H2": Formula(f"=S!{cell}&Rate")}),
            (typed_with_openpyxl, sheet, cell, at),
            (documents.insert_rows, sheet, at),
            (documents.delete_rows, sheet, at),
            (documents.insert_columns, sheet, at),
            (documents.delete_columns, sheet, at),
            (documents.append_rows, "Orders", [["Oats", at]]),
            (documents.sort_rows, "Orders", "Qty"),
            (documents.copy_sheet, sheet, f"Copy {at}"),
        ]
    )


def stored_values(file):
    rows = (row for sheet in loaded(file, data_only=True) for row in sheet.iter_rows())
    return {
        (cell.parent.title, cell.coordinate): cell.value
        for row in rows
        for cell in row
        if cell.value is not None
    }


def zipped(contents):
    with ZipFile(buffer := BytesIO(), "w") as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def without_results(data):
    result = re.compile(rb"(?<=</f>)<v>[^<]*</v>")
    return zipped({name: result.sub(b"", xml) for name, xml in parts(data).items()})


@pytest.mark.parametrize("seed", range(8))
def test_a_chain_of_helpers_stores_what_a_fresh_calculation_gives(seed):
    random, chain = Random(seed), [model()]
    saved = [model()]
    while len(chain) < 6:
        helper, *arguments = some_edit(random)
        with suppress(CannotEdit, InvalidValue):
            chain.append(helper(chain[-1], *arguments))
        if len(saved) < len(chain):
            saved.append(helper(saved[-1], *arguments).data)
    assert list(map(stored_values, chain)) == list(map(stored_values, saved))
    afresh = documents.recalculate(without_results(saved[-1]))
    assert stored_values(chain[-1]) == stored_values(afresh)
    assert [each for each in documents.check(chain[-1]) if each.severity == "damage"] == []


def test_a_sheet_in_utf_16_keeps_its_texts_when_another_is_deleted():
    contents = parts(model())
    contents[SHEET] = contents[SHEET].decode().replace("UTF-8", "UTF-16").encode("utf-16")
    deleted = documents.delete_sheet(zipped(contents), "Summary")
    assert documents.cells(deleted, "S!A1:A2") == [["a"], ["b"]]


def test_formulas_that_are_stored_with_their_equals_sign_are_calculated():
    edited = documents.set_cells(rewritten(model(), SHEET, {"<f>": "<f>="}), {"Rate": 10})
    assert documents.cells(edited, "S!C2") == [[16]]
    assert documents.cells(edited, "S!C2", formulas=True) == [["=SUM(B$1:B2)"]]


def test_a_sort_changes_no_conditional_format_in_the_diff():
    def build(book, sheet):
        for row, values in enumerate([("c", 3), ("a", 1), ("e", 5), ("b", 2), ("d", 4)]):
            sheet.write_row(row, 0, values)
        sheet.conditional_format("A1:B5", {"type": "formula", "criteria": "=$B1>2"})

    file = written(build)
    changes = documents.diff(file, documents.sort_rows(file, "A1:B5", "B")).changes
    assert [each.kind for each in changes] == ["structure"]
