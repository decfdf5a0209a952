"""The history of one object, on its page."""

from itertools import islice
from typing import Any

from functions.present.review import Review
from functions.serve.console.visitor import Visitor
from ontology.media import Media
from ontology.schema.model import TypeSchema

_MOST_EVENTS = 30


def history_of(visitor: Visitor, type_schema: TypeSchema, key: Any) -> dict[str, Any]:
    """Return what object-history.html shows of this object."""
    events = [*islice(visitor.project.log.timeline(type_schema.name, key), _MOST_EVENTS)]
    versions = [
        (event, name, value)
        for event in events
        for change in event.changes
        for name, value in (change.before or {}).items()
        if isinstance(value, Media)
    ]
    return {"events": [(each, Review(each.changes).cards) for each in events], "versions": versions}
