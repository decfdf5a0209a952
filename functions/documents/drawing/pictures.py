"""`replace_picture`, which puts another image in a picture's frame."""

import re
from functools import partial

from functions.documents.drawing.geometry import points
from functions.documents.drawing.images import Image, StoredImages, image_from
from functions.documents.drawing.picture_lookup import names_of, pictures_in, pictures_meant
from functions.documents.editing.copying import drop_unused, relationships_in_use
from functions.documents.editing.notes import Provisional
from functions.documents.errors import CannotEdit
from functions.documents.files import Edited, File
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, ancestor_of, parent_of, qualified, remove, tag_of
from functions.documents.opening import Edit
from functions.documents.paragraphs.story import Story
from functions.documents.stories import stories_of
from functions.documents.word.editing.bindings import store_picture

_WHOLE = 100_000
_SLIVER = 0.05
"""The share of an image that may be cropped without a note."""
_VML_CROPS = {"l": "cropleft", "r": "cropright", "t": "croptop", "b": "cropbottom"}
_VML_WHOLE = 65_536


def replace_picture(
    file: File,
    name: str,
    image: File,
    where: str | None = None,
    track: bool = False,
    crop: bool = True,
) -> Edited:
    """Replace every picture of that name or at that address, or only those in `where`.

    The frame stays, and the image is turned upright and never stretched. It is cropped to fill the
    frame, as suits a photo. With `crop=False` all of it is shown inside the frame, as a logo needs.
    """
    edit = Edit(file, track)
    package, notes = edit.package, []
    found = pictures_meant(package, name, where)
    new = image_from(image)
    for story, pictures in found.items():
        used = relationships_in_use(package, story.part)
        package.changed(story.part)
        for picture in pictures:
            notes += show_image(story, picture, new, is_whole=not crop)
            store_picture(package, picture, new.data)
        drop_unused(package, story.part, used)
    return edit.result(dict.fromkeys(notes), current=[stories_of])


def show_image(
    story: Story, picture: Element, image: Image, *, is_whole: bool = False
) -> list[str]:
    """Put an image in a picture's frame, cropped to fill it, or else whole, with blank margins.

    Return a note if more than a sliver of it is cropped.
    """
    id = story.package.view(StoredImages).id_for(image, story.part)
    wider = image.proportions / _frame_proportions(story, picture)
    # To show the whole image, the other two sides are cropped by less than nothing.
    sides, cut = ("lr", 1 - 1 / wider) if (wider > 1) != is_whole else ("tb", 1 - wider)
    if tag_of(picture) == "imagedata":
        _show_in_vml(story.package, picture, id, sides, cut)
    for blip in picture.findall(".//{*}blipFill/{*}blip"):
        point_at(story.package, blip, id)
        _crop(blip, sides, cut)
    if cut <= _SLIVER:
        return []
    name = names_of(picture)[0]
    note = (
        f"The picture {name!r} is cropped to fill its frame, and loses {cut:.0%} of the image's "
        f"{'width' if sides == 'lr' else 'height'}. To show all of it, as a logo needs, call "
        "replace_picture with crop=False."
    )
    return [Provisional(note, partial(_is_cropped, name))]


def point_at(package: Package, blip: Element, id: str) -> None:
    """Make a `blip` show an image, and drop the link or the SVG that Office would prefer to it."""
    embed = package.relationship_attribute("embed")
    if (alternatives := ancestor_of(blip, "AlternateContent")) is not None:
        for older in alternatives.iterfind("{*}Fallback//{*}imagedata"):
            if older.get(package.relationship_attribute("id")) == blip.get(embed):
                older.set(package.relationship_attribute("id"), id)
    for extensions in blip.findall("{*}extLst"):
        remove(extensions)
    blip.attrib.pop(package.relationship_attribute("link"), "")
    blip.set(embed, id)


