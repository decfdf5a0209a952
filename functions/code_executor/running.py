"""Runs an agent's code in a fresh namespace."""

import ast
import textwrap
from typing import Any

from functions.code_executor.namespace import fresh_namespace, readable_printing
from functions.execution.sources import remember_source
from functions.loading.catalog import current_catalog
from functions.loading.tracebacks import CODE_FILENAME
from ontology.errors import LimitExceeded


def run_code(code: str, input_data: str | None) -> tuple[dict[str, Any], str | None]:
    """Returns the namespace, and the last line if it is an expression whose value went unused."""
    catalog = current_catalog.get()
    if len(code.encode()) > catalog.limits.code_kb * 1024:
        raise LimitExceeded(
            f"The code is too long ([limits] code_kb = {catalog.limits.code_kb}). "
            "Pass data in input_data instead."
        )
    module = _parsed(code)
    last = module.body[-1] if module.body else None
    namespace = fresh_namespace(catalog.schema, input_data)
    with readable_printing():
        if not isinstance(last, ast.Expr):
            exec(compile(module, CODE_FILENAME, "exec"), namespace)
            return namespace, None
        module.body.pop()
        expression = compile(ast.Expression(last.value), CODE_FILENAME, "eval")
        exec(compile(module, CODE_FILENAME, "exec"), namespace)
        if eval(expression, namespace) is None:
            return namespace, None
    return namespace, text if len(text := ast.unparse(last)) <= 60 else "..."


def _parsed(code: str) -> ast.Module:
    if code.lstrip("\r\n").startswith((" ", "\t")):
        code = textwrap.dedent(code)
    remember_source(CODE_FILENAME, code)
    return ast.parse(code, CODE_FILENAME)
