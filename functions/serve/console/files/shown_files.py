"""Finds the files that a page shows: those of an object, of an entry, or of a preview.

A preview's new files are stored nowhere, so the server keeps each user's last few plans in memory.
"""

import secrets
from typing import NamedTuple

from functions.actions.diffs.listing import file_reader
from functions.actions.diffs.stored_files import stored_files
from functions.serve.console.visitor import Visitor
from functions.serve.failures import HttpError, renaming
from functions.serve.previews import FilledForm, Preview
from ontology.errors import InvalidValue
from ontology.media import Media
from ontology.plan import Plan, files_among

_PREVIEW = "preview-"
_NOT_FOUND = 404, "AttachmentNotFound"


class ShownFile(NamedTuple):
    """A file that the visitor may see."""

    media: Media
    data: bytes


def keep_preview(visitor: Visitor, plan: Plan, form: FilledForm | None = None) -> str:
    """Return an id that leads this visitor to a plan's files, as an entry's id does to its own."""
    id = _PREVIEW + secrets.token_hex(16)
    if form or _files_of(plan):
        visitor.site.previews.add(visitor.name, id, Preview(plan, form))
    return id


def is_preview(id: str) -> bool:
    return id.startswith(_PREVIEW)


def kept_preview(visitor: Visitor, id: str) -> Plan:
    """Return the plan that was kept for this visitor under an id, or fail with a 404."""
    if (preview := visitor.site.previews.get(visitor.name, id)) is None:
        raise HttpError(*_NOT_FOUND, "This preview is no longer kept. Go back, and preview again.")
    return preview.plan


def shown_file(visitor: Visitor, rid: str, shown_in: str | None) -> ShownFile:
    """Return a file, or fail with a 404. `shown_in` is the id of an entry or of a preview."""
    if not (shown_in and is_preview(shown_in)):
        media = visitor.file_at(rid, shown_in)
        return ShownFile(media, visitor.content_of(media))
    plan = kept_preview(visitor, shown_in)
    if (found := _files_of(plan).get(rid)) is None:
        raise HttpError(*_NOT_FOUND, "This preview has no such file.")
    with visitor.project.open_log() as log, renaming({InvalidValue: _NOT_FOUND}):
        return ShownFile(found, file_reader(plan, log.reader)(found))


def _files_of(plan: Plan) -> dict[str, Media]:
    """Return the files that a plan stores, replaces, deletes or compares with, by rid."""
    sides = (side for change in plan.changes for side in (change.before, change.after))
    held = (file for side in sides for file in files_among(side).values())
    sources = (each.derived_from for each in stored_files(plan.changes, plan.diffs))
    return {each.rid: each for each in (*held, *sources) if each}
