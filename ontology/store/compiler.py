"""Compiles queries to SQL. A query may come from the sandbox, so all of it is checked again."""

import operator
from collections.abc import Callable, Sequence
from typing import Any, assert_never

import sqlalchemy as sa

from ontology.errors import InvalidValue
from ontology.query.predicates import And, Compare, In, IsNull, Not, Or, Predicate
from ontology.query.select import Select
from ontology.schema.model import Schema, TypeSchema
from ontology.schema.properties import Property
from ontology.store.sqlite import Sqlite

Clause = sa.ColumnElement[bool]
Statement = sa.Select[*tuple[Any, ...]]

# SQLite parses `a OR b OR ...` into a tree as deep as the list is long, and stops at 1,000.
_WIDEST_JUNCTION = 100


class Compiler:
    def __init__(self, schema: Schema, dialect: Sqlite) -> None:
        self._schema = schema
        self._dialect = dialect

    def select(self, select: Select) -> Statement:
        described = self._schema.type_named(select.type)
        return (
            self._rows(described)
            .where(self._condition(select.where, described))
            .order_by(self._dialect.comparable(described.key))
            .limit(None if select.limit is None else min(max(select.limit, 0), 2**62))
        )

    def get(self, described: TypeSchema) -> Statement:
        """One object, by the parameter `key`."""
        key = sa.bindparam("key", type_=described.key.column.type)
        return self._rows(described).where(self._dialect.comparable(described.key) == key)

    def _rows(self, described: TypeSchema) -> Statement:
        """Values are left as the driver gives them, for the client to decode."""
        columns = (each.column for each in described.properties.values())
        return sa.select(*(sa.type_coerce(column, sa.types.NullType()) for column in columns))

    def _condition(self, predicate: Predicate, described: TypeSchema) -> Clause:
        match predicate:
            case And(parts):
                return _junction(sa.and_, sa.true(), [self._condition(p, described) for p in parts])
            case Or(parts):
                return _junction(sa.or_, sa.false(), [self._condition(p, described) for p in parts])
            case Not(part):
                # SQL's NOT would leave a comparison with a null unknown.
                return _bracketed(self._condition(part, described)).is_not(sa.true())
            case IsNull():
                return _subject(predicate, described).column.is_(None)
            case In(values=values):
                subject = _subject(predicate, described)
                return self._dialect.is_in(subject, [subject.operand(each) for each in values])
            case Compare(operator=name, value=value):
                subject = _subject(predicate, described)
                operand = sa.literal(subject.operand(value), subject.column.type)
                clause: Clause = getattr(operator, name)(self._dialect.comparable(subject), operand)
                return clause
            case _:
                assert_never(predicate)


def _subject(predicate: Compare | In | IsNull, described: TypeSchema) -> Property:
    if predicate.type != described.name:
        raise InvalidValue(
            f"A set of {described.name} cannot be filtered by {predicate.type}."
            f"{predicate.property}. Use a property of {described.name}.object_type."
        )
    return described.property_named(predicate.property)


def _junction(join: Callable[..., Clause], neutral: Clause, clauses: Sequence[Clause]) -> Clause:
    if len(clauses) <= _WIDEST_JUNCTION:
        return join(neutral, *clauses)
    halves = clauses[: len(clauses) // 2], clauses[len(clauses) // 2 :]
    return join(*(_bracketed(_junction(join, neutral, half)) for half in halves))


def _bracketed(clause: Clause) -> Clause:
    """In brackets that SQLAlchemy will not flatten away."""
    return sa.type_coerce(sa.tuple_(clause), sa.types.NullType())  # type: ignore[arg-type]
