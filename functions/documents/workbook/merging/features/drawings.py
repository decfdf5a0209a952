"""Carries the charts and pictures that were added, moved, changed or removed.

They go into the sheet's own drawing, beside the shapes that openpyxl does not read.
"""

from collections.abc import Callable, Hashable

from functions.documents.drawing.pictures import point_at
from functions.documents.editing.identifiers import attribute_values, unused_numbers
from functions.documents.opc.xml import Element, parent_of, parse, remove, tag_of
from functions.documents.workbook.merging.features.charts import add_chart, carry_chart
from functions.documents.workbook.merging.features.elements import (
    comparable,
    counterparts,
    ensure_child,
    merge,
    paired,
    pop_children,
)
from functions.documents.workbook.merging.features.graphics import Graphic, graphics_on, move_like
from functions.documents.workbook.merging.features.parts import Parts

_DRAWING = "application/vnd.openxmlformats-officedocument.drawing+xml"
_EMPTY_DRAWING = (
    b'<xdr:wsDr xmlns:xdr="http://schemas.openxmlformats.org/drawingml/2006/spreadsheetDrawing" '
    b'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" '
    b'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"/>'
)
_IMAGE_FORMATS = {b"\xff\xd8": "jpeg", b"GI": "gif"}
"""By their first bytes. openpyxl turns any other image into a PNG, whatever it names the part."""
_MEMBERS = ("{*}sp", "{*}pic", "{*}cxnSp", "{*}graphicFrame")


def _key(*aspects: Callable[[Graphic], Hashable]) -> Callable[[Graphic], Hashable]:
    return lambda graphic: tuple(each(graphic) for each in aspects)


_FROM_BASE_TO_EDITED = (
    _key(Graphic.origin, Graphic.content, Graphic.place),
    _key(Graphic.origin, Graphic.content),
    _key(Graphic.origin, Graphic.place),
    Graphic.content,
    Graphic.origin,
)
_FROM_BASE_TO_TARGET = (*_FROM_BASE_TO_EDITED[:3], Graphic.origin, Graphic.place)


def carry_drawing(parts: Parts, sheet: str) -> None:
    """Carry the changes to the charts and pictures of a sheet."""
    versions = parts.versions
    had, has = graphics_on(versions.base, sheet), graphics_on(versions.edited, sheet)
    pairs = paired(had, has, *_FROM_BASE_TO_EDITED)
    changed = [(old, new) for old, new, _ in pairs if not _are_same(parts, old, new)]
    if not changed:
        return
    originals = counterparts(had, graphics_on(versions.target, sheet), *_FROM_BASE_TO_TARGET)
    drawing = _drawing_of(parts, sheet)
    with parts.editing(drawing) as root:
        for old, new in changed:
            target = originals.get(old)
            if old and new and target:
                _change(parts, old, new, target)
            elif new:
                _add(parts, new, drawing, root)
            elif target:
                _remove(target)
    if len(root) == 0 and sheet in versions.target.sheets:
        with parts.editing(versions.target.parts[sheet]) as frame:
            pop_children(frame, "drawing")


def _are_same(parts: Parts, old: Graphic | None, new: Graphic | None) -> bool:
    if old is None or new is None or not old.package.has_same_part(old.part, new.package, new.part):
        return False
    base, edited = _anchors(parts, old, new)
    return comparable(base) == comparable(edited)


def _anchors(parts: Parts, old: Graphic, new: Graphic) -> tuple[Element, Element]:
    """Return portable anchors, without the frames that openpyxl makes anew."""
    base = parts.portable(parts.versions.base, old.drawing, old.anchor)
    edited = parts.portable(parts.versions.edited, new.drawing, new.anchor)
    if old.is_chart or old.origin() != new.origin():
        for anchor in (base, edited):
            pop_children(anchor, "graphicFrame", "pic", "grpSp")
    return base, edited


def _drawing_of(parts: Parts, sheet: str) -> str:
    """Return the target's drawing for a sheet, which is made if need be."""
    book = parts.versions.target
    package, owner = book.package, book.parts[sheet]
    if drawings := package.related(owner, "drawing"):
        return drawings[0]
    drawing = parts.add("drawings/drawing.xml", parse(_EMPTY_DRAWING), _DRAWING)
    with parts.editing(owner) as frame:
        id = package.relate(owner, "drawing", drawing)
        ensure_child(frame, "drawing").set(package.relationship_attribute("id"), id)
    return drawing


def _change(parts: Parts, old: Graphic, new: Graphic, target: Graphic) -> None:
    if old.place() != new.place():
        move_like(target.anchor, new)
    base, edited = _anchors(parts, old, new)
    for anchor in (base, edited):
        pop_children(anchor, "from", "to", "pos", "ext")
    if base.tag == edited.tag:
        merge(base, edited, target.anchor)
    if new.is_chart:
        carry_chart(parts, old.part, new.part, target.part)
    elif old.content() != new.content():
        _show_image(parts, new, target.drawing, target.element)


def _add(parts: Parts, new: Graphic, drawing: str, root: Element) -> None:
    package = parts.versions.target.package
    ids = unused_numbers(attribute_values(root, "id"), start=2)
    names = set(attribute_values(root, "name"))
    root.append(anchor := parts.portable(parts.versions.edited, new.drawing, new.anchor))
    for each in anchor.iter("{*}cNvPr"):
        each.set("id", str(next(ids)))
        each.set("name", _unused_name(each.get("name", ""), names))
    if not new.is_chart:
        _show_image(parts, new, drawing, anchor)
    for chart in anchor.iter("{*}chart"):
        id = package.relate(drawing, "chart", add_chart(parts, new.part))
        chart.set(package.relationship_attribute("id"), id)


def _unused_name(name: str, taken: set[str]) -> str:
    """Return a name such as "Chart 1", with a higher number if it is taken."""
    stem = name.rstrip("0123456789").rstrip()
    numbers = unused_numbers(each.removeprefix(stem) for each in taken)
    return f"{stem} {next(numbers)}" if name in taken else name


def _show_image(parts: Parts, source: Graphic, drawing: str, picture: Element) -> None:
    package, data = parts.versions.target.package, source.package.read(source.part)
    suffix = _IMAGE_FORMATS.get(data[:2], "png")
    image = parts.add_bytes(f"media/image.{suffix}", data, f"image/{suffix}")
    id = package.relate(drawing, "image", image)
    for blip in picture.findall(".//{*}blipFill/{*}blip"):
        point_at(package, blip, id)


def _remove(graphic: Graphic) -> None:
    """Remove a graphic. The other members of its group stay."""
    is_grouped = tag_of(parent_of(graphic.element)) == "grpSp"
    has_siblings = is_grouped and len(list(graphic.anchor.iter(*_MEMBERS))) > 1
    remove(graphic.element if has_siblings else graphic.anchor)
