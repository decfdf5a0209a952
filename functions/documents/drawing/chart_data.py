"""`replace_chart_data`, which gives a chart in a deck or a document new categories and series."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from functions.documents.drawing import plots
from functions.documents.drawing.chart_table import (
    GENERAL,
    Column,
    Point,
    category_column,
    checked_series,
    listed,
    workbook_of,
)
from functions.documents.drawing.series import Series, series_of
from functions.documents.editing.notes import Routine
from functions.documents.errors import CannotEdit, UnreadableFile
from functions.documents.files import Edited, File
from functions.documents.opc.package import Package
from functions.documents.opc.relationships import Relationship
from functions.documents.opc.xml import Element, is_true, parent_of, tag_of
from functions.documents.opening import Edit
from functions.documents.paragraphs.story import Story
from functions.documents.stories import stories_of
from ontology.errors import InvalidValue, no_such

_WORKBOOK_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_CACHES = ("{*}numCache", "{*}strCache", "{*}dlblRangeCache", "{*}dlblFieldTableCache")


def replace_chart_data(
    file: File,
    chart: str,
    categories: Sequence[Any],
    series: Mapping[str, Sequence[float | None]],
    track: bool = False,
) -> Edited:
    """Replace the data of a chart, which is named as `outline` does, such as "slide 3, chart".

    A series keeps the look of the old one of its name, or else takes that of one that goes.
    Word tracks nothing inside a chart, so `track` marks the whole chart as replaced.
    """
    edit = Edit(file, track)
    story = _chart_at(edit.package, chart)
    labels = listed(categories, "The categories")
    values = checked_series(series, len(labels))
    root = edit.package.changed(story.part)
    old = _plotted_series(story)
    is_1904 = any(is_true(each.get("val", "1")) for each in root.iterfind("{*}date1904"))
    category = category_column(labels, old[0].categories.number_format, is_1904)
    matched = _matched(old, list(values))
    columns = _write_series(story, old, matched, category, values)
    columns += _relocate_other_references(root, len(columns) + 1)
    notes = [
        *_replace_workbook(story, workbook_of(columns, is_1904)),
        *_notes_on_plots(story, old, values),
    ]
    return edit.result(notes)


def _chart_at(package: Package, address: str) -> Story:
    if package.kind == "workbook":
        raise CannotEdit("A workbook's chart shows its cells. Change those with set_cells.")
    stories = (each for each in package.view(stories_of) if each.address.has("chart"))
    charts = {str(each.address): each for each in stories if tag_of(each.root) == "chartSpace"}
    story = charts.get(str(address)) or charts.get(f"{address}, chart")
    if story is None:
        raise InvalidValue(no_such(package.label, "chart", address, charts))
    return story


def _plotted_series(chart: Story) -> list[Series]:
    """Return a chart's series in the order of its legend. Refuse a chart that has no categories."""
    root = chart.root
    if any(each.is_external for each in _workbook_links(chart)):
        raise CannotEdit(
            f"The data of {chart.address} are in a linked workbook, from which Office reloads "
            "them. Change that workbook with set_cells or, in a deck, make a new chart with "
            "python-pptx's add_chart."
        )
    if next(root.iter("{*}scatterChart", "{*}bubbleChart"), None) is not None:
        raise CannotEdit(
            f"{chart.address} is a scatter or bubble chart, which has no categories. In a deck, "
            "use python-pptx: chart.replace_data(), with XyChartData or BubbleChartData. In a "
            "document, add a picture of a new chart with python-docx's add_picture."
        )
    found = [x for x in series_of(root) if tag_of(x.element) == "ser" and not x.is_hidden]
    if not found:
        raise CannotEdit(
            f"{chart.address} has no series, or is of a modern kind such as a waterfall. Make a "
            "new chart with python-pptx's add_chart or, in a document, add a picture of one with "
            "python-docx's add_picture."
        )
    return sorted(found, key=lambda each: plots.setting(each.element, "order").zfill(10))


def _matched(old: list[Series], names: list[str]) -> dict[str, Series | None]:
    """Pair each name with the old series that has it, and the rest by their positions."""
    by_name = {each.name.strip(): each for each in reversed(old)}
    same = {name: by_name.pop(name.strip()) for name in names if name.strip() in by_name}
    taken = {each.element for each in same.values()}
    spare = (each for each in old if each.element not in taken)
    return {name: same.get(name) or next(spare, None) for name in names}


