"""Checks a deck's list of slides, and how its slides, layouts and masters refer to each other."""

from collections.abc import Iterator

from functions.documents.addresses import WHOLE_FILE, address_of_part
from functions.documents.findings import Fault, Finding, Version, repeats
from functions.documents.opc.xml import Element, tag_of
from functions.documents.paragraphs.locating import is_fallback
from functions.documents.slides.deck import slide_entries, slides_of

_BAD_SLIDE_ID = Fault(
    "damage",
    "Its id in <p:sldIdLst> is {subject!r}. Give it an unused id from 256 to 2,147,483,647.",
)
_REPEATED_ID = Fault("damage", "Its {subject} id {id} is used twice. Give it an unused one.")
_LISTED_TWICE = Fault(
    "damage", "The slide is in <p:sldIdLst> twice. To repeat a slide, use documents.copy_slide."
)
_BAD_SIZE = Fault(
    "damage",
    "The slides' {subject} is {value!r}. Make it a whole number of EMU from 914,400 to 51,206,400.",
)
_NEEDS_ONE = Fault(
    "damage", "It has {count} {subject} relationships. Give it exactly one, to a part of this deck."
)
_UNLISTED = Fault(
    "damage",
    "It uses the {subject} {part}, which the deck does not list, as happens when a slide is taken "
    "from another deck. Bring it with documents.copy_slide(file, number, source=other).",
)
_LEFT_BEHIND = Fault(
    "warning",
    "This slide is not in the show, but its content is still in the file. Delete slides with "
    "documents.delete_slide, which also removes what refers to them.",
)
_LINK_TO_NOTHING = Fault(
    "warning",
    "It links to a slide that is not in the show. Remove the link, or point it at another.",
)
_SECTION_LISTS_NOTHING = Fault(
    "warning",
    "A section lists the slide id {subject}, which the deck does not have. Delete slides with "
    "documents.delete_slide, or remove that <p14:sldId>.",
)
_SHARED_NOTES = Fault(
    "warning", "It shares its notes with another slide. Copy slides with documents.copy_slide."
)
_MISSING_SHAPE = Fault(
    "warning",
    "An animation is for the shape with id {subject}, which is not on the slide. Remove that "
    "animation from <p:timing>.",
)

_SLIDE_IDS = range(256, 2**31)
_SIZES = range(914_400, 51_206_401)


def check_presentation(version: Version) -> Iterator[Finding]:
    """Find slide ids that are out of range, repeated or missing, and an impossible slide size."""
    package = version.package
    root = package.xml(package.main)
    parts = {each.id: each.target for each in version.relationships(package.main)}
    attribute = package.relationship_attribute("id")
    entries = [
        (parts.get(each.get(attribute, ""), package.main), each.get("id", ""))
        for each in slide_entries(root)
    ]
    for part, id in entries:
        if not _is_in(id, _SLIDE_IDS):
            yield _BAD_SLIDE_ID.at(part, subject=id)
    for part, id in repeats(entries, lambda entry: entry[1]):
        yield _REPEATED_ID.at(part, subject="slide", id=id)
    for part in repeats(slides_of(package), str):
        yield _LISTED_TWICE.at(part)
    ids = {id for _, id in entries}
    for each in root.iterfind(".//{*}section/{*}sldIdLst/{*}sldId"):
        if (id := each.get("id", "")) not in ids:
            yield _SECTION_LISTS_NOTHING.at(WHOLE_FILE, subject=id)
    for size in root.iterfind("{*}sldSz"):
        for noun, value in (("width", size.get("cx", "")), ("height", size.get("cy", ""))):
            if not _is_in(value, _SIZES):
                yield _BAD_SIZE.at(WHOLE_FILE, subject=noun, value=value)


def check_layouts(version: Version) -> Iterator[Finding]:
    """Find slides with no layout, layouts with no master, and those that the deck does not list."""
    package = version.package
    masters = package.related(package.main, "slideMaster")
    layouts = {each for master in masters for each in package.related(master, "slideLayout")}
    for slide in slides_of(package):
        yield from _check_parent(version, slide, "slideLayout", layouts)
    for layout in sorted(layouts):
        yield from _check_parent(version, layout, "slideMaster", set(masters))
    # Masters and layouts take their ids from one series.
    entries = [
        (part, each)
        for part, root in version.roots("officeDocument", "slideMaster")
        for each in root.iter("{*}sldMasterId", "{*}sldLayoutId")
    ]
    for part, entry in repeats(entries, lambda each: each[1].get("id")):
        yield _REPEATED_ID.at(part, subject="master or layout", id=entry.get("id"))


def check_slides(version: Version) -> Iterator[Finding]:
    """Find deleted slides that are still in the file, links to them, and stray animations."""
    package = version.package
    shown = dict.fromkeys(slides_of(package))
    for part in package.names:
        if part not in shown and (package.content_type(part) or "").endswith(".slide+xml"):
            yield _LEFT_BEHIND.at(address_of_part(part))
    notes = [(slide, each) for slide in shown for each in package.related(slide, "notesSlide")]
    for slide, _ in repeats(notes, lambda each: each[1]):
        yield _SHARED_NOTES.at(slide)
    for slide in shown:
        gone = {each for each in package.related(slide, "slide") if each not in shown}
        if (gone or version.is_changed(slide)) and (root := version.root(slide)) is not None:
            for link in root.iter("{*}hlinkClick", "{*}hlinkHover", "{*}hlinkMouseOver"):
                if _is_broken_jump(link, version, slide, gone):
                    yield _LINK_TO_NOTHING.at(slide, link)
            yield from _stray_animations(slide, root)


def _is_broken_jump(link: Element, version: Version, slide: str, gone: set[str]) -> bool:
    if link.get(version.package.relationship_attribute("id")):
        return bool(gone) and version.package.target_of(slide, link) in gone
    return link.get("action") == "ppaction://hlinksldjump" and not is_fallback(link)


def _check_parent(version: Version, part: str, type: str, listed: set[str]) -> Iterator[Finding]:
    """Check that a slide has one layout, or a layout one master, and that it is among `listed`."""
    parents = [each.target for each in version.package.relationships(part) if each.type == type]
    if len(parents) != 1:
        yield _NEEDS_ONE.at(part, subject=type, count=len(parents) or "no")
    elif parents[0] in version.package and parents[0] not in listed:
        yield _UNLISTED.at(part, subject=type, part=parents[0])


def _stray_animations(slide: str, root: Element) -> Iterator[Finding]:
    found = list(root.iter("{*}spTgt", "{*}cNvPr"))
    shapes = {each.get("id") for each in found if tag_of(each) == "cNvPr"}
    for id in dict.fromkeys(each.get("spid", "") for each in found):
        if id.isdecimal() and id not in shapes:
            yield _MISSING_SHAPE.at(slide, subject=id)


def _is_in(value: str, allowed: range) -> bool:
    return value.isdecimal() and len(value) <= len(str(allowed.stop)) and int(value) in allowed


CHECKS = (check_presentation, check_layouts, check_slides)
