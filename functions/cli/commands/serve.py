"""`ontofn serve`, which runs a team's server."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click

from functions.cli.framework import Options, pass_options, require_server_extra
from functions.cli.shared_options import agent_options, tool_options


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    help="The port to listen on. 0 picks a free one.",
)
@click.option("--host", default="127.0.0.1", help="The address to listen on. By default, loopback.")
@click.option(
    "--allow-host",
    "hosts",
    multiple=True,
    metavar="NAME",
    help="A host name by which clients may reach the server.",
)
@click.option("--public-url", metavar="URL", help="The server's URL, if it is behind a proxy.")
@click.option(
    "--allow-origin",
    "origins",
    multiple=True,
    metavar="URL",
    help="The origin of a web app that may call the server.",
)
@click.option(
    "--ontology",
    "ontologies",
    multiple=True,
    metavar="NAME",
    help="Another name or rid by which clients may ask for the ontology.",
)
@click.option(
    "--workers", type=click.IntRange(1, 256), default=8, help="How many calls may run at once."
)
@click.option(
    "--queue", type=click.IntRange(0), default=64, help="How many more calls may wait for a worker."
)
@agent_options
@pass_options
def serve(
    options: Options,
    /,
    host: str,
    port: int,
    public_url: str | None,
    propose: bool,
    confirm: bool,
    outbox: Path | None,
    **settings: Any,
) -> None:
    """Serve the review console, Foundry's REST API, and MCP over HTTP."""
    tools = tool_options(options, propose, confirm, outbox)
    require_server_extra()
    from functions.serve.server import Server, listening
    from functions.serve.site import Settings

    options.owned_folder()
    if public_url:
        settings["hosts"] += (urlsplit(public_url).hostname or "",)
    with options.project() as project, listening(host, port) as listener:
        project.runtime.sandbox.start()
        url = (public_url or listener.url).rstrip("/")
        server = Server(
            project, listener, Settings(tools=replace(tools, console_url=url), **settings)
        )
        click.echo(
            f"Serving {project.folder} at {listener.url}\n"
            f"Open the console: {url}{server.site.console_path()}\n"
            "Make a token with `ontofn token [USER]`. Stop with Ctrl+C.",
            err=True,
        )
        server.run()
