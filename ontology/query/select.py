"""A request for objects."""

from dataclasses import dataclass

from ontology.query.predicates import EVERYTHING, Predicate


@dataclass(frozen=True)
class Select:
    """The objects of a type that meet a condition, in the order of their keys."""

    type: str
    where: Predicate = EVERYTHING
    limit: int | None = None
