import json
import re

import pytest

from functions import Project
from helpers import apply, copy_project, execute, keys
from ontology import OntologyError
from pdfs import pdf

NAMES = """
    input_data sys os json re math random collections datetime timedelta date BytesIO pandas pd
    numpy np pptx Presentation openpyxl docx Document jinja2 PIL Image PILImage ontology_sdk
    FoundryClient client documents Contract ContractObjectSet
"""


def snippets(guide):
    return re.findall(r"```python\n(.*?)```", guide, re.DOTALL)


@pytest.mark.parametrize(
    ("code", "variable", "expected"),
    [
        ("print('a', 1)", None, "a 1\n"),
        ("x = 1", None, "Code executed successfully (no output)."),
        ("1 + 1", None, "Code executed successfully (no output)."),
        ("print('a'); x = 5", "x", "5"),
        ("x = {'d': date(2026, 1, 31)}", "x", '{\n  "d": "2026-01-31"\n}'),
        ("x = [np.int64(1), np.arange(1)]", "x", "[\n  1,\n  [\n    0\n  ]\n]"),
        (
            "x = {np.int64(1): np.bool_(True), date.min: 0}",
            "x",
            '{\n  "1": true,\n  "0001-01-01": 0\n}',
        ),
        ("x = 1", "y", "Error: variable 'y' was not defined by the executed code."),
        ("n = 2\ndef f(): return [n * i for i in (1, 2)]\nprint(f())", None, "[2, 4]\n"),
        ("print(Image is PILImage is PIL.Image, datetime.date is date)", None, "True True\n"),
    ],
)
def test_what_execute_code_returns(empty_shop, code, variable, expected):
    assert execute(empty_shop, code, return_variable=variable) == expected


def test_the_namespace_needs_no_imports(empty_shop):
    assert execute(empty_shop, f"print(set({NAMES.split()}) - set(globals()))") == "set()\n"


def test_a_json_object_as_input_is_taken_as_its_text(empty_shop):
    result = execute(empty_shop, "print(input_data)", input_data={"a": [1]})
    assert json.loads(result) == {"a": [1]}


def test_pandas_prints_all_columns(empty_shop):
    printed = execute(empty_shop, "print(pd.DataFrame({f'column{n}': [n] for n in range(60)}))")
    assert len(printed.splitlines()[0].split()) == 60


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("x = (1", r"x = \(1.*SyntaxError"),
        ("def f():\n    return 1 / 0\nf()", r"f\(\).*return 1 / 0.*ZeroDivisionError"),
        ("return 5", "return 5.*outside function"),
        ("sys.exit(0)", "SystemExit.*run to its end"),
        ("print(from_last_call)", "NameError.*share no state"),
        ("datetime.now()", r"datetime\.datetime\.now"),
        ("datetime(2026, 1, 1)", r"datetime\.datetime\(\.\.\.\)"),
        ("input()", "nobody to answer"),
        ("Document(client.ontology.objects.Contract.get('c-1').file)", "get_media_content"),
        ("from ontology_sdk.ontology.objects import Contrat", "Did you mean 'Contract'"),
        ("pd.DataFrame()['a']", "KeyError"),
        ("os._exit(3)", "exited with status 3"),
        ("import ctypes; ctypes.string_at(0)", "crashed on signal 11"),
    ],
)
def test_a_failure_shows_the_users_lines_and_the_mend(shop, code, shown):
    result = execute(shop, code)
    assert result.startswith("Execution error:\n")
    assert re.search(shown, result, re.DOTALL)
    assert set(re.findall(r'File "(.*?)"', result)) <= {"<code>"}


@pytest.mark.parametrize("failure", ["1 / 0", "os._exit(1)"])
def test_a_failure_still_shows_what_was_printed(empty_shop, failure):
    assert execute(empty_shop, f"print('got', 'here', end='')\n{failure}").endswith("got here")


def test_execute_code_discards_edits(shop):
    execute(shop, "edits = client.ontology.edits(); edits.objects.Contract.delete('c-1')")
    assert shop.client.ontology.objects.Contract.get("c-1") is not None


@pytest.mark.parametrize("code", ["x = 1", "edits = client.ontology.edits().get_edits()"])
def test_a_missing_container_says_how_to_mend_it(shop, code):
    with pytest.raises(OntologyError, match=r"edits = client\.ontology\.edits\(\)"):
        shop.apply("execute_code_with_edits", {"code": code})


