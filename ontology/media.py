"""Files on objects, and references to them."""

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
    """What a media column holds. These fields are part of the storage format."""

    sha256: str
    filename: str
    size_bytes: int
    media_type: str

    def __str__(self) -> str:
        return f"{self.filename!r} ({self.size_bytes:,} bytes, sha256 {self.sha256[:8]})"


@dataclass(frozen=True)
class PropertySource:
    type: str
    key: Any
    property: str


@dataclass(frozen=True)
class UploadSource:
    upload: str


Source = PropertySource | UploadSource
_identity: TypeAdapter[tuple[Source, File]] = TypeAdapter(tuple[Source, File])


@dataclass(frozen=True)
class MediaMetadata:
    path: str
    size_bytes: int
    media_type: str


@dataclass(frozen=True)
class Dimensions:
    width: int
    height: int


@dataclass(frozen=True)
class ItemMetadata:
    type: str
    size_bytes: int
    dimensions: Dimensions | None = None


@dataclass(frozen=True)
class MediaFullMetadata:
    item_metadata: ItemMetadata


@dataclass(frozen=True)
class AttachmentMetadata:
    rid: str
    filename: str
    size_bytes: int
    media_type: str
    type: str = "single"


@dataclass(frozen=True, kw_only=True)
class MediaSetViewItem:
    media_set_rid: str = f"ri.mio.main.media-set.{_NIL}"
    media_set_view_rid: str = f"ri.mio.main.view.{_NIL}"
    media_item_rid: str
    token: str | None = None


@dataclass(frozen=True)
class Reference:
    media_set_view_item: MediaSetViewItem
    type: str = "mediaSetViewItem"


@dataclass(frozen=True)
class MediaReference:
    """Foundry's shape for naming a file. Assigning one copies the file without moving bytes."""

    mime_type: str
    reference: Reference


class Media:
    """A file on an object, or an upload that an edit can put on one.

    It names where the file came from. The right to read it comes from there, not from its hash.
    """

    __slots__ = ("_backend", "file", "source")
    _rid_kind = "mio.main.media-item"

    def __init__(self, source: Source, file: File, backend: Backend | None = None) -> None:
        self.source = source
        self.file = file
        self._backend = backend

    def get_media_content(self) -> BytesIO:
        return BytesIO((self._backend or current_backend.get()).read_media(self))

    def get_media_metadata(self) -> MediaMetadata:
        return MediaMetadata(self.file.filename, self.file.size_bytes, self.file.media_type)

    def get_media_full_metadata(self) -> MediaFullMetadata:
        kind = self.file.media_type.partition("/")[0]
        item = ItemMetadata("imagery" if kind == "image" else "untyped", self.file.size_bytes)
        if kind != "image":
            return MediaFullMetadata(item)
        from PIL import Image

        with suppress(OSError), Image.open(self.get_media_content()) as image:
            item = replace(item, dimensions=Dimensions(*image.size))
        return MediaFullMetadata(item)

    def get_media_reference(self) -> MediaReference:
        item = MediaSetViewItem(media_item_rid=self.rid)
        return MediaReference(self.file.media_type, Reference(item))

    @property
    def rid(self) -> str:
        """The source and the file as one word, which is how media travels in JSON."""
        return rid_of(self._rid_kind, (self.source, self.file))

    def _as_wire(self) -> str:
        return self.rid

    @classmethod
    def parse(cls, value: object, backend: Backend | None = None) -> Self:
        """Take a `Media`, a `MediaReference` or a rid. The store checks what it claims."""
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
            if name.startswith("_"):  # Libraries probe for these, and read no message.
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
    """A file with the methods that Foundry gives attachments. It is stored just as media is."""

    __slots__ = ()
    _rid_kind = "attachments.main.attachment"

    def read(self) -> BytesIO:
        return self.get_media_content()

    def get_metadata(self) -> AttachmentMetadata:
        file = self.file
        return AttachmentMetadata(self.rid, file.filename, file.size_bytes, file.media_type)
