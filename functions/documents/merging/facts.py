"""Breaks a diff into facts that stay the same when other changes are made round them.

A line of a diff does not: its address shifts, it is joined with its neighbours, and it quotes text
that someone else may edit. A fact is one word, value or formula that came or went, at no address.
"""

import re
from ast import literal_eval
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from functions.documents.compare.alignment import align
from functions.documents.compare.changes import Difference
from functions.documents.workbook.areas import Cells

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_SUBJECT = re.compile(rf"^(?:{_QUOTED}): ")
_WORD = re.compile(r"[\u3040-\u9fff]|\w+|\W")
_TERM = re.compile(r"-?\d+(?:\.\d+)?|\w+|[^\w\s,;()'\"]")
_SENTENCE_END = re.compile(r"(?<=[.!?;:\n\u3002])")
_MOVE = re.compile(r"\b(?:moved|sorted|reordered|another order)\b")
_POSITION = re.compile(
    r"\b(slide|layout|master|sheet|paragraph|table|row|column|section|at) (?:\d+|[A-Z]{1,3})\b"
)
_UNUSED = ("unused text ", "added, though nothing uses them")
_SCATTERED = re.compile(r" \(in (?:(?:row|column)s? |[A-Z]+\d)[^)]*\)$")
_CHART_VALUES = re.compile(r" \([^()]*\)(?= from )")
_REPEATS = re.compile(r" \(([\d,]+) times\)$")
_SHEET = re.compile(r"(?:'(?:[^']|'')+'|(?<![#\w.])[\w.]+)!")
_REFERENCE = re.compile(
    r"(?<![\w$])(?![0-9A-F]{6}\b)"  # Six such characters are a colour.
    r"(?:\$?[A-Z]{1,3}\$?\d+(?::\$?[A-Z]{1,3}\$?\d+)?|\$?[A-Z]{1,3}:\$?[A-Z]{1,3}|\$?\d+:\$?\d+)"
    r"(?![\w(])"
)
_COLUMN_NAME = re.compile(r"\[[^\[\]#]+\]")
_RESULT = re.compile(rf" \((?:gives (?:{_QUOTED}|[^)]*)|spills over [^)]*|dynamic array)\)")
_LISTED_CELL = re.compile(
    rf"(?:[A-Z]+\d+ )?({_QUOTED}|\{{?=(?:{_QUOTED}|.)*?(?=, [A-Z]+\d+ |$)|[^,]+)(?:, |$)", re.DOTALL
)
_LINES = re.compile(
    r"([\d,]+) (row|column)s? (inserted|deleted) at \w+[\w ]*(?:, (?:holding|which held) (.*))?",
    re.DOTALL,
)


class Fact(NamedTuple):
    topic: str
    text: str
    is_added: bool
    is_tracked: bool = False


class Facts:
    """The facts of one diff."""

    def __init__(self, changes: Iterable[Difference], *, has_cells: bool) -> None:
        self.counts: Counter[Fact] = Counter()
        """How often each fact occurs. One whose lines can be joined into ranges counts once."""
        self.changes: dict[Fact, list[Difference]] = defaultdict(list)
        """The lines from which each fact comes."""
        for change in changes:
            for fact in _facts_of(change, has_cells):
                fact = fact._replace(is_tracked=change.is_tracked)
                self.counts[fact] = self.counts[fact] + 1 if is_counted(fact) else 1
                if change not in self.changes[fact][-1:]:
                    self.changes[fact].append(change)


def with_texts_joined(changes: Iterable[Difference]) -> Iterator[Difference]:
    """Yield the changes with each series of paragraphs as one text.

    When a paragraph is split or joined, its words go to another line of the diff, and with them
    any edit that the other side made there. In one text they stay where they are.
    """
    for (kind, _), group in groupby(changes, lambda each: (each.kind, each.is_tracked)):
        lines = list(group)
        if kind == "text":
            sides = ([each.before for each in lines], [each.after for each in lines])
            if any(each.before and each.after for each in lines):
                # Either half of a split or a join may be the one that reads as edited.
                sides = (list(filter(None, sides[0])), list(filter(None, sides[1])))
            before, after = ("\n".join(each or "" for each in side) for side in sides)
            yield replace(lines[0], before=before, after=after)
        else:
            yield from lines


def is_counted(fact: Fact) -> bool:
    """Return whether the diff shows every occurrence of a fact, so that their number is known."""
    return fact.topic in ("text", "value", "cell", "structure")


