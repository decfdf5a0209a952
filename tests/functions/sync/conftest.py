import pytest

from shared_folder import open_share


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    with open_share(tmp_path_factory.mktemp("sync")) as share:
        yield share


@pytest.fixture
def share(opened):
    """A project on SQLite with an empty live folder. A module's tests share it, to save time."""
    return opened.reset()
