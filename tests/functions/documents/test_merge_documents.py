"""`merge` of a Word document's tables, notes, comments, revisions, lists, styles and sections."""

import re
from io import BytesIO

import docx
import pytest
from docx.shared import Cm, Pt
from PIL import Image

import validator
from clauses import lines, supply_contract
from documents_by_hand import found, opened, rows, table
from functions import documents
from generated_documents import small_document, versions
from office_files import parts, rewritten, saved
from revised import deleted, inserted, marked
from word_merges import conflict_of, document, merges, wording
from word_saves import saved_by_word

TEXT = ("The fee is 100 euros.", "The term is 30 days.", "Dutch law applies.")
BASE = document(*TEXT)
PRICES = document(table(["Item", "Price"], ["Tea", "3"], ["Jam", "3"]), "End")


def edited(file, change):
    """Return a file after a change that is made with python-docx."""
    change(opened := docx.Document(BytesIO(getattr(file, "data", file))))
    return saved(opened)


def picture(colour):
    Image.new("RGB", (4, 4), colour).save(buffer := BytesIO(), "PNG")
    return BytesIO(buffer.getvalue())


def with_cell(file, row, column, text):
    return documents.set_text(file, {f"table 1, row {row}, cell {column}": text})


def with_column(file, at, heading):
    return with_cell(documents.insert_columns(file, "table 1", at), 1, at, heading)


def with_row(file, at, *values):
    return documents.insert_rows(file, "table 1", at, [values])


@pytest.mark.parametrize(
    ("one", "other", "merged"),
    [
        ((with_cell, 2, 1, "Milk"), (with_cell, 2, 2, "4"), "Item,Price Milk,4 Jam,3"),
        ((with_cell, 3, 2, "4"), (with_row, 2, "Egg", "3"), "Item,Price Egg,3 Tea,3 Jam,4"),
        ((with_cell, 3, 2, "4"), (with_column, 2, "Kg"), "Item,Kg,Price Tea,,3 Jam,,4"),
        ((with_column, 2, "Kg"), (with_row, 4, "Egg", "1"), "Item,Kg,Price Tea,,3 Jam,,3 Egg,,1"),
        ((with_row, 4, "Egg", "1"), (with_column, 2, "Kg"), "Item,Kg,Price Tea,,3 Jam,,3 Egg,,1"),
        ((with_column, 1, "No"), (with_column, 3, "Tax"), "No,Item,Price,Tax ,Tea,3, ,Jam,3,"),
        ((documents.delete_rows, "table 1", 2), (with_column, 2, "Kg"), "Item,Kg,Price Jam,,3"),
        ((documents.delete_columns, "table 1", 2), (with_cell, 2, 1, "Milk"), "Item Milk Jam"),
        (
            (documents.delete_columns, "table 1", 2),
            (documents.delete_rows, "table 1", 2),
            "Item Jam",
        ),
    ],
)
def test_cells_rows_and_columns(one, other, merged):
    expected = [each.split(",") for each in merged.split()]
    for result in merges(PRICES, *(edit(PRICES, *details) for edit, *details in (one, other))):
        assert rows(result) == expected
        assert len(found(result, "//w:gridCol")) == len(expected[0])


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ((with_cell, 2, 2, "4"), (with_cell, 2, 2, "5")),
        ((with_cell, 2, 2, "4"), (documents.delete_rows, "table 1", 2)),
        ((with_cell, 2, 2, "4"), (documents.delete_rows, "table 1", 2, 1, True)),
        ((with_cell, 2, 2, "4"), (documents.delete_columns, "table 1", 2)),
        ((with_row, 2, "Egg", "1"), (documents.delete_columns, "table 1", 2)),
    ],
)
def test_a_change_to_a_cell_that_the_other_changed_or_deleted_conflicts(one, other):
    conflict = conflict_of(PRICES, *(edit(PRICES, *details) for edit, *details in (one, other)))
    assert conflict.address.startswith("table 1, row 2")


def test_an_edit_follows_a_row_that_was_edited_below_a_new_one_like_it():
    one = with_row(with_cell(PRICES, 3, 2, "4"), 3, "Egg", "3")
    other = documents.add_comment(PRICES, "table 1, row 3, cell 1", "Which?")
    for result in merges(PRICES, one, other):
        assert rows(result)[2:] == [["Egg", "3"], ["Jam", "4"]]
        assert threads(result) == [("table 1, row 4, cell 1", "Which?", [])]


