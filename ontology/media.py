"""The values of media and attachment properties, and Foundry's metadata classes for them."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from io import BytesIO
from typing import TYPE_CHECKING, Any, Self

from pydantic import TypeAdapter
from pydantic_core import CoreSchema, core_schema

from ontology.context import current_backend
from ontology.errors import UnknownName, brief, no_such
from ontology.values import identity_in, rid_of

if TYPE_CHECKING:
    from ontology.client.backend import Backend

_NIL = "00000000-0000-0000-0000-000000000000"


@dataclass(frozen=True)
class File:
    """A stored file's hash, name, size and type, as a media column holds them.

    These fields are part of the storage format.
    """

    sha256: str
    filename: str
    size_bytes: int
    media_type: str

    def __str__(self) -> str:
        return f"{self.filename!r} ({self.size_bytes:,} bytes, sha256 {self.sha256[:8]})"


@dataclass(frozen=True)
class PropertySource:
    """Says that a file came from this property of the object with this type and key."""

    type: str
    key: Any
    property: str


@dataclass(frozen=True)
class UploadSource:
    """Says that a file came from the upload with this random id."""

    upload: str


Source = PropertySource | UploadSource
_identity: TypeAdapter[tuple[Source, File]] = TypeAdapter(tuple[Source, File])


@dataclass(frozen=True)
class MediaMetadata:
    """A file's name, size and type, as `Media.get_media_metadata()` returns them."""

    path: str
    """The filename."""
    size_bytes: int
    """The size of the content, in bytes."""
    media_type: str
    """The MIME type, such as "image/png"."""


@dataclass(frozen=True)
class Dimensions:
    """An image's width and height, in pixels."""

    width: int
    height: int


@dataclass(frozen=True)
class ItemMetadata:
    """Details of a file's content."""

    type: str
    """The kind of content: "imagery" for an image, and "untyped" for any other file."""
    size_bytes: int
    dimensions: Dimensions | None = None
    """The size in pixels, or None unless the file is an image that can be read."""


@dataclass(frozen=True)
class MediaFullMetadata:
    """The result of `Media.get_media_full_metadata()`."""

    item_metadata: ItemMetadata
    """The kind and size of the content, and an image's dimensions."""


@dataclass(frozen=True)
class AttachmentMetadata:
    """An attachment's rid, filename, size in bytes and MIME type."""

    rid: str
    filename: str
    size_bytes: int
    media_type: str
    type: str = "single"


@dataclass(frozen=True, kw_only=True)
class MediaSetViewItem:
    """Foundry's ids for a file. ontofn has no media sets, so only `media_item_rid` matters."""

    media_set_rid: str = f"ri.mio.main.media-set.{_NIL}"
    media_set_view_rid: str = f"ri.mio.main.view.{_NIL}"
    media_item_rid: str
    token: str | None = None


@dataclass(frozen=True)
class Reference:
    """The wrapper that Foundry puts between a `MediaReference` and the file's ids."""

    media_set_view_item: MediaSetViewItem
    type: str = "mediaSetViewItem"


@dataclass(frozen=True)
class MediaReference:
    """A reference to a file, in Foundry's shape.

    Assigning a reference to a media property copies the file without moving its bytes.
    """

    mime_type: str
    """The file's MIME type."""
    reference: Reference
    """The ids that identify the file."""


