"""Reads Foundry's JSON for object sets and filters, and builds ontofn's own from it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, TypeAdapter, ValidationError
from pydantic_core import from_json

from functions.serve.caller import Caller
from functions.serve.rest.annotations import stored_shape
from functions.serve.routing import Message
from ontology.client.object_set import ObjectSet, select_in
from ontology.errors import InvalidValue, brief, unsupported
from ontology.query import predicates
from ontology.query.limits import check_counts
from ontology.query.patterns import from_wildcard
from ontology.query.predicates import Predicate, WordMatch
from ontology.query.references import PropertyReference
from ontology.schema.model import OBJECT_RID_KIND, TypeSchema
from ontology.schema.properties import Property
from ontology.values import identity_in, validation_problems

_OPERATORS: dict[str, Any] = {"eq": "eq", "lt": "lt", "lte": "le", "gt": "gt", "gte": "ge"}
_WORD_MATCHES: dict[str, WordMatch] = {
    "containsAnyTerm": "any",
    "containsAllTerms": "all",
    "containsAllTermsInOrder": "phrase",
    "containsAllTermsInOrderPrefixLastTerm": "prefix",
    "startsWith": "prefix",  # Foundry's older name for the one above.
}


class PropertyIdentifier(Message):
    """Foundry's newer way to name a property."""

    type: Literal["property"]
    api_name: str


class AboutProperty(Message):
    """A part of a request that names a property, as `field` or as `propertyIdentifier`."""

    field: str | None = None
    property_identifier: PropertyIdentifier | None = None

    def subject(self, type_schema: TypeSchema, caller: Caller) -> Property:
        """Return the named property, if the caller may see it."""
        name = self.property_identifier.api_name if self.property_identifier else self.field
        if name is None:
            raise InvalidValue("Name a property, as `field` or `propertyIdentifier`.")
        return caller.property_named(type_schema, name)


class Comparison(AboutProperty):
    """A filter that compares a property with a value, or finds a value in an array."""

    type: Literal["eq", "lt", "lte", "gt", "gte", "contains"]
    value: Any


class OneOf(AboutProperty):
    """A filter for a property that equals any of the values."""

    type: Literal["in"]
    value: list[Any]


class NullTest(AboutProperty):
    """A filter for a property that has no value, or with `value: false`, that has one."""

    type: Literal["isNull"]
    value: bool


class TextTest(AboutProperty):
    """A filter that searches text for words, a wildcard or a regular expression."""

    type: Literal[
        "startsWith",
        "containsAnyTerm",
        "containsAllTerms",
        "containsAllTermsInOrder",
        "containsAllTermsInOrderPrefixLastTerm",
        "wildcard",
        "regex",
    ]
    value: str
    fuzzy: bool | None = None


class Junction(Message):
    """A filter that needs all, or any, of its parts to match."""

    type: Literal["and", "or"]
    value: list[Where]


class Negation(Message):
    """A filter that matches what its part does not."""

    type: Literal["not"]
    value: Where


Where = Annotated[
    Comparison | OneOf | NullTest | TextTest | Junction | Negation, Field(discriminator="type")
]


class Base(Message):
    """The set of all the objects of a type."""

    type: Literal["base"]
    object_type: str


class Filter(Message):
    """The objects of a set that match a filter."""

    type: Literal["filter"]
    object_set: SetDefinition
    where: Where


class Combination(Message):
    """The union or intersection of sets, or the first set without the others."""

    type: Literal["union", "intersect", "subtract"]
    object_sets: Annotated[list[SetDefinition], Field(min_length=1, max_length=1000)]


class SearchAround(Message):
    """The objects that a link leads to from those of a set."""

    type: Literal["searchAround"]
    object_set: SetDefinition
    link: str


class Static(Message):
    """A set of objects of one type, listed by their rids."""

    type: Literal["static"]
    objects: list[str]


class Reference(Message):
    """A set that a query returned, named by its rid."""

    type: Literal["reference"]
    reference: str


SetDefinition = Annotated[
    Base | Filter | Combination | SearchAround | Static | Reference, Field(discriminator="type")
]


def _within_limits(data: object) -> object:
    """Return the JSON of a filter or a set as it is, or raise `LimitExceeded` if it is too large.

    Counting is far quicker than validating, which would hold up the server's event loop.
    """
    parts = values = 0
    pending = [data]
    while pending:
        match pending.pop():
            case {"type": "in", "value": list(listed)}:
                values += len(listed)
            case {"type": "static", "objects": list(listed)}:
                values += len(listed)
            case {"type": "and" | "or", "value": list(inner)}:
                parts += len(inner)
                pending += inner
            case {"type": "not", "value": inner}:
                pending.append(inner)
            case {"objectSets": list(inner)}:
                parts += len(inner)
                pending += inner
            case {"objectSet": inner, **others}:
                pending += [inner, others.get("where")]
        check_counts(parts, values)
    return data


