"""The routes that upload and download files."""

from typing import Annotated

from fastapi import Depends, Query, Request, Response

from functions.serve.bodies import body_of
from functions.serve.caller import Caller, CurrentCaller
from functions.serve.downloads import download
from functions.serve.failures import HttpError
from functions.serve.rest.shapes import MediaReference
from functions.serve.routing import (
    ONTOLOGY_PATH,
    Json,
    Segment,
    in_read_pool,
    in_run_pool,
    router_for,
)
from ontology.errors import InvalidValue, brief
from ontology.media import Attachment, Media
from ontology.schema.properties import Property

router = router_for("Media")

_ATTACHMENTS = "/api/v2/ontologies/attachments"
_OBJECT = ONTOLOGY_PATH + "/objects/{type}/{key}"
_TAKES_BYTES = {
    "requestBody": {
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
    }
}


async def _content(request: Request) -> bytes:
    """Return the bytes of an uploaded file, which may be neither empty nor over `media_mb`."""
    content = await body_of(request, "media_mb")
    if not content:
        raise InvalidValue("The file is empty. Send its bytes as the body.")
    return content


Content = Annotated[bytes, Depends(_content)]


@router.post(_ATTACHMENTS + "/upload", openapi_extra=_TAKES_BYTES)
@in_run_pool
def upload_attachment(caller: CurrentCaller, filename: str, content: Content) -> Json:
    """Upload a file as an attachment. Its sender can give the rid to an action for an hour."""
    return _attachment(caller.project.store.stage(content, filename))


@router.get(_ATTACHMENTS + "/{rid}")
@in_read_pool
def get_attachment(caller: CurrentCaller, rid: Segment) -> Json:
    """Return an attachment's name, size and media type."""
    return _attachment(caller.file_at(rid))


@router.get(_ATTACHMENTS + "/{rid}/content")
@in_read_pool
def read_attachment(caller: CurrentCaller, rid: Segment) -> Response:
    """Download an attachment."""
    media = caller.file_at(rid)
    return download(media, caller.content_of(media))


@router.post("/api/v2/mediasets/media/upload", openapi_extra=_TAKES_BYTES)
@router.put("/api/v2/mediasets/media/upload", openapi_extra=_TAKES_BYTES)
@in_run_pool
def upload_media(caller: CurrentCaller, filename: str, content: Content) -> Json:
    """Upload a file. Its sender can give the returned reference to an action for an hour."""
    return MediaReference().sent(caller.project.store.stage(content, filename))  # type: ignore[no-any-return]


@router.post(
    ONTOLOGY_PATH + "/objectTypes/{type}/media/{property}/upload", openapi_extra=_TAKES_BYTES
)
@in_run_pool
def upload_media_for_property(
    caller: CurrentCaller,
    ontology: str,
    type: Segment,
    property: Segment,
    content: Content,
    path: Annotated[str, Query(alias="mediaItemPath")] = "upload",
) -> Json:
    """Upload a file for a media property. No object changes until an action assigns it."""
    _media_property(caller, type, property)
    return MediaReference().sent(caller.project.store.stage(content, path))  # type: ignore[no-any-return]


@router.get(_OBJECT + "/media/{property}/content")
@router.get(_OBJECT + "/attachments/{property}/content")
@in_read_pool
def read_media(
    caller: CurrentCaller, ontology: str, type: Segment, key: Segment, property: Segment
) -> Response:
    """Download the file in an object's property."""
    media = _file_on_object(caller, type, key, property)
    return download(media, caller.content_of(media))


@router.get(_OBJECT + "/media/{property}/metadata")
@in_read_pool
def get_media_metadata(
    caller: CurrentCaller, ontology: str, type: Segment, key: Segment, property: Segment
) -> Json:
    """Return the name, size and media type of the file in an object's property."""
    file = _file_on_object(caller, type, key, property).file
    return {"path": file.filename, "sizeBytes": str(file.size_bytes), "mediaType": file.media_type}


@router.get(_OBJECT + "/attachments/{property}")
@in_read_pool
def get_attachment_of_object(
    caller: CurrentCaller, ontology: str, type: Segment, key: Segment, property: Segment
) -> Json:
    """Describe the file in an object's property as an attachment."""
    return _attachment(_file_on_object(caller, type, key, property))


def _media_property(caller: Caller, type_name: str, name: str) -> Property:
    """Return the property with this name, or raise `InvalidValue` if it cannot hold a file."""
    subject = caller.property_named(caller.type_named(type_name), name)
    if subject.kind.family != "media":
        raise InvalidValue(f"{subject} is {subject.kind.label}, and holds no file.")
    return subject


def _file_on_object(caller: Caller, type_name: str, key: str, name: str) -> Media:
    """Return the file in an object's property, or fail with a 404 if there is none."""
    subject = _media_property(caller, type_name, name)
    media: Media | None = getattr(caller.object_at(type_name, key), subject.name)
    if media is None:
        raise HttpError(404, "MediaItemNotFound", f"{type_name} {brief(key)} has no {name}.")
    return media


def _attachment(media: Media) -> Json:
    """Return Foundry's JSON that describes a file as an attachment."""
    file = media.file
    return {
        "type": "single",
        "rid": Attachment.parse(media).rid,
        "filename": file.filename,
        "sizeBytes": str(file.size_bytes),
        "mediaType": file.media_type,
    }
