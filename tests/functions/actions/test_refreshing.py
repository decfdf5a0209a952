"""Refreshing a stale proposal, through `Project`, the command line and an agent's tools."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from unittest.mock import patch

import pytest
import sqlalchemy as sa

from functions import Project
from functions.actions.operations import CallAction, Upload
from functions.actions.refreshing import Refresher
from functions.actions.submission import SubmitOptions
from helpers import apply, command, copy_project, empty, plain_sql, sqlite_only, store_edits
from ontology import NotPermitted, Plan, Refused
from ontology.maintenance.prune import prune
from ontology.store.db.tables import proposals, refreshes
from ontology.store.records.batches import Batch
from shared_folder import killed_at

USERS = """
[users]
bea = { roles = ["buyer"] }
bob = { roles = ["buyer"] }
max = { roles = ["manager"] }
"""
ACTIONS = ["double", "clear", "record_terms", "restock", "execute_code_with_edits"]
APPROVERS = "".join(f'[actions.{name}]\napprovers = ["manager"]\n' for name in ACTIONS)


@pytest.fixture(scope="module")
def opened(new_database, tmp_path_factory):
    settings = f'database = "{new_database()}"\n{USERS}{APPROVERS}'
    with Project.open(copy_project("catalogue", tmp_path_factory.mktemp("c"), settings)) as project:
        yield project


@pytest.fixture
def owner(opened):
    """The catalogue, with the items a, b and c at the prices 10, 20 and 30."""

    def stock(_client, edits):
        for key, price in zip("abc", (10, 20, 30), strict=True):
            edits.objects.Item.create(key, price=price)

    for each in opened.proposals():
        opened.reject(each.id, "It is left over.")
    empty(opened)
    store_edits(opened, stock)
    return opened


@pytest.fixture
def bea(owner):
    return owner.as_user("bea")


def change(project, key, **values):
    """Edit an item, as a colleague would whose work needs no approval."""

    def record(_client, edits):
        for name, value in values.items():
            setattr(edits.objects.Item.edit(key), name, value)

    return store_edits(project, record).id


def prices(project):
    return [each.price for each in project.client.ontology.objects.Item]


def waiting(project):
    return [each.id for each in project.proposals()]


def differences(subject):
    return [(x.kind, (x.new or x.old).key, x.properties) for x in subject.differences]


def stale(user, **options):
    """Propose to double the price of a, and then change that price. Return the proposal's id."""
    id = user.apply("double", {"item": "a"}, **options).id
    change(user.as_user(None), "a", price=11)
    return id


def reopened(project, folder, settings):
    url = project.store.database.url.render_as_string(hide_password=False)
    return Project.open(copy_project("catalogue", folder, f'database = "{url}"\n{settings}'))


def test_a_refresh_proposes_anew_as_the_submitter_and_withdraws_the_old_one(owner, bea):
    old = stale(bea, summary="Double it", idempotency_key="once")

    new = owner.as_user("max").refresh(old)

    assert (new.status, new.replaces) == ("proposed", old)
    assert differences(new) == [("values", "a", ["price"])]
    assert prices(owner) == [11, 20, 30]
    assert waiting(owner) == [new.id]
    withdrawn, entry = bea.entry(old), bea.entry(new.id)
    assert withdrawn.status == "rejected"
    assert withdrawn.is_withdrawn
    assert withdrawn.replaced_by == new.id
    assert new.id in withdrawn.reason
    assert entry.user == "bea"
    assert entry.summary == "Double it"
    assert bea.refresh(old).id == new.id
    assert bea.apply("double", {"item": "a"}, idempotency_key="once").id == new.id
    with pytest.raises(Refused, match=f"refreshed as {new.id}"):
        owner.approve(old)
    with pytest.raises(NotPermitted, match="their own"):
        bea.approve(new.id)
    owner.as_user("max").approve(new.id)
    assert prices(owner) == [22, 20, 30]


def test_refreshes_at_once_make_one_proposal(owner, bea):
    old = stale(bea)
    with ThreadPoolExecutor() as threads:
        receipts = list(threads.map(lambda user: user.refresh(old), [bea, owner, bea]))
    assert [each.id for each in receipts] == waiting(owner) * 3


