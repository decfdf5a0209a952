"""Importing and exporting, through the command line."""

import json
from datetime import UTC, date, datetime
from decimal import Decimal

import openpyxl
import pytest

from helpers import apply, command, keys, sqlite_only

CLEAN = "id,text,whole,money,day\n1,007,1200,1234.50,2026-01-31\n2,NA,-5,0.25,2026-02-01\n"
VALUES = [
    (1, "007", 1200, Decimal("1234.50"), date(2026, 1, 31)),
    (2, "NA", -5, Decimal("0.25"), date(2026, 2, 1)),
]


def run(project, *arguments):
    return command("-C", project.folder, *arguments)


def imported(project, path, content, *options, into="SampleValue"):
    if isinstance(content, list):
        save_workbook(path, Sheet=content)
    else:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return run(project, "import", into, path, *options)


def save_workbook(path, **sheets):
    workbook = openpyxl.Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    workbook.save(path)


def samples(project):
    found = project.client.ontology.objects.SampleValue
    return [(x.id, x.text, x.whole, x.money, x.day) for x in found]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CLEAN),
        ("A.CSV", "\ufeff" + CLEAN.replace("\n", "\r\n")),
        ("a.tsv", CLEAN.replace(",", "\t")),
        ("a.csv", "sep=|\n" + CLEAN.replace(",", "|")),
        ("a.csv", CLEAN.replace(",", ", ")),
        ("a.csv", CLEAN.replace("\n", ",\n")),
        (
            "a.csv",
            "Stock, by day\nPrinted:,today\n\n" + CLEAN.replace("\n2", "\n,,,,\n2") + "\n \n",
        ),
        ("a.csv", CLEAN.replace("\n2", "\n,Subtotal,1200,,\n2") + "Grand total,,1195,,"),
        ("a.csv", CLEAN + ",Total,1195,1234.75,\n"),
        (
            "a.csv",
            " ID ;TEXT;Whole;Money;Day\n1;007;1.200;1.234,50;31.01.2026\n2;NA;5-;0,25;1.2.26",
        ),
        (
            "a.csv",
            'id,text,whole,money,day\n1,007,"1,200","$1,234.50",1/31/2026\n2,NA,(5),$.25,2/1/2026',
        ),
        (
            "a.csv",
            'day,money,whole,text,id\n31-Jan-26,1 234.5,1.2e3,007,1\n"Feb 1st, 2026",.25,-5.0,NA,2',
        ),
        (
            "a.xlsx",
            [["Stock"], [], [None, *CLEAN.split()[0].split(",")], *([None, *v] for v in VALUES)],
        ),
        (
            "a.jsonl",
            '{"id": 1, "text": "007", "whole": 1200, "money": 1234.5, "day": "2026-01-31"}\n\n'
            '{"id": "2", "text": "NA", "whole": -5.0, "money": "0.25", "day": "2026/2/1"}',
        ),
    ],
)
@sqlite_only
def test_a_file_as_people_save_it_gives_the_clean_result(shop, tmp_path, name, content):
    result = imported(shop, tmp_path / name, content)
    assert result.exit_code == 0, result.output
    assert samples(shop) == VALUES


