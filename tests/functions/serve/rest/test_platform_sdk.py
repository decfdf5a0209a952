"""Palantir's own Python client, which validates every reply against its models."""

import foundry_sdk
import pytest

from serving import API

ONTOLOGY = "ontofn"
BOOKS = {"type": "base", "objectType": "Book"}


def connect(server, user=None, token=None):
    auth = foundry_sdk.UserTokenAuth(token or server.token(user))
    config = foundry_sdk.Config(scheme="http")
    return foundry_sdk.FoundryClient(auth, server.url.removeprefix("http://"), config).ontologies


@pytest.fixture
def library(library_server):
    return connect(library_server)


@pytest.fixture
def store(shop_server):
    return connect(shop_server)


def keys(objects):
    return [each["__primaryKey"] for each in objects]


def where(type, field, value):
    return {"type": type, "field": field, "value": value}


def test_metadata_describes_types_links_actions_and_queries(library):
    [listed] = library.Ontology.list().data
    assert library.Ontology.get(listed.rid) == listed
    whole = library.Ontology.get_full_metadata(ONTOLOGY, preview=True)
    book = whole.object_types["Book"].object_type
    assert book.primary_key == "id"
    assert book.title_property == "title"
    kinds = {name: each.data_type.type for name, each in book.properties.items()}
    expected = {"copies": "long", "listPrice": "decimal", "added": "timestamp", "tags": "array"}
    assert kinds.items() >= (expected | {"size": "struct", "scan": "attachment"}).items()
    types = library.Ontology.ObjectType
    assert [each.api_name for each in types.list(ONTOLOGY, page_size=1)] == [*whole.object_types]
    links = {
        each.api_name: each.cardinality for each in types.list_outgoing_link_types(ONTOLOGY, "Book")
    }
    assert links.items() >= {"shelf": "ONE", "topics": "MANY", "sequelTo": "ONE"}.items()
    assert types.get_outgoing_link_type(ONTOLOGY, "Book", "shelf").object_type_api_name == "Shelf"
    parameters = library.Ontology.ActionType.get(ONTOLOGY, "restock").parameters
    required = {name: each.required for name, each in parameters.items()}
    assert required == {"book": True, "extraCopies": True, "newTitle": False}
    queries = {each.api_name for each in library.Ontology.QueryType.list(ONTOLOGY)}
    assert queries >= {"howMany", "extendLoan", "topicsOf", "executeCode"}
    assert library.Ontology.QueryType.get(ONTOLOGY, "extendLoan").output.type == "struct"
    assert "fileUnder" in {each.api_name for each in library.Ontology.ActionType.list(ONTOLOGY)}


def test_values_have_foundrys_encodings_and_nulls_are_left_out(library):
    book = library.OntologyObject.get(ONTOLOGY, "Book", "1", exclude_rid=True)
    assert book.pop("scan")["rid"].startswith("ri.attachments.")
    assert book == {
        "__apiName": "Book", "__primaryKey": "1", "__title": "Dune Messiah", "id": "1",
        "title": "Dune Messiah", "copies": str(2**60), "weight": 0.5, "listPrice": "9.90",
        "inPrint": True, "published": "1969-10-15", "added": "2026-01-31T11:00:00Z",
        "format": "paperback", "language": "en", "tags": ["sand", "worms"], "prices": ["1.10"],
        "size": {"pages": "256", "printed": "1987-07-15"}, "extra": {"snake_case": 1},
        "shelfId": "1",
    }  # fmt: skip
    bare = library.OntologyObject.get(ONTOLOGY, "Book", "26")
    assert bare.keys() == {"id", "__apiName", "__primaryKey", "__rid"}


