"""The commands that look after a project's database."""

import json
import sys
from contextlib import closing, redirect_stdout
from datetime import UTC, datetime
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
    help="Keep the data of a renamed type (Old=New) or property (Type.old=new). Repeats.",
)
@click.option("--preview", is_flag=True, help="Try the steps, show them, and change nothing.")
@pass_options
def migrate(options: Options, allow_drop: bool, renames: tuple[str, ...], preview: bool) -> None:
    """Change the database's tables to match their classes, all or none."""
    from functions.cli.printing import print_json
    from functions.loading.config import read_config
    from functions.loading.folder import load_folder
    from ontology.store.migrations.migration import migrate

    pairs = [(old, new) for old, _, new in (each.partition("=") for each in renames)]
    if not all(old and new for old, new in pairs):
        raise click.UsageError("Write --rename Old=New for a type, or Type.old=new for a property.")
    folder = options.owned_folder()
    config = read_config(folder)
    if not config.manage_schema:
        raise click.ClickException(
            "Another application owns these tables (manage_schema = false). Migrate them there, "
            "and edit the classes to match."
        )
    with redirect_stdout(sys.stderr):
        schema = load_folder(folder, config.code).code.schema()
    url = config.database_url(folder)
    done = migrate(schema, url, pairs, allow_drop=allow_drop, preview=preview)
    status = "unchanged" if not done.steps else "preview" if preview else "applied"
    if options.json:
        steps = [{"text": each.text, "loses_data": each.loses_data} for each in done.steps]
        print_json({"status": status, "steps": steps, "backup": done.backup and str(done.backup)})
        return
    endings = {
        "unchanged": "The database matches the classes.",
        "preview": "This was a preview. Nothing was changed.",
        "applied": f"Applied {counted(len(done.steps), 'step')}.",
    }
    backup = [f"The database as it was is in {done.backup}."] if done.backup else []
    click.echo("\n".join([*(f"- {step}" for step in done.steps), endings[status], *backup]))


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@pass_options
def backup(options: Options, file: Path) -> None:
    """Copy the database, with its files and history, while others go on writing."""
    from ontology.maintenance.backup import back_up

    options.owned_folder()
    with options.project() as project:
        back_up(project.store, file)
    click.echo(json.dumps({"path": str(file)}) if options.json else f"Backed up to {file}.")


def _moment(_context: click.Context, _option: click.Parameter, text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise click.BadParameter("Write it as 2026-01-31, or 2026-01-31T09:00.") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


@click.command()
@click.option("--before", required=True, metavar="DATE", callback=_moment, help="In UTC.")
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
    from functions.loading.config import database_url, media_place
    from ontology.maintenance.copy import copy
    from ontology.store.db.database import Database
    from ontology.store.media.blob_stores import blob_store_at
    from ontology.store.store import Store

    folder = options.owned_folder()
    url, place = database_url(database, folder), media_place(media, folder)
    with options.project() as project:
        config = project.runtime.config
        if not config.manage_schema:
            raise click.ClickException(
                "Another application owns these tables (manage_schema = false). Move its database "
                "with that database's own tools."
            )
        target = Database(url, blob_store=blob_store_at(place))
        with (
            closing(Store(project.store.schema, target, config.limits.for_uploads)) as store,
            progress("Copying") as track,
        ):
            done = copy(project.store, store, track)
    lines = [
        f"Copied and verified {counted(sum(done.rows.values()), 'row')} and "
        f"{counted(done.files, 'file')}. To use the copy, put this in ontofn.toml:",
        f"database = {json.dumps(url.render_as_string())}",
        f"media = {json.dumps(media)}" if media else "# and no `media`",
    ]
    click.echo(json.dumps(vars(done)) if options.json else "\n".join(lines))
