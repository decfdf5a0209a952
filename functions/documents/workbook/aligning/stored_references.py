"""Finds the references that a workbook stores outside its cells, and makes them follow."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

from functions.documents.opc.xml import Element, parent_of, tag_of
from functions.documents.workbook.aligning.axes import Axis, Layout
from functions.documents.workbook.aligning.books import BookAlignment
from functions.documents.workbook.aligning.following import followed
from functions.documents.workbook.areas import LAST_COLUMN, LAST_ROW, Area


class Context(NamedTuple):
    """The sheet that some XML belongs to, by its old name, and what became of the workbook."""

    alignment: BookAlignment
    sheet: str | None

    @property
    def layout(self) -> Layout:
        found = None if self.sheet is None else self.alignment.of_old_sheet(self.sheet)
        return found.layout if found else Layout()


Follow: TypeAlias = Callable[[str, Context], str]
"""Returns a reference for the new version, or "" if its cells are gone. May raise `ValueError`."""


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
    def is_position(self) -> bool:
        """Whether it only says where a drawing or a break is, by the number of a row or column."""
        return self.follow in (_row_index, _column_index, _vml_anchor)

    def followed(self, context: Context) -> str:
        """Return its text for the new version. A malformed one stays as it is."""
        sheet = self.element.get("sheet") if tag_of(self.element) == "worksheetSource" else None
        try:
            return self.follow(self.text, context._replace(sheet=sheet or context.sheet))
        except ValueError:
            return self.text

    def write(self, text: str) -> None:
        if self.attribute:
            self.element.set(self.attribute, text)
        else:
            self.element.text = text


def stored_references(root: Element) -> Iterator[StoredReference]:
    """Yield the references in a sheet's frame, or in a part such as a table, chart or drawing."""
    for element in root.iter("{*}*"):
        tag = tag_of(element)
        if tag in _IN_TEXT and element.text and not len(element):
            yield StoredReference(element, None, _IN_TEXT[tag])
        for name in element.attrib:
            if follow := _IN_ATTRIBUTES.get((tag, name)) or _IN_ATTRIBUTES.get(("", name)):
                yield StoredReference(element, str(name), follow)
        if tag == "brk":
            is_row = tag_of(parent_of(element)) == "rowBreaks"
            yield StoredReference(element, "id", _row_index if is_row else _column_index)


def _formula(text: str, context: Context) -> str:
    return followed(context.alignment, text, context.sheet)


def _ranges(text: str, context: Context) -> str:
    def moved(name: str) -> str:
        area = Area.named(name)
        new = context.layout.new_area(area)
        return name if new == area else str(new or "")

    return " ".join(filter(None, map(moved, text.split())))


def _cell(text: str, context: Context) -> str:
    """Follow what belongs to a cell, such as a note, and goes with it in a sort."""
    area = Area.named(text)
    if area != Area.of_cell(area.top, area.left):
        return _ranges(text, context)
    place = context.layout.new_place(area.top, area.left)
    return str(Area.of_cell(*place)) if place else ""


def _sheet(text: str, context: Context) -> str:
    found = context.alignment.of_old_sheet(text)
    return found.new.name if found and found.new else text


def _index(text: str, axis: Axis, edge: int) -> str:
    """Follow a number that counts from 0. For one that was deleted, give the next that was not."""
    span = axis.new_span(int(text) + 1, edge)
    return str(span[0] - 1) if span else text


def _row_index(text: str, context: Context) -> str:
    return _index(text, context.layout.whole_rows, LAST_ROW)


def _column_index(text: str, context: Context) -> str:
    return _index(text, context.layout.columns, LAST_COLUMN)


def _vml_anchor(text: str, context: Context) -> str:
    """Follow two corners, each of which is a column, an offset, a row and an offset."""
    numbers = [each.strip() for each in text.split(",")]
    numbers[0::4] = [_column_index(each, context) for each in numbers[0::4]]
    numbers[2::4] = [_row_index(each, context) for each in numbers[2::4]]
    return ", ".join(numbers)


_FORMULA_TAGS = """
    f formula formula1 formula2 calculatedColumnFormula totalsRowFormula
    FmlaLink FmlaRange FmlaTxbx FmlaPict FmlaGroup
"""
_FORMULA_ATTRIBUTES = "textlink fmlaLink fmlaRange fmlaTxbx fmlaGroup linkedCell listFillRange"
_IN_TEXT: dict[str, Follow] = {
    **dict.fromkeys(_FORMULA_TAGS.split(), _formula),
    "sqref": _ranges,
    "row": _row_index,
    "col": _column_index,
    "Anchor": _vml_anchor,
}
_IN_ATTRIBUTES: dict[tuple[str, object], Follow] = {
    **{("", name): _formula for name in _FORMULA_ATTRIBUTES.split()},
    **{(tag, "ref"): _cell for tag in ("comment", "threadedComment", "hyperlink")},
    ("", "ref"): _ranges,
    ("", "sqref"): _ranges,
    ("inputCells", "r"): _cell,
    ("cellWatch", "r"): _cell,
    ("hyperlink", "location"): _formula,
    ("cfvo", "val"): _formula,
    ("parameter", "cell"): _formula,
    ("worksheetSource", "sheet"): _sheet,
}
