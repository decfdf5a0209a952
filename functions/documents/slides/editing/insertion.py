"""Puts new paragraphs in a shape, a table's cell or the notes of a slide."""

import re

from functions.documents.editing.new_paragraphs import (
    NewParagraph,
    is_blank,
    paragraph_like,
    put_beside,
)
from functions.documents.errors import CannotEdit
from functions.documents.opc.package import Package
from functions.documents.opc.xml import (
    Element,
    append_child,
    ensure_in_order,
    is_true,
    parent_of,
    qualified,
    remove,
    tag_of,
)
from functions.documents.places import Place, Places
from functions.documents.slides.editing.notes_pages import ensure_notes
from functions.documents.slides.repairs import ParagraphAnimations
from functions.documents.stories import stories_of
from ontology.errors import InvalidValue, brief


def insert_in_shape(
    neighbour: Place, new: list[NewParagraph], *, before: bool, at_end: bool
) -> list[str]:
    """Add paragraphs beside one, and return notes. They replace the blank one of an empty shape."""
    body = parent_of(neighbour.element)
    if any(is_true(parent_of(body).get(name)) for name in ("hMerge", "vMerge")):
        raise CannotEdit(
            f"{neighbour.address} is merged into another cell, so its text would not show. Give "
            "the address of the first cell of the merge."
        )
    animations = ParagraphAnimations(neighbour.story.root)
    paragraphs = body.findall("{*}p")
    written = [each for each in paragraphs if not is_blank(each)]
    model = neighbour.element
    if at_end and written:
        model = written[0 if before else -1]
    added = []
    for text, style in new:
        if style is not None:
            model = _model_for(style, neighbour, written or paragraphs)
        added.append(paragraph_like(model, text, with_lead_in=True))
    put_beside(neighbour.element, added, before)
    if len(paragraphs) == 1 and not written:
        remove(neighbour.element)
    animations.follow()
    if animations.has(body):
        return [f"The new text at {neighbour.address} has no animation, though its neighbours do."]
    return []


def notes_at(package: Package, address: object) -> Place | None:
    """Return the shape with the speaker notes, made if need be, for "slide 3, notes"."""
    match = re.fullmatch(r"(?i)\s*(slide \d+), notes\s*", str(address))
    if match is None or package.kind != "deck":
        return None
    slide = package.view(Places).at(match[1])[0].story
    shape = ensure_notes(package, slide.part)
    package.forget_views()
    stories = package.view(stories_of)
    page = package.related(slide.part, "notesSlide")[0]
    return Place(next(each for each in stories if each.part == page), shape)


def text_body_of(element: Element) -> Element | None:
    """Return what holds the text of a shape or a cell, made if need be. Other things have none."""
    if tag_of(element) not in ("sp", "tc"):
        return None
    if (body := element.find("{*}txBody")) is None:
        is_shape = tag_of(element) == "sp"
        order = ("nvSpPr", "spPr", "style", "txBody") if is_shape else ("txBody",)
        drawing = next(
            x for x in element.nsmap.values() if x.endswith("/main") and "drawingml" in x
        )
        body = ensure_in_order(element, "txBody", order)
        body.extend(body.makeelement(f"{{{drawing}}}{name}") for name in ("bodyPr", "p"))
    return body


def _model_for(style: str, neighbour: Place, paragraphs: list[Element]) -> Element:
    """Return a paragraph at a level such as "level 2", or the one at an address."""
    if not (match := re.fullmatch(r"(?i)\s*level ([1-9])\s*", style)):
        return _paragraph_at(neighbour.story.package, style)
    level = str(int(match[1]) - 1)
    earlier = [neighbour.element, *neighbour.element.itersiblings("{*}p", preceding=True)]
    for each in (*earlier, *paragraphs):
        if each in paragraphs and (each.xpath("string(*/@lvl)") or "0") == level:
            return each
    # The neighbour's own indents, bullet and size are those of another level.
    model = neighbour.element.makeelement(qualified(neighbour.element, "p"))
    append_child(model, "pPr", lvl=level)
    return model


def _paragraph_at(package: Package, style: str) -> Element:
    if ", " in style:
        for paragraph in package.view(Places).at(style)[0].element.iter("{*}p"):
            return paragraph
    raise InvalidValue(
        f"A {package.kind} has no paragraph styles, so none called {brief(style)}. Pass a level "
        'such as "level 2", or the address of a paragraph to look like.'
    )
