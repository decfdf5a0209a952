"""The server's log: a line of JSON on standard error for each request and each fault."""

import json
import logging
import time
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime

from starlette.types import ASGIApp, Message, Receive, Scope, Send

logger = logging.getLogger("ontofn")


class JsonLines(logging.Formatter):
    """Formats a record as one line of JSON, with any `fields` that it was given as `extra`."""

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        line = {"time": time, "level": record.levelname.lower(), "message": record.getMessage()}
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        text = json.dumps(line | getattr(record, "fields", {}), ensure_ascii=False)
        if text.isprintable():
            return text
        # Accents stay readable, but nothing may command a terminal or hide text.
        return "".join(each if each.isprintable() else json.dumps(each)[1:-1] for each in text)


def log_as_json(level: int) -> None:
    """Log as JSON to standard error: ontofn from `level` up, and libraries from warnings up."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logger.setLevel(level)


@dataclass(frozen=True)
class RequestLog:
    """Middleware that gives each request an id, and logs it once it is answered.

    The query string is left out, since it can hold data or a secret.
    """

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        start = time.perf_counter()
        state = scope["state"]
        state["id"] = str(uuid.uuid4())
        fields = {"id": state["id"], "method": scope["method"], "path": scope["path"]}

        async def noting_status(message: Message) -> None:
            if message["type"] == "http.response.start":
                fields["status"] = message["status"]
            await send(message)

        try:
            await self.app(scope, receive, noting_status)
        finally:
            fields.setdefault("status", 500)
            fields["ms"] = round((time.perf_counter() - start) * 1000, 1)
            token = state.get("token")
            fields["user"] = None if token is None else (token.user or "owner")
            logger.info("request", extra={"fields": fields})
