"""Checks that a formula parses, and that what it refers to exists."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from functions.documents.addresses import Address
from functions.documents.errors import UnreadableFile
from functions.documents.findings import Fault, Finding
from functions.documents.opc.package import Package
from functions.documents.templates.checking import tags_in
from functions.documents.workbook.book import Book
from functions.documents.workbook.formulas.mistakes import Mistake
from functions.documents.workbook.formulas.references import name_of, scope_of
from functions.documents.workbook.formulas.signatures import SIGNATURES
from functions.documents.workbook.formulas.spelling import WORKBOOK_FILE
from functions.documents.workbook.formulas.structured import table_reference_of
from functions.documents.workbook.formulas.syntax import syntax_error
from functions.documents.workbook.formulas.tokens import (
    Kind,
    Token,
    builtin_name,
    function_name,
    tokenize,
)
from functions.documents.workbook.formulas.tree import parse
from functions.documents.workbook.formulas.variables import stored_variables
from functions.documents.workbook.formulas.vocabulary import Vocabulary
from functions.documents.workbook.strings import unescaped
from functions.documents.workbook.tables import read_table
from ontology.errors import brief

_DOES_NOT_PARSE = Fault("damage", "Excel cannot read the {what} {formula}: {error}")
_MAY_NOT_PARSE = Fault("warning", _DOES_NOT_PARSE.template)
_DELETED_CELLS = Fault(
    "warning",
    "The {what} {formula} holds #REF!, where it referred to cells that were deleted. Refer to "
    "cells that exist.",
)
_DELETED_CELLS_IN_DIFF = Fault("warning", _DELETED_CELLS.template, is_in_diff=True)
_NOT_IN_DIFF = ("column's formula", "built-in name's formula")
_MISSING = Fault(
    "warning",
    "The {what} {formula} refers to the {subject}, which the workbook does not have. Correct the "
    "formula, or put back what was renamed or deleted.",
)
_NO_PREFIX = Fault(
    "warning",
    "The {what} {formula} has {subject} where a file must have {stored}, so Excel cannot "
    "calculate it. Write the formula with documents.set_cells, or carry it over with "
    "documents.reapply: both add such prefixes.",
)

# The row of a cell's name, outside quotes and brackets.
_ROW_NUMBER = re.compile(
    r"""("[^"]*"|'[^']*'|\[.*\])|(?<![\w.])([A-Z]{1,2}\$?)[1-9]\d{0,5}(?![\w.!(\[])"""
)
_WITH_A_SHEET = (Kind.REFERENCE, Kind.NAME)


