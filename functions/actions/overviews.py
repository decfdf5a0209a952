"""Works out the overview of a large entry once, so that no page has to read all its changes."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from functions.present.review import Review
from functions.present.stored_review import review_as_json
from ontology.history.entries import MOST_WITHOUT_OVERVIEW, deserves_overview
from ontology.history.log import Log
from ontology.history.overviews.parts import has_overview, overview_record
from ontology.history.refreshes import with_predecessor
from ontology.plan import BatchReceipt, Receipt
from ontology.store.db.tables import overviews
from ontology.store.records.batches import find_batch
from ontology.store.records.overviews import drop_own_overview, store_overview, unfinished
from ontology.store.store import Store

_LARGEST_BATCH = 100_000
"""The most objects in a batch that gets an overview, for which all of it must be in memory."""
_restoring = threading.Lock()


def prepare_overview_after(store: Store, receipt: Receipt) -> None:
    """Store the overview of a new proposal or batch, if it may be large.

    An action that is applied at once gets none yet, since few of those are ever opened.
    """
    is_large = receipt.status == "proposed" and len(receipt.changes) > MOST_WITHOUT_OVERVIEW
    if receipt.id and (is_large or isinstance(receipt, BatchReceipt)):
        prepare_overview(store, receipt.id)


def prepare_overview(store: Store, id: str) -> None:
    """Store the overview of an entry, if it deserves one and has none. `store` is the owner's."""
    with _logging_failure(id):
        if _may_be_stored(store, id):
            _prepare(store, id)


def restore_overview(store: Store, id: str) -> None:
    """Store the overview of a large entry that a page has shown, if it is missing or unusable.

    Many pages may ask at once, so it does nothing while another is being restored.
    """
    if not _restoring.acquire(blocking=False):
        return
    try:
        with _logging_failure(id):
            if _may_be_stored(store, id):
                with store.database.autocommit() as connection:
                    drop_own_overview(connection, id)  # A read-only database fails here, early.
                _prepare(store, id)
    finally:
        _restoring.release()


@contextmanager
def _logging_failure(id: str) -> Iterator[None]:
    """Only log a failure: the entry is committed by now, and can be read without an overview."""
    try:
        yield
    except Exception:
        logging.getLogger("ontofn").info("The overview of %s was not stored.", id, exc_info=True)


def _may_be_stored(store: Store, id: str) -> bool:
    if store.database.lacks(overviews) or has_overview(store.live, id):
        return False
    batch = find_batch(store.database, id)
    return batch is None or (batch.size <= _LARGEST_BATCH and "pending" not in batch.counts())


def _prepare(store: Store, id: str) -> None:
    with store.snapshot() as snapshot:
        entry, parts = Log(snapshot).entry_and_parts(id)
        if entry is None or not deserves_overview(entry):
            return
        plans = (each.plan for each in parts if each.head.status == "proposed")
        if entry.file_count and any(each.has_outdated_diffs for each in plans):
            return  # Its page compares the files anew.
        entry = with_predecessor(entry, snapshot)
        review = review_as_json(Review.of_entry(entry, entry.diffs))
        record = overview_record(snapshot, entry, parts, review)
        seen = unfinished(snapshot, id)
    store_overview(store.database, id, record, seen)
