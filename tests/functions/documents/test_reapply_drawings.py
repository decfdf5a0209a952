"""`reapply` carries charts, pictures and comments, beside what openpyxl cannot read."""

import re
from functools import cache
from io import BytesIO

import pytest
from openpyxl.chart import BarChart, PieChart, Reference, ScatterChart, Series
from openpyxl.chart.label import DataLabelList
from openpyxl.comments import Comment
from openpyxl.drawing.image import Image

import validator
from functions import documents
from functions.documents import CannotEdit
from office_files import parts, rewritten
from reapplied import changed_parts, elements, read_back, reapplied
from rich_files import picture, zipped
from workbooks import changes, holding, written, xml_of

DRAWING, CHART = "xl/drawings/drawing1.xml", "xl/charts/chart1.xml"
VML, COMMENTS = "xl/drawings/vmlDrawing1.vml", "xl/comments1.xml"
THREADS = "xl/threadedComments/threadedComment1.xml"


@cache
def report():
    """Return a sheet with two charts, a picture, a text box, a button and two comments."""

    def build(book, sheet):
        for row, values in enumerate([("", "Q1", "Q2", "Q3"), ("Tea", 1, 2, 3), ("Rye", 4, 5, 6)]):
            sheet.write_row(row, 0, values)
        for column, cell in (("B", "F1"), ("C", "F20")):
            chart = book.add_chart({"type": "column"})
            chart.add_series({"values": f"=S!${column}$2:${column}$3", "fill": {"color": "red"}})
            chart.set_title({"name": f"Sales {column}", "name_font": {"size": 20}})
            chart.set_style(37)
            sheet.insert_chart(cell, chart)
        sheet.insert_image(
            "A10", "logo.png", {"image_data": BytesIO(picture()), "url": "https://example.com"}
        )
        sheet.insert_textbox("A20", "Keep me")
        sheet.insert_button("A30", {"caption": "Run"})
        sheet.write_comment("A2", "Green", {"author": "Ann", "color": "green", "visible": True})
        sheet.write_comment("A3", "Plain", {"author": "Ann"})

    return written(build)


def chart_of(sheet, kind=BarChart):
    chart = kind()
    chart.title = "New"
    chart.add_data(Reference(sheet, 4, 1, 4, 3), titles_from_data=True)
    chart.set_categories(Reference(sheet, 1, 2, 1, 3))
    return chart


def cached_values(file, part):
    return [each.text for each in elements(file, "v", part)]


def test_new_charts_pictures_and_comments_go_on_old_new_and_chart_sheets():
    def edit(book, sheet):
        for each in (sheet, book.create_sheet("New")):
            each.add_chart(chart_of(sheet), "P1")
            each.add_image(Image(BytesIO(picture("red"))), "P20")
            each["C9"].comment = Comment("Check <this>", "Bo", height=200, width=300)
        book.create_chartsheet("Pie").add_chart(chart_of(sheet, PieChart))

    edited = reapplied(report(), edit)
    book = read_back(edited)
    assert [len(book[name]._charts) for name in book.sheetnames] == [3, 1, 1]
    assert [len(each._images) for each in book.worksheets] == [2, 1]
    assert [each["C9"].comment.text for each in book.worksheets] == ["Check <this>"] * 2
    assert cached_values(edited, "xl/charts/chart3.xml") == ["Q3", "Tea", "Rye", "3", "6"]
    assert book["New"]._charts[0].x_axis.delete is False
    assert documents.diff(report(), edited).losses == []
    assert not {CHART, "xl/charts/chart2.xml"} & changed_parts(report(), edited)
    assert validator.new_errors(report(), edited) == []
    drawings = [xml for name, xml in parts(edited.data).items() if name.endswith(".vml")]
    ids = re.findall(rb"_x0000_s\d+", b"".join(drawings))
    assert len(set(ids)) == len(ids) == 5