def test_an_edit_follows_its_row_and_not_the_number_typed_before_it():
    def numbered(*items):
        return document(table(*([str(at), *x.split()] for at, x in enumerate(items, 1))), "End")

    one, other = numbered("Egg 9", "Tea 9", "Jam 9"), numbered("Tea 8", "Jam 9")
    for result in merges(numbered("Tea 9", "Jam 9"), one, other):
        assert rows(result) == [["1", "Egg", "9"], ["2", "Tea", "8"], ["3", "Jam", "9"]]


@pytest.mark.parametrize("rows_after", [["R1 2 9", "R2 10 9", "R3 20 9"], ["R1 20 9", "R2 30 9"]])
def test_an_edit_conflicts_if_its_row_may_have_got_another_id(rows_after):
    def version(*lines):
        return document(table(*(each.replace(" ", " x", 1).split() for each in lines)), "End")

    base, edited = version("R1 10 9", "R2 20 9"), version("R1 10 9", "R2 20 8")
    assert "uncertain" in conflict_of(base, version(*rows_after), edited).reason


def test_a_row_that_would_part_merged_cells_conflicts():
    def merge_cells(file):
        file.tables[0].cell(1, 1).merge(file.tables[0].cell(2, 1))

    conflict = conflict_of(PRICES, with_row(PRICES, 3, "Egg", "1"), edited(PRICES, merge_cells))
    assert "merged cells" in conflict.reason


def notes_in_order(file):
    ids = found(file, "//w:footnoteReference/@w:id")
    texts = (f"string(//w:footnote[@w:id = {each}])" for each in ids)
    return [found(file, each, "word/footnotes.xml").strip() for each in texts]


def test_footnotes_that_both_added_keep_their_own_text():
    one = documents.add_footnote(BASE, "paragraph 1", "Before tax.")
    other = documents.add_footnote(BASE, "paragraph 3", "And its courts.")
    for result in merges(BASE, one, other):
        assert notes_in_order(result) == ["Before tax.", "And its courts."]


def test_an_edit_follows_its_footnote_among_equal_ones():
    base = BASE
    for number in (2, 3):
        base = documents.add_footnote(base, f"paragraph {number}", "Ibid.")
    one = documents.set_text(base, {"footnotes, footnote 2": "Ibid., page 4."})
    other = documents.add_footnote(base, "paragraph 1", "Ibid.")
    for result in merges(base, one, other):
        assert notes_in_order(result) == ["Ibid.", "Ibid.", "Ibid., page 4."]


def test_the_last_footnote_goes_with_its_settings():
    noted = documents.add_footnote(BASE, "paragraph 1", "Net.").data
    roman = {"<w:footnotePr>": '<w:footnotePr><w:numFmt w:val="upperRoman"/>'}
    base = rewritten(noted, "word/settings.xml", roman)
    result = documents.merge(base, BASE, documents.replace(base, {"Dutch": "Irish"}))
    assert wording(result)[2] == "Irish law applies."
    assert found(result, "//w:footnotePr", "word/settings.xml") == []


def threads(file):
    found = documents.comments(file)
    return sorted((x.address, x.text, sorted(y.text for y in x.replies)) for x in found)


def test_comments_and_replies_from_both_sides_keep_their_threads():
    base = documents.add_comment(BASE, "paragraph 2", "Too short?")

    def reviewed(address, reply):
        answered = documents.add_comment(base, documents.comments(base)[0], reply)
        return documents.add_comment(answered, address, f"On {address}")

    for result in merges(base, reviewed("paragraph 1", "Yes."), reviewed("paragraph 3", "No.")):
        assert threads(result) == [
            ("paragraph 1", "On paragraph 1", []),
            ("paragraph 2", "Too short?", ["No.", "Yes."]),
            ("paragraph 3", "On paragraph 3", []),
        ]


