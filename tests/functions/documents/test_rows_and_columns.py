"""`insert_rows`, `delete_rows`, `insert_columns` and `delete_columns`, on sheets and tables."""

import pytest

import validator
from functions import documents
from functions.documents import CannotEdit, Formula
from functions.documents.opening import open_package
from functions.documents.workbook.book import Book
from office_files import rewritten
from ontology.errors import InvalidValue
from rich_workbook import accounts
from workbooks import SHEET, changes, first_sheet, holding, loaded, written, xml_of

TABLE = "xl/tables/table1.xml"


def sales(more=None, *, totals=True):
    """Return a workbook with the table T in B2:D5, its totals in row 6, and a word at F4."""

    def build(book, sheet):
        columns = [
            {"header": "Item", "total_string": "Total"},
            {"header": "Qty", "total_function": "sum", "format": book.add_format({"italic": 1})},
            {"header": "Twice", "formula": "=[@Qty]*2"},
        ]
        data = [["a", 1], ["b", 2], ["c", 3]]
        options = {"name": "T", "data": data, "columns": columns, "total_row": totals}
        if not totals:
            options["columns"] = [{k: x[k] for k in x if "total" not in k} for x in columns]
        sheet.add_table("B2:D6" if totals else "B2:D5", options)
        sheet.write("F4", "beside")
        if more:
            more(book, sheet)

    return written(build)


def with_cells(**cells):
    return lambda _, sheet: [sheet.write(name, value) for name, value in cells.items()]


def calculated(**cells):
    return documents.recalculate(written(with_cells(**cells))).data


def test_an_inserted_row_gives_the_workbook_that_is_built_with_it():
    edited = documents.insert_rows(accounts(), "Sales", 4, [["Figs", 0, 2.5, Formula("=B4*C4")]])
    differences = documents.diff(accounts(extra_row=True), edited).changes
    # A picture also stores its distance from the top, which Excel works out from its anchor.
    assert all(each.kind == "result" or "from the top" in each.after for each in differences)
    assert validator.new_errors(accounts(), edited) == []


@pytest.mark.parametrize(("lines", "at"), [("rows", 1), ("rows", 8), ("columns", "B")])
def test_an_insertion_is_one_line_and_deleting_it_again_leaves_nothing(lines, at):
    inserted = getattr(documents, f"insert_{lines}")(accounts(), "Sales", at)
    assert len(changes(accounts(), inserted)) == 1
    assert changes(accounts(), getattr(documents, f"delete_{lines}")(inserted, "Sales", at)) == []


def test_new_rows_and_columns_take_after_their_neighbour_but_not_after_a_header():
    def build(book, sheet):
        sheet.write("A1", "Head", book.add_format({"bold": True}))
        sheet.write("A2", 1, book.add_format({"italic": True}))
        sheet.set_row(1, 30, None, {"hidden": True, "level": 1})
        sheet.set_column("A:A", 25)
        sheet.data_validation("A2", {"validate": "list", "source": [1]})

    edited = documents.insert_columns(documents.insert_rows(written(build), "S", 2), "S", 2)
    sheet = first_sheet(edited)
    assert [sheet[name].font.i for name in ("A2", "B2", "B3")] == [True] * 3
    assert sheet.row_dimensions[2].height == 30
    assert sheet.row_dimensions[2].outlineLevel == 1
    assert not sheet.row_dimensions[2].hidden
    assert sheet.column_dimensions["B"].width == sheet.column_dimensions["A"].width
    assert str(sheet.data_validations.dataValidation[0].sqref) == "A2:B3"


def test_a_deletion_says_where_it_leaves_a_broken_reference():
    edited = documents.delete_columns(accounts(), "Sales", "B")
    [note] = [each for each in edited.notes if each.startswith("The deletion left #REF!")]
    for place in ("Sales!C2", "Summary!B1", "the name Counts", "a chart series on Sales"):
        assert place in note
    assert documents.cells(edited, "Summary!A2") == [["#REF!"]]


