"""What `diff` says of each kind of change to a Word file."""

import zlib
from collections import Counter
from io import BytesIO
from itertools import groupby

import docx
import pytest
from docx.shared import Cm, Pt, RGBColor

from documents_by_hand import document_of
from functions import documents
from office_files import contract, parts, rewritten, saved
from revised import inserted, marked
from rich_files import STAMP, agreement, edited_document, picture, run, word_xml, zipped

BODY = "word/document.xml"


def lines(before, after):
    return [(each.kind, str(each)) for each in documents.diff(before, after).changes]


def font(document, index):
    return document.paragraphs[index].runs[0].font


def remove(element):
    element.getparent().remove(element)


EDITS = {
    "white text": (
        lambda d: setattr(font(d, 3).color, "rgb", RGBColor(255, 255, 255)),
        ("format", "paragraph 4: 'Liability is capped.': font colour white (FFFFFF)"),
    ),
    "hidden text": (
        lambda d: setattr(font(d, 3), "hidden", True),
        ("visibility", "paragraph 4: 'Liability is capped.': hidden"),
    ),
    "one format over several paragraphs": (
        lambda d: [setattr(font(d, index), "size", Pt(9)) for index in (1, 2, 3)],
        ("format", "paragraph 2 to 4: font size 9 pt"),
    ),
    "a style's definition": (
        lambda d: setattr(d.styles["Normal"].font, "size", Pt(2)),
        ("format", "styles, style 'Normal': font size 2 pt"),
    ),
    "an inserted paragraph": (
        lambda d: d.paragraphs[5].insert_paragraph_before("Notice is written."),
        (
            "text",
            "paragraph 6: nothing -> 'Notice is written.' (after 'Either party may give notice.')",
        ),
    ),
    "a deleted paragraph": (
        lambda d: remove(d.paragraphs[2]._p),
        ("text", "paragraph 3: 'Payment is due monthly.' -> nothing"),
    ),
    "a moved paragraph": (
        lambda d: d.paragraphs[1]._p.addprevious(d.paragraphs[5]._p),
        ("structure", "paragraph 2: 'English law governs.' moved here from paragraph 6"),
    ),
    "an added row": (
        lambda d: setattr(d.tables[0].add_row().cells[0], "text", "Rye"),
        ("structure", "table 1, row 4: 1 row inserted at 4: 'Rye' | ''"),
    ),
    "a deleted row": (
        lambda d: remove(d.tables[0].rows[1]._tr),
        ("structure", "table 1, row 2: 1 row deleted at 2: 'Tea' | '12'"),
    ),
    "an added column": (
        lambda d: setattr(d.tables[0].add_column(Cm(2)).cells[0], "text", "Tax"),
        ("structure", "table 1: 1 column inserted at 3: 'Tax'; ''; ''"),
    ),
    "a margin": (
        lambda d: setattr(d.sections[0], "left_margin", Pt(10)),
        ("setting", "body: section page margins left 90 pt -> section page margins left 10 pt"),
    ),
    "a property": (
        lambda d: setattr(d.core_properties, "title", "Draft"),
        ("setting", "properties: title Draft"),
    ),
    "a header": (
        lambda d: setattr(d.sections[0].header.paragraphs[0].runs[0], "text", "Public"),
        ("text", "header, paragraph 1: 'Confidential' -> 'Public'"),
    ),
}


@pytest.mark.parametrize(("edit", "line"), EDITS.values(), ids=EDITS)
def test_one_edit_with_python_docx_is_one_line(edit, line):
    assert lines(agreement(), edited_document(agreement(), edit)) == [line]


