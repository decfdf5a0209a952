"""Functions, actions and the sandbox that runs them. `Project` is the way in."""

from typing import TYPE_CHECKING

from functions.defaults import install_defaults

if TYPE_CHECKING:
    from functions.project import Project

__all__ = ["Project"]

install_defaults()


def __getattr__(name: str) -> object:
    if name != "Project":
        raise AttributeError(f"module 'functions' has no attribute {name!r}")
    from functions.project import Project

    return Project
