"""Adds the console's routes to the application."""

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from functions.serve.console import (
    actions,
    conflicts,
    decisions,
    file_changes,
    files,
    history,
    object_changes,
    objects,
    proposals,
    refreshing,
    sign_in,
    tables,
)
from functions.serve.console.forms import previews


def install(app: FastAPI) -> None:
    app.mount("/static", StaticFiles(packages=[(__package__, "static")]))
    reviewing = proposals, decisions, refreshing, conflicts, history, files, file_changes
    for module in (sign_in, *reviewing, tables, objects):
        app.include_router(module.router, include_in_schema=False)
    for module in (actions, object_changes, previews):
        app.include_router(module.router, include_in_schema=False)
