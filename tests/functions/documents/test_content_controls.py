"""What a content control stores beside its text follows an edit of that text."""

import docx
import pytest

import validator
from documents_by_hand import add_part, control, document_of, found, opened, paragraph, run
from functions import documents
from functions.documents.editing.notes import noteworthy
from office_files import rewritten

STORE = "{11111111-2222-3333-4444-555555555555}"
ITEM = "customXml/item9.xml"
CORE = "{6C3C8BC8-F283-45AE-878A-BAB7291924A1}"
APP = "{6668398D-A668-4E3E-A5EB-62B293D839F1}"
CHOICES = (
    '<w:dropDownList><w:listItem w:displayText="Net 30" w:value="30"/>'
    '<w:listItem w:displayText="Net 60" w:value="60"/></w:dropDownList>'
)


def bound(path="/d:deal/d:client", store=STORE, namespace="urn:deal"):
    mapping = f"w:prefixMappings=\"xmlns:d='{namespace}'\""
    return f'<w:dataBinding {mapping} w:xpath="{path}" w:storeItemID="{store}"/>'


def calendar(format, stored_as="dateTime"):
    inside = f'<w:dateFormat w:val="{format}"/><w:storeMappedDataAs w:val="{stored_as}"/>'
    return f'<w:date w:fullDate="2025-03-01T00:00:00Z">{inside}</w:date>'


def deal(*items, value="Acme"):
    """Return a document with custom XML, which has this value in an element and an attribute."""
    document = docx.Document()
    xml = f'<deal xmlns="urn:deal" code="{value}"><client>{value}</client></deal>'
    item = add_part(document.part, f"/{ITEM}", "application/xml", "customXml", xml)
    add_part(
        item,
        "/customXml/itemProps9.xml",
        "application/vnd.openxmlformats-officedocument.customXmlProperties+xml",
        "customXmlProps",
        f'<s:datastoreItem s:itemID="{STORE}" '
        'xmlns:s="http://schemas.openxmlformats.org/officeDocument/2006/customXml"/>',
    )
    return document_of(*map(paragraph, items), start=document)


def client(edited):
    return found(edited, "string(/*/*)", ITEM)


@pytest.mark.parametrize("track", [False, True])
def test_bound_data_get_the_new_text(track):
    file = deal(control(bound() + "<w:text/>", "Ac", "me"))
    edited = documents.replace(file, {"Acme": "B & Co"}, track=track)
    assert client(edited) == "B & Co"
    assert noteworthy(edited.notes) == []


def test_a_binding_may_lead_to_an_attribute():
    file = deal(control(bound("/d:deal/@code") + "<w:text/>", "Acme"))
    assert found(documents.replace(file, {"Acme": "Bolt"}), "/*/@code", ITEM) == ["Bolt"]


def test_a_binding_that_is_malformed_does_not_stop_the_edit():
    file = deal(control(bound("/x:deal[") + "<w:text/>", "Acme"))
    assert documents.text(documents.replace(file, {"Acme": "Bolt"})) == "Bolt"


@pytest.mark.parametrize("name", ["title", "language"])
def test_a_core_property_gets_the_new_text_even_if_the_file_lacks_it(name):
    binding = bound(f"/*[1]/d:{name}[1]", CORE, "http://purl.org/dc/elements/1.1/")
    edited = documents.replace(deal(control(binding + "<w:text/>", "Old")), {"Old": "New"})
    assert getattr(opened(edited).core_properties, name) == "New"


def test_the_company_gets_the_new_text():
    namespace = "http://schemas.openxmlformats.org/officeDocument/2006/extended-properties"
    binding = bound("/d:Properties[1]/d:Company[1]", APP, namespace)
    edited = documents.replace(deal(control(binding + "<w:text/>", "Old")), {"Old": "New"})
    assert found(edited, "//*[local-name() = 'Company']/text()", "docProps/app.xml") == ["New"]


