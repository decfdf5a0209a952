"""The copies that a workbook's charts keep of its cells follow an edit."""

from datetime import date

from lxml import etree
from openpyxl.chart import BarChart, Reference

import validator
from functions import documents
from functions.documents import Formula
from functions.documents.opening import open_package
from functions.documents.workbook.book import Book
from office_files import parts, rewritten
from workbooks import loaded, table_of, written, xml_of

CHART = "xl/charts/chart1.xml"
USUAL = {"name": "=S!$C$1", "categories": "=S!$B$2:$B$4", "values": "=S!$C$2:$C$4"}


def charted(series=USUAL, prepare=lambda book, sheet: None, on_own_sheet=False):
    def build(book, sheet):
        sheet.write_row("A1", ["Region", "Month", "Sales"])
        sheet.write_row("A2", ["North", "Jan", 10])
        sheet.write_row("B3", ["Feb", 20])
        sheet.write_row("A4", ["South", "Mar"])
        sheet.write_formula("C4", "=C2+C3", None, 30)
        sheet.write("E1", "Title")
        prepare(book, sheet)
        chart = book.add_chart({"type": "column"})
        chart.add_series(series)
        chart.set_title({"name": "=S!$E$1"})
        if on_own_sheet:
            book.add_chartsheet().set_chart(chart)
        else:
            sheet.insert_chart("G2", chart)

    return written(build)


def cache(file, holder):
    """Return the points of the cache in an element, with None for a gap, or None if it has none."""
    element = etree.fromstring(xml_of(file, CHART).encode()).find(f".//{{*}}{holder}")
    if (count := element.find(".//{*}ptCount")) is None:
        return None
    levels = element.findall(".//{*}lvl") or [element]
    texts = [{x.get("idx"): x.findtext("{*}v") for x in each.iter("{*}pt")} for each in levels]
    lists = [[each.get(str(n)) for n in range(int(count.get("val")))] for each in texts]
    return lists if len(lists) > 1 else lists[0]


def test_values_results_categories_and_names_are_refreshed():
    cells = {"S!C2": 1.5, "S!B3": None, "S!B4": date(2024, 3, 1), "S!C1": "Units", "S!E1": "New"}
    edited = documents.set_cells(original := charted(), cells)
    assert cache(edited, "val") == ["1.5", "20", "21.5"]
    assert cache(edited, "cat") == ["Jan", None, "3/1/2024"]
    assert cache(edited, "ser/{*}tx") == ["Units"]
    assert cache(edited, "title") == ["New"]
    assert validator.new_errors(original, edited) == []
    assert {each.kind for each in documents.diff(original, edited).changes} <= {
        "value",
        "result",
        "format",
    }


def test_a_chart_that_shows_nothing_that_changed_keeps_its_bytes():
    original = charted(on_own_sheet=True)
    for edited in (
        documents.set_cells(original, {"S!A9": 1}),
        documents.insert_rows(original, "S", 9),
    ):
        assert parts(edited.data)[CHART] == parts(original)[CHART]
    assert cache(documents.set_cells(original, {"S!C2": 1}), "val") == ["1", "20", "21"]


def test_a_source_that_is_not_in_the_workbook_keeps_its_cache():
    original = rewritten(charted(), CHART, {"S!$C$1": "label 0", "S!$C$2": "[1]S!$C$2"})
    edited = documents.insert_rows(documents.set_cells(original, {"S!C1:C2": 0}), "S", 9)
    assert parts(edited.data)[CHART] == parts(original)[CHART]


def test_text_and_errors_among_the_values_are_cached_as_excel_plots_them():
    edited = documents.set_cells(
        charted(), {"S!C2": "none", "S!C3": Formula("=NA()"), "S!C4": True}
    )
    assert cache(edited, "val") == ["0", "#N/A", "1"]


def test_a_cache_with_a_cleared_result_is_removed_and_comes_back_with_it():
    cleared = documents.set_cells(charted(), {"S!C3": Formula("=[1]Other!A1")})
    assert cache(cleared, "val") is None
    assert any("one on S, where S!C3 has no stored result" in each for each in cleared.notes)
    assert cache(documents.set_cells(cleared.data, {"S!C3": 5}), "val") == ["10", "5", "15"]


def test_the_number_of_points_follows_a_range_that_grows_or_shrinks():
    assert cache(documents.insert_rows(charted(), "S", 3), "cat") == ["Jan", None, "Feb", "Mar"]
    assert cache(documents.delete_rows(charted(), "S", 4), "val") == ["10", "20"]


def test_nothing_is_kept_of_cells_that_were_deleted():
    edited = documents.delete_columns(charted(), "S", "C")
    assert cache(edited, "val") is None
    assert cache(edited, "ser/{*}tx") is None


def test_a_hidden_row_is_left_out_unless_the_chart_shows_hidden_cells():
    original = charted(prepare=lambda _, sheet: sheet.set_row(2, options={"hidden": True}))
    assert cache(documents.set_cells(original, {"S!C2": 1}), "val") == ["1", "21"]
    showing = rewritten(original, CHART, {'plotVisOnly val="1"': 'plotVisOnly val="0"'})
    assert cache(documents.set_cells(showing, {"S!C2": 1}), "val") == ["1", "20", "21"]


def test_each_level_of_the_categories_is_refreshed():
    original = charted({**USUAL, "categories": "=S!$A$2:$B$4"})
    edited = documents.set_cells(original, {"S!A4": "West"})
    assert cache(edited, "cat") == [["Jan", "Feb", "Mar"], ["North", None, "West"]]


