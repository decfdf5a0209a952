"""`ontofn apply`: previews or applies an action, once or as a batch."""

from __future__ import annotations

import click

from functions.cli.framework import Options, pass_options
from functions.cli.running import (
    act_and_print,
    pairs_argument,
    parameters_from,
    values_by_name,
)


@click.command()
@click.argument("action")
@pairs_argument
@click.option("--preview", is_flag=True, help="Show each old and new value, and apply nothing.")
@click.option("--key", metavar="KEY", help="An idempotency key: a repeat gives the first receipt.")
@click.option("--each", metavar="PARAMETER", help="Apply it once for each object, given as this.")
@click.option("--where", multiple=True, metavar="NAME=VALUE", help="Only such objects. Repeats.")
@click.option("--workers", type=click.IntRange(1), help="Objects at once. By default, one a core.")
@click.option("--ray", metavar="ADDRESS", help="Run the batch on this Ray cluster.")
@pass_options
def apply(
    options: Options,
    action: str,
    pairs: tuple[str, ...],
    preview: bool,
    key: str | None,
    each: str | None,
    where: tuple[str, ...],
    workers: int | None,
    ray: str | None,
) -> None:
    """Apply an action: all of its edits, or none.

    Give an object as its key, and a list or a dataclass as JSON. With --each, every object has a
    transaction of its own, and the same command resumes after an interruption.
    """
    parameters = parameters_from(pairs)
    if each is None:
        if where or workers or ray:
            raise click.UsageError("--where, --workers and --ray go with --each PARAMETER.")
        act_and_print(options, action, parameters, preview, key)
        return
    from functions.cli.batches import Each, print_sample
    from functions.cli.printing import print_action

    with options.project() as project:
        others = parameters(project.catalog.action_named(action))
        batch = Each(project, action, each, others, values_by_name(where))
        result = batch.preview() if preview else batch.apply(workers, ray, key)
    if isinstance(result, tuple):
        print_sample(*result, options)
    else:
        print_action(result, options)
