"""Works out how a refreshed proposal differs from the stale one that it replaces."""

from collections import defaultdict, deque
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ontology.file_diffs import diffs_by_change
from ontology.media import Media
from ontology.plan import Change, Difference, DifferenceKind, FileDiff, Plan, Values
from ontology.schema.model import Schema
from ontology.values import NewKey, to_record

_UNSET = object()


@dataclass(frozen=True)
class Counterparts:
    """What the old and the new plan do to one object or link. A plan that leaves it has None."""

    old: Change | None
    new: Change | None
    ignored: Collection[str] = ()
    """The properties whose values may be unequal although both plans do the same to them."""

    def differences(self) -> Iterator[Difference]:
        """Yield each way in which the two changes differ."""
        old, new = self.old, self.new
        if old is None or new is None:
            if old or new:
                yield Difference("added" if new else "dropped", old, new, [])
            return
        names: dict[DifferenceKind, list[str]] = defaultdict(list)
        for name in _values_of(old) | _values_of(new):
            if name not in self.ignored and (kind := _difference_in(name, old, new)):
                names[kind].append(name)
        for kind, properties in names.items():
            yield Difference(kind, old, new, properties)


@dataclass(frozen=True)
class _Planned:
    """One change of a plan, with its files' diffs and the properties that no code has set."""

    change: Change
    diffs: Mapping[str, FileDiff]
    automatic: Collection[str]


def unlike_counterparts(old: Plan, new: Plan, schema: Schema) -> list[Counterparts]:
    """Return the changes of two plans that differ, paired by their object, hidden values included.

    New objects that have no key yet are paired by their values or, failing that, in their order.
    """
    pairs, olds, news = _paired(_planned(old, schema), _planned(new, schema), by_values=True)
    others, dropped, added = _paired(olds, news, by_values=False)
    return [
        *(Counterparts(None, each.change) for each in added),
        *(Counterparts(each.change, None) for each in dropped),
        *(each for each in (*pairs, *others) if any(each.differences())),
    ]


def as_first_proposed(plan: Plan, earlier: Iterable[Counterparts]) -> Plan:
    """Return a refreshed plan with the old values in place of those that it newly overwrites.

    `earlier` is how it differs from the plan before it. A further refresh that is compared with the
    result goes on telling of each colleague's value that would be lost.
    """
    first_values = {
        each.old.target: {name: (each.old.before or {}).get(name) for name in each.properties}
        for counterparts in earlier
        for each in counterparts.differences()
        if each.kind == "overwrites" and each.old
    }
    changes = [
        replace(each, before=each.before | first_values[each.target])
        if each.before and not each.is_link and each.target in first_values
        else each
        for each in plan.changes
    ]
    return replace(plan, changes=changes)


def _planned(plan: Plan, schema: Schema) -> list[_Planned]:
    changes = plan.revealed().changes
    on_update = {each.name: [x.name for x in each.onupdate_properties] for each in schema}
    return [
        _Planned(
            change,
            diffs,
            {*plan.automatic.get(change.target, ()), *on_update.get(change.type, ())},
        )
        for change, diffs in zip(changes, diffs_by_change(changes, plan.diffs), strict=True)
    ]


def _paired(
    olds: Sequence[_Planned], news: Sequence[_Planned], *, by_values: bool
) -> tuple[list[Counterparts], list[_Planned], list[_Planned]]:
    """Return the pairs of changes with one subject, and the old and new ones that are left."""
    waiting: dict[Hashable, deque[_Planned]] = defaultdict(deque)
    for old in olds:
        waiting[_subject(old, by_values)].append(old)
    pairs, unpaired = [], []
    for new in news:
        if candidates := waiting[_subject(new, by_values)]:
            pairs.append(_counterparts(candidates.popleft(), new))
        else:
            unpaired.append(new)
    return pairs, [old for rest in waiting.values() for old in rest], unpaired


def _subject(planned: _Planned, by_values: bool) -> Hashable:
    """Return a value that is equal for two runs' changes to the same object or link."""
    change = planned.change
    has_no_key = change.kind == "create" and isinstance(change.key, NewKey)
    values = (change.after or {}) if has_no_key and by_values else change.far_end
    known = {name: _comparable(x) for name, x in values.items() if name not in planned.automatic}
    return to_record([change.kind, change.type, _comparable(change.key), known])


def _counterparts(old: _Planned, new: _Planned) -> Counterparts:
    same_edits = {name for name, x in old.diffs.items() if _is_same_edit(x, new.diffs.get(name))}
    return Counterparts(
        old.change, new.change, sorted({*old.automatic, *new.automatic, *same_edits})
    )


def _is_same_edit(old: FileDiff, new: FileDiff | None) -> bool:
    """Return whether two diffs make the same changes, though perhaps to two versions of a file."""
    if new is None or old.is_new or new.is_new or old.fingerprint is None:
        return False
    return all(
        getattr(old, name) == getattr(new, name)
        for name in ("fingerprint", "filename", "derived_from")
    )


def _difference_in(name: str, old: Change, new: Change) -> DifferenceKind | None:
    """Return how two changes of one object differ in a property, or None if they do not."""
    afters = [_comparable((each.after or {}).get(name, _UNSET)) for each in (old, new)]
    befores = [_comparable((each.before or {}).get(name, _UNSET)) for each in (old, new)]
    if afters[0] == afters[1] and befores[0] == befores[1]:
        return None
    if any(isinstance(each, Media) for each in afters):
        return "file"
    return "overwrites" if afters[0] == afters[1] else "values"


def _values_of(change: Change) -> Values:
    return change.after or change.before or {}


def _comparable(value: object) -> object:
    """Return the value, or a constant for a key's placeholder, which is random in each run."""
    return NewKey("") if isinstance(value, NewKey) else value
