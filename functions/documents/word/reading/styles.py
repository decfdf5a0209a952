"""Works out the properties that apply to a paragraph or a run, through Word's styles."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, is_true, whole_number, word_attribute

_LONGEST_CHAIN = 64
_BODY_TEXT_LEVEL = 9


class Layer(NamedTuple):
    """An element such as `w:rPr`, and the style that it is in."""

    element: Element
    style: str | None = None
    """The style's name. It is None for direct formatting and for the document's defaults."""
    kind: str | None = None
    """The style's type, such as "paragraph"."""


class Properties:
    """Layers of properties, of which the first that has a property decides it."""

    def __init__(self, layers: Iterable[Layer]) -> None:
        self._settings: dict[str, list[tuple[Element, Layer]]] = {}
        for layer in layers:
            for setting in layer.element:
                name = str(setting.tag).rpartition("}")[2]
                self._settings.setdefault(name, []).append((setting, layer))

    def find(self, name: str) -> Element | None:
        """Return the element that decides a property."""
        return self._settings[name][0][0] if name in self._settings else None

    def value(self, name: str, attribute: str = "val") -> str | None:
        """Return an attribute of a property. Each attribute is inherited by itself."""
        values = (word_attribute(each, attribute) for each, _ in self._settings.get(name, ()))
        return next((each for each in values if each is not None), None)

    def style_that_sets(self, name: str) -> str | None:
        """Return the name of the style that decides a property, if a style does."""
        return self._settings[name][0][1].style if name in self._settings else None

    def is_on(self, name: str) -> bool:
        """Return whether a property such as `vanish` is on. Each type of style toggles it."""
        by_kind: dict[str | None, bool] = {}
        for setting, layer in self._settings.get(name, ()):
            if layer.kind is None and not by_kind:
                return is_set(setting)
            by_kind.setdefault(layer.kind, is_set(setting))
        return by_kind.pop(None, False) or sum(by_kind.values()) % 2 == 1


class Styles:
    """A document's styles and defaults."""

    def __init__(self, package: Package) -> None:
        parts = package.related(package.main, "styles")
        self._roots = [package.xml(part) for part in parts[:1]]
        self._by_id: dict[str | None, Element] = {}
        self._default_ids: dict[str | None, str | None] = {}
        self._chains: dict[tuple[str, str | None], list[Element]] = {}
        self._heading_levels: dict[object, int | None] = {}
        for style in (each for root in self._roots for each in root.iterchildren("{*}style")):
            self._by_id[id := word_attribute(style, "styleId")] = style
            if is_true(word_attribute(style, "default")):
                self._default_ids[word_attribute(style, "type")] = id

    def chain(self, kind: str, id: str | None) -> list[Element]:
        """Return a style and then those it is based on. For an unknown id, it is the default."""
        if (kind, id) not in self._chains:
            chain: list[Element] = []
            style = self._by_id.get(id if id in self._by_id else self._default_ids.get(kind))
            while style is not None and style not in chain and len(chain) < _LONGEST_CHAIN:
                chain.append(style)
                base = child_value(style, "basedOn")
                style = self._by_id.get(base) if base else None
            self._chains[kind, id] = chain
        return self._chains[kind, id]

    def names(self) -> list[str]:
        """Return the names of the paragraph styles."""
        return [child_value(each, "name") or id or "" for id, each in self._of_paragraphs()]

    def named(self, name: str) -> Element | None:
        """Return the paragraph style with this name, alias or id. Case and spaces do not matter."""
        spellings = {}
        for id, style in self._of_paragraphs():
            for each in (id or "", *(child_value(style, "aliases") or "").split(",")):
                spellings[_folded(each)] = style
        spellings |= {_folded(child_value(x, "name") or ""): x for _, x in self._of_paragraphs()}
        return spellings.get(_folded(name)) if name.strip() else None

    def heading_level(self, paragraph: Element) -> int | None:
        """Return a heading's level from 1, or None if the paragraph is no heading."""
        if (key := settings_key(own := child(paragraph, "pPr"))) not in self._heading_levels:
            level = whole_number(self.of_paragraph(own).value("outlineLvl"), _BODY_TEXT_LEVEL)
            self._heading_levels[key] = level + 1 if 0 <= level < _BODY_TEXT_LEVEL else None
        return self._heading_levels[key]

    def of_paragraph(self, direct: Element | None, table: Sequence[Element] = ()) -> Properties:
        """Return a paragraph's properties. `table` has what its table's style gives its cell."""
        styles = [*self.chain("paragraph", child_value(direct, "pStyle")), *table]
        return self._properties("pPr", direct, styles)

    def of_run(
        self, direct: Element | None, paragraph: Element | None, table: Sequence[Element] = ()
    ) -> Properties:
        """Return a run's properties, given its own and its paragraph's own."""
        styles = [
            *self.chain("character", child_value(direct, "rStyle")),
            *self.chain("paragraph", child_value(paragraph, "pStyle")),
            *table,
        ]
        return self._properties("rPr", direct, styles)

    def _of_paragraphs(self) -> list[tuple[str | None, Element]]:
        styles = self._by_id.items()
        return [(id, x) for id, x in styles if word_attribute(x, "type") in (None, "paragraph")]

    def _properties(self, name: str, direct: Element | None, styles: list[Element]) -> Properties:
        layers = [] if direct is None else [Layer(direct)]
        layers += layers_in(styles, name)
        for root in self._roots:
            layers += map(Layer, root.iterfind(f"{{*}}docDefaults/*/{{*}}{name}"))
        return Properties(layers)


def _folded(name: str) -> str:
    return name.casefold().replace(" ", "")


def layers_in(styles: Iterable[Element], name: str) -> list[Layer]:
    """Return the properties called `name` of some styles, or of parts of a table's style."""
    layers = []
    for holder in styles:
        style = next(holder.iterancestors("{*}style"), holder)
        label = child_value(style, "name") or word_attribute(style, "styleId")
        kind = word_attribute(style, "type") or "paragraph"
        layers += [Layer(each, label, kind) for each in holder.iterchildren(f"{{*}}{name}")]
    return layers


def settings_key(properties: Element | None) -> tuple[object, ...]:
    """Return a value that is equal for paragraphs of one style, list, level and outline level."""
    if properties is None:
        return ()
    settings = properties.iter("{*}pStyle", "{*}numId", "{*}ilvl", "{*}outlineLvl", "{*}pPrChange")
    return tuple([(each.tag, *each.values()) for each in settings])


def child(parent: Element | None, name: str) -> Element | None:
    """Return the first child that has this name."""
    return None if parent is None else next(parent.iterchildren(f"{{*}}{name}"), None)


def child_value(parent: Element | None, name: str) -> str | None:
    """Return the `w:val` of the first child that has this name."""
    return word_attribute(child(parent, name))


def is_set(flag: Element | None) -> bool:
    """Return whether an element such as `w:isLgl` is there, and is not switched off."""
    return flag is not None and word_attribute(flag) not in ("0", "false", "off")
