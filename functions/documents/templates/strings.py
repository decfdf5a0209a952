"""Fills the tags in a cell's string, or in plain text."""

from functions.documents.opc.xml import Element
from functions.documents.templates.blocks import arrange_blocks
from functions.documents.templates.jinja import Context, render
from functions.documents.templates.marks import Marks
from functions.documents.templates.tags import Tag, tags_in


def fill_string(string: Element, context: Context, place: str) -> None:
    """Fill an `si` or an `is` element in place. Each of its runs keeps its format."""
    marks = Marks()
    marks.mark_paragraphs([string], lambda _: place)
    arrange_blocks(string, marks)
    marks.render(string, context)


def fill_text(text: str, context: Context, place: str) -> str:
    """Return a text with its tags filled."""
    pieces: list[str | Tag] = []
    position = 0
    for start, end, tag in tags_in(text, place):
        pieces += [text[position:start], tag]
        position = end
    return render([*pieces, text[position:]], context)
