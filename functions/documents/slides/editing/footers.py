"""Gives a new slide the footer, date and slide number that the deck's other slides have."""

from collections.abc import Iterator
from copy import deepcopy

from functions.documents.editing.copying import relationship_attributes
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, is_true
from functions.documents.slides.editing.markup import add_shape, descendant
from functions.documents.slides.layouts import FOOTERS, SlideLayout, kind_of, layouts_of

_SWITCHES = {"date": "dt", "footer": "ftr", "slide number": "sldNum", "header": "hdr"}
_NUMBER = ".//{*}fld[@type='slidenum']"


def add_footers(slide: str, number: int, layout: SlideLayout, neighbours: list[str]) -> None:
    """Copy the footers of the most alike of `neighbours`, or else those that the master asks for.

    A footer that the slide already has is left as it is.
    """
    package = layout.package
    root = package.changed(slide)
    own = {kind_of(each) for each in root.iter("{*}sp")} - {None}
    model, shapes = _model(layout, neighbours)
    is_same_layout = package.related(model, "slideLayout") == [layout.part]
    for shape in shapes:
        kind = kind_of(shape)
        placeholder = layout.first(kind)
        if kind in own or (kind and not placeholder and not is_same_layout):
            continue
        copy = add_shape(root, deepcopy(shape))
        if placeholder and not is_same_layout:
            descendant(copy, "spPr").clear()
            descendant(copy, "ph").clear()
            descendant(copy, "ph").attrib.update(placeholder.link)
        _relate_again(package, copy, model, slide)
    show_number(root, number, package)


def show_number(slide: Element, number: int, package: Package) -> None:
    """Store a slide's number in its fields, for programs that do not work it out."""
    first = package.xml(package.main).get("firstSlideNum", "1")
    for text in slide.iterfind(f"{_NUMBER}/{{*}}t"):
        text.text = str(number - 1 + (int(first) if first.isdecimal() else 1))


def _model(layout: SlideLayout, neighbours: list[str]) -> tuple[str, list[Element]]:
    """Return the slide or the layout whose footers a new slide gets, and those footers."""
    package = layout.package
    if (slide := next(_alike(layout, neighbours), None)) is not None:
        shapes = package.xml(slide).iterfind("{*}cSld/{*}spTree/{*}sp")
        return slide, [each for each in shapes if _is_footer(each)]
    roots = map(package.xml, (layout.part, layout.master))
    switches = [each for root in roots for each in root.iterfind("{*}hf")]
    if not switches or _hides_footers(layout):
        return layout.part, []
    wanted = [kind for kind, name in _SWITCHES.items() if is_true(switches[0].get(name, "1"))]
    return layout.part, [each.shape.element for each in layout.placeholders if each.kind in wanted]


def _alike(layout: SlideLayout, neighbours: list[str]) -> Iterator[str]:
    """Yield the slides on this layout, then those on its master, and then any others.

    Slides that would go without footers in any deck, as title slides often do, are no model.
    """
    package = layout.package
    telling = [
        each
        for each in package.view(layouts_of)
        if not _is_for_titles(each) and (_has_footers(each) or not _has_footers(layout))
    ]
    siblings = [each for each in telling if each.master == layout.master]
    groups = [[layout]] if _hides_footers(layout) else [[layout], siblings, telling]
    for group in groups:
        parts = {each.part for each in group}
        yield from (x for x in neighbours if parts.intersection(package.related(x, "slideLayout")))


def _is_footer(shape: Element) -> bool:
    """Return whether a shape is a footer, or a text box with nothing but the slide's number."""
    if kind := kind_of(shape):
        return kind in FOOTERS
    words = "".join(each.text or "" for each in shape.iterfind(".//{*}r/{*}t"))
    return shape.find(_NUMBER) is not None and not words.strip()


def _has_footers(layout: SlideLayout) -> bool:
    return any(each.kind in FOOTERS for each in layout.placeholders)


def _is_for_titles(layout: SlideLayout) -> bool:
    return layout.package.xml(layout.part).get("type") == "title"


def _hides_footers(layout: SlideLayout) -> bool:
    """Return whether it is for title slides, in a deck that shows no footers on those."""
    presentation = layout.package.xml(layout.package.main)
    return _is_for_titles(layout) and not is_true(presentation.get("showSpecialPlsOnTitleSld", "1"))


def _relate_again(package: Package, shape: Element, model: str, slide: str) -> None:
    """Give a slide the relationships that a shape copied from `model` uses, such as its links."""
    known = {each.id: each for each in package.relationships(model)}
    for element, name in relationship_attributes(package, shape.iter("{*}*")):
        if (old := known.get(element.get(name, ""))) is None:
            continue
        if old.is_external:
            element.set(name, package.link(slide, [old.target], old.uri)[0])
        else:
            element.set(name, package.relate(slide, old.uri, old.target))
