"""Two servers on one PostgreSQL, and what they do when it fails."""

import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import psycopg
import pytest
import sqlalchemy as sa

from functions import Project
from helpers import command, copy_project, plain_sql
from network import eventually, relay_to
from ontology import OntologyError
from ontology.errors import OutcomeUnknown
from serving import API, OWN, served
from stocking import STAFF, counts, restock


@pytest.fixture(scope="module")
def running(tmp_path_factory, new_postgres_database):
    """Everything reaches the database through the relay."""
    url = sa.make_url(direct := new_postgres_database())
    with relay_to(url.port) as relay:
        relayed = url.set(port=relay.port, query={"sslmode": "disable"})
        settings = f'database = "{relayed}"\n{STAFF}[actions.undo]\napprovers = ["chief"]'
        folder = copy_project("stock", tmp_path_factory.mktemp("stock"), settings)
        with (
            Project.open(folder) as project,
            served(folder, name="one") as one,
            served(folder, name="two") as two,
        ):
            yield SimpleNamespace(project=project, servers=[one, two], relay=relay, url=direct)


@pytest.fixture
def team(running):
    running.relay.fate = lambda _: None
    restock(running.project)
    return running


def add(server, item, key=None, **others):
    headers = {"Idempotency-Key": key} if key else {}
    body = {"parameters": {"item": item, **others}}
    return server.http("jo").post(f"{API}/actions/add/apply", json=body, headers=headers)


def on_both(team, ask):
    with ThreadPoolExecutor() as pool:
        return [*pool.map(ask, team.servers * 2)]


def test_one_commits_while_the_other_is_in_the_middle_of_its_own(team):
    waiting = "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock'"
    with ThreadPoolExecutor() as pool, psycopg.connect(team.url) as holder:
        holder.execute("SELECT FROM item WHERE id = 1 FOR UPDATE")
        held = pool.submit(add, team.servers[0], 1)
        eventually(lambda: plain_sql(team.project, waiting))
        assert add(team.servers[1], 2).status_code == 200
        assert held.done() is False
    assert held.result().status_code == 200
    assert counts(team.project)[:3] == [0, 1, 1]


def test_a_key_applies_once_and_a_proposal_is_approved_once(team):
    [rid] = {each.json()["operationId"] for each in on_both(team, lambda x: add(x, 1, "k"))}
    assert counts(team.project)[1] == 1
    id = team.servers[0].http("jo").post(f"{OWN}/history/{rid}/undo").json()["id"]
    replies = on_both(team, lambda x: x.http("kim").post(f"{OWN}/proposals/{id}/approve"))
    assert sorted(each.status_code for each in replies) == [200, 400, 400, 400]
    assert counts(team.project)[1] == 0
    assert len(team.project.log.entries(9)) == 2


def test_a_revoked_token_stops_working_on_both(team):
    headers = {"Authorization": f"Bearer {team.servers[0].new_token('cy')}"}

    def statuses():
        return [each.http().get(API, headers=headers).status_code for each in team.servers]

    assert statuses() == [200, 200]
    [(id,)] = plain_sql(team.project, """SELECT id FROM ontofn_tokens WHERE "user" = 'cy'""")
    command("-C", team.project.folder, "token", "--revoke", id)
    assert statuses() == [401, 401]


def test_a_restart_in_the_middle_of_an_action_loses_and_doubles_nothing(
    team, new_postgres_database
):
    server = team.servers[0]
    assert add(server, 1).status_code == 200
    reading = (
        "SELECT 1 FROM pg_stat_activity WHERE state = 'idle in transaction' AND query ~ 'item'"
    )
    with ThreadPoolExecutor() as pool:
        call = pool.submit(add, server, 1, "k", pause=2)
        eventually(lambda: plain_sql(team.project, reading))
        with new_postgres_database.crashed():
            replies = call.result(), server.http("jo").get(f"{API}/objects/Item/1")
    assert [each.json()["errorName"] for each in replies] == ["StorageUnavailable"] * 2
    assert [add(each, 1, "k", pause=2).status_code for each in team.servers] == [200, 200]
    assert counts(team.project)[1] == 2
    assert "Traceback" not in server.log.read_text()


def lose_a_commit(relay, fate, after=0):
    """The one that follows so many others."""
    fates, writers = [*[None] * after, fate], set()

    def decide(request):
        connection = threading.current_thread()
        if b"ontofn_changes" in request:
            writers.add(connection)
        if b"COMMIT" not in request or connection not in writers:
            return None
        writers.remove(connection)
        return fates.pop(0) if fates else None

    relay.fate = decide


@pytest.mark.parametrize(("fate", "count"), [("drop", 0), ("deaf", 1)])
def test_a_connection_lost_during_the_commit_says_so(team, fate, count):
    lose_a_commit(team.relay, fate)
    with pytest.raises(OutcomeUnknown, match="may or may not"):
        team.project.apply("add", {"item": 1})
    assert counts(team.project)[1] == count


@pytest.mark.parametrize("fate", ["drop", "deaf"])
def test_after_a_lost_commit_a_key_or_a_batch_applies_once(team, fate):
    lose_a_commit(team.relay, fate)
    add(team.servers[0], 59, "k")
    assert add(team.servers[1], 59, "k").status_code == 200
    assert counts(team.project)[59] == 1
    cy = team.project.as_user("cy")
    arguments = "add", "item", cy.client.ontology.objects.Item
    lose_a_commit(team.relay, fate, after=5)
    if fate == "drop":  # Otherwise it finds that the object is done, and goes on.
        with pytest.raises(OntologyError, match="resume"):
            cy.apply_each(*arguments, workers=1)
    cy.apply_each(*arguments, workers=1)
    assert counts(team.project)[:41] == [1] * 40 + [0]
