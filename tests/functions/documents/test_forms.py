"""Reading and filling in content controls and legacy form fields."""

import random
from datetime import date, datetime
from io import BytesIO

import docx
import pytest
from docx.oxml import parse_xml
from PIL import Image

import validator
from documents_by_hand import (
    XMLNS,
    add_part,
    blocks,
    control,
    document_of,
    field,
    found,
    opened,
    paragraph,
    run,
    table,
)
from functions import documents
from functions.documents import CannotEdit
from functions.documents.editing.notes import noteworthy
from office_files import ledger, rewritten
from ontology.errors import InvalidValue

STORE = "{11111111-2222-3333-4444-555555555555}"
ITEM = "customXml/item9.xml"
PROMPTING = '<w:placeholder><w:docPart w:val="Ask"/></w:placeholder><w:showingPlcHdr/>'
PROMPT = run("[Job title]", '<w:rStyle w:val="PlaceholderText"/>')
CHOICES = (
    '<w:listItem w:displayText="Net 30" w:value="30"/>'
    '<w:listItem w:displayText="Net 60" w:value="60"/>'
)
TICK_BOX = '<w14:checkbox><w14:checked w14:val="0"/></w14:checkbox>'
STRUCK = "<w:rPr><w:strike/></w:rPr>"
DAY = date(2026, 3, 9)


def png(colour):
    Image.new("RGB", (40, 20), colour).save(buffer := BytesIO(), "png")
    return buffer.getvalue()


def tagged(tag, settings, *content):
    return control(f'<w:tag w:val="{tag}"/>{settings}', *content)


def bound(name):
    return f'<w:dataBinding w:xpath="/deal/{name}" w:storeItemID="{STORE}"/>'


def calendar(format, language="en-GB"):
    return f'<w:date><w:dateFormat w:val="{format}"/><w:lid w:val="{language}"/></w:date>'


def legacy(name, settings, code="FORMTEXT", result=("\u2002" * 5,), id=None):
    data = f'<w:ffData><w:name w:val="{name}"/>{settings}</w:ffData>'
    xml = field(code, *result).replace('"begin"/>', f'"begin">{data}</w:fldChar>')
    if id is None:
        return xml
    return f'<w:bookmarkStart w:id="{id}" w:name="{name}"/>{xml}<w:bookmarkEnd w:id="{id}"/>'


def text_input(**settings):
    inside = "".join(f'<w:{name} w:val="{value}"/>' for name, value in settings.items())
    return f"<w:textInput>{inside}</w:textInput>"


def form(*items, protection=None):
    """Return a document with these blocks, data to bind to, and the prompt named "Ask"."""
    start, types = docx.Document(), "application/vnd.openxmlformats-officedocument"
    data = "<deal><client/><signed/><terms/><photo/></deal>"
    item = add_part(start.part, f"/{ITEM}", "application/xml", "customXml", data)
    store = "http://schemas.openxmlformats.org/officeDocument/2006/customXml"
    xml = f'<s:datastoreItem s:itemID="{STORE}" xmlns:s="{store}"/>'
    kind = f"{types}.customXmlProperties+xml"
    add_part(item, "/customXml/itemProps9.xml", kind, "customXmlProps", xml)
    block = f'<w:docPartPr><w:name w:val="Ask"/></w:docPartPr><w:docPartBody>{paragraph(PROMPT)}'
    xml = f"<w:docParts><w:docPart>{block}</w:docPartBody></w:docPart></w:docParts>"
    xml = f"<w:glossaryDocument {XMLNS}>{xml}</w:glossaryDocument>"
    kind = f"{types}.wordprocessingml.document.glossary+xml"
    add_part(start.part, "/word/glossary/document.xml", kind, "glossaryDocument", xml)
    if protection:
        xml = f'<w:documentProtection {XMLNS} w:edit="{protection}" w:enforcement="1"/>'
        start.settings.element.append(parse_xml(xml))
    return document_of(*items, start=start)


def cell(*content):
    return f"<w:tc>{blocks(*content)}</w:tc>"


