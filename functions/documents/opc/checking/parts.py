"""Checks that each part is in the zip once, can be read, and has a content type."""

from collections.abc import Iterator
from contextlib import suppress

from functions.documents.addresses import WHOLE_FILE, address_of_part
from functions.documents.errors import UnreadableFile
from functions.documents.findings import Fault, Finding, Version, repeats
from functions.documents.formats import kind_by_name, suffix_for
from functions.documents.opc.archive import Archive, PackedPart
from functions.documents.opc.content_types import CONTENT_TYPES
from functions.documents.opc.package import Package
from functions.documents.opc.relationships import ROOT, listing_of
from functions.documents.opc.xml import BadXml, Element, parse, tag_of
from functions.documents.problems import Problem

_REPEATED_ENTRY = Fault(
    "damage",
    "The zip has two entries with this name. Write each part once. python-pptx does this when a "
    "slide refers to parts of another deck, or is added after one was deleted: bring slides "
    "from another deck with documents.copy_slide(file, number, source=other), and delete them with "
    "documents.delete_slide.",
)
_MEND_XML = "Edit XML with lxml, not as text, so that tags match and & and < are escaped."
_MALFORMED = Fault("damage", "The part {part} {how}. " + _MEND_XML)
_MALFORMED_EXTRA = Fault("warning", _MALFORMED.template)
_CORRUPT = Fault("damage", "The part {part} cannot be unpacked. Write the zip again with zipfile.")
_MISSING = Fault("damage", "The part {subject} is missing. Copy it from the original file.")
_WRONG_ROOT = Fault(
    "damage", "The part {part} must start with <{subject}>, not <{tag}>. Write its whole tree."
)
_UNDECLARED_PREFIX = Fault(
    "damage",
    "The part {part} lists the prefix {subject!r} in mc:Ignorable, and does not declare it. Edit "
    "it with lxml, and keep its namespace declarations: xml.etree drops those that are unused.",
)
_NO_CONTENT_TYPE = Fault(
    "damage",
    "The part {part} has no content type of its own. Give it one in [Content_Types].xml, or "
    "remove the part.",
)
_REPEATED_CONTENT_TYPE = Fault("damage", "It lists {name!r} twice. Remove one of the entries.")
_WRONG_SUFFIX = Fault(
    "warning",
    "Its content is that of a {subject} file, and Office may refuse it under another suffix. "
    "Store it under a name that ends in {subject}. To keep macros, openpyxl needs keep_vba=True.",
)

# The root element of the parts that relationships of each type lead to.
_ROOT_TAGS = {
    "chart": "chartSpace",
    "chartsheet": "chartsheet",
    "endnotes": "endnotes",
    "footer": "ftr",
    "footnotes": "footnotes",
    "header": "hdr",
    "notesMaster": "notesMaster",
    "notesSlide": "notes",
    "numbering": "numbering",
    "sharedStrings": "sst",
    "slide": "sld",
    "slideLayout": "sldLayout",
    "slideMaster": "sldMaster",
    "table": "table",
    "theme": "theme",
}
_NEED_OWN_TYPE = {*_ROOT_TAGS, "comments", "drawing", "officeDocument", "styles", "worksheet"}
_MAIN_PARTS = {"word/": "document.xml", "ppt/": "presentation.xml", "xl/": "workbook.xml"}
_IGNORABLE = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Ignorable"


def check_entries(version: Version) -> Iterator[Finding]:
    """Find names that the zip has twice."""
    if version.package.snapshot().is_edited:  # Saving it will write each name once.
        return
    names = (each.name for each in version.package.archive.entries if not each.name.endswith("/"))
    for name in repeats(names, str.lower):
        yield _REPEATED_ENTRY.at(address_of_part(name))


def check_parts(version: Version) -> Iterator[Finding]:
    """Find parts that cannot be read. Worksheets are left to `workbook.checking`, for speed."""
    for part in version.package.names:
        type = version.types.get(part)
        if type == "worksheet" or version.is_same(part):
            continue
        if not part.lower().endswith((".xml", ".rels")):
            yield from check_packing(version.package, part)
        elif (root := version.root(part)) is None:
            is_extra = type in (None, "customXml") and not _is_listing(part)
            yield from check_packing(version.package, part) or _malformed(version, part, is_extra)
        else:
            yield from check_root(part, root, _ROOT_TAGS.get(type or ""))


