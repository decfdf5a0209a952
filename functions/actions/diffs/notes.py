"""Adds the document helpers' notes to the diffs of the files that they are about."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from functions.actions.diffs.stored_files import StoredFile, stored_files
from ontology.plan import FileDiff, Plan

Notes = Mapping[str, Sequence[str]]
"""The notes on each file that a run uploaded, by the file's SHA-256."""

# The notes come from the worker that ran the code, so there is no trusting their size.
_MOST_NOTES = 25
_LONGEST_NOTE = 2000


def with_notes(plan: Plan, notes: Notes) -> Plan:
    """Return the plan with these notes in the diffs, and so in the warnings, of its files."""
    if not notes:
        return plan
    diffs = []
    for file in stored_files(plan.changes, plan.diffs):
        if found := notes.get(file.new.file.sha256):
            kept = [each[:_LONGEST_NOTE] for each in found[:_MOST_NOTES]]
            diffs.append(replace(file.diff or diff_of_new(file), notes=kept))
        elif file.diff:
            diffs.append(file.diff)
    return plan.with_diffs(diffs)


def diff_of_new(file: StoredFile) -> FileDiff:
    """Return the diff of a new file in which the check found nothing."""
    place = file.change.type, file.change.key, file.name, file.new.file.filename
    return FileDiff(*place, [], 0, [], fingerprint="", is_new=True)
