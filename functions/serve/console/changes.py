"""Chooses what a page shows of a review: its summary, or a page of its table or of its cards."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from fastapi import Query
from pydantic import BaseModel, Field

from functions.present.cards import Card
from functions.present.change_table import Column, example_rows, matching, sorted_by, table_rows
from functions.present.overview import Overview
from functions.present.review import Review
from functions.present.spreads import spreads_of
from functions.recent import Recent
from functions.serve.console.templating import PAGE_SIZE
from ontology.history.entries import Entry
from ontology.values import to_wire

_reviews: Recent[Review] = Recent(most=4)


class Place(BaseModel):
    """Which changes of an entry to show, and how. With no field, a large entry shows its groups."""

    group: int | None = None
    page: Annotated[int, Field(gt=0)] | None = None
    view: Literal["table", "cards"] | None = None
    """By default, many changes are a table, unless they store files."""
    search: Annotated[str, Field(max_length=500)] = ""
    only: str = ""
    """The one type and property to list, as in "Product.price"."""
    sort: Column | None = None
    descending: bool = False


AtPlace = Annotated[Place, Query()]


def review_of(entry: Entry) -> Review:
    """Return an entry's review. The last large ones are kept for their other pages."""
    review = Review.of_entry(entry, entry.diffs)
    if not review.is_large:
        return review
    # The key covers all that the visitor is shown, so no one gets a review of what they cannot see.
    shown = entry.id, entry.changes, entry.diffs, entry.differences, [*entry.renamed.items()]
    key = hashlib.sha256(to_wire(shown)).digest()
    if known := _reviews.get(key):
        return known
    _reviews.add(key, review)
    return review


def changes_at(review: Review, place: Place) -> dict[str, Any]:
    """Return the variables of changes.html for one page of a review."""
    if review.is_large and place == Place():
        examples = {card.position: card for card in review.cards}
        return {"review": review, **summary_of(review.overview, examples)}
    cards = review.cards_of(place.group)
    has_files = any(card.diffs for card in cards)
    view = place.view or ("table" if review.is_large and not has_files else "cards")
    shown = _table(review, cards, place) if view == "table" else _page_of(cards, place)
    return {
        "review": review,
        "place": place,
        "is_summary": False,
        "view": view,
        "group_size": len(cards),
        **shown,
    }


def summary_of(overview: Overview, examples: Mapping[int, Card]) -> dict[str, Any]:
    """Return the variables of changes.html for a summary, given the cards at its positions."""
    return {
        "place": Place(),
        "is_summary": True,
        "overview": overview,
        "examples": examples,
        "example_rows": [example_rows(group, examples) for group in overview.groups],
    }


def _table(review: Review, cards: Sequence[Card], place: Place) -> dict[str, Any]:
    rows = table_rows(review, cards)
    properties = sorted({each.qualified_name for each in rows})
    if place.only:
        rows = [each for each in rows if each.qualified_name == place.only]
    rows = list(matching(rows, place.search))
    if place.sort:
        rows = sorted_by(rows, place.sort, descending=place.descending)
    groups = review.groups if place.group is None else review.groups[place.group :][:1]
    spreads = spreads_of(groups, place.only) if cards else []
    return {"properties": properties, "spreads": spreads, **_page_of(rows, place)}


def _page_of(items: Sequence[object], place: Place) -> dict[str, Any]:
    start = ((place.page or 1) - 1) * PAGE_SIZE
    return {"listed": items[start : start + PAGE_SIZE], "start": start, "total": len(items)}
