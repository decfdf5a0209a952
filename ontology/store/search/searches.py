"""Finds the word searches of files in a filter."""

from collections.abc import Iterator
from dataclasses import dataclass

from ontology.errors import LimitExceeded
from ontology.query.limits import checked_size
from ontology.query.predicates import And, HasWords, Predicate, Reached, parts_of
from ontology.schema.model import Schema, TypeSchema
from ontology.schema.properties import Property

_MOST_SEARCHES = 200


@dataclass(frozen=True)
class Search:
    """A word search of a media property, somewhere in a filter on `type_schema`."""

    test: HasWords
    type_schema: TypeSchema
    scope: tuple[Predicate, ...]
    """The conditions that `&` joins to it. The files of objects that fail one need not be read."""

    @property
    def subject(self) -> Property:
        """The media property that is searched."""
        return self.type_schema.properties[self.test.property]


def searches_in(where: Predicate, type_schema: TypeSchema, schema: Schema) -> list[Search]:
    """Return each search of files in a filter. Raise `LimitExceeded` if there are too many."""
    checked_size(where)
    searches = list(_searches(where, type_schema, schema, ()))
    if len(searches) > _MOST_SEARCHES:
        raise LimitExceeded(
            f"A filter can search files at most {_MOST_SEARCHES} times. Give one "
            "contains_any_term() many words, or split the query."
        )
    return searches


def _searches(
    where: Predicate, type_schema: TypeSchema, schema: Schema, scope: tuple[Predicate, ...]
) -> Iterator[Search]:
    if not searches_files(where, schema):
        return
    if isinstance(where, HasWords):
        yield Search(where, type_schema, scope)
    elif isinstance(where, Reached):
        type_schema, scope = schema.type_named(where.type), ()
    elif isinstance(where, And):
        scope = (*scope, *(each for each in where.parts if not searches_files(each, schema)))
    for part in parts_of(where):
        yield from _searches(part, type_schema, schema, scope)


def searches_files(where: Predicate, schema: Schema) -> bool:
    """Return whether a filter has a word search of a media property."""
    if not isinstance(where, HasWords):
        return any(searches_files(part, schema) for part in parts_of(where))
    owner = schema.types.get(where.type)
    return owner is not None and any(each.name == where.property for each in owner.media)
