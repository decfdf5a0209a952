import re
import sqlite3
from decimal import Decimal
from types import SimpleNamespace

import pytest

from functions import Project
from helpers import apply, command, plain_sql, write_project
from ontology import OntologyError

OBJECTS = """
class Team(ObjectType):
    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    code: Mapped[str | None]
    size: Mapped[int | None]

class Player(ObjectType):
    id: Mapped[str] = mapped_column(primary_key=True)
    team_id: Mapped[int] = mapped_column(ForeignKey("team.id", ondelete="CASCADE"))
    photo: Mapped[Media | None]
"""


@pytest.fixture
def club(tmp_path, database_url):
    def declare(*replacements):
        objects = OBJECTS
        for old, new in replacements:
            assert old in objects
            objects = objects.replace(old, new)
        write_project(tmp_path, objects, settings=f'database = "{database_url}"')

    def stored(name):
        with Project.open(tmp_path) as project:
            return [vars(each) for each in getattr(project.client.ontology.objects, name)]

    declare()
    (tmp_path / "teams.csv").write_text("id,name,code,size\n1,Reds,007,11\n2,Blues,x,")
    (tmp_path / "players.csv").write_text("id,team_id,photo\np,1,teams.csv")
    for name in ("Team", "Player"):
        imported = command("-C", tmp_path, "import", name, tmp_path / f"{name.lower()}s.csv")
        assert imported.exit_code == 0
    return SimpleNamespace(
        folder=tmp_path,
        declare=declare,
        stored=stored,
        migrate=lambda *options: command("-C", tmp_path, "migrate", *options),
        is_sqlite=database_url.startswith("sqlite"),
    )


def adding(line):
    return "    name: Mapped[str]\n", f"    name: Mapped[str]\n    {line}\n"


def test_a_change_is_reported_on_opening_and_applied_by_migrate(club):
    assert "matches" in club.migrate().stdout
    club.declare(
        adding("city: Mapped[str | None]"),
        adding("rank: Mapped[Decimal] = mapped_column(default=Decimal('1.5'))"),
        adding("token: Mapped[uuid.UUID] = mapped_column(default=uuid.uuid4, unique=True)"),
        adding("rival_id: Mapped[int | None] = mapped_column(ForeignKey('team.id'))"),
    )
    with pytest.raises(OntologyError, match=r"(?s)ontofn migrate.*add the column team.city"):
        club.stored("Team")
    assert "team.rank" in club.migrate("--preview").stdout
    assert "team.rank" in club.migrate().stdout
    teams = club.stored("Team")
    assert [(x["name"], x["city"], x["rank"]) for x in teams] == [
        ("Reds", None, Decimal("1.5")),
        ("Blues", None, Decimal("1.5")),
    ]
    assert teams[0]["token"] != teams[1]["token"]
    assert len(club.stored("Player")) == 1  # Rebuilding its team did not cascade.
    assert "matches" in club.migrate().stdout


def test_losing_data_needs_a_flag_and_sqlite_is_backed_up_first(club):
    club.declare(("    code: Mapped[str | None]\n", ""), adding("city: Mapped[str | None]"))
    refused = club.migrate()
    assert refused.exit_code == 1
    assert "--allow-drop" in refused.stderr
    assert "--rename Team.code=city" in refused.stderr
    assert plain_sql(club, "SELECT * FROM team ORDER BY id")[0] == (1, "Reds", "007", 11)
    assert club.migrate("--allow-drop").exit_code == 0
    assert club.stored("Team")[0] == {"id": 1, "name": "Reds", "city": None, "size": 11}
    oldest = command("-C", club.folder, "log").stdout.splitlines()[-1].split()[0]
    assert "code (dropped): '007'" in command("-C", club.folder, "log", oldest).stdout
    if club.is_sqlite:
        [backup] = club.folder.glob("ontofn.db-backup-*")
        assert sqlite3.connect(backup).execute("SELECT code FROM team").fetchone() == ("007",)


