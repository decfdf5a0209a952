"""A table in Word, where one `tc` spans its columns and a row may leave some out."""

from functions.documents.editing.new_paragraphs import paragraph_like
from functions.documents.opc.xml import (
    Element,
    append_child,
    ensure_in_order,
    qualified,
    remove,
    whole_number,
    word_attribute,
)
from functions.documents.paragraphs.table_grid import CELL_PROPERTIES, cells_of, continues_merge
from functions.documents.places import Place
from functions.documents.tables.table import (
    Cell,
    Row,
    Table,
    copy_without,
    scaled,
)

_REVISIONS = ("ins", "del", "trPrChange", "tblPrExChange", "tcPrChange")
_REVISIONS_OF_CELLS = ("cellIns", "cellDel", "cellMerge")
_WHOLE_WIDTH = 5000  # In fiftieths of a percent.


class WordTable(Table):
    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self.widths = self._column_widths()
        """Each column's width in twips, or 0 if the table does not say."""

    def read_row(self, element: Element) -> Row:
        cells: list[Cell] = []
        for each, indexes in cells_of(element):
            left, end = indexes.start + 1, indexes.stop + 1
            if cells and continues_merge(each, "hMerge"):
                elements, columns, is_continued = cells.pop()
                cells.append(Cell([*elements, each], range(columns.start, end), is_continued))
            else:
                cells.append(Cell([each], range(left, end), continues_merge(each, "vMerge")))
        return Row(element, cells)

    def new_row(self, like: Row) -> Element:
        row = like.element.makeelement(like.element.tag)
        properties = like.element.iterchildren("{*}tblPrEx", "{*}trPr")
        row.extend(copy_without(each, *_REVISIONS) for each in properties)
        return row

    def new_cell(self, like: Cell, text: str = "") -> Cell:
        cell = like.element.makeelement(like.element.tag)
        left_out = ("hMerge", "vMerge", *_REVISIONS, *_REVISIONS_OF_CELLS)
        cell.extend(copy_without(each, *left_out) for each in like.element.iterfind("{*}tcPr"))
        models = like.paragraphs or [cell.makeelement(qualified(cell, "p"))]
        cell.append(paragraph_like(models[0], text))
        _set_span(cell, len(like.columns))
        return Cell([cell], like.columns, False)

    def set_continued(self, cell: Cell, is_continued: bool) -> None:
        for each in cell.elements:
            merge = _property(each, "vMerge")
            merge.attrib.clear()
            if not is_continued:
                merge.set(qualified(merge, "val"), "restart")

    def set_span(self, cell: Cell, span: int) -> None:
        for each in (*cell.elements[1:], *cell.element.findall("{*}tcPr/{*}hMerge")):
            remove(each)
        _set_span(cell.element, span)

    def set_skipped(self, row: Row, before: int, after: int) -> None:
        for side, count in (("Before", before), ("After", after)):
            for each in row.element.findall(f"{{*}}trPr/{{*}}grid{side}"):
                each.set(qualified(each, "val"), str(count))

    def fit_columns(self, sources: list[int]) -> None:
        widths = scaled([self.widths[each - 1] for each in sources], sum(self.widths))
        grid = ensure_in_order(self.element, "tblGrid", ("tblPr", "tblGrid"))
        drawn = scaled(widths, sum(map(_twips, grid.iterfind("{*}gridCol"))) or sum(widths))
        grid[:] = [*(_grid_column(grid, x) for x in drawn), *grid.findall("{*}tblGridChange")]
        if not all(widths):
            return  # Word sizes such a table by its content.
        for row, cells in self.present_rows():
            for cell in cells:
                own = widths[cell.columns.start - 1 : cell.columns.stop - 1]
                _set_width(cell.element.find("{*}tcPr/{*}tcW"), sum(own), sum(widths))
            if cells:
                before, after = (
                    widths[: cells[0].columns.start - 1],
                    widths[cells[-1].columns[-1] :],
                )
                _set_width(row.find("{*}trPr/{*}wBefore"), sum(before), sum(widths))
                _set_width(row.find("{*}trPr/{*}wAfter"), sum(after), sum(widths))

    def fit_rows(self) -> None:
        """Do nothing, since Word works out a table's height."""

    def _column_widths(self) -> list[int]:
        """Return the widths that the cells ask for, which Word obeys, or else the grid's."""
        columns = self.element.iterfind("{*}tblGrid/{*}gridCol")
        widths = {number: _twips(each) for number, each in enumerate(columns, 1)}
        for cell in (each for row in reversed(self.rows) for each in row.cells):
            width = cell.element.find("{*}tcPr/{*}tcW")
            if len(cell.columns) == 1 and word_attribute(width, "type") == "dxa" and _twips(width):
                widths[cell.columns.start] = _twips(width)
        return [widths.get(number, 0) for number in range(1, self.column_count + 1)]


def _twips(width: Element | None) -> int:
    return max(whole_number(word_attribute(width, "w")), 0)


def _property(cell: Element, name: str) -> Element:
    return ensure_in_order(ensure_in_order(cell, "tcPr", ["tcPr"]), name, CELL_PROPERTIES)


def _set_span(cell: Element, span: int) -> None:
    if span > 1:
        _property(cell, "gridSpan").set(qualified(cell, "val"), str(span))
    else:
        for each in cell.findall("{*}tcPr/{*}gridSpan"):
            remove(each)


def _grid_column(grid: Element, width: int) -> Element:
    column = append_child(grid, "gridCol")
    if width:
        column.set(qualified(column, "w"), str(width))
    return column


def _set_width(width: Element | None, twips: int, total: int) -> None:
    """Set a preferred width in the unit that it has. An automatic one stays so."""
    if width is None or (unit := word_attribute(width, "type")) not in ("dxa", "pct"):
        return
    if unit == "dxa":
        value = str(twips)
    elif (word_attribute(width, "w") or "").endswith("%"):
        value = f"{100 * twips / total:.2f}%"
    else:
        value = str(round(_WHOLE_WIDTH * twips / total))
    width.set(qualified(width, "w"), value)
