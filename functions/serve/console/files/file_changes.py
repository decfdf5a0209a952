"""All the changes inside one file, as pages that list them or as a redline."""

from dataclasses import replace
from pathlib import PurePath
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, NonNegativeInt, PositiveInt

from functions.documents.formats import has_pages
from functions.execution.protocol.redline import RedlineRequest
from functions.loading.config import OWNER
from functions.present.cards import Card, Row
from functions.present.inside_files import ShownPassage
from functions.present.review import Review
from functions.serve.console.files.shown_files import kept_preview
from functions.serve.console.review.entries import entry_named
from functions.serve.console.review.staleness import stale_notice
from functions.serve.console.visitor import Visiting, Visitor
from functions.serve.downloads import as_attachment
from functions.serve.failures import HttpError
from functions.serve.routing import Segment, in_run_pool
from ontology.history.entries import Entry
from ontology.media import Media
from ontology.plan import Plan, file_reference

_CHANGES_A_PAGE = 200

router = APIRouter()


class _File(BaseModel):
    """A file that an entry stores."""

    change: NonNegativeInt
    """The position of the change that stores the file. A new object has no key to name it by."""
    property: str


class _Wanted(_File):
    """A page of one file's changes."""

    page: PositiveInt = 1


class _WantedRedline(_File):
    anyway: bool = False
    """Whether the visitor has been shown its notes."""


@router.get("/proposals/{id}/changes")
@router.get("/history/{id}/changes")
@in_run_pool
def of_entry(caller: Visiting, id: Segment, wanted: Annotated[_Wanted, Query()]) -> Response:
    return _changes_page(caller, entry_named(caller, id), wanted)


@router.get("/previews/{id}/changes")
@in_run_pool
def of_preview(caller: Visiting, id: Segment, wanted: Annotated[_Wanted, Query()]) -> Response:
    return _changes_page(caller, kept_preview(caller, id), wanted)


@router.get("/proposals/{id}/redline")
@router.get("/history/{id}/redline")
@in_run_pool
def redline(caller: Visiting, id: Segment, wanted: Annotated[_WantedRedline, Query()]) -> Response:
    """Download a Word file with its changes tracked. Any notes on that are shown first."""
    entry = entry_named(caller, id)
    _, row = _row_with_file(Review(entry.changes, entry.diffs), wanted)
    if not (row.has_redline and row.earlier_file):
        raise HttpError(404, "NotFound", "Only a changed Word file has a redline.")
    inspector = replace(caller.project.runtime.inspector, user=entry.user or OWNER)
    request = RedlineRequest(row.earlier_file.rid, row.after.rid)
    made = inspector.redline(request, caller.content_of)
    file = row.after.file
    if made.failure or (made.notes and not wanted.anyway):
        context = {"filename": file.filename, "redline": made, "author": inspector.user}
        return caller.page("redline", 400 if made.failure else 200, **context)
    name = PurePath(file.filename)
    headers = as_attachment(f"{name.stem} (redline){name.suffix}")
    return Response(made.data, media_type=file.media_type, headers=headers)


def _changes_page(visitor: Visitor, subject: Plan | Entry, wanted: _Wanted) -> Response:
    card, row = _row_with_file(Review(subject.changes, subject.diffs), wanted)
    listed = visitor.project.file_changes(
        subject if isinstance(subject, Plan) else subject.id,
        row.inside.diff if row.inside else file_reference(*card.change.target, row.name),
        offset=(wanted.page - 1) * _CHANGES_A_PAGE,
        limit=_CHANGES_A_PAGE,
    )
    filename = row.after.file.filename
    return visitor.page(
        "file-changes",
        filename=filename,
        has_pages=has_pages(filename),
        listed=listed,
        shown=[ShownPassage(each) for each in listed.changes],
        number=wanted.page,
        entry=subject,
        stale=stale_notice(visitor, subject, None) if isinstance(subject, Entry) else None,
    )


def _row_with_file(review: Review, wanted: _File) -> tuple[Card, Row]:
    for card in review.cards[wanted.change : wanted.change + 1]:
        for row in card.rows:
            if row.name == wanted.property and isinstance(row.after, Media):
                return card, row
    raise HttpError(404, "NotFound", "No file is stored there. Go back to the review.")
