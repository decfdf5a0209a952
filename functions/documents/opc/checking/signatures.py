"""Checks that the parts which a digital signature covers still have the digests that it lists."""

import hashlib
from base64 import b64encode
from collections.abc import Iterator
from urllib.parse import unquote

from lxml import etree

from functions.documents.addresses import WHOLE_FILE
from functions.documents.findings import Fault, Finding, Version
from functions.documents.opc.relationships import EMPTY_LISTING
from functions.documents.opc.xml import Element, parse, qualified
from ontology.errors import listing

_BROKEN = Fault(
    "warning",
    "Its digital signature is no longer valid, because it was made before {parts} changed. Have "
    "the file signed again, or keep the original.",
)
_ALGORITHMS = ("sha1", "sha256", "sha384", "sha512")


def check_signatures(version: Version) -> Iterator[Finding]:
    """Find signatures that an edit has broken. Who signed, and with what key, is not checked."""
    for _, signature in version.roots("signature"):
        references = signature.iterfind(".//{*}Manifest/{*}Reference")
        if changed := [_part_of(each) for each in references if _has_changed(version, each)]:
            yield _BROKEN.at(WHOLE_FILE, parts=listing(changed, 3))


def _part_of(reference: Element) -> str:
    return unquote(reference.get("URI", "").partition("?")[0]).lstrip("/")


def _has_changed(version: Version, reference: Element) -> bool:
    if (part := _part_of(reference)) not in version.package:
        return True
    method = reference.find("{*}DigestMethod")
    algorithm = "" if method is None else method.get("Algorithm", "").rpartition("#")[2]
    content = _signed_bytes(version, part, reference.findall("{*}Transforms/{*}Transform"))
    if algorithm not in _ALGORITHMS or content is None:
        return False
    digest = b64encode(hashlib.new(algorithm, content).digest()).decode()
    return digest != "".join(reference.findtext("{*}DigestValue", "").split())


def _signed_bytes(version: Version, part: str, transforms: list[Element]) -> bytes | None:
    """Return what a reference's digest is taken of, or None if the part is not valid XML."""
    if not transforms:
        return version.package.read(part)
    if (root := version.root(part)) is None:
        return None
    if transforms[0].get("Algorithm", "").endswith("/RelationshipTransform"):
        root = _signed_relationships(root, transforms[0])
    try:
        return etree.tostring(root, method="c14n")
    except etree.C14NError:
        return None


def _signed_relationships(relationships: Element, transform: Element) -> Element:
    """Return the relationships that a transform selects, in the normal form of ECMA-376 part 2."""
    ids = {each.get("SourceId") for each in transform.iterfind("{*}RelationshipReference")}
    types = {
        each.get("SourceType") for each in transform.iterfind("{*}RelationshipsGroupReference")
    }
    root = parse(EMPTY_LISTING)
    for each in sorted(relationships.iterfind("{*}*"), key=lambda entry: entry.get("Id", "")):
        if each.get("Id") in ids or each.get("Type") in types:
            attributes = {"TargetMode": "Internal", **dict(each.items())}
            etree.SubElement(root, qualified(root, "Relationship"), attributes)
    return root
