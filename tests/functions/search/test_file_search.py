"""Searching inside files, through the client and the sandbox, on both databases."""

import json
import os
import random
import signal
import sqlite3
import sys
import time
import warnings
from contextlib import closing
from dataclasses import asdict
from datetime import UTC, datetime, timedelta

import docx
import pptx
import pytest
import sqlalchemy as sa

import naive
import rich_files
from functions import Project
from functions.actions.diffs import inspector
from functions.execution.protocol.messages import Extraction
from functions.maintenance import copy_project
from helpers import (
    apply,
    command,
    editing,
    empty,
    execute,
    keys,
    plain_sql,
    preview,
    sqlite_only,
    store_edits,
    write_project,
)
from office_files import saved
from ontology import (
    Conflict,
    InvalidValue,
    LimitExceeded,
    ProjectError,
    UnknownName,
    UnreadableFileWarning,
)
from ontology.maintenance.prune import prune
from ontology.progress import untracked
from ontology.query import words
from ontology.store.search.terms import term_for
from pdfs import SCAN, pdf
from workbooks import written

OBJECTS = """
class Folder(ObjectType):
    id: Mapped[int] = mapped_column(primary_key=True)
    docs: Mapped[list["Doc"]] = relationship(back_populates="folder")

class Doc(ObjectType):
    __access__ = [
        Grant("sales", where=lambda doc, user: doc.region == "EU"),
        Grant("sales", can=["read"], where=lambda doc, user: doc.region == "UK", hide=["file"]),
        Grant("legal", where=lambda doc, user: doc.region == "US"),
        Grant("clerk", hide=["file"]),
        Grant("curious", where=lambda doc, user: ~doc.file.contains_any_term(["secret"])),
    ]
    id: Mapped[str] = mapped_column(primary_key=True)
    region: Mapped[str] = mapped_column(default="EU")
    file: Mapped[Media | None]
    annex: Mapped[Attachment | None]
    copy: Mapped[str | None]
    folder_id: Mapped[int | None] = mapped_column(ForeignKey("folder.id"))
    folder: Mapped[Folder | None] = relationship(back_populates="docs")
"""
TOOLS = """
from ontology_sdk.ontology.objects import Doc

@function(edits=[Doc])
def note_plan(doc: Doc) -> list[OntologyEdit]:
    client, p = FoundryClient(), Doc.object_type
    found = client.ontology.objects.Doc.where((p.id == doc.id) & p.file.contains_any_term("plan"))
    edits = client.ontology.edits()
    edits.objects.Doc.edit(doc).copy = str(len(found.take(5)))
    return edits.get_edits()
"""
USERS = """
[users]
ana = { roles = ["sales"] }
both = { roles = ["sales", "legal"] }
lee = { roles = ["legal"] }
cy = { roles = ["clerk"] }
max = { roles = ["curious"] }
"""
DAMAGED = b"PK\x03\x04 and no more"
FIND_PLAN = """[
    x.id for x in client.ontology.objects.Doc.where(Doc.object_type.file.contains_any_term("plan"))
]"""


@pytest.fixture(scope="module")
def shared_project(tmp_path_factory, new_database):
    folder = tmp_path_factory.mktemp("docs")
    settings = f'database = "{new_database()}"\n{USERS}'
    with Project.open(write_project(folder, OBJECTS, TOOLS, settings)) as x:
        yield x


@pytest.fixture
def project(shared_project):
    """The project, with no object, file or text."""
    empty(shared_project)
    plain_sql(shared_project, "DELETE FROM ontofn_proposals")
    prune_all(shared_project)
    return shared_project


@pytest.fixture
def extractions(monkeypatch):
    """A list that gets the worker of each job that extracts a text, as the job starts."""
    workers = []
    run_job = inspector.run_job

    def counting(sandbox, worker, job, *rest):
        if isinstance(job, Extraction):
            workers.append(worker)
        return run_job(sandbox, worker, job, *rest)

    monkeypatch.setattr(inspector, "run_job", counting)
    return workers


