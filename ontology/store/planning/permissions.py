"""Checks a user's changes against their grants, when a plan is made and as it is written."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ontology.edits import Draft
from ontology.errors import NotPermitted, listing
from ontology.plan import Change, Names, Plan, Target, files_in, link_of
from ontology.query.predicates import EVERYTHING, Predicate
from ontology.schema.access import NOTHING
from ontology.schema.model import TypeSchema
from ontology.store.planning.integrity import by_type
from ontology.store.planning.redaction import Redactor
from ontology.store.read.reader import Reader

Need = tuple[str, TypeSchema, str | None]
"""A right that a change needs: an ability, a type, and a property, or None for the object."""


@dataclass(frozen=True)
class Permissions:
    """Checks what the reader's user may do through one action. A refusal is `NotPermitted`."""

    reader: Reader
    action: str

    def check_drafts(self, drafts: Iterable[Draft]) -> None:
        """Refuse the edits that no grant could allow, before any stored value is loaded.

        A hidden property cannot be assigned even the value that it has, or guessing would reveal
        it.
        """
        assigned: dict[Need, list[Any]] = defaultdict(list)
        for draft in drafts:
            for name in (None, *draft.values):
                if draft.kind == "edit" or name is None or draft.values[name] is not None:
                    assigned[draft.kind, draft.type, name].append(draft.key)
        for need, keys in assigned.items():
            ability, type_schema, name = need
            if ability == "edit" and name:
                seen = self.reader.existing(type_schema, keys)
                self._require(need, seen, self.reader.access.mask(type_schema, name))
            elif ability != "edit" and self._writable(need) is NOTHING:
                raise self._refusal(need, keys)

    def check_cascade(self, type_schema: TypeSchema, foreign_key: str, keys: list[Any]) -> None:
        """Refuse a cascade to objects on which the user cannot read the foreign key."""
        readable = self.reader.access.readable(type_schema, foreign_key)
        if len(self.reader.keys_where(type_schema, keys, readable)) < len(keys):
            raise self._hidden_cascade_refusal()

    def check_before(self, plan: Plan) -> None:
        """Check the edits, deletes and links against the objects as they are before the plan."""
        access = self.reader.access
        for need, keys in self._needs(plan, unless="create").items():
            _, type_schema, name = need
            shown = access.readable(type_schema, name) if name else access.visible(type_schema)
            self._require(need, keys, shown)
            self._require(need, keys, self._writable(need))
        self._check_links(plan.changes, [each for each in plan.changes if each.is_link])

    def check_after(self, plan: Plan) -> None:
        """Check the creates, edits and new links against the objects as the plan leaves them.

        Call this once the plan is written, so that the database itself judges the new values.
        """
        for need, keys in self._needs(plan, unless="delete").items():
            self._require(need, keys, self._writable(need), " with these values")
        created = {each.target for each in plan.changes if each.kind == "create"}
        self._check_link_rights([c for c in plan.changes if c.kind == "link"], exempt=created)

    def check_files(self, plan: Plan) -> None:
        """Raise `InvalidValue` if the plan assigns a stored file that the user may not read."""
        uploaded = {each.source for each in plan.uploads}
        for media in files_in(plan.changes):
            if media.source not in uploaded:
                self.reader.check_source(media)

    def concealing(self, plan: Plan) -> Plan:
        """Return the plan as its user may see it. `Plan.revealed` gives the whole plan back.

        A value that they may not read becomes None.
        """
        unreadable = self._unreadable_values(plan)
        shown_changes = []
        concealed = {}
        for whole in plan.changes:
            shown = whole.without(unreadable.get(whole.target, ()))
            shown_changes.append(shown)
            if shown is not whole:
                concealed[whole.target] = shown, whole
        return replace(plan, changes=shown_changes, concealed=concealed)

    def _unreadable_values(self, plan: Plan) -> Names:
        """Return, for each changed object, the properties whose values the user may not read."""
        hidden: dict[Target, set[str]] = defaultdict(set)
        for type_schema, changes in by_type(plan.changes, self.reader).items():
            for name in type_schema.properties:
                mask = self.reader.access.mask(type_schema, name)
                if mask is EVERYTHING:
                    continue
                keys = [key for key, each in changes.items() if name in (each.before or ())]
                for key in set(keys) - self.reader.keys_where(type_schema, keys, mask):
                    hidden[type_schema.name, key].add(name)
                for each in changes.values():
                    if each.kind == "create" and name in plan.automatic.get(each.target, ()):
                        hidden[each.target].add(name)
        return hidden

    def _needs(self, plan: Plan, unless: str) -> dict[Need, list[Any]]:
        """Return the keys that need each right, leaving out changes of the kind `unless`."""
        needs: dict[Need, list[Any]] = defaultdict(list)
        for change in plan.changes:
            if not change.is_link and change.kind != unless:
                type_schema = self.reader.schema.type_named(change.type)
                for name in (None, *_written_by_user(change, type_schema, plan.automatic)):
                    needs[change.kind, type_schema, name].append(change.key)
        return needs

    def _check_links(self, changes: Sequence[Change], links: list[Change]) -> None:
        """Check that the user sees both ends of each link, and may change it."""
        ends: dict[TypeSchema, set[Any]] = defaultdict(set)
        created_or_deleted = {each.target for each in changes if each.kind in ("create", "delete")}
        for link, pair in (link_of(each, self.reader.schema) for each in links):
            for type_schema, key in zip((link.source, link.target), pair, strict=True):
                if (type_schema.name, key) not in created_or_deleted:
                    ends[type_schema].add(key)
        if any(
            self.reader.existing(type_schema, keys) != keys for type_schema, keys in ends.items()
        ):
            raise self._hidden_cascade_refusal()
        self._check_link_rights(links, exempt=created_or_deleted)

    def _check_link_rights(self, links: list[Change], exempt: set[Target]) -> None:
        """Check that the user may edit one end of each link, unless an end is in `exempt`.

        The exempt objects are those that the plan creates or deletes.
        """
        keys_by_link = defaultdict(list)
        for link, pair in (link_of(each, self.reader.schema) for each in links):
            if not {(link.source.name, pair[0]), (link.target.name, pair[1])} & exempt:
                keys_by_link[link].append(pair)
        for link, keys in keys_by_link.items():
            near: Need = "edit", link.source, link.name
            far: Need = "edit", link.target, link.reverse.name if link.reverse else str(link)
            sources = self.reader.keys_where(
                link.source, {a for a, _ in keys}, self._writable(near)
            )
            targets = self.reader.keys_where(link.target, {b for _, b in keys}, self._writable(far))
            if refused := [a for a, b in keys if a not in sources and b not in targets]:
                raise self._refusal(near, refused)

    def _writable(self, need: Need) -> Predicate:
        return self.reader.access.writable(*need, self.action)

    def _require(self, need: Need, keys: Iterable[Any], where: Predicate, how: str = "") -> None:
        """Refuse unless every object with one of these keys meets the condition."""
        if where is not EVERYTHING:
            allowed = self.reader.keys_where(need[1], keys, where)
            if refused := [key for key in keys if key not in allowed]:
                raise self._refusal(need, refused, how)

    def _refusal(self, need: Need, keys: Sequence[Any], how: str = "") -> NotPermitted:
        ability, type_schema, name = need
        redactor = Redactor(self.reader)
        objects = listing(list(dict.fromkeys(redactor.label(type_schema, key) for key in keys)), 3)
        if name is None:
            what = f"{ability} {objects}"
        elif redactor.shows(type_schema.name, name):
            what = f"set {name} on {objects}"
        else:
            what = f"set a hidden property on {objects}"
        grants = (
            g for g in type_schema.cls.__access__ if g.role in self._roles and ability in g.can
        )
        others = sorted({action for grant in grants for action in grant.via or ()} - {self.action})
        mend = f"Try the action {listing(others)}" if others else "Ask someone who is"
        refused = f"{self._user} is not permitted to {what}{how}"
        return NotPermitted(f"{refused}. Nothing was changed. {mend}.")

    def _hidden_cascade_refusal(self) -> NotPermitted:
        return NotPermitted(
            f"These edits would cascade to objects that {self._user} is not permitted to change. "
            "Nothing was changed. Leave the delete out, or ask the owner."
        )

    @property
    def _user(self) -> str:
        return self.reader.access.user.name if self.reader.access.user else "The owner"

    @property
    def _roles(self) -> frozenset[str]:
        return self.reader.access.user.roles if self.reader.access.user else frozenset()


def _written_by_user(change: Change, type_schema: TypeSchema, automatic: Names) -> Iterator[str]:
    """Yield the properties that the user's edit sets, as opposed to a default or an `onupdate`."""
    for name, value in (change.after or {}).items():
        subject = type_schema.property_named(name)
        if change.kind == "create" and (value is None or subject is type_schema.key):
            continue
        has_rule = subject.has_default or subject in type_schema.onupdate_properties
        if not (has_rule and name in automatic.get(change.target, ())):
            yield name
