"""Runs a batch on Ray, which does the scheduling and the retries.

A share can be retried safely, since the database knows which of its objects are done.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from logging import ERROR
from typing import Any

from ontology.errors import OntologyError, ProjectError, Unavailable, how_to_install
from ontology.store.records.batches import Batch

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
    """Keeps the project open, and so its sandbox warm."""

    def __init__(self, open_project: Callable[[], Any], environment: dict[str, str]) -> None:
        os.environ.update(environment)
        self._open = open_project
        self._project: Any = None

    def apply(self, id: str, positions: range) -> range | tuple[type[OntologyError], str]:
        """A failure of ours is returned, since Ray would wrap it in a traceback."""
        try:
            self._project = self._project or self._open()
            if (batch := self._project.batches.find(id)) is None:
                raise ProjectError("Its database is another one. Use PostgreSQL, which all share.")
            self._project.batches.batch_runner.apply_share(batch, positions)
        except OntologyError as error:
            return type(error), f"On the Ray node {ray.util.get_node_ip_address()}: {error.message}"
        return positions


@dataclass(frozen=True)
class Cluster:
    open_project: Callable[[], Any]
    size: int

    def spread(self, batch: Batch, shares: list[range]) -> Iterator[range]:
        # As arguments, since Ray writes a runtime environment's variables to its logs.
        environment = {name: x for name, x in os.environ.items() if name.startswith(_PASSED_ON)}
        remote: Any = ray.remote(num_cpus=1, max_restarts=_RETRIES, max_task_retries=_RETRIES)
        kind, count = remote(BatchActor), min(self.size, len(shares))
        actors = [kind.remote(self.open_project, environment) for _ in range(count)]
        try:
            pool = ActorPool(actors)
            for result in pool.map_unordered(lambda x, at: x.apply.remote(batch.id, at), shares):
                if isinstance(result, tuple):
                    raise result[0](result[1])
                yield result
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
    """A connection that the caller has already made is used, and left open."""
    is_ours = not ray.is_initialized()
    try:
        ray.init(address, ignore_reinit_error=True, logging_level=ERROR, log_to_driver=False)
    except (ConnectionError, ValueError, RayError) as error:
        raise Unavailable(f"Ray cannot be reached at {address}: {error}") from None
    try:
        # An actor that can never be placed would keep its share waiting for ever.
        free = int(ray.available_resources().get("CPU", 0)) or 1
        yield Cluster(open_project, min(workers or free, free))
    finally:
        if is_ours:
            ray.shutdown()
