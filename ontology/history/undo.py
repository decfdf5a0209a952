"""Makes the plan that undoes an applied action."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ontology.edits import EditRecord
from ontology.errors import CannotUndo, NotPermitted, Refused, listing
from ontology.history.causes import cause_of, latest_change, renaming_in
from ontology.history.log import Log
from ontology.history.undo_files import (
    FileVersions,
    ReverseChanges,
    Unmergeable,
    moved_files,
    renames_to_follow,
    replaced_files,
    with_renames,
)
from ontology.media import Media
from ontology.plan import Change, Plan, Target, Values, files_among, link_of
from ontology.schema.access import NOTHING
from ontology.schema.model import TypeSchema
from ontology.store.planning.planner import make_plan
from ontology.store.planning.redaction import Redactor
from ontology.store.read.reader import Reader
from ontology.store.records.change_json import undeclared_name_in

UNDO = "undo"
_INVERSE: dict[str, Any] = {
    "create": "delete",
    "delete": "create",
    "edit": "edit",
    "link": "unlink",
    "unlink": "link",
}


class _Obstacle(NamedTuple):
    """A later change that prevents an undo. `what` says what has happened to the object."""

    change: Change
    what: str
    names: Sequence[str] = ()
    """The properties that have changed, if the obstacle is a later edit."""
    detail: str = ""
    """Why a file's later changes could not be kept."""


def plan_undo(id: str, snapshot: Reader, reverse: ReverseChanges) -> Plan:
    """Return the plan that undoes the action with this id.

    A file that has changed since gets the reverse of the action's change merged into it. Raise
    `CannotUndo` if a later change stands in the way, and `NotPermitted` if the user may not see or
    make every change.
    """
    log = Log(snapshot)
    entry = log.entry(id)
    changes = log.whole_changes(id)
    if changes is None:
        raise Refused(f"{id} is a proposal that was not applied, so there is nothing to undo.")
    if len(entry.changes) < len(changes):
        raise NotPermitted(f"{id} changed objects that you cannot see, so you cannot undo it.")
    declared = (_still_declared(change, snapshot) for change in changes)
    remaining = [change for change in declared if change]
    renames = renames_to_follow(id, remaining, snapshot)
    mergeable = replaced_files(with_renames(renames, entry.changes))
    undo = _Undo(id, snapshot, reverse, mergeable, moved_files(entry.changes))
    plan = undo.plan(with_renames(renames, remaining))
    return replace(plan, parameters=log.undo_parameters(id))


def _still_declared(change: Change, snapshot: Reader) -> Change | None:
    """Return the change without the properties that have been dropped, or None if none remain.

    Raise `CannotUndo` if its type or link is no longer declared.
    """
    type_schema = snapshot.schema.types.get(change.type)
    if change.is_link or type_schema is None:
        if gone := undeclared_name_in(change, snapshot.schema):
            raise CannotUndo(f"This cannot be undone, since {gone} is no longer declared.")
        return change
    before = _declared_values(change.before, type_schema)
    after = _declared_values(change.after, type_schema)
    return replace(change, before=before, after=after) if before or after else None


def _declared_values(values: Values | None, type_schema: TypeSchema) -> Values | None:
    if values is None:
        return None
    return {name: value for name, value in values.items() if name in type_schema.properties}


