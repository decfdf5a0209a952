"""Works out the format that a slide's text inherits."""

from functions.documents.drawing.colours import fraction
from functions.documents.drawing.fills import NO_PAINT, Paint, Painter, fill_in
from functions.documents.drawing.geometry import points
from functions.documents.opc.xml import Element, tag_of
from functions.documents.slides.reading.shapes import Shape, master_type

_HUNDREDTH = 1 / 100
_DEFAULT_POINTS = 18


class TextStyles:
    """The formats of the text in one shape."""

    def __init__(self, shape: Shape, master: Element, presentation: Element) -> None:
        self._shape = shape
        kind = master_type(shape.inherits[-1] if shape.inherits else shape.element)
        shared = master.findall(f"{{*}}txStyles/{{*}}{kind}Style") if kind else []
        self._lists = [
            *shape.inherited("{*}txBody/{*}lstStyle"),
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
        return points(first_value(run, "sz"), _HUNDREDTH, _DEFAULT_POINTS) * self._scale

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

    @property
    def _scale(self) -> float:
        fit = self._shape.element.find("{*}txBody/{*}bodyPr/{*}normAutofit")
        return 1 if fit is None else fraction(fit.get("fontScale"), 1)


def level_of(paragraph: Element) -> int:
    """Return how far a paragraph is indented in its list, from 0 to 8."""
    level = first_value(paragraph.findall("{*}pPr"), "lvl") or "0"
    return int(level) if level in tuple("012345678") else 0


def first_value(properties: list[Element], attribute: str) -> str | None:
    """Return an attribute from the first of some properties that has it."""
    return next(filter(None, (each.get(attribute) for each in properties)), None)


def letter_spacing(run: list[Element]) -> float:
    """Return the space that a run adds between its letters, in points."""
    return points(first_value(run, "spc"), _HUNDREDTH)
