"""The `render_media` tool, with which an agent looks at its work."""

from pathlib import PurePath
from typing import Any

from mcp.types import CallToolResult, Tool, ToolAnnotations
from pydantic import BaseModel, ConfigDict, PositiveInt, ValidationError

from functions.documents.package import kind_by_name
from functions.execution.rendering.pages import render_pages
from functions.project import Project
from functions.serve.mcp import replies
from ontology.errors import InvalidValue, ObjectNotFound
from ontology.media import Media
from ontology.values import faults

RENDER = "render_media"


class _Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid")
    type: str
    key: str | int
    property: str
    first_page: PositiveInt = 1


RENDER_TOOL = Tool(
    name=RENDER,
    description=(
        "Look at a stored deck, workbook or document: pictures of four of its pages. Name the "
        "object's type, its key, and the media property."
    ),
    input_schema=_Arguments.model_json_schema(),
    annotations=ToolAnnotations(read_only_hint=True, destructive_hint=False),
)


def render_media(project: Project, arguments: dict[str, Any]) -> CallToolResult:
    try:
        given = _Arguments.model_validate(arguments)
    except ValidationError as error:
        raise InvalidValue(f"{RENDER} cannot take these: {': '.join(faults(error)[0])}.") from None
    described = project.catalog.schema.type_named(given.type)
    is_number = described.key.kind.family == "integer" and str(given.key).isdecimal()
    key = described.key.operand(int(given.key) if is_number else given.key)
    if (found := project.store.live.load(described, key)) is None:
        raise ObjectNotFound(f"{described.label(key)} does not exist. Check the key.")
    media = getattr(found, described.property_named(given.property).name)
    if not isinstance(media, Media) or not kind_by_name(media.file.filename):
        raise InvalidValue(f"The {given.property} of {described.label(key)} is no Office file.")
    content, suffix = media.get_media_content().read(), PurePath(media.file.filename).suffix.lower()
    return replies.for_pages(
        render_pages(project.runtime.sandbox, content, suffix), given.first_page
    )
