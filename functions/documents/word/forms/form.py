"""Finds a document's fields, and gives each a name that filling it in does not change."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, ancestor_of, parent_of
from functions.documents.paragraphs.paragraph import is_deleted
from functions.documents.paragraphs.story import Story
from functions.documents.stories import stories_of
from functions.documents.word.forms.control import ControlField
from functions.documents.word.forms.controls import control_field
from functions.documents.word.forms.field import FormField, Value
from functions.documents.word.forms.legacy import legacy_fields
from functions.documents.word.revisions.marks import control_of

_MARKS_OF_REMOVAL = ("{*}customXmlDelRangeStart", "{*}customXmlMoveFromRangeStart")
"""They start the tracked deletion of a control, or its move away."""


class Entry(NamedTuple):
    """One value of a form, and the fields that show it."""

    name: str
    field: FormField
    """The one that is read, and that decides which values are taken."""
    others: list[FormField]
    """Its copy in a text box for older programs, and the controls bound to the same data."""

    @property
    def all(self) -> list[FormField]:
        return [self.field, *self.others]

    def write(self, value: Value) -> list[str]:
        """Show a value that its field has checked, and return notes on that."""
        for each in self.all:
            each.story.package.changed(each.story.part)
        remarks = self.field.write(value)
        for each in self.others:
            each.follow(self.field, value)
        return [f"The field {self.name!r} {remark}" for remark in remarks]


def form_of(package: Package) -> dict[str, Entry]:
    """Return a document's fields by name, in reading order. This is a `Package.view`."""
    groups: dict[Hashable, list[FormField]] = defaultdict(list)
    for story in package.view(stories_of):
        copies: Counter[Element] = Counter()
        for field in _fields_in(story):
            groups[_shared_data(field) or _place_of(field, copies)].append(field)
    form: dict[str, Entry] = {}
    seen: Counter[str] = Counter()
    for fields in groups.values():
        name = stem = _name_for(fields)
        while name in form:
            seen[stem] += 1
            name = f"{stem} #{seen[stem] + 1}"
        first = min(fields, key=lambda each: (each.is_locked, each.kind == "text"))
        form[name] = Entry(name, first, [each for each in fields if each is not first])
    return form


def _fields_in(story: Story) -> Iterator[FormField]:
    """Yield a story's fields in order. A control that holds other fields only groups them."""
    controls = (control_field(story, each) for each in story.root.iter("{*}sdt"))
    fields = {each.element: each for each in (*filter(None, controls), *legacy_fields(story))}
    groups = {outer for each in fields for outer in each.iterancestors("{*}sdt")}
    going = set(map(control_of, story.root.iter(*_MARKS_OF_REMOVAL)))
    for element in story.root.iter("{*}sdt", "{*}fldChar") if fields else ():
        if element in fields and not (element in groups or element in going or is_deleted(element)):
            yield fields[element]


def _shared_data(field: FormField) -> Hashable:
    """Return a key for the data that a control is bound to, even if the file lacks it yet."""
    if not isinstance(field, ControlField):
        return None
    binding = field.control.setting("dataBinding")
    return None if binding is None else field.bound_value or tuple(sorted(binding.items()))


def _place_of(field: FormField, copies: Counter[Element]) -> Hashable:
    """Return a key that a field in a text box shares with its copy, and no other field does."""
    version = ancestor_of(field.element, "Choice", "Fallback")
    if version is None:
        return field.element
    copies[version] += 1
    return parent_of(version), copies[version]


def _name_for(fields: list[FormField]) -> str:
    given = (name for each in fields for name in each.names)
    prompts = (each.prompt.name for each in fields if isinstance(each, ControlField))
    return next(given, "") or next(prompts, "") or fields[0].kind.capitalize()
