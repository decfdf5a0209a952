"""Stores a file's pictures and recordings, each only once."""

import posixpath
from collections import defaultdict
from hashlib import sha256

from functions.documents.opc.package import Package

_MEDIA = ("image/", "video/", "audio/", "model/")


class MediaStore:
    """A file's pictures and recordings, by their content. This is a `Package.view`."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self._folder = posixpath.join(posixpath.dirname(package.main), "media/")
        self._by_digest: dict[bytes, str] = {}
        self._unread_by_size: dict[int, list[str]] = defaultdict(list)
        for part in package.names:
            if part.startswith(self._folder):
                self._unread_by_size[package.size_of(part)].append(part)

    def store(self, content: bytes, suffix: str, content_type: str) -> str:
        """Return the part that has this content, which is added if the file lacks it."""
        package, digest = self._package, sha256(content).digest()
        for each in self._unread_by_size.pop(len(content), []):
            if each in package:
                self._by_digest.setdefault(sha256(package.read(each)).digest(), each)
        if (part := self._by_digest.get(digest)) is None or part not in package:
            stem = "image" if content_type.startswith("image/") else "media"
            part = package.add(f"{self._folder}{stem}{suffix}", content, content_type)
        self._by_digest[digest] = part
        return part


def is_media(content_type: str) -> bool:
    """Return whether a part is a picture or a recording, which any number of slides may share."""
    return content_type.startswith(_MEDIA)
