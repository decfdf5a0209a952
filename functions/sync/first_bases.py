"""Finds in the history a base for files that were never synced, as after an import."""

import json
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace

import sqlalchemy as sa

from functions.loading.catalog import IMPORT
from functions.sync.rounds import Round
from functions.sync.steps import FileState
from ontology.history.folder_sync import SYNC
from ontology.store.db.chunks import MOST_PARAMETERS, chunks
from ontology.store.db.tables import actions, changes
from ontology.store.records.sync_bases import Base
from ontology.values import to_record


@dataclass
class Lineage:
    """The versions that an object's file has had since the object was created."""

    versions: set[str] = field(default_factory=set)
    imported: str | None = None
    """The version that was last imported from this folder, unless the file was synced since."""


def with_first_base(state: FileState, lineage: Lineage | None) -> FileState:
    """Return the state with the base that its history shows, if it shows one.

    A missing file gets none, so that a first sync writes it rather than delete its object.
    """
    if lineage is None or state.folder is None or state.base:
        return state
    if state.folder in lineage.versions:
        return replace(state, recorded=state.seen)
    return replace(state, recorded=Base(lineage.imported))


def lineages(round_: Round, states: Collection[FileState]) -> dict[str, Lineage]:
    """Return the lineage of each of the project's files that has no base, and needs one."""
    paths = [
        each.path
        for each in states
        if each.recorded == Base() and each.project not in (None, each.folder)
    ]
    c = changes.c
    source = sa.case((actions.c.action == IMPORT, actions.c.parameters))
    query = (
        sa.select(actions.c.action, source, c.kind, c.key, c.before, c.after)
        .join_from(changes, actions)
        .where(c.type == round_.live.type, c.kind.in_(["create", "edit"]))
        .order_by(c.action_number)
    )
    found: dict[str, Lineage] = defaultdict(Lineage)
    for keys in chunks(map(to_record, paths), MOST_PARAMETERS):
        rows = round_.store.live.rows(query.where(c.key.in_(keys)))
        for action, import_parameters, kind, key, *sides in rows:
            path = json.loads(key)
            if kind == "create":
                found.pop(path, None)
            before, after = (digest_in(each, round_.live.property) for each in sides)
            found[path].versions.update(filter(None, [before, after]))
            if after and action == SYNC:
                found[path].imported = None
            elif after and import_parameters and _is_from_folder(round_, import_parameters):
                found[path].imported = after
    return dict(found)


def digest_in(values_json: str | None, name: str) -> str | None:
    """Return the SHA-256 of the file in one side of a recorded change, if it has one."""
    file = json.loads(values_json).get(name) if values_json else None
    return file.get("sha256") if isinstance(file, dict) else None


def _is_from_folder(round_: Round, import_parameters: str) -> bool:
    """Return whether an import may be of this folder. That of `init --from` names no source."""
    return json.loads(import_parameters).get("source") in (None, round_.live.folder.root.name)
