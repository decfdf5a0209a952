"""`client.ontology`: objects, edits and uploads."""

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
    """With no backend, it looks for the current one at each call."""

    def __init__(self, backend: Backend | None) -> None:
        self._backend = current_backend.get if backend is None else lambda: backend
        self.media = MediaClient(self._backend)
        self.objects = ByType(
            lambda: self._backend().schema,
            lambda type_schema: object_set_class(type_schema)(backend),
        )

    def edits(self) -> Edits:
        """A new, empty edits container."""
        return Edits(self._backend())


class MediaClient:
    """`client.ontology.media`."""

    def __init__(self, backend: Callable[[], Backend]) -> None:
        self._backend = backend

    def upload_media(self, body: bytes | BytesIO, filename: str) -> Media:
        """Hold a file until an applied edit assigns it to a media property."""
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
        return self._backend().upload(bytes(content), filename)
