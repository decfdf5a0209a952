"""Finds the table, the row and the columns that a caller means."""

from collections.abc import Iterator

from functions.documents.editing.arguments import is_whole
from functions.documents.opc.package import Package
from functions.documents.opc.xml import tag_of
from functions.documents.places import Place, Places
from functions.documents.stories import stories_of
from functions.documents.tables.slides import SlideTable
from functions.documents.tables.table import Cell, Table
from functions.documents.tables.word import WordTable
from functions.documents.workbook.areas import column_number
from ontology.errors import InvalidValue, brief, counted, listing, no_such


def tables_at(package: Package, where: object) -> list[Table]:
    """Return the table at an address, and then its copies, such as those in a text box.

    The address may also be that of a shape or a slide that has just one table.
    """
    try:
        places = package.view(Places).at(where)
    except InvalidValue:
        places = []
    found = [table for place in places for table in _outermost_tables(place)]
    if sum(not each.is_copy for each in found) != 1:
        every = [str(x.address) for x in _all_tables(package) if not x.is_copy]
        known = f"Give one of: {listing(every, 20, '; ')}." if every else "It has no table at all."
        raise InvalidValue(f"{brief(where)} is not one table of {package.label}. {known}")
    found.sort(key=lambda each: each.is_copy)
    tables: list[Table] = [*map(WordTable if package.kind == "document" else SlideTable, found)]
    if not tables[0].column_count:
        raise package.damaged(f"{tables[0].address} has no cells")
    return tables


def row_number(table: Table, at: object, extra: int = 0) -> int:
    """Return a row's number, if it is one of the table's, or `extra` rows past its last."""
    last = len(table.rows) + extra
    if not is_whole(at) or not 1 <= at <= last:
        raise InvalidValue(
            f"There is no row {brief(at)} in {table.address}. Give 1 to {last}: a header is row 1."
        )
    return int(at)


def columns_at(table: Table, at: object, count: int, may_follow_last: bool = False) -> range:
    """Return the grid's columns for `count` columns as a reader sees them, from `at` on.

    `at` is a number, a letter or a heading in row 1, and a heading stands for all that it spans.
    Word's grid may have columns in which no cell starts, and those belong to the one before.
    """
    starts = sorted({cell.columns.start for row in table.rows for cell in row.cells})
    edges = [*starts, table.column_count + 1]
    heading = cell_headed(table, at) if isinstance(at, str) else None
    first = heading.columns.start if heading else _column_number(at)
    if first not in (allowed := edges if may_follow_last else starts):
        numbers = listing([*map(str, allowed)], 20)
        unknown = f"No cell of {table.address} starts in column {first}." if first else ""
        raise InvalidValue(f"{unknown or no_column(table, at)} Give a column's number: {numbers}.")
    index = edges.index(first)
    if index + count >= len(edges):
        left = counted(len(starts) - index, "column")
        raise InvalidValue(f"From {brief(at)} on, {table.address} has {left}, not {count}.")
    return range(edges[index], max(edges[index + count], heading.columns.stop if heading else 0))


def cell_headed(table: Table, heading: object) -> Cell | None:
    """Return the cell of the first row that has this text, in any case. Refuse if several do."""
    found = [each for each in table.headings if _folded(each.text) == _folded(str(heading))]
    if len(found) > 1:
        numbers = listing([str(each.columns.start) for each in found])
        raise InvalidValue(
            f"Columns {numbers} of {table.address} are all headed {brief(heading)}. Give a column "
            "by its number, and a row's values as a list."
        )
    return found[0] if found else None


def no_column(table: Table, name: object) -> str:
    """Return the message that a table has no such column."""
    headings = [each.text for each in table.headings if each.text]
    return no_such(f"The first row of {table.address}", "column", name, headings)


def _column_number(at: object) -> int:
    """Return the number for a number or a letter, or 0 for anything else."""
    if isinstance(at, str) and len(at) == 1 and at.isascii() and at.isalpha():
        return column_number(at)
    return int(at) if is_whole(at) else 0


def _folded(text: str) -> str:
    return " ".join(text.split()).casefold()


def _outermost_tables(place: Place) -> list[Place]:
    if tag_of(place.element) not in ("tbl", "graphicFrame", "grpSp", "sld"):
        return []
    tables = [place.element] if tag_of(place.element) == "tbl" else place.element.iter("{*}tbl")
    return [Place(place.story, each) for each in tables]


def _all_tables(package: Package) -> Iterator[Place]:
    for story in package.view(stories_of):
        yield from (Place(story, each) for each in story.root.iter("{*}tbl"))
