"""Records the queries that a run made, so that the commit can check their answers again.

If every query still gives the same answer, the run is as valid as if it had happened at the commit.
"""

import hashlib
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

from ontology.client.backend import Backend, Row
from ontology.query.aggregation import Aggregation
from ontology.query.predicates import reached_types
from ontology.query.select import Select
from ontology.values import to_wire

Pages = Generator[Sequence[Row], None, None]
SMALLEST_PAGE = 100
"""Every page of a scan has at least this many rows, except the last."""


@dataclass(frozen=True)
class Read:
    """One query that a run made, with a digest of its answer.

    The query is a lookup by `key`, a `select` or an `aggregation`. Only one of the three is set.
    """

    type: str
    digest: str
    key: Any = None
    select: Select | None = None
    aggregation: Aggregation | None = None

    def types(self) -> set[str]:
        """Return the names of the types that the query reads, including through links."""
        query = self.select or self.aggregation
        if query is None:
            return {self.type}
        return {self.type, *reached_types(query.where)}

    def has_changed(self, backend: Backend) -> bool:
        """Run the query again, and return whether its answer has changed."""
        if self.select:
            digest = hashlib.sha256()
            with closing(backend.scan(self.select)) as pages:
                for rows in pages:
                    digest.update(_encoded(rows))
            return digest.hexdigest() != self.digest
        if self.aggregation:
            return _digest(backend.aggregate(self.aggregation)) != self.digest
        return _digest(backend.get(self.type, self.key)) != self.digest


class Reads:
    """The queries that one run has made so far."""

    def __init__(self) -> None:
        self._by_request: dict[object, Read] = {}

    def __iter__(self) -> Iterator[Read]:
        return iter(self._by_request.values())

    def add_get(self, type_name: str, key: Any, row: Row | None) -> None:
        """Record a lookup by key, and the row that it found, if any."""
        self._by_request[type_name, key] = Read(type_name, _digest(row), key)

    def add_aggregation(self, request: Aggregation, answer: object) -> None:
        """Record an aggregation and its answer."""
        self._by_request[to_wire(request)] = Read(
            request.type, _digest(answer), aggregation=request
        )

    def recording(self, select: Select, pages: Pages) -> Pages:
        """Yield the pages of a scan, and record the scan as they are consumed.

        A scan that is left unfinished is recorded with a limit, so that the run depends only on the
        rows that it received.
        """
        digest = hashlib.sha256()
        count = 0
        request = object()  # Each scan gets its own entry, since two may stop at different rows.
        with closing(pages):
            for rows in pages:
                digest.update(_encoded(rows))
                count += len(rows)
                so_far = select if len(rows) < SMALLEST_PAGE else replace(select, limit=count)
                self._by_request[request] = Read(select.type, digest.hexdigest(), select=so_far)
                yield rows
        self._by_request[request] = Read(select.type, digest.hexdigest(), select=select)


def _encoded(rows: Sequence[Row]) -> bytes:
    """Encode rows so that a scan's digest does not depend on how it was split into pages."""
    return to_wire(rows)[1:-1] + b"," if rows else b""


def _digest(answer: object) -> str:
    return hashlib.sha256(to_wire(answer)).hexdigest()
