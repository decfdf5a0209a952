"""What all the requests to one server share."""

import secrets
from dataclasses import dataclass, field
from functools import cache

from functions.project import Project
from functions.serve.thread_pool import ThreadPool
from functions.tools import ToolOptions
from ontology.store.records.tokens import Sessions, Token, Tokens

_READ_THREADS = 8
_RENDER_THREADS = 2
_QUEUE_LENGTH = 1024


@dataclass(frozen=True)
class Settings:
    hosts: tuple[str, ...] = ()
    """The names by which the server may be asked for, besides loopback's."""
    origins: tuple[str, ...] = ()
    """Those of the web apps that may call it."""
    ontologies: tuple[str, ...] = ()
    """Further names for its one ontology."""
    workers: int = 8
    queue: int = 64
    tools: ToolOptions = field(default_factory=ToolOptions)


class Site:
    def __init__(self, project: Project, settings: Settings) -> None:
        self.settings = settings
        self.config = project.runtime.config
        self.tokens = Tokens(project.store.database.discreet())
        self.sessions = Sessions(self.tokens.database)
        self.sign_in_links: set[str] = set()
        """The secrets of the one-time links that have not been used."""
        self.project_of = cache(project.as_user)
        # Apart, so that slow functions hold up no read, and slow reads no sign-in.
        self.run_pool = ThreadPool(settings.workers, settings.queue)
        self.read_pool = ThreadPool(_READ_THREADS, _QUEUE_LENGTH)
        self.sign_in_pool = ThreadPool(_READ_THREADS, _QUEUE_LENGTH)
        self.render_pool = ThreadPool(_RENDER_THREADS, _QUEUE_LENGTH)

    def token_for(self, secret: str) -> Token | None:
        return self._if_current(self.tokens.find(secret))

    def session_for(self, secret: str) -> Token | None:
        return self._if_current(self.sessions.find(secret))

    def console_path(self) -> str:
        """The console's path. With no users, it signs the owner in, once."""
        if self.config.users:
            return "/"
        self.sign_in_links.add(secret := secrets.token_urlsafe(24))
        return f"/enter?once={secret}"

    def _if_current(self, token: Token | None) -> Token | None:
        """One whose user has left the project counts as revoked."""
        return token if token and token.user in (None, *self.config.users) else None