def test_results_follow_a_range_that_loses_or_gains_cells():
    file = calculated(A1=1, A2=2, A3=4, C9="=SUM(A1:A3)", D9="=MATCH(4,A:A,0)")
    assert documents.cells(documents.delete_rows(file, "S", 2), "C8:D8") == [[5, 2]]
    assert documents.cells(documents.insert_rows(file, "S", 2, [[8]]), "C10:D10") == [[15, 4]]


def test_a_formula_that_only_measures_deleted_cells_gives_an_error():
    def build(book, _):
        book.add_worksheet("T").write_formula("A1", "=COLUMN(S!B1)", None, 2)

    assert documents.cells(documents.delete_rows(written(build), "S", 1), "T!A1") == [["#REF!"]]


def test_a_formula_that_takes_the_cell_in_its_own_row_is_calculated_again():
    def build(book, sheet):
        sheet.write_column("A1", [1, 2, 3])
        book.add_worksheet("T").write_formula("A2", "=ABS(S!A1:A3)", None, 2)

    assert documents.cells(documents.insert_rows(written(build), "S", 1), "T!A2") == [[1]]


def test_the_text_of_deleted_cells_leaves_the_file():
    edited = documents.delete_rows(calculated(A1="secret", A2="kept"), "S", 1)
    assert "secret" not in xml_of(edited, "xl/sharedStrings.xml")
    assert documents.text(edited) == "kept"


def test_a_range_across_sheets_stays_and_a_note_says_so():
    def build(book, sheet):
        sheet.write("A1", 1)
        book.add_worksheet("T").write("A1", 2)
        book.add_worksheet("U").write_formula("A1", "=SUM(S:T!A1)", None, 3)

    edited = documents.insert_rows(written(build), "S", 1)
    assert documents.cells(edited, "U!A1") == [[2]]
    assert "A range across sheets, at U!A1" in edited.notes[0]


@pytest.mark.parametrize("at", [3, 4, 6])
def test_a_new_row_of_a_table_moves_only_its_columns_and_is_counted(at):
    file = sales(with_cells(C9="below", H1="=SUM(C3:C5)"))
    edited = documents.insert_rows(file, "T", at, [{"Item": "n", "Qty": 10}])
    sheet = first_sheet(edited)
    assert documents.cells(edited, f"B{at}:D{at}") == [["n", 10, 20]]
    assert documents.cells(edited, "B7:C7") == [["Total", 16]]
    assert sheet[f"C{at}"].font.i
    assert sheet["F4"].value == "beside"
    assert sheet["C10"].value == "below"
    assert sheet["H1"].value == "=SUM(C3:C6)"
    assert '<dimension ref="B1:H10"' in xml_of(edited)
    assert sheet.tables["T"].ref == "B2:D7"
    assert sheet.tables["T"].autoFilter.ref == "B2:D6"
    assert documents.check(edited) == []


@pytest.mark.parametrize("at", [3, 6])
def test_a_whole_row_at_either_end_of_a_table_is_counted(at):
    file = sales(with_cells(H1="=SUM(C3:C5)"))
    edited = documents.insert_rows(file, "S", at, [[None, "n", 10]])
    assert documents.cells(edited, "H1") == [[16]]
    assert documents.cells(edited, f"D{at}") == [[20]]


@pytest.mark.parametrize(
    ("call", "beside"),
    [
        (("insert_rows", "T", 4), "F4"),
        (("insert_rows", "T", 1), "F5"),
        (("insert_rows", "'T'", 4), "F5"),
        (("delete_columns", "T", "A"), "E4"),
    ],
)
def test_the_name_of_both_a_table_and_a_sheet_means_the_table_only_inside_it(call, beside):
    file = documents.rename_sheet(sales(), "S", "T")
    assert first_sheet(getattr(documents, call[0])(file, *call[1:]))[beside].value == "beside"


