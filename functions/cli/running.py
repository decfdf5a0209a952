"""The commands that run code, functions and actions, or describe them."""

from __future__ import annotations

import importlib.util
import json
from collections.abc import Callable
from typing import IO, TYPE_CHECKING, Any

import click

from functions.cli.framework import Options, pass_options

if TYPE_CHECKING:
    from functions.loading.function import Function

ParameterSource = Callable[["Function"], dict[str, Any]]
pairs_argument = click.argument("pairs", nargs=-1, metavar="[NAME=VALUE]...")


@click.command("exec")
@click.argument("file", type=click.File("rb"), required=False)
@click.option("-c", "code", metavar="CODE", help="The code itself, instead of a file.")
@click.option("--input", "input_data", metavar="TEXT", help="Given to the code as input_data.")
@click.option("--return", "variable", metavar="NAME", help="Print this variable, not the output.")
@click.option("--preview", is_flag=True, help="Show what the code's `edits` would change.")
@click.option("--apply", is_flag=True, help="Apply the code's `edits`.")
@click.option("--lang", type=click.Choice(["python", "rust"]), help="Rust gets --input as JSON.")
@pass_options
def exec_(
    options: Options,
    file: IO[bytes] | None,
    code: str | None,
    input_data: str | None,
    variable: str | None,
    preview: bool,
    apply: bool,
    lang: str | None,
) -> None:
    """Run Python in the sandbox, as an agent would.

    The code comes from -c, from FILE, or from standard input if FILE is -. Without --apply,
    nothing is changed.
    """
    if (file is None) == (code is None):
        raise click.UsageError("Give the code once: with -c CODE, as FILE, or as - for stdin.")
    if preview + apply + (variable is not None) > 1:
        raise click.UsageError("Choose one of --preview, --apply and --return.")
    if lang == "rust":
        if preview or apply or variable:
            raise click.UsageError("Rust code has no objects or variables: it returns one value.")
        _run_rust(_source_in(file) if file else code or "", input_data, options)
        return
    given = {"code": _source_in(file) if file else code, "input_data": input_data}
    given = {name: value for name, value in given.items() if value is not None}
    if preview or apply:
        _act(options, "execute_code_with_edits", lambda _: given, preview)
    else:
        _call(
            options,
            "execute_code",
            lambda _: given | ({"return_variable": variable} if variable else {}),
        )


@click.command()
@click.argument("function")
@pairs_argument
@pass_options
def call(options: Options, function: str, pairs: tuple[str, ...]) -> None:
    """Call a function and print its value. Changes nothing.

    Give an object as its key, and a list or a dataclass as JSON.
    """
    _call(options, function, _parameters(pairs))


@click.command()
@click.argument("action")
@pairs_argument
@click.option("--preview", is_flag=True, help="Show each old and new value, and apply nothing.")
@click.option("--key", metavar="KEY", help="An idempotency key: a repeat gives the first receipt.")
@click.option("--each", metavar="PARAMETER", help="Apply it once for each object, given as this.")
@click.option("--where", multiple=True, metavar="NAME=VALUE", help="Only such objects. Repeats.")
@click.option("--workers", type=click.IntRange(1), help="Objects at once. By default, one a core.")
@click.option("--ray", metavar="ADDRESS", help="Run the batch on this Ray cluster.")
@pass_options
def apply(
    options: Options,
    action: str,
    pairs: tuple[str, ...],
    preview: bool,
    key: str | None,
    each: str | None,
    where: tuple[str, ...],
    workers: int | None,
    ray: str | None,
) -> None:
    """Apply an action: all of its edits, or none.

    Give an object as its key, and a list or a dataclass as JSON. With --each, every object has a
    transaction of its own, and the same command resumes after an interruption.
    """
    parameters = _parameters(pairs)
    if each is None:
        if where or workers or ray:
            raise click.UsageError("--where, --workers and --ray go with --each PARAMETER.")
        _act(options, action, parameters, preview, key)
        return
    from functions.cli.batching import Each, print_sample
    from functions.cli.printing import print_action

    with options.project() as project:
        others = parameters(project.catalog.action_named(action))
        batch = Each(project, action, each, others, _by_name(where))
        result = batch.preview() if preview else batch.apply(workers, ray, key)
    if isinstance(result, tuple):
        print_sample(*result, options)
    else:
        print_action(result, options)


@click.command()
@pass_options
def schema(options: Options) -> None:
    """List the object types, functions and actions."""
    from functions.cli.describing import as_json, as_text
    from functions.cli.printing import print_json

    with options.project() as project:
        catalog = project.catalog
    if options.json:
        print_json(as_json(catalog))
    else:
        click.echo(as_text(catalog))


def _call(options: Options, name: str, parameters: ParameterSource) -> None:
    from functions.cli.printing import print_outcome

    with options.project() as project:
        outcome = project.run(name, parameters(project.catalog.function_named(name)))
    print_outcome(outcome, options)


def _act(
    options: Options, name: str, parameters: ParameterSource, preview: bool, key: str | None = None
) -> None:
    from functions.cli.printing import print_action

    with options.project() as project:
        given = parameters(project.catalog.action_named(name))
        result = (
            project.preview(name, given)
            if preview
            else project.apply(name, given, idempotency_key=key)
        )
    print_action(result, options)


def _run_rust(code: str, input_data: str | None, options: Options) -> None:
    from functions.actions.runner import Outcome
    from functions.cli.printing import print_outcome
    from functions.execution import RustConfig, RustExecutor
    from functions.execution.backends import sandbox_for
    from functions.execution.setup import Setup

    try:
        given = json.loads(input_data or "null")
    except ValueError as error:
        raise click.UsageError(f"For Rust, --input must be JSON: {error}.") from None
    config = options.config_if_any()
    limits, backend = config.limits, sandbox_for(config.sandbox.backend, Setup())
    executor = RustExecutor(backend, RustConfig(memory_mb=limits.memory_mb, code_kb=limits.code_kb))
    run = executor.execute(code, given, limits.timeout_seconds)
    if not run.success:
        raise click.ClickException(run.error or "")
    value = run.result if options.json else json.dumps(run.result, ensure_ascii=False)
    print_outcome(Outcome(value, run.output, []), options)


def _source_in(file: IO[bytes]) -> str:
    try:
        return importlib.util.decode_source(file.read())
    except (SyntaxError, UnicodeDecodeError):
        raise click.ClickException(f"{file.name} is not UTF-8 text. Save it as UTF-8.") from None


def _by_name(pairs: tuple[str, ...]) -> dict[str, str]:
    texts: dict[str, str] = {}
    for pair in pairs:
        name, equals, text = pair.partition("=")
        if not equals or name in texts:
            raise click.UsageError(f"Give each parameter once, as NAME=VALUE, not as {pair!r}.")
        texts[name] = text
    return texts


def _parameters(pairs: tuple[str, ...]) -> ParameterSource:
    texts = _by_name(pairs)

    def parse(function: Function) -> dict[str, Any]:
        schemas = function.input_schema()["properties"]
        return {name: _value(text, schemas.get(name, {})) for name, text in texts.items()}

    return parse


def _value(text: str, schema: dict[str, Any]) -> object:
    """Text stays text where the parameter takes it, so that 007 is no number. Else it is JSON."""
    if any(choice.get("type") == "string" for choice in schema.get("anyOf", [schema])):
        return text
    try:
        return json.loads(text)
    except ValueError:
        return text
