"""`on_loss = "repair"`: a workbook that code saves with openpyxl gets back what openpyxl drops."""

import textwrap
from io import BytesIO

import docx
import openpyxl
import pytest
import xlsxwriter
from PIL import Image

from checked import zipped
from functions import Project, documents
from functions.actions.operations import CallAction
from functions.actions.submission import SubmitOptions
from functions.loading.config import read_config
from helpers import apply, command, editing, empty, preview, store_edits, write_project
from office_files import contract, ledger, parts, rewritten
from ontology.errors import InvalidEdits, Refused
from rich_files import agreement

OBJECTS = """
    class Report(ObjectType):
        id: Mapped[str] = mapped_column(primary_key=True)
        file: Mapped[Media | None]
        copy: Mapped[Media | None]
        __access__ = [Grant("clerk", where=lambda report, user: report.id != "secret")]
"""
TOOLS = """
    from io import BytesIO
    import openpyxl
    from objects import Report

    def _counted(report):
        workbook = openpyxl.load_workbook(report.file.get_media_content())
        workbook["Data"]["B3"] = 21
        workbook.save(buffer := BytesIO())
        client = FoundryClient()
        edits = client.ontology.edits()
        upload = client.ontology.media.upload_media(buffer.getvalue(), "stock.xlsx")
        edits.objects.Report.edit(report).file = upload
        return edits.get_edits()

    @function(edits=[Report])
    def count(report: Report) -> list[OntologyEdit]:
        return _counted(report)

    @function(edits=[Report])
    def count_in_host(report: Report) -> list[OntologyEdit]:
        return _counted(report)

    @function(edits=[Report])
    def count_plainly(report: Report) -> list[OntologyEdit]:
        return _counted(report)
"""
SETTINGS = """
    [functions.count_in_host]
    sandbox = false
    [actions.count]
    on_loss = "repair"
    [actions.count_in_host]
    on_loss = "repair"
    [actions.execute_code_with_edits]
    on_loss = "repair"
    [users.ana]
    roles = ["clerk"]
"""
PRELUDE = """
def load(key="a", **options):
    return openpyxl.load_workbook(objects.Report.get(key).file.get_media_content(), **options)

def saved(workbook):
    workbook.save(buffer := BytesIO())
    return buffer.getvalue()

def store(data, key="a", name="file", filename="stock.xlsx"):
    upload = client.ontology.media.upload_media(data, filename)
    setattr(edits.objects.Report.edit(key), name, upload)
"""
COUNT = "workbook = load(); workbook['Data']['B3'] = 21\n"
LEDGER = ledger()
MICROSOFT = "http://schemas.microsoft.com/office"
PROPOSE = SubmitOptions(propose=True)

pytestmark = pytest.mark.filterwarnings("ignore:Sparkline Group extension is not supported")


@pytest.fixture(scope="module")
def empty_project(tmp_path_factory):
    folder = write_project(tmp_path_factory.mktemp("repair"), OBJECTS, TOOLS, SETTINGS)
    with Project.open(folder) as project:
        yield project


@pytest.fixture
def project(empty_project):
    stock(empty_project, a=LEDGER)
    return empty_project


def stock(project, filename="stock.xlsx", **files):
    def create(client, edits):
        for key, data in files.items():
            edits.objects.Report.create(
                key, file=client.ontology.media.upload_media(data, filename)
            )

    empty(project)
    store_edits(project, create)


def code(text):
    return PRELUDE + textwrap.dedent(text)


def stored(project, key="a", name="file"):
    report = project.client.ontology.objects.Report.get(key)
    return getattr(report, name).get_media_content().getvalue()


def everything_in(data):
    return b"".join(parts(data).values())


def assert_repaired(data):
    """Check for the ledger's shape and sparkline, and for the results that follow from B3 = 21."""
    assert b"A shape" in everything_in(data)
    assert b"sparkline" in everything_in(data)
    results = openpyxl.load_workbook(BytesIO(data), data_only=True)
    assert results["Data"]["C3"].value == 42
    assert [row[0].value for row in results["Sums"].rows] == [62, 63, 7]


def test_the_plan_stores_the_repaired_workbook_and_lists_what_was_restored(project):
    plan = preview(project, code(COUNT + "store(saved(workbook))"))
    [diff] = plan.diffs
    assert [(x.address, x.after) for x in diff.changes if x.kind != "result"] == [("Data!B3", "21")]
    assert diff.losses == []
    warning = plan.warnings[0]
    assert [x for x in ("Restored", "1 shape", "1 sparkline") if x not in warning] == []

    receipt = project.commit(plan)
    assert_repaired(stored(project))
    assert stored(project) == plan.uploads[0].read()
    assert warning in project.entry(receipt.id).warnings
    assert "Restored" in command("-C", project.folder, "log", receipt.id).stdout
    project.undo(receipt.id)
    assert stored(project) == LEDGER


