"""`reapply` carries what a sheet or a workbook has around its cells, and keeps all the rest."""

import re
from functools import cache

import pytest
from openpyxl.formatting.formatting import ConditionalFormattingList
from openpyxl.formatting.rule import CellIsRule, ColorScaleRule, FormulaRule
from openpyxl.packaging.custom import IntProperty, StringProperty
from openpyxl.packaging.relationship import Relationship
from openpyxl.styles import Font, PatternFill
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.workbook.external_link.external import ExternalBook, ExternalLink, ExternalSheetNames
from openpyxl.workbook.protection import WorkbookProtection
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.pagebreak import Break

import validator
from functions import documents
from functions.documents import CannotEdit
from office_files import parts, rewritten
from ontology.errors import InvalidValue
from reapplied import changed_parts, elements, read_back, reapplied
from rich_workbook import accounts
from workbooks import SHEET, changes, first_sheet, holding, loaded, written, xml_of

BOOK = "xl/workbook.xml"
RED = {"font": Font(name="Arial", color="FF0000", b=True), "fill": PatternFill(bgColor="FFEEEE")}


def add_everything(book, sheet):
    sheet.merge_cells("F1:G2")
    sheet.conditional_formatting.add("C2:C7", CellIsRule("lessThan", ["1"], **RED))
    sheet.conditional_formatting.add(
        "H1:H9", ColorScaleRule("min", None, "FF0000", end_type="max", end_color="00FF00")
    )
    sheet.add_data_validation(DataValidation("list", "=$A$2:$A$7", sqref="H1:H9"))
    sheet["A2"].hyperlink = "https://example.com/?a=1&b=2"
    sheet.auto_filter.ref = "A1:D6"
    sheet.auto_filter.add_filter_column(0, ["Tea"])
    sheet.auto_filter.add_sort_condition("B2:B6")
    sheet.protection.sheet, sheet.protection.password = True, "key"
    sheet.page_setup.paperSize, sheet.page_margins.left = 9, 0.25
    sheet.sheet_properties.pageSetUpPr.fitToPage = True
    sheet.sheet_properties.tabColor = "00B050"
    sheet.print_options.gridLines = True
    sheet.print_area, sheet.print_title_rows = "A1:C5", "1:1"
    sheet.oddFooter.right.text = "Page &P"
    sheet.row_breaks.append(Break(id=4))
    sheet.freeze_panes, sheet.sheet_view.showGridLines = "B3", False
    sheet.defined_names["Here"] = DefinedName("Here", attr_text=f"'{sheet.title}'!$A$1")


def assert_has_everything(sheet):
    assert "F1:G2" in sheet.merged_cells
    [rule] = sheet.conditional_formatting["C2:C7"]
    assert rule.dxf.font.color.rgb == "00FF0000"
    assert sheet.conditional_formatting["H1:H9"][0].type == "colorScale"
    assert sheet.data_validations.dataValidation[-1].formula1 == "$A$2:$A$7"
    assert sheet["A2"].hyperlink.target == "https://example.com/?a=1&b=2"
    assert sheet.auto_filter.filterColumn[0].filters.filter == ["Tea"]
    assert sheet.auto_filter.sortState.sortCondition[0].ref == "B2:B6"
    assert sheet.protection.sheet
    assert sheet.page_setup.paperSize == 9
    assert sheet.page_margins.left == 0.25
    assert sheet.sheet_properties.pageSetUpPr.fitToPage
    assert sheet.sheet_properties.tabColor.rgb == "0000B050"
    assert sheet.print_options.gridLines
    assert sheet.print_area.endswith("!$A$1:$C$5")
    assert sheet.print_title_rows == "$1:$1"
    assert sheet.oddFooter.right.text == "Page &P"
    assert [each.id for each in sheet.row_breaks.brk] == [4]
    assert sheet.freeze_panes == "B3"
    assert sheet.sheet_view.showGridLines is False
    assert "Here" in sheet.defined_names


