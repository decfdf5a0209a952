"""Reads a request's body, up to a limit."""

from collections.abc import AsyncGenerator

from starlette.requests import ClientDisconnect, Request

from functions.serve.failures import HttpError
from ontology.uploads import MB


async def body_of(request: Request, limit: str) -> bytes:
    """Return the body, or fail with a 413 if it is too large. `limit` is a key of `[limits]`."""
    body = bytearray()
    async for chunk in chunks_of(request, limit):
        body += chunk
    return bytes(body)


async def chunks_of(request: Request, limit: str) -> AsyncGenerator[bytes, None]:
    """Yield the body as it arrives, and fail as `body_of` does."""
    megabytes = getattr(request.state.site.config.limits, limit)
    if int(request.headers.get("content-length", 0)) > megabytes * MB:
        raise too_large(limit, megabytes)
    size = 0
    try:
        async for chunk in request.stream():
            size += len(chunk)
            if size > megabytes * MB:
                raise too_large(limit, megabytes)
            yield chunk
    except ClientDisconnect:
        raise HttpError(400, "InvalidRequest", "The request was cut short.") from None


def too_large(limit: str, megabytes: float) -> HttpError:
    message = f"The request is over the limit ([limits] {limit} = {megabytes:g})."
    return HttpError(413, "RequestTooLarge", f"{message} Send less at a time.")
