from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pytest
from openpyxl.worksheet.table import Table

from functions import Project
from helpers import command, execute


def init(tmp_path, *sources, options=()):
    return command("init", tmp_path / "p", *(f"--from={each}" for each in sources), *options)


def stored(tmp_path, name):
    with Project.open(tmp_path / "p") as project:
        return [vars(each) for each in getattr(project.client.ontology.objects, name)]


def saved(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def test_a_csv_becomes_a_readable_type_that_an_agent_can_query(tmp_path):
    source = saved(
        tmp_path / "open orders.csv",
        "Orders in May\n\nCountry;Order No;Zip;Total (€);Due;Paid;class;Class\n"
        "NA;7;01234;1.234,50;31.05.2026;yes;1;x\nNA;8;99999;;01.06.2026;no;2;y\n",
    )
    assert init(tmp_path, source).exit_code == 0
    assert (
        (tmp_path / "p/objects.py")
        .read_text()
        .endswith(
            """class OpenOrders(ObjectType):
    country: Mapped[str | None]
    order_no: Mapped[int] = mapped_column(primary_key=True)
    zip: Mapped[str | None]
    total: Mapped[Decimal | None] = mapped_column(doc="Total (€)")
    due: Mapped[date | None]
    paid: Mapped[bool | None]
    class_: Mapped[int | None]
    class_2: Mapped[str | None] = mapped_column(doc="Class")
"""
        )
    )
    first = ["NA", 7, "01234", Decimal("1234.50"), date(2026, 5, 31), True, 1, "x"]
    assert [*stored(tmp_path, "OpenOrders")[0].values()] == first
    assert "unchanged" in command("-C", tmp_path / "p", "import", "OpenOrders", source).stdout
    with Project.open(tmp_path / "p") as project:
        assert execute(project, "print(client.ontology.objects.OpenOrders.get(8).zip)") == "99999\n"


@pytest.mark.parametrize(
    ("cells", "annotation"),
    [
        ("1 -2 3", "int"),
        ("1 2.50", "Decimal"),
        ("0.1 0.30000000000000004", "float"),
        ("1 007", "str"),
        ("+4912345 +4412345", "str"),
        ("12E3 14E5", "str"),
        ("12345678901234567890 1", "str"),
        ("1 2 NA", "str"),
        ("NO NO", "str"),
        ("TRUE false", "bool"),
        ("1.2.10 1.3.11", "str"),
        ("2026-01-01 2026-01-02T10:00Z", "datetime"),
    ],
)
def test_a_column_gets_the_type_that_loses_nothing(tmp_path, cells, annotation):
    rows = "".join(f"{n},{cell}\n" for n, cell in enumerate(cells.split()))
    assert init(tmp_path, saved(tmp_path / "a.csv", f"id,value\n{rows}")).exit_code == 0
    assert f"value: Mapped[{annotation} | None]" in (tmp_path / "p/objects.py").read_text()


def test_each_sheet_is_a_type_and_rows_are_numbered_if_nothing_is_unique(tmp_path):
    workbook = openpyxl.Workbook()
    parts, moves = workbook.create_sheet("Parts"), workbook.create_sheet("Stock moves")
    for row in (["Code", "Since"], [7, datetime(2026, 1, 2)]):
        parts.append(row)
    parts["A2"].number_format = "000"
    for row in (["Part", "Count"], ["007", 1], ["007", 2]):
        moves.append(row)
    workbook.save(tmp_path / "stock.xlsx")
    assert "which is empty" in init(tmp_path, tmp_path / "stock.xlsx").stderr
    assert stored(tmp_path, "Parts") == [{"code": "007", "since": date(2026, 1, 2)}]
    assert stored(tmp_path, "StockMoves")[1] == {"row": 2, "part": "007", "count": 2}


def test_a_folder_of_documents_comes_in_and_goes_back_out(tmp_path):
    documents = tmp_path / "letters"
    for name in ("a.docx", "2026/May/b.txt", ".DS_Store", ".git/config", "~$a.docx"):
        saved(documents / name, name)
    saved(documents / "empty.txt", "")
    (documents / "link.txt").symlink_to(saved(tmp_path / "secret", "secret"))
    assert "skipped link.txt" in init(tmp_path, documents).stderr
    paths = [(each["path"], each["name"]) for each in stored(tmp_path, "Letters")]
    assert paths == [("2026/May/b.txt", "b.txt"), ("a.docx", "a.docx"), ("empty.txt", "empty.txt")]

    saved(documents / "a.docx", "changed")
    assert "1 object edited" in command("-C", tmp_path / "p", "import", "Letters", documents).stdout
    assert command("-C", tmp_path / "p", "export", "Letters", tmp_path / "out").exit_code == 0
    assert (tmp_path / "out/2026/May/b.txt").read_text() == "2026/May/b.txt"
    assert (tmp_path / "out/a.docx").read_text() == "changed"


def test_from_repeats_and_adds_to_a_project(tmp_path):
    a, b = saved(tmp_path / "a.csv", "id\nx"), saved(tmp_path / "b.json", '[{"id": 1, "t": ["x"]}]')
    assert init(tmp_path, a, b).exit_code == 0
    assert init(tmp_path, saved(tmp_path / "c.csv", "id,on\n1,2026-01-01")).exit_code == 0
    assert [stored(tmp_path, name) for name in "ABC"] == [
        [{"id": "x"}],
        [{"id": 1, "t": ["x"]}],
        [{"id": 1, "on": date(2026, 1, 1)}],
    ]
    assert "ontofn import A" in init(tmp_path, a).stderr


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("id,day\n1,01/02/2026", "--date-order"),
        ("1,a\n2,b", "--header-row"),
        ("", "holds no table"),
        ("id,name\n1,a\0b", "NUL"),
    ],
)
def test_a_failure_leaves_no_project_behind(tmp_path, text, said):
    result = init(tmp_path, saved(tmp_path / "a.csv", text))
    assert result.exit_code == 1
    assert said in result.stderr
    assert list(tmp_path.glob("p/*")) == []


def test_relative_paths_work_when_adding_to_a_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "ab":
        saved(tmp_path / f"{name}.json", '[{"id": "1", "t": {"x": 1}}]')
        assert command("init", "p", "--from", f"{name}.json").exit_code == 0
    assert stored(tmp_path, "B") == [{"id": "1", "t": {"x": 1}}]


def test_a_stray_cell_does_not_become_the_header(tmp_path):
    refused = init(tmp_path, saved(tmp_path / "a.csv", "name,city\nAnn,Rome\nLee, Bo,Oslo"))
    assert "Row 3 has 3 cells" in refused.stderr


def test_a_range_formatted_as_a_table_is_read_without_what_surrounds_it(tmp_path):
    workbook = openpyxl.Workbook()
    for row in (
        ["Pick", "a", "state", "here"],
        [None, "id", "n", "note"],
        [None, "x", 1],
        [None, "y", 2],
    ):
        workbook.active.append(row)
    workbook.active.add_table(Table(displayName="Counts", ref="B2:C3"))
    workbook.save(tmp_path / "a.xlsx")
    assert init(tmp_path, tmp_path / "a.xlsx").exit_code == 0
    assert stored(tmp_path, "A") == [{"id": "x", "n": 1}, {"id": "y", "n": 2}]
