"""Checks a Word document's fields, and its links to bookmarks."""

from collections.abc import Iterator

from functions.documents.findings import Fault, Finding, Version
from functions.documents.opc.xml import word_attribute
from functions.documents.paragraphs.locating import is_fallback
from functions.documents.paragraphs.paragraph import is_deleted
from functions.documents.word.checking.content import elements, story_roots
from functions.documents.word.fields.codes import BUILT_IN_BOOKMARKS, CASES, Code
from functions.documents.word.fields.field import Field, Fields
from functions.documents.word.fields.text import is_alike, joined, pieces_between
from ontology.errors import brief

_NO_END = Fault(
    "damage",
    'The field {code} has no end. Add a run with <w:fldChar w:fldCharType="end"/> after its '
    "result, or remove all of the field's runs.",
)
_NO_BEGINNING = Fault(
    "warning", "A field ends here that never began. Remove the run with this <w:fldChar>."
)
_NO_BOOKMARK = Fault(
    "warning",
    "The {what} points at the bookmark {subject!r}, which the document does not have. Put the "
    "bookmark back, or call update_references(file, before=original).",
)
_STALE_RESULT = Fault(
    "warning",
    "The field {subject} shows {shown}, and its next update will change that to {value}. Change "
    "{source} as well{otherwise}.",
)

_CORE_PROPERTIES = {"TITLE": "title", "SUBJECT": "subject", "AUTHOR": "creator"}


def check_fields(version: Version) -> Iterator[Finding]:
    """Find fields with no end, references to missing bookmarks, and results that will not last."""
    sources = _Sources(version)
    for part, root in story_roots(version):
        fields = Fields(root)
        for each in fields.strays:
            if word_attribute(each, "fldCharType") == "end" and not is_fallback(each):
                yield _NO_BEGINNING.at(part, each)
        for field in fields.all:
            if not is_fallback(field.start):
                yield from _check_field(part, field, sources)
    external = version.package.relationship_attribute("id")
    for part, link in elements(version, "hyperlink"):
        anchor = word_attribute(link, "anchor")
        if anchor and not link.get(external) and not sources.has_bookmark(anchor):
            yield _NO_BOOKMARK.at(part, link, anchor, what="link")


def _check_field(part: str, field: Field, sources: "_Sources") -> Iterator[Finding]:
    code = field.code
    if field.end is None:
        yield _NO_END.at(part, field.start, code=brief(field.instruction.strip()))
    elif field.is_computed or is_deleted(field.start):
        return
    elif code.bookmark and not sources.has_bookmark(code.bookmark):
        name = code.subject or code.switches["l"]
        yield _NO_BOOKMARK.at(part, field.start, name, what=f"{code.kind} field")
    elif not field.is_locked and (value := sources.value_of(code)):
        shown = joined(field.result)
        if shown and "\n" not in value + shown and not is_alike(shown, value):
            yield _STALE_RESULT.at(
                part,
                field.start,
                f"{code.kind} {code.subject}".strip(),
                shown=brief(shown),
                value=brief(value),
                source="the bookmark's text" if code.bookmark else "that document property",
                otherwise=", or call update_references(file)" if code.bookmark else "",
            )


class _Sources:
    """The bookmarks and document properties from which fields take their results."""

    def __init__(self, version: Version) -> None:
        self._version = version
        self._starts = {
            (word_attribute(each, "name") or "").casefold(): each
            for _, each in elements(version, "bookmarkStart")
        }
        self._ends = {
            word_attribute(each, "id"): each for _, each in elements(version, "bookmarkEnd")
        }

    def has_bookmark(self, name: str) -> bool:
        return name.casefold() in self._starts or name.casefold() in BUILT_IN_BOOKMARKS

    def value_of(self, code: Code) -> str | None:
        """Return the text that updating a field would give, apart from case, if that is known."""
        if code.switches.keys() - {"h", "*"} or any(x.lower() not in CASES for x in code.formats):
            return None
        if code.kind == "REF":
            return self._bookmarked_text(code.subject)
        if code.kind == "DOCPROPERTY":
            return self._property(code.subject)
        is_property = code.kind in _CORE_PROPERTIES and not code.subject
        return self._property(code.kind) if is_property else None

    def _bookmarked_text(self, name: str) -> str | None:
        start = self._starts.get(name.casefold())
        end = self._ends.get(word_attribute(start, "id"))
        return None if start is None or end is None else joined(pieces_between(start, end))

    def _property(self, name: str) -> str | None:
        if tag := _CORE_PROPERTIES.get(name.upper()):
            roots = self._version.roots("core-properties")
            return next((root.findtext(f"{{*}}{tag}") for _, root in roots), None)
        for _, root in self._version.roots("custom-properties", "customProperties"):
            for each in root.iterfind("{*}property"):
                if each.get("name", "").casefold() == name.casefold():
                    return each.findtext("{*}lpwstr")
        return None
