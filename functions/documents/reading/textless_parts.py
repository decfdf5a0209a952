"""Recognises the addresses that `diff` gives to parts without text, such as "styles"."""

from functions.documents.addresses import address_of_part
from functions.documents.compare.package_markup import PACKAGE
from functions.documents.drawing.comparing.markup import DRAWING
from functions.documents.opc.package import Package
from functions.documents.opc.relationships import ROOT
from functions.documents.paragraphs.story import SMARTART_COPY
from functions.documents.slides.comparing.markup import SLIDES
from functions.documents.stories import part_addresses
from functions.documents.word.comparing.vocabulary import VOCABULARY
from functions.documents.workbook.comparing.markup.spreadsheet import WORKBOOK

_LABELS = {
    **{type: x.label for type, x in (PACKAGE | DRAWING | VOCABULARY | SLIDES).parts.items()},
    **{type: x.label for type, x in WORKBOOK.parts.items()},
    "notesMaster": "notes master",
    "handoutMaster": "handout master",
}


def owner_of_textless_part(package: Package, typed: str) -> str | None:
    """Return an address up to its first step to a part that `outline` does not show.

    That is "" for "styles, style 'Normal'", and "slide 2" for "slide 2, tags". It is None if there
    is no such step.
    """
    shown = {part for part, x in part_addresses(package).items() if not x.has(SMARTART_COPY)}
    labels = {str(address_of_part(name)).casefold() for name in package.names}
    for owner in (ROOT, *package.reachable_from()):
        for each in package.relationships(owner):
            if each.type in _LABELS and (each.target not in shown or owner == ROOT):
                labels.add(_LABELS[each.type].casefold())
    steps = typed.split(", ")
    position = next((index for index, x in enumerate(steps) if x.casefold() in labels), None)
    return None if position is None else ", ".join(steps[:position])
