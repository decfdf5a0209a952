"""Judges whether a cell's number format, font and fill let a reader see its value."""

from dataclasses import replace
from typing import NamedTuple

from functions.documents.drawing.colours import BLACK, WHITE, Colour, can_tell_apart
from functions.documents.opc.xml import Element
from functions.documents.paragraphs.visibility import size_reason
from functions.documents.workbook.book import Cell
from functions.documents.workbook.format_codes import FormatSection, parse_format
from functions.documents.workbook.reading.cell_styles import CellStyle, CellStyles, Fill, Font
from functions.documents.workbook.reading.display import displayed, stored_value

_SHARES_OF_INK = {"darkGray": 0.75, "mediumGray": 0.5, "gray125": 0.125, "gray0625": 0.0625}
_SAMPLES = (1, -1, "text")


class Concealment(NamedTuple):
    reason: str
    """It completes "The value is ...", as "in a hidden row" does."""
    words: str | None = None
    """What cannot be seen, if that is not a cell's whole value."""
    is_of_column: bool = False
    """Whether the reason holds for the cell's whole column."""


def illegibility(
    styles: CellStyles, cell: Cell, style: CellStyle, judge_colour: bool = True
) -> Concealment | None:
    """Return why a cell cannot be read in a style, or None if it can."""
    value = stored_value(cell)
    # Many formats leave out zeros, which hides nothing. A formula is also judged by what its
    # format does to any number, since programs such as openpyxl drop the stored results.
    values = [value] if value else []
    if cell.formula is not None or not value:
        values.append(1)
    for each in values:
        if reason := _by_format(each, style.number_format):
            return Concealment(reason)
    if cell.string is not None and has_runs(cell):
        return _in_runs(styles, cell.string, style, judge_colour)
    reasons = (_by_font(_font_for(styles, x, style), style.fill, judge_colour) for x in values)
    return next((Concealment(reason) for reason in reasons if reason), None)


def has_runs(cell: Cell) -> bool:
    """Return whether a cell holds rich text."""
    return cell.string is not None and next(cell.string.iterchildren("{*}r"), None) is not None


def may_be_illegible(styles: CellStyles, style: CellStyle) -> bool:
    """Return whether some plain value could not be read in a style."""
    if any(each.condition for each in parse_format(style.number_format).for_numbers):
        return True
    return any(
        _by_format(value, style.number_format)
        or _by_font(_font_for(styles, value, style), style.fill)
        for value in _SAMPLES
    )


def can_be_read_on(colour: Colour | None, fill: Fill) -> bool:
    """Return whether text of a colour, or of the automatic one, shows against a fill."""
    return any(can_tell_apart(colour or BLACK, each) for each in _backgrounds(fill))


def _section_for(value: str | float, code: str) -> FormatSection:
    number_format = parse_format(code)
    if isinstance(value, str | bool):
        return number_format.for_text
    return number_format.section_for(value)[0]


def _by_format(value: str | float, code: str) -> str | None:
    if _section_for(value, code).shows_value:
        return None
    shown = displayed(value, code)
    if not shown.strip():
        return f"hidden by the number format {code!r}"
    return f"hidden behind the fixed text {shown!r} of the number format {code!r}"


def _font_for(styles: CellStyles, value: str | float, style: CellStyle) -> Font:
    """Return a style's font, in the colour that its number format gives this value."""
    index = _section_for(value, style.number_format).colour_index
    return style.font if index is None else replace(style.font, colour=styles.palette_colour(index))


def _by_font(font: Font, fill: Fill, judge_colour: bool = True) -> str | None:
    if size_reason(font.size):
        return f"in a tiny font of {font.size:g} pt"
    if judge_colour and not can_be_read_on(font.colour, fill):
        ink, ground = font.colour or BLACK, _backgrounds(fill)[0]
        return f"invisible, in {_name_of(ink)} on {_name_of(ground)}"
    return None


def _in_runs(
    styles: CellStyles, string: Element, style: CellStyle, judge_colour: bool
) -> Concealment | None:
    own = _font_for(styles, "text", style)
    runs = [run for run in styles.runs(string, own) if run[0].strip()]
    judged = [(text, _by_font(font, style.fill, judge_colour)) for text, font in runs]
    unseen = [(text, reason) for text, reason in judged if reason]
    if not unseen:
        return None
    words = None if len(unseen) == len(runs) else "".join(text for text, _ in unseen)
    return Concealment(unseen[0][1], words)


def _backgrounds(fill: Fill) -> tuple[Colour, ...]:
    """Return the colours that the eye sees in a fill. Those of a pattern blend."""
    if fill.pattern in ("none", "solid", "gradient"):
        return fill.colours or (WHITE,)
    ink, ground = fill.colours
    share = _SHARES_OF_INK.get(fill.pattern, 0.5 if fill.pattern.startswith("dark") else 0.25)
    return (ink._replace(opacity=share).over(ground),)


def _name_of(colour: Colour) -> str:
    return {WHITE.hex: "white", BLACK.hex: "black"}.get(colour.hex, f"#{colour.hex}")
