"""Lists the ids of the proposals and of the batches of proposals, whatever the grants."""

from collections.abc import Collection

import sqlalchemy as sa

from ontology.store.db.tables import batch_items, batches, proposals
from ontology.store.read.reader import Reader


def proposal_ids(reader: Reader, statuses: Collection[str]) -> list[str]:
    """Return the ids of the proposals with these statuses, the latest first.

    A closed batch that has such a proposal appears once, and an open batch is left out.
    """
    id = sa.func.coalesce(batch_items.c.batch, proposals.c.id)
    joined = proposals.outerjoin(batch_items, batch_items.c.id == proposals.c.id)
    is_whole = batch_items.c.batch.is_(None) | batches.c.closed_at.is_not(None)
    query = sa.select(id).select_from(joined.outerjoin(batches))
    query = query.where(proposals.c.status.in_(statuses), is_whole).group_by(id)
    latest_first = sa.func.max(proposals.c.submitted_at).desc()
    return [each for (each,) in reader.rows(query.order_by(latest_first))]
