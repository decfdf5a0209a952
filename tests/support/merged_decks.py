"""A small deck for the tests of `merge`, and ways to merge two edits of it."""

from functools import cache
from io import BytesIO

import pptx
import pytest

from deck_views import view_of
from functions import documents
from office_files import saved
from powerpoint import saved_by_powerpoint
from rich_files import briefing


def edit(data, *changes):
    """Return a deck after these changes. Each is given the slides that python-pptx has read."""
    deck = pptx.Presentation(BytesIO(getattr(data, "data", data)))
    for change in changes:
        change(deck.slides)
    return saved(deck)


@cache
def small_briefing():
    """Return the deck `briefing` without the layouts that it does not use, for speed."""
    deck = pptx.Presentation(BytesIO(briefing()))
    for layout in [each for each in deck.slide_layouts if not each.used_by_slides]:
        deck.slide_layouts.remove(layout)
    return saved(deck)


def merged(base, ours, theirs):
    """Return the merge, with their version saved by PowerPoint."""
    return documents.merge(base, ours, saved_by_powerpoint(theirs))


def assert_both_survive(base, ours, theirs):
    """Check that merging two changes by python-pptx is like making one after the other."""
    result = merged(base, edit(base, ours), edit(base, theirs))
    assert view_of(result) == view_of(edit(base, ours, theirs))


def conflicts(base, ours, theirs):
    """Return the conflicts of two versions, which must have some."""
    with pytest.raises(documents.MergeConflict) as raised:
        merged(base, ours, theirs)
    return raised.value.conflicts


def titles(file):
    return [each.shapes.title.text for each in pptx.Presentation(BytesIO(file.data)).slides]
