"""`reapply` carries tables, and keeps each in agreement with its cells."""

from datetime import date
from functools import cache

import pytest
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.table import Table, TableFormula, TableStyleInfo

import validator
from functions import documents
from functions.documents import CannotEdit, Formula
from office_files import parts
from reapplied import changed_parts, elements, reapplied
from workbooks import first_sheet, loaded, table_of, written

TABLE = "xl/tables/table1.xml"


@cache
def orders():
    """Return a workbook with the table Orders in A1:B3, and its total quantity in E1."""

    def build(book, sheet):
        columns = [
            {"header": "Item"},
            {"header": "Qty", "format": book.add_format({"num_format": 2})},
        ]
        sheet.add_table(
            "A1:B3", {"name": "Orders", "columns": columns, "data": [["Tea", 1], ["Rye", 2]]}
        )
        sheet.write_formula("E1", "=SUM(Orders[Qty])", None, 3)

    return written(build)


def test_a_new_table_on_a_new_sheet_gets_its_own_id_and_can_be_used_at_once():
    def edit(book, _):
        sheet = book.create_sheet("New", 0)
        for row in [("Price", "Double"), (5, "=[@Price]*2")]:
            sheet.append(row)
        sheet.add_table(table := Table(displayName="Prices", ref="A1:B2"))
        table.tableStyleInfo = TableStyleInfo("TableStyleLight1", showRowStripes=True)
        table._initialise_columns()
        table.tableColumns[1].calculatedColumnFormula = TableFormula(attr_text="[@Price]*2")

    edited = reapplied(orders(), edit)
    table = loaded(edited)["New"].tables["Prices"]
    assert table.id == 2
    assert table.column_names == ["Price", "Double"]
    assert (
        table.tableColumns[1].calculatedColumnFormula.attr_text == "Prices[[#This Row],[Price]]*2"
    )
    assert documents.cells(edited, "New!B2") == [[10]]
    assert TABLE not in changed_parts(orders(), edited)
    assert validator.new_errors(orders(), edited) == []


def test_headers_become_distinct_text():
    file = table_of([(2026, None, "Qty", "qty", date(2026, 1, 31)), (1, 2, 3, 4, 5)])
    edited = reapplied(file, lambda _, sheet: sheet.add_table(Table(displayName="T", ref="A1:E2")))
    names = ["2026", "Column1", "Qty", "qty2", "2026-01-31"]
    assert first_sheet(edited).tables["T"].column_names == names
    assert [each.value for each in first_sheet(edited)[1]] == names
    assert "S!A1, S!B1, S!D1, S!E1 changed" in " ".join(edited.notes)


def test_a_new_range_brings_columns_the_filter_and_results_along():
    def edit(book, sheet):
        sheet["C1"] = "Note"
        sheet.append(["Oats", 4])
        sheet.tables["Orders"].ref = "A1:C4"

    edited = reapplied(orders(), edit)
    table = first_sheet(edited).tables["Orders"]
    assert table.column_names == ["Item", "Qty", "Note"]
    assert table.autoFilter.ref == "A1:C4"
    assert table.tableColumns[1].dataDxfId == 0
    assert documents.cells(edited, "E1") == [[7]]


def test_a_table_that_only_shrinks_changes_the_results_that_read_it():
    file = reapplied(orders(), lambda _, sheet: setattr(sheet.tables["Orders"], "ref", "A1:B2"))
    assert documents.cells(file, "E1") == [[1]]


def test_formulas_follow_a_renamed_table_and_column():
    def edit(book, sheet):
        sheet.tables["Orders"].displayName = "Sales"
        sheet.tables["Orders"].tableColumns[1].name = "Units"

    edited = reapplied(orders(), edit)
    assert first_sheet(edited)["E1"].value == "=SUM(Sales[Units])"
    assert first_sheet(edited)["B1"].value == "Units"
    assert documents.cells(edited, "E1") == [[3]]


