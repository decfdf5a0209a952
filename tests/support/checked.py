"""Builds files that have one fault, and says what `documents.check` finds in them."""

import warnings
from io import BytesIO
from zipfile import ZipFile

from functions import documents
from functions.documents.checking import new_problems
from functions.documents.opening import open_package
from office_files import parts


def zipped(entries):
    """Return a zip of (name, content) pairs, even if a name is repeated."""
    with warnings.catch_warnings(action="ignore"), ZipFile(buffer := BytesIO(), "w") as archive:
        for name, content in entries:
            archive.writestr(name, content)
    return buffer.getvalue()


def with_parts(data, changes):
    """Return a file with some parts added or replaced. None removes a part."""
    contents = parts(data) | changes
    return zipped((name, content) for name, content in contents.items() if content is not None)


def introduced(original, edited):
    """Return the problems that a plan would show for an edit."""
    return new_problems(open_package(edited), open_package(original))


def assert_one_problem(file, severity, address, words):
    """Assert that `check` finds just one problem, whose message holds some words."""
    problems = documents.check(file)
    assert len(problems) == 1, problems
    assert words in problems[0].message
    assert problems[0].severity == severity
    assert problems[0].address == address
