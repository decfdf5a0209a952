"""The commands that look after a project's database."""

import json
import sys
from contextlib import redirect_stdout
from datetime import datetime
from pathlib import Path

import click

from functions.cli.framework import Options, pass_options
from ontology.errors import counted


@click.command()
@click.option("--allow-drop", is_flag=True, help="Also take the steps that lose data.")
@click.option(
    "--rename",
    "renames",
    multiple=True,
    metavar="OLD=NEW",
    help="Keep the data of a renamed type (Old=New) or property (Type.old=new). Repeatable.",
)
@click.option("--preview", is_flag=True, help="Try the steps, show them, and change nothing.")
@pass_options
def migrate(options: Options, allow_drop: bool, renames: tuple[str, ...], preview: bool) -> None:
    """Change the database's tables to match their classes, all or none."""
    from functions.cli.printing import print_json
    from functions.maintenance import migrate_project

    names = [_old_and_new(each) for each in renames]
    folder = options.owned_folder()
    with redirect_stdout(sys.stderr):  # The project's modules may print as they are imported.
        done = migrate_project(folder, names, allow_drop=allow_drop, preview=preview)
    if options.json:
        steps = [{"text": each.text, "loses_data": each.loses_data} for each in done.steps]
        backup = str(done.backup) if done.backup else None
        print_json({"status": done.status, "steps": steps, "backup": backup})
        return
    endings = {
        "unchanged": "The database matches the classes.",
        "preview": "This was a preview. Nothing was changed.",
        "applied": f"Applied {counted(len(done.steps), 'step')}.",
    }
    for step in done.steps:
        click.echo(f"- {step}")
    click.echo(endings[done.status])
    if done.backup:
        click.echo(f"The database as it was is in {done.backup}.")


def _old_and_new(rename: str) -> tuple[str, str]:
    old, _, new = rename.partition("=")
    if not (old and new):
        raise click.UsageError("Write --rename Old=New for a type, or Type.old=new for a property.")
    return old, new


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@pass_options
def backup(options: Options, file: Path) -> None:
    """Copy the database, with its files and history, while others go on writing."""
    from functions.maintenance import back_up_project

    options.owned_folder()
    with options.project() as project:
        back_up_project(project.runtime, file)
    click.echo(json.dumps({"path": str(file)}) if options.json else f"Backed up to {file}.")


def _parse_time(_context: click.Context, _option: click.Parameter, text: str) -> datetime:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        raise click.BadParameter("Write it as 2026-01-31, or 2026-01-31T09:00.") from None


@click.command()
@click.option(
    "--before",
    required=True,
    metavar="DATE",
    callback=_parse_time,
    help="In UTC, unless it has an offset.",
)
@click.option("--preview", is_flag=True, help="Count what would go, and drop nothing.")
@pass_options
def prune(options: Options, before: datetime, preview: bool) -> None:
    """Drop old history, and the files that nothing refers to any more."""
    from ontology.maintenance.prune import prune

    options.owned_folder()
    with options.project() as project:
        done = prune(project.store, before, preview=preview)
    text = (
        f"{'Would drop' if preview else 'Dropped'} {counted(done.actions, 'action')}, "
        f"{counted(done.proposals, 'decided proposal')} and {counted(done.files, 'file')} "
        f"({done.file_bytes / 2**20:,.1f} MB)."
    )
    click.echo(json.dumps(vars(done)) if options.json else text)


@click.command()
@click.option("--database", required=True, metavar="URL", help="An empty database.")
@click.option("--media", metavar="URL", help="s3://... or a folder. By default, that database.")
@pass_options
def copy(options: Options, database: str, media: str | None) -> None:
    """Copy the objects, files and history elsewhere, and verify the copy."""
    from functions.cli.progress import progress
    from functions.maintenance import copy_project

    options.owned_folder()
    with options.project() as project, progress("Copying") as track:
        url, done = copy_project(project.runtime, database, media, track)
    lines = [
        f"Copied and verified {counted(sum(done.rows.values()), 'row')} and "
        f"{counted(done.files, 'file')}. To use the copy, put this in ontofn.toml:",
        f"database = {json.dumps(url.render_as_string())}",
        f"media = {json.dumps(media)}" if media else "# and no `media`",
    ]
    click.echo(json.dumps(vars(done)) if options.json else "\n".join(lines))
