"""Reads a paragraph as a list of pieces: stretches of text, objects, anchors and its mark."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from functions.documents.opc.xml import XML_SPACE, Element, tag_of, word_attribute
from functions.documents.paragraphs.runs import is_properties
from functions.documents.word.redlining.marks import UNMARKED, Marks, Status, status_in
from functions.documents.word.redlining.versions import ANCHORS, Version
from functions.documents.word.revisions.marks import ADDING, REMOVING

Kind = Literal["text", "code", "object", "anchor", "wrapper", "field", "paragraph mark"]

PLACEHOLDER = "\0"
"""What stands in the text for a piece that is no text. XML cannot hold this character."""
NOTE_REFERENCES = ("footnoteReference", "endnoteReference")

_MARKS = ("ins", "del", "moveFrom", "moveTo")
_WRAPPERS = ("hyperlink", "fldSimple", "sdt", "smartTag", "customXml", "dir", "bdo")
_CHARACTERS = {"tab": "\t", "br": "\n"}
_CACHES = ("proofErr", "lastRenderedPageBreak", "")


@dataclass(slots=True, eq=False)
class Piece:
    kind: Kind
    node: Element
    """Its element. That of a paragraph mark is the paragraph."""
    run: Element | None
    status: Status
    text: str = PLACEHOLDER
    key: Hashable = None
    """What the other version's piece must have to be the same one, if this is no text.

    An anchor has none if it means nothing, as that of the cursor does."""
    inside: list["Piece"] = field(default_factory=list)
    """The content of a wrapper, such as a link, or all of a field from its beginning to its end."""
    is_compared: bool = True
    """Whether it is looked for in the other version. If not, it just keeps its place."""
    move: Status | None = None
    """The marks to use in place of a deletion and an insertion, if its paragraph has moved."""

    def slice(self, start: int, end: int) -> "Piece":
        """Return the piece that has some of these characters."""
        if end - start == len(self.text):
            return self
        return Piece(self.kind, self.node, self.run, self.status, self.text[start:end])


class Reader:
    """Reads the paragraphs of one version of a story."""

    def __init__(self, version: Version, other: Version, marks: Marks, *, is_old: bool) -> None:
        self.version = version
        self._other = other
        self._marks = marks
        self._is_old = is_old

    def paragraphs(self, paragraphs: Iterable[Element]) -> list[Piece]:
        """Return the pieces of consecutive paragraphs. The last is the last paragraph's mark."""
        pieces: list[Piece] = []
        for paragraph in paragraphs:
            pieces += self._content(paragraph)
            pieces.append(self._paragraph_mark(paragraph))
        return [*filter(self._is_kept, pieces[:-1]), pieces[-1]]

    def runs_on(self, paragraph: Element) -> bool:
        """Return whether a paragraph is compared as one with the next, since its mark is not."""
        return not self._is_compared(status_in(paragraph.find("{*}pPr/{*}rPr")))

    def anchor(self, node: Element, run: Element | None = None, status: Status = UNMARKED) -> Piece:
        """Return the piece for the start or end of a bookmark, a comment or another range."""
        key = None if self.version.is_cursor(node) else self.version.anchor_key(node)
        return Piece(
            "anchor", node, run, status, key=key, is_compared=key in self._other.anchor_keys
        )

    def _content(self, holder: Element) -> list[Piece]:
        pieces = self._read(holder, UNMARKED)
        return _with_fields(_with_whole_code(filter(self._is_kept, pieces)))

    def _read(self, holder: Element, status: Status) -> Iterator[Piece]:
        for child in holder:
            name = tag_of(child)
            if child.tag == self._marks.name("r"):
                yield from self._run(child, status)
            elif name in _MARKS:
                yield from self._read(child, status.within(child))
            elif name in ANCHORS:
                yield self.anchor(child, None, status)
            elif name in _WRAPPERS and status == UNMARKED:
                inside = self._content(content_of(child))
                yield Piece("wrapper", child, None, status, key=self.shell(child), inside=inside)
            elif name not in _CACHES and name != "fldData" and not is_properties(child):
                yield self._piece("object", child, None, status, key=self.version.key_of(child))

    def _run(self, run: Element, status: Status) -> Iterator[Piece]:
        for node in run:
            name = tag_of(node)
            if name in ("t", "delText"):
                if text := _characters(node):
                    yield self._piece("text", node, run, status, text)
            elif name in _CHARACTERS and not node.attrib:
                yield self._piece("text", node, run, status, _CHARACTERS[name])
            elif name in ("instrText", "delInstrText"):
                yield self._piece("code", node, run, status, key=node.text or "")
            elif name in ANCHORS:
                yield self.anchor(node, run, status)
            elif name in NOTE_REFERENCES:
                key = name, word_attribute(node, "customMarkFollows")
                yield self._piece("object", node, run, status, key=key)
            elif name != "rPr" and name not in _CACHES:
                yield self._piece("object", node, run, status, key=self.version.key_of(node))

    def shell(self, wrapper: Element) -> Hashable:
        """Return what identifies a link, a content control or the like, whatever is in it."""
        if tag_of(wrapper) == "sdt":
            names = (wrapper.find(f"{{*}}sdtPr/{{*}}{name}") for name in ("tag", "alias"))
            return "sdt", *map(word_attribute, names), self._tracked_alone(wrapper)
        if tag_of(wrapper) == "fldSimple":
            return "fldSimple", (word_attribute(wrapper, "instr") or "").strip()
        return self.version.key_of(wrapper.makeelement(wrapper.tag, wrapper.attrib))

    def _tracked_alone(self, control: Element) -> str | None:
        """Return the mark, if there is one, by which a control's tags are in only this version."""
        kinds = REMOVING if self._is_old else ADDING
        for each in control.iterfind("{*}sdtContent/*"):
            if (name := tag_of(each)) not in ANCHORS:
                break
            if name.replace("End", "Start") in kinds and not self.anchor(each).is_compared:
                return name
        return None

    def _paragraph_mark(self, paragraph: Element) -> Piece:
        status = status_in(paragraph.find("{*}pPr/{*}rPr"))
        key = "¶", paragraph.find("{*}pPr/{*}sectPr") is not None
        return self._piece("paragraph mark", paragraph, None, status, key=key)

    def _piece(
        self,
        kind: Kind,
        node: Element,
        run: Element | None,
        status: Status,
        text: str = PLACEHOLDER,
        key: Hashable = None,
    ) -> Piece:
        return Piece(kind, node, run, status, text, key, is_compared=self._is_compared(status))

    def _is_compared(self, status: Status) -> bool:
        """What was already deleted, and what someone has since inserted, is in one version only."""
        if status == UNMARKED:
            return True
        if self._is_old:
            return status.deletion is None
        is_deleted = status.deletion is not None and not self._marks.is_brought(status.deletion)
        return not is_deleted and not self._marks.is_brought(status.insertion)

    def _is_kept(self, piece: Piece) -> bool:
        """A deletion that both versions have is taken from the old one, which has all of it."""
        if piece.kind == "anchor":
            return not (self._is_old and piece.key is None)
        if self._is_old or piece.is_compared:
            return True
        return self._marks.is_brought(piece.status.insertion)