def test_pages_cover_every_object_once_in_order(library):
    order = "p.published:desc,p.id"
    books = list(
        library.OntologyObject.list(
            ONTOLOGY, "Book", page_size=4, order_by=order, select=["published"]
        )
    )
    days = [each["published"] for each in books if "published" in each]
    assert sorted(map(int, keys(books))) == [*range(1, 27)]
    assert days == sorted(days, reverse=True)
    page = library.OntologyObjectSet.load(ONTOLOGY, object_set=BOOKS, select=[], page_size=20)
    rest = library.OntologyObjectSet.load(
        ONTOLOGY, object_set=BOOKS, select=[], page_token=page.next_page_token
    )
    assert len(rest.data) == 6
    assert rest.total_count == 26
    assert rest.next_page_token is None


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        (where("eq", "copies", str(2**60)), [1]),
        (where("lt", "listPrice", "3.5"), [2, 3]),
        (where("lte", "published", "2000-01-03"), [1, 3]),
        (where("gte", "added", "2026-01-31T11:00:00Z"), [1]),
        (where("eq", "format", "paperback"), [1]),
        (where("in", "id", [2, "3"]), [2, 3]),
        (where("in", "id", []), []),
        (where("isNull", "title", True), [26]),
        (where("contains", "tags", "sand"), [1]),
        (where("startsWith", "title", "mess"), [1]),
        (where("containsAnyTerm", "title", "dune 7"), [1, 7]),
        (where("containsAllTerms", "title", "7 volume"), [7]),
        (where("containsAllTermsInOrder", "title", "7 volume"), []),
        (where("containsAllTermsInOrderPrefixLastTerm", "title", "dune mes"), [1]),
        (where("wildcard", "title", "Vol*e ?5"), [15, 25]),
        (where("regex", "title", "Volume [23]"), [2, 3]),
        (where("regex", "title", "(D.*)+h"), [1]),
        ({"type": "not", "value": where("gt", "id", 2)}, [1, 2]),
        ({"type": "and", "value": [where("lt", "id", 5), where("eq", "inPrint", False)]}, [3]),
        ({"type": "or", "value": [where("eq", "id", 5), where("eq", "id", 9)]}, [5, 9]),
    ],
    ids=str,
)
def test_search(library, condition, expected):
    found = library.OntologyObject.search(ONTOLOGY, "Book", where=condition, select=["id"])
    assert sorted(map(int, keys(found.data))) == expected


def test_object_sets_combine_and_follow_links(library):
    def load(definition):
        return library.OntologyObjectSet.load(ONTOLOGY, object_set=definition, select=[]).data

    def below(limit):
        return {"type": "filter", "objectSet": BOOKS, "where": where("lt", "id", limit)}

    listed = {"type": "static", "objects": [each["__rid"] for each in load(below(3))]}
    assert keys(load({"type": "subtract", "objectSets": [below(5), listed]})) == ["3", "4"]
    assert keys(load({"type": "intersect", "objectSets": [below(2), listed]})) == ["1"]
    assert len(load({"type": "union", "objectSets": [below(4), listed]})) == 3
    assert keys(load({"type": "searchAround", "objectSet": listed, "link": "topics"})) == ["a/b c"]


def test_links_are_read_from_a_key_with_a_slash_in_it(library):
    linked = library.LinkedObject
    assert keys(linked.list_linked_objects(ONTOLOGY, "Topic", "a/b c", "books")) == ["1"]
    assert linked.get_linked_object(ONTOLOGY, "Book", "1", "topics", "a/b c")["id"] == "a/b c"
    with pytest.raises(foundry_sdk.NotFoundError, match="LinkedObjectNotFound"):
        linked.get_linked_object(ONTOLOGY, "Book", "1", "topics", "sea")


def aggregate(library, metrics, *groups):
    volumes = {"type": "and", "value": [where("gt", "id", 1), where("lt", "id", 12)]}
    result = library.OntologyObject.aggregate(
        ONTOLOGY, "Book", aggregation=metrics, group_by=[*groups], where=volumes
    )
    return [(*row.group.values(), *(each.value for each in row.metrics)) for row in result.data]


