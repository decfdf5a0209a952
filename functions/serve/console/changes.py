"""Chooses what a page shows of a review: its summary, or one page of its changes."""

from collections.abc import Mapping
from typing import Annotated, Any

from fastapi import Query
from pydantic import BaseModel, Field

from functions.present.cards import Card
from functions.present.overview import Overview
from functions.present.review import Review
from functions.serve.console.templating import PAGE_SIZE


class Place(BaseModel):
    """Which changes of an entry to show. With no field, a large entry shows its groups."""

    group: int | None = None
    page: Annotated[int, Field(gt=0)] | None = None


AtPlace = Annotated[Place, Query()]


def changes_at(review: Review, place: Place) -> dict[str, Any]:
    """Return the variables of changes.html for one page of a review."""
    if review.is_large and place == Place():
        examples = {card.position: card for card in review.cards}
        return {"review": review, **summary_of(review.overview, examples)}
    cards = review.cards_of(place.group)
    start = ((place.page or 1) - 1) * PAGE_SIZE
    return {
        "review": review,
        "place": place,
        "is_summary": False,
        "cards": cards[start : start + PAGE_SIZE],
        "start": start,
        "total": len(cards),
    }


def summary_of(overview: Overview, examples: Mapping[int, Card]) -> dict[str, Any]:
    """Return the variables of changes.html for a summary, given the cards at its positions."""
    return {"place": Place(), "is_summary": True, "overview": overview, "examples": examples}
