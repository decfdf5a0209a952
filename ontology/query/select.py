"""A request for objects."""

from dataclasses import dataclass

from ontology.query.predicates import EVERYTHING, Predicate


@dataclass(frozen=True)
class Ordering:
    """An order by one property. Nulls come last either way, and text sorts by code point."""

    type: str
    property: str
    descending: bool = False


@dataclass(frozen=True)
class FoldedOrdering(Ordering):
    """An order by a text property that ignores case and accents. No index serves it."""


@dataclass(frozen=True)
class Select:
    """A request for the objects of a type that match a filter. The key breaks ties in order."""

    type: str
    where: Predicate = EVERYTHING
    order: tuple[Ordering, ...] = ()
    limit: int | None = None
    properties: tuple[str, ...] | None = None
    """The properties to load, or None for all."""
