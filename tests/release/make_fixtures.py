"""Makes the databases that pin a release's storage format.

Run it with that release installed, and not with the code under test, and with PostgreSQL at hand:

    PYTHONPATH=tests/support RELEASE/bin/python tests/release/make_fixtures.py format-1

It fills a new folder beside itself. `database.sqlite` and `database.sql` hold the same story, on
SQLite and on PostgreSQL. `sqlite.json` and `postgresql.json` hold a token, and what the release
showed of each step. The Office files are those that it stored. Format 1 was made with d8082b9.

A folder is never made again. To pin a later format, make one more and add it to `FORMATS` in
`test_stored_data.py`.
"""

import json
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from datetime import date
from decimal import Decimal
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import httpx
import openpyxl

from cluster import programs, scratch_cluster
from functions import Project
from helpers import apply, ontofn
from serving import OWN, served

HERE = Path(__file__).parent

SAMPLES = r"""
moment = datetime.datetime(2026, 1, 31, 9, 0, 0, 123456, datetime.UTC)
uuid = "12345678-9abc-4def-8123-456789abcdef"
parcel = {"label": "Box", "price": Decimal("2.50"), "sent": date(2026, 2, 1)}
upload = client.ontology.media.upload_media
edits.objects.Sample.create(
    "full", text="Th\u00e9 'vert'\n\\ \U0001f375", short_text="007", whole=2**63 - 1,
    small_whole=-(2**31), fraction=0.1, exact=Decimal("12345678901234567890.10"), money="9.5",
    flag=True, day=date(2026, 1, 31), moment=moment, uuid=uuid, grade="FINE", side="left",
    texts=["a", "\u00e9"], wholes=[1, 2**63 - 1], fractions=[0.1, 2.0], exacts=[Decimal("1.10")],
    flags=[True, False], days=[date(2026, 1, 31)], moments=[moment], uuids=[uuid],
    grades=["COARSE"], parcels=[parcel | {"sent": None}], parcel=parcel,
    size={"width": 3, "height": 1.5}, origin={"country": "Kenya", "grade": "coarse"},
    media=upload(b"\x00\xff bytes", "raw.bin"), attachment=upload(b"A note", "note.txt"),
)
edits.objects.Sample.create(
    "zero", text="", whole=0, fraction=0.0, exact=Decimal(0), flag=False, texts=[]
)
edits.objects.Sample.create("none")
"""
CONTRACTS = """
create = edits.objects.Contract.create
edits.objects.Supplier.create("acme", name="Acme")
signed, urgent = edits.objects.Tag.create(name="signed"), edits.objects.Tag.create(name="urgent")
create("eu-1", region="EU", margin="9.5", supplier_id="acme").tags.add(signed)
create("eu-2", region="EU", margin="10.25", supplier_id="acme").tags.add(urgent)
for region in ("US", "UK", "JP", "NZ"):
    create(f"{region.lower()}-1", region=region, margin="1.0")
    create(f"{region.lower()}-2", region=region, margin=None if region == "JP" else "2.0")
create("gone", region="CA", supplier_id="acme").tags.add(signed)
edits.objects.Delivery.create("00000000-0000-4000-8000-000000000001", crates=3, contract_id="gone")
"""
EDITS = {
    "create samples": SAMPLES,
    "create contracts": CONTRACTS,
    "edit": 'edits.objects.Supplier.edit("acme").since = "2020-05-01"',
    "link": 'edits.objects.Contract.edit("eu-1").tags.add(2)',
    "unlink": 'edits.objects.Contract.edit("eu-2").tags.remove(2)',
    "delete": 'edits.objects.Contract.delete("gone")',
}

OPEN_XML = "http://schemas.openxmlformats.org"
DOCUMENT = {
    "[Content_Types].xml": f"""<Types xmlns="{OPEN_XML}/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Override PartName="/word/document.xml"
ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/>
</Types>""",
    "_rels/.rels": f"""<Relationships xmlns="{OPEN_XML}/package/2006/relationships">
<Relationship Id="rId1" Type="{OPEN_XML}/officeDocument/2006/relationships/officeDocument"
Target="word/document.xml"/></Relationships>""",
    "word/document.xml": f"""<w:document xmlns:w="{OPEN_XML}/wordprocessingml/2006/main"><w:body>
<w:p><w:r><w:t>Pay within 30 days.</w:t></w:r></w:p></w:body></w:document>""",
}


def write_office_files(target):
    """Writes a document and a workbook, of a few kilobytes."""
    with ZipFile(target / "terms.docx", "w", ZIP_DEFLATED) as archive:
        for name, text in DOCUMENT.items():
            archive.writestr(name, text)
    workbook = openpyxl.Workbook()
    workbook.active.append(["Green tea", 4])
    workbook.save(target / "prices.xlsx")


def run(folder, *arguments):
    """Runs a command inside the project, so that no path is recorded, and returns its output."""
    result = ontofn(*arguments, cwd=folder)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def import_suppliers(folder):
    (folder / "suppliers.csv").write_text("id,name,credit\nbolt,Bolt,80.50\n")
    return json.loads(run(folder, "import", "Supplier", "suppliers.csv", "--json"))["id"]


