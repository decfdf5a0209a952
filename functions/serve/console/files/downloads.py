"""Files to download."""

import tempfile
import zipfile
from collections.abc import Iterator
from functools import partial
from typing import IO

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse

from functions.present.review import Review
from functions.present.values import text_of
from functions.serve.console.files.shown_files import shown_file
from functions.serve.console.visitor import Visiting
from functions.serve.downloads import as_attachment, download
from functions.serve.routing import Segment, in_read_pool, in_run_pool
from ontology.transfer.export_paths import distinct_paths
from ontology.uploads import MB

router = APIRouter()


@router.get("/files/{rid}")
@in_read_pool
def file(caller: Visiting, rid: Segment, entry: str | None = None) -> Response:
    return download(*shown_file(caller, rid, entry))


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


def _chunks(spool: IO[bytes]) -> Iterator[bytes]:
    with spool:
        spool.seek(0)
        yield from iter(partial(spool.read, MB), b"")
