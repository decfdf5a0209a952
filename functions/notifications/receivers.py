"""A receiver of notifications, with the address and the secret that the environment may hold."""

import base64
import binascii
import hashlib
import json
import os
from dataclasses import dataclass

from functions.loading.config import NotifySettings, is_web_address
from ontology.errors import ProjectError


@dataclass(frozen=True)
class Receiver:
    """One `[[notify]]` table. A webhook's URL is a secret, so no message or table holds it."""

    number: int
    settings: NotifySettings

    @property
    def name(self) -> str:
        return f"[[notify]] number {self.number}"

    @property
    def id(self) -> str:
        """What its notifications are queued under. It does not depend on the environment."""
        settings = self.settings
        written = json.dumps([settings.url, settings.url_env, settings.secret_env])
        return hashlib.sha256(written.encode()).hexdigest()

    def url(self) -> str:
        """Return its address. Raise `ProjectError` if the environment does not give one."""
        name = self.settings.url_env
        url = _variable(name) if name else str(self.settings.url)
        if not is_web_address(url):
            raise ProjectError(f"{name} must hold an address that starts with https:// or http://.")
        return url

    def key(self) -> bytes | None:
        """Return the key that signs its notifications, or None if they are not to be signed."""
        if (name := self.settings.secret_env) is None:
            return None
        encoded = _variable(name).removeprefix("whsec_").rstrip("=")
        try:
            key = base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)
        except (binascii.Error, ValueError):
            key = b""
        if not key:
            raise ProjectError(
                f"{name} must hold a key in base64, which may start with whsec_. "
                "`openssl rand -base64 32` makes one."
            )
        return key


def _variable(name: str) -> str:
    if not (value := os.environ.get(name, "").strip()):
        raise ProjectError(f"The environment variable {name} is not set.")
    return value
