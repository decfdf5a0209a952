"""Who gets in, what they may see, and what bad requests get."""

import json
import signal
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from functions import Project
from helpers import ONTOFN, apply, command, copy_project, forked_ontofn
from serving import API, OWN, served


def refusal(response):
    body = response.json()
    assert body.keys() == {"errorCode", "errorName", "errorInstanceId", "parameters"}
    return response.status_code, body["errorName"]


def act(http, action, key=None, **parameters):
    headers = {"Idempotency-Key": key} if key else {}
    return http.post(
        f"{API}/actions/{action}/apply", json={"parameters": parameters}, headers=headers
    )


def contract(http, key):
    return http.get(f"{API}/objects/Contract/{key}").json()


def bearing(token):
    return {"Authorization": f"Bearer {token}"}


def test_only_health_and_the_api_page_need_no_token(shop_server):
    with httpx.Client(base_url=shop_server.url, trust_env=False) as stranger:
        assert stranger.get("/health").json() == {"status": "ok"}
        assert "https://" not in stranger.get("/docs").text
        paths = stranger.get("/openapi.json").json()["paths"]
        routes = [(method, path) for path in paths.keys() - {"/health"} for method in paths[path]]
        assert len(routes) > 30
        for method, path in [*routes, ("post", "/mcp")]:
            assert refusal(stranger.request(method, path)) == (401, "Unauthorized")


def test_a_token_is_listed_stored_as_a_hash_and_revoked_at_once(shop_server):
    http, folder = shop_server.http(), shop_server.folder
    made = json.loads(command("-C", folder, "--json", "token", "ana", "--expires", 1).stdout)
    assert http.get(API, headers=bearing(made["token"])).status_code == 200
    listed = command("-C", folder, "token", "--list").stdout
    assert f"{made['id']}  ana" in listed
    kept = b"".join(each.read_bytes() for each in [*folder.glob("ontofn.db*"), shop_server.log])
    assert made["token"].encode() not in kept + listed.encode()
    assert command("-C", folder, "token", "--revoke", made["id"]).exit_code == 0
    assert http.get(API, headers=bearing(made["token"])).status_code == 401


def test_a_token_expires(shop_server):
    token = command("-C", shop_server.folder, "token", "--expires", 1e-9).stdout.strip()
    assert shop_server.http().get(API, headers=bearing(token)).status_code == 401


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["token", "anna"], "Did you mean 'ana'"),
        (["token", "--revoke", "nope"], "no token with the id 'nope'"),
        (["--as", "ana", "token", "lee"], "owner"),
        (["--as", "ana", "serve"], "owner"),
    ],
)
def test_a_mistake_on_the_command_line_says_what_to_mend(shop_server, arguments, message):
    result = command("-C", shop_server.folder, *arguments)
    assert result.exit_code
    assert message in result.stderr


def test_a_port_in_use_is_named(shop_server):
    result = forked_ontofn(
        "-C", shop_server.folder, "serve", "--port", httpx.URL(shop_server.url).port
    )
    assert result.returncode == 1
    assert "Give another --port" in result.stderr


def test_host_and_origin_are_checked(shop_server):
    http = shop_server.http()
    assert refusal(http.get(API, headers={"Host": "other.test"})) == (403, "InvalidHost")
    assert refusal(http.get(API, headers={"Origin": "http://other.test"})) == (403, "InvalidOrigin")
    assert http.get(API, headers={"Host": "data.test:8000"}).status_code == 200
    allowed = http.get(API, headers={"Origin": "https://app.test"})
    assert allowed.headers["access-control-allow-origin"] == "https://app.test"
    asking = {"Access-Control-Request-Method": "POST", "Origin": "https://app.test"}
    asking["Access-Control-Request-Headers"] = "ontofn-summary"
    assert (
        "ontofn-summary"
        in http.options(API, headers=asking).headers["access-control-allow-headers"]
    )