def _write_series(
    chart: Story,
    old: list[Series],
    matched: dict[str, Series | None],
    category: Column,
    values: dict[str, list[Point]],
) -> list[Column]:
    area = parent_of(parent_of(old[0].element))
    plots.remove_filtered_data(area)
    elements = [x.element if x else plots.added_series(old[-1].element) for x in matched.values()]
    for each in old:
        if each.element not in elements:
            parent_of(each.element).remove(each.element)
    plots.put_in_order(elements)
    plots.remove_empty_plots(area)
    if any(not 3 <= len(each.findall("{*}ser")) <= 4 for each in area.iterfind("{*}stockChart")):
        raise CannotEdit(f"{chart.address} is a stock chart. Give its prices as 3 or 4 series.")
    if category.number_format is None:
        plots.use_text_axes(area)
    columns = [category]
    for element, (name, source) in zip(elements, matched.items(), strict=True):
        number_format = (source or old[-1]).values.number_format or GENERAL
        columns.append(column := Column(len(columns) + 1, name, values[name], number_format))
        column.write_heading(plots.child_for_data(element, "tx"))
        category.write_points(plots.child_for_data(element, "cat"))
        column.write_points(plots.child_for_data(element, "val"))
        plots.forget_points_from(element, len(column.points))
    return columns


def _relocate_other_references(root: Element, first: int) -> list[Column]:
    """Give a column to each title, label or error bar that reads cells of the old workbook."""
    columns: list[Column] = []
    for formula in root.iter("{*}f"):
        reference = parent_of(formula)
        holder = parent_of(reference)
        if tag_of(holder) in ("tx", "cat", "val") and tag_of(parent_of(holder)) == "ser":
            continue
        cache = next(reference.iterchildren(*_CACHES), None)
        texts = [] if cache is None else [x.findtext("{*}v") for x in cache.iterfind("{*}pt")]
        is_numbers = tag_of(reference) == "numRef"
        points = [_number_in(each) if is_numbers else each for each in texts]
        columns.append(Column(first + len(columns), "", points))
        formula.text = columns[-1].cells
    return columns


def _number_in(text: str | None) -> float | None:
    try:
        return float(text or "")
    except ValueError:
        return None


def _workbook_links(chart: Story) -> list[Relationship]:
    name = chart.package.relationship_attribute("id")
    ids = {each.get(name) for each in chart.root.iterfind("{*}externalData")}
    return [each for each in chart.package.relationships(chart.part) if each.id in ids]


def _replace_workbook(chart: Story, content: bytes) -> Iterator[str]:
    """A workbook of another format, or one that another chart reads too, gets a new part."""
    package = chart.package
    for link in _workbook_links(chart):
        if link.target in package and _has_more_than_data(package.read(link.target)):
            yield (
                f"The workbook of {chart.address} had formulas or other sheets, which are gone. "
                "It now holds just the new data."
            )
        else:
            yield Routine("The chart's own workbook now holds just these data.")
        stories = package.view(stories_of)
        readers = [x for x in stories if link.target in package.related(x.part, "package")]
        if link.target.lower().endswith(".xlsx") and len(readers) == 1:
            package.write(link.target, content)
            continue
        like = f"{posixpath.dirname(package.main)}/embeddings/Microsoft_Excel_Sheet.xlsx"
        id = package.relate(chart.part, "package", package.add(like, content, _WORKBOOK_TYPE))
        for element in chart.root.iterfind("{*}externalData"):
            element.set(package.relationship_attribute("id"), id)
        package.unrelate(chart.part, [link.id])


def _has_more_than_data(workbook: bytes) -> bool:
    try:
        package = Package(workbook)
        sheets = [package.xml(each) for each in package.related(package.main, "worksheet")]
    except UnreadableFile:
        return False
    used = [each for each in sheets if each.find("{*}sheetData//{*}v") is not None]
    return len(used) > 1 or any(each.find("{*}sheetData//{*}f") is not None for each in used)


def _notes_on_plots(
    chart: Story, old: list[Series], values: dict[str, list[Point]]
) -> Iterator[str]:
    known = {each.name.strip() for each in old}
    is_combination = sum(tag_of(x).endswith("Chart") for x in chart.root.iterfind("*/*/*")) > 1
    for series in series_of(chart.root):
        if is_combination and series.name.strip() not in known:
            kind = tag_of(parent_of(series.element)).removesuffix("Chart")
            yield (
                f"{chart.address} combines several plots and had no series {series.name!r}, which "
                f"is now in the {kind} plot. A series that keeps its name keeps its plot."
            )
        numbers = [each for each in values[series.name] if isinstance(each, float)]
        for limit in plots.limits_passed(series.element, numbers):
            yield (
                f"The series {series.name!r} goes beyond the fixed {limit} on the axis of "
                f"{chart.address}, so it is cut off. With python-pptx, set value_axis."
                "maximum_scale or minimum_scale to None."
            )
