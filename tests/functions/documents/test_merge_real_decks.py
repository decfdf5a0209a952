"""Merging decks that PowerPoint made."""

import random
import re

import pytest

from deck_edits import random_edit
from deck_views import view_of
from functions import documents
from merged_decks import edit, merged
from office_files import parts


def unrelated_edits(data, chance):
    while True:
        one, other = random_edit(data, chance), random_edit(data, chance)
        if one.is_unrelated_to(other) and "copy_slide" not in (one.name, other.name):
            return one, other


@pytest.mark.filterwarnings("ignore:Unknown extension")
def test_unrelated_edits_both_survive(corpus):
    chance = random.Random(1)
    # python-pptx opens no Strict file, and drops a link to a place, such as "#_ftn1".
    decks = [each.read_bytes() for each in sorted(corpus.glob("*.pptx"))]
    decks = [x for x in decks if not re.search(b'purl.oclc|Target="#', b"".join(parts(x).values()))]
    for base in chance.sample(decks, min(len(decks), 2)):
        one, other = unrelated_edits(base, chance)
        ours, theirs = one.apply(base), other.apply(base)
        in_either_order = view_of(other.apply(ours)), view_of(one.apply(theirs))
        assert view_of(merged(base, ours, theirs)) in in_either_order, (one.name, other.name)


def smartart_in(corpus):
    """Return a deck that has SmartArt with a drawn copy, and two of the diagram's passages."""
    for data in (each.read_bytes() for each in sorted(corpus.glob("*.pptx"))):
        if any("diagrams/drawing" in name for name in parts(data)):
            found = [each for each in documents.passages(data) if "SmartArt" in each.address]
            if len(found) > 1:
                return data, found[0], found[1]
    pytest.skip("no deck has SmartArt with text")


def test_different_items_of_smartart_merge_in_its_data_and_its_drawn_copy(corpus):
    base, first, second = smartart_in(corpus)
    ours = documents.set_text(base, {first.address: "Ours"})
    theirs = documents.set_text(base, {second.address: "Theirs"})
    contents = parts(merged(base, ours, theirs).data)
    having_both = [x for x in contents if b">Ours<" in contents[x] and b">Theirs<" in contents[x]]
    assert sorted(re.sub(r"\d", "", each) for each in having_both) == [
        "ppt/diagrams/data.xml",
        "ppt/diagrams/drawing.xml",
    ]


def test_deleted_smartart_leaves_no_text_behind(corpus):
    original, first, _ = smartart_in(corpus)
    base = documents.set_text(original, {first.address: "Secret"})

    def delete(slides):
        for ids in (x for slide in slides for x in slide.element.findall(".//{*}relIds")):
            frame = next(ids.iterancestors("{*}graphicFrame"))
            frame.getparent().remove(frame)

    theirs = documents.set_text(base, {"slide 1, notes": "Theirs"})
    assert b"Secret" not in b"".join(parts(merged(base, edit(base, delete), theirs).data).values())
