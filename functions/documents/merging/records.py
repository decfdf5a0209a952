"""What a merge knows of text with a record on each line, such as CSV and JSON Lines."""

import csv
import re
from collections.abc import Sequence
from io import StringIO

DELIMITED = (".csv", ".tsv")
SUFFIXES = (*DELIMITED, ".jsonl", ".ndjson")

_DELIMITERS = ",;\t"
_FIRST_FIELD = re.compile(rf'"[^"]*"|[^{_DELIMITERS}\r\n]*')


def share_an_id(base: Sequence[str], ours: Sequence[str], theirs: Sequence[str]) -> bool:
    """Return whether both sides' new records have a first field that no two of the base's share."""
    old, own, other = (_first_fields(each) for each in (base, ours, theirs))
    return len(set(old)) == len(old) and not set(own).isdisjoint(other)


def breaks_columns(versions: Sequence[str], merged: str) -> bool:
    """Return whether the merged rows differ in length, though those of each version do not."""
    return _is_ragged(merged) and not any(map(_is_ragged, versions))


def _first_fields(lines: Sequence[str]) -> list[str]:
    return [x[0].strip('"') for line in lines if line.strip() and (x := _FIRST_FIELD.match(line))]


def _is_ragged(text: str) -> bool:
    delimiter = max(_DELIMITERS, key=text.partition("\n")[0].count)
    rows = csv.reader(StringIO(text, newline=""), delimiter=delimiter)
    try:
        return len({len(each) for each in rows if each}) > 1
    except csv.Error:
        return True
