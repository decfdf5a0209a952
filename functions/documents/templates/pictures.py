"""Puts the pictures that a story's tags have given where their tokens are."""

from functions.documents.drawing.geometry import EMU
from functions.documents.drawing.images import StoredImages
from functions.documents.drawing.picture_markup import namespaces_of, picture_xml
from functions.documents.drawing.pictures import inherited_shapes, show_image
from functions.documents.errors import CannotEdit
from functions.documents.opc.xml import (
    XML_SPACE,
    Element,
    ancestor_of,
    parent_of,
    parse,
    qualified,
    remove,
    tag_of,
)
from functions.documents.paragraphs.reader import text_within
from functions.documents.paragraphs.story import Story
from functions.documents.templates.inserts import TOKEN, TOKEN_START, Inserts, Picture
from functions.documents.word.editing.bindings import store_picture
from functions.documents.word.editing.pictures import InlinePictures

_WITH_TOKENS = "//*[contains(text(), $start) or @*[contains(., $start)]]"


def place_pictures(story: Story, inserts: Inserts) -> list[str]:
    """Replace each token by its picture, and return notes. Refuse one where no picture can be."""
    pictures = {key: each for key, each in inserts.by_token.items() if isinstance(each, Picture)}
    if not pictures:
        return []
    notes = []
    word_text = qualified(story.package.xml(story.package.main), "t")
    maker = InlinePictures(story.package)  # Anew, since filling another story takes ids too.
    for element in story.root.xpath(_WITH_TOKENS, start=TOKEN_START):
        if element.tag == word_text:
            _in_line(story, element, pictures, maker)
        elif tag_of(element) == "t":
            _in_shape(story, element, pictures)
        else:
            notes += _in_picture(story, element, pictures)
    if left := story.root.xpath(_WITH_TOKENS, start=TOKEN_START):
        raise CannotEdit(
            f"A picture cannot go where its tag is, at {story.address_of(left[0])}. Put the tag in "
            "the text of a Word document, alone in a shape on a slide, or in the alternative text "
            "of a picture for it to replace."
        )
    return list(dict.fromkeys(notes))


def _in_line(
    story: Story, node: Element, pictures: dict[str, Picture], maker: InlinePictures
) -> None:
    """In Word, a run can hold pictures between its texts."""
    for piece in filter(None, TOKEN.split(node.text or "")):
        if piece in pictures:
            node.addprevious(maker.drawing(story, parent_of(node), *pictures[piece]))
        else:
            node.addprevious(text := node.makeelement(node.tag, {XML_SPACE: "preserve"}))
            text.text = piece
    node.text = ""  # The node stays, since the editor has recorded it.


def _in_picture(story: Story, named: Element, pictures: dict[str, Picture]) -> list[str]:
    """Replace the picture whose alternative text has a token. Word has that text twice."""
    is_word = tag_of(named) == "docPr"
    frame = parent_of(named) if is_word else ancestor_of(named, "pic")
    picture = frame.find("*/*/{*}pic") if is_word and frame is not None else frame
    notes = []
    for attribute in ("descr", "title"):
        text = named.get(attribute, "")
        if picture is not None and (tokens := [x for x in TOKEN.findall(text) if x in pictures]):
            image = pictures[tokens[0]].image
            notes = show_image(story, picture, image)
            store_picture(story.package, picture, image.data)
            named.set(attribute, text.replace(tokens[0], "").strip())
    return notes


def _in_shape(story: Story, node: Element, pictures: dict[str, Picture]) -> None:
    """Replace a slide's shape whose text is one token by a picture that fits inside it."""
    shape = ancestor_of(node, "sp")
    if shape is None or shape.tag != qualified(story.package.xml(story.package.main), "sp"):
        return
    frames = (each.find("{*}spPr/{*}xfrm") for each in (shape, *inherited_shapes(story, shape)))
    frame = next((each for each in frames if each is not None and len(each) > 1), None)
    if frame is None or (picture := pictures.get(text_within(shape).strip())) is None:
        return
    embed = story.package.view(StoredImages).id_for(picture.image, story.part)
    declared = " ".join(f'xmlns:{x}="{namespaces_of(story.package)[x]}"' for x in "par")
    xml = picture_xml("p", embed, _fitted(picture, frame))
    new = parse(f"<p:spTree {declared}>{xml}</p:spTree>".encode())[0]
    for old_name in shape.findall("{*}nvSpPr/{*}cNvPr"):  # With its id, animations still find it.
        new[0].replace(new[0][0], old_name)
    for turned in new.iter("{*}xfrm"):
        turned.attrib.update({name: x for name, x in frame.items() if name == "rot"})
    parent_of(shape).replace(shape, new)
    _stop_building_by_paragraph(story.root, new[0][0].get("id"))


def _fitted(picture: Picture, frame: Element) -> tuple[int, int, int, int]:
    """Return the left, top, width and height of a whole picture in the middle of a frame."""
    numbers = {name: int(value) for each in frame[:2] for name, value in each.items()}
    x, y, cx, cy = (numbers.get(name, 0) for name in ("x", "y", "cx", "cy"))
    proportions = picture.image.proportions
    width = picture.width / EMU if picture.width else min(cx, cy * proportions) or cx
    height = width / proportions
    return round(x + (cx - width) / 2), round(y + (cy - height) / 2), round(width), round(height)


def _stop_building_by_paragraph(slide: Element, id: str | None) -> None:
    """A picture has no paragraphs, so its shape's animations apply to all of it."""
    for target in slide.findall(".//{*}timing//*[@spid]"):
        if target.get("spid") == id and tag_of(target) == "spTgt":
            del target[:]
        elif target.get("spid") == id and tag_of(target) == "bldP":
            remove(target if len(parent_of(target)) > 1 else parent_of(target))
