"""Checks a Word document's fields, and its links to bookmarks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from functions.documents.findings import Fault, Finding, Version
from functions.documents.opc.xml import Element, ancestor_of, qualified, tag_of, word_attribute
from functions.documents.paragraphs.locating import is_fallback
from functions.documents.word.checking.content import elements, story_roots, words_in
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

_WORD = re.compile(r'"([^"]*)"|([^\s"]+)')
_BUILT_IN_BOOKMARKS = {"_top", "_goback"}
_CORE_PROPERTIES = {"TITLE": "title", "SUBJECT": "subject", "AUTHOR": "creator"}
_FORMATS_THAT_KEEP_WORDS = {"\\h", "\\*", "mergeformat", "charformat", "upper", "lower", "caps"}
_MARKS = ("fldChar", "instrText", "delInstrText", "fldSimple")
_WHOLE_STORIES = ("txbxContent", "footnote", "endnote", "comment")


@dataclass
class _Field:
    part: str
    start: Element
    code: str = ""
    separator: Element | None = None
    end: Element | None = None
    is_computed: bool = False
    """Whether its code holds another field, so that it cannot be read from the file."""

    @property
    def words(self) -> list[str]:
        return [quoted or bare for quoted, bare in _WORD.findall(self.code)]


def check_fields(version: Version) -> Iterator[Finding]:
    """Find fields with no end, references to missing bookmarks, and results that will not last."""
    fields: list[_Field] = []
    for part, root in story_roots(version):
        yield from _read_fields(part, root, fields)
    sources = _Sources(version)
    for each in fields:
        if each.end is None:
            yield _NO_END.at(each.part, each.start, code=brief(each.code.strip()))
        elif not each.is_computed and ancestor_of(each.start, "del", "moveFrom") is None:
            yield from _check_field(each, sources)
    external = version.package.relationship_attribute("id")
    for part, link in elements(version, "hyperlink"):
        anchor = word_attribute(link, "anchor")
        if anchor and not link.get(external) and not sources.has_bookmark(anchor):
            yield _NO_BOOKMARK.at(part, link, anchor, what="link")


def _read_fields(part: str, root: Element, fields: list[_Field]) -> Iterator[Finding]:
    """Add a part's fields to a list, and yield a finding for each end that has no beginning."""
    open_by_story: dict[Element | None, list[_Field]] = {}
    for mark in root.iter([qualified(root, name) for name in _MARKS]):
        if is_fallback(mark):
            continue
        opened = open_by_story.setdefault(ancestor_of(mark, *_WHOLE_STORIES), [])
        role = word_attribute(mark, "fldCharType") or tag_of(mark)
        if role in ("begin", "fldSimple") and opened and opened[-1].separator is None:
            opened[-1].is_computed = True
        match role:
            case "fldSimple":
                fields.append(_Field(part, mark, word_attribute(mark, "instr") or "", mark, mark))
            case "begin":
                fields.append(_Field(part, mark))
                opened.append(fields[-1])
            case "instrText" if opened:
                opened[-1].code += mark.text or ""
            case "separate" if opened:
                opened[-1].separator = mark
            case "end" if opened:
                opened.pop().end = mark
            case "end":
                yield _NO_BEGINNING.at(part, mark)


def _check_field(field: _Field, sources: "_Sources") -> Iterator[Finding]:
    name, *arguments = field.words or [""]
    bookmark = _bookmark_of(name.upper(), arguments)
    if bookmark and not sources.has_bookmark(bookmark):
        yield _NO_BOOKMARK.at(field.part, field.start, bookmark, what=f"{name.upper()} field")
    elif field.separator is not None and field.end is not None:
        value, source = sources.value_of(name.upper(), arguments)
        if not value or word_attribute(field.start, "fldLock") in ("1", "true"):
            return
        shown = _text_between(field.separator, field.end)
        if shown and words_in(shown).casefold() != words_in(value).casefold():
            code = " ".join([name, *arguments[:1]]).removesuffix(" \\*")
            details = {"shown": brief(shown), "value": brief(value), "source": source}
            details["otherwise"] = ", or call update_references(file)" if bookmark else ""
            yield _STALE_RESULT.at(field.part, field.start, code, **details)


def _bookmark_of(name: str, arguments: list[str]) -> str | None:
    """Return the bookmark of this document that a field points at, if it points at one."""
    if name in ("REF", "PAGEREF", "NOTEREF"):
        return next(iter(arguments), None)
    if name == "HYPERLINK" and len(arguments) > 1 and arguments[0] == "\\l":
        return arguments[1]
    return None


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
        return name.casefold() in self._starts or name.casefold() in _BUILT_IN_BOOKMARKS

    def value_of(self, name: str, arguments: list[str]) -> tuple[str | None, str]:
        """Return the text that updating a field would give, if it is known, and its source."""
        takes_argument = name in ("REF", "DOCPROPERTY")
        switches = arguments[1:] if takes_argument else arguments
        if not {each.lower() for each in switches} <= _FORMATS_THAT_KEEP_WORDS:
            return None, ""
        if name == "REF" and arguments:
            return self._bookmarked_text(arguments[0]), "the bookmark's text"
        if name == "DOCPROPERTY" and arguments:
            return self._property(arguments[0]), "that document property"
        if name in _CORE_PROPERTIES:
            return self._property(name), "that document property"
        return None, ""

    def _bookmarked_text(self, name: str) -> str | None:
        start = self._starts.get(name.casefold())
        end = self._ends.get(word_attribute(start, "id"))
        return None if start is None or end is None else _text_between(start, end)

    def _property(self, name: str) -> str | None:
        if tag := _CORE_PROPERTIES.get(name.upper()):
            roots = self._version.roots("core-properties")
            return next((root.findtext(f"{{*}}{tag}") for _, root in roots), None)
        for _, root in self._version.roots("custom-properties", "customProperties"):
            for each in root.iterfind("{*}property"):
                if each.get("name", "").casefold() == name.casefold():
                    return each.findtext("{*}lpwstr")
        return None


def _text_between(start: Element, end: Element) -> str | None:
    """Return the text from one mark to another, or None unless both are in one paragraph.

    If they are the same element, return the text inside it.
    """
    paragraph = ancestor_of(start, "p")
    if paragraph is None or ancestor_of(end, "p") is not paragraph:
        return None
    nodes = list((start if start is end else paragraph).iter("{*}t", str(start.tag), str(end.tag)))
    if start is not end:
        nodes = nodes[nodes.index(start) : nodes.index(end)]
    return "".join(each.text or "" for each in nodes if tag_of(each) == "t")
