"""Decides between 1,234 and 1.234, and between 1 February and 2 January.

One cell that can be read in only one each_format settles its column. Failing that, the other columns do.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ontology.errors import brief
from ontology.transfer.reading.table import Column, Table

Readings = list[Any]
"""For each cell of a column: its value, or a dict of its value under each each_format that fits it."""


@dataclass(frozen=True)
class Convention:
    option: str
    chosen: str | None
    default: Callable[[Column], str | None] = lambda _: None
    """The each_format to take when nothing in the file says otherwise, if that is safe."""
    customary: str | None = None
    """What the kind of file suggests. Other columns may confirm it, but not overrule it."""

    def resolve(self, table: Table, columns: Mapping[Column, Readings]) -> Iterator[str]:
        """Replace each dict with one of its values. Yields the problems."""
        fitting = {column: _best_formats(readings) for column, readings in columns.items()}
        proven = {formats[0] for formats in fitting.values() if len(formats) == 1}
        for column, readings in columns.items():
            formats = [self.chosen] if self.chosen else fitting[column]
            elsewhere = proven.intersection(formats)
            if len(formats) > 1 and len(elsewhere) == 1:
                formats = [*elsewhere] if self.customary in (None, *elsewhere) else formats
            elif len(formats) > 1 and (default := self.default(column)) in formats:
                formats = [str(default)]
            yield from self._apply(table, column, readings, formats)

    def _apply(
        self, table: Table, column: Column, readings: Readings, formats: list[str]
    ) -> Iterator[str]:
        for index, reading in enumerate(readings):
            if type(reading) is not dict:
                continue
            values = {reading[each_format] for each_format in formats if each_format in reading}
            if len(values) == 1:
                readings[index] = values.pop()
                continue
            subject = f"{table.place(index, column)}: {brief(column.cells[index])}"
            if values:
                yield f"{subject} is ambiguous. Pass {self._choices(reading, formats)}."
                return
            rule = "was given" if self.chosen else "is how the rest of the column is written"
            yield f"{subject} does not fit {self.option} {formats[0]!r}, which {rule}. Correct it."

    def _choices(self, reading: dict[str, Any], formats: list[str]) -> str:
        shown = {
            each_format: str(reading[each_format]).removesuffix(" 00:00:00+00:00")
            for each_format in reading
        }
        return ", or ".join(f"{self.option} {w} for {shown[w]}" for w in formats if w in reading)


def _best_formats(readings: Readings) -> list[str]:
    counts = Counter(each_format for each in readings if type(each) is dict for each_format in each)
    most = max(counts.values(), default=0)
    return [each_format for each_format, count in counts.items() if count == most]
