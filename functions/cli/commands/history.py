"""`ontofn log` and `undo`."""

import click

from functions.cli.framework import Options, pass_options
from functions.cli.shared_options import (
    ChangesRequest,
    changes_options,
    key_option,
    summary_option,
    type_and_key,
)

_MOST_CHANGES_SHOWN = 200


@click.command()
@click.argument("id", required=False)
@click.option(
    "--user", "by", metavar="USER", help="Only this user's, or with `owner`, the owner's."
)
@click.option("--action", metavar="NAME", help="Only this action.")
@click.option(
    "--object",
    "about",
    metavar="TYPE[:KEY]",
    help="Only the actions that changed this type or object.",
)
@click.option("--limit", type=click.IntRange(1), default=50, show_default=True, help="How many.")
@click.option("--group-batches", is_flag=True, help="List a batch as one line, under its own id.")
@changes_options
@pass_options
def log(
    options: Options,
    id: str | None,
    by: str | None,
    action: str | None,
    about: str | None,
    limit: int,
    group_batches: bool,
    changes: ChangesRequest | None,
) -> None:
    """List the applied actions, the latest first, or show one."""
    from functions.cli.printing import print_entries, print_entry

    if id and changes:
        changes.print_for_entry(id, options)
        return
    type_name, key = type_and_key(about) if about else (None, None)
    with options.project() as project:
        if id is None:
            found = project.history(
                user=by,
                action=action,
                type=type_name,
                key=key,
                limit=limit,
                group_batches=group_batches,
            )
        else:
            entry = project.entry(id)
    if id is None:
        print_entries(found, options, "There is no such action in the history.")
    else:
        print_entry(entry, options)


@click.command()
@click.argument("id")
@click.option("--preview", is_flag=True, help="Show what would change, and apply nothing.")
@summary_option
@key_option
@changes_options
@pass_options
def undo(
    options: Options,
    id: str,
    preview: bool,
    summary: str | None,
    key: str | None,
    changes: ChangesRequest | None,
) -> None:
    """Take an action or a batch back, as a new one."""
    from functions.cli.batches import resumable
    from functions.cli.printing import print_action, print_file_changes

    if changes:
        with options.project() as project:
            page = changes.page_of(project, project.preview_undo(id))
        print_file_changes(page, options)
        return
    with options.project() as project, resumable("undo") as progress:
        result = (
            project.preview_undo(id)
            if preview
            else project.undo(id, idempotency_key=key, summary=summary, progress=progress)
        )
    print_action(result, options, most=_MOST_CHANGES_SHOWN)
