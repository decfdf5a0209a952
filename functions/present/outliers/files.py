"""Finds the odd ones among files, and among the numbers and texts that change inside them."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator

from functions.documents.formats import has_pages
from functions.present.cards import Row
from functions.present.inside_files import ShownPassage
from functions.present.outliers import faults
from functions.present.outliers.figures import as_figure, without_figures
from functions.present.outliers.manners import Comparison, check_manners, replacement_words
from functions.present.outliers.rarity import (
    FEWEST_COMPARED,
    commonest,
    rare_values,
    repeated_values,
)
from functions.present.outliers.series import Pair, Series
from functions.present.outliers.tails import far_values
from functions.present.outliers.values import check_values
from functions.present.values import shortened
from ontology.errors import counted

_CELL = re.compile(r"(.+![A-Z]{1,3})\d+")
_CONTENT = ("text", "value")
_LONGEST_PHRASE = 100


def check_files(series: Series) -> None:
    """Check a series whose `after` is the row of a stored file, with or without a diff."""
    _check_each_file(series)
    for part, pairs in _across_files(series.pairs):
        _check_part(series, part, pairs)
    if len(series.pairs) < FEWEST_COMPARED:
        return
    _check_addresses(_compared(series))
    for key_of in EDIT_KEYS:
        _check_edits(_compared(series), key_of)
    _compared(series).flag_rare(faults.OTHER_CHANGE, _cause_count, _in_places)
    _flag_rare(
        _compared(series), "its warnings read", lambda row: row.inside and row.inside.remarks
    )
    _flag_rare(_compared(series), "its changes are placed", lambda row: row.places)
    series = _usual(series)
    check_manners(series, _COMPARISONS)
    renamed = series.where(lambda pair: pair.after.earlier_file)
    _flag_rare(renamed, "its name changes", lambda row: row.renaming)
    _check_bytes(series.where(lambda x: not x.after.inside or x.after.inside.effect is None))


def check_inside(series: Series, card: int, changes: Iterable[ShownPassage], filename: str) -> None:
    """Compare what changes in each column of one workbook, or in the lines of one text file."""
    parts, has_lines = defaultdict(list), not has_pages(filename)
    for pair in _content_of(card, changes):
        if column := column_of(pair.place):
            parts[f"column {column}"].append(pair)
        elif has_lines:
            parts["lines"].append(pair)
    for part, pairs in parts.items():
        _check_part(series, part, pairs)


def column_of(address: str) -> str | None:
    """Return the sheet and the column of a cell, and None for any other address."""
    cell = _CELL.fullmatch(address)
    return cell[1] if cell else None


def _usual(series: Series) -> Series:
    """Return the files with no reason yet, since an odd one needs no second and vaguer one."""
    odd = {card for card, name, _ in series.findings.reasons if name == series.property}
    return series.where(lambda pair: pair.card not in odd)


def _compared(series: Series) -> Series:
    """Return the usual files that were compared with an earlier version."""
    return _usual(series).where(lambda x: x.after.inside and not x.after.inside.diff.is_new)


def _check_each_file(series: Series) -> None:
    """Flag what is odd within its own file, unless many files are odd at that very address."""
    for file in series.pairs:
        if inside := file.after.inside:
            check_inside(series, file.card, inside.causes, inside.diff.filename)
            for address, words in inside.diff.odd_changes.items():
                series.flag(file._replace(place=address), faults.OTHER_CHANGE, words)
    if len(series.pairs) < FEWEST_COMPARED:
        return
    reasons = series.findings.reasons
    inner = [(card, name, place) for card, name, place in reasons if name == series.property]
    counts = Counter(place for _, _, place in inner)
    for card, name, place in inner:
        if place and counts[place] * 2 > len(series.pairs):
            del reasons[card, name, place]


def _check_part(series: Series, part: str, pairs: list[Pair]) -> None:
    is_edit = any(pair.before is not None for pair in pairs)
    check_values(series.of_part(part, pairs), is_edit=is_edit)


def _across_files(files: list[Pair]) -> Iterator[tuple[str, list[Pair]]]:
    """Yield what changes at one address in many files or, where addresses differ, in one turn."""
    changes = [list(_content_of(file.card, _causes(file.after))) for file in files]
    counts = Counter(pair.place for each in changes for pair in each)
    parts = defaultdict(list)
    for each in changes:
        strays = 0
        for pair in each:
            if counts[pair.place] * 2 > len(files):
                parts[pair.place].append(pair)
            else:
                strays += 1
                parts[f"change {strays}"].append(pair)
    yield from ((part, pairs) for part, pairs in parts.items() if len(pairs) * 2 > len(files))


def _content_of(card: int, changes: Iterable[ShownPassage]) -> Iterator[Pair]:
    for each in (shown.passage for shown in changes):
        if each.kind in _CONTENT:
            yield Pair(card, as_figure(each.before), as_figure(each.after), each.address)


def _check_edits(series: Series, key_of: Callable[[ShownPassage], Hashable]) -> None:
    """Where nearly all files have the same edits, flag those with a further one, and name it."""
    edits = [frozenset(map(key_of, _causes(pair.after))) for pair in series.pairs]
    rare = rare_values(edits)
    usual = {key for keys in set(edits) - rare for key in keys}
    for pair, keys in zip(series.pairs, edits, strict=True):
        if keys in rare and not keys <= usual:
            further = next(each for each in _causes(pair.after) if key_of(each) not in usual)
            words = f"{_edit_words(further)}, unlike in the others"
            series.flag(pair._replace(place=further.passage.address), faults.OTHER_CHANGE, words)
        elif keys in rare:
            series.flag(pair, faults.OTHER_CHANGE, "lacks a change that the others have")


def _check_addresses(series: Series) -> None:
    """Where nearly all files change at the same addresses, name the one that a file misses."""
    addresses = [frozenset(x.passage.address for x in _causes(pair.after)) for pair in series.pairs]
    if not (rare := rare_values(addresses)):
        return
    model = series.pairs[addresses.index(commonest(addresses))]
    usual = [each.passage.address for each in _causes(model.after)]
    for pair, own in zip(series.pairs, addresses, strict=True):
        if own in rare and own < set(usual):
            missing = pair._replace(place=next(each for each in usual if each not in own))
            series.flag(missing, faults.OTHER_CHANGE, "not changed, unlike in the others")


def _edit_words(change: ShownPassage) -> str:
    if change.is_content and change.changed_spans:
        return replacement_words(change.changed_spans)
    passage = change.passage
    phrase = shortened(passage.after or passage.before or "", _LONGEST_PHRASE)
    return f"a change of the kind {passage.kind!r} ({phrase})"


def _causes(row: Row) -> list[ShownPassage]:
    return row.inside.causes if row.inside else []


def _cause_count(pair: Pair) -> int:
    """Return how many changes a file has, besides the listed results that follow from them."""
    inside = pair.after.inside
    return int(inside.total - len(inside.passages) + len(inside.causes))


def _in_places(count: int) -> str:
    return f"changed in {counted(count, 'place')}"


def _flag_rare(series: Series, words: str, trait_of: Callable[[Row], Hashable]) -> None:
    traits = [trait_of(pair.after) for pair in series.pairs]
    rare = rare_values(traits)
    for pair, trait in zip(series.pairs, traits, strict=True):
        if trait in rare:
            series.flag(pair, faults.OTHER_CHANGE, f"{words} differently from the others'")


def _check_bytes(series: Series) -> None:
    """Among files that were not compared with earlier ones, flag odd sizes and copies."""
    files = [pair.after.after.file for pair in series.pairs]
    sizes = [each.size_bytes + 1 for each in files]
    far, copies = far_values(sizes, are_amounts=True), repeated_values([x.sha256 for x in files])
    usual = sorted(sizes)[len(sizes) // 2] if sizes else 0
    for pair, file, size in zip(series.pairs, files, sizes, strict=True):
        if size in far and max(size / usual, usual / size) >= 2:
            words = f"{counted(file.size_bytes, 'byte')}, where most have about {usual - 1:,}"
            series.flag(pair, faults.OTHER_SIZE, words)
        if file.sha256 in copies:
            words = f"{copies[file.sha256]:,} have this very file, where the others differ"
            series.flag(pair, faults.REPEATED_VALUE, words)


def _wording(change: ShownPassage) -> Hashable:
    """Return what a change does, whatever the figures in its text or formula are."""
    if not change.is_content:
        return frozenset(change.edits)
    spans = frozenset(tuple(map(without_figures, span)) for span in change.changed_spans)
    return change.passage.kind, spans


def _phrase(change: ShownPassage) -> Hashable:
    """Return the kind of a change to the content, and what any other change does."""
    return change.passage.kind if change.is_content else frozenset(change.edits)


def _effect_words(pair: Pair) -> str:
    causes = _causes(pair.after)
    if not causes:
        return "saved with no change" if pair.after.inside else "replaced"
    spans = [span for each in causes if each.is_content for span in each.changed_spans]
    if all(each.is_content for each in causes) and 0 < len(set(spans)) <= 2:
        return replacement_words([*dict.fromkeys(spans)])
    return _in_places(_cause_count(pair))


def _placed_effect(pair: Pair) -> Hashable:
    """Return a file's edits with their places. If its diff is cut, the places are not all known."""
    row = pair.after
    return pair.card if row.inside and row.inside.diff.more_changes else (row.effect, row.places)


EDIT_KEYS: tuple[Callable[[ShownPassage], Hashable], ...] = (
    lambda change: frozenset(change.edits),
    _wording,
    _phrase,
)
"""The ways to tell two changes apart, from the finest to the coarsest."""
_COMPARISONS = (
    Comparison("place", _placed_effect, _effect_words),
    Comparison("effect", lambda pair: pair.after.effect, _effect_words),
)
