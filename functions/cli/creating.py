"""Makes a project, or adds to one, from the sources that `ontofn init --from` names."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from functions.cli.framework import Options
from functions.cli.indexing import index_files
from functions.cli.printing import print_action
from functions.cli.progress import percent_progress, progress, without_garbage_collection
from functions.folders import FILENAME
from functions.scaffold.new_project import create_from, names_in_use, undone_on_failure
from ontology.plan import Receipt, files_in
from ontology.progress import Track
from ontology.transfer.codegen.from_database import from_database
from ontology.transfer.codegen.from_files import from_file, from_folder
from ontology.transfer.codegen.from_metadata import from_metadata, is_metadata
from ontology.transfer.codegen.origin import Origin
from ontology.transfer.reading.table import ReadingOptions

if TYPE_CHECKING:
    from functions.sync.reports import SyncReport

_MOST_SHOWN = 10


def is_database(source: str) -> bool:
    """Return whether a source is a database's URL or file."""
    return "://" in source or Path(source).suffix.lower() in (".db", ".sqlite", ".sqlite3")


@dataclass(frozen=True)
class Creation:
    """A request to declare types for some sources, and to bring their data in."""

    folder: Path
    sources: Sequence[str]
    reading: dict[str, Any]
    """The values of --tables, and of the options that say how to read a file."""
    options: Options

    def with_copies(self) -> None:
        """Import every source once."""
        if receipt := self._create(live=False):
            print_action(receipt, self.options, most=0)
            if files_in(receipt.changes):
                with self._owner.project() as project:
                    index_files(project)

    def with_live_folders(self) -> None:
        """Make each folder a live folder and sync it, and import the other sources once."""
        from functions.cli.sync_printing import SyncPrinter

        has_database = (self.folder / FILENAME).exists() or "ONTOFN_DATABASE" in os.environ
        report, stopped = self._add_and_sync() if has_database else (self._create_and_sync(), None)
        with self._owner.project() as project:
            index_files(project)
        SyncPrinter(project, self._owner).print_report(report, stopped, most_files=_MOST_SHOWN)
        if stopped:
            raise click.ClickException("The settings are saved. Mend that, and run `ontofn sync`.")

    @property
    def _owner(self) -> Options:
        """The options with which the owner reaches the project."""
        return Options(self.folder, json=self.options.json)

    def _create_and_sync(self) -> "SyncReport":
        """Make a project and sync it. After a failure, remove it with its database."""
        from functions.scaffold.live_folders import unbound_on_failure

        with undone_on_failure(self.folder), unbound_on_failure([*map(Path, self.sources)]):
            self._create(live=True)
            with self._owner.project() as project, percent_progress("Syncing") as advance:
                return project.sync(progress=advance)

    def _add_and_sync(self) -> tuple["SyncReport", str | None]:
        """Add the folders to a project and sync it. Return the report, and why it stopped.

        The settings stay if the sync fails, since the database may hold a part of its work.
        """
        from functions.cli.syncing import report_of

        self._create(live=True)
        with self._owner.project() as project:
            return report_of(project.sync)

    def _create(self, *, live: bool) -> Receipt | None:
        taken = names_in_use(self.folder)
        origins = []
        with without_garbage_collection(), progress("Importing") as track:
            for source in self.sources:
                origins.append(self._origin(source, taken, track, live))
                taken += [each.name for each in origins[-1].declarations]
            receipt = create_from(self.folder, origins, track)
        for origin in origins:
            for note in origin.notes:
                click.echo(note, err=True)
            if declared := ", ".join(each.name for each in origin.declarations):
                click.echo(f"Declared {declared}.", err=True)
        return receipt

    def _origin(self, source: str, taken: list[str], track: Track, live: bool) -> Origin:
        path, reading = Path(source), dict(self.reading)
        tables = [
            name.strip() for each in reading.pop("tables") for name in each.split(",") if name
        ]
        if is_database(source):
            return from_database(source, tables, taken, self.folder)
        if is_metadata(path):
            return from_metadata(path, taken)
        if not path.is_dir():
            return from_file(path, taken, ReadingOptions(**reading), track)
        if not live:
            return from_folder(path, taken, track)
        from functions.scaffold.live_folders import live_origin

        return live_origin(self.folder, path, taken)
