"""How `FoundryClient()` and `ontology_sdk`, which take no arguments, find their project."""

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
    """The newest value of this thread or task, else the newest shared one, else `default()`."""

    def __init__(self) -> None:
        self.default: Callable[[], T] = _no_project
        self._values: dict[object, T] = {}
        self._shared: list[object] = []
        self._own: ContextVar[tuple[object, ...]] = ContextVar("own_tokens", default=())

    def get(self) -> T:
        value = self.peek()
        return self.default() if value is None else value

    def peek(self) -> T | None:
        """The value, without resorting to the default."""
        for token in reversed((*self._shared, *self._own.get())):
            if (value := self._values.get(token)) is not None:
                return value
        return None

    @contextmanager
    def set_to(self, value: T, *, shared: bool = False) -> Iterator[None]:
        """Hold `value`; if `shared`, also for threads that have filled in none of their own."""
        # Tickets are withdrawn rather than reset, as projects close in any order and any thread.
        token = object()
        self._values[token] = value
        self._own.set((*(own for own in self._own.get() if own in self._values), token))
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
