"""The JSON of a notification, with a line of text for a chat channel."""

import html
import json

from functions.loading.config import OWNER
from functions.present.text import counts_in_words
from ontology.errors import counted, listing
from ontology.store.records.events import Event


def body_of(event: Event, console_url: str | None) -> bytes:
    """Return the notification's body. Every attempt to send it gets the same bytes."""
    url = console_url.rstrip("/") + _path(event) if console_url else None
    data = {
        "id": event.id,
        "url": url,
        "action": event.action,
        "user": event.user or OWNER,
        "decided_by": (event.decided_by or OWNER) if event.is_decision else None,
        "types": event.types,
        "counts": event.counts,
        "files": event.files,
        "warnings": event.warnings,
        "left_out": event.left_out,
    }
    # Slack reads what stands between < and > as a link or a mention.
    text = html.escape(f"{_sentence(event)} {url or _command(event)}", quote=False)
    message = {"type": event.kind, "timestamp": event.at.isoformat(), "text": text, "data": data}
    return json.dumps(message, separators=(",", ":")).encode()


def _sentence(event: Event) -> str:
    types = listing(event.types)
    if event.kind == "conflict":
        conflicts = counted(event.counts["conflict"], "new conflict")
        return f"The live folder of {types} has {conflicts}."
    numbers = {"file": event.files, "warning": event.warnings}
    others = [counted(number, noun) for noun, number in numbers.items() if number]
    counts = ", ".join([counts_in_words(event.counts), *others])
    left_out = f" {counted(event.left_out, 'change')} left out." if event.left_out else ""
    return f"{_what_happened(event)} {types}: {counts}.{left_out}"


def _what_happened(event: Event) -> str:
    user, decider = _person(event.user), _person(event.decided_by)
    if event.id is None:
        return "A live folder was synced."
    if event.kind == "proposed":
        return f"A proposal by {user} waits for approval."
    if event.kind == "rejected":
        how = "withdrawn" if decider == user else f"rejected by {decider}"
        return f"A proposal by {user} was {how}."
    if event.is_decision:
        how = "approved in part" if event.left_out else "approved"
        return f"A proposal by {user} was {how} by {decider}."
    return f"An action by {user} was applied."


def _person(name: str | None) -> str:
    return name or "the owner"


def _path(event: Event) -> str:
    """Return the path of the console's page for the event."""
    if event.kind == "conflict":
        return "/conflicts"
    if event.id is None:
        return f"/history?action={event.action}"
    is_proposal = event.kind == "proposed" or event.is_decision
    return f"/proposals/{event.id}" if is_proposal else f"/history/{event.id}"


def _command(event: Event) -> str:
    """Return the sentence that stands in for the link, if the console's address is unknown."""
    if event.kind == "conflict":
        return "See `ontofn sync`."
    if event.id is None:
        return "See `ontofn log`."
    return f"See `ontofn {'log' if event.kind == 'applied' else 'proposals'} {event.id}`."
