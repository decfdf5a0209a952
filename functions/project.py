"""`Project`: a folder's objects, functions and actions, ready for use."""

import os
import random
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, Self

from functions.actions.calls import ProjectCalls
from functions.actions.rules import Rules
from functions.actions.runner import Outcome, Runner
from functions.folders import find_project
from functions.loading.catalog import current_catalog
from functions.loading.config import read_config
from functions.runtime import Runtime
from ontology.client.backend import Backend
from ontology.client.calls import Arguments
from ontology.errors import Conflict, Refused, showing_output
from ontology.schema.access import Access, User
from ontology.slot import current_backend
from ontology.store.plan import Plan, Receipt
from ontology.store.reader import Reader
from ontology.transfer.batch import Build
from ontology_sdk import FoundryClient

_ATTEMPTS = 10


class Project:
    """Safe to share between threads. Failures raise subclasses of `ontology.OntologyError`."""

    def __init__(self, runtime: Runtime, user: User | None) -> None:
        whole = runtime.catalog
        self.folder = runtime.folder
        self.runtime = runtime
        self._store = runtime.store.as_user(user)
        self._rules = Rules(runtime.config, whole, user)
        view = Access(user).view(whole.schema) if user else None
        self.catalog = whole.narrowed(view, self._rules.withheld())
        self._runner = Runner(whole, self.catalog, self._rules, self._store, runtime.sandbox)
        self._resources = ExitStack()
        self._store.live.calls = ProjectCalls(
            whole, self.call, self.preview_batch, self.apply_batch
        )
        self.client = FoundryClient.on(self._store.live)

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
        """Apply that very plan, running no code. It is refused if what it changes has moved."""
        with self._in_use(), showing_output(plan.output):
            self._rules.check_plan(plan)
            return self._store.commit(plan)

    def apply(self, action: str, parameters: Arguments | None = None) -> Receipt:
        """Run an action and commit its edits, all or none. A conflict runs it again."""
        return self.apply_batch(action, [parameters or {}])

    def close(self) -> None:
        self._resources.close()

    def __enter__(self) -> Self:
        # Again, since another project may have been opened in between.
        self._resources.enter_context(self._as_current(shared=True))
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    # What follows, and `catalog`, serve the command line and MCP. They are not a stable interface.

    def as_user(self, name: str | None) -> Self:
        """The same project for another user. It shares the sandbox, and closes with this one."""
        return type(self)(self.runtime, self.runtime.config.user_named(name))

    def start_sandbox(self) -> None:
        self.runtime.sandbox.start()

    def run(self, name: str, parameters: Arguments) -> Outcome:
        """Like `call`, with the output and notices beside the value."""
        with self._in_use():
            return self._runner.call(name, parameters)

    def preview_batch(self, action: str, requests: Sequence[Arguments]) -> Plan:
        self.catalog.check_offered(action)
        self._rules.check_previewable(action)
        with self._in_use():
            plan = self._runner.plan(action, requests)
        with showing_output(plan.output):
            self._store.rehearse(plan)
        return plan

    def apply_batch(self, action: str, requests: Sequence[Arguments]) -> Receipt:
        retries = 0 if self._rules.is_trusted(action) else _ATTEMPTS - 1
        for attempt in range(retries):
            try:
                return self._apply_once(action, requests)
            except Conflict:
                time.sleep(random.uniform(0, min(0.01 * 2**attempt, 1)))
        return self._apply_once(action, requests)

    def snapshot(self) -> AbstractContextManager[Reader]:
        return self._store.snapshot()

    def preview_built_in(self, action: str, build: Build, parameters: Arguments) -> Plan:
        with self._in_use():
            plan = self._runner.plan_built_in(action, build, parameters)
        self._store.rehearse(plan)
        return plan

    def apply_built_in(self, action: str, build: Build, parameters: Arguments) -> Receipt:
        with self._in_use():
            return self._store.commit(self._runner.plan_built_in(action, build, parameters))

    def _apply_once(self, action: str, requests: Sequence[Arguments]) -> Receipt:
        with self._in_use():
            return self.commit(self._runner.plan(action, requests))

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        if self.runtime.closed:
            raise Refused("The project is closed. Use it inside its `with` block.")
        with self._as_current(shared=False):
            yield

    @contextmanager
    def _as_current(self, *, shared: bool) -> Iterator[None]:
        with (
            current_backend.filled(self._store.live, shared=shared),
            self.runtime.code.as_current(shared=shared),
            current_catalog.filled(self.catalog, shared=shared),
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
        return _nearest[folder]._store.live
