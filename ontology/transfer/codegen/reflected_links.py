"""The foreign keys of an existing database, as links."""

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
    """Whether it is one column that refers to the target's primary key."""
    column = target.key.column or ""
    is_to_key = [each.lower() for each in key.target_columns] in ([], [column.lower()])
    return len(key.columns) == 1 and is_to_key and "." not in target.table + column


def add_link(holder: TypeDraft, key: ForeignKey, target: TypeDraft, is_only_link: bool) -> None:
    """`is_only_link` says that no other foreign key joins the two types."""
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
    first, second = (end for _, end in ends)
    is_self = first is second
    stems = [key.columns[0] if is_self else end.table for key, end in ends]
    forward = first.free_name(f"{table}_{stems[1]}" if is_self else stems[1])
    back = second.free_name(f"{table}_{stems[0]}" if is_self else stems[0], forward)
    joins = [f"{end.name}.{end.key.name} == {table}.c.{key.columns[0]}" for key, end in ends]
    for source, target, name, reverse in (
        (first, second, forward, back),
        (second, first, back, forward),
    ):
        options = {"secondary": table, "back_populates": reverse}
        if is_self:
            options |= dict(zip(("primaryjoin", "secondaryjoin"), joins, strict=True))
        source.links.append(RelationshipSource(name, target.name, to_many=True, options=options))
        joins.reverse()
    return JoinTableSource(
        table, {key.columns[0]: _foreign_key_source(key, end, False) for key, end in ends}
    )


def _foreign_key_source(key: ForeignKey, target: TypeDraft, nullable: bool) -> ForeignKeySource:
    """Under a rule that we cannot follow, the delete is refused."""
    is_followed = key.on_delete == "CASCADE" or (key.on_delete == "SET NULL" and nullable)
    rule = key.on_delete if is_followed else None
    return ForeignKeySource(f"{target.table}.{target.key.column}", rule)
