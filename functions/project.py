"""`Project`: a folder's objects, functions and actions, ready for use."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from functions.actions.approval import Approver
from functions.actions.client_calls import ProjectCalls
from functions.actions.rights import rights_in
from functions.actions.rules import Rules
from functions.actions.runner import Outcome, Runner, recorded_parameters
from functions.actions.submission import SubmitOptions, Submitter
from functions.batches.lifecycle import Batches
from functions.batches.runner import BatchRunner, Progress
from functions.folders import find_project
from functions.loading.config import read_config
from functions.runtime import Runtime
from ontology.client.backend import Backend
from ontology.client.calls import Arguments
from ontology.client.object_set import ObjectSet
from ontology.context import current_backend
from ontology.errors import InvalidValue, Refused, showing_output
from ontology.history.log import Log
from ontology.history.undo import UNDO
from ontology.plan import BatchReceipt, Plan, Receipt
from ontology.schema.access import Access, User
from ontology.transfer.edit_source import EditSource
from ontology_sdk import FoundryClient

if TYPE_CHECKING:
    from functions.tools import Tool

_PLAIN = SubmitOptions()


def _unwatched(_done: int, _total: int) -> None:
    pass


class Project:
    """Safe to share between threads. Failures raise subclasses of `ontology.OntologyError`."""

    def __init__(self, runtime: Runtime, user: User | None) -> None:
        whole = runtime.catalog
        self.folder = runtime.folder
        self.runtime = runtime
        self.store = runtime.store.as_user(user)
        self._rules = Rules(runtime.config, whole, user)
        access = Access(user)
        view = access.view(whole.schema) if user else None
        self.catalog = whole.narrowed(view, self._rules.withheld(), rights_in(whole.schema, access))
        self.log = Log(self.store.live, self._rules.own_approvers)
        self._runner = Runner(whole, self.catalog, self._rules, self.store, runtime.sandbox)
        self.approver = Approver(self.store, runtime.config, whole)
        batch_runner = BatchRunner(
            self.store, self._rules, self._runner, runtime.sandbox, self._in_use
        )
        reopen = partial(Project.open, self.folder, user=user.name if user else None)
        self.batches = Batches(
            self.store, self.catalog, self.log, batch_runner, self.approver, reopen
        )
        self._resources = ExitStack()
        self.store.live.calls = ProjectCalls(whole, self.call, self.preview_batch, self.apply_batch)
        self.client = FoundryClient.on(self.store.live)

    @classmethod
    def open(cls, folder: str | os.PathLike[str] | None = None, *, user: str | None = None) -> Self:
        """Open a project, by default the nearest, as its owner or as one of its users.

        Until it is closed, `FoundryClient()` is its client.
        """
        path = find_project() if folder is None else Path(folder).expanduser().resolve()
        config = read_config(path)
        acting = config.user_named(user)
        with ExitStack() as resources:
            project = cls(resources.enter_context(closing(Runtime(path, config))), acting)
            resources.enter_context(project._as_current(shared=True))
            project._resources = resources.pop_all()
        return project

    def call(self, name: str, parameters: Arguments | None = None) -> Any:
        """A function's value. This changes nothing, even for an edit function."""
        return self.run(name, parameters or {}).value

    def preview(self, action: str, parameters: Arguments | None = None) -> Plan:
        """What applying an action would change."""
        return self.preview_batch(action, [parameters or {}])

    def commit(self, plan: Plan) -> Receipt:
        """Apply that very plan, running no code. It is refused if the data have moved under it."""
        if not isinstance(plan, Plan):
            raise InvalidValue(f"commit takes what preview returns, not a {type(plan).__name__}.")
        return self._submit(plan.action, plan.parameters, lambda: plan, _PLAIN, rerun=False)

    def apply(
        self,
        action: str,
        parameters: Arguments | None = None,
        *,
        idempotency_key: str | None = None,
    ) -> Receipt:
        """Run an action and commit its edits, all or none. A conflict runs it again.

        With a key, a repeat of the same call changes nothing, and gives the first one's receipt.
        """
        return self.apply_batch(action, [parameters or {}], SubmitOptions(idempotency_key))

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
        progress: Progress = _unwatched,
    ) -> BatchReceipt:
        """Apply an action once for each object, as `parameter`, each in its own transaction.

        It carries on past failures. Until every object is done, the same call resumes the batch.
        """
        with self._in_use():
            self.batches.check_means(action, workers, ray)
            batch = self.batches.start(
                action, parameter, objects, parameters or {}, idempotency_key
            )
            return self.batches.run(batch, workers, progress, ray)

    def undo(self, id: str) -> Receipt:
        """Take an applied action back, as a new action; or a batch, as a new batch."""
        return self.apply_undo(id, _PLAIN)

    def approve(self, id: str, *, anyway: bool = False) -> Receipt:
        """Commit a proposal; `anyway`, even if data that its code only read have moved."""
        with self._in_use():
            batch = self.batches.find(id)
            return (
                self.batches.approve(batch, anyway) if batch else self.approver.approve(id, anyway)
            )

    def reject(self, id: str, reason: str) -> None:
        with self._in_use():
            if batch := self.batches.find(id):
                self.batches.reject(batch, reason)
            else:
                self.approver.reject(id, reason)

    def tools(
        self, *, propose: bool = False, outbox: str | os.PathLike[str] | None = None
    ) -> list["Tool"]:
        """This user's tools, for any function-calling loop.

        With `propose`, every action becomes a proposal. With `outbox`, a tool can export files
        to that folder.
        """
        from functions.tools import ToolOptions, toolbox

        folder = None if outbox is None else Path(outbox).expanduser().resolve()
        return toolbox.text_tools(self, ToolOptions(propose=propose, outbox=folder))

    def as_user(self, name: str | None) -> Self:
        """The same project for another user, or the owner. It closes with this one."""
        return type(self)(self.runtime, self.runtime.config.user_named(name))

    def close(self) -> None:
        self._resources.close()

    def __enter__(self) -> Self:
        # Again, since another project may have been opened in between.
        self._resources.enter_context(self._as_current(shared=True))
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    # What follows, and every attribute but `client`, serves the command line and the servers. It
    # is not a stable interface.

    def run(self, name: str, parameters: Arguments) -> Outcome:
        """Like `call`, with the output and notices beside the value."""
        with self._in_use():
            return self._runner.call(name, parameters)

    def preview_batch(self, action: str, calls: Sequence[Arguments]) -> Plan:
        self.catalog.check_offered(action)
        self._rules.check_previewable(action)
        return self._preview(lambda: self._runner.plan(action, calls))

    def apply_batch(
        self, action: str, calls: Sequence[Arguments], request: SubmitOptions = _PLAIN
    ) -> Receipt:
        self.catalog.action_named(action)
        if request.ask_first:
            self._rules.check_previewable(action)
        parameters = request.idempotency_key and recorded_parameters(calls)
        rerun = not self._rules.is_trusted(action)
        return self._submit(
            action, parameters, lambda: self._runner.plan(action, calls), request, rerun
        )

    def preview_built_in(self, action: str, build: EditSource, parameters: Arguments) -> Plan:
        return self._preview(lambda: self._runner.plan_built_in(action, build, parameters))

    def apply_built_in(self, action: str, build: EditSource, parameters: Arguments) -> Receipt:
        with self._in_use():
            return self.commit(self._runner.plan_built_in(action, build, parameters))

    def preview_undo(self, id: str) -> Plan:
        if batch := self.batches.find(id):
            with self._in_use():
                return self.batches.sample_undo(batch)
        return self._preview(lambda: self._runner.plan_undo(id))

    def apply_undo(
        self, id: str, request: SubmitOptions, progress: Progress = _unwatched
    ) -> Receipt:
        if batch := self.batches.find(id):
            return self.batches.undo(batch, request, progress)
        return self._submit(UNDO, id, lambda: self._runner.plan_undo(id), request, rerun=True)

    def _preview(self, make_plan: Callable[[], Plan]) -> Plan:
        with self._in_use():
            plan = make_plan()
            with showing_output(plan.output):
                self._runner.rehearse(plan)
        return plan

    def _submit(
        self,
        action: str,
        parameters: object,
        make_plan: Callable[[], Plan],
        request: SubmitOptions,
        rerun: bool,
    ) -> Receipt:
        with self._in_use():
            submitter = Submitter(self.store, self._rules, request)
            return submitter.submit(action, parameters, make_plan, rerun=rerun)

    @contextmanager
    def _in_use(self) -> Iterator[None]:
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


_nearest: dict[Path, Project] = {}
_nearest_lock = threading.RLock()


def nearest_backend() -> Backend:
    """The data of the project that a script means when it has opened none."""
    folder = find_project()
    with _nearest_lock:
        if folder not in _nearest:
            _nearest[folder] = Project(Runtime(folder, read_config(folder)), None)
        return _nearest[folder].store.live
