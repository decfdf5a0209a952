"""Brings a folder and the project into step: decides each file's step, and has it taken."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from functions.sync import deletions
from functions.sync.disk.scanning import Scan
from functions.sync.first_bases import Lineage, lineages, with_first_base
from functions.sync.merging import merge_file
from functions.sync.project_renames import after_project_renames
from functions.sync.pulling import pull_files
from functions.sync.pushing import as_pushes, push_files
from functions.sync.renaming import after_renames
from functions.sync.reused_names import (
    MAY_BE_REPLACED,
    doubtful_merges,
    is_replaced,
    moved_to_waiting,
    moves_by_identity,
)
from functions.sync.rounds import Round
from functions.sync.steps import (
    FileState,
    Step,
    after_interrupted_push,
    decide,
    why_conflicting,
)
from functions.sync.survey import file_states, suspect_paths

_STEPS_PER_FILE = 2  # To look at it, and to bring it into step.
_GONE = "It was moved or deleted in the folder since the last sync."
_REPLACED = "It may have been renamed in the folder, where another file has its name now."


def reconcile_folder(round_: Round, *, confirm_deletions: bool) -> None:
    """Sync every file of the folder."""
    scan = current_scan(round_, None)
    round_.note_left_out(scan)
    states = _states(round_, scan, suspect_paths(round_, scan))
    found = lineages(round_, states)
    states = _without(round_, states, moved_to_waiting(round_, states))
    states = after_renames(round_, scan, states, found)
    doubtful = doubtful_merges(round_, states)
    for state in states:
        if state.path in doubtful:
            round_.add_conflict(state, MAY_BE_REPLACED)
    states = [each for each in states if each.path not in doubtful]
    by_step = _by_step(after_project_renames(round_, states), found)
    if not confirm_deletions:
        by_step[Step.PULL] = _without_doubtful_deletions(round_, scan, by_step[Step.PULL])
    _take_steps(round_, by_step, confirm_deletions)


def reconcile_paths(round_: Round, paths: Collection[str]) -> None:
    """Sync only these files. One that has left the folder waits, since it may have been renamed."""
    round_.waiting = {path: why for path, why in round_.waiting.items() if path not in paths}
    states = _states(round_, current_scan(round_, paths), paths)
    states = _without(round_, states, _maybe_moved(round_, states))
    found = lineages(round_, states)
    by_step = _by_step(after_project_renames(round_, states), found)
    gone = {each.path for each in by_step[Step.CONFLICT] if not each.folder} - set(round_.conflicts)
    gone |= {each.path for each in by_step[Step.PULL] if not each.folder}
    round_.waiting |= dict.fromkeys(gone, _GONE)
    for step in (Step.PULL, Step.CONFLICT):
        by_step[step] = [each for each in by_step[step] if each.path not in gone]
    _take_steps(round_, by_step, confirm_deletions=False)


def current_scan(round_: Round, paths: Collection[str] | None) -> Scan:
    """Scan the folder. Unless this is a preview, first mend what an interrupted write has left."""
    folder = round_.live.folder
    scan = folder.scan(paths)
    return folder.recover(scan) if round_.recorder else scan


def _states(round_: Round, scan: Scan, paths: Collection[str]) -> list[FileState]:
    round_.expect_steps(_STEPS_PER_FILE * len(paths))
    return list(file_states(round_, scan, paths)) if paths else []


def _maybe_moved(round_: Round, states: list[FileState]) -> set[str]:
    """Return the paths that may hold another document now. Only the whole folder can show that."""
    if not any(is_replaced(round_, each) for each in states):
        return doubtful_merges(round_, states)
    look = Round(round_.store, round_.live, round_.inspector, None)
    scan = current_scan(look, None)
    others = _states(look, scan, suspect_paths(look, scan))
    moved = {each.old.path for each in moves_by_identity(look, others) if each.old.folder}
    return moved | moved_to_waiting(look, others) | doubtful_merges(look, others)


def _without(round_: Round, states: list[FileState], moved: set[str]) -> list[FileState]:
    """Return the states apart from those at the paths in `moved`, which wait."""
    round_.waiting |= {each.path: _REPLACED for each in states if each.path in moved}
    return [each for each in states if each.path not in moved]


def _by_step(states: list[FileState], found: Mapping[str, Lineage]) -> dict[Step, list[FileState]]:
    by_step = defaultdict(list)
    for each in states:
        state = with_first_base(after_interrupted_push(each), found.get(each.path))
        by_step[decide(state)].append(state)
    return by_step


def _without_doubtful_deletions(
    round_: Round, scan: Scan, pulls: list[FileState]
) -> list[FileState]:
    deleted = [each for each in pulls if each.folder is None]
    deletions.check_not_emptied(round_, scan, deleted)
    if deletions.hold_if_many(round_, deleted, "folder"):
        deleted = []
    return [*deletions.certain_deletions(round_, scan, deleted), *(x for x in pulls if x.folder)]


def _take_steps(
    round_: Round, by_step: dict[Step, list[FileState]], confirm_deletions: bool
) -> None:
    _record_agreement(round_, by_step[Step.AGREE])
    pull_files(round_, by_step[Step.PULL])
    for state in by_step[Step.CONFLICT]:
        round_.add_conflict(state, why_conflicting(state))
        round_.advance()
    for state in by_step[Step.MERGE]:
        if merged := merge_file(round_, state):
            push_files(round_, as_pushes([merged]))
        else:
            round_.advance()
    pushes = as_pushes(by_step[Step.PUSH])
    deleted = [each.state for each in pushes if each.is_deletion]
    if not confirm_deletions and deletions.hold_if_many(round_, deleted, "project"):
        pushes = [each for each in pushes if not each.is_deletion]
    push_files(round_, pushes)
    round_.finish_steps()


def _record_agreement(round_: Round, states: list[FileState]) -> None:
    """Record the versions on which both sides agree, unless the database has them already."""
    round_.agree(
        {
            each.path: each.seen
            for each in states
            if each.seen != each.recorded or each.path in round_.conflicts
        }
    )
    round_.advance(len(states))
