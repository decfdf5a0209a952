import json
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

from functions import Project
from helpers import apply, plain_sql, preview, store_edits, write_project
from ontology import ObjectType, OntologyError

KEY = "id: Mapped[int] = mapped_column(primary_key=True)"


@pytest.mark.parametrize(
    ("name", "given", "expected"),
    [
        ("text", "'007 é 😀'", "007 é 😀"),
        ("whole", "2**63 - 1", 2**63 - 1),
        ("whole", "np.int32(5)", 5),
        ("whole", "5.0", 5),
        ("real", "0.1 + 0.2", 0.1 + 0.2),
        ("exact", "Decimal('12345678901234567890.10')", Decimal("12345678901234567890.10")),
        ("exact", "0.1", Decimal("0.1")),
        ("money", "5", Decimal("5.00")),
        ("flag", "np.bool_(False)", False),
        ("day", "'2026-01-31'", date(2026, 1, 31)),
        ("day", "pd.Timestamp('2026-01-31')", date(2026, 1, 31)),
        ("moment", "datetime.datetime(2026, 1, 1, 9)", datetime(2026, 1, 1, 9, tzinfo=UTC)),
        ("moment", "'2026-01-01T09:00:00.000001+02:00'", datetime(2026, 1, 1, 7, 0, 0, 1, UTC)),
        ("moment", "np.datetime64('2026-01-01T09:00', 'ns')", datetime(2026, 1, 1, 9, tzinfo=UTC)),
    ],
)
def test_a_value_comes_back_exactly(shop, name, given, expected):
    apply(shop, f"edits.objects.SampleValue.create(1, {name}={given})")
    assert repr(getattr(shop.client.ontology.objects.SampleValue.get(1), name)) == repr(expected)


@pytest.mark.parametrize(
    ("name", "given", "mend"),
    [
        ("text", "5", "Convert it to str"),
        ("text", "'a\\0b'", "NUL"),
        ("text", "'\\ud800'", "unicode"),
        ("code", "'long'", "at most 3 characters"),
        ("whole", "'5'", "Convert it to int"),
        ("whole", "True", "Convert it to int"),
        ("whole", "1.5", "fractional"),
        ("whole", "2**63", "less than"),
        ("real", "float('nan')", "use None"),
        ("real", "float('inf')", "finite"),
        ("exact", "Decimal('1e99999')", "digits"),
        ("money", "'1.005'", "2 decimal places"),
        ("flag", "1", "Convert it to bool"),
        ("day", "'2026'", "isoformat"),
        ("day", "datetime.datetime(2026, 1, 1, 9)", "zero time"),
        ("moment", "pd.NaT", "use None"),
    ],
)
def test_a_value_of_the_wrong_type_is_refused(shop, name, given, mend):
    with pytest.raises(OntologyError, match=f"SampleValue.{name} is .*{mend}"):
        preview(shop, f"edits.objects.SampleValue.create(1, {name}={given})")


@pytest.mark.parametrize("new_database", ["sqlite"], indirect=True)
def test_plain_sqlite_reads_the_documented_format(shop):
    apply(
        shop, "edits.objects.SampleValue.create(1, exact='1.10', moment='2026-01-01T09:00+02:00')"
    )
    assert plain_sql(shop, "select exact, moment from sample_value") == [
        ("1.10", "2026-01-01 07:00:00.000000")
    ]
    [(column,)] = plain_sql(shop, "select file from contract where id = 'c-1'")
    file = json.loads(column)
    content = plain_sql(
        shop, f"select content from ontofn_blobs where sha256 = '{file.pop('sha256')}'"
    )
    assert file == {"filename": "terms.txt", "size_bytes": 5, "media_type": "text/plain"}
    assert content == [(b"terms",)]
    assert plain_sql(shop, "pragma journal_mode") == [("wal",)]
    columns = plain_sql(shop, "select name from pragma_table_info('customer')")
    assert columns == [("id",), ("name",)]


