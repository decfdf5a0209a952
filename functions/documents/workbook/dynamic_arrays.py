"""The metadata that tells a formula that spills from an array formula of a fixed size."""

from lxml import etree

from functions.documents.opc.package import Package
from functions.documents.opc.xml import (
    Element,
    append_child,
    ensure_in_order,
    is_true,
    namespace_of,
    qualified,
    serialise,
)

_TYPE = "XLDAPR"
_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheetMetadata+xml"
_NAMESPACE = "http://schemas.microsoft.com/office/spreadsheetml/2017/dynamicarray"
_EXTENSION = "{bdbb8cdc-fa1e-496e-a857-3c3f30c029c3}"
_TYPE_FLAGS = (
    "copy pasteAll pasteValues merge splitFirst rowColShift clearFormats clearComments assign "
    "coerce cellMeta"
)
_ORDER = ("metadataTypes", "metadataStrings", "mdxMetadata", "futureMetadata", "cellMetadata")


class DynamicArrays:
    """Reads and extends a workbook's cell metadata. Get it with `package.view`."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self._part = next(iter(package.related(package.main, "sheetMetadata")), None)
        self._properties = _dynamic_blocks(package.xml(self._part)) if self._part else {}

    def is_dynamic(self, cell: Element) -> bool:
        """Return whether a `c` element is marked as the first cell of a dynamic array."""
        return cell.get("cm") in self._properties

    def mark(self, cell: Element) -> None:
        """Mark a `c` element, whose formula is an array formula, as one that spills."""
        usable = (cm for cm, x in self._properties.items() if not is_true(x.get("fCollapsed")))
        cell.set("cm", next(usable, None) or self._add_block())

    def _add_block(self) -> str:
        """Add the metadata of a dynamic array, and return the `cm` that refers to it."""
        root = self._package.changed(self._part or self._add_part())
        types = ensure_in_order(root, "metadataTypes", _ORDER)
        if _TYPE not in (each.get("name") for each in types):
            flags = dict.fromkeys(_TYPE_FLAGS.split(), "1")
            _add_entry(types, "metadataType", name=_TYPE, minSupportedVersion="120000", **flags)
        future = ensure_in_order(root, "futureMetadata", _ORDER, name=_TYPE)
        extensions = append_child(_add_entry(future, "bk"), "extLst")
        extension = append_child(extensions, "ext", uri=_EXTENSION)
        properties = etree.SubElement(
            extension,
            f"{{{_NAMESPACE}}}dynamicArrayProperties",
            {"fDynamic": "1", "fCollapsed": "0"},
            nsmap={"xda": _NAMESPACE},
        )
        blocks = ensure_in_order(root, "cellMetadata", _ORDER)
        type_number = [each.get("name") for each in types].index(_TYPE) + 1
        index = len(future.findall("{*}bk")) - 1
        append_child(_add_entry(blocks, "bk"), "rc", t=str(type_number), v=str(index))
        self._properties[cm := str(len(blocks))] = properties
        return cm

    def _add_part(self) -> str:
        package = self._package
        namespace = namespace_of(package.xml(package.main))
        root = etree.Element(f"{{{namespace}}}metadata", nsmap={None: namespace})
        name = f"{package.main.rpartition('/')[0]}/metadata.xml".lstrip("/")
        if name in package:
            name = package.add(name, serialise(root))
        package.write(name, serialise(root))
        package.set_content_type(name, _CONTENT_TYPE)
        package.relate(package.main, "sheetMetadata", name)
        self._part = name
        return name


def _dynamic_blocks(root: Element) -> dict[str, Element]:
    """Return the properties of each block of cell metadata that is a dynamic array's, by `cm`."""
    types = enumerate(root.iterfind("{*}metadataTypes/{*}metadataType"), 1)
    numbers = {str(number) for number, each in types if each.get("name") == _TYPE}
    blocks = root.iterfind(f"{{*}}futureMetadata[@name='{_TYPE}']/{{*}}bk")
    future = {
        str(index): properties
        for index, block in enumerate(blocks)
        for properties in block.iter("{*}dynamicArrayProperties")
        if is_true(properties.get("fDynamic"))
    }
    return {
        str(cm): future[record.get("v", "")]
        for cm, block in enumerate(root.iterfind("{*}cellMetadata/{*}bk"), 1)
        for record in block.iterchildren("{*}rc")
        if record.get("t") in numbers and record.get("v") in future
    }


def _add_entry(parent: Element, tag: str, **attributes: str) -> Element:
    """Add an entry after a list's others, and count it."""
    count = len(parent.findall(f"{{*}}{tag}"))
    parent.insert(count, new := parent.makeelement(qualified(parent, tag), attributes))
    parent.set("count", str(count + 1))
    return new
