"""`add_footnote` adds a footnote that looks like the document's others."""

from io import BytesIO

import docx
import pytest
from lxml import etree

import validator
from clauses import contract_of
from documents_by_hand import found, opened, paragraph, run
from functions import documents
from functions.documents import CannotEdit, NoMatch, add_footnote
from office_files import parts, rewritten
from ontology.errors import InvalidValue
from rich_files import briefing


def terms():
    return contract_of("We sell tea and cups.", "You pay.")


def notes_of(file):
    root = etree.fromstring(parts(file.data)["word/footnotes.xml"])
    return root.xpath("*[not(@w:type)]", namespaces=root.nsmap)


def marked(file):
    """Return the body's text, with a star for each footnote's number."""
    return "".join(x.text or "*" for x in found(file, "//w:t | //w:footnoteReference"))


@pytest.mark.parametrize("track", [False, True])
def test_footnotes_are_valid_and_stored_in_the_order_of_their_numbers(track):
    edited = add_footnote(terms(), "paragraph 2", "Monthly.", track=track)
    edited = add_footnote(edited, "paragraph 1", "Green.\nOr black.", on="tea", track=track)
    assert marked(edited) == "We sell tea* and cups.You pay.*"
    assert ["".join(x.itertext()) for x in notes_of(edited)] == [" Green.Or black.", " Monthly."]
    assert len(found(edited, "//w:r[w:footnoteReference]//w:rStyle")) == 2
    assert opened(edited).styles["footnote reference"].font.superscript
    assert edited.notes == ["Added a footnote at paragraph 2.", "Added a footnote at paragraph 1."]
    assert not documents.check(edited)
    assert not validator.new_errors(terms(), edited)


def test_a_tracked_footnote_is_one_revision_and_rejecting_it_leaves_no_difference():
    edited = add_footnote(terms(), "paragraph 2", "Monthly.", track=True)
    assert str(documents.diff(terms(), edited)).splitlines() == [
        "paragraph 2 (tracked): mark of the footnote 'Monthly.' added",
        "footnotes, footnote 1 (tracked): nothing -> 'Monthly.'",
    ]
    assert len(documents.revisions(edited)) == 1
    assert not documents.diff(terms(), documents.reject(edited)).changes


def test_a_footnote_looks_like_the_first():
    first = add_footnote(terms(), "paragraph 1", "Green.").data
    smaller = rewritten(first, "word/footnotes.xml", {'sz w:val="20"': 'sz w:val="16"'})
    edited = add_footnote(smaller, "paragraph 2", "Net.")
    sizes = notes_of(edited)[1].findall(".//{*}r/{*}rPr/{*}sz")
    assert [each.values() for each in sizes] == [["16"]]


def test_the_number_stays_out_of_a_link_and_of_a_field():
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{each}"/></w:r>' for each in ("begin", "separate", "end")
    )
    field = f"{begin}<w:r><w:instrText>AUTHOR</w:instrText></w:r>{separate}{run('Ann Li')}{end}"
    file = contract_of(paragraph(f'<w:hyperlink w:anchor="_top">{run("Top")}</w:hyperlink>', field))
    for words in ("Top", "Ann"):
        file = add_footnote(file, "paragraph 1", "A note.", on=words)
    assert marked(file) == "Top*Ann Li*"
    assert len(found(file, "//w:p/w:r/w:footnoteReference")) == 2


def test_refusals():
    draft = docx.Document()
    draft.add_paragraph("Text")
    draft.sections[0].header.paragraphs[0].text = "Acme"
    draft.save(buffer := BytesIO())
    file = add_footnote(buffer, "paragraph 1", "A note.")
    for address in ("header, paragraph 1", "footnote 1"):
        with pytest.raises(CannotEdit, match="only in the body"):
            add_footnote(file, address, "A note.")
    with pytest.raises(CannotEdit, match="Only a Word document"):
        add_footnote(briefing(), "slide 1", "A note.")
    with pytest.raises(NoMatch):
        add_footnote(file, "paragraph 1", "A note.", on="coffee")
    with pytest.raises(InvalidValue, match="non-empty"):
        add_footnote(file, "paragraph 1", " ")