def test_a_user_sees_and_does_only_what_is_granted(shop_server):
    ana = shop_server.http("ana")
    assert "margin" not in contract(ana, "c-1")
    assert '"margin"' not in ana.get(f"{API}/fullMetadata").text
    for path in ("c-2", "c-2/media/file/content", "c-2/links/customer"):
        assert refusal(ana.get(f"{API}/objects/Contract/{path}")) == (404, "ObjectNotFound")
    assert refusal(ana.get(f"{API}/objects/Contract?orderBy=margin")) == (404, "PropertiesNotFound")
    assert ana.get(f"{API}/objects/Customer/acme/links/contracts").json()["totalCount"] == "8"
    assert refusal(act(ana, "move", contract="c-1", region="US")) == (
        403,
        "EditObjectPermissionDenied",
    )
    assert refusal(act(ana, "drop", contract="c-1")) == (403, "ApiUsageDenied")


def test_a_file_reference_gives_no_right(shop_server):
    lee, ana = shop_server.http("lee"), shop_server.http("ana")
    uploaded = lee.post("/api/v2/mediasets/media/upload?filename=a.txt", content=b"a").json()
    for reference in (uploaded, contract(lee, "c-2")["file"]):
        rid = reference["reference"]["mediaSetViewItem"]["mediaItemRid"]
        assert act(ana, "attach", contract="c-1", file=reference).status_code == 400
        assert ana.get(f"/api/v2/ontologies/attachments/{rid}/content").status_code == 404
        assert lee.get(f"/api/v2/ontologies/attachments/{rid}/content").status_code == 200


def test_a_user_can_store_the_same_bytes_twice_in_one_action(shop_server):
    code = """
edits = client.ontology.edits()
for key in ("c-8", "c-9"):
    edits.objects.Contract.edit(key).file = client.ontology.media.upload_media(b"same", key)
"""
    proposal = act(shop_server.http("ana"), "executeCodeWithEdits", code=code).json()["parameters"]
    assert (
        shop_server.http("lee").post(f"{OWN}/proposals/{proposal['proposalId']}/approve").is_success
    )


def test_media_is_a_download_that_no_browser_runs(shop_server):
    response = shop_server.http().get(f"{API}/objects/Contract/c-1/media/file/content")
    assert response.content == b"<script>"
    assert response.headers["x-content-type-options"] == "nosniff"
    assert response.headers["content-disposition"] == (
        "attachment; filename=\"a _b__ _.html\"; filename*=UTF-8''a%20%22b%22%3B%20%C3%A9.html"
    )


def test_an_idempotency_key_applies_once(shop_server):
    http = shop_server.http("lee")
    with ThreadPoolExecutor() as pool:
        replies = [*pool.map(lambda _: act(http, "raiseMargin", "k", contract="c-4"), range(4))]
    assert len({each.json()["operationId"] for each in replies}) == 1
    assert contract(http, "c-4")["margin"] == "5"
    assert act(http, "raiseMargin", "k", contract="c-5").status_code == 400


def test_preview_history_and_undo(shop_server):
    http, move = shop_server.http("lee"), {"contract": "c-5", "region": "UK"}
    [change] = http.post(f"{OWN}/actions/move/preview", json={"parameters": move}).json()["changes"]
    assert change["before"] == {"region": "EU"}
    assert change["after"] == {"region": "UK"}
    act(http, "move", **move)
    latest, first = http.get(f"{OWN}/history?type=Contract&key=c-5").json()["data"]
    assert http.get(f"{OWN}/history/{latest['id']}").json()["changes"] == [change]
    assert http.get(f"{OWN}/history?type=Contract&key=c-5&before={latest['id']}").json()[
        "data"
    ] == [first]
    undo = http.post(f"{OWN}/history/{latest['id']}/undo").json()
    assert undo["status"] == "proposed"
    assert contract(http, "c-5")["region"] == "UK"
    shop_server.http("max").post(f"{OWN}/proposals/{undo['id']}/approve")
    assert contract(http, "c-5")["region"] == "EU"


