"""A review groups the changes that are alike, and puts the odd ones first."""

import pytest

from functions.present.review import Review
from ontology.media import File, Media, UploadSource
from ontology.plan import Change, FileDiff, Passage


@pytest.mark.parametrize(
    ("before", "usual", "odd"),
    [
        (
            "'Buyer has 30 days. Seller has 30 days.'",
            "x.replace('30', '60', 1)",
            "x[:30] + '60 days.'",
        ),
        ("f'Note {n}, of 30 days'", "x.replace('30 d', '60 d')", "None"),
        ("7000 + n", "x + 1", "x * 10"),
        ("7000 + n", "x + 1", "x - 1"),
    ],
)
def test_the_one_change_that_differs_is_shown_first(before, usual, odd):
    olds = [eval(before) for n in range(30)]
    news = [eval(odd if n == 17 else usual) for n, x in enumerate(olds)]
    pairs = enumerate(zip(olds, news, strict=True))
    review = Review([Change("edit", "T", n, {"p": old}, {"p": new}) for n, (old, new) in pairs])
    assert [card.change.key for card in review.groups[0].cards] == [17]


def first_keys(review):
    return [card.change.key for card in review.groups[0].cards]


def file_review(passages_of, new_name_of=lambda key: "a.docx"):
    """Return the review of 40 edited files."""

    def file(name, content):
        return {"file": Media(UploadSource("u"), File(content, name, 1, "application/zip"))}

    changes = [
        Change("edit", "T", key, file("a.docx", f"old{key}"), file(new_name_of(key), f"new{key}"))
        for key in range(40)
    ]
    diffs = [FileDiff("T", key, "file", "a.docx", passages_of(key), 0, []) for key in range(40)]
    return Review(changes, diffs)


@pytest.mark.parametrize("odd", [[33], [30, 31, 32, 33, 34]])
def test_a_file_with_a_further_change_is_first_among_files_that_all_differ(odd):
    def passages_of(key):
        fee = Passage("paragraph 1", f"Fee is {100 + key}", f"Fee is {101 + key}")
        return [fee, Passage("paragraph 2", None, "All rights are waived")] if key in odd else [fee]

    assert first_keys(file_review(passages_of)) == odd


def test_a_renamed_file_is_not_changed_in_the_same_way():
    same_edit = [Passage("paragraph 1", "30 days", "60 days")]
    review = file_review(lambda key: same_edit, lambda key: "b.docx" if key == 9 else "a.docx")
    assert first_keys(review) == [9]


@pytest.mark.parametrize("kind", ["edit", "create"])
def test_a_property_that_varies_does_not_hide_an_odd_value_of_another(kind):
    before = {"note": "", "status": "open"} if kind == "edit" else None
    afters = [{"note": f"ref {n}", "status": "void" if n == 150 else "closed"} for n in range(170)]
    review = Review([Change(kind, "T", n, before, after) for n, after in enumerate(afters)])
    assert first_keys(review) == [150]
    assert len(review.groups) == 2


def test_evenly_spread_values_make_nothing_odd():
    afters = [{"id": n, "city": "abcde"[n % 5], "day": n % 30} for n in range(300)]
    review = Review([Change("create", "T", n, None, after) for n, after in enumerate(afters)])
    assert len(review.groups) == 1
