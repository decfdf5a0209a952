"""How the changes inside files are worded, shortened and grouped."""

import pytest

from functions.present.review import Review
from functions.present.review_text import review_lines, size_of
from ontology.media import File, Media, UploadSource
from ontology.plan import Change, FileDiff, FileProblem, Passage

TERM = Passage("paragraph 1", "Pay in 30 days", "Pay in 60 days")
HIDDEN = Passage("paragraph 9", "shown", "hidden", "visibility")


def review_of(*files):
    """Return the review of an edit of each file, which is given as the fields of its diff."""

    def file(content):
        return {"file": Media(UploadSource("u"), File(content, "a.docx", 1, "application/zip"))}

    changes, diffs = [], []
    for key, fields in enumerate(files):
        changes.append(Change("edit", "T", key, file(f"old{key}"), file(f"new{key}")))
        if fields is not None:
            usual = {"changes": [], "more_changes": 0, "losses": [], "fingerprint": "same"}
            diffs.append(FileDiff("T", key, "file", "a.docx", **(usual | fields)))
    return Review(changes, diffs)


def lines_inside(fields, most=None):
    return [each.strip() for each in review_lines(review_of(fields), most)[2:]]


def keys_by_group(review):
    return [[card.change.key for card in group.cards] for group in review.groups]


def cells(count):
    return [Passage(f"Data!A{row}", "1", "2", "value") for row in range(count)]


def test_each_kind_is_worded_in_its_own_way():
    changes = [
        Passage("Data!A1", None, "5", "value"),
        Passage("Data", None, "2 rows inserted at 5", "structure"),
        Passage("Data!B2", "font size 11 pt", "font size 1 pt", "format"),
        Passage("part 'a.xml'", '<a b="1"/>', '<a b="2"/>', "other"),
    ]
    assert lines_inside({"changes": changes}) == [
        "Data!A1: nothing -> '5'",
        "Data: 2 rows inserted at 5",
        "Data!B2: font size 11 pt -> font size 1 pt",
        'part \'a.xml\': <a b="1"/> -> <a b="2"/>',
    ]


def test_damage_losses_and_warnings_come_before_the_changes():
    problems = [
        FileProblem("table 1", "Mend it.", "damage"),
        FileProblem("body", "Odd.", "warning"),
    ]
    fields = {"problems": problems, "losses": ["1 chart"], "warnings": ["body: A\nedit T 2"]}
    assert lines_inside({"changes": [HIDDEN], **fields}) == [
        "Damage: table 1: Mend it.",
        "Drops: 1 chart",
        "Warning: body: A\\nedit T 2",
        "Warning: body: Odd.",
        "paragraph 9: shown -> hidden",
    ]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, "Nothing in its content changed."),
        ({"fingerprint": None}, "No text or cell changed. Nothing else was compared."),
        (None, "Its content was not compared."),
    ],
    ids=["compared", "stored by an earlier version", "with no diff"],
)
def test_a_file_without_changes_says_what_that_means(fields, expected):
    assert lines_inside(fields) == [expected]


@pytest.mark.parametrize("clauses", [20, 200])
def test_every_difference_in_a_long_paragraph_is_shown(clauses):
    before = (
        "We pay 30. " + "".join(f"Clause {n} stands. " for n in range(clauses)) + "We are liable."
    )
    after = before.replace("pay 30", "pay 60").replace("are liable", "are not liable")
    [line] = lines_inside({"changes": [Passage("paragraph 1", before, after)]})
    assert "pay 60" in line
    assert "are not liable" in line
    assert len(line) < 300


def test_a_shortened_list_keeps_what_is_easily_missed():
    setting = Passage("workbook", "calculation automatic", "calculation manual", "setting")
    fields = {"changes": [*cells(199), HIDDEN], "more_changes": 100, "later_changes": [setting]}
    assert lines_inside(fields, most=100)[-3:] == [
        "paragraph 9: shown -> hidden",
        "workbook: calculation automatic -> calculation manual",
        "... and 278 more",
    ]


def test_ordinary_changes_give_way_until_the_text_fits():
    long = [Passage(f"paragraph {n}", "a" * 200, "b" * 200) for n in range(30)]
    lines = review_lines(review_of(*[{"changes": [*long, HIDDEN]}] * 10), 100, room=9000)
    assert size_of(lines) <= 9000
    assert sum("shown -> hidden" in each for each in lines) == 10