def test_every_metric(library):
    names = "sum", "avg", "min", "max", "exactDistinct", "approximateDistinct"
    metrics = [{"type": "count"}, *({"type": name, "field": "listPrice"} for name in names)]
    metrics += [{"type": "approximatePercentile", "field": "id", "approximatePercentile": 0.9}]
    assert aggregate(library, metrics) == [(10, 65, 6.5, 2, 11, 10, 10, 10)]


@pytest.mark.parametrize(
    ("grouping", "expected"),
    [
        ({"type": "exact", "field": "inPrint"}, [(False, 5), (True, 5)]),
        ({"type": "exact", "field": "language", "defaultValue": "none"}, [("none", 10)]),
        ({"type": "fixedWidth", "field": "id", "fixedWidth": 10}, [(0, 8), (10, 2)]),
        (
            {"type": "ranges", "field": "id", "ranges": [{"startValue": 3, "endValue": 6}]},
            [({"startValue": 3, "endValue": 6}, 3)],
        ),
        (
            {"type": "duration", "field": "published", "value": 1, "unit": "YEARS"},
            [("2000-01-01", 3), ("2001-01-01", 3), ("2002-01-01", 4)],
        ),
    ],
    ids=str,
)
def test_every_grouping(library, grouping, expected):
    assert sorted(aggregate(library, [{"type": "count"}], grouping)) == expected


def test_groups_are_ordered_by_a_metric(library):
    metric = {"type": "max", "field": "id", "direction": "DESC"}
    assert aggregate(library, [metric], {"type": "exact", "field": "inPrint"}) == [
        (False, 11),
        (True, 10),
    ]


def test_queries_take_and_give_structs_maps_sets_and_aggregations(library):
    def execute(name, **parameters):
        return library.Query.execute(ONTOLOGY, name, parameters=parameters).value

    loan, fees = {"dueOn": "2026-01-31", "copiesOut": "7"}, [{"key": "late", "value": 1.5}]
    assert execute("extendLoan", loan=loan, fees=fees) == {"dueOn": "2030-01-31", "copiesOut": "8"}
    assert execute("howMany", books=BOOKS) == 26
    assert execute("byLetter") == {"groups": [{"key": "D", "value": 1.0}]}
    topics = {"type": "reference", "reference": execute("topicsOf", books=BOOKS)}
    assert keys(library.OntologyObjectSet.load(ONTOLOGY, object_set=topics, select=[]).data) == [
        "a/b c"
    ]


def test_a_link_edit_is_returned(library):
    parameters, options = {"book": "25", "topic": "sea"}, {"returnEdits": "ALL"}
    result = library.Action.apply(ONTOLOGY, "fileUnder", parameters=parameters, options=options)
    [edit] = result.edits.edits
    assert edit.type == "addLink"
    assert result.edits.added_links_count == 1
    assert {edit.a_side_object.primary_key, edit.b_side_object.primary_key} == {"25", "sea"}


def test_an_attachment_is_uploaded_given_to_an_action_and_read(library):
    sent = library.Attachment.upload(
        b"page", filename="p.txt", content_length=4, content_type="text/plain"
    )
    library.Action.apply(ONTOLOGY, "scan", parameters={"book": 24, "file": sent.rid})
    held = library.AttachmentProperty.get_attachment(ONTOLOGY, "Book", "24", "scan")
    assert held.filename == "p.txt"
    assert library.Attachment.read(held.rid) == b"page"


def region_of(store, key):
    return store.OntologyObject.get(ONTOLOGY, "Contract", key)["region"]


def test_validating_applies_nothing_and_names_the_parameter_at_fault(store):
    def validate(**parameters):
        options = {"mode": "VALIDATE_ONLY"}
        return store.Action.apply(
            ONTOLOGY, "move", parameters=parameters, options=options
        ).validation

    assert validate(contract="c-1", region="UK").result == "VALID"
    assert region_of(store, "c-1") == "EU"
    invalid = validate(contract="c-1", region=[])
    results = {name: each.result for name, each in invalid.parameters.items()}
    assert invalid.result == "INVALID"
    assert results == {"contract": "VALID", "region": "INVALID"}


