"""A review as lines of text, for the command line and for agents."""

from collections.abc import Iterable, Iterator

from functions.documents.compare.lines import on_one_line
from functions.present.cards import Card, Row
from functions.present.file_text import ALLOWANCES, Allowance, inside_lines
from functions.present.grouping import Group
from functions.present.outliers.rarity import HANDFUL
from functions.present.overview import title_of
from functions.present.review import Review, shares_of
from functions.present.values import contrasted, quoted
from ontology.edits import EditKind
from ontology.errors import counted, listing

_MOST_KEYS = 20
_LINES_A_PIECE = 25
_ODD_SHARE = 0.8
"""How much of a shortened review the odd changes may take."""
_FILE_COST = 5
"""In a shortened review, a change with a file's diff counts as this many changes."""


def review_lines(review: Review, most: int | None = None, room: int | None = None) -> list[str]:
    """Return the changes as text: a large review in groups, with the odd changes first.

    With `most`, a review of more changes than that is shortened. The odd changes are kept, and the
    groups share the room that is left. Fewer of each file's changes are then listed, until the text
    has no more than `room` bytes or lists the fewest.
    """
    if most is None:
        return [line for item in review_items(review) for line in item]
    for allowance in ALLOWANCES:
        if review.is_large or len(review.cards) > most:
            lines = list(_shortened(review, most, allowance))
        else:
            lines = [
                line
                for card in review.cards_of(None)
                for line in _card_lines(review, card, allowance)
            ]
        if room is None or size_of(lines) <= room:
            break
    return lines


def odd_lines(review: Review, most: int) -> list[str]:
    """Return only the first few odd changes as text, or no lines if there are none."""
    odd = [card for group in review.groups if group.stands_out for card in group.cards]
    lines = [line for card in odd[:most] for line in _card_lines(review, card, ALLOWANCES[-1])]
    ending = [f"... and {counted(len(odd) - most, 'more odd change')}."] if odd[most:] else []
    return [f"{title_of('shape', stands_out=True)}:", *lines, *ending] if odd else []


def size_of(lines: Iterable[str]) -> int:
    """Return how many bytes the lines take."""
    return sum(len(line.encode(errors="backslashreplace")) + 1 for line in lines)


def review_items(review: Review) -> Iterator[list[str]]:
    """Yield the whole review in short pieces, for paging. Most pieces are one change each."""
    for card, headings in _in_order(review):
        title, *lines = _card_lines(review, card)
        yield [*headings, title, *lines[:_LINES_A_PIECE]]
        for start in range(_LINES_A_PIECE, len(lines), _LINES_A_PIECE):
            yield lines[start : start + _LINES_A_PIECE]


def _in_order(review: Review) -> Iterator[tuple[Card, list[str]]]:
    """Yield each card in the review's order, with the headings to put above it."""
    if not review.is_large:
        yield from ((card, []) for card in review.cards_of(None))
        return
    for group, headings in _with_headings(review):
        yield group.cards[0], headings
        yield from ((card, []) for card in group.cards[1:])


def _card_lines(review: Review, card: Card, allowance: Allowance | None = None) -> Iterator[str]:
    """Yield a line that names the change, and then why it is odd, its values and its files."""
    change = card.change
    yield f"{card.kind} {change.type} {quoted(change.key)}"
    for reason in review.reasons.get(card.position, ()):
        yield on_one_line(f"  Odd: {reason.words}")
    for row in card.rows:
        yield f"  {row.name}: {_values(change.kind, row)}"
        if row.inside:
            yield from (f"    {line}" for line in inside_lines(row.inside, allowance))
        if caveat := card.caveat_on(row):
            yield f"    {caveat}"


def _shortened(review: Review, most: int, allowance: Allowance) -> Iterator[str]:
    room = most
    unlisted = len(review.cards)
    odd_sizes = [len(group.cards) * _cost(group) for group in review.groups if group.stands_out]
    odd_shares = shares_of(odd_sizes, int(most * _ODD_SHARE))
    for index, (group, headings) in enumerate(_with_headings(review)):
        if room <= 0:
            odd = sum(len(each.cards) for each in review.groups[index:] if each.stands_out)
            ending = f", {odd:,} of them unlike the others" if odd else ""
            yield f"... and {counted(unlisted, 'more change')}{ending}."
            return
        share = odd_shares[index] if group.stands_out else room // (len(review.groups) - index)
        shown = _examples(group, share)
        yield from headings
        yield from (line for card in shown for line in _card_lines(review, card, allowance))
        if others := group.examples[len(shown) :]:
            keys = [quoted(card.change.key) for card in others[:_MOST_KEYS]]
            ending = ", ..." if len(others) > _MOST_KEYS else ""
            yield f"... and {len(others):,} more in this group: {listing(keys, _MOST_KEYS)}{ending}"
        room -= len(shown) * _cost(group)
        unlisted -= len(group.cards)


def _examples(group: Group, share: int) -> list[Card]:
    """Return the cards to show in full. One is enough if all make the same change."""
    if group.likeness != "shape":
        return group.cards[:1]
    return group.examples[: max(share // _cost(group), HANDFUL if group.stands_out else 1)]


def _cost(group: Group) -> int:
    return _FILE_COST if group.cards[0].diffs else 1


def _with_headings(review: Review) -> Iterator[tuple[Group, list[str]]]:
    """Yield each group, with the headings to put above it. The odd groups share one."""
    for index, group in enumerate(review.groups):
        card, title = group.cards[0], title_of(group.likeness, stands_out=group.stands_out)
        if group.stands_out:
            yield group, [] if index else [f"{title}:"]
        else:
            objects = f"{counted(len(group.cards), 'object')} of {card.change.type}"
            yield group, [on_one_line(f"{title}: {card.kind} {objects}, {group.description}")]


def _values(kind: EditKind, row: Row) -> str:
    if kind == "edit":
        return " -> ".join(contrasted(row.before, row.after))
    return quoted(row.before if row.after is None else row.after)
