"""The diff recognises sheets, rows and columns that moved, and references that followed them."""

import random

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from functions import documents
from functions.documents.workbook.axes import Axis
from office_files import saved
from rich_workbook import accounts
from workbooks import changes, edited, holding, table_of, written

pytestmark = pytest.mark.filterwarnings("ignore:.*extension is not supported")


def records(count):
    return [[f"Item {n}", n * 7 % 11, "open"] for n in range(1, count + 1)]


def test_a_row_inserted_in_a_thousand_is_one_change_that_shows_what_it_holds():
    rows = records(1000)
    after = [*rows[:4], ["Figs", 3], [], *rows[4:]]
    [change] = documents.diff(table_of(rows), table_of(after)).changes
    assert change.kind == "structure"
    assert str(change) == "S!5:6: 2 rows inserted at 5, holding A5 'Figs', B5 3"


def test_deleted_rows_and_columns_say_what_they_held():
    before = table_of(
        [["Item", "Code", "Count"], ["Tea", "t", 1], ["Rye", "r", 2], ["Oat", "o", 3]]
    )
    assert changes(before, table_of([["Item", "Count"], ["Tea", 1], ["Oat", 3]])) == [
        "S!3:3: 1 row deleted at 3, which held A3 'Rye', B3 'r', C3 2",
        "S!B:B: 1 column deleted at B, which held B1 'Code', B2 't', B3 'r', B4 'o'",
    ]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"extra_row": True}, ["1 row inserted at 4"]),
        ({"extra_column": True}, ["1 column inserted at B"]),
        ({"name": "Q1 stock"}, ["sheet renamed to 'Q1 stock'"]),
        (
            {"extra_row": True, "extra_column": True, "name": "Q1"},
            ["sheet renamed to 'Q1'", "1 row inserted at 4", "1 column inserted at B"],
        ),
    ],
)
def test_references_that_followed_are_no_change(options, said):
    diff = documents.diff(accounts(), accounts(**options))
    assert [each.after.partition(",")[0] for each in diff.changes] == said
    assert diff.warnings == []
    assert diff.losses == []
    assert len(documents.diff(accounts(**options), accounts()).changes) == len(said)


def test_references_that_did_not_follow_an_insertion_are_changes_with_a_warning():
    before = edited(accounts())
    diff = documents.diff(before, edited(before, lambda book: book["Sales"].insert_rows(4)))
    formulas = {each.address: each.before for each in diff.changes if each.kind == "formula"}
    assert formulas["Sales!D5:D8"] == "=B4*C4, which would now be =B5*C5"
    assert {"Sales!D9", "Summary!A1", "name 'Counts'"} <= formulas.keys()
    warnings = "\n".join(diff.warnings)
    assert "Sales!D9: The formula '=SUM(D2:D7)' did not follow" in warnings
    assert "the merged range B8:C8 (make it B9:C9)" in warnings


def test_a_formula_that_did_not_follow_a_renamed_sheet_gets_a_warning():
    before = edited(accounts())
    after = edited(before, lambda book: setattr(book["Sales"], "title", "Stock"))
    assert "make it '=Stock!D8'" in documents.diff(before, after).warnings[0]


def test_a_reference_that_a_deletion_broke_is_shown():
    before = table_of([["a", "=A3"], ["b"], ["c"], ["d"], ["e"]])
    after = table_of([["a", "=#REF!"], ["b"], ["d"], ["e"]])
    assert "S!B1: '=A3' -> '=#REF!'" in changes(before, after)


def test_a_sort_is_one_line_even_with_formulas_and_repeated_rows():
    def sheet(rows):
        return table_of([["Item", "Count"], *([*x, f"=B{n}*2"] for n, x in enumerate(rows, 2))])

    rows = [[name, count] for name, count in zip("eadbcaf", [1, 5, 9, 2, 7, 5, 0], strict=True)]
    assert changes(sheet(rows), sheet(sorted(rows, key=lambda row: -row[1]))) == [
        "S!2:7: 6 rows sorted by column B, descending"
    ]


