"""Puts a text, bullets, a picture or a table in a placeholder of a new slide."""

from collections.abc import Iterator, Sequence
from datetime import date
from numbers import Number
from typing import Any

from functions.documents.addresses import address_of_part
from functions.documents.drawing.geometry import EMU, Box
from functions.documents.drawing.images import image_from, is_file_or_image
from functions.documents.drawing.pictures import show_image
from functions.documents.editing.arguments import is_missing, plain_text
from functions.documents.opc.package import Package
from functions.documents.opc.strict import uri_in_form
from functions.documents.opc.xml import Element, append_child, remove
from functions.documents.paragraphs.story import Story
from functions.documents.slides.deck import size_of
from functions.documents.slides.editing.markup import (
    add_shape,
    descendant,
    lines_of,
    new_element,
    new_placeholder,
    set_frame,
    write_paragraphs,
)
from functions.documents.slides.layouts import FOOTERS, Placeholder
from ontology.errors import InvalidValue, brief

_PICTURE = (
    '<p:pic><p:nvPicPr><p:cNvPr/><p:cNvPicPr><a:picLocks noGrp="1" noChangeAspect="1"/>'
    "</p:cNvPicPr><p:nvPr><p:ph/></p:nvPr></p:nvPicPr><p:blipFill><a:blip/><a:stretch><a:fillRect/>"
    "</a:stretch></p:blipFill><p:spPr><a:xfrm><a:off/><a:ext/></a:xfrm></p:spPr></p:pic>"
)
_TABLE = (
    "<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr/><p:cNvGraphicFramePr>"
    '<a:graphicFrameLocks noGrp="1"/></p:cNvGraphicFramePr><p:nvPr><p:ph/></p:nvPr>'
    "</p:nvGraphicFramePr><p:xfrm><a:off/><a:ext/></p:xfrm><a:graphic><a:graphicData><a:tbl>"
    '<a:tblPr firstRow="1" bandRow="1"><a:tableStyleId/></a:tblPr><a:tblGrid/></a:tbl>'
    "</a:graphicData></a:graphic></p:graphicFrame>"
)
_CELL = "<a:tc><a:txBody><a:bodyPr/><a:lstStyle/><a:p/></a:txBody><a:tcPr/></a:tc>"
_TABLE_URI = "http://schemas.openxmlformats.org/drawingml/2006/table"
_USUAL_TABLE_STYLE = "{5C22544A-7EE6-4342-B048-85BDC9FD1C3A}"
_ROW_HEIGHT = 370_840
_LEVELS = 9
_TAKEN_BY_KIND = {
    **dict.fromkeys(("title", *FOOTERS), ("text",)),
    **dict.fromkeys(("subtitle", "body"), ("text", "bullets")),
    "content": ("text", "bullets", "an image", "rows"),
    "picture": ("an image",),
    "table": ("rows",),
}


def require_form(key: str, value: object, kind: str) -> None:
    """Raise `InvalidValue` unless a kind of placeholder can hold a value. Any can be left empty."""
    form, taken = _form_of(value), _TAKEN_BY_KIND.get(kind, ())
    if form in taken or (form == "text" and value == ""):
        return
    if not taken:
        raise InvalidValue(
            f"add_slide cannot fill the {kind} placeholder {key!r}. Use copy_slide on a slide that "
            "has such content, and then replace_chart_data or replace."
        )
    raise InvalidValue(
        f"The placeholder {key!r} takes {' or '.join(taken)}, and got {form}. Bullets are a list "
        "of texts, rows are a list of lists, and an image is bytes or a Media."
    )


def fill_placeholder(
    package: Package, slide: str, placeholder: Placeholder, value: Any
) -> list[str]:
    """Add a shape for one of a layout's placeholders, and return notes. "" leaves it empty."""
    form = _form_of(value)
    if form == "an image":
        return _add_picture(package, slide, placeholder, value)
    if form == "rows":
        add_shape(package.changed(slide), _table(package, placeholder, value))
    else:
        shape = new_placeholder(package, placeholder.name, placeholder.link)
        write_paragraphs(add_shape(package.changed(slide), shape), _paragraphs(placeholder, value))
    return []


