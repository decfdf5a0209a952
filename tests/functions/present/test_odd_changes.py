"""Odd changes come first with their reasons, and right changes are seldom called odd."""

import random
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from benchmarks.odd_changes.proposals import proposal
from benchmarks.odd_changes.scores import KINDS, false_alarms, marked, recall
from functions.present.change_table import example_rows, sorted_by, table_rows
from functions.present.overview import Overview
from functions.present.review import Review
from functions.present.review_text import review_lines
from ontology import Change

PRICES = [Decimal(random.Random(n).randrange(500, 90_000)) / 100 for n in range(300)]
DAYS = [date(2026, 1, 1) + timedelta(n * 7 % 500) for n in range(300)]


def review_of(olds, usual, odd):
    """Return the review of an edit of each value. `odd` gives some keys another edit."""
    news = [odd.get(key, usual)(old) for key, old in enumerate(olds)]
    pairs = enumerate(zip(olds, news, strict=True))
    return Review([Change("edit", "T", key, {"p": old}, {"p": new}) for key, (old, new) in pairs])


def times(factor):
    return lambda old: round(old * Decimal(factor), 2)


def reasons(review):
    return {key: [each.words for each in why] for key, why in review.reasons.items()}


def descriptions(review):
    return [(len(x.cards), x.description) for x in review.groups if not x.stands_out]


@pytest.mark.parametrize("wrong", [3, 10, 30])
@pytest.mark.parametrize(
    "name", ["dates +30 days", "prices +5%", "new addresses", "created prices", "replaced prices"]
)
def test_exactly_the_wrong_objects_stand_out_and_are_shown(name, wrong):
    review, planted = proposal(KINDS[name], 0, 300, wrong)
    assert marked(review) == planted
    assert set(review.overview.positions[:wrong]) == planted
    assert sum(line.startswith("  Odd: ") for line in review_lines(review, 100)) == wrong


def test_most_faults_of_every_kind_are_found_and_few_right_changes_are_marked():
    recalls = {name: recall(x, [0], 60, 3) for name, x in KINDS.items() if x.faults}
    assert sum(recalls.values()) >= 0.9 * len(recalls)
    assert min(recalls.values()) > 0
    assert sum(false_alarms(kind, [0], 60)[0] for kind in KINDS.values()) <= len(KINDS) / 5


def test_a_rule_is_seen_through_rounding_and_the_oddest_come_first():
    review = review_of(PRICES, times("1.05"), {7: times("1.25"), 90: times("1.7")})
    assert [*reasons(review).items()] == [
        (90, ["p: +70%, where the others are +5%"]),
        (7, ["p: +25%, where the others are +5%"]),
    ]
    assert descriptions(review) == [(298, "p up 5%")]


def test_dates_are_measured_in_days():
    review = review_of(DAYS, lambda x: x + timedelta(30), {4: lambda x: x - timedelta(365)})
    assert reasons(review) == {4: ["p: -365 days, where the others are +30 days"]}
    assert descriptions(review) == [(299, "p 30 days later")]


def test_too_many_to_be_exceptions_are_a_group_of_their_own_which_comes_first():
    review = review_of(PRICES, times("1.05"), dict.fromkeys(range(200, 280), times("1.2")))
    assert descriptions(review) == [
        (80, "p up 20% (one of 2 different changes)"),
        (220, "p up 5% (one of 2 different changes)"),
    ]


@pytest.mark.parametrize(("size", "wrong"), [(10, 3), (300, 60)])
@pytest.mark.parametrize("factor", ["105", "0.95"])
def test_a_minority_that_changes_drastically_is_odd_though_it_has_a_rule(size, wrong, factor):
    review = review_of(PRICES[:size], times("1.05"), dict.fromkeys(range(wrong), times(factor)))
    assert sorted(review.reasons) == [*range(wrong)]
    assert reasons(review)[0][0].endswith("where most are +5%")


def test_long_labels_of_a_plot_do_not_overlap():
    start = datetime(2026, 1, 1, tzinfo=UTC)
    [group] = review_of(
        [None] * 48, lambda _: start, {n: lambda _, n=n: start + timedelta(n) for n in range(48)}
    ).overview.groups
    assert [column for column, _ in group.spreads[0].labels] == [0, 47]


def test_values_that_merely_vary_are_not_called_alike():
    review = review_of(range(1000, 1300), lambda old: 100 + old * 7 % 300, {})
    assert review_lines(review, 10)[0] == "Varied: edit 300 objects of T, p varies, from 100 to 399"


def test_the_examples_of_values_that_vary_are_the_extremes():
    review = review_of(range(1000, 1300), lambda old: 100 + old * 7 % 300, {})
    assert [review.cards[at].change.after["p"] for at in review.overview.positions[:2]] == [
        399,
        100,
    ]


def test_each_of_a_few_deleted_objects_has_one_row_and_the_reason_is_given_once():
    deletes = [Change("delete", "D", n, dict.fromkeys("abcde", 1), None) for n in range(5)]
    review = Review([*deletes, *(Change("edit", "T", n, {"p": 1}, {"p": 2}) for n in range(50))])
    rows = example_rows(review.overview.groups[0], dict(enumerate(review.cards)))
    assert [each.row.before for each in rows] == ["a: 1; b: 1; c: 1; d: 1; e: 1"] * 5
    assert [len(each.reasons) for each in rows] == [1, 0, 0, 0, 0]


def test_a_property_that_follows_a_rule_does_not_make_one_that_varies_alike():
    changes = [
        Change("edit", "T", n, {"a": n, "b": None}, {"a": n + 1, "b": f"note {n}"})
        for n in range(50)
    ]
    [group] = Review(changes).groups
    assert (group.likeness, group.description) == ("shape", "a up by 1; b varies")


