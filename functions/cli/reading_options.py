"""The options that say how to read a file, which `init` and `import` share."""

import codecs
from collections.abc import Callable
from typing import TypeVar

import click

F = TypeVar("F", bound=Callable[..., object])


def _encoding(_context: click.Context, _option: click.Parameter, name: str | None) -> str | None:
    try:
        b"a".decode(name or "utf-8", errors="ignore")
    except LookupError:
        raise click.BadParameter(f"{name!r} is no encoding. Try cp1252 or utf-16.") from None
    return None if name is None or codecs.lookup(name).name == "utf-8" else name


def _separator(_context: click.Context, _option: click.Parameter, given: str | None) -> str | None:
    separator = "\t" if given in ("tab", r"\t") else given
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise click.BadParameter("Give one character, such as ';', or the word tab.")
    return separator


_OPTIONS = [
    click.option("--date-order", type=click.Choice(["dmy", "mdy", "ymd"]), help="For 01/02/03."),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark, for 1,234."),
    click.option("--null", multiple=True, metavar="TEXT", help="Read this as no value. Repeats."),
    click.option("--skip", multiple=True, metavar="COLUMN", help="Leave this column out. Repeats."),
    click.option("--sheet", metavar="NAME", help="Read only this sheet of a workbook."),
    click.option("--header-row", type=click.IntRange(1), metavar="N", help="The header's row."),
    click.option("--separator", metavar="CHAR", callback=_separator, help="A CSV's separator."),
    click.option("--encoding", metavar="NAME", callback=_encoding, help="If it is not UTF-8."),
]


def reading_options(command: F) -> F:
    """The command gets them as keywords, each a field of `ReadingOptions`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command
