"""Works out the colours and the bold text that a table's style gives each cell on a slide."""

from collections.abc import Iterator
from typing import NamedTuple

from functions.documents.drawing.fills import NO_PAINT, Paint, Painter, fill_in
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, is_true, parse, tag_of

# PowerPoint knows its own styles by id, so a file need not define them. This is its default.
_DEFAULT_STYLE_ID = "{5C22544A-7EE6-4342-B048-85BDC9FD1C3A}"
_PART = (
    '<{0}><tcTxStyle b="{3}"><schemeClr val="{1}"/></tcTxStyle><tcStyle><fill><solidFill>'
    '<schemeClr val="accent1"><tint val="{2}%"/></schemeClr></solidFill></fill></tcStyle></{0}>'
)
_DEFAULT_PARTS = [
    *[("wholeTbl", "dk1", 20, "def"), ("band1H", "dk1", 40, "def"), ("band1V", "dk1", 40, "def")],
    *[(edge, "lt1", 100, "on") for edge in ("firstRow", "lastRow", "firstCol", "lastCol")],
]


class CellPaints(NamedTuple):
    """The paints of a cell."""

    text: Paint
    """What the style gives its text. It is `NO_PAINT` if the style leaves that alone."""
    fills: list[Paint]
    """From the top down."""


def table_styles(package: Package) -> dict[str | None, Element]:
    """Return a deck's table styles by id."""
    parts = "".join(_PART.format(*each) for each in _DEFAULT_PARTS)
    styles: dict[str | None, Element] = {_DEFAULT_STYLE_ID: parse(f"<s>{parts}</s>".encode())}
    for part in package.related(package.main, "tableStyles"):
        styles |= {each.get("styleId"): each for each in package.xml(part)}
    return styles


def cell_paints(
    table: Element, styles: dict[str | None, Element], painter: Painter
) -> dict[Element, CellPaints]:
    """Return the paints of each cell. Those from a style that is not defined are unknown."""
    id = table.findtext("{*}tblPr/{*}tableStyleId")
    style = styles.get(id) if id else None
    unstyled = None if id and style is None else NO_PAINT
    behind = None if style is not None and style.find("{*}tblBg") is not None else NO_PAINT
    found = {}
    for cell, names in _style_names(table):
        parts = [] if style is None else [x for n in names for x in style.iterfind(f"{{*}}{n}")]
        colours = (painter.palette.colour_in(part.find("{*}tcTxStyle")) for part in parts)
        fills = [fill_in(cell.find("{*}tcPr"))]
        fills += [fill_in(part.find("{*}tcStyle/{*}fill")) for part in parts]
        found[cell] = CellPaints(
            next(((each,) for each in colours if each), unstyled),
            [next((painter.paint(each) for each in fills if each is not None), unstyled), behind],
        )
    return found


def bold_cells(table: Element, styles: dict[str | None, Element]) -> set[Element]:
    """Return the cells whose text the table's style makes bold."""
    style = styles.get(table.findtext("{*}tblPr/{*}tableStyleId") or "")
    if style is None:
        return set()
    bold = {tag_of(part) for part in style if part.find("{*}tcTxStyle[@b='on']") is not None}
    return {cell for cell, names in _style_names(table) if bold.intersection(names)}


def _style_names(table: Element) -> Iterator[tuple[Element, list[str]]]:
    """Yield each cell with the names of the parts of a style that apply, the strongest first."""
    on = {name for x in table.iterfind("{*}tblPr") for name, flag in x.items() if is_true(flag)}
    rows = table.findall("{*}tr")
    for row_index, row in enumerate(rows):
        cells = row.findall("{*}tc")
        for index, cell in enumerate(cells):
            edges = {
                "firstRow": row_index == 0,
                "lastRow": row_index == len(rows) - 1,
                "firstCol": index == 0,
                "lastCol": index == len(cells) - 1,
            }
            names = [name for name, applies in edges.items() if applies and name in on]
            if "bandCol" in on:
                names.append(f"band{(index - ('firstCol' in on)) % 2 + 1}V")
            if "bandRow" in on:
                names.append(f"band{(row_index - ('firstRow' in on)) % 2 + 1}H")
            yield cell, [*names, "wholeTbl"]