class FormulaChecker:
    """Checks formulas against the sheets, tables and names of one workbook."""

    def __init__(self, package: Package) -> None:
        book = package.view(Book)
        entries = book.root.iterfind("{*}sheets/{*}sheet")
        self._sheets = {unescaped(each.get("name", "")).casefold() for each in entries}
        self._names = {(each.name.casefold(), (each.sheet or "").casefold()) for each in book.names}
        self._links = len(book.root.findall("{*}externalReferences/{*}externalReference"))
        self._tables: dict[str, set[str]] = {}
        for sheet in book.sheets:
            with suppress(UnreadableFile):  # The check of tables reports it.
                for part in package.related(book.parts[sheet], "table"):
                    table = read_table(package, sheet, part)
                    self._tables[table.name.casefold()] = {*map(str.casefold, table.columns)}
        self._has_macros = package.view(Vocabulary).has_macros
        self._sound: set[tuple[str, str]] = set()

    def has_all_of(self, other: "FormulaChecker") -> bool:
        """Return whether all that a formula could refer to in another workbook is here too."""
        return (
            self._sheets >= other._sheets
            and self._names >= other._names
            and self._links >= other._links
            and all(self._tables.get(name, set()) >= x for name, x in other._tables.items())
        )

    def is_sound(self, formula: str, sheet: str) -> bool:
        """Return whether a cell's formula has no fault. Filled-down copies are checked once."""
        key = sheet, _ROW_NUMBER.sub(lambda match: match[1] or f"{match[2]}1", formula)
        if key not in self._sound and not any(self.check(formula, sheet, Address())):
            self._sound.add(key)
        return key in self._sound

    def check(
        self, stored: str, sheet: str | None, place: Address | str, what: str = "formula"
    ) -> Iterator[Finding]:
        """Find the faults of a formula on a sheet. Without a sheet, it is a name's or a chart's."""
        formula = "=" + unescaped(stored).removeprefix("=")
        tokens = tokenize(formula)
        details = {"what": what, "formula": brief(formula)}
        has_deleted = any(each.kind is Kind.ERROR and "#REF!" in each.text for each in tokens)
        if error := syntax_error(formula, is_name=sheet is None):
            # Excel saves odd formulas where cells were deleted, and overlooks them in a chart.
            fault = _MAY_NOT_PARSE if has_deleted or isinstance(place, str) else _DOES_NOT_PARSE
            skeleton = "".join(each.text for each in tokens if each.kind is not Kind.REFERENCE)
            yield fault.at(place, None, skeleton, error=error, **details)
            return
        if has_deleted:
            fault = _DELETED_CELLS if what in _NOT_IN_DIFF else _DELETED_CELLS_IN_DIFF
            yield fault.at(place, None, **details)
        for each in tokens:
            if each.kind is Kind.TEXT:
                yield from tags_in(each.text, place)
        for typed, prefixed in islice(self._without_prefix(tokens), 1):
            yield _NO_PREFIX.at(place, None, typed, stored=prefixed, **details)
        functions = {function_name(each) for each in tokens if each.kind is Kind.FUNCTION}
        if functions & {"LET", "LAMBDA"}:  # Any name in it may be one of its variables.
            tokens = [each for each in tokens if each.kind is not Kind.NAME]
        for missing in dict.fromkeys(self._missing(each, sheet) for each in tokens):
            if missing:
                yield _MISSING.at(place, None, missing, **details)

    def check_link(self, location: str, place: Address) -> Iterator[Finding]:
        """Find whether a link within the workbook leads to a sheet that does not exist."""
        for token in tokenize(location.removeprefix("#"))[:1]:
            if token.kind is Kind.REFERENCE and (missing := self._missing(token, None)):
                yield _MISSING.at(place, subject=missing, what="link to", formula=brief(location))

    def _without_prefix(self, tokens: list[Token]) -> Iterator[tuple[str, str]]:
        """Yield each newer function or variable that lacks its prefix, and how it is stored."""
        names = [(name, each) for each in tokens if (name := builtin_name(each))]
        for name, token in names:
            if (prefix := SIGNATURES[name].prefix) and not token.text.startswith("_"):
                is_own = self._has_macros or (name.casefold(), "") in self._names
                if not is_own:
                    yield name, prefix + name
        if any(name in ("LET", "LAMBDA") for name, _ in names):
            with suppress(Mistake):
                variables = stored_variables(parse(tokens))
                yield from ((x.text, stored) for x, stored in variables if x.text[0] != "_")

    def _missing(self, token: Token, sheet: str | None) -> str | None:
        """Describe what a token refers to, if the workbook does not have it."""
        if token.kind not in (*_WITH_A_SHEET, Kind.TABLE):
            return None
        scope = scope_of(token)
        if scope.book is not None and scope.book != "0":
            is_listed = not scope.book.isdecimal() or float(scope.book) <= self._links
            return None if is_listed else f"external link [{scope.book}]"
        for name in filter(None, (scope.sheet, scope.last_sheet)):
            if name.casefold() not in self._sheets and not WORKBOOK_FILE.fullmatch(name):
                return f"sheet {name!r}"
        if token.kind is Kind.NAME:
            return self._missing_name(name_of(token).name, scope.sheet or sheet)
        return self._missing_column(token) if token.kind is Kind.TABLE else None

    def _missing_name(self, name: str, sheet: str | None) -> str | None:
        folded = name.casefold()
        sheets = self._sheets if sheet is None else {sheet.casefold()}
        spellings = (folded, f"_xlnm.{folded}")
        is_defined = any((x, each) in self._names for x in spellings for each in ("", *sheets))
        if is_defined or folded in self._tables or folded.startswith("_xl"):
            return None
        return f"name {name!r}"

    def _missing_column(self, token: Token) -> str | None:
        reference = table_reference_of(token)
        if not reference.table:
            return None
        columns = self._tables.get(reference.table.casefold())
        if columns is None:
            return f"table {reference.table!r}"
        for each in reference.columns:
            if not {each.casefold(), each.strip().casefold()} & columns:
                return f"column {each!r} of the table {reference.table!r}"
        return None
