"""The part of `replace` that changes a workbook's cells."""

import re
from collections.abc import Iterator
from functools import partial

from functions.documents.errors import CannotEdit
from functions.documents.opc.package import Package
from functions.documents.opc.xml import tag_of
from functions.documents.paragraphs.replacer import Replacer
from functions.documents.workbook.areas import Place, address_of
from functions.documents.workbook.book import Book
from functions.documents.workbook.editing.editor import BookEditor
from functions.documents.workbook.editing.texts import quoted_texts
from functions.documents.workbook.formulas.tokens import texts_in
from functions.documents.workbook.places import listed
from functions.documents.workbook.strings import rewritten, text_of
from ontology.errors import listing

_RULES = {"dataValidation": "a validation", "cfRule": "a conditional format"}


def replace_in_cells(package: Package, replacer: Replacer) -> list[str]:
    """Replace the matches in cells that hold text, and return notes on those that were left.

    A shared string is copied into its cell, since other cells may use it.
    """
    editor = package.view(BookEditor)
    # Formulas compare texts without regard to case.
    any_case = re.compile(replacer.pattern.pattern, replacer.pattern.flags | re.IGNORECASE)
    values: list[Place] = []
    formulas: list[Place] = []
    for cell in editor.texts.cells_near(any_case):
        if any(map(any_case.search, quoted_texts(cell.formula))):
            formulas.append(cell.place)
        elif cell.value is None or not replacer.pattern.search(cell.text):
            continue
        elif cell.is_text and not editor.spans(cell.sheet).arrays.at(cell.row, cell.column):
            apply = partial(replacer.apply, place=partial(address_of, *cell.place))
            if text_of(new := rewritten(cell.as_string(), apply)) != cell.text:
                editor.put_string(cell.place, new)
        else:
            values.append(cell.place)
    if (values or formulas) and not any(replacer.counts.values()):
        where = listed(values + formulas)
        raise CannotEdit(f"The match at {where} is a number or a formula. Use set_cells.")
    rules = list(_rules_with(editor.book, any_case))
    return [*editor.finish(), *_notes(values, formulas, rules)]


def _rules_with(book: Book, pattern: re.Pattern[str]) -> Iterator[str]:
    """Yield the validations, conditional formats and names that spell out a match."""
    for sheet in book.sheets:
        for rule in book.grid(sheet).frame.iter(*(f"{{*}}{tag}" for tag in _RULES)):
            if any(pattern.search(text) for each in rule.iter() for text in quoted_texts(each)):
                yield f"{_RULES[tag_of(rule)]} of {sheet}"
    for name in book.names:
        if any(map(pattern.search, texts_in(name.formula))):
            yield f"the name {name.name}"


def _notes(values: list[Place], formulas: list[Place], rules: list[str]) -> Iterator[str]:
    if values:
        yield f"The numbers or formulas at {listed(values)} match too, and were left."
    if formulas:
        yield (
            f"The formulas at {listed(formulas)} match too, in a text that they hold, and were "
            "left. They may no longer find what they look for: rewrite them with set_cells."
        )
    if rules:
        yield (
            f"The texts in {listing(list(dict.fromkeys(rules)))} match too, and were left, so they "
            "may no longer agree with the cells."
        )
