"""Defined names that hold a value themselves, as an assumption such as `Rate` = 0.05 may."""

import math
from collections.abc import Mapping
from datetime import date
from decimal import Decimal

from functions.documents.workbook.book import DefinedName
from functions.documents.workbook.editing.editor import BookEditor
from functions.documents.workbook.editing.formula_entry import stored_text
from functions.documents.workbook.formulas import Formula
from functions.documents.workbook.formulas.references import Scope, references_in
from functions.documents.workbook.formulas.tokens import Kind, builtin_name, tokenize
from functions.documents.workbook.strings import escaped
from ontology.errors import InvalidValue, brief
from ontology.values import native

_OF_CELLS = (Kind.REFERENCE, Kind.TABLE, Kind.NAME, Kind.ERROR)


def is_constant(name: DefinedName) -> bool:
    """Return whether a name stands for a value that depends on no cell, such as `1/12`."""
    tokens = tokenize(name.formula)
    return not any(x.kind in _OF_CELLS or builtin_name(x) == "INDIRECT" for x in tokens)


def redefine(editor: BookEditor, values: Mapping[DefinedName, object]) -> None:
    """Make these names stand for other values."""
    if not values:
        return
    book = editor.book
    for name, value in values.items():
        formula = _as_formula(name, native(value))
        text = stored_text(book, formula, f"the name {name.name}", name.sheet)
        for reference in references_in(text):
            if reference.scope == Scope():
                example = f"{Scope(book.sheets[0])}$B$2"
                raise InvalidValue(
                    f"The formula for the name {name.name} does not say which sheet {reference} "
                    f"is on. Write a cell like {example}."
                )
        if text != name.formula:
            book.package.changed(book.package.main)
            name.element.text = escaped(text)
    editor.reload()
    editor.affect_readers_of(each.name for each in values)


def _as_formula(name: DefinedName, value: object) -> str:
    if isinstance(value, Formula):
        return str(value.text)
    if isinstance(value, str):
        return '"{}"'.format(value.replace('"', '""'))
    if isinstance(value, int) or (isinstance(value, float | Decimal) and math.isfinite(value)):
        return str(value).upper()
    if type(value) is date:
        return f"DATE({value.year},{value.month},{value.day})"
    raise InvalidValue(
        f"The name {name.name} holds its value itself, and cannot hold {brief(value)}. Give text, "
        "a number, a bool, a date or documents.Formula('=...')."
    )
