"""Finds the odd ones among files, and among the numbers and texts that change inside them."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator

from functions.present.cards import Row
from functions.present.inside_files import ShownPassage
from functions.present.outliers import faults
from functions.present.outliers.figures import as_figure, without_figures
from functions.present.outliers.manners import Comparison, check_manners, replacement_words
from functions.present.outliers.rarity import FEWEST_COMPARED, rare_values, repeated_values
from functions.present.outliers.series import Pair, Series
from functions.present.outliers.tails import far_values
from functions.present.outliers.values import check_values
from ontology.errors import counted

_CELL = re.compile(r"(.+![A-Z]{1,3})\d+")
_CONTENT = ("text", "value")


def check_files(series: Series) -> None:
    """Check a series whose `after` is the row of a stored file, with or without a diff."""
    _check_content(series)
    if len(series.pairs) < FEWEST_COMPARED:
        return
    # A file that is odd inside needs no second, vaguer reason.
    odd = {card for card, name, _ in series.findings.reasons if name == series.property}
    series = series.where(lambda pair: pair.card not in odd)
    compared = series.where(lambda pair: pair.after.inside and not pair.after.inside.diff.is_new)
    compared.flag_rare(
        faults.OTHER_CHANGE, lambda pair: pair.after.inside.total - _results(pair), _in_places
    )
    for words, trait_of in _TRAITS.items():
        _flag_rare(compared, words, trait_of)
    check_manners(series, _COMPARISONS)
    _flag_rare(series.where(lambda pair: pair.after.earlier_file), "its name changes", _renaming)
    _check_bytes(series.where(lambda x: not x.after.inside or x.after.inside.effect is None))


def _check_content(series: Series) -> None:
    for part, pairs in (*_across_files(series.pairs), *_within_files(series.pairs)):
        if len(pairs) >= FEWEST_COMPARED:
            is_edit = any(pair.before is not None for pair in pairs)
            check_values(series.of_part(part, pairs), is_edit=is_edit)


def _across_files(files: list[Pair]) -> Iterator[tuple[str, list[Pair]]]:
    """Yield what changes at one address in many files or, where addresses differ, in one turn."""
    changes = [list(_content_of(file)) for file in files]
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


def _within_files(files: list[Pair]) -> Iterator[tuple[str, list[Pair]]]:
    """Yield what changes in each column of each workbook, and in the lines of each text file."""
    for file in files:
        parts = defaultdict(list)
        for pair in _content_of(file):
            if cell := _CELL.fullmatch(pair.place):
                parts[f"column {cell[1]}"].append(pair)
            elif not file.after.inside.has_pages:
                parts["lines"].append(pair)
        yield from parts.items()


def _content_of(file: Pair) -> Iterator[Pair]:
    for shown in _causes(file.after):
        each = shown.passage
        if each.kind in _CONTENT:
            yield Pair(file.card, as_figure(each.before), as_figure(each.after), each.address)


def _causes(row: Row) -> list[ShownPassage]:
    return row.inside.causes if row.inside else []


def _results(pair: Pair) -> int:
    return len(pair.after.inside.passages) - len(_causes(pair.after))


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


def _renaming(row: Row) -> Hashable:
    return row.renaming


def _wording(row: Row) -> Hashable:
    """Return the edits of a file's text and formulas, whatever their figures are."""
    spans = (span for each in _causes(row) if each.is_content for span in each.words)
    return frozenset(tuple(map(without_figures, span)) for span in spans if not span.is_same)


def _effect_words(pair: Pair) -> str:
    causes = _causes(pair.after)
    if not causes:
        return "saved with no change" if pair.after.inside else "replaced"
    spans = [span for each in causes if each.is_content for span in each.words if not span.is_same]
    if all(each.is_content for each in causes) and 0 < len(set(spans)) <= 2:
        return replacement_words([*dict.fromkeys(spans)])
    return _in_places(pair.after.inside.total - _results(pair))


def _placed_effect(pair: Pair) -> Hashable:
    """Return a file's edits with their places. If its diff is cut, the places are not all known."""
    row = pair.after
    return pair.card if row.inside and row.inside.diff.more_changes else (row.effect, row.places)


_TRAITS: dict[str, Callable[[Row], Hashable]] = {
    "its warnings read": lambda row: row.inside and row.inside.remarks,
    "its formats, settings or structure change": lambda row: row.inside and row.inside.phrases,
    "its words change": _wording,
    "its changes are placed": lambda row: row.places,
}
_COMPARISONS = (
    Comparison("place", _placed_effect, _effect_words),
    Comparison("effect", lambda pair: pair.after.effect, _effect_words),
)
