"""Runs a batch, or the undo of one, from the command line."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import click

from functions.batches.starting import BatchSample, parameter_type
from functions.cli.framework import Options
from functions.cli.printing import print_action, print_json
from functions.cli.progress import batch_progress
from functions.present.grouping import MOST_UNGROUPED
from functions.present.json_output import failures_as_json, result_as_json
from functions.present.review import Review
from functions.present.review_text import odd_lines
from functions.project import Project
from ontology.client.object_set import ObjectSet, object_set_class
from ontology.errors import UnknownName, counted
from ontology.plan import BatchReceipt
from ontology.progress import Progress
from ontology.query.references import PropertyReference

_MOST_REVIEWED = 20_000
_MOST_ODD_PRINTED = 50


@contextmanager
def resumable(caption: str) -> Iterator[Progress]:
    """Show a batch's progress, and on Ctrl+C say how to resume."""
    try:
        with batch_progress(caption) as progress:
            yield progress
    except KeyboardInterrupt:
        raise click.ClickException("Stopped. Run the same command to resume.") from None


def objects_where(project: Project, action: str, each: str, where: dict[str, str]) -> ObjectSet:
    """Return the objects that `--each` and `--where` select."""
    type_schema = parameter_type(project.catalog, action, each)
    objects = object_set_class(type_schema)(project.store.live)
    for name, text in sorted(where.items()):
        subject = type_schema.property_named(name)
        reference = PropertyReference(subject)
        if text == "null" and subject.kind.family != "text":
            objects = objects.where(reference.is_null())
        else:
            objects = objects.where(reference == subject.parse_text(text))
    return objects


def odd_changes(project: Project, receipt: BatchReceipt) -> list[str]:
    """Return the lines that show a batch's odd changes, or none if it is too large to load."""
    done = sum(receipt.counts.get(status, 0) for status in ("applied", "proposed"))
    if receipt.id and MOST_UNGROUPED < done <= _MOST_REVIEWED:
        with suppress(UnknownName):  # The user may see none of what it changed.
            entry = project.entry(receipt.id)
            return odd_lines(Review(entry.changes, entry.diffs), _MOST_ODD_PRINTED)
    return []


def print_sample(sample: BatchSample, options: Options) -> None:
    """Print the preview of a batch, and exit with 1 if an object of the sample would fail."""
    if options.json:
        print_json(
            {
                "status": "preview",
                "objects": sample.total,
                "sample": [result_as_json(plan) for plan in sample.plans],
                "failures": failures_as_json(sample.failures),
            }
        )
    else:
        for plan in sample.plans:
            print_action(plan, options)
        for key, why in sample.failures.items():
            click.echo(f"failed {key!r}: {why!r}")
        shown = len(sample.plans) + len(sample.failures)
        click.echo(f"That was {shown} of {counted(sample.total, 'object')}. Nothing was applied.")
    if sample.failures:
        raise click.exceptions.Exit(1)
