"""Decides how a formula is stored: its text, and whether it is plain, an array or a spill."""

import re
from collections.abc import Callable
from dataclasses import replace

from functions.documents.opc.package import Package
from functions.documents.workbook.areas import Area, Place, address_of
from functions.documents.workbook.book import Book
from functions.documents.workbook.dynamic_arrays import DynamicArrays
from functions.documents.workbook.editing.conversion_cache import ConversionCache
from functions.documents.workbook.editing.undefined_names import check_undefined
from functions.documents.workbook.formulas import StoredFormula
from functions.documents.workbook.formulas.intersections import Intersection, intersections_in
from functions.documents.workbook.formulas.mistakes import Mistake, misquoted_sheet
from functions.documents.workbook.formulas.references import reference_of
from functions.documents.workbook.formulas.signatures import SIGNATURES
from functions.documents.workbook.formulas.spelling import SINGLE, Speller
from functions.documents.workbook.formulas.syntax import checked_tokens
from functions.documents.workbook.formulas.tokens import Kind
from functions.documents.workbook.formulas.tree import Splice, parse, spliced, unwrapped
from functions.documents.workbook.formulas.variables import VARIABLE
from functions.documents.workbook.formulas.vocabulary import Vocabulary
from functions.documents.workbook.tables import Table
from ontology.errors import InvalidValue, brief

_IN_BRACES = re.compile(r"\{(=.*)\}", re.DOTALL)
_ADDED_ON_STORING = re.compile(r"_xl(?:fn|pm|eta)\.|\[#This Row\]")
_CELLS = re.compile(r"\b[A-Z]{1,3}(?:\$?\d+|:\$?[A-Z]{1,3})\b")
_CANNOT_SPILL = (
    "A formula in a table cannot spill, so the one at {places} takes the cell in its own row or "
    "column from each range, as if it had @ there."
)
_MAY_NOT_SPILL = (
    "The formula at {places} is in a table, where it gives #SPILL! if it returns several values. "
    "Put it outside the table, or reduce it to one value, as with TEXTJOIN or INDEX."
)
_TAKES_ONE_CELL = (
    "The formula at {places} came from openpyxl as a plain one, so it takes a single cell of a "
    "range, as if it had @ there. To calculate with the whole range, write it with set_cells and "
    "documents.Formula."
)


def as_typed(book: Book, place: Place, text: str, area: Area | None = None) -> StoredFormula:
    """Return what Excel stores when a formula is typed into a cell, or raise `InvalidValue`.

    One in braces becomes an array formula of a fixed size, over `area` or else the one cell.
    """
    vocabulary = book.package.view(Vocabulary)
    if in_braces := _IN_BRACES.fullmatch(text.strip()):
        stored = _spelled(vocabulary, place, in_braces[1])
        return replace(stored, array=area or Area.of_cell(*place[1:]))
    return _converted(vocabulary, place, text, _plain_or_dynamic)


def may_spill(book: Book, sheet: str, stored: StoredFormula) -> bool:
    """Return whether a formula's result is a range or an array, as far as its text tells."""
    if not stored.is_dynamic:
        return False
    implicit = intersections_in(stored.text, book.package.view(Vocabulary), sheet).implicit
    return any(x.would_spill and (_is_range(x) or _is_array_function(x)) for x in implicit)


def from_openpyxl(book: Book, place: Place, text: str, array: Area | None = None) -> StoredFormula:
    """Return how to store a formula from openpyxl. `array` is the range of an `ArrayFormula`.

    It may have been read from a file, where a plain formula relies on being plain. So it is taken
    as typed only if Excel would not have stored it so, or if it replaces a formula that spills.
    """
    vocabulary = book.package.view(Vocabulary)
    if array is None and _IN_BRACES.fullmatch(text.strip()):
        return as_typed(book, place, text)
    old = book.grid(place[0]).find(*place[1:])
    was_dynamic = old is not None and book.package.view(DynamicArrays).is_dynamic(old)
    if array is None:
        return _converted(vocabulary, place, text, _plain_or_dynamic if was_dynamic else _as_read)
    stored = _spelled(vocabulary, place, text)  # openpyxl drops the mark of a dynamic array.
    spills = intersections_in(stored.text, vocabulary, place[0]).calls_array_function
    return replace(stored, array=array, is_dynamic=was_dynamic or spills)


def stored_text(
    book: Book, text: str, where: str, sheet: str | None = None, table: Table | None = None
) -> str:
    """Return the stored text of a formula outside the cells, such as a name's or a rule's.

    Raise `InvalidValue`, which says `where` it is, if it does not parse.
    """
    speller = Speller(book.package.view(Vocabulary), sheet or "", table)
    try:
        return _stored_text(speller, text, is_name=True)
    except Mistake as mistake:
        raise _refusal(book, text, where, mistake) from None


