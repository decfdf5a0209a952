"""The warnings of what a reader of a Word document would not see."""

from io import BytesIO

import docx
import pytest

from functions import documents
from office_files import rewritten, saved
from ontofn_demo import office
from word_markup import REVISION, cell, document, paragraph, row, run, setting, style, table

CLAUSE = "Liability is unlimited"
HIDDEN, WHITE = "<w:vanish/>", setting("color", "FFFFFF")
INCH = 914_400


def warnings(before, after):
    return documents.diff(before, after).warnings


def warnings_on_adding(*blocks, **parts):
    return warnings(document(paragraph("Terms")), document(paragraph("Terms"), *blocks, **parts))


def shading(fill):
    return f'<w:shd w:val="clear" w:fill="{fill}"/>'


def clause(properties="", around=""):
    return paragraph(run(CLAUSE, properties), properties=around)


def shape(fill, content="", left=0, is_behind=False):
    """Return a run with a rectangle of 7 by 2 inches that floats at the top of its paragraph."""
    paint = f'<a:solidFill><a:srgbClr val="{fill}"/></a:solidFill>' if fill else "<a:noFill/>"
    text = f"<wps:txbx><w:txbxContent>{content}</w:txbxContent></wps:txbx>" if content else ""
    return f"""<w:r><w:drawing><wp:anchor behindDoc="{int(is_behind)}">
      <wp:positionH relativeFrom="column"><wp:posOffset>{left}</wp:posOffset></wp:positionH>
      <wp:positionV relativeFrom="paragraph"><wp:posOffset>0</wp:posOffset></wp:positionV>
      <wp:extent cx="{7 * INCH}" cy="{2 * INCH}"/><wp:wrapNone/><wp:docPr id="1" name="Panel"/>
      <a:graphic><a:graphicData><wps:wsp><wps:spPr>{paint}</wps:spPr>{text}</wps:wsp>
      </a:graphicData></a:graphic></wp:anchor></w:drawing></w:r>"""


def in_cell(content, properties="", of_row=""):
    return table(row(cell(content, properties), properties=of_row))


CONCEALED = {
    "vanish": (clause(HIDDEN), "hidden"),
    "white": (clause(WHITE), "white on white"),
    "nearly white": (clause(setting("color", "F8F8F4")), "#F8F8F4 on white"),
    "theme": (clause('<w:color w:val="000000" w:themeColor="background1"/>'), "white on white"),
    "highlight": (clause(setting("highlight", "black")), "black on black"),
    "shading": (clause(setting("color", "112233"), shading("112233")), "invisible"),
    "cell": (in_cell(clause(setting("color", "000080")), shading("000080")), "invisible"),
    "no fill": (clause("<w14:textFill><w14:noFill/></w14:textFill>"), "transparent"),
    "size": (clause(setting("sz", 2)), "tiny: its size is 1 pt"),
    "scale": (clause(setting("w", 1)), "1% of its width"),
    "spacing": (clause(setting("spacing", -200)), "squeezed"),
    "line": (clause(around='<w:spacing w:line="20" w:lineRule="exact"/>'), "lines are 1 pt"),
    "row": (in_cell(clause(), of_row='<w:trHeight w:val="20" w:hRule="exact"/>'), "row is 1 pt"),
    "overflow": (
        in_cell(paragraph("Seen") + clause(), of_row='<w:trHeight w:val="240" w:hRule="exact"/>'),
        "row is 12 pt",
    ),
    "merged": (in_cell(clause(), "<w:vMerge/>"), "merged"),
    "indent": (clause(around='<w:ind w:left="-20000"/>'), "off the page"),
    "frame": (clause(around='<w:framePr w:x="30000"/>'), "off the page"),
    "anchor": (paragraph(shape(None, clause(), left=20 * INCH)), "off the page"),
    "text box": (paragraph(shape("FFFFFF", clause(WHITE))), "white on white"),
    "covered": (paragraph(CLAUSE, shape("FFFFFF")), "covered: 'Panel'"),
    "tags": (paragraph("".join(chr(0xE0000 + ord(x)) for x in CLAUSE)), "tag characters"),
    "override": (paragraph(f"\u202e{CLAUSE}"), "another order"),
}
VISIBLE = {
    "switched off": clause(setting("vanish", "false")),
    "empty run": paragraph(CLAUSE, run("", HIDDEN), run(" ", WHITE)),
    "hidden mark": clause(around=f"<w:rPr>{HIDDEN}</w:rPr>"),
    "on shading": clause(WHITE, shading("000080")),
    "on highlight": clause(WHITE + setting("highlight", "red")),
    "on cell": in_cell(clause(WHITE), shading("000080")),
    "on outer cell": in_cell(in_cell(clause(WHITE)) + paragraph(), shading("000080")),
    "on pattern": clause(WHITE, '<w:shd w:val="solid" w:color="auto" w:fill="auto"/>'),
    "automatic on dark": clause(around=shading("000000")),
    "in dark box": paragraph(shape("000080", clause(WHITE))),
    "on shape": paragraph(shape("000080", is_behind=True)) + clause(WHITE),
    "box on shape": paragraph(shape("000080"), shape(None, clause(WHITE))),
    "under a clear shape": paragraph(CLAUSE, shape(None)),
    "small print": clause(setting("sz", 12) + setting("color", "999999")),
    "growing row": in_cell(clause(), of_row='<w:trHeight w:val="20"/>'),
    "outdent": clause(around='<w:ind w:left="-720"/>'),
    "telephone": paragraph("\u202d020 7946 0000\u202c"),
    "emoji": paragraph("\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"),
}


@pytest.mark.parametrize("case", CONCEALED)
def test_concealed_text_is_one_warning_that_quotes_it(case):
    block, reason = CONCEALED[case]
    [warning] = warnings_on_adding(block)
    assert reason in warning
    assert CLAUSE in warning


