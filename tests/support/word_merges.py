"""Merges small Word documents both ways round, as they are and after a save by Word."""

import pytest

from documents_by_hand import document_of, found
from functions import documents
from generated_documents import small_document
from word_saves import saved_by_word


def document(*blocks):
    return document_of(*blocks, start=small_document())


def merges(base, one, other):
    """Return the result with `other` as theirs, and that with it as ours and saved by Word."""
    return documents.merge(base, one, other), documents.merge(base, saved_by_word(other), one)


def conflict_of(base, one, other):
    """Return the first conflict, after making sure that there is one either way round."""
    with pytest.raises(documents.MergeConflict):
        documents.merge(base, other, one)
    with pytest.raises(documents.MergeConflict) as raised:
        documents.merge(base, one, other)
    return raised.value.conflicts[0]


def wording(file, part="word/document.xml"):
    """Return the text of each paragraph in a part, without what tracked changes delete."""
    own = "*[not(self::w:del)]//w:t[count(ancestor::w:p) = $depth]"
    return [
        "".join(each.text or "" for each in _found_in(paragraph, own))
        for paragraph in found(file, "//w:p", part)
    ]


def _found_in(paragraph, path):
    namespaces = {"w": paragraph.nsmap["w"]}
    depth = paragraph.xpath("count(ancestor-or-self::w:p)", namespaces=namespaces)
    return paragraph.xpath(path, namespaces=namespaces, depth=depth)
