"""Makes paragraphs that look like an existing one, in Word and in DrawingML."""

import re
from collections import Counter
from collections.abc import Iterable
from copy import deepcopy
from itertools import takewhile
from typing import NamedTuple

from functions.documents.opc.xml import (
    Element,
    ancestor_of,
    append_child,
    ensure_in_order,
    parent_of,
    qualified,
    remove,
    tag_of,
    word_attribute,
)
from functions.documents.paragraphs.markup import WordMarkup, markup_of
from functions.documents.paragraphs.paragraph import pieces_of, text_of
from functions.documents.paragraphs.runs import properties_in
from functions.documents.word.names import PARAGRAPH_ID

_NOT_INHERITED = [
    f"{{*}}{name}"
    for name in (
        *("sectPr", "pageBreakBefore", "vanish", "specVanish", "hlinkClick", "hlinkMouseOver"),
        *("ins", "del", "moveFrom", "moveTo", "pPrChange", "rPrChange", "numberingChange"),
    )
]
_EMPHASIS = {"b", "i", "u", "caps", "smallCaps", "cap", "rStyle", "highlight", "color", "solidFill"}
_NOTE_MARKS = ("{*}footnoteRef", "{*}endnoteRef", "{*}annotationRef")
_END_OF_LEAD_IN = r"[.:](?=\s)|[\u2013\u2014]|(?<=\s)-(?=\s)"
_ABBREVIATION = re.compile(r"(?i)\b(mrs?|ms|dr|prof|st|no|inc|ltd|co|e\.g|i\.e|u\.[sk])$")
_MOST_WORDS_IN_LEAD_IN = 6


class NewParagraph(NamedTuple):
    """A paragraph that someone has asked for."""

    text: str
    style: str | None


def is_blank(block: Element) -> bool:
    """Return whether a block is a paragraph with no text, picture or field."""
    content = block.iter(
        "{*}drawing", "{*}pict", "{*}object", "{*}fldChar", "{*}fldSimple", "{*}sdt"
    )
    return tag_of(block) == "p" and not text_of(block).strip() and next(content, None) is None


def add_paragraphs(neighbour: Element, texts: Iterable[str], before: bool = False) -> list[Element]:
    """Add a paragraph like `neighbour` for each text, after it or before it, and return them."""
    added = [paragraph_like(neighbour, text) for text in texts]
    put_beside(neighbour, added, before)
    return added


def paragraph_like(model: Element, text: str, *, with_lead_in: bool = False) -> Element:
    """Return a new paragraph with the style, the numbering and the usual run format of another.

    It gets none of the model's breaks, revisions, links, bookmarks or ids. A newline in the text
    is a line break. `with_lead_in` emphasises the text's opening phrase if the model's is.
    """
    paragraph = model.makeelement(model.tag)
    paragraph.extend(map(inherited, model.iterfind("{*}pPr")))
    for frame in paragraph.findall("*/{*}framePr"):
        if word_attribute(frame, "dropCap") in ("drop", "margin"):
            remove(frame)
    properties = usual_format(model)
    if with_lead_in and (lead_in := _lead_in_like(model, text)):
        phrase, emphasis = lead_in
        append_run(paragraph, phrase, emphasis)
        text = text.removeprefix(phrase)
    if text:
        append_run(paragraph, text, properties)
    elif properties is not None:
        _format_end(paragraph, properties)
    return paragraph


def _lead_in_like(model: Element, text: str) -> tuple[str, Element] | None:
    """Return a text's opening phrase and its format, if it ends as the model's lead-in does."""
    plain = _emphasis(usual_format(model))
    pieces = [x for x in pieces_of(model) if x.text.strip() and _is_ordinary(x.node)]
    formats = (markup_of(each.node).properties_of(each.node) for each in pieces)
    emphasised = list(takewhile(lambda each: _emphasis(each) > plain, formats))
    if not emphasised or (emphasis := emphasised[-1]) is None:
        return None
    last = pieces[len(emphasised) - 1]
    inside = last.text.rstrip()[-1]
    outside = "".join(each.text for each in pieces[len(emphasised) :]).lstrip()[:1]
    for end in re.finditer(_END_OF_LEAD_IN, text):
        phrase = text[: end.start()]
        if len(phrase.split()) > _MOST_WORDS_IN_LEAD_IN or not text[end.end() :].strip():
            break
        if not any(map(str.isalpha, phrase)) or _ABBREVIATION.search(phrase):
            continue
        if _mark(end[0]) == _mark(inside):
            return text[: end.end()], inherited(emphasis)
        if _mark(end[0]) == _mark(outside):
            return phrase.rstrip(), inherited(emphasis)
        if end[0] == ".":
            break
    return None


