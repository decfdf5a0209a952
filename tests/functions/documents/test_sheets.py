"""`rename_sheet`, `copy_sheet` and `delete_sheet`."""

import re
from functools import cache
from io import BytesIO

import pytest

import validator
from checked import introduced
from functions import documents
from functions.documents import CannotEdit
from office_files import contract, parts, rewritten
from ontology.errors import InvalidValue
from rich_workbook import accounts
from workbooks import changes, holding, loaded, noted, written, xml_of

AWKWARD = "Ann's <Q1> & 2"
QUOTED = "'Ann''s <Q1> & 2'"


def months(more=None):
    """Return a workbook whose sheet S adds up A1 of Jan, Feb and Mar, which are 1, 2 and 4."""

    def build(book, sheet):
        for number, name in enumerate(["Jan", "Feb", "Mar"]):
            book.add_worksheet(name).write("A1", 2**number)
        sheet.write_formula("A1", "=SUM(Jan:Mar!A1)", None, 7)
        if more:
            more(book, sheet)

    return written(build)


@cache
def model():
    """Return a workbook whose sheet S has a table, names, a note, a button and a chart."""

    def build(book, sheet):
        columns = [{"header": "Qty"}, {"header": "Cost", "formula": "=Orders[@[Qty]]*Rate"}]
        sheet.add_table("A1:B3", {"name": "Orders", "data": [[1], [2]], "columns": columns})
        sheet.write("D1", 10)
        sheet.write_formula("D2", "=SUM(Orders[Cost])+S!D1+Other!A1")
        sheet.write_comment("D1", "Agreed")
        sheet.insert_button("F1", {"caption": "Go"})
        sheet.set_vba_name("Sheet1")
        sheet.print_area("A1:D3")
        book.define_name("Rate", "=S!$D$1")
        book.define_name("Tax", "=Other!$A$1")
        chart = book.add_chart({"type": "line"})
        chart.add_series({"values": "=S!$A$2:$A$3"})
        sheet.insert_chart("A6", chart)
        other = book.add_worksheet("Other")
        other.write("A1", 100)
        other.write_formula("A2", "=SUM(Orders[Qty])")
        other.print_area("A1:A2")

    return documents.recalculate(written(build)).data


def selected(file):
    return [each.title for each in loaded(file) if each.sheet_view.tabSelected]


def titles(file):
    listed = xml_of(file, "docProps/app.xml").partition("<TitlesOfParts>")[2]
    return re.findall("<vt:lpstr>([^<]*)", listed)


# Renaming


def test_every_reference_follows_a_new_name():
    renamed = documents.rename_sheet(accounts(), "sales", AWKWARD)
    book = loaded(renamed)
    assert book.sheetnames == [AWKWARD, "Summary"]
    assert book["Summary"]["A1"].value == f"={QUOTED}!D8"
    assert book.defined_names["Counts"].value == f"{QUOTED}!$B$2:$B$7"
    assert [name for name, xml in parts(renamed.data).items() if b"Sales" in xml] == []
    assert loaded(renamed, data_only=True)["Summary"]["A1"].value == 525
    assert validator.new_errors(accounts(), renamed) == []
    assert changes(accounts(), documents.rename_sheet(renamed, AWKWARD, "Sales")) == []


@pytest.mark.parametrize(
    ("new", "formula"),
    [("JAN", "=SUM(JAN:Mar!A1)"), ("Q1", "=SUM('Q1:Mar'!A1)"), ("1 Jan", "=SUM('1 Jan:Mar'!A1)")],
)
def test_a_range_of_sheets_follows_a_new_name(new, formula):
    assert loaded(documents.rename_sheet(months(), "Jan", new))["S"]["A1"].value == formula


@pytest.mark.parametrize("helper", [documents.rename_sheet, documents.copy_sheet])
@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("", "has 0 characters"),
        ("x" * 32, "has 32 characters"),
        ("1/2", "holds '/'"),
        ("'Tis", "apostrophe"),
        ("a\nb", "Leave that out"),
        ("history", "Excel reserves"),
        ("FEB", "There is a sheet 'Feb' already"),
        (2026, "must be a string"),
    ],
)
def test_a_name_that_excel_would_not_accept_is_refused(helper, name, words):
    with pytest.raises(InvalidValue, match=words):
        helper(months(), "Jan", name)


def test_an_unknown_sheet_is_refused_with_the_likely_one():
    with pytest.raises(InvalidValue, match="Did you mean 'Mar'"):
        documents.delete_sheet(months(), "Marc")
    with pytest.raises(CannotEdit, match="is a document"):
        documents.delete_sheet(contract(), "Mar")


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ({"A1": '=INDIRECT("S!B1")'}, "still names the sheet S, at S!A1"),
        ({"A1": "=HYPERLINK(\"#'s'!B1\")"}, "still names the sheet S, at S!A1"),
        ({"A1": '=INDIRECT(A2&"!B1")', "A2": "S"}, "The text at S!A2 still names"),
    ],
)
def test_a_text_that_names_the_old_sheet_gets_a_note(cells, words):
    assert noted(documents.rename_sheet(holding(**cells), "S", "T"), words)


