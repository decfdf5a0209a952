"""Prints a command's results on standard output, and everything else on standard error."""

import json
import sys
import textwrap
from collections.abc import Iterable

import click

from functions.actions.outcome import Outcome
from functions.cli.framework import Options
from functions.present.file_changes import changes_as_json, page_title, whole_line
from functions.present.json_data import to_json_data
from functions.present.json_output import entry_as_json, result_as_json
from functions.present.refreshes import difference_lines
from functions.present.text import entry_line, headline, plan_text
from functions.present.values import result_text
from ontology.history.entries import Entry, EntrySummary
from ontology.plan import BatchReceipt, FileChanges, Plan, Receipt

_COLOURS = {"create": "green", "edit": "yellow", "delete": "red", "link": "green", "unlink": "red"}
# Text from the data or the sandbox must not be able to command the terminal.
_CONTROLS = {
    code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160)) if chr(code) not in "\t\n"
}


def print_outcome(outcome: Outcome, options: Options) -> None:
    """Print a function's value, and exit with 1 if it describes a failure."""
    _print_text(outcome.other_output, err=True)
    if outcome.failed:
        _print_text(outcome.value, err=True)
        raise click.exceptions.Exit(1)
    if options.json:
        print_json(to_json_data(outcome.value))
    else:
        _print_text(result_text(outcome.value))
    _print_text("\n".join(outcome.notices), err=True)


def print_action(result: Plan | Receipt, options: Options, most: int | None = None) -> None:
    """Print a plan or a receipt, with about `most` changes, or all. Exit with 1 if it failed."""
    if options.json:
        print_json(result_as_json(result))
    elif isinstance(result, BatchReceipt):
        _print_batch(result)
    else:
        text = plan_text(result, most)
        _print_text(result.output, err=True)
        print_changes(text.changes)
        if most and len(result.changes) > most:
            click.echo("This list is shortened. --json lists every change.")
        _print_text("\n".join(text.background))
        click.secho(text.headline, bold=True)  # Last, where a terminal leaves it in view.
        _print_text("\n".join(text.warnings), err=True)
    if isinstance(result, Receipt) and result.status in ("rejected", "incomplete"):
        raise click.exceptions.Exit(1)


def print_entry(entry: Entry, options: Options) -> None:
    if options.json:
        print_json(entry_as_json(entry))
    else:
        _print_text(plan_text(entry).joined())


def print_file_changes(page: FileChanges, options: Options) -> None:
    if options.json:
        print_json(changes_as_json(page))
        return
    _print_text("\n".join([page_title(page), *map(whole_line, page.changes)]))
    if page.next_offset is not None:
        _print_text(f"There are more. Repeat this with --offset {page.next_offset}.", err=True)


def print_entries(entries: list[EntrySummary], options: Options, if_none: str) -> None:
    if options.json:
        print_json(to_json_data(entries))
    elif entries:
        _print_text("\n".join(map(entry_line, entries)))
    else:
        _print_text(if_none, err=True)


def print_json(data: object) -> None:
    click.echo(json.dumps(data, indent=2))


def _print_batch(receipt: BatchReceipt) -> None:
    for key, why in receipt.failures.items():
        _print_text(f"failed {key!r}\n{textwrap.indent(why, '  ')}")
    _print_text("\n".join(difference_lines(receipt)))
    click.secho(headline(receipt), bold=True)
    _print_text(receipt.output, err=True)


def print_changes(lines: Iterable[str]) -> None:
    """Print a review. The first line of each change has the colour of its kind."""
    styled = []
    for line in lines:
        safe = line.translate(_CONTROLS)
        colour = _COLOURS.get(line.partition(" ")[0])
        styled.append(click.style(safe, fg=colour) if colour else safe)
    if styled:
        click.echo("\n".join(styled))


def _print_text(text: str, *, err: bool = False) -> None:
    if (sys.stderr if err else sys.stdout).isatty():
        text = text.replace("\r\n", "\n").translate(_CONTROLS)
    if text:
        click.echo(text.removesuffix("\n"), err=err, color=True)