def _mark(character: str) -> str:
    """Return a punctuation mark, with one form for all dashes."""
    return "-" if character in ("\u2013", "\u2014") else character


def _format_end(paragraph: Element, properties: Element) -> None:
    """Format a paragraph's end, which sets an empty line's height and the format of typed text."""
    if not isinstance(markup_of(paragraph), WordMarkup):
        properties.tag = qualified(paragraph, "endParaRPr")
        paragraph.append(properties)
    elif len(properties):
        holder = ensure_in_order(paragraph, "pPr", ["pPr"])
        holder[:] = [*(each for each in holder if tag_of(each) != "rPr"), properties]


def append_run(parent: Element, text: str, properties: Element | None = None) -> Element:
    """Add a run with this text and a copy of these properties, and return it."""
    run = append_child(parent, "r")
    if properties is not None and (len(properties) or properties.attrib):
        run.append(deepcopy(properties))
    node = append_child(run, "t")
    markup_of(node).write(node, text)
    return run


def put_beside(neighbour: Element, blocks: list[Element], before: bool = False) -> None:
    """Put new blocks after a paragraph or a table, or before it."""
    if not blocks:
        return
    if before:
        for block in blocks:
            neighbour.addprevious(block)
        pass_on_note_mark(neighbour, blocks[0])
        return
    for block in reversed(blocks):
        neighbour.addnext(block)
    # A comment's replies and state are recorded under the id of its last paragraph.
    is_last_of_comment = tag_of(parent_of(neighbour)) == "comment" and blocks[-1].getnext() is None
    if is_last_of_comment and (id := neighbour.attrib.pop(PARAGRAPH_ID, "")):
        blocks[-1].set(PARAGRAPH_ID, id)


def pass_on_note_mark(paragraph: Element, first: Element) -> None:
    """Move the number that opens a footnote or an endnote to what is now its first paragraph."""
    for mark in list(paragraph.iter(*_NOTE_MARKS)):
        run = mark.makeelement(qualified(mark, "r"))
        run.extend([*map(deepcopy, parent_of(mark).iterfind("{*}rPr")), mark])
        first.insert(len(first.findall("{*}pPr")), run)


def usual_format(paragraph: Element) -> Element | None:
    """Return a copy of the run properties that most of a paragraph's ordinary text has.

    Links, runs whose format is a pending revision, and an emphasised lead-in do not count.
    """
    pieces = [x for x in pieces_of(paragraph) if x.text.strip() and _is_ordinary(x.node)]
    formats = [markup_of(each.node).properties_of(each.node) for each in pieces]
    if not formats:
        return _format_without_ordinary_text(paragraph)
    keys = [properties_in(each) for each in formats]
    lengths: Counter[object] = Counter()
    for key, piece in zip(keys, pieces, strict=True):
        lengths[key] += len(piece.text)
    if _emphasis(formats[0]) > min(map(_emphasis, formats)) and keys[0] != keys[-1]:
        del lengths[keys[0]]
    usual = formats[max(range(len(keys)), key=lambda index: lengths[keys[index]])]
    return None if usual is None else inherited(usual)


def _is_ordinary(node: Element) -> bool:
    run = parent_of(node)
    if tag_of(node) != "t" or ancestor_of(node, "hyperlink", "oMath") is not None:
        return False
    if "hyperlink" in (word_attribute(run.find("{*}rPr/{*}rStyle")) or "").casefold():
        return False
    special = ("rPrChange", "hlinkClick", "vertAlign", "vanish")
    return all(run.find(f"{{*}}rPr/{{*}}{name}") is None for name in special)


def _format_without_ordinary_text(paragraph: Element) -> Element | None:
    """Return the format of the paragraph's end, which is what text typed there would get."""
    for path in ("{*}pPr/{*}rPr", "{*}endParaRPr"):
        if (found := paragraph.find(path)) is not None:
            properties = inherited(found)
            properties.tag = qualified(found, "rPr")
            return properties
    link = paragraph.find("{*}r/{*}rPr/{*}hlinkClick")  # On a slide, the theme gives it its look.
    return None if link is None else inherited(parent_of(link))


def _emphasis(properties: Element | None) -> int:
    """Return how many kinds of emphasis some run properties switch on."""
    if properties is None:
        return 0
    settings = [*properties.items(), *((tag_of(x), word_attribute(x)) for x in properties)]
    return sum(name in _EMPHASIS and on not in ("0", "false", "none") for name, on in settings)


def inherited(properties: Element) -> Element:
    """Return a copy of some properties without what belongs to one paragraph or run alone."""
    copy = deepcopy(properties)
    for each in list(copy.iter(*_NOT_INHERITED)):
        remove(each)
    copy.attrib.pop("err", "")  # It marks a misspelling.
    return copy
