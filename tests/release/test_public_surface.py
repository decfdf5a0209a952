"""All that the last release offered is still offered. More may be added.

`surface.txt` has a line for each thing. Its parameters follow its name, with `/` and `*` as in
Python, and with `[name]` for one that may be left out. `<plan>` stands for any plan, and so on.

To list a release, run this file with that release installed:

    PYTHONPATH=tests/support RELEASE/bin/python tests/release/test_public_surface.py
"""

import inspect
import json
import re
import shutil
import sys
import tempfile
from functools import partial
from importlib import import_module
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

import click
import pytest

from functions import Project, documents
from functions.loading.config import Config
from public_names import public
from serving import served

HERE = Path(__file__).parent
LISTING = HERE / "surface.txt"

MODULES = """
    ontology functions functions.aliases functions.api functions.code_executor functions.documents
    functions.execution functions.sources functions.testing functions.tools ontology_sdk
    ontology_sdk.ontology ontology_sdk.ontology.object_sets ontology_sdk.ontology.objects
    ontology_sdk.ontology.search ontology_sdk.types foundry_sdk_runtime
    foundry_sdk_runtime.attachments foundry_sdk_runtime.auth foundry_sdk_runtime.context_vars
    foundry_sdk_runtime.decorators foundry_sdk_runtime.errors foundry_sdk_runtime.markings
    foundry_sdk_runtime.media foundry_sdk_runtime.ontology_edit foundry_sdk_runtime.ontology_object
    foundry_sdk_runtime.ontology_object_set foundry_sdk_runtime.properties.property_types
    foundry_sdk_runtime.types foundry_sdk_runtime.types.null_types foundry_sdk_runtime.vector
    foundry_sdk_runtime.vectors
"""
# What OpenAPI leaves out, and so has to be asked for. `/mcp` is asked for its tools.
PAGES = {
    "GET": """
        / /docs /enter /files/{rid} /files/{rid}/pages/{number} /history /history/{id}
        /history/{id}/files.zip /history/{id}/undo /objects /objects/{type} /objects/{type}/{key}
        /objects/{type}/{key}/{link} /openapi.json /pages /proposals /proposals/{id}
        /proposals/{id}/files.zip /sign-in
    """,
    "POST": """
        /history/{id}/undo /objects/{type}/{key}/{property} /proposals/{id}/approve
        /proposals/{id}/reject /sign-in /sign-out
    """,
}


class Parameter(NamedTuple):
    name: str
    position: int | None
    by_name: bool
    required: bool


def written(name, required):
    return name if required else f"[{name}]"


def with_named(head, required_by_name, before=()):
    """The line of something whose parameters, other than those `before`, are given by name."""
    named = [written(*each) for each in sorted(required_by_name.items())]
    parameters = [*before, "*", *named] if named else before
    return f"{head}({', '.join(parameters)})"


def parameters_in(line):
    parts = [each for each in line.partition("(")[2][:-1].split(", ") if each]
    unnamed = parts.index("/") if "/" in parts else 0
    parts = [each for each in parts if each != "/"]
    placed = next((at for at, each in enumerate(parts) if each.startswith("*")), len(parts))
    return [
        Parameter(x.strip("[]"), at if at < placed else None, at >= unnamed, x[0] not in "[*")
        for at, x in enumerate(parts)
        if x != "*"
    ]


def stands_for(new, old):
    """Whether the new parameter takes an argument in each way that the old one did."""
    is_placed = old.position is None or old.position == new.position
    is_named = not old.by_name or (new.by_name and old.name == new.name)
    return is_placed and is_named and (old.required or not new.required)


def still_fits(then, now):
    """Whether each call that fitted the one line also fits the other."""
    if "(" in then and "(" not in now:
        return False
    olds, news = parameters_in(then), parameters_in(now) if "(" in then else []
    are_kept = all(any(stands_for(new, old) for new in news) for old in olds)
    return are_kept and all(any(stands_for(x, old) for old in olds) for x in news if x.required)


def broken(listed, present):
    """The listed lines that are no longer true, each with what there is now."""
    now = {line.partition("(")[0]: line for line in present}
    pairs = ((line, now.get(line.partition("(")[0])) for line in listed)
    return {old: new for old, new in pairs if new is None or not still_fits(old, new)}


def is_ours(thing):
    package = (getattr(thing, "__module__", None) or "builtins").partition(".")[0]
    return package not in {*sys.stdlib_module_names, "annotated_types", "pydantic", "sqlalchemy"}


def is_stand_in(thing):
    """Whether it is one of Foundry's names that can be imported, but not used."""
    return inspect.isclass(thing) and "_feature" in vars(thing)


def signature(function):
    """Its parameters as a line has them. Those with stars get one name, as no call uses it."""
    given = [x for x in inspect.signature(function).parameters.values() if x.name != "self"]
    stars = {inspect.Parameter.VAR_POSITIONAL: "args", inspect.Parameter.VAR_KEYWORD: "named"}
    bare = [
        inspect.Parameter(
            stars.get(x.kind, x.name), x.kind, default=x.empty if x.default is x.empty else 0
        )
        for x in given
    ]
    return re.sub(r"(\w+)=0", r"[\1]", str(inspect.Signature(bare)))


