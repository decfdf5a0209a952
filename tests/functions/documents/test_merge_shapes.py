"""Merging decks: the shapes of one slide, with their tables, pictures, charts and animations."""

from copy import deepcopy
from io import BytesIO

import pytest
from pptx.chart.data import CategoryChartData

from deck_edits import FRAME, animate, connect, fill, group, move, remove, to_front
from deck_views import view_of
from decks import parts_in, png, slides_in
from functions import documents
from merged_decks import assert_both_survive, conflicts, edit, merged, small_briefing
from rich_files import picture

TABLE = "slide 4, shape 'Table 2'"


def add_box(text, left=0):
    def change(slides):
        slides[0].shapes.add_textbox(left, *FRAME[1:]).text_frame.text = text

    return change


BASE = edit(small_briefing(), add_box("Red box", 10), add_box("Blue box", 20))


def on(number, change):
    """Return a change of the shape on slide 1 that has this id."""
    return lambda slides: change(next(x for x in slides[0].shapes if x.shape_id == number))


def reword(shape):
    shape.text_frame.paragraphs[0].runs[0].text += " again"


def outline(shape):
    shape.line.width = 25_400


@pytest.mark.parametrize(
    ("one", "other"),
    [(reword, move), (fill, reword), (fill, outline), (to_front, reword), (reword, group)],
)
def test_different_changes_of_one_shape_survive(one, other):
    assert_both_survive(BASE, on(4, one), on(4, other))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (remove, reword),
        (remove, connect),
        (remove, animate),
        (move, group),
        (fill, lambda shape: shape.fill.gradient()),
        (move, lambda shape: setattr(shape, "top", 5)),
    ],
)
def test_clashing_changes_of_one_shape_conflict(one, other):
    found = conflicts(BASE, edit(BASE, on(4, one)), edit(BASE, on(4, other)))
    assert found[0].address.startswith("slide 1")


def test_an_edit_follows_a_shape_out_of_its_group():
    def ungroup(slides):
        holder = slides[2].shapes[2].element
        holder.getparent().replace(holder, holder[-1])

    assert_both_survive(BASE, lambda slides: reword(slides[2].shapes[2].shapes[0]), ungroup)


def test_connectors_and_animations_follow_shapes_that_got_one_id():
    ours = edit(BASE, add_box("Ours", 7), on(6, lambda x: setattr(x, "name", "Our box")))
    ours = edit(ours, on(6, connect), on(7, move), on(6, animate))
    result = merged(BASE, ours, edit(BASE, add_box("Theirs"), on(6, connect)))
    slide = view_of(result)["slides"][0]
    assert [x["joins"] for x in slide["shapes"] if x["joins"]] == [["TextBox 5"], ["Our box"]]
    assert slide["animated"] == [("Our box", [])]


def test_new_shapes_with_one_id_name_and_place_stay_two():
    result = merged(BASE, edit(BASE, add_box("Ours")), edit(BASE, add_box("Theirs")))
    shapes = list(slides_in(result)[0].shapes)
    assert [each.text for each in shapes[4:]] == ["Theirs", "Ours"]
    assert len({each.shape_id for each in shapes}) == 6


def test_an_edit_does_not_go_to_a_new_shape_with_a_deleted_ones_id():
    theirs = edit(BASE, on(5, remove), add_box("Something else", 99))
    assert conflicts(BASE, edit(BASE, on(5, fill)), theirs)


def test_an_edit_does_not_go_to_a_copy_with_the_same_id():
    def duplicate(shape):
        shape.element.addprevious(copy := deepcopy(shape.element))
        copy.x += 5000

    result = merged(BASE, edit(BASE, on(4, duplicate)), edit(BASE, on(4, reword)))
    texts = {each.left: each.text for each in list(slides_in(result)[0].shapes)[2:]}
    assert texts == {5010: "Red box", 10: "Red box again", 20: "Blue box"}


def test_an_animation_follows_its_paragraph():
    def add_first(shape):
        shape.text_frame.paragraphs[0]._p.addprevious(shape.text_frame.add_paragraph()._p)
        shape.text_frame.paragraphs[0].text = "First"

    one = edit(BASE, on(3, add_first))
    other = edit(BASE, on(3, lambda shape: animate(shape, paragraph=1)))
    for result in (merged(BASE, one, other), merged(BASE, other, one)):
        assert view_of(result)["slides"][0]["animated"][0][1] == [["Hold prices"]]


def test_a_deleted_shape_takes_its_animation_out_of_the_other_sides():
    base = edit(BASE, on(4, animate), on(2, animate))
    ours = documents.delete(base, "slide 1, shape 'TextBox 3'")
    result = merged(base, ours, edit(base, on(5, animate)))
    assert [name for name, _ in view_of(result)["slides"][0]["animated"]] == [
        "Title 1",
        "TextBox 4",
    ]


def test_two_changes_of_the_animations_conflict():
    found = conflicts(BASE, edit(BASE, on(4, animate)), edit(BASE, on(5, animate)))
    assert found[0].reason == "both changed its animations"


def write(row, column, text):
    return lambda slides: setattr(slides[3].shapes[1].table.cell(row, column), "text", text)


