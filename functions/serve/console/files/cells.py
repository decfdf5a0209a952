"""The changed cells of a workbook or a CSV file, in a grid."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, PositiveInt

from functions.actions.diffs.grid_pages import grid_page
from functions.documents.formats import has_pages
from functions.present.inside_files import ShownPassage
from functions.serve.console.files.shown_files import shown_file
from functions.serve.console.visitor import Visiting
from functions.serve.routing import in_run_pool
from ontology.errors import Refused

router = APIRouter()


class _Wanted(BaseModel):
    """A file and perhaps its earlier version, each given by its rid, and a page of their rows."""

    after: str
    before: str | None = None
    entry: str | None = None
    page: PositiveInt = 1


@router.get("/cells")
@in_run_pool
def cells(caller: Visiting, wanted: Annotated[_Wanted, Query()]) -> Response:
    old = shown_file(caller, wanted.before, wanted.entry) if wanted.before else None
    new = shown_file(caller, wanted.after, wanted.entry)
    contents = {each.media.rid: each.data for each in (old, new) if each}
    inspector = caller.project.runtime.inspector
    try:
        found = grid_page(old.media if old else None, new.media, contents, wanted.page, inspector)
    except Refused as error:
        raise Refused(f"The cells cannot be shown in a grid. {error}") from None
    filename = new.media.file.filename
    return caller.page(
        "cells",
        filename=filename,
        has_pages=has_pages(filename),
        is_new=old is None,
        number=wanted.page,
        page=found.page,
        results=[ShownPassage(each) for each in found.results],
        others=[ShownPassage(each) for each in found.others],
        unlisted=found.unlisted,
    )