def test_totals_that_are_only_declared_are_written_and_can_be_changed():
    def add(book, sheet):
        table = sheet.tables["Orders"]
        table.ref, table.totalsRowCount = "A1:B4", 1
        table.tableColumns[0].totalsRowLabel = "All"
        table.tableColumns[1].totalsRowFunction = "sum"

    def change(book, sheet):
        sheet.tables["Orders"].tableColumns[1].totalsRowFunction = "max"

    edited = reapplied(orders(), add)
    assert documents.cells(edited, "A4:B4") == [["All", 3]]
    assert first_sheet(edited).tables["Orders"].autoFilter.ref == "A1:B3"
    assert documents.cells(reapplied(edited, change), "B4") == [[2]]


def test_a_total_that_leaves_out_its_tables_name_keeps_its_function():
    def build(book, sheet):
        columns = [{"header": "Qty", "total_function": "sum"}]
        sheet.add_table("A1:A3", {"name": "T", "columns": columns, "data": [[1]], "total_row": 1})

    def widen(book, sheet):
        sheet["B1"], sheet.tables["T"].ref = "Note", "A1:B3"

    table = first_sheet(reapplied(written(build), widen)).tables["T"]
    assert table.tableColumns[0].totalsRowFunction == "sum"


def test_a_restyled_table_changes_in_its_style_alone():
    def edit(book, sheet):
        sheet.tables["Orders"].tableStyleInfo.name = "TableStyleDark1"

    edited = reapplied(orders(), edit)
    assert elements(edited, "tableStyleInfo", TABLE)[0].get("name") == "TableStyleDark1"
    assert changed_parts(orders(), edited) == {TABLE}


def test_formulas_get_ranges_in_place_of_a_removed_table():
    formulas = {"C3": "=Orders[@Qty]*2", "E2": "=ROWS(Orders)+ROWS(Orders[#All])"}
    file = documents.set_cells(orders(), {at: Formula(text) for at, text in formulas.items()})
    name = DefinedName("Units", attr_text="Orders[Qty]")
    file = reapplied(file, lambda book, _: book.defined_names.add(name))
    edited = reapplied(file, lambda _, sheet: sheet.tables.pop("Orders"))
    sheet = first_sheet(edited)
    assert sheet["C3"].value == "=$B3*2"
    assert sheet["E2"].value == "=ROWS($A$2:$B$3)+ROWS($A$1:$B$3)"
    assert sheet.parent.defined_names["Units"].attr_text == "S!$B$2:$B$3"
    assert documents.cells(edited, "E1:E2") == [[3], [5]]
    assert TABLE not in parts(edited.data)
    assert elements(edited, "tableParts") == []


@cache
def doubled():
    """Return a table whose own formulas leave out its name, as XlsxWriter writes them."""

    def build(book, sheet):
        columns = [
            {"header": "Qty", "total_function": "sum"},
            {"header": "Twice", "formula": "=[@Qty]*2"},
        ]
        table = {"name": "Orders", "columns": columns, "data": [[1], [2]], "total_row": True}
        sheet.add_table("A1:B4", table)

    return documents.recalculate(written(build)).data


def test_references_without_the_name_of_a_removed_table_become_ranges_too():
    edited = reapplied(doubled(), lambda _, sheet: sheet.tables.pop("Orders"))
    assert documents.cells(edited, "A3:B4", formulas=True) == [
        [2, "=$A3*2"],
        ["=SUBTOTAL(109,$A$2:$A$3)", None],
    ]


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda _, sheet: sheet.add_table(Table(displayName="T", ref="B1:B3")), "another table"),
        (lambda _, sheet: setattr(sheet.auto_filter, "ref", "A1:B3"), "the sheet's filter"),
        (
            lambda _, sheet: sheet.add_table(Table(displayName="Q1", ref="G1:G3")),
            "cannot be a name",
        ),
        (lambda _, sheet: [sheet.merge_cells(x) for x in ("G1:H2", "H2:I3")], "merged range G1:H2"),
    ],
)
def test_what_excel_would_have_to_repair_is_refused(edit, words):
    with pytest.raises(CannotEdit, match=words):
        reapplied(orders(), edit)