def test_a_list_can_be_sorted_or_shortened_apart_from_one_beside_it():
    def sheet(names):
        padded = [*names, None][:5]
        return table_of([[x, x and x * 2, None, n] for n, x in enumerate(padded)])

    assert changes(sheet("ecabd"), sheet("abcde")) == [
        "S!A1:B5: 5 rows sorted by column A, ascending"
    ]
    assert changes(sheet("abcde"), sheet("acde")) == [
        "S!A2:B2: 1 row deleted at 2 in these columns only, which held A2 'b', B2 'bb'"
    ]


def test_sorting_one_column_of_a_list_changes_its_records():
    before = table_of(zip("abcdef", [6, 5, 4, 3, 2, 1], "uvwxyz", strict=True))
    after = table_of(zip("abcdef", [1, 2, 3, 4, 5, 6], "uvwxyz", strict=True))
    assert [each.kind for each in documents.diff(before, after).changes] == ["value"] * 6


def test_a_moved_row_or_column_is_one_line():
    rows = records(9)
    assert changes(table_of(rows), table_of([rows[0], *rows[2:7], rows[1], *rows[7:]])) == [
        "S!2:7: row 2 moved to 7"
    ]
    assert changes(table_of(rows), table_of([[c, a, b] for a, b, c in rows])) == [
        "S!A:C: column C moved to A"
    ]


@pytest.mark.parametrize(
    "edit",
    [
        lambda rows: [*rows, ["Figs", 3, "open"]],
        lambda rows: [[*row, "new"] for row in rows],
        lambda rows: [[name, count + 1, state] for name, count, state in rows],
        lambda rows: [*rows[:3], [], *rows[4:]],
        lambda rows: [[name, None, state] for name, _, state in rows],
    ],
)
def test_plain_edits_are_not_taken_for_insertions(edit):
    diff = documents.diff(table_of(records(9)), table_of(edit(records(9))))
    assert {each.kind for each in diff.changes} == {"value"}


def test_an_insertion_is_found_among_other_edits_and_renumbering():
    rows = [[n, *row] for n, row in enumerate(records(30))]
    after = [[n, *row] for n, row in enumerate([*records(9), ["Figs"], *records(30)[9:]])]
    structure = [x for x in documents.diff(table_of(rows), table_of(after)).changes if not x.before]
    assert [each.after for each in structure] == ["1 row inserted at 10, holding A10 9, B10 'Figs'"]


@pytest.mark.parametrize("seed", range(8))
def test_random_insertions_and_deletions_are_each_found(seed):
    places = sorted(random.Random(seed).sample(range(2, 58, 4), 4), reverse=True)
    rows = records(60)
    for at in places[::2]:
        rows[at] = None
    for at in places[1::2]:
        rows.insert(at, [f"New {at}"])
    diff = documents.diff(table_of(records(60)), table_of(filter(None, rows)))
    assert sorted(each.after.split()[2] for each in diff.changes) == sorted(
        ["deleted", "inserted"] * 2
    )


def test_a_hidden_row_cannot_come_in_unseen_with_an_insertion():
    def insert(book):
        book["S"].insert_rows(3)
        book["S"]["A3"] = "secret"
        book["S"].row_dimensions[3].hidden = True

    assert changes(table_of(records(6)), edited(table_of(records(6)), insert)) == [
        "S!3:3: 1 row inserted at 3, holding A3 'secret'",
        "S!3:3: visible -> hidden",
    ]


def test_a_deleted_column_is_told_from_the_blank_ones_beside_it_though_the_widths_stayed():
    def widen(book):
        for letter, width in zip("BCD", (20, 30, 40), strict=True):
            book["S"].column_dimensions[letter].width = width

    before = edited(
        table_of([name, "x", None, None, count] for name, count, _ in records(4)), widen
    )
    after = edited(before, lambda book: book["S"].delete_cols(2))
    assert changes(before, after)[0].startswith("S!B:B: 1 column deleted at B, which held B1 'x'")


