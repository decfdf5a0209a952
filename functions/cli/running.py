"""What exec, call and apply share: reading NAME=VALUE pairs, and running a function."""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from functions.cli.framework import Options
from functions.cli.shared_options import ChangesRequest
from ontology.errors import brief

if TYPE_CHECKING:
    from functions.loading.function import Function
    from ontology.store.store import Store


ParameterSource = Callable[["Function", "Store"], dict[str, Any]]


pairs_argument = click.argument("pairs", nargs=-1, metavar="[NAME=VALUE]...")


def call_and_print(options: Options, name: str, parameters: ParameterSource) -> None:
    """Call a function, and print its value, its output and any notices."""
    from functions.cli.indexing import show_indexing
    from functions.cli.printing import print_outcome

    with options.project() as project:
        show_indexing(project)
        outcome = project.run(name, parameters(project.catalog.function_named(name), project.store))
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
    from functions.actions.editing import edit_function
    from functions.cli.indexing import show_indexing
    from functions.cli.printing import print_action, print_file_changes
    from ontology.plan import Plan

    with options.project() as project:
        show_indexing(project)
        is_edit = project.rules.is_built_in_edit(name)
        function = edit_function() if is_edit else project.catalog.action_named(name)
        given = parameters(function, project.store)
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
    return {name: _only(name, texts) for name, texts in _texts_by_name(pairs).items()}


def parameters_from(pairs: tuple[str, ...], *, for_batch: bool = False) -> ParameterSource:
    """Return a function that reads NAME=VALUE arguments as the parameters of a `Function`.

    The form of the arguments is checked at once, before any project is opened.
    """
    given = _texts_by_name(pairs)

    def parse(function: Function, store: Store) -> dict[str, Any]:
        from functions.cli.file_parameters import files_from, takes_files, takes_many_files

        # A batch's workers may be other processes, and its files must keep their rids to resume.
        keep = partial(store.stage, reuse=True) if for_batch else store.live.upload
        schemas = function.input_schema()["properties"]
        values = {}
        for name, texts in given.items():
            hint = function.hints.get(name)
            if not takes_many_files(hint):
                _only(name, texts)
            if takes_files(hint):
                values[name] = files_from(texts, hint, store.live.uploads.limits, keep)
            else:
                values[name] = _value(name, texts[0], schemas.get(name, {}))
        return values

    return parse


def _texts_by_name(pairs: tuple[str, ...]) -> dict[str, list[str]]:
    """Split NAME=VALUE arguments. Only a name with @path may be repeated, for several files."""
    given: dict[str, list[str]] = {}
    for pair in pairs:
        name, equals, text = pair.partition("=")
        texts = given.setdefault(name, [])
        if not equals or (texts and not (texts[0].startswith("@") and text.startswith("@"))):
            raise _not_once(pair)
        texts.append(text)
    return given


def _only(name: str, texts: list[str]) -> str:
    if texts[1:]:
        raise _not_once(f"{name}={texts[1]}")
    return texts[0]


def _not_once(pair: str) -> click.UsageError:
    return click.UsageError(f"Give each parameter once, as NAME=VALUE, not as {brief(pair)}.")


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
