"""Renders the table of a type's objects. It never counts them, so a million load quickly."""

from collections.abc import Callable
from contextlib import suppress
from functools import reduce
from operator import or_
from typing import Annotated, Any
from urllib.parse import unquote

from fastapi import APIRouter, Query, Response
from pydantic import AfterValidator, BaseModel

from functions.serve.console.templating import PAGE_SIZE
from functions.serve.console.visitor import Visiting, Visitor
from functions.serve.routing import Segment, in_read_pool
from ontology.client.linked import linked_set
from ontology.client.object_set import ObjectSet
from ontology.client.paging import Page
from ontology.errors import InvalidValue, OntologyError, no_such
from ontology.notices import collecting_notices
from ontology.query.predicates import Predicate
from ontology.query.references import PropertyReference
from ontology.query.select import Ordering
from ontology.query.words import words_in
from ontology.schema.model import TypeSchema
from ontology.schema.properties import Property
from ontology.store.search.file_text import Snippet

router = APIRouter(prefix="/objects")

_COMPARISONS: dict[str, Callable[[PropertyReference, Any], Predicate]] = {
    "is": PropertyReference.__eq__,
    "is not": PropertyReference.__ne__,
    "is at least": PropertyReference.__ge__,
    "is at most": PropertyReference.__le__,
}
_TESTS = [*_COMPARISONS, "has the words", "is empty", "is not empty"]


class View(BaseModel):
    """The search, filter, order and page that a table's address asks for."""

    search: str = ""
    property: str = ""
    test: str = "is"
    value: str = ""
    sort: str = ""
    """A property, with a minus before it for descending."""
    after: str | None = None


InView = Annotated[View, Query()]
Key = Annotated[str, AfterValidator(lambda part: unquote(part.removesuffix("!")))]


@router.get("")
@in_read_pool
def types(caller: Visiting) -> Response:
    return caller.page("types")


@router.get("/{type}")
@in_read_pool
def table(caller: Visiting, type: Segment, view: InView) -> Response:
    return table_page(caller, caller.all_of(caller.type_named(type)), view, source=None)


@router.get("/{type}/{key}/{link}")
@in_read_pool
def linked(caller: Visiting, type: Segment, key: Key, link: Segment, view: InView) -> Response:
    found = caller.object_at(type, key)
    followed, key = caller.link_named(found._type, link), found.get_primary_key()
    objects = linked_set(followed, key, caller.project.store.live)
    return table_page(caller, objects, view, source=(followed, key))


def table_page(visitor: Visitor, objects: ObjectSet, view: View, **context: Any) -> Response:
    """Render one page of these objects, or the mistake in the view."""
    type_schema = objects._type
    page = Page([], None)
    problem = None
    snippets = {}
    try:
        with collecting_notices() as notices:
            page = _narrowed(visitor, objects, view).page(PAGE_SIZE, view.after)
        snippets = _snippets(visitor, type_schema, page, view)
    except OntologyError as error:
        problem = str(error)
    return visitor.page(
        "table",
        400 if problem else 200,
        type=type_schema,
        columns=columns_of(visitor, type_schema),
        page=page,
        view=view,
        tests=_TESTS,
        problem=problem,
        notices=[(heading, files) for heading, *files in (x.split("\n- ") for x in notices)],
        snippets=snippets,
        **context,
    )


def columns_of(visitor: Visitor, type_schema: TypeSchema) -> list[Property]:
    """Return the properties that the visitor may see, with the primary key first."""
    return sorted(visitor.properties(type_schema).values(), key=lambda x: x is not type_schema.key)


def _narrowed(visitor: Visitor, objects: ObjectSet, view: View) -> ObjectSet:
    """Return the objects searched, filtered and sorted as the view says."""
    type_schema = objects._type
    if words := view.search.strip():
        objects = objects.where(
            _search_condition(words, type_schema, columns_of(visitor, type_schema))
        )
    if view.property:
        objects = objects.where(
            _filter_condition(visitor.property_named(type_schema, view.property), view)
        )
    if view.sort:
        subject = visitor.property_named(
            type_schema, view.sort.removeprefix("-")
        ).check_comparable()
        objects = objects.order_by(Ordering(type_schema.name, subject.name, view.sort[0] == "-"))
    return objects


def _search_condition(words: str, type_schema: TypeSchema, columns: list[Property]) -> Predicate:
    """Return the condition that these words are the key, or occur in a text or in a file."""
    key = PropertyReference(type_schema.key)
    keys = []
    with suppress(InvalidValue):
        keys.append(type_schema.key.parse_text(words))
    texts = [PropertyReference(each) for each in columns if each.kind.family == "text"]
    files = [PropertyReference(each) for each in columns if each.kind.family == "media"]
    matches = [each.contains_all_terms_in_order_prefix_last_term([words]) for each in texts + files]
    if len(words_in([words])) > 1:  # In a whole document, people expect any order to do.
        matches += [each.contains_all_terms([words]) for each in files]
    return reduce(or_, matches, key.in_(keys))


def _snippets(
    visitor: Visitor, type_schema: TypeSchema, page: Page, view: View
) -> dict[str, Snippet]:
    """Return where the page's files have the words that were looked for, by each file's digest."""
    typed = view.search.strip() or (view.value if view.test == "has the words" else "")
    file_search = visitor.project.store.live.file_search
    if not typed or file_search is None:
        return {}
    names = [each.name for each in columns_of(visitor, type_schema) if each.kind.family == "media"]
    files = (getattr(each, name) for each in page.data for name in names)
    return file_search.snippets({each.file.sha256 for each in files if each}, typed)


def _filter_condition(subject: Property, view: View) -> Predicate:
    """Return the condition for the view's filter on this property."""
    reference = PropertyReference(subject)
    match view.test:
        case "is empty":
            return reference.is_null()
        case "is not empty":
            return ~reference.is_null()
        case "has the words":
            return reference.contains_all_terms([view.value])
        case test if test in _COMPARISONS:
            return _COMPARISONS[test](reference, subject.parse_text(view.value))
    raise InvalidValue(no_such("A filter", "test", view.test, _TESTS))