@pytest.fixture(scope="module")
def application():
    entries = '<w:listEntry w:val=" "/><w:listEntry w:val="S"/><w:listEntry w:val="M"/>'
    box = '<w:checkBox><w:sizeAuto/><w:default w:val="0"/></w:checkBox>'
    rows = tagged("row", "", f"<w:tr>{cell('a')}{cell('b')}</w:tr>")
    rows += f"<w:tr>{cell('Cell')}{tagged('cell', '', cell('old'))}</w:tr>"
    client = tagged("client", PROMPTING + bound("client") + "<w:text/>", PROMPT)
    return form(
        paragraph("Between us and ", client, ", hereafter ", client),
        tagged("notes", PROMPTING, paragraph(PROMPT)),
        paragraph(tagged("address", '<w:text w:multiLine="1"/>', run("Old", "<w:b/>"))),
        paragraph(tagged("signed", PROMPTING + bound("signed") + calendar("d MMMM yyyy"), PROMPT)),
        paragraph(tagged("urgent", TICK_BOX, "\u2610"), " Urgent"),
        paragraph(
            tagged(
                "terms",
                f"{PROMPTING}{bound('terms')}<w:dropDownList>{CHOICES}</w:dropDownList>",
                PROMPT,
            )
        ),
        paragraph(tagged("other", f"<w:comboBox>{CHOICES}</w:comboBox>", "Net 30")),
        paragraph(tagged("photo", f"<w:showingPlcHdr/>{bound('photo')}<w:picture/>")),
        table(["", ""]).replace("</w:tbl>", f"{rows}</w:tbl>"),
        paragraph("Name: ", legacy("Text1", text_input(maxLength=10), id=1)),
        paragraph(legacy("Fee", text_input(type="number", format="$#,##0.00"))),
        paragraph(legacy("Due", text_input(type="date", format="dd.MM.yyyy"))),
        paragraph(legacy("Check1", box, "FORMCHECKBOX", ()), " Yes"),
        paragraph(legacy("Size", f"<w:ddList>{entries}</w:ddList>", "FORMDROPDOWN", ())),
    )


VALUES = {
    "client": "R&D <Ltd>",
    "notes": "one\n\ntwo",
    "address": "1 High St\nLeeds",
    "signed": DAY,
    "urgent": True,
    "terms": "Net 60",
    "other": "On delivery",
    "photo": png("red"),
    "row": "c\td",
    "cell": "new",
    "Text1": "Ann",
    "Fee": 1234.5,
    "Due": DAY,
    "Check1": True,
    "Size": "M",
}


def test_a_prompt_is_no_value(application):
    present = {"address": "Old", "other": "Net 30", "row": "a\tb", "cell": "old"}
    present |= {"urgent": False, "Check1": False}
    assert documents.form_fields(application) == dict.fromkeys(VALUES) | present


def test_every_kind_is_filled_with_its_data(application):
    edited = documents.fill_form(application, VALUES)
    assert documents.form_fields(edited.data) == VALUES
    assert [each.partition(": ")[2] for each in edited.notes] == [
        "paragraph 3 to 13 is now paragraph 5 to 15."
    ]
    shown = documents.text(edited)
    for text in ("us and R&D <Ltd>, hereafter R&D <Ltd>", "9 March 2026", "\u2612 Urgent"):
        assert text in shown
    assert "Name: Ann\n$1,234.50\n09.03.2026" in shown
    assert found(edited, "/*/*/text()", ITEM)[:3] == ["R&D <Ltd>", "2026-03-09T00:00:00Z", "60"]
    assert found(edited, "//w:showingPlcHdr | //w:rStyle") == []
    assert found(edited, "//w:r[w:rPr/w:b]/w:t/text()") == ["1 High St", "Leeds"]
    assert len(found(edited, "/*/*/w:sdt/*/w:p")) == 3
    assert found(edited, "//w:ddList/w:result/@w:val | //w:checked/@w:val") == ["1", "2"]
    assert documents.check(edited) == []
    assert validator.new_errors(application, edited) == []


def test_none_brings_back_the_prompt(application):
    edited = documents.fill_form(documents.fill_form(application, VALUES), dict.fromkeys(VALUES))
    assert not any(documents.form_fields(edited).values())
    assert "Between us and [Job title], hereafter [Job title]" in documents.text(edited)
    assert found(edited, "/*/*/text()", ITEM) == []
    assert documents.check(edited) == []


@pytest.mark.parametrize("seed", range(4))
def test_a_form_gives_back_what_it_was_given(application, seed):
    chance, file = random.Random(seed), application
    for _ in range(3):
        values = {x: chance.choice([VALUES[x], None]) for x in chance.sample(list(VALUES), 6)}
        expected = documents.form_fields(file) | values
        expected |= {name: bool(expected[name]) for name in ("urgent", "Check1")}
        file = documents.fill_form(file, values).data
        assert documents.form_fields(file) == expected
        assert documents.fill_form(file, expected).data == file


