"""Gives the store the text of files, from workers that have run no function."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from functions.actions.diffs.inspector import Inspector
from functions.execution.protocol.extraction import EXTRACTOR_VERSION
from ontology.media import File, Media, UploadSource
from ontology.store.search.file_text import FileText, Postponed


@dataclass(frozen=True)
class SandboxedExtractor:
    """The store's `Extractor`."""

    inspector: Inspector
    version: int = EXTRACTOR_VERSION

    def extract(
        self, files: Sequence[File], read: Callable[[File], bytes]
    ) -> Iterator[FileText | Postponed]:
        references = [Media(UploadSource(each.sha256), each) for each in files]
        return self.inspector.extract(references, lambda media: read(media.file))
