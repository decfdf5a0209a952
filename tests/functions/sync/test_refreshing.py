"""Refreshing a proposal after a colleague has saved its file in a live folder."""

from io import BytesIO

import docx
import pytest

from functions.actions.operations import CallAction, Undo
from functions.actions.submission import SubmitOptions
from helpers import editing
from ontology import Stale
from shared_folder import BY_AGENT, BY_BOTH, BY_PERSON
from word_saves import saved_by_word

LONGER_TERMS = """
    from functions import documents
    file = objects.Doc.get("terms.docx").file
    edits.objects.Doc.edit("terms.docx").file = documents.replace(file, {"30 days": "45 days"})
"""
AS_PROPOSAL = SubmitOptions(propose=True)


def save_document(share, *paragraphs):
    document, content = docx.Document(), BytesIO()
    for text in paragraphs:
        document.add_paragraph(text)
    document.save(content)
    (share.root / "terms.docx").write_bytes(saved_by_word(content.getvalue()))
    share.sync()


def test_a_refresh_edits_the_word_file_that_a_colleague_has_saved(share):
    project = share.project
    save_document(share, "Dear Acme,", "Pay within 30 days.")
    operation = CallAction("execute_code_with_edits", [editing(LONGER_TERMS)])
    first = project.as_user("ana").submit(operation, AS_PROPOSAL)

    save_document(share, "Dear Acme Ltd,", "Thank you.", "Pay within 30 days.")
    with pytest.raises(Stale, match=f"ontofn refresh {first.id}"):
        project.approve(first.id)
    second = project.refresh(first.id)
    assert second.differences == []

    save_document(share, "Dear Acme Ltd,", "Complain within 30 days.", "Pay within 30 days.")
    third = project.refresh(second.id)
    assert [(each.kind, each.properties) for each in third.differences] == [("file", ["file"])]
    assert project.refresh(first.id).id == third.id

    assert project.approve(third.id).written == ["terms.docx"]
    saved = [each.text for each in docx.Document(share.root / "terms.docx").paragraphs]
    assert saved == ["Dear Acme Ltd,", "Complain within 45 days.", "Pay within 45 days."]


def test_a_refreshed_undo_keeps_what_a_colleague_has_saved(share):
    share.start("a.txt")
    edit = share.store({"a.txt": BY_AGENT})
    undo = share.project.as_user("ana").submit(Undo(edit.id), AS_PROPOSAL)
    share.save("a.txt", BY_BOTH)
    share.sync()

    share.project.approve(share.project.refresh(undo.id).id)

    assert share.in_folder() == {"a.txt": BY_PERSON}
