"""What the host asks of a worker that makes a redline of a stored Word file."""

from dataclasses import dataclass

from pydantic import TypeAdapter


@dataclass(frozen=True)
class RedlineRequest:
    """The two versions of the file. Each is given by its rid.

    The job's result is the redline, and the warnings in its report are the notes on that.
    """

    before: str
    after: str


redline_requests = TypeAdapter(RedlineRequest)
