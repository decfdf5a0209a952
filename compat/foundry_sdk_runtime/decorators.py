from contextlib import ContextDecorator, nullcontext


class AllowBetaFeatures(nullcontext[None], ContextDecorator):
    """No feature needs unlocking here."""
