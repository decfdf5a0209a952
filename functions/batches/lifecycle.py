"""A user's batches: starting or resuming one, and approving, rejecting or undoing it whole."""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from functions.actions.approval import Approver
from functions.actions.submission import SubmitOptions
from functions.batches.runner import BatchRunner, Progress, carry_out, receipt_for
from functions.loading.catalog import Catalog
from functions.loading.function import Function
from ontology.client.calls import Arguments
from ontology.client.object_set import ObjectSet, object_set_class
from ontology.errors import (
    CannotUndo,
    InvalidValue,
    NotPermitted,
    OntologyError,
    Refused,
    counted,
    listing,
    no_such,
)
from ontology.history.log import Log
from ontology.history.undo import UNDO
from ontology.plan import BatchReceipt, Plan
from ontology.schema.model import TypeSchema
from ontology.store.commit.idempotency import IdempotencyKey
from ontology.store.records.batches import Batch, BatchSpec, find_batch, start_batch
from ontology.store.records.proposals import already_decided
from ontology.store.store import Store, retry_on_contention
from ontology.values import to_wire

SAMPLE = 3


@dataclass(frozen=True)
class Batches:
    store: Store
    catalog: Catalog
    log: Log
    batch_runner: BatchRunner
    approver: Approver
    reopen: Callable[[], object]
    """Opens the project for this user, in another process."""

    def find(self, id: str) -> Batch | None:
        return find_batch(self.store.database, id)

    def type_taken(self, action: str, parameter: str) -> TypeSchema:
        function = self.catalog.action_named(action)
        if parameter not in function.parameters:
            raise InvalidValue(no_such(action, "parameter", parameter, function.parameters))
        if (type_schema := function.object_parameters.get(parameter)) is None:
            raise InvalidValue(
                f"The parameter {parameter} of {action} takes no single object. Those that "
                f"do: {listing([*function.object_parameters]) or 'none'}."
            )
        return type_schema

    def check_means(self, action: str, workers: int | None, ray: str | None) -> None:
        if workers is not None and not (isinstance(workers, int) and 0 < workers <= 10_000):
            raise InvalidValue("`workers` is a whole number, from 1 to 10,000.")
        if ray is not None and self.batch_runner.rules.is_trusted(action):
            raise Refused(
                f"{action} runs outside the sandbox, so it must never be rerun, as Ray may do. Run "
                "it on this machine."
            )

    def start(
        self, action: str, each: str, objects: ObjectSet, parameters: Arguments, key: str | None
    ) -> Batch:
        """The objects are listed now. A batch that resumes keeps the list that it began with."""
        type_schema = self.type_taken(action, each)
        if not (isinstance(objects, ObjectSet) and objects._type is type_schema):
            raise InvalidValue(
                f"{each} takes a {type_schema.name}, so pass a set of those, such as "
                f"client.ontology.objects.{type_schema.name}."
            )
        others = _other_parameters(self.catalog.action_named(action), each, parameters)
        spec = BatchSpec(action, self._user, each, others)
        own = object_set_class(type_schema)(self.store.live, objects._select)

        def keys() -> Iterator[Any]:
            return (x.get_primary_key() for x in own.iterate(properties=[type_schema.key.name]))

        return self._started(spec, to_wire(objects._select).decode(), keys, key)

    def run(
        self, batch: Batch, workers: int | None, progress: Progress, ray: str | None
    ) -> BatchReceipt:
        if ray is None:
            workers = workers or min(os.cpu_count() or 1, 8)
            return carry_out(
                batch, workers, partial(self.batch_runner.in_threads, workers, False), progress
            )
        from functions.batches.ray_cluster import connected

        with connected(ray, self.reopen, workers) as cluster:
            return carry_out(batch, cluster.size, cluster.spread, progress)

    def undo(self, batch: Batch, request: SubmitOptions, progress: Progress) -> BatchReceipt:
        """One at a time, the latest first, since a later action may build on an earlier one."""
        if request.ask_first:
            raise Refused("A batch cannot be confirmed here. Use `ontofn undo`, or the console.")
        self._to_undo(batch)
        batch.close()  # Before they are listed for good, in case it is still running.
        ids = batch.to_undo()
        spec = BatchSpec(UNDO, self._user, "id", {"id": batch.id})
        undoing = self._started(spec, None, lambda: iter(ids), request.idempotency_key)
        return carry_out(
            undoing, 1, partial(self.batch_runner.in_threads, 1, request.propose), progress
        )

    def sample_undo(self, batch: Batch) -> Plan:
        ids = self._to_undo(batch)
        sample, changes = ids[:SAMPLE], []
        notes = [f"This shows {len(sample)} of the batch's {counted(len(ids), 'action')}."]
        for id in sample:
            try:
                changes += self.batch_runner.runner.plan_undo(id).changes
            except CannotUndo as error:
                notes.append(str(error))
        return Plan(UNDO, changes, notes)

    def approve(self, batch: Batch, anyway: bool) -> BatchReceipt:
        """Each in its own transaction. One that is stale goes on waiting."""
        waiting, failures = self._waiting(batch), {}
        if not batch.is_closed:
            raise Refused(
                f"The batch {batch.id} has not ended, so not all of it can have been reviewed. If "
                "it was interrupted, run it again."
            )
        if refusal := self.approver.refusal(replace(self.log.entry(min(waiting)), id=batch.id)):
            raise refusal
        for id, key in waiting.items():
            try:
                self.approver.approve(id, anyway)
            except OntologyError as error:
                failures[key] = str(error)
        still = {*batch.waiting().values()}  # Someone else may have approved it meanwhile.
        return receipt_for(batch, {key: why for key, why in failures.items() if key in still})

    def reject(self, batch: Batch, reason: str) -> None:
        for id in self._waiting(batch):
            self.approver.reject(id, reason)
        batch.close()

    def _waiting(self, batch: Batch) -> dict[str, Any]:
        self._check_sees_all(batch, waiting := batch.waiting())
        if not waiting:
            raise already_decided(batch.id, self.log.entry(batch.id).status)
        return waiting

    def _to_undo(self, batch: Batch) -> list[str]:
        self.catalog.check_offered(UNDO)
        self._check_sees_all(batch, ids := batch.to_undo())
        if not ids:
            raise Refused(
                f"The batch {batch.id} has nothing left to undo. If it was undone and redone, "
                "undo the latest of those batches."
            )
        return ids

    def _started(
        self, spec: BatchSpec, over: str | None, keys: Callable[[], Iterator[Any]], key: str | None
    ) -> Batch:
        if key is not None:
            IdempotencyKey.of(key, spec.user, spec.action, None)  # Raises, if it is no good as one.
        fingerprint = spec.fingerprint(over)
        return retry_on_contention(
            lambda: start_batch(self.store.database, spec, fingerprint, keys, key)
        )

    def _check_sees_all(self, batch: Batch, ids: Iterable[str]) -> None:
        if self._user not in (None, batch.spec.user):
            self.log.entry(batch.id)  # Looks absent, if the user may see none of it.
            if not all(map(self.log.shows, ids)):
                raise NotPermitted(f"The batch {batch.id} changes objects that you cannot see.")

    @property
    def _user(self) -> str | None:
        return self.store.user.name if self.store.user else None


def _other_parameters(function: Function, each: str, given: Arguments) -> dict[str, Any]:
    """As JSON data. A mistake that every object would share is refused before the first."""
    if each in given:
        raise InvalidValue(
            f"Each object is given as {each}, so leave {each} out of the parameters."
        )
    encoded = function.encode_arguments(given)
    if missing := [
        x for x, needed in function.required.items() if needed and x not in (*given, each)
    ]:
        raise InvalidValue(f"{function.name} also needs {listing(missing)}. Give each a value.")
    return json.loads(encoded)  # type: ignore[no-any-return]
