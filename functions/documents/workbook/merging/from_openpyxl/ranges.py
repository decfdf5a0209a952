"""Makes the merges, rules, links, drawings and pivots that openpyxl left behind follow a change."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from copy import deepcopy
from typing import TypeAlias, TypeVar

from lxml import etree

from functions.documents.opc.xml import Element, parent_of, remove, tag_of
from functions.documents.workbook.aligning.following import respelled
from functions.documents.workbook.book import Book
from functions.documents.workbook.rewriting.anchors import is_deleted_with_its_cells
from functions.documents.workbook.rewriting.mapping import ReferenceMap
from functions.documents.workbook.rewriting.rewriter import parts_with_references
from functions.documents.workbook.rewriting.stored_references import (
    Context,
    StoredReference,
    stored_references,
)
from functions.documents.workbook.rewriting.trees import prune, rewrite_tree

T = TypeVar("T")
_Key: TypeAlias = tuple[str, Hashable]
"""What kind of thing something is, and where it is."""

_ITEMS = """
    mergeCell conditionalFormatting dataValidation hyperlink autoFilter sheetView brk
    twoCellAnchor oneCellAnchor
"""
_POSITIONS = ("topLeftCell", "xSplit", "ySplit")
_OF_TABLES_AND_NOTES = ("table", "comments", "xml")
"""The roots of the parts to leave alone. openpyxl moves a note with its cell."""


def follow_ranges(base: Book, edited: Book, mapping: ReferenceMap) -> None:
    """Rewrite those references outside the cells of `edited` that are spelled as in `base`."""
    for sheet in (None, *base.parts):
        name = sheet and mapping.sheets.new_name(sheet)
        if name or not sheet:
            roots = _roots(edited, name)
            _follow(_roots(base, sheet).values(), roots.values(), Context(mapping, sheet))
            for part in roots:
                if name in edited.sheets and part == edited.parts[name]:
                    edited.grid(name).edit_frame()
                    edited.grid(name).save()
                else:
                    edited.package.changed(part)


def _roots(book: Book, sheet: str | None) -> dict[str, Element]:
    """Return the trees of a sheet or, for None, of the workbook, by their parts."""
    owner = book.package.main if sheet is None else book.parts[sheet]
    parts = parts_with_references(book.package, owner)
    roots = {part: root for part, root in parts if tag_of(root) not in _OF_TABLES_AND_NOTES}
    return {owner: book.grid(sheet).frame, **roots} if sheet in book.sheets else roots


def _follow(old: Iterable[Element], new: Iterable[Element], context: Context) -> None:
    """Follow the items that are untouched, and then what is untouched of the others."""
    old, new = list(old), list(new)
    items = _pairs(_items(old), _items(new), _key, lambda x: map(_key, _followed(x, context)))
    settled = {each for pair in items for item in pair for each in item.iter()}
    had, has = (
        [x for root in roots for x in stored_references(root) if x.element not in settled]
        for roots in (old, new)
    )
    references = _pairs(had, has, _reference_key, lambda x: [_reference_key(x, context)])
    for reference, text in [(each, each.followed(context)) for _, each in references]:
        reference.write(text)
    for _, item in items:
        for replacement in _followed(item, context):
            item.addprevious(replacement)
        remove(item)
    for root in new:
        prune(root)


def _pairs(
    old: list[T], new: list[T], key: Callable[[T], _Key], followed: Callable[[T], Iterable[_Key]]
) -> list[tuple[T, T]]:
    """Pair what was left behind with what it is in the base.

    One that was mended may have landed where another used to be. That is assumed if more of its
    kind were plainly mended than plainly left behind.
    """
    waiting: dict[_Key, deque[T]] = defaultdict(deque)
    for each in old:
        waiting[key(each)].append(each)
    mended = {place for each in old for place in followed(each)}
    votes: dict[str, int] = defaultdict(int)
    for place in map(key, new):
        votes[place[0]] += (place in waiting) - (place in mended)
    pairs = []
    for each in new:
        if waiting.get(place := key(each)) and (votes[place[0]] >= 0 or place not in mended):
            pairs.append((waiting[place].popleft(), each))
    return pairs


def _items(roots: list[Element]) -> list[Element]:
    tags = [f"{{*}}{tag}" for tag in _ITEMS.split()]
    return [each for root in roots for each in root.iter(*tags)]


def _key(item: Element) -> _Key:
    references = [respelled(each.text) for each in stored_references(item)]
    if (tag := tag_of(item)) == "sheetView":
        holders = (item, *item.iterchildren("{*}pane"))
        return tag, tuple(each.get(name) for each in holders for name in _POSITIONS)
    corners = [text for each in item.iterchildren("{*}from", "{*}to") for text in each.itertext()]
    return tag, (tag_of(parent_of(item)), item.get("id"), *corners, *references)


def _reference_key(reference: StoredReference, context: Context | None = None) -> _Key:
    """Return a reference's key as it is or, given a context, as it is after following."""
    element = reference.element
    path = "/".join(map(tag_of, (element, *element.iterancestors())))
    text = reference.followed(context) if context else reference.text
    return f"{path}@{reference.attribute}", respelled(text)


def _followed(item: Element, context: Context) -> Iterator[Element]:
    """Yield what an item becomes, which is nothing if its cells are deleted."""
    with suppress(ValueError):
        if tag_of(item) == "twoCellAnchor" and is_deleted_with_its_cells(item, context.layout):
            return
    root = item.makeelement("root")
    holder = etree.SubElement(root, parent_of(item).tag)
    holder.append(deepcopy(item))
    rewrite_tree(root, context)
    prune(root)
    yield from list(holder)
