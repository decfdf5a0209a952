"""Finds the earlier versions of files in the history, within a user's grants."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import sqlalchemy as sa

from ontology.errors import listing
from ontology.history.visibility import through_grants
from ontology.plan import Change, files_among
from ontology.schema.model import TypeSchema
from ontology.store.db.chunks import MOST_PARAMETERS, chunks
from ontology.store.db.tables import actions, changes
from ontology.store.read.reader import Reader
from ontology.store.records.change_json import change_from_columns
from ontology.values import as_text, to_record

_IF_LIVE = "The live folder gets that version too. If that is not meant, leave such files out."
_IF_NOT_LIVE = (
    "To keep the changes of both sides, make the folder a live folder with `ontofn init --from "
    "FOLDER --sync`, and use `ontofn sync` in place of import."
)


@dataclass(frozen=True)
class Version:
    """The content that one media property of one object had, or has."""

    key: Any
    property: str
    sha256: str


def replaced_versions(reader: Reader, type_name: str, keys: Iterable[Any]) -> dict[Version, str]:
    """Return the versions that these objects once held, each with the action that last replaced it.

    An action is given by its name and id. A version that the reader's user may not see is left out.
    """
    return {
        Version(change.key, name, media.file.sha256): action
        for some in chunks(map(to_record, keys), MOST_PARAMETERS)
        for action, change in _changes_to_files(reader, type_name, some)
        for name, media in files_among(change.before).items()
    }


def known_digests(reader: Reader, type_schema: TypeSchema, keys: Collection[Any]) -> set[str]:
    """Return the SHA-256 of each file that these objects hold or once held, if the user sees it."""
    objects = (reader.load(type_schema, key) for key in keys)
    present = (getattr(each, media.name, None) for each in objects for media in type_schema.media)
    earlier = replaced_versions(reader, type_schema.name, keys)
    return {each.sha256 for each in earlier} | {each.file.sha256 for each in present if each}


def reversion_warnings(
    planned: Iterable[Change], reader: Reader, type_name: str, *, is_live: bool
) -> list[str]:
    """Return a warning for each earlier action whose work on files these changes would reverse."""
    stored = [version for change in planned for version in _new_versions(change)]
    replaced = replaced_versions(reader, type_name, {each.key for each in stored})
    by_action = defaultdict(list)
    for version in stored:
        if version in replaced:
            by_action[replaced[version]].append(as_text(version.key))
    return [
        f"This puts back an earlier version of {listing(keys, 10)}, and so reverses what the later "
        f"action {action} did. {_IF_LIVE if is_live else _IF_NOT_LIVE}"
        for action, keys in by_action.items()
    ]


def _new_versions(change: Change) -> Iterator[Version]:
    """Yield each content that a change stores, unless the property has that content already."""
    present = files_among(change.before)
    for name, media in files_among(change.after).items():
        if name not in present or present[name].file.sha256 != media.file.sha256:
            yield Version(change.key, name, media.file.sha256)


def _changes_to_files(
    reader: Reader, type_name: str, recorded_keys: Iterable[str]
) -> Iterator[tuple[str, Change]]:
    """Yield the visible changes that took a file from these objects, oldest first, by action."""
    c = changes.c
    query = (
        sa.select(c.action_number, actions.c.action, actions.c.id, c.kind, c.key, c.before, c.after)
        .join_from(changes, actions)
        .where(c.type == type_name, c.key.in_(recorded_keys), c.before.contains('"sha256"'))
        .order_by(c.action_number)
    )
    for (number, name, id), rows in groupby(reader.rows(query), lambda row: row[:3]):
        stored = [
            change_from_columns(reader, x.kind, type_name, x.key, x.before, x.after) for x in rows
        ]
        yield from ((f"{name} ({id})", each) for each in through_grants(stored, reader, number))
