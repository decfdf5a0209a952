"""Decides a column's decimal mark (`1,234` or `1.234`) and date order (day or month first).

A cell that fits only one format decides its column. If there is no such cell, the table's other
columns decide.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ontology.errors import brief
from ontology.transfer.reading.table import Column, Table

Readings = list[Any]
"""A column's parsed cells: each a value, or a dict of its value in each format that fits."""


@dataclass(frozen=True)
class Convention:
    """A choice between formats, such as the decimal mark, to be made for each column."""

    option: str
    """The command-line option with which the user can make the choice."""
    chosen: str | None
    """The format that the user chose with that option, if any."""
    default: Callable[[Column], str | None] = lambda _: None
    """Returns the format to assume for a column when the file does not decide, or None."""
    customary: str | None = None
    """The format that is usual in this kind of file.

    Other columns may confirm this format, but may not decide on a different one.
    """

    def resolve(self, table: Table, columns: Mapping[Column, Readings]) -> Iterator[str]:
        """Replace each dict in `columns` with its value in the column's format.

        Yield any problems.
        """
        fitting = {column: _best_formats(readings) for column, readings in columns.items()}
        proven = {formats[0] for formats in fitting.values() if len(formats) == 1}
        for column, readings in columns.items():
            formats = [self.chosen] if self.chosen else fitting[column]
            elsewhere = proven.intersection(formats)
            if len(formats) > 1 and len(elsewhere) == 1:
                if self.customary is None or self.customary in elsewhere:
                    formats = list(elsewhere)
            elif len(formats) > 1:
                default = self.default(column)
                if default is not None and default in formats:
                    formats = [default]
            yield from self._apply(table, column, readings, formats)

    def _apply(
        self, table: Table, column: Column, readings: Readings, formats: list[str]
    ) -> Iterator[str]:
        """Replace each dict with the value on which `formats` agree. Yield any problems.

        Stop at the first ambiguous cell, since one option would resolve them all.
        """
        for index, reading in enumerate(readings):
            if type(reading) is not dict:
                continue
            values = {reading[form] for form in formats if form in reading}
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
        """Return the options that would resolve an ambiguous cell, with the value each gives."""
        return ", or ".join(
            f"{self.option} {form} for {str(reading[form]).removesuffix(' 00:00:00+00:00')}"
            for form in formats
            if form in reading
        )


def _best_formats(readings: Readings) -> list[str]:
    """Return the formats that fit the greatest number of a column's cells."""
    counts = Counter(form for each in readings if type(each) is dict for form in each)
    most = max(counts.values(), default=0)
    return [form for form, count in counts.items() if count == most]
