"""A sync is killed at one step after another, and the next sync finishes its work exactly once."""

import os
from itertools import count

from killed_sync import has_survived, start_sync
from shared_folder import BY_AGENT, BY_BOTH, BY_PERSON

STRIDE = int(os.environ.get("ONTOFN_KILL_STRIDE", 13))
"""With 1, every step is tried, which takes minutes."""


def change_both_sides(share):
    """Leave one of each kind of work for the next sync."""
    share.start("merged.txt", "pulled.txt", "pushed.txt", "old.txt", "gone.txt", "dropped.txt")
    with share.unsynced():
        share.store(
            {"merged.txt": BY_AGENT, "pushed.txt": "ours", "new/a.txt": "a", "dropped.txt": None}
        )
    share.save("merged.txt", BY_PERSON)
    share.save("pulled.txt", "theirs")
    share.rename("old.txt", "renamed.txt")
    share.delete("gone.txt")


def changes_in_history(share):
    entries = [share.project.entry(each.id) for each in share.project.history(action="sync")]
    return sorted((change.kind, change.key) for entry in entries for change in entry.changes)


def test_a_kill_at_any_step_loses_nothing_and_applies_nothing_twice(share):
    change_both_sides(share)
    share.sync()
    undisturbed = changes_in_history(share)

    for step in count(0, STRIDE):
        change_both_sides(share.reset())
        has_ended = has_survived(start_sync(share.project.folder, step))
        share.sync()
        share.assert_in_step(
            {
                "merged.txt": BY_BOTH,
                "pulled.txt": "theirs",
                "pushed.txt": "ours",
                "renamed.txt": "old.txt\n",
                "new/a.txt": "a",
            }
        )
        assert changes_in_history(share) == undisturbed
        assert [each.name for each in share.root.rglob(".*")] == [".ontofn-sync"]
        if has_ended:
            break
    assert step > 50, "the sync was hardly ever killed"
