"""Renders the table of a type's objects. It never counts them, so a million load quickly."""

from itertools import chain
from typing import Annotated, Any
from urllib.parse import unquote

from fastapi import APIRouter, Query, Response
from pydantic import AfterValidator, BaseModel

from functions.serve.console.tables.cells import readable
from functions.serve.console.tables.filters import TESTS, filter_on, filter_on_any
from functions.serve.console.tables.hints import EXACT_ORDER, hints_on_search, hints_on_value
from functions.serve.console.tables.searching import searched, words_of
from functions.serve.console.templating import PAGE_SIZE
from functions.serve.console.visitor import Visiting, Visitor
from functions.serve.routing import Segment, in_read_pool
from ontology.client.linked import linked_set
from ontology.client.object_set import ObjectSet
from ontology.client.paging import Page
from ontology.errors import InvalidValue, OntologyError
from ontology.notices import collecting_notices
from ontology.query.predicates import In, Predicate
from ontology.query.select import FoldedOrdering, Ordering
from ontology.schema.model import TypeSchema
from ontology.schema.properties import Property
from ontology.store.search.file_text import Snippet

router = APIRouter(prefix="/objects")

MOST_SORTED_UNASKED = 2000
"""A longer table keeps the order of its key's index, which makes its first page quick."""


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
    columns = columns_of(visitor, type_schema)
    hints = []
    try:
        with collecting_notices() as notices:
            found = searched(visitor, objects, view.search)
            found = found.where(_condition(visitor, type_schema, view))
            ordered = _sorted(visitor, found, view.sort) if view.sort else _by_key(visitor, found)
            page = _page_of(found if ordered is None else ordered, view.after)
        hints = _hints(columns, view) + ([EXACT_ORDER] if ordered is None else [])
        snippets = _snippets(visitor, type_schema, page, view)
    except OntologyError as error:
        problem = str(error)
    return visitor.page(
        "table",
        400 if problem else 200,
        type=type_schema,
        columns=columns,
        page=page,
        view=view,
        tests=TESTS,
        readable=readable,
        problem=problem,
        hints=hints,
        notices=[(heading, files) for heading, *files in (x.split("\n- ") for x in notices)],
        snippets=snippets,
        **context,
    )


def columns_of(visitor: Visitor, type_schema: TypeSchema) -> list[Property]:
    """Return the properties that the visitor may see, with the primary key first."""
    return sorted(visitor.properties(type_schema).values(), key=lambda x: x is not type_schema.key)


def _sorted(visitor: Visitor, objects: ObjectSet, sort: str) -> ObjectSet:
    """Return the objects in the order that a view asks for, with texts as in a dictionary."""
    subject = visitor.property_named(objects._type, sort.removeprefix("-"))
    is_text = subject.kind.family == "text" or {*map(type, subject.kind.choices)} == {str}
    ordering = FoldedOrdering if is_text else Ordering
    return objects.order_by(ordering(subject.owner, subject.name, sort.startswith("-")))


def _by_key(visitor: Visitor, objects: ObjectSet) -> ObjectSet | None:
    """Return the objects sorted by their keys, or None if those are too many texts to sort."""
    key = objects._type.key
    if key.kind.family != "text":
        return objects
    keys = [each.get_primary_key() for each in objects.take(MOST_SORTED_UNASKED + 1, [key.name])]
    if len(keys) > MOST_SORTED_UNASKED:
        return None
    # Going on from the keys spares the search a second run.
    same = visitor.all_of(objects._type).where(In(key.owner, key.name, tuple(keys)))
    return _sorted(visitor, same, key.name)


def _page_of(objects: ObjectSet, after: str | None) -> Page:
    try:
        return objects.page(PAGE_SIZE, after)
    except InvalidValue:
        if not after:
            raise
        raise InvalidValue("This link to a later page is out of date. Start again.") from None


def _condition(visitor: Visitor, type_schema: TypeSchema, view: View) -> Predicate:
    if view.property:
        return filter_on(visitor.property_named(type_schema, view.property), view.test, view.value)
    return filter_on_any(columns_of(visitor, type_schema), view.test, view.value)


def _hints(columns: list[Property], view: View) -> list[str]:
    filtered = [each for each in columns if view.property in ("", each.name)]
    hints = chain(hints_on_search(columns, view.search), hints_on_value(filtered, view.value))
    return [*dict.fromkeys(hints)]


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
    return file_search.snippets({each.file.sha256 for each in files if each}, words_of(typed))
