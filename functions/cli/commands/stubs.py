"""`ontofn stubs`: writes type stubs."""

import sys
from contextlib import redirect_stdout

import click

from functions.cli.framework import Options, pass_options


@click.command()
@pass_options
def stubs(options: Options) -> None:
    """Write type stubs for ontology_sdk, for editors and mypy."""
    from functions.cli.printing import print_json
    from functions.scaffold.stubs import write_stubs

    with redirect_stdout(sys.stderr):
        written = [*map(str, write_stubs(options.folder()))]
    if options.json:
        print_json(written)
    else:
        click.echo(f"Wrote {', '.join(written)}. Run this again when a type changes.")
