"""Turns the diffs of a plan's files into a few warnings for its reviewer.

These warnings quote the files. So they are never stored with the plan, but are made anew from the
diffs that each reader may see.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from ontology.errors import brief, counted, listing

if TYPE_CHECKING:
    from ontology.plan import FileDiff

_MOST_WARNINGS = 30
_MOST_FILES_NAMED = 10
_LONGEST = 1000


def file_warnings(diffs: Sequence["FileDiff"]) -> list[str]:
    """Return the warnings of all the files, and after them the helpers' notes on the files."""
    if not diffs:
        return []
    return [*_folded(diffs, _remarks, "warning"), *_folded(diffs, _notes, "note")]


def _folded(
    diffs: Sequence["FileDiff"], remarks_of: Callable[["FileDiff"], Iterable[str]], noun: str
) -> list[str]:
    """Return the remarks on all the files. One that several files share is given once.

    Each file's gravest comes before any file's second, and the rare before the common, so that a
    file with very many warnings cannot crowd out those of another.
    """
    files: dict[str, list[FileDiff]] = defaultdict(list)
    ranks: dict[str, int] = {}
    # An earlier version stored the warnings of its diffs among the plan's own.
    for diff in (each for each in diffs if each.fingerprint is not None):
        for rank, remark in enumerate(dict.fromkeys(remarks_of(diff))):
            files[remark].append(diff)
            ranks[remark] = min(rank, ranks.get(remark, rank))
    remarks = sorted(files, key=lambda each: (ranks[each], len(files[each])))
    warnings = [_subject(files[each]) + _as_line(each) for each in remarks[:_MOST_WARNINGS]]
    if rest := remarks[_MOST_WARNINGS:]:
        labels = list(dict.fromkeys(label_of(diff) for each in rest for diff in files[each]))
        warnings.append(
            f"The diff of each file has {counted(len(rest), f'more {noun}')} in all, about "
            f"{listing(labels, _MOST_FILES_NAMED)}."
        )
    return warnings


def label_of(diff: "FileDiff") -> str:
    """Return how a message names a file and the object that holds it."""
    is_placeholder = isinstance(diff.key, dict)  # As a proposal stores a key yet to be generated.
    return f"{diff.filename!r} ({diff.type} {'(new)' if is_placeholder else brief(diff.key)})"


def loss_warning(diff: "FileDiff") -> str:
    """Return the warning about what a file drops."""
    return label_of(diff) + _loss(diff)


def _remarks(diff: "FileDiff") -> Iterator[str]:
    """Yield what to say after a file's name, the gravest first."""
    for each in diff.problems:
        if each.severity == "damage":
            yield f" does not open in Office, or needs a repair. {each.address}: {each.message}"
    if diff.failure:
        yield _failure(diff)
    if diff.losses:
        yield _loss(diff)
    yield from (f": {each}" for each in diff.warnings)
    yield from (f": {x.address}: {x.message}" for x in diff.problems if x.severity != "damage")


def _notes(diff: "FileDiff") -> list[str]:
    return [f": {each}" for each in diff.notes]


def _failure(diff: "FileDiff") -> str:
    if diff.is_new:
        return f" was not checked. {diff.failure}"
    is_explained = any(each.message == diff.failure for each in diff.problems)
    cause = "" if is_explained else f" {diff.failure}"
    return f" was not compared with its earlier version, so anything may differ.{cause}"


def _loss(diff: "FileDiff") -> str:
    return f" drops {listing(diff.losses, 12)}. {diff.loss_advice or ''}".rstrip()


def _subject(diffs: Sequence["FileDiff"]) -> str:
    if len(diffs) == 1:
        return label_of(diffs[0])
    return f"Each of {listing([label_of(each) for each in diffs], _MOST_FILES_NAMED)}"


def _as_line(remark: str) -> str:
    """Return a remark as one line of bounded length, so that it cannot pose as further lines."""
    remark = " ".join(remark.splitlines())
    if len(remark) <= _LONGEST:
        return remark
    return f"{remark[:_LONGEST]}… (The file's diff has the rest.)"
