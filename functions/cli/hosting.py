"""The commands that run a team's server, and let people in."""

from __future__ import annotations

from dataclasses import replace
from datetime import timedelta
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import click

from functions.cli.agent_options import agent_options, tool_options
from functions.cli.framework import Options, pass_options
from ontology.errors import how_to_install

if TYPE_CHECKING:
    from ontology.store.tokens import Token


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="0 picks a free one.")
@click.option("--host", default="127.0.0.1", help="The address to listen on. By default, loopback.")
@click.option("--allow-host", "hosts", multiple=True, metavar="NAME", help="A name it goes by.")
@click.option("--public-url", metavar="URL", help="Where people reach it, if behind a proxy.")
@click.option("--allow-origin", "origins", multiple=True, metavar="URL", help="A web app's origin.")
@click.option(
    "--ontology", "ontologies", multiple=True, metavar="NAME", help="Another name or rid."
)
@click.option("--workers", type=click.IntRange(1, 256), default=8, help="Calls that run at once.")
@click.option("--queue", type=click.IntRange(0), default=64, help="Calls that may wait their turn.")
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
    tools = tool_options(propose, confirm, outbox)
    require_server_extra()
    from functions.serve.hosting import Host, listening
    from functions.serve.site import Settings

    options.owned_folder()
    if public_url:
        settings["hosts"] += (urlsplit(public_url).hostname or "",)
    with options.project() as project, listening(host, port) as listener:
        project.runtime.sandbox.start()
        url = (public_url or listener.url).rstrip("/")
        server = Host(
            project, listener, Settings(tools=replace(tools, console_url=url), **settings)
        )
        click.echo(
            f"Serving {project.folder} at {listener.url}\n"
            f"Open the console: {url}{server.site.way_in()}\n"
            "Make a token with `ontofn token [USER]`. Stop with Ctrl+C.",
            err=True,
        )
        server.run()


@click.command()
@click.argument("name", required=False, metavar="[USER]")
@click.option(
    "--expires",
    type=click.FloatRange(0, 36500, min_open=True),
    metavar="DAYS",
    help="By default, never.",
)
@click.option("--list", "listing", is_flag=True, help="List the tokens, without their secrets.")
@click.option("--revoke", metavar="ID", help="Make this one stop working, at once.")
@pass_options
def token(
    options: Options, name: str | None, expires: float | None, listing: bool, revoke: str | None
) -> None:
    """Print a new bearer token for a user, or for the owner."""
    from functions.actions.plain import plain
    from functions.cli.printing import print_json
    from ontology.store.tokens import Tokens

    if sum(map(bool, (listing, revoke is not None, name is not None or expires))) > 1:
        raise click.UsageError("Give a USER, or --list, or --revoke ID.")
    options.owned_folder()
    with options.project() as project:
        tokens = Tokens(project.store.database)
        if listing:
            found = tokens.all()
            data, text = plain(found), "\n".join(map(_described, found))
        elif revoke is not None:
            tokens.revoke(revoke)
            data, text = {"id": revoke, "status": "revoked"}, f"The token {revoke} is revoked."
        else:
            holder = project.runtime.config.user_named(name)
            lifetime = timedelta(expires) if expires else None
            issued, text = tokens.issue(holder.name if holder else None, lifetime)
            data = plain(issued) | {"token": text}
            click.echo(f"{_described(issued)}. It is shown only this once.", err=True)
    if options.json:
        print_json(data)
    else:
        click.echo(text or "There are no tokens.", err=not text)


def require_server_extra() -> None:
    if not all(map(find_spec, ("fastapi", "fastapi_offline", "uvicorn"))):
        raise click.ClickException(f"The server needs an extra. {how_to_install('server')}")


def _described(token: Token) -> str:
    verb = "expired" if token.has_expired else "expires"
    end = f"{verb} {token.expires_at:%Y-%m-%d %H:%M} UTC" if token.expires_at else "never expires"
    return f"{token.id}  {token.user or 'owner'}  issued {token.issued_at:%Y-%m-%d}, {end}"