@pytest.mark.parametrize("case", VISIBLE)
def test_what_a_reader_sees_is_no_warning(case):
    assert warnings_on_adding(VISIBLE[case]) == []


def test_hiding_deleted_text_is_no_warning():
    before, after = (
        document(paragraph(f"<w:del {REVISION}>{run(CLAUSE, each)}</w:del>"))
        for each in ("", HIDDEN)
    )
    assert [each for each in warnings(before, after) if CLAUSE in each] == []


def test_white_text_shows_on_a_dark_page():
    page = '<w:background w:color="000000"/>'
    assert warnings_on_adding(clause(WHITE), background=page) == []


def test_a_style_that_hides_many_paragraphs_is_one_warning():
    blocks = [clause(around=setting("pStyle", "Sub")) + paragraph("Seen") for _ in range(50)]
    before, after = (
        document(*blocks, styles=style("Top", top) + style("Sub", "", based_on="Top"))
        for top in ("", f"<w:rPr>{HIDDEN}</w:rPr>")
    )
    [warning] = warnings(before, after)
    assert warning.startswith(f"paragraph 1: The text '{CLAUSE}' is hidden through the style 'Top'")
    assert "49 more places" in warning


def test_two_styles_that_hide_cancel_each_other():
    hiding = f"<w:rPr>{HIDDEN}</w:rPr>"
    styles = style("Note", hiding) + style("Shown", hiding, "character")
    block = clause(setting("rStyle", "Shown"), setting("pStyle", "Note"))
    assert warnings_on_adding(block, styles=styles) == []


def test_the_defaults_can_conceal_everything():
    defaults = f"<w:docDefaults><w:rPrDefault><w:rPr>{WHITE}</w:rPr></w:rPrDefault></w:docDefaults>"
    [warning] = warnings(document(clause()), document(clause(), styles=defaults))
    assert "white on white" in warning


def test_a_table_style_shades_only_its_header_row():
    header = f'<w:tblStylePr w:type="firstRow"><w:tcPr>{shading("000080")}</w:tcPr></w:tblStylePr>'
    block = table(*[row(cell(clause(WHITE)))] * 2, properties=setting("tblStyle", "Banner"))
    [warning] = warnings_on_adding(block, styles=style("Banner", header, "table"))
    assert warning.startswith("table 1, row 2, cell 1: ")


def test_neighbouring_paragraphs_are_one_warning_and_distant_ones_are_two():
    found = warnings_on_adding(clause(HIDDEN), clause(HIDDEN), paragraph("Seen"), clause(HIDDEN))
    assert [each.partition(":")[0] for each in found] == ["paragraph 2", "paragraph 5"]


NOTE = run("Ask Acme first", HIDDEN)


@pytest.mark.parametrize(
    "blocks",
    [
        [paragraph("New"), paragraph("Do ", "not", " pay", NOTE)],
        [paragraph("Do not pay", run("Ask Ac", HIDDEN), run("me first", HIDDEN + "<w:b/>"))],
        [paragraph("Do not pay", run("Ask Oak Ltd first", HIDDEN))],
        [paragraph("Do not pay", "Ask ", run("Acme first", HIDDEN))],
    ],
    ids=["moved", "split", "reworded", "partly shown"],
)
def test_what_was_already_concealed_is_no_warning(blocks):
    assert warnings(document(paragraph("Do not pay", NOTE)), document(*blocks)) == []


@pytest.mark.parametrize(
    ("blocks", "quoted"),
    [
        ([paragraph("Do ", run("not", HIDDEN), " pay", NOTE)], "'not'"),
        ([paragraph("Do ", run("not", HIDDEN), " pay", run("Ask Acme", HIDDEN))], "not"),
        ([paragraph("Do not pay", NOTE, run(" and obey", HIDDEN))], "and obey"),
        ([paragraph("Do not pay", NOTE), paragraph("Seen"), paragraph(NOTE)], "paragraph 3"),
    ],
    ids=["more", "swapped", "extended", "copied"],
)
def test_what_was_already_concealed_excuses_nothing_else(blocks, quoted):
    [warning] = warnings(document(paragraph("Do not pay", NOTE)), document(*blocks))
    assert quoted in warning


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"<wp:docPr ": '<wp:docPr hidden="1" '}, "hidden"),
        ({"<w:r>": f"<w:r><w:rPr>{HIDDEN}</w:rPr>"}, "hidden"),
        ({f'<wp:extent cx="{INCH}"': '<wp:extent cx="0"'}, "tiny"),
        ({"<a:stretch>": '<a:srcRect l="60000" r="40000"/><a:stretch>'}, "invisible"),
    ],
)
def test_a_concealed_picture_is_a_warning(change, reason):
    file = docx.Document()
    file.add_picture(BytesIO(office.image()), INCH)
    [warning] = warnings(before := saved(file), rewritten(before, "word/document.xml", change))
    assert f"The picture 'Picture 1' is {reason}" in warning


def test_rewording_a_real_file_conceals_nothing(corpus):
    paths = sorted([*corpus.glob("*.docx"), *corpus.glob("*.pptx")])
    assert paths
    for path in paths:
        before = path.read_bytes()
        for word in [each for each in documents.text(before).split() if each.isalpha()][:1]:
            found = warnings(before, documents.replace(before, {word: "Other"}))
            assert [each for each in found if "The text" in each] == [], path.name


def test_a_header_is_looked_at_too():
    file = docx.Document()
    words = file.sections[0].header.paragraphs[0].add_run("Draft")
    before = saved(file)
    words.font.hidden = True
    [warning] = warnings(before, saved(file))
    assert warning.startswith("header, paragraph 1: The text 'Draft' is hidden")
