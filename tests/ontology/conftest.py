import pytest

from functions import Project
from helpers import copy_project


@pytest.fixture(scope="module")
def empty_shop(tmp_path_factory, new_database):
    """The store's tests run on both databases."""
    settings = f'database = "{new_database()}"'
    with Project.open(copy_project("shop", tmp_path_factory.mktemp("shop"), settings)) as project:
        yield project
