"""The interface through which a client calls a project's queries and actions.

The `functions` package implements it, because `ontology` cannot import that package.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ontology.errors import Refused

if TYPE_CHECKING:
    from ontology.plan import Change

Arguments = Mapping[str, Any]


class Calls(ABC):
    """Calls a project's queries and actions for a client.

    By default the action methods raise `Refused`, because code inside a function may only call
    queries. The implementation for use outside a function overrides them.
    """

    @abstractmethod
    def queries(self) -> Mapping[str, str]:
        """Return a mapping from each name that a query can be called by to its function's name."""

    @abstractmethod
    def query(self, function: str, arguments: Arguments) -> Any:
        """Call a query function and return its result."""

    def actions(self) -> Mapping[str, Mapping[str, bool]]:
        """Return, for each action, its parameter names and whether each one is required."""
        raise _inside_a_run()

    def run_action(
        self, action: str, requests: Sequence[Arguments], *, apply: bool
    ) -> Sequence[Change]:
        """Run an action once for each set of arguments, and return the changes.

        The changes are committed together if `apply` is true, and are only previewed otherwise.
        """
        raise _inside_a_run()


def _inside_a_run() -> Refused:
    return Refused(
        "An action cannot be applied from inside a function, whose only effect is the edits that "
        "it returns. Record the changes in client.ontology.edits() instead."
    )
