"""The tags that templates written for docxtpl have."""

import openpyxl
import pytest

import validator
from documents_by_hand import blocks, document_of, found, paragraph, rows, run, table, texts
from functions import documents
from functions.documents import CannotEdit
from office_files import saved
from ontology.errors import InvalidValue

CONTEXT = {"xs": [1, 2, 3, 4], "yes": True, "no": False, "name": "R&D", "r": 5}
FOR, END = "{%tc for x in xs %}", "{%tc endfor %}"
ROWS, END_OF_ROWS = "{%tr for y in [1, 2] %}", "{%tr endfor %}"


def filled(*items):
    return documents.fill(document_of(*items), CONTEXT)


def spanning(xml, text, span):
    """Make the cell with this text span several columns."""
    properties = f'<w:tcPr><w:gridSpan w:val="{span}"/></w:tcPr>'
    return xml.replace(f"<w:tc>{paragraph(text)}", f"<w:tc>{properties}{paragraph(text)}")


def widths(edited):
    return [int(each) for each in found(edited, "//w:gridCol/@w:w")]


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        (["It is ", "{%- if no -%}", "near", "{%- else -%}", "far", "{%- endif -%}", " away."],
         ["It is far away."]),
        (["a", "", "{%- if yes %}b{% endif %}", "c"], ["ab", "c"]),
        (["a{% if yes -%}", "\xa0b{% endif %}"], ["a\xa0b"]),
        ([paragraph("a ", "<w:r><w:br/></w:r>", "{%- if yes %}b{% endif %}")], ["a b"]),
        (["Items", "{%- for x in [1, 2] %}", "{{ x }}", "{%- endfor %}"], ["Items", "1", "2"]),
        (["a", "{%p if yes -%}", "b", "{%p endif %}"], ["a", "b"]),
        ([paragraph("a", "{%r if no %}", run("b", "<w:b/>"), "{%r endif %}", "c")], ["ac"]),
        (["{{r name }}, {{p name }}, {{r if yes else 0}}, {{ r }}"], ["R&D, R&D, 5, 5"]),
        (["{_{ name }_} {_% if %_}"], ["{{ name }} {% if %}"]),
        (["a", "{#p why #} and more", "b{# plain #}"], ["a", "b"]),
    ],
)  # fmt: skip
def test_tags_in_paragraphs(template, expected):
    assert texts(filled(*template)) == expected


def test_a_dash_joins_nothing_across_a_table():
    edited = filled("a", table(["{%- if yes %}b{% endif -%}"]), "{%- if yes %}c{% endif %}")
    assert documents.text(edited) == "a\nb\nc"


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ([["a", FOR, "{{ x }}", END]], [["a", "1", "2", "3", "4"]]),
        ([["a", FOR + "{{ x }}" + END]], [["a", "1", "2", "3", "4"]]),
        ([["a", "{%tc for x in [1, 2] %}", "{{ x }}", "-", END]], [["a", "1", "-", "2", "-"]]),
        ([["a", "{%tc for x in [] %}", "{{ x }}", END]], [["a"]]),
        ([["a", "{%tc if no %}", "b", "{%tc else %}", "c", "{%tc endif %}"]], [["a", "c"]]),
        ([["a", "{#tc why #}", "b"], ["{#tr why #}", "c", "d"]], [["a", "b"]]),
        ([["a", FOR, "", END]], [["a", "", "", "", ""]]),
        (
            [["a", "", "All", ""], ["b", FOR, "{{ x }}", END]],
            [["a", "All", "All", "All", "All"], ["b", "1", "2", "3", "4"]],
        ),
        (
            [["A", "B", "C"], ["{%tc for x in [1, 2, 3] %}", "{{ x }}", END]],
            [["A", "B", "C"], ["1", "2", "3"]],
        ),
        (
            [[FOR, "All{% hm %}", END], [FOR, "{{ x }}", END]],
            [["All", "All", "All", "All"], ["1", "2", "3", "4"]],
        ),
        (
            [[ROWS, "", "", ""], ["{{ y }}", FOR, "{{ x * y }}", END], [END_OF_ROWS, "", "", ""]],
            [["1", "1", "2", "3", "4"], ["2", "2", "4", "6", "8"]],
        ),
    ],
)
def test_cells_are_repeated_on_a_grid_of_the_same_width(template, expected):
    edited = filled(table(*template))
    assert rows(edited) == expected
    assert len(widths(edited)) == len(expected[0])
    assert sum(widths(edited)) == 1500 * len(template[0])
    assert edited.notes == []


