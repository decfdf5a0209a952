"""Rows and columns of the tables in documents and decks, read back by the plain libraries."""

import random
from io import BytesIO

import docx
import pandas
import pptx
import pytest
from docx.shared import Pt
from pptx.util import Inches

import validator
from checked import introduced
from functions import documents
from functions.documents import CannotEdit
from office_files import saved
from ontology.errors import InvalidValue
from word_markup import cell, document, paragraph, row, table

PRICES = [["Item", "Qty", "Cost"], ["Tea", "2", "8.00"], ["Cups", "4", "12.00"]]
TOTAL = ["Total", "", "20.00"]


class Word:
    where = "table 1"

    def make(self, rows, merges=()):
        file = docx.Document()
        made = file.add_table(len(rows), len(rows[0]))
        for top, left, bottom, right in merges:
            made.cell(top, left).merge(made.cell(bottom, right))
        for (number, column), text in shown_once(rows):
            add_run(made.cell(number, column).paragraphs[0], text, rows[number], number)
        return saved(file)

    def table(self, file):
        return docx.Document(BytesIO(getattr(file, "data", file))).tables[0]

    def read(self, file):
        """Return the text that covers each place, so that a merged cell's is repeated."""
        return [[each.text for each in row.cells] for row in self.table(file).rows]

    def font(self, file, number, column):
        return self.table(file).cell(number, column).paragraphs[0].runs[0].font


class Deck:
    where = "slide 1"

    def make(self, rows, merges=()):
        file = pptx.Presentation()
        shapes = file.slides.add_slide(file.slide_layouts[6]).shapes
        size = Inches(9), Inches(0.5) * len(rows)
        made = shapes.add_table(len(rows), len(rows[0]), 0, 0, *size).table
        for top, left, bottom, right in merges:
            made.cell(top, left).merge(made.cell(bottom, right))
        for (number, column), text in shown_once(rows):
            add_run(made.cell(number, column).text_frame.paragraphs[0], text, rows[number], number)
        return saved(file)

    def frame(self, file):
        return pptx.Presentation(BytesIO(getattr(file, "data", file))).slides[0].shapes[0]

    def table(self, file):
        return self.frame(file).table

    def read(self, file):
        table = self.table(file)
        texts = [[None] * len(table.columns) for _ in table.rows]
        for top, cells in enumerate(each.cells for each in table.rows):
            for left, each in enumerate(cells):
                assert each.is_spanned == (texts[top][left] is not None)
                for number in range(top, top + each.span_height) if not each.is_spanned else ():
                    texts[number][left : left + each.span_width] = [each.text] * each.span_width
        return texts

    def font(self, file, number, column):
        return self.table(file).cell(number, column).text_frame.paragraphs[0].runs[0].font


def shown_once(rows):
    """Yield each text with its first place. Equal texts stand for one merged cell."""
    places = {}
    for number, texts in enumerate(rows):
        for column, text in enumerate(texts):
            places.setdefault(text, (number, column))
    return ((place, text) for text, place in places.items() if text)


def add_run(paragraph, text, texts, number):
    run = paragraph.add_run()
    run.text, run.font.size = text, Pt(9)
    run.font.bold = True if number == 0 or texts[0] == "Total" else None


@pytest.fixture(params=[Word(), Deck()], ids=["word", "deck"])
def kind(request):
    return request.param


def changes(before, after):
    return [f"{each.kind}: {each.after}" for each in documents.diff(before, after).changes]


@pytest.mark.parametrize("at", [2, 3, 4, 5])
def test_a_new_row_looks_like_the_data_and_not_like_the_header_or_the_total(kind, at):
    edited = documents.insert_rows(kind.make([*PRICES, TOTAL]), kind.where, at, [["Jam", 1, 2.5]])
    assert kind.read(edited)[at - 1] == ["Jam", "1", "2.5"]
    font = kind.font(edited, at - 1, 0)
    assert (font.size, font.bold) == (Pt(9), None)


