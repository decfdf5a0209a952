"""Changes the definitions of tables whose rows or columns come and go."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import count

from lxml import etree

from functions.documents.editing.identifiers import unused_numbers
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, append_child, qualified, remove
from functions.documents.workbook.areas import Area
from functions.documents.workbook.axes import Layout
from functions.documents.workbook.book import Book
from functions.documents.workbook.formulas.shifting import wrapped
from functions.documents.workbook.rewriting.mapping import Renames
from functions.documents.workbook.strings import escaped, escaped_attribute, unescaped
from functions.documents.workbook.structure.slicers import detach_slicers, remove_unused_caches
from functions.documents.workbook.structure.xml_lists import remove_entries_using
from functions.documents.workbook.tables import Table, column_elements, read_table
from ontology.errors import listing

_FORMATS = ("headerRowDxfId", "dataDxfId", "totalsRowDxfId", "headerRowCellStyle", "dataCellStyle")


def deleted_columns(table: Table, layout: Layout) -> Renames:
    """Return which of a table's columns a layout deletes."""
    axis = layout.axes_of(table.area)[1]
    numbered = zip(table.area.columns, table.columns, strict=False)
    gone = [name for number, name in numbered if axis.new_number(number) is None]
    return Renames(dict.fromkeys(gone), order=table.columns)


def redefine(
    package: Package, old: Table, layout: Layout, area: Area, names: Sequence[str] = ()
) -> None:
    """Fit the definition of a table, whose references were rewritten, to its new area.

    A new column gets its name from `names`, which lists all columns, or else one like "Column1".
    """
    root = package.xml(old.part)
    before = etree.tostring(root)
    if old.has_totals and layout.new_area(old.area._replace(top=old.area.bottom)) is None:
        root.attrib.pop("totalsRowCount")
    if len(area.rows) > len(old.area.rows):
        root.attrib.pop("insertRow", None)
    moved = read_table(package, old.sheet, old.part)
    if area.top_left != moved.area.top_left:
        _move_first_cell(root, area.top - moved.area.top, area.left - moved.area.left)
    _set_area(root, replace(moved, area=area))
    if len(area.columns) != len(old.area.columns) or deleted_columns(old, layout):
        _fit_columns(root, old, layout, area, names)
        fit_query_fields(package, old.part)
    if etree.tostring(root) != before:
        package.changed(old.part)


def lengthen(book: Book, table: Table, rows: int) -> None:
    """Make a table without totals take in some of the rows below it."""
    longer = replace(table, area=table.area._replace(bottom=table.area.bottom + rows))
    _set_area(book.package.changed(table.part), longer)
    book.tables[book.tables.index(table)] = longer


def remove_tables(book: Book, tables: Collection[Table]) -> list[str]:
    """Remove tables and the slicers that filter them, and return notes. Their cells stay."""
    package = book.package
    ids = {package.xml(each.part).get("id", "") for each in tables}
    for table in tables:
        grid = book.grid(table.sheet)
        links = package.relationship_ids(grid.part, [table.part])
        remove_entries_using(package, grid.edit_frame(), links)
        for entries in grid.frame.iterfind("{*}tableParts"):
            entries.set("count", str(len(entries)))
        grid.save()
        package.unrelate(grid.part, links)
    if not tables or not (slicers := detach_slicers(book, set(), ids)):
        return []
    remove_unused_caches(book)
    return [f"The slicers {listing(slicers)} were removed with the table that they filtered."]


def fit_query_fields(package: Package, table_part: str) -> None:
    """Give the query that fills a table, if there is one, a field for each of its columns."""
    for part in package.related(table_part, "queryTable"):
        if (refresh := package.changed(part).find("{*}queryTableRefresh")) is not None:
            _fit_fields(refresh, column_elements(package.changed(table_part)))


def _move_first_cell(root: Element, rows: int, columns: int) -> None:
    """Adjust what counts from a table's first cell, when the table grows upwards or leftwards."""
    for formula in root.iter("{*}calculatedColumnFormula"):
        formula.text = escaped(wrapped(unescaped(formula.text or ""), rows, 0))
    for column in root.iterfind("{*}autoFilter/{*}filterColumn"):
        column.set("colId", str(int(column.get("colId", "0")) - columns))


def _set_area(root: Element, table: Table) -> None:
    root.set("ref", str(table.area))
    for each in root.iterchildren("{*}autoFilter"):
        each.set("ref", str(table.without_totals))


def _fit_columns(
    root: Element, old: Table, layout: Layout, area: Area, names: Sequence[str]
) -> None:
    """Remove the definitions of deleted columns, and add one with a new name for each new one."""
    axis, definitions = layout.axes_of(old.area)[1], column_elements(root)
    kept = {axis.new_number(n): x for n, x in zip(old.area.columns, definitions, strict=False)}
    given = dict(zip(area.columns, map(escaped_attribute, names), strict=False))
    ids, unused = unused_numbers(x.get("id", "") for x in definitions), _unused_names(old)
    columns: list[Element] = []
    for number in area.columns:
        if (column := kept.get(number)) is None:
            model = columns[-1] if columns else definitions[0]
            column = model.makeelement(
                model.tag, id=str(next(ids)), name=given.get(number) or next(unused)
            )
            column.attrib.update({name: x for name in _FORMATS if (x := model.get(name))})
        columns.append(column)
    for entries in root.iterchildren("{*}tableColumns"):
        entries[:] = columns
        entries.set("count", str(len(columns)))


def _unused_names(table: Table) -> Iterator[str]:
    taken = {each.casefold() for each in table.columns}
    return (name for n in count(1) if (name := f"Column{n}").casefold() not in taken)


def _fit_fields(refresh: Element, columns: list[Element]) -> None:
    if (entries := refresh.find("{*}queryTableFields")) is None:
        return
    old = {each.get("tableColumnId"): each for each in entries}
    ids = unused_numbers([*(x.get("id", "") for x in entries), refresh.get("nextId", "")])
    fields = []
    for column in columns:
        if (field := old.pop(column.get("id"), None)) is None:
            id = str(next(ids))
            field = entries.makeelement(qualified(entries, "queryTableField"), id=id)
            field.attrib.update({"dataBound": "0", "tableColumnId": column.get("id", "")})
            column.attrib.update({"uniqueName": column.get("id", ""), "queryTableFieldId": id})
            refresh.set("nextId", str(int(id) + 1))
        fields.append(field)
    entries[:] = fields
    entries.set("count", str(len(fields)))
    bound = [n for n, each in enumerate(fields) if each.get("dataBound") != "0"] or [0]
    for side, number in (("Left", bound[0]), ("Right", len(fields) - 1 - bound[-1])):
        refresh.attrib.pop(f"unboundColumns{side}", None)
        if number:
            refresh.set(f"unboundColumns{side}", str(number))
    _list_as_deleted(entries, [name for each in old.values() if (name := each.get("name"))])


def _list_as_deleted(fields: Element, names: list[str]) -> None:
    """Record that a query's fields were deleted, so that refreshing does not bring them back."""
    if not names:
        return
    deleted = fields.makeelement(tag := qualified(fields, "queryTableDeletedFields"))
    for earlier in list(fields.itersiblings(tag)):
        deleted.extend(earlier)
        remove(earlier)
    for name in names:
        append_child(deleted, "deletedField", name=name)
    deleted.set("count", str(len(deleted)))
    fields.addnext(deleted)
