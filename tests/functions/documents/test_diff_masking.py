"""A change is shown even when another is made beside it, or it is inside something new."""

from functools import cache

import docx
import pytest

from functions import documents
from office_files import parts, rewritten, saved
from rich_files import (
    NAMESPACES,
    STAMP,
    agreement,
    briefing,
    edited_deck,
    edited_document,
    field,
    run,
    zipped,
)

BODY = "word/document.xml"
SLIDE = "ppt/slides/slide1.xml"
COMPATIBILITY = 'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
STRUCK, HIDDEN = "<w:strike/>", "<w:vanish/>"


@cache
def blank():
    return parts(saved(docx.Document()))


def document(body):
    xml = f"<w:document {NAMESPACES} {COMPATIBILITY}><w:body>{body}</w:body></w:document>"
    return zipped(blank() | {BODY: xml.encode()})


def lines(before, after):
    return [each.in_full() for each in documents.diff(before, after).changes]


def p(*contents):
    return f"<w:p>{''.join(x if x.startswith('<') else run(x) for x in contents)}</w:p>"


def row(*cells):
    return f"<w:tr>{''.join(f'<w:tc>{p(each)}</w:tc>' for each in cells)}</w:tr>"


def table(*rows):
    return f"<w:tbl>{''.join(rows)}</w:tbl>"


def control(content, title="Party"):
    settings = f'<w:sdtPr><w:alias w:val="{title}"/></w:sdtPr>'
    return f"<w:sdt>{settings}<w:sdtContent>{content}</w:sdtContent></w:sdt>"


def inserted(content):
    return f'<w:ins w:id="1" {STAMP}>{content}</w:ins>'


def deleted(text):
    return f'<w:del w:id="2" {STAMP}><w:r><w:delText>{text}</w:delText></w:r></w:del>'


