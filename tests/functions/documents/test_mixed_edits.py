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


def orders_with(add):
    def build(book, sheet):
        columns = [{"header": "Item"}, {"header": "Qty", "total_function": "sum"}]
        data = [["Tea", 3], ["Rye", 1], ["Malt", 2], ["Oats", 7]]
        sheet.add_table("A1:B6", {"name": "T", "columns": columns, "data": data, "total_row": 1})
        sheet.write("A12", "The end")
        add(book, sheet)

    return documents.recalculate(written(build)).data


def chart_at(cell):
    def add(book, sheet):
        chart = book.add_chart({"type": "line"})
        chart.add_series({"values": "=S!$B$1:$B$6"})
        sheet.insert_chart(cell, chart, {"object_position": 1})

    return add


WIDER_THAN_THE_TABLE = {
    "chart": chart_at("E2"),
    "name": lambda book, sheet: book.define_name("All", "=S!$A$1:$H$20"),
    "formula": lambda book, sheet: book.add_worksheet().write("A1", "=COUNTA(S!A1:H20)"),
    "rule": lambda book, sheet: sheet.conditional_format("E1:H20", {"type": "data_bar"}),
}


@pytest.mark.parametrize("add", WIDER_THAN_THE_TABLE.values(), ids=WIDER_THAN_THE_TABLE)
def test_the_diff_tells_a_tables_rows_from_whole_rows_by_what_refers_to_them(add):
    file = orders_with(add)
    for edited, address in [
        (documents.insert_rows(file, "T", 3, [["Hops", 5]]), "S!A3:B3"),
        (documents.append_rows(file, "T", [["Hops", 5]]), "S!A6:B6"),
        (documents.delete_rows(file, "T", 3), "S!A3:B3"),
        (documents.delete_rows(file, "S", 3), "S!3:3"),
    ]:
        diff = documents.diff(file, edited)
        assert [x.address for x in diff.changes if x.kind != "result"] == [address]
        assert diff.warnings == []


def test_a_wide_range_that_openpyxl_left_behind_is_still_warned_of_beside_a_table():
    file = orders_with(WIDER_THAN_THE_TABLE["formula"])
    workbook = loaded(file)
    workbook["S"].insert_rows(3)
    workbook.save(buffer := BytesIO())
    warnings = documents.diff(file, buffer).warnings
    assert any("'=COUNTA(S!A1:H20)' did not follow" in each for each in warnings)


def test_a_chart_tells_which_of_some_blank_rows_is_new():
    file = orders_with(chart_at("E9"))
    for row in (8, 11):
        [change] = documents.diff(file, documents.insert_rows(file, "S", row)).changes
        assert "1 row inserted" in change.after


def test_a_sort_changes_no_filter_that_takes_in_the_totals_as_libreoffice_saves_it():
    wider = {'<autoFilter ref="A1:B5"': '<autoFilter ref="A1:B6"'}
    file = rewritten(orders_with(chart_at("E2")), "xl/tables/table1.xml", wider)
    changes = documents.diff(file, documents.sort_rows(file, "T", "Qty")).changes
    assert [each.kind for each in changes] == ["structure"]
