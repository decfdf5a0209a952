"""Has a confined program convert files to PDF and draw their pages. The host only passes bytes."""

import hashlib
import itertools
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import NamedTuple, Self

from functions.documents.formats import is_named_pdf
from functions.execution.host.converter_process import ConverterProcess, ProcessLost
from functions.execution.host.libreoffice import HOW_TO_INSTALL, find_installation
from functions.execution.protocol.conversion import ConversionReply, ConversionRequest, PageDigests
from functions.execution.sandbox.backend import MB, SandboxBackend
from ontology.errors import InvalidValue, TimedOut, Unsupported, listing
from ontology.values import to_wire

_SECONDS_FOR_A_FILE = 120
_CACHE_MB = 128
_TEST_PAGE = rb"{\rtf1 A test page.}"


class _Answer(NamedTuple):
    reply: ConversionReply
    files: list[bytes]

    def size(self) -> int:
        return sum(map(len, self.files)) + len(to_wire(self.reply))


class _Cache:
    """The latest answers, up to `_CACHE_MB`."""

    def __init__(self) -> None:
        self.answers: dict[bytes, _Answer] = {}
        self._size = 0
        self._lock = threading.Lock()

    def add(self, key: bytes, answer: _Answer) -> None:
        with self._lock:
            if key not in self.answers:
                self.answers[key] = answer
                self._size += answer.size()
            while self._size > _CACHE_MB * MB:
                self._size -= self.answers.pop(next(iter(self.answers))).size()


_cache = _Cache()


class Converter:
    """Converts and draws files, in a process that starts when it is first needed.

    A file could take that process over and see the later ones, so a converter must serve only one
    worker or one request. `deadline` returns the `time.monotonic()` value at which to stop.
    """

    def __init__(
        self, sandbox: SandboxBackend, deadline: Callable[[], float] = lambda: inf
    ) -> None:
        self._sandbox = sandbox
        self.deadline = deadline
        self._process: ConverterProcess | None = None
        self._lock = threading.RLock()  # A run's threads take turns.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def close(self) -> None:
        """End the process. A later file starts another."""
        if self._process:
            self._process.close()
            self._process = None

    def to_pdf(self, data: bytes, filename: str) -> bytes:
        """Return an Office file as a PDF. This is never cached, as a field may give the date."""
        return b"".join(self._answer(ConversionRequest("pdf", filename), data).files)

    def render(self, data: bytes, filename: str) -> list[bytes]:
        """Return a PNG of each page of an Office file or a PDF."""
        return list(self._cached(ConversionRequest("pictures", filename), data).files)

    def pages_of(self, data: bytes, filename: str) -> "Pages":
        """Return the pages of an Office file or a PDF, none of which has been drawn yet."""
        if not is_named_pdf(filename):
            data = b"".join(self._cached(ConversionRequest("pdf", filename), data).files)
            filename += ".pdf"
        return Pages(lambda request: self._cached(request, data), filename, data)

    def _cached(self, request: ConversionRequest, data: bytes) -> _Answer:
        """Return an answer from the cache that all runs share, or else from the process."""
        key = hashlib.sha256(data).digest() + to_wire(request)
        if answer := _cache.answers.get(key):
            return answer
        with self._lock:
            is_only_file = self._process is None  # Otherwise an earlier file may have affected it.
            answer = self._answer(request, data)
        if is_only_file:
            _cache.add(key, answer)
        return answer

    def _answer(self, request: ConversionRequest, data: bytes) -> _Answer:
        deadline = min(self.deadline(), time.monotonic() + _SECONDS_FOR_A_FILE)
        failure = f"{request.filename!r} could not be converted or drawn"
        try:
            with self._lock:
                reply, body = self._ask(request, data, deadline)
        except ProcessLost as lost:
            if time.monotonic() > deadline:
                raise TimedOut(
                    f"{failure} in time. One file may take {_SECONDS_FOR_A_FILE} seconds, within "
                    "[limits] timeout_seconds."
                ) from None
            raise InvalidValue(f"{failure}: {lost}.") from None
        if reply.refusal:
            raise InvalidValue(f"{failure}: {reply.refusal[:300]}.")
        ends = itertools.accumulate(reply.sizes, initial=0)
        return _Answer(reply, [body[start:end] for start, end in itertools.pairwise(ends)])

    def _ask(
        self, request: ConversionRequest, data: bytes, deadline: float
    ) -> tuple[ConversionReply, bytes]:
        """Send a request. If a used process is lost, the file gets a second try in a new one."""
        needs_office = not is_named_pdf(request.filename)
        if self._process and (self._process.has_office or not needs_office):
            try:
                return self._process.ask(request, data, deadline)
            except ProcessLost:
                if time.monotonic() > deadline:
                    raise
        self.close()
        self._process = ConverterProcess(
            self._sandbox, find_installation() if needs_office else None
        )
        return self._process.ask(request, data, deadline)


@dataclass(frozen=True)
class Pages:
    """The pages of one file, which are drawn only when they are asked for."""

    ask: Callable[[ConversionRequest], _Answer]
    filename: str
    pdf: bytes

    def count(self) -> int:
        return self.ask(ConversionRequest("pictures", self.filename, [])).reply.page_count

    def digests(self) -> list[PageDigests]:
        """Return the digests of how each page looks."""
        return self.ask(ConversionRequest("digests", self.filename)).reply.digests

    def draw(self, numbers: list[int], most_bytes: int) -> list[bytes]:
        """Return a PNG of each of these pages that exists, of at most `most_bytes` each."""
        files = self.ask(ConversionRequest("pictures", self.filename, numbers, most_bytes)).files
        return [each for each in files[: len(numbers)] if len(each) <= most_bytes]


def check_rendering(sandbox: SandboxBackend) -> None:
    """Draw a test page, and raise an `OntologyError` that says why if rendering does not work."""
    installation = find_installation()
    try:
        with Converter(sandbox) as converter:
            converter.render(converter.to_pdf(_TEST_PAGE, "test.rtf"), "test.pdf")
    except InvalidValue as error:
        advice = HOW_TO_INSTALL
        if refused := installation.link_targets(sandbox.private).refused:
            advice = (
                f"The installation has links to {listing([str(path) for path in refused])}, which "
                "the renderer may not read: a link must not lead to a broad or private path."
            )
        raise Unsupported(f"A test page failed. {error} {advice}") from None
    if missing := installation.missing_components():
        raise Unsupported(
            f"LibreOffice lacks {listing(missing)}, so some formats cannot be drawn. "
            f"{HOW_TO_INSTALL}"
        )