def test_a_proposal_is_rejected_and_its_key_never_looks_applied(shop_server):
    lee, max_ = shop_server.http("lee"), shop_server.http("max")
    id = act(lee, "drop", "once", contract="c-6").json()["parameters"]["proposalId"]
    assert [each["id"] for each in max_.get(f"{OWN}/proposals").json()["data"]] == [id]
    assert lee.post(f"{OWN}/proposals/{id}/approve").status_code == 403
    assert max_.post(f"{OWN}/proposals/{id}/reject", json={"reason": "Keep it."}).is_success
    assert lee.get(f"{OWN}/proposals/{id}").json()["reason"] == "Keep it."
    assert refusal(act(lee, "drop", "once", contract="c-6")) == (403, "ActionRejected")


@pytest.mark.parametrize(
    ("query", "options"),
    [("branch=b", {}), ("scenarioRid=s", {}), ("transactionId=t", {}), ("", {"Mode": "x"})],
)
def test_what_was_not_meant_for_the_real_data_is_refused(shop_server, query, options):
    body = {"parameters": {"contract": "c-7", "region": "UK"}, "options": options}
    response = shop_server.http().post(f"{API}/actions/move/apply?{query}", json=body)
    assert response.status_code == 400
    assert contract(shop_server.http(), "c-7")["region"] == "EU"


def test_our_routes_take_the_names_that_foundrys_give(shop_server):
    http = shop_server.http("lee")
    rid = act(http, "raiseMargin", contract="c-3").json()["operationId"]
    assert rid.endswith(http.get(f"{OWN}/history?action=raiseMargin").json()["data"][0]["id"])
    undos = [http.post(f"{OWN}/history/{rid}/undo", headers={"Idempotency-Key": "u"}) for _ in "12"]
    assert undos[0].json()["id"] == undos[1].json()["id"]
    shop_server.http("max").post(f"{OWN}/proposals/{undos[0].json()['id']}/approve")
    assert http.get(f"{OWN}/history?before=nope").status_code == 404


def test_a_page_token_is_good_for_its_own_set_only(shop_server):
    def search(**body):
        return shop_server.http().post(f"{API}/objects/Contract/search", json=body)

    token = search(pageSize=2).json()["nextPageToken"]
    assert search(pageToken=token).json()["totalCount"] == "9"
    assert search(pageToken=f"1{token}").status_code == 400
    where = {"type": "eq", "field": "region", "value": "EU"}
    assert search(pageToken=token, where=where).status_code == 400


def test_the_top_groups_are_chosen_after_sorting(library_server):
    body = {
        "aggregation": [{"type": "sum", "field": "id", "direction": "DESC"}],
        "groupBy": [{"type": "exact", "field": "id", "maxGroupCount": 2}],
    }
    rows = library_server.http().post(f"{API}/objects/Book/aggregate", json=body).json()["data"]
    assert [each["group"]["id"] for each in rows] == [26, 25]


def test_a_result_is_spelled_as_foundry_does_and_stays_small(library_server):
    loan = {"dueOn": "2026-01-01", "copiesOut": "1"}
    given = {"amount": "1e999999999", "at": "2026-01-01T01:00:00+02:00", "loan": loan}
    reply = library_server.http().post(f"{API}/queries/echo/execute", json={"parameters": given})
    assert reply.json()["value"] == ["1e+999999999", "2025-12-31T23:00:00Z", loan]


