"""Foundry's authentication classes. They are ignored, since a client uses the local project."""

from typing import Self


class _Unused:
    """A class that accepts any arguments and ignores them."""

    def __init__(self, *_values: object, **_named: object) -> None:
        """Discard the arguments, so that no secret can be printed by mistake."""


class UserTokenAuth(_Unused):
    """Stands in for Foundry's authentication by user token. Its arguments are ignored."""


class ConfidentialClientAuth(_Unused):
    """Stands in for Foundry's authentication by client secret. Its arguments are ignored."""

    def sign_in_as_service_user(self) -> Self:
        """Return this object. There is nothing to sign in to."""
        return self


class Config(_Unused):
    """Stands in for Foundry's connection settings. Its arguments are ignored."""
