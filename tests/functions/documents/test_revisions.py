"""`revisions`, `accept` and `reject`."""

import re
from datetime import UTC, datetime

import docx
import openpyxl
import pytest
from docx.oxml import parse_xml
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

import word_markup
from checked import with_parts
from documents_by_hand import (
    XMLNS,
    add_part,
    control,
    document_of,
    field,
    found,
    opened,
    paragraph,
    run,
    texts,
)
from functions import documents
from office_files import parts, saved
from ontology.errors import InvalidValue
from revised import (
    cell,
    deleted,
    formerly,
    inserted,
    mark,
    marked,
    ranged,
    row,
    table,
    tracked_control,
)
from validator import new_errors

ANY_MARK = re.compile(
    rb"<w:(ins|del|move(From|To)\w*|\w+Change|cell(Ins|Del|Merge)|customXml\w+Range\w+|del\w*Text)\b"
)
CENTRED, BOLD = '<w:jc w:val="center"/>', "<w:b/>"
LIST = '<w:ilvl w:val="0"/><w:numId w:val="1"/>'
MOVE = 'w:name="move1"'
KEPT = row(cell("Kept"))
RESTART = '<w:vMerge w:val="restart"/>'
LANDSCAPE = '<w:pgSz w:w="15840" w:h="12240"/>'


def width(twips):
    return f'<w:tcW w:w="{twips}" w:type="dxa"/>'


def wrapped(*blocks):
    return f"<w:sdt><w:sdtPr/><w:sdtContent>{''.join(blocks)}</w:sdtContent></w:sdt>"


def equation(*terms):
    return marked(f"<m:oMath><m:r><m:t>y=</m:t></m:r>{''.join(terms)}</m:oMath>")


def fraction(sign="", term="<m:t>1</m:t>"):
    operands = "".join(f"<m:{x}><m:r>{term}</m:r></m:{x}>" for x in ("num", "den"))
    return f"<m:f><m:fPr><m:ctrlPr>{sign}</m:ctrlPr></m:fPr>{operands}</m:f>"


def text_box(make):
    """Return a run with a text box and its copy, each with the content that `make` returns."""
    boxes = [
        f"<w:pict><v:rect><v:textbox><w:txbxContent>{make()}</w:txbxContent></v:textbox></v:rect>"
        "</w:pict>"
        for _ in range(2)
    ]
    return (
        f'<w:r><mc:AlternateContent><mc:Choice Requires="w14">{boxes[0]}</mc:Choice>'
        f"<mc:Fallback>{boxes[1]}</mc:Fallback></mc:AlternateContent></w:r>"
    )


