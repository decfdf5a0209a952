"""Finds what became of an object that is no longer there."""

from ontology.history.causes import renaming_in
from ontology.history.entries import Entry
from ontology.history.listing import Listing
from ontology.history.log import Log
from ontology.plan import Target
from ontology.store.db.tables import changes


def deletion_of(log: Log, target: Target) -> Entry | None:
    """Return the latest action that the user sees to have deleted an object, or None."""
    return next(Listing.of(log, target=target).timeline(changes.c.kind == "delete"), None)


def how_it_ended(deletion: Entry, target: Target) -> str:
    """Return "deleted" or, for a file of a live folder, perhaps "renamed to" with its new key."""
    return renaming_in(deletion, target) or "deleted"
