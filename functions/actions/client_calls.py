"""The queries and actions that `project.client` offers outside a run."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from functions.actions.operations import CallAction, Operation
from functions.loading.catalog import Catalog, queries_in
from ontology.client.calls import Arguments, Calls
from ontology.errors import AwaitingApproval
from ontology.plan import Change, Plan, Receipt


@dataclass(frozen=True)
class ProjectCalls(Calls):
    """Runs the calls that a script makes through `client.ontology.queries` and `actions`."""

    catalog: Catalog
    call: Callable[[str, Arguments], Any]
    preview: Callable[[Operation], Plan]
    submit: Callable[[Operation], Receipt]

    def queries(self) -> Mapping[str, str]:
        return queries_in(self.catalog)

    def query(self, function: str, arguments: Arguments) -> Any:
        return self.call(function, arguments)

    def actions(self) -> Mapping[str, Mapping[str, bool]]:
        return {name: each.required for name, each in self.catalog.actions.items()}

    def run_action(
        self, action: str, requests: Sequence[Arguments], *, apply: bool
    ) -> Sequence[Change]:
        operation = CallAction(action, requests)
        if not apply:
            return self.preview(operation).changes
        receipt = self.submit(operation)
        if receipt.status == "proposed":
            raise AwaitingApproval(
                f"Nothing was applied yet: the proposal {receipt.id} needs approval."
            )
        return receipt.changes
