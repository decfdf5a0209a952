"""Defined names that hold a value themselves, as an assumption such as `Rate` = 0.05 may."""

import math
from collections.abc import Mapping
from decimal import Decimal

from functions.documents.workbook.book import DefinedName
from functions.documents.workbook.editing.editor import BookEditor
from functions.documents.workbook.editing.entering import stored_text
from functions.documents.workbook.formulas import Formula
from functions.documents.workbook.formulas.tokens import Kind, tokenize
from functions.documents.workbook.strings import escaped
from ontology.errors import InvalidValue, brief
from ontology.values import native

_OF_A_CONSTANT = (Kind.NUMBER, Kind.TEXT, Kind.BOOLEAN, Kind.OPERATOR, Kind.SPACE)


def is_constant(name: DefinedName) -> bool:
    return all(each.kind in _OF_A_CONSTANT for each in tokenize(name.formula))


def redefine(editor: BookEditor, values: Mapping[DefinedName, object]) -> None:
    """Make these names stand for other values."""
    if not values:
        return
    book = editor.book
    for name, value in values.items():
        formula = _as_formula(name, native(value))
        text = stored_text(book, formula, f"the name {name.name}", name.sheet)
        if text != name.formula:
            book.package.changed(book.package.main)
            name.element.text = escaped(text)
    editor.cells_moved(lambda place: place)
    editor.affect_readers_of(each.name for each in values)


def _as_formula(name: DefinedName, value: object) -> str:
    if isinstance(value, Formula):
        return str(value.text)
    if isinstance(value, str):
        return '"{}"'.format(value.replace('"', '""'))
    if isinstance(value, int) or (isinstance(value, float | Decimal) and math.isfinite(value)):
        return str(value).upper()
    raise InvalidValue(
        f"The name {name.name} holds its value itself, and cannot hold {brief(value)}. Give text, "
        "a number, a bool or documents.Formula('=...')."
    )
