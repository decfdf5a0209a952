"""The editing helpers do no damage to real documents and decks."""

import re
from contextlib import suppress
from io import BytesIO

import docx
import pptx
import pytest

import validator
from functions import documents
from functions.documents import CannotEdit
from office_files import parts, saved


def damage_in(file):
    return {each.message for each in documents.check(file) if each.severity == "damage"}


def with_words_replaced(data, track=False):
    words = sorted(set(re.findall(r"[^\W\d]{4,}", documents.text(data))))[::5][:30]
    return documents.replace(data, {word: f"{word.upper()}\tx" for word in words}, track)


def in_a_loop(data):
    """Return a template that repeats the whole body of a document."""
    document = docx.Document(BytesIO(data))
    document.element.body.insert(0, document.add_paragraph("{% for x in xs %}")._p)
    document.add_paragraph("{% endfor %}")
    return saved(document)


def files(folder, pattern):
    """Yield the name and bytes of each file that has words, and that the plain libraries open."""
    for path in sorted(folder.glob(pattern)):
        data = path.read_bytes()
        is_strict = b"purl.oclc.org" in parts(data)["_rels/.rels"]
        if not is_strict and re.search(r"[^\W\d]{4,}", documents.text(data)):
            yield path.name, data


@pytest.mark.parametrize("count", [0, 2])
def test_a_loop_round_a_whole_document_does_no_damage(corpus, count):
    for name, data in files(corpus, "*.docx"):
        filled = documents.fill(in_a_loop(data), {"xs": range(count)})
        assert damage_in(filled) <= damage_in(data), name


def test_tracked_and_untracked_replacements_read_the_same(word_revisions):
    compared = 0
    for name, data in files(word_revisions, "RP*[!d].docx"):
        with suppress(CannotEdit):  # Nothing is tracked in an equation.
            tracked = with_words_replaced(data, track=True)
            assert documents.text(tracked) == documents.text(with_words_replaced(data)), name
            assert damage_in(tracked) <= damage_in(data), name
            compared += 1
    assert compared


def test_a_deck_reads_the_same_once_copies_have_taken_the_place_of_its_slides(corpus):
    for name, data in files(corpus, "*.pptx"):
        edited = data
        for number in range(1, len(pptx.Presentation(BytesIO(data)).slides) + 1):
            with suppress(CannotEdit):  # Another slide links to it.
                edited = documents.delete_slide(documents.copy_slide(edited, number), number)
        assert documents.text(edited) == documents.text(data), name
        assert damage_in(edited) <= damage_in(data), name


def test_the_validator_accepts_a_loop_round_tracked_changes(corpus):
    for name, data in list(files(corpus, "tracked*.docx"))[:2]:
        template = in_a_loop(with_words_replaced(data, track=True).data)
        assert validator.new_errors(data, documents.fill(template, {"xs": "ab"})) == [], name
