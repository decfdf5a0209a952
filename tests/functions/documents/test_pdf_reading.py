"""Reading PDFs."""

import re

import pytest

from functions import documents
from functions.documents import UnreadableFile
from ontology import OntologyError
from pdfs import SCAN, pdf

TERMS = pdf(
    "Harbour Tea\nThis well-\nknown confi-\ndential offer covers pre-\nand post-sale work, which is"
    "\n_Page 1",
    "Harbour Tea\npaid monthly.\nTotal: 40 EUR\nSigned\n_Page 2",
    "Annex",
)


def found(words, **options):
    return [(x.address, x.text[x.start : x.end]) for x in documents.find(TERMS, words, **options)]


def test_text_and_passages_have_the_lines_as_printed():
    file = pdf("One\nTwo", "", "Three")
    assert documents.text(file) == "One\nTwo\nThree"
    passages = [(each.address, each.text) for each in documents.passages(file)]
    assert passages == [("page 1", "One\nTwo"), ("page 3", "Three")]


@pytest.mark.parametrize(
    ("words", "address"),
    [
        ("confidential", "page 1"),
        ("well-known", "page 1"),
        ("well-known confidential offer", "page 1"),
        ("pre- and post-sale", "page 1"),
        ("40 EUR Signed", "page 2"),
        ("which is paid monthly", "page 1 to 2"),
    ],
)
def test_words_are_found_once_across_any_break(words, address):
    assert found(words) == [(address, words)]
    assert "## page" in documents.outline(TERMS, address)


def test_a_pattern_stops_at_the_end_of_a_line_unless_it_must_go_on():
    assert found(re.compile("Total: .*")) == [("page 2", "Total: 40 EUR")]
    assert found(re.compile(r"\d+ EUR Signed")) == [("page 2", "40 EUR Signed")]


def test_case_matters_and_a_note_says_so():
    assert found("CONFIDENTIAL", ignore_case=True) == [("page 1", "confidential")]
    assert "ignore_case=True it is found 1 more time" in repr(documents.find(TERMS, "annex"))
    assert documents.find(TERMS, "Signed").notes == []


@pytest.mark.parametrize(
    ("part", "pages"),
    [(None, "123"), (2, "2"), ("page 3", "3"), ("Page 2 to 9", "23"), ("pages 1-2", "12")],
)
def test_an_outline_is_addressed_by_page(part, pages):
    assert re.findall(r"## page (\d)", documents.outline(TERMS, part)) == list(pages)


@pytest.mark.parametrize("part", [0, 4, -1, "slide 1", "page 3 to 2"])
def test_a_page_that_is_not_there_is_refused(part):
    with pytest.raises(OntologyError, match="It has 3 pages"):
        documents.outline(TERMS, part)


def test_a_long_outline_says_how_to_go_on_and_skips_nothing():
    file = pdf(*(f"Clause {n}\n" + "The buyer pays on time.\n" * 25 for n in range(50)))
    outlines = [documents.outline(file)]
    while pointer := re.search("part='(.*)'", outlines[-1]):
        outlines.append(documents.outline(file, pointer[1]))
    assert max(map(len, outlines)) < 13_000
    assert re.findall(r"Clause (\d+)", "".join(outlines)) == [str(n) for n in range(50)]


def test_the_values_of_a_form_are_read():
    assert "Ana Silva" in documents.text(pdf("Name:", field="Ana Silva"))


def test_words_that_a_reader_typed_on_a_page_are_read():
    assert documents.find(pdf("Fees", note="Raised to 90"), "Raised to 90")


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_a_page_that_was_turned_keeps_the_order_of_its_lines(rotation):
    lines = "The fee is due\nin thirty days.\nSigned"
    assert documents.text(pdf(lines, rotation=rotation)) == lines


def test_a_scan_with_a_stamp_is_still_a_scan():
    with pytest.warns(UserWarning, match="not read: page 1"):
        documents.find(pdf(f"{SCAN}\n_ACME-0001"), "fee")


@pytest.mark.parametrize(
    "read", [documents.text, documents.passages, lambda file: documents.find(file, "fee")]
)
def test_a_scan_is_never_taken_for_a_file_without_the_words(read):
    with pytest.raises(UnreadableFile, match="no text.*scan"):
        read(pdf(SCAN, SCAN))


def test_the_scanned_pages_of_a_mixed_file_are_named():
    file = pdf("Cover", SCAN, SCAN, "")
    assert "[page 2: This page is a picture" in documents.text(file)
    assert "such as a scan" in documents.outline(file, 3)
    assert "no text" in documents.outline(file, 4)
    with pytest.warns(UserWarning, match="not read: page 2 to 3\\."):
        assert documents.find(file, "fee") == []
    assert [(x.address, x.severity) for x in documents.check(file)] == [("page 2 to 3", "warning")]


@pytest.mark.parametrize("read", [documents.text, documents.outline, documents.check])
def test_only_a_password_for_opening_keeps_a_file_from_being_read(read):
    with pytest.raises(UnreadableFile, match="encrypted.*password"):
        read(pdf("Secret", password="tea"))
    assert read(pdf("Secret", password="")) == read(pdf("Secret"))


@pytest.mark.parametrize("file", [b"%PDF-1.7", TERMS[:-6]], ids=["no pages", "no end"])
def test_check_finds_a_damaged_pdf(file):
    assert [each.severity for each in documents.check(file)] == ["damage"]


@pytest.mark.parametrize(
    "edit",
    [
        lambda: documents.replace(TERMS, {"Tea": "Coffee"}),
        lambda: documents.set_text(TERMS, {"page 1": "Hello"}),
        lambda: documents.fill(TERMS, {}),
        lambda: documents.delete(TERMS, ["page 1"]),
    ],
)
def test_an_editing_helper_says_what_to_edit_instead(edit):
    with pytest.raises(UnreadableFile, match="is a PDF.*edit the file that it was made from"):
        edit()
