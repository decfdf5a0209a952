"""What all the requests to one server share."""

import secrets
from dataclasses import dataclass, field
from functools import cache

from functions.project import Project
from functions.serve.previews import Previews
from functions.serve.thread_pool import ThreadPool
from functions.tools import ToolOptions
from ontology.store.records.tokens import Sessions, Token, Tokens

_READ_THREADS = 8
_RENDER_THREADS = 2
_QUEUE_LENGTH = 1024


@dataclass(frozen=True)
class Settings:
    """How a server is set up, from the options of `ontofn serve`."""

    hosts: tuple[str, ...] = ()
    """The names that a request's `Host` may have, besides those of loopback."""
    origins: tuple[str, ...] = ()
    """The origins of the web apps that may call the server."""
    ontologies: tuple[str, ...] = ()
    """Further names by which a client may ask for the server's one ontology."""
    workers: int = 8
    """How many functions and actions may run at once."""
    queue: int = 64
    """How many more may wait for a worker."""
    tools: ToolOptions = field(default_factory=ToolOptions)


class Site:
    """One server's state: its settings, tokens, thread pools, and the project for each user."""

    def __init__(self, project: Project, settings: Settings) -> None:
        self.settings = settings
        self.config = project.runtime.config
        self.tokens = Tokens(project.store.database.redacting())
        self.sessions = Sessions(self.tokens.database)
        self.sign_in_links: set[str] = set()
        """The secrets of the one-time links that have not been used."""
        self.previews = Previews()
        self.project_of = cache(project.as_user)
        # Separate pools, so that slow functions delay no read, and slow reads delay no sign-in.
        self.run_pool = ThreadPool(settings.workers, settings.queue)
        self.read_pool = ThreadPool(_READ_THREADS, _QUEUE_LENGTH)
        self.sign_in_pool = ThreadPool(_READ_THREADS, _QUEUE_LENGTH)
        self.render_pool = ThreadPool(_RENDER_THREADS, _QUEUE_LENGTH)

    def token_for(self, secret: str) -> Token | None:
        """Return the valid token that has this secret, or None."""
        return self._if_current(self.tokens.find(secret))

    def session_for(self, secret: str) -> Token | None:
        """Return the token behind the console session that has this cookie, or None."""
        return self._if_current(self.sessions.find(secret))

    def console_path(self) -> str:
        """Return the path at which to open the console.

        In a project with no users, it is a new link that signs the owner in once.
        """
        if self.config.users:
            return "/"
        secret = secrets.token_urlsafe(24)
        self.sign_in_links.add(secret)
        return f"/enter?once={secret}"

    def _if_current(self, token: Token | None) -> Token | None:
        """Return the token, unless its user has left the project, which counts as revoking it."""
        return token if token and token.user in (None, *self.config.users) else None
