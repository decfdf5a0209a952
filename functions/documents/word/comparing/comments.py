"""Shows a comment that was added or removed as one line, with its author and its anchor.

The comment is taken out of a copy of the version that has it, and the copy is compared instead.
"""

from collections import Counter
from collections.abc import Callable, Hashable
from typing import NamedTuple

from functions.documents.commenting.comment import Comment, StoredComment
from functions.documents.commenting.reading import stored_comments
from functions.documents.commenting.word_threads import remove_threads
from functions.documents.compare.changes import Difference
from functions.documents.compare.pairs import one_sided
from functions.documents.compare.units import excerpt
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, is_true, remove, tag_of, word_attribute
from functions.documents.stories import stories_of

# A comment with anything else in it, such as a picture or a field, needs more than its text shown.
_PLAIN = {
    *("comment", "p", "pPr", "pStyle", "r", "rPr", "rStyle", "lang", "annotationRef"),
    *("t", "tab", "br", "proofErr"),
}
_KEYS: list[Callable[[Comment], Hashable]] = [
    lambda comment: (comment.author, comment.date, comment.text),
    lambda comment: comment.text,
    lambda comment: (comment.id, comment.author),
    lambda comment: (comment.author, comment.date),
]
_PARTS = ("comments", "commentsExtended", "commentsIds", "commentsExtensible", "people")


class Apart(NamedTuple):
    """A version without the comments that the other lacks, and a change for each of those."""

    package: Package
    changes: list[Difference]


def comments_apart(old: Package, new: Package) -> tuple[Apart, Apart]:
    """Return the old and the new version, each without the plain comments that only it has."""
    removed, added = _comments_in(old, new), _comments_in(new, old)
    for key in _KEYS:
        shared = Counter(key(x.comment) for x in removed) & Counter(key(x.comment) for x in added)
        removed, added = (_without(shared.copy(), each, key) for each in (removed, added))
    return _apart(old, removed, new, is_added=False), _apart(new, added, old, is_added=True)


def _comments_in(package: Package, other: Package) -> list[StoredComment]:
    parts = package.related(package.main, "comments")
    is_same = all(package.has_same_part(part, other) for part in parts)
    return [] if is_same else package.view(stored_comments)


def _without(
    shared: Counter[Hashable], comments: list[StoredComment], key: Callable[[Comment], Hashable]
) -> list[StoredComment]:
    left = []
    for each in comments:
        shared[key(each.comment)] -= 1
        if shared[key(each.comment)] < 0:
            left.append(each)
    return left


def _apart(package: Package, own: list[StoredComment], other: Package, *, is_added: bool) -> Apart:
    plain = [x for x in own if all(tag_of(each) in _PLAIN for each in x.element.iter())]
    ids = {each.comment.id for each in plain}
    if not ids:
        return Apart(package, [])
    # A comment's replies would go with it, and then be missing from the diff.
    answered = {x.answers for x in package.view(stored_comments) if x.comment.id not in ids}
    plain = [each for each in plain if each.comment.id not in answered]
    copy = package.copy()
    remove_threads(copy, {each.comment.id for each in plain})
    _remove_traces(copy, other, {each.comment.author for each in plain})
    changes = [_change(package, each, is_added=is_added) for each in plain]
    return Apart(Package(copy.snapshot(), package.filename), changes)


def _remove_traces(package: Package, other: Package, authors: set[str]) -> None:
    """Remove the reviewers and the parts that only came with the comments, and now say nothing."""
    known = {
        word_attribute(person, "author")
        for part in other.related(other.main, "people")
        for person in other.xml(part)
    }
    for part in package.related(package.main, "people"):
        for person in list(package.xml(part)):
            if word_attribute(person, "author") in authors - known:
                package.changed(part)
                remove(person)
    for type in _PARTS:
        for part in [] if other.related(other.main, type) else package.related(package.main, type):
            if all(map(_says_nothing, package.xml(part))):
                package.unrelate(package.main, package.relationship_ids(package.main, [part]))


def _says_nothing(entry: Element) -> bool:
    is_reply = word_attribute(entry, "paraIdParent") is not None
    is_resolved = is_true(word_attribute(entry, "done"))
    return tag_of(entry) == "commentEx" and not is_reply and not is_resolved


def _change(package: Package, stored: StoredComment, *, is_added: bool) -> Difference:
    comment = stored.comment
    part = package.related(package.main, "comments")[0]
    story = next(each for each in package.view(stories_of) if each.part == part)
    noun = "comment" if stored.answers is None else "reply"
    state = "resolved " if comment.is_resolved else ""
    about = f" on {excerpt(comment.on)}" if comment.on else ""
    where = "" if comment.address == comment.text_address else f" at {comment.address}"
    label = f"{comment.author}'s {state}{noun}{about}{where}"
    before, after = one_sided(comment.text, is_added=is_added)
    return Difference(story.address_of(stored.element), "text", before, after, label=label)
