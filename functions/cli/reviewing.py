"""The commands that look back at actions, take them back, and decide on proposals."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

import click

from functions.cli.framework import Options, pass_options

if TYPE_CHECKING:
    from functions.project import Project

id_argument = click.argument("id")


@click.command()
@click.argument("id", required=False)
@click.option(
    "--user", "by", metavar="USER", help="Only this user's, or with `owner`, the owner's."
)
@click.option("--action", metavar="NAME", help="Only this action.")
@click.option("--object", "about", metavar="TYPE[:KEY]", help="Only those that changed this.")
@click.option("--limit", type=click.IntRange(1), default=50, show_default=True, help="How many.")
@pass_options
def log(
    options: Options,
    id: str | None,
    by: str | None,
    action: str | None,
    about: str | None,
    limit: int,
) -> None:
    """List the applied actions, the latest first, or show one."""
    from functions.cli.printing import print_entries, print_entry

    with options.project() as project:
        target = _target(project, about) if about else None
        found = (
            project.log.entries(limit, by, action, target) if id is None else project.log.entry(id)
        )
    if isinstance(found, list):
        print_entries(found, options, "There is no such action in the history.")
    else:
        print_entry(found, options)


@click.command()
@id_argument
@click.option("--preview", is_flag=True, help="Show what would change, and apply nothing.")
@pass_options
def undo(options: Options, id: str, preview: bool) -> None:
    """Take an action back, as a new action."""
    from functions.cli.printing import print_action

    with options.project() as project:
        result = project.preview_undo(id) if preview else project.undo(id)
    print_action(result, options, most=200)


@click.command()
@click.argument("id", required=False)
@click.option("--all", "everything", is_flag=True, help="Also those that have been decided.")
@pass_options
def proposals(options: Options, id: str | None, everything: bool) -> None:
    """List the proposals that wait for approval, or show one."""
    from functions.cli.printing import print_entries, print_entry

    with options.project() as project:
        found = project.log.entry(id) if id else project.log.proposals(pending_only=not everything)
    if isinstance(found, list):
        print_entries(found, options, "No proposal is waiting.")
    else:
        print_entry(found, options)


@click.command()
@id_argument
@click.option("--anyway", is_flag=True, help="Even if data that its code only read have changed.")
@pass_options
def approve(options: Options, id: str, anyway: bool) -> None:
    """Apply a proposal's very edits."""
    from functions.cli.printing import print_action

    with options.project() as project:
        receipt = project.approve(id, anyway=anyway)
    print_action(receipt, options, most=0)


@click.command()
@id_argument
@click.option("--reason", required=True, metavar="TEXT", help="For whoever proposed it to read.")
@pass_options
def reject(options: Options, id: str, reason: str) -> None:
    """Turn a proposal down."""
    from functions.cli.printing import print_json

    with options.project() as project:
        project.reject(id, reason)
    if options.json:
        print_json({"id": id, "status": "rejected", "reason": reason})
    else:
        click.echo(f"Status: rejected. The proposal {id} changed nothing.")


def _target(project: Project, given: str) -> tuple[str, Any]:
    type_name, *key = re.split(r"[:/= ]", given, maxsplit=1)
    described = project.catalog.schema.type_named(type_name)
    return type_name, described.key.spelled(key[0]) if key else None
