"""Merges what only suits one thing: the crop of an image, and the adjustments of an outline."""

from collections.abc import Hashable

from functions.documents.compare.nodes import Node
from functions.documents.merging.meanings import meaning_of, meaning_of_related
from functions.documents.merging.trees import TreeMerger


def merge_picture_fills(trees: TreeMerger, base: Node, source: Node, target: Node) -> None:
    """Merge a `blipFill`. A crop that was made for one image is never applied to another."""
    if _image_in(source) != _image_in(target):
        kept_image = source if _image_in(source) == _image_in(base) else target
        if _image_in(kept_image) == _image_in(base) and _crop_in(kept_image) != _crop_in(base):
            trees.conflict(base, source, target, "one replaced the image, and the other cropped it")
            return
    trees.merge_unclaimed(base, source, target)


def merge_outlines(trees: TreeMerger, base: Node, source: Node, target: Node) -> None:
    """Merge a `prstGeom`. What was adjusted on one kind of shape is never applied to another."""
    is_changed_by_both = base.digest not in (source.digest, target.digest)
    if is_changed_by_both and source.value("prst") != target.value("prst"):
        trees.conflict(base, source, target)
    else:
        trees.merge_unclaimed(base, source, target)


def _image_in(fill: Node) -> Hashable:
    blip = fill.find("a:blip")
    links = sorted(blip.relationships.items()) if blip else []
    return tuple(meaning_of_related(fill.source.version, each) for _, each in links)


def _crop_in(fill: Node) -> Hashable:
    crop = fill.find("a:srcRect")
    return crop and meaning_of(crop)
