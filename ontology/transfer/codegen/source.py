"""Writes the source of object types, as a person would have written it.

Annotations, SQL types and server defaults are Python expressions. Their bare
names, such as `Decimal`, `String`, `text` and `JSONB`, are imported as needed, and any text inside
one must go through `quoted`. All other fields are plain text.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from ontology.transfer.codegen.imports import LINE_LENGTH, Imports

_NEW_MODULE = '"""Object types. Each class is one table."""\n'
_INDENT = "    "
Resolve = Callable[[str], str]


@dataclass(frozen=True)
class ForeignKeySource:
    target: str
    """As `table.column`."""
    ondelete: str | None = None


@dataclass(frozen=True)
class PropertySource:
    name: str
    annotation: str
    """Without the `| None`, which `nullable` adds."""
    column: str | None = None
    sql_type: str | None = None
    key: bool = False
    nullable: bool = False
    unique: bool = False
    server_default: str | None = None
    foreign_key: ForeignKeySource | None = None
    doc: str | None = None
    options: Mapping[str, str] = field(default_factory=dict)
    """Further arguments of `mapped_column`, each an expression."""


@dataclass(frozen=True)
class RelationshipSource:
    name: str
    target: str
    """The name of a class."""
    to_many: bool = False
    nullable: bool = False
    options: Mapping[str, str] = field(default_factory=dict)
    """Such as `back_populates`, `foreign_keys`, `remote_side` and `secondary`, each plain text."""


@dataclass(frozen=True)
class TypeSource:
    name: str
    properties: Sequence[PropertySource]
    relationships: Sequence[RelationshipSource] = ()
    doc: str | None = None
    tablename: str | None = None


@dataclass(frozen=True)
class JoinTableSource:
    """The table of a many-to-many link, which a relationship names as its `secondary`."""

    name: str
    columns: Mapping[str, ForeignKeySource]


@dataclass(frozen=True)
class StructSource:
    name: str
    fields: Mapping[str, str]
    """The annotation of each. All are optional."""


Declaration = TypeSource | JoinTableSource | StructSource


def render(declarations: Sequence[Declaration], existing: str = "") -> str:
    """A new module, or the source `existing` with these appended and their imports merged in."""
    classes = [each.name for each in declarations if not isinstance(each, JoinTableSource)]
    structs = [each.name for each in declarations if isinstance(each, StructSource)]
    imports = Imports(existing if existing.strip() else _NEW_MODULE, classes, structs)
    blocks = [_block(each, imports) for each in declarations]
    return "\n\n".join([imports.merged(), *blocks])


def quoted(text: str) -> str:
    """A string literal, in double quotes unless it holds some."""
    return repr(text) if '"' in text else f'"{repr(text)[1:-1]}"'


def _block(declared: Declaration, imports: Imports) -> str:
    match declared:
        case TypeSource():
            return _class(declared, imports)
        case JoinTableSource():
            return _join_table(declared, imports)
        case StructSource(name, fields):
            options = {
                field: imports.resolve(hint, hidden=fields) for field, hint in fields.items()
            }
            body = "".join(
                f"{_INDENT}{field}: {hint} | None = None\n" for field, hint in options.items()
            )
            return f"@{imports.resolve('dataclass')}\nclass {name}:\n{body}"


def _class(declared: TypeSource, imports: Imports) -> str:
    # Only an assignment hides an import from the class's body: `date: Mapped[date]` is fine.
    hidden = {each.name for each in declared.properties if [*_column_arguments(each, str)]}
    hidden |= {each.name for each in declared.relationships}
    resolve = partial(imports.resolve, hidden=hidden)
    members = [_property(each, resolve) for each in declared.properties]
    members += [_relationship(each, resolve) for each in declared.relationships]
    table = [f"__tablename__ = {quoted(declared.tablename)}"] if declared.tablename else []
    sections = [_docstring(declared.doc), table, members]
    body = "\n".join("".join(f"{_INDENT}{x}\n" for x in each) for each in sections if each)
    return f"class {declared.name}({imports.resolve('ObjectType')}):\n{body}"


def _docstring(text: str | None) -> list[str]:
    if not text:
        return []
    literal = quoted(" ".join(text.split()))
    return [f'""{literal}""' if literal.startswith('"') else literal]


def _property(source: PropertySource, resolve: Resolve) -> str:
    annotation = resolve(f"Mapped[{source.annotation}{' | None' * source.nullable}]")
    declared = f"{source.name}: {annotation}"
    if arguments := [*_column_arguments(source, resolve)]:
        return _call(f"{declared} = {resolve('mapped_column')}", arguments)
    return declared


def _column_arguments(source: PropertySource, resolve: Resolve) -> Iterator[str]:
    if source.column not in (None, source.name):
        yield quoted(source.column or "")
    if source.sql_type:
        yield resolve(source.sql_type)
    if source.foreign_key:
        yield resolve(_foreign_key(source.foreign_key))
    named = {
        "primary_key": "True" * source.key,
        "unique": "True" * source.unique,
        "server_default": source.server_default,
        **source.options,
        "doc": source.doc and quoted(source.doc),
    }
    yield from (f"{name}={resolve(value)}" for name, value in named.items() if value)


def _foreign_key(source: ForeignKeySource) -> str:
    rule = f", ondelete={quoted(source.ondelete)}" if source.ondelete else ""
    return f"ForeignKey({quoted(source.target)}{rule})"


def _relationship(source: RelationshipSource, resolve: Resolve) -> str:
    if source.to_many:
        annotation = f"Mapped[list[{quoted(source.target)}]]"
    else:
        annotation = f"Mapped[{quoted(source.target + ' | None' * source.nullable)}]"
    arguments = [f"{name}={quoted(value)}" for name, value in source.options.items()]
    return _call(f"{source.name}: {resolve(annotation)} = {resolve('relationship')}", arguments)


def _join_table(source: JoinTableSource, imports: Imports) -> str:
    columns = [
        f"Column({quoted(name)}, {_foreign_key(target)}, primary_key=True)"
        for name, target in source.columns.items()
    ]
    arguments = [quoted(source.name), "ObjectType.metadata", *columns]
    return _call(imports.resolve("Table"), [*map(imports.resolve, arguments)], indent="") + "\n"


def _call(start: str, arguments: list[str], indent: str = _INDENT) -> str:
    line = f"{start}({', '.join(arguments)})"
    if len(indent + line) <= LINE_LENGTH or not arguments:
        return line
    return f"{start}(\n" + "".join(f"{indent}{_INDENT}{x},\n" for x in arguments) + f"{indent})"
