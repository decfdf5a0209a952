"""The commands that look back at actions, take them back, and decide on proposals."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

import click

from functions.cli.framework import Options, pass_options

if TYPE_CHECKING:
    from functions.project import Project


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
@click.argument("id")
@click.option("--preview", is_flag=True, help="Show what would change, and apply nothing.")
@pass_options
def undo(options: Options, id: str, preview: bool) -> None:
    """Take an action back, as a new action."""
    from functions.cli.printing import print_action

    with options.project() as project:
        result = project.preview_undo(id) if preview else project.undo(id)
    print_action(result, options, most=200)


def _target(project: Project, given: str) -> tuple[str, Any]:
    type_name, *key = re.split(r"[:/= ]", given, maxsplit=1)
    type_schema = project.catalog.schema.type_named(type_name)
    return type_name, type_schema.key.spelled(key[0]) if key else None
