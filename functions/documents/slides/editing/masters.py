"""Finds the layout for a slide that comes from another deck, or brings the slide's own."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from hashlib import sha256
from typing import NamedTuple

from functions.documents.editing.identifiers import unused_numbers
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, append_child, ensure_in_order, tag_of
from functions.documents.slides.editing.transfer import Copies, Transfer, is_markup
from functions.documents.slides.layouts import FOOTERS, Placeholder, SlideLayout, folded, layouts_of

_FIRST_ID = 2**31
_LISTS = {
    "slideMaster": ("sldMasterId", ["sldMasterIdLst"]),
    "slideLayout": ("sldLayoutId", ["cSld", "clrMap", "sldLayoutIdLst"]),
}
# Two copies of one design may differ in these: the date of saving, ids, and links to slides.
_INCIDENTAL = ("sldLayoutIdLst", "extLst", "fld", "hlinkClick", "hlinkHover", "hlinkMouseOver")
_NOT_OWNED = ("slide", "slideLayout", "slideMaster")


class Match(NamedTuple):
    """The destination's layout for one of the source's."""

    layout: SlideLayout
    links: dict[Element, dict[str, str]]
    """For each shape of the source's layout that has a counterpart, that one's `link`."""
    has_other_theme: bool
    has_other_design: bool


class LayoutMatcher:
    """Matches layouts by name and placeholders, and brings those that have no match."""

    def __init__(self, transfer: Transfer) -> None:
        self._transfer = transfer
        self._package = package = transfer.package
        self._layouts = layouts_of(package)
        self._theirs = _fingerprinter(transfer.source, transfer.adapted)
        self._ours = _fingerprinter(package, package.xml)

    def match(self, wanted: SlideLayout, slides: Copies) -> Match:
        """Return the layout for slides that are on `wanted`. Its links may lead to `slides`."""
        layout = self._existing(wanted) or self._bring(wanted, slides)
        return Match(
            layout,
            _links(wanted, layout),
            has_other_theme=self._ours(layout.master) != self._theirs(wanted.master),
            has_other_design=self._ours(layout.part) != self._theirs(wanted.part),
        )

    def _existing(self, wanted: SlideLayout) -> SlideLayout | None:
        """Return the best of the layouts that have the name and the placeholders of `wanted`."""
        source, master = self._transfer.source, self._theirs(wanted.master)
        # Designs that the source keeps apart stay apart, although their layouts share names.
        others = set(map(self._theirs, source.related(source.main, "slideMaster"))) - {master}

        def likeness(layout: SlideLayout) -> tuple[bool, bool]:
            is_same = self._ours(layout.part) == self._theirs(wanted.part)
            return self._ours(layout.master) == master, is_same

        candidates = [
            each
            for each in self._layouts
            if folded(each.name) == folded(wanted.name)
            and _by_role(each).keys() >= _by_role(wanted).keys()
            and self._ours(each.master) not in others
            and (each.name or all(likeness(each)))
        ]
        return max(candidates, key=likeness, default=None)

    def _bring(self, wanted: SlideLayout, slides: Copies) -> SlideLayout:
        """Copy a layout, and its master and theme unless the destination has them."""
        package, fingerprint = self._package, self._theirs(wanted.master)
        masters = package.related(package.main, "slideMaster")
        master = next((each for each in masters if self._ours(each) == fingerprint), None)
        if master is None:
            master = self._transfer.copy(wanted.master, {**slides})
            _enlist(package, package.main, "slideMaster", master)
        part = self._transfer.copy(wanted.part, {**slides, wanted.master: master})
        _enlist(package, master, "slideLayout", part)
        self._layouts = layouts_of(package)
        return next(each for each in self._layouts if each.part == part)


def _by_role(layout: SlideLayout) -> dict[tuple[str, str], Placeholder]:
    """Return the placeholders for content by their kind and, if it has several, their index."""
    kinds = Counter(each.kind for each in layout.for_content)
    return {
        (each.kind, each.link.get("idx", "0") if kinds[each.kind] > 1 else ""): each
        for each in layout.for_content
    }


def _links(wanted: SlideLayout, layout: SlideLayout) -> dict[Element, dict[str, str]]:
    roles = _by_role(layout)
    pairs = {each: roles.get(role) for role, each in _by_role(wanted).items()}
    for kind in FOOTERS:
        old, new = ([x for x in each.placeholders if x.kind == kind] for each in (wanted, layout))
        pairs.update(zip(old, new, strict=False))
    return {old.shape.element: new.link for old, new in pairs.items() if new}


def _enlist(package: Package, owner: str, type: str, part: str) -> None:
    """List a master or a layout. Their ids come from one series."""
    roots = map(package.xml, [package.main, *package.related(package.main, "slideMaster")])
    entries = (each for root in roots for each in root.iter("{*}sldMasterId", "{*}sldLayoutId"))
    id = next(unused_numbers((each.get("id", "") for each in entries), _FIRST_ID))
    tag, order = _LISTS[type]
    listed = ensure_in_order(package.changed(owner), order[-1], order)
    entry = append_child(listed, tag, id=str(id))
    entry.set(package.relationship_attribute("id"), package.relate(owner, type, part))


def _fingerprinter(package: Package, tree_of: Callable[[str], Element]) -> Callable[[str], bytes]:
    """Return a function that digests a master or a layout, with its theme and its pictures."""

    @cache
    def content(part: str) -> bytes:
        if is_markup(package, part):
            return sha256(repr(_essence(tree_of(part))).encode()).digest()
        return sha256(package.read(part)).digest()

    @cache
    def fingerprint(part: str) -> bytes:
        listed = package.relationships(part)
        owned = [x.target for x in listed if x.type not in _NOT_OWNED and x.target in package]
        return b"".join([content(part), *sorted(map(content, owned))])

    return fingerprint


def _essence(element: Element) -> tuple[object, ...]:
    children = [_essence(each) for each in element if tag_of(each) not in ("", *_INCIDENTAL)]
    return element.tag, sorted(element.items()), (element.text or "").strip(), children
