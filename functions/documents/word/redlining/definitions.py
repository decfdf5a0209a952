"""Gives the new file the styles and lists that its deleted text and former formats refer to."""

from collections.abc import Hashable, Iterable
from copy import deepcopy

from functions.documents.editing.identifiers import unused_numbers
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, qualified, tag_of, word_attribute
from functions.documents.word.definitions import (
    STYLE_USES,
    add_list,
    add_list_definition,
    style_name,
)
from functions.documents.word.parts import ensure_part, have_same_xml, part_of
from functions.documents.word.redlining.formats import format_of


class Definitions:
    """Making this gives the old file's `stories` the new file's ids for styles and lists."""

    def __init__(self, old: Package, new: Package, stories: list[Element]) -> None:
        self._old, self._new = old, new
        self._lost_styles: dict[str, Element] = {}
        self._lost_lists: dict[str, tuple[Element, Element]] = {}
        """The `num` and `abstractNum` of each list that only the old file has, by its new id."""
        styles, lists = self._pair_styles(), self._pair_lists()
        self.has_translated = bool(styles or lists)
        for root in (*stories, *self._lost_styles.values()):
            _translate(root.iter(STYLE_USES) if styles else (), styles)
            _translate(root.iter("{*}numId") if lists else (), lists)

    def bring(self, stories: list[Element]) -> None:
        """Copy to the new file the definitions that these stories use and that it lacks."""
        pending = list(stories) if self._lost_styles or self._lost_lists else []
        while pending:
            for use in list(pending.pop().iter(*STYLE_USES, "{*}numId")):
                id = word_attribute(use) or ""
                if tag_of(use) == "numId" and id in self._lost_lists:
                    root = ensure_part(self._old, self._new, "numbering")
                    instance, definition = self._lost_lists.pop(id)
                    pending.append(definition := add_list_definition(root, definition))
                    add_list(root, instance, definition, id)
                elif tag_of(use) != "numId" and id in self._lost_styles:
                    pending.append(style := self._lost_styles.pop(id))
                    ensure_part(self._old, self._new, "styles").append(style)

    def _pair_styles(self) -> dict[str, str]:
        """Return the new id of each style that has another, as when Word's language differs."""
        old, new = self._roots("styles")
        if old is None:
            return {}
        kept = [] if new is None else new.findall("{*}style")
        ids = {word_attribute(each, "styleId") or "" for each in kept}
        by_name = {style_name(each): word_attribute(each, "styleId") or "" for each in kept}
        renamed = {}
        for style in old.iterfind("{*}style"):
            if (id := word_attribute(style, "styleId") or "") in ids:
                continue
            if style_name(style) in by_name:
                renamed[id] = by_name[style_name(style)]
            else:
                self._lost_styles[id] = deepcopy(style)
        return renamed

    def _pair_lists(self) -> dict[str, str]:
        """Return the new id of each list that has another, or will have once it is brought."""
        old, new = map(_lists_in, self._roots("numbering"))
        unused = unused_numbers([*old, *new])
        keys = {id: _list_keys(*each) for id, each in new.items()}
        kept = {id for id, each in old.items() if _list_keys(*each) & keys.get(id, set())}
        others = {key: id for id in reversed(new) if id not in kept for key in keys[id]}
        renamed = {}
        for id in (each for each in old if each not in kept):
            if same := next((others[x] for x in _list_keys(*old[id]) if x in others), None):
                renamed[id] = same
                others = {key: each for key, each in others.items() if each != same}
            else:
                renamed[id] = str(next(unused)) if id in new else id
                self._lost_lists[renamed[id]] = old[id]
        return {id: other for id, other in renamed.items() if id != other}

    def _roots(self, type: str) -> tuple[Element | None, Element | None]:
        """Return the root of a part in each file, unless the two are the same."""
        old, new = part_of(self._old, type), part_of(self._new, type)
        if old is None or (new and have_same_xml(self._old, old, self._new, new)):
            return None, None
        return self._old.xml(old), None if new is None else self._new.xml(new)


def _translate(uses: Iterable[Element], ids: dict[str, str]) -> None:
    for use in uses:
        if (id := word_attribute(use)) in ids:
            use.set(qualified(use, "val"), ids[id])


def _lists_in(root: Element | None) -> dict[str, tuple[Element, Element]]:
    if root is None:
        return {}
    defined = {word_attribute(x, "abstractNumId"): x for x in root.iterfind("{*}abstractNum")}
    return {
        word_attribute(each, "numId") or "": (each, defined[id])
        for each in root.iterfind("{*}num")
        if (id := word_attribute(each.find("{*}abstractNumId"))) in defined
    }


def _list_keys(instance: Element, definition: Element) -> set[Hashable]:
    """Return the values of which a list shares one with its other version: its looks, or its id."""
    overrides = tuple(map(format_of, instance.iterfind("{*}lvlOverride")))
    levels = tuple(map(format_of, definition.iterfind("{*}lvl")))
    return {(levels, overrides), (word_attribute(definition.find("{*}nsid")), overrides)}
