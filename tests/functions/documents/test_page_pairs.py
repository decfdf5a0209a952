"""Pairing the printed pages of two versions, and outlining what differs on them."""

import pptx
import pytest

from functions.documents.opc.package import Package
from functions.documents.pages.pairing import pair_pages
from office_files import saved
from ontology.errors import LimitExceeded
from pdfs import SCAN, pdf

CLAUSES = [f"Clause {name} is due in 30 days" for name in "ABCDEFGHIJKL"]


def printed(lines, footer="_Terms, page {} of {}"):
    """Return a PDF through which the lines flow, four to a page."""
    pages = ["\n".join(lines[start : start + 4]) for start in range(0, len(lines), 4)]
    return pdf(*(f"{x}\n{footer.format(n, len(pages))}" for n, x in enumerate(pages, 1)))


def drawn_on(data, line, operators):
    """Return a PDF with some drawing just before a line of text."""
    head, tail = data.split(f"({line}) Tj ET".encode())
    return head + f"({line}) Tj ET q {operators} Q".encode() + tail


def pairs(before, after, decks=None):
    return pair_pages(before, after, decks).pairs


def verdicts(found):
    return [(x.verdict, x.before and x.before.number, x.after and x.after.number) for x in found]


def marks(page):
    """Return each mark's kind, its line on the page from 1, and its width in points."""
    return [
        (kind, round((box.bottom * 800 - 122) / 20), round((box.right - box.left) * 600))
        for kind, box in page.marks
    ]


def test_an_inserted_line_is_outlined_and_the_text_that_it_pushes_down_is_not():
    found = pairs(printed(CLAUSES), printed([CLAUSES[0], "Fees", *CLAUSES[1:]]))
    assert verdicts(found) == [
        ("changed", 1, 1),
        ("reflowed", 2, 2),
        ("reflowed", 3, 3),
        ("reflowed", 3, 4),
    ]
    assert marks(found[0].before) == [("gap", 1, 0)]
    assert marks(found[0].after) == [("words", 2, 27)]


def test_a_word_that_changed_and_was_pushed_to_the_next_page_faces_its_old_page():
    after = ["Fees", *CLAUSES[:7], CLAUSES[7].replace("30", "90"), *CLAUSES[8:]]
    [_, pushed] = [x for x in pairs(printed(CLAUSES), printed(after)) if x.stands_out]
    assert verdicts([pushed]) == [("changed", 2, 3)]
    assert marks(pushed.before) == [("words", 4, 13)]
    assert marks(pushed.after) == [("words", 1, 13)]


def test_words_that_only_wrap_differently_are_not_outlined():
    [pair] = pairs(pdf("Pay the fee\nin full today"), pdf("Pay the whole\nfee in full today"))
    assert [kind for kind, *_ in marks(pair.after)] == ["words"]
    assert marks(pair.after)[0][1] == 1


def test_a_rewritten_line_is_outlined_whole_though_it_shares_a_word_by_chance():
    before = pdf("Terms\nWe may end all of the work at our own will")
    [pair] = pairs(before, pdf("Terms\nYou must first pay off the fees due each new month"))
    assert len(pair.after.marks) == 1


@pytest.mark.parametrize(
    "drawing",
    [
        "1 1 0 rg 48 {y} 200 12 re f",
        "50 {y} m 250 {y} l S",
        "300 {y} 40 12 re f",
        "12 0 0 12 300 {y} cm /S Do",
    ],
    ids=["shading", "underline", "shape", "grouped picture"],
)
def test_what_is_drawn_on_a_page_of_pushed_text_is_not_taken_for_reflow(drawing):
    after = drawn_on(printed(["Fees", *CLAUSES]), CLAUSES[5], drawing.format(y=619))
    changed = pairs(printed(CLAUSES), after)[1]
    assert changed.verdict == "changed"
    assert [line for _, line, _ in marks(changed.after)] == [3]


def test_a_line_that_is_indented_on_a_page_of_pushed_text_is_outlined():
    line = f"620 Td ({CLAUSES[5]})".encode()
    after = printed(["Fees", *CLAUSES]).replace(b"50 " + line, b"90 " + line)
    found = pairs(printed(CLAUSES), after)
    assert [each.verdict for each in found] == ["changed", "changed", "reflowed", "reflowed"]
    assert [mark[:2] for mark in marks(found[1].after)] == [("area", 3)]


@pytest.mark.parametrize(("middle", "verdict"), [(320, "reflowed"), (301, "changed")])
def test_a_charts_line_is_compared_on_a_page_of_pushed_text(middle, verdict):
    line = "300 300 m 310 {} l 320 300 l 330 340 l S"
    before = drawn_on(printed(CLAUSES), CLAUSES[11], line.format(320))
    after = drawn_on(printed(["Fees", *CLAUSES]), CLAUSES[11], line.format(middle))
    assert pairs(before, after)[-1].verdict == verdict


