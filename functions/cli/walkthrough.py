"""`ontofn demo`: a request, the code for it, its preview and its receipt, on one screen."""

import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

from rich.console import Console
from rich.padding import Padding
from rich.syntax import Syntax

from functions.actions.operations import CallAction
from functions.actions.submission import SubmitOptions
from functions.documents.compare.lines import lines_with_headings
from functions.present.file_text import passage_line
from functions.present.text import headline
from functions.project import Project
from ontofn_demo.script import CODE, NEXT_CODE, NEXT_SUMMARY, REQUEST, SUMMARY
from ontology.plan import Change, FileDiff


def walk_through(folder: Path) -> None:
    """Edit the demo project's files step by step, and leave a second edit as a proposal."""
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
            *(line for diff in plan.diffs for line in _main_changes(diff)),
            headline(plan),
        )
        receipt = project.commit(plan, summary=SUMMARY)
        step("4. You apply exactly that plan, in one transaction", headline(receipt))
        _save_files(project, folder)
        proposing = SubmitOptions(propose=True, summary=NEXT_SUMMARY)
        project.submit(CallAction(plan.action, [{"code": NEXT_CODE}]), proposing)
    command = shlex.join([_own_name(), "-C", str(folder)])
    step(f"Compare {folder / 'original'} with {folder / 'edited'}, or connect an agent")
    console.print(f"   {command} mcp --print-config", soft_wrap=True)
    step("A second edit waits for your approval. Run this, and open its link", f"{command} serve")


def _own_name() -> str:
    """Return how to run this command. In a clone it is under .venv, and not on the PATH."""
    script = Path(sys.argv[0])
    is_near = script.name == "ontofn" and script.is_relative_to(Path.cwd())
    return str(script.relative_to(Path.cwd())) if is_near else "ontofn"


def _old_and_new(change: Change) -> str:
    before, after = change.before or {}, change.after or {}
    values = ", ".join(f"{name}: {before[name]} -> {after[name].file.filename}" for name in after)
    return f"{change.key:9} {values}"


def _main_changes(diff: FileDiff) -> Iterator[str]:
    """Yield the first text that changes in a file, and then its values and their results."""
    texts = [each for each in diff.changes if each.kind == "text"]
    figures = [each for each in diff.changes if each.kind in ("value", "result")]
    return lines_with_headings([*texts[:1], *figures], passage_line)


def _save_files(project: Project, folder: Path) -> None:
    for thing in project.client.ontology.objects.ExampleObjectWithMedia:
        for name, media in (("original", thing.old_file), ("edited", thing.edited_file)):
            (folder / name).mkdir(exist_ok=True)
            (folder / name / media.file.filename).write_bytes(media.get_media_content().read())
