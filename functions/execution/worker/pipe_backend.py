"""The `Backend` inside a worker, which has no database and asks the host for everything."""

import itertools
import threading
from collections.abc import Generator, Sequence
from typing import Any

from pydantic_core import from_json

from functions.documents.run_context import current_engine_resources
from functions.execution.protocol import messages
from functions.execution.protocol.channel import Channel
from functions.loading.catalog import Catalog
from ontology.client.backend import Backend, Row
from ontology.media import Media
from ontology.query.aggregation import Aggregation, AggregationResult
from ontology.query.select import Select


class PipeBackend(Backend):
    """Sends each read or upload to the host, and waits for the answer."""

    def __init__(self, catalog: Catalog, channel: Channel) -> None:
        super().__init__(catalog.schema)
        self.digests: set[str] = set()
        """The SHA-256 of every file that the code has read or uploaded."""
        self.uploaded: list[Media] = []
        self._limits = catalog.limits.for_uploads
        self._channel = channel
        self._lock = threading.Lock()
        self._scan_numbers = itertools.count()
        self._abandoned_scans: list[int] = []

    def get(self, type_name: str, key: Any) -> Row | None:
        row: Row | None = self._ask(messages.Get(type_name, key))[0]
        return row

    def scan(self, select: Select) -> Generator[Sequence[Row], None, None]:
        number = next(self._scan_numbers)
        more, page = self._ask(messages.OpenScan(number, select))
        try:
            yield from_json(page, cache_strings=False)
            while more:
                more, page = self._ask(messages.NextPage(number))
                yield from_json(page, cache_strings=False)
        finally:
            # The next request closes the scan, as the garbage collector can run this mid-request.
            if more:
                self._abandoned_scans.append(number)

    def aggregate(self, request: Aggregation) -> AggregationResult:
        return AggregationResult(**self._ask(messages.Aggregate(request))[0])

    def read_media(self, media: Media) -> bytes:
        self.digests.add(media.file.sha256)
        return self._ask(messages.ReadMedia(media.rid))[1]

    def upload(self, body: bytes, filename: str) -> Media:
        self._limits.check_file(filename, len(body))
        media = Media.parse(self._ask(messages.UploadMedia(filename), body)[0], self)
        self.digests.add(media.file.sha256)
        self.uploaded.append(media)
        return media

    def render(self, data: bytes, filename: str) -> list[bytes]:
        """Have the host draw a file, and return a PNG of each page."""
        sizes, pages = self._ask(messages.Render(filename), data)
        ends = itertools.accumulate(sizes, initial=0)
        return [pages[start:end] for start, end in itertools.pairwise(ends)]

    def to_pdf(self, data: bytes, filename: str) -> bytes:
        """Have the host convert an Office file, and return the PDF."""
        return self._ask(messages.ToPdf(filename), data)[1]

    def fetch_engine(self) -> bytes:
        """Return the calculation engine's machine code, which the host compiles and caches."""
        return self._ask(messages.FetchEngine())[1]

    def finish(self, report: messages.Report, result: bytes) -> None:
        """End the job by sending its report and result to the host."""
        with self._lock:
            self._channel.send(report, result)

    def _ask(self, request: messages.Question, body: bytes = b"") -> tuple[Any, bytes]:
        """Send a request, and return the answer's value and body.

        Raise the host's error, if any.
        """
        with self._lock:
            while self._abandoned_scans:
                self._channel.send(messages.CloseScan(self._abandoned_scans.pop()))
            self._channel.send(request, body)
            answer, body = self._channel.receive(messages.answers)
        if answer.paused_seconds:
            current_engine_resources.get().deadline += answer.paused_seconds
        if answer.failure:
            raise answer.failure.as_error()
        return answer.value, body
