"""The three-way merge of XML elements.

What differs between `base` and `edited` is changed in `target`, and all else there stays.
"""

from collections.abc import Hashable, Sequence
from copy import deepcopy
from functools import cache
from typing import TypeVar

from functions.documents.compare.alignment import LAST_RESORT, Aligned, Key, align
from functions.documents.opc.xml import Element, parent_of, remove, tag_of
from functions.documents.workbook.merging.features import schema

T = TypeVar("T")


def comparable(element: Element, *ignored: str) -> Hashable:
    """Return a value that is equal for elements that say the same, but for ignored attributes."""
    attributes = frozenset(each for each in element.items() if each[0] not in ignored)
    return str(element.tag), attributes, _text(element), tuple(map(comparable, element))


def paired(
    old: Sequence[T], new: Sequence[T], *keys: Key[T], by_position: bool = False
) -> list[Aligned[T]]:
    """Pair items by each key in turn. With `by_position`, those that are left pair up in order."""
    cached: list[Key[T]] = [cache(each) for each in keys]

    def similarity(one: T, other: T) -> float:
        if any(key(one) is not None and key(one) == key(other) for key in cached):
            return 1  # A key that several items share leaves them to this function.
        return LAST_RESORT if by_position else 0

    return align(old, new, cached, similarity)


def counterparts(
    base: Sequence[T], target: Sequence[T], *keys: Key[T], by_position: bool = False
) -> dict[T | None, T]:
    """Return the item of the target that each item of the base was made from, if there is one."""
    pairs = paired(base, target, *keys, by_position=by_position)
    return {old: new for old, new, _ in pairs if old is not None and new is not None}


def merge(base: Element, edited: Element, target: Element) -> None:
    """Make the changes from `base` to `edited` in `target`."""
    _merge_attributes(base, edited, target)
    if _text(base) != _text(edited):
        target.text = edited.text
    for tag in dict.fromkeys(str(each.tag) for each in (*edited, *base)):
        had, has = base.findall(tag), edited.findall(tag)
        if list(map(comparable, had)) == list(map(comparable, has)):
            continue
        name, order = tag_of((had or has)[0]), [tag_of(each) for each in edited]
        for newer in schema.SUPERSEDED.get(name, ()):
            target[:] = [each for each in target if tag_of(each) != newer]
        if name in schema.OPTIONAL:
            _merge_optional(had, has, target, order)
        else:
            _merge_siblings(had, has, target, order)
    if tag_of(target) in schema.COUNTED:
        target.set("count", str(len(target)))


def insert(parent: Element, child: Element, order: Sequence[str] = ()) -> Element:
    """Put a child after its like, or else where the schema has it, and return it.

    `order` has the names of its siblings in another version, for a parent that has no rule.
    """
    order = schema.ORDERS.get(tag_of(parent), order)
    earlier = {*order[: order.index(tag_of(child))], tag_of(child)}
    last = next((each for each in reversed(parent) if _name_in(each, order) in earlier), None)
    if last is None:
        parent.insert(0, child)
    else:
        last.addnext(child)
    return child


def ensure_child(parent: Element, name: str, order: Sequence[str] = ()) -> Element:
    """Return the child that has this name in its parent's namespace, made if need be."""
    tag = str(parent.tag).removesuffix(tag_of(parent)) + name
    found = parent.find(tag)
    return insert(parent, parent.makeelement(tag), order) if found is None else found


def pop_children(root: Element, *names: str) -> list[Element]:
    """Remove the children that have these names, and return them."""
    taken = [each for each in root if tag_of(each) in names]
    for each in taken:
        remove(each)
    return taken


def _merge_attributes(base: Element, edited: Element, target: Element) -> None:
    for name in dict.fromkeys([*edited.keys(), *base.keys()]):
        if (value := edited.get(name)) == base.get(name):
            continue
        if value is None:
            target.attrib.pop(name, None)
            continue
        target.set(name, value)
        for newer in schema.SUPERSEDED.get(name, ()):
            if edited.get(newer) == base.get(newer):
                target.attrib.pop(newer, None)


def _merge_optional(
    had: list[Element], has: list[Element], parent: Element, order: list[str]
) -> None:
    like = (had or has)[0]
    empty, name = like.makeelement(like.tag), tag_of(like)
    target = ensure_child(parent, name, [*order, name])
    merge(had[0] if had else empty, has[0] if has else empty, target)
    if len(target) == 0 and (name in schema.LISTS or not target.attrib):
        remove(target)


def _merge_siblings(
    had: list[Element], has: list[Element], parent: Element, order: list[str]
) -> None:
    """Merge the children of an element that have one name."""
    like = (had or has)[0]
    name, present = tag_of(like), parent.findall(str(like.tag))
    is_ordered = name not in schema.SET_KEYS
    key = schema.SET_KEYS.get(name) or schema.LIST_KEYS.get(name) or _no_key
    originals = counterparts(had, present, key, by_position=is_ordered)
    # The target may have what openpyxl could not read, which a new element then replaces.
    read = set(originals.values())
    unread = {key(each): each for each in present if each not in read}
    previous = None
    for old, new, is_moved in paired(
        had, has, comparable, key, _without_range, by_position=is_ordered
    ):
        if old is None and new is not None:
            target = unread.pop(key(new), None)
        else:
            target = originals.get(old)
        target = _merged(old, new, target, parent, order)
        if target is not None and is_ordered:
            if is_moved or old is None:
                _put_after(previous, target)
            previous = target


def _merged(
    old: Element | None,
    new: Element | None,
    target: Element | None,
    parent: Element,
    order: list[str],
) -> Element | None:
    """Remove, change, replace or add one child. Return what the target then has for it."""
    if new is None:
        if target is not None:
            remove(target)
        return None
    if old is not None and comparable(old) == comparable(new):
        return target
    if target is None:
        return insert(parent, deepcopy(new), order)
    if old is None or tag_of(new) in schema.INDIVISIBLE:
        parent.replace(target, copy := deepcopy(new))
        return copy
    merge(old, new, target)
    return target


def _put_after(previous: Element | None, element: Element) -> None:
    """Move an element after a sibling, or else before all that have its name."""
    if previous is not None:
        previous.addnext(element)
    elif (first := next(parent_of(element).iterchildren(str(element.tag)))) is not element:
        first.addprevious(element)


def _no_key(element: Element) -> None:
    return None


def _without_range(element: Element) -> Hashable:
    return comparable(element, "ref", "sqref")


def _name_in(element: Element, order: Sequence[str]) -> str:
    """Return an element's name, or that of what it offers alternatives for, such as controls."""
    name = tag_of(element)
    inner = element.find("*/*") if name == "AlternateContent" and name not in order else None
    return name if inner is None else tag_of(inner)


def _text(element: Element) -> str:
    return "" if len(element) else element.text or ""
