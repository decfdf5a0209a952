"""Tells a diff which fields of a form were filled in, with one line for each.

Filling a field changes its text, its format, its prompt flag, its bound data and its other places.
So the old document is filled in too, and the diff compares that with the new one. A field is only
explained in this way if the result is exactly what the new document has, so nothing is hidden.
"""

from contextlib import suppress

from lxml import etree

from functions.documents.compare.changes import ChangeKind, Difference
from functions.documents.errors import UnreadableFile
from functions.documents.opc.package import Package
from functions.documents.word.forms.control import ControlField
from functions.documents.word.forms.field import Value
from functions.documents.word.forms.form import Entry, form_of
from functions.documents.word.forms.values import Unsuitable

_MORE_THAN_TEXT = [
    f"{{*}}{name}"
    for name in ("tbl", "hyperlink", "fldSimple", "instrText", "oMath", "drawing", "ins", "del")
]
"""Filling a field can remove these, which the diff must then show."""


def filled_like(old: Package, new: Package) -> tuple[Package, list[Difference]]:
    """Return the old document with the new one's values in its fields, and a change for each."""
    with suppress(UnreadableFile):  # Bound data that is malformed is for `check` to report.
        had, has = old.view(form_of), new.view(form_of)
        # Once a field is added or removed, a name such as "Check1 #2" may mean another field.
        names = [x for x in has if _is_filled(had[x], has[x])] if list(had) == list(has) else []
        for _ in range(2):  # The second time, without those that did not come out the same.
            if not names:
                break
            filled = _with_values(old, {name: has[name].field.value for name in names})
            form = form_of(filled)
            same = [x for x in names if x in form and _state_of(form[x]) == _state_of(has[x])]
            if same == names:
                filled = Package(filled.snapshot(), old.filename)
                return filled, [_change(had[name], has[name]) for name in names]
            names = same
    return old, []


def _is_filled(old: Entry, new: Entry) -> bool:
    """Return whether a field has a new value that `fill_form` could have given it."""
    if old.field.kind != new.field.kind or (value := new.field.value) == old.field.value:
        return False
    markup = (element for entry in (old, new) for each in entry.all for element in each.markup)
    if any(next(each.iter(*_MORE_THAN_TEXT), None) is not None for each in markup):
        return False
    try:
        return not old.field.is_locked and old.field.checked(value) == value
    except Unsuitable:
        return False


def _with_values(package: Package, values: dict[str, Value]) -> Package:
    filled = Package(package.snapshot(), package.filename)
    form = form_of(filled)
    for name, value in values.items():
        form[name].write(value)
    filled.forget_views()
    return filled


def _state_of(entry: Entry) -> list[object]:
    """Return all that filling a field changes."""
    markup = (element for each in entry.all for element in each.markup)
    data = entry.field.bound_value if isinstance(entry.field, ControlField) else None
    xml = [etree.tostring(each, method="c14n", exclusive=True) for each in markup]
    return [*xml, data and data.read()]


def _change(old: Entry, new: Entry) -> Difference:
    before, after = (_shown(each.field.value) for each in (old, new))
    kind: ChangeKind = "text" if new.field.kind == "text" else "value"
    return Difference(new.field.address, kind, before, after, label=new.name)


def _shown(value: Value) -> str | None:
    if isinstance(value, bool):
        return "ticked" if value else "not ticked"
    return None if value is None else str(value)
