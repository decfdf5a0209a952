"""Tells an agent of the files on which a live folder and the project disagree."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from functions.present.values import quoted
from functions.tools import replies
from functions.tools.definition import Arguments, Call, built_in
from functions.tools.file_changes import Offset
from functions.tools.replies import Reply
from ontology.errors import listing
from ontology.plan import Change

if TYPE_CHECKING:
    from functions.project import Project

_CONFLICTS_A_PAGE = 20
_MOST_PLACES = 10


class _Listing(Arguments):
    offset: Offset = 0


@built_in(_Listing)
def list_conflicts(call: Call, given: _Listing) -> Reply:
    """List the files whose changes in a live folder clash with the project's, with the words of
    both sides. Your edits of such a file do not reach the folder until the conflict ends.
    """
    from functions.sync.report_text import conflict_lines

    conflicts = call.project.conflicts()[given.offset :]
    title = "Open conflicts, which the owner settles in the console or with `ontofn sync --keep`:"
    items = (conflict_lines(each, _MOST_PLACES) for each in conflicts)
    return replies.for_page(title, items, given.offset, _CONFLICTS_A_PAGE)


def conflict_notes(project: "Project", changes: Sequence[Change]) -> list[str]:
    """Return a line that names the changed objects with an open conflict, if there are any."""
    changed = {each.target for each in changes if each.type in project.catalog.live_folders}
    conflicts = project.conflicts() if changed else []
    names = [f"{x.type} {quoted(x.path)}" for x in conflicts if (x.type, x.path) in changed]
    if not names:
        return []
    return [
        f"In conflict with the live folder: {listing(names, 10)}. People do not see the project's "
        "version there until the conflict is settled, so tell them. list_conflicts has the details."
    ]