def member_lines(label, owner):
    """Yields the public attributes and methods of a class, or of an instance."""
    is_class = inspect.isclass(owner)
    classes = [*filter(is_ours, (owner if is_class else type(owner)).__mro__)]
    names = [x for each in classes for x in (*vars(each), *inspect.get_annotations(each))]
    names += [] if is_class else {*dir(owner)} - {*dir(Exception)}
    for name in public(names, *(each.__name__ for each in classes)):
        is_computed = isinstance(inspect.getattr_static(owner, name, None), property)
        member = None if is_computed else getattr(owner, name, None)
        is_method = inspect.isroutine(member) or isinstance(member, partial)
        yield f"python {label}.{name}{signature(member) if is_method else ''}"


def has_public_constructor(cls):
    is_promised = public(["()"], *(each.__name__ for each in cls.__mro__))
    return is_promised and is_ours(cls.__init__) and not getattr(cls, "_is_protocol", False)


def name_lines(label, thing):
    is_class = inspect.isclass(thing) and is_ours(thing) and not is_stand_in(thing)
    is_called = has_public_constructor(thing) if is_class else inspect.isfunction(thing)
    yield f"python {label}{signature(thing) if is_called else ''}"
    if is_class and not label.startswith("ontology_sdk.ontology."):  # Those are the project's.
        yield from member_lines(label, thing)
        if issubclass(thing, import_module("ontology").OntologyError):
            yield f"python {label} is an OntologyError"


def module_lines():
    for path in MODULES.split():
        module = import_module(path)
        exported = getattr(module, "__all__", None)
        defined = [x for x, thing in vars(module).items() if is_ours(thing)]
        stand_ins = [x for x, thing in vars(module).items() if is_stand_in(thing)]
        for name in public([*(exported or defined), *stand_ins], path):
            yield from name_lines(f"{path}.{name}", getattr(module, name))


def query_samples(project):
    """One of each thing that queries and edits hand out, under a name for it."""
    from ontology_sdk.ontology.action_types import SetStatusBatchRequest
    from ontology_sdk.ontology.objects import Contract

    ontology, p = project.client.ontology, Contract.object_type
    contracts, edits = ontology.objects.Contract, ontology.edits()
    contract, editable = contracts.get("eu-1"), edits.objects.Contract.edit("eu-1")
    grouped = contracts.group_by(p.region.exact())
    groups = grouped.count().compute()
    return {
        "<client>": project.client,
        "<client>.ontology": ontology,
        "<client>.ontology.attachments": ontology.attachments,
        "<client>.ontology.media": ontology.media,
        "<batch request>": SetStatusBatchRequest(contract="eu-1"),
        "<object set>": contracts,
        "<page>": contracts.page(1),
        "<property>": p.margin,
        "<grouped set>": grouped,
        "<aggregation>": grouped.count(),
        "<groups>": groups,
        "<group>": groups.data[0],
        "<metric>": groups.data[0].metrics[0],
        "<link to one>": contract.supplier,
        "<edits>": edits,
        "<edits>.objects.Contract": edits.objects.Contract,
        "<editable>": editable,
        "<editable link to one>": editable.supplier,
        "<editable link to many>": editable.tags,
    }


def result_samples(project):
    """One of each thing that actions and the document helpers hand out, under a name for it."""
    contracts = project.client.ontology.objects.Contract
    plan = project.preview("reword", {"contract": "eu-1", "old": "30", "new": "60"})
    file = contracts.get("eu-1").file
    edited = documents.replace(file, {"30": "60"})
    return {
        "<plan>": plan,
        "<receipt>": project.commit(plan),
        "<batch>": project.apply_each("archive", "contract", contracts.subtract(contracts)),
        "<change>": plan.changes[0],
        "<file diff>": plan.diffs[0],
        "<passage>": plan.diffs[0].changes[0],
        "<match>": documents.find(file, "30")[0],
        "<comparison>": documents.diff(file, edited),
        "<difference>": documents.diff(file, edited).changes[0],
        "<edited>": edited,
        "<compile error>": import_module("functions.execution").CompileError("No."),
    }


def python_lines(project):
    yield from module_lines()
    for label, sample in (query_samples(project) | result_samples(project)).items():
        yield from member_lines(label, sample)
    if hasattr(project, "client"):
        yield "python functions.Project.client"
    names = project.call("execute_code", {"code": "print(*globals())"}).split()
    yield from (f"namespace {name}" for name in public(names))


def entry_point(group):
    [found] = distribution("ontofn").entry_points.select(group=group, name="ontofn")
    return found.load()


def fixture_lines():
    plugin = vars(entry_point("pytest11"))
    kind = type(pytest.fixture(lambda: None))
    return [f"fixture {name}" for name in public(plugin) if isinstance(plugin[name], kind)]


