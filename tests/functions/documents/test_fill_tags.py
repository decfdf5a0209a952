"""What Jinja's tags mean in a Word template, wherever they are typed."""

from io import BytesIO

import docx
import pytest

from documents_by_hand import (
    RELATIONSHIPS,
    blocks,
    document_of,
    field,
    found,
    opened,
    paragraph,
    rows,
    run,
    table,
    texts,
)
from functions import documents
from functions.documents import CannotEdit
from ontofn_demo import office
from ontology.errors import InvalidValue

CONTEXT = {"xs": [1, 2], "yes": True, "no": False, "name": "R&D"}
FOR, END = "{% for x in xs %}", "{% endfor %}"


def filled(*items, start=None):
    return documents.fill(document_of(*items, start=start), CONTEXT)


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        (["a{# it's {{ private }} #}b", "{# alone #}"], ["ab"]),
        (["a", "{# from", "{{ private }}", "to #}", "b"], ["a", "b"]),
        (["Ticket {#1} {{ name }}"], ["Ticket {#1} R&D"]),
        (["{% raw %}{{ x }} {%{% endraw %} {{ name }}"], ["{{ x }} {% R&D"]),
        (["{% raw %}", "{{ x", "{% endraw %}"], ["{{ x"]),
        ([paragraph("{% set a %}R", "&amp;D{% endset %}{{ a == name }}")], ["True"]),
        (["{% set a %}", "one", "two", "{% endset %}", "{{ a }}"], ["one\ntwo"]),
        (["{% set a = 2 %}", "{{ a }}"], ["2"]),
        ([paragraph("{% filter upper %}r&amp;", "d{% endfilter %}")], ["R&D"]),
        (["{% macro m(a) %}[{{ a }}]{% endmacro %}{{ m(name) }}"], ["[R&D]"]),
        (["{{ {'a': {'b': '}}'}}.a.b }}"], ["}}"]),
        (["\u201c{{ name|replace(\u2018R\u2019, \u201cT\u201d) }}\u201d"], ["\u201cT&D\u201d"]),
        ([paragraph("a ", "{%- if yes -%}", " b{% endif %}")], ["ab"]),
        (["{{ '1\\n2\\t3' }}"], ["1\n2\t3"]),
        ([FOR, "Item {{ x }}" + END], ["Item 1", "Item 2"]),
        ([FOR + "Item {{ x }}", END], ["Item 1", "Item 2"]),
        ([FOR + "{{ x }}", "-" + END], ["1", "-", "2", "-"]),
        ([FOR + "{% if x > 1 %}", "{{ x }}", "{% endif %}" + END], ["2"]),
        (["A {% if no %}b", "c{% endif %}D"], ["A D"]),
        (["A {% if yes %}b", "c{% endif %}D"], ["A b", "cD"]),
        (["{% if no %}", "a", "{% elif yes %}b", "{% else %}", "c{% endif %}"], ["b"]),
    ],
)
def test_tags_in_paragraphs(template, expected):
    assert texts(filled(*template)) == expected


def test_text_after_a_block_keeps_its_own_format():
    edited = filled(paragraph(run("a{% if no %}b", "<w:b/>"), "c{% endif %}d"))
    assert [(x.text, x.bold) for x in opened(edited).paragraphs[0].runs] == [
        ("a", True),
        ("d", None),
    ]


def test_a_block_may_end_inside_a_link():
    link = f'<w:hyperlink w:anchor="_top">{run("b{% endif %}c")}</w:hyperlink>'
    assert found(filled(paragraph("{% if no %}a", link)), "//w:hyperlink//text()") == ["c"]


def test_a_paragraph_that_ends_a_section_is_not_repeated():
    last = paragraph("<w:pPr><w:sectPr/></w:pPr>", END)
    assert len(opened(filled(FOR, "{{ x }}", last)).sections) == 2


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (["{% if no %}a", "b{% endif %}", "c"], [["", "", "c"]]),
        (["{% if yes %}a", "b{% endif %}", "c"], [["a", "b", "c"]]),
        (["a{% if no %}b", "c", "d{% endif %}e"], [["a", "", "e"]]),
        (["{% if no %}a", "b{% else %}c", "d{% endif %}"], [["", "c", "d"]]),
        (["a{% if yes %}{% if no %}b", "c{% endif %}d", "e{% endif %}"], [["a", "d", "e"]]),
        (["{% if no %}a", "b", "c{% endif %}"], []),
        ([FOR + "{{ x }}", "b", "c" + END], [["1", "b", "c"], ["2", "b", "c"]]),
    ],
)
def test_a_block_across_cells_keeps_the_columns(row, expected):
    assert rows(filled(table(["A", "B", "C"], row)))[1:] == expected