WAYS = {
    "a temporary file": """
        open("in.xlsx", "wb").write(objects.Report.get("a").file.get_media_content().read())
        workbook = openpyxl.load_workbook("in.xlsx")
        workbook["Data"]["B3"] = 21
        workbook.save("out.xlsx")
        os.remove("in.xlsx")
        store(open("out.xlsx", "rb").read())
    """,
    "pandas": """
        buffer = objects.Report.get("a").file.get_media_content()
        with pd.ExcelWriter(buffer, "openpyxl", mode="a", if_sheet_exists="overlay") as writer:
            options = dict(sheet_name="Data", startrow=2, startcol=1, header=False, index=False)
            pd.DataFrame([[21]]).to_excel(writer, **options)
        store(buffer.getvalue())
    """,
    "saved twice": """
        workbook = openpyxl.load_workbook(BytesIO(saved(load())))
        workbook["Data"]["B3"] = 21
        store(saved(workbook))
    """,
    "then a helper": """
        workbook = load()
        workbook["Data"]["A2"] = "Oolong"
        edits.objects.Report.edit("a").file = documents.set_cells(saved(workbook), {"Data!B3": 21})
    """,
    "after a helper": """
        first = documents.set_cells(objects.Report.get("a").file, {"Data!B3": 21})
        store(saved(openpyxl.load_workbook(BytesIO(first.data))))
    """,
}


@pytest.mark.parametrize("way", WAYS)
def test_the_origin_is_followed_however_the_workbook_is_loaded_and_saved(project, way):
    receipt = apply(project, code(WAYS[way]))
    assert_repaired(stored(project))
    assert [each for each in receipt.warnings if "never assigned" in each] == []


def test_a_workbook_is_repaired_in_any_property_and_under_any_name(project):
    text = """
        store(saved(workbook), name="copy", filename="other.xlsx")
        upload = client.ontology.media.upload_media(saved(workbook), "new.xlsx")
        edits.objects.Report.create("new", file=upload.get_media_reference())
    """
    receipt = apply(project, code(COUNT + textwrap.dedent(text)))
    assert_repaired(stored(project, name="copy"))
    assert_repaired(stored(project, "new"))
    assert stored(project) == LEDGER
    assert [each.is_new for each in receipt.diffs] == [False, False]


def test_workbooks_that_openpyxl_saves_alike_each_get_back_their_own(project):
    shapes = {key: f"Shape of {key}" for key in "abc"}
    drawing = "xl/drawings/drawing1.xml"
    stock(project, **{k: rewritten(LEDGER, drawing, {"A shape": v}) for k, v in shapes.items()})
    text = """
        workbooks = {key: load(key) for key in "abc"}
        for workbook in workbooks.values():
            workbook["Data"]["B3"] = 21
        for key, data in {key: saved(each) for key, each in workbooks.items()}.items():
            store(data, key)
    """
    apply(project, code(text))
    for key, shape in shapes.items():
        assert shape.encode() in parts(stored(project, key))[drawing]


def test_every_path_stores_the_bytes_that_were_previewed(project):
    [previewed] = project.preview("count", {"report": "a"}).uploads
    assert_repaired(previewed.read())

    def approved():
        proposal = project.as_user("ana").submit(CallAction("count", [{"report": "a"}]), PROPOSE)
        assert "Restored" in proposal.warnings[0]
        project.approve(proposal.id)

    for path in (
        lambda: project.apply("count", {"report": "a"}),
        lambda: project.apply("count_in_host", {"report": "a"}),
        lambda: project.apply_each("count", "report", project.client.ontology.objects.Report),
        approved,
    ):
        stock(project, a=LEDGER)
        path()
        assert stored(project) == previewed.read()


def test_a_dry_run_tells_of_the_repair(project):
    said = "\n".join(
        project.run("execute_code", editing(code(COUNT + "store(saved(workbook))"))).notices
    )
    assert "Restored" in said
    assert "would fail" not in said


def test_an_action_without_the_setting_only_warns(project):
    receipt = project.apply("count_plainly", {"report": "a"})
    assert "drops" in receipt.warnings[0]
    assert b"A shape" not in everything_in(stored(project))


FRESH = """
    original, workbook = load(), openpyxl.Workbook()
    workbook.remove(workbook.active)
    for sheet in original:
        copy = workbook.create_sheet(sheet.title)
        for row in sheet.values:
            copy.append(row)
"""