def test_indirect_with_the_old_name_gives_an_error_as_in_excel():
    renamed = documents.rename_sheet(holding(A1='=INDIRECT("S!B1")', B1=1), "S", "T")
    assert loaded(renamed, data_only=True)["T"]["A1"].value == "#REF!"


def test_a_text_that_names_another_sheet_gets_no_note():
    renamed = documents.rename_sheet(holding(A1='=HYPERLINK("#Costs!B1")'), "S", "T")
    assert not noted(renamed, "still names")


# Copying


def test_a_copy_reads_its_own_cells_tables_and_names():
    copied = documents.copy_sheet(original := model(), "S", "Plan B")
    book = loaded(copied)
    copy = book["Plan B"]
    assert book.sheetnames == ["S", "Plan B", "Other"]
    assert list(copy.tables) == ["Orders_2"]
    assert copy["D2"].value == "=SUM(Orders_2[Cost])+'Plan B'!D1+Other!A1"
    assert {name: x.value for name, x in copy.defined_names.items()} == {"Rate": "'Plan B'!$D$1"}
    assert copy.print_area == "'Plan B'!$A$1:$D$3"
    assert book["Other"].print_area == "'Other'!$A$1:$A$2"
    assert copy["D1"].comment.text == "Agreed"
    assert "'Plan B'!$A$2:$A$3" in xml_of(copied, "xl/charts/chart2.xml")
    assert selected(copied) == ["S"]
    assert titles(copied)[:3] == ["S", "Plan B", "Other"]
    assert "'Plan B'!Print_Area" in titles(copied)
    assert introduced(original, copied) == []
    assert validator.new_errors(original, copied) == []


def test_a_change_to_a_copy_leaves_the_original_alone():
    changed = documents.set_cells(documents.copy_sheet(model(), "S", "B"), {"B!D1": 20})
    results = loaded(changed, data_only=True)
    assert results["S"]["D2"].value == 140
    assert results["B"]["D2"].value == 180


def test_copies_have_their_own_ids():
    twice = documents.copy_sheet(documents.copy_sheet(model(), "S", "B"), "B", "C")
    xml = b"".join(parts(twice.data).values()).decode()
    assert len(set(re.findall(r'<sheetPr codeName="(\w+)', xml))) == 3
    assert len(set(re.findall(r'<table [^>]*? id="(\d+)', xml))) == 3
    assert len(set(re.findall(r"_x0000_s(\d+)", xml))) == 6
    assert list(loaded(twice)["C"].tables) == ["Orders_3"]


def test_a_copy_inside_a_range_of_sheets_counts_in_it():
    copied = documents.copy_sheet(months(), "Feb", "Feb 2")
    assert loaded(copied, data_only=True)["S"]["A1"].value == 9
    assert noted(copied, "takes in other sheets than before, at S!A1")


def test_a_copy_keeps_the_ends_of_its_ranges_of_sheets():
    def add_total(book, _):
        book.get_worksheet_by_name("Jan").write_formula("B1", "=SUM(Jan:Mar!A1)", None, 7)

    assert (
        loaded(documents.copy_sheet(months(add_total), "Jan", "J"))["J"]["B1"].value
        == "=SUM(Jan:Mar!A1)"
    )


def test_a_newer_kind_of_chart_gets_its_own_hidden_names():
    def add_chart(book, sheet):
        book.define_name("_xlchart.v1.0", "=S!$A$1:$A$2")
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=S!$A$1:$A$2"})
        sheet.insert_chart("C1", chart)

    file = rewritten(written(add_chart), "xl/charts/chart1.xml", {"S!$A$1:$A$2": "_xlchart.v1.0"})
    copied = documents.copy_sheet(file, "S", "B")
    assert ">_xlchart.v1.1<" in xml_of(copied, "xl/charts/chart2.xml")
    assert loaded(copied).defined_names["_xlchart.v1.1"].value == "B!$A$1:$A$2"
    assert changes(file, documents.delete_sheet(copied, "B")) == []


def test_a_chart_sheet_is_renamed_copied_and_deleted():
    def add_chart(book, _):
        chart = book.add_chart({"type": "pie"})
        chart.add_series({"values": "=Jan!$A$1"})
        book.add_chartsheet("Pie").set_chart(chart)

    copied = documents.copy_sheet(documents.rename_sheet(months(add_chart), "Pie", "P"), "P", "Q")
    assert [each.title for each in loaded(copied).chartsheets] == ["P", "Q"]
    deleted = documents.delete_sheet(documents.delete_sheet(copied, "P"), "Q")
    assert parts(deleted.data).keys() == parts(months()).keys()
    assert titles(deleted) == ["S", "Jan", "Feb", "Mar"]


# Deleting


def test_deleting_a_copy_gives_the_original():
    deleted = documents.delete_sheet(documents.copy_sheet(original := model(), "S", "B"), "B")
    assert changes(original, deleted) == []
    assert parts(deleted.data).keys() == parts(original).keys()


