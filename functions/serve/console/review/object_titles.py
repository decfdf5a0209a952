"""Finds the names by which people know the objects in a review, since a key often says little."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from functions.present.cards import Card, Mention
from functions.serve.console.visitor import Visitor
from ontology.errors import InvalidValue
from ontology.query.references import PropertyReference
from ontology.schema.model import TypeSchema
from ontology.values import NewKey


def object_titles(visitor: Visitor, cards: Iterable[Card]) -> dict[Mention, str]:
    """Return the titles that the visitor sees of the cards' objects, and of those they refer to."""
    types = visitor.types
    titles: dict[Mention, Any] = {}
    wanted: dict[str, dict[object, list[Mention]]] = defaultdict(lambda: defaultdict(list))
    for card in (each for each in cards if each.change.type in types):
        type_name = card.change.type
        mentions = [*_references(visitor, card)]
        if title := _title_in(card, types[type_name]):
            if not _repeats(title, card.change.key):
                titles[card.position] = title
        else:
            mentions.append((card.position, type_name, card.change.key))
        for mention, target, key in mentions:
            if target in types and not isinstance(key, NewKey | dict | None):
                wanted[target][key].append(mention)
    for type_name, by_key in wanted.items():
        for key, title in _present_titles(visitor, types[type_name], [*by_key]):
            if title and not _repeats(title, key):
                titles |= dict.fromkeys(by_key[key], title)
    return titles


def _repeats(title: object, key: object) -> bool:
    """Return whether a title only repeats its key, as a file's name repeats the end of its path."""
    return str(title) == str(key).rpartition("/")[2]


def _references(visitor: Visitor, card: Card) -> Iterator[tuple[Mention, str, object]]:
    """Yield each value of a card that is another object's key, with that object's type."""
    for row in card.rows:
        if target := visitor.linked_types.get((card.change.type, row.name)):
            yield (card.position, row.name, "before"), target, row.before
            yield (card.position, row.name, "after"), target, row.after


def _title_in(card: Card, type_schema: TypeSchema) -> object:
    """Return the title that a change holds itself, as one that creates or deletes does."""
    if type_schema.title is type_schema.key:
        return None
    rows = (row for row in card.rows if row.name == type_schema.title.name)
    if card.is_rename:  # The card is headed by the new key, so the old title would mislead.
        return next((row.after for row in rows), None)
    return next((str(row.before or row.after or "") for row in rows), None)


def _present_titles(
    visitor: Visitor, type_schema: TypeSchema, keys: list[object]
) -> Iterator[tuple[object, object]]:
    """Yield the key and the title of each of these objects that the visitor sees."""
    title = type_schema.title
    if title is type_schema.key or title.name not in visitor.visible.properties(type_schema):
        return
    with suppress(InvalidValue):  # An old entry's keys may be of a kind that the type's are not.
        for found in visitor.all_of(type_schema).where(
            PropertyReference(type_schema.key).in_(keys)
        ):
            yield found.get_primary_key(), getattr(found, title.name)
