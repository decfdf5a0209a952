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
from functions.serve.console.review.object_titles import object_titles
from functions.serve.console.templating import PAGE_SIZE
from functions.serve.console.visitor import Visitor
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


def changes_at(visitor: Visitor, review: Review, place: Place) -> dict[str, Any]:
    """Return the variables of changes.html for one page of a review."""
    if review.is_large and place == Place():
        examples = {card.position: card for card in review.cards}
        return {"review": review, **summary_of(visitor, review.overview, examples)}
    cards = review.cards_of(place.group)
    has_files = any(card.diffs for card in cards)
    view = place.view or ("table" if review.is_large and not has_files else "cards")
    shown = (
        _table(visitor, review, cards, place) if view == "table" else _cards(visitor, cards, place)
    )
    return {
        "review": review,
        "place": place,
        "is_summary": False,
        "view": view,
        "odd_count": len(review.reasons),
        "group_size": len(cards),
        **shown,
    }


def summary_of(
    visitor: Visitor, overview: Overview, examples: Mapping[int, Card]
) -> dict[str, Any]:
    """Return the variables of changes.html for a summary, given the cards at its positions."""
    return {
        "place": Place(),
        "is_summary": True,
        "overview": overview,
        "odd_count": overview.odd_count,
        "examples": examples,
        "object_titles": object_titles(visitor, (examples[at] for at in overview.positions)),
        "example_rows": [example_rows(group, examples) for group in overview.groups],
    }


def _cards(visitor: Visitor, cards: Sequence[Card], place: Place) -> dict[str, Any]:
    page = _page_of(cards, place)
    return {"object_titles": object_titles(visitor, page["listed"]), **page}


def _table(visitor: Visitor, review: Review, cards: Sequence[Card], place: Place) -> dict[str, Any]:
    rows = table_rows(review, cards)
    properties = sorted({each.qualified_name for each in rows})
    if place.only:
        rows = [each for each in rows if each.qualified_name == place.only]
    if place.search:
        rows = list(matching(rows, place.search, object_titles(visitor, cards)))
    if place.sort:
        rows = sorted_by(rows, place.sort, descending=place.descending)
    groups = review.groups if place.group is None else review.groups[place.group :][:1]
    spreads = spreads_of(groups, place.only) if cards else []
    page = _page_of(rows, place)
    titles = object_titles(visitor, (each.card for each in page["listed"]))
    return {"properties": properties, "spreads": spreads, "object_titles": titles, **page}


def _page_of(items: Sequence[object], place: Place) -> dict[str, Any]:
    start = ((place.page or 1) - 1) * PAGE_SIZE
    return {"listed": items[start : start + PAGE_SIZE], "start": start, "total": len(items)}
