"""Finds the names by which people know the objects in a review, since a key often says little."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress

from functions.present.cards import Card
from functions.serve.console.visitor import Visitor
from ontology.errors import InvalidValue
from ontology.query.references import PropertyReference
from ontology.schema.model import TypeSchema
from ontology.values import NewKey


def object_titles(visitor: Visitor, cards: Iterable[Card]) -> dict[int, str]:
    """Return the title of each card's object, by the card's position, if the visitor sees one."""
    by_type = defaultdict(list)
    for card in cards:
        by_type[card.change.type].append(card)
    return {
        position: title
        for name, type_schema in visitor.types.items()
        if name in by_type and type_schema.title is not type_schema.key
        for position, title in _titles(visitor, type_schema, by_type[name])
        if isinstance(title, str) and title
    }


def _titles(
    visitor: Visitor, type_schema: TypeSchema, cards: list[Card]
) -> Iterator[tuple[int, object]]:
    """Yield the title that each change holds, or else the one that its object has now."""
    name, positions = type_schema.title.name, defaultdict(list)
    for card in cards:
        change = card.change
        before, after = change.before or {}, change.after or {}
        if not change.is_link and (name in before or name in after):
            yield card.position, before.get(name) or after.get(name)
        elif not isinstance(change.key, NewKey | dict):
            positions[change.key].append(card.position)
    if not positions or name not in visitor.visible.properties(type_schema):
        return
    with suppress(InvalidValue):  # An old entry's keys may be of a kind that the type's are not.
        wanted = PropertyReference(type_schema.key).in_([*positions])
        for found in visitor.all_of(type_schema).where(wanted):
            yield from ((at, getattr(found, name)) for at in positions[found.get_primary_key()])
