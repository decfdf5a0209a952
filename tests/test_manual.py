"""The manual agrees with the code."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from functions.cli import main
from functions.loading.config import Config, Limits
from helpers import ROOT
from preloading import preloaded_ontofn, preloaded_python

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text() for page in PAGES)
FENCE = re.compile(r"^```(\w+)(?: (\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)
# The Python of these pages runs in a new interpreter. That of the others is spared its imports.
COLD_PAGES = ["tutorial.md", "documents.md"]


def command_for(language, text, page):
    if language == "bash":
        return ["bash", "-ec", text]
    return [sys.executable, "-c", text] if page.name in COLD_PAGES else preloaded_python(text)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_snippets_of_a_page_run(page, tmp_path, demo_folder):
    """In order, in a demo project. A fence that names a file is written to it instead.

    `python` and `bash` fences are run. `sh` is for commands that install or never end.
    """
    shutil.copytree(demo_folder, tmp_path, dirs_exist_ok=True)
    folders = [Path(preloaded_ontofn()).parent, Path(sys.executable).parent, os.environ["PATH"]]
    path = os.pathsep.join(map(str, folders))
    for language, filename, text in FENCE.findall(page.read_text()):
        if filename:
            (tmp_path / filename).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / filename).write_text(text)
        elif language in ("python", "bash"):
            command = command_for(language, text, page)
            result = subprocess.run(
                command, cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True
            )
            assert result.returncode == 0, f"{text}\n{result.stderr.decode()}"
        elif language == "toml":
            Config.model_validate({"modules": []} | tomllib.loads(text))


def test_every_command_option_and_setting_is_documented():
    names = [f"ontofn {name}" for name in main.commands]
    names += [o for each in main.commands.values() for p in each.params for o in p.opts if "-" in o]
    names += [*Config.model_fields, *Limits.model_fields]
    assert [name for name in names if name not in MANUAL] == []


def test_links_between_pages_lead_somewhere():
    links = [(p, to) for p in PAGES for to in re.findall(r"\]\((?!http)([^)#]+)", p.read_text())]
    assert links
    assert [to for page, to in links if not (page.parent / to).exists()] == []
