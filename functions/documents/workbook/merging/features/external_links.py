"""Carries the changes to a workbook's links to other workbooks, which formulas know by number."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from functions.documents.opc.xml import append_child, remove
from functions.documents.workbook.book import Book
from functions.documents.workbook.formulas.blocks import all_blocks
from functions.documents.workbook.merging.features.elements import (
    comparable,
    ensure_child,
    merge,
    paired,
)
from functions.documents.workbook.merging.features.parts import Parts
from functions.documents.workbook.rewriting.rewriter import parts_with_references

_LINK = "application/vnd.openxmlformats-officedocument.spreadsheetml.externalLink+xml"
LINK_NUMBER = re.compile(r"(?<![\w\]\[])\[([0-9]{1,9})\]")


class _Link(NamedTuple):
    number: int
    part: str
    address: str
    type: str
    """That of its relationship, in full."""


def carry_external_links(parts: Parts) -> list[str]:
    """Give the target the links of the edited version, in their order, and return notes."""
    versions = parts.versions
    had, has, present = (links_of(x) for x in (versions.base, versions.edited, versions.target))
    if len(has) < len(present) and max(_numbers_in_use(parts), default=0) > len(has):
        return ["The links to other workbooks were kept, since formulas still use them."]
    wanted = []
    for old, new, _ in paired(had, has, lambda each: each.address, by_position=True):
        if old and new:
            _change(parts, old, new, part := present[old.number - 1].part)
            wanted.append(part)
        elif new:
            wanted.append(_add(parts, new))
    if wanted != [each.part for each in present]:
        _write_list(parts, wanted)
    return []


def links_of(book: Book) -> list[_Link]:
    """Return a workbook's links to others, in order."""
    package, links = book.package, []
    entries = book.root.findall("{*}externalReferences/{*}externalReference")
    for number, part in enumerate(package.targets_of(package.main, entries), 1):
        files = [(each.target, each.uri) for each in package.relationships(part)] if part else []
        links.append(_Link(number, part or "", *(files[0] if files else ("", ""))))
    return links


def _change(parts: Parts, old: _Link, new: _Link, part: str) -> None:
    versions = parts.versions
    if old.address != new.address:
        _redirect(parts, part, new)
    base = parts.portable(versions.base, old.part)
    edited = parts.portable(versions.edited, new.part)
    if comparable(base) == comparable(edited):
        return
    with parts.editing(part) as target:
        merge(base, edited, target)
    readers = (x for x in all_blocks(versions.target) if f"[{new.number}]" in x.formula)
    versions.editor.affect(place for each in readers for place in each.places)
    names = [each.name for each in versions.target.names if f"[{new.number}]" in each.formula]
    versions.editor.affect_readers_of(names)


def _add(parts: Parts, new: _Link) -> str:
    root = parts.portable(parts.versions.edited, new.part)
    part = parts.add("externalLinks/externalLink.xml", root, _LINK)
    _redirect(parts, part, new)
    return part


def _redirect(parts: Parts, part: str, like: _Link) -> None:
    """Make a link lead to another file. Excel's other spellings of the old address go."""
    package = parts.versions.target.package
    with parts.editing(part) as root:
        for each in root.findall("*/{*}alternateUrls"):
            remove(each)
        for each in root.iterfind("{*}externalBook"):
            [id] = package.link(part, [like.address], like.type)
            each.set(package.relationship_attribute("id"), id)


def _write_list(parts: Parts, links: list[str]) -> None:
    package = parts.versions.target.package
    ids = {each.target: each.id for each in package.relationships(package.main)}
    with parts.editing(package.main) as root:
        (listing := ensure_child(root, "externalReferences")).clear()
        for part in links:
            entry = append_child(listing, "externalReference")
            id = ids.get(part) or package.relate(package.main, "externalLink", part)
            entry.set(package.relationship_attribute("id"), id)
        if not links:
            remove(listing)


def _numbers_in_use(parts: Parts) -> Iterator[int]:
    """Yield the links that the edited cells use, or that the target uses outside its cells."""
    book = parts.versions.target
    roots = [book.root, *(book.grid(sheet).frame for sheet in book.sheets)]
    roots += [
        x for part in book.parts.values() for _, x in parts_with_references(book.package, part)
    ]
    tags = ("{*}f", "{*}definedName", "{*}formula", "{*}formula1", "{*}formula2")
    formulas = [each.text or "" for root in roots for each in root.iter(*tags)]
    formulas += [each.formula for each in all_blocks(parts.versions.edited)]
    return (int(number) for formula in formulas for number in LINK_NUMBER.findall(formula))
