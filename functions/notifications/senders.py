"""Starts and stops the senders of a project's notifications."""

import time
from collections.abc import Sequence
from typing import get_args

from functions.loading.config import NotifySettings
from functions.notifications.receivers import Receiver
from functions.notifications.sender import Sender
from ontology.store.db.database import Database
from ontology.store.records.events import EventKind
from ontology.store.records.notifications import Notifier, ReceiverQueue

_CLOSING_SECONDS = 2


class Senders:
    """A running sender for each receiver, so that one that is dead holds up no other."""

    def __init__(self, tables: Sequence[NotifySettings], database: Database) -> None:
        receivers = [Receiver(number, each) for number, each in enumerate(tables, start=1)]
        by_kind = {
            kind: {each.id for each in receivers if kind in each.settings.on}
            for kind in get_args(EventKind)
        }
        self.notifier = Notifier(database, by_kind, self._wake)
        self.all = [
            Sender(each, ReceiverQueue(database, each.id), self.notifier.end_abandoned_groups)
            for each in receivers
        ]
        for sender in self.all:
            sender.start()

    def close(self) -> None:
        """Allow a moment for what is due to be sent. The rest stays queued for the next process."""
        deadline = time.monotonic() + _CLOSING_SECONDS
        for sender in self.all:
            sender.finish()
        for sender in self.all:
            sender.stop(deadline)

    def _wake(self) -> None:
        for sender in self.all:
            sender.wake()
