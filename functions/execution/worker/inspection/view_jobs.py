"""Answers the host's requests for the changed cells of a file, and for the pairs of its pages."""

from collections.abc import Callable, Sequence

from functions.documents.compare.changes import Difference
from functions.documents.comparing import cells_of_new, compare_cells, diff
from functions.documents.grids.delimited import DelimitedSheet
from functions.documents.grids.layout import OddChanges, lay_out
from functions.documents.grids.sheets import ChangedSheet
from functions.documents.grids.workbooks import WorkbookSheet
from functions.documents.other_files.text_file import read_text
from functions.execution.protocol import views
from functions.execution.protocol.inspection import Page
from functions.execution.protocol.messages import Failure, Report
from functions.execution.worker.inspection.job import explained
from functions.execution.worker.inspection.paging import notable_after, odd_among, page_of
from functions.execution.worker.inspection.versions import Version
from ontology.client.backend import Backend
from ontology.errors import Refused
from ontology.plan import Passage

ViewJob = Callable[[bytes, Backend], bytes]


def reported(job: ViewJob, body: bytes, backend: Backend) -> tuple[Report, bytes]:
    """Run a job, and return its report and its result."""
    try:
        return Report(), job(body, backend)
    except Exception as error:  # Whatever the cause, the reviewer must be told why there is none.
        return Report(Failure.of(Refused(explained(error)))), b""


def show_cells(body: bytes, backend: Backend) -> bytes:
    """Return the `ChangedCells` of each page that a `CellsRequest` asks for. Both are JSON."""
    request = views.cells_requests.validate_json(body)
    new = Version(request.after, backend)
    if request.before:
        changes, sheets = _compared(Version(request.before, backend), new)
    else:
        changes, sheets = [], _sheets_of_new(new)
    odd = odd_among(changes, new.filename)
    numbers = range(request.first_page, request.first_page + request.count)
    return views.changed_cells.dump_json([_page(sheets, changes, odd, each) for each in numbers])


def show_pages(body: bytes, backend: Backend) -> bytes:
    """Return the `PagePairs` for a `PagesRequest`. Both are JSON."""
    from functions.documents.pages.pairing import pair_pages  # It loads PDFium.

    request = views.pages_requests.validate_json(body)
    old, new = (Version(rid, backend).package for rid in (request.before, request.after))
    decks = (old, new) if old and new and old.kind == new.kind == "deck" else None
    return views.page_pairs.dump_json(pair_pages(*request.printed, decks))


def _compared(old: Version, new: Version) -> tuple[list[Difference], Sequence[ChangedSheet]]:
    """Return the changes between two versions, and their sheets if they have any."""
    if old.package and new.package and old.package.kind == new.package.kind == "workbook":
        changes, sheets = compare_cells(old.package, new.package)
        return changes, [WorkbookSheet(*each) for each in sheets]
    had, has = read_text(old.fetch()), read_text(new.fetch())
    sheet = DelimitedSheet.of(had, has) if had and has else None
    return diff(old.as_file(), new.as_file()).changes, [sheet] if sheet else []


def _sheets_of_new(new: Version) -> Sequence[ChangedSheet]:
    if new.package and new.package.kind == "workbook":
        return [WorkbookSheet(*each) for each in cells_of_new(new.package)]
    text = read_text(new.fetch())
    sheet = DelimitedSheet.of(None, text) if text else None
    return [sheet] if sheet else []


def _page(
    sheets: Sequence[ChangedSheet], changes: list[Difference], odd: OddChanges, number: int
) -> views.ChangedCells:
    page, rest = lay_out(sheets, changes if number == 1 else [], number, odd)
    results = _first([each for each in rest if each.kind == "result"])
    # The cells of later pages come last, lest they crowd out what no grid can show.
    ordered = sorted(rest, key=lambda each: each.kind in ("value", "formula", "text"))
    others = _first([each for each in ordered if each.kind != "result"])
    return views.ChangedCells(page, results, others, len(rest) - len(results) - len(others))


def _first(changes: list[Difference]) -> list[Passage]:
    """Return as many of the changes as a plan would hold."""
    return [*page_of(changes, Page())[0], *notable_after(changes, Page(), kept=())]
