from copy import deepcopy
from datetime import date
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import openpyxl
import pptx
import pytest
from openpyxl.styles import Font
from PIL import Image

from functions import documents
from functions.documents import CannotEdit, Formula, NoMatch
from functions.documents.checking import new_problems
from functions.documents.opc.package import Package
from functions.documents.opening import open_package
from helpers import python
from office_files import contract, ledger, parts, rewritten, saved
from ontofn_demo import office
from ontology import OntologyError

pytestmark = pytest.mark.filterwarnings("ignore:Sparkline")


def changed_parts(before, after):
    assert new_problems(open_package(after), Package(before)) == []
    old, new = parts(before), parts(after.data)
    return {name for name in old | new if old.get(name) != new.get(name)}


def cells(edited, sheet="Data", **options):
    return openpyxl.load_workbook(BytesIO(edited.data), **options)[sheet]


def runs(edited, index=0):
    paragraph = docx.Document(BytesIO(edited.data)).paragraphs[index]
    return [(run.text, run.bold) for run in paragraph.runs if run.text]


def test_text_find_and_outline_give_addresses():
    assert "Total\t9100\t10800" in documents.text(office.workbook()).splitlines()
    found = [each.address for each in documents.find(contract(), "Acme's")]
    assert found == ["paragraph 1", "table 1, row 1, cell 2", "header, paragraph 1"]
    assert [x.address for x in documents.find(office.deck(), "fastest")] == [
        "slide 2, shape 'Content Placeholder 2', paragraph 2"
    ]
    assert "A2 'Tea' | B2 10 | C2 =B2*2 -> 20" in documents.outline(ledger())
    assert "Series 'Q3': 4650, 3720, 2430 for Assam" in documents.outline(office.deck(), "slide 3")
    assert "960 x 320" in documents.outline(office.image())


def test_an_address_that_find_gives_is_taken_back():
    book = openpyxl.Workbook()
    book.active.title, book.active["A1"] = "Q3's", "Tea"
    [found] = documents.find(data := saved(book), "Tea")
    assert "A1 'Tea'" in documents.outline(data, found.address)


def test_a_diff_says_which_changes_are_tracked():
    edits = (documents.replace(contract(), {"Signed": "Sealed"}, track=x) for x in (True, False))
    addresses = [documents.diff(contract(), x.named("b.docx")).changes[0].address for x in edits]
    assert addresses == ["paragraph 2 (tracked)", "paragraph 2"]


def test_a_long_outline_says_how_to_ask_for_the_rest():
    document = docx.Document()
    for number in range(1, 2001):
        document.add_paragraph(f"Clause {number} of a long contract.")
    assert len(summary := documents.outline(data := saved(document))) < 14_000
    assert "part='body:" in summary
    assert "Clause 1990 " in documents.outline(data, "body:1990")


def test_replace_changes_only_the_matched_characters_wherever_they_are():
    edited = documents.replace(contract(), {"Acme's 30 days": "Bolt & Co's 45 days", "Acme": "X"})
    assert runs(edited) == [
        ("Pay within Bolt & Co's 45", None),
        (" days", True),
        (", always.", None),
    ]
    assert changed_parts(contract(), edited) == {"word/document.xml", "word/header1.xml"}
    assert "Acme" not in documents.text(edited)
    assert documents.diff(contract(), edited).losses == []
    assert documents.replace(contract(), {"Pay": "Pay"}).data == contract()


def test_no_match_shows_the_nearest_passage_and_a_match_does_not_run_into_a_table():
    with pytest.raises(NoMatch, match="nearest passage is at paragraph 1: 'Pay within"):
        documents.replace(contract(), {"Pay withn": "x"})
    with pytest.raises(CannotEdit, match="consecutive paragraphs"):
        documents.replace(contract(), {"Signed Acme": "x"})


def test_tracked_changes_are_revisions_even_inside_anothers():
    once = documents.replace(contract(), {"30 days": "six whole weeks"}, track=True)
    twice = documents.replace(once, {"whole": "short"}, track=True)
    assert "six short weeks, always." in documents.text(twice)
    outline = documents.outline(twice)
    assert "by owner: whole⟧" in outline
    body = open_package(twice).xml("word/document.xml")
    assert body.findall(".//{*}ins//{*}ins") == []
    assert documents.diff(once, twice).losses == []


