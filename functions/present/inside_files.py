"""What a reviewer is told about the inside of one file, and how two files' changes are compared."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from math import inf

from functions.documents.addresses import WHOLE_FILE
from functions.documents.compare.lines import QUOTED_KINDS, heading_of, labelled
from functions.documents.formats import has_pages, kind_by_name
from functions.present.word_diff import Span, context_words, word_spans
from ontology.errors import brief
from ontology.media import Media, PropertySource
from ontology.plan import EASILY_MISSED_KINDS, FileDiff, Passage

_LONG_TEXT = 100


@dataclass(frozen=True)
class ShownPassage:
    """One change inside a file, ready to be shown."""

    passage: Passage

    @cached_property
    def words(self) -> list[Span]:
        """The two sides, divided into the spans that differ and those that do not."""
        if displayed := self.passage.displayed:
            return word_spans(*displayed) if self.passage.kind == "formula" else [Span(*displayed)]
        return word_spans(self.passage.before or "", self.passage.after or "")

    @property
    def where(self) -> str:
        """Its address, after its label if it has one."""
        return labelled(self.passage.address, self.passage.label)

    @property
    def heading(self) -> str | None:
        """For a result, the words that say whose calculation it is."""
        return heading_of(self.passage)

    @property
    def is_result(self) -> bool:
        return self.passage.kind == "result"

    @property
    def growth(self) -> str | None:
        """For a result that is a number and keeps its sign, its change, as in "(+5.2%)"."""
        try:
            ratio = float(self.passage.after or "") / float(self.passage.before or "")
        except (ValueError, ZeroDivisionError):
            return None
        is_percentage = "%" in "".join(self.passage.displayed or ())  # It would read as points.
        if not self.is_result or is_percentage or not 0 < ratio < inf or abs(ratio - 1) < 0.0005:
            return None
        return f"({ratio - 1:+,.1%})"

    @property
    def is_content(self) -> bool:
        """Whether its two sides are the content itself, rather than phrases about it."""
        return self.passage.kind in QUOTED_KINDS

    @property
    def is_statement(self) -> bool:
        """Whether `after` says it all, as in "2 rows inserted at 5"."""
        return not self.is_content and self.passage.before is None

    @property
    def is_long_and_one_sided(self) -> bool:
        """Whether it adds or removes a whole text, which needs more room than one side has."""
        sides = self.passage.before, self.passage.after
        is_long = any(len(each or "") > _LONG_TEXT for each in sides)
        return self.passage.kind == "text" and None in sides and is_long

    @property
    def is_easily_missed(self) -> bool:
        return self.passage.kind in EASILY_MISSED_KINDS

    @property
    def stands_for_unread_content(self) -> bool:
        """Whether it may stand for content that was not compared, such as a picture's."""
        return self.passage.kind == "other" and self.passage.address == str(WHOLE_FILE)

    @cached_property
    def changed_spans(self) -> list[Span]:
        """The spans that differ in the stored sides. What is displayed of them may be rounded."""
        passage = self.passage
        words = (
            word_spans(passage.before or "", passage.after or "")
            if passage.displayed
            else self.words
        )
        return [each for each in words if not each.is_same]

    @cached_property
    def edits(self) -> list[Hashable]:
        """What it does, without the words around that. A phrase counts as a whole."""
        passage = self.passage
        manner = passage.kind, passage.address.endswith("(tracked)")
        if self.is_result or not (self.is_content and self.changed_spans):
            return [(manner, passage.before, passage.after)]
        return [(manner, each) for each in self.changed_spans]