def test_a_condition_across_cells_takes_a_table_in_them_too():
    cell = blocks(table(["inner"]), "{% endif %}c")
    assert documents.text(filled(table(["a{% if no %}b", cell]))) == "a\nc"


def test_a_cell_never_ends_in_a_table():
    cell = blocks("{%p if yes %}", table(["inner"]), "{%p endif %}")
    assert len(found(filled(table([cell])), "//w:tc/*[last()][self::w:p]")) == 2


def test_a_table_with_no_rows_left_is_removed():
    edited = filled("a", table(["{%tr if no %}"], ["b"], ["{%tr endif %}"]))
    assert opened(edited).tables == []


@pytest.mark.parametrize(
    "template",
    [
        [table(["a", FOR + "b", "c" + END])],
        [FOR, table(["a"], ["b" + END + "c"])],
    ],
    ids=["over some cells", "into a table"],
)
def test_a_block_that_would_cut_a_table_is_refused_with_both_places(template):
    with pytest.raises(CannotEdit, match=r"for x in xs %} at .* endfor %} at table 1, row"):
        filled(*template)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Dear {{ name }", "at paragraph 2 has no }}"),
        ("{% if yes }", "at paragraph 2 has no %}"),
        (FOR, "at paragraph 2 is never closed"),
        ("{% endif %}", "at paragraph 2 belongs to no block"),
        (FOR + "{% endif %}", "is still open at {% endif %}"),
        ("{{ nmae }}", "paragraph 2, at {{ nmae }}: 'nmae' is undefined"),
        ("{{ 1 + }}", "paragraph 2, at {{ 1 + }}"),
        ("{% if 1 / 0 %}{% endif %}", "paragraph 2, at {% if 1 / 0 %}: division by zero"),
    ],
)
def test_a_mistake_is_told_with_its_place(text, said):
    with pytest.raises(InvalidValue) as raised:
        filled("{{ name }}", text, "{{ yes }}")
    assert said in str(raised.value)


@pytest.mark.parametrize("tag", ["{{ x }}", "%7b%7b%20x%20%7d%7d"])
def test_each_repeated_link_gets_its_own_address(tag):
    document = docx.Document()
    id = document.part.relate_to(f"https://example.com/{tag}", f"{RELATIONSHIPS}/hyperlink", True)
    link = f'<w:hyperlink r:id="{id}">{run("order")}</w:hyperlink>'
    edited = filled(FOR, paragraph(link), END, start=document)
    addresses = [each.hyperlinks[0].address for each in opened(edited).paragraphs]
    assert addresses == ["https://example.com/1", "https://example.com/2"]
    assert len(found(edited, "//*[@TargetMode]", "word/_rels/document.xml.rels")) == 2


def test_a_value_cannot_end_its_argument_in_a_field_code():
    code = 'HYPERLINK "a/{{ na</w:instrText></w:r><w:r><w:instrText>me }}"'
    edited = documents.fill(document_of(paragraph(field(code, "link"))), {"name": 'b" \\t "c'})
    assert found(edited, "//w:instrText/text()") == ['HYPERLINK "a/b\\" \\\\t \\"c"']


def test_alternative_text_is_filled():
    document = docx.Document()
    document.add_picture(BytesIO(office.image()))._inline.docPr.set("descr", 'Logo of "{{ name }}"')
    assert found(filled(start=document), "//@descr") == ['Logo of "R&D"']


def test_a_file_without_tags_keeps_its_bytes():
    file = document_of("Plain { text }")
    assert documents.fill(file, {}).data == file


def test_a_missing_number_gives_no_text():
    edited = documents.fill(document_of("Due: {{ amount }}"), {"amount": float("nan")})
    assert documents.text(edited) == "Due: "
