"""`track_changes`, which is the one writer of revisions."""

from functions.documents.opc.compatibility import declare_like
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, tag_of, word_attribute
from functions.documents.word.editing.notes import rebuild_notes, referenced
from functions.documents.word.parts import ensure_part, have_same_xml, part_of
from functions.documents.word.redlining.comments import keep_comments, name_comments
from functions.documents.word.redlining.definitions import Definitions
from functions.documents.word.redlining.elsewhere import differs_outside_the_text
from functions.documents.word.redlining.formats import Formats
from functions.documents.word.redlining.headers import Headers
from functions.documents.word.redlining.identifiers import renumber_brought
from functions.documents.word.redlining.long_fields import mend_long_fields
from functions.documents.word.redlining.marks import Marks
from functions.documents.word.redlining.notes import combine_notes, notes_in
from functions.documents.word.redlining.story_writer import StoryWriter
from functions.documents.word.redlining.versions import Version
from functions.documents.word.redlining.wording import Step
from ontology.errors import listing

_STORIES = ("header", "footer", "footnotes", "endnotes")
_NOUNS = {"chart": "chart", "chartEx": "chart", "diagramData": "SmartArt diagram"}


def track_changes(old: Package, new: Package, author: str) -> list[str]:
    """Turn what differs in `new` from `old` into tracked changes in `new`, and return notes.

    This takes the trees of `old` apart.
    """
    before, after = old.snapshot(), new.snapshot()
    differs_elsewhere = differs_outside_the_text(old, new)
    redliner = _Redliner(old, new, author)
    redliner.run()
    notes = redliner.notes()
    if differs_elsewhere or redliner.marks.may_fall_short:
        from functions.documents.word.redlining.proof import untracked_notes

        notes += untracked_notes(
            before, after, new.snapshot(), with_text=redliner.marks.may_fall_short
        )
    return notes


class _Redliner:
    def __init__(self, old: Package, new: Package, author: str) -> None:
        self._old, self._new = old, new
        self.marks = Marks(_roots(old, "comments"), _roots(new, "comments"), author)
        self._formats = Formats(self.marks)
        self._old_comments, self._new_comments = name_comments(old, new)
        self._writers: list[StoryWriter] = []
        self._is_forced = False
        self._with_brought_notes: list[str] = []

    def run(self) -> None:
        old, new = self._old, self._new
        definitions = Definitions(old, new, _roots(old, "comments"))
        headers = Headers(old, new)
        self.marks.may_fall_short |= not headers.are_the_same_ones
        self._is_forced = definitions.has_translated
        self._body_and_notes()
        for part, former in headers.pairs.items():
            if writer := self._writer(former, part):
                writer.combine(None if former is None else writer.old.root, new.xml(part))
        for each in self._writers:
            keep_comments(each.old, each.new, each.carrier.comment_anchors, self.marks)
            if each.inline.has_cut_fields:
                mend_long_fields(each.new.root)
        changed = [each.new.root for each in self._writers]
        brought = [element for each in self._writers for element in each.carrier.brought]
        renumber_brought(new, _roots(new), brought, self.marks)
        self.marks.renumber_repeats(changed)
        definitions.bring(_roots(new, "comments"))
        for kind in self._with_brought_notes:
            rebuild_notes(new, new.xml(new.main), kind, [])

    def notes(self) -> list[str]:
        """Return the notes on what is tracked, but otherwise than one might expect."""
        notes = []
        types = {type for each in self._writers for type in each.carrier.replaced_types}
        for noun in sorted({_NOUNS[each] for each in types if each in _NOUNS}):
            notes.append(
                f"Word cannot track a change inside a {noun}, so the old one is marked as deleted "
                "and the new one as inserted."
            )
        if authors := sorted({word_attribute(x, "author") or "" for x in self._formats.replaced}):
            notes.append(
                f"Word keeps one tracked change of format for a paragraph or a table, so one by "
                f"{listing(authors)} is now part of yours. Rejecting yours undoes both."
            )
        return notes

    def _body_and_notes(self) -> None:
        old, new = self._old, self._new
        kinds = ("footnote", "endnote")
        self.marks.may_fall_short |= any(
            _has_stray_notes(x, kind) for x in (old, new) for kind in kinds
        )
        references: list[Step] = []
        if writer := self._writer(old.main, new.main):
            writer.combine(*(each.xml(each.main).find("{*}body") for each in (old, new)))
            references = writer.inline.note_references
        for kind in kinds:
            self._notes(kind, [x for x in references if tag_of(x.piece.node) == f"{kind}Reference"])

    def _notes(self, kind: str, references: list[Step]) -> None:
        old, new = self._old, self._new
        former = part_of(old, f"{kind}s")
        if former and references and part_of(new, f"{kind}s") is None:
            notes = set(notes_in(old.xml(former)).values())
            ensure_part(old, new, f"{kind}s").extend([x for x in old.xml(former) if x not in notes])
        ids = ([word_attribute(each, "id") for each in step.nodes] for step in references)
        has_shifted = any(one != other for one, other in ids)
        part = part_of(new, f"{kind}s")
        if part and (writer := self._writer(former, part, is_forced=has_shifted)):
            root = None if former is None else old.xml(former)
            if combine_notes(writer, root, new.xml(part), references, self.marks):
                self._with_brought_notes.append(kind)

    def _writer(
        self, former: str | None, part: str, *, is_forced: bool = False
    ) -> StoryWriter | None:
        """Return the writer for a story, or None if nothing in it has changed."""
        new = Version(self._new, part, self._new_comments)
        # Several new headers may take the place of one old one, whose tree the first has used up.
        if any(each.old.part == former for each in self._writers):
            self._old = Package(self._old.snapshot())
        old = new if former is None else Version(self._old, former, self._old_comments)
        writer = StoryWriter(old, new, self.marks, self._formats)
        may_be_same = not (is_forced or self._is_forced or writer.carrier.changed_relationships)
        if former and may_be_same and have_same_xml(self._old, former, self._new, part):
            return None
        declare_like(self._new.changed(part), old.root)
        self._writers.append(writer)
        return writer


def _roots(package: Package, *more: str) -> list[Element]:
    parts = package.related(package.main, *_STORIES, *more)
    return [package.xml(each) for each in (package.main, *parts)]


def _has_stray_notes(package: Package, kind: str) -> bool:
    """Return whether some footnote or endnote has no reference, or several."""
    if (part := part_of(package, f"{kind}s")) is None:
        return False
    ids = referenced(package.xml(package.main), kind)
    return sorted(ids) != sorted(map(str, notes_in(package.xml(part))))
