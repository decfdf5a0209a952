"""Finds what is wrong in an Office file, and which of that is new since an earlier version."""

from functions.documents.addresses import WHOLE_FILE
from functions.documents.errors import UnreadableFile
from functions.documents.files import File
from functions.documents.opc.package import Package
from functions.documents.opening import open_package
from functions.documents.problems import Problem
from functions.documents.soundness import check_sound


def check(file: File) -> list[Problem]:
    """Return the problems of an Office file, each with `.address`, `.message` and `.severity`."""
    return new_problems(open_package(file), None)


def new_problems(new: Package, old: Package | None) -> list[Problem]:
    """Return the problems of `new` that `old` did not have. Without `old`, return them all."""
    try:
        check_sound(new, old)
    except UnreadableFile as error:
        return [Problem(WHOLE_FILE, str(error), "damage")]
    return []
