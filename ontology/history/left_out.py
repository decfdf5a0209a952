"""Tells a user what an approver left out of a proposal or a batch, within their grants."""

from dataclasses import replace

from ontology.history.entries import Entry, without_details
from ontology.history.visibility import through_grants
from ontology.plan import BatchReceipt
from ontology.store.planning.subjects import left_out_note
from ontology.store.read.reader import Reader
from ontology.store.records.left_out import stored_left_out


def with_left_out(entry: Entry, reader: Reader) -> Entry:
    """Return the entry with the left-out changes that the user may see, and perhaps the reason."""
    whole, reason = stored_left_out(reader, entry.id) if entry.approvers else ([], None)
    if not whole:
        return entry
    entry = replace(entry, left_out=through_grants(whole, reader))
    viewer = reader.access.user
    if viewer and viewer.name != entry.user and entry.left_out != whole:
        return without_details(entry)  # The code, its output and the reason may tell of the rest.
    if entry.parameters is None:
        return entry
    if entry.status == "rejected" and entry.reason != reason:  # The rest was rejected later.
        reason = "\n".join(filter(None, [entry.reason, reason]))
    return replace(entry, reason=reason)


def telling_left_out(receipt: BatchReceipt, submitter: str | None, reader: Reader) -> BatchReceipt:
    """Return a batch's receipt with what was left out of it, for its submitter or an approver."""
    whole, reason = stored_left_out(reader, str(receipt.id))
    if not whole:
        return receipt
    visible = through_grants(whole, reader)
    viewer = reader.access.user
    if viewer and viewer.name != submitter and visible != whole:
        reason = None
    notes = filter(None, [receipt.output, left_out_note(visible, reason)])
    return replace(receipt, left_out=visible, output="\n".join(notes))
