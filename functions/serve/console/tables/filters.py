"""A table's filter: turns a property, a test and a typed value into what a person means by them."""

from collections.abc import Sequence

from functions.serve.console.tables.comparing import compared, equal_where_possible, family_of
from functions.serve.console.tables.searching import has_words
from functions.serve.console.tables.typed_values import Ambiguous
from ontology.errors import InvalidValue, no_such
from ontology.query.predicates import (
    EVERYTHING,
    Compare,
    CompareFolded,
    IsNull,
    Operator,
    Or,
    Predicate,
)
from ontology.schema.properties import Property

TESTS = ["is", "is not", "is at least", "is at most", "has the words", "is empty", "is not empty"]
_OPERATORS: dict[str, Operator] = {"is": "eq", "is at least": "ge", "is at most": "le"}
_PLAIN_BOOLEANS = ("yes", "no", "true", "false")


def filter_on(subject: Property, test: str, typed: str) -> Predicate:
    """Return the condition for a filter on one property, or raise `InvalidValue` in plain words."""
    typed = _trimmed(typed)
    if test not in TESTS:
        raise InvalidValue(no_such("A filter", "test", test, TESTS))
    if test in ("is empty", "is not empty"):
        return _is_empty(subject) if test == "is empty" else ~_is_empty(subject)
    if not typed:
        raise InvalidValue(f"Type a value for {subject.name}, or choose the test “is empty”.")
    if test == "is not":
        return ~compared(subject, "eq", typed)
    if test != "has the words":
        return compared(subject, _OPERATORS[test], typed)
    if family_of(subject) in ("boolean", "timestamp", "struct"):
        return compared(subject, "eq", typed)
    return has_words([subject], typed)


def filter_on_any(columns: Sequence[Property], test: str, typed: str) -> Predicate:
    """Return the condition that any of these properties passes a filter.

    With "is not", none of them may have the value.
    """
    typed = _trimmed(typed)
    if test == "is empty":
        return Or(tuple(map(_is_empty, columns)))
    if not typed and test != "is not empty":
        return EVERYTHING
    if test == "has the words":
        return has_words(columns, typed)
    if test not in ("is", "is not"):
        raise InvalidValue(f"Under “Where”, choose a column for the test “{test}”.")
    if typed.lower() not in _PLAIN_BOOLEANS:  # Nobody who types 1 or N here means every yes or no.
        columns = [each for each in columns if family_of(each) != "boolean"]
    try:
        is_equal = Or(tuple(equal_where_possible(columns, typed)))
    except Ambiguous as error:
        raise Ambiguous(f"{error} If it is a text, choose its column under “Where”.") from None
    return is_equal if test == "is" else ~is_equal


def _trimmed(typed: str) -> str:
    return typed.replace("\0", " ").strip()


def _is_empty(subject: Property) -> Predicate:
    """Return the condition that a property has no value, an empty text or an empty list."""
    names = subject.owner, subject.name
    if subject.kind.family == "text":
        return IsNull(*names) | Compare(*names, "eq", "")
    if subject.kind.family == "array":
        return ~CompareFolded(*names, "contains", "")
    return IsNull(*names)
