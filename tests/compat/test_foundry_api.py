"""Code as it is written for Foundry."""

import asyncio
import importlib
from datetime import date

import pytest

from foundry_sdk_runtime.errors import PalantirRPCException
from foundry_sdk_runtime.types import ActionConfig, ActionMode, BatchActionConfig, ReturnEditsMode
from foundry_sdk_runtime.types.null_types import Empty
from functions import Project
from functions.api import Principal, Range, SingleBucket
from helpers import apply, copy_project, empty, execute, keys, python
from ontology import OntologyError
from ontology_sdk.ontology.action_types import RetitleBatchRequest

TOOLS = """
from __future__ import annotations

from books_sdk import FoundryClient, UserTokenAuth, WriteableClient
from books_sdk.ontology.object_sets import BookObjectSet
from books_sdk.ontology.objects import Book, Topic
from books_sdk.ontology.objects.book import BookApplyModifiers, Size
from books_sdk.ontology.search import BookObjectType
from books_sdk.ontology.search._topic_object_type import TopicObjectType
from foundry_sdk_runtime import AllowBetaFeatures
from functions import aliases
from functions.api import *
from functions.api import GeoPoint, Notification
from functions.sources import get_source

client = FoundryClient(auth=UserTokenAuth(token="t"), hostname="example.invalid")
GREETING = aliases.custom("greeting")


@function(api_name="booksOfSize", beta=True)
@AllowBetaFeatures()
def sized(copies: Range[Integer]) -> BookObjectSet:
    p = BookObjectType()
    return client.ontology.objects.Book.where((p.copies >= copies.min) & (Book.copies < copies.max))

@function
def about(who: Principal, size: Size) -> String:
    topics = client.ontology.objects.Topic.where(TopicObjectType.id.is_member_of(["sea"]))
    return f"{GREETING} {who.id} {size.pages} {topics.count().compute()}"

@function(api_name="byDay")
def by_day() -> TwoDimensionalAggregation[String, Double]:
    books = client.ontology.objects.Book.group_by(Book.object_type.published.by_days(1))
    return TwoDimensionalAggregation.from_osdk(books.count().compute(), "published")

@function(api_name="byCopies")
def by_copies() -> ThreeDimensionalAggregation[Boolean, Range[Integer], Integer]:
    books = client.ontology.objects.Book.group_by(Book.object_type.in_print.exact())
    result = books.group_by(Book.object_type.copies.ranges({(0, 5), (5, 9)})).count().compute()
    return ThreeDimensionalAggregation.from_osdk(result, "inPrint", "copies")

@function(edits=[Book, OntologyLinkType(Book, "topics")])
def retitle(
    book: Book, title: String = "Untitled", topic: Optional[Topic] = None
) -> list[OntologyEdit]:
    if not title:
        raise UserFacingError("It needs a title.")
    edits = client.ontology.edits()
    editable = edits.objects.Book.edit(book)
    editable.title = title
    if topic:
        editable.topics.add(topic)
    return edits.get_edits()

@function(edits=[Book])
def attach(book: Book, scan: Attachment) -> list[OntologyEdit]:
    edits = client.ontology.edits()
    edits.objects.Book.edit(book).scan = scan
    return edits.get_edits()

@function
def trusted() -> Integer:
    return client.ontology.queries.books_of_size(copies=Range(0, 9)).count().compute()

@function
def locate(point: GeoPoint | None) -> String: ...

@function
def notify() -> Notification: ...

@function(beta=True, edits=[Book])
def stage(client: WriteableClient) -> String: ...

@function(sources=["Bank"])
def rates() -> String: ...
"""
SETTINGS = """
sdk_names = ["books_sdk"]
aliases = { greeting = "Hello" }
[functions.trusted]
sandbox = false
"""
ALL_EDITS = ActionConfig(ActionMode.VALIDATE_AND_EXECUTE, ReturnEditsMode.ALL)


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    folder = copy_project("library", tmp_path_factory.mktemp("foundry"), SETTINGS)
    (folder / "tools.py").write_text(TOOLS)
    with Project.open(folder) as project:
        yield project


@pytest.fixture
def project(opened):
    empty(opened)
    apply(
        opened,
        """
        edits.objects.Topic.create("sea")
        for key, copies in ((1, 1), (2, 6), (3, 7)):
            edits.objects.Book.create(key, copies=copies, in_print=True, published="2026-01-31")
        """,
    )
    return opened


def test_foundrys_types_cross_the_sandbox(project):
    given = {"who": Principal.user("u1"), "size": {"pages": 3, "printed": date(2026, 1, 1)}}
    assert project.call("about", given) == "Hello u1 3 1.0"
    assert project.call("by_day").buckets == [SingleBucket("2026-01-31", 3.0)]
    [nested] = project.call("by_copies").buckets
    assert nested.key is True
    assert nested.buckets == [SingleBucket(Range(0, 5), 1), SingleBucket(Range(5, 9), 2)]


