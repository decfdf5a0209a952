"""`ontofn proposals`, `approve`, `reject` and `refresh`."""

import click

from functions.cli.framework import Options, pass_options
from functions.cli.shared_options import ChangesRequest, changes_options, type_and_key


@click.command()
@click.argument("id", required=False)
@click.option("--all", "everything", is_flag=True, help="Also those that have been decided.")
@changes_options
@pass_options
def proposals(
    options: Options, id: str | None, everything: bool, changes: ChangesRequest | None
) -> None:
    """List the proposals that wait for approval, or show one."""
    from functions.cli.printing import print_entries, print_entry

    if id and changes:
        changes.print_for_entry(id, options)
        return
    with options.project() as project:
        found = project.entry(id) if id else project.proposals(include_decided=everything)
    if isinstance(found, list):
        print_entries(found, options, "No proposal is waiting.")
    else:
        print_entry(found, options)


def _objects(
    _context: click.Context, _option: click.Parameter, given: tuple[str, ...]
) -> list[tuple[str, str | None]]:
    objects = [type_and_key(each) for each in given]
    if any(key is None for _, key in objects):
        raise click.BadParameter("Give the type and the key of each object, as in Invoice:inv-1.")
    return objects


@click.command()
@click.argument("id")
@click.option("--anyway", is_flag=True, help="Even if data that its code only read have changed.")
@click.option(
    "--leave-out",
    metavar="TYPE:KEY",
    multiple=True,
    callback=_objects,
    help="An object that must not change. Repeat it for each.",
)
@click.option("--reason", metavar="TEXT", help="Why those are left out, for the submitter to read.")
@pass_options
def approve(
    options: Options, id: str, anyway: bool, leave_out: list[tuple[str, str]], reason: str | None
) -> None:
    """Apply exactly the edits of a proposal, or all but some objects'."""
    from functions.cli.printing import print_action

    with options.project() as project:
        receipt = project.approve(id, anyway=anyway, leave_out=leave_out, reason=reason)
    print_action(receipt, options, most=0)


@click.command()
@click.argument("id")
@click.option("--reason", required=True, metavar="TEXT", help="For whoever proposed it to read.")
@pass_options
def reject(options: Options, id: str, reason: str) -> None:
    """Turn a proposal down."""
    from functions.cli.printing import print_json

    with options.project() as project:
        project.reject(id, reason)
    if options.json:
        print_json({"id": id, "status": "rejected", "reason": reason})
    else:
        click.echo(f"Status: rejected. The proposal {id} changed nothing.")


@click.command()
@click.argument("id")
@pass_options
def refresh(options: Options, id: str) -> None:
    """Run a stale proposal again, as a new one to review."""
    from functions.cli.printing import print_action

    with options.project() as project:
        receipt = project.refresh(id)
    print_action(receipt, options, most=0)