def check_packing(package: Package, part: str) -> list[Finding]:
    """Find whether a part's bytes in the zip are corrupt."""
    try:
        package.read(part)
    except UnreadableFile:
        return [_CORRUPT.at(part, part=part)]
    return []


def check_xml(part: str, content: bytes, fault: Fault = _MALFORMED) -> list[Finding]:
    """Find whether a part's bytes are malformed XML."""
    try:
        parse(content)
    except BadXml as error:
        return [fault.at(part, part=part, how=error)]
    return []


def check_root(part: str, root: Element, expected: str | None) -> Iterator[Finding]:
    """Find a root element that has the wrong name, or lacks a namespace that it lists."""
    if expected and tag_of(root) != expected:
        yield _WRONG_ROOT.at(part, subject=expected, part=part, tag=tag_of(root))
    if undeclared := [each for each in root.get(_IGNORABLE, "").split() if each not in root.nsmap]:
        yield _UNDECLARED_PREFIX.at(part, subject=undeclared[0], part=part)


def check_content_types(version: Version) -> Iterator[Finding]:
    """Find parts with no content type, and a suffix that disagrees with the main part's type."""
    package = version.package
    if CONTENT_TYPES not in package:
        yield _MISSING.at(WHOLE_FILE, subject=CONTENT_TYPES)
    if (root := version.root(CONTENT_TYPES)) is None:
        return
    names = (each.get("PartName") or each.get("Extension", "") for each in root.iterfind("{*}*"))
    for name in repeats(names, str.lower):
        yield _REPEATED_CONTENT_TYPE.at(CONTENT_TYPES, name=name)
    for part in package.names:
        if _lacks_content_type(version, part):
            yield _NO_CONTENT_TYPE.at(part, part=part)
    suffix = suffix_for(package.content_type(package.main))
    if suffix and kind_by_name(package.filename) and not package.filename.lower().endswith(suffix):
        yield _WRONG_SUFFIX.at(WHOLE_FILE, subject=suffix)


def why_it_does_not_open(data: bytes) -> list[Problem]:
    """Return the damage of a zip with an Office file's folders, whose main part cannot be read.

    Return nothing for any other file.
    """
    try:
        entries = {each.name: each for each in Archive(data, "").entries}
    except UnreadableFile:
        return []
    folder = next((each for each in _MAIN_PARTS for name in entries if name.startswith(each)), None)
    if not folder or CONTENT_TYPES not in entries or "xl/workbook.bin" in entries:
        return []
    with suppress(UnreadableFile):
        Package(data)
        return []  # It is only misnamed.
    main = folder + _MAIN_PARTS[folder]
    for part in (listing_of(ROOT), main):
        if finding := _why_unreadable(part, entries.get(part)):
            return [Problem(address_of_part(part), finding.message, "damage")]
    message = f"{listing_of(ROOT)} does not lead to a proper {main}. Copy both from the original."
    return [Problem(WHOLE_FILE, message, "damage")]


def _why_unreadable(part: str, entry: PackedPart | None) -> Finding | None:
    if entry is None:
        return _MISSING.at(part, subject=part)
    try:
        return next(iter(check_xml(part, entry.read())), None)
    except UnreadableFile:
        return _CORRUPT.at(part, part=part)


def _malformed(version: Version, part: str, is_extra: bool) -> list[Finding]:
    return check_xml(part, version.package.read(part), _MALFORMED_EXTRA if is_extra else _MALFORMED)


def _is_listing(part: str) -> bool:
    return part == CONTENT_TYPES or part.endswith(".rels")


def _lacks_content_type(version: Version, part: str) -> bool:
    if part == CONTENT_TYPES or part.startswith("[trash]/"):  # Office leaves padding there.
        return False
    content_type = version.package.content_type(part)
    if version.types.get(part) in _NEED_OWN_TYPE:
        return content_type in (None, "application/xml", "text/xml")
    return content_type is None
