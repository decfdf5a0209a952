"""Times a batch that rebrands many decks, against a plain python-pptx loop."""

import multiprocessing
import shutil
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from io import BytesIO
from pathlib import Path

import pptx
import psutil

from functions import Project, documents
from helpers import ontofn

OLD, NEW = "Harbour Tea", "Leaf & Tide"
REBRAND = f"""
from functions import documents
from functions.api import OntologyEdit, function
from ontology_sdk import FoundryClient
from ontology_sdk.ontology.objects import Decks

@function(edits=[Decks])
def rebrand(deck: Decks) -> list[OntologyEdit]:
    edits = FoundryClient().ontology.edits()
    edits.objects.Decks.edit(deck).file = documents.replace(deck.file, {{{OLD!r}: {NEW!r}}})
    return edits.get_edits()
"""


def compare(sizes=(200, 2000)):
    """Print the time and memory for batches of two sizes, with one worker and with two."""
    few, many = sizes
    with tempfile.TemporaryDirectory() as name:
        small, large = (_project(Path(name, str(size)), size) for size in sizes)
        plain = _plain_loop(large.with_name("decks"))
        runs = {
            (few, 2): _in_a_new_process(small, 2),
            (many, 1): _in_a_new_process(large, 1),
            (many, 2): _in_a_new_process(large, 2),
        }
    print(f"\n{many:,} decks with python-pptx: {plain:.1f} s")
    for (size, workers), (seconds, memory) in runs.items():
        print(f"{size:,} decks, {workers} at once: {seconds:.1f} s, host at most {memory:.0f} MB")
    best = runs[many, 2][0]
    print(f"2 workers over 1: {best / runs[many, 1][0]:.2f}; over python-pptx: {best / plain:.2f}")
    print(f"{many:,} decks over {few:,}: {best / runs[few, 2][0]:.1f}")


def _in_a_new_process(folder, workers):
    """Run `_rebrand` in a new process, so that its memory is measured from a clean start."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(_rebrand, folder, workers).result()


def _rebrand(original, workers):
    """Rebrand a copy of a project's decks. Return the seconds and the host's peak memory in MB."""
    folder = shutil.copytree(original, f"{original}-{workers}")
    sizes = []

    def watch(*_):
        sizes.append(psutil.Process().memory_info().rss / 2**20)

    with Project.open(folder) as project:
        project.runtime.sandbox.start()
        decks = project.client.ontology.objects.Decks
        start = time.perf_counter()
        receipt = project.apply_each("rebrand", "deck", decks, workers=workers, progress=watch)
        seconds = time.perf_counter() - start
        assert receipt.counts == {"applied": decks.count().compute()}, receipt
        assert OLD not in documents.text(decks.take(1)[0].file)
    return seconds, max(sizes)


def _plain_loop(folder):
    """Rebrand the decks in a folder with python-pptx, and return the seconds taken."""
    start = time.perf_counter()
    for path in sorted(folder.iterdir()):
        deck = pptx.Presentation(path)
        frames = (x.text_frame for slide in deck.slides for x in slide.shapes if x.has_text_frame)
        for run in (run for frame in frames for each in frame.paragraphs for run in each.runs):
            if OLD in run.text:
                run.text = run.text.replace(OLD, NEW)
        deck.save(path)
    return time.perf_counter() - start


def _project(folder, size):
    """Create a project that holds `size` distinct decks, and return its folder."""
    decks = folder / "decks"
    decks.mkdir(parents=True)
    for number in range(size):
        edited = documents.replace(_deck(), {"NUMBER": str(number)})
        (decks / f"{number}.pptx").write_bytes(edited.data)
    assert ontofn("init", folder / "project", "--from", decks).returncode == 0
    (folder / "project/tools.py").write_text(REBRAND)
    return folder / "project"


@cache
def _deck():
    """Return a deck of ten slides, three of which name the brand."""
    deck = pptx.Presentation()
    for number in range(10):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = f"{OLD}, review NUMBER" if number % 4 == 0 else "Our results"
        slide.placeholders[1].text = "\n".join(f"Point {n} about the quarter" for n in range(4))
    buffer = BytesIO()
    deck.save(buffer)
    return buffer.getvalue()
