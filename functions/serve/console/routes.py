"""Adds the console's routes to the application."""

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from functions.serve.console import (
    conflicts,
    file_changes,
    files,
    history,
    objects,
    proposals,
    sign_in,
    tables,
)


def install(app: FastAPI) -> None:
    app.mount("/static", StaticFiles(packages=[(__package__, "static")]))
    for module in (sign_in, proposals, conflicts, history, tables, objects, files, file_changes):
        app.include_router(module.router, include_in_schema=False)