def test_a_shared_string_is_never_altered_in_place():
    edited = documents.replace(ledger(), {"Tea": "=Chai"})
    assert changed_parts(ledger(), edited) == {"xl/worksheets/sheet1.xml"}
    assert (cells(edited)["A2"].value, cells(edited)["A2"].data_type) == ("=Chai", "s")


def test_set_cells_calculates_just_the_results_that_it_can_affect():
    edited = documents.set_cells(
        ledger(), {"Data!B2": 11, "data!F9": "=text", "Data!F8": date(2026, 1, 31)}
    )
    results = cells(edited, data_only=True)
    assert [results[name].value for name in ("B2", "C2", "C3", "F9")] == [11, 22, 40, "=text"]
    assert results["F8"].value.date() == date(2026, 1, 31)
    assert [cell.value for cell in cells(edited, "Sums", data_only=True)["A"]] == [62, 63, 7]
    assert "Data!C2, Sums!A1, Sums!A2" in edited.notes[0]
    assert documents.diff(ledger(), edited).losses == []
    assert any("chart" in name for name in changed_parts(ledger(), edited))
    assert documents.set_cells(ledger(), {"Data!B2": 10}).data == ledger()


def test_overwriting_a_shared_formula_keeps_those_that_borrowed_it():
    shared = rewritten(
        ledger(),
        "xl/worksheets/sheet1.xml",
        {
            "<f>B2*2</f>": '<f t="shared" ref="C2:C3" si="0">B2*2</f>',
            "<f>B3*2</f>": '<f t="shared" si="0"/>',
        },
    )
    assert cells(documents.set_cells(shared, {"Data!C2": Formula("=1")}))["C3"].value == "=B3*2"


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"Data!I1": 1}, "merged range H1:I1"),
        ({"Data!A1": 5}, "header of Stock"),
        ({"Dta!A1": 1}, "Did you mean 'Data'"),
        ({"B2": 1}, "which sheet"),
        ({"Data!B2:B3": [1]}, "has 2 rows and 1 column"),
        ({"Data!B2": Formula("=SUM(")}, "not a formula"),
        ({"Data!B2": Formula("=SUM(1;2)")}, "not a formula"),
        ({"Data!B2": {1: 2}}, "cannot hold"),
    ],
)
def test_a_write_that_would_damage_is_refused(given, said):
    with pytest.raises(OntologyError, match=said):
        documents.set_cells(ledger(), given)


def test_rows_are_appended_to_a_table():
    edited = documents.append_rows(ledger(), "Stock", [{"Item": "Rye", "Count": 5}, ["Oat", 6]])
    sheet = cells(edited)
    assert [[cell.value for cell in sheet[row][:2]] for row in (4, 5)] == [["Rye", 5], ["Oat", 6]]
    assert sheet.tables["Stock"].ref == "A1:C5"


def test_diff_reports_what_the_plain_libraries_lose():
    workbook, document = (
        openpyxl.load_workbook(BytesIO(ledger())),
        docx.Document(BytesIO(contract())),
    )
    workbook["Data"]["B3"] = 21
    diff = documents.diff(ledger(), saved(workbook))
    assert "Malt, Count (Data!B3): '20' -> '21'" in map(str, diff.changes)
    assert {"1 shape", "1 sparkline", "2 formula results"} <= {*diff.losses}
    document.paragraphs[0].text = document.paragraphs[0].text.replace("Pay", "Settle")
    assert documents.diff(contract(), saved(document)).losses == ["the formatting of 1 paragraph"]


def test_reapply_carries_values_styles_and_sheets_and_keeps_the_rest():
    workbook = openpyxl.load_workbook(BytesIO(ledger()))
    workbook["Data"]["B3"], workbook["Data"]["A2"].font = 21, Font(bold=True)
    workbook.create_sheet("New").append(["Total", "=Data!B3", date(2026, 1, 2)])
    edited = documents.reapply(ledger(), workbook)
    assert (cells(edited)["B3"].value, cells(edited)["A2"].font.b) == (21, True)
    assert [cell.value for cell in cells(edited, "New")[1][:2]] == ["Total", "=Data!B3"]
    assert cells(edited, "New")["C1"].is_date
    assert documents.diff(ledger(), edited).losses == []
    assert not any("drawing" in name for name in changed_parts(ledger(), edited))


