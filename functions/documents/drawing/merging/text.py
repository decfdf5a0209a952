"""Merges the text of a shape, a cell, a chart's title or an item of SmartArt."""

from functions.documents.compare.nodes import Node
from functions.documents.merging.trees import TreeMerger
from functions.documents.paragraphs.merging.blocks import BlockMerger


def merge_text_bodies(
    trees: TreeMerger, blocks: BlockMerger, base: Node, source: Node, target: Node
) -> None:
    """Merge the paragraphs of a text body, and its own settings."""
    old, new, present = (each.claim("a:p") for each in (base, source, target))
    blocks.merge(target, old, new, present)
    trees.merge_unclaimed(base, source, target)


def merge_shrinking(trees: TreeMerger, base: Node, source: Node, target: Node) -> None:
    """Merge how far text is shrunk to fit. If both differ, Office works it out again on an edit."""
    if base.attributes == target.attributes:
        trees.merge_unclaimed(base, source, target)
