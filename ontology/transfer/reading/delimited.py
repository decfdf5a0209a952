"""CSV, whatever its separator."""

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
    csv.field_size_limit(_LONGEST_CELL)
    sample = list(islice(file, _SAMPLE_LINES))
    separator = options.separator
    if sample and (declared := re.fullmatch(r'"?sep=(.)"?\s*', sample[0])):  # Excel's convention.
        separator, sample[0] = separator or declared[1], "\n"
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
            rows.append([unescape_formula(x) if x[:1] == "'" else x or None for x in row])
    except csv.Error as error:
        raise BadInput(
            f"{label} has a misplaced quote in row {len(rows) + 1} ({error}). Put the whole cell "
            'in quotes, and double each quote inside it: "5"" disk".'
        ) from None
    return Sheet(name, label, rows, separator)


def _regularity(sample: list[str], separator: str) -> tuple[int, int]:
    """How many rows it splits into the same number of cells, and that number."""
    widths = Counter(len(row) for row in _rows(sample, separator) if len(row) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, separator == ","))


def _is_spaced(sample: list[str], separator: str) -> bool:
    """Whether it is typed as `a, b`. In other files, a leading space is part of the text."""
    lines = [line.rstrip() for line in sample if separator in line]
    header = next((line for line in lines if len(line.split(separator)) > 2), "".join(lines[:1]))
    return bool(header) and all(cell.startswith(" ") for cell in header.split(separator)[1:])


def _rows(sample: list[str], separator: str) -> Iterator[list[str]]:
    with suppress(csv.Error):
        yield from csv.reader(sample, delimiter=separator, skipinitialspace=True)
