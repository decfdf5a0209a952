"""Runs a function on one snapshot, and makes a plan of the edits that it returns."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

from pydantic import ValidationError

from functions.actions.diffs import with_diffs
from functions.actions.notices import run_with_notices
from functions.actions.rights import beyond_undoing
from functions.actions.rules import Rules
from functions.code_executor.text_values import with_text_input
from functions.code_executor.tools import failure_text, own_tool_failed
from functions.documents.files import RunContext, current_run_context
from functions.execution.host.rendering import render_pages
from functions.execution.host.supervisor import Run, run_job
from functions.execution.invocation.invoke import invoke
from functions.execution.invocation.nested import NestedCalls
from functions.execution.invocation.output import Output, capturing
from functions.execution.protocol.messages import Job
from functions.execution.runners.resolvers import resolver_for
from functions.execution.sandbox.backend import SandboxBackend
from functions.loading.catalog import AGENT_TOOLS, EXECUTE, EXECUTE_WITH_EDITS, UPLOAD, Catalog
from functions.loading.function import Function
from functions.loading.value_limits import check_parameters
from functions.present.json_data import to_json_data
from ontology.client.calls import Arguments
from ontology.edits import EditRecord, as_record, as_records, edit_records
from ontology.errors import (
    Conflict,
    DuplicateEdits,
    FunctionFailed,
    InvalidEdits,
    LimitExceeded,
    OntologyError,
    brief,
    counted,
    listing,
    showing_output,
)
from ontology.history.undo import UNDO, plan_undo
from ontology.plan import Plan
from ontology.store.planning.planner import make_plan
from ontology.store.read.reader import Reader
from ontology.store.store import Store
from ontology.transfer.edit_source import EditSource


@dataclass(frozen=True)
class Outcome:
    """What calling a function gave. Nothing has been changed."""

    value: Any
    output: str
    notices: list[str]
    """What the caller should know besides, such as that edits were left unapplied."""
    failed: bool = False
    """Whether the value describes a failure, as `execute_code`'s can."""

    @property
    def other_output(self) -> str:
        """What was printed, unless the value already shows it."""
        text, printed = self.value if isinstance(self.value, str) else "", self.output.rstrip()
        shown = text.rstrip() == printed or (self.failed and text.endswith(f"\n{printed}"))
        return "" if shown else self.output


