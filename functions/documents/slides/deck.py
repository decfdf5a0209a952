"""Lists a deck's slides, masters and layouts."""

from dataclasses import dataclass

from functions.documents.addresses import Address, Numbered
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element


@dataclass(frozen=True, slots=True)
class Layout:
    """The step to a layout in an address, such as "layout 1.2"."""

    master: int
    number: int
    noun = "layout"

    def __str__(self) -> str:
        return f"layout {self.master}.{self.number}"


def slide_entries(presentation: Element) -> list[Element]:
    """Return the elements that list the slides, in the order of the show."""
    return presentation.findall("{*}sldIdLst/{*}sldId")


def slides_of(package: Package) -> list[str]:
    """Return the slides' parts, in the order of the show."""
    entries = slide_entries(package.xml(package.main))
    return [part for part in package.targets_of(package.main, entries) if part]


def slide_addresses(package: Package) -> dict[str, Address]:
    """Return the address of each slide, master and layout, by its part."""
    slides = enumerate(slides_of(package), 1)
    addresses = {part: Address.of(Numbered("slide", number)) for number, part in slides}
    for number, master in enumerate(package.related(package.main, "slideMaster"), 1):
        addresses[master] = Address.of(Numbered("master", number))
        for position, layout in enumerate(package.related(master, "slideLayout"), 1):
            addresses[layout] = Address.of(Layout(number, position))
    return addresses
