"""A project's types from a saved reply of Foundry's `fullMetadata` route."""

import keyword
from collections import defaultdict
from contextlib import suppress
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
from ontology.values import faults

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
    model_config = ConfigDict(alias_generator=to_camel)


class _Field(_Model):
    data_type: "_DataType"
    api_name: str = ""
    description: str | None = None


class _DataType(_Model):
    type: str
    sub_type: "_DataType | None" = None
    struct_field_types: list[_Field] = []


class _Type(_Model):
    api_name: str
    description: str | None = None
    primary_key: str
    properties: dict[str, _Field]


class _Side(_Model):
    api_name: str
    object_type_api_name: str
    cardinality: str
    foreign_key_property_api_name: str | None = None
    link_type_rid: str


class _WithLinks(_Model):
    object_type: _Type
    link_types: list[_Side] = []


class _Metadata(_Model):
    object_types: dict[str, _WithLinks]


End = tuple[TypeDraft, _Side]
"""A type, and a link as it leaves that type."""


def is_metadata(path: Path) -> bool:
    with suppress(OSError):
        is_json = path.suffix.lower() == ".json"
        return is_json and all(x in path.read_bytes() for x in (b'"objectTypes"', b'"primaryKey"'))
    return False


def from_metadata(path: Path, taken: list[str]) -> Origin:
    try:
        object_types = _Metadata.model_validate_json(
            path.read_text("utf-8-sig")
        ).object_types.values()
    except ValueError as error:
        place, reason = faults(error)[0] if isinstance(error, ValidationError) else ("", str(error))
        raise BadInput(f"{path} is no whole fullMetadata reply. {place}: {reason}.") from None
    if clashes := sorted({each.object_type.api_name for each in object_types} & {*taken}):
        raise BadInput(f"The project already has {listing(clashes)}, so nothing was written.")
    builder = _DeclarationBuilder()
    for each in object_types:
        builder.add_type(each.object_type)
    if not builder.types:
        raise BadInput(" ".join([f"{path} has no type that can be declared.", *builder.notes]))
    links: dict[str, list[End]] = defaultdict(list)
    for each in object_types:
        for side in each.link_types if each.object_type.api_name in builder.types else ():
            links[side.link_type_rid].append((builder.types[each.object_type.api_name], side))
    for ends in links.values():
        builder.add_link(ends)
    types = [each.finished() for each in builder.types.values()]
    return Origin([*builder.others, *types], notes=builder.notes)


@dataclass
class _DeclarationBuilder:
    types: dict[str, TypeDraft] = field(default_factory=dict)
    """By API name, as are their properties."""
    others: list[Declaration] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add_type(self, foundry_type: _Type) -> None:
        name, key = foundry_type.api_name, foundry_type.properties.get(foundry_type.primary_key)
        if key is None or key.data_type.type not in _ANNOTATIONS:
            self.notes.append(f"Skipped {name!r}, whose primary key cannot be stored.")
            return
        if not name.isidentifier() or keyword.iskeyword(name):
            [name] = class_names([name], self.types)
        draft = self.types[foundry_type.api_name] = TypeDraft(
            name, snake_case(name), foundry_type.description, {}
        )
        given = sorted(foundry_type.properties, key=lambda each: each != foundry_type.primary_key)
        for api_name, own in zip(given, property_names(given), strict=True):
            each, is_key = foundry_type.properties[api_name], api_name == foundry_type.primary_key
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
        ends.sort(key=lambda end: not _holds_key(*end))
        source, side = ends[0]
        target = self.types.get(side.object_type_api_name)
        if target and _holds_key(source, side):
            self._link_by_foreign_key(ends, target)
        elif len(ends) == 2 and all(each.cardinality == "MANY" for _, each in ends):
            self._link_by_join_table(ends)
        else:
            self.notes.append(f"Skipped the link {source.name}.{side.api_name}: an end is missing.")

    def _hint(self, data_type: _DataType, struct: str) -> str | None:
        if data_type.type == "array" and data_type.sub_type:
            return (element := self._hint(data_type.sub_type, struct)) and f"list[{element}]"
        if data_type.type != "struct":
            return _ANNOTATIONS.get(data_type.type)
        if not (fields := data_type.struct_field_types):
            return "dict[str, Any]"
        names = property_names(each.api_name for each in fields)
        options = (self._hint(x.data_type, struct + x.api_name.title()) or "Any" for x in fields)
        self.others.append(StructSource(struct, dict(zip(names, options, strict=True))))
        return struct

    def _link_by_foreign_key(self, ends: list[End], target: TypeDraft) -> None:
        holder, side = ends[0]
        held = holder.properties[api_name := side.foreign_key_property_api_name or ""]
        holder.properties[api_name] = replace(held, foreign_key=_key_of(target))
        shared = {"foreign_keys": f"{holder.name}.{held.name}"}
        remote = {"remote_side": f"{target.name}.{target.key.name}"} if holder is target else {}
        self._add_relationships(ends, [shared | remote, shared])

    def _link_by_join_table(self, ends: list[End]) -> None:
        (first, side), (second, _) = ends
        table = f"{first.table}_{property_names([side.api_name])[0]}"
        columns = [f"{first.table}_key", f"{'other_' * (first is second)}{second.table}_key"]
        self.others.append(
            JoinTableSource(table, dict(zip(columns, map(_key_of, (first, second)), strict=True)))
        )
        joins = [
            f"{end.name}.{end.key.name} == {table}.c.{column}"
            for end, column in zip((first, second), columns, strict=True)
        ]
        ways = [{"primaryjoin": a, "secondaryjoin": b} for a, b in (joins, joins[::-1])]
        self._add_relationships(
            ends, [{"secondary": table} | (x if first is second else {}) for x in ways]
        )

    def _add_relationships(self, ends: list[End], options: list[dict[str, str]]) -> None:
        names = [source.free_name(snake_case(side.api_name)) for source, side in ends]
        for (source, side), name, back, own in zip(ends, names, names[::-1], options, strict=False):
            target, to_many = self.types[side.object_type_api_name], side.cardinality == "MANY"
            own = {"back_populates": back} | own if len(ends) == 2 else own
            source.links.append(RelationshipSource(name, target.name, to_many, not to_many, own))


def _holds_key(source: TypeDraft, side: _Side) -> bool:
    return side.cardinality == "ONE" and side.foreign_key_property_api_name in source.properties


def _key_of(target: TypeDraft) -> ForeignKeySource:
    return ForeignKeySource(f"{target.table}.{target.key.name}")
