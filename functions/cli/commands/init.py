"""`ontofn init`: makes a project, or adds types to one."""

import shlex
from pathlib import Path
from typing import Any

import click

from functions.cli.framework import Options, folder_argument, pass_options
from functions.cli.shared_options import reading_options


@click.command()
@folder_argument
@click.option("--demo", is_flag=True, help="Fill it with the demo's types, functions and files.")
@click.option(
    "--from",
    "sources",
    multiple=True,
    metavar="FILE|FOLDER|DB_URL",
    help="Make types for this data, or a saved fullMetadata. Repeats, and adds to a project.",
)
@click.option("--sync", is_flag=True, help="Keep each FOLDER and the project in step from now on.")
@click.option("--tables", multiple=True, metavar="A,B", help="Only these tables of the database.")
@click.option(
    "--text", multiple=True, metavar="COLUMN", help="Keep this column as text. Repeatable."
)
@reading_options
@pass_options
def init(
    options: Options,
    /,
    folder: Path | None,
    demo: bool,
    sources: tuple[str, ...],
    sync: bool,
    **reading: Any,
) -> None:
    """Make a project in DIR, by default here."""
    from functions.cli.creating import Creation, is_database
    from functions.scaffold import new_project

    if demo and sources:
        raise click.UsageError("Choose one of --demo and --from.")
    databases = sum(map(is_database, sources))
    if (databases and len(sources) > 1) or (reading["tables"] and not databases):
        raise click.UsageError(
            "A database must be the only --from, and --tables works only with a database."
        )
    if sync and not any(Path(each).is_dir() for each in sources):
        raise click.UsageError("--sync needs --from FOLDER, with a folder that exists.")
    folder = (options.directory or Path()) / (folder or Path())
    is_new = not (folder / "ontofn.toml").exists()
    if sync:
        Creation(folder, sources, reading, options).with_live_folders()
    elif sources:
        Creation(folder, sources, reading, options).with_copies()
    else:
        (new_project.create_demo if demo else new_project.create_starter)(folder)
    click.echo(
        f"{'Made a' if is_new else 'Added to the'} project in {folder.resolve()}. Its types are in "
        f"objects.py, and its functions in tools.py.{_next_steps(folder, sync)}",
        err=True,
    )


def _next_steps(folder: Path, has_live_folders: bool) -> str:
    ontofn = "ontofn" if folder == Path() else f"ontofn -C {shlex.quote(str(folder))}"
    if not has_live_folders:
        return f" Next:\n  {ontofn} schema\n  {ontofn} mcp --print-config"
    return (
        "\nNext, connect an agent, whose edits reach the folder when you approve them:\n"
        f"  {ontofn} mcp --propose --console --print-config\n"
        "While `mcp` or `serve` runs, people's edits come in by themselves. At other times:\n"
        f"  {ontofn} sync"
    )