def test_a_cell_follows_the_other_sides_rows_and_columns():
    one = documents.insert_columns(documents.insert_rows(BASE, TABLE, 2, [["Fuel", 5]]), TABLE, 1)
    other = edit(BASE, write(1, 1, "950"))
    for result in (merged(BASE, one, other), merged(BASE, other, one)):
        rows = documents.cells(result, TABLE)
        assert rows == [["", "Item", "Cost"], ["", "Fuel", "5"], ["", "Rent", "950"]]


def test_a_new_row_and_a_new_column_cross_in_a_blank_cell():
    one = documents.insert_rows(BASE, TABLE, 3, [["Fuel", 5]])
    other = edit(documents.insert_columns(BASE, TABLE, 2), write(0, 1, "Unit"))
    for result in (merged(BASE, one, other), merged(BASE, other, one)):
        rows = documents.cells(result, TABLE)
        assert rows == [["Item", "Unit", "Cost"], ["Rent", "", "900"], ["Fuel", "", "5"]]


def test_both_sides_add_rows_and_the_frame_grows_for_all():
    ours = documents.insert_rows(BASE, TABLE, 2, [["Fuel", 5]])
    theirs = documents.insert_rows(BASE, TABLE, 3, [["Tax", 6], ["Pay", 7]])
    result = merged(BASE, ours, theirs)
    assert [x[0] for x in documents.cells(result, TABLE)] == ["Item", "Fuel", "Rent", "Tax", "Pay"]
    frame = slides_in(result)[3].shapes[1]
    assert frame.height == sum(each.height for each in frame.table.rows)


def test_both_sides_add_columns_and_the_table_keeps_its_width():
    ours = edit(documents.insert_columns(BASE, TABLE, 1), write(0, 0, "No."))
    theirs = edit(documents.insert_columns(BASE, TABLE, 3), write(0, 2, "Due"))
    result = merged(BASE, ours, theirs)
    assert documents.cells(result, TABLE)[0] == ["No.", "Item", "Cost", "Due"]
    frame = slides_in(result)[3].shapes[1]
    assert sum(each.width for each in frame.table.columns) == pytest.approx(frame.width, abs=9)


@pytest.mark.parametrize("delete", [documents.delete_rows, documents.delete_columns])
def test_an_edit_of_a_deleted_cell_conflicts(delete):
    (conflict,) = conflicts(BASE, delete(BASE, TABLE, 2), edit(BASE, write(1, 1, "950")))
    assert "row 2" in conflict.address
    assert "950" in conflict.theirs


def test_a_row_inside_the_other_sides_merged_cells_conflicts():
    def merge_cells(slides):
        table = slides[3].shapes[1].table
        table.cell(0, 0).merge(table.cell(1, 0))

    assert conflicts(BASE, documents.insert_rows(BASE, TABLE, 2), edit(BASE, merge_cells))


def test_a_picture_is_replaced_on_one_side_and_moved_on_the_other():
    ours = documents.replace_picture(BASE, "Map", picture("red"))

    def add_and_move(slides):
        move(slides[2].shapes[1])
        slides[2].shapes.add_picture(BytesIO(picture("green")), *FRAME)

    result = merged(BASE, ours, edit(BASE, add_and_move))
    assert view_of(result) == view_of(edit(ours, add_and_move))
    assert len(parts_in(result, "media")) == 2


def test_a_crop_is_not_applied_to_another_image():
    ours = documents.replace_picture(BASE, "Map", png(12, 8).getvalue())
    theirs = edit(BASE, lambda slides: setattr(slides[2].shapes[1], "crop_left", 0.2))
    assert "cropped" in conflicts(BASE, ours, theirs)[0].reason


def with_data(categories, **series):
    def change(slides):
        data = CategoryChartData()
        data.categories = categories
        for name, values in series.items():
            data.add_series(name, values)
        slides[1].shapes[1].chart.replace_data(data)

    return change


def chart_in(file):
    return view_of(file)["slides"][1]["shapes"][1]["chart"]


MONTHS = ["Jan", "Feb", "Mar"]


def test_a_charts_look_and_its_data_both_survive():
    def restyle(slides):
        chart = slides[1].shapes[1].chart
        chart.chart_title.text_frame.text = "Cups"
        fill(chart.series[0].format)

    assert_both_survive(BASE, with_data(["Q1"], Tea=[1], Rice=[2]), restyle)


def test_a_value_follows_its_category_into_the_other_sides_workbook():
    one = documents.replace_chart_data(BASE, "slide 2, chart", MONTHS, {"Tea": [10, 25, 30]})
    other = edit(BASE, with_data(["Dec", *MONTHS], Tea=[5, 10, 20, 35]))
    for result in (merged(BASE, one, other), merged(BASE, other, one)):
        assert chart_in(result)["series"] == [("Tea", (5, 10, 25, 35))]
        assert chart_in(result)["cells"] == [("Tea",), (5,), (10,), (25,), (35,)]


def test_two_values_for_one_point_conflict():
    ours, theirs = (edit(BASE, with_data(MONTHS, Tea=[10, x, 30])) for x in (21, 22))
    (conflict,) = conflicts(BASE, ours, theirs)
    assert conflict.address == "slide 2, chart"
    assert "Feb: 21" in conflict.ours
    assert "Feb: 22" in conflict.theirs


def test_a_points_own_colour_does_not_go_to_another_category():
    ours = edit(BASE, lambda slides: fill(slides[1].shapes[1].chart.series[0].points[1].format))
    assert conflicts(BASE, ours, edit(BASE, with_data(["Dec", *MONTHS], Tea=[5, 10, 20, 30])))