@pytest.mark.parametrize(
    ("part", "old", "new", "kind", "said"),
    [
        (BODY, "REF Fee", "REF Tax", "setting", "field code 'REF Fee' -> field code 'REF Tax'"),
        (BODY, "In a box", "In a bag", "text", "text box 1: 'In a box' -> 'In a bag'"),
        (BODY, "<m:t>2<", "<m:t>3<", "text", "'1/2' -> '1/3'"),
        (BODY, 'w:val="Party"', 'w:val="Buyer"', "setting", "title Party -> "),
        (BODY, "<w:b/>", "<w:i/>", "format", "'our terms': bold on -> italic on"),
        (BODY, "<w:tbl>", '<w:tbl><q:a xmlns:q="urn:q">7</q:a>', "other", "<{urn:q}a>7</a>"),
        (BODY, "<w:tbl>", "<!-- 7 --><w:tbl>", "other", "<!-- 7 -->"),
        ("word/footnotes.xml", "usual", "top", "text", "footnotes, footnote 1: 'At the usual"),
        ("word/_rels/document.xml.rels", "example.com", "example.org", "setting", "example.org"),
    ],
)
def test_one_edit_of_the_xml_is_one_line(part, old, new, kind, said):
    [(found_kind, line)] = lines(agreement(), rewritten(agreement(), part, {old: new}))
    assert found_kind == kind
    assert said in line


@pytest.mark.parametrize(
    "replacements",
    [
        {run("Net"): run("N") + '<w:proofErr w:type="spellStart"/>' + run("et")},
        {"<w:b/>": '<w:b w:val="true"/>'},
        {"<w:p>": '<w:p w:rsidR="00AB12CD">'},
        {'w:id="1" w:name': 'w:id="9" w:name', 'bookmarkEnd w:id="1"': 'bookmarkEnd w:id="9"'},
        {"xmlns:w=": "xmlns:q=", "<w:": "<q:", "</w:": "</q:", " w:": " q:"},
    ],
    ids=["runs", "defaults", "revision-save ids", "bookmark ids", "prefixes"],
)
def test_a_difference_that_means_nothing_is_no_change(replacements):
    assert lines(agreement(), rewritten(agreement(), BODY, replacements)) == []


def test_saving_with_no_edit_is_no_change():
    assert lines(agreement(), edited_document(agreement(), lambda document: None)) == []


def test_renamed_parts_and_relationships_are_no_change():
    renamed = {
        name.replace("header1", "header7"): content.replace(b"header1.", b"header7.").replace(
            b'"rId', b'"link'
        )
        for name, content in parts(agreement()).items()
    }
    assert lines(agreement(), zipped(renamed)) == []


def test_an_explained_change_does_not_hide_another_in_the_same_paragraph():
    odd = '<w:r w:odd="1"><w:rPr><w:vanish/></w:rPr><w:t>Gross</w:t></w:r>'
    kinds = [
        kind for kind, _ in lines(agreement(), rewritten(agreement(), BODY, {run("Net"): odd}))
    ]
    assert kinds == ["text", "visibility", "other"]


def test_a_value_that_moves_to_an_empty_cell_is_two_changes():
    def ledger(*amounts):
        document = docx.Document()
        for cell, text in zip(document.add_table(1, 2)._cells, amounts, strict=True):
            cell.text = text
        return saved(document)

    changes = documents.diff(ledger("100", ""), ledger("", "100")).changes
    assert [(each.before, each.after) for each in changes] == [("100", None), (None, "100")]


def test_a_paragraph_inserted_among_a_thousand_is_one_change():
    document = docx.Document()
    texts = (f"Clause {number % 7}" if number % 2 else "" for number in range(1000))
    paragraphs = [document.add_paragraph(text) for text in texts]
    before = saved(document)
    paragraphs[500].insert_paragraph_before("New")
    assert lines(before, saved(document)) == [
        ("text", "paragraph 501: nothing -> 'New' (after 'Clause 2')")
    ]


def test_a_new_paragraph_shows_a_format_that_its_neighbours_lack():
    def edit(document):
        document.paragraphs[5].insert_paragraph_before("Small print").runs[0].font.size = Pt(3)

    assert lines(agreement(), edited_document(agreement(), edit))[1:] == [
        ("format", "paragraph 6: 'Small print': font size 3 pt")
    ]


def test_words_added_beside_a_format_are_no_change_of_format():
    longer = rewritten(
        agreement(), BODY, {">See <": ">See also <", ">our terms<": ">our new terms<"}
    )
    assert [kind for kind, _ in lines(agreement(), longer)] == ["text"]


