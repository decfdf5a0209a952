"""What a formula refers to, as typed values, and how to rewrite those references."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from functions.documents.workbook.areas import (
    LAST_COLUMN,
    LAST_ROW,
    Area,
    column_letters,
    column_number,
    unquoted,
)
from functions.documents.workbook.formulas.tokens import Kind, Token, split_prefix, tokenize

_CORNER = re.compile(r"(?:(\$?)([A-Za-z]+))?(?:(\$?)([0-9]+))?")
_SCOPE = re.compile(r"(?:(.*)\[(.*)\])?([^:]*):?(.*)", re.DOTALL)
_PLAIN_SHEET = re.compile(r"[^\W\d][\w.]*")
_LIKE_A_REFERENCE = re.compile(r"(?i)[A-Z]{1,3}\d+|R\d*(?:C\d*)?|C\d*|[RC]\d.*|TRUE|FALSE")
_WITH_A_SCOPE = (Kind.REFERENCE, Kind.NAME, Kind.ERROR, Kind.FUNCTION, Kind.TABLE)


class Scope(NamedTuple):
    """What comes before the `!` of a reference or a name."""

    sheet: str | None = None
    """None for the formula's own sheet."""
    last_sheet: str | None = None
    """The end of a 3-D range of sheets, such as Dec in `Jan:Dec!A1`."""
    book: str | None = None
    """Another workbook. As stored, it is the number of an external link, such as "1"."""

    @property
    def is_external(self) -> bool:
        return self.book not in (None, "0")  # Link 0 is the workbook itself.

    def __str__(self) -> str:
        sheets = [each for each in (self.sheet, self.last_sheet) if each]
        text = ("" if self.book is None else f"[{self.book}]") + ":".join(sheets)
        if any(not _PLAIN_SHEET.fullmatch(x) or _LIKE_A_REFERENCE.fullmatch(x) for x in sheets):
            text = "'{}'".format(text.replace("'", "''"))
        return f"{text}!" if text else ""


class Corner(NamedTuple):
    """One end of a reference. A whole column has no row, and a whole row has no column."""

    row: int | None
    column: int | None
    is_row_absolute: bool = False
    is_column_absolute: bool = False

    def __str__(self) -> str:
        text = ""
        if self.column is not None:
            text += ("$" if self.is_column_absolute else "") + column_letters(self.column)
        if self.row is not None:
            text += ("$" if self.is_row_absolute else "") + str(self.row)
        return text


class Reference(NamedTuple):
    """A cell or a range in a formula. Its `str` is how a formula writes it."""

    first: Corner
    last: Corner | None = None
    """None for a single cell."""
    scope: Scope = Scope()

    @property
    def corners(self) -> tuple[Corner, ...]:
        return (self.first, self.last) if self.last else (self.first,)

    @property
    def area(self) -> Area:
        first, last = self.first, self.last or self.first
        top, bottom = sorted((first.row or 1, last.row or LAST_ROW))
        left, right = sorted((first.column or 1, last.column or LAST_COLUMN))
        return Area(top, left, bottom, right)

    def with_area(self, area: Area) -> "Reference":
        """Return a reference to another area, with the same sheet and dollar signs.

        Whole rows and columns stay whole, and a single cell goes to the area's first cell.
        """

        def placed(corner: Corner, row: int, column: int) -> Corner:
            return corner._replace(row=corner.row and row, column=corner.column and column)

        first, last = self.first, self.last or self.first
        rows = (area.top, area.bottom)[:: -1 if (first.row or 0) > (last.row or 0) else 1]
        columns = (area.left, area.right)[:: -1 if (first.column or 0) > (last.column or 0) else 1]
        end = self.last and placed(last, rows[1], columns[1])
        return Reference(placed(first, rows[0], columns[0]), end, self.scope)

    def __str__(self) -> str:
        return f"{self.scope}{self.first}" + (f":{self.last}" if self.last else "")


class Name(NamedTuple):
    """A defined name, a table's name, or a variable of LET or LAMBDA, as a formula uses it."""

    name: str
    scope: Scope = Scope()


def scope_of(token: Token) -> Scope:
    """Return the workbook and sheets that a token names."""
    return _scope(split_prefix(token)[0])


def reference_of(token: Token) -> Reference:
    """Return what a token of the kind `REFERENCE` refers to."""
    prefix, area = split_prefix(token)
    first, _, last = area.partition(":")
    return Reference(_corner(first), _corner(last) if last else None, _scope(prefix))


def name_of(token: Token) -> Name:
    """Return the name in a token of the kind `NAME` or `FUNCTION`."""
    prefix, name = split_prefix(token)
    return Name(name.removesuffix("("), _scope(prefix))


def rewrite_references(formula: str, change: Callable[[Reference], Reference | None]) -> str:
    """Return the formula with each reference replaced by `change(reference)`.

    None stands for cells that no longer exist, and gives `#REF!`. All else keeps its spelling.
    """

    def rewritten(token: Token, old: Reference | None) -> str:
        if old is None or (new := change(old)) == old:
            return token.text
        prefix = split_prefix(token)[0]
        if new is None:
            return f"{prefix}#REF!"
        return prefix + str(Reference(new.first, new.last)) if new.scope == old.scope else str(new)

    return "".join([rewritten(*each) for each in _with_references(formula)])


def references_in(formula: str) -> list[Reference]:
    """Return the cells and ranges that a formula spells out."""
    return [each for _, each in _with_references(formula) if each]


def rewrite_scopes(formula: str, change: Callable[[Scope], Scope | None]) -> str:
    """Return the formula with `change(scope)` wherever it names a sheet of this workbook.

    None stands for a sheet that no longer exists, and gives `#REF!`. Unlike
    `rewrite_references`, this also reaches the sheet of a name, as in `Data!Rate`.
    """

    def rewritten(token: Token) -> str:
        old = scope_of(token) if token.kind in _WITH_A_SCOPE else Scope()
        if old.sheet is None or old.is_external or (new := change(old)) == old:
            return token.text
        if new is None and token.kind is not Kind.FUNCTION:
            return "#REF!"
        return f"{new or ''}{split_prefix(token)[1]}"

    return "".join([rewritten(token) for token, _ in _with_references(formula)])


@lru_cache(maxsize=256)  # One formula is often copied to many cells.
def _with_references(formula: str) -> list[tuple[Token, Reference | None]]:
    return [(x, reference_of(x) if x.kind is Kind.REFERENCE else None) for x in tokenize(formula)]


@lru_cache(maxsize=1024)
def _scope(prefix: str) -> Scope:
    match = _SCOPE.fullmatch(unquoted(prefix.removesuffix("!")))
    assert match  # Every part of the pattern is optional.
    folder, book, sheet, last_sheet = match.groups()
    return Scope(sheet or None, last_sheet or None, None if book is None else folder + book)


def _corner(text: str) -> Corner:
    match = _CORNER.fullmatch(text)
    assert match  # The tokenizer has checked it.
    column_sign, letters, row_sign, digits = match.groups()
    row, column = int(digits) if digits else None, column_number(letters) if letters else None
    return Corner(row, column, bool(row_sign), bool(column_sign))


def sheet_of(reference: Reference, own: str | None) -> str | None:
    """Return the sheet whose cells a reference follows. One across sheets or files follows none."""
    scope = reference.scope
    if scope.is_external or scope.last_sheet not in (None, scope.sheet):
        return None
    return scope.sheet or own
