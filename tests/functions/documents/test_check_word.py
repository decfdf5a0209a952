"""What `check` finds in a Word document."""

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from checked import assert_one_problem, introduced, with_parts
from functions import documents
from office_files import rewritten, saved

CORE = "http://schemas.openxmlformats.org/package/2006/metadata/core-properties"
BOUND_TO_TITLE = (
    f"<w:dataBinding w:prefixMappings=\"xmlns:c='{CORE}' xmlns:d='http://purl.org/dc/elements/1.1/'\""
    ' w:xpath="/c:coreProperties[1]/d:title[1]"'
    ' w:storeItemID="{6C3C8BC8-F283-45AE-878A-BAB7291924A1}"/>'
)


def document(body):
    file = docx.Document()
    file.core_properties.title = "Lease"
    for block in list(parse_xml(f"<w:body {nsdecls('w', 'r', 'wp', 'w14')}>{body}</w:body>")):
        file.element.body.sectPr.addprevious(block)
    return saved(file)


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def p(*content):
    return f"<w:p>{''.join(content)}</w:p>"


def table(cell):
    return f"<w:tbl><w:tr><w:tc>{cell}</w:tc></w:tr></w:tbl>"


def mark(role):
    return f'<w:r><w:fldChar w:fldCharType="{role}"/></w:r>'


def field(code, result, end="end"):
    instruction = f"<w:r><w:instrText>{code}</w:instrText></w:r>"
    return mark("begin") + instruction + mark("separate") + run(result) + (end and mark(end))


def bookmark(name, text, id=1):
    return f'<w:bookmarkStart w:id="{id}" w:name="{name}"/>{run(text)}<w:bookmarkEnd w:id="{id}"/>'


def control(properties, text):
    content = f"<w:sdtContent>{run(text)}</w:sdtContent>"
    return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr>{content}</w:sdt>"


def date_control(pattern, text):
    properties = f'<w:date w:fullDate="2025-03-09T00:00:00Z"><w:dateFormat w:val="{pattern}"/>'
    return p(control(properties + "</w:date>", text))


def drawing(width):
    inline = f'<wp:inline><wp:extent cx="{width}" cy="9"/><wp:docPr id="4" name="a"/></wp:inline>'
    return p(f"<w:r><w:drawing>{inline}</w:drawing></w:r>")


CELL = "table 1, row 1, cell 1"
INSERTION = f'<w:ins w:id="5" w:author="A">{run("new")}</w:ins>'
DAMAGE = [
    (table(p() + table(p())), CELL, "does not end in a paragraph"),
    (table(f"<w:sdt><w:sdtContent>{table(p())}</w:sdtContent></w:sdt>"), CELL, "does not end"),
    (table(""), CELL, "does not end in a paragraph"),
    ("<w:tbl><w:tblPr/></w:tbl>", "table 1", "no rows"),
    ("<w:tbl><w:tr/></w:tbl>", "table 1, row 1", "no cells"),
    (f"<w:tbl><w:tr>{'<w:tc><w:p/></w:tc>' * 64}</w:tr></w:tbl>", "table 1, row 1", "allows 63"),
    (run("loose"), "body", "A run is directly inside <w:body>"),
    (p("<w:t>loose</w:t>"), "paragraph 1", "Text is directly inside <w:p>"),
    (p(p()), "paragraph 2", "A paragraph is directly inside <w:p>"),
    (p() + p(field("PAGE", "1", end="")), "paragraph 2", "'PAGE' has no end"),
    (p('<w:r><w:footnoteReference w:id="3"/></w:r>'), "paragraph 1", "footnote 3"),
    (p('<w:hyperlink r:id="rId99"/>'), "paragraph 1", "'rId99'"),
    (drawing("1200.5"), "paragraph 1", "whole number"),
]
WARNINGS = [
    (p(mark("end")), "paragraph 1", "never began"),
    (p(field("REF Fee \\h", "9")), "paragraph 1", "REF field points at the bookmark 'Fee'"),
    (p('<w:fldSimple w:instr="PAGEREF _Toc1"/>'), "paragraph 1", "'_Toc1'"),
    (p(field('HYPERLINK \\l "Fee"', "9")), "paragraph 1", "'Fee'"),
    (p('<w:hyperlink w:anchor="Fee"/>'), "paragraph 1", "link points at the bookmark 'Fee'"),
    (p('<w:r><w:commentReference w:id="3"/></w:r>'), "paragraph 1", "comment 3"),
    (p(bookmark("Fee", "90")) + p(field("REF Fee", "80")), "paragraph 2", "change that to '90'"),
    (p(field("TITLE \\* MERGEFORMAT", "Sale")), "paragraph 1", "change that to 'Lease'"),
    (p(control(BOUND_TO_TITLE, "Sale")), "paragraph 1", "says 'Lease', so that text comes back"),
    (p(control("<w:showingPlcHdr/>", "Acme")), "paragraph 1", "showing its prompt"),
    (date_control("dd/MM/yyyy", "10/03/2025"), "paragraph 1", "still 2025-03-09"),
    (date_control("d MMMM yyyy", "9 April 2025"), "paragraph 1", "still 2025-03-09"),
    (p(bookmark("A", "a")) + p(bookmark("B", "b")), "paragraph 2", "bookmark id '1'"),
    (p(bookmark("A", "a")) + p(bookmark("A", "b", 2)), "paragraph 2", "bookmark name 'A'"),
    (p(INSERTION) * 2, "paragraph 2", "tracked change id '5'"),
    (p(control('<w:id w:val="7"/>', "a")) * 2, "paragraph 2", "content control id '7'"),
    ('<w:p w14:paraId="0A0B0C0D"/>' * 2, "paragraph 2", "paragraph id"),
    (drawing(9) * 2, "paragraph 2", "drawing id '4'"),
    (p('<w:bookmarkStart w:id="1" w:name="A"/>'), "paragraph 1", "no <w:bookmarkEnd>"),
    (p(f'<w:del w:id="1" w:author="A">{run("a")}</w:del>'), "paragraph 1", "<w:delText>"),
    (p('<w:pPr><w:pStyle w:val="Clause"/></w:pPr>'), "paragraph 1", "style 'Clause'"),
    (p('<w:pPr><w:numPr><w:numId w:val="99"/></w:numPr></w:pPr>'), "paragraph 1", "list 99"),
    (p(run("Dear {"), run("{ name }},")), "paragraph 1", "{{ name }}"),
    (table(p(run("{%tr endfor %}"))), CELL, "{%tr endfor %}"),
]
SOUND = [
    table(table(p()) + p()),
    table(f"<w:sdt><w:sdtContent>{p()}</w:sdtContent></w:sdt>"),
    p(field("TOC \\o", "One", end="")) + p(run("Two"), mark("end")),
    p(bookmark("Fee", "ninety")) + p(field("REF fee \\* Upper", "NINETY")),
    p(bookmark("Fee", "Fees")) + p(field("REF Fee \\r \\h", "4.2")),
    p('<w:hyperlink w:anchor="_top"/>'),
    p(control(BOUND_TO_TITLE, "Lease")),
    p(control("<w:showingPlcHdr/>", "Click or tap here to enter text.")),
    date_control("M/d/yy", "3/9/25"),
    date_control("dddd, MMMM d, yyyy", "Sunday, March 9, 2025"),
    date_control("yyyyMMdd", "20250309"),
    p('<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>'),
    p(run('The sets {{1, 2}, {3}} and {"a": {"b": 1}}')),
]


