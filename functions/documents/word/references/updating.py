"""Brings up to date the references that an edit has made stale."""

from functools import cached_property

from functions.documents.editing.removal import remove_blocks
from functions.documents.paragraphs.runs import Runs, can_overwrite, overwrite
from functions.documents.places import Place
from functions.documents.word.fields.editing import flag_for_update
from functions.documents.word.fields.result import write_result
from functions.documents.word.fields.text import is_alike, plain, rewrite
from functions.documents.word.references.bookmarking import Bookmarker
from functions.documents.word.references.contents import contents_of
from functions.documents.word.references.contents_update import Differences, mend
from functions.documents.word.references.document import Document, Reference
from functions.documents.word.references.orphans import Orphans, marked_deleted
from functions.documents.word.references.renumbered import Renumbered, StaleReferences
from functions.documents.word.references.report import Outcome, Report
from functions.documents.word.references.results import COUNTERS, CROSS_REFERENCES, Results
from functions.documents.word.references.versions import Versions
from ontology.errors import brief

_PAGES_FLAGGED = (
    "Page numbers in the contents and in references may have moved, and only Word can work them "
    "out. They are flagged, so Word offers to update them when it opens the file."
)
_PAGES_NOT_FLAGGED = (
    "Page numbers in the contents and in references may have moved, and only Word can work them "
    "out. A flag cannot be tracked, so only new entries are flagged for Word to update. Once the "
    "changes are accepted, update_references flags the rest."
)