def test_a_table_that_is_named_like_its_sheet_takes_a_new_last_column():
    file = documents.rename_sheet(sales(), "S", "T")
    [header] = documents.cells(file, "T[#Headers]")
    edited = documents.insert_columns(file, "T", "E")
    assert documents.cells(edited, "T[#Headers]") == [[*header, "Column1"]]


def test_an_insertion_in_a_table_is_one_line():
    file = documents.recalculate(sales(with_cells(C9="below")))
    for edited in (documents.insert_rows(file, "T", 4), documents.insert_columns(file, "T", "Qty")):
        [line] = changes(file, edited)
        assert " only" in line


def test_new_columns_of_a_table_get_names_of_their_own():
    edited = documents.insert_columns(sales(with_cells(C9="below")), "T", "qty")
    edited = documents.insert_columns(documents.insert_columns(edited, "T", "B"), "T", "G")
    names = ["Column2", "Item", "Column1", "Qty", "Twice", "Column3"]
    sheet = first_sheet(edited)
    assert sheet.tables["T"].column_names == names
    assert [each.value for each in sheet[2][1:7]] == names
    assert sheet["C9"].value == "below"
    assert sheet["I4"].value == "beside"
    assert validator.new_errors(sales(), edited) == []


def test_what_names_a_deleted_column_breaks_and_a_span_of_columns_shrinks():
    file = sales(with_cells(A9="=SUM(T[[Qty]:[Twice]])", A10="=SUM(T[Qty])"))
    sheet = first_sheet(documents.delete_columns(file, "T", "Qty"))
    assert sheet.tables["T"].column_names == ["Item", "Twice"]
    assert sheet["A9"].value == "=SUM(T[[Twice]:[Twice]])"
    assert sheet["A10"].value == "=SUM(#REF!)"


def test_an_emptied_table_keeps_a_blank_row_for_the_next_one():
    emptied = documents.delete_rows(sales(with_cells(H1="=SUM(C3:C5)")), "T", 3, 3)
    edited = documents.append_rows(emptied, "T", [["n", 7]])
    assert documents.cells(edited, "B3:D4") == [["n", 7, 14], ["Total", 7, None]]
    assert documents.cells(edited, "H1") == [[7]]


def test_a_table_goes_with_all_of_its_rows_and_loses_its_totals_with_theirs():
    gone = documents.delete_rows(sales(with_cells(A9="=ROWS(T)")), "S", 2, 5)
    assert not first_sheet(gone).tables
    assert first_sheet(gone)["A4"].value == "=ROWS(#REF!)"
    assert "totalsRowCount" not in xml_of(documents.delete_rows(sales(), "S", 6), TABLE)


def with_array(_, sheet):
    sheet.write_array_formula("H1:H3", "{=C3:C5}")


def with_table_below(_, sheet):
    sheet.add_table("C9:F11", {"name": "U"})


@pytest.mark.parametrize(
    ("more", "call", "said"),
    [
        (with_array, ("insert_rows", "S", 2), "cut through the array formula at S!H1:H3"),
        (with_array, ("delete_rows", "S", 1), "cut through the array formula"),
        (with_table_below, ("insert_rows", "T", 4), r"table U .* insert_rows\(file, 'S', 4, 1\)"),
        (with_cells(A1048576=1), ("insert_rows", "S", 9), "off the end of the sheet"),
        (with_cells(XFD1=1), ("insert_columns", "S", 9), "off the end of the sheet"),
        (None, ("delete_rows", "S", 2), "header of the table T"),
        (None, ("delete_rows", "S", 3, 3), r"delete_rows\(file, 'T', 3, 3\)"),
    ],
)
def test_what_excel_refuses_is_refused(more, call, said):
    with pytest.raises(CannotEdit, match=said):
        getattr(documents, call[0])(sales(more), *call[1:])


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (("insert_rows", "T", 1), "sheet's numbers: give 3 to 6"),
        (("delete_rows", "T", 5, 2), "give 3 to 5"),
        (("insert_rows", "S", "5"), "by its number"),
        (("insert_rows", "S", 0), "no row 0"),
        (("insert_rows", "S", 1, -1), "whole number"),
        (("insert_rows", "S", 1, ["a"]), "A row is a list"),
        (("delete_columns", "T", "Qtty"), "Did you mean 'Qty'"),
        (("insert_columns", "S", "A1"), "Give a letter"),
    ],
)
def test_a_bad_argument_gets_its_mend(call, said):
    with pytest.raises(InvalidValue, match=said):
        getattr(documents, call[0])(sales(), *call[1:])


