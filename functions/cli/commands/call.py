"""`ontofn call`: prints the value of a function."""

from __future__ import annotations

import click

from functions.cli.framework import Options, pass_options
from functions.cli.running import call_and_print, pairs_argument, parameters_from


@click.command()
@click.argument("function")
@pairs_argument
@pass_options
def call(options: Options, function: str, pairs: tuple[str, ...]) -> None:
    """Call a function and print its value. Changes nothing.

    Give an object as its key, a file as @PATH, and a list or a dataclass as JSON.
    """
    call_and_print(options, function, parameters_from(pairs))
