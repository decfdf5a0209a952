"""`ontofn demo`: makes a demo project and edits its files."""

import itertools
from pathlib import Path

import click

from functions.cli.framework import Options, folder_argument, pass_options


@click.command()
@folder_argument
@pass_options
def demo(options: Options, folder: Path | None) -> None:
    """Watch a deck, a workbook, a letter and an image get edited.

    Makes a fresh demo project in DIR, by default ontofn-demo, and leaves the edited files there.
    """
    from functions.cli.walkthrough import walk_through
    from functions.scaffold.new_project import create_demo

    folder = folder or options.directory or _unused_folder()
    create_demo(folder)
    walk_through(folder)


def _unused_folder() -> Path:
    numbered = (f"ontofn-demo-{number}" for number in itertools.count(2))
    paths = map(Path, itertools.chain(["ontofn-demo"], numbered))
    return next(path for path in paths if not path.exists())
