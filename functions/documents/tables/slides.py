"""A table on a slide, where every row has a `tc` for each column, even a covered one."""

from functions.documents.drawing.repairs import recount_merged_rows
from functions.documents.editing.new_paragraphs import paragraph_like
from functions.documents.opc.xml import (
    Element,
    ancestor_of,
    append_child,
    is_true,
    remove,
    whole_number,
)
from functions.documents.places import Place
from functions.documents.tables.table import (
    Cell,
    Row,
    Table,
    copy_without,
    scaled,
)


class SlideTable(Table):
    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self._height = self._height_of_rows()

    def read_row(self, element: Element) -> Row:
        cells: list[Cell] = []
        for column, each in enumerate(element.iterfind("{*}tc"), 1):
            if cells and is_true(each.get("hMerge")):
                elements, columns, is_continued = cells.pop()
                cells.append(
                    Cell([*elements, each], range(columns.start, column + 1), is_continued)
                )
            else:
                cells.append(Cell([each], range(column, column + 1), is_true(each.get("vMerge"))))
        return Row(element, cells)

    def new_row(self, like: Row) -> Element:
        return like.element.makeelement(like.element.tag, h=like.element.get("h", "0"))

    def new_cell(self, like: Cell, text: str = "") -> Cell:
        elements = [_cell_like(like.element, text), *map(_cell_like, like.elements[1:])]
        _merge_across(elements)
        return Cell(elements, like.columns, False)

    def set_continued(self, cell: Cell, is_continued: bool) -> None:
        for each in cell.elements:
            each.attrib.pop("vMerge", "")
            if is_continued:
                each.set("vMerge", "1")

    def set_span(self, cell: Cell, span: int) -> None:
        elements = cell.elements[:span]
        for each in cell.elements[span:]:
            remove(each)
        while len(elements) < span:
            elements[-1].addnext(covered := _cell_like(cell.element))
            elements.append(covered)
        _merge_across(elements)
        self.set_continued(cell._replace(elements=elements), cell.is_continued)

    def set_skipped(self, row: Row, before: int, after: int) -> None:
        """Do nothing, since a row on a slide leaves out no column."""

    def fit_columns(self, sources: list[int]) -> None:
        grid = self.element.find("{*}tblGrid")
        columns = [] if grid is None else grid.findall("{*}gridCol")
        if grid is None or len(columns) != self.column_count:
            raise self.story.package.damaged(f"the rows of {self.address} do not fit its columns")
        old = [_length(each, "w") for each in columns]
        widths = scaled([old[each - 1] for each in sources], sum(old))
        grid[:] = []
        for source, width in zip(sources, widths, strict=True):
            column = columns[source - 1]  # Its id may not repeat.
            grid.append(column if column.getparent() is None else column.makeelement(column.tag))
            grid[-1].set("w", str(width))
        recount_merged_rows(self.element)

    def fit_rows(self) -> None:
        recount_merged_rows(self.element)
        frame = ancestor_of(self.element, "graphicFrame")
        if (size := None if frame is None else frame.find("{*}xfrm/{*}ext")) is not None:
            height = self._height_of_rows()
            size.set("cy", str(max(_length(size, "cy") + height - self._height, height)))

    def _height_of_rows(self) -> int:
        return sum(_length(each, "h") for each in self.element.iterfind("{*}tr"))


def _cell_like(like: Element, text: str = "") -> Element:
    cell = like.makeelement(like.tag)
    body = append_child(cell, "txBody")
    append_child(body, "bodyPr")
    append_child(body, "lstStyle")
    models = like.findall("{*}txBody/{*}p") or [append_child(body.makeelement(body.tag), "p")]
    body.append(paragraph_like(models[0], text))
    cell.extend(copy_without(each, "headers") for each in like.iterfind("{*}tcPr"))
    return cell


def _merge_across(elements: list[Element]) -> None:
    first, *covered = elements
    first.attrib.pop("gridSpan", "")
    if covered:
        first.set("gridSpan", str(len(elements)))
    for each in covered:
        each.set("hMerge", "1")


def _length(element: Element, name: str) -> int:
    return max(whole_number(element.get(name)), 0)
