"""Generates object types from a saved response of Foundry's `fullMetadata` endpoint."""

import keyword
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel

from ontology.errors import BadInput, listing
from ontology.schema.names import snake_case
from ontology.transfer.codegen.draft import TypeDraft
from ontology.transfer.codegen.origin import Origin
from ontology.transfer.codegen.source import (
    Declaration,
    ForeignKeySource,
    JoinTableSource,
    PropertySource,
    RelationshipSource,
    StructSource,
)
from ontology.transfer.naming import class_names, property_names
from ontology.values import validation_problems

_ANNOTATIONS = {
    **dict.fromkeys(["byte", "short", "integer", "long"], "int"),
    **dict.fromkeys(["float", "double"], "float"),
    "string": "str",
    "boolean": "bool",
    "decimal": "Decimal",
    "date": "date",
    "timestamp": "datetime",
}
_FILES = {"mediaReference": "Media", "attachment": "Attachment"}


class _Model(BaseModel):
    """The base of the models for the parts of the response that are used."""

    model_config = ConfigDict(alias_generator=to_camel)


class _Field(_Model):
    """A property of an object type, or a field of a struct."""

    data_type: "_DataType"
    api_name: str = ""
    description: str | None = None


class _DataType(_Model):
    """The type of a property. An array has a `sub_type`, and a struct has fields."""

    type: str
    sub_type: "_DataType | None" = None
    struct_field_types: list[_Field] = []


class _Type(_Model):
    """One of Foundry's object types."""

    api_name: str
    description: str | None = None
    primary_key: str
    properties: dict[str, _Field]


class _Side(_Model):
    """One direction of a link. `object_type_api_name` is the type that it leads to."""

    api_name: str
    object_type_api_name: str
    cardinality: str
    foreign_key_property_api_name: str | None = None
    link_type_rid: str


class _WithLinks(_Model):
    """An object type with the links that start from it."""

    object_type: _Type
    link_types: list[_Side] = []


class _Metadata(_Model):
    """The whole response."""

    object_types: dict[str, _WithLinks]


End = tuple[TypeDraft, _Side]
"""One end of a link: a type, and the direction of the link that starts from that type."""


def is_metadata(path: Path) -> bool:
    """Return whether a file looks like a `fullMetadata` response, and not like a table in JSON."""
    if path.suffix.lower() != ".json":
        return False
    try:
        content = path.read_bytes()
    except OSError:
        return False
    return b'"objectTypes"' in content and b'"primaryKey"' in content


def from_metadata(path: Path, taken: list[str]) -> Origin:
    """Return declarations for the types and links in a saved response. It holds no objects."""
    object_types = _read_types(path)
    if clashes := sorted({each.object_type.api_name for each in object_types} & set(taken)):
        raise BadInput(f"The project already has {listing(clashes)}, so nothing was written.")
    builder = _DeclarationBuilder()
    for each in object_types:
        builder.add_type(each.object_type)
    if not builder.types:
        raise BadInput(" ".join([f"{path} has no type that can be declared.", *builder.notes]))
    links: dict[str, list[End]] = defaultdict(list)
    for each in object_types:
        if draft := builder.types.get(each.object_type.api_name):
            for side in each.link_types:
                links[side.link_type_rid].append((draft, side))
    for ends in links.values():
        builder.add_link(ends)
    types = [each.finished() for each in builder.types.values()]
    return Origin([*builder.others, *types], notes=builder.notes)


def _read_types(path: Path) -> list[_WithLinks]:
    try:
        metadata = _Metadata.model_validate_json(path.read_text("utf-8-sig"))
    except ValueError as error:
        place, reason = (
            validation_problems(error)[0]
            if isinstance(error, ValidationError)
            else ("", str(error))
        )
        raise BadInput(
            f"{path} is not a complete fullMetadata response. {place}: {reason}."
        ) from None
    return list(metadata.object_types.values())


