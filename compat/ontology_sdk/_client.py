"""`FoundryClient`, and the parts of `client.ontology` that exist only for Foundry code."""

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
    """The client through which code reads and edits the current project's objects.

        client = FoundryClient()
        invoice = client.ontology.objects.Invoice.get("inv-1")

    The client looks up the current project at each call, so it can be made before a project is
    open, for example at the top of a module. The arguments, which identify a Foundry server, are
    ignored: no connection is made to one.
    """

    def __init__(self, auth: object = None, hostname: object = None, config: object = None) -> None:
        self.ontology = FoundryOntology(None)
        """The project's objects, edits, files, actions and queries."""

    @classmethod
    def on(cls, backend: Backend) -> Self:
        """Return a client that always uses `backend`, whichever project is current."""
        client = cls()
        client.ontology = FoundryOntology(backend)
        return client

    @property
    def foundry_sdk(self) -> NoReturn:
        """Raises `Unsupported`, because ontofn does not have Foundry's platform API."""
        raise unsupported("Foundry's platform API (client.foundry_sdk)")


class FoundryOntology(Ontology):
    """`client.ontology`: a project's objects, edits, files, actions and queries.

    - `objects` has the set of all objects of each type, as in `objects.Invoice`.
    - `edits()` returns a new edits container.
    - `media` and `attachments` upload files.
    - `queries` has a method for each query function.
    - `actions` and `batch_actions` have a method for each action. They cannot be used inside a
      function.
    """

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
    """Uploads files. This is `client.ontology.media`."""

    [transform_and_wait] = absent("Transforming media", "transform_and_wait")

    async def async_upload_media(self, body: Any, filename: str) -> Media:
        """Do the same as `upload_media`, as a coroutine."""
        return self.upload_media(body, filename)


class Attachments:
    """Uploads and finds attachments. This is `client.ontology.attachments`."""

    def __init__(self, backend: Callable[[], Backend]) -> None:
        self._backend = backend

    def upload(self, file_path: str | PathLike[str], attachment_name: str = "") -> Attachment:
        """Upload the file at `file_path`, and return an `Attachment` that an edit can assign.

        The attachment is called `attachment_name`, or by default has the file's own name.
        """
        path = Path(file_path)
        upload = self._backend().upload_for_code(path.read_bytes(), attachment_name or path.name)
        return Attachment.parse(upload)

    def get(self, rid: str) -> Attachment:
        """Return the attachment with this rid. Raise `InvalidValue` if it is not a file's rid."""
        try:
            return Attachment.parse(rid, self._backend())
        except ValueError as error:
            raise InvalidValue(f"{error}.") from None
