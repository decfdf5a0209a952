"""The list in which a package gives the content type of each part."""

from urllib.parse import unquote

from lxml import etree

from functions.documents.opc.xml import Element, qualified, remove

CONTENT_TYPES = "[Content_Types].xml"


class ContentTypes:
    """Looks parts up in the list, by their names or else by their extensions."""

    def __init__(self, root: Element) -> None:
        self._by_name = {
            _part_name(each): each.get("ContentType") for each in root.iterfind("{*}Override")
        }
        self._by_extension = {
            each.get("Extension", "").lower(): each.get("ContentType")
            for each in root.iterfind("{*}Default")
        }

    def of(self, part: str) -> str | None:
        """Return a part's content type, or None if the list gives it none."""
        name = unquote(part).lower()
        return self._by_name.get(name) or self._by_extension.get(name.rpartition(".")[2])


def declare(root: Element, part: str, content_type: str) -> None:
    """Give a part this content type."""
    undeclare(root, {part})
    entry = {"PartName": f"/{part}", "ContentType": content_type}
    etree.SubElement(root, qualified(root, "Override"), entry)


def undeclare(root: Element, parts: set[str]) -> None:
    """Remove the entries that name these parts."""
    names = {unquote(each).lower() for each in parts}
    for entry in root.findall("{*}Override"):
        if _part_name(entry) in names:
            remove(entry)


def _part_name(entry: Element) -> str:
    return unquote(entry.get("PartName", "")).lstrip("/").lower()
