"""Gives the objects of files that were renamed or moved in a folder their new keys."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from functions.actions.diffs.comparison import read_planned
from functions.sync.disk.errors import Waiting
from functions.sync.disk.scanning import Scan
from functions.sync.edits import FolderEdits
from functions.sync.first_bases import Lineage
from functions.sync.pulling import commit_what_can_be, record_failure
from functions.sync.rename_detection import Rename, Vanished, find_renames
from functions.sync.rounds import Round, upload
from functions.sync.steps import FileState
from functions.sync.survey import held_files
from ontology.errors import OntologyError
from ontology.history.folder_sync import LIVE_FOLDER, RENAMED, SYNC
from ontology.query.words import words_in
from ontology.store.db.chunks import chunks
from ontology.store.planning.planner import make_plan
from ontology.store.records.sync_bases import Base
from ontology.store.search.file_text import FileText, unpack

_RENAMES_PER_ACTION = 2000


def after_renames(
    round_: Round, scan: Scan, states: list[FileState], lineages: Mapping[str, Lineage]
) -> list[FileState]:
    """Pull the renames among these files, and return the states as they are then.

    A base moves with its object, so that an edit on either side is found as for any other file.
    """
    if not (vanished := list(_vanished(round_, states, lineages))):
        return states
    appeared = [each for each in states if each.folder and not (each.base or each.project)]
    taken = held_files(round_, [each.path for each in appeared])
    free = [each for each in appeared if each.path not in taken]
    renames = find_renames(vanished, free, scan.files, partial(_word_counts, round_))
    handled = {state.path for rename in renames for state in rename}
    remaining = [each for each in states if each.path not in handled]
    for chunk in chunks(renames, _RENAMES_PER_ACTION):
        commit_what_can_be(
            chunk, lambda some: remaining.extend(_commit(round_, some)), partial(_fail, round_)
        )
        round_.advance(len(chunk))
    return remaining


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


def _word_counts(round_: Round, rename: Rename) -> tuple[Counter[str], Counter[str]]:
    """Count the words of a vanished file and of a new one. One that cannot be read has none."""
    old, new = rename
    reader = round_.new_store().live
    try:
        before = round_.read_stored(str(old.base or old.project), old.filename)
        files = [upload(reader, before, old.filename), round_.upload_from_folder(new, reader)]
    except Waiting:
        return Counter(), Counter()
    old_words, new_words = (
        Counter(words_in([unpack(x.packed)] if isinstance(x, FileText) and x.packed else []))
        for x in round_.inspector.extract(files, partial(read_planned, reader))
    )
    return old_words, new_words


def _commit(round_: Round, renames: Sequence[Rename]) -> list[FileState]:
    """Rename these objects as one action, and return the files' states at their new paths."""
    new_paths = {old.path: new.path for old, new in renames}
    with round_.store.snapshot(bulk=True) as snapshot:
        edits = FolderEdits(snapshot, round_.type_schema, round_.live.property)
        plan = make_plan(SYNC, edits.of_renames(new_paths), snapshot)
    plan = replace(plan, parameters={LIVE_FOLDER: round_.live.type, RENAMED: new_paths})
    if not round_.recorder:
        round_.store.rehearse(plan)
    created = {each.key: each.after or {} for each in plan.changes if each.kind == "create"}
    moved = [
        replace(new, recorded=old.recorded, held=created[new.path][round_.live.property])
        for old, new in renames
    ]
    round_.agree(dict.fromkeys(new_paths, Base()) | {x.path: x.recorded for x in moved}, [plan])
    for old_path, new_path in new_paths.items():
        round_.renamed[new_path] = old_path
        round_.pulled[new_path] = f"renamed from {old_path}"
    return moved


def _fail(round_: Round, rename: Rename, error: OntologyError) -> None:
    what = f"It was renamed to {rename.new.path} in the folder, but the project cannot take that."
    record_failure(round_, rename.old, error, what)
    round_.waiting[rename.new.path] = f"It was renamed from {rename.old.path}, which is held up."