def test_rows_below_a_lone_header_are_not_bold(kind):
    edited = documents.append_rows(kind.make(PRICES[:1]), kind.where, PRICES[1:])
    assert kind.read(edited) == PRICES
    assert kind.font(edited, 1, 0).bold is None


def test_appended_rows_go_above_the_total_and_a_note_says_that_it_is_stale(kind):
    rows = [{"cost": "3.00", "Item": "Jam"}]
    edited = documents.append_rows(kind.make([*PRICES, TOTAL]), kind.where, rows)
    assert kind.read(edited) == [*PRICES, ["Jam", "", "3.00"], TOTAL]
    assert "not recalculated" in edited.notes[0]
    assert documents.delete_rows(kind.make([*PRICES, TOTAL]), kind.where, 4).notes == []


def test_a_data_frame_gives_rows_by_its_column_names(kind):
    frame = pandas.DataFrame({"Qty": [0.1 + 0.2, None], "Item": ["Jam", "<b>&"]})
    edited = documents.append_rows(kind.make(PRICES), kind.where, frame)
    assert documents.cells(edited, kind.where)[3:] == [["Jam", "0.3", ""], ["<b>&", "", ""]]


def test_a_new_column_is_filled_in_the_format_of_its_neighbour(kind):
    edited = documents.insert_columns(kind.make(PRICES), kind.where, "Cost")
    address = documents.find(edited, "Qty")[0].address.replace("cell 2", "cell 3")
    edited = documents.set_text(edited, {address: "Unit"})
    assert kind.read(edited)[0] == ["Item", "Qty", "Unit", "Cost"]
    font = kind.font(edited, 0, 2)
    assert (font.size, font.bold) == (Pt(9), True)