def _form_of(value: object) -> str:
    if isinstance(value, list | tuple):
        has_only_lists = bool(value) and all(isinstance(each, list | tuple) for each in value)
        return "rows" if has_only_lists else "bullets"
    if is_file_or_image(value):
        return "an image"
    return "text" if isinstance(value, str | Number | date) else brief(value)


def _paragraphs(placeholder: Placeholder, value: object) -> list[tuple[int, str]]:
    """Return each paragraph's level and text. A title is one, whose newlines only break lines."""
    if isinstance(value, list | tuple):
        return list(_bullets(value, 0))
    text = plain_text(value)
    lines = [text] if placeholder.kind == "title" else lines_of(text)
    return [(0, each) for each in lines]


def _bullets(items: Sequence[object], level: int) -> Iterator[tuple[int, str]]:
    if level == _LEVELS:
        raise InvalidValue(f"Bullets have at most {_LEVELS} levels. Nest the lists less deeply.")
    for item in items:
        if isinstance(item, list | tuple):
            yield from _bullets(item, level + 1)
        else:
            yield level, _text(item, "bullet")


def _text(value: object, noun: str) -> str:
    if _form_of(value) != "text":
        raise InvalidValue(
            f"A {noun} must be a text or a number, not {brief(value)}. Bullets look like "
            '["Point", ["Detail", "Detail"], "Point"], and rows like [["Tea", 4], ["Mate", 5]].'
        )
    return plain_text(value)


def _add_picture(package: Package, slide: str, placeholder: Placeholder, file: object) -> list[str]:
    """Add a picture that fills a picture's placeholder, or is whole inside any other."""
    image, box = image_from(file), _frame(package, placeholder)
    if placeholder.kind != "picture":
        width = min(box.width, box.height * image.proportions)
        box = box.resized(width, width / image.proportions)
    picture = new_placeholder(package, placeholder.name, placeholder.link, _PICTURE)
    set_frame(transform := descendant(picture, "xfrm"), *box)
    add_shape(package.changed(slide), picture)
    notes = show_image(Story(package, slide, address_of_part(slide)), picture, image)
    if placeholder.kind == "picture" and placeholder.shape.frame:
        remove(transform)  # It then moves with its layout's.
    return notes


def _table(package: Package, placeholder: Placeholder, rows: Sequence[Sequence[object]]) -> Element:
    """Return a table with a header row and equal columns, in the deck's default style."""
    lengths = sorted({len(each) for each in rows})
    if len(lengths) > 1 or not lengths[0]:
        raise InvalidValue(
            "A list of lists is a table, whose rows must all have the same number of cells. "
            f"These have {' or '.join(map(str, lengths))}. Use None for an empty cell."
        )
    box, columns = _frame(package, placeholder), lengths[0]
    width, height = int(box.width / columns), min(_ROW_HEIGHT, int(box.height / len(rows)))
    frame = new_placeholder(package, placeholder.name, placeholder.link, _TABLE)
    set_frame(descendant(frame, "xfrm"), box.left, box.top, width * columns, height * len(rows))
    uri = uri_in_form(_TABLE_URI, is_strict=package.is_strict)
    descendant(frame, "graphicData").set("uri", uri)
    descendant(frame, "tableStyleId").text = _default_table_style(package)
    for _ in range(columns):
        append_child(descendant(frame, "tblGrid"), "gridCol", w=str(width))
    for values in rows:
        row = append_child(descendant(frame, "tbl"), "tr", h=str(height))
        row.extend(_cell(package, each) for each in values)
    return frame


def _cell(package: Package, value: object) -> Element:
    cell, text = (
        new_element(package, _CELL),
        "" if is_missing(value) else _text(value, "table's cell"),
    )
    write_paragraphs(cell, [(0, each) for each in lines_of(text)])
    return cell


def _default_table_style(package: Package) -> str:
    lists = map(package.xml, package.related(package.main, "tableStyles"))
    return next((each.get("def") for each in lists), None) or _USUAL_TABLE_STYLE


def _frame(package: Package, placeholder: Placeholder) -> Box:
    """Return a placeholder's frame in EMU, or the whole slide if its layout gives it no area."""
    frame = placeholder.shape.frame
    if frame and frame.width > 0 and frame.height > 0:
        return Box(*(each / EMU for each in frame))
    return Box(0, 0, *size_of(package))
