"""`form_fields` and `fill_form`, which read and fill in a Word form."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from functions.documents.errors import CannotEdit
from functions.documents.files import Edited, File
from functions.documents.opc.package import Package
from functions.documents.opc.xml import tag_of, word_attribute
from functions.documents.opening import Edit
from functions.documents.pdf.document import Pdf, open_office_or_pdf
from functions.documents.word.editing.repairs import DocumentRepairs
from functions.documents.word.forms.control import ControlField
from functions.documents.word.forms.field import FormField, Value
from functions.documents.word.forms.form import Entry, form_of
from functions.documents.word.forms.legacy import LegacyField
from functions.documents.word.forms.values import Unsuitable
from ontology.errors import InvalidValue, brief, bulleted, listing, no_such


def form_fields(file: File) -> dict[str, Any]:
    """Return the value of each content control and legacy form field of a Word file, by name.

    A value is a text, a number, a date, True or False, or a picture's bytes. It is None while the
    field is empty or shows its prompt. `outline` shows each field in place, with what it takes.
    The fields of a PDF's form are read too.
    """
    opened = open_office_or_pdf(file)
    if isinstance(opened, Pdf):
        return {each.name: each.value for page in opened.pages for each in page.fields}
    return {name: each.field.value for name, each in _form_in(opened).items()}


def fill_form(file: File, values: Mapping[str, Any], track: bool = False) -> Edited:
    """Fill in the fields that `form_fields` names, with their bound data. None empties a field."""
    if not isinstance(values, Mapping):
        raise InvalidValue(f"The values are a dict of names and values, not {brief(values)}.")
    edit = Edit(file, track)
    package = edit.package
    form = _form_in(package)
    given = _by_listed_name(values, form, package.label)
    changes = _checked_changes(given, form)
    if not changes:
        return edit.result()
    fields = [each for name in changes for each in form[name].all]
    notes = [*_notes_on_namesakes(changes, given, form), *_notes_on_calculation(form)]
    allowed_by = ["forms", *(["readOnly", "comments"] if _are_exceptions(fields) else [])]
    edit.resized.append("a field")
    repairs = [DocumentRepairs(story) for story in dict.fromkeys(x.story for x in fields)]
    notes += (note for name, value in changes.items() for note in form[name].write(value))
    notes += (note for each in repairs for note in each.apply([]))
    package.forget_views()
    notes += _notes_on_formats(changes, package.view(form_of))
    return edit.result(notes, allowed_by=allowed_by)


def _form_in(package: Package) -> dict[str, Entry]:
    if package.kind != "document":
        raise InvalidValue(
            f"{package.label} is a {package.kind}, and only a Word document has form fields. Use "
            "set_cells or set_text, or fill for a template with tags."
        )
    return package.view(form_of)


def _by_listed_name(
    values: Mapping[str, Any], form: dict[str, Entry], label: str
) -> dict[str, Any]:
    """Return the values under the names in `form`. A control's title can stand for its tag."""
    if values and not form:
        raise InvalidValue(
            f"{label} has no content controls or form fields. Use fill for tags such as "
            "{{ name }}, and replace or set_text for blanks that are plain text."
        )
    titled = defaultdict(list)
    for name, entry in form.items():
        for title in {title for each in entry.all for title in each.names}:
            titled[title].append(name)
    given: dict[str, Any] = {}
    for typed, value in values.items():
        names = [typed] if typed in form else titled[typed]
        if not names:
            raise InvalidValue(no_such(label, "form field", typed, form))
        if len(names) > 1:
            raise InvalidValue(f"Several fields are titled {typed!r}. Use {_listed(names)}.")
        if given.setdefault(names[0], value) is not value and given[names[0]] != value:
            raise InvalidValue(f"{typed!r} is given twice, as it is {names[0]!r}. Give one value.")
    return given


def _checked_changes(given: dict[str, Any], form: dict[str, Entry]) -> dict[str, Value]:
    """Return the values that differ from the present ones. Refuse all that are wrong at once."""
    changes, faults = {}, []
    for name, value in given.items():
        field = form[name].field
        if type(value) is type(present := field.value) and value == present:
            continue  # Even if the field would not take it now.
        try:
            if (checked := field.checked(value)) != present:
                changes[name] = checked
        except Unsuitable as wanted:
            faults.append(f"{name!r} at {field.address} takes {wanted}, not {brief(value)}.")
    if faults:
        raise InvalidValue(bulleted("The form was not filled in. Correct these values:", faults))
    if locked := [name for name in changes if form[name].field.is_locked]:
        raise CannotEdit(
            f"The form's author has locked {_listed(locked)}. Leave that out of the values or, to "
            "change its text all the same, use replace."
        )
    return changes


def _are_exceptions(fields: list[FormField]) -> bool:
    """Return whether all are in ranges that everyone may edit, although the rest is protected."""
    outside = {each.element for each in fields}
    for story in {each.story for each in fields}:
        ranges: set[str | None] = set()
        for each in story.root.iter("{*}permStart", "{*}permEnd", "{*}sdt", "{*}fldChar"):
            if word_attribute(each, "edGrp") == "everyone":
                ranges.add(word_attribute(each, "id"))
            elif tag_of(each) == "permEnd":
                ranges.discard(word_attribute(each, "id"))
            if ranges:
                outside -= {each, *each.iterancestors("{*}sdt")}
    return not outside


def _notes_on_namesakes(
    changes: dict[str, Value], given: dict[str, Any], form: dict[str, Entry]
) -> Iterator[str]:
    """Controls that share a tag often want one value, which the bare tag does not give them."""
    left = defaultdict(list)
    for name, entry in form.items():
        if isinstance(entry.field, ControlField) and entry.field.names and name not in given:
            left[entry.field.names[0]].append(name)
    for name in (each for each in changes if each in left):
        yield (
            f"Only the first field named {name!r} was filled in. To fill the others, give "
            f"{_listed(left[name])} too."
        )


def _notes_on_calculation(form: dict[str, Entry]) -> Iterator[str]:
    fields = {name: each.field for name, each in form.items()}
    if names := [n for n, x in fields.items() if isinstance(x, LegacyField) and x.is_calculated]:
        yield f"Word calculates {_listed(names)}, whose old result stays until it updates fields."


def _notes_on_formats(changes: dict[str, Value], filled: dict[str, Entry]) -> Iterator[str]:
    """Yield a note for each value that a field's format has changed, as by rounding it."""
    for name, value in changes.items():
        if name in filled and (held := filled[name].field.value) != value:
            yield f"The field {name!r} has made {brief(str(value))} into {brief(str(held))}."


def _listed(names: list[str]) -> str:
    return listing([repr(each) for each in names], 10)
