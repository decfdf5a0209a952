"""`comments` and `add_comment`."""

from datetime import UTC, datetime

import docx
import openpyxl
import openpyxl.comments
import pptx
import pytest
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI

from checked import with_parts
from documents_by_hand import (
    RELATIONSHIPS,
    control,
    document_of,
    found,
    opened,
    paragraph,
    run,
    table,
)
from functions import documents
from office_files import parts, saved
from ontology.errors import InvalidValue
from revised import deleted, formerly, inserted
from validator import new_errors

MICROSOFT = "http://schemas.microsoft.com/office"


@pytest.fixture(scope="module")
def lease():
    start = docx.Document()
    start.sections[0].header.paragraphs[0].text = "Acme"
    bold = run("thirty days, or sixty days.", "<w:b/>" + formerly("rPr"))
    return document_of(
        paragraph("Pay in ", bold),
        paragraph("Rent is ", deleted("due"), inserted("owed monthly")),
        paragraph("Tenant: ", control("<w:text/>", "Ann Lee")),
        table(["Deposit", "900"]),
        start=start,
    )


def test_comments_are_anchored_and_valid(lease):
    file = documents.add_comment(lease, "paragraph 1", "Too long?\nSay 14.", on="in thirty")
    file = documents.add_comment(file, "body", "Or weekly", on="month")
    file = documents.add_comment(file, "paragraph 3", "Full name", on="Lee")
    file = documents.add_comment(file, "table 1, row 1, cell 2", "Low")
    file = documents.add_comment(file, "paragraph 1 to 2", "Both", on="sixty days.\nRent")
    file = documents.add_comment(file, documents.comments(file)[0], "Agreed")
    assert [(each.address, each.on) for each in documents.comments(file)] == [
        ("paragraph 1", "in thirty"),
        ("paragraph 1", "sixty days.\nRent"),
        ("paragraph 2", "month"),
        ("paragraph 3", "Ann Lee"),
        ("table 1, row 1, cell 2", "900"),
    ]
    first = next(iter(opened(file).comments))
    assert (first.author, first.text) == ("owner", "Too long?\nSay 14.")
    assert documents.text(file).startswith(documents.text(lease).partition("Acme")[0])
    assert documents.check(file) == []
    assert new_errors(lease, file) == []


def test_every_reply_joins_the_first_comment(lease):
    file = documents.add_comment(lease, "paragraph 1", "Why?", on="thirty")
    file = documents.add_comment(file, "comments, comment 1", "Custom")
    file = documents.add_comment(file, documents.comments(file)[0].replies[0].id, "Fine")
    [comment] = documents.comments(file)
    assert [each.text for each in comment.replies] == ["Custom", "Fine"]
    threads = found(file, "//w15:commentEx", "word/commentsExtended.xml")
    assert [each.values()[1] for each in threads[1:]] == [threads[0].values()[0]] * 2
    custom, fine = (each.id for each in comment.replies)
    assert (
        f"thirty⟦comment #{comment.id} by owner on 'thirty': 'Why?'; reply #{custom} by owner: "
        f"'Custom'; reply #{fine} by owner: 'Fine'⟧ days"
    ) in documents.outline(file, "paragraph 1")
    done = parts(file.data)["word/commentsExtended.xml"].replace(b'done="0"', b'done="1"')
    [resolved] = documents.comments(with_parts(file.data, {"word/commentsExtended.xml": done}))
    assert resolved.is_resolved
    assert not comment.is_resolved


def test_a_comment_and_a_reply_are_a_line_each_in_a_diff(lease):
    once = documents.add_comment(lease, "paragraph 1", "Why?", on="thirty")
    twice = documents.add_comment(once, "comments, comment 1", "Custom")
    assert str(documents.diff(lease, once)) == (
        "owner's comment on 'thirty' at paragraph 1 (comments, comment 1): nothing -> 'Why?'"
    )
    assert [each.after for each in documents.diff(once, twice).changes] == ["Custom"]
    assert documents.diff(twice, once).losses == ["1 comment"]


def test_a_comment_outlives_the_insertion_that_it_is_about(lease):
    file = documents.reject(documents.add_comment(lease, "paragraph 2", "No", on="owed"))
    assert [each.text for each in documents.comments(file)] == ["No"]
    assert documents.check(file) == []


def test_a_comment_goes_with_the_text_that_holds_its_mark():
    start = docx.Document()
    start.comments.add_comment("Why?", author="Bob")
    file = document_of(
        paragraph(inserted('<w:r><w:commentReference w:id="0"/></w:r>')), start=start
    )
    rejected = documents.reject(file)
    assert documents.comments(rejected) == []
    assert rejected.notes[-1] == "1 comment went with the text that was removed."


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        (("paragraph 1", "x", "days"), InvalidValue, "occurs 2 times, at paragraph 1"),
        (("paragraph 1", "x", "thirty dais"), documents.NoMatch, "nearest"),
        (("paragraph 9", "x"), InvalidValue, "has no 'paragraph 9'"),
        (("7", "x"), InvalidValue, "has no comment #7"),
        ((None, "x"), InvalidValue, "An address is a text"),
        (("paragraph 1", " "), InvalidValue, "non-empty"),
        (("paragraph 1", "\x00"), InvalidValue, "cannot hold"),
        (("header", "x"), documents.CannotEdit, "no comments in a header"),
    ],
)
def test_mistakes_are_explained(lease, arguments, error, message):
    with pytest.raises(error, match=message):
        documents.add_comment(lease, *arguments)