def test_a_document_is_filled_across_runs_with_repeated_rows():
    document = docx.Document()
    greeting = document.add_paragraph("Dear {{ na")
    greeting.add_run("me }}, {# dropped #}").bold = True
    table = document.add_table(4, 2)
    texts = ["{%tr for x in items %}", "", "{{ x }}", "{{ loop.index }}", "{%tr endfor %}", ""]
    texts += ["{% for x in items %}{{ x }}", "!{% endfor %}"]
    for cell, text in zip(table._cells, texts, strict=True):
        cell.text = text
    set_to = documents.fill(template := saved(document), {"name": "<b>{{ 7*7 }}", "items": "ab"})
    assert runs(set_to) == [("Dear <b>{{ 7*7 }}", None), (", ", True)]
    [table] = docx.Document(BytesIO(set_to.data)).tables
    assert ["".join(x.text for x in row.cells) for row in table.rows] == ["a1", "b2", "a!", "b!"]
    with pytest.raises(OntologyError, match="'name' is undefined"):
        documents.fill(template, {"items": []})
    document.add_paragraph("{{ name.__class__.__mro__ }}")
    with pytest.raises(OntologyError, match="unsafe"):
        documents.fill(saved(document), {"name": "", "items": []})


def test_slides_and_rows_of_a_workbook_are_repeated():
    template = documents.replace(office.deck(), {"Highlights": "{%slide for n in names %}{{ n }}"})
    deck = pptx.Presentation(BytesIO(documents.fill(template, {"names": ["A", "B"]}).data))
    assert [slide.shapes.title.text for slide in deck.slides][1:3] == ["A", "B"]
    tags = {
        "Sums!A5": "{{ n }}",
        "Sums!A6": "{%tr for x in xs %}{{ x }}",
        "Sums!B6": Formula("=A6"),
    }
    set_to = documents.fill(documents.set_cells(ledger(), tags), {"n": 3, "xs": ["=a", 2]})
    sheet = cells(set_to, "Sums")
    assert [sheet[name].value for name in ("A5", "A6", "A7", "B7")] == [3, "=a", 2, "=A7"]
    assert sheet["A6"].data_type == "s"


def test_a_copied_slide_has_its_own_chart_and_can_be_moved_and_deleted():
    copied = documents.copy_slide(office.deck(), 3, to=1)
    edited = documents.replace_chart_data(copied, "slide 1", ["x"], {"Only": [5]})
    slides = pptx.Presentation(BytesIO(edited.data)).slides
    charts = [slides[index].shapes[1].chart for index in (0, 3)]
    assert [[each.name for each in chart.series] for chart in charts] == [["Only"], ["Q2", "Q3"]]
    restored = documents.delete_slide(documents.move_slide(edited, 1, 4), 4)
    assert parts(restored.data).keys() == parts(office.deck()).keys()
    assert documents.text(restored) == documents.text(office.deck())


def test_a_new_picture_is_upright_and_fills_the_frame():
    deck = pptx.Presentation(BytesIO(office.deck()))
    deck.slides[0].shapes.add_picture(BytesIO(office.image()), 0, 0, 1000, 1000).name = "Logo"
    (exif := Image.Exif())[0x0112] = 6
    Image.new("RGB", (40, 20)).save(photo := BytesIO(), "JPEG", exif=exif)
    edited = documents.replace_picture(saved(deck), "Logo", photo)
    picture = pptx.Presentation(BytesIO(edited.data)).slides[0].shapes[-1]
    assert (picture.image.size, picture.width, picture.crop_top) == ((20, 40), 1000, 0.25)
    assert [name for name in parts(edited.data) if "media" in name] == ["ppt/media/image1.jpeg"]


