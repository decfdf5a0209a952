"""What a restricted user is told, and is not told, by REST, by tools and by the client."""

import warnings
from urllib.parse import unquote

import pytest

from functions import Project
from helpers import apply, preview, write_project
from ontology import NoAccessWarning
from ontology.errors import UnknownName
from ontology.values import rid_of
from serving import API, served

OBJECTS = """
class Vault(ObjectType):
    id: Mapped[str] = mapped_column(primary_key=True)
    deals: Mapped[list["Deal"]] = relationship(back_populates="vault")

class Firm(ObjectType):
    id: Mapped[str] = mapped_column(primary_key=True)
    __access__ = [Grant("sales", where=lambda firm, user: firm.id == "none")]

class Tip(ObjectType):
    id: Mapped[str] = mapped_column(primary_key=True)
    __access__ = [Grant("sales", can=["create"])]

class Deal(ObjectType):
    id: Mapped[str] = mapped_column(primary_key=True)
    file: Mapped[Media | None]
    margin: Mapped[int | None]
    memo: Mapped[Media | None]
    broker_id: Mapped[str | None] = mapped_column(ForeignKey("firm.id"))
    firm: Mapped[Firm | None] = relationship()
    place_id: Mapped[str | None] = mapped_column(ForeignKey("vault.id"))
    vault: Mapped[Vault | None] = relationship(back_populates="deals")
    __access__ = [
        Grant("sales", hide=["margin", "memo", "broker_id"]),
        Grant("broken", where=lambda deal, user: deal.margn == 1),
    ]
"""
TOOLS = """
from ontology_sdk.ontology.object_sets import DealObjectSet

@function
def vaults() -> int:
    return int(FoundryClient().ontology.objects.Vault.count().compute())

@function
def trusted_vaults() -> int:
    return vaults()

@function
def first(deals: DealObjectSet) -> str:
    return deals.take(1)[0].id

@function
def size(file: Media) -> int:
    return len(file.get_media_content().read())
"""
SETTINGS = """
[users]
ana = { roles = ["sales"] }
bob = { roles = ["broken"] }
[functions]
trusted_vaults = { sandbox = false, roles = ["sales"] }
"""
STOCK = """
edits.objects.Vault.create("v"), edits.objects.Firm.create("f"), edits.objects.Tip.create("t")
edits.objects.Deal.create("d", margin=1, place_id="v", broker_id="f")
"""
NOTICE = "The user ana has no access to Vault"


@pytest.fixture(scope="module")
def owner(tmp_path_factory):
    folder = write_project(tmp_path_factory.mktemp("deals"), OBJECTS, TOOLS, SETTINGS)
    with Project.open(folder) as project:
        apply(project, STOCK)
        yield project


@pytest.fixture(scope="module")
def ana(owner):
    return owner.as_user("ana")


@pytest.fixture(scope="module")
def server(owner):
    with served(owner.folder) as running:
        yield running


def tool(project, name, **arguments):
    return next(each for each in project.tools() if each.name == name)(**arguments)


def set_rid(**select):
    return rid_of("object-set.main.temporary-object-set", {"type": "Deal", **select})


def is_null(name):
    return {"node": "is_null", "type": "Deal", "property": name}


def file_rid(name):
    file = {"sha256": "0" * 64, "filename": "a", "size_bytes": 1, "media_type": "text/plain"}
    return rid_of("mio.main.media-item", [{"type": "Deal", "key": "d", "property": name}, file])


