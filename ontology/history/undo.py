"""The plan that takes an action back."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ontology.edits import EditRecord
from ontology.errors import CannotUndo, NotPermitted, Refused, listing
from ontology.history.log import Log
from ontology.media import Media
from ontology.plan import Change, Plan, Target, Values, link_of
from ontology.schema.access import NOTHING
from ontology.schema.model import TypeSchema
from ontology.store.planning.planner import make_plan
from ontology.store.planning.redaction import Redactor
from ontology.store.read.reader import Reader
from ontology.store.records.change_json import misfit_in

UNDO = "undo"
_MOST_LOOKED_AT = 20
_INVERSE: dict[str, Any] = {
    "create": "delete",
    "delete": "create",
    "edit": "edit",
    "link": "unlink",
    "unlink": "link",
}


class _Obstacle(NamedTuple):
    change: Change
    what: str
    names: Sequence[str] = ()
    """The properties that have moved, if it is those."""


def plan_undo(id: str, snapshot: Reader) -> Plan:
    log = Log(snapshot)
    entry, changes = log.entry(id), log.whole_changes(id)
    if changes is None:
        raise Refused(f"{id} is a proposal that was not applied, so there is nothing to undo.")
    if len(entry.changes) < len(changes):
        raise NotPermitted(f"{id} changed objects that you cannot see, so you cannot undo it.")
    plan = _Undo(id, snapshot).plan(
        [*filter(None, (_still_declared(c, snapshot) for c in changes))]
    )
    return replace(plan, parameters={"id": id, "action": log.first_cause(id)})


def _still_declared(change: Change, snapshot: Reader) -> Change | None:
    """Properties that a migration has dropped since stay dropped."""
    if change.is_link or (type_schema := snapshot.schema.types.get(change.type)) is None:
        if gone := misfit_in(change, snapshot.schema):
            raise CannotUndo(f"This cannot be undone, since {gone} is no longer declared.")
        return change
    before, after = (
        side and {name: value for name, value in side.items() if name in type_schema.properties}
        for side in (change.before, change.after)
    )
    return replace(change, before=before, after=after) if before or after else None


@dataclass(frozen=True)
class _Undo:
    id: str
    snapshot: Reader

    def plan(self, changes: list[Change]) -> Plan:
        stored = self._stored(changes)
        objects = [each for each in changes if not each.is_link]
        self._refuse([x for each in objects for x in self._moved(each, stored.get(each.target))])
        records = [self._inverse(each, stored.get(each.target, {})) for each in changes]
        plan = make_plan(UNDO, records, self.snapshot)
        expected = {_identity(replace(each, kind=_INVERSE[each.kind])): each for each in changes}
        planned = {_identity(each): each for each in plan.changes}
        beyond = [each for identity, each in planned.items() if identity not in expected]
        links = [c for identity, c in expected.items() if c.is_link and identity not in planned]
        self._refuse([_Obstacle(each, "has come to depend on it") for each in beyond])
        self._refuse([_Obstacle(each, "has had its links changed") for each in links])
        return plan

    def _stored(self, changes: list[Change]) -> dict[Target, Values]:
        keys: dict[TypeSchema, set[Any]] = defaultdict(set)
        for change in changes:
            keys[self.snapshot.schema.types[change.type]].add(change.key)
        return {
            (type_schema.name, row[type_schema.key.name]): row
            for type_schema, wanted in keys.items()
            for row in self.snapshot.having(type_schema.key, wanted)
        }

    def _moved(self, change: Change, stored: Values | None) -> Iterator[_Obstacle]:
        """An `onupdate` value moves with any later edit, and so is no obstacle."""
        if change.after is None or stored is None:
            if change.after is not stored:
                yield _Obstacle(change, f"has been {'created' if stored else 'deleted'}")
            return
        automatic = {each.name for each in self.snapshot.schema.types[change.type].updated_by_rule}
        watched = change.after.keys() - automatic or change.after.keys()
        if moved := sorted(name for name in watched if stored[name] != change.after[name]):
            redactor = Redactor(self.snapshot)
            shown = [name for name in moved if redactor.shows(change.type, name)]
            what = f"its {listing(shown)}" if shown else "a hidden property"
            yield _Obstacle(change, f"has had {what} changed", moved)

    def _inverse(self, change: Change, stored: Values) -> EditRecord:
        if change.is_link:
            link, (key, target_key) = link_of(change, self.snapshot.schema)
            target = {link.name: (link.target.name, target_key)}
            return _INVERSE[change.kind], change.type, key, target
        values = {name: self._restorable(value) for name, value in (change.before or {}).items()}
        type_schema = self.snapshot.schema.types[change.type]
        for name in (each.name for each in type_schema.updated_by_rule if change.kind == "edit"):
            may_write = (
                self.snapshot.access.writable("edit", type_schema, name, UNDO) is not NOTHING
            )
            if not may_write or stored[name] != (change.after or {}).get(name):
                values.pop(name, None)
        return _INVERSE[change.kind], change.type, change.key, values

    def _restorable(self, value: object) -> object:
        """The right to an old file is the right to write its property, which the plan checks."""
        if not isinstance(value, Media):
            return value
        return type(value)(self.snapshot.adopt(value.file).source, value.file, self.snapshot)

    def _refuse(self, obstacles: list[_Obstacle]) -> None:
        if obstacles:
            told = [self._explained(*each) for each in obstacles[:5]]
            more = f" And {len(obstacles) - 5:,} more." * (len(obstacles) > 5)
            raise CannotUndo(
                f"{self.id} cannot be undone, so nothing was changed. {' '.join(told)}{more} Undo "
                "the later change first, or make a new edit."
            )

    def _explained(self, change: Change, what: str, names: Sequence[str]) -> str:
        log, label = Log(self.snapshot), self.snapshot.schema.types[change.type].label(change.key)
        for head in log.entries(_MOST_LOOKED_AT, target=change.target):
            if head.id == self.id:
                break
            later = [each for each in log.entry(head.id).changes if each.target == change.target]
            if not names or any({*names} & {*(each.after or ())} for each in later):
                by = f"{head.action} ({head.id}) of {head.user or 'the owner'}"
                return f"{label} {what} since, by {by}."
        return f"{label} {what} since."


def _identity(change: Change) -> tuple[Any, ...]:
    return change.kind, change.type, change.key, *change.far_end.items()