def prune_all(project):
    prune(project.store, datetime.now(UTC) + timedelta(days=1), preview=False)


def store(project, files, **values):
    """Store each file under its name, which is its object's key too."""

    def record(client, edits):
        for name, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            file = client.ontology.media.upload_media(data, name)
            edits.objects.Doc.create(name, file=file, **values)

    store_edits(project, record)


def docs(project):
    return project.client.ontology.objects.Doc


def doc(project):
    return project.type_schema("Doc").cls.object_type


def phrase(project, text):
    return keys(docs(project).where(doc(project).file.contains_all_terms_in_order([text])))


def notice_of(search):
    """Return what a search finds, and its one notice."""
    with pytest.warns(UnreadableFileWarning) as caught:
        found = search()
    [warning] = caught
    return found, str(warning.message)


def word_file():
    document = docx.Document()
    paragraph = document.add_paragraph("The indem")
    paragraph.add_run("nity is capped").bold = True
    document.add_paragraph("Payment follows")
    document.add_comment(paragraph.runs, "Ask counsel")
    document.sections[0].header.paragraphs[0].text = "Strictly private"
    left, right = document.add_table(1, 2).rows[0].cells
    left.text, right.text = "Unit price", "Net total"
    return saved(document)


def deck_file():
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = "Market share"
    slide.notes_slide.notes_text_frame.text = "Mention the merger"
    return saved(deck)


def workbook_file():
    def build(book, sheet):
        sheet.write_row("A1", ["Gross", "margin", 40417])
        sheet.write_rich_string("A2", "Deprec", book.add_format({"bold": True}), "iation")
        sheet.write_formula("A3", '="over"&"due"', None, "overdue")
        sheet.write_comment("A1", "Audited figure")
        sheet.set_footer("&CBoard only")
        book.add_worksheet("Forecast").hide()

    return written(build)


@sqlite_only
def test_all_the_text_of_each_format_is_found_and_no_phrase_crosses_passages(project):
    pages = "Keep this confi-\ndential and well-\nknown until the", "final closing"
    files = {
        "a.docx": word_file(),
        "b.pptx": deck_file(),
        "c.xlsx": workbook_file(),
        "d.pdf": pdf(*pages, field="Typed value"),
        "e.txt": "A wrapped\r\nline\r\n\r\nNext block".encode("utf-16"),
        "f.docx": rich_files.agreement(),
    }
    store(project, files)
    expected = {
        "a.docx": ["indemnity is CAPPED", "ask counsel", "strictly private", "net total"],
        "b.pptx": ["market share", "mention the merger"],
        "c.xlsx": ["40417", "depreciation", "overdue", "audited figure", "board only", "forecast"],
        "d.pdf": ["this confidential", "well-known", "until the final closing", "typed value"],
        "e.txt": ["wrapped line"],
        "f.docx": ["at the usual rate"],
    }
    for name, phrases in expected.items():
        for each in phrases:
            assert phrase(project, each) == [name], each
    for each in ["indem", "capped payment", "price net", "gross margin", "line next", "click to"]:
        assert phrase(project, each) == [], each


VOCABULARY = [
    *["net", "NET", "nets", "and", "OR", "NEAR", "not", "7", "café", "CAFÉ", "cafe", "Maße"],
    *["Masse", "ΟΔΟΣ", "οδος", "契約", "契約書", "x" * 40, "x" * 41, "x" * 1900],
]
GAPS = [" ", " ", "\n", "\n\n", "-", '"', "*", "'", " & ", ":", "\\", "_", "(", "。"]


