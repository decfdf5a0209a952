"""Finds how the tables differ from their classes, with Alembic and the recorded definitions."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from ontology.errors import ProjectError, bulleted
from ontology.schema.model import Schema
from ontology.store.migrations import definitions
from ontology.store.migrations.definitions import Definition, Definitions

Action = Literal[
    "rename", "create", "drop", "add column", "drop column", "convert", "nullability", "constrain"
]


@dataclass
class Step:
    """One step of a migration. `text` describes it, and `column` is empty for a whole table."""

    action: Action
    table: str
    column: str
    text: str
    loses_data: bool = False

    def __str__(self) -> str:
        return f"{self.text} (loses data)" if self.loses_data else self.text


def steps_for(connection: sa.Connection, schema: Schema, known: Definitions) -> list[Step]:
    """Return the steps that would make the tables match the classes.

    `known` holds the tables that have been declared before. Any other table is left alone.
    """
    declared = definitions.declared(schema, connection.dialect)
    steps = [
        step
        for difference in _differences(connection, schema, known, declared)
        if (step := _step(difference, known, declared))
    ]
    for name in sorted(known.keys() & declared.keys()):
        steps += _recorded_steps(name, known[name], declared[name])
    created_or_dropped = {each.table for each in steps if each.action in ("create", "drop")}
    kept = (s for s in steps if s.action in ("create", "drop") or s.table not in created_or_dropped)
    return list({(each.action, each.table, each.column): each for each in kept}.values())


def check_only_creates(connection: sa.Connection, schema: Schema, known: Definitions) -> None:
    """Raise `ProjectError`, listing the steps, if opening the project needs a migration."""
    steps = steps_for(connection, schema, known)
    # A table that is merely undeclared does no harm, unless a new one may be its new name.
    if {each.action for each in steps} not in (set(), {"create"}, {"drop"}):
        heading = "The object types differ from the database. Run `ontofn migrate`, which would:"
        advice = rename_advice(steps, known, schema)
        raise ProjectError(bulleted(heading, [str(each) for each in steps]) + advice)


def rename_advice(steps: list[Step], known: Definitions, schema: Schema) -> str:
    """Return a line that suggests `--rename`, if a drop and an addition may be a rename."""
    names = {type_schema.table.name: type_schema.name for type_schema in schema}
    gone = [known[each.table].type or each.table for each in steps if each.action == "drop"]
    new = [names.get(each.table, each.table) for each in steps if each.action == "create"]
    choices = [(gone, new)]
    for table, name in names.items():
        own = [each for each in steps if each.table == table]
        gone = sorted(f"{name}.{each.column}" for each in own if each.action == "drop column")
        choices.append((gone, sorted(each.column for each in own if each.action == "add column")))
    advice = [f"--rename {_one_of(gone)}={_one_of(new)}" for gone, new in choices if gone and new]
    if not advice:
        return ""
    return f"\nIf that is a new name, keep its data: ontofn migrate {' '.join(advice)}"


def _one_of(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"<{' or '.join(names)}>"


def _differences(
    connection: sa.Connection, schema: Schema, known: Definitions, declared: Definitions
) -> Iterator[tuple[Any, ...]]:
    """Yield Alembic's differences, for the tables and indexes that have ever been declared."""
    indexes = {name for each in (*known.values(), *declared.values()) for name in each.indexes}

    def is_ours(name: str | None, kind: str, _parents: object) -> bool:
        if kind == "table":
            return name in known or name in declared
        if kind == "index":
            return name in indexes
        return True

    context = MigrationContext.configure(connection, opts={"include_name": is_ours})
    with warnings.catch_warnings(action="ignore"):  # About indexes that it cannot compare.
        differences = compare_metadata(context, schema.metadata)
    for each in differences:
        yield from each if isinstance(each, list) else [each]


def _step(difference: tuple[Any, ...], known: Definitions, declared: Definitions) -> Step | None:
    """Return the step for one of Alembic's differences, or None if it needs none."""
    match difference:
        case "add_table", table:
            return Step("create", table.name, "", f"create the table {table.name}")
        case "remove_table", table:
            return Step("drop", table.name, "", f"drop the table {table.name}", loses_data=True)
        case "add_column", _, table, column:
            return Step("add column", table, column.name, f"add the column {table}.{column.name}")
        case "remove_column", _, table, column:
            text = f"drop the column {table}.{column.name}"
            return Step("drop column", table, column.name, text, loses_data=True)
        case "modify_type", _, table, column, _, old, _:
            new = declared[table].columns[column].sql_type
            return Step("convert", table, column, f"convert {table}.{column} from {old} to {new}")
        case "modify_nullable", _, table, column, _, _, nullable:
            text = f"make {table}.{column} {'optional' if nullable else 'required'}"
            return Step("nullability", table, column, text)
        # For a known table the recorded definition decides, as SQLite does not report them all.
        case "add_index" | "add_constraint" | "add_fk", added if added.table.name not in known:
            table = added.table.name
            return Step("constrain", table, "", f"set the constraints and indexes of {table}")
    return None


def _recorded_steps(table: str, old: Definition, new: Definition) -> Iterator[Step]:
    """Yield the steps that only a comparison with the table's recorded definition can find."""
    for name in (name for name in new.columns if name in old.columns):
        was, now = old.columns[name], new.columns[name]
        if was.family != now.family:
            change = f"from {was.family} to {now.family}"
        elif was.sql_type != now.sql_type:
            change = f"from {was.sql_type} to {now.sql_type}"
        else:
            continue
        yield Step("convert", table, name, f"convert {table}.{name} {change}")
    before, after = ({*each.keys, *(f"check ({x})" for x in each.checks)} for each in (old, new))
    changes = [f"add {each}" for each in sorted(after - before)]
    changes += [f"remove {each}" for each in sorted(before - after)]
    if changes or old.indexes != new.indexes:
        text = f"in {table}: {'; '.join(changes) or 'rename indexes'}"
        yield Step("constrain", table, "", text)
