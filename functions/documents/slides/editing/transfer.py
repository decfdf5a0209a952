"""Copies parts from one deck to another, with all that they lead to."""

import posixpath
from collections.abc import MutableMapping
from copy import deepcopy

from functions.documents.editing.copying import relationship_attributes
from functions.documents.errors import CannotEdit
from functions.documents.opc.media import MediaStore, is_media
from functions.documents.opc.package import Package
from functions.documents.opc.relationships import Relationship, listing_of, path_from
from functions.documents.opc.strict import in_form, uri_in_form
from functions.documents.opc.xml import Element, parent_of, remove, serialise, tag_of
from functions.documents.slides.deck import size_of
from functions.documents.slides.editing.notes_pages import list_notes_master
from functions.documents.slides.editing.scaling import (
    Scale,
    default_font_sizes,
    spell_out_font_sizes,
)

Copies = MutableMapping[str, str]
"""The destination's part for each part of the source that has one."""

# A relationship of these types is dropped, unless its target is known to have a counterpart.
_NOT_FOLLOWED = ("slide", "slideLayout", "slideMaster", "comments")


class Transfer:
    """Copies parts of the deck `source` into `package`, in its form and at its size of slide."""

    def __init__(self, source: Package, package: Package) -> None:
        self.source, self.package = source, package
        self.scale = Scale.between(size_of(source), size_of(package))
        self.unlinked: set[str] = set()
        """The source's slides to which a copied part has lost a link."""
        self._notes_master = next(iter(package.related(package.main, "notesMaster")), None)
        self._is_strict = package.is_strict
        self._changes_form = source.is_strict != self._is_strict
        self._font_sizes, sizes = (default_font_sizes(x.xml(x.main)) for x in (source, package))
        self._keeps_font_sizes = self.scale.factor == 1 and self._font_sizes == sizes

    def adapted(self, part: str) -> Element:
        """Return a new tree for one of the source's parts, as the destination needs it."""
        root = self.source.xml(part)
        root = in_form(root, is_strict=self._is_strict) if self._changes_form else deepcopy(root)
        if not self._keeps_font_sizes:
            spell_out_font_sizes(root, self._font_sizes)
        self.scale.apply(root)
        return root

    def reserve(self, part: str) -> str:
        """Return the name that a part's copy will have. `write` must follow."""
        return self.package.add(part, b"", self._content_type(part))

    def copy(self, part: str, copies: Copies) -> str:
        """Copy a part with all that it owns, and return the copy's name."""
        if is_media(content_type := self._content_type(part)):
            suffix = posixpath.splitext(part)[1]
            return self.package.view(MediaStore).store(self.source.read(part), suffix, content_type)
        copies[part] = self.reserve(part)
        self.write(part, self.adapted(part) if is_markup(self.source, part) else None, copies)
        return copies[part]

    def write(self, part: str, root: Element | None, copies: Copies) -> None:
        """Store a reserved part, from its adapted tree or else as it is, and copy what it owns."""
        dropped = self._copy_relationships(part, copies)
        if root is not None:
            self._remove_uses(root, dropped)
            self._copy_table_styles(root)
        content = self.source.read(part) if root is None else serialise(root)
        self.package.write(copies[part], content)

    def _copy_relationships(self, part: str, copies: Copies) -> set[str]:
        """Give a part's copy the same relationships, and return the ids of any that it lacks."""
        if listing_of(part) not in self.source:
            return set()
        listing, dropped = deepcopy(self.source.xml(listing_of(part))), set()
        entries = listing.findall("{*}*")
        for entry, each in zip(entries, self.source.relationships(part), strict=True):
            entry.set("Type", uri_in_form(each.uri, is_strict=self._is_strict))
            if each.is_external:
                continue
            if (target := self._counterpart(each, copies)) is None:
                remove(entry)
                dropped.add(each.id)
            else:
                entry.set("Target", path_from(copies[part], target))
        self.package.write(listing_of(copies[part]), serialise(listing))
        return dropped

    def _counterpart(self, relationship: Relationship, copies: Copies) -> str | None:
        if relationship.target in copies:
            return copies[relationship.target]
        if relationship.type == "slide":
            self.unlinked.add(relationship.target)
        if relationship.type in _NOT_FOLLOWED:
            return None
        if relationship.type == "notesMaster":
            return self._notes_master or self._copy_notes_master(relationship.target)
        if relationship.target not in self.source:
            return "NULL"  # As Office writes it. The old name may be that of another part here.
        if relationship.type == "vmlDrawing" and self._changes_form and self._is_strict:
            raise CannotEdit(
                f"{self.package.label} is in Strict Open XML, which cannot hold the slide's older "
                "embedded object or control. Bring its slides into the other deck instead."
            )
        return self.copy(relationship.target, copies)

    def _remove_uses(self, root: Element, ids: set[str]) -> None:
        """Remove the links and the entries of lists that use these relationships."""
        uses = relationship_attributes(self.package, root.iter("{*}*")) if ids else ()
        for element in {element for element, name in uses if element.get(name) in ids}:
            is_extension = tag_of(parent_of(element)) == "ext"
            remove(parent_of(element) if is_extension else element)

    def _copy_table_styles(self, root: Element) -> None:
        """Define the styles that a part's tables use, unless the destination does."""
        wanted = {each.text for each in root.iter("{*}tableStyleId")}
        if not wanted:
            return
        package = self.package
        own = package.related(package.main, "tableStyles")
        wanted -= {style.get("styleId") for each in own for style in package.xml(each)}
        for part in self.source.related(self.source.main, "tableStyles"):
            if wanted.isdisjoint(each.get("styleId") for each in self.source.xml(part)):
                continue
            if own:
                styles = [each for each in self.adapted(part) if each.get("styleId") in wanted]
                package.changed(own[0]).extend(styles)
            else:
                package.relate(package.main, "tableStyles", self.copy(part, {}))

    def _copy_notes_master(self, part: str) -> str:
        self._notes_master = self.copy(part, {})
        list_notes_master(self.package, self._notes_master)
        return self._notes_master

    def _content_type(self, part: str) -> str:
        return self.source.content_type(part) or "application/octet-stream"


def is_markup(package: Package, part: str) -> bool:
    """Return whether a part is Office's own XML, unlike a picture or an embedded file."""
    content_type = package.content_type(part) or ""
    return content_type.endswith("+xml") and not is_media(content_type)
