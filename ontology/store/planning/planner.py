"""Turns edits into the exact changes that they mean on one snapshot."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from ontology.edits import Draft, EditRecord, MergedEdits, merge_record
from ontology.errors import (
    AlreadyExists,
    InvalidEdits,
    InvalidValue,
    NothingToEdit,
    OntologyError,
    UnknownName,
    bulleted,
    counted,
    listing,
)
from ontology.media import Media, UploadSource
from ontology.plan import Change, Plan, Target, Values
from ontology.query.predicates import In
from ontology.query.select import Select
from ontology.schema.links import Reference
from ontology.schema.model import TypeSchema
from ontology.store.planning.defaults import Defaults
from ontology.store.planning.generated_keys import with_keys
from ontology.store.planning.integrity import broken_references, by_type
from ontology.store.planning.links import missing_ends, planned_links
from ontology.store.planning.permissions import Permissions
from ontology.store.planning.redaction import Redactor
from ontology.store.read.reader import Reader
from ontology.uploads import Upload
from ontology.values import NewKey


def make_plan(action: str, records: Iterable[EditRecord], snapshot: Reader) -> Plan:
    """Return the plan for an action's edits, with defaults and cascades worked out.

    Raise `InvalidEdits` with all the problems at once, so that one retry can mend them.
    """
    return _Planner(snapshot, action).plan(records)


def refusal(problems: list[str], kind: type[InvalidEdits] = InvalidEdits) -> InvalidEdits:
    """Return one error that lists these problems."""
    if len(problems) == 1:
        return kind(f"{problems[0]} Nothing was changed.")
    heading = f"The edits have {counted(len(problems), 'problem')}, so nothing was changed:"
    return kind(bulleted(heading, problems))


def _needed(type_schema: TypeSchema, drafts: list[Draft]) -> set[str] | None:
    """Return the stored properties that planning these drafts reads, or None for all of them."""
    if type_schema.onupdate_properties or any(draft.kind == "delete" for draft in drafts):
        return None
    return {name for draft in drafts if draft.kind == "edit" for name in draft.values}


def _folded(name: str) -> str:
    """Return the same text for a name in snake_case and in camelCase, as an edit may use either."""
    return name.replace("_", "").lower()


class _Planner:
    """Makes one plan, and collects the problems that it finds on the way."""

    def __init__(self, snapshot: Reader, action: str) -> None:
        self._action = action
        self._permissions = Permissions(snapshot, action) if snapshot.access.user else None
        self._automatic: dict[Target, list[str]] = defaultdict(list)
        self._snapshot = snapshot
        self._redactor = Redactor(snapshot)
        self._defaults = Defaults(snapshot)
        self._merged = MergedEdits()
        self._stored: dict[TypeSchema, dict[Any, Values]] = defaultdict(dict)
        self._uploads: dict[UploadSource, Upload] = {}
        self._default_keys: dict[NewKey, Any] = {}
        self._problems: list[str] = []
        self._kind = InvalidEdits
        self._unchanged_assignments: dict[tuple[TypeSchema, str], list[Any]] = defaultdict(list)

    def plan(self, records: Iterable[EditRecord]) -> Plan:
        for record in records:
            try:
                merge_record(record, self._merged, self._snapshot.schema)
            except (InvalidEdits, InvalidValue, UnknownName) as error:
                self._problems.append(self._explain_bad_record(record, error))
        if self._permissions:
            self._permissions.check_drafts(self._merged.drafts.values())
        self._load_stored_values()
        self._cascade()
        changes = list(self._changes())
        objects = by_type(changes, self._snapshot)
        self._problems += broken_references(objects, self._snapshot)
        links = ((link, pair) for link, pair, _ in self._merged.links())
        self._problems += missing_ends(links, objects, self._snapshot)
        if self._problems:
            raise refusal(self._problems, self._kind)
        changes += planned_links(self._merged, objects, self._snapshot)
        uploads = list(self._uploads.values())
        warnings = list(self._warnings())
        plan = Plan(self._action, changes, warnings, uploads=uploads, automatic=self._automatic)
        plan = with_keys(self._with_reads(plan), self._default_keys)
        if not self._permissions:
            return plan
        self._permissions.check_before(plan)
        return self._permissions.concealing(plan)

    def _explain_bad_record(self, record: EditRecord, error: OntologyError) -> str:
        """Return the error's message, or a vaguer one if it might name something hidden."""
        if isinstance(error, UnknownName):  # It lists only the names that the user may see.
            return error.message
        _, type_name, _, fields = record
        type_schema = self._snapshot.schema.types[type_name]
        if not self._redactor.shows_type(type_name):
            return "An edit of an object of a hidden type is not valid."
        declared = {*type_schema.properties, *type_schema.links}
        hidden = {_folded(name) for name in declared if not self._redactor.shows(type_name, name)}
        if hidden.intersection(map(_folded, fields)):
            return f"An edit of {type_name} that involves a hidden property is not valid."
        return error.message

    def _with_reads(self, plan: Plan) -> Plan:
        """Return the plan with the reads that its commit must check.

        An assignment that changes nothing is left out of the plan. That relies on the stored value,
        so it counts as a read.
        """
        snapshot = self._snapshot
        if snapshot.reads is None:
            return plan
        for (type_schema, name), keys in self._unchanged_assignments.items():
            where = In(type_schema.name, type_schema.key.name, tuple(keys))
            for _page in snapshot.scan(Select(type_schema.name, where, properties=(name,))):
                pass  # The snapshot records the scan as it is read.
        return replace(plan, reads=list(snapshot.reads), version=snapshot.version)

    def _load_stored_values(self) -> None:
        """Load the stored values of the objects that the edits touch."""
        drafts: dict[TypeSchema, list[Draft]] = defaultdict(list)
        for draft in self._merged.drafts.values():
            drafts[draft.type].append(draft)
        for type_schema, alike in drafts.items():
            keys = [draft.key for draft in alike]
            if self._permissions:  # A hidden object looks absent, but its key is still taken.
                seen = self._snapshot.existing(type_schema, keys)
                keys = [each.key for each in alike if each.key in seen or each.kind == "create"]
            rows = self._snapshot.rows_with_value(
                type_schema.key, keys, _needed(type_schema, alike)
            )
            self._stored[type_schema] = {row[type_schema.key.name]: row for row in rows}

    def _cascade(self) -> None:
        """Add the deletes and edits that follow from the deletes, until no more follow."""
        deleted = [draft for draft in self._merged.drafts.values() if draft.kind == "delete"]
        while deleted:
            keys: dict[Reference, list[Any]] = defaultdict(list)
            for draft in (each for each in deleted if each.key in self._stored[each.type]):
                for reference in draft.type.referrers:
                    keys[reference].append(draft.key)
            deleted = [draft for each in keys.items() for draft in self._follow(*each)]

    def _follow(self, reference: Reference, deleted_keys: list[Any]) -> Iterator[Draft]:
        """Apply a foreign key's ON DELETE rule to the objects that hold it. Yield new deletes."""
        if reference.on_delete == "refuse":
            return
        holder = reference.holder
        name = reference.property.name
        rows = list(self._snapshot.rows_with_value(reference.property, deleted_keys))
        if self._permissions:
            self._permissions.check_cascade(holder, name, [row[holder.key.name] for row in rows])
        for row in rows:
            key = row[holder.key.name]
            draft = self._merged.drafts.get((holder, key))
            if draft and (draft.kind != "edit" or name in draft.values):
                continue  # The code has decided what becomes of this object.
            self._stored[holder][key] = row
            if reference.on_delete == "cascade":
                yield self._merged.open("delete", holder, key)
            else:
                self._merged.open("edit", holder, key).values[name] = None

    def _changes(self) -> Iterator[Change]:
        for draft in self._merged.drafts.values():
            try:
                if change := self._change(draft, self._stored[draft.type].get(draft.key)):
                    yield change
            except (InvalidEdits, InvalidValue, UnknownName) as error:
                if isinstance(error, InvalidEdits) and not self._problems:
                    self._kind = type(error)
                self._problems.append(error.message)

    def _change(self, draft: Draft, stored: Values | None) -> Change | None:
        """Return the change that a draft makes to a stored object, or None if it makes none."""
        if draft.kind == "create":
            if stored is not None:
                raise AlreadyExists(f"{draft} already exists. Use edit(), or another key.")
            return Change("create", draft.type.name, draft.key, None, self._created(draft))
        if stored is None:
            if not self._redactor.shows_type(draft.type.name):
                raise NothingToEdit(
                    f"The edits {draft.kind} an object of a hidden type. Ask the project's owner."
                )
            raise NothingToEdit(
                f"{draft} does not exist, so there is nothing to {draft.kind}. Check the key"
                + (", or use create()." if draft.kind == "edit" else ".")
            )
        key = stored[draft.type.key.name]  # The stored spelling: 1.0 finds the decimal 1.00.
        if draft.kind == "delete":
            return Change("delete", draft.type.name, key, stored, None)
        after = self._edited(draft, stored)
        before = {name: stored[name] for name in after}
        return Change("edit", draft.type.name, key, before, after) if after else None

    def _created(self, draft: Draft) -> Values:
        """Return every value of a new object, with its defaults."""
        values = {draft.type.key.name: draft.key, **self._traced(draft.values)}
        properties = draft.type.properties
        for name, each in properties.items():
            if name not in values and each.has_default:
                values[name] = self._defaults.on_create(each, values)
                self._note_automatic(draft, name)
        if isinstance(draft.key, NewKey) and not draft.type.has_generated_key:
            self._default_keys[draft.key] = self._defaults.on_create(draft.type.key, values)
        self._check_required(draft, values)
        return {name: values.get(name) for name in properties}

    def _check_required(self, draft: Draft, values: Values) -> None:
        required = [name for name, each in draft.type.properties.items() if not each.nullable]
        missing = [name for name in required if name not in values]
        shown = [name for name in missing if self._redactor.shows(draft.type.name, name)]
        if shown:
            self._problems.append(
                f"{draft} lacks the required {', '.join(shown)}. Give create() a value."
            )
        if len(shown) < len(missing):
            self._problems.append(
                f"{draft} needs a value for a property that is hidden from you. Ask the project's "
                "owner to give that property a default."
            )

    def _edited(self, draft: Draft, stored: Values) -> Values:
        """Return the values that an edit really changes, with the `onupdate` values that follow."""
        assigned = self._traced(draft.values)
        changed = {name: value for name, value in assigned.items() if value != stored[name]}
        if self._snapshot.reads is not None:
            for name in assigned.keys() - changed.keys():
                self._unchanged_assignments[draft.type, name].append(draft.key)
        if changed:
            for each in draft.type.onupdate_properties:
                if each.name not in changed:
                    changed[each.name] = self._defaults.on_update(each, stored | changed)
                    self._note_automatic(draft, each.name)
        return changed

    def _note_automatic(self, draft: Draft, name: str) -> None:
        """Record that a default or `onupdate` set this property, so that grants do not bind it."""
        if self._permissions:
            self._automatic[draft.type.name, draft.key].append(name)

    def _traced(self, values: Values) -> Values:
        """Check that each file among the values exists, and collect the uploads among them."""
        return {
            name: self._trace(value) if isinstance(value, Media) else value
            for name, value in values.items()
        }

    def _trace(self, media: Media) -> Media:
        if upload := self._snapshot.check_source(media):
            self._uploads[upload.source] = upload
        return type(media)(media.source, media.file, self._snapshot)

    def _warnings(self) -> Iterator[str]:
        uploads = self._snapshot.uploads.own.values()
        unused = [repr(each.file.filename) for each in uploads if each.source not in self._uploads]
        if unused:
            yield (
                f"The upload {listing(unused)} was never assigned to a property, so it is not "
                "stored. Assign what upload_media returns to a media property of an editable."
            )
