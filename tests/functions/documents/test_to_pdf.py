"""Converting Office files to PDF, and the life of the LibreOffice that does it."""

import json
import shutil
import struct
import subprocess
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import docx
import psutil
import pypdfium2
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pptx import Presentation

from documents_by_hand import XMLNS, add_part, document_of, paragraph
from functions import Project, documents
from functions.execution import SandboxedCodeInterpreter
from functions.execution.host import converter_process, rendering
from helpers import copy_project, editing, missing, store_edits
from office_files import contract, rewritten
from ontofn_demo import office
from ontology import OntologyError
from pdfs import pdf

MERGE = """
    template = objects.Contract.get("c-1").file
    for name in ("Ana", "Ben"):
        letter = documents.fill(template, {"name": name}).named(f"{name}.docx")
        letter = documents.replace(letter, {"Dear": "Hello"}, track=name == "Ben")
        edits.objects.Contract.create(name, region="EU", file=documents.to_pdf(letter))

    looked_at = documents.to_pdf(documents.fill(template, {"name": "Cy"}).named("Cy.docx"))
    print(len(documents.render(looked_at)))

    import pypdfium2
    both = pypdfium2.PdfDocument.new()
    for name in ("Di", "Ed"):
        page = documents.to_pdf(documents.fill(template, {"name": name}).named(f"{name}.docx"))
        both.import_pages(pypdfium2.PdfDocument(page.data))
    both.save(buffer := BytesIO())
    merged = client.ontology.media.upload_media(buffer.getvalue(), "both.pdf")
    edits.objects.Contract.create("both", region="EU", file=merged)
"""
DRAW = """
from functions import documents

@function(edits=[Contract])
def draw(contract: Contract) -> list[OntologyEdit]:
    edits = client.ontology.edits()
    edits.objects.Contract.edit(contract).margin = len(documents.render(contract.file))
    assert contract.id != "c"
    return edits.get_edits()
"""


@pytest.fixture
def libreoffice():
    if not shutil.which("soffice"):
        missing("LibreOffice is not installed")


@pytest.fixture
def started(monkeypatch):
    """The folder of each converter that starts during the test."""
    folders, program = [], converter_process._program

    def recorded(folder, *arguments):
        folders.append(folder)
        return program(folder, *arguments)

    monkeypatch.setattr(converter_process, "_program", recorded)
    return folders


def processes_in(folders):
    return [x for x in psutil.Process().children() if x.as_dict(["cwd"])["cwd"] in folders]


def saved(document):
    document.save(buffer := BytesIO())
    return buffer.getvalue()


def letter(text, font=None):
    document = docx.Document()
    document.add_paragraph().add_run(text).font.name = font
    return document


def attach(project, data):
    def record(client, edits):
        edits.objects.Contract.edit("c-1").file = client.ontology.media.upload_media(data, "t.docx")

    store_edits(project, record)


def test_a_mail_merge_ends_in_pdfs_with_one_libreoffice(shop, libreoffice, started):
    attach(shop, saved(letter("Dear {{ name }}", "DejaVu Sans")))
    plan = shop.preview("execute_code_with_edits", editing(MERGE))
    assert len(started) == 1
    assert processes_in(started) == []
    assert plan.output == "1\n"
    assert [each.filename for each in plan.diffs] == ["Ana.pdf", "Ben.pdf", "both.pdf"]
    assert [each.after for each in plan.diffs[0].changes] == ["a new PDF of 1 page", "Hello Ana"]
    [tracked, lost] = plan.warnings
    assert tracked.startswith("'Ben.pdf' (Contract 'Ben'): The file has pending tracked changes")
    assert lost.startswith("The edited 't.docx' was never assigned")


def test_the_file_after_a_bad_one_is_converted(libreoffice):
    with pytest.raises(OntologyError, match="LibreOffice cannot open it"):
        documents.to_pdf(rewritten(contract(), "word/styles.xml", {"</w:styles>": "<"}))
    assert "Signed" in documents.text(documents.to_pdf(contract()))


def test_comments_stay_out_of_the_pdf(libreoffice):
    document = letter("Our offer")
    document.add_comment(document.paragraphs[0].runs, "We would go lower.")
    [page] = pypdfium2.PdfDocument(documents.to_pdf(saved(document)).data)
    assert page.get_textpage().get_text_range() == "Our offer"
    assert pypdfium2.raw.FPDFPage_GetAnnotCount(page) == 0


def test_an_address_in_a_plain_text_control_keeps_its_lines(libreoffice):
    document = letter("")
    control = f"""<w:sdt {nsdecls("w")}><w:sdtPr><w:text w:multiLine="1"/></w:sdtPr><w:sdtContent>
        <w:r><w:t>1 High St</w:t><w:br/><w:t>Leeds</w:t></w:r></w:sdtContent></w:sdt>"""
    document.paragraphs[0]._p.append(parse_xml(control))
    assert documents.text(documents.to_pdf(saved(document))) == "1 High St\nLeeds"


def test_the_notes_name_a_font_that_was_replaced(libreoffice):
    replaced = documents.to_pdf(saved(letter("Hi", "Harbour Gothic")))
    assert "lacks 'Harbour Gothic'" in replaced.notes[-1]
    assert len(documents.to_pdf(saved(letter("Hi", "Liberation Sans"))).notes) == 1


def test_the_notes_say_when_letters_print_as_boxes(libreoffice):
    if subprocess.run(["fc-list", ":charset=10400"], capture_output=True, check=True).stdout:
        pytest.skip("a font for the Deseret alphabet is installed")
    notes = documents.to_pdf(saved(letter("Ελένη \U00010400", "Liberation Sans"))).notes
    assert "letters such as '\U00010400' (DESERET), since" in notes[-1]


