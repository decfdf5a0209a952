"""Runs a function on one snapshot, and makes a plan of the edits that it returns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from functions.actions.diffs.comparison import with_diffs
from functions.actions.diffs.inspector import Inspector
from functions.actions.diffs.notes import with_notes
from functions.actions.diffs.undoing import reverse_changes
from functions.actions.notices import run_with_notices
from functions.actions.outcome import Outcome
from functions.actions.parameters import recorded_parameters
from functions.actions.recorded_calls import uploads_in
from functions.actions.repairs import Repairs
from functions.actions.returned_edits import merge_edits, parse_edits, unreturned_warnings
from functions.actions.rights import undo_warnings
from functions.actions.rules import Rules
from functions.code_executor.text_values import with_text_input
from functions.code_executor.tools import failure_text, is_failure_text
from functions.documents.results.ledger import Ledger
from functions.documents.run_context import RunContext, current_run_context
from functions.execution.host.rendering import Converter
from functions.execution.host.supervisor import Run, run_job
from functions.execution.invocation.invoke import invoke
from functions.execution.invocation.nested import NestedCalls
from functions.execution.invocation.output import Output, capturing
from functions.execution.protocol.messages import Job, Report
from functions.execution.runners.resolvers import resolver_for
from functions.execution.sandbox.backend import SandboxBackend
from functions.loading.catalog import (
    AGENT_TOOLS,
    BUILT_IN_ACTIONS,
    EXECUTE,
    EXECUTE_WITH_EDITS,
    Catalog,
)
from functions.loading.config import OWNER
from functions.loading.function import Function
from ontology.client.calls import Arguments
from ontology.edits import EditRecord, as_record, as_records
from ontology.errors import (
    Conflict,
    FunctionFailed,
    LimitExceeded,
    OntologyError,
    counted,
    showing_output,
)
from ontology.history.undoing.planning import plan_undo
from ontology.plan import Plan
from ontology.progress import Track
from ontology.store.planning.planner import make_plan
from ontology.store.read.reader import Reader
from ontology.store.store import Store
from ontology.transfer.edit_source import EditSource


@dataclass(frozen=True)
class Runner:
    """Runs one user's functions, and makes plans. It commits nothing."""

    whole_catalog: Catalog
    catalog: Catalog
    """The part of the whole catalog that the user is offered."""
    rules: Rules
    store: Store
    sandbox: SandboxBackend
    """Provides the workers that run the project's code."""
    inspector: Inspector
    """Compares files, in workers that must never have run a function."""

    def call(self, name: str, arguments: Arguments) -> Outcome:
        """Call a function and return its outcome. Any edits are checked, and then discarded."""
        function = self.catalog.function_named(name)
        with self.store.snapshot() as snapshot:
            run = self._run(function, _encoded(function, arguments), snapshot)
            if run.report.failure and not run.result:
                error = run.report.failure.as_error().after_printing(run.output)
                if name != EXECUTE or not isinstance(error, FunctionFailed | LimitExceeded):
                    raise error
                return Outcome(str(failure_text(error)), run.output, [], failed=True)
            with showing_output(run.output):
                value = function.decode_result(run.result, snapshot)
            if run.report.failure or is_failure_text(function, value):
                return Outcome(value, run.output, snapshot.notices, failed=True)
            recorded = [*(as_records(value) if function.is_edit else []), *run.report.unreturned]
            notices = self._dry_run_notices(function, recorded, run.report, snapshot)
            return Outcome(value, run.output, [*notices, *run.report.warnings])

    def plan_calls(self, name: str, requests: Sequence[Arguments]) -> Plan:
        """Run the action with each set of parameters, on one snapshot, and return one plan."""
        function = self.catalog.action_named(name)
        edits_by_call: list[list[EditRecord]] = []
        output = ""
        warnings = []
        reports = []
        calls = [_encoded(function, arguments) for arguments in requests]
        with self.store.recorded_snapshot() as snapshot:
            for encoded in calls:
                run = self._run(function, encoded, snapshot)
                output += run.output
                with showing_output(output):
                    if run.report.failure:
                        raise run.report.failure.as_error()
                    warnings += [
                        *unreturned_warnings(name, run.report.unreturned),
                        *run.report.warnings,
                    ]
                    reports.append(run.report)
                    edits_by_call.append(parse_edits(run.result))
                    self.rules.check_size(name, sum(map(len, edits_by_call)))
            with showing_output(output):
                plan = self._checked_plan(name, merge_edits(edits_by_call), reports, snapshot)
        recorded = [each.decode() for each in calls]
        return replace(
            plan,
            calls=recorded,
            given_files=uploads_in(recorded, snapshot),
            parameters=recorded_parameters(requests),
            code=_code_of(function, requests),
            output=output,
            warnings=plan.warnings + warnings,
        )

    def plan_undo(self, id: str) -> Plan:
        """Return the plan that takes one applied action back."""
        with self.store.snapshot(bulk=True) as snapshot:
            reverse = partial(reverse_changes, self._own_inspector, snapshot)
            return self._compared(plan_undo(id, snapshot, reverse), snapshot)

    def rehearse(self, plan: Plan) -> None:
        """Try the plan's writes, and keep none. Data that changed meanwhile give only a warning."""
        try:
            self.store.rehearse(replace(plan, reads=()))
        except Conflict:
            plan.warnings.append("The data changed while this ran, so its commit may be refused.")

    def tracking(self, track: Track) -> "Runner":
        """Return a runner that reports its progress through the files of a plan."""
        return replace(self, inspector=replace(self.inspector, track=track))

    def plan_built_in(self, name: str, build: EditSource, parameters: Arguments) -> Plan:
        """Return the plan of a built-in action, whose edits are made in the host."""
        with self.store.snapshot(bulk=True) as snapshot:
            built = build(snapshot)
            plan = make_plan(name, map(as_record, built.edits), snapshot)
            warnings = [*built.warnings, *plan.warnings]
            plan = replace(plan, parameters=dict(parameters), warnings=warnings)
            if name in BUILT_IN_ACTIONS:
                return self._compared(plan, snapshot)
        self.rules.check_plan(plan)  # An edit sets no files, and a seed has no reviewer.
        return plan

    def _run(self, function: Function, encoded: bytes, snapshot: Reader) -> Run:
        return run_with_notices(partial(self._invoke, function, encoded, snapshot), snapshot)

    def _invoke(self, function: Function, encoded: bytes, snapshot: Reader) -> Run:
        if self.rules.is_trusted(function.name):
            return self._run_in_host(function, encoded, snapshot)
        return self._run_confined(function, encoded, snapshot)

    def _run_in_host(self, function: Function, encoded: bytes, snapshot: Reader) -> Run:
        nested = partial(self._run_nested, snapshot)
        snapshot.calls = NestedCalls(
            self.whole_catalog, snapshot, self.rules.nested_refusals, nested
        )
        configured = self.rules.dependencies(trusted=True)
        dependencies = {name: resolver_for(configured[name]) for name in function.depends_on}
        converter = Converter(self.sandbox)
        ledger = Ledger(follows_origins=self._is_repaired(function))
        run_context = RunContext(self.store.user_name or OWNER, converter, ledger)
        output = Output(self.catalog.limits.output_kb)
        with converter, current_run_context.set_to(run_context), capturing(output):
            report, result = invoke(function, encoded, snapshot, dependencies)
        return Run(report, result, output.text())

    def _run_confined(self, function: Function, encoded: bytes, snapshot: Reader) -> Run:
        catalog = self.catalog
        job = Job(
            function.name,
            catalog.view,
            catalog.withheld,
            self.rules.nested_refusals,
            self.rules.dependencies(trusted=False),
            self.store.user_name or OWNER,
            catalog.rights,
            follows_origins=self._is_repaired(function),
        )
        with self.sandbox.worker() as worker:
            return run_job(self.sandbox, worker, job, encoded, snapshot, catalog.limits)

    def _is_repaired(self, function: Function) -> bool:
        """Return whether the function's workbooks are repaired, or would be after its dry run."""
        return self.rules.repairs(EXECUTE_WITH_EDITS if function.name == EXECUTE else function.name)

    def _run_nested(self, snapshot: Reader, function: Function, encoded: bytes) -> bytes:
        """Run a query that a trusted function calls. The query itself is confined."""
        run = self._run_confined(function, encoded, snapshot)
        if run.report.failure:
            raise run.report.failure.as_error().after_printing(run.output)
        return run.result

    def _checked_plan(
        self, action: str, records: list[EditRecord], reports: Sequence[Report], snapshot: Reader
    ) -> Plan:
        """Return the plan of these edits, with its diffs, if the action's rules allow it."""
        self.rules.check_size(action, len(records))
        plan = make_plan(action, records, snapshot)
        notes = {digest: each for report in reports for digest, each in report.notes.items()}
        repairs = Repairs(reports, snapshot) if self.rules.repairs(action) else None
        if repairs:
            repairs.record_origins()
        if repairs and repairs.are_needed:
            self.rules.check_plan(plan)  # Refuse early, since the repairs are slow.
            notes |= repairs.make(plan, self._own_inspector, notes)
            plan = make_plan(action, repairs.applied_to(records), snapshot)
        plan.warnings.extend(undo_warnings(plan, snapshot.access, snapshot.schema))
        return with_notes(self._compared(plan, snapshot, repairs), notes)

    @property
    def _own_inspector(self) -> Inspector:
        return replace(self.inspector, user=self.store.user_name or OWNER)

    def _compared(self, plan: Plan, snapshot: Reader, repairs: Repairs | None = None) -> Plan:
        """Return the plan with the diffs of its files, if the action's rules allow it."""
        self.rules.check_plan(plan)  # Refuse early, since the diffs are slow.
        plan = with_diffs(plan, snapshot, self._own_inspector)
        if repairs:
            plan = repairs.judged(plan)
        if plan.diffs:
            self.rules.check_plan(plan)
        return plan

    def _dry_run_notices(
        self, function: Function, records: list[EditRecord], report: Report, snapshot: Reader
    ) -> Iterator[str]:
        """Yield notices that a call's edits were discarded, and of any problem in applying them."""
        action = function.name if function.is_edit else EXECUTE_WITH_EDITS
        if not records and not snapshot.uploads.own:
            return
        if records:
            yield (
                f"{counted(len(records), 'edit')} {'was' if len(records) == 1 else 'were'} not "
                f"applied: this was a dry run. To apply edits, use the action {action}."
            )
        try:
            plan = self._checked_plan(action, records, [report], snapshot)
            self.rehearse(plan)
        except OntologyError as error:
            yield f"Applying them would fail: {error}"
        else:
            yield from plan.warnings


def _encoded(function: Function, arguments: Arguments) -> bytes:
    """Return the arguments as the JSON from which the function's parameters are read."""
    if function.name in AGENT_TOOLS:
        arguments = with_text_input(arguments)
    return function.encode_arguments(arguments)


def _code_of(function: Function, requests: Sequence[Arguments]) -> str | None:
    """Return the code to record: the function's source, or the code that an agent gave."""
    if function.name != EXECUTE_WITH_EDITS:
        return function.source
    return "\n\n".join(str(each.get("code")) for each in requests).replace("\0", "\ufffd")
