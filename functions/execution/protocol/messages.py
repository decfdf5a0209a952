"""What the host and a worker say to each other. It is JSON and raw bytes, never a pickle."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, Self

from pydantic import Field, TypeAdapter

from functions.api import UserFacingError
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


@dataclass(frozen=True)
class Failure:
    kind: str
    message: str
    parameters: tuple[str, ...] = ()

    @classmethod
    def of(cls, error: OntologyError) -> Self:
        kind = next(base for base in type(error).__mro__ if base in _ERRORS.values())
        return cls(kind.__name__, error.message, (*error.parameters,))

    def as_error(self) -> OntologyError:
        return _ERRORS.get(self.kind, FunctionFailed)(self.message).blaming(self.parameters)


# From the host.


@dataclass(frozen=True)
class Job:
    """The body is the function's arguments."""

    function: str
    view: dict[str, list[str]] | None
    withheld: dict[str, str]
    refusals: dict[str, str]
    """For each function that it may not call as a query, why not."""
    dependencies: dict[str, DependencySettings]
    user: str = "owner"
    rights: dict[str, str] = field(default_factory=dict)
    op: Literal["call"] = "call"


@dataclass(frozen=True)
class Snippet:
    """The body is the code."""

    op: Literal["snippet"] = "snippet"


@dataclass(frozen=True)
class Inspection:
    """The body is a list of `Candidate`s, and the result a `Verdict` for each."""

    op: Literal["inspection"] = "inspection"


@dataclass(frozen=True)
class Answer:
    value: Any = None
    failure: Failure | None = None


# From a worker.


@dataclass(frozen=True)
class Get:
    type: str
    key: Any
    op: Literal["get"] = "get"


@dataclass(frozen=True)
class OpenScan:
    """Answered like `NextPage`. The worker chooses the scan's number."""

    scan: int
    select: Select
    op: Literal["open_scan"] = "open_scan"


@dataclass(frozen=True)
class NextPage:
    """The answer's body is the rows, and its value says whether more may follow."""

    scan: int
    op: Literal["next_page"] = "next_page"


@dataclass(frozen=True)
class CloseScan:
    """Has no answer."""

    scan: int
    op: Literal["close_scan"] = "close_scan"


@dataclass(frozen=True)
class Aggregate:
    request: Aggregation
    op: Literal["aggregate"] = "aggregate"


@dataclass(frozen=True)
class ReadMedia:
    rid: str
    op: Literal["read_media"] = "read_media"


@dataclass(frozen=True)
class UploadMedia:
    """The body is the file."""

    filename: str
    op: Literal["upload_media"] = "upload_media"


@dataclass(frozen=True)
class Render:
    """The body is a document. The answer's is its pages, end to end, and its value their sizes."""

    suffix: Annotated[str, Field(pattern=r"^\.[a-z]{4}$")]
    op: Literal["render"] = "render"


@dataclass(frozen=True)
class Report:
    """The end of a run. The body is the function's result, if it has one."""

    failure: Failure | None = None
    unreturned: list[EditRecord] = field(default_factory=list)
    """Edits that the code recorded, and the function did not return."""
    warnings: list[str] = field(default_factory=list)
    op: Literal["report"] = "report"


Question = Get | OpenScan | NextPage | Aggregate | ReadMedia | UploadMedia | Render
from_worker: TypeAdapter[Question | CloseScan | Report] = TypeAdapter(
    Annotated[Question | CloseScan | Report, Field(discriminator="op")]
)
AnyJob = Job | Snippet | Inspection
jobs: TypeAdapter[AnyJob] = TypeAdapter(Annotated[AnyJob, Field(discriminator="op")])
answers = TypeAdapter(Answer)
