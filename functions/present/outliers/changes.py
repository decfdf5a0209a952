"""Examines changes of one kind and type, property by property."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from functions.present.cards import Card
from functions.present.outliers import faults
from functions.present.outliers.files import check_files
from functions.present.outliers.rarity import FEWEST_COMPARED, HANDFUL
from functions.present.outliers.relations import check_relations
from functions.present.outliers.series import Findings, Pair, Series
from functions.present.outliers.values import check_deleted, check_presence, check_values
from ontology.media import Media
from ontology.values import NewKey


def examine(cards: Sequence[Card]) -> Findings:
    """Return what is odd and what is shared among cards of one kind and type."""
    findings, change = Findings(), cards[0].change
    properties = [Series(name, pairs, findings) for name, pairs in _pairs_by_property(cards)]
    everyone = [Pair(card.position, None, None) for card in cards]
    for series in properties:
        if change.is_link:
            series.flag_rare(
                faults.RARE_VALUE, lambda pair: repr(pair.after), "linked to {}".format
            )
        elif change.kind == "delete":
            check_deleted(series)
        else:
            check_values(series, is_edit=change.kind == "edit")
        if change.kind != "delete" and len(cards) >= FEWEST_COMPARED:
            check_presence(series, everyone, "changed" if change.kind == "edit" else "present")
    if change.kind in ("create", "edit"):
        check_relations(properties)
        for name, pairs in _files_by_property(cards):
            check_files(Series(name, pairs, findings))
    _drop_everyday_faults(findings, len(cards))
    return findings


def _drop_everyday_faults(findings: Findings, total: int) -> None:
    """If everyday faults mark many changes, drop the commonest, so that the rest are noticed."""
    cards_by_fault = defaultdict(set)
    for (card, name, _), reason in findings.reasons.items():
        if reason.fault in faults.EVERYDAY:
            cards_by_fault[name, reason.fault].add(card)
    kept = set()
    marked: set[int] = set()
    for fault, cards in sorted(cards_by_fault.items(), key=lambda each: len(each[1])):
        if len(cards) <= HANDFUL or len(marked) + len(cards - marked) <= total / 4:
            kept.add(fault)
            marked |= cards
    dropped = cards_by_fault.keys() - kept
    findings.reasons = {
        at: reason
        for at, reason in findings.reasons.items()
        if (reason.property, reason.fault) not in dropped
    }


def _pairs_by_property(cards: Sequence[Card]) -> Iterator[tuple[str, list[Pair]]]:
    pairs = defaultdict(list)
    for card in cards:
        before, after = card.change.before or {}, card.change.after
        if after is None:
            before, after = {}, before
        for name, value in after.items():
            # An edit with nothing on either side is of a property that is hidden from the viewer.
            if value is not None or before.get(name) is not None or card.change.kind != "edit":
                pairs[name].append(Pair(card.position, before.get(name), value))
    keys = [card.change.key for card in cards]
    for name, found in pairs.items():
        # A serial number says nothing by its size, and a key that is yet to be made has no value.
        is_serial = isinstance(keys[0], int) and [pair.after for pair in found] == keys
        if not is_serial and not any(isinstance(pair.after, NewKey) for pair in found):
            yield name, found


def _files_by_property(cards: Sequence[Card]) -> Iterator[tuple[str, list[Pair]]]:
    pairs = defaultdict(list)
    for card in cards:
        if any(isinstance(value, Media) for value in (card.change.after or {}).values()):
            for row in card.rows:
                if isinstance(row.after, Media):
                    pairs[row.name].append(Pair(card.position, None, row))
    yield from pairs.items()