def test_a_new_chart_says_what_openpyxl_leaves_unsaid():
    def edit(_, sheet):
        chart = ScatterChart()
        chart.series.append(Series(Reference(sheet, 2, 2, 2, 3), Reference(sheet, 3, 2, 3, 3)))
        chart.dataLabels = DataLabelList(showVal=True)
        sheet.add_chart(chart)

    edited = reapplied(report(), edit)
    [labels] = elements(edited, "dLbls", "xl/charts/chart3.xml")
    assert [each.get("val") for each in labels] == list("010000")
    assert validator.new_errors(report(), edited) == []


def test_a_longer_series_keeps_the_labels_that_it_had():
    def edit(_, sheet):
        sheet._charts[0].series[0].val.numRef.f = "S!$B$1:$B$3"

    labels = '<c:dLbls><c:showVal val="1"/></c:dLbls><c:val>'
    edited = reapplied(rewritten(report(), CHART, {"<c:val>": labels}), edit)
    assert [len(each) for each in elements(edited, "dLbls", CHART)] == [1]
    assert "S!$B$1:$B$3" in [each.text for each in elements(edited, "f", CHART)]


def test_a_new_title_keeps_the_look_of_the_old_one():
    edited = reapplied(report(), lambda _, sheet: setattr(sheet._charts[0], "title", "Revenue"))
    assert changed_parts(report(), edited) == {CHART}
    assert xml_of(edited, CHART).endswith(
        xml_of(report(), CHART).partition("\n")[2].replace("Sales B", "Revenue")
    )


def test_series_are_added_and_pointed_elsewhere_and_get_their_values():
    def edit(book, sheet):
        chart = sheet._charts[0]
        chart.series[0].val.numRef.f = "S!$C$2:$C$3"
        chart.add_data(Reference(sheet, 4, 2, 4, 3))
        chart.y_axis.title, chart.y_axis.scaling.max, chart.legend = "Units", 10, None

    edited = reapplied(report(), edit)
    assert cached_values(edited, CHART) == ["2", "5", "3", "6"]
    assert [each.get("val") for each in elements(edited, "order", CHART)] == ["0", "1"]
    assert elements(edited, "style", CHART)[0].get("val") == "37"
    assert elements(edited, "srgbClr", CHART)[0].get("val") == "FF0000"
    assert elements(edited, "legend", CHART) == []
    assert validator.new_errors(report(), edited) == []


def test_what_is_moved_to_a_cell_keeps_its_size_and_all_else():
    def edit(book, sheet):
        sheet._charts[1].anchor, sheet._images[0].anchor = "H22", "B11"

    def spans(file):
        corners = zip(elements(file, "from", DRAWING), elements(file, "to", DRAWING), strict=True)
        return [[int(b.text) - int(a.text) for a, b in zip(*x, strict=True)] for x in corners]

    edited = reapplied(report(), edit)
    assert changed_parts(report(), edited) == {DRAWING}
    assert [each[0].text for each in elements(edited, "from", DRAWING)] == ["1", "5", "7", "0"]
    assert spans(edited) == spans(report())
    assert len(elements(edited, "hlinkClick", DRAWING)) == 1


def test_a_removed_chart_or_picture_takes_its_parts_and_leaves_the_shapes():
    edited = reapplied(report(), lambda _, sheet: (sheet._charts.pop(0), sheet._images.clear()))
    assert [name for name in parts(edited.data) if re.search("chart|media", name)] == [
        "xl/charts/chart2.xml"
    ]
    assert "Keep me" in xml_of(edited, DRAWING)


def test_a_picture_is_replaced_in_its_frame():
    def edit(book, sheet):
        image = Image(BytesIO(picture("red")))
        image.anchor = sheet._images[0].anchor
        sheet._images[0] = image

    edited = reapplied(report(), edit)
    assert [data for name, data in parts(edited.data).items() if "media" in name] == [
        picture("red")
    ]
    assert (
        elements(edited, "cNvPr", DRAWING)[0].attrib
        == elements(report(), "cNvPr", DRAWING)[0].attrib
    )


