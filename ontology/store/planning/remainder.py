"""Works out what remains of a plan when some of its objects are left out.

A plan does not record which of its changes the code asked for and which followed from a delete, so
that is read from the foreign keys. A change is kept or left out whole, and never altered.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace

from ontology.errors import Refused, bulleted
from ontology.file_diffs import diffs_by_change
from ontology.plan import Change, Plan, Target, files_in
from ontology.schema.links import Reference
from ontology.store.planning.renames import halved_renames
from ontology.store.planning.subjects import Subject, label_of, objects_in, subject_of
from ontology.store.read.reader import Reader


@dataclass(frozen=True)
class Dependency:
    """A change that cannot be applied without one that is left out, with a sentence on why."""

    change: Change
    why: str


class RestDepends(Refused):
    """Some of the remaining changes cannot be applied without those that are left out."""

    def __init__(self, dependencies: list[Dependency]) -> None:
        heading = (
            "Nothing was applied, since some of the rest depends on what you leave out. Leave "
            "these out too, or reject the proposal:"
        )
        lines = dict.fromkeys(f"{label_of(each.change)}: {each.why}" for each in dependencies)
        super().__init__(bulleted(heading, list(lines)))
        self.dependencies = dependencies


def split(plan: Plan, chosen: Collection[Subject], reader: Reader) -> tuple[Plan, list[Change]]:
    """Return the plan without the chosen objects and links, and the changes that it lost.

    An object's links go with it, and so does whatever only followed from deleting it. Raise
    `RestDepends` if any other change would have to go.
    """
    splitter = _Splitter(plan, set(chosen), reader)
    if dependencies := list(splitter.dependencies()):
        raise RestDepends(dependencies)
    kept = splitter.kept
    paired = zip(plan.changes, diffs_by_change(plan.changes, plan.diffs), strict=True)
    diffs = [x for change, own in paired if not splitter.leaves(change) for x in own.values()]
    sources = {each.source for each in files_in(kept)}
    uploads = [each for each in plan.uploads if each.source in sources]
    return replace(plan, changes=kept, uploads=uploads).with_diffs(diffs), splitter.left_out


class _Splitter:
    """Divides one plan's changes into those that are kept and those that are left out."""

    def __init__(self, plan: Plan, chosen: set[Subject], reader: Reader) -> None:
        self._plan = plan
        self._chosen = chosen
        self._reader = reader
        self._schema = reader.schema
        deletes = {each.target: each for each in plan.changes if each.kind == "delete"}
        self._spared = self._spared_among(deletes)
        """The objects that the plan deletes, and that now stay."""
        self._deleted = {key: each for key, each in deletes.items() if key not in self._spared}
        self.left_out = [each for each in plan.changes if self.leaves(each)]
        self.kept = [each for each in plan.changes if not self.leaves(each)]

    def leaves(self, change: Change) -> bool:
        """Return whether the change is left out."""
        if subject_of(change) in self._chosen:
            return True
        if change.is_link:
            ends = objects_in(change, self._schema)
            is_touched = any(end in self._chosen or end in self._spared for end in ends)
            return is_touched and not any(end in self._deleted for end in ends)
        return change.target in self._spared or self._only_clears(change)

    def dependencies(self) -> Iterator[Dependency]:
        """Yield each kept change that needs one which is left out."""
        yield from self._on_new_objects()
        yield from self._on_released_references()
        yield from self._on_removed_links()
        for change in self.kept:
            for _, target in self._cleared_by(change):
                why = f"It would lose its reference to {self._label(target)}, which is not deleted."
                yield Dependency(change, why)
        for kept, other in halved_renames(self._plan, self.left_out, self._schema):
            yield Dependency(kept, f"It and {label_of(other)} look like the halves of a rename.")

    def _spared_among(self, deletes: dict[Target, Change]) -> set[Target]:
        """Return the chosen deletes, with their cascades unless a kept delete has the same."""
        children = defaultdict(list)
        for target, change in deletes.items():
            for reference, parent in self._references(change.type, change.before):
                if reference.on_delete == "cascade":
                    children[parent].append(target)

        def cascade_from(roots: Iterable[Target], avoiding: Collection[Subject]) -> set[Target]:
            reached = set(roots)
            waiting = list(reached)
            while waiting:
                for child in children[waiting.pop()]:
                    if child not in reached and child not in avoiding:
                        reached.add(child)
                        waiting.append(child)
            return reached

        following = cascade_from(deletes.keys() & self._chosen, avoiding=())
        return following - cascade_from(deletes.keys() - following, avoiding=self._chosen)

    def _only_clears(self, change: Change) -> bool:
        """Return whether an edit does nothing but clear references to objects that now stay."""
        cleared = {reference.property.name for reference, _ in self._cleared_by(change)}
        automatic = {each.name for each in self._schema.types[change.type].onupdate_properties}
        return bool(cleared) and set(change.after or ()) <= cleared | automatic

    def _cleared_by(self, change: Change) -> Iterator[tuple[Reference, Target]]:
        """Yield each reference to an object that now stays, which an ON DELETE rule clears."""
        if change.kind != "edit" or change.after is None:
            return
        for reference, target in self._references(change.type, change.before):
            is_cleared = change.after[reference.property.name] is None
            if is_cleared and reference.on_delete == "clear" and target in self._spared:
                yield reference, target

    def _on_new_objects(self) -> Iterator[Dependency]:
        """Yield the kept changes that refer to an object which is no longer created."""
        created = {each.target: each for each in self.left_out if each.kind == "create"}
        for type_name in {name for name, _ in created}:
            keys = [key for name, key in created if name == type_name]
            # Someone else may have created it meanwhile, which is a reason to leave it out.
            for key in self._reader.existing(self._schema.types[type_name], keys):
                del created[type_name, key]
        for change in (each for each in self.kept if not each.is_link):
            for _, target in self._references(change.type, change.after):
                if target in created:
                    why = f"It refers to {label_of(created[target])}, which would not be created."
                    yield Dependency(change, why)

    def _on_released_references(self) -> Iterator[Dependency]:
        """Yield the kept deletes of objects that a left-out object would go on referring to."""
        holders: dict[Reference, dict[object, Target]] = defaultdict(dict)
        for change in (each for each in self.left_out if not each.is_link):
            for reference, target in self._references(change.type, change.before):
                if target in self._deleted:
                    holders[reference][change.key] = target
        for reference, targets in holders.items():
            holder, name = reference.holder, reference.property.name
            # The stored rows decide, since one that is left out may have changed meanwhile.
            for row in self._reader.rows_with_value(holder.key, targets, [name]):
                key = row[holder.key.name]
                if targets[key] == (reference.target.name, row[name]):
                    why = f"It cannot be deleted while {holder.label(key)} refers to it."
                    yield Dependency(self._deleted[targets[key]], why)

    def _on_removed_links(self) -> Iterator[Dependency]:
        """Yield the kept deletes that remove a chosen link, or are all that changes its end."""
        served = {x for each in self.left_out for x in objects_in(each, self._schema)}
        for change in (each for each in self._plan.changes if each.kind == "unlink"):
            ends = objects_in(change, self._schema)
            if subject_of(change) in self._chosen or (ends - served) & self._chosen:
                why = f"Deleting it removes {label_of(change)}."
                yield from (Dependency(self._deleted[x], why) for x in ends if x in self._deleted)

    def _references(
        self, type_name: str, values: dict[str, object] | None
    ) -> Iterator[tuple[Reference, Target]]:
        """Yield each foreign key that has one of these values, with the object that it names."""
        for reference in self._schema.types[type_name].references:
            if (key := (values or {}).get(reference.property.name)) is not None:
                yield reference, (reference.target.name, key)

    def _label(self, target: Target) -> str:
        return self._schema.types[target[0]].label(target[1])