class Media:
    """A file that a property holds, or an upload that an edit can assign to a property.

    Declare a media property as `Mapped[Media]`, and get a new value for it from
    `client.ontology.media.upload_media()`. Two values are equal if they have the same content,
    filename and type.

    A value records the property or upload that it came from, and permission to read the file is
    checked against that source. Knowing a file's hash gives no access to it.
    """

    __slots__ = ("_backend", "file", "source")
    _rid_kind = "mio.main.media-item"

    def __init__(self, source: Source, file: File, backend: Backend | None = None) -> None:
        self.source = source
        self.file = file
        self._backend = backend

    def get_media_content(self) -> BytesIO:
        """Read the whole file, and return its content in a `BytesIO`."""
        return BytesIO((self._backend or current_backend.get()).read_media(self))

    def get_media_metadata(self) -> MediaMetadata:
        """Return the file's name, size and MIME type, without reading its content."""
        return MediaMetadata(self.file.filename, self.file.size_bytes, self.file.media_type)

    def get_media_full_metadata(self) -> MediaFullMetadata:
        """Return the file's kind and size. For an image, read it to add its dimensions."""
        kind = self.file.media_type.partition("/")[0]
        item = ItemMetadata("imagery" if kind == "image" else "untyped", self.file.size_bytes)
        if kind != "image":
            return MediaFullMetadata(item)
        from PIL import Image

        with suppress(OSError), Image.open(self.get_media_content()) as image:
            item = replace(item, dimensions=Dimensions(*image.size))
        return MediaFullMetadata(item)

    def get_media_reference(self) -> MediaReference:
        """Return a reference that can be assigned to a media property to copy this file."""
        item = MediaSetViewItem(media_item_rid=self.rid)
        return MediaReference(self.file.media_type, Reference(item))

    @property
    def rid(self) -> str:
        """The resource id, a string that encodes the file and its source. It is the JSON form."""
        return rid_of(self._rid_kind, (self.source, self.file))

    def _as_wire(self) -> str:
        return self.rid

    @classmethod
    def parse(cls, value: object, backend: Backend | None = None) -> Self:
        """Convert a `Media`, a `MediaReference`, attachment metadata or a rid to this class.

        Raise `ValueError` for anything else. The source and file that the value claims are not
        checked here: the store checks them when the file is read or assigned.
        """
        if isinstance(value, Media):
            return cls(value.source, value.file, value._backend or backend)
        match value:
            case MediaReference(reference=Reference(item)):
                value = item.media_item_rid
            case {"reference": {"media_set_view_item": {"media_item_rid": rid}}}:
                value = rid
            case AttachmentMetadata(rid) | {"rid": rid}:
                value = rid
        identity = identity_in(value, Media._rid_kind) or identity_in(value, Attachment._rid_kind)
        if identity is None:
            raise ValueError(
                f"{brief(value)} is not a stored file. Upload bytes with "
                "client.ontology.media.upload_media(body=..., filename=...) and use what it returns"
            )
        return cls(*_identity.validate_json(identity), backend)

    @classmethod
    def __get_pydantic_core_schema__(cls, _source: object, _handler: object) -> CoreSchema:
        return core_schema.with_info_plain_validator_function(
            lambda value, info: cls.parse(value, (info.context or {}).get("backend")),
            json_schema_input_schema=core_schema.str_schema(),
            serialization=core_schema.plain_serializer_function_ser_schema(lambda media: media.rid),
        )

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            if name.startswith("_"):  # Libraries probe for private names, and ignore the message.
                raise AttributeError(name)
            methods = [method for method in dir(type(self)) if method.startswith(("get_", "read"))]
            raise UnknownName(no_such(type(self).__name__, "attribute", name, methods))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Media) and self.file == other.file

    def __hash__(self) -> int:
        return hash(self.file)

    def __deepcopy__(self, _memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.file}>"


class Attachment(Media):
    """A `Media` that also has the methods of Foundry's attachments.

    Declare an attachment property as `Mapped[Attachment]`. It is stored in the same way as media.
    """

    __slots__ = ()
    _rid_kind = "attachments.main.attachment"

    def read(self) -> BytesIO:
        """Read the whole file, and return its content in a `BytesIO`."""
        return self.get_media_content()

    def get_metadata(self) -> AttachmentMetadata:
        """Return the file's rid, name, size and MIME type, without reading its content."""
        file = self.file
        return AttachmentMetadata(self.rid, file.filename, file.size_bytes, file.media_type)
