"""No helper's result has a new error, in the eyes of Microsoft's validator or of `check`.

The validator is slow, so each file goes through every helper that applies, and is judged once.
"""

import re
from contextlib import suppress
from datetime import date
from io import BytesIO

import docx
import openpyxl
import pytest
from lxml import etree
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side

from checked import introduced, with_parts
from functions import documents
from functions.documents import CannotEdit, Edited, Formula
from functions.documents.formats import kind_by_name
from functions.documents.opening import open_package
from functions.documents.stories import stories_of
from functions.documents.workbook.areas import address_of
from functions.documents.workbook.book import Book
from office_files import contract, ledger, rewritten, saved
from ontofn_demo import office
from rich_files import briefing
from validator import new_errors

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::UserWarning")]


def words_of(file):
    """Return a few words of a file. Being parts of longer ones, they also split runs."""
    text = documents.text(file)
    words = dict.fromkeys(each[1:] for each in re.findall(r"[^\W\d_]{5,}", text))
    return [each for each in list(words)[:: len(words) // 4 + 1] if documents.find(file, each)]


def replace(file):
    words = words_of(file)[:1]
    return documents.replace(file, dict.fromkeys(words, "R&D <new>")) if words else None


def replace_tracked(file):
    words = words_of(file)
    return documents.replace(file, dict.fromkeys(words, "x"), track=True) if words else None


def replace_picture(file):
    for story in stories_of(open_package(file)):
        for picture in story.root.iterfind(".//{*}pic"):
            inline = next(picture.iterancestors("{*}inline", "{*}anchor"), picture)
            name = next(inline.iter("{*}docPr", "{*}cNvPr")).get("name")
            return documents.replace_picture(file, name, office.image())
    return None


def replace_chart_data(file):
    for story in stories_of(open_package(file)):
        if story.root.find(".//{*}ser/{*}cat") is not None:
            series = {"One": [1, None, 3], "Two": [4, 5.5, 6], "Three": [7, 8, 9]}
            return documents.replace_chart_data(file, str(story.address), [*"abc"], series)
    return None


def repeat_body(file):
    """Make a document's whole body a loop, so that `fill` copies all that has an id."""
    package = open_package(file)
    body = package.xml(package.main).find("{*}body")
    w = body.tag.removesuffix("body")
    for place, tag in ((len(body) - 1, "{%p endfor %}"), (0, "{%p for x in xs %}")):
        body.insert(place, paragraph := etree.Element(f"{w}p"))
        etree.SubElement(etree.SubElement(paragraph, f"{w}r"), f"{w}t").text = tag
    template = with_parts(file.data, {package.main: etree.tostring(body.getparent())})
    return documents.fill(Edited(template, file.filename, []), {"xs": [1, 2]})


def repeat_slide(file):
    words = words_of(file)
    found = [each for each in words if len(documents.find(file, each)) == 1]
    on_slides = [x for x in found if documents.find(file, x)[0].address.startswith("slide")]
    if not on_slides:
        return None
    template = documents.replace(file, {on_slides[0]: "{%slide for x in xs %}{{ x }}"})
    return documents.fill(template, {"xs": ["a", "b"]})


def copy_slides(file):
    package = open_package(file)
    for number in range(min(len(package.related(package.main, "slide")), 4), 0, -1):
        file = documents.copy_slide(file, number)
    return file


def move_and_delete_slide(file):
    return documents.delete_slide(documents.move_slide(file, 1, 2), 2)


def translate(file):
    """Rewrite the first passages, with each one's words in the opposite order between its marks."""
    texts = {
        each.address: re.sub(r"[^<>]+(?=<|$)", lambda x: " ".join(x[0].split(" ")[::-1]), each.text)
        for each in documents.passages(file, marked=True)[:40]
        if "\t" not in each.text  # That is an entry of the contents, which follows its heading.
    }
    return documents.set_text(file, texts, marked=True)


def address_of_text(file):
    """Return the address of a paragraph in the body or in a slide's shape, if there is one."""
    wanted = re.compile(r"paragraph \d+|slide \d+, shape '[^']*'(, paragraph 1)?")
    return next((x.address for x in documents.passages(file) if wanted.fullmatch(x.address)), None)


def edit_paragraphs(file, track=False):
    if not (address := address_of_text(file)):
        return None
    file = documents.insert_paragraphs(file, ["One", "Two", "Three"], after=address, track=track)
    file = documents.replace(file, {"One\nTwo": ["Uno", "Dos", "Tres"]}, track=track)
    return documents.delete(file, address_of_text(file), track=track)


def edit_rows_and_columns(file, track=False):
    rows = (x.address.rpartition(", row ")[0] for x in documents.passages(file))
    if not (table := next(filter(None, rows), None)):
        return None
    file = documents.insert_rows(file, table, 2, 2, track=track)
    file = documents.delete_rows(file, table, 1, track=track)
    file = documents.insert_columns(file, table, 1, track=track)
    return documents.delete_columns(file, table, 2, track=track)


def edit_tracked(file):
    file = edit_paragraphs(file, track=True) or file
    return edit_rows_and_columns(file, track=True) or file


def settle_revisions(file):
    if not (revisions := documents.revisions(file)):
        return None
    file = documents.reject(file, revisions[:1])
    return documents.accept(file, documents.revisions(file)[-1:])


def comment(file):
    if not (address := address_of_text(file)):
        return None
    file = documents.add_comment(file, address, "Why?")
    return documents.add_comment(file, documents.comments(file)[-1], "Because.")


def fill_form(file):
    fields = documents.form_fields(file)
    ticks = {name: not value for name, value in fields.items() if isinstance(value, bool)}
    return documents.fill_form(file, ticks) if ticks else None


def add_slides(file):
    file = documents.copy_slide(file, 1, source=briefing())
    return documents.add_slide(file, "layout 1.1", notes="Say hello.")


def reapply(file):
    if open_package(file).is_strict:
        return None
    book = openpyxl.load_workbook(BytesIO(file.data))
    cell = book.worksheets[0]["AZ3"]
    cell.value, cell.number_format = 0.5, "0.0%"
    cell.font = Font(
        name="Arial", size=9, bold=True, italic=True, underline="single", color="FF0000"
    )
    cell.fill = PatternFill("solid", fgColor="FFFF00")
    cell.border, cell.alignment = Border(left=Side("thin")), Alignment(wrap_text=True)
    book.create_sheet("New sheet").append(["a", 1, "=B1*2"])
    return documents.reapply(file, book)


def set_cells(file):
    book = Book(open_package(file))
    values = [" a\r\n_x0041_ ", 1.5, True, date(2025, 3, 9), None, Formula("=SUM(1,2)")]
    cells = {str(address_of(book.sheets[0], 2, 60 + n)): each for n, each in enumerate(values)}
    file = documents.set_cells(file, cells)
    formulas = [each for each in book.all_cells() if each.formula is not None]
    for cell in formulas[:2] + formulas[-2:]:
        with suppress(CannotEdit):
            file = documents.set_cells(file, {str(cell.address): 7})
    return file


def edit_tables(file):
    for table in Book(open_package(file)).tables[:3]:
        top, left, bottom, right = table.area
        for row, column, value in ((top, right, 2025), (bottom, left, "Last")):
            with suppress(CannotEdit):
                file = documents.set_cells(file, {str(address_of(table.sheet, row, column)): value})
        with suppress(CannotEdit):
            file = documents.append_rows(file, table.name, [["a"], ["b"]])
    return file


def repeat_row(file):
    sheet = Book(open_package(file)).sheets[0]
    template = documents.append_rows(file, sheet, [["{%tr for x in xs %}{{ x }}"]])
    return documents.fill(template, {"xs": [1, "two"]})


EDITS = {
    "document": [
        *(replace_tracked, repeat_body, replace, replace_picture, replace_chart_data, fill_form),
        *(
            translate,
            edit_paragraphs,
            edit_rows_and_columns,
            comment,
            edit_tracked,
            settle_revisions,
        ),
    ],
    "deck": [
        *(repeat_slide, copy_slides, replace_picture),
        *(replace_chart_data, move_and_delete_slide, replace),
        *(add_slides, translate, edit_paragraphs, edit_rows_and_columns),
    ],
    "workbook": [reapply, set_cells, edit_tables, repeat_row, replace, replace_picture, translate],
}


def edited_by_every_helper(file):
    """Return a file after each edit that applies to it and is not refused, with their names."""
    made = []
    for edit in EDITS[kind_by_name(file.filename)]:
        with suppress(CannotEdit):
            if result := edit(file):
                file = result
                made.append(edit.__name__)
    return file, made


def faults_of(original, edited):
    """Return the new errors and problems, apart from a slide's layout, which the edits spoil."""
    of_layout = ("Its text", "The table", "This placeholder is empty", "It reaches")
    problems = [x for x in introduced(original, edited) if not x.message.startswith(of_layout)]
    return new_errors(original, edited) + problems


def reviewed_contract():
    document = docx.Document(BytesIO(contract()))
    document.add_comment(document.paragraphs[0].runs, "Check this", author="Ana")
    document.add_picture(BytesIO(office.image()))
    change = '<w:rPrChange w:id="70" w:author="Ana"><w:rPr/></w:rPrChange>'
    signed = (
        f'<w:bookmarkStart w:id="71" w:name="End"/><w:r><w:rPr><w:i/>{change}</w:rPr>'
        '<w:t>Signed today</w:t></w:r><w:bookmarkEnd w:id="71"/>'
        '<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:name w:val="Agreed"/><w:checkBox>'
        '<w:sizeAuto/><w:default w:val="0"/></w:checkBox></w:ffData></w:fldChar></w:r><w:r>'
        '<w:instrText>FORMCHECKBOX</w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>'
    )
    return rewritten(saved(document), "word/document.xml", {"<w:r><w:t>Signed</w:t></w:r>": signed})


FIXTURES = {
    "contract.docx": reviewed_contract,
    "deck.pptx": office.deck,
    "ledger.xlsx": ledger,
    "workbook.xlsx": office.workbook,
}


def test_the_validator_catches_a_known_fault():
    (error,) = new_errors(
        contract(), rewritten(contract(), "word/document.xml", {"<w:b/>": "<w:x/>"})
    )
    assert "invalid child element" in error.description


def test_the_fixtures_take_every_edit():
    files = [Edited(build(), name, []) for name, build in FIXTURES.items()]
    made = {name for file in files for name in edited_by_every_helper(file)[1]}
    assert made == {edit.__name__ for edits in EDITS.values() for edit in edits}


@pytest.mark.parametrize("name", FIXTURES)
def test_edits_of_our_fixtures_are_valid(name):
    original = Edited(FIXTURES[name](), name, [])
    edited, _ = edited_by_every_helper(original)
    assert faults_of(original, edited) == []


@pytest.mark.parametrize("kind", EDITS)
def test_edits_of_real_files_are_valid(corpus, kind):
    faults = {}
    for path in sorted(each for each in corpus.iterdir() if kind_by_name(each.name) == kind):
        original = Edited(path.read_bytes(), path.name, [])
        edited, _ = edited_by_every_helper(original)
        if found := faults_of(original, edited):
            faults[path.name] = found
    assert faults == {}
