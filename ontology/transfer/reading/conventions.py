"""Decides between 1,234 and 1.234, and between 1 February and 2 January.

One cell that can be read in only one way settles its column. Failing that, the other columns do.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ontology.errors import brief
from ontology.transfer.reading.table import Column, Table

Readings = list[Any]
"""For each cell of a column: its value, or a dict of its value under each way that fits it."""


@dataclass(frozen=True)
class Convention:
    option: str
    chosen: str | None
    usual: Callable[[Column], str | None] = lambda _: None
    """The way to take when nothing in the file says otherwise, if that is safe."""
    customary: str | None = None
    """What the kind of file suggests. Other columns may confirm it, but not overrule it."""

    def settle(self, table: Table, columns: Mapping[Column, Readings]) -> Iterator[str]:
        """Replace each dict with one of its values. Yields the problems."""
        fitting = {column: _best_ways(readings) for column, readings in columns.items()}
        proven = {ways[0] for ways in fitting.values() if len(ways) == 1}
        for column, readings in columns.items():
            ways = [self.chosen] if self.chosen else fitting[column]
            elsewhere = proven.intersection(ways)
            if len(ways) > 1 and len(elsewhere) == 1:
                ways = [*elsewhere] if self.customary in (None, *elsewhere) else ways
            elif len(ways) > 1 and (usual := self.usual(column)) in ways:
                ways = [str(usual)]
            yield from self._apply(table, column, readings, ways)

    def _apply(
        self, table: Table, column: Column, readings: Readings, ways: list[str]
    ) -> Iterator[str]:
        for index, reading in enumerate(readings):
            if type(reading) is not dict:
                continue
            values = {reading[way] for way in ways if way in reading}
            if len(values) == 1:
                readings[index] = values.pop()
                continue
            subject = f"{table.place(index, column)}: {brief(column.cells[index])}"
            if values:
                yield f"{subject} is ambiguous. Pass {self._choices(reading, ways)}."
                return
            rule = "was given" if self.chosen else "is how the rest of the column is written"
            yield f"{subject} does not fit {self.option} {ways[0]!r}, which {rule}. Correct it."

    def _choices(self, reading: dict[str, Any], ways: list[str]) -> str:
        shown = {way: str(reading[way]).removesuffix(" 00:00:00+00:00") for way in reading}
        return ", or ".join(f"{self.option} {w} for {shown[w]}" for w in ways if w in reading)


def _best_ways(readings: Readings) -> list[str]:
    counts = Counter(way for each in readings if type(each) is dict for way in each)
    most = max(counts.values(), default=0)
    return [way for way, count in counts.items() if count == most]