def test_objects_are_read_only_instances_of_the_users_class(shop):
    from ontology_sdk.ontology.objects import Customer

    acme = shop.client.ontology.objects.Customer.get("acme")
    assert isinstance(acme, Customer)
    assert acme.shout() == "ACME"
    assert acme.get_primary_key() == "acme"
    assert Customer.api_name() == "Customer"
    assert {acme} == {shop.client.ontology.objects.Customer.get("acme")}
    assert dir(Customer.object_type) == ["id", "name"]
    assert "customer" in ObjectType.metadata.tables
    with pytest.raises(AttributeError, match=r"edits\.objects\.Customer\.edit"):
        acme.name = "Other"
    with pytest.raises(AttributeError, match="Did you mean 'name'"):
        _ = acme.nme


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("name: Mapped[str]", "no key"),
        (f"{KEY}; b: Mapped[int] = mapped_column(primary_key=True)", "composite primary key"),
        (f"{KEY}; object_type: Mapped[str]", "cannot be called 'object_type'"),
        (f"{KEY}; metadata: Mapped[str]", "cannot be called 'metadata'"),
        (f"{KEY}; data: Mapped[bytes]", r"Thing\.data .*Media"),
        (f"{KEY}; z: Mapped[complex]", "complex.*A property can be"),
        (f"{KEY}; check = sa.orm.validates('id')(lambda *_: 1)", "@validates"),
        (f"{KEY}; twice = sa.orm.column_property(id * 2)", r"Thing\.twice is derived"),
        (f"{KEY}; other: Mapped[int] = mapped_column(ForeignKey('none.id'))", "none"),
        (f"{KEY}; __tablename__ = 'ontofn_mine'", "are reserved"),
        (f"{KEY}; __access__ = [Grant('a', hide=['idd'])]", "no property 'idd'"),
        (f"{KEY}; __access__ = [Grant('a', can=['write'])]", "no ability 'write'"),
        (f"{KEY}\nclass Child(Thing): pass", "mapped inheritance"),
    ],
)
def test_loading_refuses_by_name_what_is_not_honoured(make_project, body, cause):
    with pytest.raises(OntologyError, match=cause):
        make_project(f"class Thing(ObjectType):\n    {body}")


def test_mixins_and_abstract_bases_share_columns(make_project):
    project = make_project(f"""
        class Keyed: {KEY}
        class Named(ObjectType):
            __abstract__ = True
            name: Mapped[str]
        class HTTPLog2Entry(Keyed, Named): pass
    """)
    assert plain_sql(project, "select id, name from http_log2_entry") == []


def test_a_newer_database_is_refused(make_project):
    project = make_project()
    plain_sql(project, "update ontofn_format set version = 99")
    with pytest.raises(OntologyError, match="format version 99.*upgrade ontofn"):
        Project.open(project.folder)


def test_a_new_type_gets_its_table_but_a_renamed_one_does_not(tmp_path):
    def open_with(*names):
        write_project(tmp_path, "".join(f"class {n}(ObjectType): {KEY}\n" for n in names))
        with Project.open(tmp_path) as project:
            return getattr(project.client.ontology.objects, names[-1]).take(1)

    assert open_with("First") == open_with("First", "Second") == []
    with pytest.raises(OntologyError, match="--rename Second=Third"):
        open_with("First", "Third")


def test_a_value_damaged_by_another_program_is_named(make_project):
    project = make_project(f"class Thing(ObjectType): {KEY}; day: Mapped[date]")
    plain_sql(project, "insert into thing values (4, 'soon')")
    with pytest.raises(OntologyError, match="Thing 4 holds 'soon' in day"):
        project.client.ontology.objects.Thing.take(1)


def test_a_list_of_members_whose_values_are_tuples_is_read_back(make_project):
    sizes = "class Size(enum.Enum): small = 1, 2; big = 3, 4"
    project = make_project(f"{sizes}\nclass Box(ObjectType): {KEY}; sizes: Mapped[list[Size]]")
    made = store_edits(project, lambda _client, edits: edits.objects.Box.create(1, sizes=["big"]))
    sizes = project.client.ontology.objects.Box.get(1).sizes
    assert [each.name for each in sizes] == ["big"]
    assert project.entry(made.id).changes[0].after["sizes"] == sizes
