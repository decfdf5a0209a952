"""`merge` refuses whatever a faulty merger makes, and accepts the right file from any merger."""

import pytest
from pptx.util import Cm

from decks import deck_of
from functions import documents
from functions.documents import Formula, MergeConflict
from functions.documents.merging import office
from generated_documents import small_document
from office_files import parts, rewritten, saved
from rich_files import edited_deck
from workbooks import edited, holding


@pytest.fixture
def accepts(monkeypatch):
    """Return whether `merge` accepts a result, from a merger that gives it whatever it is asked."""

    def accepts(base, ours, theirs, result):
        def merger(three_way):
            for name, content in parts(getattr(result, "data", result)).items():
                three_way.target.write(name, content)

        monkeypatch.setattr(office, "_MERGERS", dict.fromkeys(office._MERGERS, merger))
        try:
            documents.merge(base, ours, theirs)
        except MergeConflict:
            return False
        return True

    return accepts


def document(*paragraphs):
    """Return a document of these paragraphs. One that starts with "*" is bold."""
    file = small_document()
    for text in paragraphs:
        file.add_paragraph().add_run(text.lstrip("*")).bold = text.startswith("*") or None
    return saved(file)


@pytest.mark.parametrize(
    ("result", "is_right"),
    [
        (["New", "Ann pays Bob. Pay in 60 days.", "*None", "None"], True),
        (["New", "Bob pays Ann. Pay in 60 days.", "*None", "None"], False),
        (["New", "Ann pays Bob. Pay in 30 days.", "*None", "None"], False),
        (["New", "Ann pays Bob. Pay in 60 days.", "None", "None"], False),
        (["New", "Ann pays Bob. Pay in 60 days.", "None", "*None"], False),
        (["Ann pays Bob. Pay in 60 days.", "New", "*None", "None"], False),
        (["New", "New", "Ann pays Bob. Pay in 60 days.", "*None", "None"], False),
        (["New", "Pay in 60 days. Ann pays Bob.", "*None", "None"], False),
        (["New", "Ann pays Bob. Pay in 60 days.", "*None", "None", ""], False),
    ],
)
def test_a_document(accepts, result, is_right):
    base = document("Bob pays Ann. Pay in 30 days.", "None", "None")
    ours = document("Ann pays Bob. Pay in 30 days.", "*None", "None")
    theirs = document("New", "Bob pays Ann. Pay in 60 days.", "None", "None")
    assert accepts(base, ours, theirs, document(*result)) == is_right


@pytest.mark.parametrize(
    ("changed", "is_right"),
    [
        ({}, True),
        ({"B4": 20}, False),
        ({"C4": None, "C3": 7}, False),
        ({"C4": None}, False),
        ({"D1": Formula("=B3*2")}, False),
        ({"D1": Formula("=B4*3")}, False),
        ({"B2": None}, False),
        ({"E9": 7}, False),
    ],
)
def test_a_workbook(accepts, changed, is_right):
    cells = {"A1": "Item", "A2": "Tea", "B2": 10, "A3": "Malt", "B3": 20, "A4": "Rye", "B4": 30}
    base = holding(**cells)
    ours = documents.set_cells(base, {"B3": 25, "C3": 7, "D1": Formula("=B3*2")})
    theirs = documents.insert_rows(base, "S", 2, [["Oats", 5]])
    result = documents.set_cells(theirs, {"B4": 25, "C4": 7, "D1": Formula("=B4*2")} | changed)
    assert accepts(base, ours, theirs, result) == is_right


@pytest.mark.parametrize("values", [(2, 3), (Formula("=B1"), Formula("=B2"))])
def test_neither_side_may_simply_win_a_cell(accepts, values):
    base = holding(A1="=B3", B1=1)
    ours, theirs = (documents.set_cells(base, {"A1": each}) for each in values)
    assert not accepts(base, ours, theirs, ours)
    assert not accepts(base, ours, theirs, theirs)


def test_an_edit_may_not_vanish_with_what_the_other_side_deleted(accepts):
    base = edited(holding(A1=1), lambda book: book.create_sheet("T").append([1]))
    ours, theirs = documents.set_cells(base, {"T!A9": 2}), documents.delete_sheet(base, "T")
    assert not accepts(base, ours, theirs, theirs)


@pytest.mark.parametrize(
    ("part", "change"),
    [
        ("word/numbering.xml", {'w:val="decimal"': 'w:val="upperRoman"'}),
        ("word/styles.xml", {'<w:basedOn w:val="Normal"/>': ""}),
    ],
)
def test_a_change_to_a_list_or_a_style_may_not_be_dropped(accepts, part, change):
    base = document("One")
    ours, theirs = rewritten(base, part, change), document("Two")
    assert accepts(base, ours, theirs, rewritten(theirs, part, change))
    assert not accepts(base, ours, theirs, theirs)


def test_a_deck(accepts):
    def moved(number):
        def edit(deck):
            title = deck.slides[number - 1].shapes.title
            title.left, title.top, title.width, title.height = Cm(1), Cm(1), Cm(9), Cm(2)

        return edit

    base = saved(deck_of("One", "Two", "Three"))
    ours, theirs = edited_deck(base, moved(1)), documents.move_slide(base, 1, 3).data
    assert accepts(base, ours, theirs, edited_deck(theirs, moved(3)))
    assert not accepts(base, ours, theirs, edited_deck(theirs, moved(1)))
    assert not accepts(base, ours, theirs, ours)


def test_new_damage_is_refused_though_each_change_is_there(accepts):
    def with_bookmark(number, name):
        marks = f'<w:bookmarkStart w:id="1" w:name="{name}"/><w:bookmarkEnd w:id="1"/>'
        return {f"<w:t>{number}</w:t></w:r>": f"<w:t>{number}</w:t></w:r>{marks}"}

    base, part = document("1", "2"), "word/document.xml"
    ours, theirs = (rewritten(base, part, with_bookmark(*x)) for x in ((1, "a"), (2, "b")))
    assert not accepts(base, ours, theirs, rewritten(ours, part, with_bookmark(2, "b")))
