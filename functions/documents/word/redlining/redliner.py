"""`track_changes`, which is the one writer of revisions."""

from copy import deepcopy

from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, serialise, tag_of, word_attribute
from functions.documents.word.editing.notes import rebuild_notes
from functions.documents.word.redlining.blocks import StoryWriter
from functions.documents.word.redlining.carrying import import_part
from functions.documents.word.redlining.formats import Formats
from functions.documents.word.redlining.headers import paired_headers
from functions.documents.word.redlining.marks import Marks
from functions.documents.word.redlining.notes import combine_notes
from functions.documents.word.redlining.versions import Version
from functions.documents.word.redlining.wording import Step

_STORIES = ("header", "footer", "footnotes", "endnotes", "comments")


def track_changes(old: Package, new: Package, author: str) -> list[str]:
    """Turn what differs in `new` from `old` into tracked changes in `new`, and return notes.

    This takes the trees of `old` apart.
    """
    return _Redliner(old, new, author).run()


class _Redliner:
    def __init__(self, old: Package, new: Package, author: str) -> None:
        self._old, self._new = old, new
        self._marks = Marks(_roots(old), _roots(new), author)
        self._formats = Formats(self._marks)
        self._changed: list[Element] = []

    def run(self) -> list[str]:
        old, new = self._old, self._new
        headers = paired_headers(old, new)
        references: list[Step] = []
        if writer := self._writer(old.main, new.main):
            writer.combine(*(each.xml(each.main).find("{*}body") for each in (old, new)))
            references = writer.inline.note_references
        for part, former in headers.items():
            if writer := self._writer(former, part):
                writer.combine(self._copy_of(former), new.xml(part))
        for kind in ("footnote", "endnote"):
            self._notes(kind, [x for x in references if tag_of(x.piece.node) == f"{kind}Reference"])
        self._marks.renumber_repeats(self._changed)
        return []

    def _copy_of(self, part: str | None) -> Element | None:
        """Return an old header. It is a copy, since several new ones may take its place."""
        return None if part is None else deepcopy(self._old.xml(part))

    def _writer(self, former: str | None, part: str, *, always: bool = False) -> StoryWriter | None:
        """Return the writer for a story, or None if nothing in it has changed."""
        new = Version(self._new, part)
        old = new if former is None else Version(self._old, former)
        writer = StoryWriter(old, new, self._marks, self._formats)
        may_be_same = not always and not writer.carrier.changed_relationships
        if former and may_be_same and _is_same_xml(self._old, former, self._new, part):
            return None
        self._changed.append(self._new.changed(part))
        return writer

    def _notes(self, kind: str, references: list[Step]) -> None:
        old, new = self._old, self._new
        former, part = (next(iter(x.related(x.main, f"{kind}s")), None) for x in (old, new))
        if part is None and former and references:
            new.relate(new.main, f"{kind}s", part := import_part(old, former, new))
        has_shifted = any(
            len({x and word_attribute(x.node, "id") for x in step}) > 1 for step in references
        )
        if part is None or not (writer := self._writer(former, part, always=has_shifted)):
            return
        root = None if former is None else old.xml(former)
        if combine_notes(writer, root, new.xml(part), references, self._marks):
            rebuild_notes(new, new.xml(new.main), kind, [])


def _roots(package: Package) -> list[Element]:
    return [package.xml(each) for each in (package.main, *package.related(package.main, *_STORIES))]


def _is_same_xml(old: Package, former: str, new: Package, part: str) -> bool:
    if old.has_same_part(former, new, part):
        return True
    return part != new.main and serialise(old.xml(former)) == serialise(new.xml(part))
