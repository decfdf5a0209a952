"""Reads CSV files, and detects their separator."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import TextIO

from ontology.errors import BadInput
from ontology.transfer.formula_escaping import unescape_formula
from ontology.transfer.reading.table import ReadingOptions, Sheet

_SAMPLE_LINES = 200
_LONGEST_CELL = 2**30


def read_csv(file: TextIO, name: str, label: str, options: ReadingOptions) -> Sheet:
    """Return the rows of a CSV file, with None for each empty cell.

    The separator comes from the options, or else from a first line such as `sep=;`, or else is
    detected from the first lines.
    """
    csv.field_size_limit(_LONGEST_CELL)
    sample = list(islice(file, _SAMPLE_LINES))
    separator = options.separator
    declared = re.fullmatch(r'"?sep=(.)"?\s*', sample[0]) if sample else None  # As Excel allows.
    if declared:
        separator = separator or declared[1]
        sample[0] = "\n"  # A blank line keeps the row numbers right.
    separator = separator or max("\t;,|", key=lambda each: _regularity(sample, each))
    reader = csv.reader(
        chain(sample, file),
        delimiter=separator,
        skipinitialspace=_is_spaced(sample, separator),
        strict=True,
    )
    rows: list[list[str | None]] = []
    try:
        for row in reader:
            # Testing for the apostrophe here saves a function call for nearly every cell.
            rows.append([unescape_formula(x) if x[:1] == "'" else (x or None) for x in row])
    except csv.Error as error:
        raise BadInput(
            f"{label} has a misplaced quote in row {len(rows) + 1} ({error}). Put the whole cell "
            'in quotes, and double each quote inside it: "5"" disk".'
        ) from None
    return Sheet(name, label, rows, separator)


def _regularity(sample: list[str], separator: str) -> tuple[int, int]:
    """Score a separator: the most rows that it splits into equally many cells, and how many."""
    widths = Counter(len(row) for row in _rows(sample, separator) if len(row) > 1)
    if not widths:
        return 0, 1 if separator == "," else 0  # A file with one column counts as comma-separated.
    return max((count, width) for width, count in widths.items())


def _is_spaced(sample: list[str], separator: str) -> bool:
    """Return whether the header has a space after each separator, as in `a, b`.

    Only in such a file is a cell's leading space dropped. In any other it is part of the text.
    """
    lines = [line.rstrip() for line in sample if separator in line]
    header = next((line for line in lines if len(line.split(separator)) > 2), "".join(lines[:1]))
    return bool(header) and all(cell.startswith(" ") for cell in header.split(separator)[1:])


def _rows(sample: list[str], separator: str) -> Iterator[list[str]]:
    """Yield the sample's rows as split by this separator, up to the first that cannot be parsed."""
    with suppress(csv.Error):
        yield from csv.reader(sample, delimiter=separator, skipinitialspace=True)
