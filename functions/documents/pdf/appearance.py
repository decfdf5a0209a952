"""Finds where two pages look different, by drawing both small."""

from __future__ import annotations

from contextlib import closing
from typing import TYPE_CHECKING, Any

from functions.documents.pdf.reading import Page, open_pdf

if TYPE_CHECKING:
    from PIL.Image import Image

_LONGER_SIDE = 500
_LEAST_VISIBLE_STEP = 8  # Of the 255 steps of red, green or blue.
_PLACES = (
    ("at the top left", "at the top", "at the top right"),
    ("on the left", "in the middle", "on the right"),
    ("at the bottom left", "at the bottom", "at the bottom right"),
)


def visible_changes(before: bytes, after: bytes, pairs: list[tuple[Page, Page]]) -> dict[int, str]:
    """Return a phrase for each pair of pages that look different, by the new page's number."""
    changes = {}
    with open_pdf(before) as old_document, open_pdf(after) as new_document:
        for old, new in pairs:
            was = _drawn(old_document, old.number, new.rotation)
            now = _drawn(new_document, new.number, new.rotation)
            if where := _where_different(was, now):
                changes[new.number] = f"looks different {where}"
    return changes


def _drawn(document: Any, number: int, rotation: int) -> Image:
    """Draw a page as a viewer does, with its annotations and the values of its fields."""
    with closing(document[number - 1]) as page:
        page.set_rotation(rotation)
        # Half a pixel less, since PDFium rounds up and a float may come out just over.
        scale = (_LONGER_SIDE - 0.5) / max(page.get_size())
        picture: Image = page.render(scale=scale).to_pil().convert("RGB")
        return picture


def _where_different(old: Image, new: Image) -> str | None:
    from PIL import ImageChops

    if old.size != new.size:
        return "in its proportions"
    difference = ImageChops.difference(old, new)
    box = difference.point(lambda step: 255 * (step >= _LEAST_VISIBLE_STEP)).getbbox()
    if not box:
        return None
    left, top, right, bottom = box
    if bottom - top > new.height / 2:
        return "over much of the page"
    row = 3 * (top + bottom) // (2 * new.height)
    column = 3 * (left + right) // (2 * new.width)
    return _PLACES[row][column]
