"""Times changing one clause in 300 contracts of 30 pages, under the default limits."""

import shutil
import tempfile
import time
from io import BytesIO
from pathlib import Path

import docx

from functions import Project
from functions.cli import main

CODE = """
edits = client.ontology.edits()
for each in client.ontology.objects.Contracts:
    edited = documents.replace(each.file, {"within 30 days": "within 45 days"})
    edits.objects.Contracts.edit(each).file = edited
"""


def change_a_clause(count=300):
    """Print the seconds that one action takes to edit, compare and commit every contract."""
    with tempfile.TemporaryDirectory() as name:
        files = Path(name, "contracts")
        files.mkdir()
        (files / "0.docx").write_bytes(long_contract())
        for number in range(1, count):
            shutil.copy(files / "0.docx", files / f"{number}.docx")
        main(["init", f"{name}/project", "--from", str(files)], standalone_mode=False)
        with Project.open(f"{name}/project") as project:
            start = time.perf_counter()
            receipt = project.apply("execute_code_with_edits", {"code": CODE})
            assert (len(receipt.diffs), receipt.warnings) == (count, [])
            print(
                f"\n{count} contracts, with diffs and commit: {time.perf_counter() - start:.0f} s"
            )


def long_contract():
    """Return a contract of about 15,000 words, split into short runs as Word would leave it."""
    document = docx.Document()
    for number in range(300):
        clause = document.add_paragraph(f"{number}. ")
        for piece in range(8):
            clause.add_run("The parties agree to the terms. ").italic = piece % 3 == 0
    document.paragraphs[150].add_run("Payment is due within 30 days.")
    buffer = BytesIO()
    document.save(buffer)
    return buffer.getvalue()