def upload_in_console(server, contract, file):
    def csrf(page):
        return {"csrf": re.search(r'name="csrf" value="(\w+)"', browser.get(page).text)[1]}

    with httpx.Client(base_url=server.url, timeout=120, trust_env=False) as browser:
        browser.post("/sign-in", data=csrf("/sign-in") | {"token": server.token()})
        page, files = f"/objects/Contract/{contract}", {"file": (file.name, file.read_bytes())}
        reply = browser.post(f"{page}/file", data=csrf(page), files=files)
        browser.post("/sign-out", data=csrf(page))
    return reply.headers["location"].removeprefix("/history/")


def contracts_in(project, region):
    from ontology_sdk.ontology.objects import Contract

    return project.client.ontology.objects.Contract.where(Contract.object_type.region == region)


def single_actions(project, server):
    """Yields the name and id of an action of a user's, and of two that are undone."""
    parameters = {"contract": "eu-2", "status": "sent"}
    yield "user", project.as_user("clerk").apply("set_status", parameters, idempotency_key="own").id
    yield "undone", (id := project.apply("set_status", {"contract": "us-1", "status": "lost"}).id)
    yield "undo", project.undo(id).id
    id = project.apply("set_status", {"contract": "us-2", "status": "lost"}).id
    yield "undone with key", id
    reply = server.http().post(f"{OWN}/history/{id}/undo", headers={"Idempotency-Key": "undo"})
    yield "undo with key", reply.json()["id"]


def keyed_actions(project):
    """Yields the name and id of an action with a key, for each kind of parameter."""
    plain = {"id": "cask", "name": "Cask", "since": date(2026, 3, 1), "credit": Decimal("1.10")}
    yield "plain key", project.apply("add_supplier", plain, idempotency_key="plain").id
    one = {"contract": project.client.ontology.objects.Contract.get("eu-1"), "status": "signed"}
    yield "object key", project.apply("set_status", one, idempotency_key="object").id
    many = {"contracts": contracts_in(project, "NZ"), "status": "sent"}
    yield "set key", project.apply("set_statuses", many, idempotency_key="set").id


def batches(project):
    """Yields the name and id of a batch in each state."""

    def each(user, action, region, parameters, **options):
        objects = contracts_in(user, region)
        return user.apply_each(action, "contract", objects, parameters, workers=1, **options).id

    by = {"by": Decimal("0.5")}
    yield "finished batch", each(project, "raise_margin", "US", by, idempotency_key="batch")
    yield "unfinished batch", each(project, "raise_margin", "JP", by)
    yield "waiting batch", each(project, "archive", "UK", {})


def proposals(project):
    """Yields the name and id of a proposal in each state."""
    clerk, counsel = project.as_user("clerk"), project.as_user("counsel")

    def reword(contract, old, new, **options):
        return clerk.apply("reword", {"contract": contract, "old": old, "new": new}, **options).id

    yield "approved", counsel.approve(reword("eu-2", "Green", "Black")).id
    yield "rejected", (id := reword("eu-1", "30", "90", idempotency_key="rejected"))
    counsel.reject(id, "Too long.")
    yield "waiting", reword("eu-1", "30", "45", idempotency_key="waiting")


def tell_story(folder, target):
    """Fills a project's database, and returns what the release shows of it."""
    with Project.open(folder) as project, served(folder) as server:
        ids = {name: apply(project, code).id for name, code in EDITS.items()}
        ids["import"] = import_suppliers(folder)
        ids["upload document"] = upload_in_console(server, "eu-1", target / "terms.docx")
        ids["upload workbook"] = upload_in_console(server, "eu-2", target / "prices.xlsx")
        ids.update(single_actions(project, server))
        ids.update(keyed_actions(project))
        ids.update(batches(project))
        ids.update(proposals(project))
        log = json.loads(run(folder, "log", "--limit", 100, "--json"))
        proposed = json.loads(run(folder, "proposals", "--all", "--json"))
        every = sorted({*ids.values(), *(each["id"] for each in log + proposed)})
        entries = {id: server.http().get(f"{OWN}/history/{id}").json() for id in every}
        tokens = {"owner": server.token(), "clerk": server.token("clerk")}
    return {"tokens": tokens, "ids": ids, "log": log, "proposals": proposed, "entries": entries}


def fill(target, name, url, scratch):
    """Makes a project on that database, tells the story in it, and returns its folder."""
    folder = shutil.copytree(HERE / "project", scratch / name)
    settings = folder / "ontofn.toml"
    settings.write_text(f'database = "{url}"\n{settings.read_text()}')
    shown = json.dumps(tell_story(folder, target), indent=1)
    (target / f"{name}.json").write_text(shown + "\n")
    return folder


def save_sqlite(source, target):
    with closing(sqlite3.connect(source)) as connection:
        connection.execute("PRAGMA page_size = 1024")
        connection.execute("VACUUM INTO ?", [str(target)])


def save_postgresql(url, target):
    """Dumps it as plain SQL, less the commands that only psql knows."""
    command = [programs() / "pg_dump", "--no-owner", "--no-privileges", "--inserts", url]
    dump = subprocess.run(command, check=True, capture_output=True).stdout
    target.write_bytes(re.sub(rb"(?m)^\\(un)?restrict .*\n", b"", dump))


def main(name):
    (target := HERE / name).mkdir()
    write_office_files(target)
    with tempfile.TemporaryDirectory() as scratch, scratch_cluster() as new_database:
        folder = fill(target, "sqlite", "sqlite:///ontofn.db", Path(scratch))
        save_sqlite(folder / "ontofn.db", target / "database.sqlite")
        fill(target, "postgresql", url := new_database(), Path(scratch))
        save_postgresql(url, target / "database.sql")


if __name__ == "__main__":
    main(*sys.argv[1:])
