"""A table's filter: turns a property, a test and a typed value into what a person means by them."""

from collections.abc import Sequence
from typing import Any

from functions.serve.console.searching import has_words
from functions.serve.console.typed_values import Ambiguous, period_in, values_in
from ontology.errors import InvalidValue, no_such
from ontology.query.predicates import (
    EVERYTHING,
    Compare,
    CompareFolded,
    Contains,
    In,
    IsNull,
    Operator,
    Or,
    Predicate,
)
from ontology.schema.properties import Property

TESTS = ["is", "is not", "is at least", "is at most", "has the words", "is empty", "is not empty"]
_OPERATORS: dict[str, Operator] = {"is": "eq", "is at least": "ge", "is at most": "le"}


def filter_on(subject: Property, test: str, typed: str) -> Predicate:
    """Return the condition for a filter on one property, or raise `InvalidValue` in plain words."""
    typed = typed.replace("\0", " ").strip()
    if test not in TESTS:
        raise InvalidValue(no_such("A filter", "test", test, TESTS))
    if test in ("is empty", "is not empty"):
        return _is_empty(subject) if test == "is empty" else ~_is_empty(subject)
    if not typed:
        raise InvalidValue(f"Type a value for {subject.name}, or choose the test “is empty”.")
    if test == "is not":
        return ~_compared(subject, "eq", typed)
    if test != "has the words":
        return _compared(subject, _OPERATORS[test], typed)
    if (subject.kind.element or subject.kind).family in ("boolean", "timestamp", "struct"):
        return _compared(subject, "eq", typed)
    return has_words([subject], typed)


def filter_on_any(columns: Sequence[Property], test: str, typed: str) -> Predicate:
    """Return the condition that any of these properties passes a filter.

    With "is not", none of them may have the value.
    """
    if test == "is empty":
        return Or(tuple(map(_is_empty, columns)))
    if not typed.strip() and test != "is not empty":
        return EVERYTHING
    if test == "has the words":
        return has_words(columns, typed)
    if test not in ("is", "is not"):
        raise InvalidValue(f"Under “Where”, choose a column for the test “{test}”.")
    equal = []
    for subject in columns:
        try:
            equal.append(filter_on(subject, "is", typed))
        except Ambiguous:
            raise
        except InvalidValue:
            continue  # The value is not of this property's kind.
    return Or(tuple(equal)) if test == "is" else ~Or(tuple(equal))


def _is_empty(subject: Property) -> Predicate:
    """Return the condition that a property has no value, an empty text or an empty list."""
    names = subject.owner, subject.name
    if subject.kind.family == "text":
        return IsNull(*names) | Compare(*names, "eq", "")
    if subject.kind.family == "array":
        return ~CompareFolded(*names, "contains", "")
    return IsNull(*names)


def _compared(subject: Property, operator: Operator, typed: str) -> Predicate:
    names = subject.owner, subject.name
    family = (subject.kind.element or subject.kind).family
    if family == "media":
        raise InvalidValue(f"{subject.name} is a file. Choose “has the words” to look inside it.")
    if family == "text":
        return CompareFolded(*names, operator, typed)
    if subject.kind.element and operator == "eq" and family not in ("struct", "array", "timestamp"):
        return Or(tuple(Contains(*names, each) for each in values_in(typed, subject.element())))
    if not subject.kind.comparable:
        raise InvalidValue(
            f"{subject.name} holds several values, which this test cannot compare. Choose “is "
            "empty” or “is not empty”."
        )
    if family in ("date", "timestamp"):
        return _between(subject, operator, *period_in(typed, subject))
    values = values_in(typed, subject)
    return In(*names, tuple(values)) if operator == "eq" else Compare(*names, operator, values[0])


def _between(subject: Property, operator: Operator, first: Any, last: Any) -> Predicate:
    """Return the condition that a date or time is in a period, not before it, or not after it."""
    not_before = Compare(subject.owner, subject.name, "ge", first)
    not_after = Compare(subject.owner, subject.name, "le", last)
    return {"eq": not_before & not_after, "ge": not_before, "le": not_after}[operator]
