from datetime import UTC, datetime
from decimal import Decimal
from types import SimpleNamespace

import pytest
import sqlalchemy as sa

from functions import Project
from helpers import apply, command, keys, plain_sql, preview
from ontology import OntologyError

TABLES = """
CREATE TABLE "Customers" (
    "CustomerID" {serial} PRIMARY KEY, "Full Name" varchar(40) NOT NULL, email text UNIQUE,
    "class" text NOT NULL DEFAULT 'new', photo {blob}, "Balance%" numeric(8, 2), extra json,
    joined timestamp DEFAULT CURRENT_TIMESTAMP, referrer_id integer REFERENCES "Customers"
);
CREATE TABLE orders (
    id {serial} PRIMARY KEY, buyer_id integer NOT NULL REFERENCES "Customers" ON DELETE CASCADE,
    payer_id integer REFERENCES "Customers" ON DELETE SET NULL, date date, paid boolean
);
CREATE TABLE tags (name text PRIMARY KEY);
CREATE TABLE order_tags (
    order_id integer REFERENCES orders, tag text REFERENCES tags, PRIMARY KEY (order_id, tag)
);
CREATE TABLE synonyms (one text REFERENCES tags, other text REFERENCES tags);
CREATE TABLE audit (
    order_id integer REFERENCES orders ON DELETE CASCADE, note text,
    email text REFERENCES "Customers" (email) ON UPDATE CASCADE
);
CREATE VIEW paid_orders AS SELECT id FROM orders WHERE paid;
INSERT INTO "Customers" ("Full Name", email, "Balance%", joined, extra)
    VALUES ('Ann', 'a@x', 9.5, '2026-01-02T03:04:05', '{{"a": [1]}}'), ('Bo', NULL, 10, NULL, NULL);
INSERT INTO orders (buyer_id, payer_id, date, paid)
    VALUES (1, 2, '2026-01-31', true), (2, 2, NULL, false);
INSERT INTO tags VALUES ('rush'), ('urgent');
INSERT INTO order_tags VALUES (1, 'rush');
INSERT INTO synonyms VALUES ('rush', 'urgent');
INSERT INTO audit VALUES (1, 'checked', 'a@x')
"""


@pytest.fixture
def app(tmp_path, database_url):
    is_sqlite = database_url.startswith("sqlite")
    url = f"sqlite:///{tmp_path}/app.db" if is_sqlite else database_url
    engine = sa.create_engine(url, poolclass=sa.NullPool)
    words = (
        {"serial": "integer", "blob": "blob"}
        if is_sqlite
        else {"serial": "serial", "blob": "bytea"}
    )

    def run(script):
        with engine.begin() as connection:
            for statement in script.split(";"):
                connection.execute(sa.text(statement))

    def init(*options, source=url):
        return command("init", tmp_path / "p", "--from", source, *options)

    run(TABLES.format(**words))
    return SimpleNamespace(
        folder=tmp_path / "p", url=url, engine=engine, run=run, init=init, is_sqlite=is_sqlite
    )


def test_tables_become_types_and_foreign_keys_links(app):
    result = app.init()
    assert result.exit_code == 0, result.output
    for skipped in ("column Customers.photo", "audit: it has no primary key", "it is a view"):
        assert skipped in result.stderr
    with Project.open(app.folder) as project:
        objects = project.client.ontology.objects
        ann, order = objects.Customers.get(1), objects.Orders.get(1)
        assert ann.full_name == "Ann"
        assert ann.class_ == "new"
        assert ann.extra == {"a": [1]}
        assert ann.balance_percent == Decimal("9.5")
        assert ann.joined == datetime(2026, 1, 2, 3, 4, 5, tzinfo=UTC)
        assert order.buyer() == ann
        assert order.payer().full_name == "Bo"
        assert ann.referrer() is None
        assert keys(ann.orders_by_buyer()) == [1]
        assert keys(order.tags()) == ["rush"]
        assert keys(objects.Tags.get("rush").synonyms_other()) == ["urgent"]
        by_balance = objects.Customers.order_by(type(ann).balance_percent.desc())
        assert keys(by_balance) == [2, 1]
        apply(project, "edits.objects.Customers.create(full_name='Cy', referrer=1, extra=[2])")
    assert plain_sql(
        app, 'SELECT "class", referrer_id FROM "Customers" WHERE "CustomerID" = 3'
    ) == [("new", 1)]


