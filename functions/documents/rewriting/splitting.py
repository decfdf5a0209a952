"""Splits a paragraph where its new text asks for that. Each part keeps its formats and links."""

from functions.documents.editing.new_paragraphs import paragraph_like, put_beside
from functions.documents.errors import CannotEdit
from functions.documents.opc.xml import Element, ancestor_of, parent_of, tag_of
from functions.documents.paragraphs.editor import TextEditor
from functions.documents.paragraphs.markup import PARAGRAPH_END, markup_of
from functions.documents.paragraphs.paragraph import pieces_of

_OF_THE_PARAGRAPH = ("pPr", "endParaRPr")
_CANNOT_BE_SPLIT = ("sdt", "fldSimple", "fld", "oMath", "ruby")


def split_paragraph(editor: TextEditor, paragraph: Element, place: str) -> list[Element]:
    """Start a new paragraph at each `PARAGRAPH_END` in one's text. Return them all."""
    paragraphs = [paragraph]
    for node in [each.node for each in pieces_of(paragraph) if PARAGRAPH_END in each.text]:
        if ancestor_of(node, "p", *_CANNOT_BE_SPLIT) is not paragraphs[-1]:
            raise CannotEdit(
                f"The text for {place} would start a paragraph inside a content control, a field "
                'or an equation. Use "\\n" for a line break, or insert_paragraphs for a paragraph.'
            )
        markup = markup_of(node)
        first, *others = markup.read(node).split(PARAGRAPH_END)
        markup.write(node, first)
        for text in others:
            node.addnext(following := node.makeelement(node.tag))
            markup.write(following, text)
            paragraphs.append(_split_before(editor, following, paragraphs[-1]))
            node = following
    return paragraphs


def _split_before(editor: TextEditor, node: Element, paragraph: Element) -> Element:
    while parent_of(node) is not paragraph:
        node = editor.split_before(node)
    new = paragraph_like(paragraph, "")
    new.extend([x for x in (node, *node.itersiblings()) if tag_of(x) not in _OF_THE_PARAGRAPH])
    new.extend(new.findall("{*}endParaRPr"))
    for section in paragraph.findall("{*}pPr/{*}sectPr"):  # The section still ends with its text.
        new[0].append(section)
    put_beside(paragraph, [new])
    return new
