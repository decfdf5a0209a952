"""Chooses, for each new paragraph in a Word document, the existing one that it should look like."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from functions.documents.editing.new_paragraphs import (
    NewParagraph,
    is_blank,
    paragraph_like,
    usual_format,
)
from functions.documents.editing.notes import Routine
from functions.documents.opc.xml import Element, append_child, qualified, tag_of, word_attribute
from functions.documents.paragraphs.paragraph import text_of
from functions.documents.paragraphs.runs import properties_in
from functions.documents.places import Place, Places
from functions.documents.word.editing.removal import blocks_in, holder_of
from functions.documents.word.reading.clauses import typed_number
from functions.documents.word.reading.numbering import Numbering
from functions.documents.word.reading.styles import Styles, child, child_value
from ontology.errors import InvalidValue, brief, no_such

_LONGEST_TITLE = 120
_MOST_COMPARED = 7
_NOT_BODY_TEXT = ("caption", "toc", "table of figures")
_PALE_GREY = re.compile(r"([7-9A-E]\w)\1\1", re.IGNORECASE)
_ENDS_A_SENTENCE = re.compile(r"""([.;:,!。]|[;,] (and|or))["'”)\]]*$""")


class Neighbours:
    """The paragraphs around a place where new ones will go.

    A title here is a short heading, or a short numbered line in bold. Many contracts also give
    whole clauses a heading's style, and those are no titles.
    """

    def __init__(self, neighbour: Place, *, before: bool, at_end: bool) -> None:
        self.notes: list[str] = []
        self._story, self._block = neighbour
        self._is_before, self._is_at_end = before, at_end
        self._styles = self._story.package.view(Styles)
        self._numbering = self._story.package.view(Numbering)
        self._blocks = [
            each
            for each in blocks_in(holder_of(self._block))
            if each is self._block or not is_blank(each)
        ]
        at = self._blocks.index(self._block) + (not before)
        self._earlier, self._later = self._blocks[:at][::-1], self._blocks[at:]
        self._models: dict[str, Element] = {}

    def paragraphs_for(self, new: list[NewParagraph]) -> list[Element]:
        """Return a paragraph for each text, not yet placed."""
        made: list[Element] = []
        models: dict[Element, Element] = {}
        for text, style in new:
            if style is not None:
                model = self._named(style)
            elif made:
                model = self._following(made[-1], text, new[len(made) - 1].style is not None)
            else:
                model = self._first(text)
            self._note_typed_number(model)
            model = models.get(model, model)  # A new paragraph may lack its model's lead-in.
            made.append(paragraph_like(model, text, with_lead_in=True))
            models[made[-1]] = model
        self._note_sentence_as_title(made, new)
        return made

    def style_name(self, paragraph: Element) -> str:
        """Return the name of a paragraph's style."""
        return child_value(self._style_of(paragraph), "name") or "Normal"

    def _first(self, text: str) -> Element:
        """Return the model of the first new paragraph, for which no style was given."""
        block = self._block
        if tag_of(block) == "tbl" or (
            is_blank(block) and (self._is_at_end or _ends_section(block))
        ):
            is_next_section = _ends_section(block) and not self._is_before
            return self._plain_among(self._later if is_next_section else self._earlier, block)
        if not self._is_title(block):
            return block
        if not self._is_before:
            model = self._under(block)
        elif _reads_as_title(text):
            model = block
        else:
            model = self._plain_among(self._earlier, block)
        if model is not block:
            address = self._story.address_of(block)
            self.notes.append(
                Routine(
                    f"{address} is a heading, and the new text was set as body text. For another "
                    f"heading like it, pass style={str(address)!r}."
                )
            )
        return model

    def _following(self, previous: Element, text: str, is_styled: bool) -> Element:
        """Return the model of a paragraph that follows another new one."""
        if self._is_title(previous) and (is_styled or not _reads_as_title(text)):
            return self._under(previous)
        return previous

    def _under(self, title: Element) -> Element:
        """Return a paragraph like those that come straight under a title."""
        kind = self._kind_of(title)
        if title is self._block:
            for each in self._later[:1]:
                if tag_of(each) == "p" and not self._is_title(each):
                    return each
        following = dict(zip(self._blocks, self._blocks[1:], strict=False))
        alike = (x for x in self._nearest_first() if x in following and self._kind_of(x) == kind)
        under = [following[x] for x in islice(alike, _MOST_COMPARED) if not is_blank(following[x])]
        if bodies := [x for first in under for x in self._body_from(first, following)]:
            return _commonest([x for x in bodies if not self._is_greyed(x)] or bodies)
        if len(under) > 1 and all(self._kind_of(each) == kind for each in under):
            return title  # Such lines are a list, with nothing under them.
        next_style = child_value(self._style_of(title), "next")
        is_other = next_style != word_attribute(self._style_of(title), "styleId")
        return self._in_style(next_style if is_other else None)

    def _body_from(self, first: Element, following: dict[Element, Element]) -> Iterator[Element]:
        """Yield the text under a title, without lists. If it starts with a clause, only that."""
        block: Element | None = first
        while block is not None and not self._is_title(block):
            if tag_of(block) == "p":
                is_numbered = self._numbering.level_of(block) or typed_number(text_of(block))
                if is_numbered and block is first:
                    yield block
                    return
                if not is_numbered and self._is_text(block):
                    yield block
            block = following.get(block)

    def _is_greyed(self, paragraph: Element) -> bool:
        """Return whether a paragraph is pale grey, as a template's instructions are."""
        properties = self._styles.of_run(usual_format(paragraph), child(paragraph, "pPr"))
        return bool(_PALE_GREY.fullmatch(properties.value("color") or ""))

    def _is_text(self, block: Element) -> bool:
        is_text = tag_of(block) == "p" and text_of(block).strip() and not self._is_title(block)
        return bool(is_text) and not self.style_name(block).casefold().startswith(_NOT_BODY_TEXT)

    def _plain_among(self, blocks: list[Element], neighbour: Element) -> Element:
        """Return the first paragraph that is ordinary text, or else a plain one."""
        for each in filter(self._is_text, blocks):
            return each
        return neighbour if is_blank(neighbour) else self._in_style(None)

    def _named(self, style: str) -> Element:
        """Return a paragraph in the style that has this name or id, or the one at this address."""
        if style not in self._models:
            if (found := self._styles.named(style)) is not None:
                self._models[style] = self._in_style(word_attribute(found, "styleId"))
            else:
                self._models[style] = self._at_address(style)
        return self._models[style]

    def _at_address(self, style: str) -> Element:
        package = self._story.package
        if re.search(r"(?i)\b(paragraph|cell|text box|footnote|endnote) \d", style):
            for paragraph in package.view(Places).at(style)[0].element.iter("{*}p"):
                return paragraph
        raise InvalidValue(no_such(package.label, "paragraph style", style, self._styles.names()))

    def _in_style(self, id: str | None) -> Element:
        """Return a paragraph as those in a style usually are here, with their own numbering."""
        style = next(iter(self._styles.chain("paragraph", id)), None)
        is_default = style is None or style in self._styles.chain("paragraph", None)[:1]
        alike = [
            each
            for each in self._nearest_first()
            if self._style_of(each) is style and text_of(each).strip()
            if not is_default or self._numbering.level_of(each) is None
        ]
        if alike and alike[0] is self._block and not self._is_title(self._block):
            return self._block
        if others := [x for x in alike if self._is_heading(x) or not self._is_title(x)]:
            return _commonest(others[:_MOST_COMPARED])
        model = self._block.makeelement(qualified(self._block, "p"))
        if not is_default:
            setting = append_child(append_child(model, "pPr"), "pStyle")
            setting.set(qualified(model, "val"), word_attribute(style, "styleId") or "")
        return model

    def _nearest_first(self) -> Iterator[Element]:
        """Yield the neighbour, the paragraphs above it from the nearest, and then those below."""
        blocks = dict.fromkeys([self._block, *self._earlier, *self._later])
        return (each for each in blocks if tag_of(each) == "p")

    def _is_title(self, block: Element) -> bool:
        if tag_of(block) != "p" or not _reads_as_title(text_of(block)):
            return False
        if self._is_heading(block):
            return True
        own = child(block, "pPr")
        is_numbered = self._numbering.level_of(block) is not None or typed_number(text_of(block))
        return bool(is_numbered) and self._styles.of_run(usual_format(block), own).is_on("b")

    def _is_heading(self, paragraph: Element) -> bool:
        is_of_document = self.style_name(paragraph).casefold() in ("title", "subtitle")
        return is_of_document or self._styles.heading_level(paragraph) is not None

    def _kind_of(self, block: Element) -> tuple[object, ...]:
        """Return a value that is equal for paragraphs of one rank."""
        is_title = self._is_title(block)
        return self._style_of(block), is_title, is_title and self._numbering.level_of(block)

    def _style_of(self, paragraph: Element) -> Element | None:
        id = child_value(child(paragraph, "pPr"), "pStyle")
        return next(iter(self._styles.chain("paragraph", id)), None)

    def _note_typed_number(self, model: Element) -> None:
        is_existing = model.getparent() is not None and self._numbering.level_of(model) is None
        if is_existing and (number := typed_number(text_of(model))):
            note = (
                f"The number {number} at {self._story.address_of(model)} is typed by hand, so the "
                "new text has only the number that you typed, and later clauses keep theirs. "
                "Change those, and references to them, with set_text."
            )
            self.notes += [note] if note not in self.notes else []

    def _note_sentence_as_title(self, made: list[Element], new: list[NewParagraph]) -> None:
        for index in range(1, len(made)):
            is_same = new[index].style is not None and new[index].style == new[index - 1].style
            text = new[index].text
            if is_same and self._is_title(made[index - 1]) and not _reads_as_title(text):
                self.notes.append(
                    f"{brief(text)} became a heading too. For a heading and its text, pass "
                    f"style=[{new[index].style!r}, None]."
                )
                return


def _reads_as_title(text: str) -> bool:
    """Return whether a text is short and is no sentence. A few words may end in a full stop."""
    text = text.strip()
    is_sentence = _ENDS_A_SENTENCE.search(text) and len(text.split()) > 2
    return 0 < len(text) <= _LONGEST_TITLE and not is_sentence


def _ends_section(block: Element) -> bool:
    return block.find("{*}pPr/{*}sectPr") is not None


def _commonest(paragraphs: list[Element]) -> Element:
    """Return the first paragraph that has the commonest format."""
    formats = [_format_of(each) for each in paragraphs]
    return paragraphs[formats.index(Counter(formats).most_common(1)[0][0])]


def _format_of(paragraph: Element) -> tuple[object, ...]:
    """Return a paragraph's own settings, apart from which list it is in."""
    settings = (x for x in paragraph.iterfind("{*}pPr/*") if tag_of(x) not in ("rPr", "numPr"))
    level = child_value(paragraph.find("{*}pPr/{*}numPr"), "ilvl")
    return level, *map(properties_in, settings)
