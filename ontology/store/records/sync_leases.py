"""The lease that lets one process at a time sync a live folder."""

import os
import secrets
import socket
import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import IntegrityError

from ontology.errors import SyncBusy
from ontology.store.db.database import Contention
from ontology.store.db.tables import sync_leases as leases

LEASE_SECONDS = 60


@dataclass(frozen=True)
class Lease:
    """One attempt to hold the lease on a type's folder. Each method needs a write transaction."""

    type: str
    holder: str = field(default_factory=lambda: secrets.token_hex(8))

    def take(self, connection: sa.Connection) -> bool:
        """Take the lease unless a living process holds it, and return whether it was taken."""
        of_type = leases.c.type == self.type
        if held := connection.execute(sa.select(leases).where(of_type)).first():
            if _is_in_force(held):
                return False
            connection.execute(leases.delete().where(of_type))
        row = {
            "type": self.type,
            "holder": self.holder,
            "host": _process_space(),
            "pid": os.getpid(),
            "expires": time.time() + LEASE_SECONDS,
            "is_wanted": bool(held and held.is_wanted),
        }
        try:
            connection.execute(leases.insert(), row)
        except IntegrityError:
            raise Contention("Another sync got in first. Try again.") from None
        return True

    def ask_for_another_round(self, connection: sa.Connection) -> None:
        """Have the present holder look for the project's changes again before it leaves."""
        connection.execute(leases.update().where(leases.c.type == self.type).values(is_wanted=True))

    def renew(self, connection: sa.Connection) -> None:
        """Extend the lease, or raise `SyncBusy` if another process has taken it over."""
        renewal = leases.update().where(*self._is_own).values(expires=time.time() + LEASE_SECONDS)
        if not connection.execute(renewal).rowcount:
            raise SyncBusy(
                f"Another process took over the sync of {self.type}, since this one had stalled. "
                "Nothing is lost: that process goes on from here."
            )

    def take_request(self, connection: sa.Connection) -> bool:
        """Return whether another round was asked for, and clear the request."""
        cleared = leases.update().where(*self._is_own, leases.c.is_wanted).values(is_wanted=False)
        return bool(connection.execute(cleared).rowcount)

    def release(self, connection: sa.Connection) -> None:
        connection.execute(leases.delete().where(*self._is_own))

    @property
    def _is_own(self) -> list[sa.ColumnElement[bool]]:
        return [leases.c.type == self.type, leases.c.holder == self.holder]


def _is_in_force(lease: sa.Row[Any]) -> bool:
    if lease.expires < time.time():
        return False
    return lease.host != _process_space() or _is_running(lease.pid)


@cache
def _process_space() -> str:
    """Return a name for the processes whose ids this one shares, on its host and in a container."""
    namespace = ""
    with suppress(OSError):
        namespace = str(Path("/proc/self/ns/pid").readlink())
    return f"{socket.gethostname()} {namespace}".strip()


def _is_running(pid: int) -> bool:
    """Return whether a process exists and, where that can be told, has not ended unreaped."""
    try:
        os.kill(pid, 0)  # This sends no signal.
        return not Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].startswith(b" Z")
    except ProcessLookupError:
        return False
    except OSError:  # It is another user's, or this system has no /proc.
        return True
