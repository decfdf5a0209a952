"""Answers the host's request for a redline of one Word file."""

from collections import Counter
from collections.abc import Iterator

from functions.documents.editing.notes import noteworthy
from functions.documents.editing.redlining import redline
from functions.documents.word.revisions.reviewing import Revision, revisions
from functions.execution.protocol.messages import Failure, Report
from functions.execution.protocol.redline import redline_requests
from functions.execution.worker.inspection.job import explained
from functions.execution.worker.inspection.versions import Version
from ontology.client.backend import Backend
from ontology.errors import Refused, listing

_MOST_LISTED = 5


def redline_file(body: bytes, backend: Backend, user: str) -> tuple[Report, bytes]:
    """Return the report and the redline for a `RedlineRequest`, which is JSON."""
    request = redline_requests.validate_json(body)
    try:
        before, after = Version(request.before, backend), Version(request.after, backend)
        marked = redline(before.as_file(), after.as_file())
        on_revisions = _notes(revisions(before.as_file()), revisions(after.as_file()), user)
        return Report(warnings=[*on_revisions, *noteworthy(marked.notes)]), marked.data
    except Exception as error:  # Whatever the cause, the reviewer must be told why there is none.
        return Report(Failure.of(Refused(explained(error)))), b""


def _notes(before: list[Revision], after: list[Revision], user: str) -> Iterator[str]:
    """Yield what the action does to pending changes, which a redline shows as they were made."""
    if settled := list(_missing_from(after, before)):
        yield (
            "The redline shows these tracked changes as pending, but the action accepts, rejects "
            f"or alters them: {_listed(settled)}."
        )
    earlier = {(each.author, each.date) for each in before}
    if added := [x for x in after if x.author != user and (x.author, x.date) not in earlier]:
        yield (
            f"The action adds these tracked changes, though they are not in the name of {user}: "
            f"{_listed(added)}."
        )


def _missing_from(after: list[Revision], before: list[Revision]) -> Iterator[Revision]:
    kept = Counter((each.author, each.kind, each.text) for each in after)
    for each in before:
        kept[key := (each.author, each.kind, each.text)] -= 1
        if kept[key] < 0:
            yield each


def _listed(changes: list[Revision]) -> str:
    return listing([each.description for each in changes], _MOST_LISTED)
