"""Tells the caller of a function what its queries have missed, as for lack of a grant."""

from collections.abc import Callable
from dataclasses import replace

from functions.execution.host.supervisor import Run
from ontology.notices import collect
from ontology.store.read.reader import Reader


def run_with_notices(run_function: Callable[[], Run], snapshot: Reader) -> Run:
    """Run a function, and add its snapshot's notices to the warnings of the returned run.

    If the run failed, they are added to its error too, since the missing objects may be the cause.
    """
    earlier = len(snapshot.notices)
    run = run_function()
    notices = snapshot.notices[earlier:]
    if not notices:
        return run
    collect(notices)
    failure = run.report.failure
    if failure:
        failure = replace(failure, message="\n".join([failure.message, *notices]))
    report = replace(run.report, failure=failure, warnings=[*notices, *run.report.warnings])
    return replace(run, report=report)
