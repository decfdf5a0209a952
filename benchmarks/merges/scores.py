"""Merges each person's edit with unrelated ones, both ways round, and prints how it went.

The right answer is the person's file with our edit made in it afterwards. That involves no merge,
and the two are compared without ontofn's help.
"""

import random
from collections import Counter, defaultdict

from benchmarks import redlines
from benchmarks.merges import word, workbooks
from benchmarks.workbook_edits.pairs import pairs_in
from functions import documents
from ontology import OntologyError
from validator import new_errors

TARGET = 0.95
_OUTCOMES = (SURVIVED := "survived", CONFLICT := "conflict", WRONG := "wrong")
_LONGEST_LINE = 300


def print_scores(folder, sample=None, should_validate=True):
    """Print a line for each merge that does not survive, and then the counts for each edit."""
    counts = defaultdict(Counter)
    for name, before, after, format in versions_in(folder, sample):
        for edit, outcome, detail in trials(before, after, format, should_validate):
            counts[edit][outcome] += 1
            if outcome != SURVIVED:
                print(f"{name}, {edit}: {outcome}: {detail}"[:_LONGEST_LINE], flush=True)
    counts["all"] = sum(counts.values(), Counter())
    print(f"\n{'Our edit':28}{''.join(f'{each:>10}' for each in _OUTCOMES)}{'share':>8}")
    for edit, count in counts.items():
        share = count[SURVIVED] / max(count.total(), 1)
        print(f"{edit:28}{''.join(f'{count[each]:10}' for each in _OUTCOMES)}{share:8.1%}")
    print(f"The target is {TARGET:.0%}, with none wrong.")


def versions_in(folder, sample=None):
    """Yield the name, both versions and the format's module for each pair, or for a sample."""
    pairs = [*pairs_in(folder), *redlines.pairs_in(folder)]
    for pair in random.Random(0).sample(pairs, min(sample, len(pairs))) if sample else pairs:
        if isinstance(pair, tuple):
            name = " -> ".join(each.stem for each in pair)
            yield name, *(each.read_bytes() for each in pair), word
        else:
            yield pair.name, pair.before, pair.after, workbooks


def trials(before, after, format, should_validate=False):
    """Yield the edit's name, the outcome and its detail for each merge with a person's edit."""
    for name, edit in format.edits_for(before, after).items():
        try:
            ours, expected = edit(before), edit(after)
        except OntologyError:
            continue  # The helper refuses this edit here, as it does a row through an array.
        for sides in ((ours, after), (after, ours)):
            yield name, *_judged(before, sides, expected, format, should_validate)


def _judged(base, sides, expected, format, should_validate):
    try:
        merged = documents.merge(base, *sides).data
    except documents.MergeConflict as error:
        return CONFLICT, str(error.conflicts[0])
    except Exception as error:  # One failure must not end the run.
        return WRONG, f"raised {type(error).__name__}: {error}"
    if difference := next(format.differences(expected, merged), None):
        return WRONG, difference
    errors = new_errors(expected, merged) if should_validate else []
    if errors := [x for x in errors if all(x in new_errors(each, merged) for each in sides)]:
        return WRONG, f"invalid: {errors[0].description}"
    return SURVIVED, ""
