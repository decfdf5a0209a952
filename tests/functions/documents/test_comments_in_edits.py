"""What `replace` does to comments, and how a thread is resolved."""

import re
from io import BytesIO

import docx
import pytest

import validator
from documents_by_hand import texts
from functions import documents
from functions.documents.editing.notes import noteworthy
from ontology.errors import InvalidValue


@pytest.fixture(scope="module")
def draft():
    document = docx.Document()
    for text, remark in (("The Supplier pays.", "Supplier cap is low."), ("Fees", "Why?")):
        document.add_comment(document.add_paragraph().add_run(text), remark, author="Bob")
    document.save(data := BytesIO())
    return data.getvalue()


@pytest.mark.parametrize("new", ["Provider", ["Provider", "who"]])
def test_a_tracked_replace_leaves_comments_alone(draft, new):
    edited = documents.replace(draft, {"Supplier": new}, track=True)
    assert "Provider" in texts(documents.accept(edited))[0]
    assert documents.comments(edited)[0].text == "Supplier cap is low."
    assert any("comments, comment 1 was left" in each for each in edited.notes)
    assert not any("was left" in each for each in noteworthy(edited.notes))


def test_a_tracked_replace_of_words_that_only_a_comment_has_warns(draft):
    edited = documents.replace(draft, {"cap": "limit"}, track=True)
    assert documents.diff(draft, edited).changes == []
    [note] = noteworthy(edited.notes)
    assert "in a comment" in note


@pytest.mark.parametrize("old", ["Supplier", re.compile("^Supplier")])
def test_an_untracked_replace_says_whose_comment_it_changed(draft, old):
    edited = documents.replace(draft, {old: "Provider"})
    assert documents.comments(edited)[0].text == "Provider cap is low."
    (note,) = noteworthy(edited.notes)
    assert "comments, comment 1 (by Bob)" in note


def test_changing_ones_own_comment_is_routine(draft):
    edited = documents.replace(documents.add_comment(draft, "paragraph 2", "Mine"), {"Mine": "My"})
    assert noteworthy(edited.notes) == []


def test_a_thread_is_resolved_with_or_without_a_reply(draft):
    first, second = documents.comments(draft)
    edited = documents.add_comment(draft, first, resolve=True)
    assert [each.is_resolved for each in documents.comments(edited)] == [True, False]
    assert documents.comments(edited)[0].replies == []
    edited = documents.add_comment(edited, second, "Because.", resolve=True)
    assert documents.comments(edited)[1].is_resolved
    assert documents.comments(edited)[1].replies[0].text == "Because."
    assert validator.new_errors(draft, edited.data) == []


def test_an_address_cannot_be_resolved(draft):
    with pytest.raises(InvalidValue, match="Only a comment can be resolved"):
        documents.add_comment(draft, "paragraph 1", resolve=True)
