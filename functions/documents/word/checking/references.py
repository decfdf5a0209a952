"""Checks a Word document's ids, and its references to notes, comments, styles and lists."""

from collections.abc import Iterable, Iterator

from functions.documents.findings import Fault, Finding, Version, repeats
from functions.documents.opc.xml import Element, ancestor_of, qualified, tag_of, word_attribute
from functions.documents.paragraphs.locating import is_fallback
from functions.documents.word.checking.content import elements, story_roots
from functions.documents.word.names import PARAGRAPH_ID

_MISSING_NOTE = Fault(
    "damage",
    "It refers to {subject} {id}, which the document does not have. Add that {subject}, or remove "
    "the <w:{subject}Reference>.",
)
_MISSING_COMMENT = Fault("warning", _MISSING_NOTE.template)
_REPEATED_ID = Fault(
    "warning",
    "The {subject} {id!r} is used more than once, which happens when XML is copied. Give this "
    "copy one that is unused.",
)
_UNPAIRED = Fault("warning", "<w:{subject}> has no <w:{other}> with its id. Add one, or remove it.")
_MISSING_STYLE = Fault(
    "warning",
    "The style {subject!r} is not in the document, so the default is used. Add the style, or use "
    "the id of one that it has.",
)
_MISSING_LIST = Fault(
    "warning",
    "It is numbered by list {subject}, which the document does not define, so it has no number. "
    "Use the <w:numId> of a paragraph in the list that it should join.",
)

_REVISIONS = (
    *("ins", "del", "moveFrom", "moveTo", "cellIns", "cellDel", "cellMerge", "rPrChange"),
    *("pPrChange", "sectPrChange", "tblPrChange", "trPrChange", "tcPrChange"),
)
# What to call each kind of id, with the elements that have one and the attribute that holds it.
_IDS = {
    "bookmark id": (("bookmarkStart",), "id"),
    "bookmark name": (("bookmarkStart",), "name"),
    "comment id": (("comment",), "id"),
    "id of a comment's range": (("commentRangeStart",), "id"),
    "id of a comment's reference": (("commentReference",), "id"),
    "content control id": (("id",), "val"),
    "endnote id": (("endnote",), "id"),
    "footnote id": (("footnote",), "id"),
    "tracked change id": (_REVISIONS, "id"),
}
# The same for ids in other namespaces, whose attributes have none.
_DRAWING_IDS = {
    "drawing id": ("{*}docPr",),
    "shape id": tuple(
        f"{{urn:schemas-microsoft-com:vml}}{name}"
        for name in ("shape", "rect", "roundrect", "oval", "line", "group")
    ),
}
# python-docx names these in each new comment, header or footer without defining them, and what it
# adds shows all the same.
_PYTHON_DOCX_STYLES = ("CommentReference", "CommentText", "Header", "Footer")
_RANGES = {"bookmarkStart": "bookmarkEnd", "commentRangeStart": "commentRangeEnd"}


def check_notes(version: Version) -> Iterator[Finding]:
    """Find references to missing footnotes, endnotes and comments, and ranges with no end."""
    names = ("footnote", "endnote", "comment")
    marks = list(elements(version, *names, *_RANGES, *_RANGES.values()))
    known = {(tag_of(each), word_attribute(each, "id")) for _, each in marks}
    for part, reference in elements(version, *(f"{name}Reference" for name in names)):
        name, id = tag_of(reference).removesuffix("Reference"), word_attribute(reference, "id")
        if (name, id) not in known:
            fault = _MISSING_COMMENT if name == "comment" else _MISSING_NOTE
            yield fault.at(part, reference, name, id=id)
    for part, start in marks:
        if (end := _RANGES.get(tag_of(start))) and (end, word_attribute(start, "id")) not in known:
            yield _UNPAIRED.at(part, start, tag_of(start), other=end)


def check_ids(version: Version) -> Iterator[Finding]:
    """Find ids that are used twice."""
    for noun, found in _ids(version):
        shown = (each for each in found if each[2])
        for part, element, id in repeats(shown, lambda each: each[2]):
            yield _REPEATED_ID.at(part, element, noun, id=id)


def check_styles(version: Version) -> Iterator[Finding]:
    """Find styles and lists that are used and not defined. Each is reported once."""
    styles = _first_uses(version, "pStyle", "rStyle", "tblStyle")
    for id in _PYTHON_DOCX_STYLES:
        styles.pop(id, None)
    for id in _undefined(version, styles, "styles", "style", "styleId"):
        yield _MISSING_STYLE.at(*styles[id], id)
    lists = _first_uses(version, "numId")
    lists.pop("0", None)  # It stands for no list.
    for id in _undefined(version, lists, "numbering", "num", "numId"):
        yield _MISSING_LIST.at(*lists[id], id)


def _ids(version: Version) -> Iterator[tuple[str, list[tuple[str, Element, str | None]]]]:
    """Yield what each kind of id is called, with the part, element and value of each use."""
    marks = list(elements(version, *{name for names, _ in _IDS.values() for name in names}))
    for noun, (names, attribute) in _IDS.items():
        yield noun, [(p, e, word_attribute(e, attribute)) for p, e in marks if tag_of(e) in names]
    for part, root in story_roots(version):  # Word numbers these afresh in each part.
        for noun, tags in _DRAWING_IDS.items():
            yield noun, [(part, e, e.get("id")) for e in root.iter(*tags) if not is_fallback(e)]
        blocks = root.iter(qualified(root, "p"), qualified(root, "tr"))
        ids = [(part, each, id) for each in blocks if (id := each.get(PARAGRAPH_ID))]
        if len({id for _, _, id in ids}) < len(ids):
            yield "paragraph id", [each for each in ids if not is_fallback(each[1])]


def _first_uses(version: Version, *names: str) -> dict[str, tuple[str, Element]]:
    """Return the values of elements such as <w:pStyle>, each with the place of its first use."""
    uses: dict[str, tuple[str, Element]] = {}
    for part, root in story_roots(version):
        value = qualified(root, "val")
        for element in root.iter([qualified(root, name) for name in names]):
            id = element.get(value)
            if id and id not in uses and ancestor_of(element, "pPrChange", "rPrChange") is None:
                uses[id] = part, element
    return uses


def _undefined(
    version: Version, ids: Iterable[str], type: str, name: str, attribute: str
) -> list[str]:
    """Return the ids that no element called `name` has, in the document's part of this type."""
    missing = list(ids)
    for part in version.package.related(version.package.main, type):
        # The part is large, so it is parsed only if its bytes leave a doubt.
        content = version.package.read(part) if missing else b""
        missing = [id for id in missing if f':{attribute}="{id}"'.encode() not in content]
        if missing:
            definitions = version.package.xml(part).iterfind(f"{{*}}{name}")
            defined = {word_attribute(each, attribute) for each in definitions}
            missing = [id for id in missing if id not in defined]
    return missing
