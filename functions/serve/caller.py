"""The user behind a request, and what the names in the request mean to that user."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, TypeVar

from fastapi import Depends, Request
from fastapi.security import HTTPBearer

from functions.loading.function import Function
from functions.project import Project
from functions.serve.failures import HttpError, renaming
from functions.serve.site import Site
from ontology.client.object_set import ObjectSet, object_set_class
from ontology.errors import UnknownName, Unsupported, no_such
from ontology.history.causes import cause_of
from ontology.history.deletions import deletion_of, how_it_ended
from ontology.history.files import visible_file
from ontology.media import Media
from ontology.notices import collecting_notices
from ontology.schema.links import Link
from ontology.schema.model import TypeSchema
from ontology.schema.names import camel_case, snake_case
from ontology.schema.object_type import ObjectType
from ontology.schema.properties import Property
from ontology.visible_names import VisibleNames

T = TypeVar("T")
ONTOLOGY = "ontofn"
ONTOLOGY_RID = "ri.ontology.main.ontology.ontofn"
# Foundry's query parameters that select a copy of the data. They are refused, since ignoring one
# would write to the real data what was meant for the copy.
_OTHER_VERSIONS = ("branch", "scenarioRid", "transactionId")


@dataclass(frozen=True)
class Caller:
    """One request's user. Its methods find things by API name, among those that the user sees.

    A name that is hidden from the user fails with the same 404 as one that does not exist.
    """

    site: Site
    project: Project

    @property
    def visible(self) -> VisibleNames:
        return VisibleNames(self.project.catalog.view)

    @property
    def types(self) -> dict[str, TypeSchema]:
        """The object types that the user may see, by name."""
        return {each.name: each for each in self.project.catalog.types}

    @property
    def actions(self) -> dict[str, Function]:
        """The actions that the user may apply, by API name."""
        return {api_name_of(each): each for each in self.project.catalog.actions.values()}

    @property
    def queries(self) -> dict[str, Function]:
        """The read-only functions that the user may call, by API name."""
        functions = self.project.catalog.functions.values()
        return {api_name_of(each): each for each in functions if not each.is_edit}

    def properties(self, type_schema: TypeSchema) -> dict[str, Property]:
        """Return the type's properties that the user may see, by API name."""
        properties = (type_schema.properties[x] for x in self.visible.properties(type_schema))
        return {each.api_name: each for each in properties}

    def links(self, type_schema: TypeSchema) -> dict[str, Link]:
        """Return the type's links that the user may see, by API name."""
        links = (type_schema.links[name] for name in self.visible.links(type_schema))
        return {each.api_name: each for each in links}

    def type_named(self, name: str) -> TypeSchema:
        return _find_by_name(name, self.types, "The ontology", "object type", "ObjectTypeNotFound")

    def property_named(self, type_schema: TypeSchema, name: str) -> Property:
        known = self.properties(type_schema)
        return _find_by_name(name, known, type_schema.name, "property", "PropertiesNotFound")

    def link_named(self, type_schema: TypeSchema, name: str) -> Link:
        return _find_by_name(
            name, self.links(type_schema), type_schema.name, "link", "LinkTypeNotFound"
        )

    def action_named(self, name: str) -> Function:
        """Return an action. One that the user's roles do not allow is refused with the reason."""
        if name not in self.actions:
            self.project.catalog.check_offered(snake_case(name))
        return _find_by_name(name, self.actions, "The ontology", "action", "ActionTypeNotFound")

    def query_named(self, name: str) -> Function:
        """Return a query. One that the user's roles do not allow is refused with the reason."""
        if name not in self.queries:
            self.project.catalog.check_offered(snake_case(name))
        return _find_by_name(name, self.queries, "The ontology", "query", "QueryNotFound")

    def all_of(self, type_schema: TypeSchema) -> ObjectSet:
        """Return the set of all the type's objects that the user may see."""
        return object_set_class(type_schema)(self.project.store.live)

    def object_at(self, type_name: str, key: str) -> ObjectType:
        """Return the object that a URL names by type and key, or fail with a 404."""
        type_schema = self.type_named(type_name)
        try:
            return member_of(self.all_of(type_schema), key, "ObjectNotFound")
        except HttpError:
            target = type_schema.name, type_schema.key.parse_text(key)
            if (deletion := deletion_of(self.project.log, target)) is None:
                raise
        ending = f"{how_it_ended(deletion, target)} on {deletion.at:%Y-%m-%d at %H:%M} UTC"
        message = f"{type_schema.label(target[1])} was not found. It was {ending}"
        raise HttpError(404, "ObjectNotFound", f"{message}, by {cause_of(deletion)}.")

    def file_at(self, rid: str, entry_id: str | None = None) -> Media:
        """Return the file that `rid` names, or fail with a 404 if the caller may not see it.

        `entry_id` names an action or proposal that shows the file, which no object may hold now.
        """
        with self.project.open_log() as log, renaming({UnknownName: (404, "AttachmentNotFound")}):
            return visible_file(log, rid, entry_id)

    def content_of(self, media: Media) -> bytes:
        """Return the bytes of a file from `file_at` or from an object. It checks no grant."""
        return self.project.store.live.stored(media.file).read()


def api_name_of(function: Function) -> str:
    """Return the name of an action or a query in the REST API."""
    return function.api_name or camel_case(function.name)


def member_of(objects: ObjectSet, key: str, error_name: str) -> ObjectType:
    """Return the object of the set whose key is spelled `key`, or fail with a 404."""
    type_schema = objects._type
    with collecting_notices() as notices:
        found: ObjectType | None = objects.get(type_schema.key.parse_text(key))
    if found is None:
        advice = " ".join(notices) or "Check the key."
        raise HttpError(404, error_name, f"{type_schema.label(key)} was not found. {advice}")
    return found


def _find_by_name(name: str, known: Mapping[str, T], owner: str, noun: str, error: str) -> T:
    """Return what `name` stands for, or fail with a 404. It may be in snake_case or kebab-case."""
    for spelling in (name, camel_case(name.replace("-", "_"))):
        if spelling in known:
            return known[spelling]
    raise HttpError(404, error, no_such(owner, noun, name, known))


class _CallerDependency(HTTPBearer):
    """Gives a route its `Caller`, once it has checked which ontology the request names.

    `Authentication` has already checked the token. This is an `HTTPBearer` only so that the OpenAPI
    page asks for one.
    """

    async def __call__(self, request: Request) -> Caller:  # type: ignore[override]
        site: Site = request.state.site
        names = ONTOLOGY, ONTOLOGY_RID, *site.settings.ontologies
        ontology = request.path_params.get("ontology", ONTOLOGY)
        if ontology not in names:
            message = no_such("This server", "ontology", ontology, names)
            raise HttpError(404, "OntologyNotFound", message)
        for name in _OTHER_VERSIONS:
            if request.query_params.get(name):
                raise Unsupported(f"There is one version of the data, so leave `{name}` out.")
        return Caller(site, request.state.project)


CurrentCaller = Annotated[Caller, Depends(_CallerDependency(scheme_name="token"))]
"""The type of a route's `caller` parameter, which FastAPI fills in."""
