"""Gives the base and the source the target's ids for notes, comments and bookmarks."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import count

from functions.documents.editing.identifiers import attribute_values
from functions.documents.opc.package import Package
from functions.documents.opc.xml import (
    Element,
    ancestor_of,
    qualified,
    remove,
    tag_of,
    word_attribute,
)
from functions.documents.paragraphs.locating import is_separator
from functions.documents.word.editing.notes import COMMENT_ANCHORS
from functions.documents.word.merging.id_spaces import (
    Entry,
    IdSpace,
    elements_in,
    story_parts,
    translate,
)
from functions.documents.word.merging.markup import to_the_minute
from functions.documents.word.parts import part_of
from functions.documents.word.redlining.versions import ANCHORS

RANGE_STARTS = sorted(each for each in ANCHORS - COMMENT_ANCHORS if each.endswith("Start"))

_LEADING_CHARACTERS = 30

Versions = tuple[Package, Package, Package]
"""The base, the source and the target."""


def share_annotation_ids(versions: Versions) -> None:
    """Alter the base and the source so that what they share with the target has its ids."""
    for package in versions:
        _remove_cursor(package)
    _rename_rival_ranges(versions)
    ids = IdSpace(word_ids(versions[2]))
    _share_notes(versions, "comment", ids, COMMENT_ANCHORS)
    for start in RANGE_STARTS:
        entries = (list(_ranges(package, start)) for package in versions)
        for package, new_ids in zip(versions, ids.share(*entries), strict=False):
            ends = (start, start.replace("Start", "End"))
            translate(package, story_parts(package), ends, "id", new_ids)
    for kind in ("footnote", "endnote"):
        separators = (x for each in versions for x in _listed(each, kind) if is_separator(x))
        ids = IdSpace(word_attribute(each, "id") or "" for each in separators)
        _share_notes(versions, kind, ids, {f"{kind}Reference"})


def word_ids(package: Package) -> list[str]:
    """Return every `w:id` in a document's stories."""
    name = qualified(package.xml(package.main), "id")
    return [x for part in story_parts(package) for x in attribute_values(package.xml(part), name)]


def characters_in(element: Element | None) -> str:
    """Return all the text in an element, even what a tracked change deletes."""
    nodes = () if element is None else element.iter("{*}t", "{*}delText")
    return "".join(each.text or "" for each in nodes)


def _remove_cursor(package: Package) -> None:
    """Remove the bookmark in which Word remembers the place of the last edit."""
    for part in story_parts(package):
        marks = list(elements_in(package, [part], ("bookmarkStart", "bookmarkEnd")))
        ids = {word_attribute(x, "id") for x in marks if word_attribute(x, "name") == "_GoBack"}
        for each in marks:
            if word_attribute(each, "id") in ids:
                remove(each)


def _rename_rival_ranges(versions: Versions) -> None:
    """Rename the source's new hidden bookmarks and moves whose names the target uses elsewhere."""
    base, source, target = map(_places_by_name, versions)
    taken = {*base, *source, *target}
    names = {}
    for name in sorted(source.keys() & target.keys() - base.keys()):
        if name.startswith(("_", "move")) and source[name] != target[name]:
            names[name] = next(x for number in count(1) if (x := f"{name}{number}") not in taken)
            taken.add(names[name])
    package = versions[1]
    parts = story_parts(package)
    translate(package, parts, RANGE_STARTS, "name", names)
    translate(package, parts, ["hyperlink"], "anchor", names)
    for field in elements_in(package, parts if names else [], ("instrText", "fldSimple")):
        if (code := word_attribute(field, "instr")) is not None:
            field.set(qualified(field, "instr"), _redirected(code, names))
        else:
            field.text = _redirected(field.text or "", names)


def _redirected(code: str, names: dict[str, str]) -> str:
    return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), code)


def _places_by_name(package: Package) -> dict[str, str]:
    starts = elements_in(package, story_parts(package), RANGE_STARTS)
    named = ((word_attribute(each, "name"), each) for each in starts)
    return {name: characters_in(ancestor_of(each, "p")) for name, each in named if name}


def _ranges(package: Package, tag: str) -> Iterator[Entry]:
    seen: Counter[object] = Counter()
    for start in elements_in(package, story_parts(package), [tag]):
        details = (word_attribute(start, x) for x in ("author", "ed", "edGrp"))
        name = word_attribute(start, "name") or tuple(details)
        seen[name] += 1
        place = characters_in(ancestor_of(start, "p")) if isinstance(name, tuple) else ""
        yield Entry(word_attribute(start, "id") or "", ((name, place), (name, seen[name])))


def _listed(package: Package, kind: str) -> list[Element]:
    part = part_of(package, f"{kind}s")
    return package.xml(part).findall(f"{{*}}{kind}") if part else []


def _share_notes(versions: Versions, kind: str, ids: IdSpace, anchors: set[str]) -> None:
    entries = (_notes(package, kind) for package in versions)
    for package, new_ids in zip(versions, ids.share(*entries), strict=False):
        translate(package, story_parts(package), {kind, *anchors}, "id", new_ids)


def _notes(package: Package, kind: str) -> list[Entry]:
    """Return the footnotes, endnotes or comments, in the order in which they are referred to."""
    notes = {
        word_attribute(x, "id") or "": x for x in _listed(package, kind) if not is_separator(x)
    }
    places = dict(_references(package, f"{kind}Reference")) if notes else {}
    entries = []
    for id in (each for each in places | notes if each in notes):
        note, place = notes[id], places.get(id)
        text, date = characters_in(note), word_attribute(note, "date") or ""
        signature = word_attribute(note, "author"), to_the_minute(date)
        keys = ((signature, text, place), (signature, text), place and (signature, place))
        entries.append(Entry(id, keys, text))
    return entries


def _references(package: Package, tag: str) -> Iterator[tuple[str, str]]:
    """Yield the id in each reference, with the last characters before it."""
    before = ""
    for each in elements_in(package, story_parts(package), ("t", "delText", tag)):
        if tag_of(each) == tag:
            yield word_attribute(each, "id") or "", before
        else:
            before = (before + (each.text or ""))[-_LEADING_CHARACTERS:]