def test_an_approval_during_the_run_stops_the_refresh(owner, bea, monkeypatch):
    old = bea.apply("restock", {"items": ["a"]}).id
    change(owner, "a", price=11)
    plan = CallAction.plan

    def plan_and_be_overtaken(operation, runner):
        made = plan(operation, runner)
        owner.approve(old, anyway=True)
        return made

    monkeypatch.setattr(CallAction, "plan", plan_and_be_overtaken)
    with pytest.raises(Refused, match="already been applied"):
        bea.refresh(old)
    assert waiting(owner) == []


def test_a_batchs_stale_parts_move_to_a_new_batch(owner, bea):
    items = bea.client.ontology.objects.Item
    old = bea.apply_each("double", "item", items, idempotency_key="all", summary="Double all").id
    with pytest.raises(Refused, match="not stale"):
        bea.refresh(old)
    change(owner, "a", price=11)
    change(owner, "b", price=-5)

    new = owner.as_user("max").refresh(old)

    assert new.counts == {"proposed": 1, "failed": 1}
    assert "-5" not in repr(new)
    assert differences(new) == [("values", "a", ["price"])]
    assert [each.key for each in owner.entry(old).changes] == ["b", "c"]
    assert owner.entry(old).replaced_by == new.id
    assert owner.entry(new.id).replaces == old
    assert owner.entry(new.id).summary == "Double all"
    assert new.id in bea.apply_each("double", "item", items, idempotency_key="all").output
    with pytest.raises(Refused, match="-5 is negative"):
        bea.refresh(old)
    owner.approve(new.id)
    owner.approve(old)
    assert prices(owner) == [22, -5, 60]


