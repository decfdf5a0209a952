"""Gathers the routes of the REST API."""

from fastapi import APIRouter, FastAPI

from functions.serve.failures import Envelope
from functions.serve.rest import calls, media, metadata, objects, review


def install(app: FastAPI) -> None:
    """Add all the REST routes to an application."""
    # The media routes come first, or "attachments" would be taken for the name of an ontology.
    routers: list[APIRouter] = [x.router for x in (media, objects, calls, metadata, review)]
    for router in routers:
        app.include_router(router, responses={"4XX": {"model": Envelope}})
