"""Refreshes the values that charts keep, which is all that a program without Excel can see."""

from collections.abc import Collection, Set

from functions.documents.opc.xml import qualified
from functions.documents.workbook.areas import Place
from functions.documents.workbook.book import Book
from functions.documents.workbook.charts.cache_xml import cached_points, remove_cache, write_cache
from functions.documents.workbook.charts.contents import Content, Contents
from functions.documents.workbook.charts.sources import OF_NEWER_CHARTS, Source, sources_in
from functions.documents.workbook.charts.values import NoResult, Point
from functions.documents.workbook.reading.cell_styles import number_in
from ontology.errors import listing

_OF_NUMBERS = ("numRef", "numDim")
_OF_DELETED_CELLS = [(1, [points]) for points in ({0: "#REF!"}, {0: "1"}, dict[int, str]())]
"""The caches that Excel itself saves for cells that are gone."""


def refresh_charts(
    book: Book, changed: Set[Place], new_parts: Collection[str] = (), *, has_moved: bool = False
) -> list[str]:
    """Refresh the caches that show changed cells, fill those of new charts, and return notes.

    If the structure `has_moved`, every cache is checked. One that is right keeps its bytes. One
    with a point that has no result is removed, since a gap would pass for an empty cell.
    """
    contents, dropped = Contents(book), dict[str, str]()
    for source in sources_in(book):
        if not contents.can_read(source):
            continue
        is_new = source.part in new_parts
        is_affected = is_new or contents.shows_any(source, changed)
        if not is_affected and not (has_moved and source.caches):
            continue
        try:
            _refresh(book, contents, source)
        except NoResult as reason:
            if not is_affected and contents.size_of(source) == cached_points(source)[0]:
                continue  # The same cells lacked their results before.
            if source.caches or is_new:
                dropped.setdefault(source.part, f"one on {source.sheet}, where {reason}")
            remove_cache(book, source)
    if not dropped:
        return []
    return [
        f"A chart keeps no copy of values that are not all known: "
        f"{listing(list(dropped.values()), separator='; ')}. Excel draws it from the cells."
    ]


def is_current(contents: Contents, source: Source) -> bool:
    """Return whether a cache says what its cells do."""
    if not contents.can_read(source):
        return False
    try:
        content = contents.of(source)
    except NoResult:
        return not source.caches
    return (content.length, _texts(contents, source, content)) == cached_points(source)


def _refresh(book: Book, contents: Contents, source: Source) -> None:
    if "#REF!" in source.formula:
        if cached_points(source) not in _OF_DELETED_CELLS:
            remove_cache(book, source)
        return
    content = contents.of(source)
    if (kind := _kind_for(source, content)) != source.kind:
        remove_cache(book, source)
        source.element.tag = qualified(source.element, kind)
    levels = _texts(contents, source, content)
    if not source.caches or (content.length, levels) != cached_points(source):
        write_cache(book, source, content, levels)


def _kind_for(source: Source, content: Content) -> str:
    """Return the element that can hold some categories. openpyxl takes all for numbers."""
    if not source.is_categories or source.kind in OF_NEWER_CHARTS:
        return source.kind
    if len(content.levels) > 1:
        return "multiLvlStrRef"
    has_text = any(type(each.value) is str for each in content.levels[0].values())
    return "strRef" if has_text and source.kind == "numRef" else source.kind


def _texts(contents: Contents, source: Source, content: Content) -> list[dict[int, str]]:
    """Return the text of each level's points. A number that is right keeps its spelling."""
    if source.kind == "txData":
        return [{0: " ".join(contents.text_of(x, False) for x in content.levels[0].values())}]
    as_number = source.kind in _OF_NUMBERS
    old = next(iter(cached_points(source)[1]), {}) if as_number else {}

    def text(index: int, point: Point) -> str:
        is_right = index in old and number_in(old[index], float("nan")) == point.value
        return old[index] if is_right else contents.text_of(point, as_number)

    return [{n: text(n, x) for n, x in sorted(level.items())} for level in content.levels]
