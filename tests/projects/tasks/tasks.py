import os

from sqlalchemy.orm import Mapped, mapped_column

from functions.api import OntologyEdit, function
from ontology import Grant, Media, ObjectType
from ontology_sdk import FoundryClient


class Task(ObjectType):
    id: Mapped[int] = mapped_column(primary_key=True)
    hours: Mapped[int]
    is_done: Mapped[bool] = mapped_column(default=False)
    file: Mapped[Media | None]
    __access__ = [Grant("worker", where=lambda task, user: task.id < 10), Grant("lead")]


from ontology_sdk.ontology.object_sets import TaskObjectSet  # noqa: E402  It needs the class.


@function(edits=[Task])
def finish_all(tasks: TaskObjectSet) -> list[OntologyEdit]:
    edits = FoundryClient().ontology.edits()
    for task in tasks:
        edits.objects.Task.edit(task).is_done = True
    return edits.get_edits()


@function(edits=[Task])
def add_hour(task: Task) -> list[OntologyEdit]:
    print(os.getpid())
    edits = FoundryClient().ontology.edits()
    edits.objects.Task.edit(task).hours = task.hours + 1
    return edits.get_edits()


@function
def close(task: Task) -> list[OntologyEdit]:
    edits = FoundryClient().ontology.edits()
    edits.objects.Task.edit(task).is_done = True
    return edits.get_edits()


@function
def drop(task: Task) -> list[OntologyEdit]:
    edits = FoundryClient().ontology.edits()
    edits.objects.Task.delete(task)
    return edits.get_edits()