@dataclass
class _DeclarationBuilder:
    """Turns Foundry's types and links into declarations, and notes whatever it has to skip."""

    types: dict[str, TypeDraft] = field(default_factory=dict)
    """The drafted types, keyed by API name. Their properties are keyed by API name too."""
    others: list[Declaration] = field(default_factory=list)
    """The structs and join tables that the types need."""
    notes: list[str] = field(default_factory=list)

    def add_type(self, foundry_type: _Type) -> None:
        """Draft a type with its supported properties, the primary key first."""
        name = foundry_type.api_name
        key = foundry_type.properties.get(foundry_type.primary_key)
        if key is None or key.data_type.type not in _ANNOTATIONS:
            self.notes.append(f"Skipped {name!r}, whose primary key cannot be stored.")
            return
        if not name.isidentifier() or keyword.iskeyword(name):
            [name] = class_names([name], self.types)
        draft = TypeDraft(name, snake_case(name), foundry_type.description, {})
        self.types[foundry_type.api_name] = draft
        given = sorted(foundry_type.properties, key=lambda each: each != foundry_type.primary_key)
        for api_name, own in zip(given, property_names(given), strict=True):
            each = foundry_type.properties[api_name]
            is_key = api_name == foundry_type.primary_key
            struct = name + own.title().replace("_", "")
            if hint := _FILES.get(each.data_type.type) or self._hint(each.data_type, struct):
                draft.properties[api_name] = PropertySource(
                    own, hint, key=is_key, nullable=not is_key, doc=each.description
                )
            else:
                self.notes.append(
                    f"Skipped {name}.{own}: its {each.data_type.type} is not supported."
                )

    def add_link(self, ends: list[End]) -> None:
        """Declare one link, given its one or two ends, by a foreign key or a join table."""
        ends.sort(key=lambda end: not _holds_key(*end))  # The end with the foreign key comes first.
        source, side = ends[0]
        target = self.types.get(side.object_type_api_name)
        if target and _holds_key(source, side):
            self._link_by_foreign_key(ends, target)
        elif len(ends) == 2 and all(each.cardinality == "MANY" for _, each in ends):
            self._link_by_join_table(ends)
        else:
            self.notes.append(f"Skipped the link {source.name}.{side.api_name}: an end is missing.")

    def _hint(self, data_type: _DataType, struct: str) -> str | None:
        """Return the annotation for a data type, or None if the type is not supported.

        A struct is declared as a dataclass with the name `struct`.
        """
        if data_type.type == "array" and data_type.sub_type:
            element = self._hint(data_type.sub_type, struct)
            return f"list[{element}]" if element else None
        if data_type.type != "struct":
            return _ANNOTATIONS.get(data_type.type)
        fields = data_type.struct_field_types
        if not fields:
            return "dict[str, Any]"
        names = property_names(each.api_name for each in fields)
        options = (self._hint(x.data_type, struct + x.api_name.title()) or "Any" for x in fields)
        self.others.append(StructSource(struct, dict(zip(names, options, strict=True))))
        return struct

    def _link_by_foreign_key(self, ends: list[End], target: TypeDraft) -> None:
        holder, side = ends[0]
        api_name = side.foreign_key_property_api_name or ""
        held = holder.properties[api_name]
        holder.properties[api_name] = replace(held, foreign_key=_key_of(target))
        shared = {"foreign_keys": f"{holder.name}.{held.name}"}
        remote = {"remote_side": f"{target.name}.{target.key.name}"} if holder is target else {}
        self._add_relationships(ends, [shared | remote, shared])

    def _link_by_join_table(self, ends: list[End]) -> None:
        (first, side), (second, _) = ends
        table = f"{first.table}_{property_names([side.api_name])[0]}"
        first_column = f"{first.table}_key"
        second_column = f"other_{second.table}_key" if first is second else f"{second.table}_key"
        columns = {first_column: _key_of(first), second_column: _key_of(second)}
        self.others.append(JoinTableSource(table, columns))
        forward = {"secondary": table}
        backward = {"secondary": table}
        if first is second:  # SQLAlchemy cannot tell which column is which end.
            first_join = f"{first.name}.{first.key.name} == {table}.c.{first_column}"
            second_join = f"{second.name}.{second.key.name} == {table}.c.{second_column}"
            forward |= {"primaryjoin": first_join, "secondaryjoin": second_join}
            backward |= {"primaryjoin": second_join, "secondaryjoin": first_join}
        self._add_relationships(ends, [forward, backward])

    def _add_relationships(self, ends: list[End], options: list[dict[str, str]]) -> None:
        """Add a `relationship()` to the type at each end, with that end's `options`."""
        names = [source.free_name(snake_case(side.api_name)) for source, side in ends]
        for (source, side), name, back, own in zip(ends, names, names[::-1], options, strict=False):
            target = self.types[side.object_type_api_name]
            to_many = side.cardinality == "MANY"
            if len(ends) == 2:
                own = {"back_populates": back} | own
            source.links.append(RelationshipSource(name, target.name, to_many, not to_many, own))


def _holds_key(source: TypeDraft, side: _Side) -> bool:
    """Return whether this direction of a link follows a foreign key that `source` holds."""
    return side.cardinality == "ONE" and side.foreign_key_property_api_name in source.properties


def _key_of(target: TypeDraft) -> ForeignKeySource:
    return ForeignKeySource(f"{target.table}.{target.key.name}")
