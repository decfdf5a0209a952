"""A review that is shortened keeps its odd changes, and counts what it leaves out."""

from functions.present.review import Review
from functions.present.review_text import review_items, review_lines
from ontology import Change
from ontology.media import File, Media, UploadSource
from ontology.plan import FileDiff, Passage


def edit(key, old, new, name="price"):
    return Change("edit", "Item", key, {name: old}, {name: new})


def test_a_few_changes_keep_the_plans_order_and_get_no_headings():
    lines = list(review_lines(Review([edit(1, 5, 6), edit(2, 5, 500)]), 100))
    assert lines == ["edit Item 1", "  price: 5 -> 6", "edit Item 2", "  price: 5 -> 500"]


def test_the_same_change_is_shown_once_and_the_last_odd_one_first():
    changes = [edit(key, 5, 6) for key in range(500)] + [edit(500, 5, 7)]
    assert list(review_lines(Review(changes), 100)) == [
        "Unlike the others:",
        "edit Item 500",
        "  Odd: price: 7, where the others are 6",
        "  price: 5 -> 7",
        "Alike: edit 500 objects of Item, price changed from 5 to 6",
        "edit Item 0",
        "  price: 5 -> 6",
        f"... and 499 more in this group: {', '.join(map(str, range(1, 21)))}, ...",
    ]


def test_groups_share_the_room_and_a_whole_review_leaves_out_nothing():
    prices = [edit(key, None, 1000 + key) for key in range(300)]
    costs = [edit(key, None, 1000 + key, name="cost") for key in range(300, 500)]
    review = Review(prices + costs)
    shortened = list(review_lines(review, 10))
    assert sum(line.startswith("edit") for line in shortened) == 10
    assert [line[:22] for line in shortened if line.startswith("...")] == [
        "... and 195 more in th",
        "... and 295 more in th",
    ]
    assert sum(line.startswith("edit") for line in review_lines(review)) == 500


def test_more_groups_than_there_is_room_for_are_counted():
    changes = [edit(key, 1, 2, name=f"p{key}") for key in range(40)]
    ending = review_lines(Review(changes), 10)[-1]
    assert ending == "... and 30 more changes, 30 of them unlike the others."


def test_every_passage_of_a_file_can_be_paged_through():
    file = Media(UploadSource("u"), File("0" * 64, "a.docx", 1, "application/zip"))
    passages = [Passage(f"paragraph {n}", "old", "new") for n in range(1, 61)]
    diff = FileDiff("Item", 1, "file", "a.docx", passages, 0, [])
    review = Review([edit(1, None, file, name="file")], [diff])
    pieces = list(review_items(review))
    assert [len(piece) for piece in pieces] == [26, 25, 11]
    assert pieces[-1][-1] == "    paragraph 60: 'old' -> 'new'"
    assert list(review_lines(review, 100))[-1] == "    ... and 40 more"
