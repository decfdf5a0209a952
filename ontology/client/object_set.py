"""Object sets: lazy, immutable selections of the objects of one type."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import cache, reduce
from operator import and_, or_
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, Self

from ontology.client.backend import Backend
from ontology.client.rows import objects_from
from ontology.errors import InvalidValue, UnknownName, brief, no_such
from ontology.query.predicates import Compare, Predicate, as_predicate
from ontology.query.select import Select
from ontology.schema.model import TypeSchema
from ontology.slot import current_backend
from ontology.values import native


class ObjectSet:
    """Each step returns a new set. Nothing is read until objects are asked for."""

    _type: ClassVar[TypeSchema]

    def __init__(self, backend: Backend | None = None, select: Select | None = None) -> None:
        self._bound_backend = backend
        self._select = select or Select(self._type.name)

    def where(self, condition: Predicate) -> Self:
        return self._matching(self._select.where & as_predicate(condition))

    def union(self, *others: Self) -> Self:
        return self._matching(reduce(or_, self._conditions_of(others), self._select.where))

    def intersect(self, *others: Self) -> Self:
        return self._matching(reduce(and_, self._conditions_of(others), self._select.where))

    def subtract(self, *others: Self) -> Self:
        excluded = [~condition for condition in self._conditions_of(others)]
        return self._matching(reduce(and_, excluded, self._select.where))

    def get(self, primary_key: object) -> Any:
        """The object with this key, or None if the set holds none."""
        key = self._type.key.operand(primary_key)
        if self._select == Select(self._type.name):
            return self._backend.load(self._type, key)
        found = self.where(Compare(self._type.name, self._type.key.name, "eq", key)).take(1)
        return found[0] if found else None

    def iterate(self) -> Iterator[Any]:
        return self._objects(self._select)

    def take(self, num_items: int) -> list[Any]:
        count = native(num_items)
        if type(count) is not int or count < 0:
            raise InvalidValue(f"take() needs a number of objects, not {brief(num_items)}.")
        return list(self._objects(replace(self._select, limit=count)))

    def __iter__(self) -> Iterator[Any]:
        return self.iterate()

    def __bool__(self) -> NoReturn:
        raise InvalidValue("An object set is lazy. To learn if it is empty, test set.take(1).")

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            methods = [method for method in dir(type(self)) if not method.startswith("_")]
            message = no_such(type(self).__name__, "method", name, methods)
            if name in {"create", "edit", "delete"}:
                message += f" Edits go through client.ontology.edits().objects.{self._type.name}."
            raise UnknownName(message)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: lazy; read it with .iterate() or .take(n)>"

    @property
    def _backend(self) -> Backend:
        return self._bound_backend or current_backend.get()

    def _objects(self, select: Select) -> Iterator[Any]:
        backend = self._backend
        with closing(backend.scan(select)) as pages:
            for rows in pages:
                yield from objects_from(rows, self._type, backend)

    def _matching(self, condition: Predicate) -> Self:
        return type(self)(self._bound_backend, replace(self._select, where=condition))

    def _conditions_of(self, others: tuple[Self, ...]) -> list[Predicate]:
        for other in others:
            if type(other) is not type(self):
                raise InvalidValue(
                    f"A {type(self).__name__} combines only with another, not with {brief(other)}."
                )
        return [other._select.where for other in others]


@cache
def object_set_class(described: TypeSchema) -> type[ObjectSet]:
    """`ContractObjectSet`, for the type `Contract`."""
    members = {"_type": described, "__module__": "ontology_sdk.ontology.object_sets"}
    return type(f"{described.name}ObjectSet", (ObjectSet,), members)
