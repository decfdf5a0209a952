"""Reads the styles of a version as aspects, and carries the changes to them."""

from functools import cached_property

from lxml import etree

from functions.documents.opc.xml import Element, is_true, qualified
from functions.documents.workbook.book import Book
from functions.documents.workbook.editing.styles import Aspects, Styles, named_styles
from functions.documents.workbook.strings import unescaped

_NORMAL = "Normal"


class Formats:
    """The styles of one version, as values that can be compared with another version's."""

    def __init__(self, book: Book) -> None:
        part = book.styles_part
        root = etree.Element("styleSheet") if part is None else book.package.xml(part)
        self._lists = {etree.QName(each).localname: list(each) for each in root}
        self._names = {index: name for name, index in named_styles(book).items()}
        self._aspects: dict[int, Aspects] = {}

    def of(self, index: int) -> Aspects:
        """Return the aspects of a cell style. "xfId" is the name of its named style."""
        if index not in self._aspects:
            style = self._entry("cellXfs", index)
            self._aspects[index] = {
                **self._look(style),
                "xfId": self._names.get(int(style.get("xfId", 0)), _NORMAL),
                "quotePrefix": int(is_true(style.get("quotePrefix"))),
                "pivotButton": int(is_true(style.get("pivotButton"))),
            }
        return self._aspects[index]

    def key(self, index: int) -> tuple[object, ...]:
        """Return a value that is equal for equal cell styles in any version."""
        return tuple(self.of(index).values())

    @cached_property
    def named(self) -> dict[str, tuple[Element, Aspects]]:
        """The entry and the aspects of each named style."""
        return {
            x.get("name", ""): (x, self._look(self._entry("cellStyleXfs", int(x.get("xfId", 0)))))
            for x in self._lists.get("cellStyles", [])
        }

    def _look(self, style: Element) -> Aspects:
        id = int(style.get("numFmtId", 0))
        look: dict[str, int | str | bytes] = {"numFmt": self._codes.get(id, id)}
        for name in ("font", "fill", "border"):
            look[name] = etree.tostring(self._entry(f"{name}s", int(style.get(f"{name}Id", 0))))
        for name in ("alignment", "protection"):
            child = style.find(f"{{*}}{name}")
            blank = style.makeelement(qualified(style, name))
            look[name] = etree.tostring(blank if child is None else child)
        return look

    def _entry(self, tag: str, index: int) -> Element:
        """Return an entry of one of the lists, or an empty one if the list has no such entry."""
        entries = self._lists.get(tag, [])
        return entries[index] if index < len(entries) else etree.Element(tag.removesuffix("s"))

    @cached_property
    def _codes(self) -> dict[int, str]:
        entries = self._lists.get("numFmts", [])
        return {int(x.get("numFmtId", 0)): unescaped(x.get("formatCode", "")) for x in entries}


class StyleMerge:
    """Changes the target's styles in those aspects in which `edited` differs from `base`."""

    def __init__(self, base: Book, edited: Book, target: Book, styles: Styles) -> None:
        self.base, self.edited = Formats(base), Formats(edited)
        self._target, self._styles = target, styles
        self._is_default_alike = self.base.of(0) == self.edited.of(0)
        self._changes: dict[tuple[int | None, int], Aspects] = {}

    def carry_definitions(self) -> None:
        """Carry the changes to the named styles and to the default style."""
        had, has = self.base.named, self.edited.named
        for name in had.keys() - has.keys():
            self._styles.undefine(name)
        defined = named_styles(self._target)
        for name, (entry, look) in has.items():
            if name not in had or had[name][1] != look:
                is_known = name in had and name in defined
                self._styles.define(entry, _differences(had[name][1], look) if is_known else look)
        if aspects := self._changed(self.base.of(0), self.edited.of(0)):
            self._styles.change_default(aspects)

    def is_unchanged(self, base: int, edited: int) -> bool:
        """Return whether what has these two styles can keep the one that it has in the target."""
        return self._is_default_alike and self.base.of(base) == self.edited.of(edited)

    def changes(self, base: int, edited: int, target: int) -> Aspects:
        """Return the aspects to change in a cell, a row or a column, given its three styles."""
        key = base if target else None, edited
        if key not in self._changes:
            # The target's default style has become that of `edited` already.
            had = self.base.of(base) if target else self.edited.of(0)
            self._changes[key] = self._changed(had, self.edited.of(edited))
        return self._changes[key]

    def merged(self, base: int, edited: int, target: int) -> int:
        """Return the style that a row or a column is to have in the target."""
        aspects = self.changes(base, edited, target)
        return self._styles.variant(target, aspects) if aspects else target

    def _changed(self, had: Aspects, has: Aspects) -> Aspects:
        aspects = _differences(had, has)
        if "xfId" in aspects:
            aspects["xfId"] = named_styles(self._target).get(str(aspects["xfId"]), 0)
        return aspects


def _differences(had: Aspects, has: Aspects) -> dict[str, int | str | bytes]:
    return {name: value for name, value in has.items() if value != had[name]}
