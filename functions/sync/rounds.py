"""What the parts of one round on one folder share, and what they have done so far."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from functions.actions.diffs.inspector import Inspector
from functions.sync.disk.errors import Changed, Waiting
from functions.sync.disk.live_folders import LiveFolder
from functions.sync.disk.scanning import Scan
from functions.sync.listing import as_listed
from functions.sync.recorder import Recorder
from functions.sync.reports import SyncedFile, SyncReport
from functions.sync.steps import FileState
from ontology.errors import InvalidValue, LimitExceeded, StorageError, Unavailable
from ontology.media import File, Media
from ontology.plan import Plan
from ontology.progress import Progress, ignore_progress
from ontology.schema.model import TypeSchema
from ontology.store.read.reader import Reader
from ontology.store.records.sync_bases import Base
from ontology.store.records.sync_conflicts import (
    ConflictPlace,
    OtherChanges,
    StoredConflict,
    read_conflicts,
)
from ontology.store.store import Store


@dataclass
class Round:
    """One sync of one folder. With no `recorder` it is a preview, which changes nothing."""

    store: Store
    """The owner's store."""
    live: LiveFolder
    inspector: Inspector
    recorder: Recorder | None
    progress: Progress = ignore_progress
    ignores_bases: bool = False
    """Whether this previews a binding that would drop the bases and the conflicts."""
    pulled: dict[str, str] = field(default_factory=dict)
    pushed: dict[str, str] = field(default_factory=dict)
    merged: dict[str, str] = field(default_factory=dict)
    waiting: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    actions: list[str] = field(default_factory=list)
    renamed: dict[str, str] = field(default_factory=dict)
    """The old path of each file that was renamed in the folder, by its new one."""
    stopped: str | None = None
    """Why some or all of the work was not done."""
    _steps_done: int = 0
    _steps: int = 0

    @property
    def type_schema(self) -> TypeSchema:
        return self.store.schema.types[self.live.type]

    @cached_property
    def conflicts(self) -> dict[str, StoredConflict]:
        """The open conflicts, by path."""
        if self.ignores_bases:
            return {}
        with self.store.database.reading() as connection:
            return read_conflicts(connection, self.live.type)

    def new_store(self) -> Store:
        """Return the owner's store with uploads of its own, which are dropped when it is."""
        return self.store.as_user(None)

    def upload_from_folder(self, state: FileState, reader: Reader) -> Media:
        """Upload the folder's file. Raise `Waiting` if it has changed, or cannot be stored."""
        version = self.live.folder.read(state.path)
        if version.sha256 != state.folder:
            raise Changed
        return upload(reader, version.data, state.filename)

    def upload_stored(self, sha256: str | None, state: FileState, reader: Reader) -> Media:
        """Upload a stored version of a file, under its present name."""
        return upload(reader, self.read_stored(str(sha256), state.filename), state.filename)

    def read_stored(self, sha256: str, filename: str) -> bytes:
        """Return the content of a stored file. Raise `Waiting` if it is missing or damaged."""
        try:
            return self.store.live.stored(File(sha256, filename, 0, "")).read()
        except Unavailable:
            raise
        except StorageError as error:
            raise Waiting(error.message) from None

    def agree(self, bases: Mapping[str, Base], plans: Sequence[Plan] = ()) -> None:
        """Commit the plans, set the bases and end those files' conflicts, all or none."""
        if self.recorder and bases:
            self.actions += self.recorder.agree(bases, plans)
        for path in bases:
            self.conflicts.pop(path, None)

    def add_conflict(
        self,
        state: FileState,
        reason: str,
        places: Sequence[ConflictPlace] = (),
        other_changes: OtherChanges | None = None,
        *,
        is_blocked: bool = False,
    ) -> None:
        """List a file as a conflict, and keep the folder's version of it."""
        known = self.conflicts.get(state.path)
        reader = self.new_store().live if self.recorder else self._previewed_files
        in_folder = known.in_folder if known else None
        if sha256_of(in_folder) != state.folder:
            try:
                in_folder = self.upload_from_folder(state, reader).file if state.folder else None
            except Waiting as waiting:
                self.waiting[state.path] = waiting.reason
                return
        conflict = StoredConflict(
            state.path,
            state.base,
            state.held.file if state.held else None,
            in_folder,
            reason,
            list(places),
            is_blocked,
            state.seen.fingerprint,
            state.seen.identity,
            other_changes or OtherChanges(),
        )
        self.conflicts[state.path] = replace(conflict, since=known.since) if known else conflict
        if self.recorder and conflict != known:
            uploads = reader.uploads.own.values()
            self.recorder.add_conflict(self.conflicts[state.path], uploads, is_new=not known)

    def note_left_out(self, scan: Scan) -> None:
        """Record the files that a scan of the whole folder has skipped, or that must wait."""
        self.waiting |= scan.waiting
        self.warnings += [f"{path} is skipped. {why}" for path, why in sorted(scan.skipped.items())]

    def stop(self, reason: str) -> None:
        """Record why some or all of the work is not done."""
        if reason not in (self.stopped or ""):
            self.stopped = f"{self.stopped} {reason}" if self.stopped else reason

    def expect_steps(self, count: int) -> None:
        self._steps += count

    def advance(self, count: int = 1) -> None:
        """Report that some more steps are done."""
        if count:
            self._steps_done = min(self._steps_done + count, self._steps)
            self.progress(self._steps_done, self._steps)

    def finish_steps(self) -> None:
        self.advance(self._steps - self._steps_done)

    def add_to(self, report: SyncReport) -> None:
        """Add what this round has done to a report."""
        name = self.live.type
        for files, details in (
            (report.pulled, self.pulled),
            (report.pushed, self.pushed),
            (report.merged, self.merged),
            (report.waiting, self.waiting),
        ):
            files += [SyncedFile(name, *each) for each in sorted(details.items())]
        conflicts = [self.conflicts[path] for path in sorted(self.conflicts)]
        report.conflicts.extend(as_listed(self.live, conflicts, self._previewed_files))
        report.warnings.extend(dict.fromkeys(self.warnings))
        report.actions.extend(self.actions)

    @cached_property
    def _previewed_files(self) -> Reader:
        """Holds the folder's side of the conflicts that a preview finds, since none is stored."""
        return self.new_store().live


def upload(reader: Reader, data: bytes, filename: str) -> Media:
    """Upload a file. Raise `Waiting` if its name or size is not allowed."""
    try:
        return reader.upload(data, filename)
    except (InvalidValue, LimitExceeded) as error:
        raise Waiting(error.message) from None


def sha256_of(file: File | None) -> str | None:
    return file.sha256 if file else None
