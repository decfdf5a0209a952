"""Reads how types refer to each other."""

from collections.abc import Iterator, Mapping
from typing import Any

from sqlalchemy import Column, ForeignKeyConstraint, Table
from sqlalchemy.orm import ONETOMANY, Mapper

from ontology.errors import ProjectError
from ontology.schema.model import OnDelete, Reference, TypeSchema

_ON_DELETE: dict[str, OnDelete] = {
    "NO ACTION": "refuse",
    "RESTRICT": "refuse",
    "CASCADE": "cascade",
    "SET NULL": "clear",
}


def connect(mappers: Mapping[TypeSchema, Mapper[Any]]) -> None:
    """Tell each type whom it refers to, and who refers to it."""
    by_table = {described.table: described for described in mappers}
    owned = {column for mapper in mappers.values() for column in _owned_by(mapper)}
    for holder in mappers:
        for constraint in sorted(
            holder.table.foreign_key_constraints, key=lambda c: [*c.column_keys]
        ):
            reference = _reference(holder, constraint, by_table, owned)
            holder.references.append(reference)
            reference.target.referrers.append(reference)


def _owned_by(mapper: Mapper[Any]) -> Iterator[Any]:
    """The foreign keys of children that a `relationship(cascade="delete")` takes along."""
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
    owned: set[Column[Any]],
) -> Reference:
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
    return Reference(holder, held, target, "cascade" if held.column in owned else _ON_DELETE[rule])