def bomb():
    with ZipFile(buffer := BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr("a", "")
        archive.filelist[0].file_size = 2**31
    return buffer.getvalue()


OLE = b"\xd0\xcf\x11\xe0"
ENTITY = {"<w:document": '<!DOCTYPE d [<!ENTITY e "x">]><w:document'}


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda: OLE + "EncryptedPackage".encode("utf-16-le"), "is encrypted"),
        (lambda: OLE + "WordDocument".encode("utf-16-le"), "legacy .doc "),
        (lambda: contract()[:900], "truncated"),
        (lambda: b"%PDF-1.7", "is a PDF"),
        (lambda: documents.Edited(contract(), "a.xlsx", []), "misnamed: it is a document"),
        (lambda: rewritten(contract(), "word/document.xml", ENTITY), "XML entities"),
        (bomb, "unpacks to over"),
    ],
)
def test_a_file_that_cannot_be_opened_is_told_for_what_it_is(make, said):
    with pytest.raises(OntologyError, match=said):
        documents.text(make())


def test_real_files_lose_nothing(corpus):
    for path in (each for each in sorted(corpus.iterdir()) if each.suffix[-1] in "xm"):
        data = path.read_bytes()
        assert documents.outline(data)
        for word in [each for each in documents.text(data).split() if each.isalpha()][-1:]:
            try:
                edited = documents.replace(data, {word: "ij"})  # Narrow, so that it fits.
            except CannotEdit:
                continue
            assert changed_parts(data, edited), path
            assert documents.diff(data, edited).losses == [], path


@pytest.mark.parametrize(
    ("formula", "changed", "is_cleared"),
    [
        ('SUMIF(Data!A2:A3,"Malt",Data!B2)', "B3", True),
        ("SUM(Stock[Count])", "B3", True),
        ("COUNTA(Stock[Item])", "B3", False),
        ("Stock[[#This Row],[Count]]", "B3", True),
        ("Stock[[#This Row],[Count]]", "B2", False),
        ('INDIRECT("A"&amp;1)', "F9", True),
        ('"Data!B3"', "B3", False),
    ],
)
def test_which_results_an_edit_affects(formula, changed, is_cleared):
    book = rewritten(ledger(), "xl/worksheets/sheet2.xml", {"3+4": formula})
    edited = documents.set_cells(book, {f"Data!{changed}": 1})
    assert (cells(edited, "Sums", data_only=True)["A3"].value is None) is is_cleared


def test_a_result_that_patching_left_stale_is_a_loss():
    calm = rewritten(ledger(), "xl/workbook.xml", {' fullCalcOnLoad="1"': ""})
    patched = rewritten(calm, "xl/worksheets/sheet1.xml", {"<v>10</v>": "<v>11</v>"})
    assert documents.diff(calm, patched).losses == ["the validity of 3 stored formula results"]


def test_tabs_pictures_and_entries_named_like_methods_survive():
    document = docx.Document()
    document.add_paragraph("Name:\tBob")
    document.add_paragraph("{% if o.items %}").add_run().add_picture(BytesIO(office.image()))
    document.add_paragraph("{{ o.items|e }}{% endif %}")
    set_to = documents.fill(saved(document), {"o": {"items": "A&B"}})
    edited = documents.replace(set_to, {"Name: Bob": "Client: Al"})
    assert documents.text(edited) == "Client:\tAl\nA&B"
    assert "Picture 'Picture 1'" in documents.outline(edited)


def test_a_paragraph_marks_format_does_not_hide_the_loss_of_its_runs():
    document = docx.Document()
    paragraph = document.add_paragraph()
    run = paragraph.add_run("Terms of sale")
    run.italic = True
    paragraph._p.get_or_add_pPr().append(deepcopy(run._r.rPr))
    before = saved(document)
    paragraph.text = "Terms of hire"
    assert documents.diff(before, saved(document)).losses == ["the formatting of 1 paragraph"]


def test_a_file_with_no_name_gets_the_suffix_of_its_content():
    types = {"openxmlformats-officedocument.spreadsheetml.sheet": "ms-excel.sheet.macroEnabled"}
    with_macros = rewritten(ledger(), "[Content_Types].xml", types)
    assert documents.set_cells(with_macros, {"Data!B2": 1}).filename == "edited.xlsm"


@pytest.mark.slow
def test_any_helper_can_be_the_first_to_be_imported():
    script = """
        import importlib, sys
        from functions.documents import HOMES
        for home in HOMES:
            for name in [x for x in sys.modules if x.startswith("functions.documents")]:
                del sys.modules[name]
            importlib.import_module(home)
    """
    assert python(script).stderr == ""
