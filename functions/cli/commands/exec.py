"""`ontofn exec`: runs code in the sandbox."""

from __future__ import annotations

import importlib.util
import json
from typing import IO

import click

from functions.cli.framework import Options, pass_options
from functions.cli.running import act_and_print, call_and_print
from functions.cli.shared_options import ChangesRequest, changes_options, summary_option


@click.command("exec")
@click.argument("file", type=click.File("rb"), required=False)
@click.option("-c", "code", metavar="CODE", help="The code itself, instead of a file.")
@click.option("--input", "input_data", metavar="TEXT", help="Given to the code as input_data.")
@click.option("--return", "variable", metavar="NAME", help="Print this variable, not the output.")
@click.option("--preview", is_flag=True, help="Show what the code's `edits` would change.")
@click.option("--apply", is_flag=True, help="Apply the code's `edits`.")
@summary_option
@click.option("--lang", type=click.Choice(["python", "rust"]), help="Rust gets --input as JSON.")
@changes_options
@pass_options
def exec_(
    options: Options,
    file: IO[bytes] | None,
    code: str | None,
    input_data: str | None,
    variable: str | None,
    preview: bool,
    apply: bool,
    summary: str | None,
    lang: str | None,
    changes: ChangesRequest | None,
) -> None:
    """Run Python in the sandbox, as an agent would.

    The code comes from -c, from FILE, or from standard input if FILE is -. Without --apply,
    nothing is changed.
    """
    if (file is None) == (code is None):
        raise click.UsageError("Give the code once: with -c CODE, as FILE, or as - for stdin.")
    if [preview, apply, variable is not None].count(True) > 1:
        raise click.UsageError("Choose one of --preview, --apply and --return.")
    if summary is not None and not (preview or apply):
        raise click.UsageError("--summary goes with --apply. Without that, nothing is changed.")
    if lang == "rust" and (preview or apply or variable):
        raise click.UsageError("Rust code has no objects or variables: it returns one value.")
    source = _source_in(file) if file else code or ""
    if lang == "rust":
        _run_rust(source, input_data, options)
        return
    given = {"code": source}
    if input_data is not None:
        given["input_data"] = input_data
    if variable:
        given["return_variable"] = variable
    if preview or apply:
        act_and_print(
            options, "execute_code_with_edits", lambda *_: given, preview, changes, summary=summary
        )
    else:
        call_and_print(options, "execute_code", lambda *_: given)


def _run_rust(code: str, input_data: str | None, options: Options) -> None:
    """Compile and run Rust under the project's limits, if there is one, and print its value."""
    from functions.actions.outcome import Outcome
    from functions.cli.printing import print_outcome
    from functions.execution import RustConfig, RustExecutor
    from functions.execution.host.backends import sandbox_for
    from functions.execution.protocol.setup import Setup
    from functions.execution.rust.executor import INPUT_LIMITS

    try:
        given = INPUT_LIMITS.parse_json(input_data or "null", "The input")
    except json.JSONDecodeError as error:
        raise click.UsageError(f"For Rust, --input must be JSON: {error}.") from None
    config = options.config_if_any()
    limits = config.limits
    backend = sandbox_for(config.sandbox.backend, Setup())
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
