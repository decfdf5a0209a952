"""Combines one user's grants into filters that say which objects they may read and write."""

from collections.abc import Iterable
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
    """A grant's `where` asked for an attribute that the user does not have."""


class Attributes(dict[str, Any]):
    """A user's attributes. A grant whose `where` asks for a missing one matches no objects."""

    def __missing__(self, name: str) -> Any:
        raise _MissingAttribute(name)

    def get(self, name: str, default: Any = None, /) -> Any:
        """Return an attribute. Without a default, a missing one raises, just as `[name]` does.

        If this returned None, `region == attributes.get("region")` would match every object that
        has no region.
        """
        return self[name] if default is None else super().get(name, default)


@dataclass(frozen=True, eq=False)
class User:
    """A user from `[users]` in the project's settings, as a grant's `where` receives them."""

    name: str
    roles: frozenset[str]
    attributes: Attributes = field(default_factory=Attributes)


class Access:
    """What one user may do, as filters on the objects of each type.

    With `user=None` this is the owner's access, which no grant restricts. Each grant's `where` is
    evaluated once and cached, so make a new `Access` for each run.
    """

    def __init__(self, user: User | None) -> None:
        self.user = user
        self._grants: dict[TypeSchema, list[tuple[Grant, Predicate]]] = {}

    def may_read(self, type_schema: TypeSchema) -> bool:
        """Return whether any grant lets the user read the type, even one that matches no object."""
        return bool(self._granting("read", type_schema))

    def visible(self, type_schema: TypeSchema) -> Predicate:
        """Return the filter for the objects that the user may see."""
        return _any_of(where for _, where in self._granting("read", type_schema))

    def readable(self, type_schema: TypeSchema, name: str) -> Predicate:
        """Return the filter for the objects on which the user may read the property `name`."""
        grants = self._granting("read", type_schema)
        return _any_of(where for grant, where in grants if name not in grant.hide)

    def mask(self, type_schema: TypeSchema, name: str) -> Predicate:
        """Return a filter like `readable`'s, for use on objects that are known to be visible.

        It is `EVERYTHING` if no grant hides the property, which saves a test in the SQL.
        """
        is_ever_hidden = any(name in grant.hide for grant, _ in self._granting("read", type_schema))
        return self.readable(type_schema, name) if is_ever_hidden else EVERYTHING

    def writable(
        self, ability: str, type_schema: TypeSchema, name: str | None, action: str
    ) -> Predicate:
        """Return the filter for the objects that the user may create, edit or delete in `action`.

        `ability` says which of the three. `name` is the property or link to be written, or None for
        the object as a whole.
        """
        return _any_of(
            where
            for grant, where in self._granting(ability, type_schema)
            if grant.via is None or action in grant.via
            if name is None or _lets_write(grant, name)
        )

    def shown(self, type_schema: TypeSchema) -> list[Property]:
        """Return the properties that are not hidden from the user on every object."""
        properties = type_schema.properties.values()
        return [each for each in properties if self.mask(type_schema, each.name) is not NOTHING]

    def view(self, schema: Schema) -> View:
        """Return the types that the user may read or create, each with its hidden properties."""
        return {
            each.name: sorted(each.properties.keys() - {p.name for p in self.shown(each)})
            for each in schema
            if self._granting("read", each) or self._granting("create", each)
        }

    def _granting(self, ability: str, type_schema: TypeSchema) -> list[tuple[Grant, Predicate]]:
        """Return the user's grants on a type that include `ability`, each with its filter."""
        if self.user is None:
            return _OWNER_GRANTS
        if type_schema not in self._grants:
            own = (each for each in type_schema.cls.__access__ if each.role in self.user.roles)
            self._grants[type_schema] = [
                (each, _where(each, type_schema, self.user)) for each in own
            ]
        return [
            (grant, where) for grant, where in self._grants[type_schema] if ability in grant.can
        ]


_OWNER_GRANTS: list[tuple[Grant, Predicate]] = [(Grant("owner"), EVERYTHING)]
OWNER = Access(None)


def _lets_write(grant: Grant, name: str) -> bool:
    """Return whether a grant's `hide` and `edit_only` allow this property or link to be written."""
    return name not in grant.hide and (grant.edit_only is None or name in grant.edit_only)


def _any_of(conditions: Iterable[Predicate]) -> Predicate:
    """Combine filters with `or`.

    Return `EVERYTHING` or `NOTHING` itself where that is the result.
    """
    parts = tuple(each for each in conditions if each is not NOTHING)
    if any(each is EVERYTHING for each in parts):
        return EVERYTHING
    return Or(parts) if parts else NOTHING


def _where(grant: Grant, type_schema: TypeSchema, user: User) -> Predicate:
    """Call a grant's `where` for this user, and return the filter that it gives."""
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
