"""`redline` and `track=True`: what they mark, whose the marks are, and what the notes say."""

import re
from io import BytesIO

import docx
import pytest
from docx.shared import Inches, Pt
from lxml import etree
from PIL import Image

import validator
from benchmarks.redlines import pairs_in
from documents_by_hand import (
    RELATIONSHIPS,
    XMLNS,
    add_part,
    control,
    document_of,
    field,
    found,
    paragraph,
    run,
    table,
    texts,
)
from functions import documents
from functions.documents import CannotEdit
from functions.documents.editing.notes import noteworthy
from generated_documents import small_document, versions
from office_files import ledger, parts, rewritten, saved
from revised import deleted, formerly, inserted, marked

_BRACKETS = {"ins": "{+%s+}", "del": "[-%s-]", "moveTo": "{>%s>}", "moveFrom": "[<%s<]"}
_CLAUSES = [
    "The Buyer shall pay within 30 days. Late payment bears interest.",
    "Either party may end this agreement by notice.",
    "This agreement is governed by English law.",
    "Signed",
]
_PRICES = [["Item", "Price"], ["Tea", "4.50"], ["Malt", "12.00"]]
BOOKMARK = '<w:bookmarkStart w:id="1" w:name="fees"/>', '<w:bookmarkEnd w:id="1"/>'


def word_file(*blocks):
    return document_of(*blocks, start=small_document())


def edited(file, edit):
    """Return a file as python-docx saves it after an edit."""
    edit(document := docx.Document(BytesIO(file)))
    return saved(document)


def remove(element):
    element.getparent().remove(element)


def picture(colour):
    Image.new("RGB", (4, 4), colour).save(buffer := BytesIO(), "png")
    return buffer


def shown(element):
    """Return an element's text with its marks in brackets, and ¶ for a marked paragraph mark."""
    name = etree.QName(element).localname
    if name in ("t", "delText", "instrText", "delInstrText"):
        return element.text
    children = sorted(element, key=lambda each: each.tag.endswith("}pPr"))
    inside = "".join(map(shown, children))
    return _BRACKETS[name] % (inside or "¶") if name in _BRACKETS else inside


def lines(file, part="word/document.xml"):
    return [shown(each) for each in found(file, "//w:p", part)]


def lawful_redline(before, after):
    """Return a redline, having checked that it settles to each version and repeats no id."""
    redline = documents.redline(before, after)
    for settle, version in ((documents.accept, after), (documents.reject, before)):
        assert documents.diff(settle(version), settle(redline)).changes == []
    ids = found(redline, "//*[@w:author]/@w:id")
    assert len(ids) == len(set(ids))
    return redline


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("Pay within 30 days.", "Pay within 45 days.", "Pay within [-30-]{+45+} days."),
        (
            "the Buyer's 1,200.50",
            "the Buyers 1,300.50",
            "the [-Buyer's 1,200.50-]{+Buyers 1,300.50+}",
        ),
        ("Pay now", "Pay it now", "Pay {+it +}now"),
        ("a re\u0301sume\u0301", "a re\u0301sume", "a [-re\u0301sume\u0301-]{+re\u0301sume+}"),
        ("契約を解除する", "契約を更新する", "契約を[-解除-]{+更新+}する"),
        (
            "Seller warrants the quality of goods sold",
            "Seller disclaims the fitness of items sold",
            "Seller [-warrants the quality of goods-]{+disclaims the fitness of items+} sold",
        ),
        ("This is a", "is a test", "[-This -]is a{+ test+}"),
    ],
)
def test_whole_words_and_phrases_are_marked(before, after, expected):
    assert lines(documents.redline(word_file(before), word_file(after))) == [expected]


def test_a_split_and_a_join_mark_only_the_paragraph_mark():
    whole = word_file(*_CLAUSES)
    split = word_file(*_CLAUSES[0].replace(". ", ".|").split("|"), *_CLAUSES[1:])
    first, second, *_ = lines(lawful_redline(whole, split))
    assert first == "The Buyer shall pay within 30 days.[- -]{+¶+}"
    assert second == "Late payment bears interest."
    assert lines(lawful_redline(split, whole))[0].endswith("30 days.[-¶-]")


