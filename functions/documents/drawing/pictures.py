"""`replace_picture`, which puts another image in a picture's frame."""

from functions.documents.addresses import Address
from functions.documents.drawing.images import Image, StoredImages, image_from
from functions.documents.editing.copying import drop_unused, relationships_in_use
from functions.documents.errors import CannotEdit
from functions.documents.files import Edited, File
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, ancestor_of, parent_of, qualified, remove
from functions.documents.opening import Edit
from functions.documents.paragraphs.story import Story
from functions.documents.stories import stories_of
from functions.documents.word.editing.bindings import store_picture
from ontology.errors import InvalidValue, no_such

_WHOLE = 100_000


def replace_picture(
    file: File, name: str, image: File, where: str | None = None, track: bool = False
) -> Edited:
    """Replace every picture of that name, or only those in `where`, such as "slide 2".

    The image is turned upright, and cropped to fill the frame without being stretched.
    """
    edit = Edit(file, track)
    package = edit.package
    found = _pictures_named(package, name, where)
    new = image_from(image)
    for story, pictures in found.items():
        used = relationships_in_use(package, story.part)
        package.changed(story.part)
        for picture in pictures:
            show_image(story, picture, new)
            store_picture(package, picture, new.data)
        drop_unused(package, story.part, used)
    return edit.result(current=[stories_of])


def show_image(story: Story, picture: Element, image: Image, *, is_whole: bool = False) -> None:
    """Put an image in a picture's frame, cropped to fill it, or else whole, with blank margins."""
    id = story.package.view(StoredImages).id_for(image, story.part)
    wider = image.proportions / _frame_proportions(story, picture)
    for blip in picture.findall(".//{*}blipFill/{*}blip"):
        point_at(story.package, blip, id)
        _crop(blip, wider, is_whole)


def names_of(picture: Element) -> list[str]:
    """Return the names that a picture has. The one that Office shows comes first."""
    frames = picture.iterancestors("{*}inline", "{*}anchor")
    named = [
        *(x for each in frames for x in each.iterfind("{*}docPr")),
        *picture.iterfind("*/{*}cNvPr"),
    ]
    return [each.get("name", "") for each in named] or [""]


def _pictures_named(package: Package, name: str, where: str | None) -> dict[Story, list[Element]]:
    found: dict[Story, list[Element]] = {}
    names = set()
    for story in package.view(stories_of):
        for picture in story.root.iter("{*}pic"):
            if picture.find(".//{*}blip") is not None and _is_in(story, picture, where):
                names.add(names_of(picture)[0])
                if name in names_of(picture):
                    found.setdefault(story, []).append(picture)
    if not found:
        raise InvalidValue(no_such(where or package.label, "picture", name, names))
    return found


def _is_in(story: Story, picture: Element, where: str | None) -> bool:
    """Return whether `where` is the address of a picture's story, or of something round it."""
    if where is None:
        return True
    steps = story.address_of(picture).steps
    lengths = range(len(story.address.steps), len(steps) + 1)
    return any(str(Address(steps[:length])) == where for length in lengths)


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


def _crop(blip: Element, wider: float, is_whole: bool) -> None:
    """Crop an image that is this many times wider than its frame, for the same height."""
    fill = parent_of(blip)
    for old in (*fill.findall("{*}srcRect"), *fill.findall("{*}tile"), *fill.findall("{*}stretch")):
        remove(old)
    # To show the whole image, the other two sides are cropped by less than nothing.
    sides, cut = ("lr", 1 - 1 / wider) if (wider > 1) != is_whole else ("tb", 1 - wider)
    margin = str(round(cut / 2 * _WHOLE))
    blip.addnext(stretch := blip.makeelement(qualified(blip, "stretch")))
    stretch.append(blip.makeelement(qualified(blip, "fillRect")))
    blip.addnext(blip.makeelement(qualified(blip, "srcRect"), dict.fromkeys(sides, margin)))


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
    proportions = next(filter(None, map(_proportions, sizes)), None)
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


def _proportions(size: Element | None) -> float | None:
    sides = [] if size is None else [size.get("cx", ""), size.get("cy", "")]
    if not sides or not all(each.isdecimal() and int(each) for each in sides):
        return None
    return int(sides[0]) / int(sides[1])
