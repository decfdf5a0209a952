import pytest

from functions import Project
from helpers import copy_project, empty, plain_sql, store_edits
from network import relay_to
from seaweed import environment, s3_server


@pytest.fixture(scope="module")
def empty_shop(tmp_path_factory, new_database):
    """The store's tests run on both databases."""
    settings = f'database = "{new_database()}"'
    with Project.open(copy_project("shop", tmp_path_factory.mktemp("shop"), settings)) as project:
        yield project


@pytest.fixture(scope="module")
def empty_library(tmp_path_factory, new_database):
    folder = copy_project(
        "library", tmp_path_factory.mktemp("library"), f'database = "{new_database()}"'
    )
    with Project.open(folder) as project:
        yield project


def stock_library(_client, edits):
    new = edits.objects
    shelf = new.Shelf.create(1)
    sea = new.Topic.create("sea")
    new.Topic.create("sky")
    new.Book.create(1, title="Tides", tags=["blue"], shelf=shelf).topics.add(sea)
    new.Book.create(2, title="Reefs", shelf=shelf, sequel_to_id=1).topics.add(sea)
    new.Book.create(3, title="Dunes")


@pytest.fixture
def library(empty_library):
    """Books 1 and 2 on shelf 1, and book 3. 2 is the sequel to 1, and both are about the sea."""
    empty(empty_library)
    store_edits(empty_library, stock_library)
    return empty_library


BANK_STAFF = """
[users]
tia = { roles = ["teller"] }
max = { roles = ["manager"] }
mo = { roles = ["manager"] }
ada = { roles = ["auditor"] }

[actions.lend]
approvers = ["manager", "auditor"]
"""


@pytest.fixture(scope="module")
def empty_bank(tmp_path_factory, new_database):
    settings = f'database = "{new_database()}"\n{BANK_STAFF}'
    with Project.open(copy_project("bank", tmp_path_factory.mktemp("bank"), settings)) as project:
        yield project


@pytest.fixture
def bank(empty_bank):
    """Accounts a, b and c with 100 each, an empty vault, and no history."""
    ours = ["changes", "actions", "proposals", "keys", "blobs", "turns", "batches"]
    for table in ("account", "loan", *(f"ontofn_{name}" for name in ours)):
        plain_sql(empty_bank, f"DELETE FROM {table}")
    rows = "('a', 100), ('b', 100), ('c', 100), ('vault', 0)"
    plain_sql(empty_bank, f"INSERT INTO account (id, balance) VALUES {rows}")
    return empty_bank


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    """Start an S3 server, point the environment at a relay to it, and yield the relay."""
    with (
        s3_server(tmp_path_factory.mktemp("s3")) as port,
        relay_to(port) as relay,
        pytest.MonkeyPatch.context() as patch,
    ):
        for name, value in environment(relay.port).items():
            patch.setenv(name, value)
        yield relay
