"""Runs a sync, its preview, the watcher or the settling of conflicts from the command line."""

import os
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal

import click

from functions.cli.framework import Options
from functions.cli.indexing import index_files
from functions.cli.progress import percent_progress
from functions.cli.sync_printing import SyncPrinter, file_of
from functions.project import Project
from functions.sync.reports import SyncConflict, SyncReport
from ontology.errors import InvalidValue, SyncStopped, UnknownName, listing, no_such


def sync_once(options: Options, *, confirm_deletions: bool, rebind: bool) -> None:
    """Sync, and print the report. Exit with 1 if the sync stops or a conflict is open."""
    with options.project() as project:
        run = partial(project.sync, confirm_deletions=confirm_deletions, rebind=rebind)
        report, stopped = report_of(run)
        if report.actions:
            index_files(project)
    SyncPrinter(project, options).print_report(report, stopped)
    _exit_unless_in_step(report, stopped)


def preview(options: Options, *, rebind: bool) -> None:
    """Print what a sync would do, and exit as it would."""
    with options.project() as project:
        report, stopped = report_of(partial(project.preview_sync, rebind=rebind))
    SyncPrinter(project, options).print_report(report, stopped, is_preview=True)
    _exit_unless_in_step(report, stopped)


def settle(options: Options, paths: Sequence[str], keep: Literal["folder", "project"]) -> None:
    """Settle the conflict on each path. Exit with 1 if one of those is still open."""
    report, stopped = SyncReport(), None
    with options.project() as project:
        listed = project.conflicts()
        named = (_conflict_at(project, listed, each) for each in paths)
        wanted = dict.fromkeys((each.type, each.path) for each in named)
        try:
            for type_name, path in wanted:
                report = _joined(report, project.settle(path, keep, type=type_name))
        except SyncStopped as stop:
            stopped = str(stop)
    SyncPrinter(project, options).print_report(report, stopped)
    if stopped or any((each.type, each.path) in wanted for each in report.conflicts):
        raise click.exceptions.Exit(1)


def watch(options: Options) -> None:
    """Sync until Ctrl+C or SIGTERM, and print what is new in each round."""
    from functions.sync.watching import Watcher

    stdout = sys.stdout
    with options.project() as project, redirect_stdout(stdout):
        if not (folders := project.runtime.live_folders):
            project.sync()  # This raises the error that says how to set one up.
        roots = listing([str(each.folder.root) for each in folders.values()])
        watcher = Watcher(project, SyncPrinter(project, options).print_news)
        for each in (signal.SIGINT, signal.SIGTERM):
            signal.signal(each, lambda *_: watcher.stop())
        click.echo(f"Watching {roots}. Stop with Ctrl+C.", err=True)
        watcher.run()


def report_of(run: Callable[..., SyncReport]) -> tuple[SyncReport, str | None]:
    """Run a sync with a progress bar. Return its report, and why it stopped if it did."""
    try:
        with percent_progress("Syncing") as progress:
            return run(progress=progress), None
    except SyncStopped as stop:
        return stop.report or SyncReport(), str(stop)
    except KeyboardInterrupt:
        raise click.ClickException("Stopped. `ontofn sync` does what is left.") from None


def _exit_unless_in_step(report: SyncReport, stopped: str | None) -> None:
    """Exit with 1 if a person has to act. A file that waits needs only a later sync."""
    if stopped or report.conflicts:
        raise click.exceptions.Exit(1)


def _conflict_at(project: Project, conflicts: list[SyncConflict], given: str) -> SyncConflict:
    """Return the one conflict that has this key, or whose file is at this path."""
    path = Path(os.path.realpath(Path(given).parent), Path(given).name)
    found = [each for each in conflicts if given == each.path or path == file_of(project, each)]
    if not found:
        keys = [each.path for each in conflicts]
        raise UnknownName(no_such("The project", "open conflict", given, keys))
    if len(found) > 1:
        choices = listing([str(file_of(project, each)) for each in found])
        raise InvalidValue(f"{given} could mean several files. Give one in full: {choices}.")
    return found[0]


def _joined(earlier: SyncReport, later: SyncReport) -> SyncReport:
    """Return one report for two in a row. The later one has all the open conflicts."""
    lists = {name: vars(earlier)[name] + items for name, items in vars(later).items()}
    return replace(SyncReport(**lists), conflicts=later.conflicts)
