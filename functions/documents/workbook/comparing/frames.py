"""Compares what a sheet has around its cells: rules, links, tables, drawings and settings."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from copy import deepcopy
from itertools import zip_longest
from typing import NamedTuple

from lxml import etree

from functions.documents.addresses import Address, Named
from functions.documents.compare import phrases
from functions.documents.compare.alignment import align
from functions.documents.compare.nodes import Node
from functions.documents.compare.pairs import Pair, Topic
from functions.documents.compare.parts import containers, opaque
from functions.documents.compare.parts.pair import PartPair
from functions.documents.opc.relationships import Relationship
from functions.documents.opc.xml import Element, append_child, parent_of, remove
from functions.documents.workbook.areas import Area
from functions.documents.workbook.comparing.drawings import compare_drawings
from functions.documents.workbook.comparing.followed import followed_frame
from functions.documents.workbook.comparing.markup.spreadsheet import phrase_of
from functions.documents.workbook.comparing.notes import compare_notes
from functions.documents.workbook.comparing.rules import compare_rules
from functions.documents.workbook.comparing.sheet_pair import SheetPair, Side
from functions.documents.workbook.grid import columns_of
from functions.documents.workbook.reading.cell_styles import number_in

_COMPARED_APART = ("comments", "pivotTable")
_PROTECTIONS = ("x:sheetProtection", "x:protectedRanges")
_MARGINS = ("left", "right", "top", "bottom", "header", "footer")
# Excel's and openpyxl's.
_USUAL_MARGINS = ("0.7 0.7 0.75 0.75 0.3 0.3", "0.75 0.75 1 1 0.5 0.5")


class _NamedPart(NamedTuple):
    relationship: Relationship
    address: Address
    place: Hashable


def compare_frames(sheet: SheetPair, parts: PartPair | None) -> None:
    """Compare a sheet's XML outside its rows, and the parts that it leads to.

    `parts` is None for a sheet that was added.
    """
    new = deepcopy(sheet.new.content.frame)
    old = followed_frame(sheet.alignment, sheet.old.content.name) if parts else _blank_like(new)
    compare_rules(sheet, old, new)
    _compare_parts(sheet, old, new)
    _compare_frozen_start(sheet, old, new)
    for frame in (old, new):
        for column in filter(columns_of, frame.findall("{*}cols/{*}col")):
            remove(column)
    roots = sheet.old.node(old), sheet.new.node(new)
    _warn_of_protection(sheet, *roots)
    Pair(*roots, sheet.comparison, Topic(address=sheet.address)).compare()
    _compare_what_no_reader_sees(sheet, parts)
    _compare_unused_relationships(sheet, parts)


def _blank_like(frame: Element) -> Element:
    """Return a sheet with none of this one's settings, but those that any new sheet has."""
    blank = frame.makeelement(frame.tag)
    append_child(blank, "sheetData")
    if frame.find("{*}sheetFormatPr") is not None:
        append_child(blank, "sheetFormatPr", defaultRowHeight="15")
    for margins in frame.iterfind("{*}pageMargins"):
        sizes = {name: margins.get(name, "") for name in _MARGINS}
        if " ".join(sizes.values()) in _USUAL_MARGINS:
            etree.SubElement(blank, margins.tag, sizes)
    return blank


def _compare_parts(sheet: SheetPair, old: Element, new: Element) -> None:
    """Compare a sheet's tables, drawings and notes, and take their entries out of its frames."""
    frames = (sheet.old, old), (sheet.new, new)

    def take(path: str) -> tuple[list[Relationship], list[Relationship]]:
        had, has = (list(_take_related(*each, path)) for each in frames)
        return had, has

    _compare_named_parts(sheet, *take("tableParts/{*}tablePart"), "table", "displayName")
    pivots = [
        [x for x in side.version.package.relationships(side.part) if x.type == "pivotTable"]
        for side in (sheet.old, sheet.new)
    ]
    _compare_named_parts(
        sheet, [] if sheet.is_added else pivots[0], pivots[1], "pivot table", "name"
    )
    for drawings in zip_longest(*take("drawing")):
        compare_drawings(sheet.comparison, *drawings, sheet.address)
    had, has = (next(_take_related(*each, "legacyDrawing"), None) for each in frames)
    compare_notes(sheet, had, has)
    for printers in zip_longest(*take("pageSetup")):
        sheet.comparison.compare_related(*printers, sheet.address)


