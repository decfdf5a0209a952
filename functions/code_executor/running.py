"""Runs an agent's code in a fresh namespace."""

import ast
from typing import Any

from functions.code_executor.namespace import fresh_namespace, readable_printing
from functions.execution.invocation.snippets import check_length, evaluate, parse_code
from functions.loading.catalog import current_catalog


def run_code(code: str, input_data: str | None) -> tuple[dict[str, Any], str | None]:
    """Returns the namespace, and the last line if it is an expression whose value went unused."""
    catalog = current_catalog.get()
    check_length(code, catalog.limits.code_kb)
    module, namespace = parse_code(code), fresh_namespace(catalog, input_data)
    with readable_printing():
        if evaluate(module, namespace) is None:
            return namespace, None
    return namespace, text if len(text := ast.unparse(module.body[-1])) <= 60 else "..."
