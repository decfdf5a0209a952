"""Checks a chart's axes, stored values and labels, and the workbook that holds its data."""

import re
from collections.abc import Iterator
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from functions.documents.findings import Fault, Finding, Version, repeats
from functions.documents.opc.xml import Element, tag_of

_AXES_WITHOUT_PLOT = Fault(
    "damage",
    "The chart has an axis that no plot uses. Remove the <c:{subject}> along with its plot, or "
    "keep a series in that plot.",
)
_MISSING_AXIS = Fault(
    "damage",
    "Its <c:{subject}> uses the axis {id}, which the chart does not have. Put the axis back. To "
    'hide an axis, give it <c:delete val="1"/>.',
)
_TEXT_AMONG_NUMBERS = Fault(
    "damage",
    "The chart stores {subject!r} among its numbers. Give None for a missing value, and make all "
    "the categories text if any is.",
)
# Excel reads a chart's values from the sheet again, so what the chart stores matters less.
_TEXT_AMONG_SHEET_NUMBERS = Fault("warning", _TEXT_AMONG_NUMBERS.template)
_REPEATED_SERIES = Fault(
    "warning", "Two series have <c:idx> {id}. Give a copied series an unused idx and order."
)
_BAD_LABEL_POSITION = Fault(
    "damage",
    "Data labels cannot have the position {subject!r} in this kind of chart. It allows: {allowed}.",
)
_WRONG_FORMAT = Fault(
    "warning",
    "The embedded workbook {part} holds the bytes of an .xlsx file, so Office cannot open it to "
    "edit the data. Store them in a part that is named and typed as .xlsx.",
)

_NUMBER_OR_ERROR = re.compile(r"\s*([-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|#\S+)?\s*")
_AXES = ("{*}catAx", "{*}valAx", "{*}dateAx", "{*}serAx")
_BESIDE_A_POINT = ("ctr", "l", "r", "t", "b")
_LABEL_POSITIONS = {
    "barChart": ("ctr", "inEnd", "inBase", "outEnd"),
    "lineChart": _BESIDE_A_POINT,
    "scatterChart": _BESIDE_A_POINT,
    "bubbleChart": _BESIDE_A_POINT,
    "pieChart": ("bestFit", "ctr", "inEnd", "outEnd"),
    "pie3DChart": ("bestFit", "ctr", "inEnd", "outEnd"),
    "areaChart": (),
    "doughnutChart": (),
    "radarChart": (),
    "bar3DChart": (),
}


def check_charts(version: Version) -> Iterator[Finding]:
    """Find axes and plots that do not match, text among numbers, and impossible labels."""
    fault = _TEXT_AMONG_SHEET_NUMBERS if version.parts("worksheet") else _TEXT_AMONG_NUMBERS
    for part, root in version.roots("chart", changed_only=True):
        for area in root.iterfind("{*}chart/{*}plotArea"):
            plots = [each for each in area if tag_of(each).endswith("Chart")]
            yield from _check_axes(part, area, plots)
            for plot in plots:
                yield from _check_labels(part, plot)
            for id in repeats(_values(area, "*/{*}ser/{*}idx"), str):
                yield _REPEATED_SERIES.at(part, id=id)
        caches = root.iter("{*}numCache", "{*}numLit")
        texts = (each.text or "" for cache in caches for each in cache.iter("{*}v"))
        for text in dict.fromkeys(texts):
            if not _NUMBER_OR_ERROR.fullmatch(text):
                yield fault.at(part, subject=text)


def check_embedded_workbooks(version: Version) -> Iterator[Finding]:
    """Find a part that is named as a binary workbook and holds an XML one."""
    for part in version.types:
        is_wanted = part.lower().endswith((".xlsb", ".xls")) and version.is_changed(part)
        if is_wanted and _is_xlsx(version.package.read(part)):
            yield _WRONG_FORMAT.at(part, part=part)


def _check_axes(part: str, area: Element, plots: list[Element]) -> Iterator[Finding]:
    axes = {id: each for each in area.iterchildren(*_AXES) for id in _values(each, "{*}axId")}
    used = set()
    for plot in plots:
        ids = _values(plot, "{*}axId")
        used.update(ids)
        for id in ids[:2]:  # A 3-D chart without depth has a third id that names no axis.
            if id not in axes:
                yield _MISSING_AXIS.at(part, subject=tag_of(plot), id=id)
    for id, axis in axes.items():
        if id not in used:
            yield _AXES_WITHOUT_PLOT.at(part, subject=tag_of(axis))


def _check_labels(part: str, plot: Element) -> Iterator[Finding]:
    if (allowed := _LABEL_POSITIONS.get(tag_of(plot))) is None:
        return
    if {"stacked", "percentStacked"} & {*_values(plot, "{*}grouping")}:
        allowed = tuple(each for each in allowed if each != "outEnd")
    for position in dict.fromkeys(_values(plot, ".//{*}dLblPos")):
        if position not in allowed:
            choices = ", ".join(allowed) or "none, so leave the position unset"
            yield _BAD_LABEL_POSITION.at(part, subject=position, allowed=choices)


def _values(parent: Element, path: str) -> list[str]:
    return [each.get("val", "") for each in parent.iterfind(path)]


def _is_xlsx(content: bytes) -> bool:
    try:
        with ZipFile(BytesIO(content)) as archive:
            return "xl/workbook.xml" in archive.namelist()
    except (BadZipFile, NotImplementedError):
        return False
