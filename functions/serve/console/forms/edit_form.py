"""The form that edits an object's properties."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from functions.actions.editing import EditObject, as_input
from functions.actions.seen_values import Outdated, version_of
from functions.present.values import text_of
from functions.serve.console.forms.annotations import (
    NO_DEFAULT,
    field_for_kind,
    member_for,
    optional,
)
from functions.serve.console.forms.containers import Struct
from functions.serve.console.forms.draft import Draft
from functions.serve.console.forms.field import Member
from functions.serve.console.forms.form import VALUES, OperationForm
from functions.serve.console.forms.references import Picker
from functions.serve.console.forms.scalars import Text
from functions.serve.console.templating import object_url
from functions.serve.console.visitor import Visitor
from ontology.errors import OntologyError
from ontology.schema.model import TypeSchema
from ontology.schema.object_type import ObjectType
from ontology.schema.properties import Property

_LONGEST_QUOTED = 2000


class EditForm(OperationForm):
    """Sets those properties of one object whose fields have been changed.

    For each property the draft has `~seen`, the version of the value that was shown, and `~shown`,
    the version of what its field gave before anything was typed.
    """

    def __init__(
        self, visitor: Visitor, type_schema: TypeSchema, key: Any, properties: Iterable[Property]
    ) -> None:
        self._type = type_schema
        self._key = key
        self.section = f"{type_schema.name} {text_of(key)}", object_url(type_schema.name, key)
        self.title = f"Edit {self.section[0]}"
        self.address = edit_url(type_schema.name, key)
        members = [self._member(visitor, each) for each in properties]
        self.fields = Struct(find_members=lambda: members)

    def new_draft(self, visitor: Visitor, found: ObjectType) -> Draft:
        """Return a draft with the object's values."""
        draft = Draft(visitor)
        for member in self.fields.members:
            name, value = f"{VALUES}.{member.name}", getattr(found, member.name)
            member.field.write(draft, name, as_input(value))
            draft.put(f"{name}~seen", version_of(value))
            draft.put(f"{name}~shown", _version_in(draft, member))
        return draft

    def operation(self, draft: Draft) -> EditObject:
        values, seen = {}, {}
        for member in self.fields.members:
            name = f"{VALUES}.{member.name}"
            if _version_in(draft, member) != draft.text(f"{name}~shown"):
                values[member.name] = self._checked(draft, member)
                seen[member.name] = draft.text(f"{name}~seen")
        return EditObject({"type": self._type.name, "key": self._key, "values": values}, seen)

    def place(self, error: OntologyError, draft: Draft) -> bool:
        if not isinstance(error, Outdated):
            return False
        for name, value in error.newer.items():
            draft.put(f"{VALUES}.{name}~seen", version_of(value))
            now = "empty" if value in (None, "") else f"“{text_of(value)[:_LONGEST_QUOTED]}”"
            draft.complain(
                f"{VALUES}.{name}",
                f"Someone has changed this since you opened the page. It is now {now}. "
                "If you go on, what you typed will replace that.",
            )
        return True

    def _checked(self, draft: Draft, member: Member) -> Any:
        """Return a field's value. If the property cannot hold it, record why in the draft."""
        name, problems = f"{VALUES}.{member.name}", len(draft.problems)
        value = member.field.read(draft, name)
        try:
            if value is not None and len(draft.problems) == problems:
                self._type.properties[member.name].kind.check(value)
        except ValueError as error:
            draft.complain(name, f"This cannot be stored: {str(error).removeprefix('Input ')}.")
        return value

    def _member(self, visitor: Visitor, subject: Property) -> Member:
        field = field_for_kind(subject.kind)
        for reference in self._type.references:
            if reference.property is subject and reference.target.name in visitor.types:
                field = Picker(type=reference.target)
        if isinstance(field, Text) and isinstance(subject.column.type, sa.Text):
            field = replace(field, is_long=True)
        field = optional(field) if subject.nullable else field
        description = subject.column.doc or subject.column.comment
        return member_for(subject.name, field, description, NO_DEFAULT)


def edit_url(type_name: str, key: object) -> str:
    """Return the address of the form that edits an object. Below its page are only its links."""
    return object_url(type_name, key).replace("/objects/", "/edit/", 1)


def _version_in(draft: Draft, member: Member) -> str:
    """Return the version of what a field gives, counting its problems, which are not recorded."""
    trial = Draft(draft.visitor, draft.entries)
    value = member.field.read(trial, f"{VALUES}.{member.name}")
    return version_of([value, [*trial.problems]])
