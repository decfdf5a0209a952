"""Runs an agent's code in a fresh namespace."""

import ast
from typing import Any

from functions.code_executor.namespace import fresh_namespace, readable_printing
from functions.execution.invocation.snippets import check_length, evaluate, parse_code
from functions.loading.catalog import current_catalog


def run_code(code: str, input_data: str | None) -> tuple[dict[str, Any], str | None]:
    """Run code, and return its namespace and the source of an unused last expression.

    That source is None unless the last statement is an expression with a value. A long expression
    is given as "...".
    """
    catalog = current_catalog.get()
    check_length(code, catalog.limits.code_kb)
    module = parse_code(code)
    namespace = fresh_namespace(catalog, input_data)
    with readable_printing():
        if evaluate(module, namespace) is None:
            return namespace, None
    expression = ast.unparse(module.body[-1])
    return namespace, expression if len(expression) <= 60 else "..."