def test_a_spill_that_is_cut_through_spills_again():
    file = documents.set_cells(calculated(C1=1), {"A1": Formula("=SEQUENCE(3)")})
    assert documents.cells(documents.insert_rows(file, "S", 2), "A1:A4") == [[1], [2], [3], [None]]
    assert documents.cells(documents.delete_rows(file, "S", 1), "A1:A2") == [[None], [None]]


def test_a_dynamic_formula_of_one_cell_is_deleted_with_its_row():
    file = documents.set_cells(calculated(A3=1), {"A1": Formula("=UNIQUE(A3:A3)")})
    assert documents.cells(documents.delete_rows(file, "S", 1), "A1:A2") == [[None], [1]]


def test_a_blocked_spill_spills_once_the_obstacle_is_deleted():
    file = documents.set_cells(calculated(A2="x"), {"A1": Formula("=SEQUENCE(2)")})
    assert documents.cells(documents.delete_rows(file.data, "S", 2), "A1:A2") == [[1], [2]]


def test_rows_and_cells_without_names_move_too():
    names = {' r="1"': "", ' r="2"': "", ' r="A1"': "", ' r="B1"': "", ' r="A2"': ""}
    file = rewritten(calculated(A1=1, B1="=A2", A2=3), SHEET, names)
    edited = documents.insert_columns(documents.insert_rows(file, "S", 2), "S", "B")
    assert list(first_sheet(edited).values) == [(1, None, "=A3"), (None,) * 3, (3, None, None)]


def test_append_rows_goes_above_the_totals_of_a_table():
    edited = documents.append_rows(sales(with_cells(C7="below")), "T", [["d", 4], ["e", 5]])
    assert documents.cells(edited, "C7:D9") == [[5, 10], [15, None], ["below", None]]


@pytest.mark.parametrize("totals", [True, False])
def test_append_rows_moves_whole_rows_when_a_wider_table_is_in_the_way(totals):
    file = sales(with_table_below, totals=totals)
    edited = documents.append_rows(file, "T", [["n", 1]] * 4)
    assert documents.cells(edited, "B9:D9") == [["n", 1, 2]]
    assert first_sheet(edited).tables["U"].ref == "C13:F15"
    assert "whole rows of S were inserted at row 6" in edited.notes[0]


def test_a_total_beside_a_table_grows_with_it():
    edited = documents.append_rows(sales(with_cells(H3="=SUM(C3:C5)")), "T", [["d", 4]])
    assert documents.cells(edited, "H3") == [[10]]


def test_a_range_that_covers_a_column_grows_with_its_table_and_a_running_one_does_not():
    cells = {"H1": "=SUM(C3:C5)", "H2": "=SUM(C4:C5)", "G4": "=SUM(C$3:C4)", "G5": "=SUM(C$3:C5)"}
    edited = documents.append_rows(sales(with_cells(**cells), totals=False), "T", [["d", 4]])
    assert {name: first_sheet(edited)[name].value for name in cells} == {
        **cells,
        "H1": "=SUM(C3:C6)",
    }


def test_append_rows_goes_above_the_total_of_a_plain_list():
    file = calculated(A1="Item", B1="Qty", B2=1, B3=2, A4="Total", B4="=SUM(B2:B3)")
    edited = documents.append_rows(file, "S", [["c", 4]])
    assert documents.cells(edited, "A4:B5") == [["c", 4], ["Total", 7]]
    assert "went above it" in edited.notes[0]


