"""Runs the trials on every pair, and prints each miss and the scores."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial

from benchmarks.workbook_edits.trials import Outcome, insert_and_delete, reapply_whole, retype
from ontology import OntologyError
from validator import new_errors

_TRIALS = [
    (retype, "Typed with openpyxl and reapplied: every result is Excel's", 0.88),
    (reapply_whole, "The whole edit reapplied: accepted, and nothing is lost", 0.95),
    (insert_and_delete, "Rows and a column inserted, and deleted: nothing differs", 0.95),
]
_LONGEST_LINE = 200


def print_scores(pairs, should_validate=True):
    """Print a line for each workbook that fails a trial, and then the share that passes each."""
    lines, validated, invalid = [], 0, 0
    for trial, title, target in _TRIALS:
        scored = list(_outcomes(trial, pairs, should_validate))
        passed = sum(outcome.fault is None for outcome, _ in scored)
        share = f"{passed} of {len(scored)}, {passed / max(len(scored), 1):.1%}"
        lines.append((title, share, f"{target:.0%}"))
        if trial is retype:
            wrong = sum(outcome.has_wrong_figure for outcome, _ in scored)
            lines.append(("  Of the misses, those with another figure stored", str(wrong), ""))
        validated += sum(len(outcome.files) for outcome, _ in scored)
        invalid += sum(len(errors) for _, errors in scored)
    count = f"{invalid} in {validated} files" if should_validate else "not run"
    lines.append(("New errors from Microsoft's validator", count, "0"))
    print(f"\n{f'{len(pairs)} edits of workbooks':60}{'ours':>20}{'target':>8}")
    for title, ours, target in lines:
        print(f"{title:60}{ours:>20}{target:>8}", flush=True)


def _outcomes(trial, pairs, should_validate):
    """Yield the outcome and the validator's new errors for each pair that a trial applies to."""
    with ProcessPoolExecutor() as pool:
        judged = pool.map(partial(_judge, trial, should_validate), pairs)
        for pair, (outcome, errors) in zip(pairs, judged, strict=True):
            if outcome is None:
                continue
            for fault in filter(None, [outcome.fault, *errors[:1]]):
                print(f"{trial.__name__} {pair.name}: {fault}"[:_LONGEST_LINE], flush=True)
            yield outcome, errors


def _judge(trial, should_validate, pair):
    try:
        outcome = trial(pair)
    except Exception as error:  # One workbook's failure is a miss, and must not end the run.
        verb = "refused" if isinstance(error, OntologyError) else f"raised {type(error).__name__}"
        return Outcome(f"{verb}: {error}"), []
    if outcome is None or not should_validate:
        return outcome, []
    return outcome, [each for data in outcome.files for each in _new_in(data, pair)]


def _new_in(data, pair):
    """Return the validator's errors that neither of the person's files has."""
    errors = new_errors(pair.before, data)
    also_new = new_errors(pair.after, data) if errors else []
    return [f"invalid {each.part}: {each.description}" for each in errors if each in also_new]
