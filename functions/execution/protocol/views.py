"""What the host asks of a worker that prepares a view of a changed file, and what it answers."""

from dataclasses import dataclass, field

from pydantic import ConfigDict, TypeAdapter, with_config

from functions.documents.grids.grid import GridPage
from functions.documents.pages.pairs import PagePairs
from ontology.plan import Passage


@dataclass(frozen=True)
class CellsRequest:
    """Asks for some pages of the changed cells. The two versions are given by their rids."""

    before: str | None
    """None for a new file, all of whose cells are wanted."""
    after: str
    first_page: int
    count: int


@dataclass(frozen=True)
class ChangedCells:
    """A page of grids and, with the first page, the changes that it does not show."""

    page: GridPage
    results: list[Passage] = field(default_factory=list)
    others: list[Passage] = field(default_factory=list)
    unlisted: int = 0
    """How many further changes are neither in the grids nor in those lists."""


@with_config(ConfigDict(ser_json_bytes="base64", val_json_bytes="base64"))
@dataclass(frozen=True)
class PagesRequest:
    """Asks for the pairs of two versions' pages. Each is given by its rid, and as a PDF."""

    before: str
    after: str
    printed: tuple[bytes, bytes]


cells_requests = TypeAdapter(CellsRequest)
changed_cells = TypeAdapter(list[ChangedCells])
pages_requests = TypeAdapter(PagesRequest)
page_pairs = TypeAdapter(PagePairs)