def test_paragraphs_that_moved_together_are_one_move():
    others = [f"Clause {number}" for number in range(4)]
    before = word_file(*_CLAUSES[:2], *others)
    redline = lawful_redline(before, word_file(*others[:3], *_CLAUSES[:2], others[3]))
    assert lines(redline)[1] == f"[<{_CLAUSES[1]}<][<¶<]"
    assert lines(redline)[6] == f"{{>{_CLAUSES[1]}>}}{{>¶>}}"
    names = found(redline, "//w:moveFromRangeStart/@w:name | //w:moveToRangeStart/@w:name")
    assert names == [names[0]] * 2


@pytest.mark.parametrize("at", [2, 3])
def test_a_bookmark_goes_with_a_move_and_comes_back_if_that_is_rejected(at):
    moved, others = paragraph("The ", BOOKMARK[0], "fees", BOOKMARK[1], " are due"), _CLAUSES[1:]
    redline = lawful_redline(
        word_file(moved, *others), word_file(*others[:at], moved, *others[at:])
    )
    assert redline.notes == []


def test_changes_between_and_after_long_unchanged_stretches():
    clauses = [f"Clause {number}" for number in range(30)]
    edited = [*clauses[:14], "Added", *clauses[14:-1]]
    redline = lawful_redline(word_file(*clauses), word_file(*edited))
    assert lines(redline) == [
        *edited[:14],
        "{+Added+}{+¶+}",
        *edited[15:-1],
        "Clause 28[-¶-]",
        "[-Clause 29-]",
    ]


def test_the_last_paragraph_mark_is_never_tracked_since_word_cannot_remove_it():
    short, long = word_file("One"), word_file("One", "Two")
    assert lines(lawful_redline(short, long)) == ["One{+¶+}", "{+Two+}"]
    assert lines(lawful_redline(long, short)) == ["One[-¶-]", "[-Two-]"]


def test_a_column_is_marked_in_the_same_cell_of_every_row():
    before = word_file(table(["A", "C"], [paragraph(), paragraph()]), "End")
    after = word_file(table(["A", "B", "C"], [paragraph()] * 3), "End")
    assert len(found(lawful_redline(before, after), "//w:tc[2]/w:tcPr/w:cellIns")) == 2


def test_a_deleted_column_stays_in_the_grid_until_it_is_accepted():
    before = word_file(table(["A", "B", "C"], ["1", "2", "3"]), "End")
    after = word_file(table(["A", "C"], ["1", "3"], ["4", "6"]), "End")
    assert len(found(lawful_redline(before, after), "//w:tbl/w:tblGrid/w:gridCol")) == 3


def test_deleting_a_column_whose_insertion_is_pending_gives_no_cell_two_marks():
    before = documents.insert_columns(word_file(table(["A"]), "End"), "table 1", 2, track=True)
    redline = lawful_redline(before, documents.delete_columns(before, "table 1", 2))
    assert found(redline, "//w:tcPr[w:cellIns and w:cellDel]") == []


def test_a_table_can_give_way_to_an_unrelated_narrower_one():
    lawful_redline(word_file(table(*_PRICES), "End"), word_file(table(["Note"]), "End"))


def test_a_paragraph_that_moved_past_edited_ones_is_the_one_that_is_marked_as_moved():
    reworded = _CLAUSES[0].replace("30", "45")
    redline = lawful_redline(word_file(*_CLAUSES), word_file(_CLAUSES[1], reworded, *_CLAUSES[2:]))
    assert lines(redline)[1] == _CLAUSES[0].replace("30", "[-30-]{+45+}")


def test_a_field_that_changes_its_code_is_replaced_whole():
    before = word_file(paragraph("On ", field("DATE", "1 May")))
    after = word_file(paragraph("On ", '<w:fldSimple w:instr="TIME">', "1 May", "</w:fldSimple>"))
    assert lines(lawful_redline(before, after)) == ["On [-DATE1 May-]{+TIME1 May+}"]


def test_a_field_over_several_paragraphs_keeps_one_beginning_and_one_end():
    def contents(*entries):
        return word_file(paragraph(field("TOC", "</w:p><w:p>".join(map(run, entries)))), "End")

    redline = lawful_redline(contents("Fees", "Term"), contents("Audit", "Fees", "Term", "Law"))
    assert found(redline, "//w:fldChar/@w:fldCharType") == ["begin", "separate", "end"]
    assert lines(redline)[0] == "TOC{+Audit+}{+¶+}"


