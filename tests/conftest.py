import gc
import os
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import settings

from cluster import programs, scratch_cluster
from functions import Project
from functions.execution.sandbox import processes
from helpers import (
    ROOT,
    command,
    copy_project,
    empty,
    missing,
    store_edits,
    write_project,
)
from preloading import sandbox_command

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

gc.set_threshold(50_000)  # At the default of 700, collecting takes 7% of this process's time.

for name in ("ONTOFN_PROJECT", "ONTOFN_DATABASE", "ONTOFN_MEDIA"):
    os.environ.pop(name, None)
os.environ["PYTEST_ADDOPTS"] = "-p no:schemathesis"  # For the tests that run pytest themselves.


# These run first, in this order, so that the short files can even out the cores at the end.
SLOW_PATHS = [
    "tests/test_manual.py",
    "tests/functions/documents/test_validity.py",
    "tests/functions/execution",
    "tests/functions/serve",
    "tests/ontology/store/test_serializable.py",
    "tests/ontology/store/test_compiler.py",
    "tests/functions/batches",
    "tests/functions/loading",
    "tests/functions/tools",
    "tests/ontology/store/test_state_machine.py",
    "tests/ontology/store/test_blob_stores.py",
    "tests/ontology/maintenance",
    "tests/functions/actions/test_document_plans.py",
    "tests/test_packaging.py",
]


def place_in_queue(item):
    """Return the index of the test's entry in `SLOW_PATHS`, or one past the last."""
    for place, path in enumerate(SLOW_PATHS):
        if item.path.is_relative_to(ROOT / path):
            return place
    return len(SLOW_PATHS)


@pytest.hookimpl(tryfirst=True)  # Before `-m` selects by marker.
def pytest_collection_modifyitems(items):
    items.sort(key=place_in_queue)
    for item in items:
        if place_in_queue(item) < len(SLOW_PATHS) or "new_postgres_database" in item.fixturenames:
            item.add_marker("slow")


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_xdist_auto_num_workers():
    """Run one process more than there are cores, since many tests wait for a deadline."""
    return (yield) + 1


def pytest_collection_finish():
    gc.freeze()  # Otherwise every full collection would walk through all the imported libraries.


@pytest.fixture(scope="module", autouse=True)
def preloaded_sandboxes(request):
    """Spare sandboxes their imports, except in the tests of the sandbox itself."""
    with pytest.MonkeyPatch.context() as patch:
        if request.path.name not in ("test_sandbox.py", "test_limits.py"):
            patch.setattr(processes, "python_command", sandbox_command)
        yield


@pytest.fixture(scope="session")
def new_postgres_database():
    """Start PostgreSQL, and yield a function that returns the URL of a new, empty database."""
    if programs() is None:
        missing("PostgreSQL is not installed")
    with scratch_cluster() as new_database:
        yield new_database


@pytest.fixture(
    scope="module", params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)]
)
def new_database(request):
    """Run a test on both databases. Each call of the result returns an empty database's URL."""
    if request.param == "sqlite":
        return lambda: "sqlite:///ontofn.db"
    return request.getfixturevalue("new_postgres_database")


@pytest.fixture
def database_url(new_database):
    return new_database()


@pytest.fixture
def make_project(tmp_path):
    """Yield a function that writes a project, as `write_project` does, and opens it."""
    with ExitStack() as opened:
        yield lambda *modules, **named: opened.enter_context(
            Project.open(write_project(tmp_path / "project", *modules, **named))
        )


@pytest.fixture(scope="module")
def empty_shop(tmp_path_factory):
    with Project.open(copy_project("shop", tmp_path_factory.mktemp("shop"))) as project:
        yield project


def stock_shop(client, edits):
    new = edits.objects
    new.Customer.create("acme", name="Acme")
    new.Customer.create("bolt", name="Bolt")
    file = client.ontology.media.upload_media(b"terms", "terms.txt")
    new.Contract.create("c-1", region="EU", margin="9.5", customer_id="acme", file=file)
    new.Contract.create("c-2", region="US", margin="10.25", customer_id="acme")
    new.Contract.create("c-3", region="EU")


@pytest.fixture
def shop(empty_shop):
    """Two customers and three contracts. A module's tests share the project, to save time."""
    empty(empty_shop)
    store_edits(empty_shop, stock_shop)
    return empty_shop


@pytest.fixture(scope="module")
def demo_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    assert command("init", folder, "--demo").exit_code == 0
    return folder


def real_files(name):
    """Return a folder of real Office files, which are not part of the project, or skip the test."""
    parent = os.environ.get("ONTOFN_REAL_FILES")
    if not parent or not Path(parent, name).is_dir():
        pytest.skip(f"set ONTOFN_REAL_FILES to a folder that holds real Office files in {name}/")
    return Path(parent, name)


@pytest.fixture(scope="session")
def corpus():
    """A folder of files that Office saved."""
    folder = os.environ.get("ONTOFN_CORPUS")
    return Path(folder) if folder else real_files("corpus")


@pytest.fixture(scope="session")
def workbook_edits():
    """A folder of workbooks that people edited, as NAME-before.xlsx and NAME-after.xlsx."""
    return real_files("workbook-edits")


@pytest.fixture(scope="session")
def word_revisions():
    """A folder of Word files with tracked changes, and of several versions of one document."""
    return real_files("word-revisions")
