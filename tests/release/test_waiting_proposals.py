"""A proposal that the release left waiting is compared anew, both to show it and to approve it."""

import hashlib
import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import httpx
import pytest

from functions import Project
from helpers import command
from office_files import rewritten
from ontology import InvalidEdits, Media
from ontology.media import File, UploadSource
from serving import OWN, served

HERE = Path(__file__).parent
STORED = HERE / "format-1"
IDS = json.loads((STORED / "sqlite.json").read_text())["ids"]
WAITING = IDS["waiting"]
TERMS = (STORED / "terms.docx").read_bytes()
# The release's diff of this is the one that it stored: "30" becomes "45".
HIDDEN = {"30": "45", "<w:t>": "<w:rPr><w:vanish/></w:rPr><w:t>"}
DAMAGED = {"30": "45", "</w:body>": ""}


def stored_project(folder, replacements):
    """Copy the pinned project, and put another edit of the file into its waiting proposal."""
    shutil.copytree(HERE / "project", folder, dirs_exist_ok=True)
    shutil.copy(STORED / "database.sqlite", folder / "ontofn.db")
    content = rewritten(TERMS, "word/document.xml", replacements)
    digest = hashlib.sha256(content).hexdigest()
    with closing(sqlite3.connect(folder / "ontofn.db")) as database, database:
        plan = plan_in(database, WAITING)
        [[source, file]] = plan["uploads"]
        file |= {"sha256": digest, "size_bytes": len(content)}
        plan["changes"][0][4]["file"] = Media(UploadSource(**source), File(**file)).rid
        store_plan(database, WAITING, plan)
        blob = "INSERT INTO ontofn_blobs (sha256, size_bytes, content) VALUES (?, ?, ?)"
        database.execute(blob, [digest, len(content), content])
    return folder


def plan_in(database, id):
    [[plan]] = database.execute("SELECT plan FROM ontofn_proposals WHERE id = ?", [id])
    return json.loads(plan)


def store_plan(database, id, plan):
    files = json.dumps([file["sha256"] for _, file in plan["uploads"]])
    update = "UPDATE ontofn_proposals SET plan = ?, files = ? WHERE id = ?"
    database.execute(update, [json.dumps(plan), files, id])


def console_page(server, user, path):
    with httpx.Client(base_url=server.url, timeout=120, trust_env=False) as browser:
        csrf = re.search(r'name="csrf" value="(\w+)"', browser.get("/sign-in").text)[1]
        browser.post("/sign-in", data={"csrf": csrf, "token": server.token(user)})
        return browser.get(path).text


def kinds(subject):
    return {change.kind for diff in subject.diffs for change in diff.changes}


def test_every_surface_shows_the_new_comparison(tmp_path):
    folder = stored_project(tmp_path, HIDDEN)
    with Project.open(folder, user="counsel") as counsel:
        [warning] = counsel.entry(WAITING).warnings
        [get_proposal] = [each for each in counsel.tools() if each.name == "get_proposal"]
        assert warning in get_proposal(id=WAITING)
    assert "hidden" in warning
    assert warning in command("-C", folder, "--as", "counsel", "proposals", WAITING).stdout
    with served(folder) as server:
        assert server.http("counsel").get(f"{OWN}/proposals/{WAITING}").json()["warnings"] == [
            warning
        ]
        assert "hidden" in console_page(server, "counsel", f"/proposals/{WAITING}")


def test_approving_records_the_comparison_that_was_shown(tmp_path):
    folder = stored_project(tmp_path, HIDDEN)
    with Project.open(folder, user="counsel") as counsel:
        shown = counsel.entry(WAITING)
    with Project.open(folder, user="counsel") as counsel:
        receipt = counsel.approve(WAITING)
        recorded = counsel.entry(WAITING)
    assert "visibility" in kinds(shown)
    assert receipt.diffs == recorded.diffs == shown.diffs
    assert receipt.warnings == recorded.warnings == shown.warnings


def test_one_whose_code_damaged_a_file_can_only_be_rejected(tmp_path):
    with Project.open(stored_project(tmp_path, DAMAGED), user="counsel") as counsel:
        with pytest.raises(InvalidEdits, match="would not open"):
            counsel.approve(WAITING)
        counsel.reject(WAITING, "It is damaged.")
        assert counsel.entry(WAITING).status == "rejected"


def test_the_proposals_of_a_batch_are_compared_anew(tmp_path):
    folder = stored_project(tmp_path, HIDDEN)
    batch = IDS["waiting batch"]
    with closing(sqlite3.connect(folder / "ontofn.db")) as database, database:
        members = "SELECT id FROM ontofn_batch_items WHERE batch = ? ORDER BY position"
        [member], _ = database.execute(members, [batch])
        store_plan(database, member, plan_in(database, WAITING))
    with Project.open(folder, user="counsel") as counsel:
        assert "visibility" in kinds(counsel.entry(batch))
        assert counsel.approve(batch).counts == {"applied": 2}
        assert "visibility" in kinds(counsel.entry(batch))


def test_the_history_of_the_release_can_list_its_changes_in_full(tmp_path):
    with Project.open(stored_project(tmp_path, HIDDEN)) as project:
        assert [x.after for x in project.file_changes(IDS["approved"]).changes] == ["Black tea"]
