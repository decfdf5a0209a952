"""The tools with which an agent looks at stored files, and hands them over."""

import itertools
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from pydantic import Field, PositiveInt

from functions.documents.formats import has_pages
from functions.execution.host.rendering import Converter
from functions.loading.catalog import Catalog
from functions.tools import replies
from functions.tools.definition import Arguments, Call, built_in
from functions.tools.replies import Reply
from ontology.client.object_set import object_set_class
from ontology.errors import InvalidValue, ObjectNotFound, Refused, UnknownName, no_such
from ontology.history.log import Log
from ontology.media import Media
from ontology.plan import Change
from ontology.schema.model import TypeSchema
from ontology.schema.object_type import ObjectType
from ontology.store.read.reader import Reader
from ontology.visible_names import current_names


class _Rendering(Arguments):
    type: str
    key: str | int
    property: str
    first_page: PositiveInt = 1


@built_in(_Rendering)
def render_media(call: Call, given: _Rendering) -> Reply:
    """Look at a stored deck, workbook, document or PDF: pictures of four of its pages. Name the
    object's type, its key, and the media property.
    """
    type_schema = _type_with_files(call.project.catalog, given.type)
    key = type_schema.key.parse_text(str(given.key))
    found = _load(call.project.store.live, type_schema, key)
    visible = current_names.get()
    if given.property not in visible.properties(type_schema):
        raise type_schema.unknown_property(given.property, visible)
    media = getattr(found, given.property)
    if not isinstance(media, Media) or not has_pages(media.file.filename):
        raise InvalidValue(
            f"The {given.property} of {type_schema.label(key)} is not an Office file or a PDF."
        )
    numbers = list(range(given.first_page, given.first_page + replies.MOST_PICTURES))
    with Converter(call.project.runtime.sandbox) as converter:
        pages = converter.pages_of(media.get_media_content().read(), media.file.filename)
        pictures = pages.draw(numbers, replies.PICTURE_BYTES)
        return replies.for_pictures(pictures, given.first_page, pages.count())


class _Export(Arguments):
    type: str
    keys: list[str | int] | None = Field(None, description="Only the files of these objects.")
    changed_by: str | None = Field(None, description="Only the files that this action id stored.")
    folder: str = Field(
        "export", pattern=r"^\w[\w -]{0,49}$", description="A plain name for it, not a path."
    )


@built_in(_Export, "adds files")
def export_files(call: Call, given: _Export) -> Reply:
    """Hand the stored files of an object type to the person: write them into a new folder in
    their outbox. The reply says where.
    """
    assert call.options.outbox, "The tool is offered only with an outbox."
    type_schema = _type_with_files(call.project.catalog, given.type)
    with (
        call.project.open_export(type_schema.name) as export,
        _new_folder(call.options.outbox, given.folder) as folder,
    ):
        changes = _holding_files(export.snapshot, type_schema, given)
        if not export.files_of(changes, folder).files:
            raise Refused(
                f"No {type_schema.name} that you named holds a file, so nothing was written. Check "
                "`keys` and `changed_by`."
            )
        return replies.for_files(folder)


def _holding_files(snapshot: Reader, type_schema: TypeSchema, given: _Export) -> Iterable[Change]:
    """Return changes that hold the wanted files. A stored object is given as a create of it."""
    keys = None if given.keys is None else {type_schema.key.parse_text(str(k)) for k in given.keys}
    if given.changed_by:
        changes = Log(snapshot).entry(given.changed_by).changes
        return [each for each in changes if keys is None or each.key in keys]
    objects: Iterable[ObjectType] = (
        object_set_class(type_schema)(snapshot)
        if keys is None
        else [_load(snapshot, type_schema, key) for key in keys]
    )
    return (Change("create", type_schema.name, x.get_primary_key(), None, vars(x)) for x in objects)


@contextmanager
def _new_folder(outbox: Path, name: str) -> Iterator[Path]:
    """Make a folder in the outbox, and remove it after a failure.

    As it is new, it holds no file to overwrite and no link to follow.
    """
    try:
        outbox.mkdir(parents=True, exist_ok=True)
        folder = _make_numbered(outbox, name)
    except OSError as error:
        raise Refused(f"The outbox {outbox} cannot be written: {error.strerror}.") from None
    try:
        yield folder
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def _make_numbered(outbox: Path, name: str) -> Path:
    """Make the folder `name-1`, or the next that is free.

    Even the first has a number, so that no `import` can take it for a package.
    """
    numbers = itertools.count(1)
    while True:
        folder = outbox / f"{name}-{next(numbers)}"
        with suppress(FileExistsError):
            folder.mkdir()
            return folder


def _type_with_files(catalog: Catalog, name: str) -> TypeSchema:
    types = {each.name: each for each in catalog.types if each.media}
    if name not in types:
        raise UnknownName(no_such("The project", "object type with files", name, types))
    return types[name]


def _load(reader: Reader, type_schema: TypeSchema, key: Any) -> ObjectType:
    if (found := reader.load(type_schema, key)) is None:
        raise ObjectNotFound(f"{type_schema.label(key)} does not exist. Check the key.")
    return found
