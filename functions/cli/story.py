"""`ontofn demo`: a request, the code for it, its preview and its receipt, on one screen."""

import shlex
from pathlib import Path

from rich.console import Console
from rich.padding import Padding
from rich.syntax import Syntax

from functions.actions.reporting import headline
from functions.project import Project
from ontofn_demo.script import CODE, REQUEST
from ontology.store.plan import Change


def tell(folder: Path) -> None:
    console = Console(highlight=False, markup=False)

    def step(title: str, *lines: str) -> None:
        console.print(title, style="bold cyan")
        for line in lines:
            console.print(f"   {line}", soft_wrap=True)

    step("1. You ask", REQUEST)
    step("2. The agent writes an edit (scripted here), and it runs in the sandbox")
    code = Syntax(CODE.strip(), "python", theme="ansi_dark", word_wrap=True)
    console.print(Padding.indent(code, 3))
    with Project.open(folder) as project:
        plan = project.preview("execute_code_with_edits", {"code": CODE})
        step(
            "3. You preview it",
            *map(_old_and_new, plan.changes),
            *(x.changes[0] for x in plan.diffs),
            headline(plan),
        )
        receipt = project.commit(plan)
        step("4. You apply that very plan, in one transaction", headline(receipt))
        _save_files(project, folder)
    step(
        "Open the files, or connect your own agent",
        f"{folder / 'original'} and {folder / 'edited'}",
        f"ontofn -C {shlex.quote(str(folder))} mcp --print-config",
    )


def _old_and_new(change: Change) -> str:
    before, after = change.before or {}, change.after or {}
    values = ", ".join(f"{name}: {before[name]} -> {after[name].file.filename}" for name in after)
    return f"{change.key:9} {values}"


def _save_files(project: Project, folder: Path) -> None:
    for thing in project.client.ontology.objects.ExampleObjectWithMedia:
        for name, media in (("original", thing.old_file), ("edited", thing.edited_file)):
            (folder / name).mkdir(exist_ok=True)
            (folder / name / media.file.filename).write_bytes(media.get_media_content().read())