def test_searches_agree_with_a_naive_evaluator_and_with_text_properties(project):
    chance = random.Random(17)

    def text(count):
        return "".join(chance.choice(VOCABULARY) + chance.choice(GAPS) for _ in range(count))

    texts = {f"{number:02}.txt": text(chance.randrange(1, 14)) for number in range(30)}
    store(project, texts)
    for _ in range(60):
        terms = [text(1).replace("x" * 1900, "xx") for _ in range(chance.randrange(3))]
        terms.append(chance.choice(VOCABULARY)[: chance.choice([2, 2000])])
        for method in ("contains_any_term", "contains_all_terms"):
            found = docs(project).where(getattr(doc(project).file, method)(terms))
            assert keys(found) == [k for k, x in texts.items() if naive.has_words(x, method, terms)]
        for method in ("in order", "starts_with"):
            test = doc(project).file.contains_all_terms_in_order(terms, method == "starts_with")
            assert keys(docs(project).where(test)) == [
                key
                for key, whole in texts.items()
                if any(naive.has_words(each, method, terms) for each in whole.split("\n\n"))
            ]

    def copy_texts(_client, edits):
        for each in docs(project):
            edits.objects.Doc.edit(each).copy = texts[each.id]

    store_edits(project, copy_texts)
    for terms in (["cafè", "ent"], ["MASE"], ["***"]):
        in_files, in_texts = (
            keys(docs(project).where(each.contains_all_terms(terms, fuzzy=True)))
            for each in (doc(project).file, doc(project).copy)
        )
        assert in_files == in_texts


def test_an_accent_is_found_whether_or_not_it_is_joined_to_its_letter(project):
    store(project, {"apart.txt": "in Zu\u0308rich", "joined.txt": "in Z\u00fcrich"})
    assert phrase(project, "in Z\u00fcrich") == ["apart.txt", "joined.txt"]
    assert phrase(project, "in Zu\u0308rich") == ["apart.txt", "joined.txt"]


def test_every_case_of_a_letter_has_the_same_term():
    letters = (chr(each) for each in range(sys.maxunicode + 1))
    cased = [each for each in letters if each.upper() != each or each.lower() != each]
    assert not [x for x in cased if {term_for(y) for y in words._cases(x)} != {term_for(x)}]


def test_words_past_the_limits_of_postgresql_are_found(project):
    files = {
        "positions.txt": " ".join(f"w{n % 9000}" for n in range(20_000)) + " late phrase",
        "repeats.txt": "again and " * 400 + "again finally",
        "size.txt": " ".join(f"{n:040}" for n in range(30_000)) + " last words",
        "word.txt": f"before {'é' * 5000} after it",
        "nul.txt": "one\0two".encode("utf-16"),
    }
    store(project, files)
    assert phrase(project, "late phrase") == ["positions.txt"]
    assert phrase(project, "phrase late") == []
    assert phrase(project, "again finally") == ["repeats.txt"]
    assert phrase(project, "last words") == ["size.txt"]
    assert phrase(project, "after it") == ["word.txt"]
    assert phrase(project, "é" * 1000) == []
    assert keys(docs(project).where(doc(project).file.starts_with(["É" * 1000]))) == ["word.txt"]
    assert phrase(project, "one two") == ["nul.txt"]
    assert len(plain_sql(project, "SELECT id FROM ontofn_texts")) == len(files)


def test_a_search_works_wherever_a_filter_does(project):
    store_edits(project, lambda _client, edits: edits.objects.Folder.create(1))
    store(project, {"a": "red fox", "b": "red hen plan"}, folder_id=1)
    store(project, {"c": "red fox den", "d": "owl"}, region="US")
    store_edits(project, lambda _client, edits: edits.objects.Doc.create("none"))
    every, has = docs(project), doc(project).file.contains_any_term
    in_us = doc(project).region == "US"

    assert keys(every.where(has("red") & ~has("fox") | has("owl"))) == ["b", "d"]
    assert keys(every.where(~has("red"))) == ["d", "none"]
    assert keys(every.where((in_us & has("red")) | (~in_us & ~has("red")))) == ["c", "none"]
    assert keys(
        every.where(has("hen")).search_around_folder().search_around_docs().where(has("fox"))
    ) == ["a"]
    assert every.where(has("fox")).count().compute() == 2
    groups = every.where(has("red")).group_by(doc(project).region.exact()).count().compute()
    assert {x.group["region"]: x.metrics[0].value for x in groups.data} == {"EU": 2, "US": 1}
    first = every.where(has("red")).page(2)
    assert keys(every.where(has("red")).page(2, first.next_page_token).data) == ["c"]

    apply(project, "edits.objects.Doc.edit('none').annex = objects.Doc.get('d').file")
    assert keys(every.where(doc(project).annex.contains_all_terms(["owl"]))) == ["none"]
    assert execute(project, f"print({FIND_PLAN})") == "['b']\n"