def test_features_are_added_to_old_and_new_sheets():
    def edit(book, sheet):
        add_everything(book, sheet)
        add_everything(book, book.create_sheet("New one"))

    edited = reapplied(accounts(), edit)
    assert_has_everything(read_back(edited)["Sales"])
    assert_has_everything(read_back(edited)["New one"])
    assert read_back(edited)["Sales"].oddHeader.center.text == "Stock"
    assert documents.diff(accounts(), edited).losses == []
    assert validator.new_errors(accounts(), edited) == []


def test_a_sheet_whose_elements_have_a_prefix_gets_new_ones_with_that_prefix():
    xml = xml_of(file := holding(A1=1))
    prefixed = re.sub(r"<(/?)(?=\w)", r"<\1x:", xml).replace("xmlns=", "xmlns:x=")
    edited = reapplied(rewritten(file, SHEET, {xml: prefixed}), add_everything)
    assert_has_everything(read_back(edited).active)
    assert re.findall(r"<\w+[ />]", xml_of(edited)) == []


def test_features_are_removed():
    def edit(book, sheet):
        sheet.unmerge_cells("B8:C8")
        sheet.conditional_formatting = ConditionalFormattingList()
        sheet.data_validations.dataValidation.clear()
        sheet["A7"].hyperlink = sheet.auto_filter.ref = sheet.print_area = None
        sheet.freeze_panes = sheet.oddHeader.center.text = None
        book["Summary"].protection.sheet = False

    edited = reapplied(accounts(), edit)
    gone = "mergeCells|cfRule|dataValidation|hyperlink|autoFilter|pane |oddHeader|extLst"
    assert re.findall(gone, xml_of(edited)) == []
    assert b"example.com" not in b"".join(parts(edited.data).values())
    assert [each.get("name") for each in elements(edited, "definedName", BOOK)] == ["Counts"]
    assert not read_back(edited)["Summary"].protection.sheet


@pytest.mark.parametrize(
    ("edit", "part"),
    [
        (lambda book, sheet: sheet.merge_cells("F1:G1"), SHEET),
        (lambda book, sheet: setattr(sheet.page_setup, "scale", 80), SHEET),
        (lambda book, sheet: setattr(book.calculation, "calcMode", "manual"), BOOK),
        (
            lambda book, sheet: setattr(book, "security", WorkbookProtection(lockStructure=True)),
            BOOK,
        ),
        (lambda book, sheet: setattr(book.properties, "title", "Stock"), "docProps/core.xml"),
    ],
)
def test_one_change_is_one_line_of_the_diff_and_rewrites_one_part(edit, part):
    edited = reapplied(accounts(), edit)
    assert len(changes(accounts(), edited)) == 1
    assert changed_parts(accounts(), edited) == {part}


def test_a_data_bars_twin_follows_its_rule():
    def edit(book, sheet):
        [bar] = sheet.conditional_formatting["D2:D7"]
        del sheet.conditional_formatting["D2:D7"]
        bar.dataBar.cfvo[1].type, bar.dataBar.cfvo[1].val = "num", 200
        sheet.conditional_formatting.add("D2:D20", bar)

    edited = reapplied(accounts(), edit)
    assert [each.text for each in elements(edited, "sqref")] == ["D2:D20"]
    assert [(x.get("type"), x.findtext("*")) for x in elements(edited, "cfvo")][-1] == (
        "num",
        "200",
    )
    assert elements(edited, "id")[0].text == elements(edited, "cfRule")[-1].get("id")


def test_a_changed_format_of_a_rule_is_carried():
    def edit(book, sheet):
        sheet.conditional_formatting["B2:B7"][0].dxf.font = Font(color="0000FF")

    sheet = read_back(reapplied(accounts(), edit)).active
    assert sheet.conditional_formatting["B2:B7"][0].dxf.font.color.rgb == "000000FF"


