"""A version of a file that an inspection reads."""

from contextlib import suppress
from functools import cached_property
from io import BytesIO

from functions.documents.formats import is_named_pdf, kind_by_name
from functions.documents.opc.package import Package
from functions.documents.opening import open_package
from functions.documents.pdf.document import Pdf
from functions.documents.reading.searching import addressed_texts
from functions.documents.word.revisions.marks import marked_stories
from ontology.client.backend import Backend
from ontology.errors import OntologyError, StorageError
from ontology.media import Media


class Version:
    """A file of any type. It is fetched and opened when first needed, and only once."""

    def __init__(self, rid: str, backend: Backend) -> None:
        self.rid = rid
        self._media = Media.parse(rid, backend)
        self.filename = self._media.file.filename
        self.sha256 = self._media.file.sha256
        self._content: bytes | None = None

    def fetch(self) -> bytes:
        """Return its content. Raise `StorageError` if the host cannot read that."""
        if self._content is None:
            self._content = self._media.get_media_content().getvalue()
        return self._content

    def as_file(self) -> BytesIO:
        """Return it in a form that the documents helpers take."""
        file = BytesIO(self.fetch())
        file.name = self.filename
        return file

    @property
    def package(self) -> Package | None:
        """The open file, if it is an Office file under any name, or else None."""
        return self._opened if isinstance(self._opened, Package) else None

    @property
    def pdf(self) -> Pdf | None:
        """The file, if it is named as a PDF and is no Office file, or else None."""
        if self.package or not is_named_pdf(self.filename) or self._opened is None:
            return None
        return Pdf(self.fetch(), self.filename)

    @property
    def fault(self) -> str | None:
        """Why it does not open, if it is named as an Office file, or else None."""
        if isinstance(self._opened, str) and kind_by_name(self.filename):
            return self._opened
        return None

    def is_same_kind(self, other: "Version") -> bool:
        """Return whether both are Office files that open, such as two workbooks."""
        return bool(self.package and other.package and self.package.kind == other.package.kind)

    @cached_property
    def _opened(self) -> Package | str | None:
        """The open file, or why it does not open, or None if its content cannot be fetched."""
        try:
            return open_package(self.as_file())
        except StorageError:
            return None
        except MemoryError:
            raise
        except OntologyError as error:
            return error.message
        except Exception:  # Any failure here means that the file does not open.
            return f"{self.filename!r} is malformed."

    @property
    def has_tracked_changes(self) -> bool:
        with suppress(Exception):  # Comparing and checking will say what is wrong with the file.
            if self.package and self.package.kind == "document":
                return bool(marked_stories(self.package))
        return False

    @cached_property
    def texts(self) -> set[str]:
        """The text of each of its paragraphs and cells."""
        with suppress(Exception):  # A file whose text cannot be read shares none with another.
            if self.package:
                return {text for _, text in addressed_texts(self.package) if text}
        return set()
