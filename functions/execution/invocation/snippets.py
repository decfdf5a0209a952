"""Runs a piece of source code, and returns the value of its last line as Python's prompt does."""

import ast
import linecache
import textwrap
from typing import Any

from functions.loading.tracebacks import CODE_FILENAME
from ontology.errors import LimitExceeded


def check_length(code: str, limit_kb: int) -> None:
    """Raise `LimitExceeded` if the code is longer than `[limits] code_kb`."""
    if len(code.encode(errors="replace")) > limit_kb * 1024:
        raise LimitExceeded(
            f"The code is too long ([limits] code_kb = {limit_kb}). Pass data as input instead."
        )


def parse_code(code: str) -> ast.Module:
    """Parse code, dedenting it if it is indented, and keep its lines for tracebacks."""
    if code.lstrip("\r\n").startswith((" ", "\t")):
        code = textwrap.dedent(code)
    remember_source(CODE_FILENAME, code)
    return ast.parse(code, CODE_FILENAME)


def evaluate(module: ast.Module, namespace: dict[str, Any]) -> Any:
    """Run a module. Return the value of its last statement, or None if that is no expression."""
    last = module.body[-1] if module.body else None
    if not isinstance(last, ast.Expr):
        exec(compile(module, CODE_FILENAME, "exec"), namespace)
        return None
    expression = compile(ast.Expression(last.value), CODE_FILENAME, "eval")
    exec(compile(ast.Module(module.body[:-1], []), CODE_FILENAME, "exec"), namespace)
    return eval(expression, namespace)


def result_of(module: ast.Module, namespace: dict[str, Any]) -> Any:
    """Run a module, and return its last expression's value or else its variable `result`."""
    value = evaluate(module, namespace)
    return namespace.get("result") if value is None else value


def remember_source(filename: str, text: str) -> None:
    """Let tracebacks show the lines of code that is in no readable file."""
    lines = text.replace("\r\n", "\n").split("\n")
    linecache.cache[filename] = (len(text), None, [f"{line}\n" for line in lines], filename)
