"""`ontofn sync`: keeps live folders and the project in step, and settles conflicts."""

from typing import Literal

import click

from functions.cli.framework import Options, pass_options


@click.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(readable=False))
@click.option("--preview", is_flag=True, help="Show what would happen, and change nothing.")
@click.option("--watch", is_flag=True, help="Go on syncing, until Ctrl+C.")
@click.option(
    "--keep",
    type=click.Choice(["folder", "project"]),
    help="Settle the conflict on PATH, with this side's version.",
)
@click.option("--confirm-deletions", is_flag=True, help="Go ahead although many files are gone.")
@click.option("--rebind", is_flag=True, help="Bind the folders to this database and host.")
@pass_options
def sync(
    options: Options,
    paths: tuple[str, ...],
    preview: bool,
    watch: bool,
    keep: Literal["folder", "project"] | None,
    confirm_deletions: bool,
    rebind: bool,
) -> None:
    """Bring live folders and the project into step, with the changes of both.

    PATH is a conflict's path as it is listed, or any path to its file. The exit status is 1 if the
    sync stops, or if a conflict is open.
    """
    if bool(keep) != bool(paths):
        raise click.UsageError(
            "To settle a conflict, give both: --keep folder PATH, or --keep project PATH. To set "
            "up a live folder, run `ontofn init --from FOLDER --sync`."
        )
    if sum([preview, watch, bool(keep), confirm_deletions or (rebind and not preview)]) > 1:
        raise click.UsageError(
            "--watch and --keep each go alone, and --preview goes only with --rebind. A preview "
            "always shows the deletions that need confirming."
        )
    options.owned_folder()
    from functions.cli import syncing

    if keep:
        syncing.settle(options, paths, keep)
    elif watch:
        syncing.watch(options)
    elif preview:
        syncing.preview(options, rebind=rebind)
    else:
        syncing.sync_once(options, confirm_deletions=confirm_deletions, rebind=rebind)
