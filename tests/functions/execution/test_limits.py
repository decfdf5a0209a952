"""Code that passes a limit is stopped, and the next call works."""

import pytest

from functions import Project
from helpers import copy_project, execute, store_edits
from processes import is_running

LIMITS = """
    [limits]
    timeout_seconds = 3
    memory_mb = 300
    output_kb = 4
    code_kb = 4
    media_mb = 1
    uploads_mb = 2
"""


# For a limit that no backend has a part in. With nono, every call starts a new interpreter.
landlock_only = pytest.mark.parametrize("project", ["landlock"], indirect=True)


@pytest.fixture(scope="module", params=["landlock", "nono"])
def project(request, tmp_path_factory):
    settings = f'[sandbox]\nbackend = "{request.param}"\n{LIMITS}'
    with Project.open(copy_project("shop", tmp_path_factory.mktemp("limited"), settings)) as opened:
        yield opened


@pytest.mark.parametrize("stall", ["while True: pass", "import time; time.sleep(99)"])
def test_a_worker_is_killed_at_the_deadline(project, stall):
    result = execute(project, f"print(os.getpid())\n{stall}")
    assert result.startswith("Execution error:\n")
    assert "timeout_seconds = 3" in result
    assert not is_running(int(result.split()[-1]))
    assert execute(project, "print(1)") == "1\n"


@pytest.mark.parametrize(
    ("code", "key"),
    [
        ("kept = np.ones(2**26); import time; time.sleep(2)", "memory_mb"),
        ("open('a', 'wb').write(bytes(3 * 2**20))", "uploads_mb"),
        ("for n in 'abc': open(n, 'wb').write(bytes(2**20))", "uploads_mb"),
        (
            "import tempfile, time; kept = [tempfile.TemporaryFile(buffering=0) for _ in 'abc']\n"
            "for file in kept: file.write(bytes(2**20))\ntime.sleep(2)",
            "uploads_mb",
        ),
        ("os.mkdir('a')\nfor _ in range(3000): os.chdir('a'); os.mkdir('a')", "uploads_mb"),
    ],
    ids=lambda value: value[:12],
)
def test_passing_a_limit_names_its_key(project, code, key):
    assert key in execute(project, code)
    assert execute(project, "print(1)") == "1\n"


@landlock_only
@pytest.mark.parametrize(
    ("code", "key"),
    [
        ("#" * 5000, "code_kb"),
        ("client.ontology.media.upload_media(bytes(2**20 + 1), 'a')", "media_mb"),
        ("for _ in 'abc': client.ontology.media.upload_media(bytes(2**20), 'a')", "uploads_mb"),
        (
            "x = y = Contract.id == 'a'\nfor _ in range(30): x = ~(x & y)\n"
            "client.ontology.objects.Contract.where(x).take(1)",
            "nested too deeply",
        ),
    ],
    ids=lambda value: value[:12],
)
def test_a_request_that_is_too_large_names_its_limit(project, code, key):
    assert key in execute(project, code)
    assert execute(project, "print(1)") == "1\n"


@landlock_only
def test_a_flood_of_output_is_cut_in_the_middle(project):
    result = execute(project, "for n in range(20000): print(n)")
    assert result.startswith("0\n1\n")
    assert result.endswith("19999\n")
    assert "output_kb" in result
    assert len(result) < 4200


@pytest.mark.parametrize("noise", [r"b'\xff' * 16", r"bytes(7) + b'\2' + bytes(8) + b'{}'"])
def test_nonsense_from_a_worker_fails_only_its_call(project, noise):
    code = f"os.write(client.ontology._backend()._channel._reader.fileno(), {noise})"
    assert execute(project, code).startswith("Execution error:\nThe code sent")
    assert execute(project, "print(1)") == "1\n"


def create_long_notes(_client, edits):
    for _ in range(3000):
        edits.objects.Note.create(text="ab " * 3000)


def test_a_slow_query_is_cancelled_at_the_deadline(make_project, database_url):
    objects = """
        class Note(ObjectType):
            id: Mapped[int] = mapped_column(primary_key=True)
            text: Mapped[str]
    """
    project = make_project(objects, settings=f'database = "{database_url}"\n{LIMITS}')
    store_edits(project, create_long_notes)
    endless = """
        import functools, operator
        tests = (Note.text.contains_any_term([f'x{n}']) for n in range(3000))
        client.ontology.objects.Note.where(functools.reduce(operator.or_, tests)).count().compute()
    """
    assert "timeout_seconds = 3" in execute(project, endless)
    assert execute(project, "print(client.ontology.objects.Note.count().compute())") == "3000.0\n"
