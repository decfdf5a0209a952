"""Finds and makes the parts of a Word file, and compares and copies those of two."""

from collections.abc import Callable

from lxml import etree

from functions.documents.opc.compatibility import declare_like
from functions.documents.opc.package import Package
from functions.documents.opc.relationships import Relationship, listing_of, path_from
from functions.documents.opc.xml import Element, append_child, qualified, serialise, word_attribute

_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.{}+xml"


def part_of(package: Package, type: str) -> str | None:
    """Return the document's part of a type of which it has one at most, such as "styles"."""
    return next(iter(package.related(package.main, type)), None)


def root_of_part(
    package: Package, type: str, root_name: str, prefix: str, namespace: str
) -> Element:
    """Return the root of the document's part of this type, to change. It is made if need be."""
    name = type.rpartition("/")[2]
    if (part := part_of(package, name)) is None:
        root = etree.Element(f"{{{namespace}}}{root_name}", nsmap={prefix: namespace})
        part = f"word/{name}.xml"
        if part in package:
            part = package.add(part, b"")
        package.write(part, serialise(root))
        package.set_content_type(part, _CONTENT_TYPE.format(name))
        package.relate(package.main, type, part)
    return package.changed(part)


def append_word_child(parent: Element, name: str, /, **attributes: str) -> Element:
    """Add a last child whose attributes are in its namespace, as Word's are."""
    values = {qualified(parent, key): value for key, value in attributes.items()}
    return append_child(parent, name, **values)


def style_id(package: Package, name: str) -> str | None:
    """Return the id of the style that has this name, given in lower case, if there is one."""
    part = part_of(package, "styles")
    for style in package.xml(part).iterfind("{*}style") if part else ():
        if (word_attribute(style.find("{*}name")) or "").lower() == name:
            return word_attribute(style, "styleId")
    return None


def have_same_xml(old: Package, former: str, new: Package, part: str) -> bool:
    """Return whether two parts are surely the same, but for the declaration that libraries redo."""
    if old.has_same_part(former, new, part):
        return True
    if part == new.main:
        return False  # It is long and has almost always changed, so it is not worth reading.
    one, other = old.read(former), new.read(part)
    return one.startswith(b"<?xml") and _after_declaration(one) == _after_declaration(other)


def have_same_parts(old: Package, new: Package, part: str) -> bool:
    """Return whether both files have a part, and all that it leads to, with the same bytes."""
    return all(
        old.has_same_part(each, new) and old.relationships(each) == new.relationships(each)
        for each in (part, *old.reachable_from(part))
    )


def ensure_part(old: Package, new: Package, type: str) -> Element:
    """Return the root of a part that is to get content from the old file. It may be a new part."""
    listed = next(each for each in old.relationships(old.main) if each.type == type)
    if (part := part_of(new, type)) is not None:
        declare_like(root := new.changed(part), old.xml(listed.target))
        return root
    part = _add_like(old, listed.target, new)
    new.relate(new.main, listed.uri, part)
    del (root := new.changed(part))[:]
    return root


def import_relationship(
    source: Package, old: Relationship, package: Package, owner: str, new_id: Callable[[str], str]
) -> str:
    """Give `owner` a relationship of another file, with a copy of its target. Return its id.

    `new_id` translates the id of a further relationship, if the target needs one.
    """
    if old.is_external or old.target not in source:
        return package.link(owner, [old.target], old.uri)[0]
    part = _import_part(source, old.target, package)
    if old.type == "diagramData":  # SmartArt's data name their drawing by an id of the story's.
        for link in package.changed(part).iter("{*}dataModelExt"):
            link.set("relId", new_id(link.get("relId", "")))
    return package.relate(owner, old.uri, part)


def _import_part(source: Package, part: str, package: Package) -> str:
    """Copy a part of another file, with all that it leads to, and return the copy's name."""
    copies: dict[str, str] = {}
    for each in sorted({part, *source.reachable_from(part)}):
        copies[each] = _add_like(source, each, package)
    for each, copy in copies.items():
        if source.relationships(each):
            package.write(listing_of(copy), source.read(listing_of(each)))
            targets = {x.id: copies.get(x.target) for x in source.relationships(each)}
            for entry in package.changed(listing_of(copy)):
                if target := targets.get(entry.get("Id", "")):
                    entry.set("Target", path_from(copy, target))
    return copies[part]


def _add_like(source: Package, part: str, package: Package) -> str:
    """Copy one part of another file, under the same name if that is free."""
    if part in package:
        return package.add(part, source.read(part), source.content_type(part))
    package.write(part, source.read(part))
    if content_type := source.content_type(part):
        package.set_content_type(part, content_type)
    return part


def _after_declaration(content: bytes) -> bytes:
    return content.partition(b"?>")[2].strip()
