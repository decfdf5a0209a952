"""Inserts and deletes the columns of a table. A merged cell that they cross grows or shrinks."""

from functions.documents.opc.xml import Element
from functions.documents.tables.table import Cell, Row, Table, put_between


def insert(table: Table, at: int, count: int) -> list[int]:
    """Insert empty cells at column `at` of each row. Return the old column that each is like."""
    # The first column often holds labels, with a width and a format of their own.
    model = min(at, table.column_count) if at <= 2 else at - 1
    for row in (each for each in table.rows if each.cells):
        before, after = _skipped(table, row)
        if at <= before:
            table.set_skipped(row, before + count, after)
        elif at > table.column_count - after + 1:
            table.set_skipped(row, before, after + count)
        elif crossed := _crossed(table, row, at):
            table.set_span(crossed, len(crossed.columns) + count)
        else:
            _add_cells(table, row, at, count, model)
    old = list(range(1, table.column_count + 1))
    return [*old[: at - 1], *[model] * count, *old[at - 1 :]]


def prepare_deletion(table: Table, columns: range) -> list[Element]:
    """Narrow the cells that reach outside these columns, and return what is to be removed."""
    doomed: list[Element] = []
    for row in (each for each in table.rows if each.cells):
        before, after = _skipped(table, row)
        table.set_skipped(
            row,
            _outside(range(1, before + 1), columns),
            _outside(range(table.column_count - after + 1, table.column_count + 1), columns),
        )
        spans = [_outside(each.columns, columns) for each in row.cells]
        if not any(spans):
            doomed.append(row.element)
        for cell, span in zip(row.cells, spans, strict=True):
            if not span:
                doomed += cell.elements
            elif span < len(cell.columns):
                table.set_span(cell, span)
    return doomed


def _skipped(table: Table, row: Row) -> tuple[int, int]:
    return row.cells[0].columns.start - 1, table.column_count - row.cells[-1].columns[-1]


def _crossed(table: Table, row: Row, at: int) -> Cell | None:
    """Return the cell that new columns go through, or the title that spans the whole table."""
    if len(row.cells) == 1 and len(row.cells[0].columns) == table.column_count > 1:
        return row.cells[0]
    cell = row.cell_at(at)
    return cell if cell and cell.columns.start < at else None


def _add_cells(table: Table, row: Row, at: int, count: int, model: int) -> None:
    left, right = row.cell_at(at - 1), row.cell_at(at)
    like = row.cell_at(model) or left or row.cells[0]
    single = Cell([like.element], range(at, at + 1), False)
    new = [table.new_cell(single).element for _ in range(count)]
    put_between(left and left.elements[-1], right and right.element, new)


def _outside(own: range, columns: range) -> int:
    return sum(each not in columns for each in own)
