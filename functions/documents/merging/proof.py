"""Proves that a merged file has both sides' changes, and nothing else. It trusts no merger.

Going from the target to the result must be what the source did, and going from the source to the
result must be what the target did, apart from what both did. A change that was dropped or put in
the wrong place shows in the second as its own reversal, and an invented one shows in both.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from functions.documents.checking import new_problems
from functions.documents.compare.changes import Difference
from functions.documents.comparing import differences_between
from functions.documents.formats import Kind
from functions.documents.merging.facts import Fact, Facts, is_counted, with_texts_joined
from functions.documents.merging.saving import is_restated, without_records_of_saving
from functions.documents.merging.three_way import ThreeWay
from functions.documents.opc.package import Package
from functions.documents.problems import Problem
from functions.documents.slides.merging import proving as decks
from functions.documents.word.merging import proving as documents
from functions.documents.workbook.merging import proving as workbooks

_COMPARERS = {"deck": decks.changes_to_prove, "document": documents.changes_to_prove}
_LONGEST_SHOWN = 80
_NOT_KEPT = "a change here could not be combined with the other version"
_UNMEANT = "combining the two would make a change here that neither made"


class Side:
    """One of the two edited versions, with what it changed."""

    def __init__(self, base: Package, package: Package) -> None:
        self.package = package
        self.changes = _changes(base, package)
        self.is_changed = bool(
            self.changes or differences_between(*map(without_records_of_saving, (base, package)))
        )
        """It is true even if the only changes are those that the proof passes over."""
        self.is_restated = is_restated(package, base)
        self._by_place = {(each.location, each.kind): each.after for each in self.changes}

    def at(self, change: Difference) -> str | None:
        """Return what this side made of the place that a change is about."""
        return self._by_place.get((change.location, change.kind))


def prove(three_way: ThreeWay, source: Side, target: Side) -> None:
    """Record as not carried whatever is wrong with the merged file, which is the target now."""
    result = Package(three_way.target.snapshot(), three_way.target.filename)
    for problem in _new_damage(result, source.package, target.package):
        reason = f"combining the two would damage the file. {problem.message}".removesuffix(".")
        three_way.cannot_carry(problem.address, None, reason)
    if three_way.has_failed:
        return
    diffs = source.changes, target.changes, *(_changes(x.package, result) for x in (target, source))
    faults = partial(_faults, kind=result.kind, is_target_restated=target.is_restated)
    lost, unmeant = faults(diffs)
    if not (lost or unmeant):
        return
    if not any(faults([list(with_texts_joined(each)) for each in diffs])):
        return
    for change in {each.location: each for each in lost or unmeant}.values():
        wording = change.shortened(_LONGEST_SHOWN).in_full(with_address=False)
        reason = _NOT_KEPT if lost else f"{_UNMEANT}: {wording}"
        three_way.cannot_carry(change.location, source.at(change), reason, target.at(change))


def _faults(
    diffs: Sequence[Sequence[Difference]], kind: Kind, is_target_restated: bool
) -> tuple[list[Difference], list[Difference]]:
    """Return the sides' changes that the result lacks, and its changes that neither side made.

    The diffs are from the base to the source and to the target, and then from the target and
    from the source to the result.
    """
    has_cells = kind == "workbook"
    every = [Facts(each, has_cells=has_cells) for each in diffs]
    firm = every
    if has_cells:
        firm = [Facts(each, has_cells=True) for each in workbooks.firm_changes(*diffs)]
    elif kind == "document":
        changes = documents.firm_changes(diffs, is_target_restated=is_target_restated)
        firm = [Facts(each, has_cells=False) for each in changes]
    lost: list[Difference] = []
    unmeant: list[Difference] = []
    for side, other in ((0, 1), (1, 0)):
        made, in_result = every[side].counts, every[side + 2].counts
        shared = every[other].counts - every[other + 2].counts
        missing = _not_shared(firm[side].counts - in_result, shared, every[other])
        lost += _lines(firm[side], missing)
        unmeant += _lines(firm[side + 2], firm[side + 2].counts - made)
    return lost, unmeant


def _changes(old: Package, new: Package) -> list[Difference]:
    compare = _COMPARERS.get(old.kind, differences_between)
    return compare(without_records_of_saving(old), without_records_of_saving(new))


def _new_damage(result: Package, source: Package, target: Package) -> list[Problem]:
    """Return the damage that neither side has."""
    damage = [each for each in new_problems(result, target) if each.severity == "damage"]
    not_in_source = new_problems(result, source) if damage else []
    return [each for each in damage if each in not_in_source]


def _not_shared(missing: Counter[Fact], other_missing: Counter[Fact], other: Facts) -> list[Fact]:
    """Return those of a side's missing facts that are not so because the other side has them."""
    return [
        fact
        for fact, count in missing.items()
        if (count > other_missing[fact] if is_counted(fact) else fact not in other.counts)
    ]


def _lines(facts: Facts, faulty: Iterable[Fact]) -> Iterator[Difference]:
    """Yield the lines that are to blame: those that a faulty fact can only have come from."""
    candidates = [facts.changes[each] for each in faulty]
    certain = [each[0] for each in candidates if len(each) == 1]
    yield from certain or (each[0] for each in candidates)
