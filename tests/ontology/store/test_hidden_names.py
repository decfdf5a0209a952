"""No plan, record or refusal tells a user the name of a hidden type or property."""

import pytest

from functions import Project
from helpers import empty, write_project
from ontology import OntologyError

# Every hidden name holds the word "secret".
OBJECTS = """
class SecretFund(ObjectType):
    id: Mapped[str] = mapped_column(primary_key=True)
    size: Mapped[int | None]
    __access__ = [Grant("audit")]

class Deal(ObjectType):
    id: Mapped[str] = mapped_column(primary_key=True)
    price: Mapped[int] = mapped_column(default=10)
    secret_cost: Mapped[int | None]
    fund_id: Mapped[str | None] = mapped_column(ForeignKey(SecretFund.id))
    __table_args__ = (sa.CheckConstraint("price > secret_cost", name="above_secret_cost"),)
    __access__ = [Grant("sales", hide=["secret_cost"]), Grant("audit")]

class Quote(ObjectType):
    id: Mapped[str] = mapped_column(primary_key=True)
    secret_rate: Mapped[int]
    __access__ = [Grant("sales", hide=["secret_rate"])]

class Offer(ObjectType):
    id: Mapped[str] = mapped_column(primary_key=True)
    secret_code: Mapped[int] = mapped_column(default=lambda: 1 // 0)
    __access__ = [Grant("sales", hide=["secret_code"])]
"""
TOOLS = """
from objects import Deal, Offer, Quote, SecretFund

def run(code):
    client = FoundryClient()
    edits = client.ontology.edits()
    exec(code, {"new": edits.objects, "objects": client.ontology.objects})
    return edits.get_edits()

@function(edits=[Deal, Offer, Quote, SecretFund])
def edit(code: str) -> list[OntologyEdit]:
    return run(code)

@function(edits=[Deal])
def suggest(code: str) -> list[OntologyEdit]:
    return run(code)
"""
SETTINGS = """
[users]
ana = { roles = ["sales"] }
aud = { roles = ["audit"] }
[actions.suggest]
approvers = ["sales"]
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory, new_database):
    settings = f'database = "{new_database()}"\n{SETTINGS}'
    folder = write_project(tmp_path_factory.mktemp("names"), OBJECTS, TOOLS, settings)
    with Project.open(folder) as opened:
        yield opened


@pytest.fixture
def owner(project):
    empty(project)
    edit(project, "new.Deal.create('d', secret_cost=5)")
    return project


@pytest.fixture
def ana(owner):
    return owner.as_user("ana")


def edit(user, code):
    return user.apply("edit", {"code": code})


def refusal(act, *arguments):
    with pytest.raises(OntologyError) as raised:
        act(*arguments)
    assert "secret" not in str(raised.value).lower()
    return str(raised.value)


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("new.Deal.edit('d').secret_cost = 1", "not permitted to set a hidden property on Deal"),
        ("new.Deal.edit('d').price = 1", "a constraint that involves a hidden property"),
        ("new.Deal.edit('d').fund_id = 'f'", "refers to an object that you cannot see"),
        ("new.Quote.create('q')", "needs a value for a property that is hidden"),
        ("new.Offer.create('o')", "default of a property that is hidden"),
        ("new.SecretFund.create('f')", "not permitted to create an object of a hidden type"),
        ("new.SecretFund.edit('f').size = 1", "edit an object of a hidden type"),
    ],
)
def test_a_refused_action(ana, code, said):
    assert said in refusal(edit, ana, code)


def test_an_undo_after_a_hidden_property_has_changed(owner, ana):
    created = edit(ana, "new.Deal.create('e')")
    edit(owner, "new.Deal.edit('e').secret_cost = 1")
    assert "Deal 'e' has had a hidden property changed since." in refusal(ana.undo, created.id)
    with pytest.raises(OntologyError, match="has had its secret_cost changed"):
        owner.undo(created.id)


def test_an_undo_that_would_restore_a_hidden_value(ana):
    deleted = edit(ana, "new.Deal.delete('d')")
    assert "set a hidden property" in refusal(ana.undo, deleted.id)


def test_a_conflict(owner, ana):
    plan = ana.preview("edit", {"code": "new.Deal.delete('d')"})
    edit(owner, "new.Deal.edit('d').secret_cost = 6")
    assert "A hidden property of Deal 'd' has changed." in refusal(ana.commit, plan)


def test_a_stale_proposal(owner, ana):
    code = "new.Deal.edit('d').price = 20 + len(objects.SecretFund.take(9))"
    proposal = owner.as_user("aud").apply("suggest", {"code": code})
    edit(owner, "new.SecretFund.create('f')")
    assert "data that you cannot see" in refusal(ana.approve, proposal.id)


def test_plans_receipts_and_the_history_show_a_hidden_value_as_none(owner, ana):
    plan = ana.preview("edit", {"code": "new.Deal.delete('d'); new.Deal.create('e')"})
    receipt = ana.commit(plan)
    for changes in (plan.changes, receipt.changes, ana.log.entry(receipt.id).changes):
        assert changes[0].before == {"id": "d", "price": 10, "fund_id": None, "secret_cost": None}
        assert changes[1].after == {"id": "e", "price": 10, "fund_id": None, "secret_cost": None}
    assert owner.log.entry(receipt.id).changes[0].before["secret_cost"] == 5


def test_a_hidden_property_with_no_value_does_not_stop_an_approver(owner, ana):
    proposal = owner.as_user("aud").apply("suggest", {"code": "new.Deal.create('e')"})
    assert ana.log.entry(proposal.id).parameters == {"code": "new.Deal.create('e')"}
    assert ana.approve(proposal.id).status == "applied"