@dataclass(frozen=True)
class Inside:
    """What changes inside one file."""

    diff: FileDiff

    @cached_property
    def passages(self) -> list[ShownPassage]:
        """The changes that the diff holds, in the file's order."""
        return [ShownPassage(each) for each in (*self.diff.changes, *self.diff.later_changes)]

    @cached_property
    def causes(self) -> list[ShownPassage]:
        """Those changes, without the calculated results that follow from them."""
        return [each for each in self.passages if not each.passage.calculated_by]

    @property
    def total(self) -> int:
        """How many changes the file has."""
        return len(self.diff.changes) + self.diff.more_changes

    @property
    def unchecked_count(self) -> int:
        """How many of its changes were not searched for odd ones."""
        return self.diff.more_changes - self.diff.more_checked

    @property
    def source(self) -> Media | None:
        """The file that this one was compared with, unless that is the one it replaces."""
        return Media.parse(self.diff.derived_from) if self.diff.derived_from else None

    @property
    def origin(self) -> str | None:
        """A sentence that names that file, since the change itself does not show it."""
        if self.source is None or not isinstance(place := self.source.source, PropertySource):
            return None
        if place == PropertySource(self.diff.type, self.diff.key, self.diff.property):
            return "Compared with the version that it was an edit of, and not the one it replaces."
        holder = f"the {place.property} of {place.type} {brief(place.key)}"
        return f"Compared with {self.source.file.filename!r}, {holder}."

    @property
    def has_pages(self) -> bool:
        """Whether it is an Office file or a PDF, whose text is prose rather than lines."""
        return has_pages(self.diff.filename)

    @property
    def may_change_cells(self) -> bool:
        """Whether something may have been typed, inserted or deleted, if the file has cells."""
        kinds = {each.passage.kind for each in self.passages}
        is_listed = not kinds.isdisjoint(["text", "value", "formula", "structure"])
        return is_listed or self.is_outdated or self.diff.more_changes > 0

    @property
    def damage(self) -> list[str]:
        """Each problem for which Office would refuse the file or offer to repair it."""
        return [f"{x.address}: {x.message}" for x in self.diff.problems if x.severity == "damage"]

    @property
    def warnings(self) -> list[str]:
        """What a reader of the file would not notice, and then its lesser problems."""
        lesser = [f"{x.address}: {x.message}" for x in self.diff.problems if x.severity != "damage"]
        return [*self.diff.warnings, *lesser]

    @property
    def is_outdated(self) -> bool:
        """Whether an earlier version of ontofn stored the diff, comparing only text and cells."""
        return self.diff.fingerprint is None

    @property
    def caveat(self) -> str | None:
        """What it means that the diff has no change, or None if it has some."""
        if self.total or self.diff.is_new:
            return None
        if self.is_outdated:
            return "No text or cell changed. Nothing else was compared."
        return "Nothing in its content changed."

    @cached_property
    def concerns(self) -> frozenset[str]:
        """The reasons to look at this file before others."""
        reasons = {
            "losses": self.diff.losses,
            "warnings": self.diff.warnings,
            "problems": self.diff.problems,
            "failure": self.diff.failure,
        }
        kinds = {each.passage.kind for each in self.passages if each.is_easily_missed}
        return frozenset({name for name, found in reasons.items() if found} | kinds)

    @cached_property
    def effect(self) -> Hashable | None:
        """A value that two files share only if all their changes and warnings are alike.

        It is None if the diff cannot tell.
        """
        is_partial = any(each.stands_for_unread_content for each in self.passages)
        if self.diff.is_new:
            return None
        if is_partial or not self._has_every_cause:
            return self.diff.fingerprint
        edits = Counter(edit for each in self.causes for edit in each.edits)
        return frozenset(edits.items()), self.remarks

    @cached_property
    def places(self) -> Hashable:
        """The address of each change or, for text, the words next to the words that change."""
        is_workbook = kind_by_name(self.diff.filename) == "workbook"
        places: list[Hashable] = []
        for each in self.causes:
            if each.passage.kind == "text" and not is_workbook:
                places += context_words(each.words)
            else:
                places.append(each.passage.address)
        return tuple(places)

    @property
    def _has_every_cause(self) -> bool:
        return not self.diff.more_changes and not any(x.passage.is_cut for x in self.causes)

    @property
    def remarks(self) -> Hashable:
        """The losses, warnings and problems, without their addresses."""
        warnings = (each.partition(": ")[2] or each for each in self.diff.warnings)
        return *self.diff.losses, *warnings, *(each.message for each in self.diff.problems)
