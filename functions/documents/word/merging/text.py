"""Reads and writes Word's paragraphs for a merge, with their fields, links and tracked changes."""

from collections.abc import Hashable, Iterator
from functools import cached_property
from itertools import groupby

from functions.documents.compare.markup import names
from functions.documents.compare.nodes import Node
from functions.documents.compare.versions import Version
from functions.documents.merging.saving import is_restated
from functions.documents.opc.xml import XML_SPACE, Element, append_child
from functions.documents.paragraphs.merging.dialect import Dialect
from functions.documents.paragraphs.merging.tokens import Kind, Look, Token, tokens_of_text
from functions.documents.word.merging.items import CODE, DRAWINGS, Item, ShortField, items_in
from functions.documents.word.merging.simple_fields import shorten

_BREAKS = {"w:tab": "\t", "w:ptab": "\t", "w:br": "\n", "w:cr": "\n"}


class WordText(Dialect):
    paragraph = "w:p"
    properties = ("w:pPr",)
    incidental = names("""
        w:lang w:noProof w:webHidden w:cnfStyle w:tcW w:tblGrid w:id w:rsid w:uiPriority
        w:semiHidden w:unhideWhenUsed wp:effectExtent wp:cNvGraphicFramePr pic:nvPicPr a:extLst
        mc:Fallback @hint @dirty @history @distT @distB @distL @distR @cstate
    """)

    def read_content(self, nodes: list[Node]) -> Iterator[Token]:
        for (is_text, is_computed, _, deletion), group in groupby(
            items_in(nodes), lambda each: self._context(*each)
        ):
            if is_text:
                pieces = [(_characters(node), look) for (_, node, look), _ in group]
                yield from tokens_of_text(pieces, deletion, is_computed=is_computed)
            else:
                yield from (self._token(*item, deletion) for item, _ in group)

    def write_content(self, paragraph: Element, tokens: list[Token], part: str) -> None:
        holders, short_fields = [paragraph], []
        for _, group in groupby(self.pieces_to_write(tokens), lambda x: self._marks(x.look)):
            marked = None
            for look, content in group:
                if isinstance(content, Token) and content.kind == "close":
                    holders.pop()
                    marked = None
                    continue
                if marked is None:
                    marked = self._in_marks(holders[-1], look, part)
                inner = self._write(marked, look, content, part)
                if isinstance(look.run, ShortField):
                    short_fields.append(marked[-1])
                if inner is not None:
                    holders.append(inner)
                    marked = None
        for each in reversed(short_fields):
            shorten(each)

    def gist(self, node: Node | None) -> Hashable:
        is_default = node and node.name == "w:pStyle" and node.value() == "Normal"
        return None if is_default else super().gist(node)

    def for_comparing(self, side: Node) -> Dialect:
        return self._restated.get(side.source.version, self)

    @cached_property
    def _restated(self) -> dict[Version, Dialect]:
        base, sides = self.trees.base, (self.trees.source, self.trees.target)
        return {x: _RestatedText(self.trees) for x in sides if is_restated(x.package, base.package)}

    def _context(self, item: Item, is_result: bool) -> tuple[bool, bool, Hashable, Hashable]:
        """Return what the characters of one word must share."""
        _, node, look = item
        return node.name in ("w:t", "w:delText"), is_result, *self._marks(look)

    def _marks(self, look: Look) -> tuple[Hashable, Hashable]:
        return self.gist(look.insertion), self.gist(look.deletion)

    def _token(self, kind: Kind, node: Node, look: Look, deletion: Hashable) -> Token:
        name = node.name
        key: Hashable = name
        if name in CODE:
            key = tuple(node.text.split())
        elif kind != "close":
            key = self.shell_gist(node)
        return Token(
            kind,
            (kind, key, deletion),
            (look,),
            _BREAKS.get(name, ""),
            node,
            can_change=kind == "open" or name in DRAWINGS,
            is_boundary=name in _BREAKS or name == "w:sdt" or bool(node.find("w:ffData")),
        )

    def _in_marks(self, holder: Element, look: Look, part: str) -> Element:
        """Add the marks of a look's tracked changes, and return the element to write into."""
        for mark in filter(None, (look.insertion, look.deletion)):
            holder.append(holder := self.shell_for(mark, part))
        return holder

    def _write(
        self, holder: Element, look: Look, content: str | Token, part: str
    ) -> Element | None:
        """Add some text or one token. For the start of a wrapper, return where its content goes."""
        if look.run:
            holder = append_child(holder, "r")
            holder.attrib.update(look.run.element.items())
            if look.format:
                holder.append(self.element_for(look.format, part))
        if isinstance(content, str):
            is_deleted = look.deletion is not None and look.deletion.name == "w:del"
            text = append_child(holder, "delText" if is_deleted else "t", **{XML_SPACE: "preserve"})
            text.text = content
        elif content.node and content.kind == "open":
            holder.append(wrapper := self.shell_for(content.node, part))
            return append_child(wrapper, "sdtContent") if content.node.name == "w:sdt" else wrapper
        elif content.node:
            holder.append(self.element_for(content.node, part))
        return None


class _RestatedText(WordText):
    """Passes over the formats that LibreOffice copies from styles, or spells in its own way."""

    incidental = WordText.incidental | names("""
        w:pStyle w:numPr w:keepNext w:keepLines w:widowControl w:tabs w:spacing w:ind w:jc w:bidi
        w:contextualSpacing w:suppressAutoHyphens w:overflowPunct w:autoSpaceDE w:autoSpaceDN
        w:adjustRightInd w:divId w:outlineLvl w:rStyle w:rFonts w:sz w:szCs w:kern w:bCs w:iCs w:rtl
        w:tblPr w:tblPrEx w:tcBorders w:tcMar w:shd w:trHeight w:cantSplit w:vAlign
        @themeColor @themeShade @themeTint
    """)

    def gist(self, node: Node | None) -> Hashable:
        is_switched_off = node and node.value() in ("0", "false", "none", "auto")
        return None if is_switched_off else super().gist(node)


def _characters(text: Node) -> str:
    is_kept = text.element.get(XML_SPACE) == "preserve"
    return text.text if is_kept else text.text.strip(" \t\n")
