"""Compares two text files line by line."""

import re
from collections.abc import Iterator
from itertools import accumulate, groupby
from typing import NamedTuple

from functions.documents.addresses import WHOLE_FILE, Address, Numbered
from functions.documents.compare.alignment import Aligned, align, text_similarity
from functions.documents.compare.changes import Difference
from functions.documents.other_files.json_values import value_changes
from functions.documents.other_files.text_file import TextFile
from ontology.errors import counted

_LONGEST_JSON_LINE = 240
_LONGEST_WHOLE_LINE = 4000
_ENDING_NAMES = {"\n": "LF", "\r\n": "CRLF", "\r": "CR"}
# A piece ends at punctuation, so that an insertion leaves the later pieces as they were.
_PIECE = re.compile(r"[^,;.>\u3002]{1,500}[,;.>\u3002]{0,20}|.{1,20}", re.DOTALL)


class _Piece(NamedTuple):
    """A line with its number, or a part of a long line with its column."""

    number: int
    text: str


def text_changes(old: TextFile, new: TextFile) -> Iterator[Difference]:
    """Yield the changes to how the text is stored, and then those to its lines."""
    yield from _storage_changes(old, new)
    if old.lines != new.lines and (changes := _one_line_json_changes(old, new)) is not None:
        yield from changes
        return
    pairs = _aligned(
        [_Piece(*each) for each in enumerate(old.lines, 1)],
        [_Piece(*each) for each in enumerate(new.lines, 1)],
        can_move=True,
    )
    for shift, run in groupby(pairs, _shift_if_moved):
        if shift is None:
            for pair in run:
                yield from _line_changes(pair.old, pair.new)
        else:
            yield _move([pair.new for pair in run if pair.new], shift)
    if len(set(old.endings)) > 1 and set(old.endings) == set(new.endings):
        yield from _mixed_ending_changes(old, new, pairs)


def _aligned(old: list[_Piece], new: list[_Piece], *, can_move: bool) -> list[Aligned[_Piece]]:
    return align(
        old,
        new,
        [lambda piece: piece.text],
        lambda one, other: text_similarity(one.text, other.text),
        lambda piece: can_move and bool(piece.text.strip()),
    )


def _storage_changes(old: TextFile, new: TextFile) -> Iterator[Difference]:
    """Yield the changes to the encoding, the line endings and the final newline."""
    if old.encoding != new.encoding:
        phrases = f"encoding {old.encoding}", f"encoding {new.encoding}"
        yield Difference(WHOLE_FILE, "format", *phrases)
    if old.endings and new.endings and set(old.endings) != set(new.endings):
        yield Difference(WHOLE_FILE, "format", _endings_phrase(old), _endings_phrase(new))
    if old.lines and new.lines and old.has_final_newline != new.has_final_newline:
        phrase = "final newline added" if new.has_final_newline else "final newline removed"
        yield Difference(WHOLE_FILE, "format", None, phrase)


def _endings_phrase(file: TextFile) -> str:
    used = set(file.endings)
    names = (name for ending, name in _ENDING_NAMES.items() if ending in used)
    return f"line endings {' and '.join(names)}"


def _mixed_ending_changes(
    old: TextFile, new: TextFile, pairs: list[Aligned[_Piece]]
) -> Iterator[Difference]:
    """Yield a change for each line that has another ending, in files that both mix them."""
    for was, now, _ in pairs:
        if was and now and was.number <= len(old.endings) and now.number <= len(new.endings):
            before, after = old.endings[was.number - 1], new.endings[now.number - 1]
            if before != after:
                phrases = (f"line ending {_ENDING_NAMES[each]}" for each in (before, after))
                yield Difference(_address_of(now), "format", next(phrases), next(phrases))


def _one_line_json_changes(old: TextFile, new: TextFile) -> list[Difference] | None:
    """Return the changes to JSON that was put on one line, or spread from one over many."""
    counts = len(old.lines), len(new.lines)
    if 1 not in counts or counts == (1, 1):
        return None
    changes = value_changes(old.text, new.text, Address())
    if changes is None:
        return None
    before, after = (f"JSON on {counted(each, 'line')}" for each in counts)
    return [Difference(WHOLE_FILE, "format", before, after), *changes]


def _shift_if_moved(pair: Aligned[_Piece]) -> int | None:
    return pair.new.number - pair.old.number if pair.old and pair.new and pair.is_moved else None


def _move(lines: list[_Piece], shift: int) -> Difference:
    """Return the one change for consecutive lines that moved together."""
    first, last = lines[0], lines[-1]
    source = Numbered("line", first.number - shift, last.number - shift)
    opening = "starting with " if len(lines) > 1 else ""
    phrase = f"moved here from {source}: {opening}{first.text!r}"
    address = Address.of(Numbered("line", first.number, last.number))
    return Difference(address, "structure", None, phrase)


def _line_changes(old: _Piece | None, new: _Piece | None) -> Iterator[Difference]:
    if old and new:
        if old.text != new.text:
            yield from _changes_within(old.text, new.text, _address_of(new))
    elif old:
        yield Difference(_address_of(old), "text", old.text, None)
    elif new:
        yield Difference(_address_of(new), "text", None, new.text)


def _changes_within(old: str, new: str, line: Address) -> list[Difference]:
    """Return a line's change. A line too long to read is divided, to show where it changes."""
    length = max(len(old), len(new))
    if length > _LONGEST_JSON_LINE and (changes := value_changes(old, new, line)) is not None:
        return changes or [Difference(line, "format", None, "the same JSON, written another way")]
    if length > _LONGEST_WHOLE_LINE:
        return list(_piece_changes(old, new, line))
    return [Difference(line, "text", old, new)]


def _piece_changes(old: str, new: str, line: Address) -> Iterator[Difference]:
    pairs = _aligned(_pieces_of(old), _pieces_of(new), can_move=False)
    for is_same, run in groupby(pairs, _is_unchanged):
        if not is_same:
            changed = list(run)
            was, now = [x.old for x in changed if x.old], [x.new for x in changed if x.new]
            address = line.inner(Numbered("column", (now or was)[0].number))
            before, after = ("".join(x.text for x in pieces) or None for pieces in (was, now))
            yield Difference(address, "text", before, after)


def _is_unchanged(pair: Aligned[_Piece]) -> bool:
    return pair.old is not None and pair.new is not None and pair.old.text == pair.new.text


def _pieces_of(line: str) -> list[_Piece]:
    texts = _PIECE.findall(line)
    columns = accumulate(map(len, texts), initial=1)
    return [_Piece(column, text) for column, text in zip(columns, texts, strict=False)]


def _address_of(line: _Piece) -> Address:
    return Address.of(Numbered("line", line.number))
