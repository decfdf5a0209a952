"""Makes the plan that undoes an applied action."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from ontology.edits import EditRecord
from ontology.errors import CannotUndo, NotPermitted, OntologyError, Refused, listing
from ontology.history.causes import cause_of, latest_change, renaming_in
from ontology.history.log import Log
from ontology.history.undoing.files import (
    FileVersions,
    ReverseChanges,
    Unmergeable,
    moved_files,
    renames_to_follow,
    replaced_files,
    with_renames,
)
from ontology.history.undoing.obstacles import Obstacle, obstacle_to, present_values, still_declared
from ontology.history.undoing.reversals import reversals_of, standing
from ontology.media import Media
from ontology.plan import Change, Plan, Target, Values, files_among, link_of
from ontology.schema.access import NOTHING
from ontology.store.planning.planner import make_plan
from ontology.store.read.reader import Reader

UNDO = "undo"
INVERSE: dict[str, Any] = {
    "create": "delete",
    "delete": "create",
    "edit": "edit",
    "link": "unlink",
    "unlink": "link",
}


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
    remaining = still_declared(changes, snapshot)
    renames = renames_to_follow(id, remaining, snapshot)
    mergeable = replaced_files(with_renames(renames, entry.changes))
    undo = _Undo(id, snapshot, reverse, mergeable, moved_files(entry.changes))
    plan = undo.plan(with_renames(renames, remaining))
    return replace(plan, parameters=log.undo_parameters(id))


def reason_for(error: OntologyError) -> str:
    """Return why one undo of a batch failed, without the words that nothing was changed."""
    if isinstance(error, CannotUndo) and error.obstacles:
        return error.obstacles
    return error.message.replace(" Nothing was changed.", "")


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
        stored = present_values(changes, self.snapshot)
        objects = [each for each in changes if not each.is_link]
        found = (
            obstacle_to(x, stored.get(x.target), self.snapshot, self._keeps_edits) for x in objects
        )
        self._refuse([each for each in found if each])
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
        expected = {_identity(replace(each, kind=INVERSE[each.kind])): each for each in changes}
        planned = {_identity(each): each for each in plan.changes}
        beyond = [each for identity, each in planned.items() if identity not in expected]
        links = [c for identity, c in expected.items() if c.is_link and identity not in planned]
        self._refuse([Obstacle(each, "has come to depend on it") for each in beyond])
        self._refuse([Obstacle(each, "has had its links changed") for each in links])
        return plan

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
        if changed:
            self._refuse_if_undone()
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
            return INVERSE[change.kind], change.type, key, target
        values = {name: self._restorable(value) for name, value in (change.before or {}).items()}
        type_schema = self.snapshot.schema.types[change.type]
        if change.kind == "edit":
            for name in (each.name for each in type_schema.onupdate_properties):
                writable = self.snapshot.access.writable("edit", type_schema, name, UNDO)
                if writable is NOTHING or stored[name] != (change.after or {}).get(name):
                    values.pop(name, None)
        return INVERSE[change.kind], change.type, change.key, values | merged_files

    def _restorable(self, value: object) -> object:
        """Return an old value in a form that an edit can assign.

        Restoring an old file needs only the right to write its property, which the planner checks.
        """
        if not isinstance(value, Media):
            return value
        return type(value)(self.snapshot.adopt(value.file).source, value.file, self.snapshot)

    def _refuse(self, obstacles: list[Obstacle]) -> None:
        """Raise `CannotUndo`, naming the first few obstacles, if there are any."""
        if obstacles:
            self._refuse_if_undone()  # Or else the advice would be to undo the undo.
            told = [f"{self._explained(each)} {each.detail}".strip() for each in obstacles[:5]]
            more = f" And {len(obstacles) - 5:,} more." if len(obstacles) > 5 else ""
            raise self._refusal(
                " ".join(told) + more, " Undo the later change first, or make a new edit."
            )

    def _refuse_if_undone(self) -> None:
        if not standing([self.id], reversals_of(self.snapshot, [self.id])):
            raise self._refusal("It has been undone already.")

    def _refusal(self, obstacles: str, advice: str = "") -> CannotUndo:
        error = CannotUndo(
            f"{self.id} cannot be undone, so nothing was changed. {obstacles}{advice}"
        )
        error.obstacles = obstacles
        return error

    def _explained(self, obstacle: Obstacle) -> str:
        """Describe an obstacle, with the later action that caused it if the user can see that."""
        change, what, names, _ = obstacle
        label = self.snapshot.schema.types[change.type].label(change.key)
        later = latest_change(Log(self.snapshot), change.target, names, after=self.id)
        if later is None:
            return f"{label} {what} since."
        if renaming := renaming_in(later, change.target):
            what = f"has been {renaming}"
        return f"{label} {what} since, by {cause_of(later)}."


def _changed_file(change: Change, name: str, detail: str) -> Obstacle:
    return Obstacle(change, f"has had its {name} changed", [name], detail)


def _identity(change: Change) -> tuple[Any, ...]:
    """Return a value that identifies a change within its plan, ignoring property values."""
    return change.kind, change.type, change.key, *change.far_end.items()
