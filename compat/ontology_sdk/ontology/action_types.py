"""`MoveBatchRequest`, and so on for each action."""

from functools import cache
from types import SimpleNamespace


class BatchRequest(SimpleNamespace):
    """The parameters of one call. They are checked when the batch is applied."""


@cache
def __getattr__(name: str) -> type[BatchRequest]:
    if not name.endswith("BatchRequest"):
        raise AttributeError(name)
    return type(name, (BatchRequest,), {})
