"""`reapply` on the features that only files from Excel have: pivot tables, slicers and queries."""

from copy import deepcopy

import pytest

from functions import documents
from office_files import parts
from reapplied import changed_parts, elements, read_back, reapplied


@pytest.fixture
def real(corpus):
    def read(name):
        if not (corpus / name).exists():
            pytest.skip(f"The corpus has no {name}")
        return (corpus / name).read_bytes()

    return read


def test_a_pivot_table_is_changed_copied_and_removed(real):
    def change(book, _):
        book["Pivot"]._pivots[0].cache.refreshOnLoad = True

    def move(book, _):
        book.create_sheet("New").add_pivot(deepcopy(book["Pivot"]._pivots.pop()))

    file = real("chartsheet-pivot.xlsx")
    assert changed_parts(file, reapplied(file, change)) == {
        "xl/pivotCache/pivotCacheDefinition1.xml"
    }
    book = read_back(moved := reapplied(file, move))
    assert book["Pivot"]._pivots == []
    assert len(book["New"]._pivots[0].cache.records.r) == 2
    removed = reapplied(moved, lambda book, _: book["New"]._pivots.clear())
    assert [name for name in parts(removed.data) if "pivot" in name] == []


def test_a_slicer_goes_with_its_table(real):
    edited = reapplied(real("table-slicer.xlsx"), lambda _, sheet: sheet.tables.clear())
    assert [name for name in parts(edited.data) if "slicer" in name] == []
    assert "removed with the table" in edited.notes[0]


def test_a_wider_query_table_keeps_its_query(real):
    def edit(book, _):
        book["County Ranking"].tables["Table_ExternalData_1"].ref = "B8:F46"

    file = real("query-tables-chart.xlsx")
    edited = reapplied(file, edit)
    [query] = [name for name in changed_parts(file, edited) if "queryTable" in name]
    assert len(elements(edited, "queryTableField", query)) == 5
    assert documents.diff(file, edited).losses == []
