"""Prints a sync's report, with the commands that settle its conflicts."""

import json
import shlex
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from functions.cli.framework import Options
from functions.cli.printing import print_json
from functions.present.json_data import to_json_data
from functions.project import Project
from functions.sync.report_text import conflict_lines, dropped_lines, file_lines, headline, one_line
from functions.sync.reports import SyncConflict, SyncReport

if TYPE_CHECKING:
    from functions.sync.watching import News

_MOST_FILES = 50
_MOST_PLACES = 10
_COLOURS = {"pulled": "green", "pushed": "green", "merged": "green"}
_COLOURS |= {"waiting": "yellow", "conflict": "red"}


@dataclass(frozen=True)
class SyncPrinter:
    """Prints the reports of one project, as text or as JSON."""

    project: Project
    options: Options

    def print_report(
        self,
        report: SyncReport,
        stopped: str | None,
        *,
        is_preview: bool = False,
        most_files: int = _MOST_FILES,
    ) -> None:
        """Print a report on standard output, and its warnings and any stop on standard error."""
        if self.options.json:
            print_json(_as_json(report, stopped, is_preview))
        else:
            self._print_files(report, most_files, can_settle=not is_preview)
            if not stopped or report.pulled or report.pushed or report.merged:
                click.secho(headline(report, is_preview=is_preview), bold=True)
            _print_warnings(report)
        _print_stop("Error:", stopped)

    def print_news(self, news: "News") -> None:
        """Print what is new in a round of the watcher. As JSON, that is one line."""
        if self.options.json:
            click.echo(json.dumps(_as_json(news.report, news.stopped)))
            return
        time = f"{datetime.now().astimezone():%H:%M:%S}  "
        if news.has_resumed:
            click.echo(f"{time}The sync works again.", err=True)
        self._print_files(news.report, _MOST_FILES, prefix=time)
        _print_warnings(news.report)
        _print_stop(f"{time}The sync has stopped, and will be tried again.", news.stopped)

    def _print_files(
        self, report: SyncReport, most: int, *, can_settle: bool = True, prefix: str = ""
    ) -> None:
        lines = list(file_lines(report, most))
        uses = Counter(each.path for each in report.conflicts)
        for conflict in report.conflicts:
            lines += conflict_lines(conflict, _MOST_PLACES)
            if can_settle:
                lines += self._how_to_settle(conflict, is_key_shared=uses[conflict.path] > 1)
        for line in lines:
            click.secho(prefix + line, fg=_COLOURS.get(line.partition(" ")[0]))

    def _how_to_settle(self, conflict: SyncConflict, *, is_key_shared: bool) -> Iterator[str]:
        needs_full_path = is_key_shared or conflict.path.startswith("-")
        path = str(file_of(self.project, conflict)) if needs_full_path else conflict.path
        where = ["-C", str(self.options.directory)] if self.options.directory else []
        yield from dropped_lines(conflict)
        yield "  Settle it with one of these. `ontofn undo` can bring the other version back."
        for side in ("folder", "project"):
            yield "    " + one_line(shlex.join(["ontofn", *where, "sync", "--keep", side, path]))


def file_of(project: Project, conflict: SyncConflict) -> Path:
    """Return the absolute path of a conflict's file."""
    return project.runtime.live_folders[conflict.type].folder.root / conflict.path


def _as_json(report: SyncReport, stopped: str | None, is_preview: bool = False) -> dict[str, Any]:
    if stopped:
        status = "stopped"
    elif is_preview:
        status = "preview"
    else:
        status = "conflicts" if report.conflicts else "synced"
    return {"status": status, "stopped": stopped, **to_json_data(report)}


def _print_warnings(report: SyncReport) -> None:
    for each in report.warnings:
        click.echo(f"Warning: {one_line(each)}", err=True)


def _print_stop(title: str, reason: str | None) -> None:
    if reason:
        click.echo("\n".join(map(one_line, f"{title} {reason}".split("\n"))), err=True)
