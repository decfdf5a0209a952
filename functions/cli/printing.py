"""Results go to standard output, and everything else to standard error."""

import json
import sys
import textwrap

import click

from functions.actions.runner import Outcome
from functions.cli.framework import Options
from functions.present import text as reporting
from functions.present.json_data import to_json_data
from ontology.history.entries import Entry
from ontology.plan import BatchReceipt, Plan, Receipt

_COLOURS = {"create": "green", "edit": "yellow", "delete": "red", "link": "green", "unlink": "red"}
# Text from the data or the sandbox must not be able to command the terminal.
_CONTROLS = {
    code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160)) if chr(code) not in "\t\n"
}


def print_outcome(outcome: Outcome, options: Options) -> None:
    _print_text(outcome.other_output, err=True)
    if outcome.failed:
        _print_text(outcome.value, err=True)
        raise click.exceptions.Exit(1)
    if options.json:
        print_json(to_json_data(outcome.value))
    else:
        _print_text(reporting.value_text(outcome.value))
    _print_text("\n".join(outcome.notices), err=True)


def print_action(result: Plan | Receipt, options: Options, most: int | None = None) -> None:
    """Lists the first `most` changes, or all."""
    if options.json:
        print_json(reporting.as_json(result))
    elif isinstance(result, BatchReceipt):
        _print_batch(result)
    else:
        _print_changes(result, most)
    if isinstance(result, Receipt) and result.status in ("rejected", "incomplete"):
        raise click.exceptions.Exit(1)


def _print_batch(receipt: BatchReceipt) -> None:
    for key, why in receipt.failures.items():
        _print_text(f"failed {key!r}\n{textwrap.indent(why, '  ')}")
    click.secho(reporting.headline(receipt), bold=True)
    _print_text(receipt.output, err=True)


def _print_changes(result: Plan | Receipt, most: int | None) -> None:
    _print_text(result.output, err=True)
    for change in result.changes[:most]:
        title, *values = reporting.change_lines(change)
        click.echo("\n".join([click.style(title, fg=_COLOURS[change.kind]), *values]))
    if most and len(result.changes) > most:
        click.echo(f"... and {len(result.changes) - most:,} more, which --json lists.")
    _print_text("\n".join(reporting.diff_lines(reporting.rarest_first(result.diffs)[:most])))
    click.secho(reporting.headline(result), bold=True)
    _print_text("\n".join(f"Warning: {warning}" for warning in result.warnings), err=True)


def print_entry(entry: Entry, options: Options) -> None:
    if options.json:
        print_json(to_json_data(entry))
    else:
        _print_text("\n".join(reporting.entry_lines(entry)))


def print_entries(entries: list[Entry], options: Options, if_none: str) -> None:
    if options.json:
        print_json([*map(reporting.head_as_json, entries)])
    else:
        _print_text("\n".join(map(reporting.entry_line, entries)) or if_none, err=not entries)


def print_json(data: object) -> None:
    click.echo(json.dumps(data, indent=2))


def _print_text(text: str, *, err: bool = False) -> None:
    if (sys.stderr if err else sys.stdout).isatty():
        text = text.replace("\r\n", "\n").translate(_CONTROLS)
    if text:
        click.echo(text.removesuffix("\n"), err=err, color=True)
