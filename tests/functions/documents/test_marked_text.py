"""`passages` and `set_text` with marks, by which a whole file is translated in two calls."""

import random
import re
from io import BytesIO

import openpyxl
import pptx
import pytest

import validator
from documents_by_hand import control, document_of, field, found, opened, paragraph, run, texts
from functions import documents
from functions.documents.editing.notes import noteworthy
from office_files import parts, rewritten
from ontology.errors import InvalidValue
from rich_files import agreement, briefing, edited_deck
from rich_workbook import accounts
from workbooks import written

FOOTNOTE = '<w:r><w:footnoteReference w:id="1"/></w:r>'
LINK = f'<w:hyperlink w:anchor="_top">{run("our ")}{run("terms", "<w:b/>")}</w:hyperlink>'
COMMENTED = (
    f'<w:commentRangeStart w:id="0"/>{run("soon")}<w:commentRangeEnd w:id="0"/>'
    '<w:r><w:commentReference w:id="0"/></w:r>'
)
MARK = re.compile(r"</?\d+>")


def marked(file):
    return [each.text for each in documents.passages(file, marked=True)]


def translated(*content, to):
    return documents.set_text(document_of(paragraph(*content)), {"paragraph 1": to}, marked=True)


def in_other_words(file):
    passages = documents.passages(file, marked=True)
    return {
        x.address: re.sub(r"[^\W\d]{2,}", lambda word: f"{word[0][::-1]}é", x.text)
        for x in passages
    }


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (["A ", run("b", "<w:b/>"), " c"], "A <1>b</1> c"),
        ([run("Mostly bold text", "<w:b/>"), " x"], "<1>Mostly bold text</1> x"),
        ([run("All bold", "<w:b/>")], "All bold"),
        (
            [
                "A ",
                run("b", '<w:noProof/><w:lang w:val="de-DE"/>'),
                '<w:proofErr w:type="gramEnd"/>',
                " c",
            ],
            "A b c",
        ),
        (["A", run(" ", "<w:b/>"), "c"], "A c"),
        (["A ", f'<w:ins w:id="1" w:author="Ann">{run("b")}</w:ins>'], "A b"),
        (["See ", LINK], "See <1>our <2>terms</2></1>"),
        (['<w:r><w:t>Net</w:t><w:footnoteReference w:id="1"/><w:t>.</w:t></w:r>'], "Net<1></1>."),
        (["Page ", field("PAGE", "3")], "Page <1>3</1>"),
        (["Pay ", COMMENTED], "Pay <1>soon</1>"),
        (["Type &lt;1&gt; ", run("now", "<w:b/>")], "Type <1> <2>now</2>"),
    ],
)
def test_marks_go_round_what_a_reader_would_miss(content, expected):
    assert marked(document_of(paragraph(*content))) == [expected]


def test_spans_take_their_formats_and_links_to_their_new_places():
    content = run("Pay", "<w:i/>"), " as in ", LINK, FOOTNOTE, " and ", COMMENTED
    edited = translated(*content, to="<5>Bald</5> laut <2><3>AGB</3> von uns</2><4/> <1>zahlen</1>")
    assert texts(edited) == ["Bald laut AGB von uns zahlen"]
    assert found(edited, "//w:r[w:rPr/w:i]/w:t/text()") == ["zahlen"]
    assert found(edited, "//w:hyperlink/w:r[w:rPr/w:b]/w:t/text()") == ["AGB"]
    assert found(edited, "//w:hyperlink/following-sibling::*[1]/w:footnoteReference") != []
    assert found(edited, "//w:commentRangeEnd/preceding-sibling::w:r/w:t/text()") == ["Bald"]
    assert noteworthy(edited.notes) == []


def test_a_format_may_repeat_and_may_hold_other_marks():
    edited = translated(
        "Do ", run("give up", "<w:b/>"), FOOTNOTE, to="<1>Gib</1> es <1>a<2/>uf</1>"
    )
    assert marked(edited) == ["<1>Gib</1> es <2>a</2><3></3><4>uf</4>"]


def test_text_that_looks_like_a_mark_stays_text():
    edited = translated("Type &lt;1&gt; ", run("now", "<w:b/>"), to="<2>Jetzt</2> <1> tippen <b>")
    assert texts(edited) == ["Jetzt <1> tippen <b>"]


def test_a_dropped_mark_is_noted_and_a_footnote_stays():
    edited = translated(run("Net", "<w:b/>"), FOOTNOTE, " see ", LINK, to="Netto")
    assert marked(edited) == ["Netto<1></1>"]
    assert found(edited, "//w:hyperlink") == []
    assert "paragraph 1 (<1>, <2>, <3>, <4>) lacks marks" in noteworthy(edited.notes)[0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("<1>a <2>b</2></1> <3>c</3> <9>d</9>", "has the unknown mark <9>"),
        ("<3>c</3> <1>a <2>b</2>", "opens <1> and has no </1>"),
        ("<3>c</3> a</1>", "has </1> with no <1>"),
        ("<3>c</3> <1>a <2>b</1></2>", "has </1> before </2>"),
        ("<3>c</3> <1>a</1> <1>b</1>", "has <1> twice"),
        ("<1>a <3>c</3></1>", "must have <3> outside <1>"),
        ("<1>a</1> c", "lacks <3>, which is a content control"),
    ],
)
def test_wrong_marks_are_refused_by_address(text, words):
    with pytest.raises(InvalidValue, match=f"paragraph 1 {words}.*The passage is '<1>our"):
        translated(LINK, " for ", control("<w:text/>", "Ann"), to=text)


