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
@click.option("--tables", multiple=True, metavar="A,B", help="Only these tables of the database.")
@click.option(
    "--text", multiple=True, metavar="COLUMN", help="Keep this column as text. Repeatable."
)
@reading_options
@pass_options
def init(
    options: Options, /, folder: Path | None, demo: bool, sources: tuple[str, ...], **reading: Any
) -> None:
    """Make a project in DIR, by default here."""
    from functions.scaffold import new_project

    if demo and sources:
        raise click.UsageError("Choose one of --demo and --from.")
    databases = sum(map(_is_database, sources))
    if (databases and len(sources) > 1) or (reading["tables"] and not databases):
        raise click.UsageError(
            "A database must be the only --from, and --tables works only with a database."
        )
    folder = (options.directory or Path()) / (folder or Path())
    is_new = not (folder / "ontofn.toml").exists()
    if sources:
        _create_from(folder, sources, reading, options)
    else:
        (new_project.create_demo if demo else new_project.create_starter)(folder)
    where = "" if folder == Path() else f" -C {shlex.quote(str(folder))}"
    click.echo(
        f"{'Made a' if is_new else 'Added to the'} project in {folder.resolve()}. Its types are in "
        f"objects.py, and its functions in tools.py. Next:\n  ontofn{where} schema\n"
        f"  ontofn{where} mcp --print-config",
        err=True,
    )


def _is_database(source: str) -> bool:
    return "://" in source or Path(source).suffix.lower() in (".db", ".sqlite", ".sqlite3")


def _create_from(
    folder: Path, sources: tuple[str, ...], reading: dict[str, Any], options: Options
) -> None:
    from functions.cli.printing import print_action
    from functions.cli.progress import progress, without_garbage_collection
    from functions.scaffold.new_project import create_from, names_in_use
    from ontology.transfer.codegen.from_database import from_database
    from ontology.transfer.codegen.from_files import from_file, from_folder
    from ontology.transfer.codegen.from_metadata import from_metadata, is_metadata
    from ontology.transfer.reading.table import ReadingOptions

    tables = [name.strip() for each in reading.pop("tables") for name in each.split(",") if name]
    taken, origins = names_in_use(folder), []
    with without_garbage_collection(), progress("Importing") as track:
        for source in sources:
            if _is_database(source):
                origins.append(from_database(source, tables, taken, folder))
            elif is_metadata(Path(source)):
                origins.append(from_metadata(Path(source), taken))
            elif Path(source).is_dir():
                origins.append(from_folder(Path(source), taken, track))
            else:
                origins.append(from_file(Path(source), taken, ReadingOptions(**reading), track))
            taken += [each.name for each in origins[-1].declarations]
        receipt = create_from(folder, origins, track)
    for origin in origins:
        declared = ", ".join(each.name for each in origin.declarations)
        click.echo("\n".join([*origin.notes, f"Declared {declared}."]), err=True)
    if receipt:
        print_action(receipt, options, most=0)
