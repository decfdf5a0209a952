"""Finds the elements of a Word document that its checks look at."""

from collections.abc import Iterator

from functions.documents.findings import Version
from functions.documents.opc.xml import Element, qualified
from functions.documents.paragraphs.locating import is_fallback

_STORY_TYPES = ("header", "footer", "footnotes", "endnotes", "comments")


def story_roots(version: Version) -> Iterator[tuple[str, Element]]:
    """Yield the name and root of the body, and of each header, footer and list of notes."""
    main = version.package.main
    yield main, version.package.xml(main)
    for part in version.package.related(main, *_STORY_TYPES):
        if (root := version.root(part)) is not None:
            yield part, root


def elements(version: Version, *names: str) -> Iterator[tuple[str, Element]]:
    """Yield each element with one of these names, and its part, but no copy for older programs."""
    for part, root in story_roots(version):
        for element in root.iter([qualified(root, name) for name in names]):
            if not is_fallback(element):
                yield part, element


def words_in(text: str) -> str:
    """Return text without its spacing, which Word does not keep when it copies a value."""
    return "".join(text.split())
