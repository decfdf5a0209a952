"""Finds the table in a sheet, leaving out titles above it, blank rows and rows of totals."""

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
    """Return the table in a sheet, with notes about the rows that were skipped.

    `expected` holds folded property names, if they are known, by which to recognise the header.
    """
    rows = [(number, row) for number, row in enumerate(sheet.rows, 1) if _has_content(row)]
    if not rows:
        return Table(sheet.name, sheet.label, [], [])
    start = _header_index(rows[:_SAMPLE_ROWS], sheet, options, expected)
    notes = []
    if start:
        notes.append(f"{sheet.label}: skipped {counted(start, 'row')} above the header.")
    header = rows[start][1]
    # A printed report may repeat its header on each page.
    body = [each for each in islice(rows, start + 1, None) if each[1] != header]
    if totals := _totals_in(body):
        body = [each for each in body if each[0] not in totals]
        notes.append(f"{sheet.label}: skipped the totals in row {listing(list(map(str, totals)))}.")
    table = Table(sheet.name, sheet.label, [], [n for n, _ in body], sheet.separator, notes)
    problems = _ragged_row_problems(header, body, sheet.separator) if sheet.separator else []
    if problems:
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
    """Return a header cell as text."""
    return "" if cell is None else str(cell).removesuffix(" 00:00:00").strip()


def _header_index(
    sample: list[Numbered], sheet: Sheet, options: ReadingOptions, expected: Collection[str]
) -> int:
    """Return the index of the header among the `sample` of non-blank rows.

    The header is the row that `--header-row` names, or else the row with the most expected names,
    or else the first row that does not look like a title.
    """
    if options.header_row:
        numbers = [number for number, _ in sample]
        if options.header_row not in numbers:
            raise BadInput(
                f"Row {options.header_row} of {sheet.label} is blank, or too far down to be its "
                "header. Correct --header-row."
            )
        return numbers.index(options.header_row)
    known = [len({folded(_title(x)) for x in row} & set(expected)) for _, row in sample]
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
    """Return the number of cells in the widest row.

    A single row that is wider than the table it is in has a stray cell, and does not count.
    """
    widths = [len(row) for row in rows]
    widest = max(widths)
    at = widths.index(widest)
    others = widths[:at] + widths[at + 1 :]
    is_stray = at > 0 and widths[at - 1] == max(others) > 1 and widest > max(others)
    return max(others) if is_stray else widest


def _is_preamble(cells: list[Any], widest: int) -> bool:
    """Return whether a row looks like a title, a caption, or a label such as `Printed by:`."""
    is_pair = len(cells) <= 2 and (len(cells) < widest or str(cells[0]).rstrip().endswith(":"))
    return is_pair or len(cells) * 2 <= widest


def _is_value(cell: object) -> bool:
    """Return whether a cell looks like data, not like a header.

    Numbers, dates and times count as data, except for years and the first day of a month, which
    often head a column.
    """
    if isinstance(cell, str):
        with suppress(ValueError):
            cell = read_datetime(cell)
    if isinstance(cell, date):
        return cell.day != 1
    return isinstance(cell, time) or any(n % 1 or not 1900 < n < 2100 for n in _amounts(cell))


def _totals_in(body: list[Numbered]) -> dict[int, None]:
    """Return the numbers of the rows that hold totals, as the keys of a dict to keep their order.

    Such a row has a label like "Total", and a number that is the sum of its column, either since
    the previous total or from the top. Any other row that says "Total" is ordinary data.
    """
    totals: dict[int, None] = {}
    labelled = [i for i, (_, row) in enumerate(body) if _has_total_label(row)]
    if not labelled:
        return totals
    # The decimal mark is not known yet, so each column is summed twice: with the first reading
    # of each number, and with the last. The sums are keyed by (column, index of the reading).
    whole: Counter[tuple[int, int]] = Counter()
    section: Counter[tuple[int, int]] = Counter()
    for number, row in body[: labelled[-1] + 1]:
        amounts = {
            (position, index): readings[index]
            for position, readings in enumerate(map(_amounts, row))
            if readings
            for index in (0, -1)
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
    """Return whether one of a row's first cells says "Total", in any of several languages.

    A longer label, such as "Total North", counts only if the row has a blank cell and no other
    text.
    """
    texts = [x for x in row[:_LABEL_COLUMNS] if isinstance(x, str) and _TOTAL.search(x)]
    if not texts:
        return False
    if _TOTAL.fullmatch(texts[0].strip(" :")):
        return True
    return None in row and sum(not _amounts(cell) for cell in _non_blank(row)) == 1


def _amounts(cell: Any) -> list[float]:
    """Return the numbers that a cell could be, with a decimal point first and then a comma."""
    with suppress(ValueError):
        number = read_number(cell)
        readings = number.values() if isinstance(number, dict) else [number]
        return [float(each) for each in readings]
    return []


def _ragged_row_problems(header: Row, body: list[Numbered], separator: str) -> list[str]:
    """Return a problem for each CSV row that has too many or too few cells.

    Importing such a row would put values in the wrong properties, or clear them.
    """
    named = max(position for position, cell in enumerate(header, 1) if _has_content([cell]))
    return [
        f"Row {number} has {counted(len(row), 'cell')}, but the header has {named}. Remove the row "
        f"if it is a note, quote each cell that holds {separator!r}, or pass another --separator."
        for number, row in body
        if len(row) < named or (len(row) > len(header) and _has_content(row[len(header) :]))
    ]
