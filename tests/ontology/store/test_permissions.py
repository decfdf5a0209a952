"""Each user's grants, on both databases."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from functions import Project
from helpers import (
    apply,
    command,
    editing,
    empty,
    execute,
    keys,
    plain_sql,
    preview,
    store_edits,
    write_project,
)
from ontology import OntologyError
from ontology.plan import Change

OBJECTS = """
def in_region(thing, user):
    return thing.region == user.attributes["region"]

deal_tag = sa.Table(
    "deal_tag",
    ObjectType.metadata,
    sa.Column("deal_id", ForeignKey("deal.id"), primary_key=True),
    sa.Column("tag_id", ForeignKey("tag.id"), primary_key=True),
)

class Firm(ObjectType):
    id: Mapped[str] = mapped_column(primary_key=True)
    deals: Mapped[list["Deal"]] = relationship(foreign_keys="Deal.firm_id", back_populates="firm")
    brokered: Mapped[list["Deal"]] = relationship(foreign_keys="Deal.broker_id")
    __access__ = [Grant("sales", where=lambda firm, user: firm.id != "secret-firm")]

class Deal(ObjectType):
    id: Mapped[str] = mapped_column(primary_key=True)
    region: Mapped[str | None]
    status: Mapped[str] = mapped_column(default="open")
    code: Mapped[str | None] = mapped_column(unique=True)
    margin: Mapped[Decimal] = mapped_column(default=4242)
    touched: Mapped[int | None] = mapped_column(onupdate=4242)
    notes: Mapped[list[str] | None]
    file: Mapped[Media | None]
    memo: Mapped[Media | None]
    firm_id: Mapped[str | None] = mapped_column(ForeignKey("firm.id", ondelete="CASCADE"))
    broker_id: Mapped[str | None] = mapped_column(ForeignKey("firm.id"))
    firm: Mapped[Firm | None] = relationship(foreign_keys=[firm_id], back_populates="deals")
    tags: Mapped[list["Tag"]] = relationship(secondary=deal_tag, back_populates="deals")
    __access__ = [
        Grant("sales", where=in_region, hide=["margin", "touched", "memo", "broker_id", "notes"]),
        Grant("audit", can=["read"], where=lambda deal, user: deal.status == "won"),
        Grant("clerk", can=["read", "edit"], edit_only=["status"], via=["close"]),
        Grant("guest", can=["read"], where=lambda d, user: d.region == user.attributes.get("x")),
    ]

class Tag(ObjectType):
    id: Mapped[str] = mapped_column(primary_key=True)
    deals: Mapped[list[Deal]] = relationship(secondary=deal_tag, back_populates="tags")
    __access__ = [Grant("sales", can=["read"]), Grant("audit", can=["read"])]

class Salary(ObjectType):
    id: Mapped[str] = mapped_column(primary_key=True)
"""
TOOLS = """
from objects import Deal

@function(edits=[Deal])
def close(deal: Deal, region: str | None = None) -> list[OntologyEdit]:
    edits = FoundryClient().ontology.edits()
    edits.objects.Deal.edit(deal).status = "closed"
    edits.objects.Deal.edit(deal).region = region or deal.region
    return edits.get_edits()

@function
def for_audit() -> int:
    return FoundryClient().ontology.objects.Deal.count().compute()

@function
def trusted() -> int:
    return for_audit()

@function
def trusted_for_sales() -> int:
    return for_audit()
