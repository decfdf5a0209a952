"""What all the users of an open project share: its code, its database and its sandbox."""

import atexit
import warnings
from pathlib import Path

import sqlalchemy as sa

from functions.actions.settings import check_settings
from functions.execution.backends import sandbox_for
from functions.execution.setup import Setup
from functions.folders import FILENAME
from functions.loading.catalog import Catalog
from functions.loading.config import Config
from functions.loading.folder import load_folder
from ontology.store.store import Store


class Runtime:
    def __init__(self, folder: Path, config: Config) -> None:
        self.folder = folder
        self.config = config
        self.closed = False
        loaded = load_folder(folder, config.code)
        functions, self.code = loaded.functions(), loaded.code
        self.catalog = Catalog(self.code.schema(), functions, config.limits, config.sandbox.preload)
        check_settings(config, self.catalog)
        url = config.database_url(folder)
        setup = Setup(
            code=self.code.settings,
            sources=list(loaded.sources.values()),
            limits=config.limits,
            preload=config.sandbox.preload,
            read=[folder / Path(each).expanduser() for each in config.sandbox.read],
            private=[folder, folder / FILENAME, *_files_of(url)],
        )
        self.sandbox = sandbox_for(config.sandbox.backend, setup)
        self.store = Store(
            self.catalog.schema, url, config.limits.for_uploads, config.manage_schema
        )
        atexit.register(self.close)
        if config.sandbox.backend == "none":
            warnings.warn(
                f'{FILENAME} sets [sandbox] backend = "none": code runs unconfined, with your '
                "access to files, the network and the database.",
                stacklevel=3,
            )

    def close(self) -> None:
        self.closed = True
        atexit.unregister(self.close)
        try:
            self.sandbox.close()
        finally:
            self.store.close()


def _files_of(url: sa.URL) -> list[Path]:
    is_file = url.database and url.get_backend_name() == "sqlite"
    return [Path(f"{url.database}{suffix}") for suffix in ("", "-wal")] if is_file else []
