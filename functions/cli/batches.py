"""`ontofn apply --each`."""

from dataclasses import dataclass
from typing import Any

import click

from functions.batches.lifecycle import SAMPLE
from functions.cli.framework import Options
from functions.cli.printing import print_action, print_json
from functions.cli.progress import counting
from functions.present.json_data import to_json_data
from functions.present.text import as_json
from functions.project import Project
from ontology.client.object_set import ObjectSet, object_set_class
from ontology.errors import OntologyError, counted
from ontology.plan import Receipt
from ontology.query.references import PropertyReference


@dataclass(frozen=True)
class Each:
    project: Project
    action: str
    parameter: str
    others: dict[str, Any]
    where: dict[str, str]

    def apply(self, workers: int | None, ray: str | None, key: str | None) -> Receipt:
        arguments = self.action, self.parameter, self._objects(), self.others
        try:
            with counting(self.action) as progress:
                return self.project.apply_each(
                    *arguments, workers=workers, ray=ray, idempotency_key=key, progress=progress
                )
        except KeyboardInterrupt:
            raise click.ClickException("Stopped. Run the same command to resume.") from None

    def preview(self) -> tuple[dict[Any, Any], int]:
        """The plan or the failure of each of the first few objects, and the number of them all."""
        objects, sample = self._objects(), {}
        for key in (each.get_primary_key() for each in objects.take(SAMPLE)):
            try:
                sample[key] = self.project.preview(self.action, self.others | {self.parameter: key})
            except OntologyError as error:
                sample[key] = error  # type: ignore[assignment]
        return sample, int(objects.count().compute())

    def _objects(self) -> ObjectSet:
        type_schema = self.project.batches.type_taken(self.action, self.parameter)
        objects = object_set_class(type_schema)(self.project.store.live)
        for name, text in sorted(self.where.items()):
            subject = type_schema.property_named(name)
            reference, is_none = (
                PropertyReference(subject),
                text == "null" and subject.kind.family != "text",
            )
            objects = objects.where(
                reference.is_null() if is_none else reference == subject.spelled(text)
            )
        return objects


def print_sample(sample: dict[Any, Any], total: int, options: Options) -> None:
    failed = {key: str(each) for key, each in sample.items() if isinstance(each, OntologyError)}
    plans = [each for key, each in sample.items() if key not in failed]
    if options.json:
        failures = [{"key": to_json_data(key), "error": why} for key, why in failed.items()]
        shown = {"objects": total, "sample": [*map(as_json, plans)], "failures": failures}
        print_json({"status": "preview", **shown})
    else:
        for plan in plans:
            print_action(plan, options)
        for key, why in failed.items():
            click.echo(f"failed {key!r}: {why!r}")
        click.echo(f"That was {len(sample)} of {counted(total, 'object')}. Nothing was applied.")
    if failed:
        raise click.exceptions.Exit(1)
