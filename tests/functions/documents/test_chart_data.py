"""`replace_chart_data` keeps a chart's look, and gives it a workbook that agrees with it."""

from datetime import date
from decimal import Decimal
from io import BytesIO

import openpyxl
import pandas as pd
import pptx
import pytest
from pptx.chart.data import CategoryChartData, XyChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.oxml import parse_xml

import validator
from documents_by_hand import XMLNS
from functions import documents
from functions.documents import CannotEdit
from functions.documents.editing.notes import noteworthy
from office_files import parts, saved
from ontology.errors import InvalidValue

THOUSANDS = '[<1000]0;0,"k"'


def deck_with_chart(kind=XL_CHART_TYPE.COLUMN_CLUSTERED, categories=("a", "b"), data=None):
    if data is None:
        data = CategoryChartData()
        data.categories = categories
        data.add_series("Sales", [10, 20], "#,##0")
        data.add_series("Margin", [0.1, 0.2], "0%")
    deck = pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    return deck, shapes.add_chart(kind, 0, 0, 5_000_000, 4_000_000, data).chart


def combination():
    """Return a deck whose Sales are bars, and whose Margin is a line on axes of its own."""
    deck, chart = deck_with_chart()
    [bars] = chart.element.xpath("//c:barChart")
    ids = '<c:axId val="1"/><c:axId val="2"/>'
    line = parse_xml(f'<c:lineChart {XMLNS}><c:grouping val="standard"/>{ids}</c:lineChart>')
    margin = bars.sers[1]
    margin._remove_invertIfNegative()
    line.insert(1, margin)
    bars.addnext(line)
    for name, own, other, hidden in (("catAx", 1, 2, 1), ("valAx", 2, 1, 0)):
        inside = f'<c:axId val="{own}"/><c:scaling/><c:delete val="{hidden}"/><c:axPos val="r"/>'
        axis = f'<c:{name} {XMLNS}>{inside}<c:crossAx val="{other}"/></c:{name}>'
        bars.getparent().append(parse_xml(axis))
    return saved(deck)


def replaced(file, series, categories=("a", "b")):
    data = file if isinstance(file, bytes) else saved(file)
    return documents.replace_chart_data(data, "slide 1", categories, series)


def chart_in(edited):
    return pptx.Presentation(BytesIO(edited.data)).slides[0].shapes[0].chart


def sheet_in(edited):
    return openpyxl.load_workbook(
        BytesIO(chart_in(edited).part.chart_workbook.xlsx_part.blob)
    ).active


def names_by_plot(edited):
    return {type(x).__name__: [each.name for each in x.series] for x in chart_in(edited).plots}


def test_each_series_keeps_its_own_number_format():
    deck, chart = deck_with_chart()
    chart.element.xpath("//c:val//c:formatCode")[0].text = THOUSANDS
    edited = replaced(deck, {"Margin": [0.3, 0.4], "Sales": [1, 2]})
    assert [each.name for each in chart_in(edited).series] == ["Margin", "Sales"]
    assert chart_in(edited).element.xpath("//c:val//c:formatCode/text()") == ["0%", THOUSANDS]
    assert sheet_in(edited)["C2"].number_format == THOUSANDS


def test_a_series_stays_in_its_plot_by_its_name():
    edited = replaced(combination(), {"Margin": [0.3, 0.4], "Sales": [1, 2]})
    assert names_by_plot(edited) == {"BarPlot": ["Sales"], "LinePlot": ["Margin"]}
    assert noteworthy(edited.notes) == []


def test_the_notes_say_which_plot_a_new_name_went_to():
    edited = replaced(combination(), {"Margin": [0.3, 0.4], "Income": [1, 2]})
    assert "'Income', which is now in the bar plot" in noteworthy(edited.notes)[0]


def test_a_plot_that_loses_its_series_takes_its_axes():
    edited = replaced(combination(), {"Margin": [0.3, 0.4]})
    space = chart_in(edited).element
    assert space.xpath("//c:plotArea/*[c:crossAx]/c:axId/@val") == ["1", "2"]
    assert chart_in(edited).category_axis.visible
    assert validator.new_errors(combination(), edited) == []


def test_a_new_series_gets_a_colour_of_its_own():
    deck, chart = deck_with_chart()
    chart.series[1].format.fill.solid()
    chart.series[1].format.fill.fore_color.rgb = pptx.dml.color.RGBColor(1, 2, 3)
    edited = replaced(deck, {"Sales": [1, 2], "Margin": [1, 2], "Costs": [1, 2]})
    assert chart_in(edited).element.xpath("//c:ser//a:solidFill/*/@val") == ["010203", "accent3"]
    assert chart_in(edited).element.xpath("//c:ser/c:idx/@val") == ["0", "1", "2"]