@pytest.mark.parametrize(
    ("content", "said", "options", "value"),
    [
        ("id,day\n1,01/02/2026", "Row 2, column 'day'", ["--date-order", "dmy"], date(2026, 2, 1)),
        ("id,day\n1,01/02/2026", "--date-order mdy", ["--date-order", "mdy"], date(2026, 1, 2)),
        ("id;exact\n1;1.234", "--decimal ,", ["--decimal", ","], 1234),
        ('id,exact\n1,"1,234"', "ambiguous", ["--decimal", ","], Decimal("1.234")),
        ("id;exact;real\n1;1,250;2.1", "ambiguous", ["--skip", "real", "--decimal", ","], 1.25),
        ("id,whole\n1,NA", "--null 'NA'", ["--null", "NA"], None),
        ("id,text,txet\n1,a,b", "Did you mean 'text'", ["--skip", "txet"], "a"),
        ("id,text\n1,é".encode("cp1252"), "--encoding", ["--encoding", "cp1252"], "é"),
    ],
)
def test_a_doubt_names_the_option_that_settles_it(shop, tmp_path, content, said, options, value):
    refused = imported(shop, tmp_path / "a.csv", content)
    assert refused.exit_code == 1
    assert samples(shop) == []
    assert said in refused.stderr
    assert imported(shop, tmp_path / "a.csv", content, *options).exit_code == 0
    stored = vars(shop.client.ontology.objects.SampleValue.get(1))
    assert next((each for each in [*stored.values()][1:] if each is not None), None) == value


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("a.csv", "id,whole\n1,5\n\n2,five", "Row 4, column 'whole' holds 'five'"),
        ("a.csv", "id,whole\n1,1.5", "Row 2, column 'whole': SampleValue.whole is int"),
        ("a.csv", "id,code\n1,long", "at most 3 characters"),
        ("a.csv", "id,exact\n1,5%", "percentage"),
        ("a.csv", "id,exact\n1,$5\n2,€5", "mixes $ and €"),
        ("a.csv", "id,day\n1,45000", "Row 2, column 'day'"),
        ("a.csv", "id,day\n1,2026-02-30", "no such date"),
        ("a.csv", "id,day\n1,2026-02-03 10:00", "Row 2, column 'day'"),
        ("a.csv", "id,day\n1,31/1/2026\n2,30/1/2026\n3,1/31/2026", "Row 4, column 'day'"),
        ("a.csv", "id,text\n1,a\n1,b", "duplicate of the key in row 2"),
        ("a.csv", "id,text,Text\n1,a,b", "are both SampleValue.text"),
        ("a.csv", "id,text\n1,a\n2,b,c", "Row 3 has 3 cells"),
        ("a.csv", "id,text,whole\n1,a,1\n2,b", "Row 3 has 2 cells"),
        ("a.csv", 'id,text\n1,"a\n2,b', "misplaced quote in row 2"),
        ("a.xlsx", [["id", "whole"], [1, "=1+1"]], "a formula with no result"),
        ("a.xlsx", [["id", "text"], [1, "#REF!"]], "holds #REF!"),
        ("a.xlsx", "id,text", "not a workbook"),
        ("a.xls", "id,text", "Save it as one of those"),
        ("a.json", '[{"id": 1},\n]', "not valid JSON at line"),
        ("a.json", "[1]", "must be an object"),
        ("a.jsonl", '{"id": 1, "real": NaN}', "Row 1, column 'real'"),
    ],
)
def test_a_bad_file_is_explained_and_imports_nothing(shop, tmp_path, name, content, said):
    result = imported(shop, tmp_path / name, content)
    assert result.exit_code == 1
    assert samples(shop) == []
    assert said in result.stderr


def test_import_updates_what_it_names_and_creates_the_rest(shop, tmp_path):
    path, content = tmp_path / "a.csv", "Id,Region,Margin\nc-1 ,UK,\nc-9,EU,3"
    contracts = shop.client.ontology.objects.Contract
    assert "'EU' -> 'UK'" in imported(shop, path, content, "--preview", into="Contract").stdout
    assert contracts.get("c-9") is None
    receipt = json.loads(imported(shop, path, content, "--json", into="Contract").stdout)
    assert [(c["kind"], c["key"]) for c in receipt["changes"]] == [
        ("edit", "c-1"),
        ("create", "c-9"),
    ]
    assert contracts.get("c-1").margin is None
    assert contracts.get("c-1").customer_id == "acme"
    assert "unchanged" in imported(shop, path, content, into="Contract").stdout
    assert "required region" in imported(shop, path, "id\nc-8", into="Contract").stderr
    assert "is blank" in imported(shop, path, "id,region\nc-1,", into="Contract").stderr


def test_a_field_that_json_leaves_out_is_kept(shop, tmp_path):
    content = '{"data": [{"id": "c-1", "margin": null}, {"id": "c-2", "region": "UK"}]}'
    assert imported(shop, tmp_path / "a.json", content, into="Contract").exit_code == 0
    stored = [(each.region, each.margin) for each in shop.client.ontology.objects.Contract]
    assert stored == [("EU", None), ("UK", Decimal("10.25")), ("EU", None)]


def test_the_sheet_that_fits_is_chosen(shop, tmp_path):
    path, rows = tmp_path / "a.xlsx", [["id", "text"], [1, "a"]]
    save_workbook(path, Cover=[["Read me"], [5]], Data=rows)
    assert run(shop, "import", "SampleValue", path).exit_code == 0
    save_workbook(path, May=rows, June=[["id", "text"], [2, "b"]])
    assert "--sheet" in run(shop, "import", "SampleValue", path).stderr
    assert run(shop, "import", "SampleValue", path, "--sheet", "june").exit_code == 0
    assert keys(shop.client.ontology.objects.SampleValue) == [1, 2]