def test_paragraphs_are_paired_by_their_controls_before_their_text():
    def form(*values):
        items = enumerate(values)
        return word_file(*(paragraph(control(f'<w:id w:val="{n}"/>', x)) for n, x in items))

    redline = documents.redline(form("None", "Net 30"), form("Net 60", "Cash"))
    assert lines(redline) == ["[-None-]{+Net 60+}", "[-Net 30-]{+Cash+}"]


def test_rejecting_the_deletion_of_a_control_leaves_its_prompt_a_prompt():
    before = word_file(control("<w:showingPlcHdr/>", paragraph("[Address]")), "End")
    assert found(documents.reject(lawful_redline(before, word_file("End"))), "//w:showingPlcHdr")


def test_a_note_gives_the_address_in_the_redline_however_many_paragraphs_are_unchanged():
    others = [f"Clause {number}" for number in range(9)]
    before = word_file(*others, paragraph(BOOKMARK[0], "Fees", BOOKMARK[1]), "End")
    [note] = documents.redline(before, word_file(*others[1:], "Fees", "End")).notes
    assert "paragraph 10: bookmark fees added" in note


def test_deleted_text_brings_the_namespaces_that_its_file_lets_word_ignore():
    declared = {
        'mc:Ignorable="': 'xmlns:own="urn:own" mc:Ignorable="own ',
        "<w:p>": '<w:p own:a="1">',
    }
    before = rewritten(word_file("Gone"), "word/document.xml", declared)
    [root] = found(documents.redline(before, word_file(table(["New"]), "Text", "End")), "/*")
    assert root.nsmap["own"] == "urn:own"
    assert "own" in root.xpath("string(@*[local-name() = 'Ignorable'])").split()


def test_deleting_what_someone_inserted_keeps_their_insertion():
    before = word_file(paragraph("Pay ", inserted("in full and at once"), "."))
    redline = documents.replace(before, {"in full and ": ""}, track=True)
    assert lines(redline) == ["Pay {+[-in full and -]+}{+at once+}."]
    assert found(redline, "//w:ins/@w:author | //w:del/@w:author") == ["Ann", "owner", "Ann"]


def test_revisions_that_python_docx_wiped_survive():
    def rewrite(document):
        document.paragraphs[0].text = "Pay within 30 days"

    before = word_file(paragraph("Pay ", deleted("promptly "), "within ", inserted("30"), " weeks"))
    redline = lawful_redline(before, edited(before, rewrite))
    assert lines(redline) == ["Pay [-promptly -]within {+30+} [-weeks-]{+days+}"]
    assert found(redline, "//@w:author") == ["Ann", "Ann", "owner", "owner"]


def test_a_deleted_paragraph_keeps_the_deletion_that_was_pending_in_it():
    before = word_file(paragraph("Pay ", deleted("now")), "End")
    redline = lawful_redline(before, word_file("End"))
    assert found(redline, "//w:del[.//w:delText = 'now']/@w:author") == ["Ann"]


def test_the_revisions_that_the_later_version_brings_stay_their_authors():
    after = word_file(paragraph("Pay ", deleted("30", by="Bo"), inserted("45", by="Bo"), " weeks"))
    redline = lawful_redline(word_file("Pay 30 days"), after)
    assert lines(redline) == ["Pay [-30-]{+45+} [-days-]{+weeks+}"]
    assert found(redline, "//@w:author") == ["Bo", "Bo", "owner", "owner"]


def test_a_second_change_of_a_format_keeps_the_first_or_says_that_it_cannot():
    def formatted(text, layout):
        first = run("Pay", text + formerly("rPr"))
        return word_file(marked(first, properties=layout, later=formerly("pPr")))

    before = formatted("<w:b/>", '<w:jc w:val="left"/>')
    redline = lawful_redline(before, formatted("<w:i/>", '<w:jc w:val="right"/>'))
    assert found(redline, "//w:del//w:rPrChange/@w:author") == ["Ann"]
    assert "one by Ann is now part of yours" in redline.notes[0]


def test_an_edit_beside_a_pending_deletion_leaves_its_bookmark_in_place():
    gone = marked(deleted(BOOKMARK[0], "Fees", BOOKMARK[1]), end="del")
    redline = lawful_redline(word_file(gone, "End"), word_file(gone, "New", "End"))
    assert lines(redline) == ["[-Fees-][-¶-]", "{+New+}{+¶+}", "End"]


