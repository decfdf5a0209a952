"""Small decks, and what python-pptx reads in them."""

from io import BytesIO

import pptx
from PIL import Image
from pptx.oxml import parse_xml

from documents_by_hand import XMLNS
from office_files import parts
from rich_files import zipped

MAIN = "ppt/presentation.xml"


def deck_of(*titles, layout=5):
    deck = pptx.Presentation()
    for title in titles:
        deck.slides.add_slide(deck.slide_layouts[layout]).shapes.title.text = title
    return deck


def with_sections(deck, **sections):
    """Put slides in sections. Each keyword names one, and lists the ids of its slides."""
    entries = {x: "".join(f'<sldId id="{id}"/>' for id in ids) for x, ids in sections.items()}
    listed = "".join(
        f'<section name="{name}"><sldIdLst>{each}</sldIdLst></section>'
        for name, each in entries.items()
    )
    namespace = "http://schemas.microsoft.com/office/powerpoint/2010/main"
    extension = f'<p:ext uri="x"><sectionLst xmlns="{namespace}">{listed}</sectionLst></p:ext>'
    deck.element.append(parse_xml(f"<p:extLst {XMLNS}>{extension}</p:extLst>"))
    return deck


def as_strict(data):
    """Return a deck with the namespaces of Strict Open XML."""
    contents = parts(data)
    for family in (b"drawingml", b"presentationml", b"officeDocument"):
        old = b"http://schemas.openxmlformats.org/%s/2006/" % family
        new = b"http://purl.oclc.org/ooxml/%s/" % family
        contents = {
            name: content.replace(old, new) if name.endswith((".xml", ".rels")) else content
            for name, content in contents.items()
        }
    return zipped(contents)


def presentation_in(edited):
    return pptx.Presentation(BytesIO(edited.data))


def slides_in(edited):
    return presentation_in(edited).slides


def titles_in(edited):
    return [each.shapes.title.text for each in slides_in(edited)]


def parts_in(edited, folder):
    """Return the names of the parts that are directly in one of the deck's folders."""
    return [name for name in parts(edited.data) if name.rpartition("/")[0] == f"ppt/{folder}"]


def png(width, height):
    Image.new("RGB", (width, height)).save(image := BytesIO(), "png")
    return image
