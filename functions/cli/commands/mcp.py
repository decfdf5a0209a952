"""`ontofn mcp`: serves a project's tools to an agent."""

import json
import os
import sys
from pathlib import Path

import click

from functions.cli.framework import Options, pass_options, require_server_extra
from functions.cli.shared_options import agent_options, tool_options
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
    tools = tool_options(options, propose, confirm, outbox)
    _require_user(options, propose)
    if console:
        require_server_extra()
    if print_config:
        switches = {"--propose": propose, "--confirm": confirm, "--console": console}
        flags = [flag for flag, is_set in switches.items() if is_set]
        if outbox:
            flags += ["--outbox", str(tools.outbox)]
        click.echo(
            json.dumps({"mcpServers": {"ontofn": _client_settings(options, flags)}}, indent=2)
        )
        return
    from functions.project import Project
    from functions.serve.mcp.stdio import serve_stdio

    def open_project() -> Project:
        _require_user(options, propose)
        return options.open_project()

    serve_stdio(open_project, tools, with_console=console)


def _require_user(options: Options, propose: bool) -> None:
    """In a project with users, require `--as`, so that no agent becomes the owner by accident."""
    from functions.loading.config import read_config

    try:
        config = read_config(options.folder())
    except OntologyError:
        return  # Each tool call will report the error.
    if config.users and options.user is None:
        raise Refused(
            "This project has users, so say whom the agent acts as: "
            f"--as {listing([*config.users])}. For every right, pass --as owner."
        )
    if propose:
        from functions.actions.approvers import check_may_propose

        check_may_propose(config, options.user)


def _client_settings(options: Options, flags: list[str]) -> dict[str, object]:
    """Return a desktop client's settings, with absolute paths, since it has its own PATH."""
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
