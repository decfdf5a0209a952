"""Copies and removes footnotes, endnotes and comments along with the text that refers to them."""

from collections.abc import Iterator
from copy import deepcopy

from functions.documents.editing.copying import drop_unused, relationships_in_use
from functions.documents.editing.identifiers import Copy, NewIds, named, renumber
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, qualified, remove, word_attribute
from functions.documents.word.parts import ensure_part

COMMENT_ANCHORS = {"commentRangeStart", "commentRangeEnd", "commentReference"}


def referenced(root: Element, kind: str) -> list[str]:
    """Return the ids that a story refers to, of a kind: "footnote", "endnote" or "comment"."""
    return [word_attribute(each, "id") or "" for each in root.iter(f"{{*}}{kind}Reference")]


def rebuild_notes(package: Package, root: Element, kind: str, copies: list[Copy]) -> list[Copy]:
    """Give each reference in the body a footnote or an endnote of its own, and drop the others.

    They are numbered in order, as LibreOffice needs. Return the elements of the new notes.
    """
    parts = package.related(package.main, f"{kind}s")
    if not parts:
        return []
    listed, used = package.changed(parts[0]), relationships_in_use(package, parts[0])
    id = qualified(listed, "id")
    notes = {x.get(id): x for x in listed if word_attribute(x, "type") in (None, "normal")}
    for note in notes.values():
        remove(note)
    separators = (each.get(id, "") for each in listed)
    first = max((int(each) for each in separators if each.isdecimal()), default=0) + 1
    numbers = dict(named(copies, {f"{kind}Reference"}))
    references = [each for each in root.iter(f"{{*}}{kind}Reference") if each.get(id) in notes]
    added: list[Copy] = []
    for position, reference in enumerate(references, first):
        listed.append(note := deepcopy(notes[reference.get(id)]))
        note.set(id, str(position))
        reference.set(id, str(position))
        if reference in numbers:
            added += [Copy(each, numbers[reference]) for each in note.iterdescendants("{*}*")]
    drop_unused(package, parts[0], used)
    return added


def copy_comments(package: Package, copies: list[Copy], ids: Iterator[int]) -> list[Copy]:
    """Give each repeated anchor a comment of its own. Return the elements of the new comments."""
    id = qualified(package.xml(package.main), "id")
    new_ids = renumber(named(copies, COMMENT_ANCHORS), id, lambda _: str(next(ids)))
    anchored = {x.element.get(id) for x in named(copies, {"commentReference"})}
    parts = package.related(package.main, "comments")
    if not parts or not anchored:
        return []
    listed = package.changed(parts[0])
    comments = {each.get(id): each for each in listed}
    added: list[Copy] = []
    for (old, number), new in new_ids.items():
        if old in comments and new in anchored:
            listed.append(comment := deepcopy(comments[old]))
            comment.set(id, new)
            added += [Copy(each, number) for each in comment.iterdescendants("{*}*")]
    return added


def copy_threads(source: Package, package: Package, paragraph_ids: NewIds) -> None:
    """Say of each copied comment, as of its original, what it answers and whether it is done."""
    for part in source.related(source.main, "commentsExtended"):
        entries = {word_attribute(each, "paraId"): each for each in source.xml(part)}
        for (old, number), new in paragraph_ids.items():
            if old in entries:
                entry = deepcopy(entries[old])
                ensure_part(source, package, "commentsExtended").append(entry)
                entry.set(qualified(entry, "paraId"), new)
                answered = word_attribute(entry, "paraIdParent") or ""
                if parent := paragraph_ids.get((answered, number)):
                    entry.set(qualified(entry, "paraIdParent"), parent)


def remove_comments(package: Package, ids: set[str]) -> None:
    """Remove these comments, and what the other parts about comments say of them."""
    paragraphs = _paragraph_ids(_remove_entries(package, "comments", "id", ids))
    _remove_entries(package, "commentsExtended", "paraId", paragraphs)
    lasting = _remove_entries(package, "commentsIds", "paraId", paragraphs)
    durable_ids = {word_attribute(each, "durableId") or "" for each in lasting}
    _remove_entries(package, "commentsExtensible", "durableId", durable_ids)


def _paragraph_ids(comments: list[Element]) -> set[str]:
    return {
        value
        for comment in comments
        for paragraph in comment.iter("{*}p")
        for name, value in paragraph.items()
        if name.endswith("}paraId")
    }


def _remove_entries(package: Package, type: str, attribute: str, values: set[str]) -> list[Element]:
    gone = []
    for part in package.related(package.main, type):
        used = relationships_in_use(package, part)
        for entry in [x for x in package.xml(part) if word_attribute(x, attribute) in values]:
            package.changed(part).remove(entry)
            gone.append(entry)
        drop_unused(package, part, used)
    return gone
