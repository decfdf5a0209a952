"""`revisions`, `accept` and `reject`, which list and settle a Word document's tracked changes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from functions.documents.commenting.comment import moment_in
from functions.documents.commenting.reviewers import notes_on_former_reviewers
from functions.documents.editing.notes import Routine
from functions.documents.files import Edited, File
from functions.documents.opc.package import Package
from functions.documents.opc.xml import word_attribute
from functions.documents.opening import Edit, open_package
from functions.documents.word.revisions.changes import Change, Changes, marks_by_story
from functions.documents.word.revisions.describing import Describer
from functions.documents.word.revisions.marks import marked_stories
from functions.documents.word.revisions.settling import settle
from functions.documents.word.revisions.spans import Kind
from functions.documents.word.revisions.staleness import notes_on_stale_references
from ontology.errors import InvalidValue, brief, counted, listing


@dataclass(frozen=True)
class Revision:
    """All that one author inserted, deleted, moved or formatted at one place."""

    id: str
    """What `accept` and `reject` know it by. It stays the same while others are settled."""
    kind: Kind
    """One of "insertion", "deletion", "move", "merge" (of cells) and "format"."""
    author: str
    """The name that the file gives whoever made it."""
    date: datetime | None
    """When it was last added to, if the file says."""
    address: str
    """Where it starts. For a move, where the text was."""
    text: str
    """The text that it inserts, deletes, moves or formats. A newline ends each paragraph or row."""
    description: str
    """All that it does, as in "Ann's formatting of 'Fees' (bold)"."""
    partner: str | None = None
    """If it is the deletion or the insertion of a replacement, the id of the other."""

    def __str__(self) -> str:
        return f"#{self.id} at {self.address}: {self.description}"


Chosen = Revision | str | Iterable[Revision | str] | None


def revisions(file: File) -> list[Revision]:
    """Return a Word document's tracked changes, in reading order."""
    package = _document(open_package(file))
    return [_revision(package, each) for each in package.view(Changes).all]


def accept(file: File, revisions: Chosen = None) -> Edited:
    """Accept these tracked changes, given as `Revision`s or their ids, or else all of them."""
    return _settled(file, revisions, accept=True)


def reject(file: File, revisions: Chosen = None) -> Edited:
    """Reject these tracked changes, given as `Revision`s or their ids, or else all of them."""
    return _settled(file, revisions, accept=False)


def _document(package: Package) -> Package:
    if package.kind != "document":
        raise InvalidValue(
            f"{package.label} is a {package.kind}, and only a Word document has tracked changes. "
            "To see what changed, pass both versions to `diff`."
        )
    return package


def _revision(package: Package, change: Change) -> Revision:
    describer = package.view(Describer)
    dates = (moment_in(word_attribute(each.mark, "date")) for each in change.spans)
    return Revision(
        change.id,
        change.kind,
        change.author,
        max(filter(None, dates), default=None),
        str(describer.address(change)),
        describer.text(change),
        describer.phrase(change),
        package.view(Changes).partners.get(change.id),
    )


def _settled(file: File, chosen: Chosen, *, accept: bool) -> Edited:
    edit = Edit(file)
    package = _document(edit.package)
    edit.references.stop()  # Otherwise an accepted redline could differ from the edited version.
    given = package.snapshot()
    verb = "Accepted" if accept else "Rejected"
    notes: list[str]
    if chosen is None:
        marks = marked_stories(package)
        notes = [Routine(f"{verb} all revisions." if marks else "The document has no revisions.")]
    else:
        changes = [_change(package, id) for id in dict.fromkeys(_ids_in(chosen))]
        marks = marks_by_story(changes)
        notes = [Routine(f"{verb} {counted(len(changes), 'revision')}.")]
        notes += _notes_on_partners(package, changes)
    notes += settle(package, marks, accept=accept)
    if marks and (accept or chosen is not None):
        notes += notes_on_stale_references(given, package)
    return edit.result([*notes, *notes_on_former_reviewers(package)])


def _ids_in(chosen: object) -> Iterator[str]:
    is_several = isinstance(chosen, Iterable) and not isinstance(chosen, str | bytes)
    for each in chosen if is_several and isinstance(chosen, Iterable) else [chosen]:
        if not isinstance(each, Revision | str):
            raise InvalidValue(
                f"{brief(each)} is no revision. Pass one or more of those that `revisions(file)` "
                'returns, or their ids, which are texts such as "12-a7f30".'
            )
        yield each.id if isinstance(each, Revision) else each.strip().removeprefix("#")


def _change(package: Package, id: str) -> Change:
    changes = package.view(Changes)
    if change := changes.find(id):
        return change
    existing = listing([f"{x.id} ({x.kind} by {x.author})" for x in changes.all]) or "none"
    raise InvalidValue(
        f"{package.label} has no revision {brief(id)}. It has: {existing}. An id ends when its "
        "revision is settled or edited, or goes with another: call `revisions` on this version "
        "of the file, and pass several in one call."
    )


def _notes_on_partners(package: Package, changes: list[Change]) -> Iterator[Routine]:
    """The note is routine, since the next call may well settle the other half."""
    partners, ids = package.view(Changes).partners, {each.id for each in changes}
    if left := [partners[x.id] for x in changes if partners.get(x.id, x.id) not in ids]:
        yield Routine(
            f"This left the other half of {counted(len(left), 'replacement')} pending: "
            f"{listing(left)}. To settle both halves, pass a revision's `partner` as well."
        )
