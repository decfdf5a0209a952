"""A database that a release wrote can still be read, and carried on with.

`make_fixtures.py` tells what is in each. Only the public surface is used here.
"""

import json
import shutil
from dataclasses import asdict
from datetime import UTC, date, datetime
from decimal import Decimal
from enum import Enum
from pathlib import Path
from types import SimpleNamespace
from uuid import UUID

import httpx
import psycopg
import pytest

from functions import Project, documents
from helpers import command
from ontology import OntologyError
from serving import API, OWN, served

HERE = Path(__file__).parent
FORMATS = ["format-1"]

MOMENT = datetime(2026, 1, 31, 9, 0, 0, 123456, UTC)
SOME_UUID = UUID("12345678-9abc-4def-8123-456789abcdef")
FULL = {
    "text": "Th\u00e9 'vert'\n\\ \U0001f375",
    "short_text": "007",
    "whole": 2**63 - 1,
    "small_whole": -(2**31),
    "fraction": 0.1,
    "exact": Decimal("12345678901234567890.10"),
    "money": Decimal("9.50"),
    "flag": True,
    "day": date(2026, 1, 31),
    "moment": MOMENT,
    "uuid": SOME_UUID,
    "grade": "Grade.FINE",
    "side": "left",
    "texts": ["a", "\u00e9"],
    "wholes": [1, 2**63 - 1],
    "fractions": [0.1, 2.0],
    "exacts": [Decimal("1.10")],
    "flags": [True, False],
    "days": [date(2026, 1, 31)],
    "moments": [MOMENT],
    "uuids": [SOME_UUID],
    "grades": ["Grade.COARSE"],
    "parcels": [{"label": "Box", "price": Decimal("2.50"), "sent": None}],
    "parcel": {"label": "Box", "price": Decimal("2.50"), "sent": date(2026, 2, 1)},
    "size": {"width": 3, "height": 1.5},
    "origin": {"country": "Kenya", "grade": "Grade.COARSE"},
}
NONE = dict.fromkeys([*FULL, "media", "attachment"])
ZERO = {"text": "", "whole": 0, "fraction": 0.0, "exact": Decimal(0), "flag": False, "texts": []}
DELIVERY = UUID("00000000-0000-4000-8000-000000000001")


@pytest.fixture(scope="module", params=FORMATS)
def new_copy(request, new_database, tmp_path_factory):
    """Each call gives a project's folder with the stored data, and what the release showed."""
    source = HERE / request.param

    def make():
        folder, url = tmp_path_factory.mktemp("stored"), new_database()
        shutil.copytree(HERE / "project", folder, dirs_exist_ok=True)
        settings = folder / "ontofn.toml"
        settings.write_text(f'database = "{url}"\n{settings.read_text()}')
        restore(source, folder, url)
        shown = json.loads((source / f"{url.partition(':')[0]}.json").read_text())
        return SimpleNamespace(folder=folder, source=source, **shown)

    return make


def restore(source, folder, url):
    if url.startswith("sqlite"):
        shutil.copy(source / "database.sqlite", folder / "ontofn.db")
        return
    with psycopg.connect(url) as connection:
        connection.execute((source / "database.sql").read_bytes())


@pytest.fixture(scope="module")
def stored(new_copy):
    """A copy that is shared by the tests which change nothing."""
    return new_copy()


@pytest.fixture(scope="module")
def server(stored):
    with served(stored.folder) as server:
        yield server


@pytest.fixture
def project(stored):
    with Project.open(stored.folder) as project:
        yield project


@pytest.fixture
def own(new_copy):
    """A copy for one test to change, with its open `project`."""
    copy = new_copy()
    with Project.open(copy.folder) as copy.project:
        yield copy


def client(server, copy, user):
    """An HTTP client with the token that the release gave that user."""
    headers = {"Authorization": f"Bearer {copy.tokens[user]}"}
    return httpx.Client(base_url=server.url, headers=headers, timeout=120, trust_env=False)


