"""A project's types, functions and actions, as `ontofn schema` prints them."""

import textwrap
from typing import Any

from functions.loading.catalog import Catalog
from functions.loading.function import Function
from ontology.schema.model import TypeSchema


def as_text(catalog: Catalog) -> str:
    published = catalog.functions.values()
    sections = {each.name: catalog.describe(each).replace("`", "") for each in catalog.types} | {
        "Functions": "\n".join(_summary(each) for each in published if not each.is_edit),
        "Actions": "\n".join(_summary(each) for each in published if each.is_edit),
    }
    return "\n\n".join(
        f"{title}\n{textwrap.indent(body, '  ')}" for title, body in sections.items() if body
    )


def as_json(catalog: Catalog) -> dict[str, Any]:
    published = catalog.functions.values()
    return {
        "types": {each.name: _type(each, catalog) for each in catalog.types},
        "functions": {each.name: _function(each) for each in published if not each.is_edit},
        "actions": {each.name: _function(each) for each in published if each.is_edit},
    }


def _summary(function: Function) -> str:
    first_line = function.doc.partition("\n")[0]
    return f"{function.name}({', '.join(function.parameters)})\n    {first_line}".rstrip()


def _type(type_schema: TypeSchema, catalog: Catalog) -> dict[str, Any]:
    return {
        "description": type_schema.doc,
        "primary_key": type_schema.key.name,
        "properties": {
            name: {"type": each.kind.label, "nullable": each.nullable}
            for name, each in type_schema.properties.items()
            if name not in catalog.hidden_in(type_schema)
        },
        "links": {
            name: {"type": link.target.name, "to_many": link.to_many}
            for name, link in type_schema.links.items()
            if link.target in catalog.types
        },
    }


def _function(function: Function) -> dict[str, Any]:
    return {"description": function.doc, "parameters": function.input_schema()}