def test_an_action_returns_its_edits(store):
    parameters, options = (
        {"contract": "c-3", "region": "UK"},
        {"returnEdits": "ALL_V2_WITH_DELETIONS"},
    )
    result = store.Action.apply(ONTOLOGY, "move", parameters=parameters, options=options)
    assert [(each.type, each.primary_key) for each in result.edits.edits] == [
        ("modifyObject", "c-3")
    ]
    assert result.validation.result == "VALID"
    assert region_of(store, "c-3") == "UK"


def test_a_batch_is_applied_whole_or_not_at_all(store):
    def move(*keys):
        requests = [{"parameters": {"contract": key, "region": "JP"}} for key in keys]
        return store.Action.apply_batch(
            ONTOLOGY, "move", requests=requests, options={"returnEdits": "ALL"}
        )

    with pytest.raises(foundry_sdk.NotFoundError, match="ActionParameterObjectNotFound"):
        move("c-4", "absent")
    assert region_of(store, "c-4") == "EU"
    assert move("c-4", "c-5").edits.modified_objects_count == 2
    assert region_of(store, "c-5") == "JP"


def test_an_action_that_became_a_proposal_raises(shop_server):
    lee = connect(shop_server, "lee")
    with pytest.raises(foundry_sdk.PermissionDeniedError, match="ActionAwaitingApproval") as raised:
        lee.Action.apply(ONTOLOGY, "drop", parameters={"contract": "c-6"})
    assert raised.value.parameters["proposalId"]
    assert region_of(lee, "c-6") == "EU"


def test_media_is_uploaded_assigned_and_read(store, shop_server):
    media = store.MediaReferenceProperty
    path = f"{API}/objectTypes/Contract/media/file/upload?mediaItemPath=new.txt"
    reference = shop_server.http().post(path, content=b"new terms").json()
    foundry_sdk.v2.core.models.MediaReference.model_validate(reference)
    store.Action.apply(ONTOLOGY, "attach", parameters={"contract": "c-7", "file": reference})
    assert (
        media.get_media_content(ONTOLOGY, "Contract", "c-7", "file", preview=True) == b"new terms"
    )
    metadata = media.get_media_metadata(ONTOLOGY, "Contract", "c-7", "file", preview=True)
    assert metadata.path == "new.txt"
    assert metadata.size_bytes == 9
    assert metadata.media_type == "text/plain"


@pytest.mark.parametrize(
    ("query", "parameters", "error", "name"),
    [
        ("refuse", {}, foundry_sdk.ConflictError, "QueryEncounteredUserFacingError.*Sunday"),
        ("divide", {"by": 0}, foundry_sdk.BadRequestError, "QueryRuntimeError.*ZeroDivision"),
        ("divide", {"by": "x"}, foundry_sdk.BadRequestError, "InvalidParameterValue"),
        ("divide", {}, foundry_sdk.BadRequestError, "MissingParameter"),
        ("divide", {"bye": 1}, foundry_sdk.BadRequestError, "UnknownParameter"),
        ("divid", {}, foundry_sdk.NotFoundError, "QueryNotFound.*Did you mean 'divide'"),
        ("move", {}, foundry_sdk.NotFoundError, "QueryNotFound"),
    ],
)
def test_errors_come_in_foundrys_envelope(store, query, parameters, error, name):
    with pytest.raises(error, match=f"(?s){name}"):
        store.Query.execute(ONTOLOGY, query, parameters=parameters)


def test_a_wrong_token_is_unauthorized(shop_server):
    with pytest.raises(foundry_sdk.UnauthorizedError):
        connect(shop_server, token="wrong").Ontology.list()
