"""`ontofn doctor`: shows what works on this machine."""

import click

from functions.cli.framework import Options, pass_options


@click.command()
@pass_options
def doctor(options: Options) -> None:
    """Show what the sandbox enforces here, and which optional parts work.

    If LibreOffice is installed, it draws a test page. The exit status is 1 if any check fails.
    """
    from functions.cli.diagnostics import findings
    from functions.cli.printing import print_json

    found = list(findings(options))
    if options.json:
        print_json([vars(each) for each in found])
    else:
        for each in found:
            colour = {"ok": "green", "absent": "yellow", "failed": "red"}[each.status]
            status = click.style(f"{each.status:7}", fg=colour)
            click.echo(f"{each.subject:15} {status} {each.detail}")
    if any(each.status == "failed" for each in found):
        raise click.exceptions.Exit(1)