def test_a_media_column_holds_paths_inside_its_folder(shop, tmp_path):
    (tmp_path / "in/docs").mkdir(parents=True)
    (tmp_path / "in/docs/a.txt").write_text("inside")
    (tmp_path / "secret.txt").write_text("outside")
    path, contracts = tmp_path / "in/a.csv", shop.client.ontology.objects.Contract
    assert imported(shop, path, "id,file\nc-2,docs\\a.txt", into="Contract").exit_code == 0
    assert contracts.get("c-2").file.get_media_content().read() == b"inside"
    missing = imported(shop, path, "id,file\nc-2,docs/b.txt", into="Contract").stderr
    assert "Row 2, column 'file'" in missing
    outside = f"id,file\nc-2,{tmp_path / 'secret.txt'}"
    assert "--files-in" in imported(shop, path, outside, into="Contract").stderr
    assert imported(shop, path, outside, "--files-in", tmp_path, into="Contract").exit_code == 0


AWKWARD_BOOKS = r"""
from objects import Format, Size
texts = ["=1+1", "'=x", "-", " @a", "007", " a\r\nb,\"c\" ", "_x0041_\x01", "<r>x</r>", "#N/A", "é"]
for n, text in enumerate(texts, 10):
    edits.objects.Book.create(n, title=text)
edits.objects.Book.create(
    2**62 + 1, copies=-2**63, weight=0.1 + 0.2, list_price="-1.234567890123456789012",
    in_print=False,
    published=date(1850, 1, 2), added="2026-01-02T03:04:05.678901+02:00", format=Format.HARD,
    language="fr", tags=["=a", "b,c"], prices=["1.10"], loans=["2026-01-01"], extra={"a": [1.5]},
    size=Size(1, date(2020, 1, 1)), editions=[Size(2)],
    scan=client.ontology.media.upload_media(b"scan", "scan.png"),
)
edits.objects.Book.create(
    5, weight=1e-20, list_price="1.234", published=date(2026, 3, 4), added="2026-01-02 03:04:05.5"
)
"""


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "json", "jsonl"])
def test_what_is_exported_imports_as_it_was(library, tmp_path, suffix):
    apply(library, AWKWARD_BOOKS)
    books, path = library.client.ontology.objects.Book, tmp_path / f"books.{suffix}"
    before = [vars(each) for each in books]
    assert run(library, "export", "Book", path).exit_code == 0
    apply(library, "for book in objects.Book: edits.objects.Book.delete(book)")
    result = run(library, "import", "Book", path)
    assert result.exit_code == 0, result.output
    assert [vars(each) for each in books] == before
    assert books.get(5).added == datetime(2026, 1, 2, 3, 4, 5, 500000, UTC)
    apply(library, "edits.objects.Book.edit(5).title = ''")
    assert run(library, "export", "Book", path, "--force").exit_code == 0
    assert "unchanged" in run(library, "import", "Book", path).stdout


def test_exported_text_is_never_a_formula(shop, tmp_path):
    apply(shop, "edits.objects.SampleValue.create(1, text='=cmd()', whole=-1)")
    assert run(shop, "export", "SampleValue").stdout.splitlines()[1] == "1,'=cmd(),,-1,,,,,,"
    run(shop, "export", "SampleValue", tmp_path / "a.xlsx")
    cell = openpyxl.load_workbook(tmp_path / "a.xlsx").active["B2"]
    assert cell.value == "=cmd()"
    assert cell.data_type == "s"


def test_export_overwrites_only_with_force(shop, tmp_path):
    (path := tmp_path / "a.json").write_text("mine")
    assert "--force" in run(shop, "export", "Customer", path).stderr
    assert path.read_text() == "mine"
    assert run(shop, "export", "Customer", path, "--force").exit_code == 0
    assert json.loads(path.read_text())[0] == {"id": "acme", "name": "Acme"}


def test_a_stored_filename_never_leaves_the_folder(shop, tmp_path):
    names = [
        "../../up.txt",
        "/abs.txt",
        "..\\win.txt",
        "..",
        ".git/config",
        "a",
        "a/b",
        "terms.txt",
    ]
    apply(
        shop,
        f"""
        for n, name in enumerate({names!r}):
            file = client.ontology.media.upload_media(name.encode(), name)
            edits.objects.Contract.create(f"../{{n}}", region="EU", file=file)
        """,
    )
    out = tmp_path / "deep/er/out"
    assert run(shop, "export", "Contract", out).exit_code == 0
    written = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert all(path.is_relative_to(out) and ".git" not in path.parts for path in written)
    assert sorted(path.read_text() for path in written) == sorted([*names, "terms"])

    (linked := tmp_path / "linked").mkdir()
    (linked / "up.txt").symlink_to(tmp_path / "target")
    assert "is a link out of" in run(shop, "export", "Contract", linked, "--force").stderr
    assert not (tmp_path / "target").exists()
