"""Adds the console's routes to the application."""

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from functions.serve.console import (
    actions,
    cells,
    conflicts,
    decisions,
    entry_routes,
    file_changes,
    files,
    history,
    object_changes,
    objects,
    pages,
    proposals,
    refreshing,
    sign_in,
    tables,
)
from functions.serve.console.forms import previews


def install(app: FastAPI) -> None:
    app.mount("/static", StaticFiles(packages=[(__package__, "static")]))
    reviewing = proposals, entry_routes, decisions, refreshing, conflicts, history
    of_files = files, file_changes, cells, pages
    running = actions, object_changes, previews
    for module in (sign_in, *reviewing, *of_files, tables, objects, *running):
        app.include_router(module.router, include_in_schema=False)
