"""The project that the HTTP and confirmation tests share."""

import pytest

from functions import Project
from helpers import write_project
from memos import MEMO_TOOLS, MEMOS, TEAM


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    folder = write_project(tmp_path_factory.mktemp("team"), MEMOS, MEMO_TOOLS, TEAM)
    with Project.open(folder) as project:
        yield project
