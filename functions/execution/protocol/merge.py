"""What the host asks of a worker that merges two versions of a stored file."""

from dataclasses import dataclass

from pydantic import TypeAdapter


@dataclass(frozen=True)
class MergeRequest:
    """The two versions, and the one that both come from. Each is given by its rid.

    The job's result is the merged file. Its report has the notes on that as warnings, or else the
    conflicts.
    """

    base: str
    ours: str
    theirs: str


merge_requests = TypeAdapter(MergeRequest)
