"""The commands that make a project."""

import itertools
import shlex
from pathlib import Path

import click

from functions.cli.framework import Options, pass_options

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
@pass_options
def init(options: Options, folder: Path | None, demo: bool) -> None:
    """Make a project in DIR, by default here."""
    from functions.cli.scaffold import create_demo, create_starter

    folder = (options.directory or Path()) / (folder or Path())
    (create_demo if demo else create_starter)(folder)
    where = "" if folder == Path() else f" -C {shlex.quote(str(folder))}"
    click.echo(
        f"Made a project in {folder.resolve()}. Its types are in objects.py, and its functions in "
        f"tools.py. Next:\n  ontofn{where} schema\n  ontofn{where} mcp --print-config",
        err=True,
    )
