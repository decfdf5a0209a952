"""The options that say what an agent may do, which `mcp` and `serve` share."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

if TYPE_CHECKING:
    from functions.tools import ToolOptions

F = TypeVar("F", bound=Callable[..., object])

_OPTIONS = [
    click.option("--propose", is_flag=True, help="Make a proposal of every action over MCP."),
    click.option("--confirm", is_flag=True, help="Have the MCP client ask before each action."),
    click.option(
        "--outbox",
        metavar="DIR",
        type=click.Path(file_okay=False, path_type=Path),
        help="Let the agent export files, to this folder only.",
    ),
]


def agent_options(command: F) -> F:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def tool_options(propose: bool, confirm: bool, outbox: Path | None) -> ToolOptions:
    if propose and confirm:
        raise click.UsageError("--propose and --confirm exclude each other. Pass one of them.")
    from functions.tools import ToolOptions

    return ToolOptions(propose, confirm, outbox and outbox.expanduser().resolve())