def test_the_workers_of_a_batch_search_at_once_and_a_search_chooses_a_batch(project, extractions):
    store(project, {f"{number}": f"{number} plan" for number in range(6)} | {"6": "6 other"})
    assert project.apply_each("note_plan", "doc", docs(project), workers=3).status == "applied"
    assert [each.copy for each in docs(project)] == [*"1111110"]
    assert len(extractions) == 7

    store(project, {"7": "7 other"})
    others = docs(project).where(doc(project).file.contains_any_term("other"))
    project.apply_each("note_plan", "doc", others)
    assert docs(project).get("7").copy == "0"
    assert project.store.file_search.index.stored.unread() == []


def test_files_are_searched_in_the_tables_of_another_application(make_project, database_url):
    settings = f'database = "{database_url}"\n'
    make_project(OBJECTS, "", settings + USERS).close()
    project = make_project(OBJECTS, "", f"{settings}manage_schema = false\n{USERS}")
    store(project, {"a": "plan", "b": "other"})
    assert phrase(project, "plan") == ["a"]
    assert project.store.file_search.index.stored.unread() == []


@sqlite_only
def test_mistakes_are_refused_with_advice(project):
    file = doc(project).file
    with pytest.raises(InvalidValue, match="only for words. Use contains_any_term"):
        file.starts_with("abc")
    with pytest.raises(InvalidValue, match="NUL"):
        file.contains_any_term(["a\0b"])
    with pytest.raises(LimitExceeded, match="too many letters"):
        phrase(project, "x" * 3000)
    with pytest.raises(ProjectError, match="A grant cannot search the files in Doc.file"):
        keys(docs(project.as_user("max")))


@sqlite_only
def test_files_that_cannot_be_read_are_reported_each_time_and_read_once(project, extractions):
    files = {
        "damaged.docx": DAMAGED,
        "locked.pdf": pdf("plan", password="x"),
        "mixed.pdf": pdf("plan", SCAN),
        "old.doc": b"\xd0\xcf\x11\xe0" + "WordDocument".encode("utf-16-le"),
        "photo.png": rich_files.picture(),
        "scan.pdf": pdf(SCAN),
        "text.xlsx": "plan",
        "twin.txt": "plan",
    }
    store(project, files)
    for _ in range(2):
        found, notice = notice_of(lambda: phrase(project, "plan"))
        assert found == ["mixed.pdf", "text.xlsx", "twin.txt"]
        reasons = ["damaged", "encrypted", "page 2", "legacy", "no Word", "a scan", "misnamed"]
        for line, name, reason in zip(notice.splitlines()[1:], files, reasons):  # noqa: B905
            assert name in line
            assert reason in line.partition("): ")[2]
        assert len(notice.splitlines()) == len(reasons) + 1
    assert len(extractions) == len(files) - 1

    narrow = (doc(project).id == "twin.txt") & doc(project).file.contains_any_term("plan")
    with warnings.catch_warnings(action="error"):
        assert keys(docs(project).where(narrow)) == ["twin.txt"]
    outcome = project.run("execute_code", {"code": f"print({FIND_PLAN})"})
    assert outcome.notices == [notice]


def test_hidden_files_are_neither_found_nor_reported_nor_read(project, extractions):
    for region in ("EU", "UK", "US"):
        files = {f"{region}.txt": f"secret {region}", f"{region}.docx": DAMAGED + region.encode()}
        store(project, files, region=region)
    ana = project.as_user("ana")
    has_secret = doc(project).file.contains_any_term("secret")

    def check():
        found, notice = notice_of(lambda: keys(docs(ana).where(has_secret)))
        assert found == ["EU.txt"]
        assert [line[:15] for line in notice.splitlines()[1:]] == ["- Doc 'EU.docx'"]
        others, _ = notice_of(lambda: keys(docs(ana).where(~has_secret)))
        assert others == ["EU.docx", "UK.docx", "UK.txt"]

    check()
    assert len(extractions) == 2
    assert project.index_files() == 4
    check()
    with pytest.raises(UnknownName, match="no property 'file'"):
        keys(docs(project.as_user("cy")).where(has_secret))


