"""A chain of helpers keeps one file open, and says once what the file's protection forbids."""

import docx
import pytest

from documents_by_hand import add_part, document_of
from functions import documents
from functions.documents import NoMatch
from functions.documents.editing.notes import noteworthy
from functions.documents.opc import package
from office_files import contract, ledger, rewritten
from ontofn_demo import office

SIGNATURE = "http://schemas.openxmlformats.org/package/2006/relationships/digital-signature"


@pytest.mark.parametrize("track", [False, True])
def test_a_chain_parses_no_more_than_its_first_edit(monkeypatch, track):
    first = documents.replace(contract(), {"Pay": "Settle"}, track=track)
    monkeypatch.setattr(package, "parse", None)
    last = documents.replace(first, {"Settle": "Remit", "Acme": "Bolt"}, track=track)
    monkeypatch.undo()
    assert documents.text(last).startswith("Remit within Bolt")


def test_an_earlier_result_is_untouched_by_later_edits_and_by_failures():
    first = documents.replace(contract(), {"Pay": "Settle"})
    with pytest.raises(NoMatch):
        documents.replace(first, {"Signed": "Spoilt", "absent": "x"})
    one = documents.replace(first, {"Signed": "Sealed"})
    other = documents.replace(first, {"Signed": "Stamped"})
    lines = [documents.text(each).splitlines()[1] for each in (first, one, other)]
    assert lines == ["Signed", "Sealed", "Stamped"]
    assert first.notes == ["Replaced 'Pay' 1 time."]


def test_each_helper_sees_what_the_one_before_did():
    edited = documents.replace(office.deck(), {"Highlights": "{{ title }}"})
    edited = documents.copy_slide(documents.fill(edited, {"title": "News"}), 2)
    edited = documents.delete_slide(documents.replace(edited, {"News": "Notes"}), 1)
    assert [each.address[:7] for each in documents.find(edited, "Notes")] == ["slide 1", "slide 2"]


def with_setting(xml):
    return rewritten(contract(), "word/settings.xml", {"<w:zoom": f"{xml}<w:zoom"})


def signed():
    document = docx.Document()
    origin = add_part(
        document.part.package, "/_xmlsignatures/origin.sigs", "a/b", f"{SIGNATURE}/origin", ""
    )
    add_part(origin, "/_xmlsignatures/sig1.xml", "a/c", f"{SIGNATURE}/signature", "<Signature/>")
    return document_of("Pay", start=document)


def final():
    document = docx.Document()
    xml = '<Properties><property name="_MarkAsFinal"><bool>true</bool></property></Properties>'
    add_part(document.part.package, "/docProps/custom.xml", "a/b", "custom-properties", xml)
    return document_of("Pay", start=document)


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (signed, "breaks the file's digital signature"),
        (final, "marked as final"),
        (lambda: with_setting('<w:writeProtection w:hash="x"/>'), "password to modify"),
        (lambda: with_setting('<w:documentProtection w:edit="forms" w:enforcement="1"/>'), "forms"),
    ],
)
def test_a_protection_is_noted_once_in_a_chain(make, said):
    edited = documents.replace(documents.replace(make(), {"Pay": "Settle"}), {"Settle": "Remit"})
    assert len([note for note in edited.notes if said in note]) == 1


def test_helpers_for_decks_and_workbooks_note_a_password_too():
    verifier = {"</p:presentation>": '<p:modifyVerifier hashData="x"/></p:presentation>'}
    deck = rewritten(office.deck(), "ppt/presentation.xml", verifier)
    assert "password to modify" in documents.move_slide(deck, 1, 2).notes[0]
    sharing = {"<workbookPr": '<fileSharing reservationPassword="CC1A"/><workbookPr'}
    book = rewritten(ledger(), "xl/workbook.xml", sharing)
    assert "password to modify" in documents.set_cells(book, {"Data!F9": 1}).notes[-1]


@pytest.mark.parametrize(("edit", "enforcement"), [("readOnly", 0), ("trackedChanges", 1)])
def test_an_edit_that_the_protection_allows_gets_no_note(edit, enforcement):
    file = with_setting(f'<w:documentProtection w:edit="{edit}" w:enforcement="{enforcement}"/>')
    assert noteworthy(documents.replace(file, {"Pay": "Settle"}, track=True).notes) == []


def test_an_edit_that_changes_nothing_breaks_no_signature():
    assert noteworthy(documents.replace(signed(), {"Pay": "Pay"}).notes) == []
