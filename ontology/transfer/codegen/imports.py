"""Works out the imports that generated code needs, and merges them into a module's source."""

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
    """Collects the imports for new `classes` that will be appended to the source text `module`.

    `structs` names those of the new classes that annotations may refer to, which need no import.
    """

    def __init__(self, module: str, classes: Iterable[str], structs: Collection[str]) -> None:
        self._structs = structs
        self._module = module
        self._body = ast.parse(module).body
        self._bound: dict[str, object] = dict.fromkeys(classes)
        for statement in self._body:
            self._bound |= _bindings(statement)
        self._needed: dict[str, set[str]] = defaultdict(set)

    def resolve(self, expression: str, hidden: Collection[str] = ()) -> str:
        """Record the imports that an expression needs, and return the expression to write.

        A name gets an alias if the module already uses it for something else, or if it is in
        `hidden`, the names that the enclosing class assigns.
        """

        def resolved(found: re.Match[str]) -> str:
            name = found[1]  # None if the match is a string literal.
            if name is None or name in self._structs:
                return found[0]
            return self._import(name, hidden)

        return _FREE_NAME.sub(resolved, expression)

    def merged(self) -> str:
        """Return the module's source, with the imports that `resolve` recorded added to it."""
        lines = [f"{line}\n" for line in self._module.rstrip().split("\n")]
        head = list(takewhile(_is_preamble, self._body))
        needed = dict(self._needed)
        # First extend the existing imports from the same modules, where that can be done safely.
        for old in head:
            if isinstance(old, ast.ImportFrom) and not old.level and old.module in needed:
                span = slice(old.lineno - 1, old.end_lineno)
                if set("".join(lines[span])).isdisjoint("#*;"):
                    names = needed.pop(old.module) | set(map(ast.unparse, old.names))
                    padding = [""] * (len(lines[span]) - 1)  # Keeps the later line numbers valid.
                    lines[span] = [_statement(old.module, names), *padding]
        # Then add a statement for each other module, in sorted position.
        lines.insert(0, "")  # So that lines[n] is line n, and there is a place before the first.
        written = [(_rank(each), each.end_lineno or 0) for each in head]
        for rank in sorted((_section(module), module) for module in needed):
            section, module = rank
            earlier = (each for each in written if each[0] < rank)
            (previous_section, _), line = max(earlier, default=(rank, 0))
            if previous_section != section:
                lines[line] += "\n"
            lines[line] += _statement(module, needed[module])
            written.append((rank, line))
        return "".join(lines)

    def _import(self, name: str, hidden: Collection[str]) -> str:
        """Record that `name` must be imported, and return the name or alias to use for it."""
        module = _module_of(name)
        origin = (module, name)
        alias = name
        while alias in hidden or self._bound.get(alias, origin) != origin:
            alias += "_"
        if alias not in self._bound and origin != ("builtins", alias):
            self._bound[alias] = origin
            self._needed[module].add(name if alias == name else f"{name} as {alias}")
        return alias


def _module_of(name: str) -> str:
    if hasattr(builtins, name):
        return "builtins"
    in_sql = "sqlalchemy" if hasattr(sqlalchemy, name) else "sqlalchemy.dialects.postgresql"
    return _MODULES.get(name, in_sql)


def _bindings(statement: ast.stmt) -> dict[str, object]:
    """Return the names that a statement binds.

    A name from `from module import name` maps to (module, name), and any other maps to None.
    """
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
    """Return the (section, module) by which a statement sorts among a module's imports."""
    match statement:
        case ast.ImportFrom(module):
            return _section(module or ""), module or ""
        case ast.Import([first, *_]):
            return _section(first.name), ""
    return 0, ""


def _section(module: str) -> int:
    """Return a module's import section: 1 for the standard library, 2 for SQLAlchemy, else 3."""
    package = module.partition(".")[0]
    if package in sys.stdlib_module_names:
        return 1
    return 2 if package == "sqlalchemy" else 3


def _statement(module: str, names: set[str]) -> str:
    """Return a `from ... import` statement, split over several lines if it is too long."""
    ordered = sorted(names, key=lambda name: (not name.isupper(), name))
    line = f"from {module} import {', '.join(ordered)}\n"
    if len(line) <= LINE_LENGTH:
        return line
    return f"from {module} import (\n" + "".join(f"    {name},\n" for name in ordered) + ")\n"
