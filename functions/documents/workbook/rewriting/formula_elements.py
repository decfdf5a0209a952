"""Replaces the `f` elements of a sheet's cells. Rows are edited as bytes, which is much faster."""

import re
from collections.abc import Callable, Iterable, Mapping
from html import escape
from itertools import groupby
from typing import TypeAlias

from functions.documents.workbook.grid import FormulaElement, Grid
from functions.documents.workbook.strings import escaped

NewFormula: TypeAlias = tuple[Mapping[str, str], str]
"""The attributes and the text of an `f` element."""


def replace_formulas(
    grid: Grid,
    formulas: Iterable[FormulaElement],
    rewrite: Callable[[FormulaElement], NewFormula | None],
) -> None:
    """Replace each of `grid.formulas()` by `rewrite(formula)`, unless that is None."""
    element = re.compile(rb"<%sf(?=[\s/>])[^>]*?(?:/>|>[^<]*<[^>]*>)" % re.escape(grid.prefix))
    for number, in_row in groupby(formulas, lambda each: each.row):
        if any(new := [rewrite(each) for each in in_row]):
            xml = grid.rows[number]
            pieces, end = [], 0
            for match, formula in zip(element.finditer(xml), new, strict=False):
                if formula:
                    pieces += [xml[end : match.start()], _spelled(grid.prefix, *formula)]
                    end = match.end()
            grid.replace_row(number, b"".join([*pieces, xml[end:]]))


def unshared(attributes: Mapping[str, str]) -> dict[str, str]:
    """Return the attributes of a shared formula without those that make it shared."""
    return {name: value for name, value in attributes.items() if name not in ("t", "si", "ref")}


def _spelled(prefix: bytes, attributes: Mapping[str, str], text: str) -> bytes:
    opening = "".join([f' {name}="{escape(value)}"' for name, value in attributes.items()])
    content = escape(escaped(text), quote=False)
    return b"<%sf%s>%s</%sf>" % (prefix, opening.encode(), content.encode(), prefix)
