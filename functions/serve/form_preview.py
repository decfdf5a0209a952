"""What a server keeps of a console form between its preview and its apply."""

from typing import NamedTuple

from ontology.plan import Plan


class FormPreview(NamedTuple):
    """A plan, with the form that it came from."""

    plan: Plan
    title: str
    address: str
    """Where the form is sent."""
    entries: dict[str, list[str]]
    """What was typed in it."""
