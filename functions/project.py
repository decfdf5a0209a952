"""`Project`: a folder's objects, functions and actions, ready for use."""

import atexit
import os
import random
import threading
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import Any, Self

from functions.actions.calls import ProjectCalls
from functions.actions.rules import Rules
from functions.actions.runner import Outcome, Runner
from functions.code_executor.namespace import LIBRARIES
from functions.execution.forkserver.pool import ForkServerSandbox
from functions.execution.forkserver.protocol import Setup
from functions.execution.sandbox import SandboxBackend
from functions.folders import FILENAME, find_project
from functions.loading.catalog import Catalog, current_catalog
from functions.loading.config import Config, read_config
from functions.loading.folder import FolderCode, load_folder
from ontology.client.backend import Backend
from ontology.client.calls import Arguments
from ontology.errors import Conflict, ProjectError, Refused, showing_output
from ontology.slot import current_backend
from ontology.store.plan import Plan, Receipt
from ontology.store.reader import Reader
from ontology.store.store import Store
from ontology.transfer.batch import Build
from ontology_sdk import FoundryClient

_ATTEMPTS = 10


class Project:
    """Safe to share between threads. Failures raise subclasses of `ontology.OntologyError`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        config = read_config(folder)
        self._code = load_folder(folder, config.code)
        self.catalog = _catalog(self._code, config)
        self._rules = Rules(config, self.catalog)
        url = config.database_url(folder)
        self._store = Store(
            self.catalog.schema, url, config.limits.for_uploads, config.manage_schema
        )
        self._sandbox = _sandbox(
            self._code,
            self.catalog,
            config,
            [Path(url.database)] if url.database and url.get_backend_name() == "sqlite" else [],
        )
        self._runner = Runner(self.catalog, self._rules, self._store, self._sandbox)
        self._closed = False
        self._resources = ExitStack()
        self._resources.callback(self._store.close)
        self._resources.callback(self._sandbox.close)
        self._store.live.calls = ProjectCalls(
            self.catalog, self.call, self.preview_batch, self.apply_batch
        )
        self.client = FoundryClient.on(self._store.live)
        atexit.register(self.close)

    @classmethod
    def open(cls, folder: str | os.PathLike[str] | None = None, *, user: str | None = None) -> Self:
        """Open a project, by default the nearest. Until it is closed, `FoundryClient()` is its."""
        project = cls(find_project() if folder is None else Path(folder).expanduser().resolve())
        if user is not None:
            project.close()
            raise ProjectError(
                f"The project has no user {user!r}, or any other. Name none, to act as its owner."
            )
        project._resources.enter_context(project._as_current(shared=True))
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
        self._closed = True
        atexit.unregister(self.close)
        self._resources.close()

    def __enter__(self) -> Self:
        # Again, since another project may have been opened in between.
        self._resources.enter_context(self._as_current(shared=True))
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    # What follows, and `catalog`, serve the command line and MCP. They are not a stable interface.

    def start_sandbox(self) -> None:
        self._sandbox.start()

    def run(self, name: str, parameters: Arguments) -> Outcome:
        """Like `call`, with the output and notices beside the value."""
        with self._in_use():
            return self._runner.call(name, parameters)

    def preview_batch(self, action: str, requests: Sequence[Arguments]) -> Plan:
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
        if self._closed:
            raise Refused("The project is closed. Use it inside its `with` block.")
        with self._as_current(shared=False):
            yield

    @contextmanager
    def _as_current(self, *, shared: bool) -> Iterator[None]:
        with (
            current_backend.filled(self._store.live, shared=shared),
            self._code.code.as_current(shared=shared),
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
            _nearest[folder] = Project(folder)
        return _nearest[folder]._store.live


def _catalog(code: FolderCode, config: Config) -> Catalog:
    functions = code.functions()
    schema = code.code.schema()
    Catalog(schema, functions, config.limits).check_settings(config.functions, config.actions)
    removed = {name for name, settings in config.actions.items() if settings.roles == []}
    offered = {name: each for name, each in functions.items() if name not in removed}
    return Catalog(schema, offered, config.limits)


def _sandbox(
    code: FolderCode, catalog: Catalog, config: Config, databases: list[Path]
) -> SandboxBackend:
    confined = config.sandbox.backend != "none"
    if not confined:
        warnings.warn(
            f'{FILENAME} sets [sandbox] backend = "none": code runs unconfined, with your access '
            "to files, the network and the database.",
            stacklevel=4,
        )
    setup = Setup(
        code=code.code.settings,
        sources=list(code.sources.values()),
        offered=list(catalog.functions),
        libraries=LIBRARIES,
        limits=config.limits,
        confined=confined,
        private=[code.folder, *databases],
    )
    return ForkServerSandbox(setup)
