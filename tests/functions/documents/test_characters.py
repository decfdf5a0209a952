"""Symbols, equations, phonetic guides and tracked changes are read for what they are."""

from io import BytesIO

import docx
import pptx
import pytest
from lxml import etree

from functions import documents
from office_files import rewritten, saved
from ontology import OntologyError
from word_markup import REVISION, cell, document, paragraph, row, run, table

MATH = "http://schemas.openxmlformats.org/officeDocument/2006/math"


def symbol(font, code):
    return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'


def math(text):
    return text if text.startswith("<") or not text else f"<m:r><m:t>{text}</m:t></m:r>"


def structure(name, settings="", **arguments):
    inside = "".join(f"<m:{key}>{math(value)}</m:{key}>" for key, value in arguments.items())
    return f"<m:{name}><m:{name}Pr>{settings}</m:{name}Pr>{inside}</m:{name}>"


def equation(*terms):
    return f'<m:oMath xmlns:m="{MATH}">{"".join(map(math, terms))}</m:oMath>'


HALF = structure("f", num="1", den="2")
PAIR = f"<m:e>{math('1')}</m:e><m:e>{math('2')}</m:e>"


@pytest.mark.parametrize(
    ("content", "read"),
    [
        (symbol("Symbol", "F06D"), "µ"),
        (symbol("Symbol", "00B3"), "≥"),
        (symbol("Wingdings", "F0FC"), "✓"),
        (symbol("Arial", "20AC"), "€"),
        (symbol("Symbol", "nonsense"), "\ufffd"),
        (symbol("Symbol", "D800"), "\ufffd"),
        (run("W", '<w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/>'), "Ω"),
        (run("\uf0b1", '<w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/>'), "±"),
        (run("W", '<w:rFonts w:hAnsi="Symbol"/>'), "W"),
        ('<w:r><w:ptab w:alignment="right"/></w:r>', "\t"),
        ("<w:r><w:t>con</w:t><w:softHyphen/><w:t>tract</w:t></w:r>", "contract"),
        (
            f"<w:r><w:ruby><w:rt>{run('かん')}</w:rt>"
            f"<w:rubyBase>{run('漢')}</w:rubyBase></w:ruby></w:r>",
            "漢",
        ),
        (f"<w:moveFrom {REVISION}>{run('a')}</w:moveFrom><w:moveTo>{run('b')}</w:moveTo>", "b"),
    ],
)
def test_a_character_reads_as_it_is_drawn(content, read):
    assert documents.text(document(paragraph("(", content, ")"))) == f"({read})"


@pytest.mark.parametrize(
    ("terms", "read"),
    [
        ([HALF], "1/2"),
        (["3", HALF], "3 1/2"),
        ([HALF, "4"], "1/2 4"),
        ([structure("f", num="a+b", den="2c")], "(a+b)/(2c)"),
        ([structure("f", num=HALF, den="3")], "(1/2)/3"),
        ([structure("sSup", e="10", sup="2"), "+1"], "10^2+1"),
        ([structure("sSubSup", e="x", sub="i", sup="n-1")], "x_i^(n-1)"),
        ([structure("rad", deg="", e="x+1")], "√(x+1)"),
        ([structure("rad", deg="3", e="8")], "√(3&8)"),
        ([structure("nary", '<m:chr m:val="∑"/>', sub="i=1", sup="9", e="i")], "∑_(i=1)^9 i"),
        ([structure("nary", sub="", sup="", e="x")], "∫ x"),
        ([structure("d", '<m:begChr m:val="["/><m:endChr m:val=""/>', e="x")], "[x"),
        ([structure("func", fName="sin", e="x")], "sin x"),
        ([f"<m:m><m:mr>{PAIR}</m:mr><m:mr>{PAIR}</m:mr></m:m>"], "[1, 2; 1, 2]"),
    ],
)
def test_an_equation_reads_on_one_line(terms, read):
    assert documents.text(document(paragraph(equation(*terms)))) == read


def test_a_fraction_does_not_join_the_number_before_its_equation():
    assert documents.text(document(paragraph("3", equation(HALF)))) == "3 1/2"


def test_a_slide_has_symbols_and_equations_too():
    deck = pptx.Presentation()
    line = deck.slides.add_slide(deck.slide_layouts[5]).shapes.title.text_frame.paragraphs[0]
    letter = line.add_run()
    letter.text, letter.font.name = "p=", "Symbol"
    drawing = "http://schemas.microsoft.com/office/drawing/2010/main"
    line._p.append(etree.fromstring(f'<x:m xmlns:x="{drawing}">{equation(HALF)}</x:m>'))
    assert documents.text(saved(deck)) == "π=1/2"


def test_a_strict_file_reads_the_same():
    file = document(paragraph(symbol("Symbol", "F070"), "=", equation(HALF)))
    namespaces = {
        MATH: "http://purl.oclc.org/ooxml/officeDocument/math",
        "schemas.openxmlformats.org/wordprocessingml/2006": "purl.oclc.org/ooxml/wordprocessingml",
    }
    assert documents.text(rewritten(file, "word/document.xml", namespaces)) == "π=1/2"


def test_a_deleted_row_is_not_read():
    gone = row(cell(paragraph("Gone")), properties=f"<w:del {REVISION}/>")
    assert documents.text(document(table(gone, row(cell(paragraph("Kept")))))) == "Kept"


def test_plain_text_in_an_equation_can_be_replaced():
    file = document(paragraph(equation(structure("f", num="cost", den="2"))))
    edited = docx.Document(BytesIO(documents.replace(file, {"cost": "price"}).data))
    assert [each.text for each in edited.element.iter("{*}t")] == ["price", "2"]


@pytest.mark.parametrize("micro", ["\N{MICRO SIGN}", "\N{GREEK SMALL LETTER MU}"])
def test_a_symbol_is_found_however_it_is_typed(micro):
    file = document(paragraph("Take 5 ", symbol("Symbol", "F06D"), "g"))
    [match] = documents.find(file, f"5 {micro}g")
    assert match.text[match.start : match.end] == "5 µg"


def test_an_empty_search_is_refused():
    with pytest.raises(OntologyError, match="must be a non-empty string"):
        documents.find(document(), "")
