"""A file with one further, missing or different change stands out, however many changes it has."""

import pytest

from filing import stock, write_filing
from functions import Project
from functions.present.outliers.long_diffs import examine_later
from functions.present.review import Review
from helpers import preview
from models import with_rows
from ontology.media import File, Media, UploadSource
from ontology.plan import Change, FileDiff, Passage

LISTED = 20
RAISE = """
from functions import documents
folder = objects.Folder.get("prices")
prices = {f"S!A{n + 1}": (100 + n) * (1.7 if n == 249 else 1.05) for n in range(260)}
edits.objects.Folder.edit(folder).file = documents.set_cells(folder.file, prices)
"""


def review_of(passages_of, filename="a.docx"):
    """Return the review of 16 files, whose diffs list only their first few changes."""

    def file(content):
        return {"f": Media(UploadSource("u"), File(content, filename, 1, "application/zip"))}

    def diff(key):
        passages = passages_of(key)
        later = examine_later(passages, LISTED, filename)
        return FileDiff(
            *("T", key, "f", filename, passages[:LISTED], len(passages[LISTED:]), []),
            fingerprint=str(key),
            later_changes=[passages[index] for index in sorted(later.kept)],
            more_checked=later.checked,
            odd_changes=later.reasons,
        )

    changes = [Change("edit", "T", key, file(f"old{key}"), file(f"new{key}")) for key in range(16)]
    return Review(changes, [*map(diff, range(16))])


def reasons(review):
    return {key: [each.words for each in why] for key, why in review.reasons.items()}


def terms(key, count):
    return [
        Passage(f"paragraph {n}", f"Party {key} pays in 30 days", f"Party {key} pays in 60 days")
        for n in range(count)
    ]


@pytest.mark.parametrize(
    ("further", "words"),
    [
        (Passage("end", "in 30 days", "in 600 days"), "changed from '30' to '600'"),
        (Passage("end", "is limited", "is unlimited"), "changed from 'limited' to 'unlimited'"),
        (Passage("end", "plain", "bold", "format"), "a change of the kind 'format' (bold)"),
    ],
)
def test_a_further_edit_is_named_among_files_of_any_lengths(further, words):
    review = review_of(lambda key: terms(key, LISTED + 5 + key) + ([further] if key == 5 else []))
    assert reasons(review) == {5: [f"f, end: {words}, unlike in the others"]}


def test_a_missing_change_is_named():
    review = review_of(lambda key: terms(key, 4 if key == 5 else 5))
    assert reasons(review) == {5: ["f, paragraph 4: not changed, unlike in the others"]}


def test_a_cell_that_is_unlike_its_column_in_every_file_is_not_odd():
    def cells(key):
        sides = [(n * 100 + key, n * 100 + key + (7 if n < 15 else 98)) for n in range(1, 16)]
        return [
            Passage(f"S!A{n}", str(old), str(new), "value") for n, (old, new) in enumerate(sides)
        ]

    assert not review_of(cells, "a.xlsx").reasons


def test_values_that_are_only_displayed_alike_differ():
    def rate(key):
        after = "0.0549" if key == 5 else "0.05"
        return [Passage("S!A1", "0.04", after, "value", displayed=("4%", "5%"))]

    [five, six] = (card.rows[0] for card in review_of(rate, "a.xlsx").cards[5:7])
    assert five.effect != six.effect


def test_changes_past_the_limit_are_said_to_be_unchecked():
    long = [*terms(0, LISTED), Passage("end", "a" * 1_000_000, "b")]
    [group] = review_of(lambda _: long).groups
    assert group.description.endswith(
        "only the first changes of a long list were checked for odd ones"
    )


def test_a_plan_holds_an_odd_cell_from_past_its_first_200_changes(tmp_path):
    with Project.open(write_filing(tmp_path / "project")) as project:
        stock(project, prices=("m.xlsx", with_rows([[100 + n] for n in range(260)])))
        plan = preview(project, RAISE)
    [diff] = plan.diffs
    assert [each.address for each in diff.later_changes] == ["S!A250"]
    assert reasons(Review(plan.changes, plan.diffs)) == {
        0: ["file, S!A250: +70%, where the others are +5%"]
    }