def stage(name, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:fldChar w:fldCharType="{name}"/></w:r>'


def equation(text, properties=""):
    return f"<m:oMath><m:r><w:rPr>{properties}</w:rPr><m:t>{text}</m:t></m:r></m:oMath>"


def box(content):
    inside = f"<v:textbox><w:txbxContent>{p(content)}</w:txbxContent></v:textbox>"
    return f"<w:pict><v:shape>{inside}</v:shape></w:pict>"


def alternatives(choice, fallback):
    return (
        f'<mc:AlternateContent {COMPATIBILITY}><mc:Choice Requires="a">{choice}</mc:Choice>'
        f"<mc:Fallback>{fallback}</mc:Fallback></mc:AlternateContent>"
    )


def two_boxes(content, copy):
    return p(f"<w:r>{alternatives(box(content), box(copy))}</w:r>")


BEGIN = stage("begin") + "<w:r><w:instrText>DATE</w:instrText></w:r>"
START, END = '<w:commentRangeStart w:id="1"/>', '<w:commentRangeEnd w:id="1"/>'
MARK = '<w:r><w:commentReference w:id="1"/></w:r>'
CHANGES = {
    "a control moves among rows": (
        table(row("Tea"), control(row("Rye"))),
        table(control(row("Rye")), row("Tea")),
        "moved here",
    ),
    "a row is added in a control": (
        table(control(row("Tea"))),
        table(control(row("Tea") + row("Rye"))),
        "1 row inserted at 2: 'Rye'",
    ),
    "a word that can spell true": (
        p(control(run("Tea"), "on")),
        p(control(run("Tea"), "1")),
        "title on",
    ),
    "a field's result becomes part of its code": (
        p(BEGIN, stage("separate"), "May", stage("end")),
        p(BEGIN, "May", stage("separate"), stage("end")),
        "hides in its code the text May",
    ),
    "the end of a field is hidden": (
        p(BEGIN, stage("end")),
        p(BEGIN, stage("end", HIDDEN)),
        "hidden",
    ),
    "a comment covers fewer words": (
        p(START, "Tea ", "and rye", END, MARK),
        p(START, "Tea ", END, "and rye", MARK),
        "on 'Tea '",
    ),
    "text is marked as deleted outside a deletion": (
        p("Tea"),
        p("<w:r><w:delText>Tea</w:delText></w:r>"),
        "'Tea' -> nothing",
    ),
    "a mark of the spelling checker holds a field": (
        p("Tea"),
        p("Tea", f"<w:proofErr>{field('DATE', '')}</w:proofErr>"),
        "DATE",
    ),
    "a new paragraph has only deleted text": (p("Tea"), p("Tea") + p(deleted("Rye")), "'Rye'"),
    "a new empty paragraph breaks the page": (
        p("Tea"),
        p("Tea") + p("<w:pPr><w:pageBreakBefore/></w:pPr>"),
        "page break before on",
    ),
    "a new paragraph is struck out like part of its neighbour": (
        p(run("Tea", STRUCK), "Malt"),
        p(run("Tea", STRUCK), "Malt") + p(run("Rye", STRUCK)),
        "'Rye': strikethrough on",
    ),
    "a new word is struck out like its neighbour": (
        p(run("not ", STRUCK), "pay now"),
        p(run("not owe", STRUCK), " now"),
        "owe': strikethrough on",
    ),
    "a new row is struck out": (
        table(row("Tea")),
        table(row("Tea"), row(run("Rye", STRUCK))),
        "[struck out: Rye]",
    ),
    "a new control holds a field": (p("Tea"), p("Tea") + control(p(field("DATE", "May"))), "DATE"),
    "a tracked insertion holds deleted text": (
        p("Tea"),
        p("Tea", inserted(run(" and") + deleted("Rye"))),
        "Rye",
    ),
    "a reworded equation is hidden": (p(equation("1")), p(equation("2", HIDDEN)), "hidden"),
    "the copy of a reworded text box is hidden": (
        two_boxes("Tea", "Tea"),
        two_boxes("Rye", run("Rye", HIDDEN)),
        "in the copy for older programs: 'Rye': hidden",
    ),
    "the copy of a new text box says something else": (
        p("Tea"),
        p("Tea") + two_boxes("Malt", "Rye"),
        "in the copy for older programs: 'Rye'",
    ),
    "a new watermark": (
        p("Tea"),
        p("Tea", '<w:r><w:pict><v:shape><v:textpath string="VOID"/></v:shape></w:pict></w:r>'),
        "the WordArt 'VOID'",
    ),
}


@pytest.mark.parametrize(("before", "after", "said"), CHANGES.values(), ids=CHANGES)
def test_a_change_to_a_document_is_not_masked(before, after, said):
    assert said in "\n".join(lines(document(before), document(after)))


def tick_box(state):
    data = f'<w:ffData><w:checkBox><w:default w:val="0"/>{state}</w:checkBox></w:ffData>'
    return p(f'<w:r><w:fldChar w:fldCharType="begin">{data}</w:fldChar></w:r>', stage("end"))


def symbol(code):
    return p(f'<w:r><w:sym w:font="Symbol" w:char="{code}"/></w:r>')


ACTS = {
    "a tick": (tick_box(""), tick_box("<w:checked/>"), "paragraph 1: 'not ticked' -> 'ticked'"),
    "a symbol": (symbol("F0B1"), symbol("F0B8"), "paragraph 1: '±' -> '÷'"),
    "a moved column": (
        table(row("Item", "Net", "Tax"), row("Tea", "10", "2")),
        table(row("Tax", "Item", "Net"), row("2", "Tea", "10")),
        "table 1: column 3 'Tax' moved to 1",
    ),
    "a paragraph deleted with tracking": (
        p("Tea"),
        p(f'<w:pPr><w:rPr><w:del w:id="3" {STAMP}/></w:rPr></w:pPr>', deleted("Tea")),
        "paragraph 1 (tracked): 'Tea' -> nothing",
    ),
    "a text box and its copy": (
        two_boxes("Tea", "Tea"),
        two_boxes("Rye", "Rye"),
        "text box 1: 'Tea' -> 'Rye'",
    ),
}


@pytest.mark.parametrize(("before", "after", "line"), ACTS.values(), ids=ACTS)
def test_one_act_is_one_line(before, after, line):
    assert lines(document(before), document(after)) == [line]


def test_a_paragraph_that_is_moved_and_reworded_is_recognised():
    clause = "The buyer shall pay each invoice within {} days"
    before = document(p(clause.format(30)) + p("Tea") + p("Rye"))
    after = document(p("Tea") + p("Rye") + p(clause.format(90)))
    move, wording = documents.diff(before, after).changes
    assert move.after.endswith("moved here from paragraph 1")
    assert (wording.before, wording.after) == (clause.format(30), clause.format(90))


def test_an_untracked_object_in_a_tracked_paragraph_is_not_called_tracked():
    after = document(p("Tea") + p(inserted(run("Malt")), f"<w:r>{box('Rye')}</w:r>"))
    assert not documents.diff(document(p("Tea")), after).changes[-1].is_tracked


def test_tracked_words_beside_a_tracked_format_do_not_settle_it():
    record = f'<w:i/><w:rPrChange w:id="8" {STAMP}><w:rPr/></w:rPrChange>'
    before = document(p(run("Green tea", record)))
    after = documents.replace(before, {"Green": "Black"}, track=True)
    assert lines(before, after) == ["paragraph 1 (tracked): 'Green tea' -> 'Black tea'"]


def test_a_header_that_a_new_section_takes_over_is_not_new_text():
    after = edited_document(agreement(), lambda edited: edited.add_section())
    assert "text" not in [x.kind for x in documents.diff(agreement(), after).changes]


def test_footnotes_that_swap_their_ids_change_an_untouched_part():
    def with_notes(first, second):
        notes = "".join(
            f'<w:footnote w:id="{id}">{p(text)}</w:footnote>'
            for id, text in ((first, "Gross"), (second, "Net"))
        )
        header = p('<w:r><w:footnoteReference w:id="2"/></w:r>')
        return zipped(
            parts(agreement())
            | {
                "word/footnotes.xml": f"<w:footnotes {NAMESPACES}>{notes}</w:footnotes>",
                "word/header1.xml": f"<w:hdr {NAMESPACES}>{header}</w:hdr>",
            }
        )

    assert "header, paragraph 1" in "\n".join(lines(with_notes(2, 3), with_notes(3, 2)))


def test_a_link_is_not_taken_as_used_because_another_kind_of_id_is_the_same():
    link = '<Relationship Id="1" Type="urn:x" Target="https://example.org/" TargetMode="External"/>'
    listing = {"</Relationships>": f"{link}</Relationships>"}
    assert lines(agreement(), rewritten(agreement(), "word/_rels/document.xml.rels", listing))


def test_a_field_whose_code_is_no_longer_split_is_no_loss():
    split = field("REF</w:instrText></w:r><w:r><w:instrText> Fee", "Fee")
    after = document(p(field("REF Fee", "Fee"), " now"))
    assert documents.diff(document(p(split)), after).losses == []


def shape(text):
    return (
        '<p:sp><p:nvSpPr><p:cNvPr id="9" name="Sum"/></p:nvSpPr>'
        f"<p:txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></p:txBody></p:sp>"
    )


def with_shapes(xml):
    return rewritten(briefing(), SLIDE, {"</p:spTree>": f"{xml}</p:spTree>"})


def test_a_shape_that_comes_as_alternatives_cannot_change_layers_unseen():
    sum_, cover = alternatives(shape("1+1"), ""), shape("Cover").replace("Sum", "Cover")
    [line] = lines(with_shapes(cover + sum_), with_shapes(sum_ + cover))
    assert "from the back" in line


def test_a_new_slide_shows_a_shape_that_comes_as_alternatives():
    before = with_shapes(alternatives(shape("1+1"), ""))
    assert "'1+1'" in lines(before, documents.copy_slide(before, 1))[0]


def test_a_new_group_shows_the_text_beside_its_table():
    cell = "<a:tc><a:txBody><a:p><a:r><a:t>Tea</a:t></a:r></a:p></a:txBody></a:tc>"
    frame = f"<p:graphicFrame><a:tbl><a:tr>{cell}</a:tr></a:tbl></p:graphicFrame>"
    [line] = lines(briefing(), with_shapes(f"<p:grpSp>{frame}{shape('Rye')}</p:grpSp>"))
    assert "'Tea'" in line
    assert "'Rye'" in line


def test_new_animations_say_which_shape_leaves():
    timing = '<p:timing><p:cTn presetClass="exit"><p:spTgt spid="2"/></p:cTn></p:timing>'
    after = rewritten(briefing(), SLIDE, {"</p:sld>": f"{timing}</p:sld>"})
    assert lines(briefing(), after) == ["slide 1: animations (exit of 'Title 1') added"]


def test_a_new_chart_shows_that_its_axis_is_cut():
    def cut(deck):
        deck.slides[1].shapes[1].chart.value_axis.minimum_scale = 9

    before = edited_deck(briefing(), cut)
    assert "axis minimum 9" in lines(before, documents.copy_slide(before, 2))[1]


def test_another_type_of_chart_is_one_line():
    [part] = (each for each in parts(briefing()) if each.startswith("ppt/charts/chart"))
    after = rewritten(briefing(), part, {"barChart": "lineChart"})
    assert lines(briefing(), after) == ["slide 2, chart: bar plot -> line plot"]


def test_a_chart_is_lost_even_if_its_part_is_left_in_the_file():
    def delete(deck):
        deck.slides[1].shapes._spTree.remove(deck.slides[1].shapes[1]._element)

    assert documents.diff(briefing(), edited_deck(briefing(), delete)).losses == ["1 chart"]


def test_resolving_a_comment_names_it(corpus):
    before = (corpus / "tracked-comments.docx").read_bytes()
    after = rewritten(before, "word/commentsExtended.xml", {'done="0"': 'done="1"'})
    changes = documents.diff(before, after).changes
    assert {(each.kind, each.after) for each in changes} == {("setting", "resolved")}
    assert "comment on 'improvements ' at paragraph 1" in str(changes[0])


def test_the_line_for_text_boxes_in_text_boxes_grows_no_faster_than_they_do():
    nested = "Tea"
    for _ in range(20):
        nested = f"<w:r>{box(nested)}</w:r>"
    [line] = lines(document(p("Rye")), document(p("Rye", nested)))
    assert len(line) < 2000


def test_new_smartart_is_one_line_and_its_drawn_copy_cannot_say_something_else(corpus):
    original = (corpus / "smartart-text.pptx").read_bytes()
    before = rewritten(original, "ppt/diagrams/drawing1.xml", {">abc<": ">xyz<"})
    assert lines(before, documents.copy_slide(before, 1))[1:] == [
        "slide 2, SmartArt: SmartArt with the text 'abc / def / ghi' added",
        "slide 2, SmartArt copy: nothing -> 'xyz'",
    ]