def test_a_rename_keeps_the_data_and_the_history(club):
    club.declare(("Team", "Squad"), ('"team.', '"squad.'), ("team_id", "squad_id"), ("code", "tag"))
    with pytest.raises(OntologyError, match="--rename Team=Squad"):
        club.stored("Squad")
    assert "No longer declared: " in club.migrate("--rename", "Taem=Squad").stderr
    renames = ["Team.code=tag", "Team=Squad", "team_id=squad_id"]
    result = club.migrate(*(f"--rename={each}" for each in renames))
    assert result.exit_code == 0, result.output
    assert club.stored("Squad")[0] == {"id": 1, "name": "Reds", "tag": "007", "size": 11}
    assert club.stored("Player")[0]["squad_id"] == 1
    [(image,), _] = plain_sql(club, "SELECT after FROM ontofn_changes WHERE type = 'Squad'")
    assert '"tag"' in image
    with Project.open(club.folder) as project:
        [first] = project.log.entries(9, target=("Squad", 1))
        assert project.log.entry(first.id).changes[0].after["tag"] == "007"
        assert len(apply(project, "edits.objects.Squad.delete(1)").changes) == 2


def test_a_conversion_needs_the_flag_only_if_it_loses_something(club):
    as_decimal = "size: Mapped[int", "size: Mapped[Decimal"
    club.declare(as_decimal)
    assert club.migrate().exit_code == 0
    assert [repr(each["size"]) for each in club.stored("Team")] == ["Decimal('11')", "None"]
    club.declare(as_decimal, ("code: Mapped[str", "code: Mapped[int"))
    refused = club.migrate().stderr
    assert "clears 1 value, such as 'x' and changes 1 value, such as '007' to 7" in refused
    assert club.migrate("--allow-drop").exit_code == 0
    assert [each["code"] for each in club.stored("Team")] == [7, None]


def test_a_key_changes_type_along_with_its_foreign_keys(club):
    club.declare(("id: Mapped[int]", "id: Mapped[str]"))
    result = club.migrate()
    assert result.exit_code == 0, result.output
    assert club.stored("Team")[0]["id"] == "1"
    assert club.stored("Player")[0]["team_id"] == "1"
    club.declare()
    assert club.migrate().exit_code == 0
    with Project.open(club.folder) as project:
        assert apply(project, "edits.objects.Team.create(name='New')").changes[0].key == 3


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (adding("city: Mapped[str]"), "2 objects would have none"),
        (("size: Mapped[int | None]", "size: Mapped[int]"), "1 object would have none"),
        (("name: Mapped[str]", "name: Mapped[int]"), "cannot hold 'Reds'"),
        (adding("__table_args__ = (sa.CheckConstraint('size < 5'),)"), "(?i)check"),
        (adding("n: Mapped[int] = mapped_column(default=1, unique=True)"), "(?i)unique"),
        (adding("n: Mapped[int] = mapped_column(ForeignKey('team.id'), default=9)"), "team"),
    ],
)
def test_data_that_do_not_fit_stop_the_whole_migration(club, change, said):
    before = club.stored("Team")
    club.declare(change)
    result = club.migrate("--allow-drop")
    assert result.exit_code == 1
    assert re.search(said, result.stderr)
    club.declare()
    assert club.stored("Team") == before


def test_constraints_come_and_go(club):
    duplicate = "edits.objects.Team.create(name='Reds')"
    club.declare(("name: Mapped[str]", "name: Mapped[str] = mapped_column(unique=True)"))
    assert "add unique (name)" in club.migrate().stdout
    with Project.open(club.folder) as project:
        with pytest.raises(OntologyError, match="constraint"):
            apply(project, duplicate)
        apply(project, "edits.objects.Team.create(name='Gone')")
        apply(project, "edits.objects.Team.delete(objects.Team.take(3)[2])")
    club.declare()
    assert "remove unique (name)" in club.migrate().stdout
    with Project.open(club.folder) as project:
        assert apply(project, duplicate).changes[0].key > 3  # A deleted key is not given again.


def test_what_was_never_declared_is_left_alone(club):
    plain_sql(club, "CREATE TABLE theirs (n integer)")
    plain_sql(club, "CREATE INDEX by_hand ON team (name)")
    club.declare(adding("city: Mapped[str | None]"), (OBJECTS[OBJECTS.index("class Player") :], ""))
    assert "drop the table player" in club.migrate("--allow-drop").stdout
    assert plain_sql(club, "SELECT * FROM theirs") == []
    plain_sql(club, "DROP INDEX by_hand")


def test_changes_that_sqlite_stores_alike_are_seen(club):
    club.declare(adding("tags: Mapped[list[int]] = mapped_column(default=[1, 2])"))
    club.migrate()
    as_texts = adding("tags: Mapped[list[str]]")
    club.declare(as_texts)
    assert club.migrate().exit_code == 0
    assert club.stored("Team")[0]["tags"] == ["1", "2"]
    club.declare(as_texts, ("Media", "str"))
    assert "clears 1 value" in club.migrate().stderr
