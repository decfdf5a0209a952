"""The commands that offer a project to other programs."""

import json
import os
import sys
from pathlib import Path

import click

from functions.cli.agent_options import agent_options, tool_options
from functions.cli.framework import Options, pass_options, require_server_extra
from ontology.errors import OntologyError, Refused, listing


@click.command()
@click.option("--print-config", is_flag=True, help="Print a desktop client's JSON, and exit.")
@agent_options
@click.option("--console", is_flag=True, help="Also open the review console in your browser.")
@pass_options
def mcp(
    options: Options,
    print_config: bool,
    propose: bool,
    console: bool,
    confirm: bool,
    outbox: Path | None,
) -> None:
    """Serve every function and action as an MCP tool, over stdio."""
    tools = tool_options(propose, confirm, outbox)
    _require_user(options, propose)
    if console:
        require_server_extra()
    if print_config:
        flags = ["--propose"] * propose + ["--confirm"] * confirm + ["--console"] * console
        flags += ["--outbox", str(tools.outbox)] if outbox else []
        click.echo(json.dumps({"mcpServers": {"ontofn": _launch(options, flags)}}, indent=2))
        return
    from functions.project import Project
    from functions.serve.mcp.stdio import serve_stdio

    def open_project() -> Project:
        _require_user(options, propose)
        return options.open_project()

    serve_stdio(open_project, tools, with_console=console)


def _require_user(options: Options, propose: bool) -> None:
    """Or an agent would get the owner's rights, only because a flag was forgotten."""
    from functions.loading.config import read_config

    try:
        users = read_config(options.folder()).users
    except OntologyError:
        return  # Each tool will report it.
    if users and propose and options.user == "owner":
        raise Refused("Here nobody approves their own proposal, so --propose needs --as a user.")
    if users and options.user is None:
        raise Refused(
            f"This project has users, so say whom the agent acts as: --as {listing([*users])}. "
            "For every right, pass --as owner."
        )


def _launch(options: Options, flags: list[str]) -> dict[str, object]:
    """A desktop client starts us with a PATH and a working directory of its own."""
    from functions.loading.config import read_config

    folder = options.folder()
    read_config(folder)
    user = ["--as", options.user] if options.user else []
    script = Path(sys.executable).with_name("ontofn")
    command, *start = [script] if script.exists() else [sys.executable, "-m", "functions.cli"]
    launch: dict[str, object] = {
        "command": str(command),
        "args": [*start, "-C", str(folder), *user, "mcp", *flags],
    }
    if "ONTOFN_DATABASE" in os.environ:
        click.echo(
            "Add ONTOFN_DATABASE under `env`: it is left out, as it may hold a password.", err=True
        )
    return launch
