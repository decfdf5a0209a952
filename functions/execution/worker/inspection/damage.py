"""Finds the new problems of a stored file, and which of its damage the action's code made."""

from collections.abc import Sequence
from contextlib import suppress

from functions.documents.addresses import WHOLE_FILE
from functions.documents.checking import new_problems
from functions.documents.problems import Problem
from functions.execution.protocol.inspection import InspectionRequest
from functions.execution.worker.inspection.versions import Version
from ontology.errors import OntologyError
from ontology.plan import FileProblem


def problems_of(
    new: Version, old: Version | None, inputs: Sequence[Version], request: InspectionRequest
) -> list[FileProblem]:
    """Return the problems that `old` did not have, the gravest first.

    `inputs` are the other files that the code read. Damage that one of them has is not the code's.
    """
    new.fetch()  # A file that cannot be fetched must not pass for one without problems.
    if new.fault:
        by_code = _is_unreadable_by_code(new, old, inputs, request)
        return [FileProblem(str(WHOLE_FILE), new.fault, "damage", by_code)]
    found = _problems_since(new, old, request)
    made = {each for each in found if each.severity == "damage" and request.is_written_by_code}
    for origin in inputs:
        if made and new.is_same_kind(origin):
            with suppress(OntologyError):
                made &= set(_problems_since(new, origin, request))
    found.sort(key=lambda each: (each not in made, each.severity != "damage"))
    return [FileProblem(x.address, x.message, x.severity, x in made) for x in found]


def _problems_since(new: Version, old: Version | None, request: InspectionRequest) -> list[Problem]:
    if new.package is None:
        return []
    earlier = old.package if old and new.is_same_kind(old) else None
    return new_problems(
        new.package, earlier, is_beside_diff=True, may_be_template=not request.is_from_code
    )


def _is_unreadable_by_code(
    new: Version, old: Version | None, inputs: Sequence[Version], request: InspectionRequest
) -> bool:
    """Return whether the code is to blame for storing a file that does not open.

    It is if it puts the file in place of one that opens, wherever it got it from. It also is if it
    wrote the file, unless that is a mere copy, or nothing suggests that it ever was an Office file.
    """
    if request.is_from_code and old and old.package:
        return True
    origins = [old, *inputs] if old else inputs
    if not request.is_written_by_code or any(x.sha256 == new.sha256 and x.fault for x in origins):
        return False
    return new.fetch().startswith(b"PK\3\4") or any(each.package for each in inputs)
