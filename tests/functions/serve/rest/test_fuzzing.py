"""Generated requests, from the server's own OpenAPI page, never get a 5xx."""

import json
import subprocess
import sys
from pathlib import Path

# Random names would stop at a 404, so these lead the requests on to real data.
CONFIG = """
[parameters]
ontology = "ontofn"
"path.type" = "Book"
"path.key" = "1"
link = "topics"
property = "scan"
action = "restock"
query = "extendLoan"
"""
NAMES = {
    "objectType": ["Book", "Topic"],
    "link": ["topics", "shelf", "books"],
    "field": [
        "id",
        "title",
        "copies",
        "weight",
        "listPrice",
        "added",
        "published",
        "tags",
        "size",
        "format",
        "scan",
        "extra",
        "inPrint",
    ],
}


def with_real_names(schema):
    for model in schema["components"]["schemas"].values():
        properties = model.get("properties", {})
        properties |= {name: {"enum": NAMES[name]} for name in NAMES.keys() & properties.keys()}
        if properties.pop("propertyIdentifier", None):
            model["required"].append("field")
        if "select" in properties:
            properties["select"]["items"] = {"enum": NAMES["field"]}
    return schema


def test_no_generated_request_gets_a_server_error(library_server, tmp_path):
    schema = with_real_names(library_server.http().get("/openapi.json").json())
    (tmp_path / "openapi.json").write_text(json.dumps(schema))
    (tmp_path / "schemathesis.toml").write_text(CONFIG)
    command = [Path(sys.executable).with_name("schemathesis"), "run", "openapi.json"]
    command += [
        "--url",
        library_server.url,
        "--header",
        f"Authorization: Bearer {library_server.token()}",
    ]
    command += ["--checks", "not_a_server_error", "--phases", "fuzzing", "--mode", "all"]
    command += ["--seed", "7", "--max-examples", "12", "--suppress-health-check", "all"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    log = library_server.log.read_text()
    assert log.count('"status": 200') > 100
    assert "Traceback" not in log
