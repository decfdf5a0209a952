"""Relationships, by which a part refers to another part or to an address outside the file."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from urllib.parse import unquote

from functions.documents.opc.xml import Element

EMPTY_LISTING = (
    b'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>'
)
ROOT = ""
"""The name of the package itself, as the owner of relationships."""


@dataclass(frozen=True, slots=True)
class Relationship:
    id: str
    uri: str
    """Its type in full."""
    target: str
    """The name of a part, which may not exist, or else the address outside the file."""
    is_external: bool

    @property
    def type(self) -> str:
        """The last word of its type, such as "image", which Strict files share."""
        return self.uri.rpartition("/")[2]


def relationship_from(entry: Element, owner: str) -> Relationship:
    """Return what an entry in the listing of `owner` says."""
    target = entry.get("Target", "")
    # PowerPoint writes a link to a place, such as "#_ftn1", with no target mode.
    is_external = entry.get("TargetMode") == "External" or target.startswith("#")
    if not is_external:
        path = posixpath.join("/", posixpath.dirname(owner), target)
        target = posixpath.normpath(path).lstrip("/")
    return Relationship(entry.get("Id", ""), entry.get("Type", ""), target, is_external)


def unescaped(relationship: Relationship) -> Relationship:
    """Return a relationship with the percent escapes of its target decoded."""
    return Relationship(relationship.id, relationship.uri, unquote(relationship.target), False)


def unused_ids(listing: Element) -> Iterator[str]:
    """Return the ids that a listing does not have now, from the lowest."""
    taken = {each.get("Id") for each in listing}
    return (id for number in count(1) if (id := f"rId{number}") not in taken)


@lru_cache(maxsize=4096)
def listing_of(owner: str) -> str:
    """Return the name of the part that lists the relationships of `owner`."""
    folder, name = posixpath.split(owner)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def path_from(owner: str, target: str) -> str:
    """Return how the listing of `owner` spells the part `target`."""
    return posixpath.relpath(f"/{target}", posixpath.dirname(f"/{owner}"))
