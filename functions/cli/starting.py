"""The commands that make a project."""

from __future__ import annotations

import itertools
import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import click

from functions.cli.framework import Options, pass_options

if TYPE_CHECKING:
    from ontology.transfer.origin import Origin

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
@folder_argument
@click.option("--demo", is_flag=True, help="Fill it with the demo's types, functions and files.")
@click.option(
    "--from",
    "sources",
    multiple=True,
    metavar="FILE|FOLDER",
    help="Make types from this data, and import it. Repeats, and adds to an existing project.",
)
@pass_options
def init(options: Options, folder: Path | None, demo: bool, sources: tuple[str, ...]) -> None:
    """Make a project in DIR, by default here."""
    from functions.cli import scaffold

    if demo and sources:
        raise click.UsageError("Choose one of --demo and --from.")
    folder = (options.directory or Path()) / (folder or Path())
    is_new = not (folder / "ontofn.toml").exists()
    if sources:
        taken = scaffold.names_in_use(folder)
        origins = []
        for source in sources:
            origins.append(_origin(source, taken))
            taken += [each.name for each in origins[-1].declarations]
        _create_from(folder, origins)
    else:
        (scaffold.create_demo if demo else scaffold.create_starter)(folder)
    where = "" if folder == Path() else f" -C {shlex.quote(str(folder))}"
    click.echo(
        f"{'Made a' if is_new else 'Added to the'} project in {folder.resolve()}. Its types are in "
        f"objects.py, and its functions in tools.py. Next:\n  ontofn{where} schema\n"
        f"  ontofn{where} mcp --print-config",
        err=True,
    )


def _origin(source: str, taken: list[str]) -> Origin:
    """One branch for each kind of source. `taken` holds the class and table names in use."""
    raise click.UsageError(f"{source} is no kind of source that --from reads.")


def _create_from(folder: Path, origins: list[Origin]) -> None:
    from functions.cli.scaffold import create_from

    for note in (note for each in origins for note in each.notes):
        click.echo(note, err=True)
    create_from(folder, origins)
