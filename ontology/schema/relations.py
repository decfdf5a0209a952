"""Builds the references and links between object types from SQLAlchemy's mappers."""

from collections.abc import Iterator, Mapping
from typing import Any

from sqlalchemy import (
    BinaryExpression,
    Column,
    ForeignKeyConstraint,
    Index,
    Table,
    UniqueConstraint,
)
from sqlalchemy.orm import MANYTOONE, ONETOMANY, Mapper, RelationshipProperty

from ontology.errors import ProjectError
from ontology.schema.links import Link, OnDelete, Reference
from ontology.schema.model import TypeSchema

_ON_DELETE: dict[str, OnDelete] = {
    "NO ACTION": "refuse",
    "RESTRICT": "refuse",
    "CASCADE": "cascade",
    "SET NULL": "clear",
}


def connect(mappers: Mapping[TypeSchema, Mapper[Any]]) -> None:
    """Fill in the `references`, `referrers` and `links` of every type."""
    by_table = {type_schema.table: type_schema for type_schema in mappers}
    cascading = {
        column for mapper in mappers.values() for column in _cascading_foreign_keys(mapper)
    }
    for holder in mappers:
        constraints = holder.table.foreign_key_constraints
        for constraint in sorted(constraints, key=lambda each: list(each.column_keys)):
            reference = _reference(holder, constraint, by_table, cascading)
            holder.references.append(reference)
            reference.target.referrers.append(reference)
            _ensure_index(reference.property.column)
    by_class = {type_schema.cls: type_schema for type_schema in mappers}
    for source, mapper in mappers.items():
        for name, relationship in mapper.relationships.items():
            source.links[name] = _link(source, relationship, by_class[relationship.mapper.class_])
    _set_reverses([link for source in mappers for link in source.links.values()])


def _link(source: TypeSchema, declared: RelationshipProperty[Any], target: TypeSchema) -> Link:
    """Return the link for a `relationship()`. Raise `ProjectError` if it is not supported."""
    joins = [join for join in (declared.primaryjoin, declared.secondaryjoin) if join is not None]
    if not all(isinstance(join, BinaryExpression) for join in joins):
        raise _unsupported_join(declared)
    source_holds_key = declared.direction is MANYTOONE
    if declared.secondary is not None:
        reference = None
        source_column, target_column = _join_table_columns(source, declared, target)
    else:
        [(local, remote)] = declared.local_remote_pairs or ()
        holder, held = (source, local) if source_holds_key else (target, remote)
        reference = next((each for each in holder.references if each.property.column is held), None)
        if reference is None:
            raise _unsupported_join(declared)
        if source_holds_key:
            source_column, target_column = holder.key.column, reference.property.column
        else:
            source_column, target_column = reference.property.column, holder.key.column
    return Link(
        source=source,
        name=declared.key,
        target=target,
        to_many=bool(declared.uselist),
        source_column=source_column,
        target_column=target_column,
        reference=reference,
        source_holds_key=source_holds_key,
    )


def _join_table_columns(
    source: TypeSchema, declared: RelationshipProperty[Any], target: TypeSchema
) -> tuple[Column[Any], Column[Any]]:
    """Return the columns of a join table that hold the source's key and the target's key.

    Each is also given the type of the key that it refers to, and an index.
    """
    table = declared.secondary
    if (
        not isinstance(table, Table)
        or len(table.columns) != 2
        or table in (source.table, target.table)
    ):
        raise ProjectError(
            f"{declared} goes through a table that is not just two foreign keys, so a change to "
            "the link would lose its other columns. Declare that table as an object type, with "
            "a link to each side."
        )
    pairs = [*declared.synchronize_pairs, *(declared.secondary_synchronize_pairs or ())]
    if [key for key, _ in pairs] != [source.key.column, target.key.column]:
        raise _unsupported_join(declared)
    first, second = (table.columns[column.key] for _, column in pairs)
    for column, type_schema in ((first, source), (second, target)):
        column.type = type_schema.key.column.type
        _ensure_index(column)
    return first, second


def _unsupported_join(declared: RelationshipProperty[Any]) -> ProjectError:
    return ProjectError(
        f"{declared} joins on more than a foreign key, which is not supported. Remove its "
        "primaryjoin, and filter the linked objects with where()."
    )


def _set_reverses(links: list[Link]) -> None:
    """Set each link's `reverse`. Raise `ProjectError` if a link is declared twice."""
    # When a key is its own foreign key, both ends are one column, and only the direction differs.
    by_ends: dict[tuple[object, ...], Link] = {}
    for link in links:
        ends = link.source_column, link.target_column, link.source_holds_key
        if ends in by_ends:
            raise ProjectError(f"{link} and {by_ends[ends]} are the same link. Remove one.")
        by_ends[ends] = link
    for link in links:
        is_inward = link.reference is not None and not link.source_holds_key
        link.reverse = by_ends.get((link.target_column, link.source_column, is_inward))


def _ensure_index(column: Column[Any]) -> None:
    """Add an index on a foreign key column, unless an index already starts with that column.

    Without one, following a link or deleting an object would scan the whole table.
    """
    table = column.table
    unique = [each for each in table.constraints if isinstance(each, UniqueConstraint)]
    indexed = [list(each.columns) for each in (table.primary_key, *unique)]
    indexed += [list(each.columns) for each in table.indexes]
    if not any(columns and columns[0] is column for columns in indexed):
        Index(None, column)


def _cascading_foreign_keys(mapper: Mapper[Any]) -> Iterator[Any]:
    """Yield the foreign key columns along which a `relationship()` cascades deletes."""
    for relationship in mapper.relationships:
        if not relationship.cascade.delete:
            continue
        if relationship.direction is not ONETOMANY:
            raise ProjectError(
                f"{relationship} cascades deletes to objects that hold no foreign key to it, "
                "which is not supported. Remove the cascade, and delete them in a function."
            )
        yield from relationship.remote_side


def _reference(
    holder: TypeSchema,
    constraint: ForeignKeyConstraint,
    by_table: Mapping[Table, TypeSchema],
    cascading: set[Column[Any]],
) -> Reference:
    """Return the reference for a foreign key. Raise `ProjectError` if it is not supported."""
    foreign_key, *others = constraint.elements
    held = next(each for each in holder.properties.values() if each.column is foreign_key.parent)
    target = by_table.get(constraint.referred_table)
    if others or target is None or foreign_key.column is not target.key.column:
        raise ProjectError(
            f"{held} refers to {foreign_key.target_fullname}. A foreign key must be one column "
            "that refers to the primary key of an object type."
        )
    rule = (constraint.ondelete or "NO ACTION").upper()
    if rule not in _ON_DELETE or (rule == "SET NULL" and not held.nullable):
        raise ProjectError(
            f"{held} has ondelete={rule!r}. Use CASCADE, RESTRICT, or SET NULL on an optional "
            "property."
        )
    return Reference(
        holder, held, target, "cascade" if held.column in cascading else _ON_DELETE[rule]
    )
