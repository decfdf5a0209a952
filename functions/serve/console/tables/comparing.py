"""Compares a property with a typed value, in the way that a person means for its kind."""

from collections.abc import Iterable, Iterator
from typing import Any

from functions.serve.console.tables.typed_values import Ambiguous, period_in, values_in
from ontology.errors import InvalidValue
from ontology.query.predicates import Compare, CompareFolded, Contains, In, Operator, Or, Predicate
from ontology.schema.properties import Property


def family_of(subject: Property) -> str:
    """Return the family of a property's values or, if it is a list, of its elements."""
    return (subject.kind.element or subject.kind).family


def compared(subject: Property, operator: Operator, typed: str) -> Predicate:
    """Return the condition for a comparison, or raise `InvalidValue` in plain words."""
    names = subject.owner, subject.name
    family = family_of(subject)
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


def equal_where_possible(columns: Iterable[Property], typed: str) -> Iterator[Predicate]:
    """Yield the condition of equality for each of these properties that could hold the value.

    Raise `Ambiguous` if one of them could read it in two ways.
    """
    for subject in columns:
        try:
            yield compared(subject, "eq", typed)
        except Ambiguous:
            raise
        except InvalidValue:
            continue


def _between(subject: Property, operator: Operator, first: Any, last: Any) -> Predicate:
    """Return the condition that a date or time is in a period, not before it, or not after it."""
    not_before = Compare(subject.owner, subject.name, "ge", first)
    not_after = Compare(subject.owner, subject.name, "le", last)
    return {"eq": not_before & not_after, "ge": not_before, "le": not_after}[operator]
