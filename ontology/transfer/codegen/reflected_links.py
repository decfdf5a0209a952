"""Generates the declarations of links from the foreign keys of an existing database."""

import re
from dataclasses import replace

from ontology.store.db.dialect import ForeignKey
from ontology.transfer.codegen.draft import TypeDraft
from ontology.transfer.codegen.source import (
    ForeignKeySource,
    JoinTableSource,
    RelationshipSource,
)


def leads_to(key: ForeignKey, target: TypeDraft) -> bool:
    """Return whether a foreign key is a single column that refers to `target`'s primary key."""
    column = target.key.column or ""
    is_to_key = [each.lower() for each in key.target_columns] in ([], [column.lower()])
    # `ForeignKey("table.column")` cannot name a table or a column that contains a dot.
    return len(key.columns) == 1 and is_to_key and "." not in target.table + column


def add_link(holder: TypeDraft, key: ForeignKey, target: TypeDraft, is_only_link: bool) -> None:
    """Declare a foreign key on `holder`, and a link in each direction between the two types.

    `is_only_link` says that no other foreign key joins these types, so the links can be named after
    the tables.
    """
    held = holder.properties[key.columns[0]]
    holder.properties[key.columns[0]] = replace(
        held, foreign_key=_foreign_key_source(key, target, held.nullable)
    )
    stem = re.sub(r"_?(id|key|code|fk)_?$", "", held.name) or target.table
    name = holder.free_name(target.table if stem == held.name and is_only_link else stem)
    is_plain = is_only_link and holder is not target
    back = target.free_name(holder.table if is_plain else f"{holder.table}_by_{stem}", name)
    which = {} if is_plain else {"foreign_keys": f"{holder.name}.{held.name}"}
    remote = {"remote_side": f"{target.name}.{target.key.name}"} if holder is target else {}
    outward = {"back_populates": back, **which, **remote}
    holder.links.append(RelationshipSource(name, target.name, False, held.nullable, outward))
    to_many = not (held.unique or held.key)
    inward = {"back_populates": name, **which}
    target.links.append(RelationshipSource(back, holder.name, to_many, not to_many, inward))


def add_many_to_many(table: str, ends: list[tuple[ForeignKey, TypeDraft]]) -> JoinTableSource:
    """Add a link in each direction through a join table, and return that table's declaration."""
    (first_key, first), (second_key, second) = ends
    if first is second:
        forward = first.free_name(f"{table}_{second_key.columns[0]}")
        back = second.free_name(f"{table}_{first_key.columns[0]}", forward)
    else:
        forward = first.free_name(second.table)
        back = second.free_name(first.table, forward)
    outward = {"secondary": table, "back_populates": back}
    inward = {"secondary": table, "back_populates": forward}
    if first is second:  # SQLAlchemy cannot tell which column is which end.
        first_join, second_join = (
            f"{end.name}.{end.key.name} == {table}.c.{key.columns[0]}" for key, end in ends
        )
        outward |= {"primaryjoin": first_join, "secondaryjoin": second_join}
        inward |= {"primaryjoin": second_join, "secondaryjoin": first_join}
    first.links.append(RelationshipSource(forward, second.name, to_many=True, options=outward))
    second.links.append(RelationshipSource(back, first.name, to_many=True, options=inward))
    columns = {key.columns[0]: _foreign_key_source(key, end, nullable=False) for key, end in ends}
    return JoinTableSource(table, columns)


def _foreign_key_source(key: ForeignKey, target: TypeDraft, nullable: bool) -> ForeignKeySource:
    """Return the declaration of a foreign key.

    An ON DELETE rule that ontofn does not support is left out, so ontofn refuses such a delete.
    """
    is_followed = key.on_delete == "CASCADE" or (key.on_delete == "SET NULL" and nullable)
    rule = key.on_delete if is_followed else None
    return ForeignKeySource(f"{target.table}.{target.key.column}", rule)
