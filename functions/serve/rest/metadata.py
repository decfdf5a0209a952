"""The routes that describe the ontology, as far as the caller may see it."""

from importlib.metadata import version
from typing import Annotated

from fastapi import Query

from functions.loading.function import Function
from functions.serve.caller import ONTOLOGY, ONTOLOGY_RID, Caller, CurrentCaller, api_name_of
from functions.serve.rest.annotations import parameter_shapes, result_shape, stored_shape
from functions.serve.rest.paging import PageSize, page_of_list
from functions.serve.rest.shapes import Use, rid_for
from functions.serve.routing import ONTOLOGY_PATH, Json, Message, Segment, in_read_pool, router_for
from ontology.schema.links import Link
from ontology.schema.model import TypeSchema
from ontology.schema.names import camel_case, in_words
from ontology.schema.properties import Property

router = router_for("Metadata")


class _Page(Message):
    """The query parameters that choose a page of a list."""

    page_size: PageSize = None
    page_token: str | None = None

    def of(self, items: list[Json]) -> Json:
        """Return the chosen page of these items."""
        return page_of_list(items, self.page_size, self.page_token)


Page = Annotated[_Page, Query()]


@router.get("/api/v2/ontologies")
@in_read_pool
def list_ontologies(caller: CurrentCaller) -> Json:
    """List the server's one ontology."""
    return {"data": [_ontology(caller)]}


@router.get(ONTOLOGY_PATH)
@in_read_pool
def get_ontology(caller: CurrentCaller, ontology: str) -> Json:
    """Return the ontology's name and rid."""
    return _ontology(caller)


@router.get(ONTOLOGY_PATH + "/fullMetadata")
@in_read_pool
def get_full_metadata(caller: CurrentCaller, ontology: str) -> Json:
    """Describe all the object types, links, actions and queries that the caller may see."""
    actions = {name: _action(caller, each) for name, each in caller.actions.items()}
    queries = map(_query, caller.queries.values())
    return {
        "ontology": _ontology(caller),
        "objectTypes": {name: _with_links(caller, each) for name, each in caller.types.items()},
        "actionTypes": actions,
        "actionTypesFullMetadata": {
            name: {"actionType": each, "fullLogicRules": []} for name, each in actions.items()
        },
        "queryTypes": {f"{each['apiName']}:{each['version']}": each for each in queries},
        "interfaceTypes": {},
        "sharedPropertyTypes": {},
        "valueTypes": {},
    }


@router.get(ONTOLOGY_PATH + "/objectTypes")
@in_read_pool
def list_object_types(caller: CurrentCaller, ontology: str, page: Page) -> Json:
    """List the object types that the caller may see."""
    return page.of([_object_type(caller, each) for each in caller.types.values()])


@router.get(ONTOLOGY_PATH + "/objectTypes/{type}")
@in_read_pool
def get_object_type(caller: CurrentCaller, ontology: str, type: Segment) -> Json:
    """Describe an object type and its properties."""
    return _object_type(caller, caller.type_named(type))


@router.get(ONTOLOGY_PATH + "/objectTypes/{type}/fullMetadata")
@in_read_pool
def get_object_type_with_links(caller: CurrentCaller, ontology: str, type: Segment) -> Json:
    """Describe an object type, its properties and its links."""
    return _with_links(caller, caller.type_named(type))


@router.get(ONTOLOGY_PATH + "/objectTypes/{type}/outgoingLinkTypes")
@in_read_pool
def list_link_types(caller: CurrentCaller, ontology: str, type: Segment, page: Page) -> Json:
    """List the links that lead from an object type."""
    return page.of(_links(caller, caller.type_named(type)))


@router.get(ONTOLOGY_PATH + "/objectTypes/{type}/outgoingLinkTypes/{link}")
@in_read_pool
def get_link_type(caller: CurrentCaller, ontology: str, type: Segment, link: Segment) -> Json:
    """Describe one link of an object type."""
    return _link(caller, caller.link_named(caller.type_named(type), link))


@router.get(ONTOLOGY_PATH + "/actionTypes")
@in_read_pool
def list_action_types(caller: CurrentCaller, ontology: str, page: Page) -> Json:
    """List the actions that the caller may apply."""
    return page.of([_action(caller, each) for each in caller.actions.values()])


