"""What a run has read. If a commit gets the same answers, it is as if the run happened then."""

import hashlib
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

from ontology.client.backend import Backend, Row
from ontology.query.aggregation import Aggregation
from ontology.query.predicates import Predicate, Reached, parts_of
from ontology.query.select import Select
from ontology.values import to_wire

Pages = Generator[Sequence[Row], None, None]
SMALLEST_PAGE = 100
"""A page with fewer rows is a scan's last."""


@dataclass(frozen=True)
class Read:
    """A request, which is one of the three, and a digest of its answer."""

    type: str
    digest: str
    key: Any = None
    select: Select | None = None
    aggregation: Aggregation | None = None

    def types(self) -> set[str]:
        query = self.select or self.aggregation
        return {self.type, *(_reached_types(query.where) if query else ())}

    def has_moved(self, backend: Backend) -> bool:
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
    def __init__(self) -> None:
        self._by_request: dict[object, Read] = {}

    def __iter__(self) -> Iterator[Read]:
        return iter(self._by_request.values())

    def add_get(self, type_name: str, key: Any, row: Row | None) -> None:
        self._by_request[type_name, key] = Read(type_name, _digest(row), key)

    def add_aggregation(self, request: Aggregation, answer: object) -> None:
        self._by_request[to_wire(request)] = Read(
            request.type, _digest(answer), aggregation=request
        )

    def through(self, select: Select, pages: Pages) -> Pages:
        """A scan that is left unfinished depends only on the rows that it got."""
        digest, count, request = hashlib.sha256(), 0, object()
        with closing(pages):
            for rows in pages:
                digest.update(_encoded(rows))
                count += len(rows)
                so_far = select if len(rows) < SMALLEST_PAGE else replace(select, limit=count)
                self._by_request[request] = Read(select.type, digest.hexdigest(), select=so_far)
                yield rows
        self._by_request[request] = Read(select.type, digest.hexdigest(), select=select)


def _encoded(rows: Sequence[Row]) -> bytes:
    """The same for the same rows, however they are split into pages."""
    return to_wire(rows)[1:-1] + b"," if rows else b""


def _digest(answer: object) -> str:
    return hashlib.sha256(to_wire(answer)).hexdigest()


def _reached_types(predicate: Predicate) -> Iterator[str]:
    if isinstance(predicate, Reached):
        yield predicate.type
    for part in parts_of(predicate):
        yield from _reached_types(part)
