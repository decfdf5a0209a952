"""Writes docs/api.md from the docstrings of the public names. Run `scripts/api-reference`."""

import textwrap
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import griffe

from public_names import public

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs/api.md"
PACKAGES = {"ontology": ROOT, "functions": ROOT, "ontology_sdk": ROOT / "compat"}
MODULES = """
    functions ontology ontology_sdk functions.api functions.documents functions.tools
    functions.testing functions.execution functions.code_executor functions.aliases
""".split()  # noqa: SIM905
RETURNED_CLASSES = """
    ontology.client.ontology.Ontology ontology.client.ontology.MediaClient
    ontology.client.object_set.ObjectSet ontology.client.paging.Page
    ontology.query.references.PropertyReference ontology.client.container.Edits
    ontology.client.container.TypeEdits ontology.plan.FileDiff ontology.plan.Passage
    ontology.plan.FileProblem ontology.plan.FileChanges ontology.plan.Difference
    ontology.history.entries.LaterChange
    ontology.transfer.exporting.Exported functions.sync.reports.SyncReport
    functions.sync.reports.SyncedFile functions.sync.reports.SyncConflict
""".split()  # noqa: SIM905
INTRODUCTION = """\
# API reference

This page lists the public Python names, with their docstrings. A program that uses only these, and
what the rest of the manual shows, keeps working in later releases. The names that exist only so
that Foundry code runs are in [For Foundry developers](foundry.md).

`scripts/api-reference` writes this page, so change the docstrings rather than the page.
"""
RETURNED_HEADING = """\
## Classes that are returned

You get these from other calls, and need not import them.
"""


@dataclass(frozen=True)
class Item:
    """A public name, with its signature, its docstring and, for a class, its members."""

    path: str
    signature: str
    docstring: str
    members: tuple["Item", ...] = ()


@cache
def loaded_packages():
    loader = griffe.GriffeLoader(search_paths=[*PACKAGES.values()], allow_inspection=False)
    for package in PACKAGES:
        loader.load(package)
    return loader.modules_collection


def module_items(path, seen):
    """Return a module's public names. One that an earlier module has shown is only pointed to."""
    module = loaded_packages()[path]
    defined = [name for name, member in module.members.items() if not member.is_alias]
    names = public(map(str, module.exports or defined), path)
    return [item_for(f"{path}.{name}", module.members[name], seen) for name in names]


def item_for(path, member, seen):
    name = path.rpartition(".")[2]
    if member.is_alias and not is_ours(member.target_path):
        return Item(path, name, f"The same as `{member.target_path}`.")
    target = member.final_target if member.is_alias else member
    if (first := seen.setdefault(target.path, path)) != path:
        return Item(path, name, f"The same as `{first}`.")
    members = class_members(path, target, seen) if target.is_class else ()
    return Item(path, signature_of(name, target), docstring_of(target), members)


def class_members(path, cls, seen):
    """Return a class's public members, with those of its base classes that are not public."""
    members = dict(cls.members)
    for base in cls.mro():
        if base.path not in public_paths():
            members = base.members | members
    names = public(members, cls.name, *(base.name for base in cls.mro()))
    return tuple(item_for(f"{path}.{name}", members[name], {}) for name in members if name in names)


@cache
def public_paths():
    """Return where each exported name of ours is defined."""
    modules = [loaded_packages()[path] for path in MODULES]
    exported = [module.members[str(name)] for module in modules for name in module.exports or ()]
    ours = [each for each in exported if each.is_alias and is_ours(each.target_path)]
    return {each.final_target.path for each in ours} | {"functions.testing.ScratchProject"}


def is_ours(path):
    return path.partition(".")[0] in PACKAGES


def signature_of(name, target):
    if target.is_function:
        returns = f" -> {target.returns}" if target.returns else ""
        return f"{name}({parameters_of(target)}){returns}"
    if target.is_class:
        constructor = target.all_members.get("__init__")
        owners = [target.name, *(base.name for base in target.mro())]
        if constructor and public(["()"], *owners) and target.path not in RETURNED_CLASSES:
            return f"{name}({parameters_of(constructor)})"
        return name
    if target.is_attribute and target.annotation:
        return f"{name}: {target.annotation}"
    return name


def parameters_of(function):
    kinds, parts = griffe.ParameterKind, []
    stars = {kinds.var_positional: "*", kinds.var_keyword: "**"}
    unnamed = [each for each in function.parameters if each.kind is kinds.positional_only]
    last_unnamed = unnamed[-1] if unnamed else None
    for parameter in function.parameters:
        if parameter.name in ("self", "cls"):
            continue
        if parameter.kind is kinds.keyword_only and not any(x.startswith("*") for x in parts):
            parts.append("*")
        text = stars.get(parameter.kind, "") + parameter.name
        if parameter.default is not None and parameter.kind not in stars:
            text += f"={parameter.default}"
        parts.append(text)
        if parameter is last_unnamed:
            parts.append("/")
    return ", ".join(parts)


def docstring_of(target):
    """Return the docstring. That of a class also names its public base classes."""
    text = target.docstring.value if target.docstring else ""
    if not text and is_other_name(target):
        return f"Another name for `{target.value}`."
    if text and target.is_class:
        public_bases = [base.name for base in target.resolved_bases if base.path in public_paths()]
        if public_bases:
            bases = " and ".join(f"`{name}`" for name in public_bases)
            return f"{text}\n\nIt is a subclass of {bases}."
    return text


def is_other_name(target):
    """Return whether this is a type alias, or a second name for another member of its class."""
    if not target.is_attribute:
        return False
    return target.parent.is_module or str(target.value) in target.parent.members


def sections():
    """Return each section's heading, with its items."""
    seen = {}
    by_heading = {f"## {path}\n": module_items(path, seen) for path in MODULES}
    returned = [item_for(path, loaded_packages()[path], seen) for path in RETURNED_CLASSES]
    return by_heading | {RETURNED_HEADING: returned}


def undocumented():
    items = [item for section in sections().values() for item in section]
    items += [member for item in items for member in item.members]
    return [item.path for item in items if not item.docstring]


def bullet(item):
    """Return a list item. A docstring's later paragraphs and examples are indented below it."""
    first, _, rest = item.docstring.partition("\n\n")
    line = f"- `{item.signature}`: {' '.join(first.split())}"
    if "\n    " in f"\n{rest}":
        return f"{line}\n\n{textwrap.indent(rest, '  ')}\n"
    return " ".join([line, *rest.split()])


def page():
    blocks = [INTRODUCTION]
    for heading, items in sections().items():
        blocks.append(heading)
        if simple := [item for item in items if not item.members]:
            blocks.append("\n".join(map(bullet, simple)) + "\n")
        for item in items:
            if item.members:
                blocks.append(f"### `{item.signature}`\n\n{item.docstring}\n")
                blocks.append("\n".join(map(bullet, item.members)) + "\n")
    return "\n".join(blocks)


if __name__ == "__main__":
    PAGE.write_text(page())
