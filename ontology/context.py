"""The current project's backend and registry.

`FoundryClient()` and the `ontology_sdk` modules are not told their project, so they look here.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Generic, TypeVar

from ontology.errors import ProjectError

if TYPE_CHECKING:
    from ontology.client.backend import Backend
    from ontology.schema.registry import Registry

T = TypeVar("T")


def _no_project() -> T:  # type: ignore[type-var]
    raise ProjectError("No project is open. Open one with `functions.Project.open(folder)`.")


class ContextValue(Generic[T]):
    """A value that can be set for one thread or task, or shared with all of them.

    The current value is the newest one set in this thread or task. Without one it is the newest
    shared value, and without that it is the result of `default()`.
    """

    def __init__(self) -> None:
        self.default: Callable[[], T] = _no_project
        self._values: dict[object, T] = {}
        self._shared: list[object] = []
        self._own: ContextVar[tuple[object, ...]] = ContextVar("own_tokens", default=())

    def get(self) -> T:
        """Return the current value, or the result of `default()` if none is set."""
        value = self.peek()
        return self.default() if value is None else value

    def peek(self) -> T | None:
        """Return the current value, or None if none is set."""
        for token in reversed((*self._shared, *self._own.get())):
            value = self._values.get(token)
            if value is not None:
                return value
        return None

    @contextmanager
    def set_to(self, value: T, *, shared: bool = False) -> Iterator[None]:
        """Make `value` current in this thread or task until the `with` block ends.

        If `shared` is true, it is also current in threads that have set no value of their own.
        """
        # `ContextVar.reset` would not do, because projects close in any order and from any thread.
        # Each value gets a token instead, which stops counting once it is removed from `_values`.
        token = object()
        self._values[token] = value
        live_tokens = [own for own in self._own.get() if own in self._values]
        self._own.set((*live_tokens, token))
        if shared:
            self._shared.append(token)
        try:
            yield
        finally:
            del self._values[token]
            if shared:
                self._shared.remove(token)


current_backend: ContextValue["Backend"] = ContextValue()
current_registry: ContextValue["Registry"] = ContextValue()
