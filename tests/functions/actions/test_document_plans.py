"""What an action shows, warns of and refuses when it stores an Office file."""

import shutil
from io import BytesIO

import pytest
from PIL import Image

from functions import Project, documents
from helpers import apply, command, copy_project, editing, execute, missing, preview
from office_files import contract, ledger
from ontofn_demo import office
from ontology import OntologyError
from ontology.plan import Passage

THROUGH_OPENPYXL = """
    workbook = openpyxl.load_workbook((old := objects.Contract.get("c-1").file).get_media_content())
    workbook["Data"]["B3"] = 21
    workbook.save(buffer := BytesIO())
    edits.objects.Contract.edit({!r}).file = {}
"""
PLAIN_UPLOAD = "client.ontology.media.upload_media(buffer.getvalue(), 'new.xlsx')"


def attach(project, data, name):
    upload = project.client.ontology.media.upload_media(data, name)
    project.apply("attach", {"contract": "c-1", "file": upload})


def test_a_clean_edit_shows_its_changes_and_gives_no_warning(shop):
    attach(shop, contract(), "terms.docx")
    code = "c = edits.objects.Contract.edit('c-1')\n"
    code += "c.file = documents.replace(c.file, {'Signed': 'Sealed'})"
    receipt = shop.commit(preview(shop, code))
    assert receipt.warnings == []
    assert receipt.diffs[0].changes == [Passage("paragraph 2", "Signed", "Sealed")]
    assert (
        "paragraph 2: 'Signed' -> 'Sealed'" in command("-C", shop.folder, "log", receipt.id).stdout
    )


def test_a_review_shows_as_its_verdicts_and_comments(shop):
    attach(shop, documents.replace(contract(), {"Signed": "Sealed"}, track=True).data, "terms.docx")
    code = "c = edits.objects.Contract.edit('c-1')\n"
    code += "reviewed = documents.reject(c.file, documents.revisions(c.file))\n"
    code += "c.file = documents.add_comment(reviewed, 'paragraph 2', 'No seal', on='Signed')"
    plan = preview(shop, code)
    assert plan.warnings == []
    assert [each.after for each in plan.diffs[0].changes] == [
        "rejected owner's deletion of 'Signed'",
        "rejected owner's insertion of 'Sealed'",
        "No seal",
    ]


def test_the_sandbox_and_the_plan_measure_a_slide_as_the_host_does(shop):
    attach(shop, office.deck(), "review.pptx")
    change = {"Highlights": "Highlights of the quarter " * 5}
    [problem] = documents.check(documents.replace(office.deck(), change))
    code = "c = edits.objects.Contract.edit('c-1')\n"
    code += f"c.file = documents.replace(c.file, {change!r})\n"
    code += f"assert [x.message for x in documents.check(c.file)] == [{problem.message!r}]"
    assert any(problem.message in each for each in preview(shop, code).warnings)


@pytest.mark.parametrize("key", ["c-1", "c-2"], ids=["over the old file", "derived from one read"])
def test_a_loss_is_a_warning_that_names_the_mend(shop, key):
    attach(shop, ledger(), "stock.xlsx")
    warnings = preview(shop, THROUGH_OPENPYXL.format(key, PLAIN_UPLOAD)).warnings
    assert [x for x in ("drops", "1 sparkline", "documents.reapply") if x not in warnings[0]] == []
    plan = preview(shop, THROUGH_OPENPYXL.format(key, "documents.reapply(old, buffer)"))
    edited = [each for each in plan.diffs[0].changes if each.kind != "result"]
    assert edited == [Passage("Data!B3", "20", "21")]
    assert plan.diffs[0].losses == []


def test_on_loss_turns_the_warning_into_a_refusal(tmp_path):
    settings = '[actions.execute_code_with_edits]\non_loss = "refuse"'
    with Project.open(copy_project("shop", tmp_path, settings)) as project:
        apply(project, "edits.objects.Contract.create('c-1', region='EU')")
        attach(project, ledger(), "stock.xlsx")
        with pytest.raises(OntologyError, match=r"drops.*on_loss"):
            apply(project, THROUGH_OPENPYXL.format("c-1", PLAIN_UPLOAD))


def test_an_edit_that_leaves_a_file_unable_to_open_is_refused(shop):
    attach(shop, contract(), "terms.docx")
    with pytest.raises(OntologyError, match=r"would not open.*truncated"):
        attach(shop, contract()[:-200], "terms.docx")


def test_an_edited_file_that_is_never_assigned_gives_a_warning(shop):
    attach(shop, contract(), "terms.docx")
    code = "documents.replace(objects.Contract.get('c-1').file, {'Pay': 'Settle'})"
    [warning] = shop.apply("execute_code_with_edits", editing(code)).warnings
    assert "'terms.docx' was never assigned" in warning


def test_each_format_is_rendered_from_the_host_and_from_the_sandbox(shop):
    if not shutil.which("soffice"):
        missing("LibreOffice is not installed")
    for data in (contract(), ledger()):
        darkest, lightest = Image.open(BytesIO(documents.render(data)[0])).convert("L").getextrema()
        assert darkest < 100 < lightest
    attach(shop, office.deck(), "deck.pptx")
    code = "print(len(documents.render(client.ontology.objects.Contract.get('c-1').file)))"
    assert execute(shop, code) == "3\n"
