"""Stored files as responses that no browser will run."""

import re
from urllib.parse import quote

from starlette.responses import Response

from ontology.media import Media


def download(media: Media, content: bytes) -> Response:
    headers = as_attachment(media.file.filename)
    return Response(content, media_type=media.file.media_type, headers=headers)


def as_attachment(filename: str) -> dict[str, str]:
    name = re.split(r"[/\\]", filename)[-1] or "file"
    ascii_name = re.sub(r"[^A-Za-z0-9._ -]", "_", name)
    disposition = f"attachment; filename=\"{ascii_name}\"; filename*=UTF-8''{quote(name, safe='')}"
    return {"Content-Disposition": disposition, "Content-Security-Policy": "sandbox"}
