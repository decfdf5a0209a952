"""Hands out the ids that revisions, bookmarks and comments share."""

from collections.abc import Iterator

from functions.documents.editing.identifiers import attribute_values, unused_numbers
from functions.documents.opc.package import Package
from functions.documents.opc.xml import qualified
from functions.documents.stories import stories_of


def annotation_ids(package: Package) -> Iterator[int]:
    """Return the `w:id`s that no revision, bookmark or comment has. This is a `Package.view`."""
    name = qualified(package.xml(package.main), "id")
    stories = package.view(stories_of)
    return unused_numbers(x for story in stories for x in attribute_values(story.root, name))
