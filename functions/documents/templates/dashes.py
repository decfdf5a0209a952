"""Joins a Word template's paragraphs at `{%-` and `-%}`, as docxtpl does."""

from collections.abc import Iterable

from functions.documents.opc.xml import Element, tag_of
from functions.documents.paragraphs.joining import join_paragraphs
from functions.documents.paragraphs.paragraph import text_of
from functions.documents.templates.marks import MARK, Marks


def join_at_dashes(paragraphs: Iterable[Element], marks: Marks) -> None:
    """Join each paragraph that starts with `{%-` or ends with `-%}` to the text beside it."""
    if not any(tag.joins_previous or tag.joins_next for tag in marks.tags):
        return
    texts = {each: text_of(each) for each in paragraphs}
    for paragraph in [each for each, text in texts.items() if text]:
        between = _back_to_text(paragraph, texts)
        if between and _asks_to_join(texts[between[0]], texts[paragraph], marks):
            earlier, *empty = between
            if all(join_paragraphs(earlier, each) for each in (*empty, paragraph)):
                texts[earlier] = texts[paragraph]  # Only its end matters from now on.


def _back_to_text(paragraph: Element, texts: dict[Element, str]) -> list[Element]:
    """Return the last paragraph with text before this one, and any empty ones between the two."""
    found = []
    for each in paragraph.itersiblings(preceding=True):
        if each in texts:
            found.append(each)
            if texts[each]:
                return found[::-1]
        elif not tag_of(each).endswith(("Start", "End")):
            break
    return []


def _asks_to_join(earlier: str, later: str, marks: Marks) -> bool:
    """Return whether a tag with a dash is where two texts meet, and none such as `{%p` is."""
    last = marks.tags_in(earlier)[-1:] if not MARK.split(earlier)[-1] else []
    first = marks.tags_in(later)[:1] if MARK.match(later) else []
    if any(tag.unit in ("p", "tr", "tc") for tag in (*last, *first)):
        return False
    return any(tag.joins_next for tag in last) or any(tag.joins_previous for tag in first)
