"""Keyset pagination for object sets.

A page token holds the sort values of the page's last object, not an offset, so paging stays correct
while the data changes.
"""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydantic_core import from_json

from ontology.errors import InvalidValue
from ontology.query.predicates import And, Compare, CompareFolded, IsNull, Or, Predicate
from ontology.query.select import FoldedOrdering, Ordering
from ontology.schema.model import TypeSchema
from ontology.values import identity_in, rid_of, to_wire

LARGEST_PAGE = 10_000
_RID_KIND = "ontofn.main.page"


@dataclass(frozen=True)
class Page:
    """One page of an object set."""

    data: list[Any]
    """The objects on this page."""
    next_page_token: str | None
    """The `page_token` for the next page, or None if this is the last page."""


def total_order(type_schema: TypeSchema, order: tuple[Ordering, ...]) -> tuple[Ordering, ...]:
    """Return `order` with the primary key added, so that no two objects tie."""
    return (*order, Ordering(type_schema.name, type_schema.key.name))


def token_after(last: object, order: tuple[Ordering, ...]) -> str:
    """Return the token for the page that follows the object `last`."""
    return rid_of(_RID_KIND, (order, [getattr(last, each.property) for each in order]))


def after_token(token: str, type_schema: TypeSchema, order: tuple[Ordering, ...]) -> Predicate:
    """Return a filter for the objects that sort after the position in a page token."""
    ties: list[Predicate] = []
    alternatives = []
    for ordering, value in zip(order, _sort_values_in(token, order), strict=True):
        is_null = IsNull(ordering.type, ordering.property)
        if value is None:  # Nulls come last, so no value sorts after a null.
            ties.append(is_null)
            continue
        subject = type_schema.property_named(ordering.property)
        value = subject.operand(value)
        compare = CompareFolded if isinstance(ordering, FoldedOrdering) else Compare
        later: Predicate = compare(
            ordering.type, ordering.property, "lt" if ordering.descending else "gt", value
        )
        if subject.nullable:
            later = later | is_null
        alternatives.append(And((*ties, later)))
        ties.append(compare(ordering.type, ordering.property, "eq", value))
    return Or(tuple(alternatives))


def _sort_values_in(token: str, order: tuple[Ordering, ...]) -> list[Any]:
    """Return the sort values in a token. Raise `InvalidValue` if it is not for this order."""
    with suppress(ValueError):
        match from_json(identity_in(token, _RID_KIND) or b""):
            case [made_for, list(values)] if len(values) == len(order):
                if to_wire(made_for) == to_wire(order):
                    return values
    raise InvalidValue(
        "This page token is not from a set of this type and order. Pass the next_page_token of "
        "the previous page, or None for the first page."
    )
