"""Whether a picture shows at all, and whether it hides what is behind it."""

from io import BytesIO
from typing import TYPE_CHECKING

from functions.documents.drawing.colours import fraction
from functions.documents.drawing.fills import NEARLY_OPAQUE, NEARLY_TRANSPARENT
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element
from functions.documents.paragraphs.visibility import Reason

if TYPE_CHECKING:
    from PIL.Image import Image

_NEARLY_ALL = 0.99
_SMALLEST_SEEN_POINTS = 2
_POINTS_IN_A_PIXEL = 0.75
_FORMATS = ["PNG", "JPEG", "GIF", "BMP"]
_MOST_PIXELS_EXAMINED = 25_000_000


def picture_reason(picture: Element) -> Reason | None:
    """Return why a `pic` shows nothing, wherever it is."""
    crop = picture.find("{*}blipFill/{*}srcRect")
    if crop is not None:
        left, top, right, bottom = (fraction(crop.get(side)) for side in "ltrb")
        if max(left + right, top + bottom) >= _NEARLY_ALL:
            return Reason("invisible", "all of it is cropped away")
    if _opacity_of(picture) <= NEARLY_TRANSPARENT:
        return Reason("invisible", "it is transparent")
    return None


def frame_reason(
    package: Package, owner: str, frame: Element, width: float, height: float
) -> Reason | None:
    """Return why a frame of this many points is too small for what it holds."""
    if min(width, height) >= _SMALLEST_SEEN_POINTS:
        return None
    image = _image_in(package, owner, frame)
    if image and min(image.size) * _POINTS_IN_A_PIXEL <= 2 * min(width, height):
        return None  # It is a rule or a spacer, and has no more to show.
    return Reason("tiny", f"it is {width:.0f} by {height:.0f} pt")


def is_opaque_picture(package: Package, owner: str, holder: Element) -> bool:
    """Return whether the image in a picture, or in a shape's fill, has nothing transparent."""
    image = _image_in(package, owner, holder)
    if image is None or _opacity_of(holder) < NEARLY_OPAQUE:
        return False
    if holder.find(".//{*}blip/{*}clrChange") is not None:
        return False
    if not image.has_transparency_data:
        return True
    if image.width * image.height > _MOST_PIXELS_EXAMINED:
        return False
    try:
        return image.convert("RGBA").getchannel("A").getextrema() == (255, 255)
    except (OSError, ValueError, SyntaxError):
        return False


def _image_in(package: Package, owner: str, holder: Element) -> "Image | None":
    """Open the first bitmap that an element shows, without decoding it."""
    from PIL import Image

    reference = holder.find(".//{*}blip")
    id = None if reference is None else reference.get(package.relationship_attribute("embed"))
    part = next((each.target for each in package.relationships(owner) if each.id == id), None)
    if part is None or part not in package:
        return None
    content = package.read(part)
    try:
        return Image.open(BytesIO(content), formats=_FORMATS)
    except (OSError, ValueError, Image.DecompressionBombError):
        return None


def _opacity_of(holder: Element) -> float:
    effect = holder.find(".//{*}blip/{*}alphaModFix")
    return 1 if effect is None else fraction(effect.get("amt"), 1)
