"""Decides which diffs of files a user may see."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from ontology.errors import InvalidValue, listing
from ontology.file_warnings import label_of
from ontology.media import Media
from ontology.plan import Change, FileDiff, Plan, files_among
from ontology.store.read.reader import Reader
from ontology.values import to_wire


def with_visible_diffs(plan: Plan, changes: Sequence[Change], reader: Reader) -> Plan:
    """Return the plan without the diffs and warnings that quote a file hidden from the user.

    `changes` are those of the plan that the user sees. A diff needs its own property to be among
    them and, if it was compared with another object's file, the right to read that file too.
    """
    if reader.access.user is None or not plan.diffs:
        return plan
    places = {to_wire((*x.target, name)) for x in changes for name in files_among(x.after)}
    replaced = {file for each in changes for file in files_among(each.before).values()}

    @cache
    def may_read(rid: str) -> bool:
        media = Media.parse(rid, reader)
        return media in replaced or is_held(reader, media)

    shown: list[FileDiff] = []
    withheld: list[FileDiff] = []
    for diff in plan.diffs:
        if to_wire((diff.type, diff.key, diff.property)) in places:
            is_shown = diff.derived_from is None or may_read(diff.derived_from)
            (shown if is_shown else withheld).append(diff)
    visible = plan.with_diffs(shown)
    if not withheld:
        return visible
    note = (
        f"You may not see the earlier version of {listing([*map(label_of, withheld)])}, so the "
        "changes and their warnings are not shown. Read the whole file."
    )
    return replace(visible, warnings=[note, *visible.warnings])


def is_held(reader: Reader, media: Media) -> bool:
    """Return whether the user may read the file through the object or upload that it names."""
    try:
        reader.check_source(media)
    except InvalidValue:
        return False
    return True
