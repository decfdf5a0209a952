"""Object sets: lazy, immutable selections of the objects of one type."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import cache, reduce
from operator import and_, or_
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, Self

from pydantic import GetCoreSchemaHandler, TypeAdapter
from pydantic_core import CoreSchema, core_schema

from ontology.client import paging
from ontology.client.aggregation import Aggregatable, Grouped
from ontology.client.backend import Backend
from ontology.client.rows import objects_from
from ontology.context import current_backend
from ontology.errors import InvalidValue, UnknownName, brief, no_such, unsupported
from ontology.query.predicates import EVERYTHING, Compare, In, Predicate, Reached, as_predicate
from ontology.query.references import property_of
from ontology.query.select import Ordering, Select
from ontology.schema.model import TypeSchema
from ontology.values import identity_in, native, rid_of
from ontology.visible_names import current_names

if TYPE_CHECKING:
    from pandas import DataFrame

_RID_KIND = "object-set.main.temporary-object-set"
_SEARCH_AROUND = "search_around_"
_UNSUPPORTED_OPTIONS = (
    "apply_modifiers",
    "load_property_securities",
    "load_ontology_defined_derived_properties",
)
_selects = TypeAdapter(Select)
Properties = Iterable[object] | None


class ObjectSet(Aggregatable):
    """A lazy, immutable set of objects of one type, such as `client.ontology.objects.Invoice`.

    Methods such as `where` and `order_by` return a new set and read nothing. The database is
    queried only when objects or an aggregation's value are requested. A set contains only the
    objects that the user may see.

    `get`, `iterate`, `take`, `page` and `to_dataframe` accept `properties=[...]`, to load only
    those properties and the primary key. An object's other properties then read as None.
    """

    _type: ClassVar[TypeSchema]

    def __init__(self, backend: Backend | None = None, select: Select | None = None) -> None:
        self._bound_backend = backend
        self._select = select or Select(self._type.name)

    def where(self, condition: Predicate) -> Self:
        """Return the objects of this set that match a filter.

        Build the filter from the type's properties, and combine filters with `&`, `|` and `~`:

            p = Invoice.object_type
            invoices.where((p.total > 1000) & p.paid_on.is_null())
        """
        return self._with(where=self._select.where & as_predicate(condition))

    def union(self, *others: Self) -> Self:
        """Return the objects that are in this set or in any of `others`, sets of the same type."""
        return self._with(where=reduce(or_, self._conditions_of(others), self._select.where))

    def intersect(self, *others: Self) -> Self:
        """Return the objects that are in this set and in all of `others`, sets of the same type."""
        return self._with(where=reduce(and_, self._conditions_of(others), self._select.where))

    def subtract(self, *others: Self) -> Self:
        """Return the objects of this set that are in none of `others`, sets of the same type."""
        excluded = [~condition for condition in self._conditions_of(others)]
        return self._with(where=reduce(and_, excluded, self._select.where))

    def order_by(self, *orderings: Ordering) -> Self:
        """Return this set sorted by `orderings`, such as `Invoice.object_type.due.asc()`.

        Nulls come last, and text sorts by code point. A second call adds orderings that break ties,
        and the primary key breaks any ties that remain.
        """
        for each in orderings:
            if not isinstance(each, Ordering):
                raise InvalidValue(
                    f"{brief(each)} is not an ordering. Add .asc() or .desc() to a property."
                )
        return self._with(order=(*self._select.order, *orderings))

    def search_around(self, link: str) -> ObjectSet:
        """Return the set of objects that this set's objects reach through the named link.

        `search_around_customer()` is the same as `search_around("customer")`.
        """
        followed = self._type.link_named(link)
        reached = Reached(self._type.name, followed.name, self._select.where)
        select = Select(followed.target.name, reached)
        return object_set_class(followed.target)(self._bound_backend, select)

    def get(self, primary_key: object, properties: Properties = None, **options: object) -> Any:
        """Return the object with this primary key, or None if it is not in the set."""
        key = self._type.key.operand(primary_key)
        if self._select.where is EVERYTHING and properties is None and not options:
            return self._backend.load(self._type, key)
        narrowed = self.where(Compare(self._type.name, self._type.key.name, "eq", key))
        found = narrowed.take(1, properties, **options)
        return found[0] if found else None

    def iterate(self, properties: Properties = None, **options: object) -> Iterator[Any]:
        """Return an iterator over the objects. A `for` loop over the set does the same.

        Objects are fetched a page at a time, so memory use does not grow with the size of the set.
        """
        return self._objects(self._select_for(properties, options))

    def take(self, num_items: int, properties: Properties = None, **options: object) -> list[Any]:
        """Return a list of the first `num_items` objects, or of all if the set has fewer."""
        select = replace(
            self._select_for(properties, options), limit=_checked_count(num_items, minimum=0)
        )
        return list(self._objects(select))

    def page(
        self,
        page_size: int | None = None,
        page_token: str | None = None,
        properties: Properties = None,
        **options: object,
    ) -> paging.Page:
        """Return one page of objects, with the token for the next page.

        A page holds at most 10,000 objects, which is also the default size. Pass the previous
        page's `next_page_token` as `page_token` to continue. The token records the position of the
        last object, so a change between two calls causes no other object to be skipped or repeated.
        """
        size = paging.LARGEST_PAGE if page_size is None else _checked_count(page_size, minimum=1)
        size = min(size, paging.LARGEST_PAGE)
        order = paging.total_order(self._type, self._select.order)
        rest = self.where(paging.after_token(page_token, self._type, order)) if page_token else self
        wanted = None if properties is None else [*properties, *(each.property for each in order)]
        found = rest.take(size + 1, wanted, **options)
        token = paging.token_after(found[size - 1], order) if len(found) > size else None
        return paging.Page(found[:size], token)

    def to_dataframe(self, properties: Properties = None) -> DataFrame:
        """Return the objects as a pandas DataFrame, with one column for each property.

        The dtypes come from the schema, not from the values. Decimals stay `Decimal`.
        """
        from ontology.client.frames import frame_from

        select = self._select_for(properties, {})
        backend = self._backend
        names = select.properties or tuple(self._type.properties)
        with closing(backend.scan(select)) as pages:
            return frame_from(pages, self._type, names, backend)

    def with_properties(self, *_values: object, **_named: object) -> NoReturn:
        """Raise `Unsupported`, because ontofn does not have Foundry's derived properties."""
        raise unsupported("A derived property")

    def nearest_neighbors(self, *_values: object, **_named: object) -> NoReturn:
        """Raise `Unsupported`, because ontofn does not have Foundry's vector search."""
        raise unsupported("Vector search")

    def __class_getitem__(cls, _type: object) -> type[Self]:
        return cls

    def __iter__(self) -> Iterator[Any]:
        return self.iterate()

    def __call__(self) -> Self:
        """Return this set, so that both `customer.contracts()` and `customer.contracts` work."""
        return self

    def __bool__(self) -> NoReturn:
        raise InvalidValue(
            "An object set is lazy. To learn if it is empty, test set.take(1); to learn if an "
            "optional one was given, test `is None`."
        )

    def __dir__(self) -> list[str]:
        links = current_names.get().links(self._type)
        return [*dir(type(self)), *(_SEARCH_AROUND + name for name in links)]

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            link = name.removeprefix(_SEARCH_AROUND)
            if name.startswith(_SEARCH_AROUND) and link in self._type.links:
                return lambda: self.search_around(link)
            methods = [method for method in dir(self) if not method.startswith("_")]
            message = no_such(type(self).__name__, "method", name, methods)
            if name in {"create", "edit", "delete", "add", "remove", "append"}:
                message += " Changes go through a container: client.ontology.edits().objects"
                message += f".{self._type.name}."
            raise UnknownName(message)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: lazy; read it with .iterate() or .take(n)>"

    @classmethod
    def __get_pydantic_core_schema__(cls, _: object, handler: GetCoreSchemaHandler) -> CoreSchema:
        """Tell pydantic how to read and write a set that is a function's parameter or result.

        A set is written as a rid that contains its query. It is read from such a rid, or from a
        list of keys.
        """
        keys = core_schema.list_schema(handler.generate_schema(cls._type.key.kind.plain))

        def parse(given: Any, parse_keys: Any, info: core_schema.ValidationInfo) -> ObjectSet:
            if isinstance(given, cls):
                return given
            backend = (info.context or {}).get("backend")
            type_schema = cls._type
            if not identity_in(given, _RID_KIND):
                if isinstance(given, list):
                    given = [type_schema.key_in(each) for each in given]
                wanted = tuple(parse_keys(given))
                return cls(backend).where(In(type_schema.name, type_schema.key.name, wanted))
            select = select_in(given)
            if select.type != type_schema.name:
                raise ValueError(
                    f"Input should be a set of {type_schema.name}, not of {select.type}"
                )
            return cls(backend, select)

        serializer = core_schema.plain_serializer_function_ser_schema(cls._as_wire)
        return core_schema.with_info_wrap_validator_function(parse, keys, serialization=serializer)

    def _as_wire(self) -> str:
        return rid_of(_RID_KIND, self._select)

    @property
    def _backend(self) -> Backend:
        return self._bound_backend or current_backend.get()

    def _grouped(self) -> Grouped:
        return Grouped(self._type, self._select.where, self._backend)

    def _objects(self, select: Select) -> Iterator[Any]:
        backend = self._backend
        with closing(backend.scan(select)) as pages:
            for rows in pages:
                yield from objects_from(rows, self._type, backend, select.properties)

    def _select_for(self, properties: Properties, options: dict[str, object]) -> Select:
        """Check the loading options, and return the query for these properties and the key."""
        for name, value in options.items():
            if name in _UNSUPPORTED_OPTIONS and value:
                raise unsupported(name)
            if name not in (*_UNSUPPORTED_OPTIONS, "include_rid"):  # Objects always have a rid.
                raise InvalidValue(
                    no_such("This method", "option", name, ["properties", "include_rid"])
                )
        if properties is None:
            return self._select
        names = (property_of(self._type, each).name for each in (self._type.key.name, *properties))
        return replace(self._select, properties=tuple(dict.fromkeys(names)))

    def _with(self, **changes: Any) -> Self:
        """Return a copy of this set whose query has these fields replaced."""
        return type(self)(self._bound_backend, replace(self._select, **changes))

    def _conditions_of(self, others: tuple[Self, ...]) -> list[Predicate]:
        """Return the filter of each other set. Raise `InvalidValue` if one is of another type."""
        for other in others:
            if type(other) is not type(self):
                raise InvalidValue(
                    f"A {type(self).__name__} combines only with another set of the same type, "
                    f"not with {brief(other)}."
                )
        return [other._select.where for other in others]


def select_in(rid: str) -> Select:
    """Return the query that an object set's rid contains. Raise `InvalidValue` if it has none."""
    try:
        select = _selects.validate_json(identity_in(rid, _RID_KIND) or b"")
    except ValueError:
        raise InvalidValue(f"{brief(rid)} is not the rid of an object set.") from None
    # No set's own rid names properties to load. A forged one could probe for hidden properties.
    return replace(select, properties=None)


def _checked_count(given: object, minimum: int) -> int:
    """Return `given` as a number of objects. Raise `InvalidValue` unless it is a valid one."""
    count = native(given)
    if type(count) is not int or count < minimum:
        raise InvalidValue(
            f"The number of objects must be an integer of at least {minimum}, not {brief(given)}."
        )
    return count


@cache
def object_set_class(type_schema: TypeSchema) -> type[ObjectSet]:
    """Return the `ObjectSet` subclass for a type, such as `ContractObjectSet` for `Contract`."""
    members = {"_type": type_schema, "__module__": "ontology_sdk.ontology.object_sets"}
    return type(f"{type_schema.name}ObjectSet", (ObjectSet,), members)
