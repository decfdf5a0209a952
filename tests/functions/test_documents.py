from io import BytesIO

import pytest

from functions import Project, documents
from helpers import apply, copy_project
from ontofn_demo import office
from ontology import OntologyError


@pytest.mark.parametrize(
    ("draw", "line"),
    [
        (office.deck, "Sencha grew fastest"),
        (office.letter, "Yours faithfully, The Harbour Tea sales team"),
        (office.workbook, "Assam\t4200\t4650\t=C3/B3-1"),
    ],
)
def test_text_of_each_format(draw, line):
    assert line in documents.text(draw()).splitlines()
    assert documents.text(BytesIO(draw())) == documents.text(draw())


def test_text_refuses_what_is_no_office_file():
    with pytest.raises(OntologyError, match=r"not a \.pptx, \.xlsx or \.docx"):
        documents.text(office.image())


@pytest.mark.filterwarnings("ignore::UserWarning:openpyxl")
@pytest.mark.parametrize("suffix", ["pptx", "xlsx", "docx"])
def test_the_guides_recipes_run_on_real_files(corpus, tmp_path, suffix):
    paths = [path for path in corpus.glob(f"*.{suffix}") if "strict" not in path.name]
    assert paths
    with Project.open(copy_project("shop", tmp_path)) as project:
        apply(project, "edits.objects.Contract.create('c', region='EU')")
        guide = project.call("get_code_executor_docs")
        [recipe] = [part for part in guide.split("```") if f'endswith(".{suffix}")' in part]
        for path in paths:
            file = project.client.ontology.media.upload_media(path.read_bytes(), path.name)
            project.apply("attach", {"contract": "c", "file": file})
            [change] = apply(project, recipe.removeprefix("python")).changes
            assert len(documents.text(change.after["file"])) >= len(documents.text(file)), path
