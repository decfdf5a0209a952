"""The client, with all that Foundry hangs from it."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any, NoReturn, Self

from functions.api.absent import absent
from ontology.client.backend import Backend
from ontology.client.ontology import MediaClient, Ontology
from ontology.errors import InvalidValue, UnknownName, no_such, unsupported
from ontology.media import Attachment, Media
from ontology_sdk._actions import Actions, BatchActions
from ontology_sdk._queries import Queries


class FoundryClient:
    """A handle on the current project. It looks for that at each call, so it can be made early."""

    def __init__(self, auth: object = None, hostname: object = None, config: object = None) -> None:
        """The arguments name a Foundry, and are ignored: nothing leaves this machine."""
        self.ontology = FoundryOntology(None)

    @classmethod
    def on(cls, backend: Backend) -> Self:
        """A client that keeps to one backend, whichever project is current."""
        client = cls()
        client.ontology = FoundryOntology(backend)
        return client

    @property
    def foundry_sdk(self) -> NoReturn:
        raise unsupported("Foundry's platform API (client.foundry_sdk)")


class FoundryOntology(Ontology):
    [staged_writes] = absent("Staged writes", "staged_writes")

    def __init__(self, backend: Backend | None) -> None:
        super().__init__(backend)
        self.media: FoundryMedia = FoundryMedia(self._backend)
        self.attachments = Attachments(self._backend)
        self.actions = Actions(self._backend)
        self.batch_actions = BatchActions(self._backend)
        self.queries = Queries(self._backend)

    def __getattr__(self, name: str) -> NoReturn:
        public = (each for each in dir(self) if not each.startswith(("_", "staged")))
        raise UnknownName(no_such("client.ontology", "attribute", name, public))


class FoundryMedia(MediaClient):
    [transform_and_wait] = absent("Transforming media", "transform_and_wait")

    async def async_upload_media(self, body: Any, filename: str) -> Media:
        return self.upload_media(body, filename)


class Attachments:
    def __init__(self, backend: Callable[[], Backend]) -> None:
        self._backend = backend

    def upload(self, file_path: str | PathLike[str], attachment_name: str = "") -> Attachment:
        path = Path(file_path)
        upload = self._backend().upload(path.read_bytes(), attachment_name or path.name)
        return Attachment.parse(upload)

    def get(self, rid: str) -> Attachment:
        try:
            return Attachment.parse(rid, self._backend())
        except ValueError as error:
            raise InvalidValue(f"{error}.") from None