def command_lines(label, command):
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    options = [each for each in command.params if isinstance(each, click.Option)]
    placed = [written(x.name.upper(), x.required) for x in arguments if x.nargs == 1]
    flags = {
        flag if x.is_flag else f"{flag} VALUE": x.required
        for x in options
        for flag in (*x.opts, *x.secondary_opts)
    }
    yield with_named(f"command {label}", flags, [*placed, "/"] if placed else [])
    if any(each.nargs == -1 for each in arguments):
        yield f"command {label} takes any number of arguments"
    for option in options:
        yield from (f"command {label} {x} repeats" for x in option.opts if option.multiple)
        choices = getattr(option.type, "choices", ())
        yield from (f"command {label} {option.opts[0]} {choice}" for choice in choices)
    for name, each in getattr(command, "commands", {}).items():
        yield from command_lines(f"{label} {name}", each)


def fields_of(schema):
    return {name: name in schema.get("required", ()) for name in schema.get("properties", ())}


def setting_lines(label, schema, definitions):
    """Yields the keys of each table of `ontofn.toml`, and the choices of those that have some."""
    schema = definitions.get(schema.get("$ref", "").rpartition("/")[2], schema)
    if "properties" in schema:
        yield with_named(f"setting {label}", fields_of(schema))
    yield from (f'setting {label} = "{choice}"' for choice in schema.get("enum", ()))
    for name, inner in schema.get("properties", {}).items():
        yield from setting_lines(f"{label}.{name}", inner, definitions)
    if isinstance(each := schema.get("additionalProperties"), dict):
        yield from setting_lines(f"{label}.NAME", each, definitions)


def tool_lines(project):
    for tool in project.tools(outbox="outbox"):
        yield with_named(f"tool {tool.name}", fields_of(tool.input_schema))


def mcp_lines(http):
    def post(session, **message):
        headers = {"Accept": "*/*", **session}
        return http.post("/mcp", json={"jsonrpc": "2.0", **message}, headers=headers)

    client = {"name": "test", "version": "1"}
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}
    begun = post({}, id=1, method="initialize", params=hello)
    session = {"Mcp-Session-Id": begun.headers["Mcp-Session-Id"]}
    post(session, method="notifications/initialized")
    answer = re.search(r"\{.*\}", post(session, id=2, method="tools/list").text)[0]
    yield "route POST /mcp"
    for tool in json.loads(answer)["result"]["tools"]:
        yield with_named(f"mcp {tool['name']}", fields_of(tool["inputSchema"]))


def route_lines(http):
    for path, operations in http.get("/openapi.json").json()["paths"].items():
        for method, operation in operations.items():
            given = [each for each in operation.get("parameters", ()) if each["in"] != "path"]
            named = {each["name"]: each.get("required", False) for each in given}
            yield with_named(f"route {method.upper()} {path}", named)
    for method, paths in PAGES.items():
        for path in paths.split():
            if http.request(method, re.sub(r"\{\w+\}", "1", path)).status_code not in (404, 405):
                yield f"route {method} {path}"


def surface(folder):
    """The sorted lines of what is installed, found with a project in that empty folder."""
    shutil.copytree(HERE / "project", folder, dirs_exist_ok=True)
    shutil.copy(HERE / "format-1/database.sqlite", folder / "ontofn.db")
    settings = Config.model_json_schema()
    lines = [*command_lines("ontofn", entry_point("console_scripts")), *fixture_lines()]
    lines += setting_lines("toml", settings, settings["$defs"])
    with Project.open(folder) as project:
        lines += [*python_lines(project), *tool_lines(project)]
    with served(folder, "--outbox", folder / "outbox") as server:
        lines += [*route_lines(server.http()), *mcp_lines(server.http())]
    return sorted({*lines})


def test_each_line_of_the_listing_is_still_true(tmp_path):
    listed = LISTING.read_text().splitlines()
    assert listed
    faults = broken(listed, surface(tmp_path))
    assert not faults, "\n".join(f"{old}\n    is now {new}" for old, new in faults.items())


@pytest.mark.parametrize(
    ("now", "is_broken"),
    [
        ("f(a, /, b, [c], *, [d])", False),
        ("f(renamed, /, b, [c], *, [d])", False),
        ("f(a, [b], [c], [d], *, [added])", False),
        ("g(a, /, b, [c], *, [d])", True),
        ("f", True),
        ("f(a, /, b, [c])", True),
        ("f(a, /, renamed, [c], *, [d])", True),
        ("f(a, /, b, [added], [c], *, [d])", True),
        ("f(a, /, b, c, *, [d])", True),
        ("f(a, /, b, *, [c], [d])", True),
        ("f(a, b, /, [c], *, [d])", True),
        ("f(a, /, b, [c], *, [d], added)", True),
    ],
)
def test_a_line_breaks_only_if_an_old_call_would(now, is_broken):
    assert bool(broken(["f(a, /, b, [c], *, [d])"], [now])) == is_broken


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        LISTING.write_text("".join(f"{line}\n" for line in surface(Path(scratch))))