def test_other_controls_on_the_same_data_follow_and_the_next_edit_sees_that():
    text = bound() + "<w:text/>"
    file = deal(run("For ") + control(text, "Acme"), control(text, "Acme"), control(text))
    once = documents.replace(file, {"For Acme": "For Bolt"})
    assert documents.text(once) == "For Bolt\nBolt\nBolt"
    assert "Replaced 'Bolt' 3 times." in documents.replace(once, {"Bolt": "Cog"}).notes


def test_a_loop_unbinds_the_copies_that_differ():
    item = control('<w:id w:val="7"/>' + bound() + "<w:text/>", "{{ x }}")
    file = deal("{% for x in xs %}", item, "{% endfor %}")
    edited = documents.fill(file, {"xs": ["Ash", "Elm", "Ash"]})
    assert found(edited, "//w:sdt[.//w:dataBinding]//w:t/text()") == ["Ash", "Ash"]
    assert client(edited) == "Ash"
    assert "paragraph 2 is no longer bound" in edited.notes[0]
    assert validator.new_errors(file, edited) == []


def test_a_prompt_becomes_a_value_whatever_its_style_is_called():
    document = docx.Document()
    document.styles.add_style("Placeholder Text", docx.enum.style.WD_STYLE_TYPE.CHARACTER)
    prompt = control("<w:showingPlcHdr/>", run("[Name]", '<w:rStyle w:val="Platzhalter"/>'))
    file = document_of(paragraph(prompt), start=document)
    file = rewritten(file, "word/styles.xml", {'"PlaceholderText"': '"Platzhalter"'})
    edited = documents.replace(file, {"[Name]": "Ann"})
    assert found(edited, "//w:showingPlcHdr") == []
    assert found(edited, "//w:rStyle") == []


@pytest.mark.parametrize(
    ("format", "text", "stored"),
    [
        ("d MMMM yyyy", "2 April 2026", ["2026-04-02T00:00:00Z"]),
        ("dddd, MMM d, yyyy", "Thursday, Apr 2, 2026", ["2026-04-02T00:00:00Z"]),
        ("dd.MM.yy", "02.04.26", ["2026-04-02T00:00:00Z"]),
        ("M/d/yyyy", "2/4/2026", ["2026-02-04T00:00:00Z"]),
        ("M/d/yyyy", "2026-04-02", ["2026-04-02T00:00:00Z"]),
        ("M/d/yyyy", "2/30/2026", []),
        ("d MMMM yyyy", "on signing", []),
    ],
)
def test_a_date_control_holds_the_date_that_it_shows(format, text, stored):
    edited = documents.replace(deal(control(calendar(format), "Then")), {"Then": text})
    assert found(edited, "//@w:fullDate") == stored


def test_a_bound_date_is_stored_as_a_date_and_shown_in_each_format():
    long, short = (bound() + calendar(each, "date") for each in ("d MMMM yyyy", "dd/MM/yy"))
    file = deal(control(long, "1 March 2025"), control(short, "01/03/25"), value="2025-03-01")
    edited = documents.replace(file, {"March": "June"})
    assert client(edited) == "2025-06-01"
    assert documents.text(edited) == "1 June 2025\n01/06/25"


def test_a_list_stores_the_value_of_the_choice():
    edited = documents.replace(deal(control(bound() + CHOICES, "Net 30"), value="30"), {"30": "60"})
    assert client(edited) == "60"
    assert found(edited, "//@w:lastValue") == ["60"]


def test_a_text_that_is_no_choice_is_noted():
    edited = documents.replace(deal(control(CHOICES, "Net 30")), {"30": "45"})
    assert "'Net 45' is not among the choices" in noteworthy(edited.notes)[0]


def test_a_tick_box_is_ticked_with_its_character():
    box = '<w14:checkbox><w14:checked w14:val="0"/></w14:checkbox>'
    file = deal(control(bound() + box, "\u2610"), value="false")
    edited = documents.replace(file, {"\u2610": "\u2612"})
    assert found(edited, "//w14:checked/@w14:val") == ["1"]
    assert client(edited) == "true"
