"""Records a sort in its table or filter, from which Excel shows its arrows and can sort again."""

from functions.documents.opc.xml import Element, append_child, qualified, remove
from functions.documents.workbook.areas import Area
from functions.documents.workbook.book import Book
from functions.documents.workbook.structure.sorting.keys import Key
from functions.documents.workbook.structure.sorting.ranges import SortRange, filtered_area

_MOST_CONDITIONS = 64


def record_sort(book: Book, target: SortRange, keys: list[Key]) -> None:
    """Replace the record of an earlier sort of these cells. The caller saves the sheet."""
    grid, table = book.grid(target.sheet), target.table
    if table:
        root = book.package.changed(table.part)
        for old in list(root.iter("{*}sortState")):
            remove(old)
        if target.area == table.body:
            for columns in root.findall("{*}tableColumns"):
                columns.addprevious(_state(root, target.area, keys))
        return
    of_filter = grid.frame.findall("{*}autoFilter/{*}sortState")
    for old in grid.frame.findall("{*}sortState") + of_filter:
        if grid.area(old.get("ref")).overlaps(target.area):
            grid.edit_frame()
            remove(old)
    if filtered_area(grid) == target.area:
        for filter in grid.edit_frame().iterchildren("{*}autoFilter"):
            filter.insert(len(filter.findall("{*}filterColumn")), _state(filter, target.area, keys))


def _state(like: Element, area: Area, keys: list[Key]) -> Element:
    state = like.makeelement(qualified(like, "sortState"), ref=str(area))
    for column, is_descending in keys[:_MOST_CONDITIONS]:
        condition = append_child(state, "sortCondition")
        if is_descending:
            condition.set("descending", "1")
        condition.set("ref", str(area._replace(left=column, right=column)))
    return state
