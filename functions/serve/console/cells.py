"""The changed cells of a workbook or a CSV file, in a grid."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, PositiveInt

from functions.documents.formats import has_pages
from functions.execution.protocol.views import CellsRequest
from functions.present.inside_files import ShownPassage
from functions.serve.console.shown_files import shown_file
from functions.serve.console.visitor import Visiting
from functions.serve.routing import in_run_pool
from ontology.errors import Refused

router = APIRouter()


class _Wanted(BaseModel):
    """Two versions of a file, each given by its rid, and a page of their changed rows."""

    before: str
    after: str
    entry: str | None = None
    page: PositiveInt = 1


@router.get("/cells")
@in_run_pool
def cells(caller: Visiting, wanted: Annotated[_Wanted, Query()]) -> Response:
    old, new = (shown_file(caller, rid, wanted.entry) for rid in (wanted.before, wanted.after))
    contents = {each.media.rid: each.data for each in (old, new)}
    request = CellsRequest(old.media.rid, new.media.rid, wanted.page)
    try:
        found = caller.project.runtime.inspector.changed_cells(request, lambda x: contents[x.rid])
    except Refused as error:
        raise Refused(f"The cells cannot be shown in a grid. {error}") from None
    filename = new.media.file.filename
    return caller.page(
        "cells",
        filename=filename,
        has_pages=has_pages(filename),
        number=wanted.page,
        page=found.page,
        results=[ShownPassage(each) for each in found.results],
        others=[ShownPassage(each) for each in found.others],
        unlisted=found.unlisted,
    )