def test_a_short_row_is_made_up_with_a_note():
    edited = filled(table([FOR, "{{ x }}", END], ["{%tc for x in [9] %}", "{{ x }}", END]))
    assert rows(edited)[1] == ["9", "", "", ""]
    assert "fewer cells" in edited.notes[0]


def test_spans_merges_and_colours_give_a_valid_table():
    heading = "{% colspan xs|length %}{% cellbg 'FFCC00' %}Sizes"
    body = ["Tea{% vm %}", FOR, blocks("{{ x }}", table(["{{ y }}"]), ""), END]
    grid = table(["", "", "", ""], [ROWS, "", "", ""], body, [END_OF_ROWS, "", "", ""])
    first = f"<w:tr><w:tc>{paragraph('Name')}</w:tc><w:tc>{paragraph(heading)}</w:tc></w:tr>"
    template = document_of(spanning(grid.replace("<w:tr>", first + "<w:tr>", 1), heading, 3))
    edited = documents.fill(template, CONTEXT)
    assert found(edited, "//w:tr[1]//w:gridSpan/@w:val") == ["4"]
    assert found(edited, "//w:shd/@w:fill") == ["FFCC00"]
    assert [each.values() for each in found(edited, "//w:vMerge")] == [["restart"], []]
    assert documents.text(edited).count("Tea") == 1
    assert documents.check(edited) == []
    assert validator.new_errors(template, edited) == []


@pytest.mark.parametrize(
    ("template", "said"),
    [
        (FOR + END, "{%tc for x in xs %} at paragraph 1 only works in a cell"),
        ("{% cellbg 'FF0000' %}", "{% cellbg 'FF0000' %} at paragraph 1 only works in a cell"),
        (table(["{% vm %}"]), "at {% vm %}: it merges the cells that a loop makes"),
        (table(["{% cellbg 'red' %}"]), "six hexadecimal digits"),
        (table(["{% colspan name %}"]), "at {% colspan name %}: a cell spans up to 63"),
        (table(["{% colspan %}"]), "needs a value"),
        (table(["{{tr name }}"]), "{{tr name }} at table 1, row 1, cell 1 would write raw XML"),
        (table([FOR, "a"], ["b", END]), "must hold whole cells of one row"),
        (table(["a" + FOR + "b", END]), "must hold whole cells of one row"),
        (table(["{%tc for x in range(64) %}", "a", END]), "Word allows 63"),
    ],
)
def test_a_misused_tag_is_refused_by_name(template, said):
    with pytest.raises((InvalidValue, CannotEdit)) as raised:
        filled(template)
    assert said in str(raised.value)


@pytest.mark.parametrize("text", [FOR + "a" + END, "{% hm %}"])
def test_a_workbook_refuses_the_tags_for_words_cells(text):
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = text
    with pytest.raises(InvalidValue, match="only works in a cell of a Word table"):
        documents.fill(saved(workbook), CONTEXT)


def test_a_template_can_be_filled_with_tracked_changes():
    template = document_of("Dear {{ name }}", "{%p for x in xs %}", "{{ x }}", "{%p endfor %}")
    tracked = documents.fill(template, CONTEXT, track=True)
    assert texts(documents.accept(tracked)) == ["Dear R&D", "1", "2", "3", "4"]
    assert documents.text(documents.reject(tracked)) == documents.text(template)