def test_a_source_may_be_a_union_or_a_name_even_a_calculated_one():
    def names(book, _):
        book.define_name("Fixed", "=S!$C$2:$C$3")
        book.define_name("Growing", "=OFFSET(S!$B$2,0,0,COUNTA(S!$B:$B)-1)")

    bars = {"type": "custom", "plus_values": "=(S!$C$2,S!$C$4)", "minus_values": "=S!$C$3"}
    series = {"categories": "=S!Growing", "values": "=S!Fixed", "y_error_bars": bars}
    original = rewritten(charted(series, names), CHART, {"S!Growing": "[0]!Growing"})
    edited = documents.set_cells(original, {"S!C2": 1, "S!B5": "Apr"})
    assert cache(edited, "val") == ["1", "20"]
    assert cache(edited, "cat") == ["Jan", "Feb", "Mar", "Apr"]
    assert cache(edited, "plus") == ["1", "21"]


def test_a_calculated_name_gives_its_cells_with_their_formats_and_blanks():
    def names(book, _):
        book.define_name("Growing", "=OFFSET(S!$B$2,0,0,COUNT(S!$C:$C))")

    original = charted({**USUAL, "categories": "=S!Growing"}, names, on_own_sheet=True)
    edited = documents.set_cells(original, {"S!B3": None, "S!B4": date(2024, 3, 1)})
    assert cache(edited, "cat") == ["Jan", None, "3/1/2024"]


def test_a_name_for_a_spill_follows_it_as_it_shrinks():
    def names(book, _):
        book.define_name("Spill", "=_xlfn.ANCHORARRAY(S!$F$1)")

    original = charted({"values": "=S!Spill"}, names)
    spilling = documents.set_cells(original, {"S!F1": Formula("=SEQUENCE(C2/5)")})
    assert cache(spilling, "val") == ["1", "2"]
    assert cache(documents.set_cells(spilling, {"S!C2": 5}), "val") == ["1"]


def test_numbers_among_the_labels_follow_a_sort():
    original = documents.set_cells(charted(), {"S!B2:C4": [[2023, 3], [2024, 2], [2025, 1]]})
    edited = documents.sort_rows(original, "S!A2:C4", "C")
    assert cache(edited, "cat") == ["2025", "2024", "2023"]
    assert cache(edited, "val") == ["1", "2", "3"]


def test_labels_from_cells_and_filtered_series_are_refreshed():
    extensions = """<c:extLst xmlns:c15="http://schemas.microsoft.com/office/drawing/2012/chart">
      <c:ext uri="{02D57815-91ED-43cb-92C2-25804820EDAC}">
        <c15:datalabelsRange><c15:f>S!$A$2:$A$4</c15:f></c15:datalabelsRange>
        <c15:filteredSeriesTitle><c15:tx><c:strRef><c:extLst><c:ext uri="">
          <c15:formulaRef><c15:sqref>S!$A$2</c15:sqref></c15:formulaRef>
        </c:ext></c:extLst></c:strRef></c15:tx></c15:filteredSeriesTitle>
      </c:ext></c:extLst></c:ser>"""
    edited = documents.set_cells(
        rewritten(charted(), CHART, {"</c:ser>": extensions}), {"S!A2": "X"}
    )
    assert cache(edited, "datalabelsRange") == ["X", None, "South"]
    assert cache(edited, "filteredSeriesTitle") == ["X"]


def test_a_newer_kind_of_chart_is_refreshed_where_it_holds_values():
    original = charted()
    newer = """<chartSpace xmlns="http://schemas.microsoft.com/office/drawing/2014/chartex">
      <strDim type="cat"><f>S!$B$2:$B$4</f></strDim>
      <numDim type="val"><f>S!$C$2:$C$4</f><lvl ptCount="1" formatCode="0"><pt idx="0">1</pt></lvl>
      </numDim><txData><f>S!$C$1</f><v>Sales</v></txData></chartSpace>"""
    original = rewritten(original, CHART, {xml_of(original, CHART): newer})
    edited = xml_of(documents.set_cells(original, {"S!B1:C2": [["a", "b"], ["c", 2]]}), CHART)
    assert '<lvl ptCount="3" formatCode="0"><pt idx="0">2</pt><pt idx="1">20</pt>' in edited
    assert "<f>S!$B$2:$B$4</f></strDim>" in edited
    assert "<v>b</v>" in edited


def test_a_chart_from_openpyxl_gets_its_caches():
    original = table_of([["Month", "Sales"], ["Jan", 1], ["Feb", 2]])
    sheet, chart = loaded(original).active, BarChart()
    chart.add_data(Reference(sheet, range_string="S!B1:B3"), titles_from_data=True)
    chart.set_categories(Reference(sheet, range_string="S!A2:A3"))
    sheet.add_chart(chart)
    edited = documents.reapply(original, sheet.parent)
    assert cache(edited, "cat/{*}strRef") == ["Jan", "Feb"]
    assert cache(edited, "val") == ["1", "2"]


def test_the_caches_that_excel_saved_are_what_we_would_write(corpus):
    for name in ("query-tables-chart", "chartsheet-pivot", "budget-databars"):
        original = (corpus / f"{name}.xlsx").read_bytes()
        edited = documents.insert_rows(original, Book(open_package(original)).sheets[0], 9000)
        assert parts(edited.data)[CHART] == parts(original)[CHART], name