def character(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def code(text):
    return f"<w:r><w:instrText>{text}</w:instrText></w:r>"


# For each kind: the blocks, the blocks once accepted and once rejected, and the listed kinds.
KINDS = {
    "replacement": (
        marked("In ", deleted("30"), inserted("4"), inserted("5"), " days"),
        marked("In 45 days"),
        marked("In 30 days"),
        "deletion insertion",
    ),
    "deleted paragraph mark": (
        marked("One", end="del") + marked("Two", properties=CENTRED),
        marked("OneTwo", properties=CENTRED),
        marked("One") + marked("Two", properties=CENTRED),
        "deletion",
    ),
    "inserted and deleted paragraph": (
        marked(mark("ins", deleted("One")), end="ins del") + marked("Two"),
        marked("Two"),
        marked("Two"),
        "insertion deletion",
    ),
    "a line and a half at the end": (
        marked("One", deleted(" and"), end="del") + marked(deleted("Two"), end="del"),
        marked("One"),
        marked("One and") + marked("Two"),
        "deletion",
    ),
    "paragraph before a table": (
        marked("One") + marked(deleted("Two"), end="del") + table(KEPT),
        marked("One") + table(KEPT),
        marked("One") + marked("Two") + table(KEPT),
        "deletion",
    ),
    "paragraphs at the end of a cell": (
        table(row(cell("One", marked(inserted("Two"), end="ins"), marked(end="ins")))),
        table(row(cell("One", "Two", marked()))),
        table(row(cell("One"))),
        "insertion",
    ),
    "all of a cell's paragraphs": (
        table(row(cell(marked(deleted("One"), end="del"), marked(end="del")))),
        table(row(cell(marked()))),
        table(row(cell("One", marked()))),
        "deletion",
    ),
    "move": (
        ranged("moveFromRange", marked(mark("moveFrom", run("A")), end="moveFrom"), attributes=MOVE)
        + marked("B")
        + ranged("moveToRange", marked(mark("moveTo", run("A")), end="moveTo"), attributes=MOVE),
        marked("B") + marked("A"),
        marked("A") + marked("B"),
        "move",
    ),
    "rows": (
        table(
            KEPT,
            *(row(cell(marked(deleted(x), end="del")), properties=mark("del")) for x in "AB"),
        ),
        table(KEPT),
        table(KEPT, row(cell("A")), row(cell("B"))),
        "deletion",
    ),
    "table": (
        marked("One") + table(row(cell(marked(inserted("A"))), properties=mark("ins"))),
        marked("One") + table(row(cell("A"))),
        marked("One"),
        "insertion",
    ),
    "first row of a merged cell": (
        table(
            row(cell("A", properties=RESTART), properties=mark("del")),
            row(cell("B", properties="<w:vMerge/>")),
        ),
        table(row(cell("B", properties=RESTART))),
        table(row(cell("A", properties=RESTART)), row(cell("B", properties="<w:vMerge/>"))),
        "deletion",
    ),
    "column": (
        table(*(row(cell(x), cell("New", properties=mark("cellIns"))) for x in "AB"), columns=2),
        table(*(row(cell(x), cell("New")) for x in "AB"), columns=2),
        table(*(row(cell(x)) for x in "AB")),
        "insertion",
    ),
    "split cell": (
        table(
            row(
                cell("A", properties=width(1000) + formerly("tcPr", width(2000))),
                cell("B", properties=mark("cellIns")),
            ),
            columns=2,
        ),
        table(row(cell("A", properties=width(1000)), cell("B")), columns=2),
        table(row(cell("A", properties=width(2000) + '<w:gridSpan w:val="2"/>')), columns=2),
        "insertion",
    ),
    "merged cells": (
        table(row(cell("A", properties=mark("cellMerge", attributes='w:vMerge="rest"')))),
        table(row(cell("A", properties=RESTART))),
        table(row(cell("A"))),
        "merge",
    ),
    "formats of a table": (
        table(
            row(
                cell("A", properties="<w:noWrap/>" + formerly("tcPr")),
                properties="<w:cantSplit/>" + formerly("trPr"),
                exceptions=f"<w:tblPrEx>{CENTRED}{formerly('tblPrEx')}</w:tblPrEx>",
            ),
            properties=formerly("tblPr", CENTRED),
        ),
        table(
            row(
                cell("A", properties="<w:noWrap/>"),
                properties="<w:cantSplit/>",
                exceptions=f"<w:tblPrEx>{CENTRED}</w:tblPrEx>",
            )
        ),
        table(row(cell("A")), properties=CENTRED),
        "format",
    ),
    "content control": (
        marked(tracked_control("customXmlInsRange", run("One"))),
        marked(wrapped(run("One"))),
        marked("One"),
        "insertion",
    ),
    "field": (
        marked("On ", deleted(field("DATE", "Monday"))),
        marked("On "),
        marked("On ", field("DATE", "Monday")),
        "deletion",
    ),
    "field with unmarked parts": (
        marked(
            deleted(character("begin"), code("DATE")),
            code(" \\* MERGEFORMAT") + character("separate"),
            "Monday",
            deleted(character("end")),
        ),
        marked("Monday"),
        marked(field("DATE \\* MERGEFORMAT", "Monday")),
        "deletion",
    ),
    "fraction": (
        equation(fraction(mark("del"), mark("del", "<m:t>1</m:t>"))),
        equation(),
        equation(fraction()),
        "deletion",
    ),
    "inserted numbering": (
        marked("One", properties=f"<w:numPr>{LIST}{mark('ins')}</w:numPr>"),
        marked("One", properties=f"<w:numPr>{LIST}</w:numPr>"),
        marked("One"),
        "format",
    ),
    "format of a run": (
        marked(run("One", BOLD + formerly("rPr", "<w:i/>"))),
        marked(run("One", BOLD)),
        marked(run("One", "<w:i/>")),
        "format",
    ),
    "format of a paragraph that ends a section": (
        marked("One", properties=CENTRED, later="<w:sectPr/>" + formerly("pPr")),
        marked("One", properties=CENTRED, later="<w:sectPr/>"),
        marked("One", later="<w:sectPr/>"),
        "format",
    ),
    "section": (
        marked("One", later=f"<w:sectPr>{formerly('sectPr', LANDSCAPE)}</w:sectPr>"),
        marked("One", later="<w:sectPr/>"),
        marked("One", later=f"<w:sectPr>{LANDSCAPE}</w:sectPr>"),
        "format",
    ),
    "text box": (
        marked(text_box(lambda: marked("One", inserted("Two")))),
        marked(text_box(lambda: marked("OneTwo"))),
        marked(text_box(lambda: marked("One"))),
        "insertion",
    ),
}


def small(*blocks):
    """Return a document with hardly any styles, which is quick to read."""
    body = f"<w:document {XMLNS}><w:body>{''.join(blocks)}</w:body></w:document>"
    return with_parts(word_markup.document(), {"word/document.xml": body.encode()})


def meaning(file):
    """Return the body's XML, however its text is split into runs."""
    root = etree.fromstring(parts(getattr(file, "data", file))["word/document.xml"])
    xml = re.sub(r' (xmlns:\w+|xml:space)="[^"]*"', "", etree.tostring(root).decode())
    for name in ("rPr", "pPr", "tcPr", "trPr"):
        xml = re.sub(f"<w:{name}/>|<w:{name}></w:{name}>", "", xml)
    return re.sub(r"</w:(t|instrText)></w:r><w:r><w:\1>", "", xml).replace("<w:p></w:p>", "<w:p/>")


def has_marks(edited):
    return any(ANY_MARK.search(content) for content in parts(edited.data).values())


def lines(before, after):
    diff = documents.diff(before, after)
    return [*diff.losses, *diff.warnings, *map(str, diff.changes)]


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_is_listed_accepted_and_rejected(kind):
    blocks, accepted, rejected, kinds = KINDS[kind]
    file = small(blocks)
    listed = documents.revisions(file)
    assert " ".join(each.kind for each in listed) == kinds
    for settle, expected in ((documents.accept, accepted), (documents.reject, rejected)):
        assert meaning(settle(file)) == meaning(small(expected))
        assert meaning(settle(file, listed)) == meaning(small(expected))
        verb = f"{settle.__name__}ed"
        changes = [f"{each.address}: {verb} {each.description}" for each in listed]
        if accepted != rejected or settle is documents.accept:
            assert lines(file, settle(file)) == changes


def test_settled_documents_are_valid():
    file = document_of(*(blocks + paragraph("Next") for blocks, *_ in KINDS.values()))
    for settled in (documents.accept(file), documents.reject(file)):
        assert not has_marks(settled)
        assert documents.check(settled) == []
        assert new_errors(document_of(), settled) == []


def negotiated():
    return small(
        marked("Pay in ", deleted("30"), inserted("45"), " days", inserted(" net", by="Bob")),
        marked(inserted("No interest."), end="ins", by="Ann"),
        marked(inserted("No"), run(" fees", BOLD + formerly("rPr", by="Bob"))),
    )


def test_a_revision_says_who_changed_what_and_where():
    old, new, net, clause, bold = documents.revisions(negotiated())
    assert (old.kind, old.author, old.address, old.text) == ("deletion", "Ann", "paragraph 1", "30")
    assert old.date == datetime(2026, 3, 1, 9, tzinfo=UTC)
    assert (old.partner, new.partner, net.partner) == (new.id, old.id, None)
    assert clause.text == "No interest.\nNo"
    assert bold.description == "Bob's formatting of ' fees' (bold on)"


def test_an_outline_shows_revisions_in_place():
    file = negotiated()
    old, new, net, clause, bold = (f"#{x.id} by {x.author}" for x in documents.revisions(file))
    assert documents.outline(file, "paragraph 1 to 3").splitlines()[2:] == [
        f"[paragraph 1] Pay in ⟦deletion {old}: 30⟧⟦insertion {new}: 45⟧ days"
        f"⟦insertion {net}:  net⟧",
        f"[paragraph 2] ⟦insertion {clause}: No interest.¶⟧",
        f"[paragraph 3] ⟦format {bold} of ' fees' (bold on)⟧⟦insertion {clause}: No⟧ fees",
    ]


def test_a_review_with_both_verdicts_and_an_edit_reads_as_those():
    file = negotiated()
    listed = documents.revisions(file)
    reviewed = documents.accept(file, [each for each in listed if each.author == "Ann"])
    reviewed = documents.reject(reviewed, [each.id for each in listed if each.author == "Bob"])
    assert lines(file, documents.replace(reviewed, {"Pay": "Settle"})) == [
        "paragraph 1: accepted Ann's deletion of '30'",
        "paragraph 1: accepted Ann's insertion of '45'",
        "paragraph 1: rejected Bob's insertion of ' net'",
        "paragraph 2: accepted Ann's insertion of 'No interest.\\nNo'",
        "paragraph 3: rejected Bob's formatting of ' fees' (bold on)",
        "paragraph 1: 'Pay in 45 days' -> 'Settle in 45 days'",
    ]


def test_overwriting_a_paragraph_with_revisions_is_still_a_loss():
    file = small(marked("Pay in ", deleted("30"), inserted("45"), " days"))
    assert documents.diff(file, small(marked("Nothing is owed"))).losses == ["2 tracked changes"]


def test_a_paragraph_that_cannot_be_joined_is_noted():
    accepted = documents.accept(small(marked("One", end="del"), table(KEPT)))
    assert "'One' could not be joined" in accepted.notes[-1]


def test_settling_the_last_paragraph_mark_before_its_text_is_noted():
    file = small(marked("One"), marked(deleted("Two", by="Bob"), end="del"))
    [mark] = [each for each in documents.revisions(file) if each.author == "Ann"]
    assert "stays a paragraph of its own" in documents.accept(file, mark).notes[-1]


def test_a_mark_in_the_format_of_a_control_leaves_its_settings():
    settings = f'<w:rPr>{mark("ins")}</w:rPr><w:tag w:val="Fee"/>'
    rejected = documents.reject(small(marked(control(settings, "900"))))
    assert found(rejected, "//w:tag/@w:val") == ["Fee"]
    assert not has_marks(rejected)


def test_an_empty_list_changes_nothing():
    file = negotiated()
    assert parts(documents.accept(file, []).data) == parts(file)


def test_half_of_a_replacement_is_noted():
    file = negotiated()
    old, new, *_ = documents.revisions(file)
    assert new.id in documents.accept(file, old).notes[-1]


def test_an_id_survives_when_its_revision_comes_to_touch_another():
    file = small(marked(inserted("A"), inserted("B", by="Bob"), inserted("C")))
    _, between, last = documents.revisions(file)
    left = documents.revisions(documents.reject(documents.reject(file, between), last.id))
    assert [each.text for each in left] == ["A"]


def test_an_id_survives_when_a_deletion_inside_its_revision_is_accepted():
    file = small(marked(inserted("A"), mark("ins", deleted("B", by="Bob")), inserted("C")))
    insertion, deletion = documents.revisions(file)
    assert texts(documents.accept(documents.accept(file, deletion), insertion)) == ["AC"]


def test_an_id_never_comes_to_mean_another_revision():
    same = inserted("A")
    file = small(marked(same, "-", same))
    first, _ = documents.revisions(file)
    with pytest.raises(InvalidValue, match=f"no revision '{first.id}'.*insertion by Ann"):
        documents.reject(documents.accept(file, first), first)


@pytest.mark.parametrize("wrong", [3, [None], b"1", True])
def test_what_is_no_revision_is_refused(wrong):
    with pytest.raises(InvalidValue, match="is no revision"):
        documents.accept(negotiated(), wrong)


def test_only_a_document_has_revisions():
    with pytest.raises(InvalidValue, match="is a workbook"):
        documents.revisions(saved(openpyxl.Workbook()))


def test_headers_notes_and_styles_are_settled():
    start = docx.Document()
    header = start.sections[0].header.paragraphs[0]._p
    header.append(parse_xml(f"<w:p {XMLNS}>{inserted('Draft')}</w:p>")[0])
    style = start.styles["Normal"].element
    style.append(parse_xml(f"<w:rPr {XMLNS}>{BOLD}{formerly('rPr')}</w:rPr>"))
    note = f'<w:footnote w:id="1">{marked(inserted("Net"), end="ins")}</w:footnote>'
    type = "application/vnd.openxmlformats-officedocument.wordprocessingml.footnotes+xml"
    notes = f"<w:footnotes {XMLNS}>{note}</w:footnotes>"
    add_part(start.part, "/word/footnotes.xml", type, "footnotes", notes)
    reference = '<w:r><w:footnoteReference w:id="1"/></w:r>'
    file = document_of(marked("Fee", inserted(reference)), start=start)
    listed = documents.revisions(file)
    assert [(each.address, each.text) for each in listed] == [
        ("paragraph 1", "[footnote: Net]"),
        ("header, paragraph 1", "Draft"),
        ("styles, style 'Normal'", ""),
    ]
    assert listed[-1].id in documents.outline(file, listed[-1].address)
    rejected = documents.reject(file, listed)
    assert not has_marks(rejected)
    assert found(rejected, "//w:footnote", "word/footnotes.xml") == []
    assert opened(rejected).styles["Normal"].font.bold is None
    assert opened(rejected).sections[0].header.paragraphs[0].text == ""


def test_a_section_that_goes_leaves_its_header_to_the_next():
    start = docx.Document()
    start.sections[0].header.paragraphs[0].text = "Acme"
    start.add_section()
    start.paragraphs[0]._p.pPr.insert(0, parse_xml(f"<w:rPr {XMLNS}>{mark('ins')}</w:rPr>"))
    [section] = opened(documents.reject(document_of("Terms", start=start))).sections
    assert section.header.paragraphs[0].text == "Acme"


def test_a_bookmark_goes_only_with_all_of_its_text():
    def bookmark(id, name):
        return f'<w:bookmarkStart w:id="{id}" w:name="{name}"/>', f'<w:bookmarkEnd w:id="{id}"/>'

    inside, across = bookmark(1, "inside"), bookmark(2, "across")
    gone = marked(across[0], inside[0], deleted("One"), inside[1], end="del")
    accepted = documents.accept(small(gone, marked("Two", across[1])))
    assert found(accepted, "//w:bookmarkStart/@w:name") == ["across"]
    assert found(accepted, "//w:bookmarkEnd/@w:id") == ["2"]


def titled(*content, title):
    """Return a document with two controls that are bound to its title."""
    binding = (
        "<w:dataBinding w:prefixMappings=\"xmlns:d='http://purl.org/dc/elements/1.1/'\" "
        'w:xpath="/*/d:title" w:storeItemID="{6C3C8BC8-F283-45AE-878A-BAB7291924A1}"/><w:text/>'
    )
    start = docx.Document()
    start.core_properties.title = title
    controls = (control(binding, *(make() for make in content)) for _ in range(2))
    return document_of(*map(paragraph, controls), start=start)


def test_bound_data_follows_its_controls():
    file = titled(lambda: deleted("Lease"), lambda: inserted("Licence"), title="Licence")
    old, new = documents.revisions(file)
    rejected = documents.reject(documents.reject(file, new), old)
    assert texts_in_controls(rejected) == ["Lease", "Lease"]
    assert opened(rejected).core_properties.title == "Lease"


def texts_in_controls(edited):
    return found(edited, "//w:sdtContent//w:t/text()")


AUTHORS = st.sampled_from(["Ann", "Bob"])
PIECES = st.lists(
    st.tuples(st.sampled_from("ab¶"), st.sampled_from(["", "", "ins", "del"]), AUTHORS), max_size=9
)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(PIECES, st.randoms(use_true_random=False))
def test_any_verdicts_in_any_order_give_the_text_that_they_should(pieces, random):
    blocks, content = [], []
    for text, name, by in [*pieces, ("z", "", ""), ("¶", "", "")]:
        if text == "¶":
            blocks.append(marked(*content, end=name, by=by))
            content = []
        else:
            content.append({"ins": inserted, "del": deleted}[name](text, by=by) if name else text)
    file = documents.accept(small(*blocks), [])
    accepts = {
        (name, by): random.random() < 0.5 for name in ("ins", "del") for by in ("Ann", "Bob")
    }
    listed = documents.revisions(file)
    for each in random.sample(listed, len(listed)):
        file = (documents.accept if accepts[each.kind[:3], each.author] else documents.reject)(
            file, each.id
        )
    kept = (x for x, name, by in pieces if not name or accepts[name, by] == (name == "ins"))
    assert "¶".join(texts(file)) == "".join(kept) + "z"
    assert not has_marks(file)


def test_real_files_come_out_as_another_program_has_them(word_revisions):
    def content(data):
        return ["".join(x.itertext("{*}t", with_tail=False)) for x in found(data, "//w:p | //w:tc")]

    for path in word_revisions.glob("*-Accepted.docx"):
        original = path.with_name(path.name.replace("-Accepted", "")).read_bytes()
        rejected = path.with_name(path.name.replace("-Accepted", "-Rejected"))
        for settle, expected in ((documents.accept, path), (documents.reject, rejected)):
            assert content(settled := settle(original)) == content(expected.read_bytes()), expected
            assert not has_marks(settled)
