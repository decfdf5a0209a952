"""Works out the format that a slide's text inherits."""

from functools import cached_property

from functions.documents.drawing.colours import fraction
from functions.documents.drawing.fills import NO_PAINT, Paint, Painter, fill_in
from functions.documents.drawing.geometry import points
from functions.documents.opc.xml import Element, tag_of
from functions.documents.slides.reading.shapes import Shape, master_type

HUNDREDTH = 1 / 100
"""The unit of font sizes and of spacing, in points."""

_DEFAULT_POINTS = 18
_DEFAULT_TYPEFACE = "Arial"
_SCRIPT_CODES = {"latin": "lt", "ea": "ea", "cs": "cs"}
_BULLETS = ("buNone", "buAutoNum", "buChar", "buBlip")


class TextStyles:
    """The formats of the text in one shape."""

    def __init__(
        self, shape: Shape, master: Element, presentation: Element, theme: Element | None
    ) -> None:
        self._shape = shape
        self._theme = theme
        # A table takes only its place from a placeholder.
        is_table = shape.kind == "graphicFrame"
        kind = None if is_table else master_type((shape.element, *shape.inherits)[-1])
        shared = master.findall(f"{{*}}txStyles/{{*}}{kind}Style") if kind else []
        self._lists = [
            *(() if is_table else shape.inherited("{*}txBody/{*}lstStyle")),
            *(shared or presentation.iterfind("{*}defaultTextStyle")),
        ]
        self._levels: dict[int, list[Element]] = {}

    def of_paragraph(self, paragraph: Element) -> list[Element]:
        """Return the properties that apply to a paragraph, the strongest first."""
        return [*paragraph.iterchildren("{*}pPr"), *self._of_level(level_of(paragraph))]

    def of_run(self, own: Element | None, paragraph: Element) -> list[Element]:
        """Return the properties that apply to a run, the strongest first."""
        levels = self._of_level(level_of(paragraph))
        inherited = [each for level in levels for each in level.iterchildren("{*}defRPr")]
        # python-pptx puts a paragraph's font in the paragraph's own defaults.
        inherited[:0] = paragraph.iterfind("{*}pPr/{*}defRPr")
        return inherited if own is None else [own, *inherited]

    def size(self, run: list[Element]) -> float:
        """Return a run's size in points, after any shrinking to fit the shape."""
        return points(first_value(run, "sz"), HUNDREDTH, _DEFAULT_POINTS) * self.font_scale

    def typeface(self, run: list[Element], script: str) -> str:
        """Return the name of a run's font for a script: "latin", "ea" or "cs"."""
        font = first_child(run, script)
        name = "" if font is None else font.get("typeface", "")
        if not name or name.startswith("+"):
            name = self._theme_typefaces.get(name or f"+mn-{_SCRIPT_CODES[script]}", "")
        if name or script == "latin":
            return name or _DEFAULT_TYPEFACE
        return self.typeface(run, "latin")

    def bullet(self, paragraph: Element) -> Element | None:
        """Return the element that gives a paragraph a bullet or a number, if it has one."""
        bullet = first_child(self.of_paragraph(paragraph), *_BULLETS)
        return None if bullet is None or tag_of(bullet) == "buNone" else bullet

    @property
    def autofit(self) -> str:
        """Whether the text shrinks ("normAutofit"), the shape grows ("spAutoFit"), or neither."""
        return "noAutofit" if self._autofit is None else tag_of(self._autofit)

    @cached_property
    def font_scale(self) -> float:
        """How far the text was shrunk when it was last edited in PowerPoint."""
        return 1 if self._autofit is None else fraction(self._autofit.get("fontScale"), 1)

    @cached_property
    def spacing_reduction(self) -> float:
        """What share of a line was taken off the line spacing then."""
        return 0 if self._autofit is None else fraction(self._autofit.get("lnSpcReduction"))

    def paint(self, run: list[Element], painter: Painter, of_cell: Paint = NO_PAINT) -> Paint:
        """Return the paint of a run's letters. `of_cell` is what a table's style gives them."""
        outlines = (fill_in(each.find("{*}ln")) for each in run)
        outline = next((each for each in outlines if each is not None), None)
        if outline is not None and tag_of(outline) != "noFill":
            return None
        palette = painter.palette
        if run and run[0].find("{*}hlinkClick") is not None:
            link = palette.named("hlink")
            return (link,) if link and run[0].find("*//{*}hlinkClr") is None else None
        styled = palette.colour_in(next(self._shape.inherited("{*}style/{*}fontRef"), None))
        for properties in run:
            is_inherited = self._shape.element not in properties.iterancestors()
            if is_inherited and (styled or of_cell != NO_PAINT):
                break
            if (fill := fill_in(properties)) is not None:
                return painter.paint(fill)
        if of_cell != NO_PAINT:
            return of_cell
        colour = styled or palette.named("tx1")
        return (colour,) if colour else None

    def _of_level(self, level: int) -> list[Element]:
        if level not in self._levels:
            names = (f"{{*}}lvl{level + 1}pPr", "{*}defPPr")
            self._levels[level] = [
                x for each in self._lists for n in names for x in each.findall(n)
            ]
        return self._levels[level]

    @cached_property
    def _theme_typefaces(self) -> dict[str, str]:
        """The font that each name such as "+mj-lt" stands for."""
        scheme = None if self._theme is None else self._theme.find("*/{*}fontScheme")
        typefaces = {}
        for fonts in () if scheme is None else scheme.iterchildren("{*}majorFont", "{*}minorFont"):
            prefix = "+mj" if tag_of(fonts) == "majorFont" else "+mn"
            for font in fonts.iterchildren("{*}latin", "{*}ea", "{*}cs"):
                typefaces[f"{prefix}-{_SCRIPT_CODES[tag_of(font)]}"] = font.get("typeface", "")
        return typefaces

    @cached_property
    def _autofit(self) -> Element | None:
        bodies = list(self._shape.inherited("{*}txBody/{*}bodyPr"))
        return first_child(bodies, "noAutofit", "normAutofit", "spAutoFit")


def level_of(paragraph: Element) -> int:
    """Return how far a paragraph is indented in its list, from 0 to 8."""
    level = first_value(paragraph.findall("{*}pPr"), "lvl") or "0"
    return int(level) if level in tuple("012345678") else 0


def first_value(properties: list[Element], attribute: str) -> str | None:
    """Return an attribute from the first of some properties that has it."""
    for each in properties:
        if value := each.get(attribute):
            return value
    return None


def first_child(properties: list[Element], *names: str) -> Element | None:
    """Return a child with one of these names from the first of some properties that has one."""
    tags = [f"{{*}}{name}" for name in names]
    return next((child for each in properties for child in each.iterchildren(*tags)), None)


def letter_spacing(run: list[Element]) -> float:
    """Return the space that a run adds between its letters, in points."""
    return points(first_value(run, "spc"), HUNDREDTH)