def test_adding_and_then_removing_leaves_no_trace():
    def add(book, sheet):
        sheet.add_chart(chart_of(sheet))
        sheet["A1"].comment = Comment("Soon gone", "Bo")

    def remove(book, sheet):
        sheet._charts.clear()
        sheet["A1"].comment = None

    file = holding(A1=1)
    edited = reapplied(reapplied(file, add), remove)
    assert changes(file, edited) == []
    assert [name for name in parts(edited.data) if re.search("chart|drawing|comment", name)] == []


def test_other_boxes_keep_their_bytes_even_in_vml_that_is_no_xml():
    file = rewritten(report(), VML, {">Run<": ">Run<br>now<"})
    edited = reapplied(file, lambda _, sheet: setattr(sheet["A3"], "comment", None))
    *kept, gone = re.findall("<v:shape .*?</v:shape>", xml_of(file, VML), re.DOTALL)
    assert xml_of(edited, VML) == xml_of(file, VML).replace(gone, "")
    assert len(kept) == 2


def test_a_comment_that_is_reworded_or_moved_keeps_its_look():
    def edit(book, sheet):
        sheet["A3"].comment.text = "Other words"
        sheet["B5"].comment, sheet["A2"].comment = sheet["A2"].comment, None

    edited = reapplied(report(), edit)
    assert [
        (x.get("ref"), x.findtext(".//{*}t")) for x in elements(edited, "comment", COMMENTS)
    ] == [
        ("B5", "Green"),
        ("A3", "Other words"),
    ]
    assert len(elements(edited, "rFont", COMMENTS)) == 2
    assert [each.text for each in elements(edited, "Row", VML)] == ["4", "2"]
    assert len(elements(edited, "Visible", VML)) == 1


@cache
def threaded():
    """Return a workbook whose A1 has a thread with one reply."""
    first, second = (f"{{00000000-0000-0000-0000-00000000000{n}}}" for n in (1, 2))
    note = "[Threaded comment]\n\nComment:\n    Is it 5?\nReply:\n    Yes"
    file = written(lambda _, sheet: sheet.write_comment("A1", note, {"author": f"tc={first}"}))
    threads = f"""<ThreadedComments
        xmlns="http://schemas.microsoft.com/office/spreadsheetml/2018/threadedcomments">
        <threadedComment ref="A1" id="{first}"><text>Is it 5?</text></threadedComment>
        <threadedComment ref="A1" id="{second}" parentId="{first}">
        <text>Yes</text></threadedComment>
        </ThreadedComments>"""
    type = "http://schemas.microsoft.com/office/2017/10/relationships/threadedComment"
    link = f'<Relationship Id="rId9" Type="{type}" Target="/{THREADS}"/></Relationships>'
    file = rewritten(file, "xl/worksheets/_rels/sheet1.xml.rels", {"</Relationships>": link})
    return zipped(parts(file) | {THREADS: threads})


def test_a_message_of_a_thread_is_reworded_through_its_note():
    def edit(book, sheet):
        sheet["A1"].comment.text = sheet["A1"].comment.text.replace("Yes", "No, 6")

    edited = reapplied(threaded(), edit)
    assert [each.text for each in elements(edited, "text", THREADS)] == ["Is it 5?", "No, 6"]
    with pytest.raises(CannotEdit, match="S!A1, which is a thread"):
        reapplied(threaded(), lambda _, sheet: setattr(sheet["A1"].comment, "text", "Other"))


@pytest.mark.parametrize("comment", [None, Comment("Settled", "Bo")])
def test_a_thread_goes_with_its_note(comment):
    edited = reapplied(threaded(), lambda _, sheet: setattr(sheet["A1"], "comment", comment))
    assert b"Is it 5?" not in b"".join(parts(edited.data).values())
    assert read_back(edited).active["A1"].comment == comment
