"""The page of one object."""

from fastapi import APIRouter, Response
from starlette.datastructures import UploadFile

from functions.actions.operations import Upload
from functions.actions.submission import SubmitOptions
from functions.loading.catalog import UPLOAD
from functions.serve.console.entries import form_key
from functions.serve.console.object_history import deleted_page, history_of
from functions.serve.console.tables import Key, columns_of
from functions.serve.console.templating import entry_url, object_url, see
from functions.serve.console.visitor import FormWithFile, Visiting, Visitor
from functions.serve.routing import Segment, in_read_pool, in_run_pool
from ontology.client.linked import linked_set
from ontology.errors import InvalidValue
from ontology.schema.access import NOTHING
from ontology.schema.model import TypeSchema

router = APIRouter(prefix="/objects")

_MOST_LINKED = 8


@router.get("/{type}/{key}")
@in_read_pool
def one_object(caller: Visiting, type: Segment, key: Key) -> Response:
    if deleted := deleted_page(caller, type, key):
        return deleted
    found, live = caller.object_at(type, key), caller.project.store.live
    type_schema, key = found._type, found.get_primary_key()
    links = caller.links(type_schema).values()
    return caller.page(
        "object",
        type=type_schema,
        key=key,
        values={each.name: getattr(found, each.name) for each in columns_of(caller, type_schema)},
        links={each: linked_set(each, key, live).page(_MOST_LINKED) for each in links},
        history=history_of(caller, type_schema, key),
        uploadable=_uploadable(caller, type_schema),
    )


@router.post("/{type}/{key}/{property}")
@in_run_pool
def upload(
    caller: Visiting, type: Segment, key: Key, property: Segment, form: FormWithFile
) -> Response:
    found, file = caller.object_at(type, key), form.get("file")
    name = caller.property_named(found._type, property).name
    type_name, key = found._type.name, found.get_primary_key()
    if not (isinstance(file, UploadFile) and (filename := file.filename) and file.size):
        raise InvalidValue("Choose a file that is not empty.")
    with file.file:
        content = file.file.read()

    operation = Upload(type_name, key, name, filename, content)
    receipt = caller.project.submit(operation, SubmitOptions(form_key(form)))
    if receipt.id is None:
        return see(object_url(type_name, key))
    return see(entry_url(receipt.id, is_proposal=receipt.status == "proposed"))


def _uploadable(visitor: Visitor, type_schema: TypeSchema) -> list[str]:
    """Return the media properties of this type to which the visitor may upload a file."""
    if UPLOAD in visitor.project.catalog.withheld:
        return []
    access = visitor.project.store.live.access
    names = (each.name for each in type_schema.media)
    return [x for x in names if access.writable("edit", type_schema, x, UPLOAD) is not NOTHING]
