"""Works out which parts of a table's style apply to each of its cells."""

from functions.documents.opc.xml import (
    Element,
    ancestor_of,
    children_named,
    is_true,
    whole_number,
    word_attribute,
)
from functions.documents.word.reading.styles import (
    Properties,
    Styles,
    child,
    child_value,
    layers_in,
)

_LOOK_BITS = {
    "firstRow": 0x20,
    "lastRow": 0x40,
    "firstColumn": 0x80,
    "lastColumn": 0x100,
    "noHBand": 0x200,
    "noVBand": 0x400,
}
_USUAL_LOOK = 0x4A0
_CORNERS = {
    ("firstRow", "firstCol"): "nwCell",
    ("firstRow", "lastCol"): "neCell",
    ("lastRow", "firstCol"): "swCell",
    ("lastRow", "lastCol"): "seCell",
}


def cell_styles(table: Element, styles: Styles) -> dict[Element, tuple[Element, ...]]:
    """Return the parts of the table's style that format each cell, the strongest first."""
    settings = child(table, "tblPr")
    chain = styles.chain("table", child_value(settings, "tblStyle"))
    parts: dict[str | None, list[Element]] = {}
    for part in (each for style in chain for each in style.iterchildren("{*}tblStylePr")):
        parts.setdefault(word_attribute(part, "type"), []).append(part)
    look, inherited = _look_of(settings), Properties(layers_in(chain, "tblPr"))
    row_band = whole_number(inherited.value("tblStyleRowBandSize"), 1)
    column_band = whole_number(inherited.value("tblStyleColBandSize"), 1)
    found = {}
    rows = list(children_named(table, "tr"))
    for row_index, row in enumerate(rows):
        row_edge = _edge(row_index, len(rows), "Row", look["firstRow"], look["lastRow"])
        stripe = _band(row_index - look["firstRow"], row_band, "Horz", look["noHBand"])
        cells = list(children_named(row, "tc"))
        for index, cell in enumerate(cells):
            edge = _edge(index, len(cells), "Col", look["firstColumn"], look["lastColumn"])
            band = _band(index - look["firstColumn"], column_band, "Vert", look["noVBand"])
            names = (_CORNERS.get((row_edge, edge), ""), row_edge, edge, stripe, band, "wholeTable")
            found[cell] = (*(part for name in names for part in parts.get(name, ())), *chain)
    return found


def shadings_of(cell: Element, parts: tuple[Element, ...]) -> list[Element | None]:
    """Return the `w:shd` of a cell that has these parts of a style, and then its table's."""
    of_cell = [child(each, "tcPr") for each in (cell, *parts)]
    of_table = [child(each, "tblPr") for each in (ancestor_of(cell, "tbl"), *parts)]
    exception = child(ancestor_of(cell, "tr"), "tblPrEx")
    return [_first_shading(of_cell), _first_shading([exception, *of_table])]


def _first_shading(holders: list[Element | None]) -> Element | None:
    shadings = (child(each, "shd") for each in holders)
    return next((each for each in shadings if each is not None), None)


def _look_of(settings: Element | None) -> dict[str, bool]:
    look = child(settings, "tblLook")
    try:
        bits = int(word_attribute(look) or "", 16)
    except ValueError:
        bits = _USUAL_LOOK if look is None else 0
    flags = {name: word_attribute(look, name) for name in _LOOK_BITS}
    return {x: is_true(flag) if flag else bool(bits & _LOOK_BITS[x]) for x, flag in flags.items()}


def _edge(index: int, count: int, noun: str, has_first: bool, has_last: bool) -> str:
    if has_first and index == 0:
        return f"first{noun}"
    return f"last{noun}" if has_last and index == count - 1 else ""


def _band(index: int, size: int, direction: str, is_off: bool) -> str:
    return "" if is_off or index < 0 or size < 1 else f"band{index // size % 2 + 1}{direction}"