def nested(depth):
    leaf = '{"type":"eq","field":"id","value":"a"}'
    level = '{"type":"not","value":{"type":"or","value":[' + leaf + ","
    return '{"where":' + level * depth + leaf + "]}}" * depth + "}"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("{", (400, "InvalidRequest")),
        ("[]", (400, "InvalidRequest")),
        (b"\xff", (400, "InvalidRequest")),
        ('{"pageSize": NaN}', (400, "InvalidRequest")),
        ('{"pageToken": "3.abc"}', (400, "InvalidPageToken")),
        ('{"select": ["regoin"]}', (404, "PropertiesNotFound")),
        ('{"where": {"type": "withinPolygon"}}', (400, "InvalidRequest")),
        (
            '{"where": {"type": "gt", "field": "margin", "value": "x"}}',
            (400, "InvalidPropertyValue"),
        ),
        (
            '{"where": {"type": "regex", "field": "id", "value": "("}}',
            (400, "InvalidPropertyValue"),
        ),
        (nested(40), (400, "LimitExceeded")),
        (nested(1000), (400, "InvalidRequest")),
        (" " * 200_000, (413, "RequestTooLarge")),
    ],
    ids=lambda value: str(value)[:50],
)
def test_a_bad_search_is_refused(shop_server, body, expected):
    path, headers = f"{API}/objects/Contract/search", {"Content-Type": "application/json"}
    assert refusal(shop_server.http().post(path, content=body, headers=headers)) == expected


def test_uploads_are_bounded_however_they_are_sent(shop_server):
    def upload(content):
        return shop_server.http("max").post(
            "/api/v2/mediasets/media/upload?filename=a", content=content
        )

    assert refusal(upload(bytes(300_000))) == (413, "RequestTooLarge")
    assert refusal(upload(iter([bytes(100_000)] * 3))) == (413, "RequestTooLarge")
    assert [upload(bytes(200_000)).status_code for _ in range(6)] == [200] * 5 + [400]


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("/api/v2/ontologies/other", "OntologyNotFound"),
        (f"{API}/objects/Contrat", "ObjectTypeNotFound"),
        (f"{API}/objects/Contract/c-1/links/costumer", "LinkTypeNotFound"),
        (f"{API}/actionTypes/mvoe", "ActionTypeNotFound"),
        (f"{API}/interfaceTypes", "EndpointNotFound"),
    ],
)
def test_an_unknown_name_is_not_found(shop_server, path, name):
    assert refusal(shop_server.http().get(path)) == (404, name)


def test_each_request_is_a_line_of_json_without_its_query(shop_server):
    id = shop_server.http("ana").get(f"{API}/objects/Nothing?secret=1").json()["errorInstanceId"]
    line = json.loads(shop_server.wait_for(f".*{id}.*")[0])
    assert line["path"] == f"{API}/objects/Nothing"
    assert line["status"] == 404
    assert line["user"] == "ana"


@pytest.fixture
def bank(tmp_path):
    with Project.open(copy_project("bank", tmp_path)) as project:
        apply(project, "for key in 'abc': edits.objects.Account.create(key, balance=0)")
        yield project


def balance_of_b(bank):
    return bank.client.ontology.objects.Account.get("b").balance


def test_past_the_queue_a_call_gets_429_and_never_runs_while_reads_go_on(bank):
    with served(bank.folder, "--workers", 1, "--queue", 1) as server, ThreadPoolExecutor() as pool:
        http = server.http()
        calls = [
            pool.submit(act, http, "transfer", source="a", target="b", pause=1.5) for _ in range(4)
        ]
        server.wait_for('"status": 429')
        assert http.get(f"{API}/objects/Account/b").json()["balance"] == "0"
        assert sorted(each.result().status_code for each in calls) == [200, 200, 429, 429]
    assert balance_of_b(bank) == 2


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM], ids=lambda how: how.name)
def test_a_signal_lets_a_running_action_finish(bank, how):
    """The installed program is used, so that the signal reaches the server with no proxy."""
    options = "--workers", 1, "--queue", 0
    with served(bank.folder, *options, program=ONTOFN) as server, ThreadPoolExecutor() as pool:
        http = server.http()
        calls = [pool.submit(act, http, "transfer", source="a", target="b", pause=1) for _ in "12"]
        server.wait_for('"status": 429')
        server.process.send_signal(how)
        assert sorted(each.result().status_code for each in calls) == [200, 429]
        assert server.process.wait(30) == 0
    assert balance_of_b(bank) == 1
    assert "Traceback" not in server.log.read_text()
