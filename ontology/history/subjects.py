"""Selects the stored changes that are about one object, or about any object of a type."""

from dataclasses import dataclass, replace
from typing import Any

import sqlalchemy as sa

from ontology.history.former_keys import ObjectKeys
from ontology.plan import Change
from ontology.schema.links import Link
from ontology.schema.model import Schema
from ontology.store.db.tables import FAR_END, IS_LINK, actions, changes
from ontology.values import to_record

Clause = sa.ColumnElement[bool]


@dataclass(frozen=True)
class Subject:
    """An object whose history is asked for or, if `keys.present` is None, a whole type.

    A change of a many-to-many link is stored once, under one end. It is about the other end too.
    """

    keys: ObjectKeys
    schema: Schema

    def conditions(self) -> list[Clause]:
        """Return conditions that together select the object's changes. An index serves each."""
        from_others = (
            _leads_to(link, key) & when
            for link in self._links_to_it
            for key, when in self.keys.spans()
        )
        return [self.keys.condition(), *from_others]

    def in_actions(self) -> Clause:
        """Return the condition that selects the actions with a change about the subject."""
        numbers = sa.select(changes.c.action_number)
        if self.keys.present is not None:
            return actions.c.number.in_(sa.union_all(*map(numbers.where, self.conditions())))
        links = (
            numbers.where(IS_LINK, changes.c.type == x.source.name, _has(FAR_END, f'{{"{x.name}":'))
            for x in self._links_to_it
        )
        is_counted = _has(actions.c.counts, f'"{self.keys.type}":{{')
        return sa.or_(is_counted, *map(actions.c.number.in_, links))

    def own_view(self, change: Change, number: int) -> Change | None:
        """Return a change of this action as seen from the subject, or None if not about it."""
        turned = (
            _turned(change, link)
            for link in self._links_to_it
            if change.type == link.source.name and link.name in change.far_end
        )
        return next((each for each in (change, *turned) if self._is_own(each, number)), None)

    def _is_own(self, change: Change, number: int) -> bool:
        is_about_key = self.keys.present is None or change.key in self.keys.at(number)
        return change.type == self.keys.type and is_about_key

    @property
    def _links_to_it(self) -> list[Link]:
        """The many-to-many links that lead to the type, in whichever direction is declared."""
        links = (link for each in self.schema for link in each.links.values())
        return [x for x in links if x.reference is None and x.target.name == self.keys.type]


def _leads_to(link: Link, key: Any) -> Clause:
    """Return the condition for the changes of a link that lead from another object to this key."""
    c = changes.c
    far_end = to_record({link.name: key})
    leads = IS_LINK & (c.type == link.source.name) & FAR_END.in_([far_end])
    return leads & (c.key != to_record(key)) if link.source is link.target else leads


def _turned(change: Change, link: Link) -> Change:
    """Return the change of a link as its other end would record it."""
    values = {link.reverse.name if link.reverse else str(link): change.key}
    side = "after" if change.kind == "link" else "before"
    turned: dict[str, Any] = {
        "type": link.target.name,
        "key": change.far_end[link.name],
        side: values,
    }
    return replace(change, **turned)


def _has(text: sa.ColumnElement[str], part: str) -> Clause:
    """Return the condition that a text contains a part. SQLite's LIKE would ignore its case."""
    return sa.func.replace(text, part, "") != text
