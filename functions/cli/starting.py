"""The commands that make a project."""

import itertools
import shlex
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import click

from functions.cli.framework import Options, pass_options
from functions.cli.hints import hint_options

folder_argument = click.argument(
    "folder", metavar="[DIR]", type=click.Path(file_okay=False, path_type=Path), required=False
)


@click.command()
@folder_argument
@pass_options
def demo(options: Options, folder: Path | None) -> None:
    """Watch a deck, a workbook, a letter and an image get edited.

    Makes a fresh demo project in DIR, by default ontofn-demo, and leaves the edited files there.
    """
    from functions.cli.scaffold import create_demo
    from functions.cli.story import tell

    names = (Path("ontofn-demo" + f"-{n}" * (n > 1)) for n in itertools.count(1))
    folder = folder or options.directory or next(name for name in names if not name.exists())
    create_demo(folder)
    tell(folder)


@click.command()
@pass_options
def stubs(options: Options) -> None:
    """Write type stubs for ontology_sdk, for editors and mypy."""
    from functions.cli.printing import print_json
    from functions.cli.stubbing import write_stubs

    with redirect_stdout(sys.stderr):
        written = [*map(str, write_stubs(options.folder()))]
    if options.json:
        print_json(written)
    else:
        click.echo(f"Wrote {', '.join(written)}. Run this again when a type changes.")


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
@click.option("--text", multiple=True, metavar="COLUMN", help="Keep this column as text. Repeats.")
@hint_options
@pass_options
def init(
    options: Options, /, folder: Path | None, demo: bool, sources: tuple[str, ...], **hints: Any
) -> None:
    """Make a project in DIR, by default here."""
    from functions.cli import scaffold

    if demo and sources:
        raise click.UsageError("Choose one of --demo and --from.")
    databases = sum(map(_is_database, sources))
    if (databases and len(sources) > 1) or (hints["tables"] and not databases):
        raise click.UsageError("A database is a project's only source, and --tables is for that.")
    folder = (options.directory or Path()) / (folder or Path())
    is_new = not (folder / "ontofn.toml").exists()
    if sources:
        _create_from(folder, sources, hints, options)
    else:
        (scaffold.create_demo if demo else scaffold.create_starter)(folder)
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
    folder: Path, sources: tuple[str, ...], hints: dict[str, Any], options: Options
) -> None:
    from functions.cli.printing import print_action
    from functions.cli.progress import progress, without_collector
    from functions.cli.scaffold import create_from, names_in_use
    from ontology.transfer.declaring.from_database import from_database
    from ontology.transfer.declaring.from_files import from_file, from_folder
    from ontology.transfer.declaring.from_metadata import from_metadata, is_metadata
    from ontology.transfer.reading.table import Hints

    tables = [name.strip() for each in hints.pop("tables") for name in each.split(",") if name]
    taken, origins = names_in_use(folder), []
    with without_collector(), progress("Importing") as track:
        for source in sources:
            if _is_database(source):
                origins.append(from_database(source, tables, taken, folder))
            elif is_metadata(Path(source)):
                origins.append(from_metadata(Path(source), taken))
            elif Path(source).is_dir():
                origins.append(from_folder(Path(source), taken, track))
            else:
                origins.append(from_file(Path(source), taken, Hints(**hints), track))
            taken += [each.name for each in origins[-1].declarations]
        receipt = create_from(folder, origins)
    for origin in origins:
        declared = ", ".join(each.name for each in origin.declarations)
        click.echo("\n".join([*origin.notes, f"Declared {declared}."]), err=True)
    if receipt:
        print_action(receipt, options, most=0)
