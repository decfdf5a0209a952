"""What an edit leaves behind or moves unasked is said: properties, reviewers and addresses."""

from io import BytesIO

import docx
import openpyxl
import pptx
import pytest

from documents_by_hand import add_part, control, document_of, found, opened, paragraph
from functions import documents
from functions.documents.editing.notes import noteworthy

_OFFICE = "application/vnd.openxmlformats-officedocument"


def saved(file):
    file.save(buffer := BytesIO())
    return buffer.getvalue()


def titled(title):
    document = docx.Document()
    document.core_properties.title = title
    document.add_paragraph("Acme pays.")
    return saved(document)


def mended(file):
    """Return a file after the calls that its warnings end with."""
    for note in noteworthy(file.notes):
        call = note.partition(", call ")[2].removesuffix(".")
        file = eval(f"documents.{call}", {"documents": documents, "file": file})
    return file


@pytest.mark.parametrize("track", [False, True])
@pytest.mark.parametrize("new", ["Globex", "Acme Global"])
def test_a_title_is_left_with_a_note_until_it_is_mended(new, track):
    edited = documents.replace(titled("Acme's offer"), {"Acme": new}, track=track)
    assert opened(edited).core_properties.title == "Acme's offer"
    assert len(noteworthy(documents.set_text(edited, {"properties, subject": "x"}).notes)) == 1
    done = mended(edited)
    assert opened(done).core_properties.title == f"{new}'s offer"
    assert noteworthy(done.notes) == []
    assert f"{new}'s offer" in documents.outline(done, "properties, title")


def test_a_search_tells_of_a_property():
    deck = pptx.Presentation()
    deck.core_properties.keywords = "Acme"
    matches = documents.find(saved(deck), "acme", ignore_case=True)
    assert matches == []
    assert "set_text(file, {'properties, keywords': new})" in matches.notes[0]
    with pytest.raises(documents.NoMatch, match="properties, keywords"):
        documents.replace(saved(deck), {"Acme": "Globex"})


def test_a_sheets_name_and_a_custom_property_are_left_with_their_mends():
    book = openpyxl.Workbook()
    book.active.title, book.active["A1"] = "Acme costs", "Acme"
    book.custom_doc_props.append(openpyxl.packaging.custom.StringProperty("Client", "Acme"))
    done = mended(documents.replace(saved(book), {"Acme": "Globex"}))
    book = openpyxl.load_workbook(BytesIO(done.data))
    assert (book.sheetnames, book.custom_doc_props["Client"].value) == (["Globex costs"], "Globex")
    assert not any("still in" in each for each in done.notes)


def reviewed():
    """Return a document with Ann's comment and Bob's insertion."""
    insertion = '<w:ins w:id="9" w:author="Bob"><w:r><w:t>now</w:t></w:r></w:ins>'
    document = docx.Document(BytesIO(document_of(paragraph("Pay ", insertion))))
    document.add_comment(document.paragraphs[0].runs[0], "Why?", author="Ann")
    people = "".join(f'<p:person p:author="{each}"/>' for each in ("Ann", "Bob"))
    add_part(
        document.part,
        "/word/people.xml",
        f"{_OFFICE}.wordprocessingml.people+xml",
        "http://schemas.microsoft.com/office/2011/relationships/people",
        f'<p:people xmlns:p="http://schemas.microsoft.com/office/word/2012/wordml">{people}</p:people>',
    )
    return saved(document)


def reviewers(file):
    return found(file, "*/@*", "word/people.xml")


def test_reviewers_go_with_their_last_comment_or_revision():
    file = reviewed()
    assert reviewers(documents.delete(file, documents.comments(file))) == ["Bob"]
    assert reviewers(documents.delete(file, "paragraph 1", track=True)) == ["Ann", "Bob"]
    accepted = documents.accept(file)
    assert "delete(file, 'list of reviewers')" in accepted.notes[-1]
    assert reviewers(documents.delete(accepted, "list of reviewers")) == ["Ann"]
    clean = documents.delete(accepted, documents.comments(accepted))
    assert reviewers(clean) == []
    assert "reviewer" not in f"{clean.notes} {documents.diff(file, clean)}"


def test_a_field_of_several_paragraphs_says_how_addresses_move():
    field = control('<w:alias w:val="Aim"/>', paragraph("One"), paragraph("Two"))
    form = document_of(field, "Three", "Four")
    assert "spans 2 paragraphs" in documents.outline(form)
    filled = documents.fill_form(form, {"Aim": "Lead"})
    assert "paragraph 3 to 4 is now paragraph 2 to 3" in filled.notes[0]
    assert noteworthy(filled.notes) == []
    assert documents.fill_form(form, {"Aim": "Lead\nLearn"}).notes == []


@pytest.mark.parametrize("is_grey", [False, True])
def test_text_under_a_new_heading_looks_like_most_text_under_such_headings(is_grey):
    document = docx.Document()
    if is_grey:
        document.styles["Quote"].font.color.rgb = docx.shared.RGBColor(128, 128, 128)
    for title in ("Scope", "Plan"):
        document.add_heading(title)
        document.add_paragraph("Describe it here.", "Quote")
        document.add_paragraph("We build it.")
        document.add_paragraph("We test it.", "Quote" if is_grey else None)
    texts, styles = ["Budget", "It costs little."], ["Heading 1", None]
    edited = documents.insert_paragraphs(saved(document), texts, before="paragraph 5", style=styles)
    assert opened(edited).paragraphs[5].style.name == "Normal"


@pytest.mark.parametrize("is_redline", [False, True])
def test_a_buffer_takes_the_name_of_the_original(is_redline):
    original = documents.replace(titled(""), {"Acme": "Globex"}).named("terms.docx")
    buffer = BytesIO(titled(""))
    if is_redline:
        assert documents.redline(original, buffer).filename == "terms.docx"
    else:
        assert documents.update_references(buffer, before=original).filename == "terms.docx"
