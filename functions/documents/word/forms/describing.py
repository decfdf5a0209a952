"""Describes a form's fields for an outline, which shows each where it stands."""

from collections.abc import Iterator

from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element
from functions.documents.paragraphs.paragraph import is_deleted
from functions.documents.word.editing.editor import fields_by_story
from functions.documents.word.forms.field import FormField
from functions.documents.word.forms.form import form_of
from functions.documents.word.forms.legacy import LegacyList


def field_remarks(package: Package) -> Iterator[tuple[Element, str]]:
    """Yield what to say of each field, with the element at whose start to say it."""
    for name, entry in package.view(form_of).items():
        for field in entry.all:
            details = [field.kind, *field.details, *(["locked"] if entry.field.is_locked else [])]
            yield field.start, f"field {name!r} ({'; '.join(details)}){_state_of(field)}"
    for fields in package.view(fields_by_story).values():
        for each in fields.all:
            if each.kind == "MERGEFIELD" and not is_deleted(each.start):
                yield each.start, f"merge field {each.code.subject!r}"


def _state_of(field: FormField) -> str:
    """Return its value, unless the text that follows gives that."""
    if (value := field.value) is None:
        return ": empty"
    if isinstance(value, bool):
        return ": ticked" if value else ": not ticked"
    return f": {value!r}" if isinstance(field, LegacyList) else ""