class Update:
    """Mends the references of a document.

    With an earlier version, it touches only what was right in that. Without, it mends all.
    """

    def __init__(
        self,
        document: Document,
        versions: Versions | None,
        report: Report,
        *,
        is_filling: bool,
        is_tracked: bool,
    ) -> None:
        self._document = document
        self._results = Results(document)
        self._versions = versions
        self._is_tracked = is_tracked
        self._is_filling = is_filling
        self._bookmarker = Bookmarker(self._document)
        self._report = report
        self._orphans = Orphans(self._document, self._versions, report)
        self._surplus: list[Place] = []
        self._contents = contents_of(self._document)
        self._in_contents = {x for each in self._contents for x in each.paragraphs}

    def run(self) -> None:
        """Make the changes. The order matters, since each step can quote what the last wrote."""
        self._orphans.restore_bookmarks(self._bookmarker)
        self._update_results(COUNTERS)
        self._follow_typed_references()
        self._update_results(CROSS_REFERENCES)
        self._name_stale_formulas()
        has_new_pages = self._update_contents()
        self._report.has_other_entries |= has_new_pages
        if has_new_pages or self._may_have_new_pages():
            self._flag_page_numbers()
        self._orphans.unlink(self._references, self._in_contents)
        if self._surplus:
            remove_blocks(self._document.package, self._surplus)

    def _update_results(self, kinds: tuple[str, ...]) -> None:
        for each in self._references:
            if each.code.kind in kinds and not self._orphans.has(each):
                self._update_result(each)

    def _update_result(self, reference: Reference) -> None:
        shown, right = plain(reference.shown), self._results.of(reference)
        if reference.field.is_in_code or shown in map(plain, right[:1]):
            return
        is_right = any(is_alike(shown, each) for each in right)
        old = self._versions.earlier_reference(reference) if self._versions else None
        if old is None:
            if right and not is_right:
                self._write(reference, right[0])
            return
        was = self._old_results.of(old)
        if was == right and not self._has_new_source(reference):
            return
        if is_right and plain(old.shown) != shown:
            return  # The edit has mended it.
        if ways := [now for then, now in zip(was, right, strict=False) if is_alike(shown, then)]:
            self._write(reference, ways[0])
        elif is_right:
            return
        elif right and self._has_no_wording(reference):
            self._write(reference, right[0])
        else:
            self._leave(reference, right[:1])

    def _has_new_source(self, reference: Reference) -> bool:
        """Return whether the edit has changed what a field's result comes from."""
        old = self._versions.earlier_reference(reference) if self._versions else None
        return bool(old and self._old_results.source_of(old) != self._results.source_of(reference))

    def _name_stale_formulas(self) -> None:
        for each in self._references:
            is_formula = each.code.is_formula or each.field.is_in_code
            if is_formula and not each.field.is_locked and self._has_new_source(each):
                detail = brief(each.field.instruction.strip())
                self._report.add(Outcome.FORMULA, each.story, each.paragraph, detail)

    def _write(self, reference: Reference, new: str) -> None:
        story, shown = reference.story, plain(reference.shown)
        if plain(new) == shown:
            return
        if reference.field.is_locked or not self._show(reference, new):
            self._leave(reference, [new])
            return
        self._report.change(story)
        self._report.add(
            Outcome.UPDATED, story, reference.paragraph, f"{brief(shown)} is now {brief(new)}"
        )

    def _show(self, reference: Reference, text: str) -> bool:
        """Write a result. Return False if it has more than plain text, which would be lost."""
        if self._has_no_wording(reference):
            write_result(reference.field, text)
            return True
        return rewrite(reference.result, text)

    def _has_no_wording(self, reference: Reference) -> bool:
        """Return whether a result is blank or repeats a form's field, so that nobody worded it."""
        return not plain(reference.shown) or self._document.form_field_of(reference) is not None

    def _leave(self, reference: Reference, right: list[str]) -> None:
        detail = brief(plain(reference.shown)) + "".join(f" (should be {brief(x)})" for x in right)
        self._report.add(Outcome.LEFT, reference.story, reference.paragraph, detail)

    def _follow_typed_references(self) -> None:
        stale = list(StaleReferences(self._versions)) if self._versions else []
        # From the last, so that the offsets of the others in a paragraph stay right.
        outcomes = [self._follow(each) for each in reversed(stale)]
        for each, outcome in zip(stale, reversed(outcomes), strict=True):
            if outcome:
                self._report.add(outcome, each.story, each.paragraph, str(each))

    def _follow(self, stale: Renumbered) -> Outcome | None:
        spans = Runs(stale.paragraph).spans(stale.typed.start, stale.typed.end)
        if stale.status == "retyped":
            return None  # The edit has chosen its number, and `check` warns of that.
        if stale.status == "in new text":
            return None if self._is_filling else Outcome.NEW_TEXT
        # Whoever typed it in a template may have foreseen the new numbers.
        if stale.status == "doubtful" or self._is_filling or not can_overwrite(spans):
            return Outcome.DOUBTFUL
        self._report.change(stale.story)
        overwrite(spans, stale.number or marked_deleted(stale.typed.number))
        return Outcome.FOLLOWED if stale.number else Outcome.ORPHANED

    def _update_contents(self) -> bool:
        """Mend each table of contents, and return whether any entry came or went.

        One that the edit added, as a template's loop can, is mended whole, like a new field.
        """
        is_changed = False
        olds = contents_of(self._versions.old) if self._versions and self._contents else []
        for contents in self._contents:
            old = next((x for x in olds if x.reference.code == contents.reference.code), None)
            olds = [each for each in olds if each is not old]
            since = (old, self._versions) if old and self._versions else None
            differences = Differences(contents, since)
            self._surplus += mend(differences, self._bookmarker, self._report)
            is_changed |= bool(differences.missing or differences.surplus)
        return is_changed

    def _may_have_new_pages(self) -> bool:
        """Return whether a heading or a numbered paragraph has come or gone."""
        if self._versions is None:
            return True
        versions = self._versions
        sides = (versions.old, versions.later), (versions.new, versions.earlier)
        return any(
            each in document.numbers or document.styles.heading_level(each)
            for document, paired in sides
            for each in document.positions
            if each not in paired
        )

    def _flag_page_numbers(self) -> None:
        pages = [
            x for x in self._references if x.code.kind == "PAGEREF" and not self._orphans.has(x)
        ]
        fields = [*(each.reference for each in self._contents), *pages]
        if fields and self._is_tracked:
            self._report.remarks.append(_PAGES_NOT_FLAGGED)
        elif fields:
            for each in fields:
                self._report.change(each.story)
                flag_for_update(each.field.start)
            self._report.remarks.append(_PAGES_FLAGGED)

    @cached_property
    def _references(self) -> list[Reference]:
        return [x for x in self._document.references if x.paragraph not in self._in_contents]

    @cached_property
    def _old_results(self) -> Results:
        return Results(self._versions.old) if self._versions else self._results
