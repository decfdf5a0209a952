"""Reads the series of a chart from the copy of its data that the chart keeps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from functions.documents.opc.xml import Element, ancestor_of, is_true


@dataclass(frozen=True)
class Points:
    """One dimension of a series, such as its categories or its values."""

    texts: Mapping[int, str] = field(default_factory=dict)
    """Each point as it is stored, by its index from 0. A gap has no entry."""
    count: int = 0
    """How many points there are, with the gaps. A file may claim billions."""
    formula: str | None = None
    """The cells that the points come from."""
    number_format: str | None = None


@dataclass(frozen=True)
class Series:
    """A series of a chart. In a scatter or bubble chart, the categories are the x values."""

    element: Element
    name: str
    categories: Points
    """With several levels, a category is like "2025 / Q1"."""
    values: Points
    sizes: Points
    """The sizes of a bubble chart's bubbles."""
    is_hidden: bool
    """Whether the chart keeps the series but does not draw it."""

    @property
    def indexes(self) -> list[int]:
        """The index of each point that has a category, a value or a size, in order."""
        return sorted({*self.categories.texts, *self.values.texts, *self.sizes.texts})


def series_of(chart: Element) -> list[Series]:
    """Return the series in a chart's part, which may be a modern one such as a waterfall."""
    data = {each.get("id"): each for each in chart.iterfind("{*}chartData/{*}data")}
    return [
        *(series_at(each) for each in chart.iter("{*}ser")),
        *(_modern_series(each, data) for each in chart.iter("{*}series")),
    ]


def series_at(series: Element) -> Series:
    """Return the series that a `c:ser` element defines."""

    def points(*names: str) -> Points:
        return _classic_points(next(series.iterchildren([f"{{*}}{x}" for x in names]), None))

    return Series(
        series,
        _name_of(series),
        categories=points("cat", "xVal"),
        values=points("val", "yVal"),
        sizes=points("bubbleSize"),
        is_hidden=ancestor_of(series, "ext") is not None,  # Office moves a filtered one there.
    )


def _classic_points(source: Element | None) -> Points:
    if source is None:
        return Points()
    levels = [_texts_in(level) for level in source.findall(".//{*}lvl") or [source]]
    count = source.find(".//{*}ptCount")
    return _points(
        levels,
        None if count is None else count.get("val"),
        source.findtext("*/{*}f"),
        source.findtext(".//{*}formatCode"),
    )


def _modern_series(series: Element, data: Mapping[str | None, Element]) -> Series:
    reference = series.find("{*}dataId")
    source = None if reference is None else data.get(reference.get("val"))
    dimensions = {} if source is None else {each.get("type"): each for each in source}

    def points(*types: str) -> Points:
        return next((_modern_points(dimensions[x]) for x in types if x in dimensions), Points())

    return Series(
        series,
        _name_of(series),
        categories=points("cat", "x"),
        values=points("val", "y", "size", "colorVal", "colorStr"),
        sizes=Points(),
        is_hidden=is_true(series.get("hidden")),
    )


def _modern_points(dimension: Element) -> Points:
    levels = dimension.findall("{*}lvl")
    first = levels[0] if levels else dimension
    texts = [_texts_in(level) for level in levels]
    return _points(texts, first.get("ptCount"), dimension.findtext("{*}f"), first.get("formatCode"))


def _name_of(series: Element) -> str:
    return " ".join(each.text or "" for each in series.iterfind("{*}tx//{*}v"))


def _texts_in(level: Element) -> dict[int, str]:
    return {
        _whole_number(point.get("idx"), position): point.findtext("{*}v", point.text or "")
        for position, point in enumerate(level.iter("{*}pt"))
    }


def _points(
    levels: Sequence[Mapping[int, str]],
    count: str | None,
    formula: str | None,
    number_format: str | None,
) -> Points:
    """Join the levels, which come innermost first. An outer label lasts until the next one."""
    texts: dict[int, str] = {}
    outer: dict[int, str] = {}
    for index in sorted({index for level in levels for index in level}):
        outer |= {depth: level[index] for depth, level in enumerate(levels) if index in level}
        labels = [outer.get(depth, "") for depth in range(len(levels) - 1, 0, -1)]
        if text := " / ".join(filter(None, [*labels, levels[0].get(index, "")])):
            texts[index] = text
    least = max(texts, default=-1) + 1
    return Points(texts, max(_whole_number(count, 0), least), formula, number_format)


def _whole_number(digits: str | None, default: int) -> int:
    return int(digits) if digits and digits.isdecimal() and len(digits) <= 10 else default