def test_the_workbook_holds_what_the_chart_shows_and_labels_stay_text():
    series = {2025: [Decimal("1.5"), float("nan")], "=A1": pd.array([None, 4], "Int64")}
    edited = replaced(deck_with_chart()[0], series, [2024, "=Forecast"])
    assert [(x.name, x.values) for x in chart_in(edited).series] == [
        ("2025", (1.5, None)),
        ("=A1", (None, 4)),
    ]
    assert chart_in(edited).element.xpath("//c:cat//c:numCache") == []
    sheet = sheet_in(edited)
    assert list(sheet.values) == [
        (None, "2025", "=A1"),
        ("2024", 1.5, None),
        ("=Forecast", None, 4),
    ]
    assert sheet["A3"].data_type == sheet["C1"].data_type == "s"


def test_dates_stay_dates_and_text_gets_an_axis_that_can_show_it():
    file = saved(deck_with_chart(categories=[date(2025, 1, 1), date(2025, 2, 1)])[0])
    edited = replaced(file, {"Sales": [1]}, [date(2026, 3, 1)])
    assert sheet_in(edited)["A2"].value.date() == date(2026, 3, 1)
    assert chart_in(replaced(file, {"Sales": [1, 2]})).element.xpath("//c:dateAx") == []


def test_a_title_that_reads_a_cell_keeps_its_text():
    deck, chart = deck_with_chart()
    cache = '<c:strCache><c:ptCount val="1"/><c:pt idx="0"><c:v>Plan</c:v></c:pt></c:strCache>'
    title = f"<c:tx><c:strRef><c:f>Other!$B$2</c:f>{cache}</c:strRef></c:tx>"
    chart.element.chart.insert(0, parse_xml(f"<c:title {XMLNS}>{title}</c:title>"))
    edited = replaced(deck, {"Sales": [1, 2]})
    assert chart_in(edited).element.xpath("//c:title//c:f/text()") == ["Sheet1!$C$2:$C$2"]
    assert sheet_in(edited)["C2"].value == "Plan"


def test_a_binary_workbook_gives_way_to_a_part_of_the_right_type():
    deck, chart = deck_with_chart()
    workbook = chart.part.chart_workbook.xlsx_part
    workbook.partname = pptx.opc.packuri.PackURI("/ppt/embeddings/Book.xlsb")
    workbook._content_type = "application/vnd.ms-excel.sheet.binary.macroEnabled.12"
    edited = replaced(deck, {"Sales": [1, 2]})
    assert [name[-5:] for name in parts(edited.data) if "embeddings" in name] == [".xlsx"]
    assert chart_in(edited).part.chart_workbook.xlsx_part.content_type.endswith("ml.sheet")


def test_formulas_that_the_old_workbook_loses_are_noted():
    deck, chart = deck_with_chart()
    book = openpyxl.Workbook()
    book.active.append([1, "=A1*2"])
    chart.part.chart_workbook.update_from_xlsx_blob(saved(book))
    assert "had formulas" in noteworthy(replaced(deck, {"Sales": [1, 2]}).notes)[0]


def test_values_beyond_a_fixed_axis_are_noted():
    deck, chart = deck_with_chart()
    chart.value_axis.maximum_scale = 25
    assert "fixed maximum of 25" in noteworthy(replaced(deck, {"Sales": [1, 26]}).notes)[0]


@pytest.mark.parametrize(
    ("categories", "series", "said"),
    [
        (["a"], {"S": [1, 2]}, "a number for each category"),
        (["a"], {"S": ["1"]}, "a number for each category"),
        (["a"], {"S": 1}, "must be a list"),
        ("ab", {"S": [1, 2]}, "must be a list"),
        (["a"], [1], "are a dict"),
        (["a"], {}, "at least one"),
        (["a"], {1: [1], "1": [2]}, "Two series are named"),
        (["a"], {"S": [10**400]}, "cannot show"),
    ],
)
def test_data_that_a_chart_cannot_hold_are_refused(categories, series, said):
    with pytest.raises(InvalidValue, match=said):
        replaced(deck_with_chart()[0], series, categories)


def test_a_scatter_chart_is_refused_with_the_call_that_can_do_it():
    data = XyChartData()
    data.add_series("S").add_data_point(1, 2)
    with pytest.raises(CannotEdit, match="XyChartData"):
        replaced(deck_with_chart(XL_CHART_TYPE.XY_SCATTER, data=data)[0], {"S": [1, 2]})
