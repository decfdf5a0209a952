"""The addresses that one helper prints are taken by the others."""

import re
from io import BytesIO

import docx
import pytest

from functions import documents
from office_files import saved
from ontofn_demo import office
from ontology.errors import InvalidValue


def letter():
    file = docx.Document()
    file.add_paragraph("Dear Ana")
    file.add_picture(BytesIO(office.image()))
    file.add_comment(file.paragraphs[0].runs, "Too curt", author="Ben")
    file.sections[0].header.paragraphs[0].text = "Draft"
    return saved(file)


def address_of_line(file, words):
    return re.search(rf"(?m)^\[(.+?)\] {words}", documents.outline(file))[1]


def test_a_line_of_a_header_is_not_taken_for_one_of_the_body():
    edited = documents.set_text(letter(), {address_of_line(letter(), "Draft"): "Final"})
    opened = docx.Document(BytesIO(edited.data))
    assert opened.sections[0].header.paragraphs[0].text == "Final"
    assert opened.paragraphs[0].text == "Dear Ana"


def test_a_comment_is_found_without_the_heading_above_it():
    assert "Too curt" in documents.outline(letter(), "comment 1")
    assert documents.comments(documents.delete(letter(), "comment 1")) == []


def test_a_shape_on_several_slides_needs_its_slide():
    with pytest.raises(InvalidValue, match="several places. Give one of: slide 1, shape 'Title 1'"):
        documents.set_text(office.deck(), {"shape 'Title 1'": "Risks"})


def test_a_picture_and_its_description_stand_for_their_paragraph():
    address = "paragraph 2, picture 1, alternative text"
    edited = documents.add_comment(letter(), address, "Blurred")
    edited = documents.insert_paragraphs(edited, "Figure 1", after="paragraph 2, picture 1")
    assert documents.comments(edited)[-1].address == "paragraph 2"
    assert docx.Document(BytesIO(edited.data)).paragraphs[2].text == "Figure 1"
    with pytest.raises(InvalidValue, match="what it belongs to, give 'paragraph 2, picture 1'"):
        documents.delete(edited, address)


def test_a_range_may_run_past_the_end():
    edited = documents.delete(letter(), "Paragraph 2 to 999999999")
    assert [each.text for each in docx.Document(BytesIO(edited.data)).paragraphs] == ["Dear Ana"]
