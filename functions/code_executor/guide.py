"""Writes the agent's guide, using the project's own types so that its snippets run."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from functions.execution.invocation.libraries import provided_names
from functions.loading.catalog import AGENT_TOOLS, EXECUTE_WITH_EDITS, Catalog
from ontology.errors import UnknownName, no_such
from ontology.schema import kinds
from ontology.schema.model import TypeSchema
from ontology.schema.properties import Property

if TYPE_CHECKING:
    from jinja2 import Environment

_TOPICS = ["workbooks", "word", "slides", "pdf"]
# In characters. Longer descriptions of the types would not fit one MCP reply with the guide.
_ROOM_FOR_TYPES = 6000
_SAMPLES = {
    kinds.TEXT: '"new"',
    kinds.INTEGER: "1000001",
    kinds.FLOAT: "1.5",
    kinds.DECIMAL: 'Decimal("1")',
    kinds.BOOLEAN: "True",
    kinds.DATE: "date(2030, 1, 31)",
    kinds.TIMESTAMP: "datetime.datetime.now(datetime.UTC)",
}


@dataclass(frozen=True)
class _Example:
    """A property for snippets to use, and a value for it as source code."""

    type: str
    name: str
    value: str


def write_guide(catalog: Catalog, topic: str | None = None) -> str:
    """Return the guide or one of its topics as Markdown, with only what the user may see."""
    page = _page_on(topic)
    types = catalog.types
    names = list(provided_names(catalog.preloaded))
    properties = [
        p for t in types for p in t.properties.values() if p.name not in catalog.hidden_in(t)
    ]
    editable = [each for each in properties if _is_freely_editable(each)]
    keys = [type_schema.key for type_schema in types if _sample(type_schema.key)]
    descriptions = {each.name: catalog.describe(each) for each in types}
    links = (link for each in types for link in each.links.values() if link.target in types)
    creations = (_creation(each) for each in types if not catalog.hidden_in(each))
    return (
        _environment()
        .get_template(f"{page}.md.jinja")
        .render(
            types=descriptions,
            types_fit=sum(map(len, descriptions.values())) <= _ROOM_FOR_TYPES,
            is_user=catalog.view is not None,
            provided=[name for name in names if name not in catalog.schema.types],
            hidden=[name for name in names if name in descriptions],
            functions=[each for each in catalog.functions.values() if each.name not in AGENT_TOOLS],
            can_edit=EXECUTE_WITH_EDITS in catalog.functions,
            editable=_example(editable),
            filtered=_example(editable or keys),
            creation=next(filter(None, creations), None),
            link=next(links, None),
            media=next((each for each in properties if each.kind.family == "media"), None),
            live_folders=catalog.live_folders,
            limits=catalog.limits,
        )
    )


def _page_on(topic: str | None) -> str:
    """Return the name of a topic's page. Raise `UnknownName` if there is no such topic."""
    if not topic:
        return "overview"
    if (page := topic.strip().casefold()) not in _TOPICS:
        raise UnknownName(no_such("The guide", "topic", topic, _TOPICS))
    return page


def _example(candidates: list[Property]) -> _Example | None:
    """Choose a property for the snippets, preferring a text one because it reads best."""
    chosen = min(candidates, key=lambda each: each.kind is not kinds.TEXT, default=None)
    return _Example(chosen.owner, chosen.name, _sample(chosen) or "") if chosen else None


def _sample(subject: Property) -> str | None:
    """Return the source code of a value for a property, or None if there is none for its kind."""
    return _SAMPLES.get(subject.kind.base)


def _is_freely_editable(subject: Property) -> bool:
    """Return whether a sample value can be assigned to a property with no constraint to break."""
    column = subject.column
    return bool(_sample(subject)) and not (
        column.primary_key or column.foreign_keys or column.unique
    )


def _creation(type_schema: TypeSchema) -> tuple[str, str, str] | None:
    """Return the type's name, a key and the other arguments for a `create` snippet.

    Return None if sample values cannot make a valid object of the type.
    """
    required = [
        each
        for each in type_schema.properties.values()
        if each is not type_schema.key and not each.nullable and not each.has_default
    ]
    key = _sample(type_schema.key)
    if not key or type_schema.key.column.foreign_keys:
        return None
    if not all(_is_freely_editable(each) for each in required):
        return None
    return type_schema.name, key, "".join(f", {each.name}={_sample(each)}" for each in required)


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    pages = FileSystemLoader(Path(__file__).with_name("pages"))
    return Environment(
        loader=pages, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
