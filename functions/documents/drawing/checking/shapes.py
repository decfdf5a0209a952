"""Checks the sizes, colours, ids, text and tables of shapes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from functions.documents.findings import Fault, Finding, Version, repeats
from functions.documents.opc.xml import Element, namespace_of, tag_of
from functions.documents.paragraphs.locating import is_fallback

_BAD_VALUE = Fault("damage", "{subject} is {value!r}. Make it {wanted}.")
_REPEATED_ID = Fault(
    "warning",
    "Another shape here has the id {id} too, so links and animations may take the wrong one. Give "
    "a copied shape an unused id in its <cNvPr>.",
)
_NO_PARAGRAPH = Fault("damage", "Its text has no paragraph. Leave an empty <a:p/> in it.")
_MISPLACED = Fault("damage", "<a:{subject}> is directly inside <{parent}>. Put it in {home}.")
_EMPTY_TABLE = Fault("damage", "The table has no {subject}. Add one, or remove the whole shape.")
_RAGGED_ROW = Fault(
    "damage",
    "The row has {cells} cells, but the table's grid has {columns} columns. Give every row one "
    "<a:tc> for each <a:gridCol>, even where cells are merged.",
)
_SPAN_PAST_EDGE = Fault(
    "warning", "A merged cell reaches past the edge of the table. Lower its {subject}."
)


@dataclass(frozen=True)
class _ValueType:
    pattern: re.Pattern[str]
    description: str


# A length may also have a unit, such as "2.5cm".
_LENGTH = r"\+?\d{1,14}|\d+(\.\d+)?(mm|cm|in|pt|pc|pi)"
_POSITION = _ValueType(re.compile(f"-?({_LENGTH})"), "a whole number, with int()")
_SIZE = _ValueType(re.compile(_LENGTH), "a whole number that is not negative")
_COLOUR = _ValueType(re.compile("[0-9A-Fa-f]{6}"), "six hexadecimal digits, such as FF0000")
_FONT_SIZE = _ValueType(
    re.compile(r"[1-9]\d{2,4}|[1-3]\d{5}|400000"), "a whole number from 100 to 400000"
)
_VALUE_TYPES = {
    "off": {"x": _POSITION, "y": _POSITION},
    "chOff": {"x": _POSITION, "y": _POSITION},
    "ext": {"cx": _SIZE, "cy": _SIZE},
    "chExt": {"cx": _SIZE, "cy": _SIZE},
    "extent": {"cx": _SIZE, "cy": _SIZE},
    "gridCol": {"w": _POSITION},
    "tr": {"h": _POSITION},
    "ln": {"w": _SIZE},
    "xfrm": {"rot": _POSITION},
    "pPr": {"marL": _SIZE, "indent": _POSITION},
    "bodyPr": dict.fromkeys(("lIns", "tIns", "rIns", "bIns"), _POSITION),
    "srgbClr": {"val": _COLOUR},
    "rPr": {"sz": _FONT_SIZE},
    "defRPr": {"sz": _FONT_SIZE},
    "endParaRPr": {"sz": _FONT_SIZE},
}
_PARENTS = {
    "p": ({"txBody", "rich", "txPr", "t"}, "a <txBody>"),
    "r": ({"p"}, "a paragraph, <a:p>"),
    "t": ({"r", "fld"}, "a run, <a:r>"),
    "tr": ({"tbl"}, "a table, <a:tbl>"),
    "tc": ({"tr"}, "a row, <a:tr>"),
}
_ALTERNATIVES = {"Choice", "Fallback"}
_TRANSITIONAL = "http://schemas.openxmlformats.org/drawingml/2006"
_STRICT = "http://purl.oclc.org/ooxml/drawingml"
_TYPES_WITH_OWN_IDS = ("slide", "slideLayout", "slideMaster", "notesSlide", "drawing")
_TYPES_WITH_SHAPES = (
    *_TYPES_WITH_OWN_IDS,
    *("officeDocument", "header", "footer", "chart", "chartUserShapes", "theme"),
)


def check_shapes(version: Version) -> Iterator[Finding]:
    """Find values that Office cannot read, misplaced text, broken tables and repeated ids."""
    base = _STRICT if version.package.is_strict else _TRANSITIONAL
    tags = [f"{{{base}/main}}{name}" for name in {*_VALUE_TYPES, *_PARENTS, "tbl"}]
    tags += [f"{{{base}/wordprocessingDrawing}}extent", f"{{{base}/spreadsheetDrawing}}ext"]
    for part, root in version.roots(*_TYPES_WITH_SHAPES, changed_only=True):
        for element in root.iter(*tags, "{*}txBody"):
            yield from _check_element(part, element)
    for part, root in version.roots(*_TYPES_WITH_OWN_IDS, changed_only=True):
        shapes = (each for each in root.iter("{*}cNvPr") if not is_fallback(each))
        # Office gives the id 0 to the picture that stands for an embedded object.
        for each in repeats(shapes, lambda shape: shape.get("id", "").lstrip("0") or None):
            yield _REPEATED_ID.at(part, each, id=each.get("id"))


def _check_element(part: str, element: Element) -> Iterator[Finding]:
    tag = tag_of(element)
    for name, type in _VALUE_TYPES.get(tag, {}).items():
        value = element.get(name)
        if value is not None and not type.pattern.fullmatch(value.strip()):
            subject = f"The {name} of <{element.prefix or 'a'}:{tag}>"
            yield _BAD_VALUE.at(part, element, subject, value=value, wanted=type.description)
    if tag in _PARENTS and (parent := element.getparent()) is not None:
        allowed, home = _PARENTS[tag]
        if tag_of(parent) not in allowed | _ALTERNATIVES and "microsoft" not in namespace_of(
            parent
        ):
            yield _MISPLACED.at(part, element, tag, parent=tag_of(parent), home=home)
    if tag == "txBody" and element.find(".//{*}p") is None:
        yield _NO_PARAGRAPH.at(part, element)
    if tag == "tbl":
        yield from _check_table(part, element)


def _check_table(part: str, table: Element) -> Iterator[Finding]:
    rows, columns = table.findall("{*}tr"), len(table.findall("{*}tblGrid/{*}gridCol"))
    if not rows or not columns:
        yield _EMPTY_TABLE.at(part, table, "columns" if rows else "rows")
        return
    for above, row in enumerate(rows):
        cells = row.findall("{*}tc")
        if len(cells) != columns:
            yield _RAGGED_ROW.at(part, row, cells=len(cells), columns=columns)
        for before, cell in enumerate(cells):
            for name, room in (("gridSpan", len(cells) - before), ("rowSpan", len(rows) - above)):
                if (span := cell.get(name, "")).isdecimal() and float(span) > room:
                    yield _SPAN_PAST_EDGE.at(part, cell, name)
