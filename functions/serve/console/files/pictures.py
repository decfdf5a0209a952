"""Pictures of a file's pages, alone or beside those of its earlier version."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, PositiveInt

from functions.actions.diffs.page_pairs import PrintedFile, paired_pages
from functions.present.shown_pages import ShownPages
from functions.serve.console.files.shown_files import shown_file
from functions.serve.console.formatting import is_drawable
from functions.serve.console.visitor import Visiting, Visitor
from functions.serve.failures import HttpError
from functions.serve.routing import Segment, in_render_pool
from ontology.errors import InvalidValue, OntologyError

router = APIRouter()


class _Wanted(BaseModel):
    """A file, and perhaps its earlier version. Each is given by its rid."""

    after: str
    before: str | None = None
    entry: str | None = None
    enlarge: PositiveInt | None = None
    """Which of the pairs to show large, in the order in which they are listed."""
    side: Literal["before", "after", "both"] = "both"


@router.get("/files/{rid}/pages/{number}")
@in_render_pool
def picture(caller: Visiting, rid: Segment, number: int, entry: str | None = None) -> Response:
    if (png := _printed(caller, rid, entry).picture(number)) is None:
        raise HttpError(404, "NotFound", f"The file has no page {number}.")
    return Response(png, media_type="image/png")


@router.get("/pages")
@in_render_pool
def pages(caller: Visiting, wanted: Annotated[_Wanted, Query()]) -> Response:
    """Show the pages of one file, or of two side by side, or else enlarge one pair."""
    new = _printed(caller, wanted.after, wanted.entry)
    shown = _shown_pages(caller, new, wanted)
    if wanted.enlarge and wanted.enlarge > len(shown.pairs):
        raise HttpError(404, "NotFound", "The file has no such page.")
    template = "enlarged-pages" if wanted.enlarge else "pages"
    return caller.page(template, filename=new.media.file.filename, shown=shown, wanted=wanted)


def _shown_pages(visitor: Visitor, new: PrintedFile, wanted: _Wanted) -> ShownPages:
    if wanted.before is None:
        return ShownPages.alone(new.count())
    try:
        old = _printed(visitor, wanted.before, wanted.entry)
        return ShownPages.of(paired_pages(old, new, visitor.project.runtime.inspector))
    except OntologyError as error:  # The new file is still worth seeing.
        return ShownPages.alone(new.count(), failure=str(error))


def _printed(visitor: Visitor, rid: str, entry: str | None) -> PrintedFile:
    media, data = shown_file(visitor, rid, entry)
    if not is_drawable(media):
        raise InvalidValue(
            "Only a PDF can be drawn or, if LibreOffice is installed, an Office file."
        )
    return PrintedFile(media, data, visitor.project.runtime.sandbox)
