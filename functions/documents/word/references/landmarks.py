"""The few things in a document's body that must change for a reference to become stale."""

import re

from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, ancestor_of, qualified, word_attribute
from functions.documents.word.editing.cuts import paragraph_marked_by
from functions.documents.word.editing.editor import fields_by_story

_ELEMENTS = (
    *("pStyle", "numId", "ilvl", "outlineLvl", "bookmarkStart", "instrText", "fldSimple"),
    *("footnoteReference", "endnoteReference", "ins", "del", "moveFrom", "moveTo"),
)


class Landmarks:
    """The elements that decide numbers, and the text at each bookmark.

    This is a `Package.view`, which a chain of edits keeps while it stays true.
    """

    def __init__(self, package: Package) -> None:
        self._package = package
        self._root = root = package.xml(package.main)
        self.paragraphs = list(root.iter(qualified(root, "p")))
        self._elements = list(root.iter([qualified(root, name) for name in _ELEMENTS]))
        starts = root.iter(qualified(root, "bookmarkStart"))
        self._bookmarked = {word_attribute(x, "name") or "": paragraph_marked_by(x) for x in starts}
        self._texts = self._read_texts()
        choices = root.iter(qualified(root, "result"))  # Those of legacy drop-down lists.
        self._choices = [word_attribute(each) for each in choices]

    def is_same_as(self, later: "Landmarks") -> bool:
        """Return whether an edit of the same tree has changed none of them."""
        return self._elements == later._elements and self._has_same_values(later)

    def is_like(self, other: "Landmarks") -> bool:
        """Return whether another version has equal ones, whose paragraphs are in the same order."""
        ours, theirs = (
            [(x.tag, x.text, x.values()) for x in each._elements] for each in (self, other)
        )
        if ours != theirs or not self._has_same_values(other):
            return False
        old, new = self._styled_texts(), other._styled_texts()
        return {now for was, now in zip(old, new, strict=True) if was != now}.isdisjoint(old)

    def has_new_quoted_text(self) -> bool:
        """Read the bookmarks again, and return whether a field shows the text of a changed one."""
        old, self._texts = self._texts, self._read_texts()
        changed = {name.casefold() for name in old if old[name] != self._texts[name]}
        if any(name.startswith("_toc") for name in changed):
            return True
        stories = self._package.view(fields_by_story).values() if changed else ()
        quoting = (x for fields in stories for x in fields.all if not x.code.asks_for_a_number)
        return any(changed & set(re.findall(r"\w+", x.instruction.casefold())) for x in quoting)

    def _has_same_values(self, other: "Landmarks") -> bool:
        return self._texts == other._texts and self._choices == other._choices

    def _read_texts(self) -> dict[str, str]:
        return {name: self._text_of(paragraph) for name, paragraph in self._bookmarked.items()}

    def _styled_texts(self) -> list[str]:
        """Return the text of each paragraph that has a style or a list."""
        settings = self._root.iter("{*}pStyle", "{*}numId")
        return [self._text_of(ancestor_of(each, "p")) for each in settings]

    def _text_of(self, paragraph: Element | None) -> str:
        return "" if paragraph is None else "".join([x.text or "" for x in paragraph.iter("{*}t")])
