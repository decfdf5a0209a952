"""Filling the merge fields of a Word mail-merge template."""

from datetime import date
from decimal import Decimal
from html import escape

import docx
import pytest
from docx.oxml import parse_xml

import validator
from documents_by_hand import (
    XMLNS,
    control,
    document_of,
    field,
    found,
    opened,
    paragraph,
    run,
    table,
    texts,
)
from functions import documents
from functions.documents.editing.notes import noteworthy
from office_files import ledger
from ontology.errors import InvalidValue

RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def merge(code):
    return field(f" MERGEFIELD {code} ", run("«x»", "<w:b/>"))


def simple(code):
    return f'<w:fldSimple w:instr="MERGEFIELD {escape(code)}">{run("«x»", "<w:b/>")}</w:fldSimple>'


def letter():
    document = docx.Document()
    header = document.sections[0].header._element
    header[:] = parse_xml(f"<w:hdr {XMLNS}>{paragraph(simple('Ref'))}</w:hdr>")
    settings = document.part._settings_part
    id = settings.relate_to("file:///C:/staff.xlsx", f"{RELATIONSHIPS}/mailMergeSource", True)
    source = (
        f'<w:mailMerge {XMLNS}><w:mainDocumentType w:val="formLetters"/>'
        '<w:dataType w:val="native"/>'
        f'<w:dataSource xmlns:s="{RELATIONSHIPS}" s:id="{id}"/></w:mailMerge>'
    )
    settings.element.find("{*}defaultTabStop").addprevious(parse_xml(source))
    greeting = paragraph("Dear ", merge('"First Name"'), " ", simple("Last_Name"), ", {{ ref }}")
    return document_of(greeting, start=document)


VALUES = {"first_name": "{{ Ann }}", "last name": "Lee & Co", "ref": "HR-1"}


def test_fields_become_plain_text_in_their_format_and_the_data_source_goes():
    filled = documents.fill(template := letter(), VALUES)
    assert texts(filled) == ["Dear {{ Ann }} Lee & Co, HR-1"]
    assert found(filled, "//w:r[w:rPr/w:b]/w:t/text()") == ["{{ Ann }}", "Lee & Co"]
    assert opened(filled).sections[0].header.paragraphs[0].text == "HR-1"
    assert found(filled, "//w:fldChar | //w:instrText | //w:fldSimple") == []
    assert found(filled, "//w:mailMerge", "word/settings.xml") == []
    assert not opened(filled).part._settings_part.rels
    assert filled.notes == ["Filled 3 merge fields."]
    assert validator.new_errors(template, filled.data) == []


def test_a_tracked_merge_can_be_rejected():
    template = document_of(paragraph("Dear ", merge("a"), " ", simple("b")))
    filled = documents.fill(template, {"a": "Ann", "b": "Lee"}, track=True)
    assert texts(documents.accept(filled)) == ["Dear Ann Lee"]
    assert documents.outline(documents.reject(filled)).count("merge field") == 2


@pytest.mark.parametrize(
    ("switches", "value", "shown"),
    [
        (r"\* Upper \* MERGEFORMAT", "Ann", "ANN"),
        (r"\* lower", "Ann", "ann"),
        (r"\* Caps", "ann lee", "Ann Lee"),
        (r'\b "Dr " \f ", "', "Lee", "Dr Lee, "),
        (r'\b "Dr " \f ", "', None, ""),
        (r'\# "£#,##0.00"', Decimal("1250.5"), "£1,250.50"),
        (r"\# $,0.00", "1250.5", "$1,250.50"),
        (r'\# "#.##0,00 €"', "1250.5", "1.250,50 €"),
        (r'\# "0;(0)"', -4, "(4)"),
        (r"\# 0.0%", 7.5, "7.5%"),
        (r"\# 0.00", 0, "0.00"),
        (r'\@ "d MMMM yyyy" \* Upper', date(2027, 3, 1), "1 MARCH 2027"),
        (r'\@ "dd/MM/yy"', "2027-03-01", "01/03/27"),
        ("", "1 High St\nLeeds", "1 High St\nLeeds"),
    ],
)
def test_switches(switches, value, shown):
    code = f"a {switches}"
    filled = documents.fill(document_of(paragraph(merge(code), "|", simple(code))), {"a": value})
    assert texts(filled) == [f"{shown}|{shown}"]
    assert noteworthy(filled.notes) == []


@pytest.mark.parametrize("switch", [r"\* CardText", r"\# 0.00", r"\@ yyyy"])
def test_a_switch_that_cannot_be_applied_is_named(switch):
    filled = documents.fill(document_of(paragraph(merge(f"a {switch}"))), {"a": "soon"})
    assert texts(filled) == ["soon"]
    assert f"{switch} of 'a'" in filled.notes[-1]


def test_a_blank_line_goes_unless_a_cell_needs_it():
    blank = paragraph(merge("a"))
    filled = documents.fill(document_of("Ann", blank, "Leeds", table([blank + blank])), {"a": ""})
    assert texts(filled) == ["Ann", "Leeds"]
    assert len(found(filled, "//w:tc/w:p")) == 1


def test_a_field_that_the_context_lacks_stays_until_it_is_filled():
    partly = documents.fill(letter(), {"ref": "HR-1"})
    assert "not filled: First Name, Last_Name. The context has: ref." in partly.notes[-1]
    assert "Dear ⟦merge field 'First Name'⟧«x» ⟦merge field 'Last_" in documents.outline(partly)
    assert noteworthy(documents.fill(partly, VALUES).notes) == []


def test_the_data_source_stays_if_no_field_is_filled():
    template = docx.Document()
    template.settings.element.append(parse_xml(f"<w:mailMerge {XMLNS}/>"))
    filled = documents.fill(document_of("{{ a }}", start=template), {"a": 1})
    assert len(found(filled, "//w:mailMerge", "word/settings.xml")) == 1


def test_fields_that_only_word_works_out_are_named():
    end_of_code = "</w:instrText></w:r>"
    condition = field("IF ", "Sir").replace(end_of_code, end_of_code + merge("a"))
    others = (paragraph(field(each, "«x»")) for each in ("NEXT", "GREETINGLINE"))
    filled = documents.fill(document_of(paragraph(condition), *others), {"a": "F"})
    (note,) = filled.notes
    assert "IF at paragraph 1; NEXT at paragraph 2; GREETINGLINE at paragraph 3" in note


@pytest.mark.parametrize(
    ("context", "message"),
    [({"A_b": 1, "a b": 2}, "could be any of A_b, a b"), ({"ab": b"x"}, "cannot be written")],
)
def test_an_unclear_name_or_bytes_are_refused(context, message):
    with pytest.raises(InvalidValue, match=message):
        documents.fill(document_of(paragraph(merge("ab"))), context)


def test_a_fill_that_finds_nothing_names_the_helper_that_would():
    form = document_of(paragraph(control('<w:tag w:val="Client"/>', "Acme")), "Dear [Name]")
    (note,) = noteworthy(documents.fill(form, {"Name": "Ann"}).notes)
    assert "Client: set them with fill_form" in note
    assert "[Name]: fill them in with replace" in note
    assert documents.fill(ledger(), {}).notes[0].startswith("Nothing was filled")
