"""The helpers' notes in a plan, and the warnings about files that a run did not store."""

import hashlib
import textwrap
from io import BytesIO

import docx
import pytest

from functions import Project, documents
from functions.documents.opc.archive import Snapshot
from functions.documents.results.ledger import Ledger
from functions.documents.run_context import RunContext, current_run_context
from helpers import copy_project, preview, store_edits
from office_files import contract, ledger, rewritten, saved

START = """
upload = client.ontology.media.upload_media
book, terms = (objects.Contract.get(key).file for key in ("book", "terms"))
def store(key, file): edits.objects.Contract.edit(key).file = file
def saved(file): file.save(buffer := BytesIO()); return buffer.getvalue()
def loaded(edited): return openpyxl.load_workbook(BytesIO(edited.data))
def counted(): return documents.set_cells(book, {"Data!B2": 4711})
def sealed(): return documents.replace(terms, {"Signed": "Sealed"})
def extended(data): (file := Document(BytesIO(data))).add_paragraph("More"); return saved(file)
"""
TRUSTED = """

@function(edits=[Contract])
def recount() -> list[OntologyEdit]:
    from functions import documents

    edits = client.ontology.edits()
    book = edits.objects.Contract.edit("book")
    book.file = documents.set_cells(book.file, {"Data!B2": 4711})
    return edits.get_edits()
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    def stock(client, edits):
        # An edit clears a stored result that is not its formula's, and says so in a note.
        book = rewritten(ledger(), "xl/worksheets/sheet1.xml", {"2</f><v>20<": "2</f><v>21<"})
        for key, data, name in (("book", book, "a.xlsx"), ("terms", contract(), "a.docx")):
            file = client.ontology.media.upload_media(data, name)
            edits.objects.Contract.create(key, region="EU", file=file)
        for number in range(12):
            edits.objects.Contract.create(f"c-{number}", region="EU")

    settings = "[functions.recount]\nsandbox = false\npreviewable = true"
    folder = copy_project("shop", tmp_path_factory.mktemp("notes"), settings)
    with (folder / "tools.py").open("a") as tools:
        tools.write(TRUSTED)
    with Project.open(folder) as project:
        store_edits(project, stock)
        yield project


def warnings_of(project, code):
    return preview(project, START + textwrap.dedent(code)).warnings


def about(word, warnings):
    return [each for each in warnings if word in each]


@pytest.mark.parametrize(
    "stored",
    [
        "counted()",
        "counted().named('a.xlsx')",
        "upload(counted().data, 'a.xlsx')",
        "documents.replace(counted(), {'Malt': 'Rye'})",
        "documents.replace(counted().data, {'Malt': 'Rye'}).named('a.xlsx')",
        "documents.replace(upload(counted().data, 'a.xlsx'), {'Malt': 'Rye'})",
        "upload(saved(loaded(counted())), 'a.xlsx')",
        "documents.replace(saved(loaded(counted())), {'Malt': 'Rye'}).named('a.xlsx')",
        "documents.reapply(book, loaded(counted()))",
    ],
)
def test_a_note_reaches_the_plan_however_the_result_is_stored(project, stored):
    warnings = warnings_of(project, f"store('book', {stored})")
    assert about("Cleared", warnings)[0].startswith("'a.xlsx' (Contract 'book'): Cleared")
    assert about("The edited", warnings) == []


def test_a_trusted_function_gives_its_notes_too(project):
    assert about("'a.xlsx' (Contract 'book'): Cleared", project.preview("recount").warnings)


def test_a_dry_run_gives_the_notes(project):
    code = "edits = client.ontology.edits(); objects = client.ontology.objects\n"
    code += START + "store('book', counted())"
    assert about("Cleared", project.run("execute_code", {"code": code}).notices)


def test_the_same_note_on_many_files_is_one_warning(project):
    warnings = warnings_of(project, "for n in range(12): store(f'c-{n}', counted())")
    [note] = about("Cleared", warnings)
    assert note.startswith("Each of 'a.xlsx' (Contract 'c-0')")


def test_a_note_is_left_out_if_its_file_is_not_stored(project):
    warnings = warnings_of(project, "upload(counted().data, 'a.xlsx'); store('terms', sealed())")
    assert about("Cleared", warnings) == []


@pytest.mark.parametrize(
    "code",
    [
        "store('terms', upload(extended(sealed().data), 'other.docx'))",
        "store('terms', documents.replace(extended(sealed().data), {'More': 'Less'}))",
        """
        open('draft.docx', 'wb').write(sealed().data)
        store('terms', upload(extended(open('draft.docx', 'rb').read()), 'a.docx'))
        """,
        """
        drafts = [documents.replace(terms, {'Signed': f'By no{n}'}).data for n in range(12)]
        for n, draft in enumerate(drafts): store(f'c-{n}', upload(extended(draft), f'{n}.docx'))
        """,
        """
        letters = Document()
        for name in ("Ann", "Bob", "Cy"):
            letter = documents.replace(terms, {'Signed': name})
            for each in Document(BytesIO(letter.data)).paragraphs:
                letters.add_paragraph(each.text)
        store('c-0', upload(saved(letters), 'letters.docx'))
        """,
        """
        Image.new('RGB', (4, 4)).save('chart.png')
        (report := Document()).add_picture('chart.png')
        store('c-0', upload(saved(report), 'report.docx'))
        """,
    ],
    ids=["library", "library and helper", "by a file", "in two steps", "merged", "embedded"],
)
def test_what_ends_in_a_stored_file_is_not_called_lost(project, code):
    warnings = warnings_of(project, code)
    assert about("never assigned", warnings) == []
    assert about("temporary folder", warnings) == []


@pytest.mark.parametrize(
    "code",
    [
        "sealed().data",
        "documents.replace(sealed().data, {'Pay': 'Settle'})",
        "extended(sealed().data)",
        """
        sealed().data
        store('terms', upload(extended(terms.get_media_content().read()), 'a.docx'))
        """,
        "sealed().data; store('book', upload(saved(loaded(counted())), 'a.xlsx'))",
        "sealed().data; store('terms', documents.replace(terms, {'Signed': 'Stamped'}))",
        "documents.text(sealed()); store('c-0', upload(b'done', 'log.txt'))",
    ],
)
def test_a_result_that_was_dropped_is_called_lost(project, code):
    assert about(".docx' was never assigned", warnings_of(project, code))


def test_openpyxl_does_not_warn_of_what_it_may_lose(project):
    load = "workbook = openpyxl.load_workbook(book.get_media_content())\n"
    assert warnings_of(project, load) == []
    edit = "workbook['Data']['E9'] = 1; store('book', documents.reapply(book, workbook))"
    assert about("will be removed", warnings_of(project, load + edit)) == []


def test_the_same_words_from_the_code_are_still_a_warning(project):
    code = "import warnings; warnings.warn('Old rates will be removed')"
    assert warnings_of(project, code) == ["UserWarning: Old rates will be removed"]


def test_the_advice_for_a_file_left_behind_stores_it(project):
    save = "os.mkdir('out'); Document().save('out/new.docx')\n"
    [warning] = warnings_of(project, save)
    advised = warning.split("`")[1]
    plan = preview(project, f"{START}{save}store('c-0', {advised})")
    assert plan.changes[0].after["file"].file.filename == "new.docx"
    assert plan.warnings == []


def test_a_chain_of_edits_is_zipped_and_hashed_only_when_its_bytes_are_needed(monkeypatch):
    calls = []
    zipped, sha256 = Snapshot.zipped, hashlib.sha256
    (document := docx.Document()).add_paragraph("step0")
    file = saved(document)
    monkeypatch.setattr(Snapshot, "zipped", lambda self: calls.append("zip") or zipped(self))
    monkeypatch.setattr(hashlib, "sha256", lambda data: calls.append("hash") or sha256(data))
    with current_run_context.set_to(RunContext("ana", None, Ledger())):
        for step in range(10):
            file = documents.replace(file, {f"step{step}": f"step{step + 1}"})
        assert docx.Document(BytesIO(file.data)).paragraphs[0].text == "step10"
    assert calls == ["zip", "hash"]
