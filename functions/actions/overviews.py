"""Works out the overview of a large entry once, so that no page has to read all its changes."""

import logging

from functions.present.review import Review
from functions.present.stored_review import review_as_json
from ontology.history.entries import EntrySummary
from ontology.history.log import Log
from ontology.history.overviews import overview_record
from ontology.plan import BatchReceipt, Receipt
from ontology.store.db.tables import overviews
from ontology.store.records.batches import find_batch
from ontology.store.records.overviews import overview_part, store_overview
from ontology.store.store import Store

_MOST_WITHOUT_OVERVIEW = 50
_LARGEST_BATCH = 100_000
"""The most objects in a batch that gets an overview, for which all of it must be in memory."""


def deserves_overview(entry: EntrySummary) -> bool:
    """Return whether the entry is large. A live folder's sync never gets an overview."""
    return entry.change_count > _MOST_WITHOUT_OVERVIEW and not entry.live_folder


def prepare_overview_after(store: Store, receipt: Receipt) -> None:
    """Store the overview of the proposal or batch that a receipt is for, if it may be large."""
    is_large = isinstance(receipt, BatchReceipt) or len(receipt.changes) > _MOST_WITHOUT_OVERVIEW
    if receipt.id and is_large:
        prepare_overview(store, receipt.id)


def prepare_overview(store: Store, id: str) -> None:
    """Store the overview of an entry, if it deserves one and has none. `store` is the owner's.

    A failure is only logged: the entry is committed by now, and can be read without an overview.
    """
    try:
        if _may_be_stored(store, id):
            _prepare(store, id)
    except Exception:
        logging.getLogger("ontofn").info("The overview of %s was not stored.", id, exc_info=True)


def _may_be_stored(store: Store, id: str) -> bool:
    if store.database.lacks(overviews) or overview_part(store.live, id, "facts"):
        return False
    batch = find_batch(store.database, id)
    return batch is None or (batch.is_closed and batch.size <= _LARGEST_BATCH)


def _prepare(store: Store, id: str) -> None:
    with store.snapshot() as snapshot:
        entry, parts = Log(snapshot).entry_and_parts(id)
        if entry is None or not deserves_overview(entry):
            return
        waiting = [each for each in parts if each.head.status == "proposed"]
        if entry.file_count and any(each.plan.has_outdated_diffs for each in waiting):
            return  # Its page compares the files anew.
        review = review_as_json(Review(entry.changes, entry.diffs))
        record = overview_record(snapshot, entry, parts, review)
    store_overview(store.database, id, record, len(waiting))
