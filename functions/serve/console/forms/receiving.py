"""Receives a form that may hold several files, without holding them in memory."""

from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import Depends, Request
from starlette.datastructures import FormData
from starlette.formparsers import MultiPartException, MultiPartParser

from functions.serve.bodies import chunks_of, too_large
from functions.serve.console.visitor import Visiting, check_csrf, checked_form
from functions.serve.failures import HttpError
from ontology.uploads import MB

_MOST_FIELDS = 100_000


class _Parser(MultiPartParser):
    """Reads a form whose files may fill `uploads_mb`, and whose texts may fill `request_mb`."""

    def __init__(self, request: Request) -> None:
        limits = request.state.site.config.limits
        self._most_mb = limits.request_mb
        self._text_size = 0
        super().__init__(
            request.headers,
            chunks_of(request, "uploads_mb" if limits.uploads_mb > limits.media_mb else "media_mb"),
            max_fields=_MOST_FIELDS,
            max_part_size=int(self._most_mb * MB),
        )

    def on_part_end(self) -> None:
        super().on_part_end()
        name, value = self.items[-1]
        self._text_size += len(name) + (len(value) if isinstance(value, str) else 0)
        if self._text_size > self._most_mb * MB:
            raise too_large("request_mb", self._most_mb)


async def _form_with_files(visitor: Visiting) -> AsyncIterator[FormData]:
    request = visitor.request
    if not request.headers.get("content-type", "").startswith("multipart/form-data"):
        yield await checked_form(request)
        return
    try:
        form = await _Parser(request).parse()
    except MultiPartException as error:
        message = f"The form cannot be read. {error.message} Go back, and send less."
        raise HttpError(400, "InvalidRequest", message) from None
    try:
        check_csrf(request, form)
        yield form
    finally:
        await form.close()


FormWithFiles = Annotated[FormData, Depends(_form_with_files)]
