"""Writes declarations of object types as Python source, formatted as a person would write it.

Annotations, SQL types and server defaults are Python expressions. The names in them, such as
`Decimal`, `String`, `text` and `JSONB`, are imported as needed, and any text inside them must go
through `quoted`. All other fields are plain text.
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
    """A `ForeignKey(...)` to be written."""

    target: str
    """The column that it refers to, as `table.column`."""
    ondelete: str | None = None


@dataclass(frozen=True)
class PropertySource:
    """A property to be written, as `name: Mapped[...] = mapped_column(...)`."""

    name: str
    annotation: str
    """The type inside `Mapped[...]`, without the `| None` that `nullable` adds."""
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
    """A link to be written, as `name: Mapped[...] = relationship(...)`."""

    name: str
    target: str
    """The name of the class that the link leads to."""
    to_many: bool = False
    nullable: bool = False
    options: Mapping[str, str] = field(default_factory=dict)
    """Arguments of `relationship`, such as `back_populates` and `secondary`, each plain text."""


@dataclass(frozen=True)
class TypeSource:
    """An `ObjectType` subclass to be written."""

    name: str
    properties: Sequence[PropertySource]
    relationships: Sequence[RelationshipSource] = ()
    doc: str | None = None
    tablename: str | None = None


@dataclass(frozen=True)
class JoinTableSource:
    """The join table of a many-to-many link, which a relationship names as its `secondary`."""

    name: str
    columns: Mapping[str, ForeignKeySource]


@dataclass(frozen=True)
class StructSource:
    """A dataclass to be written, as the type of a struct property."""

    name: str
    fields: Mapping[str, str]
    """The annotation of each field, by name. Every field is written as optional."""


Declaration = TypeSource | JoinTableSource | StructSource


def render(declarations: Sequence[Declaration], existing: str = "") -> str:
    """Return the source of a module that holds these declarations.

    If `existing` source is given, the declarations are appended to it and their imports merged in.
    """
    classes = [each.name for each in declarations if not isinstance(each, JoinTableSource)]
    structs = [each.name for each in declarations if isinstance(each, StructSource)]
    imports = Imports(existing if existing.strip() else _NEW_MODULE, classes, structs)
    blocks = [_block(each, imports) for each in declarations]
    return "\n\n".join([imports.merged(), *blocks])


def quoted(text: str) -> str:
    """Return text as a Python string literal, in double quotes unless it contains any."""
    return repr(text) if '"' in text else f'"{repr(text)[1:-1]}"'


def _block(declared: Declaration, imports: Imports) -> str:
    """Return the source of one declaration."""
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
    # A name that the class assigns shadows an import of that name. A bare annotation, such as
    # `date: Mapped[date]`, does not.
    hidden = {each.name for each in declared.properties if list(_column_arguments(each, str))}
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
    inner = f"{source.annotation} | None" if source.nullable else source.annotation
    annotation = resolve(f"Mapped[{inner}]")
    declared = f"{source.name}: {annotation}"
    if arguments := list(_column_arguments(source, resolve)):
        return _call(f"{declared} = {resolve('mapped_column')}", arguments)
    return declared


def _column_arguments(source: PropertySource, resolve: Resolve) -> Iterator[str]:
    """Yield the arguments of a property's `mapped_column(...)`. A plain property has none."""
    if source.column not in (None, source.name):
        yield quoted(source.column or "")
    if source.sql_type:
        yield resolve(source.sql_type)
    if source.foreign_key:
        yield resolve(_foreign_key(source.foreign_key))
    named = {
        "primary_key": "True" if source.key else None,
        "unique": "True" if source.unique else None,
        "server_default": source.server_default,
        **source.options,
        "doc": quoted(source.doc) if source.doc else None,
    }
    yield from (f"{name}={resolve(value)}" for name, value in named.items() if value)


def _foreign_key(source: ForeignKeySource) -> str:
    rule = f", ondelete={quoted(source.ondelete)}" if source.ondelete else ""
    return f"ForeignKey({quoted(source.target)}{rule})"


def _relationship(source: RelationshipSource, resolve: Resolve) -> str:
    if source.to_many:
        annotation = f"Mapped[list[{quoted(source.target)}]]"
    else:
        target = f"{source.target} | None" if source.nullable else source.target
        annotation = f"Mapped[{quoted(target)}]"
    arguments = [f"{name}={quoted(value)}" for name, value in source.options.items()]
    return _call(f"{source.name}: {resolve(annotation)} = {resolve('relationship')}", arguments)


def _join_table(source: JoinTableSource, imports: Imports) -> str:
    columns = [
        f"Column({quoted(name)}, {_foreign_key(target)}, primary_key=True)"
        for name, target in source.columns.items()
    ]
    arguments = [quoted(source.name), "ObjectType.metadata", *columns]
    return _call(imports.resolve("Table"), list(map(imports.resolve, arguments)), indent="") + "\n"


def _call(start: str, arguments: list[str], indent: str = _INDENT) -> str:
    """Return the source of a call, with one argument on each line if it is too long for one."""
    line = f"{start}({', '.join(arguments)})"
    if len(indent + line) <= LINE_LENGTH or not arguments:
        return line
    return f"{start}(\n" + "".join(f"{indent}{_INDENT}{x},\n" for x in arguments) + f"{indent})"