def test_a_bookmark_inside_a_replaced_equation_is_not_repeated():
    def equation(text):
        content = f"{BOOKMARK[0]}<m:r><m:t>{text}</m:t></m:r>{BOOKMARK[1]}"
        return word_file(paragraph(f"<m:oMath>{content}</m:oMath>"))

    redline = documents.redline(equation("x"), equation("y"))
    assert found(redline, "//w:bookmarkStart/@w:name") == ["fees"]


def test_a_header_that_a_section_stops_sharing_is_compared_with_the_shared_one():
    def unlink(document):
        document.sections[0].header.paragraphs[0].text = "Final terms"
        document.sections[1].header.is_linked_to_previous = False
        document.sections[1].header.paragraphs[0].text = "Draft schedule"

    document = small_document()
    document.sections[0].header.paragraphs[0].text = "Draft terms"
    document.add_section()
    redline = documents.redline(before := saved(document), edited(before, unlink))
    assert lines(redline, "word/header1.xml") == ["[-Draft-]{+Final+} terms"]
    assert lines(redline, "word/header2.xml") == ["Draft [-terms-]{+schedule+}"]
    assert "header 'Draft terms' added" in redline.notes[0]


def test_a_bookmark_that_python_docx_wiped_is_kept_and_noted():
    before = word_file(paragraph("The ", BOOKMARK[0], "fees", BOOKMARK[1], " are due now"))
    redline = documents.redline(before, word_file("The fees are due soon"))
    assert documents.diff(before, documents.reject(redline)).changes == []
    assert "bookmark fees" in redline.notes[0]


@pytest.fixture(scope="module")
def agreement():
    document = docx.Document(BytesIO(document_of(*_CLAUSES[:3], table(*_PRICES), "Signed")))
    document.sections[0].header.paragraphs[0].text = "Draft terms"
    document.paragraphs[1].style = "List Number"
    document.paragraphs[1].add_run().add_picture(picture("red"))
    document.add_comment(document.paragraphs[1].runs[0], "Why?", "Ann")
    return saved(document)


def test_deleted_text_brings_its_picture_style_list_and_comment_from_the_earlier_file(agreement):
    redline = documents.redline(agreement, word_file(_CLAUSES[0], _CLAUSES[2]))
    restored = docx.Document(BytesIO(documents.reject(redline).data))
    assert [each.text for each in restored.comments] == ["Why?"]
    assert picture("red").getvalue() in parts(redline.data).values()
    assert len(restored.inline_shapes) == 1
    assert [each for each in documents.check(redline) if each.severity == "damage"] == []

    bare = docx.Document(BytesIO(word_file(_CLAUSES[0])))
    remove(bare.styles["List Number"].element)
    del bare.part.numbering_part.element[:]
    restored = documents.reject(documents.redline(agreement, saved(bare)))
    assert f"1. {_CLAUSES[1]}" in documents.outline(restored)


def test_many_kinds_of_edit_are_valid_and_read_as_tracked_in_the_diff(agreement):
    def edit(document):
        first, _, third, last = document.paragraphs
        first.runs[0].bold, first.alignment = True, 1
        first._p.addprevious(third._p)
        last.add_run().add_picture(picture("blue"))
        remove(document.tables[0].rows[1]._tr)
        document.tables[0].add_column(Inches(1)).cells[0].text = "Tax"
        document.sections[0].header.paragraphs[0].text = "Final terms"
        document.sections[0].left_margin = Inches(2)

    before = rewritten(
        agreement,
        "word/settings.xml",
        {"<w:defaultTabStop": "<w:trackRevisions/><w:defaultTabStop"},
    )
    redline = lawful_redline(before, after := edited(before, edit))
    assert redline.notes == []
    assert lines(redline, "word/header1.xml") == ["[-Draft-]{+Final+} terms"]
    assert validator.new_errors(before, redline) == []
    plan = documents.diff(before, redline)
    assert all(each.is_tracked for each in plan.changes)
    assert len(plan.changes) == len(documents.diff(before, after).changes)
    assert (plan.warnings, plan.losses) == ([], [])


def test_a_plan_shows_text_that_is_both_inserted_and_deleted():
    after = word_file(paragraph("Pay", inserted(" now"), inserted(deleted("secret"))))
    assert "secret" in str(documents.diff(word_file("Pay"), after))


