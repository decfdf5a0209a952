"""A sheet's conditional formats, as far as they bear on whether its cells can be read."""

from collections.abc import Iterator
from dataclasses import dataclass

from functions.documents.opc.xml import Element, parent_of
from functions.documents.workbook.areas import Area
from functions.documents.workbook.reading.cell_styles import CellStyles, Fill, Overlay, index_in
from functions.documents.workbook.reading.sheet_layout import areas_in


@dataclass(frozen=True)
class Rule:
    test: tuple[str | None, ...]
    """Its type, operator and the like."""
    formulas: tuple[str, ...]
    overlays: tuple[Overlay, ...]
    """What it may do to a cell: one thing or, for a colour scale, one for each of its colours."""


def rules_in(frame: Element, styles: CellStyles) -> Iterator[tuple[Area, Rule]]:
    """Yield each rule with each range that it applies to, in the old form and in Excel 2010's."""
    for element in frame.iter("{*}cfRule"):
        rule = Rule(
            tuple(element.get(name) for name in ("type", "operator", "text", "rank")),
            tuple(each.text or "" for each in element.iterchildren("{*}formula", "{*}f")),
            _overlays(element, styles),
        )
        owner = parent_of(element)
        for area in areas_in(owner.get("sqref") or owner.findtext("{*}sqref")):
            yield area, rule


def _overlays(rule: Element, styles: CellStyles) -> tuple[Overlay, ...]:
    if scale := rule.findall("{*}colorScale/{*}color"):
        colours = filter(None, map(styles.colour, scale))
        return tuple(Overlay(fill=Fill("solid", (each,))) for each in colours)
    if (own := rule.find("{*}dxf")) is not None:
        return (styles.overlay_in(own),)
    return (styles.overlay(index_in(rule.get("dxfId"))),)
