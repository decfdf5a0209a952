import json

import docx
import openpyxl
import pptx
import pytest
from PIL import Image, ImageChops

from helpers import editing, forked_ontofn, ontofn, python

PAY = editing("edits.objects.Invoice.edit('inv-3').paid_on = date(2026, 9, 1); print('paying')")


def test_the_demo_fits_a_screen_and_leaves_edited_files(tmp_path):
    (tmp_path / "ontofn-demo").mkdir()
    result = ontofn("demo", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert len(result.stdout.splitlines()) <= 40
    edited, original = (tmp_path / "ontofn-demo-2" / name for name in ("edited", "original"))
    assert pptx.Presentation(edited / "q3-review.pptx").slides[0].shapes.title.text == "Leaf & Tide"
    assert docx.Document(edited / "letter.docx").paragraphs[2].runs[1].text == "Leaf & Tide"
    assert openpyxl.load_workbook(edited / "sales.xlsx").active["A1"].value.startswith("Leaf")
    assert "Growth (Forecast!B2): " in result.stdout
    assert "Q4 profit (Forecast!B5): 1,840 -> 2,164" in result.stdout
    assert (
        openpyxl.load_workbook(edited / "sales.xlsx", data_only=True)["Forecast"]["B5"].value
        == 2164
    )
    assert ImageChops.difference(
        *(Image.open(each / "banner.png") for each in (edited, original))
    ).getbbox()


def test_init_makes_a_working_project_and_overwrites_nothing(tmp_path):
    assert forked_ontofn("init", cwd=tmp_path).returncode == 0
    result = forked_ontofn("apply", "add_note", "id=007", "title=true", "--json", cwd=tmp_path)
    assert json.loads(result.stdout)["changes"][0]["after"] == {
        "id": "007",
        "title": "true",
        "file": None,
    }
    again = forked_ontofn("init", "--demo", tmp_path)
    assert again.returncode == 1
    assert "already holds" in again.stderr
    assert "Note" in (tmp_path / "objects.py").read_text()


def test_exec_takes_standard_input_and_returns_a_variable(demo_folder):
    code = "print('aside'); x = [input_data]"
    result = forked_ontofn(
        "exec", "-", "--input", "hi", "--return", "x", "-C", demo_folder, input=code
    )
    assert json.loads(result.stdout) == ["hi"]
    assert result.stderr == "aside\n"


def test_exec_is_a_dry_run_until_told_to_apply(demo_folder):
    dry = forked_ontofn("-C", demo_folder, "exec", "-c", PAY["code"])
    assert dry.stdout == "paying\n"
    assert "1 edit was not applied" in dry.stderr
    shown = forked_ontofn("-C", demo_folder, "exec", "-c", PAY["code"], "--preview")
    assert "paid_on: None -> 2026-09-01" in shown.stdout
    receipt = json.loads(
        forked_ontofn("--json", "-C", demo_folder, "exec", "-c", PAY["code"], "--apply").stdout
    )
    assert receipt["status"] == "applied"
    assert receipt["output"] == "paying\n"
    assert receipt["changes"][0]["before"] == {"paid_on": None}


def test_the_exit_status_does_not_depend_on_the_text(demo_folder):
    assert (
        forked_ontofn("-C", demo_folder, "exec", "-c", "print('Execution error:')").returncode == 0
    )
    failed = forked_ontofn("-C", demo_folder, "exec", "-c", "1 / 0")
    assert failed.returncode == 1
    assert failed.stdout == ""
    assert "ZeroDivisionError" in failed.stderr


def test_call_apply_and_schema(demo_folder):
    assert (
        forked_ontofn("call", "amount_owed", "customer=c-1", cwd=demo_folder).stdout == "385.50\n"
    )
    letters = forked_ontofn("apply", "write_reminders", "due_before=2026-12-01", cwd=demo_folder)
    assert "reminder: None -> 'reminder-inv-2.docx'" in letters.stdout
    assert "total: Decimal" in forked_ontofn("schema", cwd=demo_folder).stdout
    assert (
        "mark_paid"
        in json.loads(forked_ontofn("schema", "--json", cwd=demo_folder).stdout)["actions"]
    )


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["exec"], 2, "Give the code once"),
        (["exec", "-c", "1", "--preview", "--apply"], 2, "Choose one"),
        (["call", "amount_owed", "c-1"], 2, "NAME=VALUE"),
        (["apply", "mark_paid", "invoice=inv-1"], 1, "already paid"),
        (["schema", "--as", "ana"], 1, "no user 'ana'"),
        (["schema", "-C", "nowhere"], 1, "There is no ontofn.toml"),
    ],
)
def test_failures_and_wrong_usage(demo_folder, arguments, status, message):
    result = forked_ontofn(*arguments, cwd=demo_folder)
    assert result.returncode == status
    assert result.stdout == ""
    assert message in result.stderr
    assert "Traceback" not in result.stderr


def test_help_is_grouped_and_imports_nothing_heavy():
    script = """
        import sys
        from functions.cli import main
        main(["--help"], standalone_mode=False)
        print({"pandas", "sqlalchemy", "pydantic"} & set(sys.modules))
    """
    printed = python(script).stdout
    assert "Look after:" in printed
    assert printed.endswith("set()\n")