def test_any_order_of_any_spans_reads_back_as_it_was_given():
    rng = random.Random(1)
    kinds = [
        run("bold", "<w:b/>"),
        run("tab\tit", "<w:i/>"),
        LINK,
        FOOTNOTE,
        field("FILLIN", "one ", run("two", "<w:u/>")),
        control("", "Ann"),
        '<w:del w:id="9" w:author="Ann"><w:r><w:delText>x</w:delText></w:r></w:del>',
    ]
    contents = [["Start ", *rng.sample([*kinds, " and ", " "], 5)] for _ in range(60)]
    file = document_of(*(paragraph(*each) for each in contents))
    new = {}
    for address, text in in_other_words(file).items():
        spans = [each[0] for each in re.finditer(r"<(\d+)>.*?</\1>|[^<]+", text)]
        new[address] = "".join(rng.sample([*spans, " neu "], len(spans) + 1))
    edited = documents.set_text(file, new, marked=True)

    def summary(text):
        return {"text": MARK.sub("", text), "marks": len(MARK.findall(text))}

    assert [summary(x) for x in marked(edited)] == [summary(x) for x in new.values()]
    assert set(found(edited, "//w:r[w:rPr/w:b]/w:t/text()")) == {"dlobé", "smreté"}
    assert set(found(edited, "//w:sdt//w:t/text()")) == {"nnAé"}
    assert len(found(edited, "//w:del")) == len(found(file, "//w:del"))


def test_a_whole_document_is_translated_and_stays_valid():
    new = in_other_words(agreement())
    edited = documents.set_text(agreement(), new, marked=True)
    assert marked(edited) == list(new.values())
    assert opened(edited).sections[0].header.paragraphs[0].text == "laitnedifnoCé"
    assert documents.diff(agreement(), edited).losses == []
    assert validator.new_errors(agreement(), edited) == []


def test_a_whole_deck_is_translated_with_its_links_chart_and_alternative_text():
    def add_link(deck):
        link = deck.slides[0].placeholders[1].text_frame.paragraphs[0].add_run()
        link.text, link.hyperlink.address = " here", "https://example.com/"
        deck.slides.add_slide(deck.slide_layouts[5])

    deck = edited_deck(briefing(), add_link)
    new = in_other_words(deck) | {"slide 1, shape 'Title 1'": "Unsere\nZiele"}
    new["slide 1, shape 'Content Placeholder 2', paragraph 1"] = "<1>Hier</1> wachsen\nwir"
    edited = documents.set_text(deck, new, marked=True)
    assert marked(edited) == list(new.values())
    edited = documents.set_text(
        edited, {"slide 5, shape 'Title 1'": "Ende", "slide 5, notes": "Da"}
    )
    slides = pptx.Presentation(BytesIO(edited.data)).slides
    runs = slides[0].placeholders[1].text_frame.paragraphs[0].runs
    assert [x.text for x in runs if x.hyperlink.address] == ["Hier"]
    assert list(slides[1].shapes[1].chart.plots[0].categories) == ["naJé", "beFé", "raMé"]
    assert validator.new_errors(deck, edited) == []


def test_a_cells_rich_text_is_translated_and_numbers_and_formulas_are_not_passages():
    def build(book, sheet):
        sheet.write_rich_string("A1", "Pay ", book.add_format({"bold": True}), "now")
        sheet.write_row("B1", [5, '="a"'])

    file = written(build)
    assert marked(file) == ["Pay <1>now</1>"]
    edited = documents.set_text(file, {"S!A1": "<1>Jetzt</1> zahlen"}, marked=True)
    first, rest = openpyxl.load_workbook(BytesIO(edited.data), rich_text=True)["S"]["A1"].value
    assert first.text == "Jetzt"
    assert first.font.b
    assert rest == " zahlen"


def test_shapes_whose_names_differ_only_by_case_have_their_own_addresses():
    file = rewritten(briefing(), "ppt/slides/slide1.xml", {"Content Placeholder 2": "title 1"})
    new = in_other_words(file)
    assert marked(documents.set_text(file, new, marked=True)) == list(new.values())


def check_addresses_and_identity(data):
    for is_marked in (False, True):
        passages = documents.passages(data, is_marked)
        same = {each.address: each.text for each in passages}
        assert len(same) == len(passages)
        assert documents.set_text(data, same, is_marked).data == data


@pytest.mark.parametrize("file", [agreement, briefing, accounts])
def test_setting_every_passage_to_its_own_text_changes_nothing(file):
    check_addresses_and_identity(file())


def test_setting_every_passage_of_a_real_file_to_its_own_text_changes_nothing(corpus):
    for path in sorted(corpus.glob("*.????")):
        check_addresses_and_identity(path.read_bytes())


def test_the_drawing_of_real_smartart_follows_its_data(corpus):
    for path in sorted(corpus.glob("*smartart*")):
        data = path.read_bytes()
        new = {at: f"Neu {n}" for n, at in enumerate(in_other_words(data)) if "SmartArt" in at}
        drawn = b"".join(
            xml
            for name, xml in parts(documents.set_text(data, new).data).items()
            if "diagrams/drawing" in name
        )
        shown = {
            "".join(re.findall("<a:t>([^<]*)", each)) for each in drawn.decode().split("</a:p>")
        }
        assert shown - {"", " "} <= set(new.values()), path.name
