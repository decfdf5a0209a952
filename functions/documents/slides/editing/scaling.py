"""Fits what was drawn for one size of slide on a slide of another, without stretching it."""

from typing import NamedTuple

from functions.documents.drawing.geometry import EMU, points
from functions.documents.opc.xml import Element, ancestor_of, ensure_in_order, parent_of, tag_of
from functions.documents.slides.deck import Size
from functions.documents.slides.reading.shapes import placeholder_of

_PAGES = ("sld", "sldLayout", "sldMaster")
_SCALED = (*_PAGES, "drawing", "dataModel", "chartSpace", "userShapes")
_FONT_SIZES = dict.fromkeys(("rPr", "defRPr", "endParaRPr"), "sz") | {"buSzPts": "val"}
_SMALLEST_FONT, _LARGEST_FONT, _USUAL_FONT = 100, 400_000, 1800
_PARAGRAPH_FORMATS = ("pPr", "defPPr", *(f"lvl{level}pPr" for level in range(1, 10)))
_LENGTHS = {
    **dict.fromkeys(_PARAGRAPH_FORMATS, ("marL", "marR", "indent")),
    **dict.fromkeys(("ln", "lnL", "lnR", "lnT", "lnB", "gridCol"), ("w",)),
    "tr": ("h",),
    "tab": ("pos",),
    "spcPts": ("val",),
    "bodyPr": ("lIns", "rIns", "tIns", "bIns"),
    "tcPr": ("marL", "marR", "marT", "marB"),
}
_USUAL_MARGINS = ("91440", "91440", "45720", "45720")


class Scale(NamedTuple):
    """How a slide is enlarged or shrunk, and then moved to the middle of the other."""

    factor: float
    left: float = 0
    top: float = 0

    @classmethod
    def between(cls, old: Size, new: Size) -> "Scale":
        factor = min(new.width / old.width, new.height / old.height)
        margins = (new.width - old.width * factor) / 2, (new.height - old.height * factor) / 2
        return cls(factor, *margins)

    def apply(self, root: Element) -> None:
        """Scale a slide, a layout, a master, a chart or SmartArt. Other parts are left alone."""
        if self == Scale(1) or tag_of(root) not in _SCALED:
            return
        # What is in SmartArt or a chart is placed from the corner of its frame.
        placed = self if tag_of(root) in _PAGES else Scale(self.factor)
        for transform in root.iter("{*}xfrm", "{*}txXfrm"):
            if _is_outermost(transform):
                placed.place(transform)
        if self.factor != 1:
            _spell_out_margins(root)
            for element in root.iter("{*}*"):
                self._resize(element)

    def place(self, transform: Element) -> None:
        """Move and resize an `xfrm`."""
        for corner in transform.iterfind("{*}off"):
            self._multiply(corner, "x", self.left)
            self._multiply(corner, "y", self.top)
        for size in transform.iterfind("{*}ext"):
            self._multiply(size, "cx")
            self._multiply(size, "cy")

    def _resize(self, element: Element) -> None:
        for name in _LENGTHS.get(tag := tag_of(element), ()):
            self._multiply(element, name)
        if (name := _FONT_SIZES.get(tag, "")) and (size := element.get(name, "")).isdecimal():
            scaled = int(round(int(size) * self.factor, -1))
            element.set(name, str(min(max(scaled, _SMALLEST_FONT), _LARGEST_FONT)))

    def _multiply(self, element: Element, name: str, plus: float = 0) -> None:
        if (length := element.get(name)) is not None:
            element.set(name, str(round(points(length, EMU) / EMU * self.factor + plus)))


def default_font_sizes(presentation: Element) -> list[str]:
    """Return the size that a deck gives text outside placeholders, for each of the nine levels."""
    paths = (f"{{*}}defaultTextStyle/{{*}}lvl{n}pPr/{{*}}defRPr[@sz]" for n in range(1, 10))
    found = map(presentation.find, paths)
    return [str(_USUAL_FONT) if each is None else each.get("sz", "") for each in found]


def spell_out_font_sizes(root: Element, defaults: list[str]) -> None:
    """Write the size of each run on a page that would otherwise take it from its deck."""
    if tag_of(root) not in _PAGES:
        return
    for paragraph in root.iterfind(".//{*}txBody/{*}p"):
        body, own = parent_of(paragraph), paragraph.find("{*}pPr[@lvl]")
        level = "0" if own is None else own.get("lvl", "")
        if level not in tuple("012345678") or placeholder_of(parent_of(body)) is not None:
            continue
        if body.find(f"{{*}}lstStyle/{{*}}lvl{int(level) + 1}pPr/{{*}}defRPr[@sz]") is not None:
            continue
        runs = paragraph.iterchildren("{*}r", "{*}fld", "{*}br")
        formats = [ensure_in_order(each, "rPr", ["rPr"]) for each in runs]
        formats += paragraph.findall("{*}endParaRPr")
        for each in formats or [ensure_in_order(paragraph, "endParaRPr", ["pPr", "endParaRPr"])]:
            each.set("sz", each.get("sz", defaults[int(level)]))


def _is_outermost(transform: Element) -> bool:
    """Return whether a transform is in the page's own units. A group scales what is in it."""
    holder = parent_of(transform)
    shape = parent_of(holder) if tag_of(holder) == "grpSpPr" else holder
    return tag_of(shape) != "spTree" and ancestor_of(shape, "grpSp") is None


def _spell_out_margins(root: Element) -> None:
    """Write the margins of cells and text boxes that have the usual ones, so that they scale."""
    for each in root.iterfind(".//{*}spTree//{*}tcPr"):
        _set_margins(each)
    for each in root.iterfind(".//{*}sp/{*}txBody/{*}bodyPr"):
        if placeholder_of(parent_of(parent_of(each))) is None:
            _set_margins(each)


def _set_margins(element: Element) -> None:
    for name, usual in zip(_LENGTHS[tag_of(element)], _USUAL_MARGINS, strict=True):
        element.set(name, element.get(name, usual))