def test_a_speck_that_is_no_word_is_outlined_on_both_pages():
    before = printed(CLAUSES)
    found = pairs(before, drawn_on(before, CLAUSES[5], "300 638 1 1 re f"))
    assert [each.verdict for each in found] == ["same", "changed", "same"]
    assert found[1].before.marks == found[1].after.marks
    assert [kind for kind, *_ in marks(found[1].after)] == ["area"]


def test_new_removed_and_moved_pages_disturb_no_others():
    found = pairs(pdf("Ant", "Bee", "Cow", "Dog", "Elk"), pdf("Elk", "Ant", "Cow", "Fox", "Dog"))
    assert verdicts(found) == [
        ("same", 5, 1),
        ("same", 1, 2),
        ("removed", 2, None),
        ("same", 3, 3),
        ("new", None, 4),
        ("same", 4, 5),
    ]
    assert [each.after.number for each in found if each.is_moved] == [1]


def test_pages_after_a_new_one_differ_only_in_their_numbers():
    found = pairs(printed(CLAUSES), printed(["Ant", "Bee", "Cow", "Dog", *CLAUSES]))
    assert [each.verdict for each in found] == ["new", *["renumbered"] * 3]


def test_a_changed_footer_is_outlined_on_every_page_even_beside_its_number():
    found = pairs(printed(CLAUSES), printed(["Fees", *CLAUSES], "_Draft, page {} of {}"))
    assert {each.verdict for each in found} == {"changed"}
    assert [kind for kind, *_ in marks(found[1].after)] == ["words"]


def test_a_figure_in_a_footer_is_not_taken_for_a_page_number():
    [pair] = pairs(pdf("Terms\n_Version 1"), pdf("Terms\n_Version 2"))
    assert pair.verdict == "changed"


def test_a_footnote_that_the_text_flows_past_is_no_change():
    before = pdf("Ant\nBee\nCow\nSee the annex", "Dog\nElk")
    found = pairs(before, pdf("Fox\nAnt\nBee\nSee the annex", "Cow\nDog\nElk"))
    assert [each.verdict for each in found] == ["changed", "reflowed"]
    assert len(found[0].after.marks) == 1


def test_scanned_and_blank_pages_are_paired_by_their_looks():
    found = pairs(pdf("", SCAN), pdf("Cover", "", SCAN))
    assert verdicts(found) == [("new", None, 1), ("same", 1, 2), ("same", 2, 3)]


def test_outlines_turn_with_the_page():
    [pair] = pairs(pdf("Pay 30", rotation=90), pdf("Pay 90", rotation=90))
    [(_, box)] = pair.after.marks
    assert box.left > 0.8
    assert box.bottom < 0.2


def test_a_changed_field_of_a_form_is_found():
    [pair] = pairs(pdf("Fee", field="30"), pdf("Fee", field="90"))
    assert {kind for kind, _ in pair.after.marks} == {"area"}


def test_a_page_with_a_field_is_never_taken_for_reflow():
    before = pdf("Ant\nBee", "Cow", field="30")
    found = pairs(before, pdf("Fox\nAnt", "Bee\nCow", field="90"))
    assert [each.verdict for each in found] == ["changed", "changed"]


def test_too_many_pages_are_refused():
    with pytest.raises(LimitExceeded, match="201 pages"):
        pairs(pdf("Ant"), pdf(*["Ant"] * 201))


def deck(*titles):
    """Return a deck and its PDF. A title in brackets is that of a hidden slide."""
    presentation = pptx.Presentation()
    for title in titles:
        slide = presentation.slides.add_slide(presentation.slide_layouts[5])
        slide.shapes.title.text = title.strip("()")
        if title.startswith("("):
            slide.element.set("show", "0")
    return Package(saved(presentation)), pdf(*(x for x in titles if not x.startswith("(")))


def test_hidden_slides_keep_their_numbers_and_are_never_called_the_same():
    old, before = deck("(Aims)", "Costs", "Risks", "Plan for 2027")
    new, after = deck("(Aims)", "(Costs)", "Team", "Risks", "Plan for 2028")
    found = pairs(before, after, (old, new))
    assert verdicts(found) == [
        ("hidden", 1, 1),
        ("changed", 2, 2),
        ("new", None, 3),
        ("same", 3, 4),
        ("changed", 4, 5),
    ]
    assert [each.after.position for each in found] == [None, None, 1, 2, 3]
