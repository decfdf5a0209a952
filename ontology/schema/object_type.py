"""The base class of users' object types."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, Self

from pydantic import GetCoreSchemaHandler
from pydantic_core import CoreSchema, core_schema
from sqlalchemy import MetaData

from ontology.context import current_backend, current_registry
from ontology.errors import ObjectNotFound, ReadOnly, Refused, unsupported
from ontology.query.references import TypeReference
from ontology.schema.grants import Grant
from ontology.schema.model import OBJECT_RID_KIND, TypeSchema
from ontology.schema.registry import declaring_registry, fallback_registry
from ontology.values import rid_of

if TYPE_CHECKING:
    from ontology.client.backend import Backend


class _ProjectMetadata:
    """The descriptor for `ObjectType.metadata`, which differs from project to project."""

    def __get__(self, _instance: object, owner: type) -> MetaData:
        if "__table__" in vars(owner):
            return vars(owner)["__table__"].metadata  # type: ignore[no-any-return]
        if owner is not ObjectType:
            return declaring_registry().metadata
        return (current_registry.peek() or fallback_registry()).metadata


class ObjectType:
    """The base class for declaring a type of object.

    Subclass it, and declare properties and links with SQLAlchemy's `Mapped[...]` annotations:

        class Deal(ObjectType):
            id: Mapped[str] = mapped_column(primary_key=True)
            region: Mapped[str]
            margin: Mapped[float | None]

    `Deal.object_type` then gives the properties for use in filters, as in `Deal.object_type.region
    == "EU"`. To give users access, list `Grant`s in `__access__`.

    The class cannot be instantiated or used with an ORM `Session`. Its instances come from a
    client's queries and are read-only: create and change objects through an edits container. Two
    instances are equal if they have the same type and primary key.
    """

    __slots__ = ("__dict__", "__weakref__", "_backend")
    __access__: ClassVar[Sequence[Grant]] = ()
    metadata = _ProjectMetadata()
    """The SQLAlchemy `MetaData` of the project that is loading or open.

    Pass it to `Table(...)` to declare the join table of a many-to-many link.
    """

    if TYPE_CHECKING:
        __tablename__: ClassVar[str]
        object_type: ClassVar[TypeReference]
        """The type's properties, for use in filters, orderings and aggregations."""
        _type: ClassVar[TypeSchema]
        _backend: Backend

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if not vars(cls).get("__abstract__"):
            cls._type = declaring_registry().declare(cls)
            cls.object_type = TypeReference(cls._type)

    def __new__(cls, *_args: object, **_values: object) -> Self:
        raise Refused(
            f"{cls.__name__} cannot be instantiated. Create an object with "
            f"edits.objects.{cls.__name__}.create(key, name=value), "
            "where edits = client.ontology.edits()."
        )

    @classmethod
    def api_name(cls) -> str:
        """Return the name of the object type, which is the name of its class."""
        return cls.__name__

    def get_primary_key(self) -> Any:
        """Return the value of this object's primary key."""
        return self.__dict__[self._type.key.name]

    @property
    def rid(self) -> str:
        """The resource id, a string that encodes this object's type and primary key."""
        return self._as_wire()

    def get_score(self) -> NoReturn:
        """Raise `Unsupported`, because ontofn does not have Foundry's vector search."""
        raise unsupported("Vector search")

    def _as_wire(self) -> str:
        """Return the rid. Unlike a bare key, it cannot be mistaken for another type's object."""
        return rid_of(OBJECT_RID_KIND, (self._type.name, self.get_primary_key()))

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise ReadOnly(
            f"A loaded {self._type.name} is read-only. Change it through an edits container: "
            f"edits.objects.{self._type.name}.edit(obj).{name} = value."
        )

    __delattr__ = __setattr__

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            if hasattr(type(self), name):
                # The user's own @property raised AttributeError. Run it again to show that error.
                return object.__getattribute__(self, name)
            return self._type.property_named(name)  # Raises an error that lists the properties.

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and other.get_primary_key() == self.get_primary_key()

    def __hash__(self) -> int:
        return hash((self._type.name, self.get_primary_key()))

    def __copy__(self, _memo: object = None) -> Self:
        return self

    __deepcopy__ = __copy__

    def __repr__(self) -> str:
        values = ", ".join(f"{name}={value!r}" for name, value in self.__dict__.items())
        return f"{self._type.name}({values})"

    @classmethod
    def __get_pydantic_core_schema__(cls, _: object, handler: GetCoreSchemaHandler) -> CoreSchema:
        """Tell pydantic how to read and write an object that is a function's parameter or result.

        An object is written as its primary key, and is loaded from its key or its rid.
        """
        key_schema = handler.generate_schema(cls._type.key.kind.plain)

        def load(given: Any, parse_key: Any, info: core_schema.ValidationInfo) -> ObjectType:
            if isinstance(given, cls):
                return given
            key = cls._type.key_of(parse_key(cls._type.key_in(given)))
            backend = (info.context or {}).get("backend") or current_backend.get()
            found = backend.load(cls._type, key)
            if found is None:
                error = ObjectNotFound(f"{cls._type.label(key)} does not exist. Check the key.")
                raise error.blaming([info.field_name or ""])
            return found

        return core_schema.with_info_wrap_validator_function(
            load,
            key_schema,
            serialization=core_schema.plain_serializer_function_ser_schema(cls._type.key_of),
        )
