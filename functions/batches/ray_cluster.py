"""Runs a batch on Ray, which does the scheduling and the retries.

A chunk can be retried safely, since the database knows which of its objects are done.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from logging import ERROR
from typing import Any

from functions.actions.submission import SubmitOptions
from ontology.errors import OntologyError, ProjectError, Unavailable, how_to_install
from ontology.store.records.batches import Batch, find_batch

# Under `uv run`, Ray would otherwise upload the working directory, with its database and secrets.
os.environ.setdefault("RAY_ENABLE_UV_RUN_RUNTIME_ENV", "0")
try:
    import ray
    from ray.exceptions import RayError
    from ray.util import ActorPool
except ImportError:
    raise ProjectError(f"--ray needs an extra. {how_to_install('ray')}") from None

_RETRIES = 5
_PASSED_ON = ("ONTOFN_DATABASE", "ONTOFN_MEDIA", "AWS_")


class BatchActor:
    """A Ray actor that applies chunks. It keeps the project open, and so its sandbox warm."""

    def __init__(self, open_project: Callable[[], Any], environment: dict[str, str]) -> None:
        os.environ.update(environment)
        self._open = open_project
        self._project: Any = None

    def apply(self, id: str, positions: range) -> range | tuple[type[OntologyError], str]:
        """Apply one chunk, and return its positions.

        An error of ours is returned rather than raised, since Ray would wrap it in a traceback.
        """
        try:
            self._project = self._project or self._open()
            if (batch := find_batch(self._project.store.database, id)) is None:
                raise ProjectError("This node has another database. Use PostgreSQL, shared by all.")
            self._project.batch_runner.apply_chunk(batch, positions, SubmitOptions())
        except OntologyError as error:
            return type(error), f"On the Ray node {ray.util.get_node_ip_address()}: {error.message}"
        return positions


@dataclass(frozen=True)
class Cluster:
    """A connected Ray cluster, with the number of actors to use on it."""

    open_project: Callable[[], Any]
    size: int

    def execute(self, batch: Batch, chunks: list[range]) -> Iterator[int]:
        """Apply the chunks on the cluster, and yield the size of each as it ends."""
        # Passed as arguments, since Ray writes a runtime environment's variables to its logs.
        environment = {name: x for name, x in os.environ.items() if name.startswith(_PASSED_ON)}
        remote: Any = ray.remote(num_cpus=1, max_restarts=_RETRIES, max_task_retries=_RETRIES)
        actor_class = remote(BatchActor)
        count = min(self.size, len(chunks))
        actors = [actor_class.remote(self.open_project, environment) for _ in range(count)]
        try:
            pool = ActorPool(actors)
            results = pool.map_unordered(
                lambda actor, chunk: actor.apply.remote(batch.id, chunk), chunks
            )
            for result in results:
                if isinstance(result, tuple):
                    error_class, message = result
                    raise error_class(message)
                yield len(result)
        except RayError as error:
            reason = str(error).strip().rpartition("\n")[2]
            raise Unavailable(f"Ray gave up: {reason}") from None
        finally:
            for each in actors:
                ray.kill(each)


@contextmanager
def connected(
    address: str, open_project: Callable[[], Any], workers: int | None
) -> Iterator[Cluster]:
    """Connect to Ray. A connection that the caller has already made is used, and left open."""
    is_ours = not ray.is_initialized()
    try:
        ray.init(address, ignore_reinit_error=True, logging_level=ERROR, log_to_driver=False)
    except (ConnectionError, ValueError, RayError) as error:
        raise Unavailable(f"Ray cannot be reached at {address}: {error}") from None
    try:
        # An actor that can never be placed would keep its chunk waiting for ever.
        free = int(ray.available_resources().get("CPU", 0)) or 1
        yield Cluster(open_project, min(workers or free, free))
    finally:
        if is_ours:
            ray.shutdown()
