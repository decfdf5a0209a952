"""Merges three versions of a paragraph, or of a few whose text was split or joined."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from functions.documents.compare.nodes import Node
from functions.documents.merging.three_way import BOTH_CHANGED, CHANGED_AND_DELETED
from functions.documents.opc.xml import Element, remove
from functions.documents.paragraphs.merging.clashes import Clashes
from functions.documents.paragraphs.merging.dialect import Dialect
from functions.documents.paragraphs.merging.edits import Edits, Hunk
from functions.documents.paragraphs.merging.looks import Clash, Looks
from functions.documents.paragraphs.merging.tokens import Token, wording_of

_CROSSING = "the links or content controls of the two would overlap"


def merge_passage(
    dialect: Dialect, base: Sequence[Node], source: Sequence[Node], target: Sequence[Node]
) -> None:
    """Merge consecutive paragraphs as one text, in the target. Each version has one at least.

    The target's last paragraph stays the last.
    """
    passage = _Passage(dialect, base, source, target)
    three_way = dialect.trees.three_way
    try:
        tokens = passage.merged()
    except Clash as clash:
        three_way.conflict(base[0].address, *passage.wordings(), reason=str(clash))
        return
    if passage.shares_a_sentence:
        three_way.note(f"Both versions changed one sentence in {base[0].address}. Read it over.")
    passage.write(tokens)


class _Passage:
    def __init__(
        self, dialect: Dialect, base: Sequence[Node], source: Sequence[Node], target: Sequence[Node]
    ) -> None:
        self._dialect, self._trees = dialect, dialect.trees
        self._paragraphs = target
        self._destination = target[0].source
        self._base = dialect.read(base)
        self._source = Edits(self._base, dialect.read(source))
        self._target = Edits(self._base, dialect.read(target))
        self._looks = Looks(dialect, self._destination)
        self.shares_a_sentence = False

    def wordings(self) -> tuple[str, str]:
        return wording_of(self._source.tokens), wording_of(self._target.tokens)

    def merged(self) -> list[Token]:
        """Return the tokens of the result, or raise `Clash`."""
        if self._source.hunks and self._target.hunks:
            self._refuse_clashes()
        own, others = ({x.start: x for x in side.hunks} for side in (self._source, self._target))
        tokens: list[Token] = []
        for at, token in enumerate(self._base):
            if at in own or at in others:
                tokens += self._added(own.get(at), others.get(at))
            tokens += self._kept(token)
        if not _is_nested(tokens):
            raise Clash(_CROSSING)
        return tokens

    def write(self, tokens: list[Token]) -> None:
        """Put the merged tokens in the place of the target's paragraphs."""
        if tokens == self._target.tokens:
            return
        part, last = self._destination.part, self._paragraphs[-1].element
        marks = [x.node for x in self._target.tokens if x.kind == "mark" and x.node]
        for mark in marks:
            self._trees.three_way.carrier.release(mark.element, part)
            self._dialect.empty(mark.element)
        for each in self._paragraphs[:-1]:
            remove(each.element)
        content: list[Token] = []
        for token in tokens:
            if token.kind != "mark" or token.node is None:
                content.append(token)
                continue
            if (paragraph := self._paragraph_for(token.node)) is not last:
                last.addprevious(paragraph)
            self._dialect.write_content(paragraph, content, part)
            content = []

    def _paragraph_for(self, mark: Node) -> Element:
        if mark.source is self._destination:
            return mark.element
        return self._dialect.shell_for(mark, self._destination.part)

    def _refuse_clashes(self) -> None:
        clashes = Clashes(self._base, self._source.hunks, self._target.hunks)
        if reason := clashes.reason():
            raise Clash(reason)
        self.shares_a_sentence = clashes.share_a_sentence
        # A field's result gives way, since it can be worked out again.
        meeting = [(a, b) for a, b in clashes.neighbours() if a.start <= b.end and b.start <= a.end]
        meeting = [(a, b) for a, b in meeting if a.changes_wording and b.changes_wording]
        self._source.withdraw({a for a, _ in meeting if a.is_computed}, self._target)
        self._target.withdraw(
            {b for a, b in meeting if not a.is_computed and b.is_computed}, self._source
        )

    def _kept(self, base: Token) -> Iterator[Token]:
        """Yield the merged version of one of the base's tokens, unless a side removed it."""
        source, target = self._source.kept.get(base), self._target.kept.get(base)
        if source is None or target is None:
            if (survivor := source or target) and self._is_changed(base, survivor):
                raise Clash(CHANGED_AND_DELETED)
            return
        if base.node and source.node and target.node and source is not target:
            if base.kind == "mark":
                self._merge_marks(base.node, source.node, target.node)
            elif base.can_change and (base.kind != "open" or base.key != source.key):
                target = self._merge_objects(base.node, source.node, target)
        yield self._looks.of_kept(base, source, target)

    def _merge_marks(self, base: Node, source: Node, target: Node) -> None:
        if base.digest != source.digest or base.is_context_dependent:
            self._trees.merge_children(target, base.children, source.children, target.children)

    def _merge_objects(self, base: Node, source: Node, target: Token) -> Token:
        """Merge a picture, a text box or the settings of a link, and return its new token."""
        if (node := target.node) is None:
            return target
        if target.kind != "open":
            self._trees.merge(base, source, node)
            return target
        shell = self._dialect.shell_for(node, self._destination.part)
        self._trees.three_way.carrier.release(shell, self._destination.part)
        self._trees.merge_unclaimed(base, source, Node(shell, self._destination))
        return replace(target, node=Node(shell, self._destination))

    def _is_changed(self, base: Token, other: Token) -> bool:
        if base.kind == "mark" and base.node and other.node:
            gist = self._dialect.for_comparing(other.node).shell_gist
            return gist(base.node) != gist(other.node)
        return base.key != other.key

    def _added(self, own: Hunk | None, other: Hunk | None) -> list[Token]:
        """Return what the source's hunk and the target's add at one place."""
        if own and other and own.key == other.key:
            if not self._looks.are_alike(own.added, other.added):
                raise Clash(BOTH_CHANGED)
            return other.added
        by_source = self._adapted(own, by_source=True) if own else []
        by_target = self._adapted(other, by_source=False) if other else []
        if not (own and other and by_source and by_target):
            return by_source or by_target
        anchors = {each.key for each in by_target if each.kind == "anchor"}
        by_source = [each for each in by_source if each.key not in anchors]
        is_source_first = _rank(own, other) < _rank(other, own)
        return by_source + by_target if is_source_first else by_target + by_source

    def _adapted(self, hunk: Hunk, *, by_source: bool) -> list[Token]:
        """Return what a hunk adds, in the formats that the other side gave its place."""
        other = self._target if by_source else self._source
        added = self._looks.of_added(hunk, self._base, other, by_source=by_source)
        is_inside = hunk.start > 0 and self._base[hunk.start - 1].kind != "mark"
        if is_inside and any(each.kind == "mark" for each in added):
            end = next(x for x in self._base[hunk.start :] if x.kind == "mark")
            if end in other.kept and self._is_changed(end, other.kept[end]):
                raise Clash("one split a paragraph whose format the other changed")
        return added


def _rank(hunk: Hunk, other: Hunk) -> int:
    """Order what is added at one place, so that a range keeps to the words that it had."""
    if hunk.changes_wording:
        return 2 if hunk.removes_words else 1
    return 2 if hunk.added[0].starts_a_range and not other.removes_words else 0


def _is_nested(tokens: list[Token]) -> bool:
    """Return whether each link or control ends inside the one, and the paragraph, that it is in."""
    names: list[str] = []
    for token in tokens:
        name = token.node.name if token.node else ""
        if token.kind == "open":
            names.append(name)
        elif token.kind == "close" and names[-1:] == [name]:
            names.pop()
        elif token.kind == "close" or (token.kind == "mark" and names):
            return False
    return True
