"""Reads and writes the XML of a chart's cache."""

from collections.abc import Mapping

from lxml import etree

from functions.documents.opc.xml import Element, qualified, remove, tag_of
from functions.documents.workbook.book import Book
from functions.documents.workbook.charts.contents import Content
from functions.documents.workbook.charts.sources import CACHES, OF_NEWER_CHARTS, Source
from functions.documents.workbook.charts.values import Point
from functions.documents.workbook.format_codes import GENERAL
from functions.documents.workbook.reading.cell_styles import index_in
from functions.documents.workbook.strings import escaped, unescaped


def cached_points(source: Source) -> tuple[int, list[dict[int, str]]]:
    """Return the number of points that a source's cache claims, and the texts of each level."""
    caches = source.caches
    if not caches:
        return 0, []
    if source.kind == "txData":
        return 1, [{0: caches[0].text or ""}]
    counter = caches[0].find("{*}ptCount")
    count = caches[0].get("ptCount") if counter is None else counter.get("val")
    levels = caches[0].findall("{*}lvl") or caches
    return index_in(count), [
        {
            index_in(each.get("idx")): unescaped(each.findtext("{*}v") or each.text or "")
            for each in level.iterfind("{*}pt")
        }
        for level in levels
    ]


def remove_cache(book: Book, source: Source) -> None:
    for cache in source.caches:
        book.package.changed(source.part)
        remove(cache)


def write_cache(book: Book, source: Source, content: Content, levels: list[dict[int, str]]) -> None:
    """Make a source's cache hold these texts, which are those of the content's points."""
    root = book.package.changed(source.part)
    if source.kind == "txData":
        source.caches[0].text = escaped(levels[0][0])
    elif source.kind in OF_NEWER_CHARTS:
        _write_levels(source, content.length, levels)
    else:
        cache = _emptied_cache(source)
        formats = _formats(root, cache, content.levels[0]) if source.kind == "numRef" else {}
        _add(root, cache, "ptCount", val=str(content.length))
        for level in levels:
            parent = _add(root, cache, "lvl") if source.kind == "multiLvlStrRef" else cache
            for index, text in level.items():
                point = _add(root, parent, "pt", idx=str(index), **formats.get(index, {}))
                _add(root, point, "v").text = escaped(text)
        cache.extend(cache.findall("{*}extLst"))  # It must stay last.


def _emptied_cache(source: Source) -> Element:
    element = source.element
    if not source.caches:
        formula = element.find("{*}f")
        new = element.makeelement(qualified(element, CACHES[source.kind]))
        element.insert(0 if formula is None else element.index(formula) + 1, new)
    cache = source.caches[0]
    cache[:] = [each for each in cache if tag_of(each) in ("formatCode", "extLst")]
    return cache


def _formats(
    root: Element, cache: Element, points: Mapping[int, Point]
) -> dict[int, dict[str, str]]:
    """Give a cache its first point's number format. Return the attributes of points with others."""
    usual = points[min(points)].number_format if points else GENERAL
    if cache.find("{*}formatCode") is None:
        _add(root, cache, "formatCode").text = escaped(usual)
    others = {n: x.number_format for n, x in points.items() if x.number_format != usual}
    return {index: {"formatCode": escaped(code)} for index, code in others.items()}


def _write_levels(source: Source, count: int, levels: list[dict[int, str]]) -> None:
    """Replace the values of a newer kind of chart, which has an element for each level."""
    attributes = {**dict(source.caches[0].items()), "ptCount": str(count)}
    for old in source.caches:
        remove(old)
    for level in levels:
        parent = _add(source.element, source.element, "lvl", **attributes)
        for index, text in level.items():
            _add(parent, parent, "pt", idx=str(index)).text = escaped(text)


def _add(like: Element, parent: Element, tag: str, /, **attributes: str) -> Element:
    return etree.SubElement(parent, qualified(like, tag), attributes)
