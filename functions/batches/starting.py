"""Starts or resumes a batch of one action over an object set, or previews its first few objects."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from functions.actions.operations import CallAction
from functions.actions.runner import Runner
from functions.actions.submission import SubmitOptions, preview
from functions.loading.catalog import Catalog
from functions.loading.function import Function
from ontology.client.calls import Arguments
from ontology.client.object_set import ObjectSet, object_set_class
from ontology.errors import InvalidValue, OntologyError, listing, no_such
from ontology.plan import Plan
from ontology.schema.model import TypeSchema
from ontology.store.db.database import retry_on_contention
from ontology.store.records.batches import Batch, BatchSpec, start_batch
from ontology.values import to_wire

SAMPLE_SIZE = 3


@dataclass(frozen=True)
class BatchSample:
    """What a batch would do to its first few objects."""

    plans: list[Plan]
    failures: dict[Any, str]
    """Why an object of the sample has no plan, by its key."""
    total: int
    """The number of objects in the whole batch."""


@dataclass(frozen=True)
class BatchRequest:
    """Apply `action` with `parameters` to each of `objects`, given as the parameter `each`."""

    action: str
    each: str
    objects: ObjectSet
    parameters: Arguments

    def sample(self, runner: Runner) -> BatchSample:
        """Preview the action for each of the first few objects."""
        objects = self._visible_objects(runner)
        plans, failures = [], {}
        for found in objects.take(SAMPLE_SIZE):
            key = found.get_primary_key()
            call = CallAction(self.action, [{**self.parameters, self.each: key}])
            try:
                plans.append(preview(runner, call))
            except OntologyError as error:
                failures[key] = str(error)
        return BatchSample(plans, failures, int(objects.count().compute()))

    def start(self, runner: Runner, options: SubmitOptions) -> Batch:
        """Record the batch with the keys of its objects, or return the same unfinished batch.

        A batch that resumes keeps the objects that it began with.
        """
        objects = self._visible_objects(runner)
        parameters = self._shared_parameters(runner.catalog.action_named(self.action))
        runner.rules.check_approvable(runner.rules.approvers_of([self.action]))
        query = to_wire(objects._select).decode()
        spec = BatchSpec(self.action, runner.store.user_name, self.each, parameters)

        def keys() -> Iterator[Any]:
            only_keys = objects.iterate(properties=[objects._type.key.name])
            return (found.get_primary_key() for found in only_keys)

        database = runner.store.database
        return retry_on_contention(
            lambda: start_batch(
                database, spec, query, keys, options.idempotency_key, options.summary
            )
        )

    def _visible_objects(self, runner: Runner) -> ObjectSet:
        """Return the set with this user's grants, whichever client it came from."""
        type_schema = parameter_type(runner.catalog, self.action, self.each)
        if not (isinstance(self.objects, ObjectSet) and self.objects._type is type_schema):
            raise InvalidValue(
                f"{self.each} takes a {type_schema.name}, so pass a set of those, such as "
                f"client.ontology.objects.{type_schema.name}."
            )
        return object_set_class(type_schema)(runner.store.live, self.objects._select)

    def _shared_parameters(self, function: Function) -> dict[str, Any]:
        """Check the parameters that all the objects share, and return them as JSON data."""
        if self.each in self.parameters:
            raise InvalidValue(
                f"Each object is given as {self.each}, so leave {self.each} out of the parameters."
            )
        encoded: dict[str, Any] = json.loads(function.encode_arguments(self.parameters))
        given = {*self.parameters, self.each}
        required = (name for name, is_required in function.required.items() if is_required)
        if missing := [name for name in required if name not in given]:
            raise InvalidValue(f"{function.name} also needs {listing(missing)}. Give each a value.")
        return encoded


def parameter_type(catalog: Catalog, action: str, parameter: str) -> TypeSchema:
    """Return the object type of an action's parameter, which must take a single object."""
    function = catalog.action_named(action)
    if parameter not in function.parameters:
        raise InvalidValue(no_such(action, "parameter", parameter, function.parameters))
    if parameter not in function.object_parameters:
        raise InvalidValue(
            f"The parameter {parameter} of {action} takes no single object. Those that "
            f"do: {listing([*function.object_parameters]) or 'none'}."
        )
    return function.object_parameters[parameter]
