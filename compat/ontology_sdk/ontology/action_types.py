"""Exports a request class for each action, such as `MoveBatchRequest` for `move`."""

from functools import cache
from types import SimpleNamespace


class BatchRequest(SimpleNamespace):
    """The parameters of one call in `batch_actions`. They are checked when it is applied."""


@cache
def __getattr__(name: str) -> type[BatchRequest]:
    if not name.endswith("BatchRequest"):
        raise AttributeError(name)
    return type(name, (BatchRequest,), {})