def _converted(
    vocabulary: Vocabulary,
    place: Place,
    text: str,
    rule: Callable[[Vocabulary, Place, str], StoredFormula],
) -> StoredFormula:
    cache, table = vocabulary.book.package.view(ConversionCache), vocabulary.book.table_at(place)
    setting = rule, table and table.name
    return cache.converted(place, text, setting, lambda: rule(vocabulary, place, text))


def _spelled(vocabulary: Vocabulary, place: Place, text: str) -> StoredFormula:
    speller = Speller(vocabulary, place[0], vocabulary.book.table_at(place))
    try:
        stored = _stored_text(speller, text, is_name=False)
        notes = [check_undefined(vocabulary, each) for each in speller.undefined]
    except Mistake as mistake:
        raise _refusal(vocabulary.book, text, str(address_of(*place)), mistake) from None
    return StoredFormula(stored, notes=tuple(filter(None, notes)))


def _stored_text(speller: Speller, typed: str, *, is_name: bool) -> str:
    text = typed.strip().replace("\r\n", "\n")
    tokens = checked_tokens(text, is_name=is_name, is_typed=True)
    return spliced(text, speller.splices(parse(tokens))).removeprefix("=")


def _refusal(book: Book, text: str, where: str, mistake: Mistake) -> InvalidValue:
    mistake = misquoted_sheet(text.strip(), book.sheets) or mistake
    return InvalidValue(f"{brief(text.strip())}, for {where}, is not a formula. {mistake}")


def _as_read(vocabulary: Vocabulary, place: Place, text: str) -> StoredFormula:
    """Keep a formula plain, unless it can hardly have been read from a file as a plain one."""
    stored = _spelled(vocabulary, place, text)
    implicit = intersections_in(stored.text, vocabulary, place[0]).implicit
    was_typed = len(_ADDED_ON_STORING.findall(stored.text)) > len(_ADDED_ON_STORING.findall(text))
    is_unintended = any(_is_unintended(each, place) for each in implicit)
    if was_typed or (is_unintended and not _has_plain_copy(vocabulary.book, stored.text)):
        return _plain_or_dynamic(vocabulary, place, text)
    if any(map(_is_range, implicit)):
        return replace(stored, notes=(*stored.notes, _TAKES_ONE_CELL))
    return stored


def _plain_or_dynamic(vocabulary: Vocabulary, place: Place, typed: str) -> StoredFormula:
    """Make a formula a dynamic array if, as a plain one, it would not mean what was typed."""
    stored = _spelled(vocabulary, place, typed)
    text, notes = stored.text, stored.notes
    found = intersections_in(text, vocabulary, place[0])
    spilling = [each for each in found.implicit if each.would_spill]
    if spilling and vocabulary.book.table_at(place):
        if ranges := [each.operand[0] for each in spilling if _is_range(each)]:
            calls = [Splice.of(each.token, f"{SINGLE}{each.token.text})") for each in ranges]
            text, notes = spliced(text, calls), (*notes, _CANNOT_SPILL)
            found = intersections_in(text, vocabulary, place[0])
        if any(map(_is_array_function, spilling)):
            notes = (*notes, _MAY_NOT_SPILL)
    if found.needs_array:
        return StoredFormula(text, Area.of_cell(*place[1:]), is_dynamic=True, notes=notes)
    text = spliced(text, [each for call in found.spelled_out for each in unwrapped(call)])
    return StoredFormula(text, notes=notes)


def _has_plain_copy(book: Book, text: str) -> bool:
    """Return whether a workbook has a plain formula that differs from this one only in cells."""
    return _CELLS.sub("", text) in book.package.view(_plain_formulas)


def _plain_formulas(package: Package) -> set[str]:
    book = package.view(Book)
    formulas = (each for sheet in book.sheets for each in book.grid(sheet).formulas())
    return {_CELLS.sub("", each.text) for each in formulas if each.attributes.get("t") != "array"}


def _is_range(intersection: Intersection) -> bool:
    first, *others = intersection.operand
    is_variable = first.token.text.startswith(VARIABLE)
    kinds = (Kind.REFERENCE, Kind.TABLE, Kind.NAME)
    return not others and first.token.kind in kinds and not is_variable


def _is_array_function(intersection: Intersection) -> bool:
    signature = SIGNATURES.get(intersection.operand[0].function or "")
    return signature is not None and signature.returns_array


def _is_unintended(intersection: Intersection, place: Place) -> bool:
    """Return whether hardly anybody would mean an intersection.

    That is one of a range inside a function such as SUM, one of a function such as FILTER, or
    one that finds no cell.
    """
    first, *others = intersection.operand
    if _is_range(intersection) and not intersection.would_spill:
        return True
    if others:
        return False
    if first.token.kind is not Kind.REFERENCE:
        return _is_array_function(intersection) and first.token.text.startswith("_xlfn.")
    area, (_, row, column) = reference_of(first.token).area, place
    has_row = len(area.rows) == 1 or row in area.rows
    return not (has_row and (len(area.columns) == 1 or column in area.columns))
