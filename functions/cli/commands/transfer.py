"""`ontofn import` and `export`."""

import sys
from pathlib import Path
from typing import Any

import click

from functions.cli.framework import Options, pass_options
from functions.cli.shared_options import (
    ChangesRequest,
    changes_options,
    key_option,
    reading_options,
    summary_option,
)
from ontology.errors import counted

type_argument = click.argument("type_name", metavar="TYPE")
_MOST_CHANGES_SHOWN = 50


@click.command("import")
@type_argument
@click.argument("path", metavar="FILE|FOLDER", type=click.Path(path_type=Path))
@click.option("--preview", is_flag=True, help="Show what would change, and apply nothing.")
@summary_option
@key_option
@reading_options
@click.option(
    "--files-in",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder of the files that a media column names. By default, the table's.",
)
@changes_options
@pass_options
def import_(
    options: Options,
    /,
    type_name: str,
    path: Path,
    preview: bool,
    summary: str | None,
    key: str | None,
    changes: ChangesRequest | None,
    **reading: Any,
) -> None:
    """Create or update objects from a table or a folder, as one action.

    FILE is .csv, .tsv, .xlsx, .json or .jsonl. A blank cell clears its property, and a column that
    is left out changes nothing.
    """
    from functions.actions.submission import SubmitOptions
    from functions.cli.indexing import index_files
    from functions.cli.printing import print_action, print_file_changes
    from functions.cli.progress import progress, without_garbage_collection
    from ontology.plan import Plan, files_in

    with options.project() as project:
        with without_garbage_collection(), progress("Importing") as track:
            operation = project.import_operation(type_name, path, reading, track)
            result = (
                project.preview_operation(operation)
                if preview
                else project.submit(operation, SubmitOptions(key, summary=summary))
            )
        page = changes.page_of(project, result) if changes and isinstance(result, Plan) else None
        if not preview and files_in(result.changes):
            index_files(project)
    if page:
        print_file_changes(page, options)
    else:
        print_action(result, options, most=_MOST_CHANGES_SHOWN if preview else 0)


@click.command()
@type_argument
@click.argument("path", metavar="[FILE|FOLDER]", type=click.Path(path_type=Path), required=False)
@click.option("--force", is_flag=True, help="Overwrite files that differ, even newer work.")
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

    if path is None or path == Path("-"):
        if changed_by:
            raise click.UsageError("--changed-by writes files, so name a FOLDER.")
        stdout = sys.stdout.buffer  # Saved now, since opening the project redirects sys.stdout.
        with options.project() as project, project.open_export(type_name) as objects:
            objects.to_stream(stdout, ".json" if options.json else ".csv")
        return
    with (
        options.project() as project,
        progress("Exporting") as track,
        project.open_export(type_name, track, force=force) as objects,
    ):
        done = project.write_export(objects, path, changed_by or None)
    if options.json:
        print_json({"path": str(path), "objects": done.objects, "files": done.files})
    else:
        counts = {"object": done.objects, "file": done.files}
        written = " and ".join(counted(count, noun) for noun, count in counts.items() if count)
        click.echo(f"Exported {written or 'nothing'} to {path}.", err=True)
