"""A review groups the changes that are alike, and puts the odd ones first."""

import pytest

from functions.present.review import Review
from ontology.plan import Change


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