@cache
def with_extensions():
    """Return a workbook with a rule and a validation that openpyxl cannot read."""
    extensions = """<extLst xmlns:x14="http://schemas.microsoft.com/office/spreadsheetml/2009/9/main"
        xmlns:xm="http://schemas.microsoft.com/office/excel/2006/main">
        <ext uri="{78C0D931-6437-407d-A8EE-F0AAD7539E65}"><x14:conditionalFormattings>
        <x14:conditionalFormatting><x14:cfRule type="expression" priority="1"
        id="{00000000-000E-0000-0000-000001000000}"><xm:f>S!$A$1</xm:f></x14:cfRule>
        <xm:sqref>A1</xm:sqref></x14:conditionalFormatting></x14:conditionalFormattings></ext>
        <ext uri="{CCE6A557-97BC-4b89-ADB6-D9C93CAAB3DF}"><x14:dataValidations count="1">
        <x14:dataValidation type="list"><x14:formula1><xm:f>S!$A$1</xm:f></x14:formula1>
        <xm:sqref>B1</xm:sqref></x14:dataValidation></x14:dataValidations></ext></extLst>"""
    return rewritten(holding(A1=1), SHEET, {"</worksheet>": f"{extensions}</worksheet>"})


def test_new_rules_go_beside_those_that_openpyxl_cannot_read_and_are_stored_as_excel_does():
    def edit(book, sheet):
        sheet.conditional_formatting.add("A1", FormulaRule(["=XOR(A1,B1)"], **RED))
        sheet.add_data_validation(DataValidation("custom", "ISFORMULA(C1)", sqref="C1"))

    edited = reapplied(with_extensions(), edit)
    assert [each.get("priority") for each in elements(edited, "cfRule")] == ["2", "1"]
    assert len(elements(edited, "dataValidation")) == 2
    assert elements(edited, "formula")[0].text == "_xlfn.XOR(A1,B1)"
    assert elements(edited, "formula1")[0].text == "_xlfn.ISFORMULA(C1)"


def test_a_new_validation_takes_its_cells_from_an_older_one():
    rule = {"validate": "custom", "value": "=A1<B1"}
    file = written(lambda _, sheet: sheet.data_validation("A1:A9", rule))
    new = DataValidation("list", '"x,y"', sqref="A1:A2 A5")
    edited = reapplied(file, lambda _, sheet: sheet.add_data_validation(new))
    rules = first_sheet(edited).data_validations.dataValidation
    assert {str(x.sqref): x.formula1 for x in rules} == {
        "A3:A4 A6:A9": "A3<B3",
        "A1:A2 A5": '"x,y"',
    }


@pytest.mark.parametrize("inserted", [0, 1])
def test_a_wider_merge_replaces_the_one_that_it_covers(inserted):
    def build(book, sheet):
        sheet.merge_range("A1:B1", "Title", book.add_format())
        sheet.write_row("A2", ["Item", "Count"])

    def edit(_, sheet):
        if inserted:
            sheet.insert_cols(2)
        sheet.merge_cells("A1:C1")

    merges = elements(reapplied(written(build), edit), "mergeCell")
    assert [each.get("ref") for each in merges] == ["A1:C1"]


def test_a_rule_that_does_not_parse_is_refused_with_its_cells():
    with pytest.raises(InvalidValue, match="the conditional format of S!A1:A5"):
        reapplied(
            holding(A1=1),
            lambda _, x: x.conditional_formatting.add("A1:A5", FormulaRule(["A1==2"])),
        )


def test_one_cell_of_a_linked_range_gets_another_link():
    def edit(book, sheet):
        sheet["A2"].hyperlink = "https://example.com/new"

    file = written(lambda _, sheet: sheet.write_url("A1", "https://example.com/old"))
    edited = reapplied(
        rewritten(file, SHEET, {'<hyperlink ref="A1"': '<hyperlink ref="A1:A3"'}), edit
    )
    assert [x.hyperlink.target[-3:] for x in first_sheet(edited)["A"]] == ["old", "new", "old"]
    assert len(elements(edited, "hyperlink")) == 3


