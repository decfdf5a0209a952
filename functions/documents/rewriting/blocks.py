"""Gives some consecutive paragraphs new texts, of which there may be more or fewer."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import itemgetter

from functions.documents.compare.alignment import align, text_similarity
from functions.documents.editing.new_paragraphs import add_paragraphs
from functions.documents.editing.removal import remove_blocks
from functions.documents.errors import CannotEdit
from functions.documents.opc.xml import Element, tag_of
from functions.documents.paragraphs.joining import join_paragraphs
from functions.documents.paragraphs.marks import marked_text
from functions.documents.paragraphs.markup import PARAGRAPH_END
from functions.documents.paragraphs.paragraph import Paragraph, text_of
from functions.documents.places import Place
from functions.documents.rewriting.copies import copies_of
from functions.documents.rewriting.new_texts import checked
from functions.documents.rewriting.rewriter import Rewriter
from functions.documents.rewriting.splitting import split_paragraph


@dataclass
class _Share:
    """The new texts that one old paragraph gives its format to."""

    paragraph: Paragraph
    old: str
    own: list[str]
    """What it becomes. With several texts, it is split."""
    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)

    def take_split_off_texts(self) -> None:
        """Count as its own the texts on either side that have some of its words and formats."""
        paragraph = self.paragraph.element
        if not (self.before or self.after) or marked_text(paragraph) == text_of(paragraph):
            return
        while self.after and self._is_closer([*self.own, self.after[0]]):
            self.own.append(self.after.pop(0))
        while self.before and self._is_closer([self.before[-1], *self.own]):
            self.own.insert(0, self.before.pop())

    def _is_closer(self, texts: list[str]) -> bool:
        so_far = text_similarity(self.old, " ".join(self.own))
        return text_similarity(self.old, " ".join(texts)) > so_far


class BlockWriter:
    """Rewrites, adds and removes paragraphs, together with their copies. Call `finish` last."""

    def __init__(self, rewriter: Rewriter) -> None:
        self._rewriter, self._editor = rewriter, rewriter.editor
        self._removed: list[Place] = []

    @cached_property
    def _copies(self) -> dict[Element, list[Paragraph]]:
        return copies_of(self._editor.package)

    def write(self, paragraphs: Sequence[Paragraph], texts: Sequence[str]) -> None:
        """Make the paragraphs have these texts. Each text goes to the one that is most like it."""
        if len(paragraphs) == 1 and tag_of(paragraphs[0].element) == "text":
            texts = ["\n".join(texts)]  # Such a comment has lines, and no paragraphs.
        olds = [self._rewriter.read(each.element) for each in paragraphs]
        if len(olds) == len(texts) == 1:
            self._write(_Share(paragraphs[0], olds[0], [*texts]))
            return
        shares = _shares(paragraphs, olds, texts)
        kept = {each.paragraph.element for each in shares}
        for each in paragraphs:
            if each.element not in kept:
                self.remove(each)
        for share in shares:
            share.take_split_off_texts()
            self._write(share)

    def join(self, first: Paragraph, second: Paragraph) -> None:
        """Make two paragraphs one, which has the paragraph format of the first."""
        for one, other in zip(self.with_copies(first), self.with_copies(second), strict=False):
            # The space keeps apart the words that meet, so that each keeps its format.
            self._write_words(one, f"{text_of(one.element)} ")
            if not join_paragraphs(one.element, other.element):
                raise CannotEdit(
                    f"{first.address} and {second.address} cannot be joined, since one ends a "
                    'section. Keep a "\\n" between their texts.'
                )

    def remove(self, paragraph: Paragraph) -> None:
        """Have `finish` remove a paragraph."""
        self._removed += [Place(x.story, x.element) for x in self.with_copies(paragraph)]

    def finish(self) -> list[str]:
        """Update what depends on the new text, and return notes."""
        notes = [*self._rewriter.notes(), *self._editor.finish()]
        return (
            notes + remove_blocks(self._editor.package, self._removed) if self._removed else notes
        )

    def with_copies(self, paragraph: Paragraph) -> list[Paragraph]:
        """Return a paragraph, and then those that repeat it for older programs."""
        return [paragraph, *self._copies.get(paragraph.element, ())]

    def _write(self, share: _Share) -> None:
        original, *copies = self.with_copies(share.paragraph)
        if share.own != [share.old]:
            text = PARAGRAPH_END.join(map(checked, share.own))
            self._rewriter.write_paragraph(original, text)
            for each in copies:
                if self._rewriter.read(each.element) == share.old:
                    self._rewriter.write_paragraph(each, text)
                else:  # Its formats are not those of the original.
                    self._write_words(each, text_of(original.element))
        if len(share.own) > 1 or share.before or share.after:
            for each in (original, *copies):
                self._add_paragraphs(each, share)

    def _write_words(self, paragraph: Paragraph, text: str) -> None:
        Rewriter(self._editor).write_paragraph(paragraph, text)

    def _add_paragraphs(self, paragraph: Paragraph, share: _Share) -> None:
        self._editor.changing(paragraph.story)
        place = str(share.paragraph.address)
        last = split_paragraph(self._editor, paragraph.element, place)[-1]
        for text in (*share.before, *share.after):
            self._rewriter.check_has_no_marks(text, f"a new paragraph at {place}")
        added = add_paragraphs(paragraph.element, map(checked, share.before), before=True)
        for each in (*added, *add_paragraphs(last, map(checked, share.after))):
            self._editor.record(paragraph.story, each)


def _shares(paragraphs: Sequence[Paragraph], olds: list[str], texts: Sequence[str]) -> list[_Share]:
    """Return a share for each paragraph that stays. A text that is like none follows the last."""
    old, new = list(enumerate(olds)), list(enumerate(texts))
    shares: list[_Share] = []
    leading: list[str] = []
    for was, now, _ in align(old, new, [itemgetter(1)], _likeness, can_move=lambda _: False):
        if was and now:
            shares.append(_Share(paragraphs[was[0]], was[1], [now[1]]))
        elif now:
            (shares[-1].after if shares else leading).append(now[1])
    shares[0].before = leading
    return shares


def _likeness(old: tuple[int, str], new: tuple[int, str]) -> float:
    """Text is more likely to replace other text than a blank line."""
    return text_similarity(old[1], new[1]) / (1 if bool(old[1]) == bool(new[1]) else 2)
