"""Compares charts: their series point by point, and their look in the words of Office."""

import re
from collections.abc import Collection, Mapping

from functions.documents.addresses import Named, Only, Step
from functions.documents.compare import phrases
from functions.documents.compare.markup import Markup, Term, attributes, names, terms
from functions.documents.compare.nodes import Node
from functions.documents.compare.pairs import Pair
from functions.documents.compare.units import hidden_or_shown, on_off
from functions.documents.drawing.series import Series, series_at, series_of
from functions.documents.opc.xml import ancestor_of, tag_of

_CACHES = "c:numCache c:strCache c:numLit c:strLit c:lvl cx:lvl"
_PLOTS = """
    area area3D bar bar3D bubble doughnut line line3D ofPie pie pie3D radar scatter stock surface
    surface3D
"""
_PLOT_NAMES = {f"c:{kind}Chart": kind for kind in _PLOTS.split()}
_SOURCES = {"c:numRef": "numbers", "c:strRef": "text"}
_INDEX = re.compile("[0-9]{1,10}")
_TO_A_ROW = re.compile(r"(.*:\$?[A-Z]+\$?)([1-9][0-9]{0,6})")
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]*)?([eE][-+]?[0-9]+)?")
_ROLES = {
    "tx": "name",
    "cat": "categories",
    "strDim": "categories",
    "xVal": "x values",
    "bubbleSize": "bubble sizes",
    "errBars": "error bars",
}
_MOST_SINGLE_POINTS = 12


def compare_points(pair: Pair) -> None:
    """Compare the stored values, categories or name of a series."""
    old, new = _claim_points(pair.old), _claim_points(pair.new)
    counts = [_claim_count(each) for each in (pair.old, pair.new)]
    changed = sorted(index for index in old | new if old.get(index) != new.get(index))
    source = ancestor_of(pair.new.element, *_ROLES)
    role = "values" if source is None else _ROLES[tag_of(source)]
    if role == "name":
        if changed:
            pair.report("text", " ".join(old.values()) or None, " ".join(new.values()) or None)
        elif counts[0] != counts[1]:
            before, after = (f"parts of the name: {each}" for each in counts)
            pair.report("value", before, after)
    elif counts[0] != counts[1] or len(changed) > _MOST_SINGLE_POINTS or role != "values":
        if changed or counts[0] != counts[1]:
            before, after = _listed(old, counts[0]), _listed(new, counts[1])
            pair.report("value", before, after, at=pair.address.inner(Only(role)))
    else:
        labels = _categories(pair.new)
        for index in changed:
            point = Named("point", labels.get(index, str(index + 1)))
            pair.report("value", old.get(index), new.get(index), at=pair.address.inner(point))


def _compare_plot_areas(pair: Pair) -> None:
    """Report a chart whose one plot is of another type, and go on to compare the two plots."""
    if plots := _claim_replaced(pair, _PLOT_NAMES):
        pair.report("format", phrases.label_of(plots.old), phrases.label_of(plots.new))
        plots.compare()


def _compare_categories(pair: Pair) -> None:
    """Report categories that were numbers and are now text, or the reverse, and compare them."""
    if sources := _claim_replaced(pair, _SOURCES):
        before, after = (f"categories are {_SOURCES[x.name]}" for x in (sources.old, sources.new))
        pair.report("format", before, after)
        caches = _claim_replaced(sources, _CACHES.split())
        sources.compare()
        if caches:
            caches.compare()


def _claim_resized_source(pair: Pair) -> None:
    """Leave the range in a chart's own workbook unsaid if it only follows the number of points."""
    old, new = _last_row_less_points(pair.old), _last_row_less_points(pair.new)
    if old and old == new and pair.comparison.new.package.kind != "workbook":
        for source in (pair.old, pair.new):
            source.claim_one("c:f")


def _last_row_less_points(source: Node) -> tuple[str, int] | None:
    """Return a range without its last row, and that row less the number of points."""
    cells, count = source.find("c:f"), next(source.descendants("c:ptCount"), None)
    if not (cells and count) or cells.attributes or cells.children:
        return None
    match, points = _TO_A_ROW.fullmatch(cells.text), count.value() or ""
    return (match[1], int(match[2]) - int(points)) if match and _INDEX.fullmatch(points) else None


def _claim_replaced(pair: Pair, names: Collection[str]) -> Pair | None:
    """Claim and pair the one child on each side that has one of these names, if they differ."""
    old, new = ([x for x in y.children if x.name in names] for y in (pair.old, pair.new))
    if len(old) != 1 or len(new) != 1 or old[0].name == new[0].name:
        return None
    pair.old.claim_child(old[0])
    pair.new.claim_child(new[0])
    return Pair(old[0], new[0], pair.comparison, pair.topic)


def describe_series(series: Series) -> str:
    """Return a series with all its points."""
    categories, values = series.categories.texts, series.values.texts
    points = (
        f"{categories.get(index, index + 1)}: {_as_number(values.get(index, 'gap'))}"
        for index in series.indexes
    )
    sizes = f"; sizes {', '.join(series.sizes.texts.values())}" if series.sizes.texts else ""
    noun = "hidden series" if series.is_hidden else "series"
    return f"{noun} {series.name!r} ({', '.join(points)}{sizes})"


def _claim_points(cache: Node) -> dict[int, str]:
    """Claim the points' values. What else a point has, such as its own format, stays."""
    points: dict[int, str] = {}
    for point in cache.claim():
        index = point.value("idx") or ""
        if point.name.endswith(":pt") and _INDEX.fullmatch(index) and int(index) not in points:
            holder = point.find("c:v") or point
            text = holder.claim_text()
            points[int(index)] = _as_number(text) if cache.name.startswith("c:num") else text
            if holder.is_empty:
                point.claim_child(holder)
            if len(point.attributes) == 1 and not point.has_content:
                continue
        cache.children.append(point)
    return points


