"""`merge_documents`: the three-way merge of Word documents."""

from functions.documents.compare.nodes import Node
from functions.documents.drawing.merging.mergers import add_drawing_mergers
from functions.documents.merging.three_way import ThreeWay
from functions.documents.merging.trees import TreeMerger
from functions.documents.paragraphs.merging.blocks import BlockMerger
from functions.documents.word.comparing.tracking import MARKS, PROPERTIES
from functions.documents.word.merging.annotations import share_annotation_ids
from functions.documents.word.merging.contents import withdraw_contents
from functions.documents.word.merging.definitions import share_definition_ids
from functions.documents.word.merging.finishing import (
    UniqueIds,
    put_notes_in_order,
    refuse_broken_ranges,
)
from functions.documents.word.merging.headers import merge_headers
from functions.documents.word.merging.listings import (
    DEFINITIONS,
    DETAILS,
    NOTES,
    ListingMerger,
    is_part_unchanged,
)
from functions.documents.word.merging.markup import ORDERS, WORD, ignore_seconds
from functions.documents.word.merging.tables import TableMerger
from functions.documents.word.merging.text import WordText
from functions.documents.word.merging.threads import ThreadIds

_CONTAINERS = """
    w:body w:hdr w:ftr w:tc w:txbxContent w:docPartBody w:sdtContent w:customXml
    w:footnote w:endnote w:comment
"""
_CONTAINER_PROPERTIES = ("w:tcPr", "w:sectPr", "w:customXmlPr")
_LISTINGS = (*NOTES, *DETAILS, *DEFINITIONS)
_STYLES_FOR_WORD_2010 = "stylesWithEffects"
_ONE_IS_TRACKED = "both changed its format, and only one of them tracked that"


def merge_documents(three_way: ThreeWay) -> None:
    """Make in the target the changes that the source made to the base."""
    base, source, target = three_way.base.copy(), three_way.source.copy(), three_way.target
    share_annotation_ids((base, source, target))
    share_definition_ids((base, source, target))
    for note in withdraw_contents((base, source, target)):
        three_way.note(note)
    threads, unique_ids = ThreadIds((base, source, target)), UniqueIds(target)
    _DocumentMerger(three_way.with_copies(base, source)).merge()
    if three_way.has_failed:
        return
    threads.finish(three_way)
    refuse_broken_ranges(three_way, source)
    unique_ids.restore()
    put_notes_in_order(target, three_way.original_target)


class _DocumentMerger:
    """Merges three documents in which an id means the same thing."""

    def __init__(self, three_way: ThreeWay) -> None:
        self._trees = trees = TreeMerger(three_way, WORD, orders=ORDERS)
        self._text = WordText(trees)
        self._blocks, tables = BlockMerger(self._text), TableMerger(self._text)
        trees.mergers |= {
            **dict.fromkeys(_CONTAINERS.split(), self._merge_container),
            **dict.fromkeys(PROPERTIES, self._merge_properties),
            "w:p": self._blocks.merge_paragraph,
            "w:tbl": tables.merge_table,
            "w:tr": tables.merge_row,
        }
        add_drawing_mergers(trees)

    def merge(self) -> None:
        """Merge the text first, since it decides which styles and lists must stay."""
        trees = self._trees
        versions = (trees.base, trees.source, trees.target)
        for version in versions:
            ignore_seconds(version)
        merge_headers(trees, self._blocks)
        roots = [each.root(each.package.main) for each in versions]
        # The body is taken apart at once, since comparing it whole would take much longer.
        base, source, target = (each.claim_one("w:body") for each in roots)
        if base and source and target:
            self._merge_container(base, source, target)
        trees.merge_children(roots[2], *(each.children for each in roots))
        # The settings come first, since the last note of a kind takes its settings with it.
        self._merge_other_parts()
        listings = ListingMerger(trees, self._blocks)
        for type in _LISTINGS:
            listings.merge(type)

    def _merge_other_parts(self) -> None:
        """Merge the parts that need nothing but the general rules, such as the settings."""
        trees, skipped = self._trees, [*_LISTINGS, "header", "footer"]
        base, source, target = (each.package for each in (trees.base, trees.source, trees.target))
        if is_part_unchanged(base, source, _STYLES_FOR_WORD_2010):
            skipped.append(_STYLES_FOR_WORD_2010)  # Reading it would take half of the time.
        trees.parts.merge_related(base.main, source.main, target.main, skip=skipped)

    def _merge_container(self, base: Node, source: Node, target: Node) -> None:
        nodes = (base, source, target)
        self._trees.merge_attributes(*nodes)
        self._blocks.merge(target, *(each.claim_all_but(*_CONTAINER_PROPERTIES) for each in nodes))
        self._trees.merge_children(target, *(each.children for each in nodes))

    def _merge_properties(self, base: Node, source: Node, target: Node) -> None:
        """Merge a format, unless rejecting one side's tracked change would undo the other's too."""
        nodes, record = (base, source, target), f"{source.name}Change"
        was, wanted, present = (self._format(each) for each in nodes)
        had, in_source, in_target = (each.find(record) is not None for each in nodes)
        if len({was, wanted, present}) == len(nodes) and not had and in_source != in_target:
            self._trees.conflict(base, source, target, _ONE_IS_TRACKED)
        else:
            self._trees.merge_unclaimed(base, source, target)

    def _format(self, properties: Node) -> object:
        properties = properties.copy()
        properties.claim(*MARKS, "w:rPr", "w:sectPr", "w:headerReference", "w:footerReference")
        return self._text.shell_gist(properties)