def printed(copy, *arguments):
    return json.loads(command("-C", copy.folder, "--json", *arguments).stdout)


def contract(project, key):
    return project.client.ontology.objects.Contract.get(key)


def contracts_in(project, region):
    from ontology_sdk.ontology.objects import Contract

    return project.client.ontology.objects.Contract.where(Contract.object_type.region == region)


def values_in(project, region, name):
    return {each.id: getattr(each, name) for each in contracts_in(project, region)}


def raise_margins(project, region, **options):
    objects, by = contracts_in(project, region), {"by": Decimal("0.5")}
    return project.apply_each("raise_margin", "contract", objects, by, workers=1, **options)


def exactly(value):
    """A value in a form that tells 1 from 1.0 and True, and 1.1 from 1.10."""
    if isinstance(value, list):
        return [exactly(each) for each in value]
    if isinstance(value, dict):
        return {name: exactly(each) for name, each in value.items()}
    if hasattr(value, "model_dump"):
        return exactly(dict(value))
    if hasattr(value, "__dataclass_fields__"):
        return exactly(asdict(value))
    if isinstance(value, Enum):
        return exactly(str(value))
    return type(value).__name__, str(value)


def properties(project, key, names):
    sample = project.client.ontology.objects.Sample.get(key)
    return exactly({name: getattr(sample, name) for name in names})


