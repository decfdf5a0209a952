"""What the renderer may read of the paths that LibreOffice's installation links to.

The installation here is a stand-in whose library is a link to a text file. The dynamic loader's
complaint then tells whether the confined renderer could read that file.
"""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import docx
import pytest

from functions import documents
from functions.execution.host.libreoffice import find_installation
from helpers import command, write_project
from ontology import OntologyError

WAS_READ = "file too short"
WAS_DENIED = "Permission denied"


@pytest.fixture
def office(tmp_path, monkeypatch):
    program = tmp_path / "office/program"
    program.mkdir(parents=True)
    (program / "soffice").touch(0o755)
    monkeypatch.setenv("PATH", f"{program}{os.pathsep}{os.environ['PATH']}")
    # The cache stays where it is, or `doctor` would compile the calculation engine again.
    monkeypatch.setenv("XDG_CACHE_HOME", os.getenv("XDG_CACHE_HOME", str(Path.home() / ".cache")))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    return program.parent


def public_file(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.parent.chmod(0o755)
    path.write_text("text")
    path.chmod(0o644)
    return path


def rendering_failure(tmp_path):
    docx.Document().save(blank := tmp_path / "blank.docx")
    with ThreadPoolExecutor(1) as thread:  # This thread's converter may have the real LibreOffice.
        failure = thread.submit(documents.render, blank.read_bytes()).exception()
    assert isinstance(failure, OntologyError)
    return str(failure)


def test_the_renderer_reads_what_a_link_leads_to(office, tmp_path):
    (office / "program/libmergedlo.so").symlink_to(public_file(tmp_path / "spool/library"))
    assert WAS_READ in rendering_failure(tmp_path)


def test_a_link_does_not_open_a_project(office, tmp_path):
    project = write_project(tmp_path / "project")
    (office / "program/libmergedlo.so").symlink_to(public_file(project / "data/library"))
    (office / "everything").symlink_to("/")
    assert WAS_DENIED in rendering_failure(tmp_path)


def test_links_are_followed_through_linked_folders_and_loops(office, tmp_path):
    (office / "program/libmergedlo.so").touch()
    cache = public_file(tmp_path / "spool/cache/stamp").parent
    settings = public_file(tmp_path / "etc/settings")
    (office / "cache").symlink_to(cache)
    (office / "dangling").symlink_to(tmp_path / "nothing")
    (office / "loop").symlink_to(office / "loop")
    (cache / "settings").symlink_to(settings)
    (cache / "back").symlink_to(office)
    assert find_installation().link_targets([]).granted == [cache, settings]


def test_broad_and_private_targets_are_refused(office, tmp_path):
    (office / "program/libmergedlo.so").touch()
    database = public_file(tmp_path / "data/ontofn.db")
    secret = public_file(tmp_path / "keys/secret")
    secret.chmod(0o600)
    anybodys = public_file(tmp_path / "drop/file").parent
    anybodys.chmod(0o777)
    projects = write_project(tmp_path / "projects/one").parent
    letter = public_file(tmp_path / "home/letter")
    targets = [Path("/"), Path("/usr/share"), database.parent, secret, anybodys, projects, letter]
    for number, target in enumerate(targets):
        (office / f"link-{number}").symlink_to(target)
    found = find_installation().link_targets([database])
    assert found.granted == []
    assert sorted(found.refused) == sorted(targets)


def test_a_wrapper_script_is_not_taken_for_an_installation(office, tmp_path):
    assert "not beside the `soffice` command" in rendering_failure(tmp_path)


def test_doctor_fails_when_a_page_cannot_be_drawn(office, tmp_path):
    media = public_file(tmp_path / "media/library")
    project = write_project(tmp_path / "project", settings='media = "../media"')
    (office / "program/libmergedlo.so").symlink_to(media)
    result = command("-C", project, "--json", "doctor")
    [finding] = [each for each in json.loads(result.stdout) if each["subject"] == "LibreOffice"]
    assert result.exit_code == 1
    assert finding["status"] == "failed"
    assert WAS_DENIED in finding["detail"]
    assert f"links to {media}" in finding["detail"]
