"""Has a worker lay out a file's changed cells, and keeps its latest answers."""

import hashlib
from collections.abc import Mapping

from functions.actions.diffs.inspector import Inspector
from functions.execution.protocol.views import CellsRequest, ChangedCells
from functions.recent import Recent
from ontology.media import Media

_LAID_OUT_TOGETHER = 10

_latest: Recent[list[ChangedCells]] = Recent(16)


def grid_page(
    old: Media | None, new: Media, contents: Mapping[str, bytes], number: int, inspector: Inspector
) -> ChangedCells:
    """Return a page of a file's changed cells, counted from 1. `contents` has each file, by rid.

    A worker must compare the whole files to lay out any page. Few readers go beyond the first, so
    that comes alone, and the later ones come several at a time.
    """
    count = 1 if number == 1 else _LAID_OUT_TOGETHER
    first = number - (number - 2) % count
    files = ((x.file.filename, hashlib.sha256(contents[x.rid]).digest()) for x in (old, new) if x)
    key = first, *files
    if (pages := _latest.get(key)) is None:
        request = CellsRequest(old.rid if old else None, new.rid, first, count)
        pages = inspector.changed_cells(request, lambda media: contents[media.rid])
        _latest.add(key, pages)
    return pages[number - first]
