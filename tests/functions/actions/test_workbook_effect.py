"""What a plan says of an edit's effect on a workbook."""

import pytest

from filing import stock, write_filing, writing
from functions import Project, documents
from functions.present.json_output import result_as_json
from functions.present.review import Review
from functions.present.review_text import review_lines
from helpers import preview
from models import forecast, model, with_rows
from office_files import rewritten
from ontology.plan import file_diffs
from workbooks import SHEET, holding, written


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    larger = documents.set_cells(model(), {"S!B4": 2_000_000}).data
    long = with_rows([*([n] for n in range(300)), ["=SUM(A1:A300)"]])
    wide = holding(A1=1, B1="=MYMACRO(A1)", **{f"C{n}": f"=A$1^{n}" for n in range(1, 200)})
    linked = holding(B1="=[1]Rates!A1")
    files = {"a": model(), "b": larger, "long": long, "wide": wide, "linked": linked}
    with Project.open(write_filing(tmp_path_factory.mktemp("effect") / "project")) as project:
        stock(project, empty=None, **{key: ("m.xlsx", each) for key, each in files.items()})
        yield project


def setting(key, cells):
    file = f"client.ontology.objects.Folder.get({key!r}).file"
    edited = f"documents.set_cells({file}, {cells!r})"
    stored = f"client.ontology.media.upload_media({edited}.data, 'm.xlsx')"
    return f"from functions import documents; edits.objects.Folder.edit({key!r}).file = {stored}"


def lines_of(plan, most=None):
    return [each.strip() for each in review_lines(Review(plan.changes, plan.diffs), most)]


def what_if(rates):
    return f"""
import gc
gc.disable()  # When Python would collect by itself is a matter of luck.
from functions import documents
file = client.ontology.objects.Folder.get("a").file
for rate in {rates}:
    documents.cells(documents.set_cells(file, {{"Rate": rate / 100}}), "Summary!B9")
"""


def test_many_what_if_trials_fit_in_memory_and_are_not_called_lost(project):
    assert not preview(project, what_if(range(30, 46))).warnings


def test_one_edit_that_was_read_and_not_assigned_is_called_lost(project):
    [warning] = preview(project, what_if([30])).warnings
    assert "never assigned" in warning


def test_a_plan_shows_the_results_and_one_edit_of_two_models_is_alike(project):
    plan = preview(project, "; ".join(setting(key, {"Rate": 0}) for key in "ab"))
    assert lines_of(plan)[2:5] == [
        "Rate (S!B3): 25% -> 0%",
        "Results, as calculated by ontofn and not by Excel:",
        "NPV (Summary!B9): 1,698,816 -> 2,648,000",
    ]
    result = result_as_json(plan)["diffs"][1]["changes"][1]
    assert result["label"] == "NPV"
    assert result["displayed"] == ["3,397,632", "5,296,000"]
    assert result["calculated_by"] == "ontofn"
    assert plan.diffs[0].fingerprint == plan.diffs[1].fingerprint
    assert [len(each.cards) for each in Review(plan.changes, plan.diffs).groups] == [2]


def test_hundreds_of_edits_do_not_crowd_out_the_final_output(project):
    plan = preview(project, setting("long", {f"A{n + 1}": n + 0.5 for n in range(300)}))
    lines = lines_of(plan, most=10)
    assert "S!A1: '0' -> '0.5'" in lines
    assert "S!A301: 44850 -> 45000" in lines


def test_hundreds_of_results_do_not_crowd_out_one_that_was_cleared(project):
    lines = lines_of(preview(project, setting("wide", {"A1": 2})), most=10)
    assert "Results that the file no longer stores:" in lines
    assert "S!B1: 1 -> nothing" in lines


def test_placeholders_in_a_new_workbook_are_warned_of(project):
    [diff] = preview(project, writing("empty", "new.xlsx", written(forecast))).diffs
    assert "(Summary!B9): The stored result 0 disagrees with its formula" in diff.warnings[-1]


def test_code_cannot_pass_for_excel(project):
    patched = rewritten(holding(B1="=[1]Rates!A1"), SHEET, {"<v>1</v>": "<v>7</v>"})
    saved = rewritten(patched, "xl/workbook.xml", {' fullCalcOnLoad="1"': "", "4505": "9999"})
    [diff] = preview(project, writing("linked", "m.xlsx", saved)).diffs
    assert diff.warnings[0].startswith("S!B1: The stored result is unverified")


def test_a_diff_that_was_stored_without_labels_still_opens():
    change = {"address": "S!B1", "before": "1", "after": "2", "kind": "result"}
    fields = {"type": "T", "key": 1, "property": "file", "filename": "m.xlsx", "losses": []}
    [diff] = file_diffs.validate_python([fields | {"changes": [change], "more_changes": 0}])
    assert diff.changes[0].calculated_by is None
