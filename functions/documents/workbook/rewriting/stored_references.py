"""Finds the references that a workbook stores outside its cells, each as one piece of text."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

from functions.documents.opc.xml import Element, ancestor_of, tag_of
from functions.documents.workbook.areas import Area, bounds_of, coalesced
from functions.documents.workbook.axes import Layout
from functions.documents.workbook.rewriting.mapping import ReferenceMap, Usage
from functions.documents.workbook.rewriting.splitting import new_areas
from functions.documents.workbook.strings import escaped, unescaped


class Context(NamedTuple):
    """What becomes of the workbook, and the sheet that some XML belongs to, by its old name."""

    mapping: ReferenceMap
    sheet: str | None

    @property
    def layout(self) -> Layout:
        return self.mapping.layout_of(self.sheet)


Follow: TypeAlias = Callable[[str, Context], str]
"""Returns the new text of a reference, or "" if its cells are gone. May raise `ValueError`."""


class StoredReference(NamedTuple):
    """An attribute that refers to cells or, if `attribute` is None, an element's text that does."""

    element: Element
    attribute: str | None
    follow: Follow

    @property
    def text(self) -> str:
        element = self.element
        return (element.get(self.attribute) if self.attribute else element.text) or ""

    @property
    def can_grow(self) -> bool:
        """Whether it takes in the new rows of a list that it covers."""
        return self.follow in (_formula, _series, _source)

    def followed(self, context: Context) -> str:
        """Return its new text. A malformed one stays as it is."""
        if tag_of(self.element) in SOURCES:
            context = context._replace(sheet=self.element.get("sheet") or context.sheet)
        try:
            old = unescaped(self.text)
            return self.text if (new := self.follow(old, context)) == old else escaped(new)
        except ValueError:
            return self.text

    def write(self, text: str) -> None:
        if self.attribute:
            self.element.set(self.attribute, text)
        else:
            self.element.text = text


def stored_references(root: Element) -> Iterator[StoredReference]:
    """Yield the references in a sheet's frame, or in a part such as a table, chart or drawing.

    The `ref` of a source comes before its `sheet`, so that they can be rewritten in turn.
    """
    for element in root.iter("{*}*"):
        tag = tag_of(element)
        if tag in _IN_TEXT and element.text and not len(element):
            is_series = tag == "f" and ancestor_of(element, *_POINTS) is not None
            yield StoredReference(element, None, _series if is_series else _IN_TEXT[tag])
        for name in sorted(map(str, element.attrib)):
            if follow := _follow_of(element, tag, name):
                yield StoredReference(element, name, follow)


def _follow_of(element: Element, tag: str, attribute: str) -> Follow | None:
    """Return how an attribute follows, if it refers to cells of this workbook."""
    is_linked = tag in SOURCES or attribute == "location"
    if is_linked and any(str(name).endswith("}id") for name in element.attrib):
        return None  # Its relationship leads to another file.
    if (tag, attribute) == ("autoFilter", "ref"):
        owner = tag_of(element.getroottree().getroot())
        return {"table": _range, "pivotTableDefinition": None}.get(owner, _source)
    return _IN_ATTRIBUTES.get((tag, attribute)) or _IN_ATTRIBUTES.get(("", attribute))


def _formula(text: str, context: Context) -> str:
    return context.mapping.formula(text, context.sheet)


def _series(text: str, context: Context) -> str:
    return context.mapping.formula(text, context.sheet, usage=Usage.SERIES)


def _range(text: str, context: Context) -> str:
    area = Area.named(text)
    new = context.layout.new_area(area)
    return text if new == area else str(new or "")


def _merge(text: str, context: Context) -> str:
    """Follow merged cells. One that is left alone is no longer merged."""
    new = _range(text, context)
    return "" if new and Area.named(new).size == 1 < Area.named(text).size else new


def _dimension(text: str, context: Context) -> str:
    """Follow the range that holds all of a sheet's cells, which readers trust."""
    area = Area.named(text)
    parts = new_areas(context.layout, area)
    if parts == [area]:
        return text
    return str(bounds_of(parts)) if parts else "A1"


def _source(text: str, context: Context) -> str:
    """Follow a range that is read as a whole, and so grows with its list."""
    if context.mapping.sheets.new_name(context.sheet or "") is None:
        return ""
    return _range(text, context) and _formula(text, context)


def _ranges(text: str, context: Context) -> str:
    if "!" in text:  # A chart writes the whole range of a filtered series in this way.
        return _formula(text, context)
    old = [Area.named(each) for each in text.split()]
    new = [each for area in old for each in new_areas(context.layout, area)]
    if new == old:
        return text
    return " ".join(map(str, coalesced(new) if context.layout.is_partial else new))


def _cell(text: str, context: Context) -> str:
    """Follow what belongs to a cell, such as a note, and goes with it in a sort."""
    area = Area.named(text)
    if area != Area.of_cell(area.top, area.left):
        return _range(text, context)
    place = context.layout.new_place(area.top, area.left)
    return str(Area.of_cell(*place)) if place else ""


def _sheet(text: str, context: Context) -> str:
    return context.mapping.sheets.new_name(text) or text


def _table(text: str, context: Context) -> str:
    """Follow the name of a source, which is a table's or a defined name."""
    new = _formula(text, context)
    return "" if new.startswith("#") else new


def _pivot(text: str, context: Context) -> str:
    """Follow the name that a chart has for its pivot table, as in `[Book.xlsx]Data!Pivot1`."""
    book, bracket, rest = text.rpartition("]")
    sheet, mark, name = rest.rpartition("!")
    return f"{book}{bracket}{_sheet(sheet, context)}{mark}{name}"


SOURCES = ("worksheetSource", "rangeSet", "dataRef")
"""The elements that name a range and its sheet apart: the data of a pivot or a consolidation."""

_POINTS = ("cat", "val", "xVal", "yVal", "bubbleSize", "numDim", "strDim")
_FORMULA_TAGS = """
    f nf formula formula1 formula2 calculatedColumnFormula totalsRowFormula
    FmlaLink FmlaRange FmlaTxbx FmlaPict FmlaGroup
"""
_FORMULA_ATTRIBUTES = "textlink fmlaLink fmlaRange fmlaTxbx fmlaGroup linkedCell listFillRange"
_OF_A_CELL = ("inputCells", "cellWatch", "singleXmlCell", "cellSmartTags")
_IN_TEXT: dict[str, Follow] = {
    **dict.fromkeys(_FORMULA_TAGS.split(), _formula),
    "sqref": _ranges,
    "name": _pivot,
}
_IN_ATTRIBUTES: dict[tuple[str, str], Follow] = {
    **{("", name): _formula for name in _FORMULA_ATTRIBUTES.split()},
    **{(tag, "ref"): _cell for tag in ("comment", "threadedComment", "hyperlink")},
    **{(tag, "r"): _cell for tag in _OF_A_CELL},
    **{(tag, "ref"): _source for tag in SOURCES},
    **{(tag, "sheet"): _sheet for tag in SOURCES},
    **{(tag, "name"): _table for tag in SOURCES},
    ("", "ref"): _range,
    ("mergeCell", "ref"): _merge,
    ("dimension", "ref"): _dimension,
    ("", "sqref"): _ranges,
    ("hyperlink", "location"): _formula,
    ("cfvo", "val"): _formula,
    ("parameter", "cell"): _formula,
    ("cameraTool", "cellRange"): _formula,
    ("webPublishItem", "sourceRef"): _range,
}
