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
    from functions.cli.walkthrough import tell
    from functions.scaffold.new_project import create_demo

    names = (Path("ontofn-demo" + f"-{n}" * (n > 1)) for n in itertools.count(1))
    folder = folder or options.directory or next(name for name in names if not name.exists())
    create_demo(folder)
    tell(folder)