def three_sheets(edit=lambda book: None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name in ("Jan", "Feb", "Mar"):
        book.create_sheet(name).append([f"Sales in {name}", len(book.sheetnames)])
    edit(book)
    return saved(book)


def test_a_moved_or_deleted_sheet_is_one_change():
    moved = three_sheets(lambda book: book.move_sheet("Mar", -2))
    assert changes(three_sheets(), moved) == ["Mar: sheet 3 'Mar' moved to 1"]
    diff = documents.diff(three_sheets(), three_sheets(lambda book: book.remove(book["Jan"])))
    assert list(map(str, diff.changes)) == [
        "Jan: sheet 'Jan' deleted, with 1 row, beginning A1 'Sales in Jan', B1 1"
    ]


def test_an_added_sheet_shows_its_content_and_settings():
    def replace(book):
        book.remove(book["Mar"])
        sheet = book.create_sheet("Notes")
        sheet["B2"], sheet.sheet_state, sheet.freeze_panes = "Draft", "hidden", "A2"

    assert changes(three_sheets(), three_sheets(replace))[1:] == [
        "Notes: sheet 'Notes' added",
        "Notes: visible -> hidden",
        "Notes!B2: nothing -> 'Draft'",
        "Notes: view panes (after row 1, frozen)",
    ]


def blocks(numbers):
    return [range(each, each + 1) for each in sorted(numbers)]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.sets(st.integers(1, 12)), st.sets(st.integers(1, 12)))
def test_an_axis_agrees_with_deleting_from_a_list_and_inserting_into_it(deleted, inserted):
    rows = [each for each in range(1, 40) if each not in deleted]
    for each in sorted(inserted):
        rows.insert(each - 1, None)
    axis = Axis(blocks(deleted), blocks(inserted))
    for old in range(1, 20):
        assert axis.new_number(old) == (rows.index(old) + 1 if old in rows else None)
        assert axis.inverse.new_number(old) == rows[old - 1]


def test_rows_that_are_gone_from_the_end_are_one_deletion():
    before = table_of([["a", 1], ["b", 2], ["c", 3], ["d", 4]])
    assert changes(before, edited(before, lambda book: book["S"].delete_rows(3, 2))) == [
        "S!3:4: 2 rows deleted at 3, which held A3 'c', B3 3, A4 'd', B4 4"
    ]


def test_many_appended_rows_are_a_line_each_and_take_after_the_last_unannounced():
    def build(book, sheet):
        sheet.set_row(1, 30)
        sheet.write_row("A1", ["Item", "Count"])
        sheet.write_row("A2", ["Tea", 1], book.add_format({"italic": True}))

    before = written(build)
    assert changes(before, documents.append_rows(before, "S", [["Rye", 2]])) == [
        "S!A3: nothing -> 'Rye'",
        "S!B3: nothing -> '2'",
    ]
    lines = changes(before, documents.append_rows(before, "S", [["Rye", n] for n in range(30)]))
    assert lines == [f"S!A{n}:B{n}: nothing -> \"A{n} 'Rye', B{n} {n - 3}\"" for n in range(3, 33)]


def test_spilled_results_that_shift_are_no_insertion():
    spill = documents.Formula('=FILTER({"a";"b";"c";"d";"e"},{1;2;3;4;5}<>A1)')
    before = documents.set_cells(holding(A1=2), {"C1": spill}).data
    after = documents.set_cells(before, {"A1": 0})
    assert {each.kind for each in documents.diff(before, after).changes} == {"value", "result"}


def test_a_row_that_holds_a_formula_is_inserted_where_no_constant_must_become_one():
    before, after = [[3], [4], [5], ["=SUM(A1:A3)"]], [[3], [4], [5], ["=A3*2"], ["=SUM(A1:A4)"]]
    assert "1 row inserted at 4" in changes(table_of(before), table_of(after))[0]
