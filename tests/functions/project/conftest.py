import pytest

from functions import Project
from helpers import copy_project, plain_sql

SETTINGS = """
users.wen.roles = ["worker"]
users.lou.roles = ["lead"]
actions.close.approvers = ["lead"]
actions.drop.approvers = ["owner"]
"""
OWN_TABLES = ("changes", "actions", "proposals", "keys", "batch_items", "batches")


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    project = Project.open(copy_project("tasks", tmp_path_factory.mktemp("tasks"), SETTINGS))
    yield project
    project.close()


@pytest.fixture
def tasks(opened):
    """Thirty open tasks of about 100 hours each, and no history."""
    for table in ("task", *(f"ontofn_{name}" for name in OWN_TABLES)):
        plain_sql(opened, f"DELETE FROM {table}")
    rows = ", ".join(f"({n}, {100 + n}, 0)" for n in range(30))
    plain_sql(opened, f"INSERT INTO task (id, hours, is_done) VALUES {rows}")
    return opened


@pytest.fixture
def every_task(tasks):
    return tasks.client.ontology.objects.Task


@pytest.fixture
def task_property(tasks):
    return tasks.type_schema("Task").cls.object_type
