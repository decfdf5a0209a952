"""Works out defaults and `onupdate` values, so that a plan can show them."""

from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter, ValidationError

from ontology.errors import OntologyError, ProjectError
from ontology.schema.properties import Property
from ontology.store.plan import Values
from ontology.store.reader import Reader


@dataclass(frozen=True)
class _Context:
    """The part of SQLAlchemy's execution context that default functions use."""

    current_parameters: Values

    def get_current_parameters(self) -> Values:
        return self.current_parameters


class Defaults:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._decoders: dict[Property, TypeAdapter[Any]] = {}

    def on_create(self, target: Property, values: Values) -> Any:
        return self._value(target, target.column.default or target.column.server_default, values)

    def on_update(self, target: Property, values: Values) -> Any:
        return self._value(target, target.column.onupdate, values)

    def _value(self, target: Property, default: Any, values: Values) -> Any:
        try:
            return target.accept(self._computed(target, default, values))
        except OntologyError:
            raise
        except Exception as error:
            reason = "it does not fit" if isinstance(error, ValidationError) else repr(error)
            raise ProjectError(f"The default of {target} failed: {reason}. Mend it.") from error

    def _computed(self, target: Property, default: Any, values: Values) -> Any:
        if getattr(default, "is_callable", False):
            return default.arg(_Context(values))
        if getattr(default, "is_scalar", False):
            return default.arg
        if target not in self._decoders:
            self._decoders[target] = TypeAdapter(target.kind.stored | None)
        return self._decoders[target].validate_python(self._evaluated(default.arg))

    def _evaluated(self, expression: Any) -> Any:
        if isinstance(expression, str):
            return expression
        if isinstance(expression, sa.TextClause):
            expression = sa.literal_column(expression.text)
        return self._reader.evaluate(expression)