def test_what_word_cannot_track_is_noted():
    def edit(document):
        document.styles["Normal"].font.size = Pt(9)
        document.core_properties.title = "Final"
        document.add_comment(document.paragraphs[0].runs[0], "Why?", "Bo")

    before = word_file("Pay")
    notes = " ".join(noteworthy(documents.redline(before, edited(before, edit)).notes))
    for each in ("style 'Normal': font size 9 pt", "Final", "Why?"):
        assert each in notes


def test_a_changed_chart_is_replaced_whole_and_replace_refuses_to_track_one():
    before = with_chart("Sales")
    redline = lawful_redline(before, documents.replace(before, {"Sales": "Costs"}))
    assert "inside a chart" in noteworthy(redline.notes)[0]
    with pytest.raises(CannotEdit, match="chart or SmartArt"):
        documents.replace(before, {"Sales": "Costs"}, track=True)


def with_chart(title):
    document = small_document()
    text = f"<c:tx><c:rich><a:bodyPr/><a:p><a:r><a:t>{title}</a:t></a:r></a:p></c:rich></c:tx>"
    xml = f"<c:chartSpace {XMLNS}><c:chart><c:title>{text}</c:title></c:chart></c:chartSpace>"
    kind = "application/vnd.openxmlformats-officedocument.drawingml.chart+xml"
    part = add_part(document.part, "/word/charts/chart1.xml", kind, "chart", xml)
    id = document.part.relate_to(part, f"{RELATIONSHIPS}/chart")
    chart = f'<c:chart r:id="{id}"/>'
    frame = f"<wp:inline><a:graphic><a:graphicData>{chart}</a:graphicData></a:graphic></wp:inline>"
    return document_of(paragraph(f"<w:r><w:drawing>{frame}</w:drawing></w:r>"), start=document)


def test_a_redline_withdraws_the_note_that_an_edit_is_untracked():
    switch = {"<w:defaultTabStop": "<w:trackRevisions/><w:defaultTabStop"}
    before = rewritten(word_file("Pay now", "End"), "word/settings.xml", switch)
    after = documents.delete(before, ["paragraph 1"])
    assert "this is untracked" in after.notes[-1]
    assert noteworthy(documents.redline(before, after).notes) == []


def test_a_chain_of_tracked_edits_is_rejected_as_one():
    before = word_file(*_CLAUSES)
    chain = documents.replace(before, {"30": "45"}, track=True)
    chain = documents.insert_paragraphs(chain, ["A new clause."], after="paragraph 1", track=True)
    chain = documents.replace(chain, {"new": "fresh", "45": "60"}, track=True)
    assert texts(documents.accept(chain))[:2] == [
        _CLAUSES[0].replace("30", "60"),
        "A fresh clause.",
    ]
    assert texts(documents.reject(chain)) == _CLAUSES


def test_a_redline_of_equal_files_is_the_file():
    assert documents.redline(file := word_file("Pay"), file).data == file


def test_a_redline_of_nameless_bytes_has_the_name_of_the_earlier_file():
    before = documents.Edited(word_file("Pay"), "terms.docx", [])
    assert documents.redline(before, word_file("Pay now")).filename == "terms.docx"


def test_only_word_documents_are_redlined():
    with pytest.raises(CannotEdit, match=re.escape("is a workbook: use diff(before, after)")):
        documents.redline(word_file("Pay"), ledger())


@pytest.mark.parametrize("seed", range(30))
def test_accepting_gives_the_later_version_and_rejecting_the_earlier(seed):
    before, after = versions(seed, with_revisions=seed % 2)
    redline = lawful_redline(before, after)
    own = [each for each in documents.revisions(redline) if each.author == "owner"]
    assert marked_text(documents.reject(redline, own) if own else redline) == marked_text(before)


def marked_text(file):
    """Return the text of each paragraph with its marks, however these are split."""
    # The code of a simple field is an attribute, until the field is tracked.
    return [re.sub(r"\+}{\+|-]\[-|TITLE", "", each) for each in lines(file)]


def test_real_versions_settle_to_each_other(word_revisions):
    for first, second in pairs_in(word_revisions)[::10]:
        before, after = first.read_bytes(), second.read_bytes()
        redline = documents.redline(before, after)
        for settle, version in ((documents.accept, after), (documents.reject, before)):
            assert texts(settle(redline)) == texts(settle(version)), (first.name, second.name)