@sqlite_only
class TestOnOneDatabase:
    def test_a_proposal_that_is_not_stale_or_was_rejected_is_left_alone(self, owner, bea):
        id = bea.apply("double", {"item": "a"}).id
        with pytest.raises(Refused, match="not stale"):
            bea.refresh(id)
        owner.reject(id, "No.")
        with pytest.raises(Refused, match="already been rejected"):
            bea.refresh(id)
        assert not owner.entry(id).is_withdrawn

    def test_a_batch_shows_a_persons_rejection_and_not_its_withdrawn_parts(self, owner, bea):
        old = bea.apply_each("double", "item", bea.client.ontology.objects.Item, workers=1).id
        change(owner, "a", price=11)
        change(owner, "c", price=31)
        owner.approve(old, leave_out=[("Item", "b")], reason="Not b.")
        new = bea.refresh(old).id
        with pytest.raises(Refused, match=f"refreshed as {new}"):
            owner.approve(old)
        change(owner, "a", price=12)
        bea.refresh(new)
        owner.as_user("max").reject(new, "Too dear.")
        entry = bea.entry(new)
        assert (entry.decided_by, entry.reason) == ("max", "Too dear.")
        assert [each.key for each in entry.changes] == ["c"]
        assert bea.entry(old).reason == "Not b."

    def test_a_batchs_refresh_that_was_killed_is_finished_by_the_next(self, owner, bea):
        old = bea.apply_each("double", "item", bea.client.ontology.objects.Item, workers=1).id
        plain_sql(owner, "UPDATE item SET price = 1")
        with patch.object(Batch, "close"), killed_at(Refresher, "run_again", after=True):
            bea.refresh(old)
        assert waiting(owner) == [old]
        new = bea.refresh(old)
        assert new.counts == {"proposed": 3}
        assert waiting(owner) == [new.id]

    def test_one_that_the_rules_now_refuse_is_run_again(self, owner, bea, tmp_path):
        id = bea.apply("double", {"item": "a"}).id
        settings = f'{USERS}[actions.double]\nedits = ["Order"]'
        with (
            reopened(owner, tmp_path, settings) as later,
            pytest.raises(Refused, match=r"failed this time.*may edit only Order"),
        ):
            later.refresh(id)

    def test_a_failure_leaves_it_waiting_and_is_explained_only_to_who_may_know(self, owner, bea):
        id = stale(bea)
        change(owner, "a", price=-7)
        with pytest.raises(Refused, match=r"(?s)still waits.*-7 is negative.*on the shelf"):
            bea.refresh(id)
        with pytest.raises(Refused, match="bea or the owner can refresh it") as refusal:
            owner.as_user("max").refresh(id)
        assert "negative" not in str(refusal.value)
        assert "shelf" not in str(refusal.value)
        assert waiting(owner) == [id]

    def test_one_that_now_changes_nothing_is_withdrawn(self, owner, bea):
        id = apply(bea, "edits.objects.Item.edit('a').price = 11").id
        change(owner, "a", price=11)
        assert bea.refresh(id).status == "unchanged"
        assert waiting(owner) == []
        assert "changes nothing" in bea.entry(id).reason

    def test_an_object_set_is_queried_again_and_hidden_objects_make_no_difference(self, owner, bea):
        items = bea.client.ontology.objects.Item
        Item = items._type.cls
        old = bea.apply("clear", {"items": items.where(Item.price < 25)}).id
        change(owner, "a", price=12)
        change(owner, "b", price=40)
        change(owner, "c", price=5, shelf="safe")

        new = owner.as_user("max").refresh(old)

        assert [each.key for each in new.changes] == ["a"]
        assert "'c'" not in repr(new)
        assert differences(owner.entry(new.id)) == [
            ("added", "c", []),
            ("dropped", "b", []),
            ("overwrites", "a", ["price"]),
        ]
        assert owner.entry(new.id).parameters == {"items": ["a", "c"]}

    def test_a_dropped_object_that_is_now_hidden_is_not_named(self, owner, bea):
        code = (
            "for x in objects.Item:\n  if x.shelf == 'front': edits.objects.Item.edit(x).price = 1"
        )
        old = apply(bea, code).id
        change(owner, "b", shelf="safe")
        new = bea.refresh(old)
        assert differences(new) == [("dropped", "b", [])]
        assert differences(owner.as_user("max").entry(new.id)) == []

    def test_a_value_that_would_be_lost_is_named_by_each_further_refresh(self, owner, bea):
        id = bea.apply("clear", {"items": bea.client.ontology.objects.Item}).id
        for key, price, lost in [
            ("a", 11, "a"),
            ("b", 21, "ab"),
            ("c", 31, "abc"),
            ("a", 10, "bc"),
        ]:
            change(owner, key, price=price)
            new = bea.refresh(id)
            assert differences(new) == [("overwrites", each, ["price"]) for each in lost]
            id = new.id

    def test_new_objects_are_paired_by_their_values(self, owner, bea):
        old = bea.apply("restock", {"items": ["a", "b", "c"]}).id
        change(owner, "b", price=21)
        [only] = bea.refresh(old).differences
        assert (only.old.after["amount"], only.new.after["amount"]) == (20, 21)

    def test_a_struct_and_its_file_come_back_exactly_even_after_a_prune(self, owner, bea):
        terms = {
            "rate": Decimal("0.10000000000000000000"),
            "start": date(2027, 1, 31),
            "signed": datetime(2026, 5, 1, 9, 30, 0, 7, UTC),
            "scan": bea.client.ontology.media.upload_media(b"\0signed", "scan.bin"),
        }
        first = bea.commit(bea.preview("record_terms", {"item": "a", "terms": terms}))
        latest = first
        for price in (11, 12):
            change(owner, "a", price=price)
            prune(owner.store, datetime.now(UTC) + timedelta(days=1), preview=False)
            latest = owner.as_user("max").refresh(latest.id)
        assert latest.changes == first.changes
        assert latest.differences == []
        assert owner.entry(latest.id).parameters["terms"]["scan"]["filename"] == "scan.bin"
        owner.reject(latest.id, "No.")
        prune(owner.store, datetime.now(UTC) + timedelta(days=1), preview=False)
        assert owner.store.live.rows(sa.select(refreshes)) == []

    def test_several_calls_in_one_proposal_all_run_again(self, owner, bea):
        old = bea.submit(CallAction("double", [{"item": "a"}, {"item": "b"}])).id
        change(owner, "b", price=21)
        assert [each.after for each in bea.refresh(old).changes] == [{"price": 20}, {"price": 42}]

    def test_an_earlier_versions_proposal_is_refreshed_only_if_it_is_known_exactly(
        self, owner, bea
    ):
        plain = bea.apply("restock", {"items": ["a"]}).id
        with_set = bea.apply("clear", {"items": bea.client.ontology.objects.Item}).id
        plain_sql(owner, f"UPDATE {proposals.name} SET plan = json_remove(plan, '$.calls')")
        change(owner, "a", price=11)
        assert bea.refresh(plain).changes[0].after["amount"] == 11
        with pytest.raises(Refused, match="did not keep the exact value of items"):
            bea.refresh(with_set)

    def test_an_edit_from_a_form_sets_the_same_values(self, owner, bea):
        old = bea.apply("edit_object", {"type": "Item", "key": "a", "values": {"price": 5}}).id
        change(owner, "a", price=11)
        [edit] = bea.refresh(old).changes
        assert (edit.before, edit.after) == ({"price": 11}, {"price": 5})

    def test_an_undo_that_a_later_edit_prevents_goes_on_waiting(self, owner, bea):
        applied = owner.approve(bea.apply("double", {"item": "a"}).id).id
        undo = bea.undo(applied).id
        change(owner, "a", price=21)
        with pytest.raises(Refused, match=r"undo failed this time.*price"):
            bea.refresh(undo)

    def test_what_cannot_be_run_again_is_refused(self, owner, bea):
        upload = Upload("Item", "a", "sheet", "a.txt", b"a")
        uploaded = bea.submit(upload, SubmitOptions(propose=True)).id
        by_hand = bea.commit(Plan("double", bea.preview("double", {"item": "a"}).changes)).id
        proposed = stale(bea)
        for user, id, said in [
            (bea, uploaded, "It is an upload"),
            (bea, by_hand, "not by running its action"),
            (owner.as_user("bob"), proposed, "Only its submitter, or someone who could approve"),
        ]:
            with pytest.raises(Refused, match=said):
                user.refresh(id)

    @pytest.mark.parametrize(
        ("settings", "said"),
        [
            ("", "bea, who proposed it, is no longer a user"),
            (f'{USERS}[actions.double]\nroles = ["manager"]', "bea is not permitted to use double"),
            (f"{USERS}[functions.double]\nsandbox = false", "runs outside the sandbox"),
        ],
    )
    def test_the_present_settings_bind_it(self, owner, bea, tmp_path, settings, said):
        id = stale(bea)
        with reopened(owner, tmp_path, settings) as later, pytest.raises(Refused, match=said):
            later.refresh(id)

    def test_it_keeps_its_approvers_if_the_action_no_longer_has_any(self, owner, bea, tmp_path):
        id = stale(bea)
        with reopened(owner, tmp_path, USERS) as later:
            new = later.as_user("bea").refresh(id)
        assert new.status == "proposed"
        assert owner.entry(new.id).approvers == [["manager"]]

    def test_an_agent_is_told_to_refresh_and_finds_the_new_proposal(self, owner, bea):
        tools = {each.name: each for each in bea.tools()}
        theirs = {each.name: each for each in owner.as_user("max").tools()}
        old = stale(bea)
        assert "refresh_proposal" in tools["get_proposal"](id=old)
        assert "is not yours" in theirs["refresh_proposal"](id=old)

        reply = tools["refresh_proposal"](id=old)

        [new] = waiting(owner)
        difference = "Other values: Item 'a': price 11 -> 22 (was 10 -> 20)"
        assert "It differs: 1 object with other values." in reply
        assert difference in reply
        assert difference in tools["get_proposal"](id=new)
        assert f"Its successor is {new}." in tools["get_proposal"](id=old)

    def test_the_command_says_how_it_differs(self, owner, bea):
        old = apply(bea, "edits.objects.Item.edit('a').price = 5").id
        change(owner, "a", price=11)
        said = command("-C", owner.folder, "refresh", old).stdout
        assert f"stale {old}. In 1 object it replaces newer values." in said
        again = json.loads(command("-C", owner.folder, "refresh", old, "--json").stdout)
        assert again["replaces"] == old
        assert [each["kind"] for each in again["differences"]] == ["overwrites"]