@pytest.mark.parametrize(("body", "address", "words"), DAMAGE, ids=[each[2] for each in DAMAGE])
def test_damage(body, address, words):
    assert_one_problem(document(body), "damage", address, words)


@pytest.mark.parametrize(("body", "address", "words"), WARNINGS, ids=[x[2] for x in WARNINGS])
def test_warnings(body, address, words):
    assert_one_problem(document(body), "warning", address, words)


@pytest.mark.parametrize("body", SOUND, ids=range(len(SOUND)))
def test_sound_content_has_no_problem(body):
    assert documents.check(document(body)) == []


def test_a_header_is_checked_too():
    file = docx.Document()
    file.sections[0].header.add_table(0, 2, 100)
    assert_one_problem(saved(file), "damage", "header, table 1", "no rows")


def test_a_tag_in_the_address_of_a_link():
    file = docx.Document()
    link = docx.opc.constants.RELATIONSHIP_TYPE.HYPERLINK
    file.part.relate_to("https://example.com/%7B%7Bid%7D%7D", link, is_external=True)
    assert_one_problem(saved(file), "warning", "body", "{{id}} is left in the address of a link")


def test_a_control_that_is_bound_to_custom_data():
    store = "{11111111-2222-3333-4444-555555555555}"
    binding = f'<w:dataBinding w:xpath="/deal/party" w:storeItemID="{store}"/>'
    namespace = "http://schemas.openxmlformats.org/officeDocument/2006/customXml"
    data = {
        "customXml/item1.xml": "<deal><party>Acme</party></deal>",
        "customXml/itemProps1.xml": f'<d:datastoreItem xmlns:d="{namespace}" d:itemID="{store}"/>',
    }
    file = with_parts(document(p(control(binding, "Bolt"))), data)
    assert_one_problem(file, "warning", "paragraph 1", "customXml/item1.xml")


def test_a_problem_that_has_moved_is_not_new():
    broken = p(field("REF Fee", "9")) + table("")
    assert introduced(document(broken), document(p(run("New")) + table(p()) + broken)) == []


def test_a_second_problem_of_one_sort_is_new_at_its_own_place():
    old, added = (p(run(each), field("REF Fee", "9")) for each in ("Old", "Added"))
    problems = introduced(document(old), document(added + old))
    assert [each.address for each in problems] == ["paragraph 1"]


def test_mending_one_problem_does_not_excuse_another():
    original = document(p(field("REF Fee", "9")))
    (problem,) = introduced(original, rewritten(original, "word/document.xml", {"Fee": "Term"}))
    assert "'Term'" in problem.message


def test_a_comment_that_python_docx_adds_is_no_problem():
    file = docx.Document()
    file.add_comment(file.add_paragraph("Rent").runs, "Too high?")
    assert documents.check(saved(file)) == []


def test_a_header_and_footer_that_python_docx_adds_are_no_problem():
    file = docx.Document()
    for name in ("Header", "Footer"):
        file.styles[name].delete()
    file.sections[0].header.add_paragraph("Draft")
    file.sections[0].footer.add_paragraph("Page")
    assert documents.check(saved(file)) == []
