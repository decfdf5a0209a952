"""Collects a project's object types as they are declared, and turns them into a `Schema`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from sqlalchemy import Integer, Table, event, orm
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from ontology.context import current_registry
from ontology.errors import ProjectError, UnknownName, no_such
from ontology.query.references import PropertyReference
from ontology.schema.columns import BY_ANNOTATION, JsonColumn
from ontology.schema.kinds import SUPPORTED
from ontology.schema.links import Link
from ontology.schema.model import Schema, TypeSchema
from ontology.schema.names import snake_case
from ontology.schema.relations import connect
from ontology.schema.structures import is_structured
from ontology.schema.unsupported import check_class, check_mapping
from ontology.visible_names import current_names

if TYPE_CHECKING:
    from ontology.schema.object_type import ObjectType


class Registry:
    """The object types that one project has declared so far."""

    def __init__(self) -> None:
        self._orm = orm.registry(type_annotation_map=BY_ANNOTATION)
        event.listen(self._orm, "resolve_type_annotation", _json_column)
        self._mappers: dict[TypeSchema, orm.Mapper[Any]] = {}
        self._schema: Schema | None = None
        self.metadata = self._orm.metadata
        self.types: dict[str, TypeSchema] = {}
        self.load_more: Callable[[], bool] = lambda: False
        """Imports the project's next module, and returns False if none is left.

        This lets a module use a type from a module that is listed after it.
        """

    @property
    def sealed(self) -> bool:
        """Whether the schema has been built, after which no type is added."""
        return self._schema is not None

    def declare(self, cls: type[ObjectType]) -> TypeSchema:
        """Check a newly defined class, map it to a table, and return its `TypeSchema`."""
        name = cls.__name__
        if name in self.types:
            first = self.types[name].cls.__module__
            raise ProjectError(f"{name} is already declared in the module {first}. Rename one.")
        check_class(cls, [type_schema.cls for type_schema in self.types.values()])
        if not any(
            "__tablename__" in vars(base) or "__table__" in vars(base) for base in cls.__mro__
        ):
            cls.__tablename__ = snake_case(name)
        with _as_project_error(name):
            mapper = self._orm.map_declaratively(cls)
        assert isinstance(mapper.local_table, Table)
        columns = {key: c for key, c in mapper.columns.items() if hasattr(c, "table")}
        type_schema = self.types[name] = TypeSchema(name, cls, mapper.local_table, columns)
        self._mappers[type_schema] = mapper
        return type_schema

    def find(self, name: str) -> TypeSchema:
        """Return the type with this name, importing further modules until it is declared."""
        while name not in self.types:
            if not self.load_more():
                visible = current_names.get().types(self.types)
                raise UnknownName(no_such("The ontology", "object type", name, visible))
        return self.types[name]

    def all(self) -> list[TypeSchema]:
        """Import the project's remaining modules, and return every type."""
        while self.load_more():
            pass
        return list(self.types.values())

    def seal(self) -> Schema:
        """Check the declarations, resolve their links, and return the schema.

        The classes are then unmapped from the ORM, and given ontofn's own property and link
        attributes. A second call returns the same schema.
        """
        if self._schema is None:
            with _as_project_error("The object types"):
                self._orm.configure()
                for type_schema, mapper in self._mappers.items():
                    check_mapping(type_schema, mapper)
                connect(self._mappers)
            self._orm.dispose()
            for type_schema in self.types.values():
                for name, each in type_schema.properties.items():
                    setattr(type_schema.cls, name, PropertyReference(each))
                for name, link in type_schema.links.items():
                    setattr(type_schema.cls, name, _link_attribute(link))
                _never_reuse_keys(type_schema)
            self._schema = Schema(self.types, self.metadata)
        return self._schema


def _json_column(annotation: orm.TypeResolve) -> JsonColumn | None:
    """Return a JSON column type for a list, dict or struct annotation, and None otherwise."""
    resolved = annotation.resolved_type
    return JsonColumn(resolved) if is_structured(resolved) else None


def _link_attribute(link: Link) -> property:
    """Return the descriptor through which a loaded object follows a link."""
    return property(lambda loaded: loaded._backend.follow(link, loaded))


def _never_reuse_keys(type_schema: TypeSchema) -> None:
    """Turn on SQLite's AUTOINCREMENT for a generated key.

    Without it, SQLite can give a deleted object's key to a new object, which would then appear to
    have the old one's history.
    """
    column = type_schema.key.column
    if column is type_schema.table.autoincrement_column:
        with suppress(ArgumentError):  # Raised if the type already has a SQLite variant.
            column.type = column.type.with_variant(Integer(), "sqlite")
        type_schema.table.dialect_options["sqlite"]["autoincrement"] = True


_loose = Registry()


def fallback_registry() -> Registry:
    """Return the registry for types that are declared while no project is loading.

    That happens when a script imports a project's module itself. The project takes over this
    registry when it is opened.
    """
    global _loose
    if _loose.sealed:
        _loose = Registry()
    return _loose


def discard_declarations(registry: Registry) -> None:
    """Forget the declarations of a project that failed to load."""
    global _loose
    if registry is _loose:
        _loose = Registry()


def declaring_registry() -> Registry:
    """Return the registry that a class being defined now should be added to."""
    registry = current_registry.peek()
    return fallback_registry() if registry is None or registry.sealed else registry


@contextmanager
def _as_project_error(subject: str) -> Iterator[None]:
    """Turn a SQLAlchemy error about a declaration into a `ProjectError` about `subject`."""
    try:
        yield
    except SQLAlchemyError as error:
        reason = str(error.args[0])
        if "could not assemble any primary key" in reason:
            reason = "it has no key. Give one property mapped_column(primary_key=True)."
        elif "Could not locate SQLAlchemy Core type" in reason:
            reason = f"{reason.split('; ')[0]}. A property can be {SUPPORTED}."
        raise ProjectError(f"{subject} cannot be loaded: {reason}") from None
