"""`Project`: a folder's objects, functions and actions, ready for use."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from functions.actions import submission
from functions.actions.approval import ApproveOptions, Approver
from functions.actions.approvers import check_may_propose
from functions.actions.client_calls import ProjectCalls
from functions.actions.diffs.listing import checked_page, list_changes
from functions.actions.editing import call_of
from functions.actions.operations import CommitPlan, Import, Operation, Undo
from functions.actions.outcome import Outcome
from functions.actions.overviews import prepare_overview, prepare_overview_after
from functions.actions.reasons import checked_reason
from functions.actions.refreshing import Refresher
from functions.actions.rights import rights_in
from functions.actions.rules import Rules
from functions.actions.runner import Runner
from functions.actions.single_action import SingleAction
from functions.actions.submission import SubmitOptions
from functions.actions.undo_forecast import UndoForecast
from functions.actions.undo_rights import may_undo
from functions.argument_checks import (
    LeaveOut,
    checked_id,
    checked_name,
    checked_path,
    checked_subjects,
    checked_type_name,
)
from functions.batches.refreshing import BatchRefresh
from functions.batches.runner import BatchRunner
from functions.batches.starting import BatchRequest, BatchSample
from functions.batches.whole_batch import WholeBatch
from functions.execution.protocol.inspection import Page
from functions.folders import find_project
from functions.live_folders import LiveFolders, R
from functions.loading.config import read_config
from functions.runtime import Runtime
from ontology.client.calls import Arguments
from ontology.client.object_set import ObjectSet
from ontology.context import current_backend
from ontology.errors import InvalidValue, OntologyError, Refused
from ontology.history.entries import Entry, EntrySummary, with_readable_files
from ontology.history.log import Log
from ontology.notices import collect_or_warn, collecting_notices
from ontology.plan import BatchReceipt, Change, FileChanges, FileDiff, Plan, Receipt
from ontology.progress import Progress, Track, ignore_progress, untracked
from ontology.schema.access import Access, User
from ontology.schema.model import TypeSchema
from ontology.schema.object_type import ObjectType
from ontology.store.records.batches import find_batch
from ontology_sdk import FoundryClient

if TYPE_CHECKING:
    from functions.sync.reports import FolderStatus, SyncConflict, SyncReport
    from functions.tools import Tool
    from ontology.transfer.exporting import Export, Exported

StrPath = str | os.PathLike[str]
_NO_OPTIONS = SubmitOptions()


class Project:
    """An open project, as one user sees it. Get one from `Project.open`.

    It is safe to share between threads. Failures raise subclasses of `ontology.OntologyError`.
    """

    client: FoundryClient
    """The client that reads this project's objects, with this user's grants."""

    def __init__(self, runtime: Runtime, user: User | None) -> None:
        whole, sandbox = runtime.catalog, runtime.sandbox
        rules = Rules(runtime.config, whole, user)
        access = Access(user)
        view = access.view(whole.schema) if user else None
        self.folder = runtime.folder
        self.runtime = runtime
        self.rules = rules
        self.store = runtime.store.as_user(user)
        self.catalog = whole.narrowed(view, rules.withheld(), rights_in(whole.schema, access))
        outdated = runtime.outdated_proposals
        user_named = runtime.config.user_named
        self.log = Log(self.store.live, rules.own_approvers, outdated.compared_anew, user_named)
        self.approver = Approver(self.store, runtime.config, whole, outdated)
        self.refresher = Refresher(self.store, runtime.config, whole, self.open_log, self._run_as)
        self._runner = Runner(whole, self.catalog, rules, self.store, sandbox, runtime.inspector)
        reopen = partial(Project.open, self.folder, user=self.store.user_name)
        self.batch_runner = BatchRunner(self._runner, self._in_use, reopen)
        self._live_folders = LiveFolders(runtime, self.store)
        self._resources = ExitStack()
        self.store.live.calls = ProjectCalls(whole, self.call, self.preview_operation, self.submit)
        self.client = FoundryClient.on(self.store.live)

    @classmethod
    def open(cls, folder: StrPath | None = None, *, user: str | None = None) -> Self:
        """Open a project, by default the nearest, as its owner or as one of its users.

        Until the project is closed, `FoundryClient()` is its client.
        """
        path = find_project() if folder is None else Path(folder).expanduser().resolve()
        config = read_config(path)
        acting = config.user_named(user)
        with ExitStack() as resources:
            project = cls(resources.enter_context(closing(Runtime(path, config))), acting)
            resources.enter_context(project._as_current(shared=True))
            project._resources = resources.pop_all()
        return project

    def as_user(self, name: str | None) -> Self:
        """Return the same project for another user, or with None for the owner.

        It closes when this project does.
        """
        return type(self)(self.runtime, self.runtime.config.user_named(name))

    def close(self) -> None:
        """Stop the sandbox and close the database. Leaving a `with` block does the same."""
        self._resources.close()

    def __enter__(self) -> Self:
        # Made current again, since another project may have been opened in between.
        self._resources.enter_context(self._as_current(shared=True))
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    # Functions and actions.

    def call(self, name: str, parameters: Arguments | None = None) -> Any:
        """Call a function and return its value. This changes nothing, even for an action."""
        with collecting_notices() as notices:
            outcome = self.run(name, parameters or {})
        for notice in notices:
            collect_or_warn(notice)
        return outcome.value

    def preview(self, action: str, parameters: Arguments | None = None) -> Plan:
        """Run an action and return the plan of what it would change. Nothing is applied."""
        return self.preview_operation(call_of(action, parameters or {}, self.rules))

    def commit(self, plan: Plan, *, summary: str | None = None) -> Receipt:
        """Apply exactly this plan, and run no code. Raise `Conflict` if the data have changed."""
        if not isinstance(plan, Plan):
            raise InvalidValue(f"commit takes what preview returns, not a {type(plan).__name__}.")
        return self.submit(CommitPlan(plan), SubmitOptions(summary=summary))

    def apply(
        self,
        action: str,
        parameters: Arguments | None = None,
        *,
        idempotency_key: str | None = None,
        summary: str | None = None,
    ) -> Receipt:
        """Run an action and commit its edits, all or none. After a conflict, it runs again.

        With a key, a repeat of the same call changes nothing, and returns the first receipt.
        `summary` says what the change is for, and is its title for reviewers and in the history.
        """
        options = SubmitOptions(idempotency_key, summary=summary)
        return self.submit(call_of(action, parameters or {}, self.rules), options)

    def apply_each(
        self,
        action: str,
        parameter: str,
        objects: ObjectSet,
        parameters: Arguments | None = None,
        *,
        workers: int | None = None,
        ray: str | None = None,
        idempotency_key: str | None = None,
        summary: str | None = None,
        progress: Progress = ignore_progress,
    ) -> BatchReceipt:
        """Apply an action once for each object, as `parameter`, each in its own transaction.

        It carries on past failures. Until every object is done, the same call resumes the batch.
        `progress` is called with the number of objects done and the total.
        """
        request = BatchRequest(action, parameter, objects, parameters or {})
        with self._in_use():
            self.batch_runner.check_options(action, workers, ray)
            options = SubmitOptions(idempotency_key, progress=progress, summary=summary)
            batch = request.start(self._runner, options)
            try:
                receipt = self.batch_runner.run(batch, options, workers, ray)
            except (OntologyError, KeyboardInterrupt):  # What it has done is due in the folders.
                self._live_folders.after_commit(Plan(action, []).receipt(batch.id, "incomplete"))
                raise
            return self._after_commit(receipt)

    def tools(self, *, propose: bool = False, outbox: StrPath | None = None) -> list["Tool"]:
        """Return this user's tools, for any function-calling loop.

        With `propose`, every action becomes a proposal. With `outbox`, a tool can export files
        to that folder.
        """
        from functions.sync.disk.overlaps import check_outbox
        from functions.tools import ToolOptions, toolbox

        if propose:
            check_may_propose(self.runtime.config, self.store.user_name)
        folder = None if outbox is None else Path(outbox).expanduser().resolve()
        if folder:
            check_outbox(folder, self.folder, self.runtime.config)
        return toolbox.text_tools(self, ToolOptions(propose=propose, outbox=folder))

    # History and proposals.

    def history(
        self,
        *,
        user: str | None = None,
        action: str | None = None,
        type: type[ObjectType] | str | None = None,
        key: Any = None,
        before: str | None = None,
        limit: int = 50,
        group_batches: bool = False,
    ) -> list[EntrySummary]:
        """Return the applied actions that this user may see, the latest first.

        `user` is a name, or "owner". With `type`, and perhaps `key`, only the actions that changed
        such an object are listed. For the next page, pass the last entry's id as `before`.
        With `group_batches`, a batch is one entry, and not one for each of its objects.
        """
        if not isinstance(limit, int) or limit < 1:
            raise InvalidValue("`limit` must be a whole number of at least 1.")
        user = checked_name("user", user)
        action = checked_name("action", action)
        with self._in_use():
            filters = user, action, self._target(type, key)
            entries = self.log.entries(limit, *filters, before, group_batches=group_batches)
        return [entry.abridged() for entry in entries]

    def proposals(self, *, include_decided: bool = False) -> list[EntrySummary]:
        """Return the waiting proposals that this user may see, the oldest first.

        A batch appears as one proposal, once it has ended.
        """
        with self.open_log(checks_staleness=True) as log:
            return [entry.abridged() for entry in log.proposals(pending_only=not include_decided)]

    def entry(self, id: str) -> Entry:
        """Return an action, proposal or batch, with each change that this user may see.

        The files in its changes can be read, as they were then. Raise `UnknownName` if there is no
        such id, or if the user may see nothing of the entry.
        """
        with self.open_log(checks_staleness=True) as log:
            return with_readable_files(log.entry(checked_id(id)), log.reader)

    def file_changes(
        self,
        source: Plan | str,
        file: FileDiff | str | None = None,
        *,
        offset: int = 0,
        limit: int | None = 200,
    ) -> FileChanges:
        """Return a page of all the changes inside one file, each with its whole text.

        `source` is a preview's plan, or the id of an action, proposal or batch. `file` is one of
        its diffs, a text such as "Contract/c-1/file", or a filename. Leave it out if there is only
        one. With `limit=None`, the page holds all the rest.
        """
        return self.page_of_changes(source, file, checked_page(offset, limit))

    def approve(
        self, id: str, *, anyway: bool = False, leave_out: LeaveOut = (), reason: str | None = None
    ) -> Receipt:
        """Commit a proposal, or a batch of them. Raise `Stale` if the data have changed.

        With `anyway`, it goes ahead if only data that its code read have changed. `leave_out` lists
        objects that must not change, as pairs of a type and a key, and `reason` tells the submitter
        why. That is only for `execute_code_with_edits` and batches.
        """
        with self._in_use():
            chosen = checked_subjects(leave_out, self.catalog.schema)
            options = ApproveOptions(anyway, chosen, checked_reason(reason))
            receipt = self._live_folders.after_commit(self._recorded(id).approve(options))
            prepare_overview(self.runtime.store, id)
            return receipt

    def reject(self, id: str, reason: str) -> None:
        """Reject a proposal, or a batch of them, with a reason for its submitter to read."""
        with self._in_use():
            self._recorded(id).reject(reason)
            prepare_overview(self.runtime.store, id)

    def refresh(self, id: str) -> Receipt:
        """Run a stale proposal again as its submitter, and return the new proposal's receipt.

        The old one is withdrawn, and nothing is applied. Of a batch, only the stale parts run.
        Raise `Refused`, and leave it waiting, if it is not stale or its action now fails.
        """
        with self._in_use():
            batch = find_batch(self.store.database, checked_id(id))
            refresher = self.refresher
            receipt = BatchRefresh(batch, refresher).run() if batch else refresher.refresh(id)
            prepare_overview(self.runtime.store, id)
            prepare_overview_after(self.runtime.store, receipt)
            return receipt

    def preview_undo(self, id: str) -> Plan:
        """Return the plan that would take an action back. For a batch, it is only a sample.

        Its warnings say what of a batch cannot be undone, and whose approval the undo needs.
        """
        return self.preview_operation(Undo(id))

    def undo(
        self,
        id: str,
        *,
        idempotency_key: str | None = None,
        summary: str | None = None,
        progress: Progress = ignore_progress,
    ) -> Receipt:
        """Take an applied action back, as a new action, or a batch, as a new batch.

        Raise `CannotUndo` if a later change stands in the way. `progress` is for a batch.
        """
        return self.submit(
            Undo(id), SubmitOptions(idempotency_key, progress=progress, summary=summary)
        )

    # Import and export.

    def preview_import(self, type: type[ObjectType] | str, path: StrPath, **options: Any) -> Plan:
        """Return the plan of what `import_from` would change. Nothing is applied."""
        return self.preview_operation(self.import_operation(type, path, options))

    def import_from(
        self,
        type: type[ObjectType] | str,
        path: StrPath,
        *,
        idempotency_key: str | None = None,
        summary: str | None = None,
        **options: Any,
    ) -> Receipt:
        """Create or update objects from a table or a folder of documents, as one action.

        The options are those of `ontofn import`: `date_order`, `decimal`, `encoding`, `files_in`,
        `header_row`, `separator` and `sheet`, and the lists `null` and `skip`. Raise `BadInput` if
        the file cannot be read, or could be read in two ways.
        """
        operation = self.import_operation(type, path, options)
        return self.submit(operation, SubmitOptions(idempotency_key, summary=summary))

    def export_to(
        self,
        type: type[ObjectType] | str,
        path: StrPath,
        *,
        force: bool = False,
        changed_by: str | None = None,
    ) -> "Exported":
        """Write a type's objects as a table, or its files into a folder.

        Only `force` overwrites a file. With `changed_by`, an action's id, only the files that the
        action stored are written.
        """
        with self.open_export(type, force=force) as export:
            return self.write_export(export, path, changed_by)

    # Live folders.

    def sync(
        self,
        *,
        confirm_deletions: bool = False,
        rebind: bool = False,
        progress: Progress = ignore_progress,
    ) -> "SyncReport":
        """Bring the live folders and the project into step, and report what was done.

        Only the owner may. Raise `SyncStopped` if a folder is missing, is bound to another database
        (unless `rebind`), or has many deletions (unless `confirm_deletions`). `progress` is called
        with the number of a folder's steps that are done, and the total.
        """
        with self._in_use():
            syncer = self._live_folders.syncer()
            return syncer.sync(
                confirm_deletions=confirm_deletions, rebind=rebind, progress=progress
            )

    def preview_sync(
        self, *, rebind: bool = False, progress: Progress = ignore_progress
    ) -> "SyncReport":
        """Return what `sync` would do. Nothing is changed, in the project or in a folder."""
        with self._in_use():
            return self._live_folders.syncer().preview(rebind=rebind, progress=progress)

    def conflicts(self, type: type[ObjectType] | str | None = None) -> list["SyncConflict"]:
        """Return the open conflicts of the live folders, on the files that this user may read."""
        with self._in_use():
            return self._live_folders.conflicts(self.type_schema(type).name if type else None)

    def settle(
        self,
        path: str,
        keep: Literal["folder", "project"],
        *,
        type: type[ObjectType] | str | None = None,
        version: str | None = None,
    ) -> "SyncReport":
        """End a conflict by keeping the folder's or the project's version. Only the owner may.

        The other version stays in the history. Raise `Refused` if it has changed since the conflict
        was listed, or if the conflict no longer has this `version`. `type` says which folder is
        meant, if several have a conflict at this path.
        """
        with self._in_use():
            type_name = self.type_schema(type).name if type else None
            return self._live_folders.syncer().settle(path, keep, type_name, version)

    # What follows, and every attribute but `client`, serves the command line and the servers. It
    # is not a stable interface.

    def sync_status(self) -> list["FolderStatus"]:
        """Return how the last sync of each live folder ended. Only the owner may ask."""
        with self._in_use():
            return self._live_folders.statuses()

    def preview_operation(self, operation: Operation) -> Plan:
        """Return the plan of any operation. Every preview passes through here."""
        with self._in_use():
            if isinstance(operation, Undo):
                return self._recorded(operation.id).preview_undo()
            return submission.preview(self._runner, operation)

    def submit(self, operation: Operation, options: SubmitOptions = _NO_OPTIONS) -> Receipt:
        """Apply or propose any operation. Every such request passes through here."""
        with self._in_use():
            if options.propose:
                check_may_propose(self.runtime.config, self.store.user_name)
            if isinstance(operation, Undo):
                receipt = self._recorded(operation.id).undo(options)
            else:
                receipt = submission.submit(self._runner, operation, options)
            return self._after_commit(receipt)

    def run(self, name: str, parameters: Arguments) -> Outcome:
        """Call a function, and return its value with its output and notices."""
        with self._in_use():
            return self._runner.call(name, parameters)

    def page_of_changes(
        self, source: Plan | str, file: FileDiff | str | None, page: Page
    ) -> FileChanges:
        """Do the work of `file_changes`, for a page that may divide long texts into parts."""
        with self.open_log() as log:
            subject = source if isinstance(source, Plan) else log.entry(checked_id(source))
            return list_changes(subject, file, page, log.reader, self.runtime.inspector)

    def index_files(
        self, track: Track = untracked, should_stop: Callable[[], bool] = lambda: False
    ) -> int:
        """Index the files that no search has read yet, whoever may see them, and count them.

        A search reads what it needs by itself, so this only spares the first one a wait.
        """
        files = self.store.live.file_search
        with self._in_use():
            return files.index_ahead(track, should_stop) if files else 0

    def sample_batch(self, request: BatchRequest) -> BatchSample:
        """Preview a batch's action for its first few objects."""
        with self._in_use():
            return request.sample(self._runner)

    def obstacle_to_approval(self, entry: Entry) -> OntologyError | None:
        """Return the error that approving this entry now would raise, or None."""
        with self._in_use():
            return self._recorded(entry.id).obstacle(entry)

    def left_out_by(self, id: str, leave_out: LeaveOut) -> list[Change]:
        """Return all the changes that `approve` would leave out, if it were given these objects."""
        with self._in_use():
            return self._recorded(id).left_out_by(checked_subjects(leave_out, self.catalog.schema))

    def forecast_undo(self, id: str) -> UndoForecast:
        """Return the preview of an undo, with what `preview_undo` says only in words."""
        with self._in_use():
            return self._recorded(id).forecast_undo()

    def may_undo(self, entry: Entry) -> bool:
        """Return whether an entry is not undone, and this user has the rights to take it back."""
        with self.open_log() as log:
            return may_undo(entry, self._runner.rules, log.reader)

    def import_operation(
        self,
        type: type[ObjectType] | str,
        path: StrPath,
        options: dict[str, Any],
        track: Track = untracked,
    ) -> Import:
        """Check an import's arguments, and return it as an operation."""
        from ontology.transfer.reading.option_checks import import_options

        type_schema, source = self.type_schema(type), checked_path(path)
        operation = Import(type_schema, source, import_options(options), track)
        if (live := self.runtime.live_folders.get(type_schema.name)) is None:
            return operation
        from functions.sync.disk.overlaps import check_import

        check_import(live, source)
        return replace(operation, live_property=live.property)

    @contextmanager
    def open_export(
        self, type: type[ObjectType] | str, track: Track = untracked, *, force: bool = False
    ) -> Iterator["Export"]:
        """Yield an export of this type, from one snapshot of the data."""
        from functions.sync.disk.overlaps import check_export
        from ontology.history.versions import known_digests
        from ontology.transfer.exporting import Export

        with self._in_use(), self.store.snapshot() as snapshot:
            exported = self.type_schema(type)
            known = partial(known_digests, snapshot, exported)
            check_destinations = partial(check_export, self.runtime.live_folders)
            yield Export(snapshot, exported, track, known, check_destinations, force)
        for notice in snapshot.notices:
            collect_or_warn(notice)

    def write_export(self, export: "Export", path: StrPath, changed_by: str | None) -> "Exported":
        """Write the whole type or, with `changed_by`, only the files that this action stored."""
        if changed_by is None:
            return export.to_path(checked_path(path))
        return export.files_of(
            Log(export.snapshot).entry(checked_id(changed_by)).changes, checked_path(path)
        )

    @contextmanager
    def open_log(self, *, checks_staleness: bool = False) -> Iterator[Log]:
        """Yield the log on a snapshot of its own, through which proposals' files can be read."""
        with self._in_use(), self.store.snapshot() as snapshot:
            yield replace(self.log, reader=snapshot, checks_staleness=checks_staleness)

    def type_schema(self, type: type[ObjectType] | str) -> TypeSchema:
        """Return the schema of an object type, given as its class or its name."""
        return self.catalog.schema.type_named(checked_type_name(type))

    def _after_commit(self, receipt: R) -> R:
        """Write the files that are due in live folders, and only then store an overview."""
        receipt = self._live_folders.after_commit(receipt)
        prepare_overview_after(self.runtime.store, receipt)
        return receipt

    def _recorded(self, id: str) -> SingleAction | WholeBatch:
        """Return the batch with this id, or else the single action or proposal."""
        if batch := find_batch(self.store.database, checked_id(id)):
            return WholeBatch(batch, self.log, self.approver, self.batch_runner)
        return SingleAction(id, self.approver, self._runner)

    def _target(self, type: type[ObjectType] | str | None, key: Any) -> tuple[str, Any] | None:
        if type is None:
            if key is not None:
                raise InvalidValue("A key needs the type that it belongs to. Give the type too.")
            return None
        type_schema = self.type_schema(type)
        if key is None:
            return type_schema.name, None
        primary_key = type_schema.key
        return type_schema.name, (
            primary_key.parse_text(key) if isinstance(key, str) else primary_key.accept(key)
        )

    @contextmanager
    def _run_as(self, name: str | None) -> Iterator[Runner]:
        """Yield another user's runner, with their view of the project current in this thread."""
        other = self.as_user(name)
        with other._in_use():
            yield other._runner

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        """Make this project current in this thread, or refuse if it is closed."""
        if self.runtime.closed:
            raise Refused("The project is closed. Use it inside its `with` block.")
        with self._as_current(shared=False):
            yield

    @contextmanager
    def _as_current(self, *, shared: bool) -> Iterator[None]:
        with (
            current_backend.set_to(self.store.live, shared=shared),
            self.runtime.code.as_current(shared=shared),
            self.catalog.as_current(shared=shared),
        ):
            yield
