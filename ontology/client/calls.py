"""What a client needs in order to call a project's queries and actions. `functions` provides it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ontology.errors import Refused

if TYPE_CHECKING:
    from ontology.plan import Change

Arguments = Mapping[str, Any]


class Calls(ABC):
    """As they are inside a run, where only queries may be called."""

    @abstractmethod
    def queries(self) -> Mapping[str, str]:
        """The function for each name under which it is a query."""

    @abstractmethod
    def query(self, function: str, arguments: Arguments) -> Any: ...

    def actions(self) -> Mapping[str, Mapping[str, bool]]:
        """Each action's parameters, and whether each is required."""
        raise _inside_a_run()

    def act(self, action: str, requests: Sequence[Arguments], *, apply: bool) -> Sequence[Change]:
        raise _inside_a_run()


def _inside_a_run() -> Refused:
    return Refused(
        "An action cannot be applied from inside a function, whose only effect is the edits that "
        "it returns. Record the changes in client.ontology.edits() instead."
    )
