"""Recognises a delete and a create that give one object a new key, since no edit can do that."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence

from ontology.file_diffs import diffs_by_change
from ontology.media import Media
from ontology.plan import Change, FileDiff, Plan, files_among
from ontology.schema.model import Schema, TypeSchema
from ontology.values import to_wire


def halved_renames(
    plan: Plan, left_out: Sequence[Change], schema: Schema
) -> Iterator[tuple[Change, Change]]:
    """Yield the kept half of each rename whose other half is left out, and that other half.

    The delete alone would lose the object, and the create alone would double it.
    """
    gone = {each.target for each in left_out if not each.is_link}
    for alike in _alike(plan, schema):
        deletes = [each for each in alike if each.kind == "delete"]
        creates = [each for each in alike if each.kind == "create"]
        kept_deletes = [each for each in deletes if each.target not in gone]
        kept_creates = [each for each in creates if each.target not in gone]
        if len(kept_creates) < min(len(kept_deletes), len(creates)):
            other = next(each for each in creates if each.target in gone)
            yield from ((each, other) for each in kept_deletes)
        elif len(deletes) == len(creates) and len(kept_deletes) < len(kept_creates):
            other = next(each for each in deletes if each.target in gone)
            yield from ((each, other) for each in kept_creates)


def _alike(plan: Plan, schema: Schema) -> list[list[Change]]:
    """Group the deletes and creates of each type by what their objects hold."""
    groups = defaultdict(list)
    for change, diffs in zip(plan.changes, diffs_by_change(plan.changes, plan.diffs), strict=True):
        if change.kind in ("create", "delete"):
            for content in _contents(change, diffs, schema.types[change.type]):
                groups[change.type, content].append(change)
    return list(groups.values())


def _contents(
    change: Change, diffs: Mapping[str, FileDiff], type_schema: TypeSchema
) -> list[Hashable]:
    """Return the digests of an object's files and of those that they are edits of.

    For an object with no file, return its values, apart from the key and those with defaults.
    """
    values = change.before or change.after or {}
    if files := list(files_among(values).values()):
        sources = [Media.parse(x.derived_from) for x in diffs.values() if x.derived_from]
        return list(dict.fromkeys(each.file.sha256 for each in (*files, *sources)))
    own = {
        name: values[name]
        for name, each in type_schema.properties.items()
        if values.get(name) is not None and each is not type_schema.key and not each.has_default
    }
    return [to_wire(own)] if own else []