def _as_number(text: str) -> str:
    """Return a number in one spelling, so that 5 and 5.0 are the same."""
    return f"{float(text):.15g}" if _NUMBER.fullmatch(text) else text


def _claim_count(cache: Node) -> str | None:
    count = cache.find("c:ptCount")
    if count is None:
        return cache.claim_attribute("ptCount")
    value = count.claim_attribute("val")
    if count.is_empty:
        cache.claim_child(count)
    return value


def _listed(points: Mapping[int, str], count: str | None) -> str:
    """Return the points in order, saying where the gaps are."""
    if list(points) == list(range(len(points))) and count in (None, str(len(points))):
        return ", ".join(points.values())
    numbered = ", ".join(f"{index + 1}: {text}" for index, text in sorted(points.items()))
    return f"{numbered} (of {count} points)"


def _categories(cache: Node) -> Mapping[int, str]:
    series = ancestor_of(cache.element, "ser")
    return {} if series is None else series_at(series).categories.texts


def _series_step(node: Node) -> Step:
    index = node.find("c:idx")
    unnamed = f"number {index.value() if index else ''}"
    return Named("series", series_at(node.element).name or unnamed)


def _plot(kind: str) -> Term:
    def describe(node: Node) -> str:
        series = "; ".join(map(describe_series, series_of(node.element)))
        return f"{kind} plot of {series or 'nothing'}"

    return Term(f"{kind} plot", "format", describe=describe)


def describe_chart(root: Node) -> str:
    """Return a chart's titles and all its series."""
    texts = " ".join(each.text or "" for each in root.element.iter("{*}t"))
    series = "; ".join(map(describe_series, series_of(root.element)))
    return f"chart {f'{texts!r} ' if texts else ''}of {series or 'nothing'}{_limits(root)}"


def _limits(root: Node) -> str:
    """Return where a chart's axes are cut, which decides how its values look."""
    limits = [phrases.describe(each) for each in root.descendants("c:min", "c:max", "c:logBase")]
    return f", with the axis {', '.join(limits)}" if limits else ""


def _axis(label: str) -> Term:
    return Term(label, "format", describe=lambda node: label, step=lambda node: Only(label))


def _title(node: Node) -> str:
    texts = (each.text or "" for each in node.element.iter("{*}t", "{*}v"))
    return f"title {''.join(texts)!r}"


_SERIES = Term(
    "series",
    "format",
    describe=lambda node: describe_series(series_at(node.element)),
    step=_series_step,
)

CHARTS = Markup(
    terms={
        **{name: _plot(kind) for name, kind in _PLOT_NAMES.items()},
        "c:ser": _SERIES,
        "c:valAx": _axis("value axis"),
        "c:catAx": _axis("category axis"),
        "c:dateAx": _axis("date axis"),
        "c:serAx": _axis("series axis"),
        "c:title": Term("title", "format", describe=_title),
        "c:dPt": Term("point", "format"),
        **terms(
            "format",
            {
                "c:chart c:plotArea cx:chart cx:plotArea cx:plotAreaRegion c:scaling": "",
                "c:numRef c:strRef c:multiLvlStrRef c:multiLvlStrCache c:rich c:txPr": "",
                _CACHES: "",
                "c:spPr c:extLst c:ext c:layout": "",
                "c:tx": "name",
                "c:cat c:xVal": "categories",
                "c:val c:yVal": "values",
                "c:min": "minimum",
                "c:max": "maximum",
                "c:logBase": "logarithmic to the base",
                "c:numFmt c:formatCode": "number format",
                "c:numFmt@formatCode": "",
                "c:dLbls": "data labels",
                "c:dLbl": "data label",
                "c:showVal": ("show the value", on_off),
                "c:showCatName": ("show the category", on_off),
                "c:showSerName": ("show the series' name", on_off),
                "c:showPercent": ("show the percentage", on_off),
                "c:showLegendKey": ("show the legend key", on_off),
                "c:showBubbleSize": ("show the bubble's size", on_off),
                "c:orientation": (
                    "",
                    lambda x: {"maxMin": "reversed", "minMax": "rising"}.get(x, x),
                ),
                "c:barDir": "direction",
                "c:dispUnits": "display units",
                "c:dispBlanksAs": "gaps shown as",
                "c:plotVisOnly": ("only visible cells", on_off),
                "c:manualLayout": "position",
                "c:legendPos c:axPos c:dLblPos": "position",
                "c:tickLblPos": "labels",
                "c:idx": "index",
            },
        ),
        **terms(
            "visibility",
            {"c:delete": ("", hidden_or_shown), "cx:series@hidden": ("", hidden_or_shown)},
        ),
        **terms("formula", {"c:f cx:f": "source"}),
        **terms("value", {"cx:v": "name"}),
        **terms("setting", {"c:externalData cx:externalData": "data source"}),
    },
    comparers={
        **dict.fromkeys(_CACHES.split(), compare_points),
        **dict.fromkeys(_SOURCES, _claim_resized_source),
        "c:plotArea": _compare_plot_areas,
        "c:cat": _compare_categories,
    },
    parts={
        **dict.fromkeys(["chart", "chartEx"], Term("chart", "format", describe=describe_chart)),
        **terms(
            "format",
            {
                "chartStyle": "chart style",
                "chartColorStyle": "chart colours",
                "chartUserShapes": "shapes on a chart",
            },
        ),
    },
    ignored=names("c16:uniqueId"),
    defaults=attributes("c:delete c:overlay c:autoTitleDeleted c:plotVisOnly", val="1"),
)
