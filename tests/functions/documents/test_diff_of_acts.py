"""An act that changes several things in a file's markup reads as that one act."""

from copy import deepcopy
from io import BytesIO

import docx
import pytest
from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Cm

from documents_by_hand import document_of, field, paragraph
from functions import documents
from office_files import parts, rewritten, saved

THREADS = "word/commentsExtended.xml"


def lines(before, after):
    return str(documents.diff(before, after)).splitlines()


def reopened(file):
    return docx.Document(BytesIO(file))


def with_header():
    document = docx.Document()
    document.add_paragraph("Terms")
    document.sections[0].header.paragraphs[0].text = "Acme"
    return saved(document)


def test_a_new_section_inherits_the_header():
    document = reopened(before := with_header())
    document.add_section().left_margin = Cm(1)
    added, margin = lines(before, after := saved(document))
    assert added.startswith("paragraph 2: section break (before it: page margins (")
    assert added.endswith("; on both sides: header 'Acme') added")
    assert margin == "body: section page margins left 90 pt -> section page margins left 28.35 pt"
    assert "header 'Acme' added" not in str(documents.diff(after, before))


def test_a_section_that_now_inherits_another_header_has_lost_its_own():
    document = reopened(with_header())
    header = document.add_section().header
    header.is_linked_to_previous = False
    header.paragraphs[0].text = "Confidential"
    before = saved(document)
    header.is_linked_to_previous = True
    assert "body: header 'Confidential' removed" in lines(before, saved(document))


def test_a_comment_is_resolved_and_reopened():
    asked = documents.add_comment(document_of("Pay in 30 days."), "paragraph 1", "Why?", on="30")
    before = documents.add_comment(asked, documents.comments(asked)[0], "Custom.").data
    after = rewritten(before, THREADS, {'done="0"': 'done="1"'})
    comment = "owner's comment on '30' at paragraph 1 (comments, comment 1)"
    assert lines(before, after) == [f"{comment}: resolved"]
    assert lines(after, before) == [f"{comment}: reopened"]
    reworded = rewritten(after, "word/comments.xml", {"Custom.": "Whim."})
    assert "Whim." in str(documents.diff(before, reworded))


def test_a_paragraph_is_known_after_it_moved_and_its_numbers_changed():
    def clause(number):
        return paragraph("Clause ", field("REF _Ref1 \\r", number), " survives termination.")

    before = document_of("Fees", "Are due.", "Are net.", "Ending", clause("4.1"))
    after = document_of("Ending", clause("5.1"), "Fees", "Are due.", "Are net.")
    assert lines(before, after) == [
        "paragraph 1 to 2: 'Ending' moved here from paragraph 4 to 5",
        "paragraph 2: 'Clause 4.1 survives termination.' -> 'Clause 5.1 survives termination.'",
    ]


def test_rejecting_the_deletion_of_a_link_gives_no_warning():
    linked = document_of("Terms", paragraph("See ", field('HYPERLINK "https://a.example"', "it")))
    assert "a link to 'https://a.example'" in lines(document_of("Terms"), linked)[0]
    deleted = documents.delete(linked, "paragraph 2", track=True)
    assert documents.diff(deleted, documents.reject(deleted)).warnings == []


def test_a_tracked_deletion_of_one_column_of_two_is_one_line():
    document = docx.Document()
    for cell, text in zip(document.add_table(2, 2)._cells, "abcd", strict=True):
        cell.text = text
    before = saved(document)
    after = documents.delete_columns(before, "table 1", 2, track=True)
    [line] = lines(before, after)
    assert line.startswith("table 1 (tracked): 1 column deleted at 2")
    assert line.endswith(": 'b'; 'd'")


@pytest.fixture(scope="module")
def deck():
    presentation, data = Presentation(), CategoryChartData()
    data.categories = ["Q1", "Q2"]
    data.add_series("Tea", [1, 2])
    shapes = presentation.slides.add_slide(presentation.slide_layouts[6]).shapes
    shapes.add_chart(XL_CHART_TYPE.LINE, 0, 0, Cm(9), Cm(9), data)
    return saved(presentation)


def test_a_longer_series_shows_its_points_and_not_its_workbooks_margins(deck):
    after = documents.replace_chart_data(deck, "slide 1", ["Q1", "Q2", "Q3"], {"Tea": [1, 2, 5]})
    assert lines(deck, after) == [
        "slide 1, chart, series 'Tea', categories: 'Q1, Q2' -> 'Q1, Q2, Q3'",
        "slide 1, chart, series 'Tea', values: '1, 2' -> '1, 2, 5'",
        "slide 1, chart, embedded file: changed inside: Sheet1!A4: nothing -> 'Q3'; "
        "Sheet1!B4: nothing -> '5'; 2 changes to its formats and settings",
    ]
    [chart] = (each for each in parts(after.data) if each.startswith("ppt/charts/chart"))
    assert "$B$9" in str(documents.diff(deck, rewritten(after.data, chart, {"$B$4": "$B$9"})))


def test_a_slide_number_is_named_without_its_id(deck):
    presentation = Presentation(BytesIO(deck))
    number = presentation.slide_layouts[6].placeholders[2]._element
    presentation.slides[0].shapes._spTree.append(deepcopy(number))
    assert "[slide number field]" in str(documents.diff(deck, saved(presentation)))
