"""Pages that stay in step while the data changes: a token holds the last object's place."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydantic_core import from_json

from ontology.errors import InvalidValue
from ontology.query.predicates import And, Compare, IsNull, Or, Predicate
from ontology.query.select import Ordering
from ontology.schema.model import TypeSchema
from ontology.values import identity_in, rid_of, to_wire

LARGEST_PAGE = 10_000
_RID_KIND = "ontofn.main.page"


@dataclass(frozen=True)
class Page:
    data: list[Any]
    next_page_token: str | None


def total_order(type_schema: TypeSchema, order: tuple[Ordering, ...]) -> tuple[Ordering, ...]:
    return (*order, Ordering(type_schema.name, type_schema.key.name))


def token_after(last: object, order: tuple[Ordering, ...]) -> str:
    return rid_of(_RID_KIND, (order, [getattr(last, each.property) for each in order]))


def beyond(token: str, type_schema: TypeSchema, order: tuple[Ordering, ...]) -> Predicate:
    """Matches the objects that sort after the token's place."""
    ties: list[Predicate] = []
    alternatives = []
    for ordering, value in zip(order, _sort_values_in(token, order), strict=True):
        where = ordering.type, ordering.property
        if value is None:  # Nulls come last, so nothing is after one.
            ties.append(IsNull(*where))
            continue
        subject = type_schema.property_named(ordering.property)
        value = subject.operand(value)
        later: Predicate = Compare(*where, "lt" if ordering.descending else "gt", value)
        alternatives.append(And((*ties, later | IsNull(*where) if subject.nullable else later)))
        ties.append(Compare(*where, "eq", value))
    return Or((*alternatives,))


def _sort_values_in(token: str, order: tuple[Ordering, ...]) -> list[Any]:
    with suppress(ValueError):
        match from_json(identity_in(token, _RID_KIND) or b""):
            case [made_for, list(values)] if len(values) == len(order):
                if to_wire(made_for) == to_wire(order):
                    return values
    raise InvalidValue(
        "This page token is not from a set of this type and order. Pass the next_page_token of "
        "the page before, or None for the first."
    )
