"""Changes a field's code, flags it for update, or turns it into plain text."""

from functions.documents.opc.xml import XML_SPACE, Element, parent_of, qualified, remove, tag_of
from functions.documents.paragraphs.markup import markup_of
from functions.documents.word.fields.field import Field, Fields


def set_instruction(field: Field, instruction: str) -> None:
    """Replace the text of a field's code."""
    if field.is_simple:
        field.start.set(qualified(field.start, "instr"), instruction)
    for index, node in enumerate(field.code_nodes):
        node.text = "" if index else instruction
        node.set(XML_SPACE, "preserve")


def flag_for_update(start: Element) -> None:
    """Ask Word to update, when it opens the file, the field that starts with this element."""
    start.set(qualified(start, "dirty"), "true")


def unlink(field: Field) -> None:
    """Turn a field into its result, as plain text."""
    if field.is_simple:
        unwrap(field.start)
    elif field.end is not None:
        for mark in (*field.opening, field.end):
            markup_of(mark).remove(mark)


def unwrap(element: Element) -> None:
    """Replace a simple field or a link by its content."""
    for each in list(element):
        if tag_of(each) != "fldData":
            element.addprevious(each)
    remove(element)


def unlink_cut_fields(root: Element) -> list[Element]:
    """Turn each field that lacks a beginning or an end into its result, as plain text.

    Return what held the elements that were removed.
    """
    holders = []
    for element in Fields(root).strays:
        holders.append(parent_of(parent_of(element)))
        markup_of(element).remove(element)
    return holders
