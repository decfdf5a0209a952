"""Files to download, and pictures of their pages."""

import tempfile
import zipfile
from collections.abc import Iterator
from functools import partial
from itertools import zip_longest
from typing import IO

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse

from functions.execution.host.rendering import Converter
from functions.present.review import Review
from functions.present.values import text_of
from functions.serve.console.formatting import is_drawable
from functions.serve.console.shown_files import shown_file
from functions.serve.console.visitor import Visiting, Visitor
from functions.serve.downloads import as_attachment, download
from functions.serve.failures import HttpError
from functions.serve.routing import Segment, in_read_pool, in_render_pool, in_run_pool
from ontology.errors import InvalidValue, OntologyError
from ontology.transfer.export_paths import distinct_paths
from ontology.uploads import MB

router = APIRouter()


@router.get("/files/{rid}")
@in_read_pool
def file(caller: Visiting, rid: Segment, entry: str | None = None) -> Response:
    return download(*shown_file(caller, rid, entry))


@router.get("/files/{rid}/pages/{number}")
@in_render_pool
def picture(caller: Visiting, rid: Segment, number: int, entry: str | None = None) -> Response:
    pages = _pages(caller, rid, entry)
    if not 0 < number <= len(pages):
        raise HttpError(404, "NotFound", f"The file has {len(pages)} pages.")
    return Response(pages[number - 1], media_type="image/png")


@router.get("/pages")
@in_render_pool
def pages(
    caller: Visiting, after: str, before: str | None = None, entry: str | None = None
) -> Response:
    """Show the pages of one file, or of two files side by side."""
    new = _pages(caller, after, entry)
    old = []
    try:
        old = _pages(caller, before, entry) if before else []
    except OntologyError:  # The new file is still worth seeing.
        before = None
    pairs = [(bool(a), bool(b), a != b) for a, b in zip_longest(old, new)]
    return caller.page("pages", before=before, after=after, entry_id=entry, pairs=pairs)


@router.get("/proposals/{id}/files.zip")
@router.get("/history/{id}/files.zip")
@in_run_pool
def all_files(caller: Visiting, id: Segment) -> Response:
    """Download a zip of every file that an entry stores."""
    spool = tempfile.TemporaryFile()  # noqa: SIM115  The response closes it.
    with caller.project.open_log() as log, zipfile.ZipFile(spool, "w") as archive:
        files = [*Review(log.entry(id).changes).files()]
        paths = distinct_paths([(x.file.filename, text_of(change.key)) for change, x in files])
        for path, (_, media) in zip(paths, files, strict=True):
            archive.writestr(str(path), log.reader.stored(media.file).read())
    return StreamingResponse(_chunks(spool), 200, as_attachment(f"{id}.zip"), "application/zip")


def _pages(visitor: Visitor, rid: str, entry: str | None) -> list[bytes]:
    media, data = shown_file(visitor, rid, entry)
    if not is_drawable(media):
        raise InvalidValue(
            "Only a PDF can be drawn or, if LibreOffice is installed, an Office file."
        )
    with Converter(visitor.project.runtime.sandbox) as converter:
        return converter.render(data, media.file.filename)


def _chunks(spool: IO[bytes]) -> Iterator[bytes]:
    with spool:
        spool.seek(0)
        yield from iter(partial(spool.read, MB), b"")