def bill():
    items = {"A1": 1, "B1": "=A1*2", "A2": 2, "B2": "=A2*2"}
    return calculated(**items, B3="=SUM(B1:B2)", A4=0.5, B4="=B3*A4", B5="=SUM(B3:B4)")


def test_append_rows_goes_above_a_subtotal_with_formulas_that_were_written_for_that_place():
    edited = documents.append_rows(bill(), "S", [[3, Formula("=A3*2")], [4, Formula("=A4*2")]])
    assert documents.cells(edited, "B3:B7") == [[6], [8], [20], [10], [30]]


def test_append_rows_says_when_a_total_gets_nothing_from_the_new_rows():
    edited = documents.append_rows(bill(), "S", [[3]])
    assert documents.cells(edited, "A3:B4") == [[3, None], [None, 6]]
    assert "nothing to add to the total in column B" in edited.notes[1]


@pytest.mark.parametrize(
    ("row", "is_noted"), [(["Costs", "Amount"], False), (["Tax", Formula("=B4*0.2")], True)]
)
def test_what_is_meant_to_follow_a_total_stays_below_it(row, is_noted):
    file = calculated(A1="Item", B1="Qty", B2=1, B3=2, A4="Total", B4="=SUM(B2:B3)")
    edited = documents.append_rows(file, "S", [row])
    assert first_sheet(edited)["A5"].value == row[0]
    assert any("below the total at S!B4" in each for each in edited.notes) == is_noted


def invoice():
    return calculated(
        A1="{%tr for x in xs %}{{ x }}",
        B1="=A1/A2",
        A2="=SUM(A1:A1)",
        A3="{%tr for y in 'pq' %}{{ y }}",
        A4="{{ end }}",
    )


def test_a_total_under_a_repeated_row_covers_every_copy():
    filled = documents.fill(invoice(), {"xs": [1, 3], "end": "z"})
    rows = [[1, 0.25], [3, 0.75], [4, None], ["p", None], ["q", None], ["z", None]]
    assert documents.cells(filled, "S") == rows


def test_the_total_that_autosum_writes_under_one_row_covers_every_copy():
    template = calculated(A1="{%tr for x in xs %}{{ x }}", A2="=SUM(A1)")
    assert documents.cells(documents.fill(template, {"xs": [1, 3]}), "A3") == [[4]]


def test_a_loop_over_several_rows_is_refused_with_the_form_that_works():
    template = holding(A1="{%tr for x in xs %}", A2="{{ x }}", A3="{%tr endfor %}")
    with pytest.raises(InvalidValue, match="repeats only its own row"):
        documents.fill(template, {"xs": [1]})


def test_a_loop_of_no_items_leaves_its_total_whole():
    filled = documents.fill(invoice(), {"xs": [], "end": "z"})
    assert first_sheet(filled)["A2"].value == "=SUM(A1:A1)"
    assert documents.cells(filled, "A2") == [[0]]


def test_a_repeated_row_lengthens_its_table():
    template = documents.set_cells(sales(), {"B5": "{%tr for x in xs %}n", "C5": "{{ x }}"})
    filled = documents.fill(template, {"xs": [10, 20]})
    assert loaded(filled)["S"].tables["T"].ref == "B2:D7"
    assert documents.cells(filled, "C6:D7") == [[20, 40], [33, None]]


def test_real_workbooks_come_back_as_they_were(corpus):
    for name in ("comment-button", "ext-validations", "strict-workbook", "table-slicer"):
        original = edited = (corpus / f"{name}.xlsx").read_bytes()
        sheet = Book(open_package(original)).sheets[0]
        edited = documents.insert_columns(documents.insert_rows(edited, sheet, 1, 2), sheet, 1)
        assert changes(original, edited)
        edited = documents.delete_columns(documents.delete_rows(edited, sheet, 1, 2), sheet, 1)
        assert changes(original, edited) == []
