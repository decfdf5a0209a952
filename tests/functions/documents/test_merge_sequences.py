"""The three-way merge of sequences, which every format uses. Each letter is an item."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from functions.documents.compare.alignment import align
from functions.documents.merging.sequences import Doubt, merge_sequences

versions = st.lists(st.sampled_from("abcdefgh"), unique=True).map("".join)


def merged(base, source, target):
    """Return the merged items, and the doubts about their places."""
    alignments = (align(base, each, [str], lambda *_: 0) for each in (source, target))
    slots = merge_sequences(*alignments, str)
    items = "".join(each.source or each.target for each in slots if each.is_kept)
    return items, {each.doubt for each in slots} - {None}


@pytest.mark.parametrize(
    ("base", "source", "target", "expected"),
    [
        ("abc", "axbc", "abyc", "axbyc"),
        ("abc", "ac", "abcy", "acy"),
        ("abc", "axbc", "bc", "xbc"),
        ("abc", "axbc", "axbcy", "axbcy"),
        ("abcde", "bcdae", "abcdey", "bcdaey"),
        ("abcde", "eabcd", "eabcd", "eabcd"),
        ("abcdefg", "axbcdefg", "cdefgab", "cdefgaxb"),
    ],
)
def test_changes_at_different_places_combine(base, source, target, expected):
    assert merged(base, source, target) == (expected, set())
    assert merged(base, target, source) == (expected, set())


@pytest.mark.parametrize(
    ("base", "source", "target", "doubt"),
    [
        ("ab", "axb", "ayb", Doubt.SHARED_GAP),
        ("abcd", "abxcd", "ad", Doubt.NEIGHBOURS_DELETED),
        ("abcde", "axbcde", "bcdea", Doubt.NEIGHBOURS_MOVED),
        ("abcde", "bcade", "bcdea", Doubt.BOTH_MOVED),
    ],
)
def test_a_place_that_is_not_certain_is_marked(base, source, target, doubt):
    assert merged(base, source, target)[1] == {doubt}
    assert merged(base, target, source)[1] == {doubt}


@given(versions, versions)
def test_the_laws_hold(base, other):
    assert merged(base, base, other) == (other, set())
    assert merged(base, other, base) == (other, set())
    assert merged(base, other, other) == (other, set())


@given(versions, versions, versions)
def test_no_item_is_lost_or_brought_back(base, source, target):
    added = {*source, *target} - {*base}
    assert set(merged(base, source, target)[0]) == added | ({*base} & {*source} & {*target})