@sqlite_only
def test_an_approver_is_not_told_which_files_a_search_could_not_read(project):
    store(project, {"merger.docx": DAMAGED})
    store(project, {"open.txt": "plan"}, region="US")
    code = f"edits.objects.Doc.edit({FIND_PLAN}[0]).copy = 'x'"
    author = project.as_user("both")
    receipt = author.apply("execute_code_with_edits", editing(code))
    assert "merger.docx" in author.entry(receipt.id).warnings[0]
    assert "merger" not in repr(project.as_user("lee").entry(receipt.id))


@sqlite_only
def test_others_can_write_while_a_commit_reads_the_files_that_it_searches(project, monkeypatch):
    store(project, {"a": "plan"})
    plan = preview(project, f"edits.objects.Doc.edit('a').copy = str({FIND_PLAN})")
    store(project, {"b": "expire"})
    run_job = inspector.run_job

    def writing_meanwhile(*job):
        with closing(sqlite3.connect(project.folder / "ontofn.db", timeout=0)) as other, other:
            other.execute("INSERT INTO folder VALUES (7)")
        return run_job(*job)

    monkeypatch.setattr(inspector, "run_job", writing_meanwhile)
    assert project.commit(plan).status == "applied"
    assert plain_sql(project, "SELECT id FROM folder") == [(7,)]


def test_a_commit_repeats_a_search_even_on_files_that_are_not_indexed(project):
    store(project, {"a": "plan"})
    code = f"edits.objects.Doc.edit('a').copy = str({FIND_PLAN})"
    plan = preview(project, code)
    store(project, {"b": "expire"})
    assert project.commit(plan).status == "applied"

    plan = preview(project, code + " + '!'")
    store(project, {"c": "plan too"})
    with pytest.raises(Conflict, match="a query of Doc"):
        project.commit(plan)


def test_a_snapshot_is_searched_as_it_was_and_other_programs_are_noticed(project):
    store(project, {"a": "old", "b": "new"})
    with project.store.snapshot() as snapshot:
        then = type(project.client).on(snapshot).ontology.objects.Doc
        assert phrase(project, "new") == phrase(project, "new") == ["b"]
        plain_sql(project, "UPDATE doc SET file = (SELECT file FROM doc WHERE id = 'b')")
        assert phrase(project, "new") == ["a", "b"]
        assert keys(then.where(doc(project).file.contains_any_term("old"))) == ["a"]
        assert phrase(project, "old") == []


def test_a_search_reaches_its_objects_through_an_index(project):
    store(project, {"a": "rare", "b": "other"})
    statements = []

    def record(_connection, _cursor, statement, parameters, *_rest):
        if '"sha256"' in statement:
            statements.append((statement, parameters))

    database = project.store.database
    sa.event.listen(database.dialect.engine, "before_cursor_execute", record)
    assert phrase(project.as_user("ana"), "rare") == ["a"]
    sa.event.remove(database.dialect.engine, "before_cursor_execute", record)
    assert statements
    with database.reading() as connection:
        explain = "EXPLAIN QUERY PLAN"
        if connection.dialect.name == "postgresql":  # It would rather scan so small a table.
            connection.exec_driver_sql("SET LOCAL enable_seqscan = off")
            explain = "EXPLAIN"
        for statement, parameters in statements:
            plan = connection.exec_driver_sql(f"{explain} {statement}", parameters).all()
            assert "ontofn_digests_" in str(plan)


