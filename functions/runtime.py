"""What all the users of an open project share: its code, its database and its sandbox."""

import atexit
import warnings
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import sqlalchemy as sa

from functions.actions.diffs.extractor import SandboxedExtractor
from functions.actions.diffs.inspector import Inspector
from functions.actions.diffs.outdated import OutdatedProposals
from functions.actions.settings_check import check_settings
from functions.code_executor.tools import agent_tools
from functions.execution.host.backends import sandbox_for
from functions.execution.protocol.setup import Setup
from functions.folders import FILENAME
from functions.loading.catalog import Catalog
from functions.loading.config import Config
from functions.loading.folder import FolderCode, load_folder
from ontology.store.db.database import Database
from ontology.store.media.blob_stores import blob_store_at
from ontology.store.store import Store

if TYPE_CHECKING:
    from functions.notifications.senders import Senders
    from functions.sync.disk.live_folders import LiveFolder
    from functions.sync.idle import InStep


class Runtime:
    """A project's code, database and sandbox, which all its users share."""

    def __init__(self, folder: Path, config: Config, scratch: Path | None = None) -> None:
        """Load the project. With `scratch`, that SQLite file replaces its database and media."""
        self.folder = folder
        self.config = config
        self.closed = False
        self.syncs = scratch is None
        """Whether live folders may be synced. A scratch database never touches them."""
        loaded = load_folder(folder, config.code)
        functions, self.code = agent_tools() | loaded.functions(), loaded.code
        self.catalog = Catalog(self.code.schema(), functions, config.limits, config.sandbox.preload)
        check_settings(config, self.catalog)
        self.live_folders = self._live_folders(loaded)
        self.folders_in_step: dict[str, InStep] = {}
        live_roots = [each.folder.root for each in self.live_folders.values()]
        live_properties = {name: each.property for name, each in self.live_folders.items()}
        self.catalog = replace(self.catalog, live_folders=live_properties)
        url, media = config.database_url(folder), config.media_location(folder)
        setup = Setup(
            code=self.code.settings,
            folder=folder,
            sources=list(loaded.sources.values()),
            limits=config.limits,
            preload=config.sandbox.preload,
            live_folders=live_properties,
            read=[folder / Path(each).expanduser() for each in config.sandbox.read],
            private=[folder, folder / FILENAME, *_files_of(url, media), *live_roots],
        )
        self.sandbox = sandbox_for(config.sandbox.backend, setup)
        self.inspector = Inspector(self.sandbox, config.limits, self.catalog.schema)
        self.outdated_proposals = OutdatedProposals(self.inspector)
        self.store = self._store_on(
            _scratch(scratch)
            if scratch
            else Database(url, config.manage_schema, blob_store_at(media))
        )
        self.senders = None if scratch else self._start_senders()
        atexit.register(self.close)
        if config.sandbox.backend == "none":
            warnings.warn(
                f'{FILENAME} sets [sandbox] backend = "none": code runs unconfined, with your '
                "access to files, the network and the database.",
                stacklevel=3,
            )

    def start_over(self, scratch: Path) -> None:
        """Replace the database with the empty SQLite file `scratch`, and keep the sandbox."""
        self.store.close()
        self.store = self._store_on(_scratch(scratch))

    def close(self) -> None:
        self.closed = True
        atexit.unregister(self.close)
        with closing(self.store), closing(self.sandbox):
            if self.senders:
                self.senders.close()

    def _start_senders(self) -> "Senders | None":
        """Start sending notifications. Without receivers, their code is not imported."""
        if not self.config.notify:
            return None
        from functions.notifications.senders import Senders

        senders = Senders(self.config.notify, self.store.database)
        self.store.notifier = senders.notifier
        return senders

    def _live_folders(self, loaded: FolderCode) -> dict[str, "LiveFolder"]:
        """Return the live folders by their type's name. Without any, their code is not imported."""
        if not self.config.folders:
            return {}
        from functions.sync.disk.live_folders import live_folders

        modules = [Path(each.path) for each in loaded.sources.values() if each.path]
        schema = self.catalog.schema
        return live_folders(self.folder, self.config, schema, modules, lambda: self.store.live)

    def _store_on(self, database: Database) -> Store:
        extractor = SandboxedExtractor(self.inspector)
        store = Store(self.catalog.schema, database, self.config.limits.for_uploads, extractor)
        if self.live_folders:
            from functions.sync.disk.keys import check_keys

            store.check_plan = partial(check_keys, self.live_folders)
        return store


def _scratch(path: Path) -> Database:
    return Database(sa.URL.create("sqlite", database=str(path)))


def _files_of(url: sa.URL, media: str | Path | None) -> Iterator[Path]:
    """Yield the local paths that hold the data, which the sandbox must not be able to read."""
    if url.database and url.get_backend_name() == "sqlite":
        yield from (Path(f"{url.database}{suffix}") for suffix in ("", "-wal"))
    if isinstance(media, Path):
        yield media
