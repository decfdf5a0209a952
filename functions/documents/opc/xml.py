"""Parses XML safely, and finds names whatever their namespace, in which Strict files differ."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from lxml import etree

Element: TypeAlias = etree._Element

XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
WRAPPERS = ("sdt", "sdtContent", "customXml")
"""What Word may put round paragraphs, rows or cells, such as a content control."""


class BadXml(ValueError):
    """The bytes are no XML that Office reads. The message completes "The part ..."."""


def parse(content: bytes, *, keep_comments: bool = False) -> Element:
    """Return the root element, or raise `BadXml`. Nothing outside `content` is ever loaded."""
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=not keep_comments
    )
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        raise BadXml(f"is not valid XML ({error.msg})") from None
    if root.getroottree().docinfo.doctype:
        raise BadXml("declares XML entities, which Office never does")
    return root


def serialise(root: Element) -> bytes:
    """Return the bytes of the part that has this root."""
    tree = root.getroottree()
    return etree.tostring(tree, xml_declaration=True, encoding="UTF-8", standalone=True)


def with_appended(content: bytes, root: Element, children: Sequence[Element]) -> bytes:
    """Return a part's bytes, given those that it had before its root got these last children."""
    end = f"</{tag_of(root)}>".encode()
    if not content.endswith(end):
        return serialise(root)
    declaration = f' xmlns="{namespace_of(root)}"'.encode()
    new = (etree.tostring(each).replace(declaration, b"", 1) for each in children)
    return b"".join([content[: -len(end)], *new, end])


def tag_of(element: Element) -> str:
    """Return the element's name without its namespace, or "" for a processing instruction."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def namespace_of(element: Element) -> str:
    """Return the URI of the element's namespace, or "" if it has none."""
    return element.tag.rpartition("}")[0][1:] if isinstance(element.tag, str) else ""


def qualified(like: Element, name: str) -> str:
    """Return `name` in the namespace of another element."""
    namespace = namespace_of(like)
    return f"{{{namespace}}}{name}" if namespace else name


def word_attribute(element: Element | None, name: str = "val") -> str | None:
    """Return an attribute that is in its element's namespace, as Word's are, such as `w:val`."""
    return None if element is None else element.get(qualified(element, name))


def whole_number(value: str | None, default: int = 0) -> int:
    """Return an attribute's value as a number, or `default` if it is missing or is no number."""
    digits = (value or "").removeprefix("-")
    return int(value or "") if digits.isdecimal() and len(digits) <= 10 else default


def children_named(parent: Element, *names: str) -> Iterator[Element]:
    """Yield the children that have these names, including those in Word's content controls."""
    for child in parent:
        if (name := tag_of(child)) in names:
            yield child
        elif name in WRAPPERS:
            yield from children_named(child, *names)


def append_child(parent: Element, name: str, /, **attributes: str) -> Element:
    """Add a last child in the parent's namespace, and return it."""
    return etree.SubElement(parent, qualified(parent, name), attributes)


def ensure_in_order(parent: Element, tag: str, order: Sequence[str], **attributes: str) -> Element:
    """Return the child that has this tag and these attributes, made in its place if need be.

    `order` names the parent's first children, as its schema has them.
    """
    for each in parent.iterchildren(f"{{*}}{tag}"):
        if all(each.get(name) == value for name, value in attributes.items()):
            return each
    earlier = order[: order.index(tag) + 1]
    child = parent.makeelement(qualified(parent, tag), attributes)
    parent.insert(sum(tag_of(each) in earlier for each in parent), child)
    return child


def is_true(value: str | None) -> bool:
    """Return whether an attribute's value is one of the spellings of true."""
    return value in ("1", "true", "on")


def parent_of(element: Element) -> Element:
    """Return the parent of an element that is not a root."""
    parent = element.getparent()
    if parent is None:
        raise ValueError(f"<{tag_of(element)}> has no parent")
    return parent


def ancestor_of(element: Element, *names: str) -> Element | None:
    """Return the nearest ancestor that has one of these names, in any namespace."""
    return next(element.iterancestors([f"{{*}}{name}" for name in names]), None)


def remove(element: Element) -> None:
    """Take an element out of its tree."""
    parent_of(element).remove(element)
