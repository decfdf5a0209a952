"""`client.ontology`, the entry point to objects, edits and uploads."""

from collections.abc import Callable
from io import BytesIO

from ontology.client.backend import Backend
from ontology.client.by_type import ByType
from ontology.client.container import Edits
from ontology.client.object_set import object_set_class
from ontology.context import current_backend
from ontology.errors import InvalidValue, brief
from ontology.media import Media


class Ontology:
    """The `ontology` attribute of a client: it queries objects, records edits and uploads files.

    If it is made without a backend, it uses the project that is current at each call.
    """

    def __init__(self, backend: Backend | None) -> None:
        self._backend = current_backend.get if backend is None else lambda: backend
        self.media = MediaClient(self._backend)
        """Uploads files, with `upload_media`."""
        self.objects = ByType(
            lambda: self._backend().schema,
            lambda type_schema: object_set_class(type_schema)(backend),
        )
        """Has one attribute for each object type: the set of all objects of that type."""

    def edits(self) -> Edits:
        """Return a new, empty edits container."""
        return Edits(self._backend())


class MediaClient:
    """Uploads files. This is `client.ontology.media`."""

    def __init__(self, backend: Callable[[], Backend]) -> None:
        self._backend = backend

    def upload_media(self, body: bytes | BytesIO, filename: str) -> Media:
        """Upload a file, and return a `Media` that an edit can assign to a media property.

        The file is stored only if such an edit is applied. An upload made inside a function lasts
        for that call. Raise `InvalidValue` if `body` is empty or is not bytes.
        """
        content = body.getvalue() if isinstance(body, BytesIO) else body
        if not isinstance(content, bytes | bytearray | memoryview):
            raise InvalidValue(
                f"upload_media takes the file's bytes as body, not {brief(body)}. Save a document "
                "to a BytesIO and pass buffer.getvalue(); encode text with .encode()."
            )
        if not content:
            raise InvalidValue(
                f"The upload {brief(filename)} has 0 bytes. A buffer that was just written is at "
                "its end: use buffer.getvalue(), or buffer.seek(0) before buffer.read()."
            )
        if not isinstance(filename, str):
            raise InvalidValue(f"upload_media takes a str as filename, not {brief(filename)}.")
        return self._backend().upload_for_code(bytes(content), filename)
