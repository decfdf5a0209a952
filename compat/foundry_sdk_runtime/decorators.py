"""Foundry's switch for beta features."""

from contextlib import ContextDecorator, nullcontext


class AllowBetaFeatures(nullcontext[None], ContextDecorator):
    """A context manager and decorator that does nothing, since no feature needs unlocking."""