def requests_naming(name):
    """Return each path, with its body if it takes one, that can name a property of Deal."""
    reference = {"type": "reference", "reference": set_rid(where=is_null(name))}
    return [
        (f"/objects/Deal?select={name}", None),
        (f"/objects/Deal?orderBy=p.{name}", None),
        (f"/objects/Deal/d?select={name}", None),
        (f"/objects/Deal/d/links/{name}", None),
        (f"/objects/Deal/d/media/{name}/content", None),
        (f"/objects/Deal/d/attachments/{name}", None),
        (f"/objectTypes/Deal/media/{name}/upload", {}),
        ("/objects/Deal/search", {"where": {"type": "isNull", "field": name, "value": True}}),
        ("/objects/Deal/aggregate", {"aggregation": [{"type": "max", "field": name}]}),
        (
            "/objects/Deal/aggregate",
            {"aggregation": [{"type": "count"}], "groupBy": [{"type": "exact", "field": name}]},
        ),
        ("/objectSets/loadObjects", {"objectSet": reference}),
        ("/queries/first/execute", {"parameters": {"deals": reference}}),
        ("/queries/first/execute", {"parameters": {"deals": set_rid(properties=["id", name])}}),
        (
            "/queries/first/execute",
            {"parameters": {"deals": set_rid(order=[{"type": "Deal", "property": name}])}},
        ),
        ("/queries/size/execute", {"parameters": {"file": file_rid(name)}}),
    ]


def answers(server, name):
    """Return ana's answer to each request, with the name that she gave taken out."""
    http, found = server.http("ana"), []
    for path, body in requests_naming(name):
        response = http.get(API + path) if body is None else http.post(API + path, json=body)
        answer = response.json() | {"errorInstanceId": None}
        found.append((response.status_code, str(answer).replace(name, "NAME")))
    return found


def test_a_hidden_property_gets_the_answer_of_an_absent_one(server):
    absent = answers(server, "memos")
    assert answers(server, "memo") == absent
    for word in ("margin", "broker", "vault", str(server.folder)):
        assert word not in str(absent)


def test_metadata_names_nothing_hidden(server):
    metadata = server.http("ana").get(f"{API}/fullMetadata").json()["objectTypes"]
    assert [link["apiName"] for link in metadata["Deal"]["linkTypes"]] == ["firm"]
    for word in ("margin", "memo", "broker", "Vault"):
        assert word not in str(metadata)


def test_the_fault_of_a_grant_is_for_the_log(server):
    response = server.http("bob").get(f"{API}/objects/Deal")
    assert response.json()["errorName"] == "InvalidProject"
    assert "marg" not in response.text
    assert "margn" in server.log.read_text()


def test_hints_in_code_list_only_what_the_user_sees(owner, ana):
    code = """
o, edits = client.ontology.objects, client.ontology.edits()
for mistake in (
    "Deal.object_type.margn", "o.Deal.get('d').margn", "o.Deal.take(1, ['margn'])", "o.Vaul",
    "o.Deal.search_around('vaul')", "o.Deal.search_around_vaul", "edits.objects.Vaul",
    "edits.objects.Deal.edit('d').margn = 1", "edits.objects.Deal.create('e', margn=1)",
    "print(Deal.object_type, dir(Deal.object_type), o, dir(edits.objects.Deal.edit('d')))",
):
    try:
        exec(mistake)
    except Exception as error:
        print(error)
from ontology_sdk.ontology.objects import Vaul
"""
    for_owner, for_ana = (tool(each, "execute_code", code=code) for each in (owner, ana))
    assert for_ana.count("It has: ") == 10
    for word in ("margin", "broker_id", "Vault'", "Tip, Vault", "vault"):
        assert word in for_owner
        assert word not in for_ana


def test_the_client_refuses_a_hidden_property_as_an_absent_one(ana):
    deals = ana.client.ontology.objects.Deal
    with pytest.raises(UnknownName, match=r"no property 'margin'. It has: file, id, place_id\."):
        deals.where(type(deals.get("d")).object_type.margin > 0).take(1)


@pytest.mark.parametrize(
    ("read", "expected"),
    [
        (lambda o: o.Vault.count().compute(), 0),
        (lambda o: list(o.Vault), []),
        (lambda o: o.Vault.get("v"), None),
        (lambda o: len(o.Vault.to_dataframe()), 0),
        (lambda o: o.Deal.get("d").vault(), None),
        (lambda o: o.Deal.search_around_vault().take(1), []),
        (lambda o: o.Vault.search_around_deals().count().compute(), 0),
    ],
)
def test_the_client_warns_of_a_type_with_no_grant(ana, read, expected):
    with pytest.warns(NoAccessWarning, match=NOTICE) as caught:
        assert read(ana.client.ontology.objects) == expected
    ours = [each for each in caught if each.category is NoAccessWarning]
    assert [each.filename for each in ours] == [__file__]


