"""Reads a Word paragraph for the diff: its characters, its markers and its tracked changes."""

from dataclasses import dataclass, field
from typing import NamedTuple

from functions.documents.compare import phrases
from functions.documents.compare.nodes import Node
from functions.documents.opc.xml import XML_SPACE
from functions.documents.paragraphs.comparing.content import LINE_BREAK, Content, Marker

_ADDING, _REMOVING = ("w:ins", "w:moveTo"), ("w:del", "w:moveFrom")
_WRAPPERS = ("w:hyperlink", "w:smartTag", "w:customXml", "w:dir", "w:bdo")
_WRAPPER_PROPERTIES = ("w:smartTagPr", "w:customXmlPr", "w:fldData")
_CHARACTERS = {"w:tab": "\t", "w:br": LINE_BREAK}
_SHOWN_IN_TEXT = ("w:sym", "w:cr", "w:ptab", "w:noBreakHyphen", "m:oMath", "m:oMathPara")
_OWN_NUMBERS = ("w:footnoteRef", "w:endnoteRef", "w:annotationRef")
_DELETED_TEXT = ("w:delText", "w:delInstrText")
_REVISION_NOUNS = {
    "w:ins": "insertion",
    "w:del": "deletion",
    "w:moveTo": "move here",
    "w:moveFrom": "move away",
}
_STARTS_BY_END = {
    "w:bookmarkEnd": "w:bookmarkStart",
    "w:commentRangeEnd": "w:commentRangeStart",
    "w:commentReference": "w:commentRangeStart",
    "w:permEnd": "w:permStart",
    "w:moveFromRangeEnd": "w:moveFromRangeStart",
    "w:moveToRangeEnd": "w:moveToRangeStart",
}


class Revision(NamedTuple):
    """One person's tracked insertion or deletion, which may be in several pieces."""

    name: str
    details: tuple[tuple[str, str], ...]
    """Its attributes, such as its author and its date."""

    @property
    def author(self) -> str:
        return dict(self.details).get("author", "")

    @property
    def is_insertion(self) -> bool:
        return self.name in _ADDING

    def describe(self, text: str) -> str:
        """Return a phrase for the change, given what it inserts or deletes."""
        others = (f", {name} {value}" for name, value in self.details if name != "author")
        quoted = repr(text.replace(LINE_BREAK, "\n"))
        return f"tracked {_REVISION_NOUNS[self.name]} of {quoted} by {self.author}{''.join(others)}"


@dataclass
class WordContent(Content):
    current: str = ""
    """The characters once every tracked change is accepted."""
    original: str = ""
    """The characters once every tracked change is rejected."""
    revisions: dict[Revision, str] = field(default_factory=dict)
    """What each tracked change inserts or deletes."""
    with_more: set[Revision] = field(default_factory=set)
    """The tracked changes that hold more than the text shows: deletions of such things as
    pictures, and insertions of text that is also deleted."""

    def remarks(self) -> list[str]:
        deletions = ((x, text) for x, text in self.revisions.items() if not x.is_insertion)
        return [revision.describe(text) for revision, text in deletions if text]


def claim_content(paragraph: Node) -> WordContent:
    """Claim and return all that is in a paragraph, apart from its own properties."""
    reader = _Reader()
    reader.read(paragraph.claim_all_but("w:pPr"), ())
    return reader.content


