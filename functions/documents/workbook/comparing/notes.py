"""Compares the notes on a sheet's cells, and the older kind of drawing that holds their boxes."""

import re
from collections.abc import Container
from copy import deepcopy
from typing import NamedTuple

from functions.documents.addresses import Address, Only
from functions.documents.compare import phrases
from functions.documents.compare.nodes import Node
from functions.documents.compare.pairs import Pair, Topic
from functions.documents.compare.versions import Version
from functions.documents.errors import UnreadableFile
from functions.documents.opc.relationships import Relationship
from functions.documents.opc.xml import Element, remove
from functions.documents.workbook.areas import Area, cell_name
from functions.documents.workbook.comparing.cells.rich_text import RichText, read_rich_text
from functions.documents.workbook.comparing.properties import (
    Properties,
    Property,
    PropertyChange,
    content_properties,
    property_changes,
)
from functions.documents.workbook.comparing.sheet_pair import SheetPair, Side
from functions.documents.workbook.reading.cell_styles import index_in
from functions.documents.workbook.strings import text_of

_FROM_THE_ANCHOR = re.compile(r"(?:margin-left|margin-top|z-index)\s*:[^;]*;?|\s")


class _Note(NamedTuple):
    text: str | None
    properties: Properties
    rich_text: RichText


_NO_NOTE = _Note(None, {}, RichText())
_Boxes = dict[tuple[int, int], Node]


def compare_notes(sheet: SheetPair, old: Relationship | None, new: Relationship | None) -> None:
    """Compare the notes, given the relationships to the drawing of their boxes in each version."""
    had, old_rest = ({}, "") if sheet.is_added else _read_notes(sheet.old)
    has, new_rest = _read_notes(sheet.new)
    for cell in dict.fromkeys([*has, *had]):
        before, after = had.get(cell, _NO_NOTE), has.get(cell, _NO_NOTE)
        address = _address(sheet, cell)
        if before.text != after.text:
            sheet.comparison.add(address, "text", before.text, after.text)
        if after is _NO_NOTE:
            continue
        changes = list(property_changes(before.properties, after.properties))
        if before.rich_text.is_restyled_in(after.rich_text):
            changes.append(PropertyChange("format", str(before.rich_text), str(after.rich_text)))
        for kind, was, now in changes:
            if before is not _NO_NOTE:
                sheet.comparison.add(address, kind, was, now)
            elif kind != "setting":
                sheet.comparison.add(address, kind, None, now)
    if old_rest != new_rest:
        address = sheet.address.inner(Only("comments"))
        sheet.comparison.add(address, "other", old_rest or None, new_rest or "removed")
    _compare_drawings(sheet, old, new, has.keys())


def _address(sheet: SheetPair, cell: str) -> Address:
    try:
        return sheet.at(Area.named(cell.rstrip("+"))).inner(Only("comment"))
    except ValueError:
        return sheet.address.inner(Only("comments"))


def _read_notes(side: Side) -> tuple[dict[str, _Note], str]:
    """Return a sheet's notes by their cells, and the XML of whatever else their part has."""
    notes: dict[str, _Note] = {}
    rest = ""
    for part in side.version.package.related(side.part, "comments"):
        side.version.accounted_for.add(part)
        root = side.version.root(part)
        authors, listed = root.claim_one("x:authors"), root.claim_one("x:commentList")
        entries = authors.claim("x:author") if authors else []
        names = [each.claim_text() for each in entries]
        used = set()
        for note in listed.claim("x:comment") if listed else []:
            cell = note.claim_attribute("ref") or ""
            while cell in notes:
                cell += "+"
            used.add(author := index_in(note.claim_attribute("authorId")))
            notes[cell] = _note(note, dict(enumerate(names)).get(author, ""))
        left = (root, authors, listed, *entries)
        rest += "".join(phrases.as_xml(each) for each in left if each and not each.is_empty)
        rest += "".join(f"<x:author>{x}" for n, x in enumerate(names) if x and n not in used)
    return notes, rest


def _note(note: Node, author: str) -> _Note:
    string = note.claim_one("x:text")
    found = dict(content_properties(note, kind="format"))
    found["author"] = Property("setting", f"by {author!r}", "by nobody")
    if string is None:
        return _Note("", found, RichText())
    return _Note(text_of(string.element), found, read_rich_text(string))


def _compare_drawings(
    sheet: SheetPair, old: Relationship | None, new: Relationship | None, noted: Container[str]
) -> None:
    """Compare the box of each note that both versions have, and then the other shapes.

    `noted` has the names of the cells that have a note now.
    """
    comparison = sheet.comparison
    try:
        had, has = (_Drawing(x.version, link) for x, link in ((sheet.old, old), (sheet.new, new)))
    except UnreadableFile:
        comparison.compare_related(old, new, sheet.address)
        return
    _compare_boxes(sheet, had.boxes, has.boxes, noted)
    topic = Topic("format", address=sheet.address.inner(Only("older drawing")))
    if had.rest and has.rest:
        Pair(had.rest, has.rest, comparison, topic).compare()
    elif (rest := had.rest or has.rest) and rest.find("v:shape"):
        rest.claim("o:shapelayout", "v:shapetype")
        pair = Pair(rest, rest, comparison, topic)
        pair.compare_children(*((rest.claim(), []) if had.rest else ([], rest.claim())))


def _compare_boxes(sheet: SheetPair, old: _Boxes, new: _Boxes, noted: Container[str]) -> None:
    comparison = sheet.comparison
    for place, box in old.items():
        address = _address(sheet, cell_name(*place))
        if now := new.pop(place, None):
            Pair(box, now, comparison, Topic("format", "box", address=address)).compare()
        elif cell_name(*place) in noted:
            comparison.add(address, "format", None, "box removed")
    for place, box in new.items():
        address = _address(sheet, cell_name(*place))
        if text := " ".join(x.text for x in box.descendants("div", "font") if x.text.strip()):
            comparison.add(address, "text", None, text)
        if box.find("xvml:ClientData", "xvml:Visible"):
            comparison.add(address, "visibility", None, "always shown")


class _Drawing:
    """The boxes of the notes in a VML part, by their cells, and the rest of it."""

    def __init__(self, version: Version, relationship: Relationship | None) -> None:
        self.boxes: _Boxes = {}
        self.rest: Node | None = None
        if relationship is None:
            return
        root = deepcopy(version.package.xml(relationship.target))
        version.accounted_for.add(relationship.target)
        for shape in root.findall("{*}shape"):
            if (place := _take_place(shape)) and place not in self.boxes:
                remove(shape)
                self.boxes[place] = version.root(relationship.target, shape)
        self.rest = version.root(relationship.target, root)


def _take_place(shape: Element) -> tuple[int, int] | None:
    """Return the cell of a note's box, and take out what only repeats where that is."""
    data = shape.find("{*}ClientData[@ObjectType='Note']")
    if data is None:
        return None
    row, column = (index_in(data.findtext(f"{{*}}{tag}")) + 1 for tag in ("Row", "Column"))
    for each in (data.find("{*}Row"), data.find("{*}Column")):
        if each is not None and not (len(each) or each.keys()):
            remove(each)
    for anchor in data.iterfind("{*}Anchor"):
        anchor.text = ", ".join(each.strip() for each in (anchor.text or "").split(","))
    shape.attrib.pop("id", None)
    shape.set("style", _FROM_THE_ANCHOR.sub("", shape.get("style", "")))
    return row, column
