"""Merges cell styles property by property, so that one side's bold joins the other's colour."""

from collections.abc import Collection
from functools import cache

from lxml import etree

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
        self.phrases = in_source, in_target


class CellStyles:
    """The styles of the three versions. Making one carries the named styles and the default."""

    def __init__(self, merge: Merge) -> None:
        self._merge = merge
        self.formats = Trio(*(formats_of(each.package) for each in merge.books))
        """What each style means."""
        self._source, self._target = Formats(merge.source), Formats(merge.target)
        self._carry_named_styles()
        self._has_new_default = self._carry_default()
        self.formats = self.formats._replace(target=formats_of(merge.target.package))
        self._target = Formats(merge.target)
        self.merged = cache(self._merged)
        """Returns the target's index for a style, given all three. May raise `StyleClash`."""

    def is_unchanged(self, base: int, source: int) -> bool:
        """Return whether what has these two styles can keep the one that it has in the target."""
        is_same = self.formats.base.key(base) == self.formats.source.key(source)
        return is_same and not self._has_new_default

    def overridden(self, base: int, source: int, target: int) -> int:
        """Return the target's index for a style with all that the source changed in it."""
        had, wanted, present = self._meanings(base, source, target)
        keys = _differing(had, wanted) & _differing(wanted, present)
        aspects = self._aspects(source, target, keys)
        return self._merge.editor.styles.variant(target, aspects) if aspects else target

    def _merged(self, base: int, source: int, target: int) -> int:
        had, wanted, present = self._meanings(base, source, target)
        clashes = _differing(had, wanted) & _differing(had, present) & _differing(wanted, present)
        if clashes:
            raise StyleClash(_phrase(wanted, sorted(clashes)), _phrase(present, sorted(clashes)))
        return self.overridden(base, source, target)

    def _meanings(self, base: int, source: int, target: int) -> Trio[Properties]:
        had, wanted = self.formats.base.of(base), self.formats.source.of(source)
        present = self.formats.target.of(target)
        has_followed = self._has_new_default and target == 0 and had == self.formats.base.of(0)
        return Trio(present if has_followed else had, wanted, present)

    def _carry_default(self) -> bool:
        """Carry a change to the style of cells that have no other. Return whether there was one."""
        had, wanted, present = (each.of(0) for each in self.formats)
        if wanted == had or present != had:
            return False
        self._merge.editor.styles.change_default(self._aspects(0, 0, _differing(had, wanted)))
        return True

    def _carry_named_styles(self) -> None:
        """Carry the named styles that the source added, changed, renamed or removed."""
        had, has, present = (each.named for each in self.formats)
        styles = self._merge.editor.styles
        for key in had | has:
            was, wanted, now = had.get(key), has.get(key), present.get(key)
            if wanted in (was, now) or now != was:
                continue
            if wanted and now and wanted[0] != now[0]:
                styles.rename(now[0], wanted[0])
            if wanted is None:
                styles.undefine(had[key][0])
            elif (now is None or wanted[1] != now[1]) and wanted[0] in self._source.named:
                styles.define(*self._source.named[wanted[0]])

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
