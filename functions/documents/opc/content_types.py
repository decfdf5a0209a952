"""The list in which a package gives the content type of each part."""

from urllib.parse import unquote

from lxml import etree

from functions.documents.opc.xml import Element, qualified, remove

CONTENT_TYPES = "[Content_Types].xml"


class ContentTypes:
    """The list, which gives a part's type by its name or else by its extension."""

    def __init__(self, root: Element) -> None:
        self._root = root
        self._overrides = {_key(x.get("PartName", "")): x for x in root.iterfind("{*}Override")}
        self._by_extension = {
            each.get("Extension", "").lower(): each.get("ContentType")
            for each in root.iterfind("{*}Default")
        }

    def of(self, part: str) -> str | None:
        """Return a part's content type, or None if the list gives it none."""
        if (override := self._overrides.get(key := _key(part))) is not None:
            return override.get("ContentType")
        return self._by_extension.get(key.rpartition(".")[2])

    def names(self, part: str) -> bool:
        """Return whether a part has an entry of its own."""
        return _key(part) in self._overrides

    def declare(self, part: str, content_type: str) -> Element:
        """Give a part this content type, and return its new entry."""
        self.undeclare(part)
        tag = qualified(self._root, "Override")
        entry = etree.SubElement(self._root, tag, PartName=f"/{part}", ContentType=content_type)
        self._overrides[_key(part)] = entry
        return entry

    def undeclare(self, part: str) -> None:
        """Remove the entry that names a part, if there is one."""
        if (override := self._overrides.pop(_key(part), None)) is not None:
            remove(override)


def _key(part: str) -> str:
    return unquote(part).lstrip("/").lower()