def test_a_footnote_mark_that_moves_to_another_word_is_a_change():
    mark = '<w:r><w:footnoteReference w:id="1"/></w:r>'
    moved = rewritten(agreement(), BODY, {mark + run(" of tax"): run(" of tax") + mark})
    [change] = documents.diff(agreement(), moved).changes
    assert change.before.endswith("after 'Net'")
    assert change.after.endswith("after 'Net of tax'")


def test_a_replaced_picture_is_a_change():
    replaced = zipped(parts(agreement()) | {"word/media/image1.png": picture("red")})
    [change] = documents.diff(agreement(), replaced).changes
    assert change.address == "paragraph 7, picture"
    assert change.after.startswith("12 x 8 pixels")


def test_a_change_that_keeps_the_checksum_and_the_size_is_seen():
    # Adding the checksum's own polynomial to some bytes leaves the checksum as it is.
    polynomial = bytes.fromhex("410671db01")
    contents = parts(agreement()) | {"word/media/image1.png": picture() + bytes(5)}
    forged = contents | {"word/media/image1.png": picture() + polynomial}
    assert len({zlib.crc32(each["word/media/image1.png"]) for each in (contents, forged)}) == 1
    assert len(lines(zipped(contents), zipped(forged))) == 1


def test_a_tracked_change_says_so():
    tracked = documents.replace(agreement(), {"ten days": "two days"}, track=True)
    diff = documents.diff(agreement(), tracked)
    assert [each.address for each in diff.changes] == ["paragraph 2 (tracked)"]
    assert diff.warnings == []


def test_an_edit_inside_anothers_tracked_insertion_is_not_called_tracked():
    forged = rewritten(agreement(), BODY, {">five<": ">nine<"})
    assert documents.diff(agreement(), forged).changes[0].address == "paragraph 12"


def test_a_tracked_format_says_so():
    record = f'<w:i/><w:rPrChange w:id="8" {STAMP}><w:rPr/></w:rPrChange>'
    tracked = rewritten(agreement(), BODY, {run("Net"): run("Net", record)})
    assert lines(agreement(), tracked) == [("format", "paragraph 13 (tracked): 'Net': italic on")]


def test_accepting_a_tracked_change_is_a_change():
    def accept(document):
        insertion = document.element.body.find(".//{*}ins")
        insertion.getparent().replace(insertion, word_xml(run("five")))

    [change] = documents.diff(agreement(), edited_document(agreement(), accept)).changes
    assert str(change) == "paragraph 12: accepted Legal's insertion of 'five'"


def test_assigning_text_loses_the_formats_but_changing_one_does_not():
    def recolour(document):
        document.paragraphs[0].runs[2].font.italic = True

    def assign(document):
        document.paragraphs[0].text = "The buyer pays in sixty days or so"

    assert documents.diff(contract(), edited_document(contract(), recolour)).losses == []
    assert documents.diff(contract(), edited_document(contract(), assign)).losses == [
        "the formatting of 1 paragraph"
    ]


def test_real_versions_are_nearly_all_explained(word_revisions):
    kinds = Counter()
    for _, paths in groupby(sorted(word_revisions.glob("*.docx")), lambda path: path.name[:5]):
        first, *others = (path.read_bytes() for path in paths)
        for other in others:
            kinds.update(each.kind for each in documents.diff(first, other).changes)
    assert kinds["other"] < 0.02 * kinds.total()


def test_real_files_saved_with_no_edit_have_no_change(corpus):
    for path in (each for each in corpus.glob("*.docx") if "strict" not in each.name):
        assert lines(path.read_bytes(), saved(docx.Document(BytesIO(path.read_bytes())))) == [], (
            path
        )


def test_a_revision_past_the_end_of_a_shortened_text_is_compared():
    old = document_of(marked("The buyer must pay the whole sum in ", inserted("45"), " days."))
    assert "'The buyer'" in str(documents.diff(old, document_of("The buyer")))