def test_the_notes_name_a_hidden_slide(libreoffice):
    deck = Presentation(BytesIO(office.deck()))
    deck.slides[1].element.set("show", "0")
    converted = documents.to_pdf(saved(deck))
    assert converted.filename == "edited.pdf"
    assert len(pypdfium2.PdfDocument(converted.data)) == 2
    assert "The PDF leaves out the hidden slide 2." in converted.notes


def in_new_thread(work):
    """Return what `work` returns or raises in a thread, which has a converter of its own."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(work).result()


def test_a_converter_that_dies_is_replaced(started):
    def work():
        documents.render(pdf("Before the crash"))
        [process] = processes_in(started)
        process.kill()
        return documents.render(pdf("After the crash"))

    assert len(in_new_thread(work)) == 1
    assert len(started) == 2


def test_a_converter_that_hangs_is_killed(started, monkeypatch):
    def work():
        documents.render(pdf("Before the hang"))
        processes_in(started)[0].suspend()
        monkeypatch.setattr(rendering, "_SECONDS_FOR_A_FILE", 0.2)
        documents.render(pdf("In the hang"))

    with pytest.raises(OntologyError, match="in time"):
        in_new_thread(work)
    assert processes_in(started) == []


@pytest.mark.parametrize("reply", [{"sizes": [9, -9, 9]}, {"sizes": [], "page_count": 10**12}])
def test_a_converter_cannot_make_the_host_spend_memory(reply, tmp_path, monkeypatch):
    header = json.dumps(reply).encode()
    frame = struct.pack("!QQ", len(header), 9) + header + bytes(9)
    (tmp_path / "forger.py").write_text(f"import os; os.read(0, 9999); os.write(0, {frame!r})")
    monkeypatch.setattr(converter_process, "_SCRIPT", tmp_path / "forger.py")
    with pytest.raises(OntologyError, match="reply is too large, or cannot be read"):
        in_new_thread(lambda: documents.render(pdf("Forged")))


def test_code_with_no_project_has_a_converter(started):
    code = f"from functions import documents; len(documents.render({pdf('No', 'project')!r}))"
    assert SandboxedCodeInterpreter().run(code).result == 2
    assert processes_in(started) == []


def test_a_batch_shares_a_converter_until_an_object_fails(tmp_path, started):
    def stock(client, edits):
        for key in "abcde":
            file = client.ontology.media.upload_media(pdf(f"Batch {key}"), "a.pdf")
            edits.objects.Contract.create(key, region="EU", file=file)

    with (copy_project("shop", tmp_path) / "tools.py").open("a") as tools:
        tools.write(DRAW)
    with Project.open(tmp_path) as project:
        store_edits(project, stock)
        contracts = project.client.ontology.objects.Contract
        batch = project.apply_each("draw", "contract", contracts, workers=1)
        assert batch.counts == {"applied": 4, "failed": 1}
        assert len(started) == 2
        assert processes_in(started) == []


def test_other_runs_get_no_pictures_from_a_converter_that_saw_another_file(started):
    first, second = pdf("Seen first"), pdf("Seen second")
    in_new_thread(lambda: [documents.render(first), documents.render(second)])
    in_new_thread(lambda: documents.render(first))
    assert len(started) == 1
    in_new_thread(lambda: documents.render(second))
    assert len(started) == 2


def test_without_libreoffice_the_error_says_how_to_install_it(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(OntologyError, match="apt install libreoffice"):
        in_new_thread(lambda: documents.to_pdf(contract()))


def test_a_page_of_a_word_file_is_not_changed_by_its_number(shop, libreoffice):
    document = letter("Parties")
    footer = document.sections[0].footer.paragraphs[0]
    footer.text, footer.alignment = "Page ", 1
    footer._p.append(parse_xml(f'<w:fldSimple {nsdecls("w")} w:instr="PAGE"/>'))
    document.add_paragraph("Fees").paragraph_format.page_break_before = True
    before = saved(document)
    scope = document.paragraphs[1].insert_paragraph_before("Scope")
    scope.paragraph_format.page_break_before = True
    code = f"""
        file = client.ontology.media.upload_media({saved(document)!r}, "terms.docx")
        edits.objects.Contract.edit("c-1").file = file
    """
    attach(shop, before)
    [tool] = [each for each in shop.tools() if each.name == "preview_action"]
    arguments = {"action": "execute_code_with_edits", "parameters": editing(code)}
    reply = tool.reply(arguments | {"pictures": True})
    assert "has 3 pages, and had 2. Changed: page 2." in reply.text
    assert len(reply.pictures) == 1


def test_a_footnote_after_a_comment_keeps_its_own_text(libreoffice):
    kinds = {-1: "separator", 0: "continuationSeparator", 1: "normal", 2: "normal"}
    notes = "".join(
        f'<w:footnote w:id="{id}" w:type="{kind}">{paragraph(f"Note {id}.")}</w:footnote>'
        for id, kind in kinds.items()
    ).replace(' w:type="normal"', "")
    add_part(
        (document := docx.Document()).part,
        "/word/footnotes.xml",
        "application/vnd.openxmlformats-officedocument.wordprocessingml.footnotes+xml",
        "footnotes",
        f"<w:footnotes {XMLNS}>{notes}</w:footnotes>",
    )
    first, second = (paragraph(f'<w:r><w:footnoteReference w:id="{id}"/></w:r>') for id in (1, 2))
    document = docx.Document(BytesIO(document_of(first, "Cap", second, start=document)))
    document.add_comment(document.paragraphs[1].runs, "Low")  # Its id is 0, as Word's first is.
    printed = documents.text(documents.to_pdf(document_of(start=document)))
    assert printed.count("Note 1.") == 1
    assert "Note 2." in printed
