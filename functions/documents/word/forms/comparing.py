"""Tells a diff which fields of a form were filled in, with one line for each.

Filling a field changes its text, its format, its prompt flag, its bound data and its other places.
So the old document is filled in too, and the diff compares that with the new one. A field is only
explained in this way if the result is exactly what the new document has, so nothing is hidden.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress

from lxml import etree

from functions.documents.compare.changes import ChangeKind, Difference
from functions.documents.compare.parts.opaque import describe_bytes
from functions.documents.errors import UnreadableFile
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, tag_of
from functions.documents.stories import stories_of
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
        names = {x: y for x, y in _partners(had, has).items() if _is_filled(had[x], has[y])}
        for _ in range(2):  # The second time, without those that did not come out the same.
            if not names:
                break
            filled = _with_values(old, {x: has[y].field.value for x, y in names.items()})
            form = form_of(filled)
            same = {
                x: y
                for x, y in names.items()
                if x in form and _state_of(form[x]) == _state_of(has[y])
            }
            if same == names:
                filled = Package(filled.snapshot(), old.filename)
                return filled, [_change(had[x], has[y]) for x, y in names.items()]
            names = same
    return old, []


def tracked_fillings(old: Package, new: Package, rejected: Package, accepted: Package) -> set[str]:
    """Return the content controls that new tracked changes fill in, and that rejecting restores."""
    if not 0 < _count_controls(old) == _count_controls(new):  # Or the changes replace whole ones.
        return set()
    _, changes = filled_like(old, accepted)
    if not changes:
        return set()
    had, has, restored, filled = (each.view(form_of) for each in (old, new, rejected, accepted))
    if not list(had) == list(has) == list(restored):
        return set()
    return {
        name
        for name in (each.label for each in changes if each.label)
        if all(isinstance(each, ControlField) for each in had[name].all)
        and _shown_by(had[name]) == _shown_by(restored[name]) != _shown_by(filled[name])
    }


def _partners(had: Mapping[str, Entry], has: Mapping[str, Entry]) -> dict[str, str]:
    """Return the name in the new form of each field of the old one that is surely still there."""
    if list(had) == list(has):
        return {name: name for name in had}
    # Once a field is added or removed, a name such as "Check1 #2" may mean another field.
    old, new = _names_by_id(had), _names_by_id(has)
    return {name: new[id] for id, name in old.items() if id in new}


def _names_by_id(form: Mapping[str, Entry]) -> dict[str, str]:
    """Return the names of the content controls that have an id of their own."""
    names = defaultdict(list)
    for name, entry in form.items():
        for id in entry.field.element.iterfind("{*}sdtPr/{*}id"):
            names["".join(id.values())].append(name)
    return {id: found[0] for id, found in names.items() if len(found) == 1}


def _count_controls(package: Package) -> int:
    return sum(1 for story in package.view(stories_of) for _ in story.root.iter("{*}sdt"))


def _shown_by(entry: Entry) -> list[object]:
    """Return what a field's content controls hold, however their text is split into runs."""
    contents = (x for each in entry.all for x in each.element.iterfind("{*}sdtContent"))
    return [piece for each in contents for piece in _pieces_in(each)]


def _pieces_in(parent: Element) -> Iterator[object]:
    """Yield each character or other thing in an element, with the format of its run."""
    format = [_xml_of(each) for each in parent.iterfind("{*}rPr/*")]
    for node in parent.iterchildren("{*}*"):
        if tag_of(node) == "t":
            yield from ((character, format) for character in node.text or "")
        elif tag_of(node) in ("p", "r", "tc", "tr"):
            yield from _pieces_in(node)
            if tag_of(node) != "r":
                yield tag_of(node)
        elif tag_of(node) != "rPr":
            yield _xml_of(node), format


def _xml_of(element: Element) -> bytes:
    return etree.tostring(element, method="c14n", exclusive=True)


def _is_filled(old: Entry, new: Entry) -> bool:
    """Return whether a field has a new value that `fill_form` could have given it."""
    if old.field.kind != new.field.kind or (value := new.field.value) == old.field.value:
        return False
    markup = (element for entry in (old, new) for each in entry.all for element in each.markup)
    more = (found for each in markup for found in each.iter(*_MORE_THAN_TEXT))
    if any(new.field.kind != "picture" or not _is_picture(each) for each in more):
        return False
    try:
        return not old.field.is_locked and old.field.checked(value) == value
    except Unsuitable:
        return False


def _is_picture(element: Element) -> bool:
    return tag_of(element) == "drawing" and element.find("*/*/*/{*}pic") is not None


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
    return [*map(_xml_of, markup), data and data.read()]


def _change(old: Entry, new: Entry) -> Difference:
    before, after = (_shown(each.field.value) for each in (old, new))
    kind: ChangeKind = "text" if new.field.kind == "text" else "value"
    return Difference(new.field.address, kind, before, after, label=new.name)


def _shown(value: Value) -> str | None:
    if isinstance(value, bool):
        return "ticked" if value else "not ticked"
    if isinstance(value, bytes):
        return f"a picture of {describe_bytes(value)}"
    return None if value is None else str(value)