def test_a_grant_that_matches_nothing_gives_no_notice(ana):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert ana.client.ontology.objects.Firm.count().compute() == 0


@pytest.mark.parametrize("ending", ["", ".id"], ids=["success", "failure"])
def test_code_is_told_once_for_each_type(ana, ending):
    code = f"o = client.ontology.objects\nlist(o.Vault), list(o.Tip), o.Vault.get('v'){ending}"
    for name in ("execute_code", "execute_code_with_edits"):
        reply = tool(ana, name, code=f"edits = client.ontology.edits()\n{code}")
        assert reply.count(NOTICE) == 1
        assert reply.count("no access to Tip") == 1


@pytest.mark.parametrize("name", ["vaults", "trusted_vaults"])
def test_a_function_is_told(owner, ana, name):
    assert NOTICE in tool(ana, name)
    assert "no access" not in tool(owner, name)


def test_a_call_and_an_export_warn(ana, tmp_path):
    with pytest.warns(NoAccessWarning, match=NOTICE) as caught:
        ana.call("vaults")
    with pytest.warns(NoAccessWarning, match=NOTICE):
        assert ana.export_to("Vault", tmp_path / "vaults.csv").objects == 0
    assert [each.filename for each in caught] == [__file__]


def test_an_action_has_the_notice_among_its_warnings(ana):
    code = "edits.objects.Tip.create(f'n{objects.Vault.count().compute()}')"
    assert NOTICE in preview(ana, code).warnings[0]
    with warnings.catch_warnings():
        warnings.simplefilter("error", NoAccessWarning)
        assert NOTICE in apply(ana, code).warnings[0]


def test_rest_gives_the_notice_in_a_header(server):
    http = server.http("ana")
    counted = http.post(f"{API}/objects/Tip/count")
    assert counted.json() == {"count": 0}
    assert "no access to Tip" in counted.headers["Ontofn-Notice"]
    assert NOTICE in http.post(f"{API}/queries/vaults/execute", json={}).headers["Ontofn-Notice"]
    assert "no access to Tip" in http.get(f"{API}/objects/Tip/t").text
    assert http.post(f"{API}/objects/Vault/count").json()["errorName"] == "ObjectTypeNotFound"
    assert "Ontofn-Notice" not in http.post(f"{API}/objects/Firm/count").headers


def test_rest_searches_inside_files_and_reports_those_that_it_cannot_read(owner, server):
    code = """
    for key, content in {"text": b"A net fee", "binary": b"\\0"}.items():
        file = client.ontology.media.upload_media(content, f"{key} é")
        edits.objects.Deal.create(key, file=file)
    """
    receipt = apply(owner, code)
    where = {"type": "containsAllTerms", "field": "file", "value": "fee net"}
    found = server.http("ana").post(f"{API}/objects/Deal/search", json={"where": where})
    owner.undo(receipt.id)
    assert [each["id"] for each in found.json()["data"]] == ["text"]
    assert "'binary é'" in unquote(found.headers["Ontofn-Notice"])


def test_an_oversized_filter_is_refused_before_it_is_read(server):
    where = {"type": "or", "value": [{"type": "or", "value": [{"type": "unread"}] * 500}] * 100}
    objects = {
        "type": "filter",
        "objectSet": {"type": "base", "objectType": "Deal"},
        "where": where,
    }
    for path, body in [
        ("/objects/Deal/search", {"where": where}),
        ("/objectSets/loadObjects", {"objectSet": objects}),
        ("/queries/first/execute", {"parameters": {"deals": objects}}),
    ]:
        response = server.http("ana").post(API + path, json=body)
        assert response.status_code == 400
        assert "20,000 parts" in response.json()["parameters"]["message"]


@pytest.mark.parametrize(
    ("path", "said"), [(f"{API}/objects/Deal/search", "over 200 levels"), ("/mcp", "Parse error")]
)
def test_a_deeply_nested_body_is_a_400(server, path, said):
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    response = server.http("ana").post(path, content="[" * 50_000, headers=headers)
    assert response.status_code == 400
    assert said in response.text