def test_the_diff_has_one_line_for_each_tracked_filling(application):
    values = {name: VALUES[name] for name in ("signed", "urgent")}
    filled = documents.fill_form(application, values, track=True).data
    assert str(documents.diff(application, filled)) == (
        "signed (paragraph 4 (tracked)): nothing -> '2026-03-09'\n"
        "urgent (paragraph 5 (tracked)): 'not ticked' -> 'ticked'"
    )
    misquoted = rewritten(filled, "word/document.xml", {"\u2610": "Never"})
    assert "Never" in str(documents.diff(application, misquoted))


@pytest.mark.parametrize("track", [False, True])
def test_the_diff_has_one_line_for_a_picture(application, track):
    filled = documents.fill_form(application, {"photo": png("red")}, track=track)
    assert documents.form_fields(filled)["photo"] == png("red")
    [change] = documents.diff(application, filled).changes
    assert change.label == "photo"
    assert change.after.startswith("a picture of 40 x 20 pixels")
    assert change.is_tracked == track


def test_the_diff_has_one_line_for_each_field(application):
    values = {name: VALUES[name] for name in ("client", "signed", "urgent", "terms", "Text1")}
    assert str(documents.diff(application, documents.fill_form(application, values))) == (
        "client (paragraph 1): nothing -> 'R&D <Ltd>'\n"
        "signed (paragraph 4): nothing -> '2026-03-09'\n"
        "urgent (paragraph 5): 'not ticked' -> 'ticked'\n"
        "terms (paragraph 6): nothing -> 'Net 60'\n"
        "Text1 (paragraph 9): nothing -> 'Ann'"
    )


@pytest.mark.parametrize(
    ("part", "old", "new", "shown"),
    [
        ("word/document.xml", "Between", "Among", "Among"),
        ("word/document.xml", '<w:t xml:space="preserve">Bolt', f"{STRUCK}<w:t>Bolt", "strike"),
        (ITEM, "Bolt", "Evil", "Evil"),
    ],
)
def test_a_filled_field_hides_no_other_change(application, part, old, new, shown):
    filled = documents.fill_form(application, {"client": "Bolt"}).data
    assert shown in str(documents.diff(application, rewritten(filled, part, {old: new})))


@pytest.mark.parametrize(
    ("name", "given", "held"),
    [
        ("signed", "2026-03-09", DAY),
        ("signed", "9 March 2026", DAY),
        ("signed", datetime(2026, 3, 9, 14, 30), DAY),
        ("terms", 30, "Net 30"),
        ("terms", "net 60", "Net 60"),
        ("client", 12, "12"),
        ("client", float("nan"), None),
        ("Fee", "$1,000.00", 1000),
        ("Fee", -5, -5),
    ],
)
def test_a_value_may_come_in_another_form(application, name, given, held):
    edited = documents.fill_form(application, {name: given})
    assert documents.form_fields(edited)[name] == held
    assert edited.notes == []


def test_all_wrong_values_are_refused_together(application):
    values = {"terms": "Net 90", "urgent": "no", "signed": "soon", "client": "a\nb", "row": "c"}
    values |= {"Text1": "Bartholomew", "Fee": "much", "photo": b"text", "notes": b"text"}
    with pytest.raises(InvalidValue) as raised:
        documents.fill_form(application, values)
    for said in (
        "'terms' at paragraph 6 takes one of 'Net 30' (30), 'Net 60' (60), not 'Net 90'",
        *("True or False", "'31 March 2026'", "one line", "each cell", "up to 10 characters"),
        *("a number", "an image", "takes text"),
    ):
        assert said in str(raised.value)


@pytest.mark.parametrize(
    ("file", "values", "said"),
    [
        (None, {"cleint": "a"}, "Did you mean 'client'"),
        (None, ["client"], "are a dict"),
        (lambda: document_of("Name: ____"), {"a": "b"}, "no content controls or form fields"),
        (ledger, {"a": "b"}, "only a Word document"),
    ],
)
def test_a_wrong_call_says_what_to_do(application, file, values, said):
    with pytest.raises(InvalidValue, match=said):
        documents.fill_form(file() if file else application, values)