def without_new_fields(now, then):
    """JSON data, less the fields that the release did not show."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: without_new_fields(now[name], then[name]) for name in then if name in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [*map(without_new_fields, now, then)]
    return now


def test_each_type_of_property_reads_as_it_was_written(project):
    assert properties(project, "full", FULL) == exactly(FULL)
    assert properties(project, "zero", NONE) == exactly(NONE | ZERO)
    assert properties(project, "none", NONE) == exactly(NONE)


def test_filters_find_the_stored_values(project):
    from ontology_sdk.ontology.objects import Sample

    def found(name, value):
        matches = getattr(Sample.object_type, name) == value
        return [each.id for each in project.client.ontology.objects.Sample.where(matches)]

    names = ["text", "whole", "fraction", "exact", "money", "flag", "day", "moment", "uuid", "side"]
    wanted = {name: FULL[name] for name in names} | {"grade": "FINE"}
    assert {name: found(name, x) for name, x in wanted.items()} == {x: ["full"] for x in wanted}


def test_files_keep_their_bytes_and_names(project, stored):
    sample = project.client.ontology.objects.Sample.get("full")
    assert sample.media.get_media_content().read() == b"\x00\xff bytes"
    about = sample.media.get_media_metadata()
    assert about.path == "raw.bin"
    assert about.size_bytes == 8
    assert sample.attachment.read().read() == b"A note"
    about = sample.attachment.get_metadata()
    assert about.filename == "note.txt"
    assert about.media_type == "text/plain"
    terms = contract(project, "eu-1").file.get_media_content().read()
    assert terms == (stored.source / "terms.docx").read_bytes()
    assert "Black tea" in documents.text(contract(project, "eu-2").file)


def test_links_lead_both_ways(project):
    objects = project.client.ontology.objects
    assert contract(project, "eu-1").supplier().name == "Acme"
    assert {each.id for each in objects.Supplier.get("acme").contracts()} == {"eu-1", "eu-2"}
    assert {each.name for each in contract(project, "eu-1").tags()} == {"signed", "urgent"}
    assert [each.id for each in objects.Tag.get(2).contracts()] == ["eu-1"]


def test_objects_are_as_the_history_left_them(project):
    objects = project.client.ontology.objects
    assert {each.id: (each.name, each.since, each.credit) for each in objects.Supplier} == {
        "acme": ("Acme", date(2020, 5, 1), None),
        "bolt": ("Bolt", None, Decimal("80.50")),
        "cask": ("Cask", date(2026, 3, 1), Decimal("1.10")),
    }
    assert {each.id: (each.status, each.margin) for each in objects.Contract} == {
        "eu-1": ("signed", Decimal("9.5")),
        "eu-2": ("sent", Decimal("10.25")),
        "jp-1": ("draft", Decimal("1.5")),
        "jp-2": ("draft", None),
        "nz-1": ("sent", Decimal("1.0")),
        "nz-2": ("sent", Decimal("2.0")),
        "uk-1": ("draft", Decimal("1.0")),
        "uk-2": ("draft", Decimal("2.0")),
        "us-1": ("draft", Decimal("1.5")),
        "us-2": ("draft", Decimal("2.5")),
    }


def test_the_tables_need_no_migration(stored):
    assert printed(stored, "migrate", "--preview")["steps"] == []


def test_the_history_and_the_proposals_are_listed_as_they_were(stored):
    assert without_new_fields(printed(stored, "log", "--limit", 100), stored.log) == stored.log
    proposals = printed(stored, "proposals", "--all")
    assert without_new_fields(proposals, stored.proposals) == stored.proposals


def test_each_action_and_proposal_shows_as_it_did(stored, server):
    with client(server, stored, "owner") as http:
        entries = {id: http.get(f"{OWN}/history/{id}").json() for id in stored.entries}
    assert without_new_fields(entries, stored.entries) == stored.entries


def test_a_proposal_keeps_its_submitter_and_its_diff(stored):
    waiting = printed(stored, "proposals", stored.ids["waiting"])
    assert waiting["status"] == "proposed"
    assert waiting["user"] == "clerk"
    [passage] = waiting["diffs"][0]["changes"]
    assert passage["before"] == "Pay within 30 days."
    assert passage["after"] == "Pay within 45 days."


def test_a_token_still_stands_for_its_user(stored, server):
    def regions(user):
        with client(server, stored, user) as http:
            return {each["region"] for each in http.get(f"{API}/objects/Contract").json()["data"]}

    assert regions("owner") == {"EU", "JP", "NZ", "UK", "US"}
    assert regions("clerk") == {"EU"}


def test_a_repeated_key_gives_the_first_receipt(project, stored):
    plain = {"id": "cask", "name": "Cask", "since": date(2026, 3, 1), "credit": Decimal("1.10")}
    receipt = project.apply("add_supplier", plain, idempotency_key="plain")
    assert receipt.id == stored.ids["plain key"]
    assert receipt.status == "applied"
    assert receipt.output == "Added Cask\n"
    assert [(each.kind, each.after) for each in receipt.changes] == [("create", plain)]


def test_a_key_still_refuses_other_parameters(project):
    with pytest.raises(OntologyError, match="idempotency key"):
        project.apply("set_status", {"contract": "eu-1", "status": "x"}, idempotency_key="object")


def test_a_key_is_repeated_with_an_object_or_its_key(project, stored):
    for given in (contract(project, "eu-1"), "eu-1"):
        parameters = {"contract": given, "status": "signed"}
        receipt = project.apply("set_status", parameters, idempotency_key="object")
        assert receipt.id == stored.ids["object key"]


def test_a_key_is_repeated_with_an_object_set(project, stored):
    parameters = {"contracts": contracts_in(project, "NZ"), "status": "sent"}
    receipt = project.apply("set_statuses", parameters, idempotency_key="set")
    assert receipt.id == stored.ids["set key"]


def test_a_key_of_a_user_is_repeated(project, stored):
    parameters = {"contract": "eu-2", "status": "sent"}
    receipt = project.as_user("clerk").apply("set_status", parameters, idempotency_key="own")
    assert receipt.id == stored.ids["user"]


def test_a_key_of_a_proposal_gives_its_present_status(project, stored):
    def repeat(new, key):
        parameters = {"contract": "eu-1", "old": "30", "new": new}
        receipt = project.as_user("clerk").apply("reword", parameters, idempotency_key=key)
        return receipt.id, receipt.status

    assert repeat("45", "waiting") == (stored.ids["waiting"], "proposed")
    assert repeat("90", "rejected") == (stored.ids["rejected"], "rejected")


def test_a_key_of_an_undo_is_repeated_over_rest(stored, server):
    path = f"{OWN}/history/{stored.ids['undone with key']}/undo"
    with client(server, stored, "owner") as http:
        reply = http.post(path, headers={"Idempotency-Key": "undo"})
    assert reply.json().get("id") == stored.ids["undo with key"], reply.text


def test_a_key_of_an_undo_is_repeated_by_an_agent(project, stored):
    [undo] = [each for each in project.tools() if each.name == "undo_action"]
    reply = undo(id=stored.ids["undone with key"], idempotency_key="undo")
    assert stored.ids["undo with key"] in reply


def test_a_key_of_a_batch_is_repeated(project, stored):
    batch = raise_margins(project, "US", idempotency_key="batch")
    assert batch.id == stored.ids["finished batch"]
    assert batch.counts == {"applied": 2}
    assert values_in(project, "US", "margin") == {"us-1": Decimal("1.5"), "us-2": Decimal("2.5")}


def test_the_waiting_proposal_can_be_approved(own):
    receipt = own.project.as_user("counsel").approve(own.ids["waiting"])
    assert receipt.id == own.ids["waiting"]
    assert receipt.status == "applied"
    assert [each.after for each in receipt.diffs[0].changes] == ["Pay within 45 days."]
    assert documents.text(contract(own.project, "eu-1").file).strip() == "Pay within 45 days."


def test_the_waiting_proposal_is_stale_once_what_it_read_has_moved(own):
    own.project.undo(own.ids["link"])
    with pytest.raises(OntologyError, match="Tag"):
        own.project.approve(own.ids["waiting"])
    assert own.project.approve(own.ids["waiting"], anyway=True).status == "applied"


def test_the_waiting_batch_can_be_approved(own):
    assert own.project.as_user("counsel").approve(own.ids["waiting batch"]).counts == {"applied": 2}
    assert values_in(own.project, "UK", "status") == {"uk-1": "archived", "uk-2": "archived"}


def test_the_same_call_resumes_the_unfinished_batch(own):
    (margins := own.folder / "margins.csv").write_text("id,margin\njp-2,2.0\n")
    printed(own, "import", "Contract", margins)
    batch = raise_margins(own.project, "JP")
    assert batch.id == own.ids["unfinished batch"]
    assert batch.counts == {"applied": 2}
    margins = values_in(own.project, "JP", "margin")
    assert margins == {"jp-1": Decimal("1.5"), "jp-2": Decimal("2.5")}


def test_a_batch_can_be_undone(own):
    assert own.project.undo(own.ids["finished batch"]).counts == {"applied": 2}
    assert values_in(own.project, "US", "margin") == {"us-1": 1, "us-2": 2}


def test_undoing_a_delete_restores_its_links_and_its_cascade(own):
    own.project.undo(own.ids["delete"])
    assert contract(own.project, "gone").supplier().id == "acme"
    assert [each.name for each in contract(own.project, "gone").tags()] == ["signed"]
    assert own.project.client.ontology.objects.Delivery.get(DELIVERY).crates == 3


def test_undoing_an_edit_restores_the_file_that_it_replaced(own):
    undoing = own.project.undo(own.ids["approved"])
    assert undoing.status == "proposed"  # It needs the approvers that the action had.
    own.project.as_user("counsel").approve(undoing.id)
    restored = contract(own.project, "eu-2").file.get_media_content().read()
    assert restored == (own.source / "prices.xlsx").read_bytes()


def test_each_type_of_property_comes_back_from_the_history(own):
    undoing = own.project.undo(own.ids["create samples"])
    assert own.project.client.ontology.objects.Sample.take(3) == []
    own.project.undo(undoing.id)
    assert properties(own.project, "full", FULL) == exactly(FULL)
