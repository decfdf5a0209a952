"""The history of one object, on its page, and the page of an object that has been deleted."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from fastapi import Response

from functions.present.review import Review
from functions.serve.console.tables.typed_values import key_in
from functions.serve.console.visitor import Visitor
from ontology.history.deletions import deletion_of, how_it_ended
from ontology.history.entries import Entry
from ontology.history.listing import Listing
from ontology.history.undoing.state import with_marks
from ontology.plan import files_among
from ontology.schema.model import TypeSchema

_PAGE_SIZE = 30


def history_of(visitor: Visitor, type_schema: TypeSchema, key: Any) -> dict[str, Any]:
    """Return what object-history.html shows. The actions and the files are paged apart."""
    log, asked = visitor.project.log, visitor.request.query_params
    listing = Listing.of(log, target=(type_schema.name, key))
    events, older = _page(listing.before(asked.get("before")).timeline())
    replacing, older_files = _page(listing.before(asked.get("files_before")).replacing_files())
    return {
        "events": [(each, Review(each.changes).cards) for each in with_marks(events, log.reader)],
        "older": older,
        "is_first": "before" not in asked,
        "versions": [
            (event, name, file)
            for event in replacing
            for change in event.changes
            for name, file in files_among(change.before).items()
        ],
        "older_files": older_files,
        "are_first_files": "files_before" not in asked,
    }


def deleted_page(visitor: Visitor, type_name: str, given_key: str) -> Response | None:
    """Render the page of a deleted object. Return None unless the visitor sees its deletion."""
    type_schema = visitor.type_named(type_name)
    key = key_in(given_key, type_schema.key)
    if visitor.all_of(type_schema).get(key) is not None:
        return None
    if (deletion := deletion_of(visitor.project.log, (type_schema.name, key))) is None:
        return None
    return visitor.page(
        "deleted",
        404,
        type=type_schema,
        key=key,
        deletion=deletion,
        ending=how_it_ended(deletion, (type_schema.name, key)),
        history=history_of(visitor, type_schema, key),
    )


def _page(entries: Iterator[Entry]) -> tuple[list[Entry], str | None]:
    """Return the first entries and, if there are more, the id after which they go on."""
    found = [*islice(entries, _PAGE_SIZE + 1)]
    return found[:_PAGE_SIZE], found[_PAGE_SIZE - 1].id if found[_PAGE_SIZE:] else None
