"""The commands that bring data in, and write it out."""

import sys
from pathlib import Path
from typing import Any

import click

from functions.cli.framework import Options, pass_options
from functions.cli.reading_options import reading_options
from ontology.errors import counted

type_argument = click.argument("type_name", metavar="TYPE")
_MOST_CHANGES_SHOWN = 50


@click.command("import")
@type_argument
@click.argument("path", metavar="FILE|FOLDER", type=click.Path(path_type=Path))
@click.option("--preview", is_flag=True, help="Show what would change, and apply nothing.")
@reading_options
@click.option(
    "--files-in",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder of the files that a media column names. By default, the table's.",
)
@pass_options
def import_(options: Options, /, type_name: str, path: Path, preview: bool, **reading: Any) -> None:
    """Create or update objects from a table or a folder, as one action.

    FILE is .csv, .tsv, .xlsx, .json or .jsonl. A blank cell clears its property, and a column that
    is left out changes nothing.
    """
    from functions.cli.printing import print_action
    from functions.cli.progress import progress, without_collector
    from ontology.transfer.importing import import_path
    from ontology.transfer.reading.table import ReadingOptions

    with options.project() as project, without_collector(), progress("Importing") as track:
        type_schema = project.catalog.schema.type_named(type_name)
        act = project.preview_built_in if preview else project.apply_built_in
        result = act(
            "import",
            lambda snapshot: import_path(
                snapshot, type_schema, path, ReadingOptions(**reading), track
            ),
            {"type": type_name, "source": path.resolve().name},
        )
    print_action(result, options, most=_MOST_CHANGES_SHOWN if preview else 0)


@click.command()
@type_argument
@click.argument("path", metavar="[FILE|FOLDER]", type=click.Path(path_type=Path), required=False)
@click.option("--force", is_flag=True, help="Overwrite files that exist.")
@click.option("--changed-by", metavar="ID", help="Only the files that this action stored.")
@pass_options
def export(
    options: Options, type_name: str, path: Path | None, force: bool, changed_by: str | None
) -> None:
    """Write a type's objects as a table, or its files into a folder.

    FILE is .csv, .tsv, .xlsx, .json or .jsonl. With none, prints CSV, or with --json, JSON.
    """
    from functions.cli.printing import print_json
    from functions.cli.progress import progress
    from ontology.history.log import Log
    from ontology.transfer.exporting import Export

    if changed_by and path is None:
        raise click.UsageError("--changed-by writes files, so name a FOLDER.")
    stdout = sys.stdout.buffer
    with options.project() as project, project.store.snapshot() as snapshot:
        type_schema = project.catalog.schema.type_named(type_name)
        if path is None or path == Path("-"):
            unwatched = Export(snapshot, type_schema, lambda items, _total, _caption: items)
            unwatched.to_stream(stdout, ".json" if options.json else ".csv")
            return
        with progress("Exporting") as track:
            job = Export(snapshot, type_schema, track, force)
            changes = Log(snapshot).entry(changed_by).changes if changed_by else None
            done = job.to_path(path) if changes is None else job.files_of(changes, path)
    if options.json:
        print_json({"path": str(path), "objects": done.objects, "files": done.files})
    else:
        counts = {"object": done.objects, "file": done.files}
        written = " and ".join(counted(count, noun) for noun, count in counts.items() if count)
        click.echo(f"Exported {written or 'nothing'} to {path}.", err=True)
