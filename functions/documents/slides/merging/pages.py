"""Merges a part that has shapes: a slide, its notes, a layout or a master."""

from functions.documents.compare.nodes import Node
from functions.documents.compare.pairs import one_sided
from functions.documents.compare.versions import Version
from functions.documents.drawing.merging.edits import LEFT_BEHIND, essence_of, essence_of_part
from functions.documents.merging.carrying import NoCounterpart
from functions.documents.merging.meanings import mean_the_same
from functions.documents.merging.three_way import CHANGED_AND_DELETED
from functions.documents.merging.trees import TreeMerger
from functions.documents.opc.relationships import Relationship
from functions.documents.opc.xml import Element, parent_of
from functions.documents.paragraphs.comparing.blocks import text_in
from functions.documents.slides.deck import name_of
from functions.documents.slides.merging.animations import Animations
from functions.documents.slides.merging.shape_ids import renumber_shapes, shape_ids_in
from functions.documents.slides.merging.shapes import ShapeMerger, pair_shapes

_MERGED_ELSEWHERE = {"notesSlide", "notesMaster", "slideLayout", "slideMaster", *LEFT_BEHIND}


class PageMerger:
    def __init__(self, trees: TreeMerger) -> None:
        self._trees = trees
        self._versions = trees.base, trees.source, trees.target

    def merge(self, base: str, source: str, target: str) -> None:
        """Merge three versions of a page, with its notes and all else that it owns."""
        if self._is_untouched(base, source):
            return
        parts = base, source, target
        old, new, _ = self._roots(parts)
        try:
            if not mean_the_same(old, new):
                self._merge_content(parts)
            self._trees.parts.merge_related(*parts, skip=_MERGED_ELSEWHERE)
            if old.name == "p:sld":
                self._merge_layout(parts)
                self._merge_notes(parts)
        except NoCounterpart as error:
            self._trees.three_way.conflict(old.address, "changed", None, error.message)

    def _is_untouched(self, base: str, source: str) -> bool:
        """Return whether the source has a page and all that it owns just as they were stored."""
        old, new, _ = self._versions

        def links(version: Version, part: str) -> list[tuple[Relationship, str]]:
            return [(x, version.meaning_of(x)) for x in version.package.relationships(part)]

        return base == source and all(
            old.package.has_same_part(each, new.package) and links(old, each) == links(new, each)
            for each in old.owned_by(base)
        )

    def _roots(self, parts: tuple[str, str, str]) -> list[Node]:
        return [version.root(part) for version, part in zip(self._versions, parts, strict=True)]

    def _merge_content(self, parts: tuple[str, str, str]) -> None:
        trees, three_way = self._trees, self._trees.three_way
        target = three_way.target.changed(parts[2])
        shape_trees = [x for root in self._roots(parts) if (x := root.find("p:cSld", "p:spTree"))]
        if len(shape_trees) < len(parts):
            trees.merge(*self._roots(parts))
            return
        shapes = pair_shapes(*shape_trees)
        renumber_shapes(shapes, (three_way.base, parts[0]), (three_way.source, parts[1]), target)
        old, new, present = roots = self._roots(parts)  # Nodes remember the ids that they read.
        were_loose = {id for root in roots for id in _loose_ends(root.element)}
        animations = Animations(trees, old, new, present)
        shape_trees = [
            tree for x in roots if (tree := (x.find("p:cSld") or x).claim_one("p:spTree"))
        ]
        ShapeMerger(trees, shapes, shape_trees).merge()
        trees.merge_unclaimed(old, new, present)
        animations.merge()
        if old.name == "p:sld":  # Notes lead back to their slide without using that relationship.
            related = three_way.target.relationships(parts[2])
            three_way.carrier.release_ids(
                (x.id for x in related if x.type in LEFT_BEHIND), parts[2]
            )
        if _loose_ends(target) - were_loose:
            reason = "one attached a connector to a shape that the other deleted"
            three_way.conflict(old.address, None, None, reason)

    def _merge_layout(self, slides: tuple[str, str, str]) -> None:
        """Put a slide on the layout that the source has put it on."""
        three_way = self._trees.three_way
        links = [
            next((x for x in version.package.relationships(slide) if x.type == "slideLayout"), None)
            for version, slide in zip(self._versions, slides, strict=True)
        ]
        was, wanted, present = (
            link and version.meaning_of(link)
            for version, link in zip(self._versions, links, strict=True)
        )
        if wanted in (was, present) or not (links[1] and links[2]):
            return
        if present == was:
            three_way.carrier.relationship(links[1].id, slides[1], slides[2])
            three_way.carrier.release_ids([links[2].id], slides[2])
        else:
            own = name_of(three_way.source, links[1].target)
            other = name_of(three_way.target, links[2].target)
            address = self._trees.base.address_of(slides[0])
            three_way.conflict(address, own, other, "both gave it another layout")

    def _merge_notes(self, slides: tuple[str, str, str]) -> None:
        """Merge a slide's notes. A page with no words on it is as good as none."""
        old, new, present = (
            next(iter(version.package.related(slide, "notesSlide")), None)
            for version, slide in zip(self._versions, slides, strict=True)
        )
        trees, three_way = self._trees, self._trees.three_way
        if old and new and present:
            self.merge(old, new, present)
        elif new and present:
            self._merge_new_notes(trees.source.root(new), trees.target.root(present))
        elif old and (survivor := new or present):
            version = trees.source if new else trees.target
            if essence_of_part(trees.base, old, slides[:1]) != essence_of_part(
                version, survivor, slides[1:2] if new else slides[2:]
            ):
                text = text_in(version.root(survivor))
                own, other = one_sided(text, is_added=not new)
                three_way.conflict(trees.base.address_of(old), own, other, CHANGED_AND_DELETED)
            elif present:
                ids = three_way.target.relationship_ids(slides[2], [present])
                three_way.carrier.release_ids(ids, slides[2])
        elif new:
            (id, *_) = three_way.source.relationship_ids(slides[1], [new])
            three_way.carrier.relationship(id, slides[1], slides[2])

    def _merge_new_notes(self, source: Node, target: Node) -> None:
        new, present = _speaker_text(source), _speaker_text(target)
        if not (new and text_in(new)) or (present and essence_of(new) == essence_of(present)):
            return
        if not present or text_in(present):
            self._trees.three_way.conflict(source.address, text_in(new), text_in(present or target))
            return
        copy = self._trees.copy(new, target.source.part)
        parent_of(present.element).replace(present.element, copy)


def _speaker_text(notes: Node) -> Node | None:
    shapes = notes.descendants("p:sp")
    bodies = (x for x in shapes if x.element.find("*/*/{*}ph[@type='body']") is not None)
    return next((each.find("p:txBody") for each in bodies), None)


def _loose_ends(root: Element) -> set[str]:
    """Return the ids that connectors are attached to, though no shape has them."""
    return {each.get("id", "") for each in root.iter("{*}stCxn", "{*}endCxn")} - shape_ids_in(root)
