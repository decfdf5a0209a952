"""What one user's grants add up to, as conditions on objects."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ontology.errors import ProjectError, brief
from ontology.query.predicates import EVERYTHING, Condition, Or, Predicate
from ontology.schema.grants import Grant
from ontology.schema.model import Schema, TypeSchema
from ontology.schema.properties import Property

NOTHING = Or(())
View = dict[str, list[str]]
"""The types that a user may see, each with the properties that are always hidden from them."""


class _MissingAttribute(KeyError):
    pass


class Attributes(dict[str, Any]):
    """A grant that asks for one which the user lacks matches nothing."""

    def __missing__(self, name: str) -> Any:
        raise _MissingAttribute(name)

    def get(self, name: str, default: Any = None, /) -> Any:
        """With None, `region == ...` would match the objects that have no region."""
        return self[name] if default is None else super().get(name, default)


@dataclass(frozen=True, eq=False)
class User:
    name: str
    roles: frozenset[str]
    attributes: Attributes = field(default_factory=Attributes)


class Access:
    """Each grant's `where` is evaluated once, so make a new one for each run.

    With no user, it is the owner's, whom no grant binds.
    """

    def __init__(self, user: User | None) -> None:
        self.user = user
        self._grants: dict[TypeSchema, list[tuple[Grant, Predicate]]] = {}

    def visible(self, type_schema: TypeSchema) -> Predicate:
        return _any_of(where for _, where in self._granting("read", type_schema))

    def readable(self, type_schema: TypeSchema, name: str) -> Predicate:
        return _any_of(
            w for grant, w in self._granting("read", type_schema) if name not in grant.hide
        )

    def mask(self, type_schema: TypeSchema, name: str) -> Predicate:
        """Like `readable`, for objects that are known to be visible."""
        is_ever_hidden = any(name in grant.hide for grant, _ in self._granting("read", type_schema))
        return self.readable(type_schema, name) if is_ever_hidden else EVERYTHING

    def writable(
        self, ability: str, type_schema: TypeSchema, name: str | None, action: str
    ) -> Predicate:
        """`name` is a property or a link, or None for the object as a whole."""
        return _any_of(
            where
            for grant, where in self._granting(ability, type_schema)
            if grant.via is None or action in grant.via
            if name is None or (name not in grant.hide and name in _or(grant.edit_only, [name]))
        )

    def shown(self, type_schema: TypeSchema) -> list[Property]:
        properties = type_schema.properties.values()
        return [each for each in properties if self.mask(type_schema, each.name) is not NOTHING]

    def view(self, schema: Schema) -> View:
        return {
            each.name: sorted(each.properties.keys() - {p.name for p in self.shown(each)})
            for each in schema
            if self._granting("read", each) or self._granting("create", each)
        }

    def _granting(self, ability: str, type_schema: TypeSchema) -> list[tuple[Grant, Predicate]]:
        if self.user is None:
            return _OWNER_GRANTS
        if type_schema not in self._grants:
            own = (each for each in type_schema.cls.__access__ if each.role in self.user.roles)
            self._grants[type_schema] = [
                (each, _where(each, type_schema, self.user)) for each in own
            ]
        return [each for each in self._grants[type_schema] if ability in each[0].can]


_OWNER_GRANTS: list[tuple[Grant, Predicate]] = [(Grant("owner"), EVERYTHING)]
OWNER = Access(None)


def _or(names: Sequence[str] | None, otherwise: Sequence[str]) -> Sequence[str]:
    return otherwise if names is None else names


def _any_of(conditions: Iterable[Predicate]) -> Predicate:
    parts = tuple(each for each in conditions if each is not NOTHING)
    if any(each is EVERYTHING for each in parts):
        return EVERYTHING
    return Or(parts) if parts else NOTHING


def _where(grant: Grant, type_schema: TypeSchema, user: User) -> Predicate:
    if grant.where is None:
        return EVERYTHING
    subject = f"The `where` of {type_schema.name}'s grant to {grant.role!r}"
    try:
        condition = grant.where(type_schema.cls.object_type, user)
    except _MissingAttribute:
        return NOTHING
    except Exception as error:
        raise ProjectError(f"{subject} fails for {user.name}: {error}") from None
    if not isinstance(condition, Condition):
        raise ProjectError(
            f"{subject} returned {brief(condition)}. It must return a filter, as in "
            "`lambda contract, user: contract.region == user.attributes['region']`."
        )
    return condition  # type: ignore[return-value]
