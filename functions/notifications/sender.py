"""Sends one receiver's notifications from a thread, so that no action waits for them."""

import logging
import random
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from functions.notifications.messages import body_of
from functions.notifications.receivers import Receiver
from functions.notifications.webhook import NO_ANSWER, TIMEOUT_SECONDS, Failure, post
from ontology.errors import OntologyError, ProjectError, counted, listing
from ontology.store.db.tables import notifications
from ontology.store.records.notifications import Notification, ReceiverQueue

_RETRY_SECONDS = (1, 5, 30, 120, 600, 1800, 3600)
_LONGEST_WAIT = timedelta(days=3)
_POLL_SECONDS = 15
_CLAIM_SECONDS = 3 * TIMEOUT_SECONDS  # Connecting, writing and reading may each take that long.
_CUT_SHORT = "the process ended before it answered"

_logger = logging.getLogger("ontofn.notify")


class Sender:
    """Sends what is queued for one receiver, by this process or any other, until it is stopped."""

    def __init__(self, receiver: Receiver, queue: ReceiverQueue, tidy: Callable[[], None]) -> None:
        """`tidy` is called before each look at the queue."""
        self.receiver = receiver
        self.queue = queue
        self._tidy = tidy
        self._woken = threading.Event()
        self._is_finishing = False
        self._is_stopped = False
        self._is_worth_waiting_for = True
        self._has_delivered = False
        self._has_warned = False
        self._unanswered: Notification | None = None
        # Held while the database is in use, so that it is not closed under the thread.
        self._using_database = threading.Lock()
        self._thread = threading.Thread(target=self._run, name="ontofn-notify", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def finish(self) -> None:
        """Have the thread end once nothing is due."""
        self._is_finishing = True
        self.wake()

    def stop(self, deadline: float) -> None:
        """Wait for the thread until this monotonic time, unless its receiver is known to hang."""
        while (
            self._is_worth_waiting_for and self._thread.is_alive() and time.monotonic() < deadline
        ):
            self._thread.join(0.02)
        with self._using_database, suppress(OntologyError):
            self._is_stopped = True
            if unanswered := self._unanswered:
                # Only a wait in vain shows that the receiver hangs.
                reason = NO_ANSWER if self._is_worth_waiting_for else unanswered.failure
                self._record(unanswered, Failure(reason or _CUT_SHORT))

    def problem(self) -> str | None:
        """Return why notifications are not reaching the receiver, or None."""
        try:
            self.receiver.url()
            self.receiver.key()
        except ProjectError as error:
            return str(error)
        if self.queue.database.lacks(notifications) or not (failures := self.queue.failures()):
            return None
        waiting = counted(self.queue.count(), "notification")
        return f"{listing(failures, separator='; ')}, with {waiting} waiting"

    def _run(self) -> None:
        while True:
            self._woken.clear()
            is_last_look = self._is_finishing
            pause: float = _POLL_SECONDS
            # A database that is away or read-only is reported by whoever needs it.
            with suppress(OntologyError):
                pause = self._send_all_due()
            if is_last_look:
                return
            self._woken.wait(min(pause, _POLL_SECONDS))

    def _send_all_due(self) -> float:
        """Send each notification that is due, and return the seconds until the next one is."""
        with self._using_database:
            if not self._is_stopped:
                self._tidy()
        while True:
            with self._using_database:
                notification = None if self._is_stopped else self.queue.next()
                if notification is None:
                    return _POLL_SECONDS
                if (wait := notification.due - time.time()) > 0:
                    return wait
                url, key = self._address()
                may_hang = not self._has_delivered and NO_ANSWER in self.queue.failures()
                self._is_worth_waiting_for = not may_hang
                if not self.queue.claim(notification, _CLAIM_SECONDS):
                    continue
                self._unanswered = notification
            body = body_of(notification.event, self.receiver.settings.console_url)
            failure = post(url, key, notification.id, body)
            with self._using_database:
                self._unanswered = None
                if not self._is_stopped:
                    self._record(notification, failure)

    def _address(self) -> tuple[str, bytes | None]:
        """Return the URL and the key. Without them, the queue is left to another process."""
        try:
            return self.receiver.url(), self.receiver.key()
        except ProjectError as error:
            if not self._has_warned:
                _logger.warning("Notifications for %s wait. %s", self.receiver.name, error)
            self._has_warned = True
            raise

    def _record(self, notification: Notification, failure: Failure | None) -> None:
        self._has_delivered = failure is None
        if failure is None:
            self.queue.remove(notification)
            return
        is_too_old = datetime.now(UTC) - notification.event.at > _LONGEST_WAIT
        if failure.is_final or is_too_old:
            self.queue.remove(notification)
            self._warn(failure, "It was given up")
            return
        pause = _RETRY_SECONDS[min(notification.attempts, len(_RETRY_SECONDS) - 1)]
        pause_with_jitter = max(pause, failure.retry_after) * random.uniform(1, 1.2)
        self.queue.postpone(notification, pause_with_jitter, failure.reason)
        if not notification.attempts:
            self._warn(failure, "It will be tried again")

    def _warn(self, failure: Failure, outcome: str) -> None:
        name = self.receiver.name
        _logger.warning(
            "A notification for %s was not sent: %s. %s.", name, failure.reason, outcome
        )