"""
SETTINGS = """
[users]
ana = { roles = ["sales"], attributes = { region = "EU" } }
both = { roles = ["sales", "audit"], attributes = { region = "EU" } }
clerk = { roles = ["clerk"] }
lost = { roles = ["sales", "guest"] }
[functions]
for_audit = { roles = ["audit"] }
trusted = { sandbox = false }
trusted_for_sales = { sandbox = false, roles = ["sales"] }
"""


def stock(client, edits):
    new = edits.objects
    upload = client.ontology.media.upload_media
    for name in ("acme", "bolt", "secret-firm"):
        new.Firm.create(name)
    new.Salary.create("boss")
    hot = new.Tag.create("hot")
    eu = new.Deal.create("eu", region="EU", margin=4242, firm_id="acme", broker_id="bolt")
    eu.notes = ["secret"]
    eu.file = upload(b"open", "open.txt")
    eu.memo = upload(b"secret", "secret.txt")
    new.Deal.create("eu-won", region="EU", status="won", margin=5, firm_id="secret-firm")
    us = new.Deal.create("secret-us", region="US", margin=4242, code="taken", firm_id="acme")
    us.file = upload(b"secret", "a")
    us.tags.add(hot)
    new.Deal.create("secret-none", margin=4242)


@pytest.fixture(scope="module")
def owner(tmp_path_factory, new_database):
    settings = f'database = "{new_database()}"\n{SETTINGS}'
    with Project.open(
        write_project(tmp_path_factory.mktemp("deals"), OBJECTS, TOOLS, settings)
    ) as p:
        yield p


@pytest.fixture
def users(owner):
    empty(owner)
    store_edits(owner, stock)
    return SimpleNamespace(
        **{name: owner.as_user(name) for name in ("ana", "both", "clerk", "lost")}
    )


def seen(user, expression):
    return execute(user, f"o = client.ontology.objects; p = Deal.object_type\nprint({expression})")


def refusal(user, code):
    """The same for a preview and for the action, and never with a hidden value."""
    messages = set()
    for act in (preview, apply):
        with pytest.raises(OntologyError) as raised:
            act(user, code)
        messages.add(str(raised.value))
    [message] = messages
    assert "4242" not in message
    assert "secret" not in message.replace(code.partition("#")[2].strip() or "\0", "")
    return message


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("[d.id for d in o.Deal]", "['eu', 'eu-won']"),
        ("o.Deal.get('secret-us'), o.Salary.take(1)", "None []"),
        ("o.Deal.get('eu').margin, o.Deal.take(1)[0].memo", "None None"),
        ("o.Deal.count().compute(), o.Deal.where(p.region != 'EU').take(1)", "2.0 []"),
        (
            "[g.group for g in o.Deal.group_by(p.region.exact()).count().compute().data]",
            "[{'region': 'EU'}]",
        ),
        ("o.Deal.to_dataframe().margin.tolist()", "[None, None]"),
        ("[d.id for d in o.Firm.get('acme').deals()], o.Deal.get('eu-won').firm()", "['eu'] None"),
        ("o.Tag.get('hot').deals().take(1), o.Deal.search_around_tags().take(1)", "[] []"),
        ("o.Firm.get('bolt').brokered().take(1)", "[]"),
        ("[d.id for d in o.Firm.search_around_deals()]", "['eu']"),
        ("o.Deal.get('eu').file.get_media_content().read()", "b'open'"),
    ],
)
def test_every_way_of_reading_agrees(users, expression, expected):
    assert seen(users.ana, expression) == f"{expected}\n"


@pytest.mark.parametrize(
    "query",
    [
        "where(p.margin > 1).take(1)",
        "where(p.margin.is_null()).count().compute()",
        "order_by(p.margin.asc()).take(1)",
        "sum(p.margin).compute()",
        "group_by(p.margin.exact()).count().compute()",
        "where(p.notes.contains('secret')).search_around_firm().take(1)",
    ],
)
def test_a_hidden_property_cannot_be_queried(users, query):
    assert "Deal has no property" in seen(users.ana, f"o.Deal.{query}")


def test_grants_add_up_row_by_row(users):
    assert seen(users.both, "[(d.id, d.margin) for d in o.Deal.order_by(p.margin.desc())]") == (
        "[('eu-won', Decimal('5')), ('eu', None)]\n"
    )
    assert (
        seen(users.both, "o.Deal.sum(p.margin).compute(), o.Deal.get('eu').margin") == "5.0 None\n"
    )
    assert (
        seen(users.both, "o.Deal.where((p.margin > 9) | p.notes.contains('secret')).take(1)")
        == "[]\n"
    )
    assert keys(users.both.client.ontology.objects.Deal) == ["eu", "eu-won"]


def test_a_missing_attribute_matches_nothing_not_even_a_null(users):
    assert keys(users.lost.client.ontology.objects.Deal) == []


def test_a_hidden_object_is_refused_just_as_an_absent_one(users):
    for code in (
        "edits.objects.Deal.edit({!r}).status = 'x'",
        "edits.objects.Deal.delete({!r})",
        "edits.objects.Tag.edit('hot').deals.remove({!r})",
    ):
        hidden = refusal(users.ana, code.format("secret-us") + " # secret-us")
        assert hidden.replace("secret-us", "no") == refusal(users.ana, code.format("no"))
    linking = "edits.objects.Deal.edit('eu').firm_id = 'secret-firm' # secret-firm"
    assert "does not exist" in refusal(users.ana, linking)


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("Deal.edit('eu').region = 'US'", "with these values"),
        ("Deal.create('new', region='US')", "with these values"),
        ("Deal.create('new', region='EU', margin=1)", "set a hidden property"),
        ("Deal.edit('eu').margin = 1", "set a hidden property"),
        ("Deal.edit('eu').margin = 4200 + 42", "set a hidden property"),
        ("Deal.edit('eu').touched = 1", "set a hidden property"),
        ("Tag.create('new')", "not permitted to create"),
        ("Salary.create('boss')", "not permitted to create"),
        ("Firm.delete('acme')", "cascade"),
        ("Firm.delete('bolt')", "objects that you cannot see"),
        ("Deal.edit('eu').code = 'taken'", "breaks the unique constraint"),
    ],
)
def test_an_edit_outside_the_grants_is_refused(users, code, said):
    assert said in refusal(users.ana, f"edits.objects.{code}")


def test_plans_and_receipts_hide_values_that_the_history_keeps(users, owner):
    code = """
        edits.objects.Deal.delete('eu')
        edits.objects.Deal.create('new', region='EU').tags.add('hot')
        edits.objects.Deal.edit('eu-won').status = 'lost'
    """
    plan = preview(users.ana, code)
    receipt = users.ana.commit(plan)
    assert [each.kind for each in receipt.changes] == ["delete", "create", "edit", "link"]
    assert "4242" not in repr((plan, receipt))
    deals = owner.client.ontology.objects.Deal
    assert deals.get("new").margin == 4242
    assert deals.get("eu-won").touched == 4242
    history = f"""SELECT "user", "before" FROM ontofn_changes JOIN ontofn_actions
        ON number = action_number WHERE id = '{receipt.id}' AND kind = 'delete'"""
    [(user, before)] = plain_sql(owner, history)
    assert user == "ana"
    assert "4242" in before


def test_edit_only_and_via_narrow_a_grant(users):
    assert "Try the action close" in refusal(
        users.clerk, "edits.objects.Deal.edit('eu').status = 'x'"
    )
    with pytest.raises(OntologyError, match="set region"):
        users.clerk.apply("close", {"deal": "eu", "region": "US"})
    assert users.clerk.apply("close", {"deal": "eu"}).status == "applied"


def test_commit_checks_a_plan_that_was_made_by_hand_or_by_another(users, owner):
    with pytest.raises(OntologyError, match="not permitted"):
        users.ana.commit(preview(owner, "edits.objects.Deal.edit('secret-us').status = 'x'"))
    plan = preview(users.ana, "edits.objects.Deal.edit('eu').status = 'x'")
    memo = owner.client.ontology.objects.Deal.get("eu").memo
    for before, after in (({"margin": 4242}, {"margin": 1}), ({"file": None}, {"file": memo})):
        with pytest.raises(OntologyError, match="not permitted|leads to no file|data changed"):
            users.ana.commit(replace(plan, changes=[Change("edit", "Deal", "eu", before, after)]))
    forged = Change("edit", "Deal", "eu-won", {"file": None}, {"file": memo})
    with pytest.raises(OntologyError, match="leads to no file"):
        users.ana.commit(replace(plan, changes=[forged]))


def test_a_true_reference_to_a_hidden_file_gives_no_right(users, owner):
    deals = owner.client.ontology.objects.Deal
    hidden = [deals.get("eu").memo, deals.get("secret-us").file]
    apply(owner, "edits.objects.Deal.edit('eu').memo = None")  # Now it is in the history alone.
    for media in hidden:
        start = f"from ontology import Media; media = Media.parse({media.rid!r})\n"
        assert "leads to no file" in execute(users.ana, start + "media.get_media_content()")
        with pytest.raises(OntologyError, match="leads to no file"):
            apply(users.ana, start + "edits.objects.Deal.edit('eu').file = media")


def test_hand_made_messages_get_no_more_than_the_client(users):
    code = """
        from ontology.query.predicates import *
        from ontology.query.select import Select
        from ontology.context import current_backend
        backend = current_backend.get()
        margins = backend.scan(Select("Deal", properties=("margin",)))
        print(backend.get("Deal", "secret-us"), *margins)
        print(*backend.scan(Select("Deal", Or((And(()), Not(And(())))), properties=("id",))))
    """
    assert execute(users.ana, code) == "None [[None], [None]]\n[['eu'], ['eu-won']]\n"


def test_roles_guard_functions_and_nested_queries(users):
    assert users.both.call("for_audit") == 2
    assert users.ana.call("trusted_for_sales") == 2
    for name, said in (("for_audit", "needs the role audit"), ("trusted", "owner's alone")):
        with pytest.raises(OntologyError, match=said):
            users.ana.call(name)
    assert "needs the role audit" in execute(users.ana, "client.ontology.queries.for_audit()")
    with pytest.raises(OntologyError) as raised:
        users.ana.call("for_audi")
    assert "for_audit" not in str(raised.value)


def test_the_guide_the_schema_and_an_export_show_only_what_the_user_sees(users, owner):
    as_ana = ["-C", owner.folder, "--as", "ana"]
    shown = [users.ana.call("get_code_executor_docs"), command(*as_ana, "export", "Deal").stdout]
    shown += [command(*as_ana, "schema", *options).stdout for options in ([], ["--json"])]
    for text in shown:
        assert "status" in text
        assert [x for x in ("margin", "Salary", "secret-us", "for_audit") if x in text] == []


def test_import_is_bound_by_grants(users, owner, tmp_path):
    (tmp_path / "a.csv").write_text("id,region\nnew,US")
    result = command("-C", owner.folder, "--as", "ana", "import", "Deal", tmp_path / "a.csv")
    assert "not permitted" in result.stderr


def test_a_conflict_or_a_failure_tells_a_user_no_stored_value(users, owner):
    plan = users.ana.preview("execute_code_with_edits", editing("edits.objects.Deal.delete('eu')"))
    apply(owner, "edits.objects.Deal.edit('eu').margin = 777")
    with pytest.raises(OntologyError, match="data changed") as raised:
        users.ana.commit(plan)
    assert "777" not in str(raised.value)
    plain_sql(owner, "ALTER TABLE tag RENAME TO secret")
    try:
        assert "owner, who is shown the reason" in seen(users.ana, "o.Tag.take(1)")
    finally:
        plain_sql(owner, "ALTER TABLE secret RENAME TO tag")


def test_mcp_needs_a_user_and_a_user_must_exist(owner):
    assert "--as ana" in command("-C", owner.folder, "mcp").stderr
    assert "Did you mean 'ana'" in command("-C", owner.folder, "--as", "anna", "schema").stderr


def test_the_log_hides_what_was_hidden_when_it_happened(users, owner):
    while_abroad = apply(owner, "edits.objects.Deal.edit('secret-us').status = 'secret'")
    apply(owner, "edits.objects.Deal.edit('secret-us').region = 'EU'")
    of_another = apply(owner, "edits.objects.Deal.edit('secret-none').status = 'secret'")
    apply(owner, "edits.objects.Deal.delete('secret-none')")
    apply(owner, "edits.objects.Deal.create('secret-none', region='EU')")
    for receipt in (while_abroad, of_another):
        with pytest.raises(OntologyError, match="There is no action"):
            users.ana.log.entry(receipt.id)


def test_many_links_are_followed_up_to_a_limit(users):
    hops = ".search_around_firm().search_around_deals()"
    assert seen(users.ana, f"[d.id for d in o.Deal{hops * 5}]") == "['eu']\n"
    there_and_back = ".search_around_tags().search_around_deals()"
    assert seen(users.ana, f"o.Deal{there_and_back * 5}.take(1)") == "[]\n"
    assert "10 links in a row" in seen(users.ana, f"o.Deal{hops * 20}.take(1)")
