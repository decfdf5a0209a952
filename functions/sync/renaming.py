"""Gives the objects of files that were renamed or moved in a folder their new keys."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from functions.sync.disk.scanning import Scan
from functions.sync.edits import FolderEdits
from functions.sync.first_bases import Lineage
from functions.sync.pulling import commit_what_can_be, record_failure
from functions.sync.rename_detection import Rename, Vanished, find_renames
from functions.sync.rename_order import in_stages
from functions.sync.reused_names import moves_by_identity
from functions.sync.rounds import Round
from functions.sync.steps import FileState
from functions.sync.survey import held_files
from functions.sync.word_counts import word_counts
from ontology.errors import OntologyError
from ontology.history.folder_sync import LIVE_FOLDER, RENAMED, SYNC
from ontology.plan import Plan
from ontology.store.db.chunks import chunks
from ontology.store.planning.planner import make_plan
from ontology.store.records.sync_bases import Base

_RENAMES_PER_ACTION = 2000


def after_renames(
    round_: Round, scan: Scan, states: list[FileState], lineages: Mapping[str, Lineage]
) -> list[FileState]:
    """Pull the renames among these files, and return the states as they are then.

    A base moves with its object, so that an edit on either side is found as for any other file.
    """
    stages = _find(round_, scan, states, lineages)
    renamed = {state.path for stage in stages for rename in stage for state in rename}
    pulls = _RenamePulls(round_)
    for stage in stages:
        pulls.pull(stage)
    return [*(each for each in states if each.path not in renamed), *pulls.states()]


def _find(
    round_: Round, scan: Scan, states: list[FileState], lineages: Mapping[str, Lineage]
) -> list[list[Rename]]:
    """Return the renames among these files, in the stages in which they can be made."""
    vanished = list(_vanished(round_, states, lineages))
    moves = moves_by_identity(round_, states)
    if not (vanished or moves):
        return []
    appeared = [each for each in states if each.folder and not (each.base or each.project)]
    free = {each.path for each in appeared}
    free -= held_files(round_, free).keys()
    with_reuse = [x for x in moves if x.old.folder or x.new.path not in free]
    stages = in_stages(with_reuse, free)
    handled = {state.path for stage in stages for rename in stage for state in rename}
    others = find_renames(
        [each for each in vanished if each.state.path not in handled],
        [each for each in appeared if each.path in free and each.path not in handled],
        scan.files,
        partial(word_counts, round_),
    )
    return [others, *stages]


def _vanished(
    round_: Round, states: list[FileState], lineages: Mapping[str, Lineage]
) -> Iterator[Vanished]:
    """Yield the project's files that the folder once had, and has no longer."""
    for state in (each for each in states if each.project and not each.folder):
        recorded = Base(lineages[state.path].imported) if state.path in lineages else state.recorded
        versions = [recorded, Base(recorded.pushing)]
        if (conflict := round_.conflicts.get(state.path)) and conflict.in_folder:
            versions.append(Base(conflict.in_folder.sha256, identity=conflict.identity))
        if any(each.sha256 for each in versions):
            yield Vanished(replace(state, recorded=recorded), versions)


@dataclass
class _RenamePulls:
    """Pulls renames a stage at a time, and keeps track of what is at each of their paths."""

    round_: Round
    _states: dict[str, FileState] = field(default_factory=dict)
    _held_up: set[str] = field(default_factory=set)
    """The keys that were to be freed or filled, and were not."""

    def pull(self, stage: Sequence[Rename]) -> None:
        ready = []
        for rename in stage:
            if self._held_up.isdisjoint(each.path for each in rename):
                ready.append(rename)
            else:
                self._hold_up(rename)
                self.round_.waiting[rename.old.path] = "It was renamed, but its name is not free."
        for chunk in chunks(ready, _RENAMES_PER_ACTION):
            commit_what_can_be(chunk, self._commit, self._fail)
            self.round_.advance(len(chunk))

    def states(self) -> Iterator[FileState]:
        """Yield the state of each path that has a file or an object now, unless it is held up."""
        for path, state in self._states.items():
            if path in self._held_up or not (state.folder or state.project):
                continue
            if self.round_.recorder or state.project:
                yield state
            else:  # A preview has left the old object under this key, so it cannot try the pull.
                self.round_.pulled[path] = "added"

    def _commit(self, renames: Sequence[Rename]) -> None:
        """Rename these objects as one action."""
        round_ = self.round_
        plan = self._plan(renames)
        created = {each.key: each.after or {} for each in plan.changes if each.kind == "create"}
        states = {old.path: FileState(old.path, Base(), old.seen, None) for old, _ in renames}
        for old, new in renames:
            held = created[new.path][round_.live.property] if new.path in created else old.held
            states[new.path] = replace(new, recorded=old.recorded, held=held)
        round_.agree({path: each.recorded for path, each in states.items()}, [plan])
        self._states |= states
        for old, new in renames:
            round_.pulled.pop(old.path, None)  # It may have been a temporary key.
            round_.renamed[new.path] = round_.renamed.pop(old.path, old.path)
            round_.pulled[new.path] = f"renamed from {round_.renamed[new.path]}"

    def _plan(self, renames: Sequence[Rename]) -> Plan:
        round_ = self.round_
        if not round_.recorder:  # A preview has made none of the renames that these build on.
            renames = [each for each in renames if each.new.path not in self._states]
        new_paths = {old.path: new.path for old, new in renames}
        with round_.store.snapshot(bulk=True) as snapshot:
            edits = FolderEdits(snapshot, round_.type_schema, round_.live.property)
            plan = make_plan(SYNC, edits.of_renames(new_paths), snapshot)
        plan = replace(plan, parameters={LIVE_FOLDER: round_.live.type, RENAMED: new_paths})
        if not round_.recorder:
            round_.store.rehearse(plan)
        return plan

    def _fail(self, rename: Rename, error: OntologyError) -> None:
        old, new = rename
        what = f"It was renamed to {new.path} in the folder, but the project cannot take that."
        record_failure(self.round_, old, error, what)
        self._hold_up(rename)

    def _hold_up(self, rename: Rename) -> None:
        old, new = rename
        self._held_up |= {old.path, new.path}
        if new.path not in self.round_.conflicts:
            self.round_.waiting[new.path] = f"It was renamed from {old.path}, which is held up."
