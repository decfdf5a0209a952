"""Shows a comment that was added, removed or resolved as one line, with its author and anchor.

The change is taken out of a copy of the version that has it, and the copy is compared instead.
"""

from collections import Counter
from collections.abc import Callable, Hashable
from typing import NamedTuple

from functions.documents.addresses import Address
from functions.documents.commenting.comment import Comment, StoredComment
from functions.documents.commenting.reading import stored_comments
from functions.documents.commenting.reviewers import authors_in, remove_reviewers, reviewers_of
from functions.documents.commenting.word_threads import remove_threads
from functions.documents.compare.changes import Difference
from functions.documents.compare.pairs import one_sided
from functions.documents.compare.units import excerpt
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, is_true, qualified, tag_of, word_attribute
from functions.documents.stories import stories_of
from functions.documents.word.names import PARAGRAPH_ID

# A comment with anything else in it, such as a picture or a field, needs more than its text shown.
_PLAIN = {
    *("comment", "p", "pPr", "pStyle", "r", "rPr", "rStyle", "lang", "annotationRef"),
    *("t", "tab", "br", "sym", "proofErr", "noProof", "rFonts", "b", "i", "u"),
}
_KEYS: list[Callable[[Comment], Hashable]] = [
    lambda comment: (comment.author, comment.date, comment.text),
    lambda comment: comment.text,
    lambda comment: (comment.id, comment.author),
    lambda comment: (comment.author, comment.date),
]
_PARTS = ("comments", "commentsExtended", "commentsIds", "commentsExtensible", "people")


class Apart(NamedTuple):
    """A version without something that the other lacks, and the changes that stand for that."""

    package: Package
    changes: list[Difference]


def comments_apart(old: Package, new: Package) -> tuple[Apart, Apart]:
    """Return the old and the new version, each without the plain comments that only it has."""
    removed, added = _comments_in(old, new), _comments_in(new, old)
    for key in _KEYS:
        shared = Counter(key(x.comment) for x in removed) & Counter(key(x.comment) for x in added)
        removed, added = (_without(shared.copy(), each, key) for each in (removed, added))
    if removed and (former := reviewers_of(old) - reviewers_of(new) - authors_in(new)):
        old = old.copy()  # They went with the comments, as `delete` has it.
        remove_reviewers(old, former)
        old = Package(old.snapshot(), old.filename)
    return _apart(old, removed, new, is_added=False), _apart(new, added, old, is_added=True)


def unresolved(package: Package, other: Package, *, is_new: bool = False) -> Apart:
    """Return a version without the marks that resolve the threads which are open in the other."""
    parts = package.related(package.main, "commentsExtended")[:1]
    if all(package.has_same_part(part, other) for part in parts):
        return Apart(package, [])
    key = _KEYS[0]
    still_open = {key(x.comment) for x in other.view(stored_comments) if not x.comment.is_resolved}
    comments = package.view(stored_comments)
    threads = {
        each.comment.id: each
        for each in comments
        if each.answers is None and each.comment.is_resolved and key(each.comment) in still_open
    }
    if not threads:
        return Apart(package, [])
    members = (each.element for each in comments if (each.answers or each.comment.id) in threads)
    ids = {x.get(PARAGRAPH_ID, "").upper() for each in members for x in each.iter("{*}p")}
    copy = package.copy()
    for entry in copy.changed(parts[0]):
        if (word_attribute(entry, "paraId") or "").upper() in ids:
            entry.attrib.pop(qualified(entry, "done"), None)
    _remove_traces(copy, other, set())
    verb = "resolved" if is_new else "reopened"
    changes = [
        Difference(_address(package, each), "setting", None, verb, label=_label(each))
        for each in threads.values()
    ]
    return Apart(Package(copy.snapshot(), package.filename), changes)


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
    remove_reviewers(package, authors - reviewers_of(other))
    for type in _PARTS:
        for part in [] if other.related(other.main, type) else package.related(package.main, type):
            if all(map(_says_nothing, package.xml(part))):
                package.unrelate(package.main, package.relationship_ids(package.main, [part]))


def _says_nothing(entry: Element) -> bool:
    is_reply = word_attribute(entry, "paraIdParent") is not None
    is_resolved = is_true(word_attribute(entry, "done"))
    return tag_of(entry) == "commentEx" and not is_reply and not is_resolved


def _change(package: Package, stored: StoredComment, *, is_added: bool) -> Difference:
    before, after = one_sided(stored.comment.text, is_added=is_added)
    label = _label(stored, "resolved " if stored.comment.is_resolved else "")
    return Difference(_address(package, stored), "text", before, after, label=label)


def _address(package: Package, stored: StoredComment) -> Address:
    part = package.related(package.main, "comments")[0]
    story = next(each for each in package.view(stories_of) if each.part == part)
    return story.address_of(stored.element)


def _label(stored: StoredComment, state: str = "") -> str:
    """Return which comment it is, as in "Ann's reply on '30 days' at paragraph 4"."""
    comment = stored.comment
    noun = "comment" if stored.answers is None else "reply"
    about = f" on {excerpt(comment.on)}" if comment.on else ""
    where = "" if comment.address == comment.text_address else f" at {comment.address}"
    return f"{comment.author}'s {state}{noun}{about}{where}"
