"""Reads a request's body, up to a limit."""

from starlette.requests import ClientDisconnect, Request

from functions.serve.failures import HttpError
from ontology.uploads import MB


async def body_of(request: Request, limit: str) -> bytes:
    """Return the body, or fail with a 413 if it is too large. `limit` is a key of `[limits]`."""
    megabytes = getattr(request.state.site.config.limits, limit)
    too_large = HttpError(
        413,
        "RequestTooLarge",
        f"The request is over the limit ([limits] {limit} = {megabytes:g}). Send less at a time.",
    )
    if int(request.headers.get("content-length", 0)) > megabytes * MB:
        raise too_large
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > megabytes * MB:
                raise too_large
    except ClientDisconnect:
        raise HttpError(400, "InvalidRequest", "The request was cut short.") from None
    return bytes(body)
