"""The messages between the host and a worker. They are JSON and raw bytes, never a pickle."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, Self

from pydantic import Field, TypeAdapter

from functions.api import UserFacingError
from functions.documents.merging.conflicts import Conflict
from functions.documents.results.origins import Origin
from functions.loading.config import DependencySettings
from ontology import errors
from ontology.edits import EditRecord
from ontology.errors import FunctionFailed, OntologyError
from ontology.query.aggregation import Aggregation
from ontology.query.select import Select

_ERRORS: dict[str, type[OntologyError]] = {
    name: kind
    for name, kind in (vars(errors) | {"UserFacingError": UserFacingError}).items()
    if isinstance(kind, type) and issubclass(kind, OntologyError)
}
_NameToConvert = Annotated[str, Field(max_length=1024, pattern=r"(?i)\.([a-z]{4}|pdf)$")]


@dataclass(frozen=True)
class Failure:
    """An `OntologyError` as data: its class's name, its message, and the parameters at fault."""

    kind: str
    message: str
    parameters: tuple[str, ...] = ()

    @classmethod
    def of(cls, error: OntologyError) -> Self:
        """Describe an error, under the nearest of its classes that both sides know."""
        kind = next(base for base in type(error).__mro__ if base in _ERRORS.values())
        return cls(kind.__name__, error.message, tuple(error.parameters))

    def as_error(self) -> OntologyError:
        """Rebuild the error. An unknown `kind` becomes `FunctionFailed`."""
        return _ERRORS.get(self.kind, FunctionFailed)(self.message).blaming(self.parameters)


# From the host.


@dataclass(frozen=True)
class Job:
    """Asks a worker to call a function. The body is the function's arguments.

    `view`, `withheld` and `rights` narrow the worker's catalog for the user: see `Catalog`.
    """

    function: str
    view: dict[str, list[str]] | None
    withheld: dict[str, str]
    refusals: dict[str, str]
    """The reason for refusing each function that the code may not call as a query."""
    dependencies: dict[str, DependencySettings]
    user: str = "owner"
    rights: dict[str, str] = field(default_factory=dict)
    follows_origins: bool = False
    """Whether to report where each uploaded workbook came from, so that it can be repaired."""
    op: Literal["call"] = "call"


@dataclass(frozen=True)
class Snippet:
    """Asks a worker to run a piece of code with no project. The body is the code."""

    timeout_seconds: float
    op: Literal["snippet"] = "snippet"


@dataclass(frozen=True)
class _OnFiles:
    """What each job on stored files has: the user for whom it is done, and its time limit."""

    user: str
    timeout_seconds: float


@dataclass(frozen=True)
class Inspection(_OnFiles):
    """A job that compares and checks a file. Its body is an `InspectionRequest`."""

    op: Literal["inspection"] = "inspection"


@dataclass(frozen=True)
class Repair(_OnFiles):
    """A job that repairs a workbook which openpyxl saved. Its body is a `RepairRequest`."""

    op: Literal["repair"] = "repair"


@dataclass(frozen=True)
class Redline(_OnFiles):
    """A job that makes a redline in the name of `user`. Its body is a `RedlineRequest`."""

    op: Literal["redline"] = "redline"


@dataclass(frozen=True)
class Merge(_OnFiles):
    """A job that merges two versions of a file. Its body is a `MergeRequest`."""

    op: Literal["merge"] = "merge"


@dataclass(frozen=True)
class Extraction(_OnFiles):
    """A job that extracts a file's text. Its body is the file's rid, and its result `Extracted`."""

    op: Literal["extraction"] = "extraction"


@dataclass(frozen=True)
class CellsView(_OnFiles):
    """A job that lays out a file's changed cells. Its body is a `CellsRequest`."""

    op: Literal["cells"] = "cells"


