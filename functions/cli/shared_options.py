"""Options that several commands take."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from ontology.errors import InvalidValue, ProjectError

if TYPE_CHECKING:
    from functions.cli.framework import Options
    from functions.project import Project
    from functions.tools import ToolOptions
    from ontology.plan import FileChanges, Plan

F = TypeVar("F", bound=Callable[..., object])

key_option = click.option(
    "--key", metavar="KEY", help="An idempotency key: a repeat gives the first receipt."
)
summary_option = click.option(
    "--summary", metavar="TEXT", help="What it is for: its title for reviewers and in the history."
)


@dataclass(frozen=True)
class ChangesRequest:
    """A request to list the changes inside one file, in place of a command's usual output."""

    file: str
    offset: int
    limit: int | None

    def page_of(self, project: Project, source: Plan | str) -> FileChanges:
        """Return the changes that were asked for, of a plan or of the entry with this id."""
        return project.file_changes(source, self.file, offset=self.offset, limit=self.limit)

    def print_for_entry(self, id: str, options: Options) -> None:
        """Print the changes that were asked for, of the action, proposal or batch with this id."""
        from functions.cli.printing import print_file_changes

        with options.project() as project:
            page = self.page_of(project, id)
        print_file_changes(page, options)


def changes_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add --changes-in and its paging. The command gets `changes`, a `ChangesRequest` or None."""

    @wraps(command)
    def with_request(
        *arguments: Any, changes_in: str | None, offset: int, page_size: int | None, **named: Any
    ) -> None:
        if changes_in is None and (offset or page_size):
            raise click.UsageError("--offset and --page-size go with --changes-in FILE.")
        if changes_in is not None and not (named["preview"] if "preview" in named else named["id"]):
            needed = "--preview" if "preview" in named else "an ID"
            raise click.UsageError(f"--changes-in goes with {needed}.")
        request = None if changes_in is None else ChangesRequest(changes_in, offset, page_size)
        command(*arguments, changes=request, **named)

    return _with_options(
        with_request,
        click.option(
            "--changes-in",
            metavar="FILE",
            help="List every change in one file, given as TYPE/KEY/PROPERTY or by its name.",
        ),
        click.option(
            "--offset", type=click.IntRange(0), default=0, metavar="N", help="Skip N of those."
        ),
        click.option("--page-size", type=click.IntRange(1), metavar="N", help="List only N."),
    )


def agent_options(command: F) -> F:
    """Add the options that say what an agent may do. Pass their values to `tool_options`."""
    return _with_options(
        command,
        click.option("--propose", is_flag=True, help="Make a proposal of every action over MCP."),
        click.option("--confirm", is_flag=True, help="Have the MCP client ask before each action."),
        click.option(
            "--outbox",
            metavar="DIR",
            type=click.Path(file_okay=False, path_type=Path),
            help="Let the agent export files, to this folder only.",
        ),
    )


def tool_options(
    options: Options, propose: bool, confirm: bool, outbox: Path | None
) -> ToolOptions:
    if propose and confirm:
        raise click.UsageError("--propose and --confirm exclude each other. Pass one of them.")
    from functions.tools import ToolOptions

    if outbox:
        outbox = outbox.expanduser().resolve()
        _check_outbox(options, outbox)
    return ToolOptions(propose, confirm, outbox)


def type_and_key(given: str) -> tuple[str, str | None]:
    """Split `TYPE:KEY` or `TYPE` into the type's name, and the key or None."""
    type_name, *key = re.split(r"[:/= ]", given, maxsplit=1)
    return type_name, key[0] if key else None


def _check_outbox(options: Options, outbox: Path) -> None:
    from functions.loading.config import read_config
    from functions.sync.disk.overlaps import check_outbox

    # Settings that cannot be read are reported later, and every export checks where it writes.
    with suppress(ProjectError):
        check_outbox(outbox, options.folder(), read_config(options.folder()))


def reading_options(command: F) -> F:
    """Add the options that say how to read a file. Each is a field of `ReadingOptions`."""
    option = click.option
    return _with_options(
        command,
        option("--date-order", type=click.Choice(["dmy", "mdy", "ymd"]), help="For 01/02/03."),
        option(
            "--decimal",
            type=click.Choice([".", ","]),
            help="The decimal mark, for numbers like 1,234.",
        ),
        option("--null", multiple=True, metavar="TEXT", help="Read this as no value. Repeatable."),
        option(
            "--skip", multiple=True, metavar="COLUMN", help="Leave this column out. Repeatable."
        ),
        option("--sheet", metavar="NAME", help="Read only this sheet of a workbook."),
        option("--header-row", type=click.IntRange(1), metavar="N", help="The header's row."),
        option("--separator", metavar="CHAR", callback=_checked, help="A CSV's separator."),
        option(
            "--encoding",
            metavar="NAME",
            callback=_checked,
            help="The file's encoding, if it is not UTF-8.",
        ),
    )


def _checked(_context: click.Context, option: click.Parameter, given: str | None) -> str | None:
    """Check a separator or an encoding, so that a bad one counts as wrong usage."""
    if given is None:
        return None
    from ontology.transfer.reading.option_checks import checked_encoding, checked_separator

    check = checked_encoding if option.name == "encoding" else checked_separator
    try:
        return check(given)
    except InvalidValue as error:
        raise click.BadParameter(str(error)) from None


def _with_options(command: F, *options: Callable[[F], F]) -> F:
    for option in reversed(options):
        command = option(command)
    return command