def _facts_of(change: Difference, has_cells: bool) -> Iterable[Fact]:
    if change.kind == "result" or (has_cells and _is_left_over(change)):
        return []  # It follows from the other changes.
    if change.kind == "text":
        return _text_facts(change.before or "", change.after or "")
    cells = next((each for each in change.location.steps[-1:] if isinstance(each, Cells)), None)
    if cells and change.kind in ("value", "formula"):
        return _cell_facts(change, cells.area.size)
    if has_cells and (lines := _LINES.fullmatch(change.after or "")):
        return _row_facts(lines)
    if change.kind == "structure" and _MOVE.search(re.sub(_QUOTED, "", change.after or "")):
        return [Fact("structure", "moved", True)]
    return _phrase_facts(change, has_cells)


def _is_left_over(change: Difference) -> bool:
    """Return whether a change is to a workbook's strings or formats that no cell uses."""
    is_in_a_table = change.location.has("shared strings", "styles")
    return is_in_a_table and (change.after or "").startswith(_UNUSED)


def _text_facts(before: str, after: str) -> Iterator[Fact]:
    """Yield the words that came and went. Sentences are matched first, to keep edits apart."""
    if not (before or after):
        yield Fact("text", "", True)
    sentences = (_SENTENCE_END.split(each) for each in (before, after))
    for old, new in _differing(*sentences):
        for gone, come in _differing(_WORD.findall("".join(old)), _WORD.findall("".join(new))):
            yield from (Fact("text", each, False) for each in gone)
            yield from (Fact("text", each, True) for each in come)


def _differing(old: list[str], new: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    """Yield each stretch in which two sequences differ."""
    pairs = align(old, new, [str], lambda one, other: one == other, can_move=lambda _: False)
    for is_same, group in groupby(pairs, lambda pair: pair.old == pair.new):
        if not is_same:
            gone, come, _ = zip(*group, strict=True)
            yield list(filter(None, gone)), list(filter(None, come))


def _cell_facts(change: Difference, size: int) -> Iterator[Fact]:
    """Yield a fact for each cell's old and new content."""
    for text, is_added in ((change.before, False), (change.after, True)):
        if text is None:
            continue
        if change.kind == "formula" and text.startswith(("=", "{=")):
            yield from [_formula_fact(text, is_added)] * (size if is_added else 1)
        elif size == 1:
            yield Fact("cell", text.removesuffix(" (as text)"), is_added)
        else:
            yield from _listed_cells(text, is_added)


def _row_facts(lines: re.Match[str]) -> Iterable[Fact]:
    """Return the content of inserted or deleted rows or columns or, if they have none, their count.

    After the last row, the diff cannot tell an insertion from cells that were filled in.
    """
    count, noun, verb, cells = lines.groups()
    if cells:
        return _listed_cells(cells, verb == "inserted")
    return [Fact("structure", noun, verb == "inserted")] * int(count.replace(",", ""))


def _listed_cells(text: str, is_added: bool) -> Iterator[Fact]:
    for content in _LISTED_CELL.findall(_RESULT.sub("", text)):
        if content.startswith(("=", "{=")):
            yield _formula_fact(content, is_added)
        else:
            yield Fact("cell", _unquoted(content), is_added)


def _unquoted(content: str) -> str:
    try:
        return str(literal_eval(content)) if content.startswith(("'", '"')) else content
    except (SyntaxError, ValueError):
        return content


def _formula_fact(formula: str, is_added: bool) -> Fact:
    """Return a formula's shape. What a range held is shown only once for each distinct formula."""
    shape = without_column_names(without_references(_RESULT.sub("", formula)))
    return Fact("cell" if is_added else "old formula", shape, is_added)


def _phrase_facts(change: Difference, has_cells: bool) -> Iterator[Fact]:
    """Yield the terms of a change that the diff describes, without those that give a position."""
    after = None if change.after == "removed" else change.after
    for phrase, is_added in ((change.before, False), (after, True)):
        phrase = _POSITION.sub(r"\1", _SUBJECT.sub("", _SCATTERED.sub("", phrase or "")))
        times = int(repeats[1].replace(",", "")) if (repeats := _REPEATS.search(phrase)) else 1
        phrase = _REPEATS.sub("", phrase)
        if has_cells:
            phrase = without_references(_CHART_VALUES.sub("", _RESULT.sub("", phrase)))
        yield from (Fact(change.kind, each, is_added) for each in _TERM.findall(phrase) * times)


def without_references(text: str) -> str:
    """Return a formula or a phrase with "@" in place of each reference to cells."""
    return _REFERENCE.sub("@", _SHEET.sub("", text))


def without_column_names(formula: str) -> str:
    """Return a formula with "[]" in place of each name of a table's column."""
    return _COLUMN_NAME.sub("[]", formula)
