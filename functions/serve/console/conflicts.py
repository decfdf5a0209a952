"""The pages of the live folders' conflicts, on which the owner settles them."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from functions.documents.formats import has_pages
from functions.execution.protocol.inspection import InspectionRequest, InspectionResult, Page
from functions.present.inside_files import ShownPassage
from functions.serve.console.tables.table_page import Key
from functions.serve.console.templating import PAGE_SIZE, entry_url, see
from functions.serve.console.visitor import Form, Visiting, Visitor, field
from functions.serve.downloads import download
from functions.serve.failures import HttpError, status_of
from functions.serve.routing import Segment, in_read_pool, in_run_pool
from functions.sync.reports import SyncConflict
from ontology.errors import InvalidValue, OntologyError, Refused
from ontology.plan import Passage

router = APIRouter(prefix="/conflicts")

PageNumber = Annotated[int, Query(gt=0, le=10_000)]
Side = Literal["folder", "project"]
_SIDES: dict[str, Side] = {"folder": "folder", "project": "project"}
_CHANGES_A_PAGE = 200


@router.get("")
@in_read_pool
def open_conflicts(caller: Visiting, page: PageNumber = 1) -> Response:
    return _list_page(caller, page)


@router.get("/{type}/{key}")
@in_run_pool
def one_conflict(caller: Visiting, type: Segment, key: Key, page: PageNumber = 1) -> Response:
    return _conflict_page(caller, _required(caller, type, key), page)


@router.get("/{type}/{key}/{side}")
@in_read_pool
def version(caller: Visiting, type: Segment, key: Key, side: Side) -> Response:
    conflict = _required(caller, type, key)
    media = conflict.folder_file if side == "folder" else conflict.project_file
    if media is None:
        raise HttpError(404, "NotFound", f"The {side} has no version of this file.")
    return download(media, media.get_media_content().getvalue())


@router.post("/{type}/{key}")
@in_run_pool
def settle(caller: Visiting, type: Segment, key: Key, form: Form) -> Response:
    if (keep := _SIDES.get(field(form, "keep"))) is None:
        raise InvalidValue("Choose the version to keep: the folder's or the project's.")
    try:
        report = caller.project.settle(key, keep, type=type, version=field(form, "version"))
        if report.waiting:
            raise Refused(f"{key} has to wait. {report.waiting[0].detail}")
    except OntologyError as error:
        if conflict := caller.conflict_on(type, key):
            return _conflict_page(caller, conflict, failure=error)
        return _list_page(caller, failure=error)
    # The action's page shows what was dropped, and can undo it.
    return see(entry_url(report.actions[-1], is_proposal=False) if report.actions else "/conflicts")


def _required(visitor: Visitor, type_name: str, key: str) -> SyncConflict:
    """Return the conflict on a file. One that the visitor may not see is absent."""
    if conflict := visitor.conflict_on(type_name, key):
        return conflict
    raise HttpError(404, "NotFound", "There is no conflict on this file. It may have been settled.")


def _list_page(visitor: Visitor, page: int = 1, failure: OntologyError | None = None) -> Response:
    start = (page - 1) * PAGE_SIZE
    return visitor.page(
        "conflicts",
        status_of(failure)[0] if failure else 200,
        problem=failure and str(failure),
        conflicts=visitor.conflicts[start : start + PAGE_SIZE],
        number=page,
        start=start,
        folders=visitor.folder_statuses,
    )


def _conflict_page(
    visitor: Visitor, conflict: SyncConflict, page: int = 1, failure: OntologyError | None = None
) -> Response:
    start = (page - 1) * _CHANGES_A_PAGE
    compared = _compared(visitor, conflict, Page(start, _CHANGES_A_PAGE))
    places = (Passage(each.address, each.in_folder, each.in_project) for each in conflict.places)
    return visitor.page(
        "conflict",
        status_of(failure)[0] if failure else 200,
        problem=failure and str(failure),
        conflict=conflict,
        places=list(zip(conflict.places, map(ShownPassage, places), strict=True)),
        compared=compared,
        differences=[ShownPassage(each) for each in compared.changes] if compared else [],
        has_pages=has_pages(conflict.path),
        number=page,
        start=start,
    )


def _compared(visitor: Visitor, conflict: SyncConflict, page: Page) -> InspectionResult | None:
    """Compare the folder's version with the project's. Return None if either has none."""
    old, new = conflict.folder_file, conflict.project_file
    if old is None or new is None:
        return None
    request = InspectionRequest(new.rid, old.rid, should_check=False, page=page)
    [result] = visitor.project.runtime.inspector.inspect([request], visitor.content_of)
    return result
