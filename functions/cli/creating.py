"""Makes a project, or adds to one, from the sources that `ontofn init --from` names."""

import os
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click

from functions.cli.framework import Options
from functions.cli.indexing import index_files
from functions.cli.printing import print_action
from functions.cli.progress import batch_progress, progress, without_garbage_collection
from functions.folders import FILENAME
from functions.project import Project
from functions.scaffold.new_project import create_from, names_in_use, undone_on_failure
from ontology.plan import Receipt, files_in
from ontology.progress import Track
from ontology.transfer.codegen.from_database import from_database
from ontology.transfer.codegen.from_files import from_file, from_folder
from ontology.transfer.codegen.from_metadata import from_metadata, is_metadata
from ontology.transfer.codegen.origin import Origin
from ontology.transfer.reading.table import ReadingOptions

_MOST_FILES_SHOWN = 10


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
        receipt = self._create(live=False)
        if receipt:
            print_action(receipt, self.options, most=0)
        if receipt and files_in(receipt.changes):
            with redirect_stdout(sys.stderr), Project.open(self.folder) as project:
                index_files(project)

    def with_live_folders(self) -> None:
        """Make each folder a live folder and sync it, and import the other sources once.

        If the first sync fails, a new project is removed with its database. A database that was
        there before may hold part of the work by then, so the settings stay for `ontofn sync`.
        """
        from functions.cli.sync_printing import SyncPrinter
        from functions.cli.syncing import report_of
        from functions.scaffold.live_folders import unbound_on_failure

        options = replace(self.options, directory=None if self.folder == Path() else self.folder)
        stopped = None
        if (self.folder / FILENAME).exists() or "ONTOFN_DATABASE" in os.environ:
            self._create(live=True)
            with Project.open(self.folder) as project:
                report, stopped = report_of(project.sync)
        else:
            with undone_on_failure(self.folder), unbound_on_failure([*map(Path, self.sources)]):
                self._create(live=True)
                with Project.open(self.folder) as project, batch_progress("Syncing") as advance:
                    report = project.sync(progress=advance)
        SyncPrinter(project, options).print_report(report, stopped, most_files=_MOST_FILES_SHOWN)
        if stopped:
            raise click.ClickException("The folder is set up. Mend that, and run `ontofn sync`.")
        with redirect_stdout(sys.stderr), Project.open(self.folder) as project:
            index_files(project)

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
