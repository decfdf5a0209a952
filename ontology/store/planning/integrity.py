"""Checks foreign keys, when a plan is made and again when it is committed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from ontology.errors import listing
from ontology.plan import Change
from ontology.schema.links import Reference
from ontology.schema.model import TypeSchema
from ontology.store.planning.redaction import Redactor
from ontology.store.read.reader import Reader

ChangesByType = defaultdict[TypeSchema, dict[Any, Change]]


def by_type(changes: Iterable[Change], reader: Reader) -> ChangesByType:
    """Group the changes to objects by type and then by key. Links are left out."""
    grouped: ChangesByType = defaultdict(dict)
    for change in changes:
        if not change.is_link:
            grouped[reader.schema.type_named(change.type)][change.key] = change
    return grouped


def deleted_keys(changes: ChangesByType, type_schema: TypeSchema) -> list[Any]:
    """Return the keys of the objects of one type that the changes delete."""
    return [key for key, change in changes[type_schema].items() if change.kind == "delete"]


def will_exist(planned: Change | None, *, is_stored: bool) -> bool:
    """Return whether an object will exist after its planned change, if it has one."""
    if planned is None:
        return is_stored
    return planned.kind != "delete"


def broken_references(changes: ChangesByType, reader: Reader) -> Iterator[str]:
    """Yield a message for each foreign key that the changes would leave pointing at nothing."""
    for type_schema in list(changes):
        for reference in type_schema.references:
            yield from _dangling(reference, changes, reader)
        for reference in type_schema.referrers:
            yield from _orphaned(reference, changes, reader)


def _dangling(reference: Reference, changes: ChangesByType, reader: Reader) -> Iterator[str]:
    """Yield a message for each changed object whose new foreign key would lead nowhere."""
    holder = reference.holder
    target = reference.target
    name = reference.property.name
    wanted = {
        change.key: change.after[name]
        for change in changes[holder].values()
        if change.after and change.after.get(name) is not None
    }
    stored = reader.existing(target, set(wanted.values()))
    redactor = Redactor(reader)
    for key, target_key in wanted.items():
        planned = changes[target].get(target_key)
        if will_exist(planned, is_stored=target_key in stored):
            continue
        if not (redactor.shows(holder.name, name) and redactor.shows_type(target.name)):
            yield (
                f"{redactor.label(holder, key)}: a foreign key refers to an object that you cannot "
                "see. Ask the project's owner."
            )
            continue
        yield (
            f"{holder.label(key)}: its foreign key {name} refers to {target.label(target_key)}, "
            f"which {'these edits delete' if planned else 'does not exist'}. Use the key of an "
            f"existing {target.name}, or create that one too."
        )


def _orphaned(reference: Reference, changes: ChangesByType, reader: Reader) -> Iterator[str]:
    """Yield a message for each deleted object that other objects would still refer to."""
    holder = reference.holder
    name = reference.property.name
    deleted = deleted_keys(changes, reference.target)
    left: dict[Any, list[Any]] = defaultdict(list)
    for row in reader.rows_with_value(reference.property, deleted, [name]):
        planned = changes[holder].get(row[holder.key.name])
        if planned is None or (planned.after is not None and name not in planned.after):
            left[row[name]].append(row[holder.key.name])
    everyone = [key for keys in left.values() for key in keys]
    seen = reader.keys_where(holder, everyone, reader.access.readable(holder, name))
    for key, holders in left.items():
        refused = f"{reference.target.label(key)} cannot be deleted while"
        if named := [holder.label(each) for each in holders if each in seen]:
            yield (
                f"{refused} the foreign key {name} of {listing(named)} refers to it. Delete them "
                f"too, or change their {name}."
            )
        else:
            yield f"{refused} objects that you cannot see refer to it. Ask the project's owner."
