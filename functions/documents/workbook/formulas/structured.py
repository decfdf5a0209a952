"""Structured references, which name parts of a table, as in `Sales[[#This Row],[Qty]]`."""

import re
from typing import NamedTuple

from functions.documents.workbook.areas import Area
from functions.documents.workbook.formulas.references import Scope, scope_of
from functions.documents.workbook.formulas.tokens import Kind, Token, split_prefix, tokenize
from functions.documents.workbook.tables import Table

ALL, DATA, HEADERS, TOTALS, THIS_ROW = "#All", "#Data", "#Headers", "#Totals", "#This Row"
ADJACENT_ITEMS = ({HEADERS, DATA}, {DATA, TOTALS})

_ITEMS = {each.casefold(): each for each in (ALL, DATA, HEADERS, TOTALS, THIS_ROW)}
# Excel writes each part of several in brackets, but also reads a simple name without them.
_PART = re.compile(r"\[((?:[^\[\]']|'.)*)\]|([^\[\],:\s][^\[\],:]*)", re.DOTALL)
_LISTED_COLUMNS = re.compile(r"\[(?!\s*#)(?:[^\[\]']|'.)*\]\s*,\s*\[(?!\s*#)", re.DOTALL)
_ESCAPED = re.compile("'(.)", re.DOTALL)


class TableReference(NamedTuple):
    """A structured reference. Its `str` is the form that a file stores."""

    table: str
    """Empty if it is left out, as people do in a formula inside the table."""
    items: tuple[str, ...]
    """Such as `THIS_ROW`. With none, it means the rows of data."""
    columns: tuple[str, ...]
    """None for all columns, one, or the first and last of several."""
    scope: Scope = Scope()

    def area_in(self, table: Table) -> Area | None:
        """Return the cells that this selects in its table, or None if the table lacks them.

        For `THIS_ROW`, those are all the rows of data.
        """
        whole, body = table.area, table.body
        rows_of = {
            ALL: whole.rows,
            DATA: body.rows,
            THIS_ROW: body.rows,
            HEADERS: range(whole.top, body.top),
            TOTALS: range(body.bottom + 1, whole.bottom + 1),
        }
        parts = [rows_of[item] for item in self.items or [DATA] if rows_of[item]]
        found = [table.column_named(each) for each in self.columns] or [whole.left, whole.right]
        columns = [each for each in found if each]
        if not parts or len(columns) < len(found):
            return None
        top, bottom = min(each[0] for each in parts), max(each[-1] for each in parts)
        return Area(top, min(columns), bottom, max(columns))

    @property
    def column_range(self) -> str:
        """Its columns as a formula writes them, such as `[Qty]:[Price]`."""
        return ":".join("[{}]".format(re.sub(r"['#\[\]@]", r"'\g<0>", x)) for x in self.columns)

    def __str__(self) -> str:
        parts = [f"[{each}]" for each in self.items] + ([self.column_range] if self.columns else [])
        is_single = len(self.items) + len(self.columns) == 1
        is_padded = any(each != each.strip() for each in self.columns)  # Excel would trim it.
        inner = parts[0] if is_single and not is_padded else f"[{','.join(parts)}]"
        return f"{self.scope}{self.table}{inner}"


def table_reference_of(token: Token) -> TableReference:
    """Return what a token of the kind `TABLE` refers to. `[@Qty]` is read as `THIS_ROW`."""
    table, _, inner = split_prefix(token)[1][:-1].partition("[")
    items, columns = [], []
    if is_abbreviated(token):
        items.append(THIS_ROW)
        inner = inner[1:]
    is_nested = inner.lstrip().startswith("[")
    parts = [x or bare.strip() for x, bare in _PART.findall(inner)] if is_nested else [inner]
    for part in filter(None, parts):
        if item := _ITEMS.get(part.strip().casefold()):
            items.append(item)
        else:
            columns.append(_ESCAPED.sub(r"\1", part))
    return TableReference(table, tuple(items), tuple(columns), scope_of(token))


def table_references_in(formula: str) -> list[TableReference]:
    """Return a formula's structured references."""
    tokens = tokenize(formula) if "[" in formula else ()
    return [table_reference_of(each) for each in tokens if each.kind is Kind.TABLE]


def lists_columns(token: Token) -> bool:
    """Return whether a structured reference has a comma between columns, which Excel refuses."""
    return _LISTED_COLUMNS.search(token.text) is not None


def is_abbreviated(token: Token) -> bool:
    """Return whether a structured reference has the `@` that Excel shows but never stores."""
    return split_prefix(token)[1].partition("[")[2].startswith("@")
