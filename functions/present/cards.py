"""One change of a plan as a reviewer sees it, and the values by which two changes are compared."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from functions.documents.formats import kind_by_name
from functions.present.inside_files import Inside
from functions.present.outliers.quantities import change_between, is_identifier
from functions.present.values import text_of
from functions.present.word_diff import Span, context_words, word_spans
from ontology.media import Media
from ontology.plan import Change, FileDiff
from ontology.values import to_wire

Mention = int | tuple[int, str, str]
"""Where an object is mentioned: a card's position, or that with a row's name and its side."""


@dataclass(frozen=True)
class Row:
    """The old and new value of one property of one object."""

    name: str
    before: Any
    after: Any
    inside: Inside | None = None
    """What changes inside the file, if it was compared or checked."""

    @cached_property
    def words(self) -> list[Span]:
        """The two values as text, divided into the spans that differ and those that do not."""
        return word_spans(_text_or_empty(self.before), _text_or_empty(self.after))

    @property
    def size_of_change(self) -> tuple[float, str] | None:
        """The change in percent or in days, with its words, if it has one."""
        if is_identifier(self.name, self.before):
            return None
        return change_between(self.before, self.after)

    @property
    def change_words(self) -> str:
        return size[1] if (size := self.size_of_change) else ""

    @property
    def earlier_file(self) -> Media | None:
        """The file that the new one was compared with."""
        if self.inside and self.inside.source:
            return self.inside.source
        return self.before if isinstance(self.before, Media) else None

    @property
    def is_file(self) -> bool:
        return isinstance(self.before, Media) or isinstance(self.after, Media)

    @property
    def replaces_content(self) -> bool:
        """Whether it puts a file in the place of one with other bytes."""
        old, new = self.before, self.after
        are_files = isinstance(old, Media) and isinstance(new, Media)
        return are_files and old.file.sha256 != new.file.sha256

    @property
    def has_redline(self) -> bool:
        """Whether it stores a Word file that differs from an earlier Word file."""
        old, new = self.earlier_file, self.after
        if not (old and isinstance(new, Media)) or old.file.sha256 == new.file.sha256:
            return False
        return all(kind_by_name(each.file.filename) == "document" for each in (old, new))

    @property
    def effect(self) -> Hashable:
        """A value that is equal for two rows with the same edit, whatever text surrounds it."""
        if self.inside and self.inside.effect is not None:
            return self.inside.effect, self.renaming
        if self.is_file:
            content = self.after.file.sha256 if isinstance(self.after, Media) else None
            return content, self.renaming
        if isinstance(self.before, str) and isinstance(self.after, str):
            return tuple(span for span in self.words if not span.is_same)
        return to_wire((self.before, self.after))

    @property
    def renaming(self) -> Hashable:
        """The words that change in the name of a file."""
        if not isinstance(self.after, Media):
            return None
        old_name = self.earlier_file.file.filename if self.earlier_file else ""
        return tuple(
            span for span in word_spans(old_name, self.after.file.filename) if not span.is_same
        )

    @property
    def places(self) -> Hashable:
        """The cells that change or, in text, the words next to the words that change."""
        if self.is_file:
            return self.inside.places if self.inside else ()
        return tuple(context_words(self.words))


@dataclass(frozen=True)
class Card:
    """One change, with a row for each property that it shows."""

    position: int
    """The index of the change in the plan."""
    change: Change
    diffs: Mapping[str, FileDiff] | None
    """The diff of each file that it stores, by property, or None if the review has no diffs."""
    is_rename: bool = False
    """Whether it stands for a delete and a create. Its change is then an edit of the key."""

    @property
    def kind(self) -> str:
        """The change's kind, or "rename"."""
        return "rename" if self.is_rename else self.change.kind

    @cached_property
    def rows(self) -> list[Row]:
        """A row for each property that has a value on either side."""
        before, after = self.change.before or {}, self.change.after or {}
        insides = {name: Inside(diff) for name, diff in (self.diffs or {}).items()}
        return [
            Row(name, before.get(name), after.get(name), insides.get(name))
            for name in before | after
            if before.get(name) is not None or after.get(name) is not None
        ]

    @property
    def concerns(self) -> frozenset[str]:
        """The reasons to look at the change's files before those of other changes."""
        if not self.diffs:
            return frozenset()
        return frozenset(x for row in self.rows if row.inside for x in row.inside.concerns)

    def caveat_on(self, row: Row) -> str | None:
        """Return a sentence on how far the content of a row's file was compared, if one is due."""
        if row.inside:
            return row.inside.caveat
        if self.diffs is not None and row.replaces_content:
            return "Its content was not compared."
        return None


def starting_with(positions: Iterable[int], cards: Iterable[Card]) -> list[Card]:
    """Return the cards with those at these positions first, and the others in their own order."""
    ranks = {position: rank for rank, position in enumerate(dict.fromkeys(positions))}
    return sorted(cards, key=lambda card: ranks.get(card.position, len(ranks)))


def _text_or_empty(value: object) -> str:
    return "" if value is None else text_of(value)
