"""`ontofn schema`: lists what a project declares."""

from __future__ import annotations

import click

from functions.cli.framework import Options, pass_options


@click.command()
@pass_options
def schema(options: Options) -> None:
    """List the object types, functions and actions."""
    from functions.cli.printing import print_json
    from functions.present.schema import as_json, as_text

    with options.project() as project:
        catalog = project.catalog
    if options.json:
        print_json(as_json(catalog))
    else:
        click.echo(as_text(catalog))
