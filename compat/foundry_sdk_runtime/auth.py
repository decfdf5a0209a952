"""Accepted and unused: a client always means the local project."""

from typing import Self


class _Unused:
    def __init__(self, *_values: object, **_named: object) -> None:
        """Keeps nothing, so no secret can be printed by mistake."""


class UserTokenAuth(_Unused):
    pass


class ConfidentialClientAuth(_Unused):
    def sign_in_as_service_user(self) -> Self:
        return self


class Config(_Unused):
    pass
