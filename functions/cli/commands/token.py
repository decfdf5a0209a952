"""`ontofn token`: issues, lists and revokes bearer tokens."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from functions.cli.framework import Options, pass_options

if TYPE_CHECKING:
    from ontology.store.records.tokens import Token


@click.command()
@click.argument("name", required=False, metavar="[USER]")
@click.option(
    "--expires", type=float, metavar="DAYS", help="How long it lasts. By default, for ever."
)
@click.option("--list", "listing", is_flag=True, help="List the tokens, without their secrets.")
@click.option("--revoke", metavar="ID", help="Make this token stop working, at once.")
@pass_options
def token(
    options: Options, name: str | None, expires: float | None, listing: bool, revoke: str | None
) -> None:
    """Print a new bearer token for a user, or for the owner."""
    from functions.cli.printing import print_json
    from functions.present.json_data import to_json_data
    from ontology.store.records.tokens import Tokens

    is_issuing = name is not None or expires is not None
    if [is_issuing, listing, revoke is not None].count(True) > 1:
        raise click.UsageError("Give a USER, or --list, or --revoke ID.")
    options.owned_folder()
    with options.project() as project:
        tokens = Tokens(project.store.database)
        if listing:
            found = tokens.all()
            data = to_json_data(found)
            text = "\n".join(map(_token_line, found))
        elif revoke is not None:
            tokens.revoke(revoke)
            data = {"id": revoke, "status": "revoked"}
            text = f"The token {revoke} is revoked."
        else:
            holder = project.runtime.config.user_named(name)
            issued, text = tokens.issue(holder.name if holder else None, expires)
            data = to_json_data(issued) | {"token": text}
            click.echo(f"{_token_line(issued)}. It is shown only this once.", err=True)
    if options.json:
        print_json(data)
    elif text:
        click.echo(text)
    else:
        click.echo("There are no tokens.", err=True)


def _token_line(token: Token) -> str:
    verb = "expired" if token.has_expired else "expires"
    end = f"{verb} {token.expires_at:%Y-%m-%d %H:%M} UTC" if token.expires_at else "never expires"
    return f"{token.id}  {token.user or 'owner'}  issued {token.issued_at:%Y-%m-%d}, {end}"
