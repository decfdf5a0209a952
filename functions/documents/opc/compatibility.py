"""Declares the namespaces of Office's extensions, which `mc:Ignorable` lets a program pass over."""

from collections.abc import Mapping

from lxml import etree

from functions.documents.opc.xml import Element

_COMPATIBILITY = "http://schemas.openxmlformats.org/markup-compatibility/2006"
_IGNORABLE = f"{{{_COMPATIBILITY}}}Ignorable"


def declare_ignorable(root: Element, namespaces: Mapping[str, str]) -> None:
    """Declare namespaces on a part's root under these prefixes, and list them as ignorable."""
    listed = root.get(_IGNORABLE, "").split()
    if missing := set(namespaces.values()) - {root.nsmap.get(each) for each in listed}:
        _declare(root, {"mc": _COMPATIBILITY, **namespaces})
        added = (prefix for prefix, uri in root.nsmap.items() if prefix and uri in missing)
        root.set(_IGNORABLE, " ".join([*listed, *added]))


def declare_like(root: Element, source: Element) -> None:
    """Give a part's root the declarations on which content from another part may rely."""
    declared = {prefix: uri for prefix, uri in source.nsmap.items() if prefix}
    _declare(root, declared)
    listed = source.get(_IGNORABLE, "").split()
    declare_ignorable(root, {prefix: declared[prefix] for prefix in listed if prefix in declared})


def _declare(root: Element, namespaces: Mapping[str, str]) -> None:
    if added := {prefix: uri for prefix, uri in namespaces.items() if prefix not in root.nsmap}:
        # This is lxml's only way to add a declaration. An unused one may be named in an attribute.
        declarations = etree.iterwalk(root, events=["start-ns"])
        kept = {each[0] for _, each in declarations if isinstance(each, tuple) and each[0]}
        etree.cleanup_namespaces(root, top_nsmap=added, keep_ns_prefixes=[*kept, *added])
