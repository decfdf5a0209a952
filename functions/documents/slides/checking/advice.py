"""Words the warning about a shape's layout, with the changes that would mend it."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence

from functions.documents.slides.checking.flaws import Flaw, SlideFlaws
from functions.documents.slides.checking.footprints import Footprint, footprint_of
from functions.documents.slides.reading.wrapping import AT_ITS_WIDEST, Trial

_EMPTY = (
    "This placeholder is empty, so it shows a prompt to whoever edits the slide. Fill it, as "
    "documents.set_text does with text, or remove it with documents.delete."
)
_AUTOFIT_NOTES = {
    "normAutofit": "PowerPoint will shrink the text to fit only when someone edits it.",
    "spAutoFit": "PowerPoint will resize the box only when someone edits its text.",
}
_MOST_FLAWS_NAMED = 4
_SMALLEST_LEGIBLE_SIZE = 8
_SHORTEST_PARAGRAPH = 4
"""How many characters, on average, shortening must leave to be worth advising."""


def warning_about(slide: SlideFlaws, footprint: Footprint, flaws: Sequence[Flaw]) -> str:
    """Return the message for some flaws of one shape."""
    if flaws[0].kind == "empty":
        return _EMPTY
    if flaws[0].kind == "misplaced":
        size = f"{slide.scene.bounds.width:,.0f} by {slide.scene.bounds.height:,.0f} pt"
        return f"It {flaws[0].words}, which is {size}. Move it, or make it smaller."
    clauses = [each.words for each in flaws[:_MOST_FLAWS_NAMED]]
    subject = "The table" if footprint.table else "Its text"
    if not flaws[0].is_certain:
        subject += " may not fit. At its widest, it"
    mends = ", or ".join(_Mends(slide, footprint, flaws))
    sentences = [f"{subject} {', and '.join(clauses)}.", f"{mends[0].upper()}{mends[1:]}."]
    if flaws[0].kind == "overflow":
        sentences.append(
            _AUTOFIT_NOTES.get(slide.scene.text_of(footprint.shape).styles.autofit, "")
        )
    return " ".join(filter(None, [*sentences, _note_on_fonts(footprint)]))


class _Mends:
    """Tries changes to a shape's text, and lists the least of each sort that ends its flaws.

    Doubtful widths are taken at their most, so that following the advice is enough.
    """

    def __init__(self, slide: SlideFlaws, footprint: Footprint, flaws: Sequence[Flaw]) -> None:
        self._slide = slide
        self._footprint = footprint
        self._text = slide.scene.text_of(footprint.shape)
        self._keys = {each.key for each in flaws}
        self._kinds = {each.kind for each in flaws}

    def __iter__(self) -> Iterator[str]:
        if "split word" in self._kinds:
            return filter(None, (self._smaller(), self._more_room()))
        shorter = self._shorter()
        fewer = self._fewer() if self._footprint.table or not shorter else None
        return filter(None, (shorter, fewer, self._smaller(), self._more_room()))

    def _shorter(self) -> str | None:
        texts = [each.text for each in self._footprint.paragraphs if each.text]
        length = sum(map(len, texts))
        lengths = range(_SHORTEST_PARAGRAPH * len(texts), length)
        most = self._most(lengths, lambda kept: AT_ITS_WIDEST._replace(share=kept / length))
        if most is None:
            return None
        return (
            f"shorten the text from {length:,} to about {most:,} characters with documents.set_text"
        )

    def _fewer(self) -> str | None:
        count = self._footprint.row_count or len(self._footprint.paragraphs)
        most = self._most(range(1, count), lambda kept: AT_ITS_WIDEST._replace(kept=kept))
        if most is None:
            return None
        noun = "rows" if self._footprint.table else "paragraphs"
        return f"keep {most:,} of its {count:,} {noun} on this slide"

    def _smaller(self) -> str | None:
        sizes = {size for each in self._footprint.paragraphs for size in each.sizes}
        if not sizes or not self._text.styles.font_scale:
            return None
        largest = max(sizes) / self._text.styles.font_scale
        smaller = range(_SMALLEST_LEGIBLE_SIZE, math.ceil(largest))
        most = self._most(smaller, lambda size: AT_ITS_WIDEST._replace(scale=size / largest))
        if most is None:
            return None
        others = " and the other sizes in proportion" if len(sizes) > 1 else ""
        return f"lower the font size from {largest:.4g} to {most} pt{others}"

    def _more_room(self) -> str:
        text = self._text
        if "split word" in self._kinds:
            return f"use a shorter word or a wider {'column' if self._footprint.table else 'box'}"
        if self._footprint.table:
            return "move or resize it"
        if not text.body.is_wrapped and self._kinds != {"overlap"}:
            return "make the box wide enough and turn on its word wrap"
        if self._kinds == {"overflow"} and text.body.columns == 1:
            more = math.ceil(text.flow(AT_ITS_WIDEST).height - text.room.height)
            return f"make the box {more:,} pt {'wider' if text.is_on_its_side else 'taller'}"
        return "move or resize it"

    def _most(self, values: range, trial_for: Callable[[int], Trial]) -> int | None:
        """Return the highest value whose trial has none of the flaws."""

        def is_flawed(value: int) -> bool:
            tried = footprint_of(self._slide.scene, self._footprint.shape, trial_for(value))
            return any(each.key in self._keys for each in self._slide.of(tried))

        count = bisect_left(values, True, key=is_flawed)
        return values[count - 1] if count else None


def _note_on_fonts(footprint: Footprint) -> str:
    fonts = [font for paragraph in footprint.paragraphs for font in paragraph.fonts]
    notes = [
        f"The font {name!r} is not installed, so its widths were estimated from {stand_in}."
        for name, stand_in in list(footprint.missing_fonts.items())[:_MOST_FLAWS_NAMED]
    ]
    letters = {x for each in footprint.paragraphs for x in each.text if x.isalpha()}
    if not notes and any(each.estimated & letters for each in fonts):
        return "Some of its letters could not be measured in its font, so they were estimated."
    return " ".join(notes)
