"""The imports that generated code needs, and their place in a module."""

import ast
import builtins
import re
import sys
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import takewhile

import sqlalchemy

LINE_LENGTH = 100
_MODULES = {
    **dict.fromkeys(["date", "datetime"], "datetime"),
    **dict.fromkeys(["Any", "Literal"], "typing"),
    **dict.fromkeys(["Mapped", "mapped_column", "relationship"], "sqlalchemy.orm"),
    **dict.fromkeys(["Attachment", "Media", "ObjectType"], "ontology"),
    "dataclass": "dataclasses",
    "Decimal": "decimal",
    "UUID": "uuid",
}
_STRING = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
_FREE_NAME = re.compile(rf"{_STRING}|(?<![\w.])(?!None\b|True\b|False\b)([A-Za-z]\w*)\b(?!=)")


class Imports:
    def __init__(self, module: str, classes: Iterable[str], structs: Collection[str]) -> None:
        """For new `classes` that will follow the source `module`, and may name the `structs`."""
        self._structs = structs
        self._module = module
        self._body = ast.parse(module).body
        self._bound: dict[str, object] = dict.fromkeys(classes)
        for statement in self._body:
            self._bound |= _bindings(statement)
        self._needed: dict[str, set[str]] = defaultdict(set)

    def resolve(self, expression: str, hidden: Collection[str] = ()) -> str:
        """Import the names in an expression, under an alias where the module or class hides one."""

        def resolved(found: re.Match[str]) -> str:
            is_foreign = found[1] and found[1] not in self._structs
            return self._import(found[1], hidden) if is_foreign else found[0]

        return _FREE_NAME.sub(resolved, expression)

    def merged(self) -> str:
        """The module, with all that `resolve` has found it to lack."""
        lines = [f"{line}\n" for line in self._module.rstrip().split("\n")]
        head = list(takewhile(_is_preamble, self._body))
        needed = dict(self._needed)
        for old in head:
            if isinstance(old, ast.ImportFrom) and not old.level and old.module in needed:
                span = slice(old.lineno - 1, old.end_lineno)
                if not {"#", "*", ";"} & {*"".join(lines[span])}:
                    names = needed.pop(old.module) | {*map(ast.unparse, old.names)}
                    lines[span] = [_statement(old.module, names), *[""] * (len(lines[span]) - 1)]
        lines.insert(0, "")  # So that lines[n] is line n, and there is a place before the first.
        written = [(_rank(each), each.end_lineno or 0) for each in head]
        for rank in sorted((_section(module), module) for module in needed):
            before, line = max((each for each in written if each[0] < rank), default=(rank, 0))
            lines[line] += "\n" * (before[0] != rank[0]) + _statement(rank[1], needed[rank[1]])
            written.append((rank, line))
        return "".join(lines)

    def _import(self, name: str, hidden: Collection[str]) -> str:
        origin, alias = (_module_of(name), name), name
        while alias in hidden or self._bound.get(alias, origin) != origin:
            alias += "_"
        if alias not in self._bound and origin != ("builtins", alias):
            self._bound[alias] = origin
            self._needed[origin[0]].add(name if alias == name else f"{name} as {alias}")
        return alias


def _module_of(name: str) -> str:
    if hasattr(builtins, name):
        return "builtins"
    in_sql = "sqlalchemy" if hasattr(sqlalchemy, name) else "sqlalchemy.dialects.postgresql"
    return _MODULES.get(name, in_sql)


def _bindings(statement: ast.stmt) -> dict[str, object]:
    """The names that a statement binds, each with its origin if it imports one from a module."""
    match statement:
        case ast.ImportFrom(module, names):
            return {each.asname or each.name: (module, each.name) for each in names}
        case ast.Import(names):
            return dict.fromkeys(each.asname or each.name.partition(".")[0] for each in names)
        case ast.ClassDef(name) | ast.FunctionDef(name):
            return {name: None}
    used = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return dict.fromkeys(node.id for node in used if isinstance(node.ctx, ast.Store))


def _is_preamble(statement: ast.stmt) -> bool:
    is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_docstring or isinstance(statement, ast.Import | ast.ImportFrom)


def _rank(statement: ast.stmt) -> tuple[int, str]:
    match statement:
        case ast.ImportFrom(module):
            return _section(module or ""), module or ""
        case ast.Import([first, *_]):
            return _section(first.name), ""
    return 0, ""


def _section(module: str) -> int:
    """The standard library, then other libraries, then ours."""
    package = module.partition(".")[0]
    return 1 if package in sys.stdlib_module_names else 2 if package == "sqlalchemy" else 3


def _statement(module: str, names: set[str]) -> str:
    ordered = sorted(names, key=lambda name: (not name.isupper(), name))
    line = f"from {module} import {', '.join(ordered)}\n"
    if len(line) <= LINE_LENGTH:
        return line
    return f"from {module} import (\n" + "".join(f"    {name},\n" for name in ordered) + ")\n"