@dataclass(frozen=True)
class _Undo:
    """Plans the undo of one action on one snapshot."""

    id: str
    snapshot: Reader
    reverse: ReverseChanges
    mergeable: set[tuple[Target, str]]
    """The file properties whose later changes may be kept by a merge."""
    moved: dict[tuple[Target, str], Change]
    """The file properties whose later changes may go back with the file to a deleted object."""

    def plan(self, changes: list[Change]) -> Plan:
        """Plan the inverse of the changes. Refuse if the plan would do anything more or less."""
        stored = self._stored(changes)
        objects = [each for each in changes if not each.is_link]
        self._refuse([x for each in objects for x in self._moved(each, stored.get(each.target))])
        merged = self._merged_files(objects, stored) | self._files_moved_back(stored)
        records = [
            self._inverse(each, stored.get(each.target, {}), merged.get(each.target, {}))
            for each in changes
        ]
        plan = make_plan(UNDO, records, self.snapshot)
        if merged and not plan.changes:
            raise CannotUndo(
                f"Nothing of {self.id} is left to undo: later edits have taken its changes back."
            )
        plan.warnings.extend(self._notes_on_merging(merged))
        expected = {_identity(replace(each, kind=_INVERSE[each.kind])): each for each in changes}
        planned = {_identity(each): each for each in plan.changes}
        beyond = [each for identity, each in planned.items() if identity not in expected]
        links = [c for identity, c in expected.items() if c.is_link and identity not in planned]
        self._refuse([_Obstacle(each, "has come to depend on it") for each in beyond])
        self._refuse([_Obstacle(each, "has had its links changed") for each in links])
        return plan

    def _stored(self, changes: list[Change]) -> dict[Target, Values]:
        """Return the present values of the objects that the changes touched."""
        keys: dict[TypeSchema, set[Any]] = defaultdict(set)
        for change in changes:
            keys[self.snapshot.schema.types[change.type]].add(change.key)
        return {
            (type_schema.name, row[type_schema.key.name]): row
            for type_schema, wanted in keys.items()
            for row in self.snapshot.rows_with_value(type_schema.key, wanted)
        }

    def _moved(self, change: Change, stored: Values | None) -> Iterator[_Obstacle]:
        """Yield an obstacle if the object is no longer as the change left it.

        An `onupdate` value changes with any later edit, and so is no obstacle.
        """
        if change.after is None or stored is None:
            if change.after is not stored:
                yield _Obstacle(change, f"has been {'created' if stored else 'deleted'}")
            return
        automatic = {
            each.name for each in self.snapshot.schema.types[change.type].onupdate_properties
        }
        watched = change.after.keys() - automatic or change.after.keys()
        watched = {name for name in watched if not self._keeps_edits(change.target, name, stored)}
        if moved := sorted(name for name in watched if stored[name] != change.after[name]):
            redactor = Redactor(self.snapshot)
            shown = [name for name in moved if redactor.shows(change.type, name)]
            what = f"its {listing(shown)}" if shown else "a hidden property"
            yield _Obstacle(change, f"has had {what} changed", moved)

    def _keeps_edits(self, target: Target, name: str, stored: Values) -> bool:
        """Return whether a property holds a file whose later edits the undo can keep."""
        is_moved = (target, name) in self.moved and stored[name] is not None
        return is_moved or (target, name) in self.mergeable

    def _merged_files(
        self, changes: list[Change], stored: dict[Target, Values]
    ) -> dict[Target, Values]:
        """Return the new value of each file that has changed since. Refuse if one has none."""
        changed = [
            (change, name, FileVersions(files_among(change.before)[name], after, present))
            for change in changes
            for name, after in files_among(change.after).items()
            if (change.target, name) in self.mergeable
            and (present := stored[change.target][name]) != after
        ]
        removed = [(change, name) for change, name, each in changed if each.present is None]
        self._refuse([_changed_file(*each, "The file has been removed.") for each in removed])
        # Merging the reverse a second time could put back a deleted passage twice.
        if changed and Log(self.snapshot).is_undone(self.id):
            raise CannotUndo(f"{self.id} has been undone already, so nothing was changed.")
        merged: dict[Target, Values] = defaultdict(dict)
        obstacles = []
        results = self.reverse([versions for _, _, versions in changed])
        for (change, name, versions), result in zip(changed, results, strict=True):
            if isinstance(result, Unmergeable):
                obstacles.append(_changed_file(change, name, result.reason))
            else:
                merged[change.target][name] = self._as_file(result, versions)
        self._refuse(obstacles)
        return merged

    def _files_moved_back(self, stored: dict[Target, Values]) -> dict[Target, Values]:
        """Return each renamed file that has been edited since, for the object that first had it."""
        files: dict[Target, Values] = defaultdict(dict)
        for (target, name), deletion in self.moved.items():
            old, present = files_among(deletion.before)[name], stored[target].get(name)
            if present and present.file.sha256 != old.file.sha256:
                renamed = replace(present.file, filename=old.file.filename)
                files[deletion.target][name] = self._restorable(type(old)(old.source, renamed))
        return files

    def _as_file(self, content: bytes, versions: FileVersions) -> Media:
        """Return merged content as a file, which keeps any name that it has been given since."""
        before, after, present = versions
        named_by = before if present.file.filename == after.file.filename else present
        upload = self.snapshot.upload(content, named_by.file.filename)
        return type(present)(upload.source, upload.file, self.snapshot)

    def _notes_on_merging(self, merged: dict[Target, Values]) -> Iterator[str]:
        if labels := [self.snapshot.schema.types[name].label(key) for name, key in merged]:
            yield (
                f"Changed since this action: {listing(labels, 5)}. The undo takes out only the "
                "action's own changes, and keeps the later ones."
            )

    def _inverse(self, change: Change, stored: Values, merged_files: Values) -> EditRecord:
        """Return the edit that takes a change back.

        An `onupdate` value is restored only if the user may write it and it has not changed since.
        """
        if change.is_link:
            link, (key, target_key) = link_of(change, self.snapshot.schema)
            target = {link.name: (link.target.name, target_key)}
            return _INVERSE[change.kind], change.type, key, target
        values = {name: self._restorable(value) for name, value in (change.before or {}).items()}
        type_schema = self.snapshot.schema.types[change.type]
        if change.kind == "edit":
            for name in (each.name for each in type_schema.onupdate_properties):
                writable = self.snapshot.access.writable("edit", type_schema, name, UNDO)
                if writable is NOTHING or stored[name] != (change.after or {}).get(name):
                    values.pop(name, None)
        return _INVERSE[change.kind], change.type, change.key, values | merged_files

    def _restorable(self, value: object) -> object:
        """Return an old value in a form that an edit can assign.

        Restoring an old file needs only the right to write its property, which the planner checks.
        """
        if not isinstance(value, Media):
            return value
        return type(value)(self.snapshot.adopt(value.file).source, value.file, self.snapshot)

    def _refuse(self, obstacles: list[_Obstacle]) -> None:
        """Raise `CannotUndo`, naming the first few obstacles, if there are any."""
        if obstacles:
            told = [f"{self._explained(each)} {each.detail}".strip() for each in obstacles[:5]]
            more = f" And {len(obstacles) - 5:,} more." if len(obstacles) > 5 else ""
            raise CannotUndo(
                f"{self.id} cannot be undone, so nothing was changed. {' '.join(told)}{more} Undo "
                "the later change first, or make a new edit."
            )

    def _explained(self, obstacle: _Obstacle) -> str:
        """Describe an obstacle, with the later action that caused it if the user can see that."""
        change, what, names, _ = obstacle
        label = self.snapshot.schema.types[change.type].label(change.key)
        later = latest_change(Log(self.snapshot), change.target, names, after=self.id)
        if later is None:
            return f"{label} {what} since."
        if renaming := renaming_in(later, change.target):
            what = f"has been {renaming}"
        return f"{label} {what} since, by {cause_of(later)}."


def _changed_file(change: Change, name: str, detail: str) -> _Obstacle:
    return _Obstacle(change, f"has had its {name} changed", [name], detail)


def _identity(change: Change) -> tuple[Any, ...]:
    """Return a value that identifies a change within its plan, ignoring property values."""
    return change.kind, change.type, change.key, *change.far_end.items()
