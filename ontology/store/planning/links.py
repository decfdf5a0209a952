"""Plans and checks changes to many-to-many links, each of which is stored as a pair of keys."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from ontology.edits import MergedEdits
from ontology.plan import Change, Pair, link_of
from ontology.schema.links import Link
from ontology.schema.model import TypeSchema
from ontology.store.planning.integrity import ChangesByType, deleted_keys, will_exist
from ontology.store.planning.redaction import Redactor
from ontology.store.read.reader import Reader


def planned_links(merged: MergedEdits, objects: ChangesByType, reader: Reader) -> Iterator[Change]:
    """Yield the link changes that the edits ask for, and unlink each deleted object.

    An edit that asks for what is already so gives no change.
    """
    wanted: dict[Link, dict[Pair, bool]] = defaultdict(dict)
    for link, pair, linked in merged.links():
        wanted[link][pair] = linked
    for link, pair in _of_deleted(objects, reader):
        wanted[link][pair] = False
    for link, pairs in wanted.items():
        stored = _stored(link, pairs, reader)
        for (key, target_key), linked in pairs.items():
            if linked != ((key, target_key) in stored):
                values = {link.name: target_key}
                if linked:
                    yield Change("link", link.source.name, key, None, values)
                else:
                    yield Change("unlink", link.source.name, key, values, None)


def missing_ends(
    pairs: Iterable[tuple[Link, Pair]], objects: ChangesByType, reader: Reader
) -> Iterator[str]:
    """Yield a message for each object at an end of these links that will not exist."""
    ends: dict[TypeSchema, dict[Any, Link]] = defaultdict(dict)
    for link, (key, target_key) in pairs:
        ends[link.source][key] = ends[link.target][target_key] = link
    redactor = Redactor(reader)
    for type_schema, links in ends.items():
        stored = reader.existing(type_schema, links)
        for key, link in links.items():
            if will_exist(objects[type_schema].get(key), is_stored=key in stored):
                continue
            if redactor.shows(link.source.name, link.name):
                yield f"{type_schema.label(key)} in the link {link} does not exist. Check the key."
            else:
                yield "A link leads to an object of a hidden type. Ask the project's owner."


def changed_links(changes: list[Change], objects: ChangesByType, reader: Reader) -> Iterator[str]:
    """Yield a message for each way in which the stored links differ from what a plan assumed."""
    planned: dict[Link, dict[Pair, bool]] = defaultdict(dict)
    for change in changes:
        link, pair = link_of(change, reader.schema)
        planned[link][pair] = change.kind == "link"
    added = [(link, pair) for link in planned for pair, linked in planned[link].items() if linked]
    yield from missing_ends(added, objects, reader)
    moved = [
        (link, pair) for link, pair in _of_deleted(objects, reader) if pair not in planned[link]
    ]
    for link, pairs in planned.items():
        stored = _stored(link, pairs, reader)
        moved += [(link, pair) for pair, linked in pairs.items() if linked == (pair in stored)]
    for link, (key, target_key) in moved:
        ends = f"{link.source.label(key)} and {link.target.label(target_key)}"
        yield f"The link {link} between {ends} changed."


def _stored(link: Link, pairs: Iterable[Pair], reader: Reader) -> set[Pair]:
    """Return the stored links that start from the same objects as these."""
    return set(reader.link_keys(link, sources={key for key, _ in pairs}))


def _of_deleted(objects: ChangesByType, reader: Reader) -> Iterator[tuple[Link, Pair]]:
    """Yield each stored link that has a deleted object at either end."""
    for link in reader.schema.many_to_many:
        sources = deleted_keys(objects, link.source)
        targets = deleted_keys(objects, link.target)
        for pair in reader.link_keys(link, sources, targets):
            yield link, pair
