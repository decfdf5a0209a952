"""A request for objects."""

from dataclasses import dataclass

from ontology.query.predicates import EVERYTHING, Predicate


@dataclass(frozen=True)
class Ordering:
    """Nulls come last in either direction, and text sorts by code point."""

    type: str
    property: str
    descending: bool = False


@dataclass(frozen=True)
class Select:
    """The objects of a type that meet a condition. Their key breaks ties in the order."""

    type: str
    where: Predicate = EVERYTHING
    order: tuple[Ordering, ...] = ()
    limit: int | None = None
    properties: tuple[str, ...] | None = None
    """The properties to load, or None for all."""