def content_of(wrapper: Element) -> Element:
    """Return the element whose children are a wrapper's content."""
    content = wrapper.find("{*}sdtContent")
    return wrapper if content is None else content


def _characters(node: Element) -> str:
    text = node.text or ""
    return text if node.get(XML_SPACE) == "preserve" else text.strip(" \t\n")


def _with_whole_code(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Join the consecutive pieces of a field's code, which Word splits at will."""
    last = None
    for piece in pieces:
        if last and last.kind == piece.kind == "code" and last.status == piece.status:
            last = replace(last, key=f"{last.key}{piece.key}")
            continue
        if last:
            yield last
        last = piece
    if last:
        yield last


def _with_fields(pieces: Iterable[Piece]) -> list[Piece]:
    """Make one piece of each field that begins and ends here, since Word tracks only whole ones."""
    result: list[Piece] = []
    starts: list[int] = []
    for piece in pieces:
        stage = stage_of(piece) if piece.is_compared else None
        if stage == "begin":
            starts.append(len(result))
        result.append(piece)
        if stage == "end" and starts:
            start = starts.pop()
            result[start:] = [_field(result[start:])]
    return result


def _field(inside: list[Piece]) -> Piece:
    code = "".join(str(each.key) for each in inside if each.kind == "code" and each.is_compared)
    stages = tuple(each.key for each in inside if each.is_compared and stage_of(each))
    return Piece("field", inside[0].node, None, UNMARKED, key=(code, stages), inside=inside)


def stage_of(piece: Piece) -> str | None:
    """Return "begin", "separate" or "end" if a piece is one of a field's characters."""
    return word_attribute(piece.node, "fldCharType") if piece.kind == "object" else None