def test_references_to_a_deleted_sheet_become_errors_with_a_note():
    deleted = documents.delete_sheet(original := model(), "S")
    book = loaded(deleted)
    assert book["Other"]["A2"].value == "=SUM(#REF!)"
    assert loaded(deleted, data_only=True)["Other"]["A2"].value == "#REF!"
    assert book.defined_names["Rate"].value == "#REF!"
    assert book["Other"].print_area == "'Other'!$A$1:$A$2"
    assert noted(deleted, "Other!A2")
    assert noted(deleted, "Rate")
    assert [x for x in parts(deleted.data) if re.search("table|chart|comment|drawing", x)] == []
    assert validator.new_errors(original, deleted) == []


@pytest.mark.parametrize(
    ("sheet", "formula", "total"),
    [
        ("Jan", "=SUM(Feb:Mar!A1)", 6),
        ("Feb", "=SUM(Jan:Mar!A1)", 5),
        ("Mar", "=SUM(Jan:Feb!A1)", 3),
    ],
)
def test_a_range_of_sheets_shrinks(sheet, formula, total):
    deleted = documents.delete_sheet(months(), sheet)
    assert loaded(deleted)["S"]["A1"].value == formula
    assert loaded(deleted, data_only=True)["S"]["A1"].value == total


@pytest.mark.parametrize(("sheet", "active"), [("S", "Jan"), ("Jan", "Mar"), ("Mar", "Jan")])
def test_one_visible_sheet_stays_active(sheet, active):
    def arrange(book, _):
        book.get_worksheet_by_name("Jan").activate()
        book.get_worksheet_by_name("Feb").hide()

    deleted = documents.delete_sheet(months(arrange), sheet)
    assert loaded(deleted).active.title == active
    assert selected(deleted) == [active]


def test_the_last_visible_sheet_stays():
    file = written(lambda book, _: book.add_worksheet("Hidden").hide())
    with pytest.raises(CannotEdit, match="needs a visible sheet"):
        documents.delete_sheet(file, "S")


def test_a_deleted_sheet_leaves_none_of_its_data():
    def build(book, sheet):
        pay = book.add_worksheet("Payroll")
        pay.write_row("A1", ["Secret one", 98765, "Public"])
        sheet.write_row("A1", ["Public", "Last"])
        pay.write("A2", "Secret two")
        sheet.write_formula("C1", "=Payroll!B1", None, 98765)
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"name": "=Payroll!$A$1", "values": "=Payroll!$B$1:$B$1"})
        sheet.insert_chart("A5", chart)

    deleted = documents.delete_sheet(written(build), "Payroll")
    assert re.findall(b"Secret|98765|Payroll", b"".join(parts(deleted.data).values())) == []
    assert [each.value for each in loaded(deleted)["S"][1][:2]] == ["Public", "Last"]


def test_strings_are_kept_for_cells_that_are_spelled_unusually():
    def build(book, sheet):
        sheet.write_row("A1", ["a", "b"])
        book.add_worksheet("Gone").write("A1", "c")

    spelled = {'<c r="B1" t="s">': "<c t = 's' r='B1'> "}
    file = rewritten(written(build), "xl/worksheets/sheet1.xml", spelled)
    assert loaded(documents.delete_sheet(file, "Gone"))["S"]["B1"].value == "b"


def test_a_protected_structure_gets_a_note():
    locked = {"<bookViews>": '<workbookProtection lockStructure="1"/><bookViews>'}
    file = BytesIO(rewritten(months(), "xl/workbook.xml", locked))
    assert noted(documents.rename_sheet(file, "Jan", "J"), "protected")


# Files that Excel saved


def test_a_copy_has_its_own_threads(corpus):
    file = (corpus / "threaded-comments.xlsx").read_bytes()
    copied = documents.copy_sheet(file, loaded(file).sheetnames[0], "Copy")
    threads = [xml_of(copied, f"xl/threadedComments/threadedComment{n}.xml") for n in (1, 2)]
    old, new = (re.search(r' id="([^"]+)', each)[1] for each in threads)
    assert old != new
    assert f"tc={new}" in xml_of(copied, "xl/comments2.xml")


def test_slicers_stay_with_the_original_and_go_with_it(corpus):
    file = (corpus / "table-slicer.xlsx").read_bytes()
    copied = documents.copy_sheet(file, "Sheet 1", "Copy")
    assert noted(copied, "but not its slicers")
    deleted = documents.delete_sheet(copied, "Sheet 1")
    assert b"licer" not in b"".join(
        xml for x, xml in parts(deleted.data).items() if "styles" not in x
    )
    assert introduced(file, deleted) == []


def test_a_pivot_cache_follows_its_source_and_goes_with_its_last_table(corpus):
    file = documents.rename_sheet((corpus / "chartsheet-pivot.xlsx").read_bytes(), "Data", "D")
    assert 'sheet="D"' in xml_of(file, "xl/pivotCache/pivotCacheDefinition1.xml")
    without_source = documents.delete_sheet(file, "D")
    assert noted(without_source, "still holds their copy of its data")
    without_pivot = documents.delete_sheet(without_source, "Pivot")
    assert b"Waffle" not in b"".join(parts(without_pivot.data).values())
    assert "pivotCache" not in xml_of(without_pivot, "xl/workbook.xml")
