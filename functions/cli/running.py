"""What exec, call and apply share: reading NAME=VALUE pairs, and running a function."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from functions.cli.framework import Options
from functions.cli.shared_options import ChangesRequest
from ontology.errors import brief

if TYPE_CHECKING:
    from functions.loading.function import Function


ParameterSource = Callable[["Function"], dict[str, Any]]


pairs_argument = click.argument("pairs", nargs=-1, metavar="[NAME=VALUE]...")


def call_and_print(options: Options, name: str, parameters: ParameterSource) -> None:
    """Call a function, and print its value, its output and any notices."""
    from functions.cli.indexing import show_indexing
    from functions.cli.printing import print_outcome

    with options.project() as project:
        show_indexing(project)
        outcome = project.run(name, parameters(project.catalog.function_named(name)))
    print_outcome(outcome, options)


def act_and_print(
    options: Options,
    name: str,
    parameters: ParameterSource,
    preview: bool,
    changes: ChangesRequest | None,
    key: str | None = None,
    summary: str | None = None,
) -> None:
    """Preview or apply an action, and print its plan or its receipt."""
    from functions.cli.indexing import show_indexing
    from functions.cli.printing import print_action, print_file_changes
    from ontology.plan import Plan

    with options.project() as project:
        show_indexing(project)
        given = parameters(project.catalog.action_named(name))
        result = (
            project.preview(name, given)
            if preview
            else project.apply(name, given, idempotency_key=key, summary=summary)
        )
        page = changes.page_of(project, result) if changes and isinstance(result, Plan) else None
    if page:
        print_file_changes(page, options)
    else:
        print_action(result, options)


def values_by_name(pairs: tuple[str, ...]) -> dict[str, str]:
    """Split NAME=VALUE arguments into a dict. Refuse one with no `=`, or a repeated name."""
    texts: dict[str, str] = {}
    for pair in pairs:
        name, equals, text = pair.partition("=")
        if not equals or name in texts:
            raise click.UsageError(
                f"Give each parameter once, as NAME=VALUE, not as {brief(pair)}."
            )
        texts[name] = text
    return texts


def parameters_from(pairs: tuple[str, ...]) -> ParameterSource:
    """Return a function that reads NAME=VALUE arguments as the parameters of a `Function`.

    The form of the arguments is checked at once, before any project is opened.
    """
    texts = values_by_name(pairs)

    def parse(function: Function) -> dict[str, Any]:
        schemas = function.input_schema()["properties"]
        return {name: _value(name, text, schemas.get(name, {})) for name, text in texts.items()}

    return parse


def _value(name: str, text: str, schema: dict[str, Any]) -> object:
    """Read a VALUE as JSON, or else as text.

    A parameter that accepts text is always given text, so that 007 does not become a number.
    """
    from functions.loading.value_limits import PARAMETER_LIMITS

    if any(choice.get("type") == "string" for choice in schema.get("anyOf", [schema])):
        return text
    try:
        return PARAMETER_LIMITS.parse_json(text, f"The parameter {brief(name)}")
    except json.JSONDecodeError:
        return text
