"""Changes characters inside a paragraph, and leaves its runs, links and anchors where they are."""

import re
from collections.abc import Iterator
from copy import deepcopy
from datetime import UTC, datetime
from itertools import count
from typing import NamedTuple

from lxml import etree

from functions.documents.errors import CannotEdit
from functions.documents.opc.xml import XML_SPACE, Element, qualified, tag_of
from functions.documents.paragraphs.paragraph import pieces_of

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Span(NamedTuple):
    node: Element
    start: int
    end: int


def spans_in(paragraph: Element, start: int, end: int) -> list[Span]:
    spans, offset = [], 0
    for node, text in pieces_of(paragraph):
        if text and offset < end and offset + len(text) > start:
            spans.append(Span(node, max(start - offset, 0), min(end - offset, len(text))))
        offset += len(text)
    return spans


def format_of(node: Element) -> tuple[object, ...]:
    """Of a text node's run, without what only the spelling checker cares about."""
    return properties_in(node.getparent().find("{*}rPr"))


def properties_in(properties: Element) -> tuple[object, ...]:
    ignored = ("lang", "altLang", "dirty", "err", "smtClean", "noProof", "hint", "rPr", "pPr")
    found = []
    for each in () if properties is None else properties.iter("{*}*"):
        values = sorted(
            (k, v) for k, v in each.attrib.items() if k.rpartition("}")[2] not in ignored
        )
        if tag_of(each) not in ignored or (each is properties and values):
            found.append((tag_of(each), *values))
    return tuple(found)


def overwrite(spans: list[Span], new: str) -> None:
    """The new text goes into the first run."""
    texts = [span for span in spans if holds_text(span.node)]
    if not texts:
        raise CannotEdit(
            "A tab or a line break cannot be replaced alone. Include a word beside it."
        )
    for span in reversed(spans):
        node = span.node
        if span in texts:
            inserted = new if span is texts[0] else ""
            set_text(node, node.text[: span.start] + inserted + node.text[span.end :])
        else:
            node.getparent().remove(node)


def holds_text(node: Element) -> bool:
    return tag_of(node) in ("t", "text")


def set_text(node: Element, text: str) -> None:
    """Word and PowerPoint show a line break only if it is an element."""
    family = node.tag.partition("}")[0]
    is_word, is_drawing = "wordprocessingml" in family, "drawingml" in family
    separators = r"([\n\t])" if is_word else r"(\n)" if is_drawing else r"(?!)"
    node.text, *rest = re.split(separators, text)
    if not is_drawing and tag_of(node) == "t":
        node.set(XML_SPACE, "preserve")
    unit = node.getparent() if is_drawing else node
    for piece in reversed(rest):
        if piece in ("\n", "\t"):
            sibling = unit.makeelement(qualified(node, "br" if piece == "\n" else "tab"))
        else:
            sibling = deepcopy(unit)
            next(sibling.iter(node.tag)).text = piece
        unit.addnext(sibling)


class Reviser:
    """Records changes as Word's revisions."""

    def __init__(self, author: str, ids_in_use: Iterator[int]) -> None:
        self._author = author
        self._ids = count(max(ids_in_use, default=0) + 1)

    def revise(self, spans: list[Span], new: str) -> None:
        for span in spans:
            if tag_of(span.node.getparent()) != "r" or "wordprocessingml" not in span.node.tag:
                raise CannotEdit(
                    "The match is in a chart, SmartArt or an equation, where Word tracks nothing. "
                    "Replace it with track=False, or match a longer passage."
                )
        runs = [_isolated(span) for span in reversed(spans)][::-1]
        addition = self._new_run(runs[0], new) if new else None
        for run in runs:
            for node in run.findall("{*}t"):
                node.tag = qualified(node, "delText")
            run.addprevious(deletion := self._mark(run, "del"))
            deletion.append(run)
        if addition is not None:
            self._outside_insertions(deletion).addnext(addition)

    def _new_run(self, like: Element, text: str) -> Element:
        insertion = self._mark(like, "ins")
        run = etree.SubElement(insertion, like.tag)
        run.extend(deepcopy(each) for each in like.findall("{*}rPr"))
        for earlier in run.findall("{*}rPr/{*}rPrChange"):
            earlier.getparent().remove(earlier)
        set_text(etree.SubElement(run, qualified(like, "t")), text)
        return insertion

    def _outside_insertions(self, element: Element) -> Element:
        """Another person's insertion is split, since one cannot be inside another."""
        theirs = element.getparent()
        if tag_of(theirs) not in ("ins", "moveTo"):
            return element
        if later := list(element.itersiblings()):
            rest = theirs.makeelement(theirs.tag, theirs.attrib)
            rest.set(qualified(theirs, "id"), str(next(self._ids)))
            rest.extend(later)
            theirs.addnext(rest)
        return theirs

    def _mark(self, like: Element, name: str) -> Element:
        now = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
        values = {"id": str(next(self._ids)), "author": self._author, "date": now}
        return like.makeelement(
            qualified(like, name), {qualified(like, k): values[k] for k in values}
        )


def _isolated(span: Span) -> Element:
    """Split the span's run, so that one holds just the span. Earlier offsets stay right."""
    node, run = span.node, span.node.getparent()
    text, before, after = node.text or "", *(_empty_like(run) for _ in "ab")
    before.extend([x for x in node.itersiblings(preceding=True) if tag_of(x) != "rPr"][::-1])
    after.extend(list(node.itersiblings()))
    if holds_text(node):
        node.set(XML_SPACE, "preserve")
        if text[: span.start]:
            before.append(deepcopy(node))
            before[-1].text = text[: span.start]
        if text[span.end :]:
            after.insert(len(after.findall("{*}rPr")), tail := deepcopy(node))
            tail.text = text[span.end :]
        node.text = text[span.start : span.end]
    for part, place in ((before, run.addprevious), (after, run.addnext)):
        if any(tag_of(each) != "rPr" for each in part):
            place(part)
    return run


def _empty_like(run: Element) -> Element:
    empty = run.makeelement(run.tag, run.attrib)
    empty.extend(deepcopy(each) for each in run.findall("{*}rPr"))
    return empty
