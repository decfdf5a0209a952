"""Tells an image's format and size from its header, without decoding its pixels."""

import warnings
from io import BytesIO

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")


def image_phrase(data: bytes) -> str | None:
    """Return a phrase such as "PNG image, 640 x 480 pixels", or None if this is no image."""
    from PIL import Image

    try:
        # Pillow warns of the cost of decoding, and of faults in metadata. Neither is read here.
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(BytesIO(data), formats=_FORMATS) as image,
        ):
            return f"{image.format} image, {image.width} x {image.height} pixels"
    except (OSError, ValueError, Image.DecompressionBombError):
        return None
