"""The commands that look after a project's database."""

import sys
from contextlib import redirect_stdout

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
    from ontology.store.migrating.migration import migrate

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
@pass_options
def doctor(options: Options) -> None:
    """Show what the sandbox enforces here, and which optional parts are present."""
    from functions.cli.doctor import findings
    from functions.cli.printing import print_json

    found = list(findings(options))
    if options.json:
        print_json([vars(each) for each in found])
    else:
        for each in found:
            colour = {"ok": "green", "absent": "yellow", "failed": "red"}[each.status]
            status = click.style(f"{each.status:7}", fg=colour)
            click.echo(f"{each.subject:15} {status} {each.detail}")
    if any(each.status == "failed" for each in found):
        raise click.exceptions.Exit(1)
