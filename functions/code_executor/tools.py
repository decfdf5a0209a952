"""The agent tools. Their docstrings are the descriptions that an agent reads."""

import sys
import warnings

from functions.api import OntologyEdit, function
from functions.code_executor.guide import write_guide
from functions.code_executor.running import run_code
from functions.code_executor.text_values import as_text
from functions.execution.invocation.invoke import FailureText, RunWarning
from functions.execution.invocation.output import Output, copying_prints
from functions.loading.catalog import EXECUTE, current_catalog
from functions.loading.code import functions_in
from functions.loading.function import Function
from functions.loading.tracebacks import describe_failure
from ontology.client.container import Edits
from ontology.errors import FunctionFailed, InvalidEdits, OntologyError

NO_OUTPUT = "Code executed successfully (no output)."


@function
def get_code_executor_docs(topic: str | None = None) -> str:
    """Read this guide first, before execute_code or execute_code_with_edits.

    It lists this project's object types and their properties, and shows how to query objects,
    open their Office files and images, and record edits.

    Args:
        topic: Leave it out at first. Then pass "workbooks", "word", "slides" or "pdf" for
            recipes, before you work on such a file.
    """
    return write_guide(current_catalog.get(), topic)


@function
def execute_code(
    code: str, input_data: str | None = None, return_variable: str | None = None
) -> str:
    """Run Python on the project's objects and files as a dry run: it changes nothing.

    Edits and uploads work, and are then discarded; to really apply them, use
    execute_code_with_edits. Read the guide from get_code_executor_docs first. Returns what the
    code printed. Calls share no state.

    Args:
        code: Python source. `client`, the object types, pandas and the Office libraries need no
            import.
        input_data: Text that the code can read as `input_data`.
        return_variable: The name of a variable to return, instead of what was printed.
    """
    output = Output(current_catalog.get().limits.output_kb)
    try:
        with copying_prints(output):
            namespace, unused_expression = run_code(code, input_data)
            if return_variable and return_variable in namespace:
                return as_text(namespace[return_variable])
    except BaseException as error:
        return failure_text(FunctionFailed(describe_failure(error)).after_printing(output.text()))
    if return_variable:
        return FailureText(
            f"Error: variable '{return_variable}' was not defined by the executed code."
        )
    if unused_expression:
        advice = (
            f"The value of the last line is not shown. To see it, use print({unused_expression})."
        )
        warnings.warn(advice, RunWarning, stacklevel=1)
    return output.text() or NO_OUTPUT


@function
def execute_code_with_edits(code: str, input_data: str | None = None) -> list[OntologyEdit]:
    """Run Python and really apply its edits to the project's objects and files, all or none.

    Read the guide from get_code_executor_docs first, and try the code in execute_code, which is
    the dry run. The code must create `edits = client.ontology.edits()` once, at the top level,
    and record every change in it. Code that damages an Office file is refused.

    Args:
        code: Python source that leaves its changes in a variable named `edits`.
        input_data: Text that the code can read as `input_data`.
    """
    namespace, _ = run_code(code, input_data)
    if isinstance(edits := namespace.get("edits"), Edits):
        return edits.get_edits()
    found = f"left a {type(edits).__name__} in" if "edits" in namespace else "did not define"
    raise InvalidEdits(
        f"The code {found} `edits`, so nothing was changed. Write `edits = "
        "client.ontology.edits()` once, at the top level, and record every change in it."
    )


def is_failure_text(called: Function, value: object) -> bool:
    """Return whether a project's own `execute_code` reported a failure in its returned text."""
    is_own = called.name == EXECUTE and called.body is not execute_code
    return is_own and str(value).startswith(("Execution error:", "Error: variable '"))


def failure_text(error: OntologyError) -> FailureText:
    """Return the text with which `execute_code` reports a failure."""
    return FailureText(f"Execution error:\n{error}")


def agent_tools() -> dict[str, Function]:
    """Return the three agent tools by name. A project's own function of that name replaces one."""
    return functions_in([sys.modules[__name__]])
