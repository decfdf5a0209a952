"""Carries a new chart, or the changes to a chart, whose style and other extras then stay."""

from collections.abc import Hashable
from copy import deepcopy

from functions.documents.drawing.plots import put_in_order, setting
from functions.documents.editing.identifiers import unused_numbers
from functions.documents.opc.xml import Element, parent_of, qualified, tag_of
from functions.documents.workbook.merging.features.elements import (
    comparable,
    ensure_child,
    merge,
    pop_children,
)
from functions.documents.workbook.merging.features.parts import Parts
from functions.documents.workbook.merging.features.schema import plotted_range

_CHART = "application/vnd.openxmlformats-officedocument.drawingml.chart+xml"
_PLOTS = "{*}chart/{*}plotArea/*[{*}ser]"
_SERIES = "{*}chart/{*}plotArea/*/{*}ser"
_AXES = ("{*}catAx", "{*}dateAx", "{*}valAx", "{*}serAx")
_LABEL_CONTENTS = tuple(
    f"show{each}" for each in ("LegendKey", "Val", "CatName", "SerName", "Percent", "BubbleSize")
)
_LABEL_ORDER = ("dLbl", "numFmt", "spPr", "txPr", "dLblPos", *_LABEL_CONTENTS)
_UNFORMATTED_TITLE = {"title", "tx", "rich", "bodyPr", "p", "pPr", "defRPr", "r", "t"}


def data_of(chart: Element) -> Hashable:
    """Return the kinds of a chart's plots, each with the ranges that it shows."""
    return frozenset((tag_of(parent_of(x)), plotted_range(x)) for x in chart.iterfind(_SERIES))


def axes_of(chart: Element) -> Hashable:
    """Return the ids of a chart's first two axes, which openpyxl keeps, or else its kind."""
    plot = chart.find(_PLOTS)
    if plot is None:
        return None
    return frozenset(each.get("val") for each in plot.findall("{*}axId")[:2]) or tag_of(plot)


def add_chart(parts: Parts, source: str) -> str:
    """Give the target a chart of the edited version, and return the name of its part."""
    root = parts.portable(parts.versions.edited, source)
    _spell_out_defaults(root, {})
    part = parts.add("charts/chart.xml", root, _CHART)
    parts.versions.editor.affect_chart(part)
    return part


def carry_chart(parts: Parts, base_part: str, edited_part: str, part: str) -> None:
    """Carry the changes between two versions of a chart onto a chart of the target."""
    versions = parts.versions
    base = parts.portable(versions.base, base_part)
    edited = parts.portable(versions.edited, edited_part)
    for root in (base, edited):
        for series in _sorted_series(root):
            pop_children(series, "idx", "order")  # openpyxl numbers them anew.
    _keep_look_of_titles(base, edited)
    if comparable(base) == comparable(edited):
        return
    with parts.editing(part) as target:
        had_series, had_elements = _sorted_series(target), {x: list(x) for x in target.iter()}
        merge(base, edited, target)
        if target.findall(_SERIES) != had_series:
            _number_series(target.findall(_SERIES))
        _spell_out_defaults(target, had_elements)
        had_title, has_title = (x.find("{*}chart/{*}title") is not None for x in (base, edited))
        if had_title != has_title:
            ensure_child(ensure_child(target, "chart"), "autoTitleDeleted").set(
                "val", str(int(had_title))
            )
    if _references(base) != _references(edited):
        versions.editor.affect_chart(part)


def _sorted_series(chart: Element) -> list[Element]:
    """Put the series of each plot in the order in which they are drawn, and return them all."""
    for plot in chart.iterfind(_PLOTS):
        every = plot.findall("{*}ser")
        start = plot.index(every[0])
        plot[start : start + len(every)] = sorted(every, key=_order)
    return chart.findall(_SERIES)


def _order(series: Element) -> int:
    digits = setting(series, "order")
    return int(digits) if digits.isdecimal() else 0


def _number_series(every: list[Element]) -> None:
    indexes = unused_numbers((setting(each, "idx") for each in every), start=0)
    for series in every:
        if series.find("{*}idx") is None:
            series.insert(0, series.makeelement(qualified(series, "order")))
            series.insert(0, series.makeelement(qualified(series, "idx"), val=str(next(indexes))))
    put_in_order(every)


def _references(chart: Element) -> list[str | None]:
    return [each.text for each in chart.iter("{*}f")]


def _keep_look_of_titles(base: Element, edited: Element) -> None:
    """Make a title that was set to plain text differ from the old title in its text alone."""
    old_titles = {_owner(each): each for each in base.iter("{*}title")}
    for title in list(edited.iter("{*}title")):
        old = old_titles.get(_owner(title))
        is_plain = all(tag_of(x) in _UNFORMATTED_TITLE and not x.attrib for x in title.iter())
        if old is not None and is_plain and title.find(".//{*}t") is not None:
            parent_of(title).replace(title, _reworded(old, title))


def _owner(title: Element) -> Hashable:
    return tag_of(parent_of(title)), setting(parent_of(title), "axId")


def _reworded(old: Element, new: Element) -> Element:
    """Return a copy of a title with the words of another, all in the look of its first word."""
    title = deepcopy(old)
    if title.find("{*}tx/{*}rich") is None:  # It showed a cell, or the name of the series.
        pop_children(title, "tx")
        title.insert(0, deepcopy(new[0]))
        for look in pop_children(title, "txPr"):
            title[0][0][:] = list(look)
    body = next(title.iterfind("{*}tx/{*}rich"))
    paragraphs = new.findall(".//{*}p")
    model = (pop_children(body, "p") or paragraphs)[0]
    for paragraph in paragraphs:
        for run in paragraph.iterfind("{*}r"):
            run[:0] = deepcopy(model).findall("{*}r/{*}rPr")[:1]
        paragraph[:] = [*deepcopy(model).iterfind("{*}pPr"), *pop_children(paragraph, "r")]
        body.append(paragraph)
    return title


def _spell_out_defaults(chart: Element, old: dict[Element, list[Element]]) -> None:
    """Write the defaults that openpyxl leaves out, and of which Excel then takes the opposite.

    New axes show, new titles and legends lie beside the plot, and labels show only what was asked.
    `old` has each element that the chart had, with its children then.
    """
    for each in chart.iter(*_AXES, "{*}title", "{*}legend"):
        name = "overlay" if tag_of(each) in ("title", "legend") else "delete"
        if each not in old and each.find(f"{{*}}{name}") is None:
            ensure_child(each, name, ("axId", "scaling", "delete")).set("val", "0")
    for plot in chart.iter("{*}scatterChart"):
        if plot.find("{*}scatterStyle") is None:  # The schema requires one.
            ensure_child(plot, "scatterStyle", ["scatterStyle"]).set("val", "lineMarker")
    for labels in chart.iter("{*}dLbls"):
        missing = [name for name in _LABEL_CONTENTS if labels.find(f"{{*}}{name}") is None]
        if len(missing) < len(_LABEL_CONTENTS) and list(labels) != old.get(labels):
            for name in missing:
                ensure_child(labels, name, _LABEL_ORDER).set("val", "0")
