"""Finds one object by its key, quickly, since functions often call `get` in a loop.

The SQL is compiled once, and runs on the driver itself.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import sqlalchemy as sa

from ontology.client.backend import Row
from ontology.query.predicates import EVERYTHING
from ontology.schema.model import Schema, TypeSchema
from ontology.store.db.database import Database
from ontology.store.db.dialect import RAW
from ontology.store.read.compiler import Compiler

Lookup = Callable[[sa.Connection, Any], Row | None]
_KEY = "ontofn_key"


def lookup_for(type_schema: TypeSchema, compiler: Compiler, database: Database) -> Lookup:
    """Return a function that fetches a row by its key, within the grants that `compiler` has."""
    if compiler.access.user:
        return _lookup(type_schema, compiler, database)
    return _owners_lookup(type_schema, compiler.schema, database)


@lru_cache(maxsize=1024)
def _owners_lookup(type_schema: TypeSchema, schema: Schema, database: Database) -> Lookup:
    """Return the owner's lookup, which can be cached since it depends on no grant."""
    return _lookup(type_schema, Compiler(schema, database.dialect), database)


def _lookup(type_schema: TypeSchema, compiler: Compiler, database: Database) -> Lookup:
    dialect = database.dialect
    key = type_schema.key
    is_wanted = dialect.equatable(key) == sa.bindparam(_KEY, None, RAW)
    statement = compiler.rows(type_schema).where(
        is_wanted, compiler.matching(EVERYTHING, type_schema)
    )
    compiled = statement.compile(dialect.engine).construct_expanded_state()
    sql = compiled.statement
    bound = dict(compiled.parameters)
    for name, process in compiled.processors.items():
        bound[name] = process(bound[name])
    order = compiled.positiontup
    encode = dialect.encoder(key.column.type) or (lambda value: value)

    def lookup(connection: sa.Connection, given: Any) -> Any:
        driver: Any = connection.connection.driver_connection
        values = {**bound, _KEY: encode(key.operand(given))}
        try:
            return driver.execute(sql, [values[n] for n in order] if order else values).fetchone()
        except dialect.driver_error as error:
            raise database.translated(error) from database.cause(error)

    return lookup
