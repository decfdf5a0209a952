"""The page of one object."""

from fastapi import APIRouter, Response

from functions.serve.console.objects.editing import offers_for
from functions.serve.console.objects.timeline import deleted_page, history_of
from functions.serve.console.tables.table_page import Key, columns_of
from functions.serve.console.visitor import Visiting
from functions.serve.routing import Segment, in_read_pool
from ontology.client.linked import linked_set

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
        offers=offers_for(caller, found),
    )
