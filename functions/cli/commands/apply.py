"""`ontofn apply`: previews or applies an action, once or as a batch."""

import click

from functions.cli.framework import Options, pass_options
from functions.cli.running import (
    act_and_print,
    pairs_argument,
    parameters_from,
    values_by_name,
)
from functions.cli.shared_options import ChangesRequest, changes_options, key_option, summary_option


@click.command()
@click.argument("action")
@pairs_argument
@click.option("--preview", is_flag=True, help="Show each old and new value, and apply nothing.")
@summary_option
@key_option
@click.option(
    "--each", metavar="PARAMETER", help="Apply it once for each object, passed as PARAMETER."
)
@click.option(
    "--where",
    multiple=True,
    metavar="NAME=VALUE",
    help="Only the objects with this value. Repeatable.",
)
@click.option(
    "--workers",
    type=click.IntRange(1),
    help="How many objects to work on at once. By default, one for each core, up to 8.",
)
@click.option("--ray", metavar="ADDRESS", help="Run the batch on this Ray cluster.")
@changes_options
@pass_options
def apply(
    options: Options,
    action: str,
    pairs: tuple[str, ...],
    preview: bool,
    summary: str | None,
    key: str | None,
    each: str | None,
    where: tuple[str, ...],
    workers: int | None,
    ray: str | None,
    changes: ChangesRequest | None,
) -> None:
    """Apply an action: all of its edits, or none.

    Give an object as its key, a file as @PATH, and a list or a dataclass as JSON. With --each,
    every object has a transaction of its own, and the same command resumes after an interruption.
    """
    parameters = parameters_from(pairs, for_batch=each is not None and not preview)
    if each is None:
        if where or workers or ray:
            raise click.UsageError("--where, --workers and --ray go with --each PARAMETER.")
        act_and_print(options, action, parameters, preview, changes, key, summary)
        return
    if changes:
        raise click.UsageError(
            f"--changes-in lists one object's file. In place of --each, pass {each}=KEY."
        )
    from functions.batches.starting import BatchRequest
    from functions.cli.batches import objects_where, odd_changes, print_sample, resumable
    from functions.cli.printing import print_action, print_changes

    with options.project() as project:
        others = parameters(project.catalog.action_named(action), project.store)
        objects = objects_where(project, action, each, values_by_name(where))
        if preview:
            sample = project.sample_batch(BatchRequest(action, each, objects, others))
        else:
            with resumable(action) as progress:
                receipt = project.apply_each(
                    action,
                    each,
                    objects,
                    others,
                    workers=workers,
                    ray=ray,
                    idempotency_key=key,
                    summary=summary,
                    progress=progress,
                )
            odd = [] if options.json else odd_changes(project, receipt)
    if preview:
        print_sample(sample, options)
    else:
        print_changes(odd)
        print_action(receipt, options)
