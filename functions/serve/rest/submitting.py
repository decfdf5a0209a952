"""The headers with which a request submits an action."""

from typing import Annotated
from urllib.parse import unquote_to_bytes

from fastapi import Depends, Header

from functions.actions.submission import SubmitOptions
from ontology.errors import InvalidValue


async def _options(
    idempotency_key: Annotated[
        str | None, Header(description="A repeat applies nothing twice.")
    ] = None,
    ontofn_summary: Annotated[
        str | None, Header(description="What the change is for, as percent-encoded UTF-8.")
    ] = None,
) -> SubmitOptions:
    return SubmitOptions(idempotency_key, summary=ontofn_summary and _decoded(ontofn_summary))


def _decoded(header: str) -> str:
    try:
        # The server read the header's bytes as Latin-1, so this also accepts unescaped UTF-8.
        return unquote_to_bytes(header.encode("latin-1")).decode()
    except UnicodeError:
        raise InvalidValue(
            "The Ontofn-Summary header is not percent-encoded UTF-8, so nothing was run. Encode it "
            "with encodeURIComponent or urllib.parse.quote, which write a percent sign as %25."
        ) from None


Submitting = Annotated[SubmitOptions, Depends(_options)]
