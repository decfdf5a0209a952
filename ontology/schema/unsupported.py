"""Refuses the declarations that SQLAlchemy allows but ontofn would not honour."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from sqlalchemy import Column, DefaultClause
from sqlalchemy.orm import Mapper

from ontology.errors import ProjectError
from ontology.schema.grants import Grant
from ontology.schema.model import TypeSchema
from ontology.schema.names import camel_case

RESERVED_NAMES = frozenset({"object_type", "metadata", "get_primary_key"})
_WRITE_EVENTS = [
    f"{when}_{what}" for when in ("before", "after") for what in ("insert", "update", "delete")
]


def check_class(cls: type, declared: list[type]) -> None:
    """Raise `ProjectError` if a class inherits from an object type or uses a reserved name.

    This runs before the class is mapped, because SQLAlchemy's own errors for these are unclear.
    """
    for base in cls.__mro__[1:]:
        if base in declared:
            raise ProjectError(
                f"{cls.__name__} inherits from the object type {base.__name__}, and mapped "
                "inheritance is not supported. Put shared columns in a mixin class."
            )
    for name in (*vars(cls), *cls.__annotations__):
        if name in RESERVED_NAMES:
            raise ProjectError(_reserved_name_message(cls.__name__, name))


def check_mapping(type_schema: TypeSchema, mapper: Mapper[Any]) -> None:
    """Raise a `ProjectError` that lists every unsupported feature of a mapped type, if any."""
    problems = [*_table_problems(type_schema), *_mapper_problems(type_schema.name, mapper)]
    problems += _grant_problems(type_schema, mapper)
    if problems:
        raise ProjectError("\n".join(problems))


def _reserved_name_message(owner: str, name: str) -> str:
    return (
        f"{owner}.{name}: a property cannot be called {name!r}. Rename it and keep the column: "
        f'{name.strip("_")}_: Mapped[...] = mapped_column("{name}").'
    )


def _table_problems(type_schema: TypeSchema) -> Iterator[str]:
    owner, table = type_schema.name, type_schema.table
    if len(table.primary_key) > 1:
        yield (
            f"{owner} has a composite primary key. Give it one key column, and put a "
            "UniqueConstraint on the others."
        )
    if table.name.startswith("ontofn_"):
        yield (
            f"{owner}: table names that start with ontofn_ are reserved. Set another __tablename__."
        )
    for name in type_schema.columns:
        if name in RESERVED_NAMES or name.startswith("_"):
            yield _reserved_name_message(owner, name)
    for api_name, uses in Counter(map(camel_case, type_schema.columns)).items():
        if uses > 1:
            yield f"{owner} has {uses} properties whose API name is {api_name!r}. Rename one."


def _mapper_problems(owner: str, mapper: Mapper[Any]) -> Iterator[str]:
    in_function = "Do that work in a function."
    for name in mapper.validators:
        yield f"{owner}.{name} uses @validates, which would never run. {in_function}"
    for event in _WRITE_EVENTS:
        if getattr(mapper.dispatch, event):
            yield f"{owner} listens for {event}, which would never fire. {in_function}"
    if mapper.version_id_col is not None:
        yield f"{owner} sets version_id_col, which would never advance. Remove it."
    if mapper.polymorphic_on is not None:
        yield f"{owner} sets polymorphic_on, and mapped inheritance is not supported. Remove it."
    derived = [each.key for each in (*mapper.synonyms, *mapper.composites)]
    derived += [
        name
        for name, column in mapper.columns.items()
        if not isinstance(column, Column)
        or column.computed is not None
        or (_is_generated(column) and not column.primary_key)
    ]
    for name in derived:
        yield f"{owner}.{name} is derived by the database. Leave it out, or make it a @property."


def _is_generated(column: Column[Any]) -> bool:
    """Return whether an identity or a trigger fills the column, so no plan can show its value."""
    default = column.server_default
    return column.server_onupdate is not None or not isinstance(default, DefaultClause | None)


def _grant_problems(type_schema: TypeSchema, mapper: Mapper[Any]) -> Iterator[str]:
    grants = type_schema.cls.__access__
    if not isinstance(grants, list | tuple) or not all(isinstance(g, Grant) for g in grants):
        yield f"{type_schema.name}.__access__ must be a list of Grant(...)."
        return
    for grant in grants:
        links = mapper.relationships.keys()
        editable_properties = [name for name in grant.edit_only or () if name not in links]
        for name in (*grant.hide, *editable_properties):
            type_schema.property_named(name)  # Raises if there is no such property.
        if type_schema.key.name in grant.hide:
            yield f"{type_schema.key} is the key, and cannot be hidden. Hide objects with `where`."
