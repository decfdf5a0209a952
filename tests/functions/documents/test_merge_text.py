"""`merge` of text files, and of the other files that are not Office's."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from functions import documents
from functions.documents import Edited, MergeConflict
from rich_files import picture


def merged(base, ours, theirs):
    result = documents.merge(base, ours, theirs).data
    assert documents.merge(base, theirs, ours).data == result
    return result


def conflicts(base, ours, theirs):
    with pytest.raises(MergeConflict) as caught:
        documents.merge(base, ours, theirs)
    return [(each.address, each.ours, each.theirs) for each in caught.value.conflicts]


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "expected"),
    [
        (b"a\nb\nc\n", b"A\nb\nc\n", b"a\nb\nC\n", b"A\nb\nC\n"),
        (b"a\nb\nc\n", b"A\nb\nc\n", b"a\nB\nc\n", b"A\nB\nc\n"),
        (b"a\nb\nc\n", b"A\nB\nc\n", b"a\nB\nC\n", b"A\nB\nC\n"),
        (b"a\nb\nc\n", b"a\nc\n", b"a\nb\n", b"a\n"),
        (b"a\nb\n", b"a\n", b"a\nb\nc\n", b"a\nc\n"),
        (b"a\n", b"a\nc\n", b"a\nb\nc\nd\n", b"a\nb\nc\nd\n"),
        (b"x\nx\n", b"1\nx\n", b"x\n2\n", b"1\n2\n"),
        (b"a\nb\nc\n", b"a\nc\n", b"new\na\nb\nC\n", b"new\na\nC\n"),
        (b"a\nb\nc\n", b"a\r\nb\r\nc\r\n", b"a\nb\nnew\nc\n", b"a\r\nb\r\nnew\r\nc\r\n"),
        (b"a\r\nb\nc\r", b"A\r\nb\nc\r", b"a\r\nb\nC\r", b"A\r\nb\nC\r"),
        (b"a\r\nb\nc\n", b"a\nb\nc\n", b"A\r\nb\nc\n", b"A\nb\nc\n"),
        (b"a\nb", b"A\nb", b"a\nb\nc", b"A\nb\nc"),
        (b"a\nb", b"a\nB", b"a\nb\n", b"a\nB\n"),
        (b"a\nb\n", b"\xef\xbb\xbfa\nb\n", b"A\nb\n", b"\xef\xbb\xbfA\nb\n"),
        (
            b"\x82\xa0\x81\nb\n",
            b"\x82\xa0\x81\nB\n",
            b"z\n\x82\xa0\x81\nb\n",
            b"z\n\x82\xa0\x81\nB\n",
        ),
    ],
)
def test_changes_to_different_lines_survive_and_the_file_is_stored_as_it_was(
    base, ours, theirs, expected
):
    assert merged(base, ours, theirs) == expected


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le"])
def test_a_wide_encoding_is_kept(encoding):
    texts = ("été\r\n契約\r\n", "Été\r\n契約\r\n", "été\r\n契約書\r\n", "Été\r\n契約書\r\n")
    *versions, expected = (f"\ufeff{each}".encode(encoding) for each in texts)
    assert merged(*versions) == expected


def test_every_conflict_is_listed_with_both_versions():
    assert conflicts(b"a\nb\nc\nd\ne\n", b"1\nb\nd\ne\nx\n", b"2\nb\nC\nd\ne\ny\n") == [
        ("line 1", "1", "2"),
        ("line 3", None, "C"),
        ("line 6", "x", "y"),
    ]


@pytest.mark.parametrize(
    ("base", "one", "other"),
    [
        ("a|b|c|d", "b|c|d|a", "b|c|d"),
        ("a|b|c|d|e", "b|c|d|e|a", "b|c|a|d|e"),
        ("pay in 30 days|b|c", "b|c|pay in 45 days", "b|c"),
        ("a|x|x|x|b", "a|x|x|b", "a|y|x|x|b"),
        ("a|x|b", "a|x|x|b", "a|y|b"),
    ],
)
def test_a_line_that_may_have_moved_or_has_copies_is_not_guessed_at(base, one, other):
    base, one, other = (f"{each}|".replace("|", "\n").encode() for each in (base, one, other))
    assert conflicts(base, one, other)
    assert conflicts(base, other, one)


def test_rows_that_both_appended_are_all_kept_unless_they_have_one_id():
    base = Edited(b"id,item\r\n1,tea", "orders.csv", [])
    ours = b"id,item\r\n1,green tea\r\n2,jam\r\n3,egg"
    result = documents.merge(base, ours, b"id,item\r\n1,tea\r\n2,jam\r\n4,oil")
    assert result.data == b"id,item\r\n1,green tea\r\n2,jam\r\n4,oil\r\n3,egg"
    assert "check their order" in result.notes[0]
    assert conflicts(base, ours, base.data + b"\r\n2,oil") == [
        ("line 3", "2,jam\r\n3,egg", "2,oil")
    ]


def test_a_new_row_conflicts_with_a_new_column():
    base = Edited(b"id;price\n1;2,5\n", "prices.csv", [])
    [(address, *_)] = conflicts(base, b"id;tax;price\n1;0;2,5\n", base.data + b"2;3\n")
    assert address == "file"


def test_the_error_says_what_to_do_and_survives_pickling():
    with pytest.raises(MergeConflict, match=r"line 1: both changed it \(ours: '1'") as caught:
        documents.merge(b"a\n", b"1\n", b"2\n")
    assert "diff(base, ours)" in str(caught.value)
    assert pickle.loads(pickle.dumps(caught.value)).conflicts == caught.value.conflicts


def test_text_in_an_unknown_encoding_is_not_mixed_with_unicode():
    [(address, *_)] = conflicts(b"a\nb\n", "é\nb\n".encode(), "a\né\n".encode("cp1252"))
    assert address == "file"


def test_json_that_would_become_invalid_conflicts():
    base = Edited(b"[\n\n1\n]", "list.json", [])
    [(address, *_)] = conflicts(base, b"[\n0,\n1\n]", b"[\n\n]")
    assert address == "file"


@pytest.mark.parametrize(
    "versions",
    [
        [picture(each) for each in ("red", "green", "blue")],
        [b"%PDF-1.4\n" + each for each in (b"a\nb\nc\n", b"A\nb\nc\n", b"a\nb\nC\n")],
        [b"\n" * 500_001 + each for each in (b"a\nb\nc\n", b"A\nb\nc\n", b"a\nb\nC\n")],
    ],
    ids=["image", "PDF", "too long"],
)
def test_a_file_that_cannot_be_merged_conflicts_only_if_both_changed_it(versions):
    base, ours, theirs = versions
    assert merged(base, ours, base) == ours
    assert [address for address, *_ in conflicts(base, ours, theirs)] == ["file"]


def test_a_long_file_with_many_edits_merges():
    def lines(*edited):
        return "".join(f"{n},{n % 3 in edited}\n" for n in range(30_000)).encode()

    assert merged(lines(), lines(0), lines(1)) == lines(0, 1)


@given(st.lists(st.tuples(st.booleans(), st.sampled_from(["edit", "delete", "add", "keep"]))))
def test_edits_of_separate_lines_give_what_making_them_in_turn_does(edits):
    def version(*sides):
        lines = []
        for number, (side, edit) in enumerate(edits):
            made = {"edit": [f"{number}!"], "delete": [], "add": [f"{number}", f"{number}+"]}
            lines += [*made.get(edit if side in sides else "", [f"{number}"]), f"after {number}"]
        return "".join(f"{each}\n" for each in lines).encode()

    assert merged(version(), version(True), version(False)) == version(True, False)
