"""Joins two paragraphs into one."""

from functions.documents.opc.xml import Element, remove, tag_of


def join_paragraphs(first: Element, second: Element) -> bool:
    """Move a paragraph's content to the end of an earlier one, whose format it takes.

    Return False, and change nothing, if either of them ends a section.
    """
    if any(each.find("{*}pPr/{*}sectPr") is not None for each in (first, second)):
        return False
    first.extend([each for each in second if tag_of(each) not in ("pPr", "endParaRPr")])
    first.extend(first.findall("{*}endParaRPr"))
    remove(second)
    return True
