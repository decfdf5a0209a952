"""Fills the tags in a cell's string."""

from functions.documents.opc.xml import Element
from functions.documents.templates.blocks import arrange_blocks
from functions.documents.templates.jinja import Context
from functions.documents.templates.marks import Marks, finish_text
from functions.documents.workbook.strings import escaped


def fill_string(string: Element, context: Context, place: str) -> None:
    """Fill an `si` or an `is` element in place. Each of its runs keeps its format."""
    marks = Marks()
    marks.mark_paragraphs([string], lambda _: place)
    arrange_blocks(string, marks)
    string[:] = list(marks.render(string, context, escaped))
    finish_text(string)
