"""Warns of new error values, of references that became `#REF!`, and of circular ones."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator
from typing import TypeAlias

from functions.documents.addresses import Address
from functions.documents.compare.changes import Alert
from functions.documents.compare.units import excerpt
from functions.documents.workbook.aligning.contents import Entry, Symbol
from functions.documents.workbook.areas import Place, Sheet
from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation.limits import CIRCULAR
from functions.documents.workbook.comparing.effect.alerts import alerts_about, first_few
from functions.documents.workbook.comparing.effect.verdicts import Verdicts
from functions.documents.workbook.formulas.tokens import Kind, tokenize
from functions.documents.workbook.reading.data_sources import data_sources
from functions.documents.workbook.reading.locating import address_of_name

CellVersions: TypeAlias = tuple[Place, Entry, Entry]
"""A cell's place, with its old and its new content."""

_GONE = "refers to cells that do not exist"


def errors_in_cells(
    book: Book, cells: Iterable[CellVersions], verdicts: Verdicts
) -> Iterator[Alert]:
    """Yield the alerts for some cells, and for the errors that our own calculation found."""
    broken: dict[Place, str] = {}
    errors: dict[Place, str] = {}
    for place, old, new in cells:
        if new.formula and _broken_in(new.formula) > _broken_in(old.formula or ""):
            broken[place] = new.formula
        elif place in verdicts.errors:
            errors[place] = verdicts.errors[place]
        elif new.value != old.value and place not in verdicts.confirmed:
            match new.value:
                case Symbol(text, is_error=True):
                    errors[place] = text
    errors |= {x: error for x, error in sorted(verdicts.errors.items()) if x not in broken}
    yield from alerts_about(
        book,
        dict.fromkeys(broken),
        lambda place: f"The formula {excerpt(broken[place])} {_GONE}, which gives the error #REF!.",
        "a new #REF! in the formula",
    )
    yield from alerts_about(
        book, errors, lambda place: f"It now gives the error {errors[place]}.", "a new error value"
    )


def errors_outside_cells(old: Book | None, new: Book) -> Iterator[Alert]:
    """Yield an alert for each defined name, chart and rule that has a new `#REF!`."""
    known = Counter(key for key, _, _ in _broken_outside_cells(old)) if old else Counter()
    found = list(_broken_outside_cells(new))
    grown = Counter(key for key, _, _ in found) - known
    alerts = dict.fromkeys(Alert(at, message) for key, at, message in found if key in grown)
    return first_few(list(alerts), "a new #REF!")


def alerts_for_cycles(
    book: Book, verdicts: Verdicts, edited: Container[Place], affected: Container[Place]
) -> Iterator[Alert]:
    """Yield the alerts for edited formulas that have no result because of a circular reference."""
    doubts = {
        place: doubt
        for place, doubt in sorted(verdicts.incalculable.items())
        if place in edited and doubt.cause == CIRCULAR and doubt.origin in affected
    }

    def describe(place: Place) -> str:
        return f"The formula has no result, since {doubts[place].reason(place)}."

    return alerts_about(book, dict.fromkeys(doubts), describe, "a circular reference")


def _broken_outside_cells(book: Book) -> Iterator[tuple[str, Address, str]]:
    """Yield each `#REF!` with a key that stays the same if sheets are renamed, and its warning."""
    for name in book.names:
        for _ in range(0 if name.name.startswith("_xlnm._") else _broken_in(name.formula)):
            message = f"The name {_GONE}: it stands for {excerpt(name.formula)}."
            yield f"name {name.name.casefold()}", address_of_name(name), message
    for source in data_sources(book):
        for _ in range(_broken_in(source.formula)):
            message = f"The {source.user} {_GONE}: it reads {excerpt(source.formula)}."
            yield source.noun, Address.of(Sheet(source.sheet)), message


def _broken_in(formula: str) -> int:
    tokens = tokenize(formula) if "#REF!" in formula else ()
    return sum(each.kind is Kind.ERROR and "#REF!" in each.text for each in tokens)
