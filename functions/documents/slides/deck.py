"""Lists a deck's slides, masters and layouts."""

from dataclasses import dataclass
from typing import NamedTuple

from functions.documents.addresses import Address, Numbered
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element

PRESENTATION_ORDER = ("sldMasterIdLst", "notesMasterIdLst", "handoutMasterIdLst", "sldIdLst")
"""The first children of a presentation, as its schema has them."""


class Size(NamedTuple):
    """A width and a height, in EMU."""

    width: int
    height: int


_DEFAULT_SIZES = {"sldSz": Size(9_144_000, 6_858_000), "notesSz": Size(6_858_000, 9_144_000)}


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


def name_of(package: Package, part: str) -> str:
    """Return the name of a layout or a master, or "" if it has none."""
    common = package.xml(part).find("{*}cSld")
    return "" if common is None else common.get("name", "")


def size_of(package: Package, tag: str = "sldSz") -> Size:
    """Return the size of a deck's slides or, for the tag "notesSz", of its notes pages."""
    for size in package.xml(package.main).iterfind(f"{{*}}{tag}"):
        sides = size.get("cx", ""), size.get("cy", "")
        if all(each.isdecimal() and int(each) for each in sides):
            return Size(*map(int, sides))
    return _DEFAULT_SIZES[tag]


def slide_addresses(package: Package) -> dict[str, Address]:
    """Return the address of each slide, master and layout, by its part."""
    slides = enumerate(slides_of(package), 1)
    addresses = {part: Address.of(Numbered("slide", number)) for number, part in slides}
    for number, master in enumerate(package.related(package.main, "slideMaster"), 1):
        addresses[master] = Address.of(Numbered("master", number))
        for position, layout in enumerate(package.related(master, "slideLayout"), 1):
            addresses[layout] = Address.of(Layout(number, position))
    return addresses
