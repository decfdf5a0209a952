"""Sends stored files as downloads, which a browser saves and never runs."""

import re
from urllib.parse import quote

from starlette.responses import Response

from ontology.media import Media


def download(media: Media, content: bytes) -> Response:
    """Return the response that sends a file under its own name and media type."""
    headers = as_attachment(media.file.filename)
    return Response(content, media_type=media.file.media_type, headers=headers)


def as_attachment(filename: str) -> dict[str, str]:
    """Return the headers that make a browser save a response under this name."""
    name = re.split(r"[/\\]", filename)[-1] or "file"
    ascii_name = re.sub(r"[^A-Za-z0-9._ -]", "_", name)
    disposition = f"attachment; filename=\"{ascii_name}\"; filename*=UTF-8''{quote(name, safe='')}"
    return {"Content-Disposition": disposition, "Content-Security-Policy": "sandbox"}
