"""Refreshes the values that charts keep, which is all that a program without Excel can see."""

from collections.abc import Collection, Mapping, Set

from lxml import etree

from functions.documents.opc.xml import Element, qualified, remove, tag_of
from functions.documents.workbook.areas import Place
from functions.documents.workbook.book import Book
from functions.documents.workbook.charts.contents import Content, Contents
from functions.documents.workbook.charts.sources import CACHES, Source, sources_in
from functions.documents.workbook.charts.values import NoResult, Point
from functions.documents.workbook.reading.cell_styles import index_in, number_in
from functions.documents.workbook.reading.number_formats import GENERAL
from functions.documents.workbook.strings import escaped, unescaped
from ontology.errors import listing

_OF_NEWER_CHARTS = ("numDim", "strDim", "txData")
_OF_NUMBERS = ("numRef", "numDim")


def refresh_charts(
    book: Book, changed: Set[Place], new_parts: Collection[str] = (), *, has_moved: bool = False
) -> list[str]:
    """Refresh the caches that show changed cells, fill those of new charts, and return notes.

    If the structure `has_moved`, every cache is checked. One that is right keeps its bytes. One
    with a point that has no result is removed, since a gap would pass for an empty cell.
    """
    contents, dropped = Contents(book), dict[str, str]()
    for source in sources_in(book):
        if not source.caches and source.kind in _OF_NEWER_CHARTS:
            continue  # In a workbook, Excel saves these without their values.
        is_due = source.part in new_parts or (has_moved and bool(source.caches))
        if not (is_due or contents.shows_any(source, changed)) or contents.is_external(source):
            continue
        try:
            _refresh(book, contents, source, changed)
        except NoResult as reason:
            if source.caches or source.part in new_parts:
                dropped.setdefault(source.part, f"one on {source.sheet}, where {reason}")
            _drop(book, source)
    if not dropped:
        return []
    return [
        f"A chart keeps no copy of values that are not all known: "
        f"{listing(list(dropped.values()), separator='; ')}. Excel draws it from the cells."
    ]


def is_current(contents: Contents, source: Source) -> bool:
    """Return whether a cache says what its cells do."""
    try:
        content = contents.of(source)
    except NoResult:
        return not source.caches
    return (content.length, _texts(contents, source, content, None)) == _cached(source)


def _refresh(book: Book, contents: Contents, source: Source, changed: Set[Place]) -> None:
    if "#REF!" in source.formula:
        if _cached(source)[0] > 1:  # Excel itself keeps one point for cells that are gone.
            _drop(book, source)
        return
    content = contents.of(source)
    if (kind := _kind_for(source, content)) != source.kind:
        _drop(book, source)
        source.element.tag = qualified(source.element, kind)
    levels = _texts(contents, source, content, changed)
    if not source.caches or (content.length, levels) != _cached(source):
        _write(book.package.changed(source.part), source, content, levels)


def _kind_for(source: Source, content: Content) -> str:
    """Return the element that can hold some categories. openpyxl takes all for numbers."""
    if not source.is_categories or source.kind in _OF_NEWER_CHARTS:
        return source.kind
    if len(content.levels) > 1:
        return "multiLvlStrRef"
    has_text = any(type(each.value) is str for each in content.levels[0].values())
    return "strRef" if has_text and source.kind == "numRef" else source.kind


def _texts(
    contents: Contents, source: Source, content: Content, changed: Set[Place] | None
) -> list[dict[int, str]]:
    """Return the text of each level's points. An old text that is as good as the new one stays."""
    count, old_levels = _cached(source)
    as_number = source.kind in _OF_NUMBERS
    if source.kind == "txData":
        return [{0: " ".join(contents.text_of(x, False) for x in content.levels[0].values())}]

    def text(point: Point, old: str | None) -> str:
        new = contents.text_of(point, as_number)
        if old is None or not isinstance(point.value, float):
            return new
        if as_number:
            return old if number_in(old, float("nan")) == point.value else new
        # Excel wrote it in the author's language, which may have other months and separators.
        is_untouched = changed is not None and point.place and point.place not in changed
        return old if is_untouched and count == content.length else new

    return [
        {index: text(point, old.get(index)) for index, point in sorted(level.items())}
        for level, old in zip(
            content.levels, [*old_levels, *[{}] * len(content.levels)], strict=False
        )
    ]


def _cached(source: Source) -> tuple[int, list[dict[int, str]]]:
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


def _drop(book: Book, source: Source) -> None:
    for cache in source.caches:
        book.package.changed(source.part)
        remove(cache)


def _write(root: Element, source: Source, content: Content, levels: list[dict[int, str]]) -> None:
    """Replace the points of a source's cache, in a chart whose root element is given."""
    if source.kind == "txData":
        source.caches[0].text = escaped(levels[0][0])
    elif source.kind in _OF_NEWER_CHARTS:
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