def _take_related(side: Side, frame: Element, path: str) -> Iterator[Relationship]:
    """Yield where some elements lead, and remove them unless they have something else to say."""
    attribute = side.version.package.relationship_attribute("id")
    for element in frame.findall(f"{{*}}{path}"):
        relationship = side.node(element).relationships.get("r:id")
        if relationship and side.version.is_owned(relationship):
            del element.attrib[attribute]
            if side.node(element).is_empty:
                remove(element)
            yield relationship


def _compare_named_parts(
    sheet: SheetPair, old: list[Relationship], new: list[Relationship], noun: str, attribute: str
) -> None:
    """Pair tables by their names or else by their places, since saving renumbers their parts."""

    def named(side: Side, listed: list[Relationship]) -> Iterator[_NamedPart]:
        for each in filter(side.version.is_owned, listed):
            root = side.version.package.xml(each.target)
            name, place = root.get(attribute, ""), root.xpath("string((. | *)/@ref)")
            side.version.addresses[each.target] = address = sheet.address.inner(Named(noun, name))
            yield _NamedPart(each, address, place)

    sides = list(named(sheet.old, old)), list(named(sheet.new, new))
    keys = (lambda part: part.address, lambda part: part.place)
    for had, has, _ in align(*sides, keys, lambda a, b: 0):
        if either := has or had:
            before, after = (each.relationship if each else None for each in (had, has))
            sheet.comparison.compare_related(before, after, either.address)


def _compare_unused_relationships(sheet: SheetPair, parts: PartPair | None) -> None:
    if parts:
        old, new = parts.unused_relationships()
    else:
        package = sheet.new.version.package
        ids = opaque.possible_relationship_ids(package, sheet.new.part)
        old, new = [], [x for x in package.relationships(sheet.new.part) if x.id not in ids]
    old, new = ([x for x in listed if x.type not in _COMPARED_APART] for listed in (old, new))
    sheet.comparison.compare_relationships(old, new, sheet.address)


def _compare_frozen_start(sheet: SheetPair, old: Element, new: Element) -> None:
    """Compare where frozen panes begin. No reader can scroll to the cells before that."""
    before, after = _frozen_start(old), _frozen_start(new)
    if before != after:
        was, now = (f"frozen panes begin at {each}" for each in (before, after))
        sheet.comparison.add(sheet.address, "visibility", was, now)
        if after.top > before.top or after.left > before.left:
            message = f"The frozen panes begin at {after}, so the cells before it are out of reach."
            sheet.warn(sheet.address, message)


def _frozen_start(frame: Element) -> Area:
    pane = frame.find("{*}sheetViews/{*}sheetView/{*}pane")
    if pane is not None and pane.get("state", "").startswith("frozen"):
        with suppress(ValueError):
            start = Area.named(parent_of(pane).get("topLeftCell", "A1"))
            row = start.top if number_in(pane.get("ySplit")) else 1
            return Area.of_cell(row, start.left if number_in(pane.get("xSplit")) else 1)
    return Area.of_cell(1, 1)


def _warn_of_protection(sheet: SheetPair, old: Node, new: Node) -> None:
    before, after = (
        [phrase_of(x.copy()) for x in root.children if x.name in _PROTECTIONS]
        for root in (old, new)
    )
    if before != after:
        was, now = (bool(each.find("x:sheetProtection")) for each in (old, new))
        what = "was changed" if was == now else "was turned on" if now else "was removed"
        sheet.warn(sheet.address, f"The sheet's protection {what}.")


def _compare_what_no_reader_sees(sheet: SheetPair, parts: PartPair | None) -> None:
    """Compare the XML comments, and the XML among the rows and cells that is none of them."""
    old, new = (side.content.grid for side in (sheet.old, sheet.new))
    if parts and (old.may_have_comments or new.may_have_comments):
        containers.compare_comments(parts)
    before = _strays(sheet.old) if parts else ""
    if before != (after := _strays(sheet.new)):
        sheet.comparison.add(sheet.address, "other", before or None, after or "removed")


def _strays(side: Side) -> str:
    found = [x if isinstance(x, str) else phrases.as_xml(side.node(x)) for x in side.content.strays]
    return " ".join([side.content.grid.before_rows.decode(errors="replace"), *found]).strip()
