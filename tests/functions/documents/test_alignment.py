"""The laws of the alignment on which every diff is built."""

from hypothesis import given, settings
from hypothesis import strategies as st

from functions.documents.compare.alignment import align, text_similarity

TEXTS = st.lists(st.sampled_from(["", "a", "b", "a b", "c d", "e", "f g h"]), max_size=150)


def aligned(old, new, similarity=text_similarity):
    """Align two lists of texts. Each item of the result is a position with its text."""
    items = list(enumerate(old)), list(enumerate(new))
    return align(*items, [lambda item: item[1]], lambda a, b: similarity(a[1], b[1]))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(TEXTS, TEXTS)
def test_every_item_comes_once_and_only_moved_ones_are_out_of_order(old, new):
    result = aligned(old, new)
    assert [each.new for each in result if each.new] == list(enumerate(new))
    assert sorted(each.old for each in result if each.old) == list(enumerate(old))
    unmoved = [each.old for each in result if each.old and not each.is_moved]
    assert unmoved == sorted(unmoved)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(TEXTS, st.integers(0, 150))
def test_one_insertion_is_one_item_however_the_others_repeat(old, position):
    result = aligned(old, [*old[:position], "new", *old[position:]])
    assert [each.new[1] for each in result if not each.old or each.is_moved] == ["new"]


def test_edited_items_are_paired_round_an_insertion_with_work_that_is_linear():
    def calls_for(count):
        old = [f"row {n} of {n * 7} and {n * 11} is open" for n in range(count)]
        new = [each.replace("open", "shut") for each in old]
        new.insert(count // 2, "something else")
        calls = []
        result = aligned(old, new, lambda a, b: calls.append(1) or text_similarity(a, b))
        assert [each.new[1] for each in result if not each.old] == ["something else"]
        return len(calls)

    assert calls_for(5000) < 10 * calls_for(500)
