"""A warning that a later helper makes untrue is withdrawn."""

import pickle

import pytest

from documents_by_hand import document_of, table
from functions import documents


@pytest.mark.parametrize("track", [False, True])
def test_the_note_on_a_total_lasts_until_the_total_is_changed(track):
    fees = document_of("Fees", table(["Item", "Fee"], ["Design", "10"], ["Total", "10"]))
    longer = documents.insert_rows(fees, "table 1", 3, [["Build", "5"]], track=track)
    renamed = documents.replace(longer, {"Fees": "Prices"}, track=track)
    assert any("not recalculated" in each for each in renamed.notes)
    assert pickle.loads(pickle.dumps(renamed)) == renamed
    summed = documents.set_text(renamed, {"table 1, row 4, cell 2": "15"}, track=track)
    assert not any("not recalculated" in each for each in summed.notes)