WholeFilter = Annotated[Where | None, BeforeValidator(_within_limits)]
WholeSet = Annotated[SetDefinition, BeforeValidator(_within_limits)]
_definitions: TypeAdapter[SetDefinition] = TypeAdapter(WholeSet)


@dataclass(frozen=True)
class SetReader:
    """Builds object sets from Foundry's JSON, with the names that one caller may use."""

    caller: Caller

    def from_json(self, data: object) -> ObjectSet:
        """Return the set that unvalidated JSON defines, such as a parameter of an action."""
        try:
            return self.object_set(_definitions.validate_python(data))
        except ValidationError as error:
            raise InvalidValue(
                f"This is not a valid object set: {': '.join(validation_problems(error)[0])}."
            ) from None

    def object_set(self, definition: SetDefinition) -> ObjectSet:
        """Return the set that a validated definition describes."""
        match definition:
            case Base():
                return self.caller.all_of(self.caller.type_named(definition.object_type))
            case Filter():
                return self.filtered(self.object_set(definition.object_set), definition.where)
            case Combination():
                first, *others = map(self.object_set, definition.object_sets)
                return getattr(first, definition.type)(*others)  # type: ignore[no-any-return]
            case SearchAround():
                source = self.object_set(definition.object_set)
                return source.search_around(
                    self.caller.link_named(source._type, definition.link).name
                )
            case Static():
                return self._listed(definition.objects)
            case Reference():
                select = select_in(definition.reference)
                return self.caller.all_of(self.caller.type_named(select.type)).where(select.where)

    def filtered(self, objects: ObjectSet, where: Where | None) -> ObjectSet:
        """Return the objects that match `where`, or all of them if there is no filter."""
        return objects.where(self._predicate(where, objects._type)) if where else objects

    def value(self, subject: Property, data: object) -> Any:
        """Return the Python value for JSON that is to be compared with this property."""
        if subject.kind.family == "enum" and isinstance(data, str):
            return subject.parse_text(data)
        return stored_shape(subject.kind).received(data, self.from_json)

    def _predicate(self, where: Where, type_schema: TypeSchema) -> Predicate:
        if isinstance(where, Negation):
            return ~self._predicate(where.value, type_schema)
        if isinstance(where, Junction):
            parts = tuple(self._predicate(each, type_schema) for each in where.value)
            return predicates.And(parts) if where.type == "and" else predicates.Or(parts)
        subject = where.subject(type_schema, self.caller)
        reference = PropertyReference(subject)
        match where:
            case NullTest():
                return reference.is_null() if where.value else ~reference.is_null()
            case OneOf():
                return reference.in_(self.value(subject, each) for each in where.value)
            case Comparison(type="contains"):
                return reference.contains(self.value(subject.element(), where.value))
            case Comparison():
                operand = subject.operand(self.value(subject, where.value))
                return predicates.Compare(
                    subject.owner, subject.name, _OPERATORS[where.type], operand
                )
        return _text_test(where, subject)

    def _listed(self, rids: list[str]) -> ObjectSet:
        """Return the set of the objects that have these rids."""
        identities = list(map(_identity, rids))
        names = {name for name, _ in identities}
        if len(names) != 1:
            raise unsupported("A static set that is empty, or has objects of several types,")
        type_schema = self.caller.type_named(names.pop())
        keys = PropertyReference(type_schema.key).in_(key for _, key in identities)
        return self.caller.all_of(type_schema).where(keys)


def _text_test(test: TextTest, subject: Property) -> Predicate:
    names = subject.owner, subject.name
    if test.type in _WORD_MATCHES:
        fuzzy = bool(test.fuzzy)
        return predicates.HasWords(*names, _WORD_MATCHES[test.type], (test.value,), fuzzy)
    pattern = from_wildcard(test.value) if test.type == "wildcard" else test.value
    return predicates.Matches(*names, pattern)


def _identity(rid: str) -> tuple[str, Any]:
    """Return the type's name and the key inside an object's rid."""
    try:
        match from_json(identity_in(rid, OBJECT_RID_KIND) or b""):
            case [str(type_name), key]:
                return type_name, key
    except ValueError:
        pass
    raise InvalidValue(f"{brief(rid)} is not an object's rid. Use the `__rid` of a loaded one.")
