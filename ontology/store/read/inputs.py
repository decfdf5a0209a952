"""Remembers which files a run has read, since the files that it writes may be edits of those."""

from collections import deque
from dataclasses import dataclass

from ontology.media import Media, Source

_RECENT = 3
_EARLIEST = 5


@dataclass(frozen=True)
class Inputs:
    """The files that a run had read when it made an upload."""

    likely: list[Media]
    """The last few that it read, the latest first, and then the latest with the upload's name."""
    all: list[Media]
    """Those, and the first few that it read, among which a template is likely to be."""


class FilesRead:
    """The files that one run has read, other than its own uploads."""

    def __init__(self) -> None:
        self._recent: deque[Media] = deque(maxlen=_RECENT)
        self._earliest: dict[Media, None] = {}
        self._by_name: dict[str, Media] = {}
        self._by_digest: dict[str, Media] = {}
        self._inputs: dict[Source, Inputs] = {}

    def add(self, media: Media) -> None:
        """Note that the run has read a file."""
        if media in self._recent:
            self._recent.remove(media)
        self._recent.append(media)
        self._by_name[media.file.filename] = media
        self._by_digest[media.file.sha256] = media
        if len(self._earliest) < _EARLIEST:
            self._earliest[media] = None

    def add_upload(self, upload: Media) -> None:
        """Note that the run has written a file."""
        likely = list(reversed(self._recent))
        namesake = self._by_name.get(upload.file.filename)
        if namesake and namesake not in likely:
            likely.append(namesake)
        self._inputs[upload.source] = Inputs(
            likely, list(dict.fromkeys([*likely, *self._earliest]))
        )

    def set_origin(self, upload: Source, sha256: str) -> None:
        """Note that an upload is an edit of the file with this SHA-256, if the run has read one."""
        if origin := self.with_digest(sha256):
            read = self._inputs[upload].all
            self._inputs[upload] = Inputs([origin], list(dict.fromkeys([origin, *read])))

    def put_first(self, upload: Source, sha256: str) -> None:
        """Make the file with this SHA-256 an upload's likeliest source, if the run has read one."""
        if (origin := self.with_digest(sha256)) and (known := self._inputs.get(upload)):
            likely, read = (list(dict.fromkeys([origin, *x])) for x in (known.likely, known.all))
            self._inputs[upload] = Inputs(likely, read)

    def copy(self, upload: Source, replacement: Source) -> None:
        """Give an upload the inputs of the one whose place it takes."""
        self._inputs[replacement] = self._inputs[upload]

    def with_digest(self, sha256: str) -> Media | None:
        """Return the file with this SHA-256, or None if the run has read none."""
        return self._by_digest.get(sha256)

    def of_upload(self, source: Source) -> Inputs | None:
        """Return what the run had read before this upload, or None if the upload is not its own."""
        return self._inputs.get(source)
