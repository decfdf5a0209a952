"""Reads the image that a caller gives for a picture, and stores it in a file."""

import sys
from dataclasses import dataclass
from io import BytesIO
from typing import Any

from functions.documents.files import Edited, HasContent, content_of
from functions.documents.opc.media import MediaStore
from functions.documents.opc.package import Package
from ontology.errors import InvalidValue

_EXIF_ORIENTATION = 0x0112
_POINTS_IN_AN_INCH = 72
_USUAL_DPI, _LEAST_DPI = 96, 30


@dataclass(frozen=True)
class Image:
    """An upright PNG or JPEG."""

    data: bytes
    suffix: str
    proportions: float
    """Its width over its height."""
    width: float
    """Its width in points, at the resolution that it states."""


def is_file_or_image(value: object) -> bool:
    """Return whether a value is binary, so that it can be shown as a picture but never as text."""
    if isinstance(value, str | int | float):  # Testing for a protocol is slow.
        return False
    is_file = isinstance(value, bytes | bytearray | memoryview | Edited | HasContent)
    return is_file or _is_pillow_image(value) or (hasattr(value, "read") and hasattr(value, "seek"))


def image_from(value: Any) -> Image:
    """Read a file or a Pillow image. Raise `InvalidValue` if it is no image."""
    import PIL.Image
    import PIL.ImageOps

    is_open = _is_pillow_image(value)
    data = b"" if is_open else content_of(bytes(value) if type(value) is memoryview else value)[0]
    try:
        image = value if is_open else PIL.Image.open(BytesIO(data))
        upright = PIL.ImageOps.exif_transpose(image)
        suffix = "jpeg" if image.format in ("JPEG", "MPO") else "png"
        is_turned = image.getexif().get(_EXIF_ORIENTATION, 1) != 1
        if is_open or is_turned or image.format != suffix.upper():
            buffer = BytesIO()
            upright.convert("RGB" if suffix == "jpeg" else "RGBA").save(buffer, suffix, quality=92)
            data = buffer.getvalue()
    except (OSError, SyntaxError, ValueError, PIL.Image.DecompressionBombError):
        raise InvalidValue("The new picture is no image that can be read. Give a PNG.") from None
    dpi = float(image.info.get("dpi", (0, 0))[0])
    inches = upright.width / (dpi if dpi >= _LEAST_DPI else _USUAL_DPI)
    return Image(data, suffix, upright.width / upright.height, inches * _POINTS_IN_AN_INCH)


class StoredImages:
    """Stores each new image once, however often it is shown. This is a `Package.view`."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self._parts: dict[bytes, str] = {}
        self._ids: dict[tuple[str, str], str] = {}

    def id_for(self, image: Image, owner: str) -> str:
        """Return the id of a relationship from a part to an image."""
        package = self._package
        if image.data not in self._parts:
            types = f".{image.suffix}", f"image/{image.suffix}"
            self._parts[image.data] = package.view(MediaStore).store(image.data, *types)
        if (key := (owner, self._parts[image.data])) not in self._ids:
            self._ids[key] = package.relate(owner, "image", key[1])
        return self._ids[key]


def _is_pillow_image(value: object) -> bool:
    pillow = sys.modules.get("PIL.Image")  # Whoever made such a value has imported it.
    return pillow is not None and isinstance(value, pillow.Image)
