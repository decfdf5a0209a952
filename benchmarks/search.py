"""Measures searches inside 1,000 and 10,000 files.

Once the files are indexed, a search that finds a few should take at most twice as long in the
larger project.
"""

import random
import secrets
import statistics
import tempfile
import time
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path

from benchmarks.harness import medians
from functions import Project
from helpers import execute, store_edits, write_project

SIZES = (1_000, 10_000)
OBJECTS = """
class Doc(ObjectType):
    __access__ = [Grant("reader", where=lambda doc, user: doc.id >= 0)]
    id: Mapped[int] = mapped_column(primary_key=True)
    file: Mapped[Media]
"""
USERS = '[users]\nana = { roles = ["reader"] }\n'
VOCABULARY = [f"word{number}" for number in range(20_000)]
WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(VOCABULARY) + 1)))  # Zipf's law.
WORDS_IN_A_FILE = 500
MATCHING_FILES = 10
IN_THE_SANDBOX = """
has_word = Doc.object_type.file.contains_any_term(["indemnity"])
print(len(client.ontology.objects.Doc.where(has_word).take(100)))
"""


def compare(new_database, rounds):
    """Yield each measure's name, with its value at each size."""
    with (
        _project_with(SIZES[0], new_database()) as small,
        _project_with(SIZES[1], new_database()) as large,
    ):
        yield "indexing, seconds", _seconds_to_index(small), _seconds_to_index(large)
        in_small, in_large = _searches(small), _searches(large)
        for name in in_small:
            seconds = medians([in_small[name], in_large[name]], rounds)
            yield f"{name}, ms", *(each * 1000 for each in seconds)
        for name, prepared in (("just opened", _just_opened), ("after a commit", _after_a_commit)):
            yield f"{name}, ms", *_milliseconds_of_first_search(prepared, (small, large), rounds)


def _milliseconds_of_first_search(prepared, projects, rounds):
    """Return the median time of each project's first search after `prepared`, which is untimed."""
    times = [[] for _ in projects]
    for _ in range(rounds):
        for project, taken in zip(projects, times, strict=True):
            with prepared(project) as searched:
                search = _searches(searched)["a word"]
                start = time.perf_counter()
                search()
                taken.append(time.perf_counter() - start)
    return [statistics.median(taken) * 1000 for taken in times]


def _just_opened(project):
    return Project.open(project.folder)


@contextmanager
def _after_a_commit(project):
    """Store a new file, and index it."""

    def replace_file(client, edits):
        file = client.ontology.media.upload_media(secrets.token_hex().encode(), "new.txt")
        edits.objects.Doc.edit(1).file = file

    store_edits(project, replace_file)
    project.index_files()
    yield project


@contextmanager
def _project_with(size, database):
    with tempfile.TemporaryDirectory() as name:
        folder = write_project(Path(name), OBJECTS, "", f'database = "{database}"\n{USERS}')
        with Project.open(folder) as project:
            store_edits(project, lambda client, edits: _add_files(client, edits, size))
            yield project


def _seconds_to_index(project):
    start = time.perf_counter()
    project.index_files()
    return time.perf_counter() - start


def _add_files(client, edits, count):
    chance = random.Random(0)
    for number in range(count):
        words = chance.choices(VOCABULARY, cum_weights=WEIGHTS, k=WORDS_IN_A_FILE)
        if number % (count // MATCHING_FILES) == 0:
            words.insert(len(words) // 2, "word0 indemnity word1")
        file = client.ontology.media.upload_media(" ".join(words).encode(), f"{number}.txt")
        edits.objects.Doc.create(number, file=file)


def _searches(project):
    """Return the searches to time, by name."""
    file = project.type_schema("Doc").cls.object_type.file
    has_word = file.contains_any_term(["indemnity"])
    has_phrase = file.contains_all_terms_in_order(["word0 indemnity word1"])
    ana = project.as_user("ana")

    def search(searcher, test):
        found = len(searcher.client.ontology.objects.Doc.where(test).take(100))
        assert found == MATCHING_FILES

    common = project.client.ontology.objects.Doc.where(file.contains_any_term(["word0"]))
    return {
        "a word": lambda: search(project, has_word),
        "a phrase": lambda: search(project, has_phrase),
        "within grants": lambda: search(ana, has_word),
        "in the sandbox": lambda: execute(project, IN_THE_SANDBOX),
        "word in all files": lambda: common.count().compute() > 0,
    }
