"""Syncs a project's live folders. `Project` offers this to the owner."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import partial
from typing import get_args

from functions.actions.diffs.inspector import Inspector
from functions.sync.binding import (
    Marker,
    are_bases_valid,
    check_binding,
    check_may_bind,
    new_binding,
)
from functions.sync.disk.errors import FolderUnavailable
from functions.sync.disk.live_folders import LiveFolder
from functions.sync.idle import InStep, is_idle
from functions.sync.listing import visible_conflicts
from functions.sync.reconciling import reconcile_folder, reconcile_paths
from functions.sync.recorder import Recorder
from functions.sync.reports import SyncReport
from functions.sync.rounds import Round
from functions.sync.settling import Side, settle
from functions.sync.turns import Turn, why_stopped
from ontology.errors import InvalidValue, SyncBusy, SyncStopped, UnknownName, brief, no_such
from ontology.progress import Progress, ignore_progress
from ontology.store.records.sync_folders import Binding, read_binding
from ontology.store.records.sync_leases import Lease
from ontology.store.store import Store

_PATIENCE_SECONDS = 30
_PATIENCE_AFTER_COMMIT_SECONDS = 5


@dataclass(frozen=True)
class Syncer:
    """Runs rounds on live folders, with the owner's store."""

    store: Store
    inspector: Inspector
    folders: Mapping[str, LiveFolder]
    overridden_database: str | None
    """The project's own database, if the store is on another that stands in for it."""
    in_step: dict[str, InStep]
    """Outlasts the syncer, for `is_idle`."""

    def sync(self, *, confirm_deletions: bool, rebind: bool, progress: Progress) -> SyncReport:
        """Sync each folder. Then raise `SyncStopped` if any of them stopped."""
        rounds = []
        busy = 0
        for live in self.folders.values():
            look = Round(self.store, live, self.inspector, None)
            if not rebind and is_idle(look, self.in_step):
                rounds.append(look)
                continue
            round_, recorder = self._round(live, progress)
            rounds.append(round_)
            work = partial(self._sync_folder, round_, recorder, confirm_deletions, rebind)
            try:
                Turn(round_, recorder.lease, None).run(work, _PATIENCE_SECONDS)
            except SyncBusy as error:
                round_.stop(error.message)
                busy += 1
        is_only_busy = busy == sum(bool(each.stopped) for each in rounds)
        return _report(rounds, SyncBusy if is_only_busy else SyncStopped)

    def preview(self, *, rebind: bool, progress: Progress) -> SyncReport:
        """Return what a sync would do, and change nothing."""
        rounds = [
            Round(self.store, x, self.inspector, None, progress) for x in self.folders.values()
        ]
        for round_ in rounds:
            try:
                round_.ignores_bases = not self._would_keep_bases(round_.live, rebind)
                reconcile_folder(round_, confirm_deletions=False)
            except (SyncStopped, FolderUnavailable) as error:
                round_.stop(why_stopped(error))
        return _report(rounds)

    def sync_paths(self, type_name: str, paths: Collection[str]) -> Round:
        """Sync a few files of a folder that is bound already, and return the round."""
        live = self.folders[type_name]
        work = partial(reconcile_paths, paths=paths)
        return self._on_paths(live, paths, work, _PATIENCE_AFTER_COMMIT_SECONDS)

    def settle(
        self, path: str, keep: Side, type_name: str | None, version: str | None
    ) -> SyncReport:
        """Settle the conflict at this path, in the folder of one type or the only one with it."""
        if keep not in get_args(Side):
            raise InvalidValue(f'`keep` must be "folder" or "project", not {brief(keep)}.')
        conflicts = [
            x for live in self.folders.values() for x in visible_conflicts(self.store, live)
        ]
        types = [
            each.type for each in conflicts if each.path == path and type_name in (None, each.type)
        ]
        if not types:
            raise UnknownName(no_such("The sync", "conflict on", path, (x.path for x in conflicts)))
        if len(types) > 1:
            raise InvalidValue(
                f"{' and '.join(types)} each have a conflict on {path}. Name a type."
            )
        work = partial(settle, path=path, keep=keep, version=version)
        report = _report([self._on_paths(self.folders[types[0]], [path], work, _PATIENCE_SECONDS)])
        report.conflicts.extend(each for each in conflicts if each.type != types[0])
        return report

    def _on_paths(
        self,
        live: LiveFolder,
        paths: Collection[str],
        work: Callable[[Round], None],
        patience: float,
    ) -> Round:
        round_, recorder = self._round(live, ignore_progress)

        def checked_work() -> None:
            recorder.check_binding(_refuse_to_bind)
            work(round_)

        Turn(round_, recorder.lease, paths).run(checked_work, patience)
        return round_

    def _round(self, live: LiveFolder, progress: Progress) -> tuple[Round, Recorder]:
        store = self.store.grouping_events(f"sync of {live.type}")
        recorder = Recorder(store, live, Lease(live.type))
        return Round(store, live, self.inspector, recorder, progress), recorder

    def _sync_folder(
        self, round_: Round, recorder: Recorder, confirm_deletions: bool, rebind: bool
    ) -> None:
        if rebind:
            recorder.rebind()
        else:
            recorder.check_binding(partial(check_may_bind, overridden=self.overridden_database))
        reconcile_folder(round_, confirm_deletions=confirm_deletions)

    def _would_keep_bases(self, live: LiveFolder, rebind: bool) -> bool:
        """Return whether a sync would use the stored bases. Raise `SyncStopped` as it would."""
        database = self.store.database
        marker = Marker.read(live.folder)  # First, or a running sync could put it ahead.
        with database.reading() as connection:
            stored = read_binding(connection, live.type)
        if rebind:
            return are_bases_valid(stored, marker)
        here = new_binding(live.folder, database)
        check_binding(stored, marker, here)
        if marker is None:
            check_may_bind(here, self.overridden_database)
        return marker is not None


def _refuse_to_bind(here: Binding) -> None:
    raise SyncStopped(f"The folder {here.folder} was never synced. Run `ontofn sync`.")


def _report(rounds: list[Round], stop: type[SyncStopped] = SyncStopped) -> SyncReport:
    """Return the report of these rounds. If any of them stopped, raise `stop` with it."""
    report = SyncReport()
    for round_ in rounds:
        round_.add_to(report)
    if reasons := [each.stopped for each in rounds if each.stopped]:
        error = stop("\n".join(reasons))
        error.report = report
        raise error
    return report
