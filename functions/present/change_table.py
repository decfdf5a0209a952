"""A review as a table with a row for each value that changes, to be searched and sorted."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from functions.present.cards import Card, Mention, Row
from functions.present.outliers.quantities import quantity_of
from functions.present.overview import GroupOverview
from functions.present.review import Review
from functions.present.values import shortened, text_of
from ontology.media import Media
from ontology.query.folding import folded

Column = Literal["object", "property", "before", "after", "change"]
_LONGEST_MARKED = 1000
_MOST_EXAMPLE_ROWS = 4


@dataclass(frozen=True, slots=True)
class TableRow:
    """One property of one object."""

    card: Card
    row: Row
    reasons: Sequence[str]
    """Why it is odd, if it is."""

    @property
    def qualified_name(self) -> str:
        """The type and the property, as in "Product.price"."""
        return f"{self.card.change.type}.{self.row.name}"

    @property
    def is_revised_text(self) -> bool:
        """Whether both values are texts, and short enough to show with their differences marked."""
        sides = self.row.before, self.row.after
        return all(isinstance(each, str) and len(each) <= _LONGEST_MARKED for each in sides)


def table_rows(review: Review, cards: Iterable[Card]) -> list[TableRow]:
    """Return the rows of some of a review's cards. The odd rows come first."""
    rows: list[TableRow] = []
    for card in cards:
        shown = _rows_of(card)
        names = [row.name for row in shown]
        reasons: dict[str, list[str]] = {}
        for reason in review.reasons.get(card.position, ()):
            name = reason.property if reason.property in names else names[0]
            reasons.setdefault(name, []).append(reason.words)
        rows += (TableRow(card, row, reasons.get(row.name, ())) for row in shown)
    return sorted(rows, key=lambda each: not each.reasons)


def example_rows(group: GroupOverview, cards: Mapping[int, Card]) -> list[TableRow]:
    """Return the rows of a group's examples: of each the odd one, or else the first few."""
    rows: list[TableRow] = []
    for example in group.examples:
        card = cards[example.position]
        odd = [row for row in card.rows if row.name == group.odd_property]
        first, *others = odd or _example_rows_of(card)
        is_said = not odd and rows and example.reasons == rows[0].reasons
        rows.append(TableRow(card, first, () if is_said else example.reasons))
        rows += (TableRow(card, row, ()) for row in others)
    return rows


def _example_rows_of(card: Card) -> list[Row]:
    """Return a card's first few rows or, for a deleted object, one row with all its values."""
    if card.kind != "delete":
        return _rows_of(card)[:_MOST_EXAMPLE_ROWS]
    values = (f"{row.name}: {shortened(_text(row.before))}" for row in card.rows)
    return [Row("", "; ".join(values), None)]


def matching(
    rows: Iterable[TableRow], search: str, titles: Mapping[Mention, str]
) -> Iterator[TableRow]:
    """Yield the rows that have every word of a search, in any case and with any accents.

    `titles` has the titles of the objects that they mention.
    """
    words = folded(search).split()
    for each in rows:
        at, name = each.card.position, each.row.name
        mentions: list[Mention] = [at, (at, name, "before"), (at, name, "after")]
        text = folded(" ".join([*(titles.get(x, "") for x in mentions), *_texts_of(each)]))
        if all(word in text for word in words):
            yield each


def sorted_by(rows: Sequence[TableRow], column: Column, *, descending: bool) -> list[TableRow]:
    """Return the rows in the order of a column. Those with nothing in it always come last."""
    keyed = [(_SORT_KEYS[column](each), each) for each in rows]
    filled = [each for each in keyed if each[0] is not None]
    filled.sort(key=lambda each: each[0], reverse=descending)
    return [each for _, each in filled] + [each for key, each in keyed if key is None]


def _rows_of(card: Card) -> list[Row]:
    return card.rows or [Row("", None, None)]


def _texts_of(each: TableRow) -> Iterator[str]:
    change, row = each.card.change, each.row
    yield from (change.type, text_of(change.key), row.name, row.change_words, *each.reasons)
    yield from (_text(value) for value in (row.before, row.after) if value is not None)
    for shown in row.inside.passages if row.inside else ():
        yield from filter(None, (shown.where, shown.passage.before, shown.passage.after))


def _text(value: object) -> str:
    return value.file.filename if isinstance(value, Media) else text_of(value)


def _value_key(value: object) -> tuple[bool, Any] | None:
    """Return a key that puts numbers and dates in order of size, and then texts by alphabet."""
    if value is None:
        return None
    if quantity := quantity_of(value):
        return False, quantity.as_float(value)
    return True, folded(_text(value))


_SORT_KEYS: dict[Column, Callable[[TableRow], Any]] = {
    "object": lambda each: (each.card.change.type, _value_key(each.card.change.key) or ()),
    "property": lambda each: folded(each.row.name),
    "before": lambda each: _value_key(each.row.before),
    "after": lambda each: _value_key(each.row.after),
    "change": lambda each: size[0] if (size := each.row.size_of_change) else None,
}