@router.get(ONTOLOGY_PATH + "/actionTypes/{action}")
@in_read_pool
def get_action_type(caller: CurrentCaller, ontology: str, action: Segment) -> Json:
    """Describe an action and its parameters."""
    return _action(caller, caller.action_named(action))


@router.get(ONTOLOGY_PATH + "/queryTypes")
@in_read_pool
def list_query_types(caller: CurrentCaller, ontology: str, page: Page) -> Json:
    """List the read-only functions that the caller may execute."""
    return page.of([_query(each) for each in caller.queries.values()])


@router.get(ONTOLOGY_PATH + "/queryTypes/{query}")
@in_read_pool
def get_query_type(caller: CurrentCaller, ontology: str, query: Segment) -> Json:
    """Describe a read-only function, its parameters and its result."""
    return _query(caller.query_named(query))


def _ontology(caller: Caller) -> Json:
    name = caller.project.folder.name
    return {"apiName": ONTOLOGY, "displayName": name, "description": "", "rid": ONTOLOGY_RID}


def _named(api_name: str, description: str | None = None) -> Json:
    """Return the fields with which Foundry names and describes anything."""
    named = {"apiName": api_name, "displayName": in_words(api_name)}
    if description:
        named["description"] = description
    return named


def _object_type(caller: Caller, type_schema: TypeSchema) -> Json:
    return _named(type_schema.name, type_schema.doc) | {
        "pluralDisplayName": f"{in_words(type_schema.name)} objects",
        "status": "ACTIVE",
        "icon": {"type": "blueprint", "name": "cube", "color": "#4c6ef5"},
        "primaryKey": type_schema.key.api_name,
        "titleProperty": caller.visible.title(type_schema).api_name,
        "rid": rid_for("object-type", type_schema.name),
        "properties": {name: _property(x) for name, x in caller.properties(type_schema).items()},
    }


def _property(subject: Property) -> Json:
    return _named(subject.api_name, subject.column.doc or subject.column.comment) | {
        "dataType": stored_shape(subject.kind).data_type("property"),
        "rid": rid_for("property", subject.owner, subject.name),
    }


def _with_links(caller: Caller, type_schema: TypeSchema) -> Json:
    return {
        "objectType": _object_type(caller, type_schema),
        "linkTypes": _links(caller, type_schema),
        "implementsInterfaces": [],
        "implementsInterfaces2": {},
        "sharedPropertyTypeMapping": {},
    }


def _links(caller: Caller, type_schema: TypeSchema) -> list[Json]:
    return [_link(caller, each) for each in caller.links(type_schema).values()]


def _link(caller: Caller, link: Link) -> Json:
    link_type = _named(link.api_name) | {
        "status": "ACTIVE",
        "objectTypeApiName": link.target.name,
        "cardinality": "MANY" if link.to_many else "ONE",
        "linkTypeRid": rid_for("relation", link.canonical.source.name, link.canonical.name),
    }
    if link.reference and link.source_holds_key:
        foreign_key = link.reference.property.api_name
        if foreign_key in caller.properties(link.source):
            link_type["foreignKeyPropertyApiName"] = foreign_key
    return link_type


def _action(caller: Caller, function: Function) -> Json:
    edited = sorted(caller.types.keys() & {*(function.edits or ())})
    return _named(api_name_of(function), function.doc) | {
        "status": "ACTIVE",
        "rid": rid_for("action-type", function.name),
        "operations": [{"type": "modifyObject", "objectTypeApiName": name} for name in edited],
        "parameters": _parameters(function, "action"),
    }


def _query(function: Function) -> Json:
    return _named(api_name_of(function), function.doc) | {
        "rid": rid_for("function", function.name),
        "version": version("ontofn"),
        "output": result_shape(function).data_type("query"),
        "typeReferences": {},
        "parameters": _parameters(function, "query"),
    }


def _parameters(function: Function, use: Use) -> Json:
    return {
        camel_case(name): _named(camel_case(name), function.descriptions.get(name))
        | {"dataType": shape.data_type(use), "required": function.required[name]}
        for name, shape in parameter_shapes(function).fields.items()
    }