def _crop(blip: Element, sides: str, cut: float) -> None:
    """Crop a share of an image, half from each of two sides."""
    fill = parent_of(blip)
    for old in (*fill.findall("{*}srcRect"), *fill.findall("{*}tile"), *fill.findall("{*}stretch")):
        remove(old)
    margin = str(round(cut / 2 * _WHOLE))
    blip.addnext(stretch := blip.makeelement(qualified(blip, "stretch")))
    stretch.append(blip.makeelement(qualified(blip, "fillRect")))
    blip.addnext(blip.makeelement(qualified(blip, "srcRect"), dict.fromkeys(sides, margin)))


def _show_in_vml(package: Package, picture: Element, id: str, sides: str, cut: float) -> None:
    """Point and crop a picture in the older markup, which Word still uses for a watermark."""
    for name in list(picture.attrib):
        if name.rpartition("}")[2] in ("href", "pict", "relid", "src", *_VML_CROPS.values()):
            del picture.attrib[name]
    picture.set(package.relationship_attribute("id"), id)
    for side in sides:
        picture.set(_VML_CROPS[side], f"{round(cut / 2 * _VML_WHOLE)}f")


def _is_cropped(name: str, package: Package) -> bool:
    """Return whether any picture of this name has part of its image cut off."""
    pictures = (x for story in package.view(stories_of) for x in pictures_in(story.root))
    for picture in (each for each in pictures if name in names_of(each)):
        cuts = [x for each in picture.iter("{*}srcRect") for x in each.values()]
        cuts += [picture.get(each, "") for each in _VML_CROPS.values()]
        if any(re.match("[1-9]", each) for each in cuts):
            return True
    return False


def _frame_proportions(story: Story, picture: Element) -> float:
    """Return the width over the height of a picture's frame, as its groups stretch it."""
    sizes = [
        *(
            each.find("{*}spPr/{*}xfrm/{*}ext")
            for each in (picture, *inherited_shapes(story, picture))
        ),
        *(each.find("{*}extent") for each in picture.iterancestors("{*}inline", "{*}anchor")),
        parent_of(picture).find("{*}ext"),
    ]
    proportions = next(filter(None, map(_proportions, sizes)), _vml_proportions(picture))
    if proportions is None:
        raise CannotEdit(
            f"The picture at {story.address_of(picture)} has no size. Give it a width and a height "
            "with python-pptx, python-docx or openpyxl, and then replace it."
        )
    for group in picture.iterancestors("{*}grpSp", "{*}wgp"):
        outer = _proportions(group.find("{*}grpSpPr/{*}xfrm/{*}ext"))
        inner = _proportions(group.find("{*}grpSpPr/{*}xfrm/{*}chExt"))
        if outer and inner:
            proportions *= outer / inner
    return proportions


def inherited_shapes(story: Story, picture: Element) -> list[Element]:
    """Return the shapes from which a placeholder takes its size: the layout's and the master's."""
    placeholder, package = picture.find("*/*/{*}ph"), story.package
    if placeholder is None:
        return []
    shapes = []
    for layout in package.related(story.part, "slideLayout"):
        for shape in package.xml(layout).iter("{*}sp", "{*}pic"):
            own = shape.find("*/*/{*}ph")
            if own is not None and own.get("idx", "0") == placeholder.get("idx", "0"):
                shapes.append(shape)
        for master in map(package.xml, package.related(layout, "slideMaster")):
            bodies = master.iter("{*}sp")
            shapes += [each for each in bodies if each.find("*/*/{*}ph[@type='body']") is not None]
    return shapes


def _vml_proportions(picture: Element) -> float | None:
    style = dict(re.findall(r"([\w-]+)\s*:\s*([^;]*)", parent_of(picture).get("style", "")))
    width, height = (points(style.get(each), 1) for each in ("width", "height"))
    return width / height if width > 0 and height > 0 else None


def _proportions(size: Element | None) -> float | None:
    sides = [] if size is None else [size.get("cx", ""), size.get("cy", "")]
    if not sides or not all(each.isdecimal() and int(each) for each in sides):
        return None
    return int(sides[0]) / int(sides[1])