BESIDE = "store(saved(workbook), name='copy', filename='extract.xlsx')"


@pytest.mark.parametrize(
    "storing",
    [
        "store(saved(workbook))",
        "store(saved(workbook), name='copy')",
        BESIDE + "; edits.objects.Report.edit('a').file = None",
    ],
    ids=["in its place", "under its name", "while it is deleted"],
)
def test_a_fresh_workbook_that_succeeds_the_original_is_refused(project, storing):
    with pytest.raises(Refused, match=r'drops.*under another name.*on_loss = "repair"'):
        apply(project, code(FRESH) + storing)


def test_a_fresh_workbook_is_stored_beside_the_original_as_it_was_saved(project):
    plan = preview(project, code(FRESH) + BESIDE)
    assert "drops" in plan.warnings[0]
    project.commit(plan)
    assert b"A shape" not in everything_in(stored(project, name="copy"))
    assert "xl/charts/chart1.xml" not in parts(stored(project, name="copy"))
    assert stored(project) == LEDGER


def salaries():
    with xlsxwriter.Workbook(buffer := BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet("Pay")
        sheet.write_column("A1", ["Ingrid", "Osvaldo"])
        sheet.write_column("B1", [71234, 65432])
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"categories": "=Pay!$A$1:$A$2", "values": "=Pay!$B$1:$B$2"})
        book.add_worksheet("Chart").insert_chart("A1", chart)
        book.get_worksheet_by_name("Chart").insert_textbox("K1", "Osvaldo")
    return buffer.getvalue()


def test_what_the_code_removed_comes_back_in_no_string_table_or_cache(project):
    stock(project, a=salaries())
    apply(project, code("w = load(); w['Pay']['A1'] = 'X'; w['Pay']['B1'] = None; store(saved(w))"))
    assert b"Ingrid" not in everything_in(stored(project))
    assert b"71234" not in everything_in(stored(project))
    assert b"65432" in parts(stored(project))["xl/charts/chart1.xml"]


def test_a_repair_that_would_bring_a_removed_value_back_fails(project):
    stock(project, a=salaries())
    with pytest.raises(
        Refused, match=r"could not be repaired.*drawing1.xml holds values"
    ) as caught:
        apply(project, code("w = load(); w['Pay']['A2'] = 'X'; store(saved(w))"))
    assert "Osvaldo" not in str(caught.value)