def test_a_few_changes_have_no_groups_and_the_odd_one_still_comes_first():
    lines = review_lines(review_of(PRICES[:10], times("1.05"), {1: times("2")}))
    assert lines[:2] == ["edit T 1", "  Odd: p: +100%, where the others are +5%"]


def test_what_is_shown_of_very_many_odd_ones_is_bounded_and_counted():
    review, _ = proposal(KINDS["dates +30 days"], 0, 3000, 400)
    overview = review.overview
    assert overview.odd_count == 400
    assert len(overview.positions) == 61
    lines = review_lines(review, 100)
    assert len(lines) < 300
    assert any(line.startswith("... and 320 more in this group") for line in lines)


def test_a_plot_counts_every_value_and_has_a_text_for_those_who_cannot_see_it():
    review = review_of(DAYS, lambda x: x + timedelta(30), {4: lambda x: x + timedelta(36_500)})
    [spread] = review.overview.groups[-1].spreads
    assert (spread.usual[0], spread.odd[-1]) == (299, 1)
    assert spread.description == "299 at +30 days; 1 odd, at +36,500 days"


@pytest.mark.parametrize(
    ("olds", "usual", "odd"),
    [
        (range(10**13, 10**13 + 50), lambda old: old + 1, lambda old: old + 9),
        (range(100, 5100, 100), lambda old: old * 11 // 10, lambda old: old * 115 // 100),
        ([f"N{n} at {n}.5" for n in range(50)], str.swapcase, lambda x: x.lower().replace(".", "")),
        ([f"user{n}" for n in range(50)], lambda x: f"{x[::-1]}@{x}.org", lambda x: f"{x}@"),
        (PRICES, times("1.0731"), lambda old: old * Decimal("1.0731")),
        (range(50), lambda n: str(10_000 + n * 1777), lambda _: "6663"),
        (
            [f"Ann{n} Lee" for n in range(50)],
            lambda x: ", ".join(x.split()[::-1]),
            lambda x: x.replace(" ", ", "),
        ),
    ],
    ids=[
        "large numbers",
        "round numbers",
        "decimal point",
        "email address",
        "unrounded",
        "postcode",
        "not swapped",
    ],
)
def test_a_small_slip_is_not_taken_for_rounding_or_for_form(olds, usual, odd):
    assert [*review_of(olds, usual, {0: odd}).reasons] == [0]


def test_a_description_is_true_of_all_its_changes():
    rounded = review_of(range(3, 53), lambda old: round(old * 1.2), {})
    assert descriptions(rounded) == [(50, "p up 20% and rounded")]
    beyond_floats = review_of(range(2**62, 2**62 + 50), lambda old: old + 1, {})
    assert descriptions(beyond_floats) == [(50, "p varies")]


def test_a_value_between_two_clusters_is_not_said_to_be_outside_them():
    values = [*range(100, 150), 3000, *range(90_000, 90_050)]
    review = Review([Change("create", "T", str(n), None, {"p": n}) for n in values])
    assert reasons(review) == {
        50: ["p: 3,000, where the others are 149 or less, or 90,000 or more"]
    }


def test_the_table_gives_percentages_as_the_rules_do_and_none_for_keys():
    change = Change("edit", "T", 1, {"debt": -100, "owner_id": 2}, {"debt": -105, "owner_id": 4})
    review = Review([change])
    assert [each.row.change_words for each in table_rows(review, review.cards)] == ["+5%", ""]


def test_a_reason_is_short_whatever_the_name_of_a_field():
    review = review_of([{"k" * 5000: 1}] * 20, lambda _: {"k" * 5000: 2}, {3: lambda _: {}})
    assert len(reasons(review)[3][0]) < 200


def test_a_reason_cannot_pose_as_another_line():
    review = review_of([{"a\nedit T 9": 1}] * 20, lambda _: {"a\nedit T 9": 2}, {3: lambda _: {}})
    assert review.reasons
    assert not any("\n" in line for line in review_lines(review))


SCALARS = [
    st.none(),
    st.booleans(),
    st.integers(-3, 3),
    st.integers(-(2**70), 2**70),
    st.floats(),
    st.decimals().filter(lambda number: not number.is_snan()),
    st.dates(),
    st.datetimes(datetime(1, 1, 2), datetime(9999, 12, 30), timezones=st.just(UTC)),
    st.text("1 -.,ea9", max_size=12),
    st.text(max_size=5),
]
VALUES = [
    *SCALARS,
    st.lists(st.one_of(SCALARS), max_size=3),
    st.dictionaries(st.sampled_from("ab"), st.one_of(SCALARS)),
]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    pools=st.sampled_from(VALUES).flatmap(lambda x: st.lists(x, min_size=1, max_size=12)),
    strays=st.lists(st.one_of(VALUES), max_size=3),
    kind=st.sampled_from(["edit", "create", "delete"]),
    seed=st.integers(0, 99),
)
def test_any_values_can_be_reviewed_and_each_change_is_in_one_group(pools, strays, kind, seed):
    rng = random.Random(seed)

    def side():
        return {x: rng.choice(strays if strays and rng.random() < 0.05 else pools) for x in "abc"}

    size = rng.choice([9, 14, 40])
    sides = [
        (None if kind == "create" else side(), None if kind == "delete" else side())
        for _ in range(size)
    ]
    review = Review([Change(kind, "T", key, *each) for key, each in enumerate(sides)])
    assert sorted(card.position for x in review.groups for card in x.cards) == [*range(size)]
    assert review_lines(review, 20)
    assert sorted_by(table_rows(review, review.cards), "change", descending=False)
    stored = TypeAdapter(Overview)
    assert stored.validate_json(stored.dump_json(review.overview)) == review.overview
