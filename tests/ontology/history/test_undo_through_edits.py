"""Undoing an action whose file has changed since takes out only that action's changes."""

import docx
import openpyxl
import pptx
import pytest

from functions import Project
from functions.actions.diffs import inspector
from functions.execution.protocol.messages import Merge
from helpers import apply, empty, store_edits, write_project
from office_files import saved
from ontology import CannotUndo

OBJECTS = """
class Paper(ObjectType):
    id: Mapped[str] = mapped_column(primary_key=True)
    is_sealed: Mapped[bool] = mapped_column(default=False)
    file: Mapped[Media | None]
    __access__ = [
        Grant("clerk", where=lambda paper, user: paper.is_sealed == False),
        Grant("clerk", hide=["file"]),
    ]
"""
SETTINGS = 'users.cy.roles = ["clerk"]'
CLAUSES = ["Pay within 30 days.", "Deliver to Leeds.", "Notice is six weeks.", "Signed in May."]


def document():
    made = docx.Document()
    for clause in CLAUSES:
        made.add_paragraph(clause)
    return saved(made)


def deck():
    made = pptx.Presentation()
    for clause in CLAUSES:
        made.slides.add_slide(made.slide_layouts[5]).shapes.title.text = clause
    return saved(made)


def workbook():
    made = openpyxl.Workbook()
    for row in [("Tea", 10), ("Malt", 20), ("Rye", 30), ("Total", "=SUM(B1:B3)")]:
        made.active.append(row)
    return saved(made)


@pytest.fixture(scope="module")
def shared_project(tmp_path_factory):
    folder = write_project(tmp_path_factory.mktemp("papers"), OBJECTS, settings=SETTINGS)
    with Project.open(folder) as project:
        yield project


@pytest.fixture
def project(shared_project):
    empty(shared_project)
    return shared_project


def create(project, content, filename):
    def record(client, edits):
        edits.objects.Paper.create("p", file=client.ontology.media.upload_media(content, filename))

    return store_edits(project, record)


def store(project, content, filename):
    def record(client, edits):
        paper = edits.objects.Paper.edit(client.ontology.objects.Paper.get("p"))
        paper.file = client.ontology.media.upload_media(content, filename)

    return store_edits(project, record)


def edit(project, helper, arguments):
    code = f"edits.objects.Paper.edit(p).file = documents.{helper}(p.file, {arguments})"
    return apply(project, f"p = objects.Paper.get('p'); {code}")


def reword(project, old, new):
    return edit(project, "replace", repr({old: new}))


def content(project):
    return project.client.ontology.objects.Paper.get("p").file.get_media_content()


def paragraphs(project):
    return [each.text for each in docx.Document(content(project)).paragraphs]


def test_the_preview_shows_the_reverse_alone_and_the_later_edit_stays(project):
    create(project, document(), "terms.docx")
    first = reword(project, "30", "45")
    reword(project, "Leeds", "York")

    plan = project.preview_undo(first.id)
    [change] = plan.diffs[0].changes
    assert (change.before, change.after) == ("Pay within 45 days.", "Pay within 30 days.")
    assert any("keeps the later ones" in each for each in plan.warnings)
    assert paragraphs(project)[0] == "Pay within 45 days."

    project.commit(plan)
    assert paragraphs(project) == [CLAUSES[0], "Deliver to York.", *CLAUSES[2:]]


def test_a_merged_undo_can_be_undone_through_yet_later_edits(project):
    create(project, document(), "terms.docx")
    first = reword(project, "30", "45")
    reword(project, "Leeds", "York")
    undoing = project.undo(first.id)
    reword(project, "May", "June")
    project.undo(undoing.id)
    assert paragraphs(project)[:2] == ["Pay within 45 days.", "Deliver to York."]
    assert paragraphs(project)[3] == "Signed in June."


def test_a_true_conflict_is_refused_with_its_place_and_its_cause(project):
    create(project, document(), "terms.docx")
    first = reword(project, "30", "45")
    later = reword(project, "45", "60")
    with pytest.raises(CannotUndo, match=rf"{later.id}.*paragraph 1.*30 days.*60 days"):
        project.undo(first.id)
    assert paragraphs(project)[0] == "Pay within 60 days."


def test_an_action_is_not_undone_twice(project):
    create(project, document(), "terms.docx")
    deletion = edit(project, "delete", "['paragraph 2']")
    project.undo(deletion.id)
    reword(project, "Deliver to Leeds", "Collect from York")
    with pytest.raises(CannotUndo, match="undone already"):
        project.undo(deletion.id)
    assert len(paragraphs(project)) == len(CLAUSES)


