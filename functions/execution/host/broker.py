"""Answers a worker's requests from the host's backend. Nothing in a request is trusted."""

import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from typing import Any, assert_never

from functions.documents.run_context import Converting
from functions.execution.host.watchdog import Watchdog
from functions.execution.protocol import messages
from functions.execution.protocol.channel import LARGEST_BODY, Channel
from ontology.client.backend import Backend, Row
from ontology.errors import InvalidValue, LimitExceeded, OntologyError, Refused, Unavailable
from ontology.media import Media
from ontology.reads import SMALLEST_PAGE
from ontology.values import to_wire

_MOST_OPEN_SCANS = 100
_PAGE_REQUESTS = (messages.OpenScan, messages.NextPage)


class _Scan:
    """An open iteration. It reads the next page while the worker is busy with the last one."""

    def __init__(self, pages: Generator[Sequence[Row], None, None]) -> None:
        self.pages = pages
        self.next_page: tuple[bool, bytes] | OntologyError | None = None

    def read_ahead(self) -> None:
        """Fetch the next page if none is waiting. An error is kept until the page is taken."""
        if self.next_page is None:
            try:
                rows = next(self.pages, [])
                self.next_page = len(rows) >= SMALLEST_PAGE, _bounded(to_wire(rows))
            except OntologyError as error:
                self.next_page = error

    def take(self) -> tuple[bool, bytes]:
        """Return whether more pages may follow, and the next page's rows as JSON."""
        self.read_ahead()
        page, self.next_page = self.next_page, None
        if not isinstance(page, tuple):
            raise page  # type: ignore[misc]
        return page


class Broker:
    """Serves one job's requests for objects, files, conversions and the calculation engine.

    `backend` is None for code with no project. The watchdog is started before any request that may
    be slow, and its clock is stopped while a search has files indexed.
    """

    def __init__(
        self,
        backend: Backend | None,
        channel: Channel,
        watchdog: Watchdog,
        converter: Converting,
        fetch_engine: Callable[[], bytes],
    ) -> None:
        self._fetch_engine: Callable[[], bytes] | None = fetch_engine
        self._converter = converter
        self._watchdog = watchdog
        self._paused_seconds = 0.0
        self._data = backend
        if backend:
            backend.while_indexing = self._paused
        self._channel = channel
        self._scans: dict[int, _Scan] = {}
        self._outage: messages.Failure | None = None

    def serve(self) -> tuple[messages.Report, bytes]:
        """Answer requests until the worker reports. Return the report and the result's bytes."""
        while True:
            request, body = self._channel.receive(messages.from_worker)
            if isinstance(request, messages.Report):
                if request.failure and self._outage:
                    # The code failed because storage was unreachable, so report that cause.
                    return replace(request, failure=self._outage), body
                return request, body
            if isinstance(request, messages.CloseScan):
                self._close_scan(request.scan)
                continue
            try:
                value, body = self._answer(request, body)
                answer = messages.Answer(value)
            except OntologyError as error:
                answer, body = messages.Answer(failure=messages.Failure.of(error)), b""
                if isinstance(error, Unavailable):
                    self._outage = answer.failure
            if self._paused_seconds:
                answer = replace(answer, paused_seconds=self._paused_seconds)
                self._paused_seconds = 0
            self._channel.send(answer, body)
            if isinstance(request, _PAGE_REQUESTS) and request.scan in self._scans:
                self._scans[request.scan].read_ahead()

    def close(self) -> None:
        """Close every iteration that the worker left open."""
        for number in list(self._scans):
            self._close_scan(number)
        if self._data:
            self._data.while_indexing = nullcontext

    @contextmanager
    def _paused(self) -> Iterator[None]:
        start = time.monotonic()
        try:
            with self._watchdog.paused():
                yield
        finally:
            self._paused_seconds += time.monotonic() - start

    @property
    def _backend(self) -> Backend:
        if self._data is None:
            raise Refused("This code runs with no project, so there is no data.")
        return self._data

    def _answer(self, request: messages.Question, body: bytes) -> tuple[Any, bytes]:
        """Carry out one request, and return the answer's value and body."""
        match request:
            case messages.Get(type_name, key):
                return self._backend.get(type_name, key), b""
            case messages.OpenScan(number, select):
                self._close_scan(number)
                if len(self._scans) >= _MOST_OPEN_SCANS:
                    raise LimitExceeded(
                        f"{_MOST_OPEN_SCANS} iterations are unfinished. Finish some, or use take()."
                    )
                self._watchdog.ensure_started()
                self._scans[number] = _Scan(self._backend.scan(select))
                return self._next_page(number)
            case messages.NextPage(number):
                return self._next_page(number)
            case messages.Aggregate(aggregation):
                self._watchdog.ensure_started()
                return self._backend.aggregate(aggregation), b""
            case messages.ReadMedia(rid):
                return None, self._backend.read_media(_media(rid))
            case messages.UploadMedia(filename):
                return self._backend.upload(body, filename), b""
            case messages.Render() | messages.ToPdf():
                return self._converted(request, body)
            case messages.FetchEngine():
                return None, self._engine_code()
            case _:
                assert_never(request)

    def _converted(
        self, request: messages.Render | messages.ToPdf, data: bytes
    ) -> tuple[Any, bytes]:
        self._watchdog.ensure_started()
        if isinstance(request, messages.ToPdf):
            return None, self._converter.to_pdf(data, request.filename)
        pages = self._converter.render(data, request.filename)
        return [len(page) for page in pages], b"".join(pages)

    def _engine_code(self) -> bytes:
        """Return the engine's machine code, but only once, since the job's clock stops for it."""
        fetch, self._fetch_engine = self._fetch_engine, None
        if fetch is None:
            raise Refused("This call has already asked for the engine.")
        return fetch()

    def _next_page(self, number: int) -> tuple[bool, bytes]:
        """Take a scan's next page, and close the scan if it has ended or failed."""
        if number not in self._scans:
            raise InvalidValue("This iteration has ended.")
        more = False
        try:
            more, page = self._scans[number].take()
        finally:
            if not more:
                self._close_scan(number)
        return more, page

    def _close_scan(self, number: int) -> None:
        if scan := self._scans.pop(number, None):
            scan.pages.close()


def _bounded(page: bytes) -> bytes:
    """Return a page unchanged, or raise `LimitExceeded` if it is too large to send."""
    if len(page) > LARGEST_BODY:
        raise LimitExceeded("These objects are too large to load together. Pass properties=[...].")
    return page


def _media(rid: str) -> Media:
    try:
        return Media.parse(rid)
    except ValueError:
        raise InvalidValue("This is not a reference to a file.") from None
