"""Brings a folder's changes into the project, as the action `sync`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeVar

from functions.actions.diffs.comparison import diffs_of, read_planned
from functions.actions.diffs.stored_files import stored_files
from functions.sync.disk.errors import Waiting
from functions.sync.edits import FolderEdits, Pull
from functions.sync.reversals import reversal_warnings
from functions.sync.rounds import Round
from functions.sync.steps import FileState, describe_change
from ontology.errors import (
    Conflict,
    InvalidEdits,
    InvalidValue,
    OntologyError,
    ProjectError,
    listing,
)
from ontology.history.folder_sync import LIVE_FOLDER, NOTE, OUTCOME, SAVED, SYNC
from ontology.media import Media, PropertySource
from ontology.plan import Change, Plan
from ontology.schema.model import TypeSchema
from ontology.store.planning.planner import make_plan
from ontology.store.store import Store
from ontology.uploads import MB

T = TypeVar("T")
PULL_FAILURES = (InvalidEdits, InvalidValue, ProjectError, Conflict, Waiting)
"""The errors that one file can cause, and that need not stop the others."""

_FILES_PER_ACTION = 200
_BYTES_PER_ACTION = 64 * MB


class Label(NamedTuple):
    """What the history says of a step of a merge or a settling."""

    outcome: str
    note: str

    def put_on(self, plan: Plan) -> Plan:
        parameters = {OUTCOME: self.outcome, NOTE: self.note}
        return replace(plan, parameters=plan.parameters | parameters)


_AS_SAVED = Label(
    SAVED,
    "The file as it was saved in the folder. The project had changed it too, so the next action "
    "replaces this version.",
)


def pull_files(round_: Round, states: Iterable[FileState]) -> None:
    """Pull these files, many in each action. One that cannot be pulled holds up no other."""
    for store, pulls in _uploaded(round_, states):
        commit_what_can_be(
            pulls,
            partial(commit_pulls, round_, store),
            lambda pull, error: record_failure(round_, pull.state, error),
        )
        round_.advance(len(pulls))


def commit_pulls(
    round_: Round, store: Store, pulls: Sequence[Pull], label: Label | None = None
) -> None:
    """Pull these files as one action. `store` holds their uploads."""
    plan = _tried_plan(round_, store, pulls)
    warnings = [] if label else list(reversal_warnings(round_, [each.state for each in pulls]))
    plan = label.put_on(plan) if label else replace(plan, warnings=[*plan.warnings, *warnings])
    plans = [_with_diffs(round_, store, plan)] if round_.recorder else []
    round_.agree({each.state.path: each.state.seen for each in pulls}, plans)
    round_.warnings += warnings
    for state, _ in pulls:
        detail = describe_change(state.project, state.folder)
        renaming = round_.pulled.get(state.path) if state.path in round_.renamed else None
        round_.pulled[state.path] = f"{renaming}, and {detail}" if renaming else detail


def pull_and_replace(
    round_: Round, store: Store, pull: Pull, base: Media | None, result: Media | None, label: Label
) -> FileState:
    """Pull a file and put `result` in its place, as two actions in one transaction.

    So the history holds the person's own version, and it is the base against which `result` is
    then pushed. The first action's diff is against `base`, the upload of the version that they
    edited, and the second has the `label`. Return the file's state afterwards.
    """
    state = pull.state
    first = _tried_plan(round_, store, [pull])
    plans = []
    if round_.recorder:
        upload = store.live.check_source(result) if result and result != state.held else None
        change = _replacement(first.changes[0], round_.live.property, result)
        uploads = [upload] if upload else []
        second = Plan(SYNC, [change], parameters=first.parameters, uploads=uploads)
        plans = [
            _with_diffs(round_, store, _AS_SAVED.put_on(first), base),
            _with_diffs(round_, store, label.put_on(second)),
        ]
    round_.agree({state.path: state.seen}, plans)
    return replace(state, recorded=state.seen, held=result)


def commit_what_can_be(
    items: Sequence[T],
    commit: Callable[[Sequence[T]], None],
    fail: Callable[[T, OntologyError], None],
) -> None:
    """Commit the items together. If that fails, commit each half, to find those at fault."""
    try:
        commit(items)
    except PULL_FAILURES as error:
        if len(items) == 1:
            fail(items[0], error)
            return
        commit_what_can_be(items[: len(items) // 2], commit, fail)
        commit_what_can_be(items[len(items) // 2 :], commit, fail)


def record_failure(
    round_: Round, state: FileState, error: OntologyError, what: str | None = None
) -> None:
    """List a file that could not be pulled: as waiting if that will pass, or else as a conflict."""
    if isinstance(error, Waiting):
        round_.waiting[state.path] = error.reason
    elif isinstance(error, Conflict):
        round_.waiting[state.path] = "It has just changed in the project."
    else:
        change = describe_change(state.project, state.folder)
        what = what or f"It was {change} in the folder, but the project cannot take that."
        round_.add_conflict(state, f"{what} {why_refused(error)}", is_blocked=True)


def why_refused(error: OntologyError) -> str:
    """Return the message of a failed pull, without the advice that is meant for code."""
    message = error.message.removesuffix(" Nothing was changed.")
    return message.replace("Give create() a value.", "Give it a default, or make it optional.")


def _uploaded(round_: Round, states: Iterable[FileState]) -> Iterator[tuple[Store, list[Pull]]]:
    """Yield the pulls a share at a time, each share with the store that holds its uploads."""
    store, size = round_.new_store(), 0
    pulls: list[Pull] = []
    for state in states:
        try:
            new = round_.upload_from_folder(state, store.live) if state.folder else None
        except Waiting as waiting:
            round_.waiting[state.path] = waiting.reason
            continue
        pulls.append(Pull(state, new))
        size += new.file.size_bytes if new else 0
        if len(pulls) == _FILES_PER_ACTION or size >= _BYTES_PER_ACTION:
            yield store, pulls
            store, size, pulls = round_.new_store(), 0, []
    if pulls:
        yield store, pulls


def _tried_plan(round_: Round, store: Store, pulls: Sequence[Pull]) -> Plan:
    """Return the plan of these pulls, having tried its writes, since its diffs are slow to make."""
    if not round_.recorder:  # A preview has made no object under a renamed file's new key.
        pulls = [each for each in pulls if each.state.path not in round_.renamed]
    with store.snapshot(bulk=True) as snapshot:
        edits = FolderEdits(snapshot, round_.type_schema, round_.live.property)
        plan = make_plan(SYNC, edits.of_pulls(pulls), snapshot)
    plan = replace(plan, parameters={LIVE_FOLDER: round_.live.type})
    if others := _side_effects(round_.type_schema, plan, pulls):
        labels = [store.schema.types[each.type].label(each.key) for each in others]
        raise InvalidEdits(
            f"Deleting its object would also delete or change {listing(labels)}. Remove those "
            "links first."
        )
    store.rehearse(plan)
    return plan


def _side_effects(type_schema: TypeSchema, plan: Plan, pulls: Sequence[Pull]) -> list[Change]:
    """Return what the deletions among the pulls do to other objects, even ones pulled with them."""
    own = {(type_schema.name, each.state.path): each for each in pulls}
    foreign_keys = {each.property.name for each in type_schema.references}

    def is_asked_for(change: Change) -> bool:
        if (pull := own.get(change.target)) is None:
            return False
        if change.kind == "delete":
            return pull.new is None
        return change.kind == "create" or foreign_keys.isdisjoint(change.after or {})

    return [each for each in plan.changes if not each.is_link and not is_asked_for(each)]


def _with_diffs(round_: Round, store: Store, plan: Plan, base: Media | None = None) -> Plan:
    """Return the plan with its diffs: against `base` if given, or else the files it replaces."""
    stored = (each for each in stored_files(plan.changes) if each.name == round_.live.property)
    files = [replace(each, old=base or each.old) for each in stored]
    diffs = diffs_of(files, round_.inspector, partial(read_planned, store.live))
    if base:  # Its upload ends with this sync, so it is named as a file that the object once held.
        diffs = [
            replace(x, derived_from=Media(PropertySource(x.type, x.key, x.property), base.file).rid)
            for x in diffs
        ]
    return plan.with_diffs(diffs)


def _replacement(pulled: Change, name: str, result: Media | None) -> Change:
    """Return the change that puts `result` in the place of a pulled file."""
    after = pulled.after or {}
    if pulled.kind == "create":  # The project had no such object, and so is to have none.
        return Change("delete", pulled.type, pulled.key, after, None)
    return Change("edit", pulled.type, pulled.key, {name: after[name]}, {name: result})
