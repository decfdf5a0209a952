"""Stores a deck's pictures and recordings, each only once."""

import posixpath
from hashlib import sha256

from functions.documents.opc.package import Package

_MEDIA = ("image/", "video/", "audio/", "model/")


class MediaStore:
    """A deck's pictures and recordings, by their content. This is a `Package.view`."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self._folder = posixpath.join(posixpath.dirname(package.main), "media")
        self._parts = {
            sha256(package.read(part)).digest(): part
            for part in package.names
            if part.startswith(f"{self._folder}/")
        }

    def store(self, content: bytes, suffix: str, content_type: str) -> str:
        """Return the part that has this content, which is added if the deck lacks it."""
        if (digest := sha256(content).digest()) not in self._parts:
            stem = "image" if content_type.startswith("image/") else "media"
            like = f"{self._folder}/{stem}{suffix}"
            self._parts[digest] = self._package.add(like, content, content_type)
        return self._parts[digest]


def is_media(content_type: str) -> bool:
    """Return whether a part is a picture or a recording, which any number of slides may share."""
    return content_type.startswith(_MEDIA)