def test_a_comment_stays_on_a_word_that_was_replaced_and_conflicts_if_it_was_deleted():
    commented = documents.add_comment(BASE, "paragraph 1", "Enough?", on="100")
    for result in merges(BASE, commented, documents.replace(BASE, {"100": "200"})):
        inside = "//w:t[preceding::w:commentRangeStart and following::w:commentRangeEnd]/text()"
        assert "".join(found(result, inside)) == "200"
    assert conflict_of(BASE, commented, documents.replace(BASE, {"100 ": ""}))


def test_a_comment_is_reworded_though_the_other_side_dropped_its_mark():
    base = documents.add_comment(BASE, "paragraph 2", "Short?").data
    one = documents.set_text(base, {"comments, comment 1": "Long?"})
    other = rewritten(base, "word/comments.xml", {"<w:annotationRef/>": ""})
    assert threads(documents.merge(base, one, other)) == [("paragraph 2", "Long?", [])]


def test_a_reply_to_a_deleted_comment_conflicts():
    base = documents.add_comment(BASE, "paragraph 2", "Too short?")
    (comment,) = documents.comments(base)
    sides = documents.add_comment(base, comment, "Yes."), documents.delete(base, comment)
    assert conflict_of(base, *sides).ours == "Yes."


def test_tracked_changes_from_both_sides_can_still_be_rejected():
    base = document(" ".join(TEXT))
    sides = (documents.replace(base, each, track=True) for each in ({"100": "9"}, {"30": "8"}))
    for result in merges(base, *sides):
        assert wording(result) == ["The fee is 9 euros. The term is 8 days. Dutch law applies."]
        assert wording(documents.reject(result)) == wording(base)
        ids = found(result, "//w:ins/@w:id | //w:del/@w:id")
        assert len(set(ids)) == len(ids)


REVISED = document(marked("Pay in ", deleted("30"), inserted("45"), " days. Dutch law applies."))


@pytest.mark.parametrize(("settle", "days"), [(documents.accept, 45), (documents.reject, 30)])
def test_one_side_settles_tracked_changes_while_the_other_edits(settle, days):
    sides = settle(REVISED), documents.replace(REVISED, {"Dutch": "Irish"})
    for result in (*merges(REVISED, *sides), documents.merge(REVISED, *sides[::-1])):
        assert wording(result) == [f"Pay in {days} days. Irish law applies."]
        assert not documents.revisions(result)


def test_accepting_what_the_other_rejected_conflicts():
    conflict = conflict_of(REVISED, documents.accept(REVISED), documents.reject(REVISED))
    assert conflict.ours.startswith("Pay in 45")


def test_a_tracked_deletion_of_an_edited_paragraph_conflicts():
    sides = documents.delete(BASE, "paragraph 1", track=True), documents.replace(BASE, {"100": "9"})
    assert conflict_of(BASE, *sides).address == "paragraph 1"


def test_headers_sections_styles_and_settings():
    def with_header(file):
        file.sections[0].header.paragraphs[0].text = "Draft one. Secret."

    def one(file):
        file.sections[0].header.paragraphs[0].text = "Draft two. Secret."
        file.sections[0].left_margin = Cm(5)
        file.styles["Normal"].font.size = Pt(14)
        file.paragraphs[0].style = file.styles.add_style("Ours", 1)
        file.settings.odd_and_even_pages_header_footer = True

    def other(file):
        file.sections[0].header.paragraphs[0].text = "Draft one. Public."
        file.sections[0].top_margin = Cm(6)
        file.styles["Normal"].font.bold = True
        file.paragraphs[1].style = file.styles.add_style("Theirs", 1)

    base = edited(BASE, with_header)
    for result in map(opened, merges(base, edited(base, one), edited(base, other))):
        (section,) = result.sections
        assert section.header.paragraphs[0].text == "Draft two. Public."
        assert round(section.left_margin.cm) == 5
        assert round(section.top_margin.cm) == 6
        assert result.styles["Normal"].font.size == Pt(14)
        assert result.styles["Normal"].font.bold
        assert [each.style.name for each in result.paragraphs] == ["Ours", "Theirs", "Normal"]
        assert result.settings.odd_and_even_pages_header_footer


def annex(name, colour):
    """Return a document with a numbered item and a picture."""
    source = small_document()
    source.add_paragraph(name, style="List Number")
    source.add_picture(picture(colour))
    return saved(source)


