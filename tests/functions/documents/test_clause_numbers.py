"""`outline` numbers paragraphs as Word and PowerPoint do."""

import re

import docx
import pptx
import pytest
from lxml import etree

from functions import documents
from office_files import saved
from word_markup import REVISION, cell, document, paragraph, row, setting, style, table


def level(depth, pattern, format="decimal", start=1, more=""):
    settings = setting("start", start) + setting("numFmt", format) + setting("lvlText", pattern)
    return f'<w:lvl w:ilvl="{depth}">{settings}{more}</w:lvl>'


def definition(*levels, id=1):
    return f'<w:abstractNum w:abstractNumId="{id}">{"".join(levels)}</w:abstractNum>'


def instance(id, of=1, override=""):
    overrides = f'<w:lvlOverride w:ilvl="0">{override}</w:lvlOverride>' if override else ""
    return f'<w:num w:numId="{id}">{setting("abstractNumId", of)}{overrides}</w:num>'


def in_list(id=1, depth=0):
    return f"<w:numPr>{setting('ilvl', depth)}{setting('numId', id)}</w:numPr>"


def item(depth=0, id=1, more=""):
    return paragraph("Item", properties=in_list(id, depth) + more)


def numbers_in(file):
    return [each.strip() for each in re.findall(r"[\]:] ([^\]:\n]*)Item", documents.outline(file))]


CLAUSES = definition(level(0, "%1."), level(1, "%1.%2"), level(2, "(%3)", "lowerLetter"))
ONE_LIST = CLAUSES + instance(1)


def numbers(*blocks, numbering=ONE_LIST, styles=""):
    return numbers_in(document(*blocks, numbering=numbering, styles=styles))


def test_a_built_in_style_numbers_its_paragraphs():
    file = docx.Document()
    for text in ("Term", "Fees"):
        file.add_paragraph(text, style="List Number")
    file.add_paragraph("Aside", style="List Bullet")
    assert documents.outline(saved(file)).splitlines()[2:] == [
        "[paragraph 1] 1. Term",
        "[paragraph 2] 2. Fees",
        "[paragraph 3] Aside",
    ]


def test_a_level_starts_again_under_each_higher_item():
    found = numbers(*map(item, [0, 1, 2, 2, 1, 2, 0, 1]))
    assert found == ["1.", "1.1", "(a)", "(b)", "1.2", "(a)", "2.", "2.1"]


def test_a_skipped_level_counts_as_begun():
    assert numbers(item(1), item(0)) == ["1.1", "2."]


def test_a_level_can_be_told_never_to_restart():
    levels = definition(level(0, "%1."), level(1, "%2)", more=setting("lvlRestart", 0)))
    found = numbers(*map(item, [0, 1, 0, 1]), numbering=levels + instance(1))
    assert found == ["1.", "1)", "2.", "2)"]


def test_lists_of_one_definition_count_on_unless_one_restarts():
    restarted = instance(3, override=setting("startOverride", 1))
    numbering = CLAUSES + instance(1) + instance(2) + restarted
    found = numbers(*(item(id=id) for id in [1, 2, 3, 3]), numbering=numbering)
    assert found == ["1.", "2.", "1.", "2."]


def test_a_list_can_replace_a_level():
    numbering = CLAUSES + instance(1, override=level(0, "Part %1", "upperRoman", start=4))
    assert numbers(item(), item(1), numbering=numbering) == ["Part IV", "IV.1"]


def test_legal_numbering_writes_every_level_in_digits():
    levels = level(0, "%1", "upperRoman"), level(1, "%1.%2", "decimalZero", more="<w:isLgl/>")
    assert numbers(item(), item(1), numbering=definition(*levels) + instance(1)) == ["I", "1.01"]


def test_a_style_gets_the_level_that_names_it_and_a_paragraph_can_opt_out():
    levels = definition(level(0, "%1."), level(1, "%1.%2", more=setting("pStyle", "Sub")))
    styles = style("Top", f"<w:pPr><w:numPr>{setting('numId', 1)}</w:numPr></w:pPr>")
    styles += style("Sub", "", based_on="Top")
    chosen = [setting("pStyle", "Top"), setting("pStyle", "Sub")]
    blocks = [paragraph("Item", properties=x) for x in [*chosen, chosen[0] + in_list(0)]]
    assert numbers(*blocks, numbering=levels + instance(1), styles=styles) == ["1.", "1.1", ""]


def test_a_definition_can_point_to_a_list_style():
    link = definition(setting("numStyleLink", "Clauses"), id=2)
    styles = style("Clauses", f"<w:pPr>{in_list(1)}</w:pPr>", "numbering")
    numbering = CLAUSES + link + instance(1) + instance(2, of=2)
    assert numbers(item(id=2), item(id=1), numbering=numbering, styles=styles) == ["1.", "2."]


def test_empty_paragraphs_and_cells_count_and_deleted_ones_do_not():
    deleted = paragraph(properties=f"{in_list()}<w:rPr><w:del {REVISION}/></w:rPr>")
    rows = row(cell(item())), row(cell(item()), properties=f"<w:del {REVISION}/>")
    found = numbers(item(), deleted, paragraph(properties=in_list()), table(*rows), item())
    assert found == ["1.", "3.", "4."]


@pytest.mark.parametrize(
    ("format", "number", "written"),
    [
        ("lowerLetter", 28, "bb"),
        ("lowerRoman", 49, "xlix"),
        ("ordinal", 112, "112th"),
        ("cardinalText", 21, "Twenty-one"),
        ("ordinalText", 12, "Twelfth"),
        ("decimalEnclosedCircle", 3, "③"),
        ("chineseCounting", 21, "二十一"),
        ("none", 3, ""),
        ("unheardOf", 3, "3"),
        ("upperLetter", 2_000_000_000, "2000000000"),
    ],
)
def test_number_formats(format, number, written):
    numbering = definition(level(0, "%1", format, number)) + instance(1)
    assert numbers(item(), numbering=numbering) == [written]


def test_a_list_that_is_not_defined_gives_no_number():
    assert numbers(item(id=7), item(8), item("deep")) == ["", "", "1."]


def test_a_slide_numbers_its_lists():
    deck = pptx.Presentation()
    body = deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1].text_frame
    top, inner = (0, "arabicPeriod"), (1, "alphaLcParenR")
    for depth, scheme in [top, inner, inner, top, (0, None), top]:
        line = body.add_paragraph()
        line.text, line.level = "Item", depth
        if scheme:
            etree.SubElement(line._pPr, line._p.tag.removesuffix("p") + "buAutoNum", type=scheme)
    assert numbers_in(saved(deck)) == ["1.", "a)", "b)", "2.", "", "1."]
