"""Deals with the references whose bookmarks are gone."""

from functions.documents.opc.xml import Element, ancestor_of
from functions.documents.paragraphs.paragraph import text_of
from functions.documents.word.fields.codes import BUILT_IN_BOOKMARKS
from functions.documents.word.fields.editing import unlink, unwrap
from functions.documents.word.fields.text import is_alike, joined, pieces_between, plain, rewrite
from functions.documents.word.references.bookmarking import Bookmarker
from functions.documents.word.references.document import Document, Reference
from functions.documents.word.references.report import Outcome, Report
from functions.documents.word.references.versions import Versions
from ontology.errors import brief


class Orphans:
    """The references that point at nothing. With `versions`, only those that the edit made so."""

    def __init__(self, document: Document, versions: Versions | None, report: Report) -> None:
        self._document = document
        self._versions = versions
        self._report = report

    def restore_bookmarks(self, bookmarker: Bookmarker) -> None:
        """Mark again a paragraph that was rewritten whole, as python-docx does, and so lost one."""
        if not self._versions:
            return
        document, old = self._document, self._versions.old
        used = {x.code.bookmark for x in document.references} | {x for *_, x in document.links()}
        for name, bookmark in old.bookmarks.items():
            paragraph = self._versions.later.get(bookmark.paragraph)
            if (
                name in document.bookmarks
                or name not in used
                or paragraph not in document.positions
            ):
                continue
            text = document.texts[paragraph]
            if text and is_alike(bookmark.text, text_of(bookmark.paragraph)):
                self._report.change(document.body)
                bookmarker.mark(paragraph, bookmark.name)
                self._report.add(Outcome.RESTORED, document.body, paragraph, brief(text))

    def unlink(self, references: list[Reference], in_contents: set[Element]) -> None:
        """Turn references to what is gone into text. Word would show an error in their place."""
        for each in filter(self.has, references):
            shown = plain(each.shown)
            is_marked = self._misleads(each) and rewrite(each.result, marked_deleted(shown))
            self._report.change(each.story)
            unlink(each.field)
            outcome = Outcome.ORPHANED if is_marked else Outcome.UNLINKED
            self._report.add(outcome, each.story, each.paragraph, brief(shown))
        for story, link, name in list(self._document.links()):
            paragraph, text = ancestor_of(link, "p"), joined(pieces_between(link, link))
            if text and paragraph not in in_contents and self._is_lost(name):
                self._report.change(story)
                unwrap(link)
                self._report.add(Outcome.UNLINKED, story, paragraph, brief(text))

    def has(self, reference: Reference) -> bool:
        """Return whether what a field pointed at is gone."""
        name = reference.code.bookmark
        if name is None or self._is_lost(name):
            return name is not None
        if not self._versions or not reference.code.asks_for_a_number:
            return False
        # A bookmark over several paragraphs outlives the first, whose number it gave.
        old, new = self._versions.old.bookmarks.get(name), self._document.bookmarks.get(name)
        is_first_gone = old is not None and old.paragraph not in self._versions.later
        return is_first_gone and new is not None and new.paragraph in self._versions.earlier

    def _is_lost(self, name: str) -> bool:
        if name in self._document.bookmarks or name in BUILT_IN_BOOKMARKS:
            return False
        return self._versions is None or name in self._versions.old.bookmarks

    def _misleads(self, orphan: Reference) -> bool:
        """Return whether what a reference shows would be taken to mean something that is there."""
        if orphan.code.kind != "REF" or orphan.code.asks_for_a_number:
            return orphan.code.kind != "HYPERLINK"
        if self._versions is None:
            return orphan.code.subject.startswith("_Ref")
        old = self._versions.old
        paragraph = old.bookmarks[orphan.code.bookmark or ""].paragraph
        fields = old.references_by_paragraph.get(paragraph, ())
        is_caption = any(each.code.kind == "SEQ" for each in fields)
        return is_caption or old.styles.heading_level(paragraph) is not None


def marked_deleted(text: str) -> str:
    """Return what stands in the place of a reference to something that was deleted."""
    return f"[{text} deleted]"