def test_lists_and_pictures_that_both_added_stay_apart_and_valid():
    one = documents.insert_document(BASE, annex("Ours", "red"), after="paragraph 1")
    other = documents.insert_document(BASE, annex("Theirs", "blue"), after="paragraph 2")
    one, other = (
        documents.add_comment(x, "paragraph 1", "Look.", on=y)
        for x, y in ((one, "fee"), (other, "100"))
    )
    result = documents.merge(BASE, one, saved_by_word(other))
    assert {"1. Ours", "1. Theirs"} <= set(lines(result))
    images = (opened(result).part.related_parts[x].blob for x in found(result, "//a:blip/@r:embed"))
    assert list(images) == [picture("red").read(), picture("blue").read()]
    assert validator.new_errors(one, result) == []


def test_references_and_contents_follow_clauses_that_both_added():
    base = supply_contract()

    def with_clause(file, title, before):
        return documents.insert_paragraphs(file, title, before=before, style="Heading 1")

    one, other = with_clause(base, "Scope", "paragraph 5"), with_clause(base, "Tax", "paragraph 11")
    in_turn = with_clause(other, "Scope", "paragraph 6")
    for result in merges(base, one, other):
        assert wording(result) == wording(in_turn)


def test_an_entry_of_the_contents_that_was_reworded_by_hand_is_not_dropped():
    base = supply_contract()
    one = documents.set_text(base, {"paragraph 1": "1.\tWares\t1"})
    with_other_pages = documents.set_text(base, {"paragraph 3": "3.\tTerm\t2"})
    result = documents.merge(base, one, with_other_pages)
    assert wording(result)[:3] == ["1.Wares1", "2.Fees1", "3.Term2"]


@pytest.mark.parametrize(
    "action",
    [
        lambda file: documents.replace(file, {"100": "200"}, track=True),
        lambda file: documents.insert_paragraphs(file, "New.", after="paragraph 1", track=True),
        lambda file: documents.delete(file, "paragraph 1"),
        lambda file: documents.add_comment(file, "paragraph 1", "Why?"),
        lambda file: documents.add_footnote(file, "paragraph 1", "Net."),
        lambda file: documents.insert_document(file, annex("Item", "red"), after="paragraph 1"),
    ],
)
def test_an_action_is_reversed_through_a_later_edit(action):
    later = {"Dutch": "Irish"}
    after = action(BASE)
    result = documents.merge(after, BASE, saved_by_word(documents.replace(after, later)))
    assert wording(result) == wording(documents.replace(BASE, later))
    assert found(result, "//w:ins | //w:del | //w:commentReference | //w:footnoteReference") == []
    assert not [x for x in parts(result.data) if re.search("media|comments|footnotes", x)]


def test_reversing_the_first_comment_keeps_a_later_one():
    after = documents.add_comment(BASE, "paragraph 1", "Why?")
    present = saved_by_word(documents.add_comment(after, "paragraph 3", "Sure?"))
    assert threads(documents.merge(after, BASE, present)) == [("paragraph 3", "Sure?", [])]


def with_first_paragraph(file):
    return edited(file, lambda x: x.element.body.insert(0, x.add_paragraph("Read this first.")._p))


@pytest.mark.parametrize("seed", range(2))
def test_a_new_paragraph_survives_beside_random_edits_that_word_saved(seed):
    base, after = versions(seed, with_revisions=seed % 2 == 1)
    theirs = saved_by_word(after, seed)
    ours = edited(base, lambda file: file.add_paragraph("Read this last."))
    (change,) = documents.diff(theirs, documents.merge(base, ours, theirs)).changes
    assert change.after == "Read this last."


def test_a_real_document_that_word_saved_takes_a_comment(word_revisions):
    base = min(word_revisions.glob("RP*.docx")).read_bytes()
    address = next(each.address for each in documents.passages(base) if each.text.strip())
    theirs = saved_by_word(with_first_paragraph(base))
    result = documents.merge(base, documents.add_comment(base, address, "Sure?"), theirs)
    assert wording(result) == wording(theirs)
    assert "Sure?" in [each.text for each in documents.comments(result)]
    assert validator.new_errors(theirs, result) == []
