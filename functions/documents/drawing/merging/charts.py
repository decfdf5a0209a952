"""Merges a chart: its look, its series, and the workbook that holds its data."""

from collections.abc import Hashable

from functions.documents.compare.alignment import Aligned, align
from functions.documents.compare.nodes import Node
from functions.documents.drawing import plots
from functions.documents.drawing.merging.chart_values import ChartData, carry_values, changed_values
from functions.documents.drawing.merging.items import (
    arrange,
    last_of,
    merge_item,
    refuse_doubtful_places,
)
from functions.documents.drawing.series import series_at
from functions.documents.merging.sequences import merge_sequences
from functions.documents.merging.trees import TreeMerger

_BEFORE_SERIES = ("barDir", "grouping", "ofPieType", "radarStyle", "scatterStyle", "wireframe")
_DATA = ("c:cat", "c:val", "c:xVal", "c:yVal", "c:bubbleSize")
_BOTH = "both changed its data"
_OF_ONE_POINT = ("c:dPt", "c:dLbl")


def merge_charts(trees: TreeMerger, base: Node, source: Node, target: Node) -> None:
    """Merge three versions of a `chartSpace`.

    Both sides may have changed its data, if one of them only changed values that the other left.
    """
    old, new, present = (ChartData(each) for each in (base, source, target))
    if trees.three_way.target.kind == "workbook" or old.is_like(new) or old.is_like(present):
        trees.merge_unclaimed(base, source, target)
        return
    if new.series_texts == present.series_texts and new.has_only_data_since(old):
        _merge_without_data(trees, base, source, target)
    elif (values := changed_values(old, new, onto=present)) is not None:
        _merge_without_data(trees, base, source, target)
        carry_values(values, trees.three_way.target, target.source.part)
    elif changed_values(old, present, onto=new) is not None:
        trees.three_way.cannot_carry(base.address, new.summary, _BOTH, present.summary)
    else:
        trees.three_way.conflict(base.address, new.summary, present.summary, _BOTH)


def merge_plots(trees: TreeMerger, base: Node, source: Node, target: Node) -> None:
    """Merge a plot, such as a `c:barChart`, whose series are known by their names."""
    old, new, present = (each.claim("c:ser") for each in (base, source, target))
    slots = merge_sequences(_align_series(old, new), _align_series(old, present), _name_of)
    refuse_doubtful_places(trees, slots)
    trees.merge_unclaimed(base, source, target)
    plot = target.element
    series = [merge_item(trees, slot, target.source.part) for slot in slots]
    arrange(plot, last_of(plot, *_BEFORE_SERIES, "varyColors"), series)
    for number in ("idx", "order"):
        numbers = [plots.setting(each, number) for each in series if each is not None]
        if len(set(numbers)) < len(numbers):
            trees.conflict(base.copy(), source.copy(), target.copy(), "both added series")


def merge_series(trees: TreeMerger, base: Node, source: Node, target: Node) -> None:
    """Merge a series. A point's own format is stored by position, so that must not have changed."""
    was = series_at(base.element).categories.texts
    for one, other in ((source, target), (target, source)):
        labels = series_at(one.element).categories.texts
        moved = {str(index) for index, text in was.items() if labels.get(index) != text}
        restyled = _point_formats(other) - _point_formats(base) - _point_formats(one)
        if any(index in moved for index, _ in restyled):
            reason = "one changed its categories, and the other the look of one of their points"
            trees.conflict(base, source, target, reason)
            return
    trees.merge_unclaimed(base, source, target)


def _merge_without_data(trees: TreeMerger, base: Node, source: Node, target: Node) -> None:
    """Merge all of a chart but its points and its workbook, which stay the target's."""
    for chart in (base, source):
        chart.claim("c:externalData", "cx:externalData")
        for series in list(chart.descendants("c:ser")):
            series.claim(*_DATA)
            series.claim_at("c:tx", "c:strRef")
    trees.merge_unclaimed(base, source, target)


def _align_series(old: list[Node], new: list[Node]) -> list[Aligned[Node]]:
    keys = (
        _name_of,
        lambda series: tuple(series_at(series.element).values.texts.values()) or None,
        lambda series: plots.setting(series.element, "idx"),
    )
    return align(old, new, keys, lambda one, other: 0)


def _name_of(series: Node) -> str | None:
    return series_at(series.element).name or None


def _point_formats(series: Node) -> set[tuple[str, Hashable]]:
    points = series.descendants(*_OF_ONE_POINT)
    return {(plots.setting(each.element, "idx"), each.digest) for each in points}