def test_a_table_keeps_its_width(kind):
    def widths(file):
        return [each.width for each in kind.table(file).columns]

    original = kind.make(PRICES)
    wider = documents.insert_columns(original, kind.where, 4, count=3)
    assert widths(wider) == [widths(original)[0] // 2] * 6
    assert widths(documents.delete_columns(wider, kind.where, "D", count=3)) == widths(original)


def test_the_frame_on_a_slide_follows_the_rows():
    deck = Deck()
    longer = documents.insert_rows(deck.make(PRICES), deck.where, 2, rows=2)
    assert deck.frame(longer).height == Inches(2.5)
    assert deck.frame(documents.delete_rows(longer, deck.where, 1, 4)).height == Inches(0.5)


MERGED = [
    ["Title", "Title", "Title", "Title"],
    ["North", "a", "Block", "Block"],
    ["North", "b", "Block", "Block"],
    ["South", "c", "d", "e"],
]
MERGES = [(0, 0, 0, 3), (1, 0, 2, 0), (1, 2, 2, 3)]


@pytest.mark.parametrize("values", [["new"], [None, "new", None], ["North", "new"]])
def test_a_row_inside_a_merge_lengthens_it(kind, values):
    edited = documents.insert_rows(kind.make(MERGED, MERGES), kind.where, 3, [values])
    assert kind.read(edited)[2] == ["North", "new", "Block", "Block"]


def test_a_value_for_a_covered_cell_is_refused(kind):
    with pytest.raises(CannotEdit, match="'East' has no cell to go in: column 1"):
        documents.insert_rows(kind.make(MERGED, MERGES), kind.where, 3, [["East", "new"]])


def test_cells_reads_a_merged_cell_once(kind):
    found = documents.cells(kind.make(MERGED, MERGES), kind.where)
    assert found[:3] == [
        ["Title", None, None, None],
        ["North", "a", "Block", None],
        [None, "b", None, None],
    ]


def test_any_chain_of_edits_keeps_merged_cells_whole(kind):
    chance = random.Random(1)
    original = kind.make(MERGED, MERGES)
    for _ in range(12):
        edited, expected = original, MERGED
        for _ in range(4):
            edited, expected = random_edit(chance, kind.where, edited, expected)
            assert kind.read(edited) == expected
        assert [x for x in introduced(original, edited) if x.severity == "damage"] == []
    assert validator.new_errors(original, edited) == []


def random_edit(chance, where, file, rows):
    """Return an edited file, and the texts that a plain model of merged cells expects in it."""
    is_column = chance.random() < 0.5
    lines = [list(each) for each in zip(*rows, strict=True)] if is_column else rows
    # A column in which no cell starts has no number of its own.
    starts = [n for n in range(len(lines)) if not n or lines[n] != lines[n - 1] or "" in lines[n]]
    if len(starts) == len(lines) > 1 and chance.random() < 0.5:
        at = chance.choice(starts)
        helper = documents.delete_columns if is_column else documents.delete_rows
        lines = lines[:at] + lines[at + 1 :]
    elif len(starts) > 1:
        at = chance.choice(starts[1:])
        helper = documents.insert_columns if is_column else documents.insert_rows
        new = [a if a == b else "" for a, b in zip(lines[at - 1], lines[at], strict=True)]
        lines = [*lines[:at], new, *lines[at:]]
    else:
        return file, rows
    rows = [list(each) for each in zip(*lines, strict=True)] if is_column else lines
    return helper(file, where, at + 1), rows


@pytest.mark.parametrize(
    ("helper", "arguments", "line"),
    [
        ("insert_rows", (4, [[*"wxyz"]]), "1 row inserted at 4: 'w' | 'x' | 'y' | 'z'"),
        ("delete_rows", (4,), "1 row deleted at 4: 'South' | 'c' | 'd' | 'e'"),
        ("insert_columns", (2,), "1 column inserted at 2 (the others are 20% narrower)"),
        ("insert_columns", (4, 2), "2 columns inserted at 4 (the others are 33% narrower)"),
        ("delete_columns", (2,), "1 column deleted at 2 (the others are 33% wider): "),
    ],
)
def test_one_act_is_one_line_of_the_diff(kind, helper, arguments, line):
    original = kind.make(MERGED, MERGES)
    edited = getattr(documents, helper)(original, kind.where, *arguments)
    (found,) = (x for x in changes(original, edited) if not x.startswith("format: height"))
    assert found.startswith(f"structure: {line}")


def test_a_change_beside_a_new_column_still_shows():
    word = Word()
    original = word.make(MERGED, MERGES)
    file = docx.Document(BytesIO(documents.insert_columns(original, "table 1", 2).data))
    file.tables[0].cell(3, 2).width = Pt(1)
    file.tables[0].cell(1, 3).paragraphs[0].runs[0].text = "Black"
    assert changes(original, saved(file))[1:] == ["text: Black", "format: cell width 20"]


def test_rows_that_start_late_or_sit_in_a_control_follow():
    late = row(cell(paragraph("b2")), cell(paragraph("c2")), properties='<w:gridBefore w:val="1"/>')
    inner = row(cell(paragraph("a3")), cell(paragraph("b3")), cell(paragraph("c3")))
    controlled = f"<w:sdt><w:sdtContent>{inner}</w:sdtContent></w:sdt>"
    original = document(
        table(
            row(cell(paragraph("a")), cell(paragraph("b")), cell(paragraph("c"))), late, controlled
        )
    )
    edited = documents.insert_columns(
        documents.delete_columns(original, "table 1", 2), "table 1", 1
    )
    assert documents.cells(edited, "table 1") == [
        ["", "a", "c"],
        [None, None, "c2"],
        ["", "a3", "c3"],
    ]
    assert b"<w:sdt>" in docx.Document(BytesIO(edited.data)).part.blob
    shorter = documents.delete_rows(edited, "table 1", 3)
    assert b"<w:sdt>" not in docx.Document(BytesIO(shorter.data)).part.blob


@pytest.mark.parametrize(
    ("helper", "arguments", "error", "words"),
    [
        ("insert_rows", (5,), InvalidValue, "Give 1 to 4: a header is row 1"),
        ("insert_rows", (2, ["Jam", 1]), InvalidValue, "A row is a list of values"),
        ("insert_rows", (2, [[1, 2, 3, 4]]), InvalidValue, "has 3 cells, not 4"),
        ("insert_rows", (2, [{"Costs": 1}]), InvalidValue, "Did you mean 'Cost'"),
        ("insert_rows", (2, [[b"x"]]), InvalidValue, "a text, a number or a date"),
        ("insert_rows", (2, 10**9), CannotEdit, "the limit is 500,000"),
        ("insert_columns", (2, 100), CannotEdit, "may have at most"),
        ("delete_rows", (1, 3), CannotEdit, "every row of the table"),
        ("delete_columns", (2, 3), InvalidValue, "has 2 columns, not 3"),
        ("delete_columns", ("Price",), InvalidValue, "number: 1, 2, 3"),
    ],
)
def test_a_mistake_is_refused_with_its_mend(helper, arguments, error, words):
    with pytest.raises(error, match=words):
        getattr(documents, helper)(Word().make(PRICES), "table 1", *arguments)


def test_an_address_that_is_no_table_lists_the_tables(kind):
    with pytest.raises(InvalidValue, match=r"not one table of .* Give one of: .*table 1"):
        documents.delete_rows(kind.make(PRICES), "table 7", 1)


def test_tracked_rows_can_be_accepted_or_rejected():
    word = Word()
    edited = documents.append_rows(word.make(PRICES), "table 1", [["Jam"]], track=True)
    edited = documents.delete_rows(edited, "table 1", 2, track=True)
    assert word.read(documents.reject(edited)) == PRICES
    assert word.read(documents.accept(edited)) == [PRICES[0], PRICES[2], ["Jam", "", ""]]


def test_a_row_that_a_tracked_change_deletes_keeps_its_number():
    word = Word()
    edited = documents.delete_rows(word.make([*PRICES, TOTAL, PRICES[1]]), "table 1", 5, track=True)
    edited = documents.delete_rows(edited, "table 1", 2, track=True)
    assert documents.cells(edited, "table 1")[1:3] == [[None, None, None], PRICES[2]]
    with pytest.raises(CannotEdit, match="already deletes row 2 of table 1"):
        documents.delete_rows(edited, "table 1", 2, track=True)
    with pytest.raises(CannotEdit, match="every row"):
        documents.delete_rows(edited, "table 1", 1, 4, track=True)
    edited = documents.append_rows(edited, "table 1", [{"Item": "Jam"}], track=True)
    assert word.read(documents.accept(edited)) == [PRICES[0], PRICES[2], ["Jam", "", ""], TOTAL]


def test_a_column_that_a_tracked_change_deletes_takes_no_new_cells():
    edited = documents.delete_columns(Word().make(PRICES), "table 1", "Qty", track=True)
    assert documents.cells(edited, "table 1")[1] == ["Tea", None, "8.00"]
    with pytest.raises(CannotEdit, match="Add rows before you delete columns"):
        documents.insert_rows(edited, "table 1", 2, [["Oats", "1"]], track=True)
    with pytest.raises(CannotEdit, match="already deletes column 2"):
        documents.delete_columns(edited, "table 1", 2, track=True)


def test_columns_stay_as_they_are_while_a_tracked_deletion_crosses_a_merged_cell():
    file = Word().make([["Item", "Item", "Cost"], *PRICES[1:]], merges=[(0, 0, 0, 1)])
    edited = documents.delete_columns(file, "table 1", 2, track=True)
    with pytest.raises(CannotEdit, match="no longer line up"):
        documents.delete_columns(edited, "table 1", 3, track=True)