@pytest.mark.parametrize(
    ("content", "value", "shown", "notes"),
    [
        (tagged("x", calendar("dddd, d. MMMM yyyy", "de-DE")), DAY, "Montag, 9. März 2026", 0),
        (tagged("x", calendar("d MMMM yyyy", "pl-PL")), DAY, "9 March 2026", 1),
        (tagged("x", calendar("MMMM yy")), DAY, "March 26", 0),
        (tagged("x", calendar("d/M/yy h:mm am/pm")), datetime(2026, 3, 9, 14), "9/3/26 2:00 PM", 0),
        (legacy("x", text_input(format="UPPERCASE")), "Ann", "ANN", 1),
        (legacy("x", text_input(type="number", format="0")), 2.6, "3", 1),
        (legacy("x", text_input(type="number", format="0.0%")), 0.075, "7.5%", 0),
        (legacy("x", text_input(type="number", format="#.##0,00 kr.")), 1234.5, "1.234,50 kr.", 0),
        (legacy("x", text_input(type="number", format="0.00;(0.00)")), -2, "(2.00)", 0),
    ],
)
def test_a_value_is_shown_in_its_fields_format(content, value, shown, notes):
    edited = documents.fill_form(document_of(paragraph(content)), {"x": value})
    assert documents.text(edited) == shown
    assert len(edited.notes) == notes


def test_every_field_gets_a_name_and_other_controls_none():
    contents = control('<w:docPartObj><w:docPartGallery w:val="Table of Contents"/></w:docPartObj>')
    file = form(
        contents,
        paragraph(control("<w:citation/>", "(Ann, 2020)"), tagged("goog_rdk_1", "", "suggested")),
        control("<w:group/>", paragraph(control('<w:alias w:val="Title"/>', "a"))),
        tagged("outer", "", paragraph(control(PROMPTING, PROMPT), control("", "b"))),
        paragraph(legacy("Text1", text_input()), legacy("Text1", text_input())),
        paragraph(legacy("", text_input()), control(TICK_BOX, "\u2610")),
    )
    names = ["Title", "Job title", "Text", "Text1", "Text1 #2", "Text #2", "Tick box"]
    assert list(documents.form_fields(file)) == names
    assert list(documents.form_fields(documents.fill_form(file, {"Job title": "Cook"}))) == names


def test_a_tick_box_may_use_a_symbol_font():
    states = '<w14:checkedState w14:val="00FE" w14:font="Wingdings"/>'
    states += '<w14:uncheckedState w14:val="00A8" w14:font="Wingdings"/>'
    box = f'<w14:checkbox><w14:checked w14:val="1"/>{states}</w14:checkbox>'
    edited = documents.fill_form(document_of(paragraph(tagged("x", box, "\xfe"))), {"x": False})
    assert documents.form_fields(edited) == {"x": False}
    assert found(edited, "//w:r[w:rPr/w:rFonts/@w:ascii='Wingdings']/w:t/text()") == ["\xa8"]


def test_a_title_stands_for_its_tag():
    file = document_of(paragraph(tagged("cn", '<w:alias w:val="Client"/>', "a")))
    assert documents.form_fields(documents.fill_form(file, {"Client": "b"})) == {"cn": "b"}


def test_namesakes_that_are_left_are_noted():
    file = document_of(paragraph(tagged("x", "", "a"), tagged("x", "", "a")))
    assert "give 'x #2' too" in documents.fill_form(file, {"x": "b"}).notes[0]
    assert documents.fill_form(file, {"x": "b", "x #2": "b"}).notes == []


def test_a_text_box_and_its_copy_are_one_field():
    box = f"<w:pict><v:shape><v:textbox><w:txbxContent>{tagged('x', '', paragraph('a'))}"
    box += "</w:txbxContent></v:textbox></v:shape></w:pict>"
    versions = f'<mc:Choice Requires="w14">{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>'
    file = document_of(
        paragraph(f"<w:r><mc:AlternateContent>{versions}</mc:AlternateContent></w:r>")
    )
    assert documents.form_fields(file) == {"x": "a"}
    assert found(documents.fill_form(file, {"x": "b"}), "//w:t/text()") == ["b", "b"]


def test_bookmarks_outlast_the_text_that_they_were_on():
    marked = paragraph('<w:bookmarkStart w:id="1" w:name="b"/>', "b", '<w:bookmarkEnd w:id="1"/>')
    edited = documents.fill_form(document_of(tagged("x", "", paragraph("a"), marked)), {"x": "c"})
    assert documents.text(edited) == "c"
    assert found(edited, "//w:bookmarkStart/@w:name") == ["b"]


def test_a_legacy_field_may_run_over_paragraphs():
    file = document_of(
        paragraph("<w:r/>", legacy("x", text_input(), result=("a", "</w:p><w:p>", "b")), ".")
    )
    assert documents.form_fields(file) == {"x": "a\nb"}
    assert [x.text for x in opened(documents.fill_form(file, {"x": "c"})).paragraphs] == ["c."]