@dataclass(frozen=True)
class PagesView(_OnFiles):
    """A job that pairs the pages of two versions of a file. Its body is a `PagesRequest`."""

    op: Literal["pages"] = "pages"


@dataclass(frozen=True)
class Answer:
    """The host's reply to a worker's `Question`: a value, or a failure for the worker to raise."""

    value: Any = None
    failure: Failure | None = None
    paused_seconds: float = 0
    """How much later the job's deadline now is, because the host had to index files."""


# From a worker.


@dataclass(frozen=True)
class Get:
    """Asks for one object's row by its key."""

    type: str
    key: Any
    op: Literal["get"] = "get"


@dataclass(frozen=True)
class OpenScan:
    """Starts an iteration, under a number that the worker chooses.

    It is answered like `NextPage`.
    """

    scan: int
    select: Select
    op: Literal["open_scan"] = "open_scan"


@dataclass(frozen=True)
class NextPage:
    """Asks for an iteration's next page.

    The answer's body is the rows, and its value says whether more may follow.
    """

    scan: int
    op: Literal["next_page"] = "next_page"


@dataclass(frozen=True)
class CloseScan:
    """Ends an iteration early. The host sends no answer."""

    scan: int
    op: Literal["close_scan"] = "close_scan"


@dataclass(frozen=True)
class Aggregate:
    """Asks for counts, sums or other figures over an object set."""

    request: Aggregation
    op: Literal["aggregate"] = "aggregate"


@dataclass(frozen=True)
class ReadMedia:
    """Asks for a file's content, which comes as the answer's body."""

    rid: str
    op: Literal["read_media"] = "read_media"


@dataclass(frozen=True)
class UploadMedia:
    """Uploads the file in the body. The answer's value is its rid."""

    filename: str
    op: Literal["upload_media"] = "upload_media"


@dataclass(frozen=True)
class Render:
    """Asks for pictures of the Office file or the PDF in the body.

    The answer's body is the pictures, end to end, and its value lists their sizes.
    """

    filename: _NameToConvert
    op: Literal["render"] = "render"


@dataclass(frozen=True)
class ToPdf:
    """Asks for the Office file in the body as a PDF, which comes as the answer's body."""

    filename: _NameToConvert
    op: Literal["to_pdf"] = "to_pdf"


@dataclass(frozen=True)
class FetchEngine:
    """Asks for the machine code of the engine that calculates workbooks, as the answer's body."""

    op: Literal["fetch_engine"] = "fetch_engine"


@dataclass(frozen=True)
class Report:
    """Ends a job. The body is the function's result, if it has one."""

    failure: Failure | None = None
    unreturned: list[EditRecord] = field(default_factory=list)
    """Edits that the code recorded, and the function did not return."""
    warnings: list[str] = field(default_factory=list)
    notes: dict[str, list[str]] = field(default_factory=dict)
    """The document helpers' notes on each uploaded file, by the file's SHA-256."""
    origins: dict[str, Origin] = field(default_factory=dict)
    """Where each uploaded Office file came from, by the upload's id, if the job asked for that."""
    meant_losses: list[str] = field(default_factory=list)
    """What the helpers removed on purpose, as in "2 comments", if the job asked for origins."""
    conflicts: list[Conflict] = field(default_factory=list)
    """What kept a `Merge` job from merging."""
    op: Literal["report"] = "report"


Question = (
    Get | OpenScan | NextPage | Aggregate | ReadMedia | UploadMedia | Render | ToPdf | FetchEngine
)
from_worker: TypeAdapter[Question | CloseScan | Report] = TypeAdapter(
    Annotated[Question | CloseScan | Report, Field(discriminator="op")]
)
FileJob = Inspection | Repair | Redline | Merge | Extraction | CellsView | PagesView
AnyJob = Job | Snippet | FileJob
jobs: TypeAdapter[AnyJob] = TypeAdapter(Annotated[AnyJob, Field(discriminator="op")])
answers = TypeAdapter(Answer)
