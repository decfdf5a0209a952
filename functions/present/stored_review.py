"""Writes a review's overview as JSON, with the changes that it shows, and reads it back."""

from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter

from functions.present.cards import Card
from functions.present.overview import Overview
from functions.present.review import Review
from ontology.edits import EditKind
from ontology.plan import FileDiff, Values
from ontology.store.read.reader import Reader
from ontology.store.records.change_json import change_fields, change_from
from ontology.values import to_wire


@dataclass(frozen=True)
class _StoredCard:
    change: tuple[EditKind, str, Any, Values | None, Values | None]
    diffs: dict[str, FileDiff]


@dataclass(frozen=True)
class _StoredReview:
    overview: Overview
    cards: dict[int, _StoredCard]


_stored_reviews = TypeAdapter(_StoredReview)


def review_as_json(review: Review) -> str:
    """Return the review's overview, and the cards that it shows, as JSON."""
    shown = set(review.overview.positions)
    cards = {card.position: _stored(card) for card in review.cards if card.position in shown}
    return to_wire(_StoredReview(review.overview, cards)).decode()


def review_from_json(text: str, reader: Reader) -> tuple[Overview, dict[int, Card]]:
    """Return a stored overview, and the cards that it shows by their positions."""
    stored = _stored_reviews.validate_json(text)
    return stored.overview, {
        position: Card(position, change_from(*each.change, reader), each.diffs)
        for position, each in stored.cards.items()
    }


def odd_count_in(text: str) -> int:
    """Return how many changes of a stored review are odd."""
    return _stored_reviews.validate_json(text).overview.odd_count


def _stored(card: Card) -> _StoredCard:
    change = card.change
    values = change_fields(change)
    return _StoredCard(values, dict(card.diffs or {}))