def test_an_action_that_someone_took_back_by_hand_leaves_nothing_to_undo(project):
    create(project, b"a\nb\nc\nd\n", "notes.txt")
    first = store(project, b"A\nb\nc\nd\n", "notes.txt")
    store(project, b"a\nb\nc\nD\n", "notes.txt")
    with pytest.raises(CannotUndo, match="is left to undo"):
        project.undo(first.id)


def test_many_files_share_a_worker_and_one_taken_back_by_hand_stops_no_other(project, monkeypatch):
    def store_texts(texts):
        def record(client, edits):
            papers = edits.objects.Paper
            for key, text in texts.items():
                exists = client.ontology.objects.Paper.get(key)
                paper = papers.edit(key) if exists else papers.create(key)
                paper.file = client.ontology.media.upload_media(text, "notes.txt")

        return store_edits(project, record)

    store_texts(dict.fromkeys("pqr", b"a\nb\nc\nd\n"))
    first = store_texts(dict.fromkeys("pqr", b"A\nb\nc\nd\n"))
    store_texts({"p": b"a\nb\nc\nD\n", "q": b"A\nb\nc\nD\n", "r": b"A\nb\nc\nD\n"})
    merged_in, run_job = [], inspector.run_job

    def recording(sandbox, worker, job, *rest):
        if isinstance(job, Merge):
            merged_in.append(worker.pid)
        return run_job(sandbox, worker, job, *rest)

    monkeypatch.setattr(inspector, "run_job", recording)
    assert [each.key for each in project.undo(first.id).changes] == ["q", "r"]
    papers = project.client.ontology.objects.Paper
    assert {each.file.get_media_content().read() for each in papers} == {b"a\nb\nc\nD\n"}
    assert merged_in == [merged_in[0]] * 3


def test_the_reverse_follows_an_inserted_row_and_results_are_recalculated(project):
    create(project, workbook(), "stock.xlsx")
    first = edit(project, "set_cells", "{'B3': 300}")
    edit(project, "insert_rows", "'Sheet', 2, [['Oats', 5]]")
    project.undo(first.id)
    sheet = openpyxl.load_workbook(content(project), data_only=True).active
    assert [cell.value for cell in sheet["B"]] == [10, 5, 20, 30, 65]


def test_the_reverse_follows_a_moved_slide(project):
    create(project, deck(), "pitch.pptx")
    first = reword(project, "30", "45")
    edit(project, "move_slide", "1, 4")
    project.undo(first.id)
    titles = [each.shapes.title.text for each in pptx.Presentation(content(project)).slides]
    assert titles == [*CLAUSES[1:], CLAUSES[0]]


def test_a_text_file_keeps_its_later_lines_and_its_later_name(project):
    create(project, b"a\nb\nc\nd\n", "notes.txt")
    first = store(project, b"A\nb\nc\nd\n", "notes.txt")
    store(project, b"A\nb\nc\nD\n", "minutes.txt")
    project.undo(first.id)
    assert content(project).read() == b"a\nb\nc\nD\n"
    file = project.client.ontology.objects.Paper.get("p").file
    assert file.get_media_metadata().path == "minutes.txt"


def test_a_file_that_cannot_be_merged_or_is_gone_refuses(project):
    create(project, b"\x89PNG\x00one", "logo.png")
    first = store(project, b"\x89PNG\x00two", "logo.png")
    store(project, b"\x89PNG\x00three", "logo.png")
    with pytest.raises(CannotUndo, match="has had its file changed"):
        project.undo(first.id)
    apply(project, "edits.objects.Paper.edit(objects.Paper.get('p')).file = None")
    with pytest.raises(CannotUndo, match="has been removed"):
        project.undo(first.id)


def test_an_object_is_not_deleted_with_later_work_in_its_file(project):
    creation = create(project, b"a\n", "notes.txt")
    store(project, b"a\nb\n", "notes.txt")
    with pytest.raises(CannotUndo, match="has had its file changed"):
        project.undo(creation.id)


def test_a_refusal_quotes_nothing_from_a_file_that_is_now_hidden(project):
    create(project, document(), "terms.docx")
    code = (
        "p = objects.Paper.get('p'); e = edits.objects.Paper.edit(p); "
        "e.file = documents.replace(p.file, {'30': '45'}); e.is_sealed = True"
    )
    first = apply(project, code)
    reword(project, "45", "secret")
    with pytest.raises(CannotUndo) as refusal:
        project.as_user("cy").undo(first.id)
    assert "secret" not in str(refusal.value)