def test_a_linked_shape_or_an_index_that_equals_an_overwritten_value_stops_no_repair(project):
    with xlsxwriter.Workbook(buffer := BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", [0, "Ingrid"])
        sheet.insert_textbox("E1", "Ingrid", {"textlink": "=$A$2"})
        sheet.write_dynamic_array_formula("C1", "=_xlfn.UNIQUE(A1)", None, 0)  # Its index is 0.
    stock(project, a=buffer.getvalue())
    apply(project, code("w = load(); w.active['A1'] = 3; w.active['A2'] = 'X'; store(saved(w))"))
    assert b"Ingrid" not in everything_in(stored(project))
    assert b'textlink="$A$2"' in everything_in(stored(project))


def test_a_picture_that_the_code_cleared_from_a_cell_does_not_come_back(project):
    Image.new("RGB", (4, 4)).save(picture := BytesIO(), "png")
    with xlsxwriter.Workbook(buffer := BytesIO(), {"in_memory": True}) as book:
        book.add_worksheet().embed_image("A1", "face.png", {"image_data": picture})
    stock(project, a=buffer.getvalue())
    with pytest.raises(Refused, match=r"could not be repaired.*richValueRel.xml may hold"):
        apply(project, code("w = load(); w.active['A1'] = None; store(saved(w))"))
    apply(project, code("w = load(); w.active['B1'] = 1; store(saved(w))"))
    assert picture.getvalue() in parts(stored(project)).values()


def discussed():
    """Return a workbook with a threaded comment by Ingrid in A1, and one by Osvaldo in A2."""
    people = threads = ""
    with xlsxwriter.Workbook(buffer := BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for row, name in enumerate(["Ingrid", "Osvaldo"], 1):
            id = f"{{00000000-0000-0000-0000-00000000000{row}}}"
            sheet.write_comment(f"A{row}", "Why?", {"author": f"tc={id}"})
            people += f'<person displayName="{name}" id="{id}"/>'
            threads += f'<threadedComment ref="A{row}" personId="{id}" id="{id}"/>'
    file = buffer.getvalue()
    for owner, type, root, content in [
        ("xl/_rels/workbook.xml.rels", "person", "personList", people),
        ("xl/worksheets/_rels/sheet1.xml.rels", "threadedComment", "ThreadedComments", threads),
    ]:
        url = f"{MICROSOFT}/2017/10/relationships/{type}"
        link = f'<Relationship Id="rId9" Type="{url}" Target="/xl/{type}.xml"/></Relationships>'
        xml = f'<{root} xmlns="{MICROSOFT}/spreadsheetml/2018/threadedcomments">{content}</{root}>'
        linked = rewritten(file, owner, {"</Relationships>": link})
        file = zipped([*parts(linked).items(), (f"xl/{type}.xml", xml)])
    return file


def test_a_person_whose_comments_the_code_deleted_does_not_come_back(project):
    stock(project, a=discussed())
    apply(project, code("w = load(); w.active['A1'].comment = None; store(saved(w))"))
    assert b"Ingrid" not in everything_in(stored(project))
    assert b"Osvaldo" in everything_in(stored(project))


def test_results_that_were_loaded_in_place_of_formulas_are_refused_with_the_reason(project):
    with pytest.raises(Refused, match=r"drops.*formula.*could not be repaired.*data_only=True"):
        apply(project, code("store(saved(load(data_only=True)))"))


def test_a_refusal_for_damage_also_says_why_the_repair_failed(project):
    with xlsxwriter.Workbook(buffer := BytesIO()) as workbook:
        columns = [{"header": "Qty", "total_function": "sum", "total_value": 5}]
        table = {"columns": columns, "data": [[5]], "total_row": True}
        workbook.add_worksheet().add_table("A1:A3", table)
    stock(project, a=buffer.getvalue())
    with pytest.raises(InvalidEdits, match=r"totalsRowFunction.*data_only=True"):
        apply(project, code("store(saved(load(data_only=True)))"))


def test_a_workbook_that_is_not_repaired_and_loses_nothing_is_stored_with_a_warning(project):
    workbook = openpyxl.Workbook()
    workbook.save(buffer := BytesIO())
    stock(project, a=buffer.getvalue())
    text = "w = load(); w.active['A1'] = 1; store(saved(w), filename='stock.xltx')"
    plan = preview(project, code(text))
    assert any("could not be repaired" in each and "stock.xlsx" in each for each in plan.warnings)


@pytest.mark.parametrize(
    "text",
    [
        "w = load(); w['Data'].unmerge_cells('H1:I1'); w['Sums']['A3'] = 7; store(saved(w))",
        "r = edits.objects.Report.edit('a'); r.file = documents.delete_sheet(r.file, 'Sums')",
    ],
    ids=["with openpyxl", "with a helper"],
)
def test_what_the_code_deletes_on_purpose_gives_only_a_warning(project, text):
    call = CallAction("execute_code_with_edits", [editing(code(text))])
    receipt = project.approve(project.as_user("ana").submit(call, PROPOSE).id)
    assert receipt.status == "applied"
    assert any("drops" in each for each in receipt.warnings)
    assert b"A shape" in everything_in(stored(project))


def test_a_loss_in_another_format_is_refused(project):
    stock(project, "terms.docx", a=contract())
    text = """
        document = Document(objects.Report.get("a").file.get_media_content())
        document.element.body.clear()
        store(saved(document), filename="terms.docx")
    """
    with pytest.raises(Refused, match=r'drops.*on_loss = "repair"'):
        apply(project, code(text))


REVIEWED = """
old = objects.Report.get("a").file

def without_comments(file):
    return documents.delete(file, documents.comments(file))

def by_python_docx(data, change=lambda document: None):
    document = Document(BytesIO(data))
    document.core_properties.author = ""
    change(document)
    return saved(document)

edits.objects.Report.edit("a").file = client.ontology.media.upload_media({}, "terms.docx")
"""


@pytest.fixture
def reviewed(project):
    stock(project, "terms.docx", a=documents.add_comment(contract(), "paragraph 1", "Why?").data)
    return project


@pytest.mark.parametrize(
    "edit",
    [
        "without_comments(old).data",
        "by_python_docx(without_comments(old).data)",
        "without_comments(by_python_docx(old.get_media_content().read())).data",
    ],
)
def test_what_a_helper_removes_from_a_document_is_only_a_warning(reviewed, edit):
    receipt = apply(reviewed, code(REVIEWED.format(edit)))
    assert any("drops 1 comment" in each for each in receipt.warnings)
    assert documents.comments(stored(reviewed)) == []


def test_a_new_file_that_joins_others_is_not_refused_for_what_it_leaves_of_them(project):
    cover = docx.Document()
    cover.add_paragraph("Board pack")
    cover.save(saved := BytesIO())
    stock(project, "part.docx", a=saved.getvalue(), b=agreement())
    text = """
        cover, annex = (objects.Report.get(key).file for key in "ab")
        joined = documents.insert_document(documents.replace(cover, {"Board": "Staff"}), annex)
        joined = documents.delete(joined, "table 1")
        edits.objects.Report.create("c", file=joined.named("pack.docx"))
    """
    assert any("drops" in each for each in apply(project, code(text)).warnings)


def test_a_joined_file_is_compared_with_the_one_that_it_started_from(project):
    stock(project, "part.docx", a=contract(), b=agreement())
    text = """
        cover, annex = (objects.Report.get(key).file for key in "ab")
        joined = documents.insert_document(cover, annex)
        edits.objects.Report.create("c", file=joined.named("pack.docx"))
    """
    [diff] = preview(project, code(text)).diffs
    assert diff.derived_from == project.client.ontology.objects.Report.get("a").file.rid


def test_an_accident_beside_a_meant_loss_is_still_refused(reviewed):
    edit = "by_python_docx(without_comments(old).data, lambda each: each.element.body.clear())"
    with pytest.raises(Refused, match="If it is meant, remove those with the helpers"):
        apply(reviewed, code(REVIEWED.format(edit)))


def test_an_origin_that_the_run_did_not_read_is_ignored(project):
    stock(project, secret=LEDGER)
    store_edits(project, lambda _, edits: edits.objects.Report.create("mine"))
    digest = project.client.ontology.objects.Report.get("secret").file.file.sha256
    text = f"""
        from functions.documents.results.origins import Origin
        workbook = openpyxl.Workbook()
        workbook._ontofn_origin = Origin({digest!r}, {digest!r})
        store(data := saved(workbook), "mine")
        print(len(data))
    """
    receipt = apply(project.as_user("ana"), code(text))
    assert len(stored(project, "mine")) == int(receipt.output)
    assert b"A shape" not in everything_in(stored(project, "mine"))


def test_the_diff_with_an_original_is_hidden_from_those_who_may_not_read_it(project):
    stock(project, secret=LEDGER)
    store_edits(project, lambda _, edits: edits.objects.Report.create("mine"))
    receipt = apply(
        project, code("w = load('secret'); w['Data']['B3'] = 21; store(saved(w), 'mine')")
    )
    assert receipt.diffs[0].derived_from
    seen = project.as_user("ana").entry(receipt.id)
    assert not seen.diffs
    assert not seen.warnings


@pytest.mark.parametrize("options", [[], ["--demo"], ["--from", "items.csv"]], ids=str)
def test_a_new_project_has_the_setting(tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "items.csv").write_text("id,name\n1,Tea\n")
    assert command("init", "new", *options).exit_code == 0
    assert read_config(tmp_path / "new").actions["execute_code_with_edits"].on_loss == "repair"


@pytest.mark.parametrize("edit", ["['Sums']['B1'] = '=1+1'", "['Sums'].insert_rows(1)"])
def test_the_restored_results_are_not_given_a_number(project, edit):
    plan = preview(project, code(f"workbook = load(); workbook{edit}; store(saved(workbook))"))
    note = plan.diffs[0].notes[0]
    assert note.startswith("Restored what openpyxl's save lacked: the results of formulas, ")
    assert "formula result" not in note


def test_a_reference_that_a_deletion_breaks_is_one_warning(project):
    def deleting_the_inputs(link):
        with xlsxwriter.Workbook(buffer := BytesIO()) as book:
            book.add_worksheet("In").write("A1", 1)
            out = book.add_worksheet("Out")
            out.write("A1", "=In!A1", None, 1)
            book.define_name("Rate", "=In!$A$1")
            (chart := book.add_chart({"type": "bar"})).add_series({"values": "=In!$A$1:$A$2"})
            out.insert_chart("D2", chart)
            if link:
                out.write_url("A3", link)
        stock(project, a=buffer.getvalue())
        text = "store(documents.delete_sheet(objects.Report.get('a').file, 'In').data)"
        plan = preview(project, code(f"from functions import documents\n{text}"))
        return [each for each in plan.warnings if "#REF!" in each]

    cell, name, chart = deleting_the_inputs(None)
    assert ("Out!A1" in cell, "'Rate'" in name, "'Chart 1'" in chart) == (True, True, True)
    # Only the helper's note tells of a link.
    assert any("a link on Out" in each for each in deleting_the_inputs("internal:In!A1"))