def test_a_query_is_called_by_its_api_name_from_anywhere(project):
    queries = project.client.ontology.queries
    assert keys(queries.books_of_size(copies=Range(min=5, max=9))) == [2, 3]
    assert queries.by_day().groups[0].value == 3
    assert queries.by_copies().groups[0].groups[1].key == Range(5, 9)
    nested = (
        "print(client.ontology.queries.books_of_size(copies={'min': 0, 'max': 2}).take(5)[0].id)"
    )
    assert execute(project, nested) == "1\n"
    assert project.call("trusted") == 3
    with pytest.raises(OntologyError, match="Did you mean 'by_day'"):
        queries.by_days()


def test_a_run_can_call_neither_an_action_nor_a_trusted_query(project):
    assert "inside a function" in execute(project, "client.ontology.actions.retitle(book=1)")
    assert "outside the sandbox" in execute(project, "client.ontology.queries.trusted()")


def test_an_action_reports_its_edits_if_asked(project):
    ontology = project.client.ontology
    assert ontology.actions.retitle(book=1, title=Empty.value).edits is None
    assert ontology.objects.Book.get(1).title == "Untitled"
    book = ontology.objects.Book.get(2)
    response = ontology.actions.retitle(action_config=ALL_EDITS, book=book, title="A", topic="sea")
    assert response.validation.result == "VALID"
    changed, linked = response.edits.edits
    assert changed.type == "modifyObject"
    assert changed.object_type == "Book"
    assert changed.primary_key == 2
    assert linked.type == "addLink"
    assert linked.link_type_api_name_ato_b == "topics"
    assert linked.b_side_object.primary_key == "sea"
    assert response.edits.modified_objects_count == 1
    assert response.edits.added_links_count == 1


def test_a_failed_validation_is_a_result_and_a_failed_function_an_error(project):
    retitle = project.client.ontology.actions.retitle
    for given, faulty in (({"book": 9}, "book"), ({"book": 1, "title": 5}, "title"), ({}, "book")):
        validation = retitle(**given).validation
        assert validation.result == validation.validation_result == "INVALID"
        assert [n for n, each in validation.parameters.items() if each.result != "VALID"] == [
            faulty
        ]
    with pytest.raises(PalantirRPCException) as raised:
        retitle(book=1, title="")
    assert raised.value.name == "FunctionEncounteredUserFacingError"
    checking = ActionConfig(mode=ActionMode.VALIDATE_ONLY)
    assert retitle(action_config=checking, book=1).validation.result == "VALID"
    assert project.client.ontology.objects.Book.get(1).title is None


def test_a_batch_is_all_or_nothing(project):
    ontology = project.client.ontology
    failures = {9: "ActionParameterObjectNotFound", 1: "ActionContainsDuplicateEdits"}
    for key, name in failures.items():
        with pytest.raises(OntologyError) as raised:
            ontology.batch_actions.retitle(requests=[RetitleBatchRequest(book=n) for n in (1, key)])
        assert raised.value.name == name
    assert ontology.objects.Book.get(1).title is None
    response = ontology.batch_actions.retitle(
        batch_action_config=BatchActionConfig(return_edits=ReturnEditsMode.ALL),
        requests=[RetitleBatchRequest(book=key, title=f"#{key}") for key in (1, 2)],
    )
    assert response.edits.modified_objects_count == 2


def test_an_attachment_is_uploaded_and_given_to_an_action(project, tmp_path):
    ontology = project.client.ontology
    (tmp_path / "a").write_bytes(b"scan")
    ontology.actions.attach(book=1, scan=ontology.attachments.upload(tmp_path / "a", "scan.pdf"))
    scan = ontology.objects.Book.get(1).scan
    assert scan.read().read() == b"scan"
    assert scan.get_metadata().filename == "scan.pdf"
    upload = asyncio.run(ontology.media.async_upload_media(b"x", "x.txt"))
    assert upload.get_media_metadata().size_bytes == 1


@pytest.mark.parametrize("name", ["locate", "notify", "stage", "rates"])
def test_a_function_that_needs_a_missing_feature_says_so_and_spoils_no_other(project, name):
    with pytest.raises(OntologyError, match="not supported by ontofn"):
        project.call(name)


@pytest.mark.parametrize(
    "code",
    [
        "client.ontology.staged_writes()",
        "client.foundry_sdk",
        "from foundry_sdk_runtime.vector import Vector; Vector([1])",
        "from foundry_sdk_runtime.context_vars import FOUNDRY_TOKEN; FOUNDRY_TOKEN.get()",
        "from functions.sources import get_source; get_source('a')",
    ],
)
def test_using_a_missing_feature_says_so(project, code):
    assert "not supported by ontofn" in execute(project, code)


def test_the_sdks_other_name_is_the_same_package_and_works_in_a_script(project):
    assert importlib.import_module("books_sdk.types").ActionConfig is ActionConfig
    with pytest.raises(ImportError):
        importlib.import_module("books_sdk.ontology.objects.unicorn")
    script = """
        import functions.api
        from books_sdk import FoundryClient
        print(FoundryClient().ontology.queries.trusted())
    """
    assert python(script, cwd=project.folder).stdout == "3\n"