def test_a_container_made_inside_a_loop_is_refused(shop):
    code = """
        for contract in objects.Contract:
            edits = client.ontology.edits()
            edits.objects.Contract.delete(contract)
    """
    with pytest.raises(OntologyError, match=r"2 edits .*outside any loop"):
        apply(shop, code)
    assert len(keys(shop.client.ontology.objects.Contract)) == 3


def test_the_guide_describes_the_live_schema(empty_shop):
    guide = empty_shop.call("get_code_executor_docs")
    for fact in (
        "An agreement with a customer.",
        "`margin: Decimal | None`",
        "move(",
        "60 seconds",
    ):
        assert fact in guide


@pytest.mark.parametrize(
    ("topic", "least"), [(None, 8), ("workbooks", 2), ("word", 3), ("slides", 2), ("pdf", 2)]
)
def test_every_snippet_of_the_guide_runs_and_applies(demo_folder, topic, least):
    with Project.open(demo_folder) as project:
        found = snippets(project.call("get_code_executor_docs", {"topic": topic}))
        assert len(found) >= least
        for code in found:
            assert not execute(project, code).startswith("Execution error"), code
            if "edits()" in code:
                assert project.apply("execute_code_with_edits", {"code": code}).warnings == []


def test_the_guides_recipes_fill_stamp_and_redact_a_rotated_pdf(empty_shop):
    recipes = snippets(empty_shop.call("get_code_executor_docs", {"topic": "pdf"}))[1]
    use = f"""
form = opened({pdf("Account 1234", field="Ann", rotation=90)!r})
fill(form, {{"a": "Zoë"}})
filled = saved(form)
print(documents.form_fields(filled))
stamp(form[0], paid, left=20, top=20, width=100)
print(documents.diff(filled, saved(form)).changes[0])
scan = redacted(filled, ["1234", "Zoë"])
page = opened(scan)[0]
digits = page.render().to_pil().crop((660, 98, 668, 120))
print(page.get_textpage().count_chars(), np.max(digits) < 30)
"""
    assert execute(empty_shop, recipes + use).splitlines() == [
        "{'a': 'Zoë'}",
        "page 1: looks different at the top left",
        "0 True",
    ]


def test_the_guide_and_its_topics_are_short(empty_shop):
    guide = empty_shop.call("get_code_executor_docs")
    without_schema = re.sub(r"## Object types.*?(?=\n## )", "", guide, flags=re.DOTALL)
    assert len(without_schema.split()) < 1800
    for topic in ("workbooks", "word", "slides", "pdf"):
        assert f'"{topic}"' in guide
        assert (
            len(empty_shop.call("get_code_executor_docs", {"topic": topic.title()}).split()) < 900
        )


def test_an_unknown_topic_lists_those_that_exist(empty_shop):
    with pytest.raises(OntologyError, match=r"no topic 'excel'.*workbooks"):
        empty_shop.call("get_code_executor_docs", {"topic": "excel"})


def test_a_type_wins_over_a_library_name_and_the_guide_says_so(make_project):
    project = make_project("""
        class Document(ObjectType):
            id: Mapped[int] = mapped_column(primary_key=True)
            scan: Mapped[Media]
    """)
    guide = project.call("get_code_executor_docs")
    assert "`Document` is the object type" in guide
    assert execute(project, "print(Document.api_name())") == "Document\n"
    assert not [code for code in snippets(guide) if "Execution error" in execute(project, code)]


def test_the_guide_of_a_large_ontology_stays_short(make_project):
    columns = "".join(f"; property_{n}: Mapped[str]" for n in range(30))
    key = "id: Mapped[int] = mapped_column(primary_key=True)"
    project = make_project("\n".join(f"class T{n}(ObjectType): {key}{columns}" for n in range(30)))
    guide = project.call("get_code_executor_docs")
    assert len(guide) < 10_000
    assert "property_29: str" in execute(project, snippets(guide)[0])


def test_a_users_own_version_of_the_three_tools(tmp_path):
    with Project.open(copy_project("own_tools", tmp_path)) as project:
        assert project.call("get_code_executor_docs") == "My own guide."
        assert (
            execute(project, "print(input_data, NoteObjectSet.__name__)")
            == "mine: None NoteObjectSet\n"
        )
        assert apply(project, "edits.objects.Note.create('n')").status == "applied"
        assert keys(project.client.ontology.objects.Note) == ["n"]
        assert project.run("execute_code", {"code": "1 / 0"}).failed
        with pytest.raises(OntologyError, match=r"RuntimeError: Please define edits\."):
            project.apply("execute_code_with_edits", {"code": "pass"})
