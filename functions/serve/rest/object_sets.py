"""Foundry's object sets and filters, read into ours."""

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
from ontology.values import faults, identity_in

_OPERATORS: dict[str, Any] = {"eq": "eq", "lt": "lt", "lte": "le", "gt": "gt", "gte": "ge"}
_WORD_MATCHES: dict[str, WordMatch] = {
    "containsAnyTerm": "any",
    "containsAllTerms": "all",
    "containsAllTermsInOrder": "phrase",
    "containsAllTermsInOrderPrefixLastTerm": "prefix",
    "startsWith": "prefix",  # Foundry's older name for the one above.
}


class PropertyIdentifier(Message):
    type: Literal["property"]
    api_name: str


class AboutProperty(Message):
    field: str | None = None
    property_identifier: PropertyIdentifier | None = None

    def subject(self, type_schema: TypeSchema, caller: Caller) -> Property:
        name = self.property_identifier.api_name if self.property_identifier else self.field
        if name is None:
            raise InvalidValue("Name a property, as `field` or `propertyIdentifier`.")
        return caller.property_named(type_schema, name)


class Comparison(AboutProperty):
    type: Literal["eq", "lt", "lte", "gt", "gte", "contains"]
    value: Any


class OneOf(AboutProperty):
    type: Literal["in"]
    value: list[Any]


class NullTest(AboutProperty):
    type: Literal["isNull"]
    value: bool


class TextTest(AboutProperty):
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
    type: Literal["and", "or"]
    value: list[Where]


class Negation(Message):
    type: Literal["not"]
    value: Where


Where = Annotated[
    Comparison | OneOf | NullTest | TextTest | Junction | Negation, Field(discriminator="type")
]


class Base(Message):
    type: Literal["base"]
    object_type: str


class Filter(Message):
    type: Literal["filter"]
    object_set: SetDefinition
    where: Where


class Combination(Message):
    type: Literal["union", "intersect", "subtract"]
    object_sets: Annotated[list[SetDefinition], Field(min_length=1, max_length=1000)]


class SearchAround(Message):
    type: Literal["searchAround"]
    object_set: SetDefinition
    link: str


class Static(Message):
    type: Literal["static"]
    objects: list[str]


class Reference(Message):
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
    caller: Caller

    def from_json(self, data: object) -> ObjectSet:
        try:
            return self.object_set(_definitions.validate_python(data))
        except ValidationError as error:
            raise InvalidValue(f"This is no object set: {': '.join(faults(error)[0])}.") from None

    def object_set(self, definition: SetDefinition) -> ObjectSet:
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
        return objects.where(self._predicate(where, objects._type)) if where else objects

    def value(self, subject: Property, data: object) -> Any:
        if subject.kind.family == "enum" and isinstance(data, str):
            return subject.spelled(data)
        return stored_shape(subject.kind).received(data, self.from_json)

    def _predicate(self, where: Where, type_schema: TypeSchema) -> Predicate:
        if isinstance(where, Negation):
            return ~self._predicate(where.value, type_schema)
        if isinstance(where, Junction):
            parts = tuple(self._predicate(each, type_schema) for each in where.value)
            return predicates.And(parts) if where.type == "and" else predicates.Or(parts)
        subject = where.subject(type_schema, self.caller)
        reference, place = PropertyReference(subject), (subject.owner, subject.name)
        match where:
            case NullTest():
                return reference.is_null() if where.value else ~reference.is_null()
            case OneOf():
                return reference.in_(self.value(subject, each) for each in where.value)
            case Comparison(type="contains"):
                return reference.contains(self.value(subject.element(), where.value))
            case Comparison():
                operand = subject.operand(self.value(subject, where.value))
                return predicates.Compare(*place, _OPERATORS[where.type], operand)
        return _text_test(where, place)

    def _listed(self, rids: list[str]) -> ObjectSet:
        identities = list(map(_identity, rids))
        if len(names := {name for name, _ in identities}) != 1:
            raise unsupported("A static set that is empty, or has objects of several types,")
        type_schema = self.caller.type_named(names.pop())
        keys = PropertyReference(type_schema.key).in_(key for _, key in identities)
        return self.caller.all_of(type_schema).where(keys)


def _text_test(test: TextTest, place: tuple[str, str]) -> Predicate:
    if test.type in _WORD_MATCHES:
        fuzzy = bool(test.fuzzy)
        return predicates.HasWords(*place, _WORD_MATCHES[test.type], (test.value,), fuzzy)
    pattern = from_wildcard(test.value) if test.type == "wildcard" else test.value
    return predicates.Matches(*place, pattern)


def _identity(rid: str) -> tuple[str, Any]:
    try:
        match from_json(identity_in(rid, OBJECT_RID_KIND) or b""):
            case [str(type_name), key]:
                return type_name, key
    except ValueError:
        pass
    raise InvalidValue(f"{brief(rid)} is not an object's rid. Use the `__rid` of a loaded one.")
