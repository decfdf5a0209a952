"""Every file that a plan stores is compared and checked, whichever operation stores it."""

import pytest

from documents_by_hand import document_of, field, paragraph, run
from filing import (
    OBJECTS,
    given,
    stock,
    terms,
    upload,
    with_hidden_word,
    with_missing_part,
    write_filing,
    writing,
)
from functions import Project
from functions.actions.diffs import inspector
from functions.execution.host.supervisor import Run
from functions.execution.host.watchdog import timed_out
from functions.execution.protocol.inspection import inspection_requests
from functions.execution.protocol.messages import Failure, Report
from functions.execution.sandbox.backend import unavailable
from functions.present.text import plan_text
from helpers import apply, empty, plain_sql, preview
from office_files import ledger, rewritten
from ontology import InvalidEdits, Refused

TERMS = "terms.docx", terms()
SEALED = rewritten(terms(), "word/document.xml", {"Signed": "Sealed"})
STRICT = '[actions.seal]\non_loss = "refuse"'


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    with Project.open(write_filing(tmp_path_factory.mktemp("filing"), STRICT)) as project:
        yield project


@pytest.fixture
def project(opened):
    empty(opened)
    return opened


def texts(diff):
    return [(each.before, each.after) for each in diff.changes]


def import_file(project, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    (tmp_path / "folders.csv").write_text(f"id,file\na,{name}\n")
    return project.import_from("Folder", tmp_path / "folders.csv")


def time_out(monkeypatch, when):
    """Make the worker pass its time limit on each request for which `when` is true."""
    run_job = inspector.run_job

    def run_or_kill(sandbox, worker, job, body, backend, limits):
        if not when(inspection_requests.validate_json(body)):
            return run_job(sandbox, worker, job, body, backend, limits)
        worker.end()
        return Run(Report(Failure.of(timed_out(60))), b"", "", killed=True)

    monkeypatch.setattr(inspector, "run_job", run_or_kill)


def test_an_upload_an_import_and_an_undo_are_compared(project, tmp_path):
    stock(project, a=TERMS)
    uploaded = upload(project, "a", "terms.docx", SEALED)
    assert texts(uploaded.diffs[0]) == [("Signed", "Sealed")]
    assert texts(project.undo(uploaded.id).diffs[0]) == [("Sealed", "Signed")]
    imported = import_file(project, tmp_path, "terms.docx", SEALED)
    assert texts(project.entry(imported.id).diffs[0]) == [("Signed", "Sealed")]


def test_a_batch_and_its_undo_are_compared(project):
    stock(project, a=TERMS, b=TERMS)
    batch = project.apply_each("seal", "folder", project.client.ontology.objects.Folder, workers=1)
    expected = [[("Sealed", "Signed")]] * 2
    assert [texts(each) for each in project.preview_undo(batch.id).diffs] == expected
    assert [texts(each) for each in project.entry(project.undo(batch.id).id).diffs] == expected


def test_a_text_file_gets_a_line_diff(project):
    stock(project, a=("list.txt", b"TEA\nmalt\n"))
    assert texts(project.preview("shout", {"folder": "a"}).diffs[0]) == [("malt", "MALT")]


def test_files_whose_content_is_not_compared_say_so_and_are_not_alike(project):
    stock(project, a=("a.bin", b"\0\1"), b=("a.bin", b"\0\1"))
    code = f"{writing('a', 'a.bin', bytes([0, 2]))}\n{writing('b', 'a.bin', bytes([0, 3]))}"
    first, second = preview(project, code).diffs
    assert "not compared" in first.changes[0].after
    assert first.fingerprint != second.fingerprint


def test_a_change_of_kind_does_not_look_like_no_change(project):
    stock(project, a=TERMS)
    [diff] = upload(project, "a", "stock.xlsx", ledger()).diffs
    assert "not compared" in diff.changes[0].after


def test_swapped_files_are_each_compared_with_the_one_that_they_replace(project):
    stock(project, a=TERMS, b=("terms.docx", SEALED))
    code = """
        a, b = objects.Folder.get("a"), objects.Folder.get("b")
        edits.objects.Folder.edit(a).file, edits.objects.Folder.edit(b).file = b.file, a.file
    """
    found = {each.key: texts(each) for each in preview(project, code).diffs}
    assert found == {"a": [("Signed", "Sealed")], "b": [("Sealed", "Signed")]}


def test_an_office_file_is_compared_and_checked_under_any_name(project):
    stock(project, a=TERMS, b=None)
    plan = preview(project, writing("a", "terms.txt", SEALED))
    assert texts(plan.diffs[0]) == [("Signed", "Sealed")]
    assert "which its name hides" in plan.warnings[0]
    with pytest.raises(InvalidEdits, match="header9"):
        preview(project, writing("b", "terms.bin", with_missing_part()))


def test_a_new_file_that_is_not_an_office_file_needs_no_worker(project, tmp_path, monkeypatch):
    time_out(monkeypatch, lambda request: True)
    assert import_file(project, tmp_path, "list.txt", b"tea").diffs == []


def test_a_new_file_is_compared_with_its_namesake_among_many_that_were_read(project):
    stock(project, to=None, **{f"f{n}": (f"{n}.txt", b"tea\n") for n in range(5)})
    code = "for n in range(5): objects.Folder.get(f'f{n}').file.get_media_content()\n"
    [diff] = preview(project, code + writing("to", "0.txt", b"malt\n")).diffs
    assert texts(diff) == [("tea", "malt")]


def test_a_namesake_is_preferred_to_a_similar_file_that_was_read_later(project):
    stock(project, to=None, a=TERMS, b=("other.docx", SEALED))
    code = "for key in 'ab': objects.Folder.get(key).file.get_media_content()\n"
    plan = preview(project, code + writing("to", "terms.docx", SEALED))
    assert texts(plan.diffs[0]) == [("Signed", "Sealed")]
    assert "Compared with 'terms.docx', the file of Folder 'a'." in plan_text(plan).joined()


def test_a_redline_is_compared_with_the_version_that_it_tracks_changes_to(project):
    stock(project, to=None, a=TERMS, b=("terms.docx", SEALED))
    code = "a, b = (objects.Folder.get(key).file for key in 'ab')\n"
    plan = preview(project, code + "edits.objects.Folder.edit('to').file = documents.redline(a, b)")
    assert texts(plan.diffs[0]) == [("Signed", "Sealed")]
    assert plan.diffs[0].changes[0].address.endswith("(tracked)")


def test_a_letter_is_compared_with_its_template_which_is_imported_quietly(project, tmp_path):
    template = document_of("Dear {{ name }},", "You owe {{ sum }}.", "Acme")
    assert import_file(project, tmp_path, "template.docx", template).warnings == []
    letter = "documents.fill(objects.Folder.get('a').file, {'name': 'Ann', 'sum': 5})"
    plan = preview(project, f"edits.objects.Folder.create('b', file={letter}.named('Ann.docx'))")
    assert [after for _, after in texts(plan.diffs[0])] == ["Dear Ann,", "You owe 5."]
    assert not plan.diffs[0].is_new


def test_a_new_document_shows_how_it_begins_and_what_it_links_to(project):
    stock(project, to=None)
    link = paragraph(field('HYPERLINK "https://a.example"', "Pay"))
    [diff] = preview(project, writing("to", "new.docx", document_of(*"abcdefghij", link))).diffs
    opening = "a new document, of which only the start is shown"
    assert [after for _, after in texts(diff)] == [opening, *"abcdefgh"]
    assert diff.warnings == ["body: It has a link to 'https://a.example'."]


def test_a_note_is_in_the_text_of_a_plan_once(project):
    stock(project, a=("terms.docx", document_of("Tea and tea")))
    code = "a = edits.objects.Folder.edit('a')\na.file = documents.replace(a.file, {'Tea': 'Rye'})"
    assert plan_text(preview(project, code)).joined().count("the case differs") == 1


@pytest.mark.parametrize("name", ["terms.docx", "final.docx"])
@pytest.mark.parametrize("removal", ["delete('a')", "edit('a').file = None"])
def test_a_file_that_takes_the_place_of_a_removed_one_is_compared_with_it(project, removal, name):
    stock(project, a=TERMS, to=None)
    receipt = apply(project, f"edits.objects.Folder.{removal}\n{writing('to', name, SEALED)}")
    assert texts(receipt.diffs[0]) == [("Signed", "Sealed")]
    assert texts(project.file_changes(receipt.id)) == [("Signed", "Sealed")]


def test_a_file_that_is_only_moved_has_no_diff(project):
    stock(project, a=TERMS)
    code = "a = edits.objects.Folder.edit('a')\na.copy, a.file = a.file, None"
    assert preview(project, code).diffs == []


def test_a_warning_of_the_diff_reaches_the_plan_and_the_history(project):
    stock(project, a=TERMS)
    receipt = upload(project, "a", "terms.docx", with_hidden_word())
    [warning] = receipt.warnings
    assert warning.startswith("'terms.docx' (Folder 'a'): paragraph 2: ")
    assert "hidden" in warning
    assert project.entry(receipt.id).warnings == [warning]


def test_a_warning_names_the_key_that_a_new_object_was_given(project):
    file = "client.ontology.media.upload_media(b'text', 'note.docx')"
    receipt = apply(project, f"edits.objects.Note.create(file={file})")
    [warning] = project.entry(receipt.id).warnings
    assert warning.startswith(f"'note.docx' (Note {receipt.changes[0].key}) does not open")
    assert receipt.warnings == [warning]


def test_the_fingerprint_covers_the_changes_that_a_plan_leaves_out(project):
    lines = "".join(f"tea {n}\nKEEP {n}\n" for n in range(250))
    files = {"a": lines, "b": "FIRST\n" + lines, "c": lines.replace("tea 249", "malt")}
    stock(project, **{key: ("list.txt", text.encode()) for key, text in files.items()})
    a, b, c = (project.preview("shout", {"folder": key}).diffs[0] for key in files)
    assert a.changes == c.changes
    assert a.fingerprint != c.fingerprint
    assert a.fingerprint == b.fingerprint


def test_damage_that_code_makes_is_refused_with_its_place(project):
    stock(project, a=TERMS)
    with pytest.raises(InvalidEdits, match=r"'terms.docx' \(Folder 'a'\), .*header9"):
        apply(project, writing("a", "terms.docx", with_missing_part()))


@pytest.mark.parametrize("content", [with_missing_part(), terms()[:-200]], ids=["part", "zip"])
def test_an_upload_an_import_and_an_undo_only_warn_of_damage(project, tmp_path, content):
    stock(project, a=TERMS)
    uploaded = upload(project, "a", "terms.docx", content)
    undone = project.undo(project.undo(uploaded.id).id)
    project.undo(undone.id)
    for receipt in (uploaded, undone, import_file(project, tmp_path, "terms.docx", content)):
        assert receipt.status == "applied"
        assert "does not open in Office, or needs a repair" in receipt.warnings[0]
        assert receipt.diffs[0].problems[0].severity == "damage"
        assert receipt.diffs[0].changes


def test_damage_that_the_original_had_is_not_shown_again(project):
    stock(project, a=("terms.docx", with_missing_part()))
    assert project.apply("seal", {"folder": "a"}).warnings == []


@pytest.mark.parametrize(
    "value",
    [
        "source",
        "client.ontology.media.upload_media(source.get_media_content().read(), 'copy.docx')",
        "documents.replace(source, {'Signed': 'Sealed'})",
    ],
    ids=["assigned", "copied", "edited"],
)
def test_damage_that_code_takes_from_another_file_is_a_warning(project, value):
    stock(project, a=TERMS, b=("old.docx", with_missing_part()))
    code = f"source = objects.Folder.get('b').file\nedits.objects.Folder.edit('a').file = {value}"
    assert "header9" in apply(project, code).warnings[0]


@pytest.mark.parametrize("action", ["attach", "seal_given"])
def test_damage_in_a_parameter_is_a_warning(project, action):
    stock(project, a=TERMS)
    file = given(project, "terms.docx", with_missing_part())
    assert "header9" in project.apply(action, {"folder": "a", "file": file}).warnings[0]


def test_code_may_copy_a_file_that_does_not_open_but_not_make_one_by_renaming(project):
    stock(project, a=None, b=("old.docx", terms()[:-200]), c=("old.bin", terms()[:-200]))
    code = """
        content = objects.Folder.get({!r}).file.get_media_content().read()
        edits.objects.Folder.edit("a").file = client.ontology.media.upload_media(content, "a.docx")
    """
    assert "truncated" in preview(project, code.format("b")).warnings[0]
    with pytest.raises(InvalidEdits, match="truncated"):
        preview(project, code.format("c"))


def test_a_comparison_that_runs_out_of_time_says_so_and_spoils_no_other(project, monkeypatch):
    stock(project, a=TERMS, b=TERMS)
    slow = project.client.ontology.objects.Folder.get("a").file.rid
    time_out(monkeypatch, lambda x: x.should_compare and x.old == slow)
    plan = preview(project, "\n".join(writing(key, "terms.docx", SEALED) for key in "ab"))
    [warning] = plan.warnings
    assert warning.startswith("'terms.docx' (Folder 'a') was not compared")
    assert "over 60 seconds" in warning
    assert [each.kind for each in plan.diffs[0].changes] == ["other"]
    assert texts(plan.diffs[1]) == [("Signed", "Sealed")]


def test_a_file_that_cannot_be_checked_is_refused_only_if_code_wrote_it(project, monkeypatch):
    stock(project, a=TERMS)
    time_out(monkeypatch, lambda request: True)
    with pytest.raises(InvalidEdits, match="could not be checked"):
        preview(project, writing("a", "terms.docx", SEALED))
    assert "was not compared" in upload(project, "a", "terms.docx", SEALED).warnings[0]


def test_a_batch_goes_on_with_a_new_worker_after_losing_one(project, monkeypatch):
    stock(project, a=("list.txt", b"tea"), b=("list.txt", b"malt"))
    slow = project.client.ontology.objects.Folder.get("a").file.rid
    time_out(monkeypatch, lambda request: request.old == slow)
    batch = project.apply_each("shout", "folder", project.client.ontology.objects.Folder, workers=1)
    assert [each.key for each in project.entry(batch.id).diffs if each.failure] == ["a"]


def test_on_loss_refuses_a_file_whose_losses_are_unknown(project, monkeypatch):
    stock(project, a=TERMS)
    time_out(monkeypatch, lambda request: request.should_compare)
    with pytest.raises(Refused, match=r"what it drops is unknown.*on_loss"):
        project.apply("seal", {"folder": "a"})


def test_code_may_replace_a_file_whose_content_is_lost(project):
    stock(project, a=TERMS)
    plain_sql(project, "DELETE FROM ontofn_blobs")
    [warning] = apply(project, writing("a", "terms.docx", SEALED)).warnings
    assert "was not compared" in warning
    assert "is missing or damaged" in warning


def test_an_import_goes_ahead_where_there_is_no_sandbox(project, tmp_path, monkeypatch):
    def no_worker():
        raise unavailable("this kernel has no Landlock")

    monkeypatch.setattr(project.runtime.sandbox, "worker", no_worker)
    [warning] = import_file(project, tmp_path, *TERMS).warnings
    assert "was not checked. The sandbox is unavailable" in warning


def test_many_files_are_shared_between_workers_and_keep_their_order(make_project, database_url):
    project = make_project(OBJECTS, settings=f'database = "{database_url}"')
    stock(project, **{f"f{n:03}": ("list.txt", b"tea %d" % n) for n in range(120)})
    code = """
        for each in objects.Folder:
            new = client.ontology.media.upload_media(each.id.encode(), "list.txt")
            edits.objects.Folder.edit(each).file = new
    """
    found = {each.key: texts(each) for each in preview(project, code).diffs}
    assert found == {f"f{n:03}": [(f"tea {n}", f"f{n:03}")] for n in range(120)}


def test_a_plan_and_its_record_say_what_an_insertion_follows(project):
    stock(project, a=("a.docx", document_of(paragraph(run("Strategy")))))
    longer = document_of(paragraph(run("Strategy")), paragraph(run("Budget")))
    plan = preview(project, writing("a", "a.docx", longer))
    assert "paragraph 2: nothing -> 'Budget' (after 'Strategy')" in plan_text(plan).joined()
    stored = project.entry(upload(project, "a", "a.docx", longer).id)
    assert stored.diffs[0].changes[0].follows == "'Strategy'"
