"""Adds the console's routes to the application."""

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from functions.serve.console import conflicts, sign_in
from functions.serve.console.files import cells, downloads, file_changes, pictures
from functions.serve.console.forms import actions, previews
from functions.serve.console.history import history_page
from functions.serve.console.objects import editing, object_page
from functions.serve.console.review import decisions, entry_routes, inbox, refreshing
from functions.serve.console.tables import table_page


def install(app: FastAPI) -> None:
    app.mount("/static", StaticFiles(packages=[(__package__, "static")]))
    reviewing = inbox, entry_routes, decisions, refreshing, conflicts, history_page
    of_files = downloads, file_changes, cells, pictures
    running = actions, editing, previews
    for module in (sign_in, *reviewing, *of_files, table_page, object_page, *running):
        app.include_router(module.router, include_in_schema=False)