@pytest.mark.parametrize(
    "content",
    [
        tagged("x", '<w:lock w:val="sdtContentLocked"/>', "a"),
        legacy("x", f'<w:enabled w:val="0"/>{text_input()}', result=["a"]),
    ],
)
def test_a_locked_field_takes_only_its_present_value(content):
    file = document_of(paragraph(content))
    assert documents.fill_form(file, {"x": "a"}).data == file
    with pytest.raises(CannotEdit, match="locked 'x'"):
        documents.fill_form(file, {"x": "b"})


@pytest.mark.parametrize(
    ("protection", "name", "notes"),
    [("forms", "y", 0), ("readOnly", "y", 1), ("readOnly", "x", 0)],
)
def test_protection_is_noted_only_if_it_forbids_filling_in(protection, name, notes):
    start, end = '<w:permStart w:id="1" w:edGrp="everyone"/>', '<w:permEnd w:id="1"/>'
    content = paragraph(start, tagged("x", "", "a"), end, tagged("y", "", "a"))
    assert (
        len(documents.fill_form(form(content, protection=protection), {name: "b"}).notes) == notes
    )


def test_a_form_can_be_filled_with_tracked_changes(application):
    values = {name: value for name, value in VALUES.items() if name != "photo"}
    tracked = documents.fill_form(application, values, track=True)
    assert documents.form_fields(tracked) == documents.form_fields(application) | values
    assert found(tracked, "//w:customXmlDelRangeStart") == []
    rejected = documents.reject(tracked)
    assert documents.form_fields(rejected) == documents.form_fields(application)
    assert found(rejected, "/*/*/text()", ITEM) == []


def test_a_tracked_clearing_can_be_accepted_or_rejected(application):
    filled = documents.fill_form(application, {"client": "Bolt"})
    tracked = documents.fill_form(filled, {"client": None}, track=True)
    assert documents.form_fields(documents.accept(tracked))["client"] is None
    assert documents.form_fields(documents.reject(tracked))["client"] == "Bolt"
    assert found(documents.reject(tracked), "/*/*/text()", ITEM) == ["Bolt"]


def test_an_outline_shows_each_field_in_place(application):
    outline = documents.outline(application)
    assert "Name: ⟦field 'Text1' (text; up to 10 characters): empty⟧" in outline
    assert "⟦field 'Check1' (tick box): not ticked⟧ Yes" in outline
    assert "⟦field 'other' (combo box; 'Net 30' (30), 'Net 60' (60))⟧Net 30" in outline


def test_references_follow_lists_formats_and_clearing():
    entries = '<w:ddList><w:listEntry w:val="S"/><w:listEntry w:val="M"/></w:ddList>'
    fields = legacy("Size", entries, "FORMDROPDOWN", (), id=1)
    fields += legacy("Fee", text_input(type="number"), id=2)
    simple = f'<w:fldSimple w:instr="REF Size">{run("S")}</w:fldSimple>'
    repeats = paragraph(simple, field("REF Fee \\# 0.00"), field("=Fee*2", " 0"))
    edited = documents.fill_form(document_of(paragraph(fields), repeats), {"Size": "M", "Fee": 3})
    assert documents.text(edited) == "3\nM3.00 0"
    [note] = noteworthy(edited.notes)
    assert "keep their old results until Word updates fields: '=Fee*2' at paragraph 2" in note
    assert documents.text(documents.fill_form(edited, {"Fee": None})).split() == ["M", "0"]


def test_a_tracked_deletion_of_a_paragraph_is_no_part_of_a_value():
    file = document_of(tagged("x", "", paragraph("one"), paragraph("two")))
    tracked = documents.fill_form(file, {"x": "one"}, track=True)
    assert documents.form_fields(tracked) == {"x": "one"}
    assert documents.form_fields(documents.fill_form(tracked, {"x": "a\nb"})) == {"x": "a\nb"}


def test_a_reference_repeats_its_field():
    start = docx.Document()
    header = paragraph(field("REF Text1 \\* Upper", " ")).replace("<w:p>", f"<w:p {XMLNS}>")
    start.sections[0].header._element.append(parse_xml(header))
    name = legacy("Text1", text_input(), id=1)
    file = document_of(paragraph(name, ", ", field("REF Text1", "\u2002" * 5)), start=start)
    assert documents.text(documents.fill_form(file, {"Text1": "Ann"})).split() == [
        "Ann,",
        "Ann",
        "ANN",
    ]
