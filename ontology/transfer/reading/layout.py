"""Finds the table in a sheet: below its title, without blank rows or a row of totals."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import date, time
from itertools import islice, zip_longest
from typing import Any

from ontology.errors import BadInput, brief, counted, listing
from ontology.transfer.naming import folded
from ontology.transfer.reading.dates import read_datetime
from ontology.transfer.reading.numbers import read_number
from ontology.transfer.reading.table import BrokenCell, Column, ReadingOptions, Sheet, Table

Row = list[Any]
Numbered = tuple[int, Row]
_SAMPLE_ROWS = 100
_LABEL_COLUMNS = 3
_TOTAL = re.compile(r"(?i)\b(?:(?:sub|grand )?total[es]?|sum(?:me)?|gesamt|totaal|合計|合计)\b")


def table_in(sheet: Sheet, options: ReadingOptions, expected: Collection[str] = ()) -> Table:
    """`expected` holds the folded names by which to know the header, if there are any."""
    rows = [(number, row) for number, row in enumerate(sheet.rows, 1) if _has_content(row)]
    if not rows:
        return Table(sheet.name, sheet.label, [], [])
    start = _header_index(rows[:_SAMPLE_ROWS], sheet, options, expected)
    notes = [f"{sheet.label}: skipped {counted(start, 'row')} above the header."] * bool(start)
    header = rows[start][1]
    body = [each for each in islice(rows, start + 1, None) if each[1] != header]
    if totals := _totals_in(body):
        body = [each for each in body if each[0] not in totals]
        notes.append(f"{sheet.label}: skipped the totals in row {listing([*map(str, totals)])}.")
    table = Table(sheet.name, sheet.label, [], [n for n, _ in body], sheet.separator, notes)
    if sheet.separator and (problems := _ragged_row_problems(header, body, sheet.separator)):
        raise table.refusal(problems)
    if broken := [cell for cell in header if isinstance(cell, BrokenCell)]:
        raise table.refusal([f"The header holds {broken[0]}. Correct it, or pass --header-row."])
    for title, *cells in zip_longest(header, *(row for _, row in body)):
        if _has_content([title]) or _has_content(cells):
            table.columns.append(Column(_title(title), cells))
    return table


def _has_content(row: Sequence[Any]) -> bool:
    return any(x is not None and not (isinstance(x, str) and x.isspace()) for x in row)


def _non_blank(row: Row) -> list[Any]:
    return [cell for cell in row if _has_content([cell])]


def _title(cell: object) -> str:
    return "" if cell is None else str(cell).removesuffix(" 00:00:00").strip()


def _header_index(
    sample: list[Numbered], sheet: Sheet, options: ReadingOptions, expected: Collection[str]
) -> int:
    if options.header_row:
        numbers = [number for number, _ in sample]
        if options.header_row not in numbers:
            raise BadInput(
                f"Row {options.header_row} of {sheet.label} is blank, or too far down to be its "
                "header. Correct --header-row."
            )
        return numbers.index(options.header_row)
    known = [len({folded(_title(x)) for x in row} & {*expected}) for _, row in sample]
    if max(known):
        return known.index(max(known))
    rows = [_non_blank(row) for _, row in sample]
    widest = _usual_width(rows)
    index = next((i for i, row in enumerate(rows) if not _is_preamble(row, widest)), 0)
    if any(map(_is_value, rows[index])):
        raise BadInput(
            f"Row {sample[index][0]} of {sheet.label} seems to hold values, not a header: "
            f"{brief(rows[index])}. Add a header, or name its row with --header-row."
        )
    return index


def _usual_width(rows: list[Row]) -> int:
    """The greatest, unless it is one row's alone, with a stray cell, amid a narrower table."""
    widths = [*map(len, rows)]
    at = widths.index(widest := max(widths))
    others = widths[:at] + widths[at + 1 :]
    is_stray = at > 0 and widths[at - 1] == max(others) > 1 and widest > max(others)
    return max(others) if is_stray else widest


def _is_preamble(cells: list[Any], widest: int) -> bool:
    """A title, a caption over several columns, or a pair like `Printed by:, Finance`."""
    is_pair = len(cells) <= 2 and (len(cells) < widest or str(cells[0]).rstrip().endswith(":"))
    return is_pair or len(cells) * 2 <= widest


def _is_value(cell: object) -> bool:
    """A year or the first of a month may well head a column."""
    if isinstance(cell, str):
        with suppress(ValueError):
            cell = read_datetime(cell)
    if isinstance(cell, date):
        return cell.day != 1
    return isinstance(cell, time) or any(n % 1 or not 1900 < n < 2100 for n in _amounts(cell))


def _totals_in(body: list[Numbered]) -> dict[int, None]:
    """The numbers of rows that are labelled so, and that add up a column since the last or in all.

    Any other "Total" is a name like the rest.
    """
    labelled = [i for i, (_, row) in enumerate(body) if _has_total_label(row)]
    totals: dict[int, None] = {}
    whole: Counter[tuple[int, int]] = Counter()
    section: Counter[tuple[int, int]] = Counter()
    for number, row in body[: labelled[-1] + 1] if labelled else ():
        amounts = {
            (position, way): readings[way]
            for position, readings in enumerate(map(_amounts, row))
            for way in ((0, -1) if readings else ())
        }
        gaps = (x - sums[place] for place, x in amounts.items() if x for sums in (section, whole))
        if _has_total_label(row) and any(abs(gap) < 0.01 for gap in gaps):
            totals[number] = None
            section.clear()
        else:
            whole.update(amounts)
            section.update(amounts)
    return totals


def _has_total_label(row: Row) -> bool:
    """A longer label, such as "Total North", counts only if the row has no other text."""
    texts = [x for x in row[:_LABEL_COLUMNS] if isinstance(x, str) and _TOTAL.search(x)]
    if not texts or _TOTAL.fullmatch(texts[0].strip(" :")):
        return bool(texts)
    return None in row and sum(not _amounts(cell) for cell in _non_blank(row)) == 1


def _amounts(cell: Any) -> list[float]:
    """The number in a cell, read with a decimal point and then with a comma."""
    with suppress(ValueError):
        number = read_number(cell)
        return [*map(float, number.values() if isinstance(number, dict) else [number])]
    return []


def _ragged_row_problems(header: Row, body: list[Numbered], separator: str) -> list[str]:
    """A row that is too long or too short would shift values, or clear them."""
    named = max(position for position, cell in enumerate(header, 1) if _has_content([cell]))
    return [
        f"Row {number} has {counted(len(row), 'cell')}, and the header {named}. Remove it if it is "
        f"a note, quote each cell that holds {separator!r}, or name another with --separator."
        for number, row in body
        if len(row) < named or (len(row) > len(header) and _has_content(row[len(header) :]))
    ]