def test_a_new_password_replaces_the_hash_that_excel_would_prefer():
    hashed = '<sheetProtection algorithmName="SHA-512" hashValue="AA==" spinCount="1" sheet="1"/>'
    file = rewritten(holding(A1=1), SHEET, {"</sheetData>": f"</sheetData>{hashed}"})
    edited = reapplied(file, lambda _, sheet: sheet.protection.set_password("secret"))
    assert dict(elements(edited, "sheetProtection")[0].attrib) == {"sheet": "1", "password": "DAA7"}


def test_panes_are_frozen_at_the_top_of_a_sheet_that_was_scrolled():
    file = written(lambda _, sheet: sheet.set_top_left_cell("A50"))
    edited = reapplied(file, lambda _, sheet: setattr(sheet, "freeze_panes", "A2"))
    assert first_sheet(edited).sheet_view.topLeftCell is None


def test_only_the_new_active_sheet_is_selected():
    book = read_back(reapplied(accounts(), lambda book, _: setattr(book, "active", 1)))
    assert book.active.title == "Summary"
    assert [bool(each.sheet_view.tabSelected) for each in book] == [False, True]


def test_results_follow_a_changed_name():
    def edit(book, sheet):
        book.defined_names["Counts"].attr_text = "Sales!$B$2:$B$3"
        book.defined_names["Joined"] = DefinedName("Joined", attr_text='=CONCAT("a","b")')

    edited = reapplied(accounts(), edit)
    assert documents.cells(edited, "Summary!A2") == [[30]]
    assert read_back(edited).defined_names["Joined"].attr_text == '_xlfn.CONCAT("a","b")'


def test_custom_properties_are_added_changed_and_removed():
    def add(book, sheet):
        book.custom_doc_props.append(StringProperty("Client", "Acme"))
        book.custom_doc_props.append(IntProperty("Draft", 1))

    def change(book, sheet):
        del book.custom_doc_props["Client"]
        book.custom_doc_props["Draft"].value = 2
        book.custom_doc_props.append(StringProperty("Owner", "Sales"))

    edited = reapplied(reapplied(holding(A1=1), add), change)
    assert {x.name: x.value for x in loaded(edited).custom_doc_props} == {
        "Draft": 2,
        "Owner": "Sales",
    }
    assert len({x.get("pid") for x in elements(edited, "property", "docProps/custom.xml")}) == 2


def test_a_changed_theme_is_carried():
    def edit(book, sheet):
        book.loaded_theme = book.loaded_theme.replace(b"4F81BD", b"123456")

    assert (
        b'<a:accent1><a:srgbClr val="123456"' in loaded(reapplied(holding(A1=1), edit)).loaded_theme
    )


def test_a_link_to_another_workbook_is_added_redirected_and_removed_once_unused():
    def add(book, sheet):
        link = ExternalLink(ExternalBook(ExternalSheetNames(["Rates"]), id="rId1"))
        link.file_link = Relationship(
            type="externalLinkPath", Target="old.xlsx", TargetMode="External"
        )
        book._external_links.append(link)
        sheet["A1"] = "=[1]Rates!A1"

    def redirect(book, sheet):
        book._external_links[0].file_link.Target = "new.xlsx"

    file = reapplied(reapplied(holding(A1=1), add), redirect)
    assert [each.file_link.Target for each in loaded(file)._external_links] == ["new.xlsx"]
    kept = reapplied(file.data, lambda book, sheet: None, keep_links=False)
    assert kept.data == file.data
    assert "formulas still use them" in kept.notes[0]
    removed = reapplied(file, lambda _, sheet: sheet.cell(1, 1, 5), keep_links=False)
    assert not any("external" in name for name in parts(removed.data))


@pytest.mark.parametrize(
    ("setting", "value", "words"),
    [("epoch", CALENDAR_MAC_1904, "date system"), ("template", True, "template")],
)
def test_what_cannot_be_carried_is_refused_by_name(setting, value, words):
    with pytest.raises(CannotEdit, match=words):
        reapplied(holding(A1=1), lambda book, _: setattr(book, setting, value))