def test_a_workbook_has_notes_and_threads():
    workbook = openpyxl.Workbook()
    workbook.active["A1"].comment = openpyxl.comments.Comment("Net", "Ann")
    workbook.active["B2"].comment = openpyxl.comments.Comment("[Threaded comment]", "tc={1}")
    file, xmlns = saved(workbook), f'xmlns="{MICROSOFT}/spreadsheetml/2018/threadedcomments"'

    def relating(listing, type, target):
        entry = f'<Relationship Id="x" Type="{MICROSOFT}/2017/10/relationships/{type}" '
        xml = parts(file)[listing].decode()
        return {listing: xml.replace("</Rel", f'{entry}Target="/xl/{target}"/></Rel').encode()}

    threads = (
        f'<ThreadedComments {xmlns}><threadedComment ref="B2" id="1" personId="p" done="1" '
        'dT="2026-03-01T09:00:00.00"><text>Why?</text></threadedComment><threadedComment ref="B2" '
        'id="2" parentId="1" personId="p"><text>Tax</text></threadedComment></ThreadedComments>'
    )
    people = f'<personList {xmlns}><person id="p" displayName="Bob"/></personList>'
    file = with_parts(
        file,
        {"xl/threads.xml": threads.encode(), "xl/people.xml": people.encode()}
        | relating("xl/worksheets/_rels/sheet1.xml.rels", "threadedComment", "threads.xml")
        | relating("xl/_rels/workbook.xml.rels", "person", "people.xml"),
    )
    note, thread = documents.comments(file)
    assert (note.address, note.author, note.text) == ("Sheet!A1", "Ann", "Net")
    assert str(thread) == "#1 at Sheet!B2 (resolved), Bob: Why?\n  #2 Bob: Tax"
    assert thread.date == datetime(2026, 3, 1, 9, tzinfo=UTC)
    [reply] = documents.find(file, "Tax")
    [edited] = documents.comments(documents.set_text(file, {reply.address: "VAT"}))[1:]
    assert str(edited) == "#1 at Sheet!B2 (resolved), Bob: Why?\n  #2 Bob: VAT"
    with pytest.raises(documents.CannotEdit, match="reapply"):
        documents.add_comment(file, "Sheet!A1", "Gross")


def deck_with(comments, authors, type):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[0])
    slide.shapes.title.text = "Sales rose"
    for owner, name, xml in ((slide, "comments", comments), (deck, type, authors)):
        part = Part(PackURI(f"/ppt/{name}.xml"), "text/xml", deck.part.package, xml.encode())
        owner.part.relate_to(part, f"{RELATIONSHIPS}/{name}")
    return saved(deck)


def test_a_deck_has_older_comments():
    xmlns = 'xmlns="http://schemas.openxmlformats.org/presentationml/2006/main"'
    link = '<extLst><ext><threadingInfo><parentCm authorId="0" idx="1"/></threadingInfo></ext>'
    comments = (
        f'<cmLst {xmlns}><cm authorId="0" idx="1"><text>Why?</text></cm>'
        f'<cm authorId="0" idx="2"><text>Prices</text>{link}</extLst></cm></cmLst>'
    )
    authors = f'<cmAuthorLst {xmlns}><cmAuthor id="0" name="Ann"/></cmAuthorLst>'
    file = deck_with(comments, authors, "commentAuthors")
    assert [*map(str, documents.comments(file))] == [
        "#0-1 at slide 1, Ann: Why?\n  #0-2 Ann: Prices"
    ]
    assert "⟦reply #0-2 by Ann⟧Prices" in documents.outline(file)


def test_a_deck_has_modern_comments():
    xmlns = f'xmlns="{MICROSOFT}/powerpoint/2018/8/main"'
    drawing = 'xmlns="http://schemas.openxmlformats.org/drawingml/2006/main"'
    why, prices = (f"<txBody><p {drawing}><r><t>{x}</t></r></p></txBody>" for x in ("Why?", "Tax"))
    comments = (
        f'<cmLst {xmlns}><cm id="1" authorId="a" status="resolved">'
        '<txMkLst><spMk id="2"/><txMk cp="6" len="4"/></txMkLst>'
        f'<replyLst><reply id="2" authorId="a">{prices}</reply></replyLst>{why}</cm></cmLst>'
    )
    authors = f'<authorLst {xmlns}><author id="a" name="Ann"/></authorLst>'
    assert [*map(str, documents.comments(deck_with(comments, authors, "authors")))] == [
        "#1 at slide 1, shape 'Title 1' on 'rose' (resolved), Ann: Why?\n  #2 Ann: Tax"
    ]