def test_a_file_is_found_however_another_program_spells_its_value(project):
    store(project, {"a": "plan", "b": "other", "c": "third"})
    file = docs(project).get("a").file.file
    spelled = json.dumps(dict(reversed(asdict(file).items())), indent=1)
    plain_sql(project, f"UPDATE doc SET file = '{spelled}' WHERE id = 'b'")
    plain_sql(project, "UPDATE doc SET file = 'no JSON' WHERE id = 'c'")
    try:
        assert phrase(project, "plan") == ["a", "b"]
    finally:
        plain_sql(project, "DELETE FROM doc")


def test_files_are_searched_after_a_migration_of_their_columns(make_project, database_url):
    settings = f'database = "{database_url}"\n'
    paper = "class Paper(ObjectType):\n    id: Mapped[str] = mapped_column(primary_key=True)\n"
    project = make_project(f"{OBJECTS}{paper}    scan: Mapped[Media]", "", settings + USERS)
    store(project, {"a": "plan", "b": "other"})
    project.close()
    changed = OBJECTS.replace("annex: Mapped[Attachment | None]", "draft: Mapped[Media | None]")
    write_project(project.folder, f"{changed}{paper}    file: Mapped[Media]", "", settings + USERS)
    renaming = ("--rename", "Paper.scan=file")
    assert command("-C", project.folder, "migrate", *renaming, "--allow-drop").exit_code == 0
    with Project.open(project.folder) as migrated:
        assert phrase(migrated, "plan") == ["a"]
        names = "name FROM sqlite_master" if "sqlite" in database_url else "relname FROM pg_class"
        listed = plain_sql(migrated, f"SELECT {names}")
    assert sum(name.startswith("ontofn_digests_") for (name,) in listed) == 3


@sqlite_only
def test_a_worker_that_dies_is_reported_and_its_file_is_tried_again(project, monkeypatch):
    store(project, {"a": "plan"})
    run_job = inspector.run_job

    def killing(sandbox, worker, *rest):
        os.kill(worker.pid, signal.SIGKILL)
        return run_job(sandbox, worker, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(inspector, "run_job", killing)
        found, notice = notice_of(lambda: phrase(project, "plan"))
    assert found == []
    assert "A later search will try it again" in notice
    assert phrase(project, "plan") == ["a"]


def test_indexing_does_not_use_up_the_time_of_the_code_that_searches(make_project, monkeypatch):
    project = make_project(OBJECTS, "", "[limits]\ntimeout_seconds = 2\n" + USERS)
    store(project, {"a": "plan"})
    run_job = inspector.run_job
    monkeypatch.setattr(inspector, "run_job", lambda *job: time.sleep(2.1) or run_job(*job))
    assert execute(project, f"print({FIND_PLAN})") == "['a']\n"


def test_the_text_of_an_older_extractor_is_replaced(project, extractions):
    store(project, {"a": "plan"})
    assert project.index_files() == 1
    assert project.index_files() == 0
    plain_sql(project, "UPDATE ontofn_texts SET extractor = 0, text = NULL")
    assert phrase(project, "plan") == ["a"]
    assert len(extractions) == 2
    assert plain_sql(project, "SELECT count(*) FROM ontofn_texts_index") == [(1,)]


def test_prune_drops_the_text_of_the_files_that_it_drops(project):
    store(project, {"kept": "plan", "gone": "plan zanzibar"})
    project.index_files()
    store_edits(project, lambda _client, edits: edits.objects.Doc.delete("gone"))
    prune_all(project)
    for table in ("ontofn_texts", "ontofn_texts_index"):
        assert plain_sql(project, f"SELECT count(*) FROM {table}") == [(1,)]
    if project.store.database.url.drivername.startswith("sqlite"):
        assert "zanzibar" not in str(plain_sql(project, "SELECT * FROM ontofn_texts_index_data"))
    store(project, {"back": "plan zanzibar"})
    assert phrase(project, "zanzibar") == ["back"]


def test_a_copy_is_searched(project, tmp_path):
    store(project, {"a": "plan", "b": "other"})
    project.index_files()
    folder = write_project(tmp_path / "copy", OBJECTS, "", USERS)
    copy_project(project.runtime, f"sqlite:///{folder}/ontofn.db", None, untracked)
    with Project.open(folder) as copied:
        assert phrase(copied, "plan") == ["a"]