def test_the_applications_tables_are_never_created_or_altered(app):
    def shape():
        inspector = sa.inspect(app.engine)
        names = [
            name
            for name in inspector.get_table_names()
            if not app.is_sqlite or "ontofn" not in name
        ]
        return {n: (repr(inspector.get_columns(n)), inspector.get_indexes(n)) for n in names}

    before = shape()
    app.init()
    with Project.open(app.folder) as project:
        apply(project, "edits.objects.Orders.edit(2).paid = True")
    assert "manage_schema = false" in command("-C", app.folder, "migrate").stderr
    with (app.folder / "objects.py").open("a") as file:
        file.write("class New(ObjectType):\n    id: Mapped[int] = mapped_column(primary_key=True)")
    assert "no table new" in command("-C", app.folder, "schema").stderr
    assert shape() == before


def test_a_change_that_would_cascade_outside_the_ontology_is_refused(app):
    app.init("--tables", "customers,orders")
    with Project.open(app.folder) as project:
        for code in ("Orders.delete(1)", "Customers.delete(1)", "Customers.edit(1).email = 'b@x'"):
            for act in (preview, apply):
                with pytest.raises(OntologyError, match=r"audit\.\w+ refers to it"):
                    act(project, f"edits.objects.{code}")
        assert len(apply(project, "edits.objects.Customers.delete(2)").changes) == 3
    assert plain_sql(app, "SELECT email FROM audit") == [("a@x",)]


def test_tables_can_be_added_later(app):
    assert "Did you mean 'orders'" in app.init("--tables", "ordres").stderr
    assert app.init("--tables", "orders").exit_code == 0
    assert app.init("--tables", "tags").exit_code == 0
    assert "rush" in command("-C", app.folder, "export", "Tags").stdout


def test_what_is_particular_to_each_database(app):
    if app.is_sqlite:
        app.run("CREATE TABLE odd (id text PRIMARY KEY, a datetime, b date, c)")
        app.run("INSERT INTO odd VALUES ('k', 1700000000, '31/01/2026', 1.5)")
        expected = {"id": "k", "a": 1700000000, "b": "31/01/2026", "c": 1.5}
    else:
        app.run("""
            CREATE TYPE mood AS ENUM ('ok', 'sad');
            CREATE TABLE odd (
                id uuid PRIMARY KEY DEFAULT gen_random_uuid(), a mood DEFAULT 'ok',
                b integer[] DEFAULT '{1}', c jsonb DEFAULT '{}',
                d interval, f mood[] DEFAULT '{ok}',
                e integer GENERATED ALWAYS AS (1) STORED
            )""")
        expected = {"a": "ok", "b": [1], "c": {}, "f": ["ok"]}
    assert app.init(source=app.url.replace("ontofn@", "ontofn:s3cret@")).exit_code == 0
    assert not any("s3cret" in path.read_text() for path in app.folder.iterdir())
    with Project.open(app.folder) as project:
        if not app.is_sqlite:
            apply(project, "edits.objects.Odd.create()")
        assert vars(project.client.ontology.objects.Odd.take(1)[0]).items() >= expected.items()


def test_a_shared_key_is_a_link_and_a_timestamp_key_is_found(app):
    app.run("""
        CREATE TABLE profiles (id integer PRIMARY KEY REFERENCES "Customers");
        CREATE TABLE days (day timestamp PRIMARY KEY, n integer);
        INSERT INTO profiles VALUES (1); INSERT INTO days VALUES ('2026-01-01T10:00:00', 1)
    """)
    assert app.init().exit_code == 0
    with Project.open(app.folder) as project:
        ann, bo = project.client.ontology.objects.Customers
        assert ann.profiles().customers() == ann
        assert bo.profiles() is None
        apply(project, "edits.objects.Days.edit(objects.Days.take(1)[0]).n = 9")
    assert plain_sql(app, "SELECT n FROM days") == [(9,)]
