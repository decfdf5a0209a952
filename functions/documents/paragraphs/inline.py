"""Recognises what a paragraph holds besides text: objects, fields and the ends of ranges."""

from collections.abc import Iterator, Sequence

from functions.documents.opc.xml import Element, ancestor_of, parent_of, tag_of, word_attribute
from functions.documents.paragraphs.paragraph import pieces_in

CODE = "code"
"""The element that stands for a code, such as &P, in the string for a sheet's printed header."""

_OBJECTS = ("footnoteReference", "endnoteReference", "object")
_GRAPHICS = ("drawing", "pict", "AlternateContent")
_OBJECTS_WITHOUT_TEXT = (CODE, "sdt", "fldSimple", "fld", "oMath", "oMathPara", "m")
_INSERTIONS = ("ins", "moveTo")
_APART = [f"{{*}}{name}" for name in (*_OBJECTS, *_GRAPHICS, "fldChar")]


def is_object(element: Element) -> bool:
    """Return whether a child of a paragraph, which has no text, takes up a place among the words.

    A floating picture does not, and nor does the number that opens a footnote.
    """
    name = tag_of(element)
    if name in _GRAPHICS:
        style = "".join(each.get("style", "") for each in element.iterfind("*"))
        is_floating = element.find(".//{*}anchor") is not None or "position:absolute" in style
        return not is_floating
    if name in ("r", "hyperlink", *_INSERTIONS):
        return any(map(is_object, element))
    return name in _OBJECTS or name in _OBJECTS_WITHOUT_TEXT


def splits_for_objects(paragraph: Element) -> list[Element]:
    """Return the elements before which runs must be split, for each object to have its own."""
    found: dict[Element, None] = {}
    for each in paragraph.iter(_APART):
        run = parent_of(each)
        if tag_of(run) != "r" or ancestor_of(run, "p") is not paragraph or _is_emoji(each):
            continue
        is_with_field = any(tag_of(x) in ("fldChar", "instrText") for x in run if x is not each)
        if is_with_field or pieces_in([run]):
            content = [x for x in run if tag_of(x) != "rPr"]
            index = content.index(each)
            found |= dict.fromkeys(content[max(index, 1) : index + 2])
    return list(found)


def closers_in(elements: Sequence[Element]) -> dict[int, int]:
    """Return the index at which each field, comment and bookmark ends, by that of its start."""
    closers: dict[int, int] = {}
    open_fields: list[int] = []
    starts: dict[tuple[str, str | None], tuple[int, list[int]]] = {}
    for index, element in enumerate(elements):
        name = tag_of(element)
        if name == "commentRangeStart" or (name == "bookmarkStart" and _matters(element)):
            starts[name.removesuffix("Start"), word_attribute(element, "id")] = (
                index,
                open_fields[:],
            )
        elif name in ("commentRangeEnd", "bookmarkEnd"):
            start = starts.get((name.removesuffix("End"), word_attribute(element, "id")))
            if start and start[1] == open_fields:
                following = elements[index + 1 : index + 2]
                has_reference = any(x.find("{*}commentReference") is not None for x in following)
                closers[start[0]] = index + (has_reference and not pieces_in(following))
        for kind in field_characters(element):
            if kind == "begin":
                open_fields.append(index)
            elif kind == "end" and open_fields and (first := open_fields.pop()) < index:
                closers[first] = index
    return closers


def result_of_field(elements: Sequence[Element]) -> Sequence[Element]:
    """Return those of a field's runs that show its result."""
    depth = 0
    for index, element in enumerate(elements):
        if pieces_in([element]):  # A field inside its code has a result, which is read as text.
            return elements[1:-1]
        for kind in field_characters(element):
            depth += {"begin": 1, "end": -1}.get(kind, 0)
            if kind == "separate" and depth == 1:
                return elements[index + 1 : -1]
    return []


def field_characters(element: Element) -> Iterator[str]:
    """Yield "begin", "separate" or "end" for each in a run, or in an insertion without text."""
    name = tag_of(element)
    if name == "r":
        for each in element.iterchildren("{*}fldChar"):
            yield word_attribute(each, "fldCharType") or ""
    elif name in _INSERTIONS and not pieces_in([element]):
        for run in element:
            yield from field_characters(run)


def _matters(bookmark: Element) -> bool:
    """Return whether a person made a bookmark, or a cross-reference quotes it."""
    name = word_attribute(bookmark, "name") or ""
    return name.startswith("_Ref") or not name.startswith(("_", "OLE_LINK"))


def _is_emoji(element: Element) -> bool:
    return tag_of(element) == "AlternateContent" and bool(pieces_in([element]))
