"""Works out defaults and `onupdate` values, so that a plan can show them."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from pydantic import ValidationError

from ontology.errors import Conflict, OntologyError, ProjectError, StorageError
from ontology.plan import Values
from ontology.schema.columns import JsonColumn
from ontology.schema.properties import Property
from ontology.store.planning.redaction import Redactor
from ontology.store.read.reader import Reader


@dataclass(frozen=True)
class _Context:
    """The part of SQLAlchemy's execution context that default functions use."""

    current_parameters: Values

    def get_current_parameters(self) -> Values:
        return self.current_parameters


class Defaults:
    """Evaluates the defaults that a class declares, whether values, functions or SQL."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    def on_create(self, target: Property, values: Values) -> Any:
        """Return a property's default for a new object that has these `values` so far."""
        return self._value(target, target.column.default or target.column.server_default, values)

    def on_update(self, target: Property, values: Values) -> Any:
        """Return a property's `onupdate` value for an edited object that has these `values`."""
        return self._value(target, target.column.onupdate, values)

    def _value(self, target: Property, default: Any, values: Values) -> Any:
        """Compute and check a default. Raise `ProjectError` if that fails."""
        try:
            return target.accept(self._computed(target, default, values))
        except (StorageError, Conflict):
            raise
        except Exception as error:
            if not Redactor(self._reader).shows(target.owner, target.name):
                raise ProjectError(
                    "The default of a property that is hidden from you failed. Tell the project's "
                    "owner, who is shown the reason."
                ) from None
            if isinstance(error, OntologyError):
                raise
            reason = "it does not fit" if isinstance(error, ValidationError) else repr(error)
            raise ProjectError(f"The default of {target} failed: {reason}. Mend it.") from error

    def _computed(self, target: Property, default: Any, values: Values) -> Any:
        if getattr(default, "is_callable", False):
            return default.arg(_Context(values))
        if isinstance(default, sa.Sequence):
            return self._reader.evaluate(default.next_value())
        if getattr(default, "is_scalar", False):
            return default.arg
        stored = self._evaluated(default.arg)
        if target.kind.family == "date" and isinstance(stored, str | datetime):  # As from now().
            stored = str(stored)[:10]
        if isinstance(target.column.type, sa.ARRAY) and isinstance(stored, str):
            stored = self._evaluated(sa.cast(sa.literal(stored), sa.ARRAY(sa.Text)))
        is_json = isinstance(target.column.type, JsonColumn)
        if is_json and not isinstance(stored, str):  # The driver has parsed it already.
            return stored
        return None if stored is None else target.kind.decode(stored)

    def _evaluated(self, expression: Any) -> Any:
        """Return the driver's value for a SQL default. Plain text stands for itself."""
        if isinstance(expression, str):
            return expression
        if isinstance(expression, sa.TextClause):
            expression = sa.literal_column(expression.text)
        return self._reader.evaluate(expression)