def test_one_easily_missed_kind_does_not_crowd_out_another():
    others = [Passage(f"part {n}", "<a>" * 70, "<b>" * 70, "other") for n in range(199)]
    lines = review_lines(review_of({"changes": [*others, HIDDEN]}), 100, room=12_000)
    assert lines[-2:] == [
        "    paragraph 9: shown -> hidden",
        "    ... and 179 more, including 179 of the kind 'other'",
    ]


@pytest.mark.parametrize(
    ("usual", "odd"),
    [
        ({"changes": [TERM]}, {"changes": [TERM, HIDDEN]}),
        ({"changes": [TERM]}, {"changes": [TERM], "warnings": ["body: It is white."]}),
        ({"changes": [TERM]}, {"changes": [TERM], "problems": [FileProblem("a", "B.", "warning")]}),
        ({"changes": [TERM]}, {"changes": [TERM, Passage("a", "black", "grey", "format")]}),
        ({"changes": [TERM]}, {"changes": [Passage("a (tracked)", TERM.before, TERM.after)]}),
        ({"warnings": ["a: It is tiny."]}, {"warnings": ["a: It is white."]}),
        (
            {"changes": cells(200), "more_changes": 9},
            {"changes": cells(200), "more_changes": 9, "fingerprint": "odd"},
        ),
    ],
    ids=["hidden", "warning", "problem", "format", "tracked", "other warning", "past the 200th"],
)
def test_files_are_alike_only_if_all_their_changes_and_warnings_are(usual, odd):
    review = review_of(*[odd if key in (5, 11, 23) else usual for key in range(24)])
    assert keys_by_group(review)[0] == [5, 11, 23]
    assert [len(group.cards) for group in review.groups] == [3, 21]


def test_files_that_hide_something_come_first_however_many_they_are_and_whatever_else_varies():
    def fields(key):
        fee = Passage("paragraph 1", f"Fee {key + 100}", f"Fee {key + 200}")
        return {"changes": [fee, HIDDEN] if key >= 8 else [fee]}

    groups = keys_by_group(review_of(*map(fields, range(24))))
    assert groups[0] == list(range(8, 24))


def test_one_replacement_in_texts_that_differ_is_alike():
    def fields(key):
        passage = Passage("paragraph 1", *(f"Firm {key} is to pay in {n} days" for n in (30, 60)))
        return {"changes": [passage], "fingerprint": str(key)}

    assert [group.likeness for group in review_of(*map(fields, range(24))).groups] == ["place"]


def test_files_whose_content_was_not_compared_are_not_alike():
    unread = Passage("file", None, "The content was not compared.", "other")
    review = review_of(*[{"changes": [unread], "fingerprint": str(key)} for key in range(24)])
    assert [group.likeness for group in review.groups] == ["shape"]


def fee(old, factor, address="Data!B2"):
    return Passage(address, str(old), str(round(old * factor, 2)), "value")


def reasons_in(review):
    return {key: [each.words for each in why] for key, why in review.reasons.items()}


def test_a_number_in_one_file_is_compared_with_that_in_the_others():
    review = review_of(*({"changes": [fee(100 + n, 1.5 if n == 7 else 1.05)]} for n in range(24)))
    assert reasons_in(review) == {7: ["file, Data!B2: +50%, where the others are +5%"]}
    assert review.groups[1].description == "file varies, with Data!B2 up 5%"


def test_an_odd_cell_in_a_cut_list_says_that_later_ones_were_not_checked():
    column = [fee(100 + n, 10 if n == 7 else 1.05, f"Data!B{n}") for n in range(1, 201)]
    [odd, caution] = reasons_in(review_of({"changes": column, "more_changes": 40}))[0]
    assert odd == "file, Data!B7: +900%, where the others are +5%"
    assert "40 later changes could be odd too" in caution


def test_files_whose_lists_are_cut_are_not_alike_for_their_first_changes():
    cut = {"changes": cells(200), "more_changes": 9}
    [group] = review_of(*(cut | {"fingerprint": str(key)} for key in range(13))).groups
    assert group.likeness == "shape"
    assert "only the first changes" in group.description
