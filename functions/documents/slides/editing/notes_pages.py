"""Makes the page that holds a slide's speaker notes, and the master that such a page needs."""

from functions.documents.editing.copying import copy_part
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, append_child, ensure_in_order
from functions.documents.slides.deck import PRESENTATION_ORDER, size_of
from functions.documents.slides.editing.markup import (
    EMPTY_TREE,
    add_shape,
    descendant,
    new_element,
    new_page,
    new_part,
    new_placeholder,
    set_frame,
)

_FRAME = '<a:xfrm><a:off/><a:ext/></a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom>'
_PICTURE_OF_SLIDE = (
    '<p:sp><p:nvSpPr><p:cNvPr/><p:cNvSpPr><a:spLocks noGrp="1" noRot="1" noChangeAspect="1"/>'
    "</p:cNvSpPr><p:nvPr><p:ph/></p:nvPr></p:nvSpPr><p:spPr/></p:sp>"
)
_ACCENTS = " ".join(f'accent{number}="accent{number}"' for number in range(1, 7))
_MASTER = (
    '<p:notesMaster><p:cSld><p:bg><p:bgRef idx="1001"><a:schemeClr val="bg1"/></p:bgRef></p:bg>'
    f'{EMPTY_TREE}</p:cSld><p:clrMap bg1="lt1" tx1="dk1" bg2="lt2" tx2="dk2" {_ACCENTS} '
    'hlink="hlink" folHlink="folHlink"/><p:notesStyle><a:lvl1pPr><a:defRPr sz="1200">'
    '<a:solidFill><a:schemeClr val="tx1"/></a:solidFill><a:latin typeface="+mn-lt"/>'
    '<a:ea typeface="+mn-ea"/><a:cs typeface="+mn-cs"/></a:defRPr></a:lvl1pPr></p:notesStyle>'
    "</p:notesMaster>"
)


def ensure_notes(package: Package, slide: str) -> Element:
    """Return the shape that holds a slide's speaker notes, ready to be altered.

    If the slide has none, an empty one is made, and a notes page and a notes master if need be.
    """
    pages = package.related(slide, "notesSlide")
    page = package.changed(pages[0] if pages else _add_page(package, slide))
    for shape in page.iter("{*}sp"):
        if shape.find("*/*/{*}ph[@type='body']") is not None and shape.findall("*/{*}p"):
            return shape
    return add_shape(page, _text_of_notes(package))


def list_notes_master(package: Package, part: str) -> None:
    """Make a part the notes master of a deck that has none."""
    listed = ensure_in_order(package.changed(package.main), "notesMasterIdLst", PRESENTATION_ORDER)
    listed.clear()
    id = package.relate(package.main, "notesMaster", part)
    append_child(listed, "notesMasterId").set(package.relationship_attribute("id"), id)


def _ensure_master(package: Package) -> str:
    """Return the part of the deck's notes master. A plain one is made if the deck has none."""
    if masters := package.related(package.main, "notesMaster"):
        return masters[0]
    part = new_part(package, "notesMaster", _plain_master(package))
    for master in package.related(package.main, "slideMaster")[:1]:
        for theme in package.related(master, "theme"):
            package.relate(part, "theme", copy_part(package, theme))
    list_notes_master(package, part)
    return part


def _add_page(package: Package, slide: str) -> str:
    add_shape(page := new_page(package, "notes"), _picture_of_slide(package))
    part = new_part(package, "notesSlide", page)
    package.relate(part, "notesMaster", _ensure_master(package))
    package.relate(part, "slide", slide)
    package.relate(slide, "notesSlide", part)
    return part


def _plain_master(package: Package) -> Element:
    """Return a master that has the slide in the upper half of the page, and the notes below."""
    (width, height), slide = size_of(package, "notesSz"), size_of(package)
    scale = min(0.8 * width / slide.width, 0.375 * height / slide.height)
    across, down = slide.width * scale, slide.height * scale
    number = new_placeholder(package, "Slide Number Placeholder 3", {"type": "sldNum", "idx": "5"})
    frames = {
        _picture_of_slide(package): ((width - across) / 2, 0.075 * height, across, down),
        _text_of_notes(package): (0.1 * width, 0.475 * height, 0.8 * width, 0.45 * height),
        number: (0.8 * width, 0.95 * height, 0.2 * width, 0.05 * height),
    }
    master = new_element(package, _MASTER)
    for shape, frame in frames.items():
        descendant(shape, "spPr").extend(new_element(package, f"<p:spPr>{_FRAME}</p:spPr>"))
        set_frame(descendant(shape, "xfrm"), *frame)
        add_shape(master, shape)
    return master


def _picture_of_slide(package: Package) -> Element:
    name = "Slide Image Placeholder 1"
    return new_placeholder(package, name, {"type": "sldImg"}, _PICTURE_OF_SLIDE)


def _text_of_notes(package: Package) -> Element:
    return new_placeholder(package, "Notes Placeholder 2", {"type": "body", "idx": "1"})