class _Reader:
    def __init__(self) -> None:
        self.content = WordContent()
        self._ranges: dict[tuple[str, str | None], Marker] = {}
        self._fields: list[Marker] = []

    def read(self, nodes: list[Node], within: tuple[Revision, ...]) -> None:
        for node in nodes:
            if node.name == "w:r":
                self._read_run(node, within)
            elif node.name in (*_ADDING, *_REMOVING) and not node.text:
                revision = Revision(node.name, tuple(sorted(node.attributes.items())))
                self.read(node.claim(), (*within, revision))
            elif node.name == "w:fldSimple":
                self._read_simple_field(node, within)
            elif node.name in _WRAPPERS:
                self._read_wrapper(node, node.claim_all_but(*_WRAPPER_PROPERTIES), within)
            elif node.name == "w:sdt" and (inside := node.find("w:sdtContent")):
                self._read_wrapper(node, inside.claim(), within)
            else:
                self._read_object(node, None, within)

    def _read_wrapper(self, node: Node, inside: list[Node], within: tuple[Revision, ...]) -> None:
        marker = self._add_marker(node, None, within)
        self.read(inside, within)
        marker.end = len(self.content.text)

    def _read_simple_field(self, node: Node, within: tuple[Revision, ...]) -> None:
        """Read a `fldSimple` as the same field in its long form, since Word saves either."""
        format = node.find("w:r", "w:rPr")
        inside, code = node.claim_all_but(*_WRAPPER_PROPERTIES), node.claim_attribute("instr")
        node.name = "w:fldChar"
        details = {"fldCharType": "begin", "code": code or "", "has separate": "1", "has end": "1"}
        for name, value in details.items():
            node.extend_attribute(name, value)
        marker = self._add_marker(node, format and format.copy(), within)
        self.read(inside, within)
        marker.end = len(self.content.text)

    def _read_run(self, run: Node, within: tuple[Revision, ...]) -> None:
        format = run.claim_one("w:rPr")
        for node in run.claim():
            is_bare = not (node.attributes or node.children)
            if node.name in _DELETED_TEXT and all(each.is_insertion for each in within):
                self._add_marker(node, format, within)  # It is out of place, so it is not shown.
            elif node.name in ("w:t", "w:delText"):
                text, is_kept = node.claim_text(), node.element.get(XML_SPACE) == "preserve"
                self._add_text(text if is_kept else text.strip(" \t\n"), format, within)
                if not is_bare:
                    self.content.add_marker(node)
            elif node.is_empty and node.name in _CHARACTERS:
                self._add_text(_CHARACTERS[node.name], format, within)
            elif is_bare and node.name in ("w:instrText", "w:delInstrText") and self._is_in_code():
                self._fields[-1].node.extend_attribute("code", node.text)
                self._continue(self._fields[-1], format, within)
                self._note_revisions(node.text, tuple(x for x in within if not x.is_insertion))
            else:
                self._read_object(node, format, within)
        if not run.is_empty:
            self.content.add_marker(run)

    def _is_in_code(self) -> bool:
        """Return whether a field has begun, and its result has not."""
        return bool(self._fields) and "has separate" not in self._fields[-1].node.attributes

    def _read_object(self, node: Node, format: Node | None, within: tuple[Revision, ...]) -> None:
        """Add a marker, or extend the one that this node is the middle or the end of."""
        if opened := self._opened_by(node):
            self._extend(opened, node)
            self._continue(opened, format, within)
            return
        marker = self._add_marker(node, format, within)
        if node.name in _STARTS_BY_END.values():
            self._ranges[node.name, node.value("id")] = marker
        elif node.name == "w:fldChar" and node.value("fldCharType") == "begin":
            self._fields.append(marker)

    def _opened_by(self, node: Node) -> Marker | None:
        """Return the marker that a node continues, if it began in this paragraph."""
        if len(node.attributes) != 1 or node.has_content:
            return None
        if node.name in _STARTS_BY_END:
            return self._ranges.get((_STARTS_BY_END[node.name], node.value("id")))
        stage = node.value("fldCharType")
        if node.name != "w:fldChar" or not self._fields or stage not in ("separate", "end"):
            return None
        return self._fields.pop() if stage == "end" else self._fields[-1]

    def _extend(self, marker: Marker, node: Node) -> None:
        """Have a marker reach this node, or note the text between them if that is not its own."""
        stage = node.value("fldCharType") or node.name
        has_ended = "has w:commentRangeEnd" in marker.node.attributes
        marker.node.extend_attribute(f"has {stage}", "1")
        if stage != "separate" and not has_ended:
            marker.end = len(self.content.text)
        elif between := self.content.text[marker.end :]:
            marker.node.extend_attribute(f"text before {stage}", between)

    def _continue(self, marker: Marker, format: Node | None, within: tuple[Revision, ...]) -> None:
        """Note the format and the tracked changes of a node that has no marker of its own."""
        known = (each and each.digest for each in (marker.format, *marker.later_formats[-1:]))
        if (format and format.digest) not in known:
            marker.later_formats.append(format)
        self._note_revisions("", within)

    def _add_marker(self, node: Node, format: Node | None, within: tuple[Revision, ...]) -> Marker:
        marker = self.content.add_marker(node, format)
        marker.is_tracked = any(each.is_insertion for each in within)
        marker.is_in_text = node.name in _SHOWN_IN_TEXT
        marker.is_implied = node.name in _OWN_NUMBERS
        if not marker.is_in_text:
            self.content.with_more.update(x for x in within if not x.is_insertion)
        if within:
            is_range = node.name.endswith(("Start", "End"))
            label = "" if is_range else f"[{phrases.label_of(node) or 'drawing'}]"
            self._note_revisions(label, within)
        return marker

    def _add_text(self, text: str, format: Node | None, within: tuple[Revision, ...]) -> None:
        self.content.add_text(text, format)
        if all(each.is_insertion for each in within):
            self.content.current += text
        else:
            self.content.with_more.update(each for each in within if each.is_insertion)
        if not any(each.is_insertion for each in within):
            self.content.original += text
        self._note_revisions(text, within)

    def _note_revisions(self, text: str, within: tuple[Revision, ...]) -> None:
        for each in within:
            self.content.revisions[each] = self.content.revisions.get(each, "") + text
