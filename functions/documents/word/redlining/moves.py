"""Marks paragraphs that have moved as Word does, with a range of one name at either end."""

from itertools import pairwise

from functions.documents.opc.xml import Element
from functions.documents.word.redlining.blocks import Block
from functions.documents.word.redlining.marks import UNMARKED, Marks, Status
from functions.documents.word.redlining.pairing import Group
from functions.documents.word.redlining.pieces import Piece
from functions.documents.word.redlining.wording import Step
from functions.documents.word.revisions.marks import MARKS

_CANNOT_MOVE = [f"{{*}}{name}" for name in (*MARKS, "sectPr", "sdt", "txbxContent", "oMath")]


def can_move(block: Block) -> bool:
    """Return whether a paragraph can be marked as moved. Others are deleted and inserted."""
    return all(next(each.iter(_CANNOT_MOVE), None) is None for each in block.elements)


class Moves:
    def __init__(self, marks: Marks) -> None:
        self._marks = marks
        self._own = Status(marks.signed("moveTo", id=""), marks.signed("moveFrom", id=""))
        self._names: dict[Block, str] = {}
        self._continued: set[Block] = set()
        """The moved blocks that have the same next block in both places, and so share its move."""
        self._open: dict[str, str] = {}
        """The id of each range that has been started, by its kind."""

    def add(self, groups: list[Group]) -> None:
        """Name the moves among some groups. Paragraphs that moved together are one move."""
        neighbours = [(a, b) for a, b in pairwise(groups) if a.move and b.move]
        were_together = {(a.move, b.move) for a, b in neighbours if a.old and b.old}
        previous = None
        for block in (each.move for each in groups if each.new):
            if previous and block and (previous, block) in were_together:
                self._names[block] = self._names[previous]
                self._continued.add(previous)
            elif block:
                self._names[block] = f"move{self._marks.new_id()}"
            previous = block

    def marked(self, group: Group, steps: list[Step]) -> list[Step]:
        """Return the steps of one end of a move, with the marks and the range that say so."""
        assert group.move
        kind = "moveFromRange" if group.old else "moveToRange"
        self._set_move([each.piece for each in steps])
        if kind not in self._open:
            id = self._open[kind] = self._marks.new_id()
            start = self._marks.signed(f"{kind}Start", id=id, name=self._names[group.move])
            steps = [self._anchor(start), *steps]
        if group.move not in self._continued:
            end = self._marks.element(f"{kind}End", id=self._open.pop(kind))
            steps = [*steps, self._anchor(end)]
        return steps

    def _set_move(self, pieces: list[Piece]) -> None:
        for each in (x for x in pieces if x.kind != "anchor"):
            each.move = self._own
            self._set_move(each.inside)

    def _anchor(self, element: Element) -> Step:
        return Step(None, Piece("anchor", element, None, UNMARKED))
