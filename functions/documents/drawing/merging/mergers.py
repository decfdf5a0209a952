"""Teaches a `TreeMerger` DrawingML, which decks, documents and workbooks all use."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from functions.documents.compare.markup import Markup, Term, by_attribute
from functions.documents.compare.nodes import Node
from functions.documents.drawing import plots
from functions.documents.drawing.comparing.markup import DRAWING
from functions.documents.drawing.merging.charts import merge_charts, merge_plots, merge_series
from functions.documents.drawing.merging.looks import merge_outlines, merge_picture_fills
from functions.documents.drawing.merging.orders import DRAWING_ORDERS
from functions.documents.drawing.merging.smartart import merge_diagrams
from functions.documents.drawing.merging.table_sizes import merge_frames
from functions.documents.drawing.merging.tables import merge_tables
from functions.documents.drawing.merging.text import merge_shrinking, merge_text_bodies
from functions.documents.merging.trees import Merger, TreeMerger
from functions.documents.paragraphs.merging.blocks import BlockMerger
from functions.documents.paragraphs.merging.drawing_text import DrawingText

Identify = Callable[[Node], str | None]

_PLOTS = " ".join(x for x in DRAWING.terms if x.startswith("c:") and x.endswith("Chart"))
_TEXT_BODIES = "a:txBody p:txBody xdr:txBody cdr:txBody dsp:txBody dgm:t c:rich cx:rich"
_MERGERS = {
    "a:normAutofit": merge_shrinking,
    "a:tbl": merge_tables,
    "p:graphicFrame": merge_frames,
    "a:blipFill p:blipFill xdr:blipFill pic:blipFill": merge_picture_fills,
    "a:prstGeom": merge_outlines,
    "c:chartSpace": merge_charts,
    _PLOTS: merge_plots,
    "c:ser": merge_series,
    "dgm:relIds": merge_diagrams,
}


def add_drawing_mergers(trees: TreeMerger) -> None:
    """Let `trees` merge text bodies, tables, pictures, charts and SmartArt.

    Its markup should include `DRAWING_IDENTITIES`. The mergers that it has already are kept.
    """
    blocks = BlockMerger(DrawingText(trees))
    mergers: dict[str, Merger] = {names: partial(x, trees) for names, x in _MERGERS.items()}
    mergers[_TEXT_BODIES] = partial(merge_text_bodies, trees, blocks)
    mergers["a:p"] = blocks.merge_paragraph
    trees.mergers = {x: mergers[names] for names in mergers for x in names.split()} | trees.mergers
    trees.orders = DRAWING_ORDERS | trees.orders


def identities(markup: Markup, identifiers: dict[str, Identify]) -> Markup:
    """Return the markup's terms for these elements, with what tells each from its siblings."""
    return Markup(
        terms={
            name: replace(markup.terms.get(name, Term("")), identify=identify)
            for names, identify in identifiers.items()
            for name in names.split()
        }
    )


DRAWING_IDENTITIES = identities(
    DRAWING,
    {
        "a:ext c:ext": by_attribute("uri"),
        "a:gd": by_attribute("name"),
        "c:pt cx:pt": by_attribute("idx"),
        "c:dPt c:dLbl c:legendEntry": lambda node: plots.setting(node.element, "idx"),
        "dsp:sp": by_attribute("modelId"),
    },
)
