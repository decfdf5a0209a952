"""Merges cell styles property by property, so that one side's bold joins the other's colour."""

from collections.abc import Collection
from copy import deepcopy
from functools import cache

from lxml import etree

from functions.documents.addresses import Address, Named
from functions.documents.opc.xml import parse, remove, tag_of
from functions.documents.workbook.comparing.properties import Properties
from functions.documents.workbook.editing.styles import Aspects, named_styles
from functions.documents.workbook.merging.arranging.sides import formats_of
from functions.documents.workbook.merging.combining.merge import Merge
from functions.documents.workbook.merging.formats import Formats
from functions.documents.workbook.merging.versions import Trio

_ASPECTS_BY_KEY = {"number format": "numFmt", "fill": "fill", "style": "xfId"}
_TYPEFACE = {"name", "family", "charset", "scheme"}
_SIDES = ("start", "left", "end", "right", "top", "bottom", "diagonal", "vertical", "horizontal")


class StyleClash(Exception):
    """Both sides gave one property of a style different values."""

    def __init__(self, in_source: str, in_target: str) -> None:
        super().__init__(in_source, in_target)
        self.in_source, self.in_target = in_source, in_target


class CellStyles:
    """The styles of the three versions. The target's are those that it had to begin with."""

    def __init__(self, merge: Merge) -> None:
        self._merge = merge
        self.formats = Trio(*(formats_of(each.package.copy()) for each in merge.books))
        """What each style means."""
        self._source, self._target = Formats(merge.source), Formats(merge.target)
        self.merged = cache(self._merged)
        """Returns the target's index for a style, given all three. May raise `StyleClash`."""

    def is_unchanged(self, base: int, source: int) -> bool:
        return self.formats.base.key(base) == self.formats.source.key(source)

    def carry_definitions(self) -> None:
        """Carry the named styles that the source added, changed or removed."""
        (had, has, present), styles = (
            (each.named for each in self.formats),
            self._merge.editor.styles,
        )
        for key, (name, wanted) in has.items():
            was, now = (each[key][1] if key in each else None for each in (had, present))
            if wanted in (was, now) or name not in self._source.named:
                continue
            if was == now:
                entry, look = self._source.named[name]
                entry = deepcopy(entry)
                entry.set("name", present.get(key, (name,))[0])
                styles.define(entry, look)
            elif now is not None:
                self._merge.three_way.conflict(Address.of(Named("style", name)), name, name)

    def _merged(self, base: int, source: int, target: int) -> int:
        had, wanted, present = (
            x.of(n) for x, n in zip(self.formats, (base, source, target), strict=True)
        )
        keys = [key for key in _differing(had, wanted) if wanted.get(key) != present.get(key)]
        if clashes := sorted(_differing(had, present).intersection(keys)):
            raise StyleClash(_phrase(wanted, clashes), _phrase(present, clashes))
        if not (aspects := self._aspects(source, target, keys)):
            return target
        return self._merge.editor.styles.variant(target, aspects)

    def _aspects(self, source: int, target: int, keys: Collection[str]) -> Aspects:
        """Return the aspects that give the target's style these properties of the source's."""
        wanted, present = self._source.of(source), self._target.of(target)
        aspects: dict[str, int | str | bytes] = {}
        for key in sorted(keys):
            aspect, name = _place_of(key)
            new, old = wanted.get(aspect), aspects.get(aspect, present.get(aspect))
            if name and isinstance(new, bytes) and isinstance(old, bytes):
                aspects[aspect] = _with_property(old, new, name)
            elif new is not None:
                aspects[aspect] = new
        if "xfId" in aspects:
            aspects["xfId"] = self._named_style(str(aspects["xfId"]))
        return aspects

    def _named_style(self, name: str) -> int:
        """Return the target's index for a named style, which may have another name there."""
        keys = (key for key, (own, _) in self.formats.source.named.items() if own == name)
        in_target = self.formats.target.named.get(next(keys, name), (name,))[0]
        if in_target not in named_styles(self._merge.target) and name in self._source.named:
            self._merge.editor.styles.define(*self._source.named[name])
        return named_styles(self._merge.target).get(in_target, 0)


def _differing(one: Properties, other: Properties) -> set[str]:
    return {key for key in one.keys() | other.keys() if one.get(key) != other.get(key)}


def _phrase(properties: Properties, keys: list[str]) -> str:
    return (
        "; ".join(properties[key].phrase for key in keys if key in properties) or "no such format"
    )


def _place_of(key: str) -> tuple[str, str]:
    """Return the aspect that has a property, and its child or its "@attribute" there, if any."""
    if key in _ASPECTS_BY_KEY:
        return _ASPECTS_BY_KEY[key], ""
    owner, _, child = key.replace("x:", "").replace("@", "/@").partition("/")
    return (child.removeprefix("@"), "") if owner == "xf" else (owner, child)


def _with_property(old: bytes, new: bytes, name: str) -> bytes:
    """Return the XML of a font, a border or an alignment with one property of another."""
    element, model = parse(old), parse(new)
    if name.startswith("@"):
        element.attrib.pop(name[1:], None)
        element.attrib.update({key: value for key, value in model.items() if key == name[1:]})
        return etree.tostring(element)
    names = _TYPEFACE if name == "name" else {name}
    for each in [child for child in element if tag_of(child) in names]:
        remove(each)
    element.extend(child for child in list(model) if tag_of(child) in names)
    if tag_of(element) == "border":
        element[:] = sorted(element, key=lambda side: _SIDES.index(tag_of(side)))
    return etree.tostring(element)
