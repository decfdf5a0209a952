"""Changes which series a chart's plots have, and keeps its axes to match."""

from collections.abc import Collection, Iterator, Sequence
from copy import deepcopy

from functions.documents.editing.identifiers import unused_numbers
from functions.documents.opc.xml import (
    Element,
    ancestor_of,
    is_true,
    parent_of,
    qualified,
    remove,
    tag_of,
)

_ACCENTS = 6
_AXES = ("{*}catAx", "{*}dateAx", "{*}valAx", "{*}serAx")
_ONLY_FOR_DATES = ("baseTimeUnit", "majorUnit", "majorTimeUnit", "minorUnit", "minorTimeUnit")
_AFTER_THE_VALUES = ("{*}smooth", "{*}shape", "{*}extLst")


def setting(element: Element, path: str) -> str:
    """Return the `val` of a child such as "idx" or "scaling/max", or "" if there is none."""
    child = element.find("/".join(f"{{*}}{name}" for name in path.split("/")))
    return "" if child is None else child.get("val", "")


def added_series(like: Element) -> Element:
    """Add a series after another, with its look but in the theme's next colour."""
    area = parent_of(parent_of(like))
    taken = (each.get("val", "") for each in area.iterfind("*/{*}ser/{*}idx"))
    index = next(unused_numbers(taken, start=0))
    like.addnext(series := deepcopy(like))
    _set(series, "idx", str(index))
    own = ["{*}trendline", "{*}errBars", "{*}extLst", "{*}dLbls/{*}dLbl"]
    if not is_true(setting(parent_of(like), "varyColors")):
        own.append("{*}dPt")
    for element in [each for path in own for each in series.findall(path)]:
        remove(element)
    paths = ["{*}spPr/{*}solidFill/*", "{*}marker/{*}spPr//{*}solidFill/*"]
    if series.find(paths[0]) is None:  # It is a line.
        paths.append("{*}spPr/{*}ln/{*}solidFill/*")
    for colour in [each for path in paths for each in series.findall(path)]:
        accent = colour.makeelement(qualified(colour, "schemeClr"))
        accent.set("val", f"accent{index % _ACCENTS + 1}")
        parent_of(colour).replace(colour, accent)
    return series


def put_in_order(every: Sequence[Element]) -> None:
    """Draw series in this order. Each stays in its plot."""
    last: dict[Element, Element] = {}
    for position, series in enumerate(every):
        _set(series, "order", str(position))
        if (plot := parent_of(series)) in last:
            last[plot].addnext(series)
        last[plot] = series


def child_for_data(series: Element, name: str) -> Element:
    """Return a series' `tx`, `cat` or `val`. One that it lacks is added where the schema has it."""
    if (child := series.find(f"{{*}}{name}")) is not None:
        return child
    child = series.makeelement(qualified(series, name))
    if name == "tx":
        series.insert(len(list(series.iterchildren("{*}idx", "{*}order"))), child)
    elif (later := next(series.iterchildren("{*}val", *_AFTER_THE_VALUES), None)) is not None:
        later.addprevious(child)
    else:
        series.append(child)
    return child


def forget_points_from(series: Element, count: int) -> None:
    """Remove the formats and labels of the points that a series no longer has."""
    for each in list(series.iter("{*}dPt", "{*}dLbl")):
        if setting(each, "idx").isdecimal() and int(setting(each, "idx")) >= count:
            remove(each)


def remove_filtered_data(area: Element) -> None:
    """Remove the series and the categories that a filter hides, which are old data too."""
    for extension in area.findall(".//{*}ext"):
        if any(tag_of(x).startswith(("filtered", "categoryFilter")) for x in extension):
            remove(extension)


def remove_empty_plots(area: Element) -> None:
    """Remove each plot that has no series, and the axes that only it used."""
    for plot in [x for x in area if tag_of(x).endswith("Chart") and x.find("{*}ser") is None]:
        remove(plot)
    used = {
        x.get("val") for plot in area if tag_of(plot).endswith("Chart") for x in _axis_ids(plot)
    }
    for axis in [each for each in area.iterchildren(*_AXES) if setting(each, "axId") not in used]:
        remove(axis)
        # A secondary axis of categories is hidden, since it repeats the one that is now gone.
        if tag_of(axis) != "valAx" and not is_true(setting(axis, "delete")):
            for other in area.iterchildren(str(axis.tag)):
                _set(other, "delete", "0")


def use_text_axes(area: Element) -> None:
    """Turn each axis of dates into one of categories, since it cannot place a text."""
    for axis in area.findall("{*}dateAx"):
        axis.tag = qualified(axis, "catAx")
        for child in [each for each in axis if tag_of(each) in _ONLY_FOR_DATES]:
            remove(child)


def limits_passed(series: Element, values: Collection[float]) -> Iterator[str]:
    """Yield each fixed limit of a series' axis that its values go beyond, as "maximum of 10"."""
    plot, area = parent_of(series), ancestor_of(series, "plotArea")
    if area is None or not values or setting(plot, "grouping") == "percentStacked":
        return
    ids = {each.get("val") for each in _axis_ids(plot)}
    for axis in (each for each in area.iterfind("{*}valAx") if setting(each, "axId") in ids):
        highest, lowest = setting(axis, "scaling/max"), setting(axis, "scaling/min")
        if max(values) > _limit(highest):
            yield f"maximum of {highest}"
        if min(values) < _limit(lowest):
            yield f"minimum of {lowest}"


def _limit(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return float("nan")  # Which no value is above or below.


def _axis_ids(plot: Element) -> list[Element]:
    return plot.findall("{*}axId")


def _set(element: Element, name: str, value: str) -> None:
    for child in element.iterfind(f"{{*}}{name}"):
        child.set("val", value)