class Runner:
    def __init__(
        self, whole: Catalog, catalog: Catalog, rules: Rules, store: Store, sandbox: SandboxBackend
    ) -> None:
        """`catalog` is the part of the `whole` one that the user is offered."""
        self._user = store.user.name if store.user else "owner"
        self._whole = whole
        self._catalog = catalog
        self._refusals = rules.nested_refusals()
        self._rules = rules
        self._store = store
        self._sandbox = self._inspector = sandbox

    def on(self, sandbox: SandboxBackend, inspector: SandboxBackend) -> Self:
        """The same, with its workers from these: one for code, and one for diffs."""
        twin = copy(self)
        twin._sandbox, twin._inspector = sandbox, inspector
        return twin

    def call(self, name: str, arguments: Arguments) -> Outcome:
        function = self._catalog.function_named(name)
        with self._store.snapshot() as snapshot:
            run = self._run(function, arguments, snapshot)
            if run.report.failure and not run.result:
                error = run.report.failure.as_error().after_printing(run.output)
                if name != EXECUTE or not isinstance(error, FunctionFailed | LimitExceeded):
                    raise error
                return Outcome(str(failure_text(error)), run.output, [], failed=True)
            with showing_output(run.output):
                value = function.decode_result(run.result, snapshot)
            if run.report.failure or own_tool_failed(function, value):
                return Outcome(value, run.output, snapshot.notices, failed=True)
            recorded = [*(as_records(value) if function.is_edit else []), *run.report.unreturned]
            notices = [*self._unapplied(function, recorded, snapshot), *run.report.warnings]
            return Outcome(value, run.output, notices)

    def plan(self, name: str, requests: Sequence[Arguments]) -> Plan:
        """One plan for all the calls, which run on one snapshot."""
        function = self._catalog.action_named(name)
        batch: list[list[EditRecord]] = []
        output, warnings = "", []
        with self._store.recorded_snapshot() as snapshot:
            for arguments in requests:
                run = self._run(function, arguments, snapshot)
                with showing_output(output := output + run.output):
                    if run.report.failure:
                        raise run.report.failure.as_error()
                    warnings += [*_left_behind(name, run.report.unreturned), *run.report.warnings]
                    batch.append(_records_in(run.result))
                    self._rules.check_size(name, sum(map(len, batch)))
            with showing_output(output):
                plan = self._checked_plan(name, _merged(batch), snapshot)
        return replace(
            plan,
            parameters=recorded_parameters(requests),
            code=_code_of(function, requests),
            output=output,
            warnings=plan.warnings + warnings,
        )

    def plan_undo(self, id: str) -> Plan:
        self._catalog.check_offered(UNDO)
        with self._store.snapshot(bulk=True) as snapshot:
            plan = plan_undo(id, snapshot)
        self._rules.check_plan(plan)
        return plan

    def rehearse(self, plan: Plan) -> None:
        """That the data have moved on is no fault of a plan's, so it is only a warning here."""
        try:
            self._store.rehearse(replace(plan, reads=()))
        except Conflict:
            plan.warnings.append("The data changed while this ran, so its commit may be refused.")

    def plan_built_in(self, name: str, build: EditSource, parameters: Arguments) -> Plan:
        """The plan of an action of our own, whose edits are built in the host."""
        self._catalog.check_offered(name)
        with self._store.snapshot(bulk=True) as snapshot:
            batch = build(snapshot)
            plan = make_plan(name, map(as_record, batch.edits), snapshot)
            if name == UPLOAD:
                plan = with_diffs(plan, snapshot, self._inspector, self._catalog.limits)
        self._rules.check_plan(plan)
        return replace(
            plan, parameters=dict(parameters), warnings=[*batch.warnings, *plan.warnings]
        )

    def _run(self, function: Function, arguments: Arguments, snapshot: Reader) -> Run:
        return run_with_notices(partial(self._invoke, function, arguments, snapshot), snapshot)

    def _invoke(self, function: Function, arguments: Arguments, snapshot: Reader) -> Run:
        is_tool = function.name in AGENT_TOOLS
        encoded = function.encode_arguments(with_text_input(arguments) if is_tool else arguments)
        if not self._rules.is_trusted(function.name):
            return self._run_confined(function, encoded, snapshot)
        nested = partial(self._run_nested, snapshot)
        snapshot.calls = NestedCalls(self._whole, snapshot, self._refusals, nested)
        configured = self._rules.dependencies(trusted=True)
        dependencies = {name: resolver_for(configured[name]) for name in function.depends_on}
        run_context = RunContext(self._user, partial(render_pages, self._sandbox))
        with (
            current_run_context.set_to(run_context),
            capturing(output := Output(self._catalog.limits.output_kb)),
        ):
            report, result = invoke(function, encoded, snapshot, dependencies)
        return Run(report, result, output.text())

    def _run_confined(self, function: Function, encoded: bytes, snapshot: Reader) -> Run:
        catalog = self._catalog
        job = Job(
            function.name,
            catalog.view,
            catalog.withheld,
            self._refusals,
            self._rules.dependencies(trusted=False),
            self._user,
            catalog.rights,
        )
        with self._sandbox.worker() as worker:
            return run_job(self._sandbox, worker, job, encoded, snapshot, catalog.limits)

    def _run_nested(self, snapshot: Reader, function: Function, encoded: bytes) -> bytes:
        """A query is confined, even when a trusted function calls it."""
        run = self._run_confined(function, encoded, snapshot)
        if run.report.failure:
            raise run.report.failure.as_error().after_printing(run.output)
        return run.result

    def _checked_plan(self, action: str, records: list[EditRecord], snapshot: Reader) -> Plan:
        self._rules.check_size(action, len(records))
        plan = make_plan(action, records, snapshot)
        self._rules.check_plan(plan)  # Before the slower work too.
        plan.warnings.extend(beyond_undoing(plan, snapshot.access, snapshot.schema))
        plan = with_diffs(plan, snapshot, self._inspector, self._catalog.limits)
        if plan.diffs:
            self._rules.check_plan(plan)
        return plan

    def _unapplied(
        self, function: Function, records: list[EditRecord], snapshot: Reader
    ) -> Iterator[str]:
        """Say that a call's edits were discarded, and what applying them would run into."""
        action = function.name if function.is_edit else EXECUTE_WITH_EDITS
        if not records and not snapshot.uploads.own:
            return
        if records:
            yield (
                f"{counted(len(records), 'edit')} {'was' if len(records) == 1 else 'were'} not "
                f"applied: this was a dry run. To apply edits, use the action {action}."
            )
        try:
            plan = self._checked_plan(action, records, snapshot)
            self.rehearse(plan)
        except OntologyError as error:
            yield f"Applying them would fail: {error}"
        else:
            yield from plan.warnings


def recorded_parameters(requests: Sequence[Arguments]) -> dict[str, Any]:
    for arguments in requests:
        check_parameters(arguments)
    given = requests[0] if len(requests) == 1 else {"requests": requests}
    return to_json_data(given, objects_as_keys=True)  # type: ignore[no-any-return]


def _code_of(function: Function, requests: Sequence[Arguments]) -> str | None:
    if function.name != EXECUTE_WITH_EDITS:
        return function.source
    return "\n\n".join(str(each.get("code")) for each in requests).replace("\0", "\ufffd")


def _records_in(result: bytes) -> list[EditRecord]:
    try:
        return edit_records.validate_json(result)
    except ValidationError:
        raise FunctionFailed("The function's result is not a list of edits.") from None


def _merged(batch: list[list[EditRecord]]) -> list[EditRecord]:
    """Each call saw the same data, so a second edit of an object would undo the first."""
    editors: dict[tuple[str, str], int] = {}
    for number, records in enumerate(batch, 1) if len(batch) > 1 else ():
        for kind, type_name, key, _ in records:
            is_link = kind in ("link", "unlink")
            if (
                not is_link
                and (first := editors.setdefault((type_name, str(key)), number)) != number
            ):
                raise DuplicateEdits(
                    f"Requests {first} and {number} both change {type_name} {brief(key)}, so "
                    "nothing was changed. Put them in separate batches."
                )
    return [record for records in batch for record in records]


def _left_behind(action: str, unreturned: list[EditRecord]) -> list[str]:
    """A function may mean to discard a container. An agent's code never does."""
    if not unreturned:
        return []
    objects = listing([f"{type_name} {brief(key)}" for _, type_name, key, _ in unreturned])
    found = f"{counted(len(unreturned), 'edit')} ({objects}) went into an edits container that"
    if action != EXECUTE_WITH_EDITS:
        return [f"{found} {action} did not return, and will not be applied."]
    raise InvalidEdits(
        f"{found} was not returned, so nothing was changed. Write `edits = "
        "client.ontology.edits()` once, outside any loop or function, and use only that one."
    )
